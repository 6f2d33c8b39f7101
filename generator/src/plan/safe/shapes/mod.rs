//! Shapes: the ways in which a wrapper can treat a parameter of a C function.
//!
//! Each shape is one file, which implements [`ParamShape`]: its keys, how it is recognized, how it is
//! passed and read, and why that is sound. `docs/architecture.md` shows how to add one.

pub mod argument;
pub mod param_shape;
pub mod view;

use argument::ArgumentContext;
use param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use view::ParamView;

use crate::rules::KeySpec;

mod address;
mod allocated_list;
mod array_out;
mod closure;
pub mod constant;
mod device;
mod field_out;
mod fill;
mod handle;
mod in_out;
mod length;
mod limit;
mod list;
mod new_handle;
mod number_in;
mod number_out;
mod parallel_list;
mod path;
mod receiver;
mod slice;
mod struct_by_value;
mod struct_in;
mod struct_out;
mod tag;
mod tagged_out;
mod text_buffer;
mod text_in;
mod text_out;
mod user_data;

pub use new_handle::retrieve_handle;
pub use struct_by_value::raw_struct;
pub use text_out::retrieve_text;

/// Makes the enum of all shapes, and hands each stage to the shape's own file.
macro_rules! shapes {
    ($($module:ident::$name:ident,)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Shape {
            $($name($module::$name),)*
        }

        /// The keys that shapes add to a parameter's rule.
        pub fn keys() -> Vec<KeySpec> {
            [$($module::$name::KEYS),*].concat()
        }

        impl Shape {
            /// The first shape that takes the parameter.
            pub fn recognize(param: &ParamView) -> Recognition<Self> {
                $(if let Some(found) = $module::$name::recognize(param)? {
                    return Ok(Some(Found::map(found, Self::$name)));
                })*
                Ok(None)
            }

            pub fn memory(&self) -> Memory {
                match self { $(Self::$name(shape) => shape.memory(),)* }
            }

            pub fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
                match self { $(Self::$name(shape) => shape.pass(argument),)* }
            }

            pub fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
                match self { $(Self::$name(shape) => shape.retrieve(argument),)* }
            }

            pub fn safety(&self) -> Safety {
                match self { $(Self::$name(shape) => shape.safety(),)* }
            }
        }
    };
}

// They are tried in this order, so a special case comes before the general one.
shapes! {
    receiver::OfReceiver,
    length::Length,
    tag::Tag,
    user_data::UserData,
    constant::FixedValue,
    device::OtherDevice,
    address::Address,
    closure::Closure,
    handle::OtherHandle,
    path::PathIn,
    text_in::TextIn,
    in_out::InOut,
    slice::Slice,
    struct_by_value::StructByValue,
    struct_in::StructIn,
    number_in::NumberIn,
    new_handle::NewHandle,
    tagged_out::TaggedOut,
    field_out::FieldOut,
    text_buffer::TextBuffer,
    number_out::NumberOut,
    text_out::TextOut,
    struct_out::StructOut,
    fill::Fill,
    allocated_list::AllocatedList,
    array_out::ArrayOut,
    parallel_list::ParallelList,
    list::List,
}
