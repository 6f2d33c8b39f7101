//! Short pieces of Rust as text.

use quote::ToTokens;

/// Tokens with the spaces that rustfmt would give them.
pub fn spell(tokens: impl ToTokens) -> String {
    let mut text = tokens.to_token_stream().to_string();
    for tight in [" <", "< ", " >", " ,", "& ", " ::", ":: ", "* ", " ;"] {
        text = text.replace(tight, tight.trim());
    }
    text
}
