//! Gives the value of a constant struct or array. Not every libclang evaluates those, so this
//! follows C's rules for initialisers, and has the compiler evaluate only the numbers.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::iter::Peekable;
use std::vec;

use clang_sys::*;

use super::clang::Cursor;
use super::strings;
use crate::model::{Header, Int, Literal, Type, TypeKind};

/// Rust copies a constant wherever it is used, so a larger one is left out.
pub const LARGEST_CONSTANT: u64 = 16 * 1024;

const UNUSUAL: &str = "its initialiser has a form that bindsmith does not follow";

type Items<'a> = Peekable<vec::IntoIter<Cursor<'a>>>;

pub fn value(header: &Header, ty: &Type, initializer: Cursor) -> Result<Literal, String> {
    let object = Object { header, name: "", ty: header.resolve(ty), bit_width: None };
    let mut value = object.zero()?;
    object.fill(&mut value, &mut vec![initializer].into_iter().peekable())?;
    Ok(value)
}

/// A floating-point number, unless it is a NaN whose bits would not survive.
pub fn float(number: f64) -> Result<Literal, String> {
    match number.is_nan() && number.abs().to_bits() != 0x7ff8 << 48 {
        true => Err("it is a NaN that signals or has a payload".into()),
        false => Ok(Literal::Float(number)),
    }
}

/// Something that is initialised: the whole constant, an element or a field.
#[derive(Clone, Copy)]
struct Object<'h> {
    header: &'h Header,
    /// It is empty unless this is a field.
    name: &'h str,
    ty: &'h Type,
    bit_width: Option<u64>,
}

impl Object<'_> {
    /// The elements or the fields, or `None` for a scalar.
    fn members(self) -> Option<Vec<Self>> {
        let member =
            |name, ty, bit_width| Self { name, ty: self.header.resolve(ty), bit_width, ..self };
        if let Type::Array { of, length } = self.ty {
            return Some(vec![member("", of, None); (*length).min(LARGEST_CONSTANT) as usize]);
        }
        let fields = self.header.record(self.ty)?.fields.iter();
        Some(fields.map(|field| member(&field.name, &field.ty, field.bit_width)).collect())
    }

    fn zero(self) -> Result<Literal, String> {
        match (self.ty, self.header.kind_of(self.ty)) {
            (_, Some(TypeKind::Record(record))) if record.is_union => {
                Err("it holds a union".into())
            }
            (_, Some(TypeKind::Record(record))) if record.layout.size == 0 => {
                Err("it holds an empty struct".into())
            }
            (_, Some(TypeKind::Blob(_) | TypeKind::Incomplete)) => {
                Err("it holds a record that is bound without its fields".into())
            }
            (Type::Int(int), _) if int.bits() > 64 => Err("it holds a 128-bit integer".into()),
            (Type::F32 | Type::F64, _) => Ok(Literal::Float(0.0)),
            _ => self.members().map_or(Ok(Literal::Int(0)), |members| {
                members.into_iter().map(Self::zero).collect::<Result<_, _>>().map(Literal::List)
            }),
        }
    }

    /// Takes what initialises this object from `items`: one item, or several if C lets the braces
    /// be left out.
    fn fill(self, value: &mut Literal, items: &mut Items) -> Result<(), String> {
        let item = unwrapped(*items.peek().ok_or(UNUSUAL)?);
        if item.kind() == CXCursor_InitListExpr {
            items.next();
            *value = self.zero()?;
            return self.fill_from_braces(value, item.children().into_iter().peekable());
        }
        let (Some(members), Literal::List(values)) = (self.members(), &mut *value) else {
            *value = self.scalar(items.next().ok_or(UNUSUAL)?)?;
            return Ok(());
        };
        if let Some(int) = self.text_element(item) {
            items.next();
            let units =
                strings::units(item).ok_or(UNUSUAL)?.into_iter().chain(std::iter::repeat(0));
            values
                .iter_mut()
                .zip(units)
                .for_each(|(value, unit)| *value = Literal::Int(int.wrap(unit.into())));
            return Ok(());
        }
        if members.is_empty() {
            return Err(UNUSUAL.into());
        }
        for (member, value) in members.into_iter().zip(values) {
            if items.peek().is_some_and(|item| !is_designated(*item)) {
                member.fill(value, items)?;
            }
        }
        Ok(())
    }

    /// The type of the elements, if this is an array of characters and `item` a string.
    fn text_element(self, item: Cursor) -> Option<Int> {
        let Type::Array { of, .. } = self.ty else { return None };
        self.header.integer(of).filter(|_| item.kind() == CXCursor_StringLiteral)
    }

    fn fill_from_braces(self, value: &mut Literal, mut items: Items) -> Result<(), String> {
        let Some(&first) = items.peek() else { return Ok(()) };
        let Some(members) =
            self.members().filter(|_| self.text_element(unwrapped(first)).is_none())
        else {
            return self.fill(value, &mut items);
        };
        let Literal::List(values) = value else { return Err(UNUSUAL.into()) };
        // After a designator into a member, C goes on within that member, which is not followed here.
        let mut next = Some(0);
        while let Some(&item) = items.peek() {
            if !is_designated(item) {
                let index = next.filter(|index| *index < members.len()).ok_or(UNUSUAL)?;
                members[index].fill(&mut values[index], &mut items)?;
                next = Some(index + 1);
                continue;
            }
            items.next();
            let mut path = item.children();
            let initializer = path.pop().ok_or(UNUSUAL)?;
            let index = position(&members, path[0]).ok_or(UNUSUAL)?;
            let (mut object, mut value) = (members[index], &mut values[index]);
            for (before, &designator) in path.iter().zip(&path[1..]) {
                // libclang shows the range `[a ... b]` just as it shows `[a][b]`.
                let may_be_a_range =
                    ![*before, designator].iter().any(|step| step.kind() == CXCursor_MemberRef);
                let (Some(members), Literal::List(values), false) =
                    (object.members(), value, may_be_a_range)
                else {
                    return Err(UNUSUAL.into());
                };
                let index = position(&members, designator).ok_or(UNUSUAL)?;
                (object, value) = (members[index], &mut values[index]);
            }
            object.fill(value, &mut vec![initializer].into_iter().peekable())?;
            let inner = unwrapped(initializer);
            let is_whole = object.members().is_none()
                || inner.kind() == CXCursor_InitListExpr
                || object.text_element(inner).is_some();
            next = (path.len() == 1 && is_whole).then_some(index + 1);
        }
        Ok(())
    }

    fn scalar(self, item: Cursor) -> Result<Literal, String> {
        if matches!(self.ty, Type::Pointer { .. } | Type::Callback { .. }) {
            return self.pointer(item).ok_or_else(|| "it holds an address".into());
        }
        let value = item.evaluate().filter(|_| !reads_an_aggregate(item));
        let integer =
            match (value.ok_or("it holds a value that the compiler cannot give")?, self.ty) {
                (Literal::Float(number), Type::F32) if !number.is_nan() => {
                    return float((number as f32).into());
                }
                (Literal::Float(number), Type::F32 | Type::F64) => return float(number),
                (Literal::Int(number), Type::F32) => return float((number as f32).into()),
                (Literal::Int(number), Type::F64) => return float(number as f64),
                (Literal::Float(number), Type::Bool) => (number != 0.0).into(),
                (Literal::Int(number), Type::Bool) => (number != 0).into(),
                (Literal::Float(number), _) => number as i128,
                (Literal::Int(number), _) => number,
                _ => return Err(UNUSUAL.into()),
            };
        let int = self.header.integer(self.ty).ok_or(UNUSUAL)?;
        let bits = self.bit_width.map_or(int.bits(), |bits| bits as u32);
        Ok(Literal::Int(Int::new(int.is_signed, bits).wrap(integer)))
    }

    /// A null pointer, or a string.
    fn pointer(self, mut item: Cursor) -> Option<Literal> {
        while [CXCursor_CStyleCastExpr, CXCursor_ParenExpr, CXCursor_UnexposedExpr]
            .contains(&item.kind())
        {
            item = item.children().pop()?;
        }
        match item.kind() {
            CXCursor_StringLiteral if *self.header.pointee(self.ty)?.0 == Type::Char => {
                let units = strings::units(item)
                    .filter(|_| item.ty().canonical().element().size() == Some(1))?;
                strings::plain_text(&units)
                    .filter(|text| text.len() + 1 == units.len())
                    .map(Literal::Text)
            }
            CXCursor_GNUNullExpr | CXCursor_CXXNullPtrLiteralExpr => Some(Literal::Int(0)),
            _ => item.evaluate().filter(|value| *value == Literal::Int(0)),
        }
    }
}

/// The member that `.name` or `[index]` stands for.
fn position(members: &[Object], designator: Cursor) -> Option<usize> {
    if designator.kind() == CXCursor_MemberRef {
        return members.iter().position(|member| member.name == designator.spelling());
    }
    let Literal::Int(index) = designator.evaluate()? else { return None };
    usize::try_from(index).ok().filter(|index| *index < members.len())
}

/// libclang has no kind of cursor for `.name = value`, and shows it as an expression without a type.
fn is_designated(item: Cursor) -> bool {
    item.kind() == CXCursor_UnexposedExpr
        && item.ty().kind() == CXType_Void
        && item.children().len() > 1
}

/// The braces or the string within parentheses, implicit casts and a compound literal.
fn unwrapped(mut item: Cursor) -> Cursor {
    while [CXCursor_ParenExpr, CXCursor_UnexposedExpr, CXCursor_CompoundLiteralExpr]
        .contains(&item.kind())
        && let Some(inner) = item.children().pop()
    {
        item = inner;
    }
    item
}

/// Whether an expression reads from a constant struct or array, which only newer versions of
/// libclang can evaluate.
pub fn reads_an_aggregate(expression: Cursor) -> bool {
    let mut pending = vec![expression];
    while let Some(cursor) = pending.pop() {
        match cursor.kind() {
            CXCursor_DeclRefExpr if super::ctypes::is_aggregate(cursor.ty()) => return true,
            // This is `sizeof` or its kin, which read nothing.
            CXCursor_UnaryExpr => {}
            _ => pending.extend(cursor.children()),
        }
    }
    false
}
