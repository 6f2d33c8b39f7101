//! Tries drafts out: plans the crate from the rules with the drafts appended.

use std::collections::BTreeSet;

use super::draft::Draft;
use crate::model::Header;
use crate::pipeline::Input;
use crate::plan::unused_keys;
use crate::problem::{Problem, Problems};
use crate::project::Library;

pub struct Trial<'a> {
    pub library: &'a Library,
    pub headers: Vec<Header>,
    pub text: String,
}

#[derive(Default)]
pub struct Sifted<'d> {
    pub accepted: Vec<&'d Draft>,
    pub rejected: Vec<Rejected<'d>>,
}

pub struct Rejected<'d> {
    pub draft: &'d Draft,
    pub reason: String,
}

impl Trial<'_> {
    pub fn read(&self, more: &str) -> Result<Input, Problems> {
        Input::with_rules(self.library, &format!("{}{more}", self.text), &self.headers)
    }

    pub fn accepts(&self, more: &str) -> Result<(), Problems> {
        self.read(more)?.plan().map(drop)
    }

    /// The text of accepted drafts, without the guesses that turn out to have no effect.
    pub fn render(&self, drafts: &[&Draft]) -> Result<String, Problems> {
        let text = texts(drafts).concat();
        let input = self.read(&text)?;
        let unused = unused_keys::find(&input.rules, input.plan()?.safe.as_ref());
        let unused: BTreeSet<_> = unused.iter().filter_map(Problem::line).collect();
        let numbered = text.lines().zip(1 + self.text.matches('\n').count()..);
        let kept = numbered.filter(|(_, number)| !unused.contains(number));
        let kept: String = kept.map(|(line, _)| format!("{line}\n")).collect();
        // A type's table may be left with its heading alone.
        let is_bare =
            |table: &&str| table.starts_with("[types.") && table.trim_end().lines().count() == 1;
        let tables: Vec<_> =
            kept.trim_end().split("\n\n").filter(|table| !is_bare(table)).collect();
        Ok(if drafts.is_empty() { String::new() } else { tables.join("\n\n") + "\n" })
    }

    /// Sorts the drafts into those with which the crate can still be planned, and the others.
    pub fn sift<'d>(&self, drafts: &'d [Draft]) -> Sifted<'d> {
        let mut sifted = Sifted::default();
        self.admit(drafts.iter().collect(), &mut sifted);
        sifted.rejected.sort_by_key(|rejected| &rejected.draft.function);
        sifted
    }

    /// Each trial plans the whole crate. So drafts are rejected by the lines of their problems,
    /// and the list is halved only where no problem points into a draft.
    fn admit<'d>(&self, mut drafts: Vec<&'d Draft>, sifted: &mut Sifted<'d>) {
        while !drafts.is_empty() {
            let texts = texts(&[&sifted.accepted[..], &drafts].concat());
            let Err(problems) = self.accepts(&texts.concat()) else {
                return sifted.accepted.extend(drafts);
            };
            let (before, own) = texts.split_at(sifted.accepted.len());
            let mut line =
                1 + self.text.matches('\n').count() + before.concat().matches('\n').count();
            let (by_line, mut own, count) = (problems.by_line(), own.iter(), drafts.len());
            drafts.retain(|draft| {
                let entry = line..line + head(draft).matches('\n').count();
                line += own.next().map_or(0, |text| text.matches('\n').count());
                let blame =
                    by_line.range((entry.start, String::new())..(entry.end, String::new())).next();
                sifted
                    .rejected
                    .extend(blame.map(|(_, reason)| Rejected { draft, reason: reason.clone() }));
                blame.is_none()
            });
            match drafts[..] {
                _ if drafts.len() < count => {}
                [only] => {
                    return sifted.rejected.push(Rejected {
                        draft: only,
                        reason: problems.sentences().next().unwrap_or_default(),
                    });
                }
                _ => {
                    let later = drafts.split_off(count / 2);
                    self.admit(std::mem::replace(&mut drafts, later), sifted);
                }
            }
        }
    }
}

fn head(draft: &Draft) -> String {
    format!("\n# {}\n{}", draft.comment, draft.entry)
}

/// Each draft's entry, with those of the types that it is the first to need.
fn texts(drafts: &[&Draft]) -> Vec<String> {
    let mut written = BTreeSet::new();
    let mut texts = Vec::new();
    for draft in drafts {
        let fresh = draft.types.iter().filter(|table| written.insert(&table.table));
        texts.push(fresh.fold(head(draft), |text, table| format!("{text}\n{table}")));
    }
    texts
}
