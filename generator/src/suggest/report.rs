//! Prints drafts as TOML for the end of a rule file.
//!
//! Prose starts with `##`, and a line that is commented out with `#`. So removing one `# ` from
//! every line of a draft leaves valid TOML.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Draft, DraftTable};
use crate::rules::Rules;

const READY: &str = "\
## ---- Ready. The header shows each length and direction here; what is marked as a guess cannot be unsound.
";
const SHARED: &str = "\
## ---- Types that several of the drafts below need. They have no effect until one of those is accepted.
";
const QUESTIONED: &str = "\
## ---- Questions. Settle each in the vendor's documentation: a draft is unsound or wrong unless every answer is yes.
## To accept one, remove the `# ` before its lines.
";
const RAW: &str = "## ---- Functions that fit no shape.\n";

pub fn print(rules: &Rules, drafts: &[Draft]) -> String {
    let mut users: BTreeMap<&str, usize> = BTreeMap::new();
    let questioned = || drafts.iter().filter(|draft| draft.is_questioned());
    for table in questioned().flat_map(|draft| &draft.types) {
        *users.entry(&table.table).or_default() += 1;
    }
    let mut printed = BTreeSet::new();
    let mut is_new = |table: &&DraftTable| printed.insert(table.table.clone());

    let mut ready = String::new();
    for draft in drafts.iter().filter(|draft| draft.is_ready()) {
        ready += &format!("\n## {}\n{}", draft.comment, draft.entry);
        ready.extend(draft.types.iter().filter(&mut is_new).map(|table| format!("\n{table}")));
    }
    // TOML allows a table once, so one that two drafts need can be in neither.
    let common =
        questioned().flat_map(|draft| &draft.types).filter(|table| users[&*table.table] > 1);
    let shared: String = common.filter(&mut is_new).map(|table| format!("\n{table}")).collect();
    let mut asked = String::new();
    for draft in questioned() {
        asked += &format!("\n## {}\n", draft.comment);
        asked.extend(
            draft.questions.iter().map(|question| format!("## Question: {}\n", question.text)),
        );
        let tables = [&draft.entry].into_iter().chain(draft.types.iter().filter(&mut is_new));
        asked.extend(tables.map(|table| commented("#", table)));
    }
    let raw: String = drafts.iter().filter_map(|draft| stays_raw(rules, draft)).collect();
    let sections = [(READY, ready), (SHARED, shared), (QUESTIONED, asked), (RAW, raw)];
    let sections = sections.into_iter().filter(|(_, text)| !text.is_empty());
    Vec::from_iter(sections.map(|(heading, text)| format!("{heading}{text}"))).join("\n")
}

fn stays_raw(rules: &Rules, draft: &Draft) -> Option<String> {
    let head = format!("\n## {}\n## This stays raw: {}\n", draft.comment, draft.obstacle.as_ref()?);
    if !rules.functions.contains_key(&draft.function) {
        return Some(head);
    }
    let questions =
        draft.questions.iter().map(|question| format!("## Question: {}\n", question.text));
    Some(head + &String::from_iter(questions) + &commented("##", &draft.entry))
}

fn commented(marker: &str, table: &DraftTable) -> String {
    table.to_string().lines().map(|line| format!("{marker} {line}\n")).collect()
}
