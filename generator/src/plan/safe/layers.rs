//! The hand-written methods that the rules put around a wrapper's call.

use super::interface::Receiver;
use super::safe_type::{Class, SafeType};
use super::served::ServedCallees;
use crate::model::Type;
use crate::plan::symbols;
use crate::release::ReleaseSet;
use crate::rules::{Correction, Setting, Text};

/// In the order in which a call meets them.
#[derive(Default)]
pub struct Layers {
    pub checks: Vec<MethodCall>,
    /// The receiver's method that makes the call, which it is given as a closure.
    pub through: Option<Text>,
    pub corrections: Vec<MethodCall>,
    pub adoption: Option<Adoption>,
}

/// A hand-written method that gets a wrapper's inputs.
pub struct MethodCall {
    pub method: Text,
    /// `None` if it is for every release that the wrapper serves.
    pub only_in: Option<ReleaseSet>,
}

/// Turns the numbers that C gives into hand-written handles.
pub struct Adoption {
    pub method: Text,
    /// The result's type before that, and after it.
    pub numbers: SafeType,
    pub handles: SafeType,
}

impl Layers {
    /// `has_address` says that the wrapper's caller provides memory, which cannot be copied.
    pub fn of(served: &ServedCallees, has_address: bool) -> Self {
        let Some(rule) = served.rule else { return Self::default() };
        Self {
            checks: calls(served, &rule.checks),
            through: through(served).filter(|_| !has_address),
            corrections: calls(served, &rule.corrections),
            adoption: adoption(served, &rule.adopt),
        }
    }

    /// Whether the wrapper gets a private `uncorrected_` method.
    pub fn is_corrected(&self) -> bool {
        !self.corrections.is_empty() || self.adoption.is_some()
    }

    /// Whether the C call is in a private method, and not in the wrapper itself.
    pub fn has_inner_method(&self) -> bool {
        self.is_corrected() || self.through.is_some()
    }

    pub fn methods(&self) -> impl Iterator<Item = &Text> {
        let called = self.checks.iter().chain(&self.corrections).map(|call| &call.method);
        called.chain(&self.through).chain(self.adoption.iter().map(|adoption| &adoption.method))
    }
}

fn calls(served: &ServedCallees, stated: &Setting<Vec<Correction>>) -> Vec<MethodCall> {
    let releases = served.releases();
    stated.apply_if(|all| all.iter().all(|rule| !rule.releases.is_disjoint(&releases)));
    let call = |rule: &Correction| MethodCall {
        method: rule.method.clone(),
        only_in: (!releases.is_subset(&rule.releases)).then(|| rule.releases.clone()),
    };
    stated.peek().into_iter().flatten().map(call).collect()
}

/// The closure owns a copy of each input, so a wrapper that takes a closure or a path has none.
fn through(served: &ServedCallees) -> Option<Text> {
    let Receiver::Handle(handle) = &served.interface.receiver else { return None };
    let can_be_copied = served
        .interface
        .inputs
        .iter()
        .all(|input| !matches!(input.ty, SafeType::Closure { .. } | SafeType::Generic { .. }));
    let rule = served.context.rules.types.get(&handle.key)?;
    rule.through.apply_if(|_| handle.class == Class::HandWritten && can_be_copied).cloned()
}

fn adoption(served: &ServedCallees, method: &Setting<Text>) -> Option<Adoption> {
    method.peek()?;
    let ([only], context) = (&served.interface.outputs[..], served.context) else { return None };
    let release = served.releases().into_iter().rfind(|release| context.is_reviewed(*release))?;
    let declared = symbols::declaration(context.history, &served.function, release)?;
    let params = &served.rule?.params;
    let param =
        declared.function.params.iter().find(|param| params.canonical(&param.name) == only.key)?;
    let Type::Pointer { to, .. } = declared.header.resolve(&param.ty) else {
        return None;
    };
    let handle = context.handle(declared.header, to)?.named;
    let is_number = matches!(only.ty.innermost(), SafeType::Int(_));
    let method = method.apply_if(|_| handle.class == Class::HandWritten && is_number)?.clone();
    let handles = only.ty.map_innermost(|_| SafeType::Named(handle));
    Some(Adoption { method, numbers: only.ty.clone(), handles })
}
