//! Renames of types and fields in the raw crate.

use std::collections::BTreeSet;

use crate::model::{Header, TypeKind};
use crate::problem::Problems;
use crate::release::ReleaseId;
use crate::rules::{Rules, Text};

pub fn apply(rules: &Rules, release: ReleaseId, header: &mut Header, problems: &mut Problems) {
    let enums = header.types.keys().filter_map(|name| header.enum_named(name));
    let variants = enums.flat_map(|definition| &definition.variants).map(|variant| &variant.name);
    let names = header.types.keys().chain(header.constants.keys()).chain(header.functions.keys());
    let mut taken: BTreeSet<String> = names.chain(variants).cloned().collect();
    taken.extend(
        ["Error", "ErrorKind", "Library", "Option", "Release", "Result", "Shim"].map(String::from),
    );

    let mut claim = |taken: &mut BTreeSet<String>, name: &Text| {
        if !taken.insert(name.value.clone()) {
            problems.add(
                name.problem(format!("the name `{}` is taken", name.value)).help("choose another"),
            );
        }
        name.value.clone()
    };
    for (name, definition) in &mut header.types {
        let Some(rule) = rules.for_type(name).filter(|rule| rule.scope.contains(&release)) else {
            continue;
        };
        definition.rename = rule.rename.as_ref().map(|name| claim(&mut taken, name));
        if let TypeKind::Record(record) = &mut definition.kind {
            let mut siblings = record.fields.iter().map(|field| field.name.clone()).collect();
            for field in &mut record.fields {
                field.rename = rule
                    .fields
                    .rule(&field.name, release)
                    .rename
                    .apply()
                    .map(|name| claim(&mut siblings, name));
            }
        }
    }
}
