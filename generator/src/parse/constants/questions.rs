//! Asks the compiler what each name stands for, and why one is no constant.

use super::values::{Expansion, ValueReader};
use crate::model::{Literal, Type};
use crate::parse::clang::Cursor;
use crate::parse::ctypes::check_expressible;
use crate::parse::evaluator::{Evaluator, UNSTABLE_MACROS};

pub const NO_EXPRESSION: &str = "it is no expression";
const UNNAMED_POINTER: &str = "it is a pointer whose type has no typedef that is bound";
const NOT_CONSTANT: &str = "its value is not known until a program is linked or run";

/// What is asked about a name that is not simply a number, a string or a function. The answer to
/// an earlier question is preferred.
#[derive(Clone, Copy, PartialEq)]
enum Question {
    /// The compiler gives a pointer's value only as an integer.
    Address,
    Aggregate,
    IsDefined,
    TypeOf,
}

const QUESTIONS: [Question; 4] =
    [Question::Address, Question::Aggregate, Question::IsDefined, Question::TypeOf];

/// What each candidate stands for, in order, or why it is left out. The candidates may be macros,
/// enum values or constant variables. Returns `None` if libclang fails.
pub fn ask(evaluator: &Evaluator, reader: &ValueReader) -> Option<Vec<Result<Expansion, String>>> {
    let names: Vec<_> = reader.candidates.by_name.keys().collect();
    let (mut answers, mut pointers) = (vec![None; names.len()], vec![None; names.len()]);
    let values: Vec<_> = names.iter().map(|name| format!("({name})")).collect();
    let mut are_casts = vec![false; names.len()];
    evaluator.visit(&[], &values, |index, probe| {
        if let Ok(probe) = probe {
            are_casts[index] = is_cast(probe);
            let is_pointer = probe.ty().canonical().kind() == clang_sys::CXType_Pointer;
            (answers[index], pointers[index]) = (
                reader.simple(probe),
                is_pointer.then(|| reader.pointer(probe.ty()).ok_or(UNNAMED_POINTER.to_owned())),
            );
        }
    })?;

    let open = (0..names.len()).filter(|index| answers[*index].is_none());
    let mut asked: Vec<_> =
        open.flat_map(|index| QUESTIONS.map(|question| (index, question))).collect();
    // A cast has no address, and the error would spell out a type that may be of any size.
    asked.retain(|(index, question)| !(are_casts[*index] && *question == Question::Aggregate));
    let expressions: Vec<_> =
        asked.iter().map(|(index, question)| question.about(names[*index])).collect();
    let mut replies = vec![None; asked.len()];
    evaluator.visit(&[], &expressions, |position, probe| {
        let (index, question) = asked[position];
        replies[position] = question.answer(reader, pointers[index].as_ref(), names[index], probe);
    })?;
    for ((index, _), reply) in asked.into_iter().zip(replies) {
        answers[index] = answers[index].take().or(reply);
    }
    Some(answers.into_iter().map(|answer| answer.unwrap_or(Err(NO_EXPRESSION.into()))).collect())
}

fn is_cast(probe: Cursor) -> bool {
    use clang_sys::{CXCursor_CStyleCastExpr, CXCursor_ParenExpr, CXCursor_UnexposedExpr};
    let inner = std::iter::successors(probe.children().pop(), |cursor| cursor.children().pop());
    let mut kinds = inner.map(Cursor::kind);
    kinds.find(|kind| ![CXCursor_ParenExpr, CXCursor_UnexposedExpr].contains(kind))
        == Some(CXCursor_CStyleCastExpr)
}

impl Question {
    fn about(self, name: &str) -> String {
        match self {
            Self::Address => format!("(__INTPTR_TYPE__)({name})"),
            Self::Aggregate => format!("&({name})"),
            Self::IsDefined => format!("\n#ifdef {name}\n1\n#else\n0 * sizeof({name})\n#endif\n"),
            Self::TypeOf => format!("(__typeof__(({name})) *)0"),
        }
    }

    /// `pointer` is the name's type, if that is a pointer.
    fn answer(
        self,
        reader: &ValueReader,
        pointer: Option<&Result<Type, String>>,
        name: &str,
        probe: Result<Cursor, &str>,
    ) -> Option<Result<Expansion, String>> {
        let reason = match (self, probe) {
            (Self::Address, Ok(probe)) => {
                let (ty, address) = pointer
                    .zip(probe.evaluate().filter(|value| matches!(value, Literal::Int(_))))?;
                return Some(ty.clone().map(|ty| Expansion::Constant(ty, address)));
            }
            (Self::Aggregate, Ok(probe)) => return reader.aggregate(probe),
            (Self::IsDefined, Err(_)) => "it is undefined again".into(),
            (Self::TypeOf, Ok(probe)) => match probe.ty().canonical().pointee() {
                ty if ty.size() == Some(16) && crate::parse::ctypes::builtin(ty).is_some() => {
                    "libclang gives only 64 bits of its 128".into()
                }
                ty => check_expressible(ty).err().unwrap_or(NOT_CONSTANT.into()),
            },
            (Self::TypeOf, Err(message)) => {
                match message.strip_prefix("use of undeclared identifier '")?.split('\'').next()? {
                    used if used == name => "it expands to itself".into(),
                    used if UNSTABLE_MACROS.contains(&used) => {
                        format!("it uses `{used}`, which differs from build to build")
                    }
                    used => format!("it uses `{used}`, which is not declared"),
                }
            }
            _ => return None,
        };
        Some(Err(reason))
    }
}
