//! The entry of one struct.

use std::cmp::Reverse;

use super::draft::{DraftTable, Question, key};
use super::handles::Handles;
use super::unions;
use crate::hints::numbers::{Measures, is_selector, may_be_an_address, measures};
use crate::hints::remark::Remark;
use crate::hints::stamp::{VersionStamp, stamps};
use crate::hints::words::{has_word, last_word, share_a_word, words};
use crate::model::{Field, Header, Record, Type, TypeKind};
use crate::names::matches;
use crate::rules::{Concern, Direction, Rules};

/// What the functions that take a struct say about it.
#[derive(Clone, Copy, Default)]
pub struct StructUse<'a> {
    /// Some function reads what is asked for from the struct in which it answers.
    pub is_query: bool,
    /// An enum that some function gives beside it.
    pub outer_tag: Option<&'a Type>,
}

pub struct StructDraft<'a> {
    pub entry: DraftTable,
    /// For every function that takes or gives it.
    pub questions: Vec<Question>,
    /// For those that pass it to C.
    pub input_questions: Vec<Question>,
    /// For those to which C gives it.
    pub result_questions: Vec<Question>,
    /// The fields that the caller fills before C fills the others.
    pub inputs: Vec<&'a str>,
    /// Comments mark those fields.
    pub are_inputs_marked: bool,
    /// A union in it takes its tag from a parameter.
    pub has_outer_tag: bool,
    /// The types of the fields that the safe struct shows.
    pub shown: Vec<&'a Type>,
}

pub struct FieldDrafter<'d, 'a> {
    pub rules: &'a Rules,
    pub handles: &'d Handles<'a>,
    pub header: &'a Header,
    pub owner: &'a str,
    pub record: &'a Record,
    pub usage: StructUse<'a>,
}

fn setting(field: &Field, name: &str) -> String {
    format!("fields.{}.{name}", key(&field.name))
}

impl<'a> FieldDrafter<'_, 'a> {
    pub fn draft(&self) -> StructDraft<'a> {
        let mut draft = StructDraft {
            entry: DraftTable::new("types", self.owner),
            questions: Vec::new(),
            input_questions: Vec::new(),
            result_questions: Vec::new(),
            inputs: Vec::new(),
            are_inputs_marked: false,
            has_outer_tag: false,
            shown: Vec::new(),
        };
        let stamps = stamps(self.header, self.owner, self.record, |_| true);
        stamps.iter().for_each(|stamp| self.stamp(stamp, &mut draft));
        let unused = self.rules.api.as_ref().map_or(&[][..], |api| &api.unused);
        let is_shown = |field: &&Field| {
            !unused.iter().any(|pattern| matches(pattern, &field.name))
                && !stamps
                    .iter()
                    .any(|stamp| stamp.field.name == field.name && stamp.preset.is_some())
        };
        let fields: Vec<_> = self.record.fields.iter().filter(is_shown).collect();
        let mut hidden = Vec::new();
        for field in &fields {
            hidden.extend(self.field(field, &fields, &mut draft));
        }
        let free: Vec<_> =
            fields.iter().copied().filter(|field| !hidden.contains(&&*field.name)).collect();
        if let [_, .., last] = &self.record.fields[..]
            && let Type::Array { length: 1, .. } = self.header.resolve(&last.ty)
            && !has_word(&last.name, "reserved unused padding pad")
        {
            let text = format!("Does {} have one element, and no more after it?", self.name(last));
            draft.questions.push(Question::about(Concern::Length, text));
        }
        self.free_lengths(&fields, &free, &mut draft);
        self.inputs(&free, &mut draft);
        draft
    }

    fn name(&self, field: &Field) -> String {
        format!("`{}` in `{}`", field.name, self.owner)
    }

    fn stamp(&self, VersionStamp { field, preset }: &VersionStamp, draft: &mut StructDraft) {
        match preset {
            Some(preset) => draft.entry.set_because(setting(field, "preset"), *preset, Some("it says which struct this is")),
            None => draft.questions.push(Question::about(
                Concern::Stamp,
                format!("Does the library ignore what it gets as {}? If not, give that field a `preset`.", self.name(field)),
            )),
        }
    }

    fn is_length(&self, field: &Field) -> bool {
        self.header.pointee(&field.ty).is_none()
            && measures(self.header, &field.name, &field.ty, &Remark::default()) == Measures::Likely
    }

    fn is_list(&self, field: &Field) -> bool {
        matches!(self.header.resolve(&field.ty), Type::Array { of, .. } if *self.header.resolve(of) != Type::Char)
    }

    /// Drafts one field, and gives the names of the fields that this hides from the caller.
    fn field(
        &self,
        field: &'a Field,
        all: &[&'a Field],
        draft: &mut StructDraft<'a>,
    ) -> Vec<&'a str> {
        let (header, name) = (self.header, self.name(field));
        let mut element = &field.ty;
        while let Type::Array { of, length: 1.. } = header.resolve(element) {
            element = of;
        }
        if let Some(handle) = self.handles.of(header, element) {
            if handle.destructor.is_some() {
                draft.entry.set(setting(field, "borrowed"), true);
                let text =
                    format!("Does {name} stay alive without the caller, who must not free it?");
                draft.result_questions.push(Question::about(Concern::Ownership, text));
            }
            draft.shown.push(element);
            return self.array_count(field, all, draft);
        }
        let resolved = header.resolve(element);
        match (resolved, header.kind_of(resolved)) {
            (Type::Pointer { to, is_const }, _) if !self.is_list(field) => {
                self.pointer(field, to, *is_const, all, draft)
            }
            (_, Some(TypeKind::Record(union)))
                if union.is_union && !unions::is_one_number(header, union) =>
            {
                self.union(field, union, all, draft)
            }
            (Type::Pointer { .. } | Type::Callback { .. } | Type::Array { .. }, _)
            | (_, Some(TypeKind::Blob(_))) => {
                let text = format!("Can the library do without {name}, which is left empty?");
                draft.questions.push(Question::other(text));
                self.skip(field, "Its type has no shape.", draft)
            }
            _ => {
                if may_be_an_address(header, &field.name, element) {
                    let text =
                        format!("Is any number safe as {name}? It may be an address or a handle.");
                    draft.input_questions.push(Question::about(Concern::Address, text));
                }
                draft.shown.push(element);
                self.array_count(field, all, draft)
            }
        }
    }

    /// Leaves a field out, and gives its name.
    fn skip(&self, field: &'a Field, reason: &str, draft: &mut StructDraft) -> Vec<&'a str> {
        draft.entry.set(setting(field, "skip"), reason);
        vec![&field.name]
    }

    /// The count of an array that is within the struct.
    fn array_count(
        &self,
        field: &Field,
        all: &[&'a Field],
        draft: &mut StructDraft,
    ) -> Vec<&'a str> {
        let counts = || all.iter().filter(|other| self.is_length(other));
        let is_lone =
            all.iter().filter(|other| self.is_list(other)).count() == 1 && counts().count() == 1;
        let shared = |count: &&&Field| {
            words(&count.name).iter().filter(|word| share_a_word(word, &field.name)).count()
        };
        let fitting =
            counts().filter(|count| self.is_list(field) && (is_lone || shared(count) > 0));
        let count = fitting.min_by_key(|count| (Reverse(shared(count)), count.name.len()));
        let Some(count) = count else { return Vec::new() };
        draft.entry.guess(setting(field, "count"), &*count.name, "that says how many are valid");
        if !share_a_word(&field.name, &count.name) && !has_word(&count.name, "count num n") {
            let text =
                format!("Is `{}` the number of elements of {}?", count.name, self.name(field));
            draft.input_questions.push(Question::about(Concern::Length, text));
        }
        vec![&count.name]
    }

    fn pointer(
        &self,
        field: &'a Field,
        to: &'a Type,
        is_const: bool,
        all: &[&'a Field],
        draft: &mut StructDraft<'a>,
    ) -> Vec<&'a str> {
        let (name, remark) = (self.name(field), Remark::of(&field.doc));
        if has_word(&field.name, "next reserved") {
            return self.skip(field, "It is for extensions, and stays null.", draft);
        }
        if *self.header.resolve(to) == Type::Char {
            draft.entry.set(setting(field, if is_const { "nullable" } else { "borrowed" }), true);
            let text = format!(
                "Is {name} null, or a string that ends in NUL and that the caller need not provide or free?"
            );
            if !is_const || all.iter().any(|other| self.is_length(other)) {
                draft.result_questions.push(Question::about(Concern::Ownership, text));
            }
            let text =
                format!("Is {name} a string that may be null, and that the library does not keep?");
            draft.input_questions.push(Question::about(Concern::Ownership, text));
            return Vec::new();
        }
        let position =
            |wanted: &Field| all.iter().position(|other| other.name == wanted.name).unwrap_or(0);
        let mut lengths: Vec<_> =
            all.iter().copied().filter(|other| self.is_length(other)).collect();
        let is_named_as_list =
            has_word(&field.name, "array list buffer buf") || remark.says_array();
        lengths.retain(|length| {
            is_named_as_list
                || position(length).abs_diff(position(field)) <= 2
                || share_a_word(&field.name, &length.name)
        });
        lengths.sort_by_key(|length| {
            let is_count = has_word(&length.name, "count num n");
            (
                remark.range_end() != Some(&length.name),
                !is_count,
                !share_a_word(&field.name, &length.name),
                position(length).abs_diff(position(field)),
            )
        });
        let is_flat =
            self.header.pointee(to).is_none() || self.handles.of(self.header, to).is_some();
        let Some(count) = lengths.first().filter(|_| is_flat) else {
            draft.questions.push(Question::other(format!(
                "Can the library do without {name}, which stays null?"
            )));
            return self.skip(field, "Nothing gives its length.", draft);
        };
        draft.entry.set(setting(field, "count"), &*count.name);
        draft.shown.push(to);
        let mut hidden = vec![&*count.name];
        let is_room = |length: &&&Field| {
            has_word(&length.name, "capacity max")
                || Remark::of(&length.doc).marked() == Some(Direction::In)
        };
        let room = lengths.iter().skip(1).find(is_room);
        let text = if is_const {
            draft.entry.set(setting(field, "borrowed"), true);
            format!("Does the library point {name} to `{}` elements of its own?", count.name)
        } else if let Some(room) = room {
            draft.entry.set(setting(field, "capacity_field"), &*room.name);
            draft.entry.guess(setting(field, "capacity"), 64, "that is enough for one call");
            hidden.push(&room.name);
            format!("Does the caller provide {name}, with room for `{}` elements?", room.name)
        } else {
            format!(
                "Does the caller provide {name}, with room for `{}` elements, and does null ask for that count?",
                count.name
            )
        };
        draft.result_questions.push(Question::about(Concern::Length, text));
        let text =
            format!("Does {name} have `{}` elements, which the library does not keep?", count.name);
        draft.input_questions.push(Question::about(Concern::Length, text));
        hidden
    }

    fn union(
        &self,
        field: &'a Field,
        union: &'a Record,
        all: &[&'a Field],
        draft: &mut StructDraft<'a>,
    ) -> Vec<&'a str> {
        let (header, name) = (self.header, self.name(field));
        let is_one = header.record(&field.ty).is_some();
        let inner = all
            .iter()
            .filter(|_| is_one)
            .find_map(|tag| Some((tag, unions::cases(header, &tag.ty, union)?)));
        let outer = self.usage.outer_tag.filter(|_| is_one).and_then(|ty| {
            Some((header.resolve(ty).names().pop()?, unions::cases(header, ty, union)?))
        });
        let (tag, cases, hidden) = match (inner, outer) {
            (Some((tag, cases)), _) => {
                draft.entry.set(setting(field, "tag"), &*tag.name);
                (&*tag.name, cases, vec![&*tag.name])
            }
            (None, Some((tag_type, cases))) => {
                draft.entry.set(setting(field, "tag_type"), tag_type);
                draft.has_outer_tag = true;
                (tag_type, cases, Vec::new())
            }
            (None, None) => {
                let text = format!(
                    "Can the union {name} be left out, and stay zero? If not, give it `tag` and `cases`."
                );
                draft.questions.push(Question::other(text));
                return self.skip(field, "Nothing says which member is valid.", draft);
            }
        };
        let is_chosen =
            |member: &&Field| cases.values().any(|chosen| chosen.as_str() == Some(&member.name));
        draft.shown.extend(union.fields.iter().filter(is_chosen).map(|member| &member.ty));
        draft.entry.set(setting(field, "cases"), cases);
        let text = format!("Does `{tag}` choose the member of {name}, as `cases` says?");
        draft.questions.push(Question::other(text));
        hidden
    }

    /// A length that safe code can set may lead C past the end of an array.
    fn free_lengths(&self, all: &[&Field], free: &[&Field], draft: &mut StructDraft) {
        let has_array =
            all.iter().any(|field| matches!(self.header.resolve(&field.ty), Type::Array { .. }));
        let is_length =
            |field: &Field| self.is_length(field) || has_word(&field.name, "used valid");
        for length in free.iter().filter(|field| has_array && is_length(field)) {
            let text = format!(
                "Is any number safe as {}? It may be the length of an array there.",
                self.name(length)
            );
            draft.input_questions.push(Question::about(Concern::Length, text));
        }
    }

    /// The fields in which the caller says what it asks for.
    fn inputs(&self, free: &[&'a Field], draft: &mut StructDraft<'a>) {
        let is_marked = |field: &&&Field| Remark::of(&field.doc).marked() == Some(Direction::In);
        let is_likely = |field: &&&Field| {
            let is_key = is_selector(&field.name) && last_word(&field.name) != "timestamp"
                || field.name.to_lowercase().ends_with("pstate");
            self.header.integer(&field.ty).is_some()
                && (is_key || Remark::of(&field.doc).says_partly_read())
        };
        let mut inputs: Vec<_> = free.iter().filter(is_marked).collect();
        draft.are_inputs_marked = !inputs.is_empty();
        if inputs.is_empty() && self.usage.is_query {
            inputs.extend(free.iter().filter(is_likely));
        }
        // A struct that holds no answer is a plain input.
        if inputs.len() == free.len() {
            return;
        }
        for field in inputs {
            draft.entry.set(setting(field, "input"), true);
            draft.inputs.push(&field.name);
        }
        let is_status = |field: &&&Field| {
            matches!(field.ty, Type::Named(_)) && self.rules.is_status(self.header, &field.ty)
        };
        if let Some(status) = free.iter().find(is_status).filter(|_| !draft.inputs.is_empty()) {
            draft.entry.guess("status", &*status.name, "each element can fail by itself");
        }
    }
}
