//! The fields, such as a version, that a caller must set in a struct before C reads or fills it.

use std::collections::BTreeMap;

use super::context::Context;
use crate::model::{Header, Literal, Record, Type};
use crate::release::ReleaseId;
use crate::rules::{Format, OWN_SIZE};

/// Each is a row of a table in the wrapper.
const MOST_PRESETS: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub offset: u64,
    pub size: u64,
    pub value: i128,
}

/// The value of a constant or enum value.
pub fn number(header: &Header, name: &str) -> Option<i128> {
    if let Some(Literal::Int(value)) = header.constants.get(name).map(|constant| &constant.value) {
        return Some(*value);
    }
    let enums = header.types.keys().filter_map(|c_name| header.enum_named(c_name));
    enums
        .flat_map(|definition| &definition.variants)
        .find(|variant| variant.name == name)
        .map(|variant| variant.value)
}

/// The presets of `ty`, and of the structs within it.
pub fn of_type(context: Context, release: ReleaseId, ty: &Type) -> Result<Vec<Preset>, String> {
    Search { context, release, known: BTreeMap::new() }.within(ty)
}

struct Search<'a> {
    context: Context<'a>,
    release: ReleaseId,
    /// By struct. Without this, a struct would be searched once for each path that leads to it.
    known: BTreeMap<String, Vec<Preset>>,
}

impl Search<'_> {
    fn within(&mut self, ty: &Type) -> Result<Vec<Preset>, String> {
        let header = &self.context.history.headers[self.release];
        match (header.resolve(ty), header.record(ty)) {
            (Type::Named(owner), Some(record)) if !record.is_union => {
                if !self.known.contains_key(owner) {
                    let presets = self.of_struct(header, owner, record)?;
                    self.known.insert(owner.clone(), presets);
                }
                Ok(self.known[owner].clone())
            }
            (Type::Array { of, length }, _) => self.of_array(header, of, *length),
            _ => Ok(Vec::new()),
        }
    }

    /// Rule files of format 1 were accepted with such a union, whose presets are not set.
    fn is_union_with_presets(&mut self, header: &Header, ty: &Type) -> Result<bool, String> {
        let is_checked =
            |record: &&Record| record.is_union && self.context.rules.format != Format::One;
        for member in header.record(ty).filter(is_checked).iter().flat_map(|union| &union.fields) {
            if !self.within(&member.ty)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn of_array(&mut self, header: &Header, of: &Type, length: u64) -> Result<Vec<Preset>, String> {
        let each = self.within(of)?;
        if each.is_empty() {
            return Ok(each);
        }
        let record =
            header.record(of).filter(|_| length.saturating_mul(each.len() as u64) <= MOST_PRESETS);
        let step = record
            .ok_or("an array of so many structs that have a `preset` has no shape")?
            .layout
            .size;
        let moved = |index| {
            each.iter()
                .map(move |preset| Preset { offset: index * step + preset.offset, ..*preset })
        };
        Ok((0..length).flat_map(moved).collect())
    }

    fn of_struct(
        &mut self,
        header: &Header,
        owner: &str,
        record: &Record,
    ) -> Result<Vec<Preset>, String> {
        let mut all = Vec::new();
        for field in &record.fields {
            let (offset, rule) =
                (field.offset(), self.context.field_rule(self.release, owner, &field.name));
            let Some(name) = rule.preset.apply() else {
                let counted = header
                    .pointee(&field.ty)
                    .filter(|_| rule.count.is_set() && !rule.value.borrowed.is_set());
                let is_acyclic = |to: &Type| !header.reached_from(vec![to]).contains(owner);
                if let Some((to, _)) = counted.filter(|(to, _)| is_acyclic(to))
                    && !self.within(to)?.is_empty()
                {
                    return Err(
                        "a pointer field to structs that have a `preset` has no shape".into()
                    );
                }
                if !rule.skip.is_set() && self.is_union_with_presets(header, &field.ty)? {
                    return Err("a union of structs that have a `preset` has no shape".into());
                }
                let nested = self.within(&field.ty)?.into_iter();
                all.extend(
                    nested.map(|preset| Preset { offset: offset + preset.offset, ..preset }),
                );
                continue;
            };
            let is_size = name.value == OWN_SIZE;
            let value =
                if is_size { Some(record.layout.size.into()) } else { number(header, name) };
            let holder = header.integer(&field.ty).filter(|_| field.bit_width.is_none());
            let value = value.filter(|value| holder.is_some_and(|int| int.holds(*value)));
            let value = value
                .ok_or_else(|| format!("`{}` of `{owner}` cannot hold its `preset`", field.name))?;
            all.push(Preset { offset, size: field.layout.size, value });
        }
        Ok(all)
    }
}
