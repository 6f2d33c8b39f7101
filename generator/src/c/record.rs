//! Works out the packing and padding with which C gives a record its measured layout.

use crate::model::Record;

/// Whether C gives the record this layout without any attribute or padding.
pub fn is_natural(record: &Record) -> bool {
    let (mut end, mut align) = (0_u64, 1);
    for field in &record.fields {
        let (start, unit) = (if record.is_union { 0 } else { end }, field.layout.align * 8);
        let width = field.bit_width.unwrap_or(field.layout.size * 8);
        let shares_a_unit = field.bit_width.is_some() && start % unit + width <= unit;
        let offset = if shares_a_unit { start } else { start.next_multiple_of(unit) };
        if offset != field.bit_offset {
            return false;
        }
        (end, align) = (end.max(offset + width), align.max(field.layout.align));
    }
    (end.div_ceil(8).next_multiple_of(align), align) == (record.layout.size, record.layout.align)
}

/// The bits that a packed record must skip before each field, and after the last.
pub fn gaps(record: &Record) -> Vec<u64> {
    let (mut gaps, mut end) = (Vec::new(), 0_u64);
    for field in &record.fields {
        gaps.push(field.bit_offset.saturating_sub(end));
        end = end.max(field.bit_offset + field.bit_width.unwrap_or(field.layout.size * 8));
    }
    let is_filled = end.div_ceil(8).next_multiple_of(record.layout.align) == record.layout.size;
    gaps.push(if is_filled { 0 } else { (record.layout.size * 8).saturating_sub(end) });
    gaps
}
