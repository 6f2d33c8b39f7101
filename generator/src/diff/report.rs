//! Prints a diff as text, Markdown or JSON.

use std::fmt::Write;

use serde_json::{Value, json};

use super::{Detail, Effect, ItemChange};
use crate::emit::markdown;

pub struct DiffReport {
    pub library: String,
    pub old: String,
    pub new: String,
    pub changes: Vec<ItemChange>,
    /// How many functions both releases have.
    pub shared_functions: usize,
    /// What the change does to the safe crate, as sentences with names in code spans.
    pub safe_api: Vec<String>,
}

const SECTIONS: [(Effect, &str); 3] = [
    (Effect::BreaksSilently, "Breaking, and silent at run time"),
    (Effect::BreaksBuild, "Breaking, when a program is built or loaded"),
    (Effect::Compatible, "Compatible"),
];

/// Formats a piece of C within a line.
type CodeStyle = fn(&str) -> String;

fn detail_line(Detail { member, aspect, old, new, .. }: &Detail, code: CodeStyle) -> String {
    let values: Vec<_> = old.iter().chain(new).map(|value| code(value)).collect();
    let member = member.as_ref().map(|name| code(name) + " ").unwrap_or_default();
    format!("{member}{aspect}: {}", values.join(" -> "))
}

/// A change as it is printed: one line, and others that are indented under it.
struct ChangeText {
    head: String,
    lines: Vec<String>,
}

impl DiffReport {
    fn with_effect(&self, effect: Effect) -> Vec<&ItemChange> {
        self.changes.iter().filter(|change| change.effect == effect).collect()
    }

    pub fn is_breaking(&self) -> bool {
        self.changes.iter().any(|change| change.effect != Effect::Compatible)
    }

    fn headline(&self) -> String {
        let [silent, loud, compatible] = SECTIONS.map(|(effect, _)| self.with_effect(effect).len());
        let totals = match self.changes.len() {
            0 => "no change".into(),
            _ => format!("{} breaking ({silent} silent), {compatible} compatible", silent + loud),
        };
        format!("{} {} -> {}: {totals}", self.library, self.old, self.new)
    }

    /// The effects that any change has, with their titles.
    fn sections(&self) -> impl Iterator<Item = (Effect, &'static str)> {
        SECTIONS.into_iter().filter(|(effect, _)| !self.with_effect(*effect).is_empty())
    }

    fn entry(&self, change: &ItemChange, code: CodeStyle) -> ChangeText {
        let ItemChange { kind, name, action, details, reaches, .. } = change;
        let mut head = format!("{action} {kind} {}", code(name));
        let mut lines: Vec<_> = details.iter().map(|detail| detail_line(detail, code)).collect();
        if *action != "changed" {
            let what = details.iter().flat_map(|detail| detail.old.iter().chain(&detail.new));
            let what = code(&what.cloned().collect::<String>());
            // A function's prototype already shows its name.
            head = if *kind == "function" {
                format!("{action} {kind} {what}")
            } else {
                format!("{head}: {what}")
            };
            lines.clear();
        }
        let names: Vec<_> = reaches
            .iter()
            .filter(|function| *function != name)
            .map(|function| code(function))
            .collect();
        match names.len() {
            0 => {}
            all @ 10.. if all == self.shared_functions && *action == "changed" => {
                lines.push(format!("reaches all {all} functions"));
            }
            _ => lines.push(format!("reaches {}", names.join(", "))),
        }
        ChangeText { head, lines }
    }

    pub fn text(&self) -> String {
        let mut text = self.headline() + "\n";
        for (effect, title) in self.sections() {
            _ = writeln!(text, "\n{title}");
            for ChangeText { head, lines } in
                self.with_effect(effect).iter().map(|change| self.entry(change, str::to_owned))
            {
                _ = writeln!(text, "  {head}");
                lines.iter().for_each(|line| _ = writeln!(text, "    {line}"));
            }
        }
        let safe_api: String = self.safe_api.iter().map(|line| format!("\n  {line}")).collect();
        format!("{text}\nThe safe Rust API{safe_api}")
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("## {}\n", markdown::escape(&self.headline().replace("->", "to")));
        for (effect, title) in self.sections() {
            let mut list = String::new();
            for ChangeText { head, lines } in self
                .with_effect(effect)
                .iter()
                .map(|change| self.entry(change, |c| format!("`{c}`")))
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
            self.safe_api.iter().map(|line| format!("\n- {}", markdown::escape(line))).collect();
        format!("{text}\n### The safe Rust API\n{safe_api}\n")
    }

    pub fn json(&self) -> String {
        let detail = |detail: &Detail| {
            json!({
                "member": detail.member,
                "aspect": detail.aspect,
                "old": detail.old,
                "new": detail.new,
                "breaking": detail.effect != Effect::Compatible,
            })
        };
        let change = |change: &ItemChange| {
            json!({
                "kind": change.kind,
                "name": change.name,
                "action": change.action,
                "breaking": change.effect != Effect::Compatible,
                "silent": change.effect == Effect::BreaksSilently,
                "details": Value::from_iter(change.details.iter().map(detail)),
                "reaches": change.reaches,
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
