//! Finds which C types the rules make handles, and what their destructors need.

use super::context::Context;
use super::safe_type::{Class, Named, SafeType};
use super::storage::HandleRole;
use crate::model::{Header, Int, Param, Type, TypeKind};
use crate::plan::symbols;
use crate::release::ReleaseId;
use crate::rules::{Ownership, Setting, Switch};

/// A type that the rules make a handle.
pub struct HandleType {
    pub named: Named,
    /// The integer in which the safe crate keeps it.
    pub holder: Int,
    pub destructor: Option<String>,
}

impl HandleType {
    /// Who releases one that C gives, if its rule has this `borrowed` key.
    pub fn role(&self, borrowed: &Switch) -> HandleRole {
        let is_new = self.destructor.is_some() && !borrowed.apply_switch();
        if is_new { HandleRole::New } else { HandleRole::Existing }
    }
}

/// The integer that is a struct's only field, or that holds the pointer which is. Every target
/// passes such a struct as it passes that integer.
fn only_word(header: &Header, ty: &Type) -> Option<Int> {
    let record = header.record(ty).filter(|record| !record.is_union)?;
    let [field] = &record.fields[..] else { return None };
    let int = header.pointee(&field.ty).map(|_| Int::ADDRESS).or(header.integer(&field.ty))?;
    let is_whole = field.bit_width.is_none() && record.layout.size * 8 == u64::from(int.bits());
    (is_whole && [32, 64].contains(&int.bits())).then_some(int)
}

fn is_opaque(header: &Header, ty: &Type) -> bool {
    header.kind_of(header.resolve(ty)) == Some(&TypeKind::Incomplete)
}

impl Context<'_> {
    /// The handle that `whole` is: through typedefs, as a pointer to a struct, or as a struct of
    /// one word.
    pub fn handle<'h>(self, header: &'h Header, whole: &'h Type) -> Option<HandleType> {
        let is_pointed_to = |ty| {
            is_opaque(header, ty)
                || (header.record(ty).is_some() && only_word(header, ty).is_none())
        };
        let next = |ty: &&'h Type| match (ty, header.kind_of(ty)) {
            (Type::Pointer { to, .. }, _) if is_pointed_to(to) => Some(&**to),
            (_, Some(TypeKind::Alias(target))) => Some(target),
            _ => None,
        };
        let stated = std::iter::successors(Some(whole), next).find_map(|ty| {
            let Type::Named(c_name) = ty else { return None };
            let ownership = &self.rules.for_type(c_name)?.ownership;
            let is_struct = header.record(ty).is_some();
            let ownership = if is_struct { ownership.unless_format_1() } else { ownership.clone() };
            ownership.is_set().then(|| (c_name.clone(), ownership))
        });
        let (c_name, ownership) = stated.or_else(|| self.handle_of_same_type(header, whole))?;
        let holder = (header.pointee(whole).map(|_| Int::ADDRESS))
            .or(header.integer(whole))
            .or_else(|| only_word(header, whole))?;
        let (class, destructor) = match ownership.apply()? {
            Ownership::Destructor(function) => (Class::Handle, Some(function.value.clone())),
            Ownership::Borrowed => (Class::Handle, None),
            Ownership::Shared => (Class::Shared, None),
            Ownership::HandWritten => (Class::HandWritten, None),
        };
        Some(HandleType { named: self.named(&c_name, class).ok()?, holder, destructor })
    }

    /// The one handle that points to the same opaque struct as `ty`. To C they are one type.
    fn handle_of_same_type(
        self,
        header: &Header,
        ty: &Type,
    ) -> Option<(String, Setting<Ownership>)> {
        let (target, _) = header.pointee(ty).filter(|(target, _)| is_opaque(header, target))?;
        let is_same = |name: &str| {
            let named = Type::Named(name.into());
            header.pointee(&named).map_or(header.resolve(&named), |(own, _)| own) == target
        };
        let handles = self.rules.types.values().filter(|rule| rule.ownership.is_set());
        let mut same = handles.filter(|rule| rule.names().any(|name| is_same(name)));
        let only = same.next().filter(|_| same.next().is_none())?;
        Some((only.key.value.clone(), only.ownership.clone()))
    }

    /// Like [`Self::handle`], for the type `c_name` or a pointer to it.
    pub fn handle_named(self, header: &Header, c_name: &str) -> Option<HandleType> {
        let own = Type::Named(c_name.into());
        let pointer = Type::Pointer { to: Box::new(own.clone()), is_const: false };
        self.handle(header, &own).or_else(|| self.handle(header, &pointer))
    }

    /// The other handle or device that the destructor of `child` takes in this release.
    pub fn parent_of(self, child: &Named, release: ReleaseId) -> Option<SafeType> {
        let name = self.rules.types.get(&child.key)?.destructor()?;
        let declaration = symbols::declaration(self.history, name, release)?;
        let rule = self.rules.functions.get(&name.value);
        let parent = |param: &Param| {
            let key = rule.map_or(&*param.name, |rule| rule.params.canonical(&param.name));
            let mut devices = self.api.device.iter().flat_map(|device| &device.params);
            match self.handle(declaration.header, &param.ty) {
                Some(handle) => (handle.named != *child).then_some(SafeType::Named(handle.named)),
                None => devices.any(|listed| listed.value == key).then_some(SafeType::Device),
            }
        };
        declaration.function.params.iter().find_map(parent)
    }
}
