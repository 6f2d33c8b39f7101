//! The differences within a function.

use super::{Details, Effect, Pair};
use crate::c;
use crate::model::{Function, Param};

pub(super) fn compare(pair: Pair, old: &Function, new: &Function) -> Details {
    let mut details = Details::default();
    let position = |it: &Function, name: &str| it.params.iter().position(|it| it.name == name);
    let mut matched = Vec::new();
    for (index, a) in old.params.iter().enumerate() {
        let is_renamed =
            |b: &&Param| old.params.len() == new.params.len() && position(old, &b.name).is_none();
        let twin =
            position(new, &a.name).or(new.params.get(index).filter(is_renamed).map(|_| index));
        let Some(place) = twin else {
            details.removed(&a.name, c::parameter(a, ""), Effect::Silent);
            continue;
        };
        matched.push(place);
        let b = &new.params[place];
        details.compare(&a.name, "name", &a.name, &b.name, Effect::Compatible);
        details.compare(&a.name, "position", index + 1, place + 1, Effect::Silent);
        pair.types(&mut details, &a.name, &a.ty, &b.ty);
        let bound = |it: &Param| it.bound.map_or("none".into(), |it| it.to_string());
        // A caller's array may be longer than the library needs.
        let holds = b.bound.is_none_or(|needed| a.bound.is_some_and(|it| it >= needed));
        details.compare(&a.name, "bound", bound(a), bound(b), Effect::silent_unless(holds));
    }
    for (_, b) in new.params.iter().enumerate().filter(|(index, _)| !matched.contains(index)) {
        details.added(&b.name, c::parameter(b, ""), Effect::Silent);
    }
    let form = |it: &Function| format!("{:?}", it.form).to_lowercase();
    details.compare("", "form", form(old), form(new), Effect::Silent);
    pair.types(&mut details, "result", &old.returns, &new.returns);
    let symbol = |it: &Function| c::quoted(it.symbol.as_bytes());
    details.compare("", "symbol", symbol(old), symbol(new), Effect::Loud);
    let is_deprecated = |it: &Function| it.deprecation.is_some();
    details.compare("", "deprecated", is_deprecated(old), is_deprecated(new), Effect::Compatible);
    details
}
