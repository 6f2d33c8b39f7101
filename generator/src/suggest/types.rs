//! The entries of the types that a drafted function reaches, where they have none.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{DraftTable, key};
use super::words::{COUNT_WORDS, FREEING_WORDS, has_word, share_a_word, shared_prefix, words};
use crate::model::{Field, Function, Header, Record, Type, TypeKind};
use crate::names::matches;
use crate::pipeline::{Input, Plan};
use crate::plan::safe::{default_name, reserved_types};
use crate::release::ReleaseId;
use crate::rules::{OWN_SIZE, Rules};

pub struct TypeDrafter<'a> {
    input: &'a Input,
    /// The function that frees each handle.
    destructors: BTreeMap<&'a str, &'a str>,
    /// The types that existing wrappers reach. A new rule for one of these could change the API.
    in_use: BTreeSet<&'a str>,
    /// Free names for the types whose default name is taken.
    names: BTreeMap<&'a str, String>,
}

/// The name of a pointer to what only the library knows: its typedef's, or else its struct's.
fn opaque<'h>(header: &Header, ty: &'h Type) -> Option<&'h str> {
    let (to, _) = header.pointee(ty)?;
    let is_incomplete = header.kind_of(to) == Some(&TypeKind::Incomplete);
    match ty {
        Type::Named(name) if is_incomplete || *to == Type::Void => Some(name),
        Type::Pointer { to, .. } if is_incomplete => to.names().pop(),
        _ => None,
    }
}

impl<'a> TypeDrafter<'a> {
    /// `raw` has the functions with no entry, each with its newest release.
    pub fn new(input: &'a Input, plan: &Plan, raw: &'a BTreeMap<String, ReleaseId>) -> Self {
        let Input { rules, history, .. } = input;
        let destructor = |(name, release): (&'a String, &ReleaseId)| {
            let header = &history.headers[*release];
            let [only] = &header.functions[name].params[..] else { return None };
            let handle =
                opaque(header, &only.ty).filter(|handle| rules.for_type(handle).is_none())?;
            has_word(name, &FREEING_WORDS).then_some((handle, &**name))
        };
        let mut destructors: Vec<_> = raw.iter().filter_map(destructor).collect();
        // The surest word wins, and then the plainest name.
        let doubt = |name| FREEING_WORDS.iter().position(|word| has_word(name, &[word]));
        destructors
            .sort_by_key(|&(_, function)| std::cmp::Reverse((doubt(function), function.len())));
        destructors.extend(
            rules.types.iter().filter_map(|(name, rule)| Some((&**name, &**rule.destructor()?))),
        );

        let wrapped = rules
            .functions
            .values()
            .filter(|rule| rule.name().is_some() || rule.hand_written().is_some());
        let in_use = wrapped.flat_map(|rule| {
            let header = history
                .functions
                .releases(&rule.key)
                .last()
                .map(|release| &history.headers[*release]);
            header
                .map(|header| header.reached_from(header.functions[&*rule.key].parts()))
                .unwrap_or_default()
        });
        let mut drafts = Self {
            input,
            destructors: destructors.into_iter().collect(),
            in_use: in_use.collect(),
            names: [].into(),
        };
        drafts.names = drafts.free_names(plan);
        drafts
    }

    fn free_names(&self, plan: &Plan) -> BTreeMap<&'a str, String> {
        let Some(safe) = &plan.safe else { return [].into() };
        let own = [&safe.api.session.name]
            .into_iter()
            .chain(safe.api.device.iter().map(|device| &device.name));
        let ruled = self.input.rules.types.values().filter_map(|rule| rule.name.peek());
        let used = own.chain(ruled).chain(safe.types.iter().map(|ty| &ty.name)).map(|name| &**name);
        let mut taken: BTreeSet<String> = used.map(String::from).collect();
        taken.extend(reserved_types().map(String::from));
        let header = &self.input.history.headers[self.input.history.releases.newest()];
        let has_a_type = |name: &&String| match header.kind_of(&Type::Named(name.to_string())) {
            Some(TypeKind::Alias(_)) => self.is_handle(header, &Type::Named(name.to_string())),
            _ => self.input.rules.for_type(name).is_none_or(|rule| !rule.name.is_set()),
        };
        let mut names = BTreeMap::new();
        // Handles first, since a struct with a similar name is often only what one points to.
        let mut all: Vec<_> = header
            .types
            .keys()
            .filter(|c_name| !self.in_use.contains(&***c_name))
            .filter(has_a_type)
            .collect();
        all.sort_by_key(|c_name| !matches!(header.types[*c_name].kind, TypeKind::Alias(_)));
        for name in all {
            let (default, whole) = (default_name(&safe.api.prefix, name), default_name("", name));
            let choices = [default.clone(), whole.clone(), format!("{whole}Handle")];
            let fitting = choices.into_iter().take(if self.destructors.contains_key(&**name) {
                3
            } else {
                2
            });
            let free = fitting
                .chain((2..).map(|number| format!("{whole}{number}")))
                .find(|choice| taken.insert(choice.clone()));
            names.extend(free.filter(|choice| *choice != default).map(|choice| (&**name, choice)));
        }
        names
    }

    pub fn is_destructor(&self, function: &str) -> bool {
        self.destructors.values().any(|destructor| *destructor == function)
    }

    pub fn is_handle(&self, header: &Header, ty: &Type) -> bool {
        opaque(header, ty).is_some()
    }

    /// Whether it is a handle that the safe crate will free.
    pub fn is_owned(&self, header: &Header, ty: &Type) -> bool {
        opaque(header, ty).is_some_and(|handle| self.destructors.contains_key(handle))
    }

    fn handles_of<'h>(
        &self,
        header: &'h Header,
        function: &'h Function,
    ) -> impl Iterator<Item = &'h str> {
        let handle =
            |ty: &'h Type| opaque(header, ty).or_else(|| opaque(header, ty.parts().first()?));
        function.parts().into_iter().filter_map(handle)
    }

    /// The entries of all the handles that a header's functions take or give.
    pub(super) fn handles(&self, header: &Header) -> Vec<DraftTable> {
        let names: BTreeSet<_> = header
            .functions
            .values()
            .flat_map(|function| self.handles_of(header, function))
            .collect();
        names.into_iter().map(|handle| self.entry(header, handle, true)).collect()
    }

    pub(super) fn needed_by(&self, header: &Header, function: &Function) -> Vec<DraftTable> {
        let (rules, handles) =
            (&self.input.rules, BTreeSet::from_iter(self.handles_of(header, function)));
        let reached = header.reached_from(function.parts()).into_iter();
        let bare = reached.filter(|c_name| {
            rules.for_type(c_name).is_none() && rules.library.status.as_deref() != Some(c_name)
        });
        let entries = bare
            .filter(|c_name| !self.in_use.contains(c_name))
            .map(|c_name| self.entry(header, c_name, handles.contains(c_name)));
        entries.filter(|entry| !entry.lines.is_empty()).collect()
    }

    fn entry(&self, header: &Header, name: &str, is_handle: bool) -> DraftTable {
        let mut entry = DraftTable::new("types", name);
        match (&header.types[name].kind, self.destructors.get(name)) {
            (_, Some(function)) if is_handle => entry.guess(
                "destructor",
                *function,
                "from its name, and it frees nothing else that is in use",
            ),
            _ if is_handle => {
                entry.guess("shared", true, "nothing frees it, so it lives as long as the session")
            }
            (TypeKind::Enum(definition), _) => {
                let prefix = shared_prefix(definition.variants.iter().map(|variant| &variant.name));
                if !prefix.is_empty() {
                    entry.set("prefix", prefix, None);
                }
            }
            (TypeKind::Record(record), _) if !record.is_union => {
                self.fields(header, name, record, &mut entry)
            }
            _ => return entry,
        }
        if let Some(free) = self.names.get(name) {
            entry.guess("name", &**free, "its usual name is taken");
        }
        entry
    }

    fn fields(&self, header: &Header, name: &str, record: &Record, entry: &mut DraftTable) {
        let unused = self.input.rules.api.as_ref().map_or(&[][..], |api| &api.unused);
        let is_list = |field: &&Field| matches!(header.resolve(&field.ty), Type::Array { of, .. } if *header.resolve(of) != Type::Char);
        let is_count = |field: &&Field| {
            matches!(header.resolve(&field.ty), Type::Int(_)) && has_word(&field.name, &COUNT_WORDS)
        };
        let used = || {
            record
                .fields
                .iter()
                .filter(|field| !unused.iter().any(|pattern| matches(pattern, &field.name)))
        };
        let is_lone = used().filter(is_list).count() == 1 && used().filter(is_count).count() == 1;
        for field in used() {
            let setting = |name: &str| format!("fields.{}.{name}", key(&field.name));
            let is_named_after = |count: &&Field| share_a_word(&field.name, &count.name);
            if let Some(preset) = preset(header, name, field) {
                entry.guess(setting("preset"), preset, "the caller says which struct this is");
            } else if !has_a_shape(header, &field.ty) {
                entry.set(
                    setting("skip"),
                    "Its type has no shape.",
                    Some("it can be done without".into()),
                );
            } else if let Some(count) = used()
                .filter(is_count)
                .find(|count| is_list(&field) && (is_lone || is_named_after(count)))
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

/// For a first field that says what its struct is: the size, or the constant that is named after it.
fn preset<'h>(header: &'h Header, owner: &str, field: &Field) -> Option<&'h str> {
    header.integer(&field.ty).filter(|_| field.bit_offset == 0)?;
    if ["struct_size", "cb_size"].contains(&&*words(&field.name).join("_")) {
        return Some(OWN_SIZE);
    }
    has_word(&field.name, &["version", "stype", "type"]).then_some(())?;
    let essence = |name: &str| {
        let filler = ["t", "struct", "structure", "type"];
        Vec::from_iter(words(name).into_iter().filter(|word| !filler.contains(&&**word))).concat()
    };
    let values =
        header.resolve(&field.ty).names().pop().and_then(|c_name| header.enum_named(c_name));
    let mut names: Vec<_> = values
        .iter()
        .flat_map(|definition| &definition.variants)
        .map(|variant| &variant.name)
        .collect();
    names.extend(header.constants.keys().filter(|_| values.is_none()));
    let wanted = essence(owner);
    names.into_iter().find(|name| essence(name) == wanted).map(|name| &**name)
}

/// A field of `ty` that C is likely to need, though a wrapper can only leave it zero. The structs in
/// `seen` are not searched again.
pub fn unprovidable<'h>(
    header: &'h Header,
    rules: &Rules,
    ty: &'h Type,
    seen: &mut BTreeSet<&'h str>,
) -> Option<&'h str> {
    let owner = match header.resolve(ty) {
        Type::Array { of, .. } => return unprovidable(header, rules, of, seen),
        ty => ty.names().pop().filter(|name| seen.insert(name))?,
    };
    let (record, rule) =
        (header.record(ty).filter(|record| !record.is_union)?, rules.for_type(owner));
    let is_open = |field: &&Field| {
        !has_word(&field.name, &["next", "reserved"])
            && rule.is_none_or(|rule| rule.fields.find(&field.name).is_none())
    };
    record.fields.iter().filter(is_open).find_map(|field| match header.resolve(&field.ty) {
        Type::Pointer { .. } | Type::Callback { .. } | Type::Array { length: 0, .. } => {
            (!has_a_shape(header, &field.ty)).then_some(&*field.name)
        }
        ty => unprovidable(header, rules, ty, seen),
    })
}

fn has_a_shape(header: &Header, ty: &Type) -> bool {
    let ty = header.resolve(ty);
    match (ty, header.kind_of(ty)) {
        (Type::Array { of, length }, _) => *length > 0 && has_a_shape(header, of),
        (Type::Pointer { .. }, _) => header.pointee(ty) == Some((&Type::Char, true)),
        (_, Some(TypeKind::Record(record))) => !record.is_union,
        (Type::Callback { .. }, _) | (_, Some(TypeKind::Blob(_))) => false,
        _ => true,
    }
}
