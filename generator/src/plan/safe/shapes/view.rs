//! What a shape sees of a parameter when it decides whether the parameter is its own.

use crate::model::{Header, Int, Param, Type};
use crate::plan::safe::call::ArgumentIndex;
use crate::plan::safe::context::Context;
use crate::plan::safe::handles::HandleType;
use crate::plan::safe::safe_type::{Named, SafeType};
use crate::plan::safe::storage::StoredValue;
use crate::plan::safe::values::{BYTE, ValueTyper};
use crate::rules::{Direction, ParamRule, Setting, ShapeKey};

/// One parameter of one declaration, with its rule.
pub struct ParamView<'a> {
    pub typer: ValueTyper<'a>,
    /// The function's name, and this parameter's, in the rules.
    pub function: &'a str,
    pub key: &'a str,
    pub index: ArgumentIndex,
    pub declared: &'a Param,
    pub rule: &'a ParamRule,
    /// Its integer, if `[api.device]` lists it as a device's index.
    pub device_index: Option<Int>,
    pub role: Role<'a>,
}

/// What a parameter is to the others of its function.
#[derive(Clone)]
pub enum Role<'a> {
    /// It is taken from the wrapper's `self`.
    Receiver(FromReceiver),
    /// It points to an array whose length is another parameter.
    Counted(Counted<'a>),
    /// It is that other parameter.
    Length(LengthUse),
    /// It is the enum that says how a result is read.
    Tag,
    /// C passes it on to the closure in this parameter.
    UserData(ArgumentIndex),
    /// It is none of those.
    Unpaired,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FromReceiver {
    DeviceIndex(Int),
    Handle {
        is_indirect: bool,
    },
    /// A hand-written type gives it through this method.
    Method {
        name: String,
        is_indirect: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Counted<'a> {
    pub element: &'a Type,
    pub is_const: bool,
    pub length: ArgumentIndex,
    pub length_type: Int,
    /// C overwrites the length. Otherwise it only reads it.
    pub is_length_written: bool,
    /// How an earlier array uses the same length.
    pub shared: Option<LengthUse>,
    pub written: Option<WrittenCount>,
}

/// The parameter through which C says how many elements it filled, where that is not the length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WrittenCount {
    pub index: ArgumentIndex,
    pub ty: Int,
}

/// How the shape of an array uses the parameter that holds its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LengthUse {
    /// It is the length of the input that this argument is made from.
    OfInput(Int, ArgumentIndex),
    /// The wrapper's caller chooses it.
    Chosen(Int),
    /// It is always this number.
    Fixed(Int, u64),
    /// C writes to it how many elements it gave. Several arrays may share one.
    Written(Int),
    /// The runtime passes the size of its buffer to each attempt at the call.
    RetriedSize,
    /// Likewise, and C overwrites it with the number of elements that it gave.
    RetriedCount,
}

/// Which way the data of an unpaired parameter goes.
pub enum Flow<'a> {
    ByValue,
    /// C reads a value of this type through a pointer.
    In(&'a Type),
    /// C writes one.
    Out(&'a Type),
    /// C reads one, and overwrites it.
    InOut(&'a Type),
}

impl<'a> ParamView<'a> {
    pub fn context(&self) -> Context<'a> {
        self.typer.context
    }

    pub fn header(&self) -> &'a Header {
        self.typer.header()
    }

    /// The value that its rule gives to a shape's key.
    pub fn setting<T>(&self, key: &ShapeKey<T>) -> Setting<T> {
        self.rule.of_shapes.get(key)
    }

    /// The safe type that a `ty` has under this parameter's rule.
    pub fn value(&self, ty: &Type) -> Result<StoredValue, String> {
        self.typer.value(ty, &self.rule.value)
    }

    /// A struct as an input: a reference to it, unless its rule says `copy`.
    pub fn struct_input(&self, value: StoredValue) -> StoredValue {
        let is_copy = |named: &Named| {
            self.context().rules.types.get(&named.key).is_some_and(|rule| rule.copy.is_set())
        };
        if matches!(&value.ty, SafeType::Named(named) if is_copy(named)) {
            value
        } else {
            value.borrowed()
        }
    }

    /// Like [`Self::value`], for an element of an array.
    pub fn element(&self, ty: &Type) -> Result<StoredValue, String> {
        no_array(self.value(ty)?)
    }

    pub fn handle(&self, ty: &Type) -> Option<HandleType> {
        self.context().handle(self.header(), ty)
    }

    pub fn is_char(&self, ty: &Type) -> bool {
        *self.header().resolve(ty) == Type::Char
    }

    /// How many elements it has, if that is fixed.
    pub fn bound(&self) -> Option<u64> {
        self.rule.bound.apply().copied().or(self.declared.bound).filter(|bound| *bound > 0)
    }

    pub fn is_unpaired(&self) -> bool {
        matches!(self.role, Role::Unpaired)
    }

    pub fn counted(&self) -> Option<Counted<'a>> {
        if let Role::Counted(counted) = self.role { Some(counted) } else { None }
    }

    /// `None` for the receiver, for an array that has a `count`, and for that count.
    pub fn flow(&self) -> Result<Option<Flow<'a>>, String> {
        if !self.is_unpaired() {
            return Ok(None);
        }
        let (header, ty) = (self.header(), &self.declared.ty);
        let is_text = header.pointee(ty) == Some((&Type::Char, true));
        if self.declared.is_open_array && !is_text && self.bound().is_none() {
            return Err("an array of no fixed length needs a `count` or a `bound`".into());
        }
        let Type::Pointer { to, is_const } = header.resolve(ty) else {
            return Ok(Some(Flow::ByValue));
        };
        let is_void = *header.resolve(to) == Type::Void;
        let may_be_bytes = is_void || (self.is_char(to) && self.rule.bytes.is_set());
        let is_bytes =
            may_be_bytes && self.bound().is_some() && (is_void || self.rule.bytes.apply_switch());
        let to = if is_bytes { &BYTE } else { &**to };
        match (is_const, self.rule.direction.peek()) {
            (true, _) | (false, Some(Direction::In)) => Ok(Some(Flow::In(to))),
            (false, Some(Direction::Out) | None) => Ok(Some(Flow::Out(to))),
            (false, Some(Direction::InOut)) => Ok(Some(Flow::InOut(to))),
        }
    }

    /// What it points to, if it is unpaired and C writes one value there.
    pub fn single_result(&self) -> Result<Option<&'a Type>, String> {
        let Some(Flow::Out(to)) = self.flow()? else { return Ok(None) };
        Ok(self.bound().is_none().then_some(to))
    }
}

pub fn no_array(element: StoredValue) -> Result<StoredValue, String> {
    match element.storage.length {
        None => Ok(element),
        Some(_) => Err("an array of arrays has no shape".into()),
    }
}
