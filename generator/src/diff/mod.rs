//! What changed between two releases' headers, as a program built for the old one meets it.

mod functions;
mod members;
pub mod report;
pub mod safe_api;
mod successors;

use std::collections::{BTreeMap, BTreeSet};

use crate::c;
use crate::model::{Constant, Header, Literal, Type, TypeDef, TypeKind};
use crate::rules::Text;

/// From the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The program runs, and gets wrong values or corrupt memory.
    Silent,
    /// The program no longer builds or loads.
    Loud,
    Compatible,
}

/// One difference within an item.
pub struct Detail {
    /// A field, parameter or enum value.
    pub member: Option<String>,
    /// Such as `added`, `offset` or `value`.
    pub aspect: &'static str,
    pub old: Option<String>,
    pub new: Option<String>,
    pub effect: Effect,
}

/// An item that was added, removed or changed.
pub struct Change {
    pub kind: &'static str,
    pub name: String,
    pub action: &'static str,
    pub details: Vec<Detail>,
    pub effect: Effect,
    /// The functions that use it, however deeply.
    pub reaches: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub old: &'a Header,
    pub new: &'a Header,
    /// Patterns for enum values that only mark a range.
    pub markers: &'a [Text],
    /// Patterns for fields that hold nothing.
    pub unused: &'a [Text],
}

impl Effect {
    fn silent_unless(is_harmless: bool) -> Self {
        if is_harmless { Self::Compatible } else { Self::Silent }
    }
}

/// Collects the details of one item.
#[derive(Default)]
struct Details(Vec<Detail>);

impl Details {
    /// Notes an aspect of a member, or for "" of the item, if it differs.
    fn compare<T: ToString>(
        &mut self,
        member: &str,
        aspect: &'static str,
        old: T,
        new: T,
        effect: Effect,
    ) {
        let (old, new) = (old.to_string(), new.to_string());
        if old != new {
            self.push(member, aspect, (Some(old), Some(new)), effect);
        }
    }

    fn added(&mut self, member: &str, what: String, effect: Effect) {
        self.push(member, "added", (None, Some(what)), effect);
    }

    fn removed(&mut self, member: &str, what: String, effect: Effect) {
        self.push(member, "removed", (Some(what), None), effect);
    }

    fn push(
        &mut self,
        member: &str,
        aspect: &'static str,
        (old, new): (Option<String>, Option<String>),
        effect: Effect,
    ) {
        let member = Some(member.to_owned()).filter(|it| !it.is_empty());
        self.0.push(Detail { member, aspect, old, new, effect });
    }
}

/// The worst first, and among those functions, then types, then constants.
pub fn compare(pair: Pair) -> Vec<Change> {
    let Pair { old, new, .. } = pair;
    let mut functions = items(
        (&old.functions, &new.functions),
        |name, it| ("function", c::prototype(name, it)),
        |a, b| functions::compare(pair, a, b),
    );
    for change in &mut functions {
        change.reaches.insert(change.name.clone());
    }
    let mut types =
        items((&old.types, &new.types), describe_type, |a, b| members::compare(pair, a, b));
    let (old_users, new_users) = (users(old), users(new));
    for change in &mut types {
        let of = |users: &Users| users.get(&*change.name).cloned().unwrap_or_default();
        change.reaches = &of(&old_users) | &of(&new_users);
        if change.action == "changed" {
            change
                .reaches
                .retain(|it| old.functions.contains_key(it) && new.functions.contains_key(it));
        }
    }
    // One that has no name comes and goes with its field.
    let is_anonymous =
        |name: &str| old.types.get(name).or(new.types.get(name)).is_some_and(|it| it.is_anonymous);
    types.retain(|it| it.action == "changed" || !is_anonymous(&it.name));

    let mut changes: Vec<Change> = functions.into_iter().chain(types).collect();
    let mut constants =
        items((&old.constants, &new.constants), |_, it| ("constant", c::constant(it)), constant);
    for change in &mut constants {
        change.reaches = sized_by(pair, &change.name, &changes);
    }
    changes.extend(constants);
    changes.sort_by_key(|it| it.effect);
    changes
}

fn items<T>(
    (old, new): (&BTreeMap<String, T>, &BTreeMap<String, T>),
    describe: impl Fn(&str, &T) -> (&'static str, String),
    compare: impl Fn(&T, &T) -> Details,
) -> Vec<Change> {
    let change = |name: &String| {
        let (kind, text) = describe(name, new.get(name).or(old.get(name))?);
        let mut details = Details::default();
        let action = match (old.get(name), new.get(name)) {
            (Some(a), Some(b)) => {
                details = compare(a, b);
                "changed"
            }
            (None, _) => {
                details.added("", text, Effect::Compatible);
                "added"
            }
            (_, None) => {
                details.removed("", text, Effect::Loud);
                "removed"
            }
        };
        let effect = details.0.iter().map(|it| it.effect).min()?;
        Some(Change {
            kind,
            name: name.clone(),
            action,
            details: details.0,
            effect,
            reaches: [].into(),
        })
    };
    old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(change).collect()
}

fn describe_type(_: &str, definition: &TypeDef) -> (&'static str, String) {
    match &definition.kind {
        TypeKind::Alias(target) => ("typedef", c::declare(target, "")),
        TypeKind::Enum(it) => ("enum", format!("{} values", it.variants.len())),
        TypeKind::Record(it) => {
            (if it.is_union { "union" } else { "struct" }, format!("{} bytes", it.layout.size))
        }
        TypeKind::Blob(layout) => ("struct", format!("{} bytes", layout.size)),
        TypeKind::Incomplete => ("struct", "opaque".into()),
    }
}

fn constant(old: &Constant, new: &Constant) -> Details {
    let value = |it: &Constant| match it.value {
        Literal::Int(value) => value.to_string(),
        _ => c::constant(it),
    };
    let mut details = Details::default();
    details.compare("", "value", value(old), value(new), Effect::Silent);
    details.compare(
        "",
        "type",
        c::declare(&old.ty, ""),
        c::declare(&new.ty, ""),
        Effect::Compatible,
    );
    details
}

/// By type.
type Users<'a> = BTreeMap<&'a str, BTreeSet<String>>;

fn users(header: &Header) -> Users<'_> {
    let mut users = Users::new();
    for (name, function) in &header.functions {
        for ty in header.reached_from(function.parts()) {
            users.entry(ty).or_default().insert(name.clone());
        }
    }
    users
}

/// The compiler has folded constants into bounds, so one counts as reaching those that changed as it did.
fn sized_by(pair: Pair, constant: &str, changes: &[Change]) -> BTreeSet<String> {
    let value = |header: &Header| match header.constants.get(constant)?.value {
        Literal::Int(value) => Some(value.to_string()),
        _ => None,
    };
    let values = (value(pair.old), value(pair.new));
    let follows =
        |it: &Detail| it.aspect == "bound" && (&it.old, &it.new) == (&values.0, &values.1);
    let sized = changes.iter().filter(|it| it.details.iter().any(follows));
    sized.flat_map(|it| it.reaches.clone()).collect()
}

impl Pair<'_> {
    /// Notes a difference that is in this place itself, and not in a type that it names in both.
    fn types(self, details: &mut Details, member: &str, old: &Type, new: &Type) {
        if let (Type::Array { of: a, length: x }, Type::Array { of: b, length: y }) = (old, new) {
            details.compare(member, "bound", x, y, Effect::Silent);
            return self.types(details, member, a, b);
        }
        let effect = Effect::silent_unless(self.fits(old, new));
        details.compare(member, "type", c::declare(old, ""), c::declare(new, ""), effect);
    }

    fn fits(self, old: &Type, new: &Type) -> bool {
        crate::history::abi::can_use((self.old, old), (self.new, new))
    }
}
