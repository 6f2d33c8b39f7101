//! A callee is one of a function's symbols in one release, with the shapes of its parameters.

use heck::ToSnakeCase;

use super::call::ArgumentIndex;
use super::classify::{Classified, ShapedParam};
use super::context::Context;
use super::interface::{ApiValue, RETURNED, Receiver};
use super::presets::Preset;
use super::returned::Returned;
use super::roles::{ParamClassifier, RuledParam};
use super::shapes::Shape;
use super::shapes::param_shape::{Found, Memory};
use super::storage::StoredValue;
use super::values::ValueTyper;
use super::{manual, renames};
use crate::history::abi::Declaration;
use crate::model::{Function, Param};
use crate::names::rust_name;
use crate::plan::symbols::Candidate;
use crate::release::ReleaseId;
use crate::rules::{FunctionRule, MemberRule, ParamRule};

/// Locals, constants and functions that a wrapper's body uses.
pub const RESERVED_LOCALS: &[&str] = &[
    "call",
    "signature",
    "outcome",
    "at",
    "since",
    "until",
    "between",
    "only",
    "ptr",
    "ANY_LENGTH",
    RETURNED,
];

/// Which symbol, in which release.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CalleeId {
    /// A position among the function's candidate symbols.
    pub candidate: usize,
    pub release: ReleaseId,
}

pub struct Callee<'a> {
    pub id: CalleeId,
    pub declaration: Declaration<'a>,
    pub receiver: Receiver,
    pub params: Vec<CalleeParam>,
    pub returned: Returned,
}

pub struct CalleeParam {
    /// Its name in the safe crate. A wrapper's inputs and results are matched with it by this.
    pub name: String,
    /// Its name in the rules.
    pub key: String,
    pub rule: ParamRule,
    pub found: Found<Shape>,
    /// The parameter that holds its length, if it is an array that has one.
    pub length: Option<ArgumentIndex>,
    pub presets: Vec<Preset>,
}

impl<'a> Callee<'a> {
    /// `model` is the declaration from which the wrapper takes its names.
    pub fn new(
        context: Context<'a>,
        name: &str,
        rule: Option<&FunctionRule>,
        candidates: &[Candidate<'a>],
        id: CalleeId,
        model: &Function,
    ) -> Result<Self, String> {
        let declared = candidates[id.candidate].signatures[&id.release];
        let (source, declaration) = (declared.source, declared.declaration);
        let Declaration { header, function } = declaration;
        // Fields and enum values are read as the loaded release has them.
        let origin = |name, release| context.history.types.origin(name, release);
        let differs = |name| origin(name, source) != origin(name, id.release);
        if source != id.release && header.reached_from(function.parts()).into_iter().any(differs) {
            return Err("its signature is taken from a release with other types".into());
        }

        let named = if renames::are_aligned(function, model) { model } else { function };
        let rule_for =
            |name: &str| rule.map(|rule| rule.params.rule(name, id.release)).unwrap_or_default();
        // A rule for the name that a parameter has here comes before one for its name in `model`.
        let ruled = |(own, in_model): (&Param, &Param)| {
            let key = rule.map_or(&*in_model.name, |rule| rule.params.canonical(&in_model.name));
            let of_key = rule_for(key);
            let rule = ParamRule { name: of_key.name.clone(), ..rule_for(&own.name).or(&of_key) };
            RuledParam { key: key.into(), rule }
        };
        let ruled: Vec<_> = function.params.iter().zip(&named.params).map(ruled).collect();
        let typer = ValueTyper { context, release: source };
        let Classified { receiver, params, returned } =
            ParamClassifier { typer, name, function, rule, params: &ruled }.classify()?;

        let param = |(RuledParam { key, rule }, ShapedParam { found, length, presets })| {
            let name = rule
                .name
                .peek()
                .map_or_else(|| rust_name(&key.to_snake_case()), |name| name.value.clone());
            let name = if RESERVED_LOCALS.contains(&&*name) { name + "_" } else { name };
            CalleeParam { name, key, rule, found, length, presets }
        };
        let params = ruled.into_iter().zip(params).map(param).collect();
        Ok(Self { id, declaration, receiver, params, returned })
    }

    pub fn param(&self, name: &str) -> Option<&CalleeParam> {
        self.params.iter().find(|param| param.name == name)
    }

    /// In C's order, except that those with `first` lead.
    pub fn inputs(&self) -> Vec<ApiValue> {
        let mut inputs: Vec<_> =
            self.params.iter().filter(|param| param.found.input.is_some()).collect();
        let leads = |param: &&CalleeParam| param.rule.first.is_set();
        for (index, param) in inputs.iter().enumerate() {
            // Without the key it would follow the earlier inputs, and the later ones that lead.
            let would_move =
                !inputs[..index].iter().all(leads) || inputs[index + 1..].iter().any(leads);
            param.rule.first.apply_if(|()| would_move);
        }
        inputs.sort_by_key(|param| !leads(param));
        inputs
            .into_iter()
            .filter_map(|param| Some(param.api_value(param.found.input.as_ref()?)))
            .collect()
    }

    pub fn outputs(&self) -> Vec<ApiValue> {
        let written = self
            .params
            .iter()
            .filter_map(|param| Some(param.api_value(param.found.output.as_ref()?)));
        let returned = self.returned.ty.clone().map(|ty| ApiValue {
            name: RETURNED.into(),
            key: RETURNED.into(),
            ty,
            doc: Default::default(),
            if_absent: Default::default(),
        });
        written.chain(returned).collect()
    }

    /// What a raw pointer points to is built by hand, and so is right for one layout only.
    pub fn suits_hand_written_code(&self, context: Context, rule: &FunctionRule) -> bool {
        let params = self.declaration.function.params.iter().zip(&self.params);
        let mut raw =
            params.filter(|(_, param)| param.found.shape.memory() == Memory::CallerProvided);
        raw.all(|(declared, _)| manual::can_take_address(context, rule, self.declaration, declared))
    }

    /// Whether one piece of code can call both, given a table of each one's layouts.
    pub fn is_called_like(&self, other: &Self) -> bool {
        let is_alike = |(a, b): (&CalleeParam, &CalleeParam)| {
            (&a.name, &a.found.shape, a.found.is_indirect)
                == (&b.name, &b.found.shape, b.found.is_indirect)
        };
        self.returned.how == other.returned.how
            && self.params.len() == other.params.len()
            && self.params.iter().zip(&other.params).all(is_alike)
    }

    /// Whether C also spells their types alike.
    pub fn is_declared_like(&self, other: &Self) -> bool {
        self.is_called_like(other)
            && self.declaration.function.parts() == other.declaration.function.parts()
    }
}

impl CalleeParam {
    fn api_value(&self, value: &StoredValue) -> ApiValue {
        ApiValue {
            name: self.name.clone(),
            key: self.key.clone(),
            ty: value.ty.clone(),
            doc: self.rule.doc.clone(),
            if_absent: self.rule.if_absent.clone(),
        }
    }
}
