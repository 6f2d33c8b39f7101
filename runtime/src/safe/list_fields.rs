//! Provides the arrays for a struct's pointer fields, and grows them until the lists fit.

use super::lists::{LIST_ATTEMPTS, SPARE_ELEMENTS};
use super::results::{count_within, largest_count};
use super::{Buffer, Call, Place, Slot, Store, Verdict};
use crate::Error;

/// A pointer field whose array the wrapper provides.
pub struct ListField {
    pub elements: &'static [Place],
    /// Where C reads how many elements there is room for.
    pub room: &'static [Place],
    /// Where it writes how many there are. It is often the same field.
    pub count: &'static [Place],
    /// The room to start with. Without it, a null pointer asks for the count.
    pub capacity: Option<usize>,
}

/// One such field during a call.
struct GrowingField<'a> {
    field: &'a ListField,
    elements: Place,
    room: usize,
    /// The most room that can be provided, and that C can be told of.
    most: usize,
    announced: Option<usize>,
    /// An array that C has filled to its end is known not to be truncated.
    may_be_full: bool,
}

impl GrowingField<'_> {
    fn holds(&self, count: usize) -> bool {
        count == 0 || count < self.room || (count == self.room && self.may_be_full)
    }

    /// Chooses the room for the next attempt.
    fn revise(&mut self, count: usize, is_too_short: bool) {
        if self.room == 0 || count > self.room {
            let is_steady = count > 0 && self.announced.replace(count) == Some(count);
            self.may_be_full = is_steady || self.field.capacity.is_some();
            self.room = if is_steady { count } else { self.most.min(count + SPARE_ELEMENTS) };
        } else if is_too_short {
            self.room = self.most.min(self.room * 4);
        } else if !self.holds(count) {
            // The list has grown, or C left the count alone. Asking again tells which.
            self.room = 0;
        }
    }
}

impl Call<'_> {
    /// Calls `fill` with the struct in `buffer` until its `fields` hold their whole lists. Each
    /// attempt starts from what the buffer holds now.
    pub fn fill_lists(
        &self,
        buffer: &mut Buffer,
        fields: &[ListField],
        mut fill: impl FnMut(&mut Buffer) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let original = buffer.clone();
        let mut lists = self.in_release(fields)?;
        for _ in 0..LIST_ATTEMPTS {
            buffer.clone_from(&original);
            lists.iter().try_for_each(|list| self.provide_room(buffer, list))?;
            let is_too_short = self.said_too_short(fill(buffer))?;
            let mut is_complete = !is_too_short;
            for list in &mut lists {
                let count: i64 = self.read(buffer.bytes(), list.field.count)?;
                let count = self.own(count_within(count, largest_count(list.elements.step())))?;
                is_complete &= list.holds(count);
                list.revise(count, is_too_short);
            }
            if is_complete {
                return Ok(());
            }
        }
        Err(self.never_fitted())
    }

    /// The fields that the loaded release has, before the first attempt.
    fn in_release<'f>(&self, fields: &'f [ListField]) -> Result<Vec<GrowingField<'f>>, Error> {
        let is_present = |field: &&ListField| {
            !matches!(Place::agreed(field.elements, self.release(), usize::max), Verdict::Absent)
        };
        let start = |field: &'f ListField| {
            let elements = self.place(field.elements)?;
            let highest = *self.place(field.room)?.integer_range().end();
            Ok(GrowingField {
                field,
                elements,
                most: highest.min(largest_count(elements.step()) as i128) as usize,
                room: field.capacity.unwrap_or(0),
                announced: None,
                may_be_full: field.capacity.is_some(),
            })
        };
        fields.iter().filter(is_present).map(start).collect()
    }

    fn provide_room(&self, buffer: &mut Buffer, list: &GrowingField) -> Result<(), Error> {
        if list.room > 0 {
            let array = Buffer::array(list.room, list.elements.step());
            Slot::new(buffer.bytes_mut(), list.elements, self).point_to(array);
        }
        let slot = Slot::new(buffer.bytes_mut(), self.place(list.field.room)?, self);
        self.own(list.room.store(slot, self.release()))
    }
}
