//! Finds which of a safe crate's structs and tagged unions can have `Default` and serde's traits.

use std::collections::BTreeSet;

use super::definition::{Definition, SafeTypeDef};
use super::hand_written::HandWrittenNames;
use super::safe_type::{Class, SafeType};
use super::wrapper::Wrapper;

/// The types that go without a trait, since some part of them does, however deeply.
pub struct TraitGaps {
    /// They hold a handle, which means nothing outside its session.
    with_handle: BTreeSet<String>,
    without_deserialize: BTreeSet<String>,
    without_default: BTreeSet<String>,
}

/// A struct or a tagged union.
struct Composite<'a> {
    name: &'a str,
    parts: Vec<&'a SafeType>,
    /// The parts that its default value has.
    default_parts: Vec<&'a SafeType>,
}

impl TraitGaps {
    pub fn of(wrappers: &[Wrapper], types: &[SafeTypeDef], written: &HandWrittenNames) -> Self {
        let defined = types.iter().map(|ty| {
            let mut default_parts = ty.parts();
            if let Definition::Tagged(_) = ty.definition {
                default_parts.truncate(1);
            }
            Composite { name: &ty.name, parts: ty.parts(), default_parts }
        });
        let results = wrappers.iter().filter_map(|Wrapper { interface, .. }| {
            let parts: Vec<_> = interface.outputs.iter().map(|output| &output.ty).collect();
            let name = interface.result_struct.as_deref()?;
            Some(Composite { name, default_parts: parts.clone(), parts })
        });
        let all: Vec<_> = defined.chain(results).collect();
        let lacks = |ty: &SafeType, name| {
            matches!(ty, SafeType::Named(named)
                if named.class == Class::HandWritten && !written.implements(&named.rust, name))
        };
        let anywhere = |composite: &Composite<'_>| {
            composite.parts.iter().map(|part| part.innermost().clone()).collect()
        };
        // An empty list or option is a default, whatever it could hold.
        let in_default =
            |composite: &Composite<'_>| composite.default_parts.iter().copied().cloned().collect();
        Self {
            with_handle: spread(&all, anywhere, SafeType::is_handle),
            without_deserialize: spread(&all, anywhere, |ty| lacks(ty, "Deserialize")),
            without_default: spread(&all, in_default, |ty| {
                ty.is_handle() || matches!(ty, SafeType::Outcome(_)) || lacks(ty, "Default")
            }),
        }
    }

    pub fn holds_handle(&self, name: &str) -> bool {
        self.with_handle.contains(name)
    }

    pub fn can_deserialize(&self, name: &str) -> bool {
        !self.without_deserialize.contains(name)
    }

    pub fn has_default(&self, name: &str) -> bool {
        !self.without_default.contains(name)
    }
}

/// The composites among whose `parts` is a `cause`, or another such composite.
fn spread(
    all: &[Composite<'_>],
    parts: impl Fn(&Composite<'_>) -> Vec<SafeType>,
    cause: impl Fn(&SafeType) -> bool,
) -> BTreeSet<String> {
    let mut affected = BTreeSet::new();
    loop {
        let is_affected = |part: &SafeType| {
            cause(part) || matches!(part, SafeType::Named(named) if affected.contains(&named.rust))
        };
        let found = all.iter().filter(|composite| parts(composite).iter().any(is_affected));
        let found: BTreeSet<_> = found.map(|composite| composite.name.to_owned()).collect();
        if found == affected {
            return affected;
        }
        affected = found;
    }
}
