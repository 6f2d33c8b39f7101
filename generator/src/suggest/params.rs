//! The keys of one function's parameters, and the questions that they raise.

use super::draft::{Draft, Question, key};
use super::handles::DraftedHandle;
use super::lengths::{self, Pairing};
use super::naming::Naming;
use super::types::TypeDrafter;
use crate::hints::flow::{self, Inferred};
use crate::hints::numbers::{Measures, is_in_bytes, may_be_an_address, typedefs};
use crate::hints::pointers::{self, Many};
use crate::hints::prototype::{Clues, Prototype};
use crate::hints::remark::Remark;
use crate::hints::verb::Verb;
use crate::hints::words::has_word;
use crate::model::{Literal, Type};
use crate::rules::{Api, Concern, Direction, StatusMeaning};

pub struct ParamDrafter<'d, 'a> {
    pub api: Option<&'a Api>,
    pub types: &'d TypeDrafter<'a>,
    pub naming: &'d Naming<'a>,
    pub prototype: &'d Prototype<'a>,
    pub draft: &'d mut Draft,
    /// How many results the wrapper has so far.
    pub results: usize,
}

impl<'d, 'a> ParamDrafter<'d, 'a> {
    pub fn draft_all(&mut self) {
        let prototype = self.prototype;
        let user_data: Vec<_> =
            prototype.params.iter().filter_map(|param| self.user_data(param)).collect();
        let mut open = Vec::new();
        for param in &prototype.params {
            if !user_data.contains(&param.name) && !self.without_memory(param) {
                open.push(param);
            }
        }
        let pairings = lengths::pair(prototype, &open);
        let describes = |param: &Clues| {
            let mut lengths = pairings
                .iter()
                .flat_map(|pairing| pairing.written.into_iter().chain([pairing.length]));
            lengths.any(|length| length.name == param.name)
        };
        let arrays = open
            .iter()
            .filter(|param| pairings.iter().any(|pairing| pairing.array.name == param.name));
        let tag = arrays.clone().find_map(|array| self.outer_tag(array));
        for param in open.iter().filter(|param| !describes(param) && Some(param.name) != tag) {
            let pairing = pairings.iter().find(|pairing| pairing.array.name == param.name);
            match (param.target, pairing) {
                (Some(target), Some(pairing)) => self.array(param, target, pairing),
                (Some(target), None) => self.unpaired(param, target),
                (None, _) => self.value(param, &param.declared.ty, Direction::In),
            }
        }
    }

    fn set(
        &mut self,
        param: &Clues,
        name: &str,
        value: impl Into<toml::Value>,
        evidence: Option<&str>,
    ) {
        self.draft.entry.set_because(format!("params.{}.{name}", key(param.name)), value, evidence);
    }

    fn ask(&mut self, concern: Concern, text: String) {
        self.draft.ask(Question::about(concern, text));
    }

    /// Drafts a handle, a callback or a fixed value, and says whether the parameter is one.
    fn without_memory(&mut self, param: &Clues<'a>) -> bool {
        let (header, ty) = (self.prototype.header, &param.declared.ty);
        let is_pointless = param.target.is_some_and(|target| *header.resolve(target) == Type::Void)
            && param.remark.says_nullable()
            && self.prototype.others(param).all(|other| other.measures != Measures::Likely);
        if self.types.handles.of(header, ty).is_some() {
            self.value(param, ty, Direction::In);
        } else if let Type::Callback { params, returns, .. } = header.resolve(ty) {
            self.closure(param, params, returns);
        } else if has_word(param.name, "reserved unused") && header.record(ty).is_none()
            || is_pointless
        {
            self.set(param, "value", 0, Some("it means nothing"));
            if param.target.is_some() && !param.remark.says_nullable() {
                self.draft.ask(Question::other(format!("Can `{}` be null?", param.name)));
            }
        } else {
            return false;
        }
        true
    }

    /// The `void *` that C passes on to this callback.
    fn user_data(&self, callback: &Clues) -> Option<&'a str> {
        let header = self.prototype.header;
        let is_untyped =
            |ty: &Type| matches!(ty, Type::Pointer { to, .. } if *header.resolve(to) == Type::Void);
        let Type::Callback { params, .. } = header.resolve(&callback.declared.ty) else {
            return None;
        };
        let all = self.prototype.params.iter();
        let later = all.clone().skip_while(|param| param.name != callback.name);
        let data = later.chain(all.rev()).find(|param| is_untyped(&param.declared.ty))?;
        params.iter().any(is_untyped).then_some(data.name)
    }

    fn closure(&mut self, param: &Clues<'a>, arguments: &'a [Type], returns: &'a Type) {
        let header = self.prototype.header;
        self.set(param, "closure", true, None);
        if let Some(data) = self.user_data(param) {
            self.set(param, "user_data", data, None);
        }
        if *header.resolve(returns) != Type::Void {
            let values =
                header.resolve(returns).names().pop().and_then(|c_name| header.enum_named(c_name));
            let failure =
                values.and_then(|values| values.variants.iter().find(|variant| variant.value != 0));
            let stop = failure.and_then(|variant| i64::try_from(variant.value).ok());
            self.set(param, "stop", stop.unwrap_or(1), Some("guess: that ends the calls"));
        }
        for ty in arguments.iter().chain([returns]) {
            let needs = self.types.needs(header, ty, Direction::Out);
            self.draft.types.extend(needs.entries);
        }
        let text = format!(
            "Is `{}` called only during the call and on its thread, with pointers to one value each?",
            param.name
        );
        self.ask(Concern::Ownership, text);
    }

    /// The parameter that says which member is valid in the unions of this one's elements.
    fn outer_tag(&self, array: &Clues<'a>) -> Option<&'a str> {
        let header = self.prototype.header;
        self.types.of_struct(header, array.target?).filter(|draft| draft.has_outer_tag)?;
        let is_tag = |other: &&Clues| {
            has_word(other.name, "type kind")
                && other.target.is_some_and(|target| header.integer(target).is_some())
        };
        self.prototype.others(array).find(is_tag).map(|tag| tag.name)
    }

    /// The direction of a pointer, which is also asked about unless the header shows it.
    fn direction(&mut self, param: &Clues<'a>, target: &'a Type) -> Inferred {
        let (header, name) = (self.prototype.header, param.name);
        let mut inferred = flow::infer(self.prototype, param);
        let is_new_handle =
            self.prototype.verb == Verb::Makes && self.types.handles.of(header, target).is_some();
        if inferred.direction == Direction::Out && is_new_handle {
            inferred.evidence =
                inferred.evidence.or(Some("the function's name says that it makes one"));
        }
        let element =
            self.types.of_struct(header, target).filter(|_| inferred.direction != Direction::In);
        if let Some(element) = element.filter(|element| !element.inputs.is_empty()) {
            if !element.are_inputs_marked || inferred.evidence.is_none() {
                let text = format!(
                    "Does the caller fill just `{}` in `{name}`, and the library the rest?",
                    element.inputs.join("`, `")
                );
                self.ask(Concern::Direction, text);
            }
            let evidence =
                element.are_inputs_marked.then_some("comments mark some of its fields as inputs");
            return Inferred { direction: Direction::InOut, evidence };
        }
        if inferred.direction == Direction::Out && param.remark.says_partly_read() {
            inferred.evidence = None;
        }
        let text = match inferred.direction {
            _ if inferred.evidence.is_some() => return inferred,
            Direction::In => format!("Does the library only read `{name}`?"),
            Direction::Out => format!("Does the library only write `{name}`? It gets zeros there."),
            Direction::InOut => format!("Does the library both read and write `{name}`?"),
        };
        self.ask(Concern::Direction, text);
        inferred
    }

    fn set_direction(&mut self, param: &Clues, Inferred { direction, evidence }: &Inferred) {
        let word = match direction {
            Direction::In => "in",
            Direction::Out => "out",
            Direction::InOut => "inout",
        };
        self.set(param, "direction", word, *evidence);
    }

    /// A pointer that has no length beside it.
    fn unpaired(&mut self, param: &Clues<'a>, target: &'a Type) {
        let (header, name) = (self.prototype.header, param.name);
        let inferred = self.direction(param, target);
        let is_char = *header.resolve(target) == Type::Char;
        let is_text = is_char && inferred.direction == Direction::In;
        let is_number =
            !is_char && header.record(target).is_none() && param.declared.bound.is_none();
        let needs_direction = if param.is_const {
            is_number
        } else {
            param.declared.bound.is_none() || inferred.direction != Direction::Out
        };
        if needs_direction {
            self.set_direction(param, &inferred);
        }
        let rival = self.prototype.others(param).find(|other| other.measures != Measures::Nothing);
        let rival = rival.map(|other| other.name).or(self.prototype.length_elsewhere);
        let what = if is_text { "a string that ends in NUL" } else { "one value, and no array" };
        let many = pointers::many(header, param);
        let needs_bound = !is_text
            && (many == Many::Yes && (is_number || param.bound_elsewhere.is_some())
                || is_char
                || *header.resolve(target) == Type::Void);
        if param.declared.bound.is_some() {
            if let Some(bound) =
                param.bound_elsewhere.filter(|bound| Some(*bound) > param.declared.bound)
            {
                self.ask(
                    Concern::Length,
                    format!("Is `{name}` long enough? Another release has {bound} elements."),
                );
            }
        } else if needs_bound {
            self.bound(param);
        } else if let Some(rival) = rival {
            self.ask(Concern::Length, format!("Is `{name}` {what}, whatever `{rival}` is?"));
        } else if is_text
            && (typedefs(header, &param.declared.ty).next().is_some()
                || has_word(name, "data buf buffer bytes blob image"))
        {
            self.ask(
                Concern::Length,
                format!("Is `{name}` {what}, and can it be any such string?"),
            );
        } else if !is_text && (many != Many::No || param.is_const && is_number) {
            self.ask(Concern::Length, format!("Is `{name}` {what}?"));
        }
        self.value(param, target, inferred.direction);
    }

    /// An array that has no length beside it needs one from another release or from its comment.
    fn bound(&mut self, param: &Clues) {
        let of_function = Remark::of(&self.prototype.function.doc);
        let sizes = of_function.names().filter(|name| has_word(name, "size len length"));
        let named = param.remark.names().chain(sizes).find_map(|name| {
            match self.prototype.header.constants.get(name)?.value {
                Literal::Int(number @ 2..) => i64::try_from(number).ok(),
                _ => None,
            }
        });
        let bound = param.bound_elsewhere.and_then(|bound| i64::try_from(bound).ok()).or(named);
        let Some(bound) = bound else {
            let reason = format!(
                "`{}` seems to be an array, and nothing gives its length; give it a `count` or a `bound`",
                param.name
            );
            return self.draft.obstacle = Some(reason);
        };
        self.set(param, "bound", bound, None);
        self.ask(Concern::Length, format!("Does `{}` have {bound} elements?", param.name));
    }

    fn array(&mut self, param: &Clues<'a>, element: &'a Type, pairing: &Pairing) {
        let (header, name, length) = (self.prototype.header, param.name, pairing.length.name);
        self.set(param, "count", length, pairing.evidence);
        let is_unit_unsure = !pointers::is_bytes(header, element)
            && is_in_bytes(length, &pairing.length.remark)
            && param.remark.range_end().is_none();
        if pairing.evidence.is_none() || is_unit_unsure || self.prototype.length_elsewhere.is_some()
        {
            let unit = if pointers::is_bytes(header, element) { "bytes" } else { "elements" };
            self.ask(Concern::Length, format!("Is `{length}` the length of `{name}`, in {unit}?"));
        }
        let inferred = self.array_direction(param, element, pairing);
        let is_text_buffer = *header.resolve(element) == Type::Char && !param.is_const;
        let is_list = inferred.direction == Direction::Out && pairing.length.target.is_some();
        if is_text_buffer && inferred.direction == Direction::In {
            self.set(param, "bytes", true, None);
        }
        if !(param.is_const && pairing.length.target.is_none()
            || is_list
            || is_text_buffer && inferred.direction == Direction::Out)
        {
            self.set_direction(param, &inferred);
        }
        if let Some(written) =
            pairing.written.filter(|_| inferred.direction == Direction::Out && !is_text_buffer)
        {
            self.set(param, "written", written.name, None);
        } else if let Some(written) = pairing.written {
            self.set(written, "direction", "out", None);
            self.results += 1;
        }
        if let Some(tag) = self.outer_tag(param) {
            self.set(param, "tag", tag, None);
            let declared = self.prototype.params.iter().find(|other| other.name == tag);
            let needs =
                declared.map(|tag| self.types.needs(header, &tag.declared.ty, Direction::Out));
            self.draft.types.extend(needs.into_iter().flat_map(|needs| needs.entries));
        }
        if *header.resolve(element) == Type::Void {
            self.ask(Concern::Address, format!("Is `{name}` plain bytes in the caller's memory, which the library does not keep?"));
        }
        let is_allocated = is_list
            && header.pointee(element).is_some()
            && !pointers::is_text(header, element)
            && self.types.handles.of(header, element).is_none();
        if is_allocated {
            self.set(param, "allocated", true, None);
            self.ask(
                Concern::Ownership,
                format!("Does `{name}` get an array from `malloc`, which the caller frees?"),
            );
        } else if is_list
            && !is_text_buffer
            && param.declared.bound.is_none()
            && !self.can_ask_for_count(pairing)
        {
            self.ask(Concern::Length, format!("Does a null `{name}` ask for the count, and does the library write no more than `{length}` elements?"));
        } else if inferred.direction == Direction::Out && param.remark.says_unchecked_room() {
            self.ask(
                Concern::Length,
                format!("Does the library write no more to `{name}` than `{length}` says?"),
            );
        }
        self.value(param, element, inferred.direction);
    }

    fn array_direction(
        &mut self,
        param: &Clues<'a>,
        element: &'a Type,
        pairing: &Pairing,
    ) -> Inferred {
        // A count that C writes shows that it fills the array, whatever the marks say.
        let is_count_written = pairing.length.target.is_some()
            && flow::infer(self.prototype, pairing.length).direction != Direction::In;
        let inferred = flow::infer(self.prototype, param);
        if is_count_written
            && inferred.direction != Direction::In
            && self.prototype.verb == Verb::Reads
        {
            return Inferred { direction: Direction::Out, evidence: None };
        }
        self.direction(param, element)
    }

    /// Whether the header shows that the library takes a null array, and heeds the count that it gets.
    fn can_ask_for_count(&self, Pairing { array, length, .. }: &Pairing) -> bool {
        let mut statuses = self.api.iter().flat_map(|api| &api.status.listed);
        let checks_room = statuses.any(|status| status.meaning == StatusMeaning::TooShort);
        let is_room_read = if length.remark.is_empty() {
            checks_room
        } else {
            length.remark.says_room() && length.remark.marked() != Some(Direction::Out)
        };
        is_room_read
            && !array.remark.says_unchecked_room()
            && (checks_room || array.remark.says_nullable())
    }

    /// What is drafted for any input or result, from its type alone.
    fn value(&mut self, param: &Clues<'a>, ty: &'a Type, direction: Direction) {
        let (header, name) = (self.prototype.header, param.name);
        let needs = self.types.needs(header, ty, direction);
        self.draft.types.extend(needs.entries);
        needs.questions.into_iter().for_each(|question| self.draft.ask(question));
        let handle = self.types.handles.of(header, ty);
        if direction != Direction::In {
            self.results += 1;
            if let Some(handle) = handle
                && self.given_handle(handle, &format!("`{name}`"))
            {
                self.set(param, "borrowed", true, None);
            } else if handle.is_none()
                && let Some(held) = needs.handles.iter().find(|held| held.destructor.is_none())
            {
                self.given_handle(held, &format!("the handle in `{name}`"));
            }
        }
        if direction != Direction::Out && handle.is_none() && may_be_an_address(header, name, ty) {
            self.ask(
                Concern::Address,
                format!("Is any number safe as `{name}`? It may be an address or a handle."),
            );
        }
        let is_number = matches!(header.resolve(ty), Type::Int(_)) && handle.is_none();
        if let Some(unit) = self.naming.unit(name).filter(|_| is_number) {
            self.set(param, "unit", unit, Some("guess: others of this name have it"));
        }
    }

    /// Asks who owns a handle that the function gives, and says whether it is drafted as borrowed.
    pub fn given_handle(&mut self, handle: &DraftedHandle, subject: &str) -> bool {
        let (header, handles) = (self.prototype.header, &self.types.handles);
        let is_made = self.prototype.verb == Verb::Makes;
        let mut taken =
            self.prototype.params.iter().filter_map(|param| handles.of(header, &param.declared.ty));
        let text = match (handle.destructor, taken.find(|taken| taken.can_end())) {
            (Some(_), _) if is_made && handles.is_plainly_owned(handle) => return false,
            (Some(destructor), _) if is_made => format!(
                "Is {subject} the caller's, to free with `{destructor}`, and does each handle depend only on those that it was made from?"
            ),
            _ if handle.can_end() => format!(
                "Does {subject} live as long as the handles that this call takes, and must the caller not free it?"
            ),
            (_, Some(parent)) => format!(
                "Does {subject} stay valid after the `{}` is freed? If not, its type is `borrowed`, and not `shared`.",
                parent.key
            ),
            (_, None) => return false,
        };
        self.ask(Concern::Ownership, text);
        handle.destructor.is_some() && !is_made
    }
}
