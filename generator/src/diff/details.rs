//! The differences within one item, and how each affects a program that was built before it.

use crate::c;
use crate::model::{Header, Type};
use crate::rules::Text;

/// What a change does to a program that was built for the old release. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The program runs, and gets wrong values or corrupt memory.
    BreaksSilently,
    /// The program no longer builds or loads.
    BreaksBuild,
    Compatible,
}

impl Effect {
    pub(super) fn silent_unless(is_harmless: bool) -> Self {
        if is_harmless { Self::Compatible } else { Self::BreaksSilently }
    }
}

/// One difference within an item.
pub struct Detail {
    /// The field, parameter or enum value that differs. `None` if it is the item as a whole.
    pub member: Option<String>,
    /// What differs, such as `added`, `offset` or `value`.
    pub aspect: &'static str,
    pub old: Option<String>,
    pub new: Option<String>,
    pub effect: Effect,
}

/// An item in a few words.
pub(super) struct Description {
    /// Such as `function` or `struct`.
    pub kind: &'static str,
    /// Such as its prototype, its value or its size.
    pub text: String,
}

/// Collects the details of one item. In each method, an empty `member` means the item as a whole.
#[derive(Default)]
pub(super) struct Details(pub Vec<Detail>);

impl Details {
    /// Adds a detail if `old` and `new` differ.
    pub fn compare<T: ToString>(
        &mut self,
        member: &str,
        aspect: &'static str,
        old: T,
        new: T,
        effect: Effect,
    ) {
        let (old, new) = (old.to_string(), new.to_string());
        if old != new {
            self.push(member, aspect, Some(old), Some(new), effect);
        }
    }

    pub fn added(&mut self, member: &str, what: String, effect: Effect) {
        self.push(member, "added", None, Some(what), effect);
    }

    pub fn removed(&mut self, member: &str, what: String, effect: Effect) {
        self.push(member, "removed", Some(what), None, effect);
    }

    pub fn push(
        &mut self,
        member: &str,
        aspect: &'static str,
        old: Option<String>,
        new: Option<String>,
        effect: Effect,
    ) {
        let member = (!member.is_empty()).then(|| member.to_owned());
        self.0.push(Detail { member, aspect, old, new, effect });
    }
}

/// The two headers that are compared, and the rules' conventions that excuse some changes.
#[derive(Clone, Copy)]
pub struct HeaderPair<'a> {
    pub old: &'a Header,
    pub new: &'a Header,
    /// Patterns for the enum values that only mark the ends of a range.
    pub markers: &'a [Text],
    /// Patterns for the fields that hold nothing.
    pub unused: &'a [Text],
}

impl HeaderPair<'_> {
    /// Adds a detail if a member's type is spelled differently. A change inside a type that both
    /// name is reported for that type instead.
    pub(super) fn compare_types(self, details: &mut Details, member: &str, old: &Type, new: &Type) {
        if let (Type::Array { of: a, length: x }, Type::Array { of: b, length: y }) = (old, new) {
            details.compare(member, "bound", x, y, Effect::BreaksSilently);
            return self.compare_types(details, member, a, b);
        }
        let effect = Effect::silent_unless(self.fits(old, new));
        details.compare(member, "type", c::declare(old, ""), c::declare(new, ""), effect);
    }

    /// Whether code that was built with the `old` type is right for the `new` one.
    pub(super) fn fits(self, old: &Type, new: &Type) -> bool {
        crate::history::abi::can_use((self.old, old), (self.new, new))
    }
}
