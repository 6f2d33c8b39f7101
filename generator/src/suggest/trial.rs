//! Tries drafts out: plans the crate from the rules with the drafts appended.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::draft::{Draft, DraftTable, Question};
use crate::model::Header;
use crate::pipeline::Input;
use crate::plan::hazards::{self, Hazard, Unreachable};
use crate::plan::safe::SafeCrate;
use crate::plan::unused_keys;
use crate::problem::{Problem, Problems};
use crate::project::Library;

pub struct Trial<'a> {
    pub library: &'a Library,
    pub headers: Vec<Header>,
    pub text: String,
}

/// Drafts as text for the end of the rule file.
struct Appendix {
    text: String,
    /// The lines that each table has in the file, by its heading.
    lines: BTreeMap<String, Range<usize>>,
}

impl Trial<'_> {
    pub fn read(&self, more: &str) -> Result<Input, Problems> {
        Input::with_rules(self.library, &format!("{}{more}", self.text), &self.headers)
    }

    pub fn accepts(&self, more: &str) -> Result<(), Problems> {
        self.read(more)?.plan().map(drop)
    }

    /// Those of the tables in which every key has an effect.
    pub fn effective(&self, mut tables: Vec<DraftTable>) -> Result<Vec<DraftTable>, Problems> {
        let appendix = self.append(tables.iter());
        let input = self.read(&appendix.text)?;
        let unused = unused_lines(&input, input.plan()?.safe.as_ref());
        tables.retain(|table| unused.range(appendix.lines[&table.table].clone()).next().is_none());
        Ok(tables)
    }

    fn appendix<'d>(&self, drafts: impl Iterator<Item = &'d Draft>) -> Appendix {
        self.append(drafts.flat_map(tables))
    }

    fn append<'d>(&self, tables: impl Iterator<Item = &'d DraftTable>) -> Appendix {
        let (mut text, mut lines) = (String::new(), BTreeMap::new());
        let mut next = 1 + self.text.matches('\n').count();
        for table in tables {
            lines.entry(table.table.clone()).or_insert_with(|| {
                let (start, own) = (next, table.to_string());
                next += own.matches('\n').count();
                text += &own;
                start..next
            });
        }
        Appendix { text, lines }
    }

    /// Gives an obstacle to each draft with which the crate cannot be planned.
    pub fn sift(&self, drafts: &mut [Draft]) {
        let open = (0..drafts.len()).filter(|index| drafts[*index].obstacle.is_none()).collect();
        self.admit(drafts, open, &mut Vec::new());
    }

    /// Each trial plans the whole crate. So drafts are rejected by the lines of their problems,
    /// and the list is halved only where no problem points into a draft.
    fn admit(&self, drafts: &mut [Draft], mut open: Vec<usize>, admitted: &mut Vec<usize>) {
        while !open.is_empty() {
            let appendix = self.appendix(admitted.iter().chain(&open).map(|index| &drafts[*index]));
            let Err(problems) = self.accepts(&appendix.text) else {
                return admitted.extend(open);
            };
            let (by_line, count) = (problems.by_line(), open.len());
            let blame = |table: &DraftTable| {
                let Range { start, end } = appendix.lines[&table.table];
                let mut within = by_line.range((start, String::new())..(end, String::new()));
                within.next().map(|(_, reason)| reason.clone())
            };
            // A type may be at fault only in the way that one of its functions uses it.
            let has_own = open.iter().any(|index| blame(&drafts[*index].entry).is_some());
            let suspects: Vec<_> = (open.iter().copied())
                .filter(|index| {
                    !has_own && drafts[*index].types.iter().any(|table| blame(table).is_some())
                })
                .collect();
            for &index in &open {
                drafts[index].obstacle = blame(&drafts[index].entry);
            }
            for index in suspects {
                let alone = self.appendix([&drafts[index]].into_iter());
                drafts[index].obstacle = self
                    .accepts(&alone.text)
                    .err()
                    .and_then(|problems| problems.sentences().next());
            }
            open.retain(|index| drafts[*index].obstacle.is_none());
            match open[..] {
                _ if open.len() < count => {}
                [only] => {
                    return drafts[only].obstacle =
                        Some(problems.sentences().next().unwrap_or_default());
                }
                _ => {
                    let later = open.split_off(count / 2);
                    self.admit(drafts, std::mem::replace(&mut open, later), admitted);
                }
            }
        }
    }

    /// Holds the drafts that passed [`Self::sift`] against what `regen` would say of them. Lines
    /// with no effect are removed, and what it would warn of becomes a question.
    pub fn review(&self, drafts: &mut [Draft]) -> Result<(), Problems> {
        let appendix = self.appendix(drafts.iter().filter(|draft| draft.obstacle.is_none()));
        let input = self.read(&appendix.text)?;
        let Some(safe) = input.plan()?.safe else { return Ok(()) };
        let mut hazards: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for hazard in hazards::find(&input.history, &input.rules, &safe) {
            hazards.entry(hazard.function.clone()).or_default().push(hazard);
        }
        let unused = unused_lines(&input, Some(&safe));
        for draft in drafts.iter_mut().filter(|draft| draft.obstacle.is_none()) {
            for table in [&mut draft.entry].into_iter().chain(&mut draft.types) {
                let mut next = appendix.lines[&table.table].start + 1;
                table.lines.retain(|line| {
                    next += line.height();
                    !unused.contains(&(next - line.height()))
                });
            }
            draft.types.retain(|table| !table.lines.is_empty());
            acknowledge(draft, hazards.remove(&draft.function).unwrap_or_default());
        }
        ask_for_handles(drafts, hazards::unreachable(&safe), |handle| {
            format!("Will another entry give a `{handle}`? No draft that can be called does.")
        });

        let ready = self.appendix(drafts.iter().filter(|draft| draft.is_ready()));
        let input = self.read(&ready.text)?;
        let waiting = input.plan()?.safe.as_ref().map(hazards::unreachable).unwrap_or_default();
        ask_for_handles(drafts, waiting, |handle| {
            format!("Is a draft that gives a `{handle}` accepted? Each has a question of its own.")
        });
        Ok(())
    }
}

fn unused_lines(input: &Input, safe: Option<&SafeCrate>) -> BTreeSet<usize> {
    let unused = unused_keys::find(&input.rules, safe, &BTreeSet::new());
    unused.iter().filter_map(Problem::line).collect()
}

fn tables(draft: &Draft) -> impl Iterator<Item = &DraftTable> {
    [&draft.entry].into_iter().chain(&draft.types)
}

/// Accepting a draft answers its questions, so its entry ends the warnings about them.
fn acknowledge(draft: &mut Draft, hazards: Vec<Hazard>) {
    let asked: Vec<_> = draft.questions.iter().filter_map(|question| question.concern).collect();
    let concerns: BTreeSet<_> = hazards.iter().map(|hazard| hazard.concern).collect();
    for Hazard { concern, text, .. } in hazards {
        if !asked.contains(&concern) {
            draft.ask(Question::about(concern, format!("Is the entry right, though {text}?")));
        }
    }
    if !concerns.is_empty() {
        draft
            .entry
            .set("checked", Vec::from_iter(concerns.into_iter().map(|concern| concern.word())));
    }
}

fn ask_for_handles(drafts: &mut [Draft], unreachable: Vec<Unreachable>, text: fn(&str) -> String) {
    let needed: BTreeMap<_, _> =
        unreachable.iter().map(|wrapper| (&wrapper.function, &wrapper.handle)).collect();
    for draft in drafts {
        if let Some(handle) = needed.get(&draft.function) {
            draft.ask(Question::other(text(handle)));
        }
    }
}
