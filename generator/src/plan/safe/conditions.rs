//! Conditions on an enum input, and values that are read differently while a condition holds.

use super::context::Context;
use super::enums;
use super::interface::{InputIndex, Interface};
use super::safe_type::{Class, Named, SafeType};
use super::storage::{self, Places};
use crate::problem::Problem;
use crate::release::ReleaseId;
use crate::rules::{ArgumentTest, Text, When};

/// An enum input is one of these variants.
#[derive(Clone, PartialEq)]
pub struct OneOf {
    pub input: InputIndex,
    pub ty: String,
    pub variants: Vec<String>,
}

impl OneOf {
    /// `None` if there is no such input, or it is no enum. `values` are C's names.
    pub fn new(
        context: Context,
        interface: &Interface,
        input: Option<InputIndex>,
        values: &[Text],
    ) -> Result<Option<Self>, Problem> {
        let (Some(input), Some(blamed)) = (input, values.first()) else { return Ok(None) };
        let SafeType::Named(Named { class: Class::Enum, key, rust }) = &interface.input(input).ty
        else {
            return Ok(None);
        };
        let all = enums::variants(context, key, blamed)?;
        let variant = |wanted: &Text| enums::find(&all, wanted).map(|variant| variant.name.clone());
        let variants = values.iter().map(variant).collect::<Result<_, _>>()?;
        Ok(Some(Self { input, ty: rust.clone(), variants }))
    }

    /// The condition that a `when` or `unless` states.
    pub fn of_test(
        context: Context,
        interface: &Interface,
        test: &ArgumentTest,
    ) -> Result<Self, Problem> {
        let input = interface.find_input(|input| input.key == test.param.value);
        Self::new(context, interface, input, &test.values)?
            .ok_or_else(|| test.param.problem("`param` must name an input that is an enum"))
    }
}

/// The places of a value of type `ty` while the test of its `when` holds. `when` gives the rule for
/// each release, and a release that has none keeps its `usual` place.
pub fn places_when<Test>(
    usual: &Places,
    ty: &SafeType,
    when: impl Fn(ReleaseId) -> Option<When<Test>>,
) -> Result<Places, Problem> {
    let mut by_release = Vec::new();
    for place in usual {
        for &release in &place.releases {
            let (mut storage, rule) = (place.storage, when(release));
            if let Some(unit) = rule.as_ref().and_then(|rule| rule.unit.as_ref()) {
                if *ty.innermost() != SafeType::Unit(unit.value.rust_type) {
                    let message = "the `unit` under `when` must measure what the usual `unit` does";
                    return Err(unit.problem(message));
                }
                storage.factor = unit.value.factor;
            }
            storage.missing =
                rule.as_ref().and_then(|rule| rule.missing).unwrap_or(storage.missing);
            if rule.is_none_or(|rule| rule.skip.is_none()) {
                by_release.push((release, storage));
            }
        }
    }
    Ok(storage::places(by_release))
}
