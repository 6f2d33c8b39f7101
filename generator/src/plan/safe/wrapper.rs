//! One safe method for a function, over all its releases and candidate symbols.

use std::collections::BTreeSet;

use super::call::Arm;
use super::context::Context;
use super::guards::{self, Guard};
use super::interface::{Generic, Interface};
use super::layers::Layers;
use super::locking::{self, Locking};
use super::served::ServedCallees;
use super::shapes::param_shape::Memory;
use super::{arms, result_checks};
use crate::problem::Problem;
use crate::release::ReleaseSet;
use crate::rules::{Exposure, Needs, Text};

pub struct Wrapper {
    pub function: String,
    /// That, and the other declared functions that it may call.
    pub c_names: BTreeSet<String>,
    pub name: Text,
    pub doc: Option<String>,
    pub is_public: bool,
    /// Its caller provides memory that C uses.
    pub has_address: bool,
    /// What else its caller must see to.
    pub contract: Option<String>,
    pub module: Option<String>,
    pub generics: Vec<Generic>,
    pub interface: Interface,
    /// The method that must succeed first.
    pub requires: Option<String>,
    pub locking: Locking,
    pub guards: Vec<Guard>,
    pub needs: Option<Needs>,
    /// In the order in which they are tried.
    pub arms: Vec<Arm>,
    pub layers: Layers,
    /// The patterns for all files of its device that it may read.
    pub files: Vec<Text>,
    /// Some input or result is a text that is compared with the rules' `blanks`.
    pub uses_blanks: bool,
    pub releases: ReleaseSet,
    /// Releases that have the function with a signature that the wrapper does not serve.
    pub refused: ReleaseSet,
}

impl Wrapper {
    pub fn is_unsafe(&self) -> bool {
        self.has_address || self.contract.is_some()
    }
}

pub fn plan(context: Context, function: &Text, name: &Text) -> Result<Wrapper, Problem> {
    let served = ServedCallees::of(context, function)?;
    let (rule, releases) = (served.rule, served.releases());
    let is_public = rule.is_some_and(|rule| matches!(rule.exposure, Exposure::Wrapped { .. }));
    let params = || served.callees.iter().flat_map(|callee| &callee.params);
    let has_address = params().any(|param| param.found.shape.memory() == Memory::CallerProvided);
    if is_public && has_address {
        return Err(served.problem("takes a raw pointer", "make it `manual`"));
    }
    let (guards, locking) = (guards::plan(&served)?, locking::plan(&served)?);
    let checks = result_checks::plan(&served)?;
    let confirming =
        checks.iter().flat_map(|check| &check.confirm).flat_map(|confirm| &confirm.reads);
    let files: Vec<_> = locking.files().chain(confirming).cloned().collect();
    let has_folder = served.interface.receiver.is_device() && context.api.folders.is_some();
    if let Some(file) = files.first().filter(|_| !has_folder) {
        let problem = file.problem("`reads` is for a method of a device, or of a `shared` handle");
        return Err(problem.help("its folder must be known, from [api.folders]"));
    }
    let layers = Layers::of(&served, has_address);
    for value in served.interface.inputs.iter().chain(&served.interface.outputs) {
        value.doc.apply();
    }
    // A destructor has no `name`, and goes in its handle's file.
    let module = rule.and_then(|rule| rule.module.apply_if(|_| rule.name().is_some()));
    let requires = rule.and_then(|rule| rule.requires.as_ref());
    let mut wrapper = Wrapper {
        function: function.value.clone(),
        c_names: served.c_names(),
        name: name.clone(),
        doc: rule.and_then(|rule| rule.doc.apply()).map(|doc| doc.value.clone()),
        is_public,
        has_address,
        contract: rule
            .and_then(|rule| rule.contract.apply_if(|_| is_public))
            .map(|text| text.value.clone()),
        module: module.map(|name| name.value.clone()),
        generics: served.interface.generics(),
        requires: requires.map(|name| required_method(context, name)).transpose()?,
        locking,
        guards,
        needs: rule.and_then(|rule| rule.needs.apply().cloned()),
        arms: arms::plan(&served, &checks, name)?,
        layers,
        files,
        uses_blanks: params()
            .flat_map(|param| param.found.input.iter().chain(&param.found.output))
            .any(|value| value.storage.missing.blank),
        releases,
        refused: served.refused,
        interface: served.interface,
    };
    if let Some(adoption) = &wrapper.layers.adoption {
        wrapper.interface.outputs[0].ty = adoption.handles.clone();
    }
    Ok(wrapper)
}

/// `requires` names a C function, whose wrapper is meant, or else a hand-written method.
fn required_method(context: Context, name: &Text) -> Result<String, Problem> {
    let Some(function) = context.rules.functions.get(&name.value) else {
        return Ok(name.value.clone());
    };
    let method = function.name().map(|method| method.value.clone());
    method.ok_or_else(|| name.problem(format!("`{}` has no wrapper", &**name)))
}
