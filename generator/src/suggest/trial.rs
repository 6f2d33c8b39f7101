//! Finds out what becomes of the rules with more text behind them.

use std::collections::BTreeSet;

use super::Draft;
use crate::model::Header;
use crate::pipeline::Input;
use crate::problem::Problems;
use crate::project::Library;

pub struct Trial<'a> {
    pub library: &'a Library,
    pub headers: Vec<Header>,
    pub text: String,
}

#[derive(Default)]
pub struct Sifted<'d> {
    pub accepted: Vec<&'d Draft>,
    /// Each with the reason.
    pub rejected: Vec<(&'d Draft, String)>,
}

impl Trial<'_> {
    pub fn read(&self, more: &str) -> Result<Input, Problems> {
        Input::with_rules(self.library, &format!("{}{more}", self.text), &self.headers)
    }

    pub fn accepts(&self, more: &str) -> Result<(), Problems> {
        self.read(more)?.plan().map(drop)
    }

    pub fn sift<'d>(&self, drafts: &'d [Draft]) -> Sifted<'d> {
        let mut sifted = Sifted::default();
        self.admit(drafts.iter().collect(), &mut sifted);
        sifted.rejected.sort_by_key(|it| &it.0.function);
        sifted
    }

    /// Each trial plans the whole crate, so halving is only for problems that name no entry.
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
                line += own.next().map_or(0, |it| it.matches('\n').count());
                let blame =
                    by_line.range((entry.start, String::new())..(entry.end, String::new())).next();
                sifted.rejected.extend(blame.map(|it| (*draft, it.1.clone())));
                blame.is_none()
            });
            match drafts[..] {
                _ if drafts.len() < count => {}
                [only] => {
                    return sifted
                        .rejected
                        .push((only, problems.sentences().next().unwrap_or_default()));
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
        let fresh = draft.types.iter().filter(|it| written.insert(&it.table));
        texts.push(fresh.fold(head(draft), |text, it| format!("{text}\n{it}")));
    }
    texts
}

pub fn render(drafts: &[&Draft]) -> String {
    texts(drafts).concat()
}
