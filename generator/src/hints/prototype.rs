//! One function, with what all of its releases say about each parameter.

use super::numbers::{Measures, measures};
use super::remark::Remark;
use super::verb::Verb;
use super::words::{has_word, is_plural, last_word};
use crate::history::History;
use crate::model::{Function, Header, Param, Type};
use crate::release::ReleaseId;
use crate::rules::Direction;

pub struct Prototype<'h> {
    pub name: &'h str,
    pub header: &'h Header,
    pub function: &'h Function,
    pub verb: Verb,
    pub params: Vec<Clues<'h>>,
    /// A parameter that seems to be a length, and that only other releases have.
    pub length_elsewhere: Option<&'h str>,
}

/// What is known of one parameter.
pub struct Clues<'h> {
    pub name: &'h str,
    pub declared: &'h Param,
    /// What it points to, with its typedefs.
    pub target: Option<&'h Type>,
    pub is_const: bool,
    /// This release's comment, or else that of the newest release that has one.
    pub remark: Remark,
    pub measures: Measures,
    pub is_const_elsewhere: bool,
    /// Another release's comment marks it with another direction.
    pub is_mark_disputed: bool,
    /// The largest length with which another release declares it.
    pub bound_elsewhere: Option<u64>,
    /// Another release declares it as an array, or says that it is one.
    pub is_array_elsewhere: bool,
    /// The function's name says that it gives a list, and this one's name says nothing else.
    pub is_list_by_function: bool,
}

/// A function as one release declares it.
#[derive(Clone, Copy)]
struct InRelease<'h> {
    header: &'h Header,
    function: &'h Function,
}

impl<'h> Prototype<'h> {
    /// `None` if the release lacks the function.
    pub fn new(history: &'h History, name: &str, release: ReleaseId) -> Option<Self> {
        let header = &history.headers[release];
        let (name, function) = header.functions.get_key_value(name)?;
        let others = history.headers.iter().enumerate().rev().filter(|(id, _)| *id != release);
        let others: Vec<_> = others
            .filter_map(|(_, header)| {
                Some(InRelease { header, function: header.functions.get(name)? })
            })
            .filter(|other| {
                other.function != function
                    || other.function.doc.0 != function.doc.0
                    || has_param_comments(other.function)
            })
            .collect();
        let length_elsewhere = others.iter().find_map(|other| {
            let is_longer = other.function.params.len() > function.params.len();
            other.function.params.iter().filter(|_| is_longer).find(|param| {
                function.params.iter().all(|own| own.name != param.name)
                    && measures(other.header, &param.name, &param.ty, &Remark::default())
                        == Measures::Likely
            })
        });
        let own = InRelease { header, function };
        let mut params: Vec<_> =
            (0..function.params.len()).map(|index| own.clues(index, &others)).collect();
        let has_length = params.iter().any(|param| param.measures == Measures::Likely);
        if let Some(last) = params.last_mut().filter(|last| !last.is_const && !has_length) {
            let is_vague = has_word(last.name, "out output result ret dst");
            last.is_list_by_function =
                has_word(name, "all list") || is_vague && is_plural(&last_word(name));
        }
        Some(Self {
            name,
            header,
            function,
            verb: Verb::of(name),
            params,
            length_elsewhere: length_elsewhere.map(|param| &*param.name),
        })
    }

    pub fn others(&self, param: &Clues) -> impl Iterator<Item = &Clues<'h>> + Clone {
        self.params.iter().filter(move |other| other.name != param.name)
    }
}

fn has_param_comments(function: &Function) -> bool {
    function.params.iter().any(|param| !param.doc.0.is_empty())
}

impl<'h> InRelease<'h> {
    fn clues(self, index: usize, others: &[Self]) -> Clues<'h> {
        let declared = &self.function.params[index];
        let (target, is_const) = match self.header.resolve(&declared.ty) {
            Type::Pointer { to, is_const } => (Some(&**to), *is_const),
            _ => (None, false),
        };
        let mut clues = Clues {
            name: &declared.name,
            declared,
            target,
            is_const,
            remark: Remark::of_param(self.function, declared),
            measures: Measures::Nothing,
            is_const_elsewhere: false,
            is_mark_disputed: false,
            bound_elsewhere: None,
            is_array_elsewhere: false,
            is_list_by_function: false,
        };
        for other in others {
            let params = &other.function.params;
            let renamed = params.get(index).filter(|_| params.len() == self.function.params.len());
            if let Some(twin) = params.iter().find(|twin| twin.name == declared.name).or(renamed) {
                clues.add(*other, twin);
            }
        }
        if declared.bound.is_none() && !declared.is_open_array && clues.remark.range_end().is_none()
        {
            clues.measures = measures(self.header, &declared.name, &declared.ty, &clues.remark);
        }
        clues
    }
}

impl Clues<'_> {
    fn add(&mut self, other: InRelease, twin: &Param) {
        let remark = Remark::of_param(other.function, twin);
        self.is_const_elsewhere |=
            other.header.pointee(&twin.ty).is_some_and(|(_, is_const)| is_const);
        self.bound_elsewhere = self.bound_elsewhere.max(twin.bound);
        self.is_array_elsewhere |= twin.is_open_array
            || twin.bound.is_some()
            || remark.says_array() && !remark.says_length();
        // Vendors write `[in,out]` for what is only written, and mend that later.
        let is_input = |remark: &Remark| remark.marked().map(|mark| mark == Direction::In);
        self.is_mark_disputed |=
            is_input(&self.remark).zip(is_input(&remark)).is_some_and(|(own, other)| own != other);
        if self.remark.is_empty() {
            self.remark = remark;
        }
    }
}
