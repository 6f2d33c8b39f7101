//! Finds what the fields deep inside a result need from the call: an array, or a tag.

use std::collections::BTreeSet;

use super::safe_type::{Class, Named, SafeType};
use super::values::ValueTyper;
use crate::model::{Field, Type};
use crate::names::matches;
use crate::rules::FieldRule;

#[derive(Default)]
pub struct FieldNeeds {
    /// The result is one struct with pointer fields whose arrays the wrapper must provide.
    pub has_own_lists: bool,
    /// Such a field of an element or of an inner struct, for which nothing would provide one.
    pub inner_list: Option<String>,
    /// The `tag_type` of each field that has one.
    pub tag_types: BTreeSet<String>,
    /// A field whose memory the wrapper frees.
    pub allocated: Option<String>,
    /// Some field is a pointer.
    pub has_pointer: bool,
    /// Some field is a handle or a string that C expects not to be null.
    pub has_required_address: bool,
}

pub fn needs(typer: ValueTyper, result: &SafeType) -> FieldNeeds {
    let (context, header, mut needs) = (typer.context, typer.header(), FieldNeeds::default());
    let SafeType::Named(Named { class: Class::Struct, key, .. }) = result.innermost() else {
        return needs;
    };
    let names = context.rules.type_names(key);
    let Some(root) = names.iter().find(|name| header.types.contains_key(*name)) else {
        return needs;
    };
    let is_lone = result.required() == result.innermost();
    let (root, mut seen) = (Type::Named(root.clone()), BTreeSet::new());
    let mut pending = vec![(&root, is_lone)];
    while let Some((ty, is_outermost)) = pending.pop() {
        let (Type::Named(owner), Some(record)) = (header.resolve(ty), header.record(ty)) else {
            if let Type::Array { of, .. } = header.resolve(ty) {
                pending.push((of, false));
            }
            continue;
        };
        if !seen.insert(owner) {
            continue;
        }
        let rules = context.rules.for_type(owner);
        for field in &record.fields {
            let member = rules.and_then(|rule| rule.fields.find(&field.name));
            let rule = member.map(|member| member.rule(typer.release)).unwrap_or_default();
            let is_unused = context.api.unused.iter().any(|pattern| matches(pattern, &field.name));
            if rule.skip.is_set() || is_unused {
                continue;
            }
            needs.note(typer, field, &rule);
            needs.tag_types.extend(rule.tag_type.peek().map(|name| name.value.clone()));
            let array = header.pointee(&field.ty).filter(|_| rule.count.is_set());
            pending.push((array.map_or(&field.ty, |(element, _)| element), false));
            if array.is_none()
                || rule.value.borrowed.is_set()
                || rule.allocated.is_set()
                || rule.input.is_set()
            {
                continue;
            }
            match is_outermost {
                true => needs.has_own_lists = true,
                false => needs.inner_list = Some(field.name.clone()),
            }
        }
    }
    needs
}

impl FieldNeeds {
    fn note(&mut self, typer: ValueTyper, field: &Field, rule: &FieldRule) {
        let (header, mut element) = (typer.header(), &field.ty);
        while let Type::Array { of, .. } = header.resolve(element) {
            element = of;
        }
        let is_pointer = header.pointee(element).is_some();
        let may_be_null =
            rule.count.is_set() || rule.nullable.is_set() || rule.value.missing.is_set();
        self.has_pointer |= is_pointer;
        self.has_required_address |= is_pointer && !may_be_null;
        if rule.allocated.is_set() {
            self.allocated = Some(field.name.clone());
        }
    }
}

/// For a value that C gives with no parameter of the wrapper's behind it.
pub fn check_self_contained(typer: ValueTyper, ty: &SafeType) -> Result<(), String> {
    let FieldNeeds { has_own_lists, inner_list, tag_types, .. } = needs(typer, ty);
    if has_own_lists || inner_list.is_some() {
        return Err("its pointer fields must be `borrowed` or `allocated`".into());
    }
    tag_types
        .is_empty()
        .then_some(())
        .ok_or("nothing gives the tag of its field that has a `tag_type`".into())
}
