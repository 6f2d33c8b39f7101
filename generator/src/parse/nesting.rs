//! Refuses types that are nested so deeply that later stages, or rustc, would run out of stack.

use std::collections::HashMap;

use crate::model::{Header, Type, TypeKind};

pub const DEEPEST: usize = 256;

/// The name of a type or function that nests deeper than [`DEEPEST`].
pub fn too_deep(header: &Header) -> Option<&str> {
    let mut depths = Depths { header, known: HashMap::new() };
    let types = header.types.iter().map(|(name, definition)| (name, definition.parts()));
    let mut all =
        types.chain(header.functions.iter().map(|(name, function)| (name, function.parts())));
    all.find(|(_, parts)| parts.iter().any(|part| depths.of(part) > DEEPEST))
        .map(|(name, _)| &**name)
}

struct Depths<'a> {
    header: &'a Header,
    known: HashMap<&'a str, usize>,
}

impl<'a> Depths<'a> {
    fn of(&mut self, ty: &'a Type) -> usize {
        let Type::Named(name) = ty else {
            // A record that is only pointed to adds no depth.
            let is_within = |part: &&Type| {
                matches!(ty, Type::Array { .. })
                    || !matches!(self.header.kind_of(part), Some(TypeKind::Record(_)))
            };
            let parts: Vec<_> = ty.parts().into_iter().filter(is_within).collect();
            return parts.into_iter().map(|part| self.of(part) + 1).max().unwrap_or(0);
        };
        if let Some(depth) = self.known.get(&**name) {
            return *depth;
        }
        self.known.insert(name, 0);
        let parts =
            self.header.types.get(name).map(|definition| definition.parts()).unwrap_or_default();
        let depth = parts.into_iter().map(|part| self.of(part) + 1).max().unwrap_or(0);
        self.known.insert(name, depth);
        depth
    }
}
