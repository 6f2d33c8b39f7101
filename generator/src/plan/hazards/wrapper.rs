//! The hazards of one wrapper.

use super::Hazard;
use crate::hints::flow;
use crate::hints::numbers::{Measures, may_be_an_address};
use crate::hints::pointers::{self, Many};
use crate::hints::prototype::{Clues, Prototype};
use crate::hints::stamp::stamps;
use crate::hints::verb::Verb;
use crate::history::History;
use crate::model::{Type, Width};
use crate::plan::safe::interface::{ApiValue, RETURNED, Receiver};
use crate::plan::safe::{SafeType, Wrapper};
use crate::release::ReleaseId;
use crate::rules::{Concern, Direction, FunctionRule, ParamRule, Rules};

/// A wrapper, beside its function's declaration in the newest release that it serves.
struct Inspection<'a> {
    rules: &'a Rules,
    rule: &'a FunctionRule,
    wrapper: &'a Wrapper,
    release: ReleaseId,
    prototype: Prototype<'a>,
}

pub(super) fn hazards(history: &History, rules: &Rules, wrapper: &Wrapper) -> Vec<Hazard> {
    let inspection = wrapper.releases.iter().rev().find_map(|&release| {
        let prototype = Prototype::new(history, &wrapper.function, release)?;
        let rule = rules.functions.get(&wrapper.function)?;
        Some(Inspection { rules, rule, wrapper, release, prototype })
    });
    let Some(inspection) = inspection else { return Vec::new() };
    let of_params = inspection.prototype.params.iter().flat_map(|param| {
        let checks = [
            Inspection::length,
            Inspection::closure,
            Inspection::direction,
            Inspection::address,
            Inspection::stamp,
        ];
        checks.map(|check| check(&inspection, param))
    });
    let all = of_params.chain([inspection.freeing(), inspection.borrowing()]).flatten();
    let checked = inspection.rule.checked.peek().map_or(&[][..], Vec::as_slice);
    all.filter(|hazard| !checked.contains(&hazard.concern)).collect()
}

impl Inspection<'_> {
    fn hazard(&self, concern: Concern, text: String, remedy: &'static str) -> Option<Hazard> {
        Some(Hazard { function: self.wrapper.function.clone(), concern, text, remedy })
    }

    fn rule_of(&self, param: &Clues) -> ParamRule {
        self.rule.params.rule(param.name, self.release)
    }

    fn among<'v>(&self, values: &'v [ApiValue], param: &Clues) -> Option<&'v ApiValue> {
        values.iter().find(|value| value.key == self.rule.params.canonical(param.name))
    }

    fn input(&self, param: &Clues) -> Option<&ApiValue> {
        self.among(&self.wrapper.interface.inputs, param)
    }

    fn output(&self, param: &Clues) -> Option<&ApiValue> {
        self.among(&self.wrapper.interface.outputs, param)
    }

    /// The input or result that is made from a pointer to data.
    fn behind_pointer(&self, param: &Clues) -> Option<&ApiValue> {
        let is_handle = self.input(param).is_some_and(|input| input.ty.innermost().is_handle());
        let is_data = pointers::is_data(self.prototype.header, &param.declared.ty) && !is_handle;
        self.input(param).or(self.output(param)).filter(|_| is_data)
    }

    /// A pointer that is passed as one value or as a string, though it may be an array.
    fn length(&self, param: &Clues) -> Option<Hazard> {
        let (header, rule) = (self.prototype.header, self.rule_of(param));
        let is_text = pointers::is_text(header, &param.declared.ty);
        let is_buffer = !is_text
            && self.output(param).is_some()
            && *header.resolve(param.target?) == Type::Char;
        let has_length =
            rule.count.is_set() || rule.bound.is_set() || param.declared.bound.is_some();
        self.behind_pointer(param).filter(|_| !has_length && !is_buffer)?;

        let many = pointers::many(header, param);
        let may_be_its_length = |other: &&Clues| {
            // A length that the wrapper hides is that of another array, or has a `value`.
            let is_shown = self.input(other).or(self.output(other)).is_some();
            match other.measures {
                Measures::Likely if is_shown => {
                    param.measures != Measures::Likely || other.target.is_none()
                }
                Measures::Likely => many != Many::No && !is_text,
                Measures::Perhaps => is_shown && many != Many::No,
                Measures::Nothing => false,
            }
        };
        let taken_as = if is_text { "a string" } else { "one value" };
        let text = match self.prototype.others(param).find(may_be_its_length) {
            Some(length) => format!("`{}` may be its length", length.name),
            None if many == Many::Yes && !is_text => "the header says that it is an array".into(),
            None => return None,
        };
        let text = format!("`{}` is passed as {taken_as}, and {text}", param.name);
        self.hazard(Concern::Length, text, "give it a `count` or a `bound`")
    }

    /// A closure that gets a pointer as one value or as a string, beside what may be its length.
    fn closure(&self, param: &Clues) -> Option<Hazard> {
        let header = self.prototype.header;
        let Type::Callback { params, .. } = header.resolve(&param.declared.ty) else { return None };
        self.input(param)?;
        let is_read = |ty: &Type| {
            header
                .pointee(ty)
                .is_some_and(|(to, _)| *to == Type::Char || header.record(to).is_some())
        };
        let is_number = |ty: &Type| matches!(header.resolve(ty), Type::Int(_));
        let is_size =
            |ty: &Type| matches!(header.resolve(ty), Type::Int(int) if int.width == Width::Pointer);
        let has_pair = |pair: &[Type]| {
            is_read(&pair[0]) && is_number(&pair[1]) || is_size(&pair[0]) && is_read(&pair[1])
        };
        params.windows(2).any(has_pair).then_some(())?;
        let text = format!(
            "`{}` gets a pointer as a string or as one value, beside a number that may be its length",
            param.name
        );
        self.hazard(Concern::Length, text, "make the function `manual`")
    }

    fn direction(&self, param: &Clues) -> Option<Hazard> {
        self.behind_pointer(param).filter(|_| !param.is_const)?;
        let inferred = flow::infer(&self.prototype, param);
        let is_plain = inferred.evidence.is_some() || self.prototype.verb == Verb::Changes;
        let text = match inferred.direction {
            Direction::In if is_plain && self.input(param).is_none() => {
                "is taken for a result, so the library gets zero, and it seems to be an input"
            }
            Direction::Out if inferred.evidence.is_some() && self.output(param).is_none() => {
                "is taken for an input, and it seems to be a result"
            }
            _ => return None,
        };
        let text = format!("`{}` {text}", param.name);
        self.hazard(Concern::Direction, text, "give it that `direction`")
    }

    fn address(&self, param: &Clues) -> Option<Hazard> {
        self.input(param).filter(|input| matches!(input.ty.innermost(), SafeType::Int(_)))?;
        let ty = param.target.unwrap_or(&param.declared.ty);
        may_be_an_address(self.prototype.header, param.name, ty).then_some(())?;
        let text = format!(
            "`{}` can be any number, and it seems to be an address or a handle",
            param.name
        );
        self.hazard(Concern::Address, text, "make its type a handle, or the function `manual`")
    }

    fn stamp(&self, param: &Clues) -> Option<Hazard> {
        self.behind_pointer(param)?;
        let header = self.prototype.header;
        let target = header.resolve(param.target?);
        let (owner, record) = (target.names().pop()?, header.record(target)?);
        let is_preset = |field: &str| {
            let rule = self.rules.for_type(owner);
            rule.is_some_and(|rule| rule.fields.rule(field, self.release).preset.is_set())
        };
        let stamp = stamps(header, owner, record, |field| !is_preset(&field.name)).pop()?;
        let text = format!(
            "the field `{}` of `{owner}` seems to tell the library which struct it gets, and nothing sets it",
            stamp.field.name
        );
        self.hazard(Concern::Stamp, text, "give that field a `preset`")
    }

    fn freeing(&self) -> Option<Hazard> {
        let interface = &self.wrapper.interface;
        let takes_handle = matches!(interface.receiver, Receiver::Handle(_))
            || interface.inputs.iter().any(|input| input.ty.innermost().is_handle());
        let takes_something =
            takes_handle || self.prototype.params.iter().any(|param| param.target.is_some());
        let is_about_all = self.prototype.params.is_empty();
        (self.prototype.verb == Verb::Frees && (takes_something || is_about_all)).then_some(())?;
        let text =
            "its name says that it frees or ends something, which safe code could go on using";
        self.hazard(
            Concern::Ownership,
            text.into(),
            "make it a `destructor`, the session's `shutdown`, or `manual`",
        )
    }

    /// A getter whose result is freed when it is dropped.
    fn borrowing(&self) -> Option<Hazard> {
        let is_freed = |output: &&ApiValue| match output.ty.innermost() {
            SafeType::Named(named) => {
                self.rules.for_type(&named.key).is_some_and(|rule| rule.destructor().is_some())
            }
            _ => false,
        };
        let is_borrowed = |output: &ApiValue| match &*output.key {
            RETURNED if self.rule.borrowed.is_set() => true,
            key => self.rule.params.rule(key, self.release).value.borrowed.is_set(),
        };
        let mut outputs = self.wrapper.interface.outputs.iter().filter(is_freed);
        let output = outputs.find(|output| !is_borrowed(output))?;
        (self.prototype.verb != Verb::Makes).then_some(())?;
        let what =
            if output.key == RETURNED { "its result".into() } else { format!("`{}`", output.key) };
        let text = format!(
            "{what} is freed when it is dropped, and the name does not say that the function makes it"
        );
        self.hazard(Concern::Ownership, text, "say that it is `borrowed`")
    }
}
