//! Compares two declarations of a function.

use super::details::{Details, Effect, HeaderPair};
use crate::c;
use crate::model::{Function, Param};

pub(super) fn compare(pair: HeaderPair, old: &Function, new: &Function) -> Details {
    let mut details = Details::default();
    let position = |function: &Function, name: &str| {
        function.params.iter().position(|param| param.name == name)
    };
    let mut matched = Vec::new();
    for (index, a) in old.params.iter().enumerate() {
        let is_renamed =
            |b: &&Param| old.params.len() == new.params.len() && position(old, &b.name).is_none();
        let twin =
            position(new, &a.name).or(new.params.get(index).filter(is_renamed).map(|_| index));
        let Some(place) = twin else {
            details.removed(&a.name, c::parameter(a, ""), Effect::BreaksSilently);
            continue;
        };
        matched.push(place);
        let b = &new.params[place];
        details.compare(&a.name, "name", &a.name, &b.name, Effect::Compatible);
        details.compare(&a.name, "position", index + 1, place + 1, Effect::BreaksSilently);
        pair.compare_types(&mut details, &a.name, &a.ty, &b.ty);
        let bound = |param: &Param| param.bound.map_or("none".into(), |bound| bound.to_string());
        // A caller's array may be longer than the library needs.
        let holds = b.bound.is_none_or(|needed| a.bound.is_some_and(|bound| bound >= needed));
        details.compare(&a.name, "bound", bound(a), bound(b), Effect::silent_unless(holds));
    }
    for (_, b) in new.params.iter().enumerate().filter(|(index, _)| !matched.contains(index)) {
        details.added(&b.name, c::parameter(b, ""), Effect::BreaksSilently);
    }
    let form = |function: &Function| format!("{:?}", function.form).to_lowercase();
    details.compare("", "form", form(old), form(new), Effect::BreaksSilently);
    pair.compare_types(&mut details, "result", &old.returns, &new.returns);
    let symbol = |function: &Function| c::quoted(function.symbol.as_bytes());
    details.compare("", "symbol", symbol(old), symbol(new), Effect::BreaksBuild);
    let is_deprecated = |function: &Function| function.deprecation.is_some();
    details.compare("", "deprecated", is_deprecated(old), is_deprecated(new), Effect::Compatible);
    details
}
