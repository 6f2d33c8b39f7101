//! Functions and variables, each from all of its declarations.

use clang_sys::{CXType_IncompleteArray, CXType_VariableArray};

use super::clang::Cursor;
use super::comment::doc;
use super::ctypes::{self, check_expressible, identifier};
use super::types::Types;
use crate::model::{Doc, Form, Function, Param, Type};

/// The most arguments that the runtime can pass.
const MOST_PARAMS: usize = 24;

/// The declarations of one function or variable.
#[derive(Clone, Copy)]
pub struct Redeclared<'a, 'l> {
    /// The last one in the files that are bound, which gives the names and the comment.
    pub own: Cursor<'a>,
    /// All of them, in any file.
    pub all: &'l [Cursor<'a>],
}

impl<'a> Redeclared<'a, '_> {
    /// A declaration inherits the label, the attributes and the type of those before it.
    fn last(self) -> Cursor<'a> {
        self.all.last().copied().unwrap_or(self.own)
    }

    fn any(self, test: fn(Cursor<'a>) -> bool) -> bool {
        self.all.iter().copied().any(test)
    }

    fn check_exported(self) -> Result<(), String> {
        if self.last().is_hidden() {
            return Err("its visibility is hidden, so the library does not export it".into());
        }
        check_expressible(self.last().ty())
    }

    fn with_type(self, form: Form, params: Vec<Param>, returns: Type) -> Function {
        let (symbol, deprecation) = (self.last().symbol(), self.last().deprecation());
        Function { symbol, form, params, returns, deprecation, doc: doc(self.own) }
    }

    pub fn function(self, types: &mut Types<'a>) -> Result<Function, String> {
        if self.any(Cursor::is_definition) || self.any(Cursor::is_static) {
            return Err("it is defined in the header, so the library need not export it".into());
        }
        if self.own.spelling().starts_with("operator")
            && !crate::names::is_c_identifier(&self.own.spelling())
        {
            return Err("it is C++, and has no counterpart in C".into());
        }
        self.check_exported()?;
        let (ty, declared) = (self.last().ty(), self.own.params());
        if ty.params().len() > MOST_PARAMS {
            return Err(format!("it has over {MOST_PARAMS} parameters"));
        }
        let mut params = Vec::new();
        for (index, passed) in ty.params().into_iter().enumerate() {
            let declared = declared.get(index);
            params.push(Param {
                name: declared
                    .and_then(|param| identifier(*param))
                    .unwrap_or_else(|| format!("arg{}", index + 1)),
                ty: types.parameter(passed)?,
                is_open_array: declared.is_some_and(|param| {
                    [CXType_IncompleteArray, CXType_VariableArray]
                        .contains(&param.ty().canonical().kind())
                }),
                bound: declared.and_then(|param| param.ty().canonical().length()),
                raised_alignment: ctypes::array_element(passed)
                    .and(passed.align())
                    .filter(|own| Some(*own) > passed.canonical().align()),
                doc: Doc::default(),
            });
        }
        let form = if ctypes::is_variadic(ty) { Form::Variadic } else { Form::Fixed };
        Ok(self.with_type(form, params, types.result(ty)?))
    }

    pub fn variable(self, types: &mut Types<'a>) -> Result<Function, String> {
        if self.any(Cursor::is_static) || self.any(Cursor::is_thread_local) {
            return Err("it is a variable of which each file or thread has its own".into());
        }
        if self.any(Cursor::has_initializer) {
            return Err("it is a variable that the header defines".into());
        }
        self.check_exported()?;
        let ty = self.last().ty();
        let address = Type::Pointer {
            to: Box::new(types.convert(ty, None)?),
            is_const: ctypes::is_const(ty),
        };
        Ok(self.with_type(Form::Variable, Vec::new(), address))
    }
}
