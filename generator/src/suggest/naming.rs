//! Names for methods, in the style of the existing entries.

use std::collections::{BTreeMap, BTreeSet};

use crate::hints::words::words;
use crate::names::{rust_name, without_prefix};
use crate::pipeline::{Input, Plan};
use crate::plan::safe::reserved_methods;
use crate::rules::{FunctionRule, Interpretation};

/// Verbs that C puts last, and Rust first.
const VERBS: [&str; 8] = ["set", "reset", "create", "start", "stop", "clear", "open", "enable"];

pub struct Naming<'a> {
    prefix: &'a str,
    named: Vec<&'a FunctionRule>,
    /// Words of C names that the entries leave out, such as `dev`.
    noise: BTreeSet<String>,
    taken: BTreeSet<String>,
}

impl<'a> Naming<'a> {
    pub fn new(input: &'a Input, plan: &Plan) -> Self {
        let named: Vec<_> =
            input.rules.functions.values().filter(|rule| rule.name().is_some()).collect();
        let mut tally: BTreeMap<String, (usize, usize)> = BTreeMap::new();
        for rule in &named {
            let kept = rule.name().map(|name| words(name)).unwrap_or_default();
            for word in words(&rule.key) {
                let is_dropped = !kept.contains(&word);
                let (seen, dropped) = tally.entry(word).or_default();
                (*seen, *dropped) = (*seen + 1, *dropped + usize::from(is_dropped));
            }
        }
        let noise = tally
            .into_iter()
            .filter(|(_, (seen, dropped))| *seen >= 10 && dropped * 10 >= seen * 9);
        Self {
            prefix: input.rules.api.as_ref().map_or("", |api| &api.prefix),
            noise: noise.map(|(word, _)| word).chain(["get".into()]).collect(),
            taken: named
                .iter()
                .filter_map(|rule| Some(&**rule.name()?))
                .chain(reserved_methods())
                // A reader would take this for a constructor.
                .chain(["new"])
                .chain(
                    plan.safe
                        .iter()
                        .flat_map(|safe| &safe.hand_written.declared)
                        .map(|declared| &*declared.name),
                )
                .map(String::from)
                .collect(),
            named,
        }
    }

    /// A name for this function's wrapper that no other method has.
    pub fn method(&mut self, function: &str) -> String {
        let whole = words(without_prefix(self.prefix, function));
        let mut short: Vec<_> =
            whole.iter().filter(|word| !self.noise.contains(*word)).cloned().collect();
        if short.last().is_some_and(|word| VERBS.contains(&&**word)) {
            short.rotate_right(1);
        }
        let numbered = (2..).map(|number| format!("{}_{number}", whole.join("_")));
        let choices = [short, whole.clone(), words(function)]
            .map(|choice| choice.join("_"))
            .into_iter()
            .chain(numbered);
        let mut usable =
            choices.filter(|choice| !choice.is_empty()).map(|choice| rust_name(&choice));
        usable.find(|choice| self.taken.insert(choice.clone())).unwrap_or_default()
    }

    /// The module of the entry whose C name is most like this one.
    pub fn module(&self, function: &str) -> Option<&'a str> {
        let own: BTreeSet<_> = words(function)
            .into_iter()
            .filter(|word| !self.noise.contains(word) && !VERBS.contains(&&**word))
            .collect();
        let shared = |rule: &FunctionRule| {
            words(&rule.key).iter().filter(|word| own.contains(*word)).count()
        };
        self.named
            .iter()
            .filter(|rule| shared(rule) > 0)
            .max_by_key(|rule| shared(rule))?
            .module
            .peek()
            .map(|name| &**name)
    }

    /// The unit that every entry gives a parameter of this name.
    pub fn unit(&self, param: &str) -> Option<&'static str> {
        let members = self.named.iter().filter_map(|rule| rule.params.find(param));
        let units = members.flat_map(|member| &member.entries).map(|entry| {
            match entry.rule.value.interpretation.peek() {
                Some(Interpretation::Quantity(unit)) => Some(unit.name),
                _ => None,
            }
        });
        let mut units = units.collect::<BTreeSet<_>>().into_iter();
        units.next().filter(|_| units.len() == 0)?
    }
}
