//! What may be read otherwise than the vendor's compiler did, and cannot be laid to one declaration.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Target;
use super::clang::{SourceToken, TranslationUnit};
use super::dialect::Dialect;
use super::macros::Macros;
use super::unit::ParsedUnit;
use crate::model::Header;

/// The warnings about the text of those `files` that are in the release's `folder`.
pub fn about_files(
    parsed: &ParsedUnit,
    target: Target,
    macros: &Macros,
    folder: &Path,
    files: &BTreeSet<PathBuf>,
) -> Vec<String> {
    let (unit, mut warnings) = (&parsed.unit, Vec::new());
    for file in files.iter().filter(|_| target != Target::WindowsMsvc) {
        let Ok(name) = file.strip_prefix(folder).map(Path::display) else { continue };
        let text = unit.text_of(file);
        let asks = ["__GNUC__", "__clang", "__has_"].iter().any(|word| text.contains(word));
        if asks && parsed.dialect != Dialect::Gcc12 {
            warnings.push(format!(
                "{name} asks for the compiler's version, and libclang cannot read it as gcc 12, so it is bound as clang 15 sees it"
            ));
        }
        warnings.extend(clangs_pragmas(unit, file, &text, macros).into_iter().map(|line| {
            format!("{name}:{line}: clang obeys this pragma and gcc does not, and the layouts are clang's")
        }));
    }
    warnings
}

/// The lines of the pragmas that change layouts only for clang.
fn clangs_pragmas(unit: &TranslationUnit, file: &Path, text: &str, macros: &Macros) -> Vec<usize> {
    let is_about_layout =
        |line: &str| ["pack", "align", "ms_struct"].iter().any(|word| line.contains(word));
    if !text.lines().any(|line| line.contains("pragma") && is_about_layout(line)) {
        return Vec::new();
    }
    let is_clangs = |line: &&[SourceToken]| {
        match Vec::from_iter(line.iter().map(|token| &*token.text))[..] {
            ["#", "pragma", "ms_struct", "on"] => true,
            ["#", "pragma", "options" | "align", .., "packed" | "mac68k"] => true,
            // gcc expands no macro here.
            ["#", "pragma", "pack", ref rest @ ..] => {
                rest.iter().any(|word| macros.definition(word).is_some())
            }
            _ => false,
        }
    };
    let tokens = unit.active_tokens(file);
    tokens.chunk_by(|a, b| a.line == b.line).filter(is_clangs).map(|line| line[0].line).collect()
}

/// A header that is read as C++ may belong to a library that was built as C.
pub fn about_symbols(header: &Header) -> Option<String> {
    let (name, function) =
        header.functions.iter().find(|(_, function)| function.has_cxx_symbol())?;
    Some(format!(
        "functions outside `extern \"C\"` are looked up by their C++ symbols, such as `{name}` by {}, which a library in C lacks",
        function.symbol
    ))
}
