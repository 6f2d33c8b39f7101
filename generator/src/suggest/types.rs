//! The entries of the types that a drafted function reaches, where they have none.

use std::collections::BTreeMap;

use super::conventions::shared_prefix;
use super::function::COUNT_WORDS;
use super::{Entry, has_word, key, words};
use crate::model::{Field, Function, Header, Record, Type, TypeKind};
use crate::names::matches;
use crate::pipeline::Input;
use crate::release::ReleaseId;

pub struct Drafts<'a> {
    input: &'a Input,
    /// By handle.
    destructors: BTreeMap<&'a str, &'a str>,
}

/// A typedef of a pointer to what only the library knows.
fn opaque<'h>(header: &Header, ty: &'h Type) -> Option<&'h str> {
    let Type::Named(name) = ty else { return None };
    let (to, _) = header.pointee(ty)?;
    (*to == Type::Void || header.kind_of(to) == Some(&TypeKind::Incomplete)).then_some(name)
}

impl<'a> Drafts<'a> {
    /// `raw` has the functions with no entry, each with its newest release.
    pub fn new(input: &'a Input, raw: &'a BTreeMap<String, ReleaseId>) -> Self {
        let destructor = |(name, release): (&'a String, &ReleaseId)| {
            let header = &input.history.headers[*release];
            let [only] = &header.functions[name].params[..] else { return None };
            let handle =
                opaque(header, &only.ty).filter(|it| input.rules.for_type(it).is_none())?;
            has_word(name, &["destroy", "free", "close", "release", "delete"])
                .then_some((handle, &**name))
        };
        Self { input, destructors: raw.iter().filter_map(destructor).collect() }
    }

    pub fn is_destructor(&self, function: &str) -> bool {
        self.destructors.values().any(|it| *it == function)
    }

    pub fn is_handle(&self, header: &Header, ty: &Type) -> bool {
        opaque(header, ty).is_some()
    }

    pub fn needed_by(&self, header: &Header, function: &Function) -> Vec<Entry> {
        let rules = &self.input.rules;
        let reached = header.reached_from(function.parts()).into_iter();
        let bare = reached.filter(|it| {
            rules.for_type(it).is_none() && rules.library.status.as_deref() != Some(it)
        });
        bare.filter(|it| !self.is_in_use(it))
            .map(|it| self.entry(header, it))
            .filter(|it| !it.lines.is_empty())
            .collect()
    }

    /// A rule for a type that the safe API has already could change that API.
    fn is_in_use(&self, name: &str) -> bool {
        let Input { rules, history, .. } = self.input;
        let mut wrapped =
            rules.functions.values().filter(|it| it.name.is_some() || it.manual.is_some());
        wrapped.any(|rule| {
            let header =
                history.functions.releases(&rule.key).last().map(|it| &history.headers[*it]);
            header
                .is_some_and(|it| it.reached_from(it.functions[&*rule.key].parts()).contains(name))
        })
    }

    fn entry(&self, header: &Header, name: &str) -> Entry {
        let mut entry = Entry::new("types", name);
        match (&header.types[name].kind, self.destructors.get(name)) {
            (_, Some(function)) => entry.set("destructor", *function, Some("from its name".into())),
            _ if self.is_handle(header, &Type::Named(name.into())) => {
                entry.set(
                    "shared",
                    true,
                    Some("nothing frees it, so it lives as long as the session".into()),
                );
            }
            (TypeKind::Enum(it), _) => {
                let prefix = shared_prefix(it.variants.iter().map(|it| &it.name));
                entry.lines.extend(
                    (!prefix.is_empty())
                        .then(|| (format!("prefix = {}", toml::Value::from(prefix)), None)),
                );
            }
            (TypeKind::Record(it), _) if !it.is_union => self.fields(header, it, &mut entry),
            _ => {}
        }
        entry
    }

    fn fields(&self, header: &Header, record: &Record, entry: &mut Entry) {
        let unused = self.input.rules.api.as_ref().map_or(&[][..], |it| &it.unused);
        let is_list = |it: &&Field| matches!(header.resolve(&it.ty), Type::Array { of, .. } if *header.resolve(of) != Type::Char);
        let is_count = |it: &&Field| {
            matches!(header.resolve(&it.ty), Type::Int(_)) && has_word(&it.name, &COUNT_WORDS)
        };
        let used = || {
            record.fields.iter().filter(|field| !unused.iter().any(|it| matches(it, &field.name)))
        };
        let is_lone = used().filter(is_list).count() == 1 && used().filter(is_count).count() == 1;
        for field in used() {
            let setting = |name: &str| format!("fields.{}.{name}", key(&field.name));
            let is_named_after = |count: &&Field| {
                words(&field.name).iter().any(|it| {
                    words(&count.name)
                        .iter()
                        .any(|own| own.trim_end_matches('s') == it.trim_end_matches('s'))
                })
            };
            if !has_a_shape(header, &field.ty) {
                entry.set(
                    setting("skip"),
                    "Its type has no shape.",
                    Some("it can be done without".into()),
                );
            } else if let Some(count) = used()
                .filter(is_count)
                .find(|it| is_list(&field) && (is_lone || is_named_after(it)))
            {
                entry.set(
                    setting("count"),
                    &*count.name,
                    Some("that says how many are valid".into()),
                );
            }
        }
    }
}

fn has_a_shape(header: &Header, ty: &Type) -> bool {
    let ty = header.resolve(ty);
    match (ty, header.kind_of(ty)) {
        (Type::Array { of, length }, _) => *length > 0 && has_a_shape(header, of),
        (Type::Pointer { .. }, _) => header.pointee(ty) == Some((&Type::Char, true)),
        (_, Some(TypeKind::Record(it))) => !it.is_union,
        (Type::Callback { .. }, _) | (_, Some(TypeKind::Blob(_))) => false,
        _ => true,
    }
}
