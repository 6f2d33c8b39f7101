//! A diff as text, Markdown or JSON.

use std::fmt::Write;

use serde_json::{Value, json};

use super::{Change, Detail, Effect};
use crate::emit::markdown;

pub struct Report {
    pub library: String,
    pub old: String,
    pub new: String,
    pub changes: Vec<Change>,
    /// How many functions both releases have.
    pub shared_functions: usize,
    /// Sentences, with names in code spans.
    pub safe_api: Vec<String>,
}

const SECTIONS: [(Effect, &str); 3] = [
    (Effect::Silent, "Breaking, and silent at run time"),
    (Effect::Loud, "Breaking, when a program is built or loaded"),
    (Effect::Compatible, "Compatible"),
];

/// Marks a piece of C.
type Code = fn(&str) -> String;

fn detail(Detail { member, aspect, old, new, .. }: &Detail, code: Code) -> String {
    let values: Vec<_> = old.iter().chain(new).map(|it| code(it)).collect();
    let member = member.as_ref().map(|it| code(it) + " ").unwrap_or_default();
    format!("{member}{aspect}: {}", values.join(" -> "))
}

impl Report {
    fn of(&self, effect: Effect) -> Vec<&Change> {
        self.changes.iter().filter(|it| it.effect == effect).collect()
    }

    pub fn is_breaking(&self) -> bool {
        self.changes.iter().any(|it| it.effect != Effect::Compatible)
    }

    fn headline(&self) -> String {
        let [silent, loud, compatible] = SECTIONS.map(|(effect, _)| self.of(effect).len());
        let totals = match self.changes.len() {
            0 => "no change".into(),
            _ => format!("{} breaking ({silent} silent), {compatible} compatible", silent + loud),
        };
        format!("{} {} -> {}: {totals}", self.library, self.old, self.new)
    }

    /// A change's first line, and those under it.
    fn entry(&self, change: &Change, code: Code) -> (String, Vec<String>) {
        let Change { kind, name, action, details, reaches, .. } = change;
        let mut head = format!("{action} {kind} {}", code(name));
        let mut lines: Vec<_> = details.iter().map(|it| detail(it, code)).collect();
        if *action != "changed" {
            let what = details.iter().flat_map(|it| it.old.iter().chain(&it.new));
            let what = code(&what.cloned().collect::<String>());
            // A prototype has the name in it.
            head = if *kind == "function" {
                format!("{action} {kind} {what}")
            } else {
                format!("{head}: {what}")
            };
            lines.clear();
        }
        let names: Vec<_> = reaches.iter().filter(|it| *it != name).map(|it| code(it)).collect();
        match names.len() {
            0 => {}
            all @ 10.. if all == self.shared_functions && *action == "changed" => {
                lines.push(format!("reaches all {all} functions"));
            }
            _ => lines.push(format!("reaches {}", names.join(", "))),
        }
        (head, lines)
    }

    pub fn text(&self) -> String {
        let mut text = self.headline() + "\n";
        for (effect, title) in SECTIONS.into_iter().filter(|it| !self.of(it.0).is_empty()) {
            _ = writeln!(text, "\n{title}");
            for (head, lines) in self.of(effect).iter().map(|it| self.entry(it, str::to_owned)) {
                _ = writeln!(text, "  {head}");
                lines.iter().for_each(|line| _ = writeln!(text, "    {line}"));
            }
        }
        let safe_api: String = self.safe_api.iter().map(|line| format!("\n  {line}")).collect();
        format!("{text}\nThe safe Rust API{safe_api}")
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("## {}\n", markdown::escape(&self.headline().replace("->", "to")));
        for (effect, title) in SECTIONS.into_iter().filter(|it| !self.of(it.0).is_empty()) {
            let mut list = String::new();
            for (head, lines) in
                self.of(effect).iter().map(|it| self.entry(it, |c| format!("`{c}`")))
            {
                _ = writeln!(list, "- {head}");
                lines.iter().for_each(|line| _ = writeln!(list, "  - {line}"));
            }
            text += &match effect {
                Effect::Compatible => {
                    format!("\n<details><summary>{title}</summary>\n\n{list}\n</details>\n")
                }
                _ => format!("\n### {title}\n\n{list}"),
            };
        }
        let safe_api: String =
            self.safe_api.iter().map(|it| format!("\n- {}", markdown::escape(it))).collect();
        format!("{text}\n### The safe Rust API\n{safe_api}\n")
    }

    pub fn json(&self) -> String {
        let detail = |it: &Detail| {
            json!({
                "member": it.member,
                "aspect": it.aspect,
                "old": it.old,
                "new": it.new,
                "breaking": it.effect != Effect::Compatible,
            })
        };
        let change = |it: &Change| {
            json!({
                "kind": it.kind,
                "name": it.name,
                "action": it.action,
                "breaking": it.effect != Effect::Compatible,
                "silent": it.effect == Effect::Silent,
                "details": Value::from_iter(it.details.iter().map(detail)),
                "reaches": it.reaches,
            })
        };
        let report = json!({
            "library": self.library,
            "old": self.old,
            "new": self.new,
            "breaking": self.is_breaking(),
            "changes": Value::from_iter(self.changes.iter().map(change)),
            "safe_api": self.safe_api,
        });
        format!("{report:#}")
    }
}
