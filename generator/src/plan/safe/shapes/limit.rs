//! The keys that limit the length of an array or string. Several shapes use them.

use super::view::ParamView;
use crate::plan::safe::presets;
use crate::rules::{Limit, ShapeKey};

pub const MAX_LENGTH: ShapeKey<Limit> = ShapeKey::limit(
    "max_length",
    "The most elements or bytes that C accepts, as a number or a constant's name.",
    "a string or slice that goes in and has no bound, or a string buffer",
);
pub const CAPACITY: ShapeKey<i128> = ShapeKey::integer(
    "capacity",
    "The elements to make room for, where C cannot be asked for the count.",
    "an array that C fills, which has a `count` and no bound",
);

const LARGEST_INPUT: u64 = 1 << 20;

pub fn max_length(param: &ParamView) -> Result<Option<u64>, String> {
    let setting = param.setting(&MAX_LENGTH);
    let number = |limit: &Limit| match limit {
        Limit::Number(number) => positive(*number, "max_length"),
        Limit::Constant(name) => {
            let unknown =
                || format!("its `max_length` names `{}`, which is no integer constant", &**name);
            positive(presets::number(param.header(), name).ok_or_else(unknown)?, "max_length")
        }
    };
    setting.apply().map(number).transpose()
}

/// Like [`max_length`], for an input. Each call provides memory for that many elements.
pub fn max_input_length(param: &ParamView) -> Result<Option<u64>, String> {
    match max_length(param)? {
        Some(length) if length > LARGEST_INPUT => Err(format!(
            "its `max_length` must be at most {LARGEST_INPUT}; without one, C's integer is the limit"
        )),
        length => Ok(length),
    }
}

pub fn capacity(param: &ParamView) -> Result<Option<u64>, String> {
    param.setting(&CAPACITY).apply().map(|number| positive(*number, "capacity")).transpose()
}

fn positive(number: i128, key: &str) -> Result<u64, String> {
    let valid = u32::try_from(number).ok().filter(|number| *number > 0);
    valid.map(u64::from).ok_or_else(|| format!("its `{key}` must be positive, and fit in 32 bits"))
}
