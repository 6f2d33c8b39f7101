//! Whether a caller that was built for one declaration can use another.

use std::collections::HashSet;
use std::mem::discriminant;
use std::ptr;

use super::enums::{AgreementCache, enums_agree};
use crate::model::{Function, Header, Int, Record, Type, TypeKind};

/// A function, and the header that gives its types their meaning.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub header: &'a Header,
    pub function: &'a Function,
}

/// See [`History::can_call`](super::History::can_call).
pub(super) fn can_call(
    caller: Declaration,
    callee: Declaration,
    cache: Option<&AgreementCache>,
) -> bool {
    // A caller with a longer array is safe with a library that wants a shorter one.
    let bounds_hold =
        caller.function.params.iter().zip(&callee.function.params).all(|(passed, wanted)| {
            passed.bound.zip(wanted.bound).is_none_or(|(passed, wanted)| passed >= wanted)
        });
    let mut comparison = Comparison { cache, ..Comparison::new(caller.header, callee.header) };
    bounds_hold
        && caller.function.form == callee.function.form
        && !params_moved(caller.function, callee.function)
        && comparison.all(caller.function.parts(), callee.function.parts(), Comparison::same)
}

/// Whether both pass and return the same scalars and pointers, whatever their structs and enums hold.
pub fn has_same_signature(a: Declaration, b: Declaration) -> bool {
    let mut comparison = Comparison::new(a.header, b.header);
    a.function.form == b.function.form
        && !params_moved(a.function, b.function)
        && comparison.all(a.function.parts(), b.function.parts(), Comparison::same_outline)
}

/// Whether code that was built for the first type can use a value of the second.
pub fn can_use((a, mine): (&Header, &Type), (b, theirs): (&Header, &Type)) -> bool {
    Comparison::new(a, b).same(mine, theirs)
}

/// Whether a parameter's name is at another position in the other function.
pub fn params_moved(a: &Function, b: &Function) -> bool {
    a.params.iter().enumerate().any(|(index, param)| {
        let in_b = b.params.iter().position(|other| other.name == param.name);
        in_b.is_some_and(|position| position != index)
    })
}

/// Compares the types of header `a` with those of header `b`.
///
/// Any difference ends the whole comparison, so a pair that has been met before counts as equal. That
/// ends the recursion in a struct that points to itself, and keeps repeated types from costing twice.
struct Comparison<'a> {
    a: &'a Header,
    b: &'a Header,
    met_names: HashSet<[&'a str; 2]>,
    /// Callbacks have no names once typedefs are resolved, so they are known by their addresses.
    met_callbacks: HashSet<[*const Type; 2]>,
    cache: Option<&'a AgreementCache>,
}

impl<'a> Comparison<'a> {
    fn new(a: &'a Header, b: &'a Header) -> Self {
        Self { a, b, met_names: HashSet::new(), met_callbacks: HashSet::new(), cache: None }
    }

    fn all(
        &mut self,
        a: Vec<&'a Type>,
        b: Vec<&'a Type>,
        compare: fn(&mut Self, &'a Type, &'a Type) -> bool,
    ) -> bool {
        a.len() == b.len() && a.into_iter().zip(b).all(|(a, b)| compare(self, a, b))
    }

    /// Whether both are the same kind of type, and `compare` accepts each pair of their parts.
    fn same_parts(
        &mut self,
        a: &'a Type,
        b: &'a Type,
        compare: fn(&mut Self, &'a Type, &'a Type) -> bool,
    ) -> bool {
        let is_repeat = matches!(a, Type::Callback { .. })
            && !self.met_callbacks.insert([a, b].map(ptr::from_ref));
        is_repeat || discriminant(a) == discriminant(b) && self.all(a.parts(), b.parts(), compare)
    }

    /// Compares scalars and pointers, and does not look into structs or enums.
    fn same_outline(&mut self, a: &'a Type, b: &'a Type) -> bool {
        let (a, b) = (self.a.resolve(a), self.b.resolve(b));
        match (self.a.integer(a), self.b.integer(b)) {
            (None, None) => self.same_parts(a, b, Self::same_outline),
            (x, y) => x.map(Int::fixed) == y.map(Int::fixed),
        }
    }

    /// Compares everything that the types reach.
    fn same(&mut self, a: &'a Type, b: &'a Type) -> bool {
        if self.a.raised_alignment(a) < self.b.raised_alignment(b) {
            return false;
        }
        let (a, b) = (self.a.resolve(a), self.b.resolve(b));
        match (a, b) {
            (Type::Named(x), Type::Named(y)) => {
                !self.met_names.insert([x, y]) || self.same_definition(x, y)
            }
            (Type::Int(x), Type::Int(y)) => x.fixed() == y.fixed(),
            (Type::Array { length: x, .. }, Type::Array { length: y, .. }) if x != y => false,
            (Type::Callback { is_variadic: x, .. }, Type::Callback { is_variadic: y, .. })
                if x != y =>
            {
                false
            }
            // A caller that passes a `const` pointer does not expect the library to write through it.
            (Type::Pointer { is_const: true, .. }, Type::Pointer { is_const: false, .. }) => false,
            _ => self.same_parts(a, b, Self::same),
        }
    }

    fn same_definition(&mut self, a: &str, b: &str) -> bool {
        match (&self.a.types[a].kind, &self.b.types[b].kind) {
            (TypeKind::Enum(x), TypeKind::Enum(y)) => {
                self.cache.map_or_else(|| enums_agree(x, y), |cache| cache.enums_agree(x, y))
            }
            (TypeKind::Record(x), TypeKind::Record(y)) => self.same_record(x, y),
            (x, y) => x == y,
        }
    }

    fn same_record(&mut self, a: &'a Record, b: &'a Record) -> bool {
        (a.is_union, a.layout, a.fields.len()) == (b.is_union, b.layout, b.fields.len())
            && a.fields.iter().zip(&b.fields).all(|(x, y)| {
                (&x.name, x.bit_offset, x.bit_width) == (&y.name, y.bit_offset, y.bit_width)
                    && self.same(&x.ty, &y.ty)
            })
    }
}
