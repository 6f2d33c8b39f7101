//! The Rust types that a safe crate's API is made of.

use crate::model::Int;
use crate::problem::Problem;
use crate::rules::{Setting, Text};

#[derive(Clone, Debug, PartialEq)]
pub enum SafeType {
    Int(Int),
    Bool,
    F32,
    F64,
    /// One of the runtime's types for quantities, such as `Hertz`.
    Unit(&'static str),
    Text,
    Named(Named),
    Device,
    List(Box<SafeType>),
    Optional(Box<SafeType>),
    Borrowed(Box<SafeType>),
    /// An element that can fail by itself.
    Outcome(Box<SafeType>),
    Closure {
        params: Vec<SafeType>,
        returns: Option<Box<SafeType>>,
    },
    /// An input of any type that has this trait. The wrapper gets a type parameter for it.
    Generic {
        bound: &'static str,
    },
}

/// A type that the crate defines.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Named {
    pub rust: String,
    pub class: Class,
    /// The C name under which its rule is, or would be.
    pub key: String,
}

impl Named {
    pub fn is_hand_written(&self) -> bool {
        self.class == Class::HandWritten
    }

    pub fn is_enum(&self) -> bool {
        self.class == Class::Enum
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Enum,
    Flags,
    Struct,
    /// The `input` fields of the struct `key`.
    Query,
    /// A handle that is owned, or borrowed from one that is.
    Handle,
    /// A handle that the library owns.
    Shared,
    /// A handle or value whose struct is in a hand-written module.
    HandWritten,
    /// The union or number in this field of the struct `key`, with its tag.
    Tagged(String),
    /// Likewise, for this parameter of the function `key`.
    TaggedParam(String),
}

impl SafeType {
    /// A type that holds the values of both.
    pub fn widened(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Self::Int(a), Self::Int(b)) => {
                let is_signed = a.is_signed || b.is_signed;
                let needed = |int: &Int| {
                    if int.is_signed == is_signed { int.bits() } else { int.bits() * 2 }
                };
                Some(Self::Int(Int::new(is_signed, needed(a).max(needed(b)).min(64))))
            }
            (Self::List(a), Self::List(b)) => Some(Self::List(Box::new(a.widened(b)?))),
            (Self::Borrowed(a), Self::Borrowed(b)) => Some(Self::Borrowed(Box::new(a.widened(b)?))),
            (Self::Optional(a), b) | (b, Self::Optional(a)) => {
                Some(a.widened(b.required())?.optional())
            }
            _ => None,
        }
    }

    /// As Rust writes it, in a crate whose devices are `device`.
    pub fn spell(&self, device: &str) -> String {
        match self {
            Self::Int(int) => int.rust_name(),
            Self::Bool => "bool".into(),
            Self::F32 => "f32".into(),
            Self::F64 => "f64".into(),
            Self::Text => "String".into(),
            Self::Unit(name) => (*name).into(),
            Self::Named(named) => named.rust.clone(),
            Self::Device => device.into(),
            Self::Generic { bound } => format!("impl {bound}"),
            Self::Outcome(inner) => format!("Result<{}, Error>", inner.spell(device)),
            Self::Closure { params, returns } => {
                let params: Vec<_> = params.iter().map(|param| param.spell(device)).collect();
                let returns = returns.iter().map(|ty| format!(" -> {}", ty.spell(device)));
                format!("impl FnMut({}){} + Send", params.join(", "), String::from_iter(returns))
            }
            Self::List(inner) => format!("Vec<{}>", inner.spell(device)),
            Self::Optional(inner) => format!("Option<{}>", inner.spell(device)),
            Self::Borrowed(inner) => match &**inner {
                Self::Text => "&str".into(),
                Self::List(element) => format!("&[{}]", element.spell(device)),
                other => format!("&{}", other.spell(device)),
            },
        }
    }

    /// The type that a `keep` rule spells, if there is one.
    pub fn kept(&self, keep: &Setting<Text>) -> Result<Self, Problem> {
        let Some(keep) = keep.apply() else { return Ok(self.clone()) };
        self.narrowed(keep).ok_or_else(|| {
            let message = format!("`{}` cannot be kept as `{}`", self.spell("a device"), &**keep);
            keep.problem(message).help("`keep` can only drop an `Option`, or name another integer")
        })
    }

    /// The type that `text` spells, if values of this type can be converted to it.
    fn narrowed(&self, text: &str) -> Option<Self> {
        let inside = |start: &str, end: char| text.strip_prefix(start)?.strip_suffix(end);
        Some(match self {
            _ if self.spell("") == text => self.clone(),
            Self::Optional(inner) => match inside("Option<", '>') {
                Some(text) => inner.narrowed(text)?.optional(),
                None => inner.narrowed(text)?,
            },
            Self::List(element) => {
                Self::List(element.narrowed(inside("Vec<", '>').or(inside("[", ']'))?)?.into())
            }
            Self::Borrowed(inner) => {
                Self::Borrowed(inner.narrowed(text.strip_prefix('&')?)?.into())
            }
            Self::Int(_) => Self::Int(Int::named(text).filter(|int| int.bits() <= 64)?),
            _ => return None,
        })
    }

    pub fn is_handle(&self) -> bool {
        matches!(self, Self::Named(Named { class: Class::Handle | Class::Shared, .. }))
    }

    /// Whether it is a handle that keeps a `Resource`.
    pub fn has_resource(&self) -> bool {
        matches!(self, Self::Named(Named { class: Class::Handle, .. }))
    }

    /// The same lists, options and references, of what `convert` makes of the innermost type.
    pub fn map_innermost(&self, convert: impl FnOnce(&Self) -> Self) -> Self {
        match self {
            Self::List(inner) => Self::List(inner.map_innermost(convert).into()),
            Self::Optional(inner) => Self::Optional(inner.map_innermost(convert).into()),
            Self::Borrowed(inner) => Self::Borrowed(inner.map_innermost(convert).into()),
            Self::Outcome(inner) => Self::Outcome(inner.map_innermost(convert).into()),
            _ => convert(self),
        }
    }

    /// The types that a crate must define for it.
    pub fn leaves(&self) -> Vec<&Self> {
        match self.innermost() {
            Self::Closure { params, returns } => {
                params.iter().chain(returns.as_deref()).flat_map(Self::leaves).collect()
            }
            other => vec![other],
        }
    }

    pub fn optional(self) -> Self {
        if matches!(self, Self::Optional(_)) { self } else { Self::Optional(Box::new(self)) }
    }

    /// Without its `Option`, if it has one.
    pub fn required(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// What it is a list of, an option of or a reference to, if anything.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::List(inner)
            | Self::Optional(inner)
            | Self::Borrowed(inner)
            | Self::Outcome(inner) => inner.innermost(),
            _ => self,
        }
    }
}
