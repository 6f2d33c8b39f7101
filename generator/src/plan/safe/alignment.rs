//! Refuses a pointer to memory that a wrapper cannot align as a typedef demands.

use super::context::Context;
use super::storage::BUFFER_ALIGNMENT;
use crate::model::{Header, Param, Type};

/// Like [`check_pointer`], and also for a parameter that is declared as an aligned array.
pub fn check_param(context: Context, header: &Header, param: &Param) -> Result<(), String> {
    match param.raised_alignment {
        Some(alignment) => Err(reason(alignment)),
        None => check_pointer(context, header, &param.ty),
    }
}

/// Fails if `ty` points to a typedef that is more aligned than the memory that a wrapper provides.
pub fn check_pointer(context: Context, header: &Header, ty: &Type) -> Result<(), String> {
    let Type::Pointer { to, .. } = header.resolve(ty) else { return Ok(()) };
    let Some(alignment) = header.raised_alignment(to) else { return Ok(()) };
    // A record is in one of the runtime's buffers, and what a handle points to is the library's.
    let is_met = header.record(to).is_some_and(|record| !record.is_union)
        && alignment <= BUFFER_ALIGNMENT
        || context.handle(header, ty).is_some();
    is_met.then_some(()).ok_or_else(|| reason(alignment))
}

fn reason(alignment: u64) -> String {
    format!("a typedef that is aligned to {alignment} bytes has no shape")
}
