//! Marks the status enum and renamed values, so that enums can be compared between releases.

use crate::model::{Header, TypeKind};
use crate::rules::Rules;

pub fn apply(rules: &Rules, header: &mut Header) {
    for (name, definition) in &mut header.types {
        let TypeKind::Enum(values) = &mut definition.kind else { continue };
        values.is_status = rules.library.status.as_deref() == Some(name);
        let Some(rule) = rules.for_type(name) else { continue };
        for variant in &mut values.variants {
            let listed = rule.variants.canonical(&rule.with_own_prefix(&variant.name)).to_owned();
            variant.same_as = Some(listed).filter(|canonical| *canonical != variant.name);
        }
    }
}
