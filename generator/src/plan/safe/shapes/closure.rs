//! A function pointer that C calls only until it returns. The wrapper takes a closure.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::ParamView;
use crate::model::{Int, Type};
use crate::plan::safe::call::{Conversion, Trampoline, TrampolineParam};
use crate::plan::safe::nested;
use crate::plan::safe::safe_type::SafeType;
use crate::plan::safe::storage::{Pointee, Scalar, Storage, StorageKind, StoredValue};
use crate::rules::{KeySpec, ShapeKey, ValueRule};

const CLOSURE: ShapeKey<()> = ShapeKey::switch(
    "closure",
    "C calls this function pointer only until it returns.",
    "a function pointer",
);
const STOP: ShapeKey<i128> = ShapeKey::integer(
    "stop",
    "What C gets from a closure that has panicked.",
    "a `closure` that returns a number",
);

const ADDRESS: Scalar = Scalar::Int(Int::ADDRESS);

#[derive(Clone, Debug, PartialEq)]
pub struct Closure {
    params: Vec<Passed>,
    returns: Option<Returned>,
}

/// The integer that C gets back, and its value after a panic.
type Returned = (Int, i128);

/// One argument that C passes.
#[derive(Clone, Debug, PartialEq)]
struct Passed {
    ty: Scalar,
    /// `None` for the user data.
    storage: Option<Storage>,
}

impl ParamShape for Closure {
    const KEYS: &[KeySpec] = &[CLOSURE.spec, STOP.spec];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Type::Callback { params, returns, is_variadic } =
            param.header().resolve(&param.declared.ty)
        else {
            return param
                .rule
                .user_data
                .peek()
                .map_or(Ok(None), |_| Err("only a function pointer can have `user_data`".into()));
        };
        if !param.setting(&CLOSURE).apply_switch() {
            return Err("a function pointer needs `closure = true`, if C does not keep it".into());
        }
        let is_data = |ty: &&Type| {
            matches!(param.header().pointee(ty), Some((Type::Void, _)))
                && param.handle(ty).is_none()
        };
        if *is_variadic
            || params.iter().filter(is_data).count()
                != usize::from(param.rule.user_data.apply().is_some())
        {
            return Err(
                "a closure takes one `void *` if it has `user_data`, and none otherwise".into()
            );
        }
        let (mut passed, mut types) = (Vec::new(), Vec::new());
        for ty in params {
            let value = (!is_data(&ty)).then(|| argument_of_closure(param, ty)).transpose();
            let value = value.map_err(|reason| format!("an argument of the closure: {reason}"))?;
            let storage = value.as_ref().map(|value| value.storage);
            passed
                .push(Passed { ty: storage.and_then(Storage::scalar).unwrap_or(ADDRESS), storage });
            types.extend(value.map(|value| value.ty));
        }
        let result = result_of_closure(param, returns)?;
        let shape = Self { params: passed, returns: result.as_ref().map(|(_, number)| *number) };
        let ty = SafeType::Closure { params: types, returns: result.map(|(ty, _)| Box::new(ty)) };
        Ok(Some(Found::input(shape, StoredValue::integer(ty, Int::ADDRESS))))
    }

    fn memory(&self) -> Memory {
        Memory::Closure
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let param = |passed: &Passed| TrampolineParam {
            ty: passed.ty,
            places: passed.storage.map(|storage| argument.everywhere(storage)),
        };
        Conversion::Trampoline(Trampoline {
            prefix: argument.constant_prefix.into(),
            closure: argument.input_of(argument.index),
            params: self.params.iter().map(param).collect(),
            returns: self.returns,
        })
        .into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because("each function pointer has C's signature, and catches panics")
    }
}

fn argument_of_closure(param: &ParamView, ty: &Type) -> Result<StoredValue, String> {
    let (header, no_rule) = (param.header(), ValueRule::default());
    let pointed = header
        .pointee(ty)
        .filter(|(to, _)| header.record(to).is_some() && param.handle(ty).is_none());
    let mut value = param.typer.value(pointed.map_or(ty, |(to, _)| to), &no_rule)?.never_new();
    nested::check_self_contained(param.typer, &value.ty)?;
    if let Some(field) = nested::needs(param.typer, &value.ty).allocated {
        return Err(format!("it is only lent, so its field `{field}` cannot be `allocated`"));
    }
    match value.storage.kind {
        StorageKind::Struct(_) if pointed.is_some() => {
            value.storage.pointee = Some(Pointee::Borrowed)
        }
        StorageKind::CString if pointed.is_none() => value.ty = value.ty.optional(),
        StorageKind::Number(_)
            if pointed.is_none() && (header.record(ty).is_none() || value.ty.is_handle()) => {}
        _ => {
            return Err(
                "it must be a number, an enum, a handle, a string or a pointer to a struct".into(),
            );
        }
    }
    Ok(value)
}

/// The type that the closure returns. `None` for `void`.
fn result_of_closure(
    param: &ParamView,
    returns: &Type,
) -> Result<Option<(SafeType, Returned)>, String> {
    let header = param.header();
    if *header.resolve(returns) == Type::Void {
        return Ok(None);
    }
    let value = param.typer.value(returns, &ValueRule::default())?;
    let (Some(Scalar::Int(int)), Some(_), false) =
        (value.storage.scalar(), header.integer(returns), value.ty.is_handle())
    else {
        return Err("a closure can return only an integer, a `bool` or an enum".into());
    };
    let is_bool = value.ty == SafeType::Bool;
    let stop = param
        .setting(&STOP)
        .apply()
        .copied()
        .filter(|stop| int.holds(*stop) && !(is_bool && *stop > 1));
    let stop =
        stop.ok_or("it needs a `stop` that its result can hold, for C to get after a panic")?;
    Ok(Some((value.ty, (int, stop))))
}
