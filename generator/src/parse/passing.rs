//! Finds the records that Rust would pass by value in other registers than C does. The calling
//! convention chooses registers by the types of the fields.

use std::collections::{HashMap, HashSet};

use crate::layout::{self, Slot};
use crate::model::{Header, Type, TypeKind};

/// The largest record that x86-64 passes in registers, unless it is a vector.
const LARGEST_IN_REGISTERS: u64 = 16;
/// No target passes a larger record in registers, whatever it holds.
const LARGEST_VECTOR: u64 = 64;

/// The reason, if any, why a parameter or result of this type would be passed wrongly.
pub fn fault(header: &Header, ty: &Type) -> Option<&'static str> {
    let size = header.record(ty).map(|record| record.layout.size);
    if size > Some(LARGEST_VECTOR) {
        return None;
    }
    let mut within = vec![header.resolve(ty)];
    let (mut seen, mut has_float, mut has_padding) = (HashSet::new(), false, false);
    while let Some(ty) = within.pop() {
        match (ty, header.kind_of(ty)) {
            (Type::F32 | Type::F64, _) => has_float = true,
            // gcc counts an empty array's elements when it chooses registers.
            (Type::Array { length: 0, .. }, _) => has_padding = true,
            (Type::Array { of, .. }, _) => within.push(header.resolve(of)),
            (_, Some(TypeKind::Blob(_) | TypeKind::Incomplete)) => {
                return Some("it passes a record that is bound without its fields");
            }
            (Type::Named(name), Some(TypeKind::Record(record))) if seen.insert(name) => {
                let mut slots =
                    layout::arrange(record).into_iter().flat_map(|arrangement| arrangement.slots);
                has_padding |= slots.any(|slot| matches!(slot, Slot::Padding { .. }));
                within.extend(record.fields.iter().map(|field| header.resolve(&field.ty)));
            }
            _ => {}
        }
    }
    (size? <= LARGEST_IN_REGISTERS && has_float && has_padding)
        .then_some("it passes a record that has padding beside a floating-point number")
}

/// The types that a callback must not take or return by value, each with its [`fault`].
#[derive(Clone, Default)]
pub struct Unpassable(HashMap<String, &'static str>);

impl Unpassable {
    /// Adds those that a callback in `header` passes, and says whether there were any.
    pub fn learn(&mut self, header: &Header) -> bool {
        let of_types = header.types.values().flat_map(|definition| definition.parts());
        let of_functions = header.functions.values().flat_map(|function| function.parts());
        let (mut pending, before) = (Vec::from_iter(of_types.chain(of_functions)), self.0.len());
        while let Some(ty) = pending.pop() {
            for part in ty.parts() {
                if let (Type::Callback { .. }, Type::Named(name)) = (ty, part) {
                    self.0.extend(fault(header, part).map(|reason| (name.clone(), reason)));
                }
                pending.push(part);
            }
        }
        self.0.len() > before
    }

    pub fn check(&self, callback: &Type) -> Result<(), String> {
        let reason = callback.parts().into_iter().find_map(|part| match part {
            Type::Named(name) => self.0.get(name),
            _ => None,
        });
        reason.map_or(Ok(()), |reason| Err(reason.replacen("it", "a callback", 1)))
    }
}
