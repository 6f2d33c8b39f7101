//! How a C record's layout is stated in Rust.

use crate::model::{Field, Record};

/// The widest alignment that a Rust integer has.
pub const WIDEST_INTEGER: u64 = 16;

/// The fields and attributes of a Rust struct or union that has the layout of a C record.
#[derive(Debug)]
pub struct Arrangement<'a> {
    pub slots: Vec<Slot<'a>>,
    /// Whether it needs `repr(packed(N))`, where `N` is the record's own alignment.
    pub is_packed: bool,
    /// Whether the fields alone would give the record less alignment than C does.
    pub needs_alignment: bool,
}

#[derive(Debug)]
pub enum Slot<'a> {
    Field(&'a Field),
    /// A field that is less aligned than its type, in a record that cannot be packed as a whole.
    Unaligned(&'a Field),
    /// Bytes that hold neighbouring bit-fields.
    Bits {
        offset: u64,
        size: u64,
        fields: &'a [Field],
    },
    Padding {
        size: u64,
    },
}

/// Returns `None` if no Rust declaration can have this layout.
pub fn arrange(record: &Record) -> Option<Arrangement<'_>> {
    let ways = [Packing::None, Packing::Whole, Packing::ByField];
    ways.into_iter().find_map(|packing| try_arrange(record, packing))
}

#[derive(Clone, Copy, PartialEq)]
enum Packing {
    None,
    Whole,
    ByField,
}

fn try_arrange(record: &Record, packing: Packing) -> Option<Arrangement<'_>> {
    let (limit, is_packed) = (record.layout.align, packing == Packing::Whole);
    let (mut slots, mut end, mut align) = (Vec::new(), 0_u64, 1);
    for run in record.fields.chunk_by(|a, b| a.bit_width.is_some() && b.bit_width.is_some()) {
        let (first, offset) = (&run[0], run[0].offset());
        let bits_end =
            run.iter().filter_map(|field| Some(field.bit_offset + field.bit_width?)).max();
        let (slot, size, natural) = match bits_end {
            Some(bits_end) => {
                let size = bits_end.div_ceil(8) - offset;
                (Slot::Bits { offset, size, fields: run }, size, 1)
            }
            None if packing == Packing::ByField
                && (first.layout.align > limit || offset % first.layout.align != 0) =>
            {
                (Slot::Unaligned(first), first.layout.size, 1)
            }
            None => (Slot::Field(first), first.layout.size, first.layout.align),
        };
        // Rust forbids a `repr(align)` type inside a packed one.
        if natural > if is_packed { WIDEST_INTEGER } else { limit } {
            return None;
        }
        let start = if record.is_union { 0 } else { end };
        let own = natural.min(limit);
        if offset < start || offset % own != 0 || (record.is_union && offset != 0) {
            return None;
        }
        if offset > start.next_multiple_of(own) {
            slots.push(Slot::Padding { size: offset - start });
        }
        slots.push(slot);
        (end, align) = (end.max(offset + size), align.max(own));
    }
    if end.next_multiple_of(limit) < record.layout.size {
        let start = if record.is_union { 0 } else { end };
        slots.push(Slot::Padding { size: record.layout.size - start });
    }
    let needs_alignment = align < limit;
    let is_expressible = !(slots.is_empty() || is_packed && limit > WIDEST_INTEGER);
    is_expressible.then_some(Arrangement { slots, is_packed, needs_alignment })
}
