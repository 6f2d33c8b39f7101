//! A crate's public API, and its record in `api.toml`.

mod breaks;
mod hand_written;
mod raw;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

pub use breaks::{advice, breaks};

use crate::plan::safe::definition::{Definition, SafeTypeDef, required_fields};
use crate::plan::safe::storage::Places;
use crate::plan::safe::{SafeCrate, SafeVariant, Wrapper};
use crate::release::{ReleaseSet, Releases};

/// Its name in a crate's folder.
pub const FILE: &str = "api.toml";

#[derive(Default)]
pub struct Surface {
    /// The newest reviewed release. A raw crate has none.
    pub reviewed: Option<String>,
    /// By path, such as `Device::name`.
    pub items: BTreeMap<String, Item>,
}

#[derive(Default)]
pub struct Item {
    /// A field's type, a method's signature, or a word such as `struct`.
    pub form: String,
    /// The key of the rule that it has or would have, or else the path that it comes from.
    pub rule: String,
    /// The names of a method's parameters, if their types alone would not show a new order.
    pub order: Vec<String>,
    /// Where it has a value. Like the next, this is not recorded.
    pub releases: ReleaseSet,
    /// The keys of a method's parameters, and then of its only result.
    pub params: Vec<String>,
}

impl Surface {
    /// The generated part of a safe crate.
    pub fn of(plan: &SafeCrate, releases: &Releases) -> Self {
        let api = plan.api;
        let mut surface =
            Self { reviewed: Some(releases.name(api.reviewed.newest()).into()), items: [].into() };
        surface.add(format!("crate {}", &*api.safe_crate), "crate", "api".into(), releases.all());
        surface.add(
            api.session.name.value.clone(),
            "session",
            "api.session".into(),
            releases.all(),
        );
        surface.add(plan.builder(), "builder", "api.session".into(), releases.all());
        for (flags, init) in plan.hooks.flags.iter().zip(&api.session.init) {
            let (path, rule) = (format!("{}::flags", plan.builder()), &init.value);
            let form = format!("fn(&[{}]) -> Self", flags.ty);
            surface.add(path, &form, format!("functions.{rule}"), releases.all());
        }
        for device in api.device.iter() {
            surface.add(device.name.value.clone(), "device", "api.device".into(), releases.all());
        }
        plan.types
            .iter()
            .filter(|it| it.is_public)
            .for_each(|it| surface.add_type(plan, it, releases));
        plan.wrappers
            .iter()
            .filter(|it| it.is_public)
            .for_each(|it| surface.add_method(plan, it, releases));
        surface
    }

    fn add(&mut self, path: String, form: &str, rule: String, releases: ReleaseSet) -> &mut Item {
        let item = Item { form: form.into(), rule, releases, ..Item::default() };
        self.items.entry(path).or_insert(item)
    }

    fn add_type(&mut self, plan: &SafeCrate, ty: &SafeTypeDef, all: &Releases) {
        let (name, rule) = (&*ty.name, format!("types.{}", ty.key));
        let mut anywhere = ReleaseSet::new();
        let mut member = |member: &str, form: &str, key: String, releases: ReleaseSet| {
            anywhere.extend(&releases);
            self.add(format!("{name}::{member}"), form, format!("{rule}.{key}"), releases);
        };
        let numbered = |variant: &SafeVariant| {
            variant.numbers.iter().flat_map(|row| &row.releases).copied().collect()
        };
        let placed =
            |places: &Places| places.iter().flat_map(|place| &place.releases).copied().collect();
        let form = match &ty.definition {
            Definition::Enum { variants, .. } => {
                for it in variants {
                    member(&it.name, "variant", format!("variants.{}", it.c_name), numbered(it));
                }
                "enum"
            }
            Definition::Flags(flags) => {
                for (it, bit) in flags.iter().map(|it| (&it.variant, it.bit)) {
                    member(
                        &it.name,
                        &format!("{bit:#x}"),
                        format!("variants.{}", it.c_name),
                        numbered(it),
                    );
                }
                "flags"
            }
            Definition::Struct(fields) => {
                for it in fields {
                    let releases =
                        it.stored().map_or_else(|| all.all(), |stored| placed(&stored.places));
                    member(
                        &it.name,
                        &plan.spell(&it.ty),
                        format!("fields.{}", it.c_name),
                        releases,
                    );
                }
                if ty.is_input {
                    let required = required_fields(fields).into_iter().map(|it| &*it.name);
                    let form = format!("new({})", required.collect::<Vec<_>>().join(", "));
                    member("new", &form, "fields".into(), ReleaseSet::new());
                }
                "struct"
            }
            Definition::Tagged(union) => {
                for it in &union.cases {
                    member(
                        &it.name,
                        &plan.spell(&it.ty),
                        "cases".into(),
                        placed(&it.member.places),
                    );
                }
                "enum"
            }
            Definition::Handle { .. } => {
                anywhere = all.all();
                "handle"
            }
        };
        if let Definition::Enum { text_prefix: Some(_), .. } = ty.definition {
            self.add(format!("{name}::from_str"), "text", format!("{rule}.text"), anywhere.clone());
        }
        self.add(name.into(), form, rule, anywhere);
    }

    fn add_method(&mut self, plan: &SafeCrate, wrapper: &Wrapper, all: &Releases) {
        let (rule, releases) = (format!("functions.{}", wrapper.function), &wrapper.releases);
        let inputs: Vec<_> = wrapper.interface.inputs.iter().map(|it| plan.spell(&it.ty)).collect();
        let form =
            format!("fn({}) -> {}", inputs.join(", "), plan.spell_result(&wrapper.interface));
        let owner = plan.spell_receiver(&wrapper.interface.receiver);
        // A hand-written type is public because of its methods.
        if !self.items.contains_key(owner) {
            self.add(owner.into(), "handle", "types".into(), all.all());
        }
        let only_result =
            wrapper.interface.outputs.iter().filter(|_| wrapper.interface.result_struct.is_none());
        let item =
            self.add(format!("{owner}::{}", &*wrapper.name), &form, rule.clone(), releases.clone());
        item.params =
            wrapper.interface.inputs.iter().chain(only_result).map(|it| it.key.clone()).collect();
        if BTreeSet::from_iter(&inputs).len() < inputs.len() {
            item.order = wrapper.interface.inputs.iter().map(|it| it.name.clone()).collect();
        }
        if let Some(name) = wrapper.interface.result_struct.as_deref() {
            self.add(name.into(), "struct", format!("{rule}.returns"), releases.clone());
            for it in &wrapper.interface.outputs {
                let rule = format!("{rule}.params.{}", it.key);
                self.add(
                    format!("{name}::{}", it.name),
                    &plan.spell(&it.ty),
                    rule,
                    releases.clone(),
                );
            }
        }
    }

    pub fn to_toml(&self) -> String {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let reviewed = self.reviewed.as_ref().map(|name| format!("reviewed = {}\n", quoted(name)));
        let mut text = format!(
            "# The public API. `regen` refuses to alter or remove a line.\n{}\n[items]\n",
            reviewed.unwrap_or_default()
        );
        for (path, Item { form, rule, order, .. }) in &self.items {
            let parts: Vec<_> =
                [form, rule].into_iter().chain(order).map(|it| quoted(it)).collect();
            _ = writeln!(text, "{} = [{}]", quoted(path), parts.join(", "));
        }
        text
    }

    pub fn from_toml(text: &str) -> Option<Self> {
        let table: toml::Table = text.parse().ok()?;
        let item = |(path, value): (&String, &toml::Value)| {
            let part = |index: usize| Some(value.get(index)?.as_str()?.to_owned());
            let order = (2..).map_while(part).collect();
            Some((path.clone(), Item { form: part(0)?, rule: part(1)?, order, ..Item::default() }))
        };
        let items = table.get("items")?.as_table()?.iter().map(item).collect::<Option<_>>()?;
        let reviewed = table.get("reviewed").and_then(toml::Value::as_str).map(String::from);
        Some(Self { reviewed, items })
    }
}
