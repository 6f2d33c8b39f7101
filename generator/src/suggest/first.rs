//! The first rule file of a library.

use std::collections::BTreeSet;

use super::draft::{DraftTable, key};
use super::trial::Trial;
use super::types::TypeDrafter;
use super::{conventions, probe};
use crate::exports::Exports;
use crate::model::Header;
use crate::parse::{Options, Target};
use crate::problem::Problems;
use crate::project::Library;
use crate::rules::{Format, schema};

/// What is known of a new library.
pub struct NewLibrary<'a> {
    pub library: &'a Library,
    pub place: &'a str,
    pub soname: &'a str,
    pub options: &'a Options,
    pub header: &'a Header,
    /// Those of the build that is installed, if there is one.
    pub exports: Option<Exports>,
}

/// It gives no function an entry, so it makes no safe wrapper and binds no name to one release's symbol.
pub fn rules(new: &NewLibrary) -> Result<String, Problems> {
    let mut trial =
        Trial { library: new.library, headers: vec![new.header.clone()], text: opening(new) };
    trial.text += &conventions::api(&trial)?;
    let input = trial.read("")?;
    let plan = input.plan()?;
    let handles = trial.effective(TypeDrafter::new(&input, &plan).handle_entries())?;
    if !handles.is_empty() {
        let entries = String::from_iter(handles.iter().map(|handle| format!("\n{handle}")));
        trial.text += &format!("# ---- Handles\n{entries}\n");
    }
    Ok(format!(
        "{}# ---- Functions. Only one with a `name` gets a safe wrapper: `bindsmith suggest {}` drafts them.\n{}",
        trial.text,
        new.library.name,
        elf_versions(new)
    ))
}

/// A note on the functions that the installed build has in several ELF versions.
fn elf_versions(new: &NewLibrary) -> String {
    let defaults = new.exports.iter().flat_map(|exports| &exports.defaults);
    let declared = defaults.filter(|(name, _)| new.header.functions.contains_key(*name));
    let lines = String::from_iter(declared.map(|(name, symbol)| {
        format!("#   functions.{}.symbols = [{}]\n", key(name), toml::Value::from(&**symbol))
    }));
    if lines.is_empty() {
        return lines;
    }
    format!(
        "\n# These have several ELF versions, and the loaded library's default is called. A rule can name one instead:\n{lines}"
    )
}

/// What a raw crate needs.
fn opening(NewLibrary { library, place, soname, options, header, exports }: &NewLibrary) -> String {
    let release = library.releases.name(0);
    let mut own = DraftTable::top("library");
    own.set("header", *place);
    own.set("crate", format!("{}-sys", library.name));
    own.set("root", release);
    conventions::status(header).into_iter().for_each(|status| {
        own.guess("status", status, "functions return this to say how they fared")
    });

    let mut parse = DraftTable::top("parse");
    if options.is_cxx && header.functions.values().any(|function| function.has_cxx_symbol()) {
        parse.guess("language", "c++", "the library is C++ too, and exports mangled symbols");
    } else if options.is_cxx {
        parse.set("language", "c++");
    }
    if options.target != Target::default() {
        parse.set("target", options.target.triple());
    }
    for (key, list) in [("force_include", &options.force_include), ("defines", &options.defines)] {
        if !list.is_empty() {
            parse.set(key, list.clone());
        }
    }
    if !options.bind_includes.is_empty() {
        parse.guess(
            "bind_includes",
            options.bind_includes.clone(),
            "what it includes is the same library's",
        );
    }
    let parse = if parse.lines.is_empty() {
        String::new()
    } else {
        format!("# How the header is read.\n{parse}\n")
    };

    let mut load = DraftTable::top("load");
    load.set("sonames", vec![*soname]);
    let mut signs = DraftTable::top(&format!("releases.{}", key(release)));
    let lacking = |all: &BTreeSet<String>| {
        Vec::from_iter(
            header
                .functions
                .iter()
                .filter(|(_, function)| !all.contains(&function.symbol))
                .map(|(name, _)| &**name),
        )
    };
    match exports.as_ref().map(|exports| lacking(&exports.names)) {
        Some(lacking) if lacking.len() < header.functions.len() => signs.set("optional", lacking),
        _ if header.functions.is_empty() => {}
        _ => signs.guess(
            "optional",
            vec!["*"],
            "no build was found to look at; `bindsmith verify` lists what one lacks",
        ),
    }
    let probe = probe::draft(&library.name, release, header).map(|entry| {
        format!("# How a later release is noticed. Without `macros` or `release_names`, list `versions` for the release.\n{entry}\n")
    });
    format!(
        "#:schema {}\n\
         # What the header cannot say. `bindsmith init` drafted this: check each line that is marked as a guess.\n\
         format = {}\n\n{own}\n{parse}\
         # The files to load, in the order in which they are tried.\n{load}\n{}\
         # A build that lacks any other function is taken for an unknown release.\n{signs}\n",
        schema::FILE,
        Format::NEWEST,
        probe.unwrap_or_default()
    )
}
