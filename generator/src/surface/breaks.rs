//! Finds what a new API would break in programs that use the old one, and the rule that prevents it.

use super::{ApiItem, Surface, hand_written, raw};
use crate::model::Int;

pub struct ApiBreak {
    /// The change, as a clause.
    pub what: String,
    /// What to do so that the API stays as it was.
    pub remedy: String,
}

pub fn breaks(old: &Surface, new: &Surface) -> Vec<ApiBreak> {
    let each = old.items.iter().filter_map(|(path, was)| match new.items.get(path) {
        Some(is) if is.form == was.form => reordered(path, was, is),
        // `new` takes the fields that are no `Option`. If it takes fewer, a field has become one,
        // and that is reported for the field.
        Some(is)
            if is.form.starts_with("new(")
                && words(&is.form).count() < words(&was.form).count() =>
        {
            None
        }
        Some(is) => Some(ApiBreak {
            what: format!("`{path}` changes from `{}` to `{}`", was.form, is.form),
            remedy: remedy_without_rule(was)
                .unwrap_or_else(|| SurfacePair { old, new }.remedy_for_change(path, was, is)),
        }),
        // Some records list `from_str` for types that never had it, since only enums do.
        None if was.form == "text"
            && owner(path).and_then(|ty| old.items.get(ty)).is_some_and(|ty| ty.form != "enum") =>
        {
            None
        }
        // The whole type is gone, which is reported once and not for each member.
        None if owner(path).is_some_and(|owner| !new.items.contains_key(owner)) => None,
        None => Some(match remedy_without_rule(was) {
            Some(remedy) => ApiBreak { what: format!("`{path}` is removed"), remedy },
            None => SurfacePair { old, new }.removed(path, was),
        }),
    });
    each.collect()
}

/// The remedy for an item of a raw crate or a hand-written module, which has no rule of its own.
fn remedy_without_rule(ApiItem { rule, .. }: &ApiItem) -> Option<String> {
    if rule == raw::ROOT_RULE {
        Some("restore `root` under [library], or that release's header or rules".into())
    } else if rule.starts_with(raw::FOLDER) {
        Some(format!("restore {rule}"))
    } else {
        rule.starts_with(hand_written::FOLDER).then(|| format!("restore it in {rule}"))
    }
}

/// A break if parameters of one type have changed places. One that is only renamed breaks nothing.
fn reordered(path: &str, was: &ApiItem, is: &ApiItem) -> Option<ApiBreak> {
    let has_moved = |(old, new): (&String, &String)| old != new && is.order.contains(old);
    was.order.iter().zip(&is.order).any(has_moved).then(|| ApiBreak {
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

/// Tells the user to set `key` in a rule. It names the rule by its whole key and prints no TOML
/// table, since the file may have the rule as a table, as an inline table or with dotted keys.
pub fn advice(rule: &str, key: &str, value: &str) -> String {
    format!("in the rule `{rule}`, write `{key} = {value}`")
}

fn restore(rule: &str) -> String {
    format!("restore the rule `{rule}`, or the header that it was made from")
}

fn words(form: &str) -> impl Iterator<Item = &str> {
    form.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Whether two types differ only in what `keep` can undo.
fn can_keep(a: &str, b: &str) -> bool {
    let without_widths = |form| {
        words(form)
            .filter(|word| *word != "Option")
            .map(|word| Int::named(word).map_or(word, |_| ""))
    };
    without_widths(a).eq(without_widths(b))
}

/// A method's parameter types, followed by its result's. `None` if `form` is not a method's.
fn signature(form: &str) -> Option<Vec<&str>> {
    let (inputs, result) = form.strip_prefix("fn(")?.split_once(") -> ")?;
    Some(inputs.split(", ").filter(|input| !input.is_empty()).chain([result]).collect())
}

/// The API that was generated before, and the one that is about to be.
#[derive(Clone, Copy)]
struct SurfacePair<'a> {
    old: &'a Surface,
    new: &'a Surface,
}

impl<'a> SurfacePair<'a> {
    fn added(self) -> impl Iterator<Item = (&'a String, &'a ApiItem)> {
        self.new.items.iter().filter(move |(path, _)| !self.old.items.contains_key(*path))
    }

    /// The break for an item that the new API lacks. It may only have another name there.
    fn removed(self, path: &str, was: &ApiItem) -> ApiBreak {
        let name = format!("{:?}", path.rsplit([':', ' ']).next().unwrap_or(path));
        let is_renamed = |(other, item): &(&String, &ApiItem)| {
            item.rule == was.rule
                && (owner(path).is_some() && owner(path) == owner(other) || item.form == was.form)
        };
        // The rule of a result has its C parameter's name in it, which the header may have changed.
        let is_result = |(other, item): &(&String, &ApiItem)| {
            item.rule.contains(".params.") && owner(other) == owner(path) && item.form == was.form
        };
        let Some((other, item)) =
            self.added().find(is_renamed).or_else(|| self.added().find(is_result))
        else {
            return ApiBreak { what: format!("`{path}` is removed"), remedy: restore(&was.rule) };
        };
        let remedy = match (item.rule.strip_suffix(".returns"), &*item.form) {
            (Some(function), _) => advice(function, "returns", &name),
            (None, "flags") => advice(&item.rule, "set_name", &name),
            (None, "crate") => advice(&item.rule, "crate", &name),
            (None, _) => advice(&item.rule, "name", &name),
        };
        ApiBreak { what: format!("`{path}` is renamed `{other}`"), remedy }
    }

    /// The remedy for an item whose type or signature has changed.
    fn remedy_for_change(self, path: &str, was: &ApiItem, is: &ApiItem) -> String {
        let Some((before, after)) = signature(&was.form).zip(signature(&is.form)) else {
            return self.remedy_for_field(path, was, is);
        };
        let reviewed = self.old.reviewed.as_deref().unwrap_or_default();
        let until = advice(&is.rule, "until", &format!("{reviewed:?}"));
        let param = |index: usize| Some(format!("{}.params.{}", is.rule, is.params.get(index)?));
        if before.len() != after.len() {
            let inputs = &before[..before.len() - 1];
            let first_new =
                (0..after.len() - 1).find(|index| inputs.get(*index) != after.get(*index));
            let fixed = first_new.filter(|_| after.len() > before.len()).and_then(param);
            let fixed =
                fixed.map(|key| advice(&key, "value", "0") + " with the value to pass; or else ");
            return format!("{}{until}, which refuses later releases", fixed.unwrap_or_default());
        }
        let changed = (0..before.len()).filter(|index| before[*index] != after[*index]);
        let each: Option<Vec<_>> = changed
            .map(|index| self.retyped(&param(index)?, before[index], after[index]))
            .collect();
        each.map_or_else(
            || format!("{}; or else {until}", restore(&is.rule)),
            |remedies| remedies.join(", and "),
        )
    }

    fn remedy_for_field(self, path: &str, was: &ApiItem, is: &ApiItem) -> String {
        let is_successor = |(other, item): &(&String, &ApiItem)| {
            owner(other) == owner(path)
                && can_keep(&item.form, &was.form)
                && item.releases.is_disjoint(&is.releases)
        };
        let keep = self.retyped(&is.rule, &was.form, &is.form).unwrap_or_else(|| restore(&is.rule));
        let renamed = self.added().filter(is_successor).map(|(_, item)| last_key(&item.rule));
        let each = renamed.map(|new_name| {
            format!(
                "if it is now `{new_name}`, {}",
                advice(&is.rule, "also", &format!("[{new_name:?}]"))
            )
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
            old.rule != new.rule && [old, new].iter().all(|item| item.rule.starts_with("types."));
        is_another_c_type
            .then(|| advice(&old.rule, "also", &format!("[{:?}]", last_key(&new.rule))))
    }
}
