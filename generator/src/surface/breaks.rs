//! What a new API takes from programs that use the old one, and the rule that keeps each.

use super::{Item, Surface, hand_written, raw};
use crate::model::Int;

pub struct Break {
    pub what: String,
    pub remedy: String,
}

pub fn breaks(old: &Surface, new: &Surface) -> Vec<Break> {
    let each = old.items.iter().filter_map(|(path, was)| match new.items.get(path) {
        Some(is) if is.form == was.form => reordered(path, was, is),
        // It takes the fields that are no `Option`, and one that became that is reported.
        Some(is)
            if is.form.starts_with("new(")
                && words(&is.form).count() < words(&was.form).count() =>
        {
            None
        }
        Some(is) => Some(Break {
            what: format!("`{path}` changes from `{}` to `{}`", was.form, is.form),
            remedy: outside_rules(was)
                .unwrap_or_else(|| Versions { old, new }.altered(path, was, is)),
        }),
        // Some records list `from_str` for types that never had it, since only enums do.
        None if was.form == "text"
            && owner(path).and_then(|ty| old.items.get(ty)).is_some_and(|ty| ty.form != "enum") =>
        {
            None
        }
        // Its owner is reported.
        None if owner(path).is_some_and(|it| !new.items.contains_key(it)) => None,
        None => Some(match outside_rules(was) {
            Some(remedy) => Break { what: format!("`{path}` is removed"), remedy },
            None => Versions { old, new }.gone(path, was),
        }),
    });
    each.collect()
}

/// The remedy for an item that no rule of its own can keep.
fn outside_rules(Item { rule, .. }: &Item) -> Option<String> {
    if rule == raw::ROOT_RULE {
        Some("restore `root` under [library], or that release's header or rules".into())
    } else if rule.starts_with(raw::FOLDER) {
        Some(format!("restore {rule}"))
    } else {
        rule.starts_with(hand_written::FOLDER).then(|| format!("restore it in {rule}"))
    }
}

/// A parameter may get another name, but not another one's place.
fn reordered(path: &str, was: &Item, is: &Item) -> Option<Break> {
    let has_moved = |(old, new): (&String, &String)| old != new && is.order.contains(old);
    was.order.iter().zip(&is.order).any(has_moved).then(|| Break {
        what: format!(
            "`{path}` takes ({}) in place of ({})",
            is.order.join(", "),
            was.order.join(", ")
        ),
        remedy: format!("in the rule `{}`, restore the order with `first` or `name`", is.rule),
    })
}

fn owner(path: &str) -> Option<&str> {
    Some(path.split_once("::")?.0)
}

fn last_key(rule: &str) -> &str {
    rule.rsplit('.').next().unwrap_or(rule)
}

/// By the rule's whole key, since a rule file may have it as a table, inline or dotted.
pub fn advice(rule: &str, key: &str, value: &str) -> String {
    format!("in the rule `{rule}`, write `{key} = {value}`")
}

fn restore(rule: &str) -> String {
    format!("restore the rule `{rule}`, or the header that it was made from")
}

fn words(form: &str) -> impl Iterator<Item = &str> {
    form.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty())
}

/// Whether two types differ only in what `keep` can undo.
fn can_keep(a: &str, b: &str) -> bool {
    let essence =
        |form| words(form).filter(|it| *it != "Option").map(|it| Int::named(it).map_or(it, |_| ""));
    essence(a).eq(essence(b))
}

/// A method's parameter types, and then its result.
fn signature(form: &str) -> Option<Vec<&str>> {
    let (inputs, result) = form.strip_prefix("fn(")?.split_once(") -> ")?;
    Some(inputs.split(", ").filter(|it| !it.is_empty()).chain([result]).collect())
}

#[derive(Clone, Copy)]
struct Versions<'a> {
    old: &'a Surface,
    new: &'a Surface,
}

impl<'a> Versions<'a> {
    fn added(self) -> impl Iterator<Item = (&'a String, &'a Item)> {
        self.new.items.iter().filter(move |it| !self.old.items.contains_key(it.0))
    }

    fn gone(self, path: &str, was: &Item) -> Break {
        let name = format!("{:?}", path.rsplit([':', ' ']).next().unwrap_or(path));
        let is_it = |(other, it): &(&String, &Item)| {
            it.rule == was.rule
                && (owner(path).is_some() && owner(path) == owner(other) || it.form == was.form)
        };
        // A result is known by its parameter's name, which the header may have changed.
        let is_result = |(other, it): &(&String, &Item)| {
            it.rule.contains(".params.") && owner(other) == owner(path) && it.form == was.form
        };
        let Some((other, it)) = self.added().find(is_it).or_else(|| self.added().find(is_result))
        else {
            return Break { what: format!("`{path}` is removed"), remedy: restore(&was.rule) };
        };
        let remedy = match (it.rule.strip_suffix(".returns"), &*it.form) {
            (Some(function), _) => advice(function, "returns", &name),
            (None, "flags") => advice(&it.rule, "set_name", &name),
            (None, "crate") => advice(&it.rule, "crate", &name),
            (None, _) => advice(&it.rule, "name", &name),
        };
        Break { what: format!("`{path}` is renamed `{other}`"), remedy }
    }

    fn altered(self, path: &str, was: &Item, is: &Item) -> String {
        let Some((before, after)) = signature(&was.form).zip(signature(&is.form)) else {
            return self.altered_field(path, was, is);
        };
        let reviewed = self.old.reviewed.as_deref().unwrap_or_default();
        let until = advice(&is.rule, "until", &format!("{reviewed:?}"));
        let param = |index: usize| Some(format!("{}.params.{}", is.rule, is.params.get(index)?));
        if before.len() != after.len() {
            let inputs = &before[..before.len() - 1];
            let first_new = (0..after.len() - 1).find(|it| inputs.get(*it) != after.get(*it));
            let fixed = first_new.filter(|_| after.len() > before.len()).and_then(param);
            let fixed =
                fixed.map(|it| advice(&it, "value", "0") + " with the value to pass; or else ");
            return format!("{}{until}, which refuses later releases", fixed.unwrap_or_default());
        }
        let changed = (0..before.len()).filter(|it| before[*it] != after[*it]);
        let each: Option<Vec<_>> =
            changed.map(|it| self.retyped(&param(it)?, before[it], after[it])).collect();
        each.map_or_else(
            || format!("{}; or else {until}", restore(&is.rule)),
            |it| it.join(", and "),
        )
    }

    fn altered_field(self, path: &str, was: &Item, is: &Item) -> String {
        let is_successor = |(other, it): &(&String, &Item)| {
            owner(other) == owner(path)
                && can_keep(&it.form, &was.form)
                && it.releases.is_disjoint(&is.releases)
        };
        let keep = self.retyped(&is.rule, &was.form, &is.form).unwrap_or_else(|| restore(&is.rule));
        let renamed = self.added().filter(is_successor).map(|(_, it)| last_key(&it.rule));
        let each = renamed.map(|it| {
            format!("if it is now `{it}`, {}", advice(&is.rule, "also", &format!("[{it:?}]")))
        });
        let lost = (is.form == format!("Option<{}>", was.form))
            .then_some(", so that the call fails where it is missing");
        each.chain([keep + lost.unwrap_or_default()]).collect::<Vec<_>>().join("; or else ")
    }

    /// The rule that gives a field or parameter its old type again.
    fn retyped(self, rule: &str, was: &str, is: &str) -> Option<String> {
        if can_keep(was, is) && (rule.contains(".fields.") || rule.contains(".params.")) {
            return Some(advice(rule, "keep", &format!("{was:?}")));
        }
        let (old, new) =
            (self.old.items.get(words(was).last()?)?, self.new.items.get(words(is).last()?)?);
        let is_another_c_type =
            old.rule != new.rule && [old, new].iter().all(|it| it.rule.starts_with("types."));
        is_another_c_type
            .then(|| advice(&old.rule, "also", &format!("[{:?}]", last_key(&new.rule))))
    }
}
