//! The names and meanings of a library's statuses, release by release.

use super::context::Context;
use crate::model::{Header, Int, Type};
use crate::problem::Problem;
use crate::release::{ReleaseSet, group};
use crate::rules::{PLAIN_STATUS, StatusMeaning};

pub struct Statuses {
    pub is_signed: bool,
    pub meanings: Vec<StatusRow<StatusMeaning>>,
    pub names: Vec<StatusRow<String>>,
}

/// In these releases, this number has this name or meaning.
pub struct StatusRow<Label> {
    pub label: Label,
    pub releases: ReleaseSet,
    pub number: i128,
}

pub fn plan(context: Context) -> Result<Statuses, Problem> {
    let status = context.rules.library.status.as_ref();
    let named = status.filter(|name| name.value != PLAIN_STATUS);
    let integer = |header: &Header| {
        let Some(name) = named else { return Ok(Int::new(true, 32)) };
        let int = header.integer(&Type::Named(name.value.clone())).filter(|int| int.bits() == 32);
        int.ok_or_else(|| {
            name.problem(
                "a safe crate needs `status` to be an enum or integer of 32 bits in every release",
            )
        })
    };
    let integers: Vec<_> = context.history.headers.iter().map(integer).collect::<Result<_, _>>()?;
    let is_signed = integers[context.api.reviewed.newest()].is_signed;
    // The runtime reads all 32 bits with one sign, whichever a release declares.
    let number =
        |value: i128| if is_signed { i128::from(value as i32) } else { i128::from(value as u32) };
    let each = context.history.headers.iter().enumerate().flat_map(|(release, header)| {
        let statuses = context.rules.statuses(header).into_iter();
        statuses.map(move |(name, value)| (release, (name, number(value))))
    });
    let row = |(releases, (name, number)): (_, (&str, _))| StatusRow {
        label: name.to_owned(),
        releases,
        number,
    };
    let names: Vec<_> = group(each).into_iter().map(row).collect();
    let mut meanings = Vec::new();
    for listed in &context.api.status.listed {
        let label = listed.meaning;
        let named = names.iter().filter(|row| row.label == listed.status.value);
        meanings.extend(named.map(|row| StatusRow {
            label,
            releases: row.releases.clone(),
            number: row.number,
        }));
        if let Ok(digits) = listed.status.parse() {
            meanings.push(StatusRow {
                label,
                releases: context.history.releases.all(),
                number: number(digits),
            });
        }
    }
    Ok(Statuses { is_signed, meanings, names })
}
