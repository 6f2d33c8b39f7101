//! Has bindgen read the header too, and leaves out each function or variable whose type it sees
//! otherwise. Generated crates assert their layouts, but nothing else checks a signature.

use syn::{GenericArgument, PathArguments, ReturnType};

use super::bindings::{Bindings, ForeignType, last_segment};
use super::ctypes;
use crate::model::{Form, Function, Header, Int, Type, Width};

pub fn apply(bindings: &Bindings, header: &mut Header) {
    let comparison = SignatureComparison { bindings, header };
    let differs = |(name, function): &(&String, &Function)| {
        bindings.foreign.get(*name).is_some_and(|theirs| !comparison.same_item(function, theirs))
    };
    let disputed: Vec<_> =
        header.functions.iter().filter(differs).map(|(name, _)| name.clone()).collect();
    for name in disputed {
        header.leave_out_function(&name, "libclang and bindgen disagree on its type");
    }
}

/// Compares the scalars, pointers and arrays that are passed. It does not compare what bindgen is
/// known to get wrong: `const`, the inside of callbacks, the parameters of what returns a callback,
/// standard names that the header defines otherwise, results near `noreturn`, transparent unions,
/// and a first declaration without parameters.
struct SignatureComparison<'a> {
    bindings: &'a Bindings,
    header: &'a Header,
}

impl SignatureComparison<'_> {
    fn same_item(&self, ours: &Function, theirs: &ForeignType) -> bool {
        match (theirs, &ours.returns) {
            (ForeignType::Variable(theirs), Type::Pointer { to, .. }) => {
                ours.form == Form::Variable && self.same(to, theirs)
            }
            (ForeignType::Variable(_), _) => false,
            (ForeignType::Function { params, is_variadic, returns }, _) => {
                let mut pairs = ours.params.iter().zip(params);
                let same_params = ours.params.len() == params.len()
                    && *is_variadic == (ours.form == Form::Variadic)
                    && pairs.all(|(ours, theirs)| self.same(&ours.ty, theirs));
                let same_result = match returns {
                    ReturnType::Default => ours.returns == Type::Void,
                    ReturnType::Type(_, theirs) => self.same(&ours.returns, theirs),
                };
                (same_params || params.is_empty() || self.leads_to_callback(&ours.returns))
                    && same_result
            }
        }
    }

    fn leads_to_callback(&self, ty: &Type) -> bool {
        match self.header.resolve(ty) {
            Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } => {
                self.leads_to_callback(inner)
            }
            ty => matches!(ty, Type::Callback { .. }),
        }
    }

    fn same(&self, ours: &Type, theirs: &syn::Type) -> bool {
        let mut aliases = std::iter::successors(Some(ours), |ty| self.header.alias_target(ty));
        if aliases
            .any(|ty| matches!(ty, Type::Named(name) if ctypes::standard_name(name).is_some()))
        {
            return true;
        }
        match (self.header.resolve(ours), self.bindings.resolve(theirs)) {
            (Type::Pointer { to, .. }, syn::Type::Ptr(pointer)) => self.same(to, &pointer.elem),
            (Type::Array { of, .. }, syn::Type::Array(array)) => self.same(of, &array.elem),
            (_, syn::Type::Never(_)) => true,
            (ours, theirs) => last_segment(theirs).is_some_and(|segment| {
                match (&segment.arguments, primitive(&segment.ident.to_string())) {
                    (PathArguments::AngleBracketed(generics), _) => {
                        let is_callback = matches!(
                            generics.args.first(),
                            Some(GenericArgument::Type(syn::Type::FnPtr(_)))
                        );
                        !is_callback || matches!(ours, Type::Callback { .. })
                    }
                    (_, Some(theirs)) => same_primitive(ours, &theirs),
                    (_, None) => true,
                }
            }),
        }
    }
}

fn same_primitive(ours: &Type, theirs: &Type) -> bool {
    match (ours, theirs) {
        // The model states the width of `long` on Windows.
        (Type::Int(ours), Type::Int(theirs @ Int { width: Width::Long, .. })) => {
            ours.is_signed == theirs.is_signed && ours.bits() >= 32
        }
        (Type::Int(ours), Type::Int(theirs)) => ours.fixed() == theirs.fixed(),
        // bindgen has integers for some enums, and for the records that it cannot read.
        (Type::Named(_), _) => true,
        // It also reads a `typedef char int8_t` by its name.
        (Type::Char, Type::Int(theirs)) => theirs.bits() == 8,
        _ => ours == theirs,
    }
}

fn primitive(name: &str) -> Option<Type> {
    Some(Type::Int(match name {
        "c_void" => return Some(Type::Void),
        "bool" => return Some(Type::Bool),
        "c_char" => return Some(Type::Char),
        "f32" => return Some(Type::F32),
        "f64" => return Some(Type::F64),
        "c_schar" | "c_uchar" => Int::new(name == "c_schar", 8),
        "c_short" | "c_ushort" => Int::new(name == "c_short", 16),
        "c_int" | "c_uint" => Int::new(name == "c_int", 32),
        "c_long" | "c_ulong" => Int { is_signed: name == "c_long", width: Width::Long },
        "c_longlong" | "c_ulonglong" => Int::new(name == "c_longlong", 64),
        _ => Int::named(name)?,
    }))
}
