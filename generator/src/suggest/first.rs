//! The first rule file of a library.

use std::collections::BTreeSet;

use super::draft::{Draft, DraftTable, key};
use super::naming::Naming;
use super::trial::Trial;
use super::{conventions, function, probe, types, without_entry};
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

pub fn rules(new: &NewLibrary) -> Result<String, Problems> {
    let mut trial =
        Trial { library: new.library, headers: vec![new.header.clone()], text: opening(new) };
    trial.text += &conventions::api(&trial)?;
    let input = trial.read("")?;
    let plan = input.plan()?;
    let raw = without_entry(&input, &plan);
    let (types, mut naming) =
        (types::TypeDrafter::new(&input, &plan, &raw), Naming::new(&input, &plan));
    let handles = types.handles(new.header);

    let mut drafts: Vec<Draft> = Vec::new();
    let mut entries = Vec::new();
    for name in new.header.functions.keys() {
        let Some((symbols, reason)) = symbols(new, name) else { continue };
        let mut draft = function::draft(&input, &types, &mut naming, name, 0);
        let mut entry = DraftTable::new("functions", name);
        entry.guess("symbols", symbols, reason);
        draft.entry.lines.extend(entry.lines.clone());
        draft.types.retain(|table| handles.iter().all(|handle| handle.table != table.table));
        drafts.extend((raw.contains_key(name) && draft.doubt.is_none()).then_some(draft));
        entries.push(entry);
    }
    if !handles.is_empty() {
        trial.text += "# ---- Handles\n";
        trial.text.extend(handles.iter().map(|handle| format!("\n{handle}")));
        trial.text += "\n";
    }
    trial.accepts("")?;
    // `suggest` cannot add to a table, so a function with symbols gets its wrapper here.
    let accepted = trial.sift(&drafts).accepted;
    entries.retain(|bare| accepted.iter().all(|draft| draft.entry.table != bare.table));
    let (name, bare) = (&new.library.name, entries.iter().map(|bare| format!("\n{bare}")));
    Ok(format!(
        "{}# ---- Functions. Only one with a `name` gets a safe wrapper: `bindsmith suggest {name}` drafts them.\n{}{}",
        trial.text,
        trial.render(&accepted)?,
        bare.collect::<String>()
    ))
}

/// The candidates of a function that has several versions, and why.
fn symbols<'a>(new: &'a NewLibrary, name: &str) -> Option<(Vec<&'a str>, &'static str)> {
    let functions = &new.header.functions;
    let newest = &functions[name];
    if let Some(pinned) = new.exports.as_ref().and_then(|exports| exports.defaults.get(name)) {
        return Some((vec![pinned], "it has other ELF versions, whose signatures may differ"));
    }
    // A macro that names the newest of several versions.
    if newest.symbol == name || !functions.contains_key(&newest.symbol) {
        return None;
    }
    let stem = format!("{name}_v");
    let version = |other: &String| other.strip_prefix(&stem)?.parse::<u32>().ok();
    let alike = functions.iter().filter(|(_, function)| function.parts() == newest.parts());
    let older: BTreeSet<_> = alike
        .filter_map(|(other, _)| {
            Some((
                version(other).filter(|number| Some(*number) < version(&newest.symbol))?,
                &**other,
            ))
        })
        .collect();
    let symbols =
        [&*newest.symbol].into_iter().chain(older.into_iter().rev().map(|(_, symbol)| symbol));
    Some((symbols.collect(), "the first of these that is exported will do"))
}

/// What a raw crate needs.
fn opening(NewLibrary { library, place, soname, options, header, exports }: &NewLibrary) -> String {
    let release = library.releases.name(0);
    let mut own = DraftTable::top("library");
    own.set("header", *place, None);
    own.set("crate", format!("{}-sys", library.name), None);
    own.set("root", release, None);
    conventions::status(header).into_iter().for_each(|status| {
        own.guess("status", status, "functions return this to say how they fared")
    });

    let mut parse = DraftTable::top("parse");
    if options.is_cxx {
        parse.set("language", "c++", None);
    }
    if options.target != Target::default() {
        parse.set("target", options.target.triple(), None);
    }
    for (key, list) in [("force_include", &options.force_include), ("defines", &options.defines)] {
        if !list.is_empty() {
            parse.set(key, list.clone(), None);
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
    load.set("sonames", vec![*soname], None);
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
        Some(lacking) if lacking.len() < header.functions.len() => {
            signs.set("optional", lacking, None)
        }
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
