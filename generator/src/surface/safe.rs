//! The public items of the generated part of a safe crate.

use std::collections::BTreeSet;

use super::Surface;
use crate::plan::safe::definition::{Definition, SafeTypeDef, required_fields};
use crate::plan::safe::storage::Places;
use crate::plan::safe::{SafeCrate, SafeVariant, Wrapper};
use crate::release::{ReleaseSet, Releases};

impl Surface {
    pub fn of(plan: &SafeCrate, releases: &Releases) -> Self {
        let (api, all) = (plan.api, releases.all());
        let mut surface =
            Self { reviewed: Some(releases.name(api.reviewed.newest()).into()), items: [].into() };
        let mut add = |path: String, form: &str, rule: &str| {
            surface.add(path, form, rule.into(), all.clone());
        };
        add(format!("crate {}", &*api.safe_crate), "crate", "api");
        add(api.session.name.value.clone(), "session", "api.session");
        add(plan.builder(), "builder", "api.session");
        if let (Some(flags), Some(init)) = (&plan.hooks.flags, &api.session.init) {
            let form = format!("fn(&[{}]) -> Self", flags.ty);
            add(format!("{}::flags", plan.builder()), &form, &format!("functions.{}", init.value));
        }
        if let Some(device) = &api.device {
            add(device.name.value.clone(), "device", "api.device");
        }
        for ty in plan.types.iter().filter(|ty| ty.is_public) {
            surface.add_type(plan, ty, &all);
        }
        for wrapper in plan.wrappers.iter().filter(|wrapper| wrapper.is_public) {
            surface.add_method(plan, wrapper, &all);
        }
        surface
    }

    fn add_type(&mut self, plan: &SafeCrate, ty: &SafeTypeDef, all: &ReleaseSet) {
        let (name, rule) = (&*ty.name, format!("types.{}", ty.key));
        // A type is in the releases that have any of its members.
        let mut type_releases = ReleaseSet::new();
        let mut member = |member: &str, form: &str, key: String, releases: ReleaseSet| {
            type_releases.extend(&releases);
            self.add(format!("{name}::{member}"), form, format!("{rule}.{key}"), releases);
        };
        let variant_key = |variant: &SafeVariant| format!("variants.{}", variant.c_name);
        let form = match &ty.definition {
            Definition::Enum { variants, .. } => {
                for variant in variants {
                    member(&variant.name, "variant", variant_key(variant), numbered_in(variant));
                }
                "enum"
            }
            Definition::Flags(flags) => {
                for flag in flags {
                    let (variant, form) = (&flag.variant, format!("{:#x}", flag.bit));
                    member(&variant.name, &form, variant_key(variant), numbered_in(variant));
                }
                "flags"
            }
            Definition::Struct(fields) => {
                for field in fields {
                    let releases = field
                        .stored()
                        .map_or_else(|| all.clone(), |stored| placed_in(&stored.places));
                    let key = format!("fields.{}", field.c_name);
                    member(&field.name, &plan.spell(&field.ty), key, releases);
                }
                if ty.is_input {
                    let required = required_fields(fields).into_iter().map(|field| &*field.name);
                    let form = format!("new({})", required.collect::<Vec<_>>().join(", "));
                    member("new", &form, "fields".into(), ReleaseSet::new());
                }
                "struct"
            }
            Definition::Tagged(union) => {
                for case in &union.cases {
                    let releases = placed_in(&case.member.places);
                    member(&case.name, &plan.spell(&case.ty), "cases".into(), releases);
                }
                "enum"
            }
            Definition::Handle { .. } => {
                type_releases = all.clone();
                "handle"
            }
        };
        if let Definition::Enum { text_prefix: Some(_), .. } = ty.definition {
            let releases = type_releases.clone();
            self.add(format!("{name}::from_str"), "text", format!("{rule}.text"), releases);
        }
        let derived = ["Clone", "Copy", "Debug", "Eq", "Hash", "PartialEq"];
        for name_of_trait in derived.into_iter().filter(|_| ty.is_copy) {
            let path = format!("{name}::impl {name_of_trait}");
            self.add(path, "trait", format!("{rule}.copy"), type_releases.clone());
        }
        self.add(name.into(), form, rule, type_releases);
    }

    fn add_method(&mut self, plan: &SafeCrate, wrapper: &Wrapper, all: &ReleaseSet) {
        let (rule, releases) = (format!("functions.{}", wrapper.function), &wrapper.releases);
        let interface = &wrapper.interface;
        let inputs: Vec<_> = interface.inputs.iter().map(|input| plan.spell(&input.ty)).collect();
        let qualifier = if wrapper.is_unsafe() { "unsafe " } else { "" };
        let form =
            format!("{qualifier}fn({}) -> {}", inputs.join(", "), plan.spell_result(interface));
        let owner = plan.spell_receiver(&interface.receiver);
        // If the receiver is a hand-written type, its generated methods show that it is public.
        if !self.items.contains_key(owner) {
            self.add(owner.into(), "handle", "types".into(), all.clone());
        }
        let only_result = interface.outputs.iter().filter(|_| interface.result_struct.is_none());
        let item =
            self.add(format!("{owner}::{}", &*wrapper.name), &form, rule.clone(), releases.clone());
        item.params =
            interface.inputs.iter().chain(only_result).map(|param| param.key.clone()).collect();
        if BTreeSet::from_iter(&inputs).len() < inputs.len() {
            item.order = interface.inputs.iter().map(|input| input.name.clone()).collect();
        }
        if let Some(name) = interface.result_struct.as_deref() {
            self.add(name.into(), "struct", format!("{rule}.returns"), releases.clone());
            for output in &interface.outputs {
                let (path, form) = (format!("{name}::{}", output.name), plan.spell(&output.ty));
                self.add(path, &form, format!("{rule}.params.{}", output.key), releases.clone());
            }
        }
    }
}

/// The releases that have a number for the variant.
fn numbered_in(variant: &SafeVariant) -> ReleaseSet {
    variant.numbers.iter().flat_map(|row| &row.releases).copied().collect()
}

/// The releases in which a value has any of these places.
fn placed_in(places: &Places) -> ReleaseSet {
    places.iter().flat_map(|place| &place.releases).copied().collect()
}
