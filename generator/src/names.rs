//! C names as Rust identifiers, and patterns over names.

/// Makes a Rust identifier of a C name. The name is kept where Rust allows it, and a keyword gets a
/// trailing underscore.
pub fn rust_name(c_name: &str) -> String {
    let name: String =
        c_name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    match name.starts_with(|c: char| c.is_ascii_digit()) {
        true => format!("_{name}"),
        false if is_identifier(&name) => name,
        false => format!("{name}_"),
    }
}

pub fn is_identifier(name: &str) -> bool {
    // Most C names have an underscore and no keyword does, which saves the time of asking syn.
    let is_compound = name.len() > 1 && name.contains('_');
    // syn does not know that edition 2024 reserves `gen`.
    is_c_identifier(name)
        && (is_compound || name != "gen" && syn::parse_str::<syn::Ident>(name).is_ok())
}

pub fn is_c_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The identifiers and numbers in some C.
pub fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

pub fn is_package_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// Whether a crate can have this name: it is not a keyword, or a crate that generated code uses.
pub fn is_free_crate_name(name: &str) -> bool {
    const USED: &str = "alloc bindsmith_runtime bitflags core libloading proc_macro serde std test";
    let identifier = name.replace('-', "_");
    is_identifier(&identifier) && !USED.split(' ').any(|used| used == identifier)
}

/// Whether a file name is a licence's, such as `LICENSE-MIT` or `LICENSE.md`. An editor's backup is
/// not.
pub fn is_licence(file: &str) -> bool {
    let stem = file.trim_end_matches(".md").trim_end_matches(".txt");
    stem.starts_with("LICENSE") && is_package_name(stem)
}

/// Removes `prefix` from `name`, ignoring case, if the prefix ends at a word boundary.
pub fn without_prefix<'n>(prefix: &str, name: &'n str) -> &'n str {
    let ends_a_word = |rest: &str| prefix.ends_with('_') || !rest.starts_with(char::is_lowercase);
    let split = name.split_at_checked(prefix.len());
    split
        .filter(|(start, rest)| {
            start.eq_ignore_ascii_case(prefix) && !rest.is_empty() && ends_a_word(rest)
        })
        .map_or(name, |(_, rest)| rest)
}

/// Whether `name` fits a pattern in which one `*` stands for any text.
pub fn matches(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_rust_forbids_is_changed() {
        let names = ["type", "self", "gen", "_", "a$b", "clkType", "3d"].map(rust_name);
        assert_eq!(names, ["type_", "self_", "gen_", "__", "a_b", "clkType", "_3d"]);
    }
}
