//! The fields, such as a version, that a caller must set in a struct before C reads or fills it.

use super::Context;
use crate::model::{Header, Literal, Type};
use crate::release::ReleaseId;
use crate::rules::OWN_SIZE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub offset: u64,
    pub size: u64,
    pub value: i128,
}

fn number(header: &Header, name: &str) -> Option<i128> {
    if let Some(Literal::Int(value)) = header.constants.get(name).map(|it| &it.value) {
        return Some(*value);
    }
    let enums = header.types.keys().filter_map(|it| header.enum_named(it));
    enums.flat_map(|it| &it.variants).find(|it| it.name == name).map(|it| it.value)
}

impl Context<'_> {
    /// Those of `ty`, and of the structs within it.
    pub(super) fn presets(self, release: ReleaseId, ty: &Type) -> Result<Vec<Preset>, String> {
        let (header, mut all) = (&self.history.headers[release], Vec::new());
        let (owner, record) = match (header.resolve(ty), header.record(ty)) {
            (Type::Named(owner), Some(record)) if !record.is_union => (owner, record),
            (Type::Array { of, .. }, _) if !self.presets(release, of)?.is_empty() => {
                return Err("an array of structs that have a `preset` has no shape".into());
            }
            _ => return Ok(all),
        };
        for field in &record.fields {
            let (offset, facts) = (field.offset(), self.field_facts(release, owner, &field.name));
            let Some(name) = facts.preset else {
                let inner = self.presets(release, &field.ty)?;
                all.extend(inner.into_iter().map(|it| Preset { offset: offset + it.offset, ..it }));
                continue;
            };
            let value = if name.value == OWN_SIZE {
                Some(record.layout.size.into())
            } else {
                number(header, &name)
            };
            let holder = header.integer(&field.ty).filter(|_| field.bit_width.is_none());
            let value = value.filter(|value| holder.is_some_and(|it| it.holds(*value)));
            let value =
                value.ok_or(format!("`{}` of `{owner}` cannot hold its `preset`", field.name))?;
            all.push(Preset { offset, size: field.layout.size, value });
        }
        Ok(all)
    }
}
