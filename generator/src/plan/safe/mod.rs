//! Plans a safe crate: its wrappers, its types, and the calls that it makes by itself.
//!
//! Its names and types come from the reviewed releases alone, so that a new header cannot change
//! them. Where things are in memory comes from every release.
//!
//! A wrapper is planned in this order. `classify` gives each parameter of one declaration one of
//! the `shapes`. `served` finds the signature that fits the most releases. `arms` groups those
//! releases by how they are called, and `arm` turns each group into the steps of `call`.
//! `wrapper` adds the locks and guards.

mod alignment;
mod answerable;
mod arm;
mod arms;
pub mod call;
mod callee;
mod classify;
mod conditions;
mod context;
pub mod definition;
mod enums;
pub mod fakes;
mod faking;
mod guards;
mod hand_written;
mod handles;
mod hooks;
pub mod interface;
pub mod layers;
mod lineage;
mod locals;
pub mod locking;
mod manual;
mod names;
mod nested;
mod presets;
mod queries;
mod references;
mod renames;
mod result_checks;
mod returned;
mod roles;
mod safe_type;
mod served;
mod shapes;
mod statuses;
pub mod storage;
mod struct_history;
mod struct_inputs;
mod structs;
mod topics;
mod traits;
mod types;
mod unions;
mod values;
mod wrapper;

use std::collections::BTreeSet;

use super::symbols::Signature;
use crate::hand_written::HandWritten;
use crate::history::History;
use crate::problem::Problems;
use crate::rules::{Api, FunctionRule, Rules};
pub use conditions::OneOf;
use context::Context;
pub use context::default_name;
use definition::{Definition, SafeTypeDef};
pub use enums::{Flag, SafeVariant};
pub use guards::Guard;
use hand_written::HandWrittenNames;
pub use hooks::Hooks;
use interface::{Interface, Receiver};
pub use manual::TypedCall;
pub use names::{RUNTIME_IMPORTS, reserved_methods, reserved_types};
pub use safe_type::SafeType;
pub use shapes::keys as shape_keys;
pub use statuses::{StatusRow, Statuses};
pub use topics::{Topic, rank as topic_rank};
use traits::TraitGaps;
pub use wrapper::Wrapper;

pub struct SafeCrate<'a> {
    pub api: &'a Api,
    pub wrappers: Vec<Wrapper>,
    pub typed_calls: Vec<TypedCall<'a>>,
    pub hooks: Hooks,
    pub statuses: Statuses,
    pub types: Vec<SafeTypeDef>,
    pub traits: TraitGaps,
    pub fake: fakes::FakePlan,
    /// In the order in which rustdoc is to show them.
    pub topics: Vec<Topic>,
    pub signatures: Vec<Signature>,
    /// The texts that mean "no value", if any text is compared with them.
    pub blanks: Option<&'a [String]>,
    pub hand_written: HandWrittenNames,
    /// The `manual` functions that a hand-written module does wrap.
    pub implemented_by_hand: BTreeSet<&'a str>,
    /// The handles that the rules declare and no wrapper uses yet.
    pub idle_handles: Vec<String>,
}

impl SafeCrate<'_> {
    /// As Rust writes it.
    pub fn spell(&self, ty: &SafeType) -> String {
        ty.spell(self.spell_receiver(&Receiver::Device))
    }

    pub fn spell_receiver<'s>(&'s self, receiver: &'s Receiver) -> &'s str {
        names::of_receiver(self.api, receiver)
    }

    /// The type that a wrapper gives when it succeeds.
    pub fn spell_result(&self, interface: &Interface) -> String {
        interface.spell_result(self.spell_receiver(&Receiver::Device))
    }

    /// Such as `Device::name`.
    pub fn path_of(&self, wrapper: &Wrapper) -> String {
        format!("{}::{}", self.spell_receiver(&wrapper.interface.receiver), &*wrapper.name)
    }

    /// The flag set of the enum `name`, if the crate has one and no module converts between them.
    pub fn set_of(&self, name: &str) -> Option<&SafeTypeDef> {
        let own = self.types.iter().find(|ty| ty.name.value == name && ty.is_public)?;
        let is_set = |ty: &&SafeTypeDef| matches!(ty.definition, Definition::Flags(_));
        let set = self.types.iter().filter(is_set).find(|set| set.key == own.key);
        let has_own_conversion = |set: &SafeTypeDef| {
            ["From", "TryFrom"]
                .iter()
                .any(|kind| self.hand_written.implements(name, &format!("{kind}<{}>", &*set.name)))
        };
        set.filter(|set| {
            matches!(own.definition, Definition::Enum { .. }) && !has_own_conversion(set)
        })
    }

    /// The name of the session's builder.
    pub fn builder(&self) -> String {
        names::of_builder(self.api, &self.wrappers, &self.types, &self.hand_written.declared)
    }

    /// Whether a rule or a hand-written module gives the type `owner` this method.
    pub fn has_method(&self, owner: &str, name: &str) -> bool {
        let is_it = |wrapper: &Wrapper| {
            wrapper.name.value == name && self.spell_receiver(&wrapper.interface.receiver) == owner
        };
        self.wrappers.iter().any(is_it) || self.hand_written.has_method(owner, name)
    }
}

pub fn plan<'a>(
    history: &'a History,
    rules: &'a Rules,
    api: &'a Api,
    hand_written: &HandWritten,
) -> Result<SafeCrate<'a>, Problems> {
    let context = Context::new(history, rules, api);
    let mut problems = Problems::default();
    let statuses = problems.take(statuses::plan(context));
    let wrappers = wrappers(context, &mut problems);
    let hooks = problems.take(hooks::plan(context, &wrappers));
    let types = problems.take(types::plan(context, &wrappers));
    let (Some(statuses), Some(hooks), Some(types)) = (statuses, hooks, types) else {
        return Err(problems);
    };
    let hand_written = HandWrittenNames::of(hand_written);
    names::check(api, &wrappers, &types, &hand_written.declared, &mut problems);
    references::check(context, &wrappers, &hand_written, &mut problems);

    let topics = topics::plan(api, &wrappers, &hand_written, &mut problems);

    let functions = || rules.functions.values();
    let typed_calls: Vec<_> =
        functions().filter_map(|rule| manual::typed_call(context, rule)).collect();
    let implemented =
        functions().filter(|rule| manual::is_implemented(context, rule, &hand_written));
    let mut places = types.iter().flat_map(SafeTypeDef::places).flatten();
    let has_blanks = places.any(|place| place.storage.missing.blank)
        || wrappers.iter().any(|wrapper| wrapper.uses_blanks);
    problems.or(SafeCrate {
        api,
        signatures: signatures(&wrappers, &types, &hooks, &typed_calls),
        blanks: has_blanks.then(|| api.blanks.apply().map_or(&[][..], Vec::as_slice)),
        implemented_by_hand: implemented.map(|rule| &*rule.key).collect(),
        traits: TraitGaps::of(&wrappers, &types, &hand_written),
        fake: faking::plan(api, &wrappers, &types, &hand_written),
        topics,
        idle_handles: types::idle_handles(context, &types),
        wrappers,
        typed_calls,
        hooks,
        statuses,
        types,
        hand_written,
    })
}

/// The one check of [`plan`] that is still meaningful while the rules have other problems.
pub fn check_method_names(history: &History, rules: &Rules, api: &Api) -> Result<(), Problems> {
    let wrappers = wrappers(Context::new(history, rules, api), &mut Problems::default());
    let mut problems = Problems::default();
    names::check(api, &wrappers, &[], &[], &mut problems);
    problems.or(())
}

fn wrappers(context: Context, problems: &mut Problems) -> Vec<Wrapper> {
    let wrapper =
        |rule: &FunctionRule| problems.take(wrapper::plan(context, &rule.key, rule.name()?));
    context.rules.functions.values().filter_map(wrapper).collect()
}

/// The crate's table of signatures, with a row for each way in which it calls a C function.
fn signatures(
    wrappers: &[Wrapper],
    types: &[SafeTypeDef],
    hooks: &Hooks,
    typed_calls: &[TypedCall],
) -> Vec<Signature> {
    let methods = wrappers.iter().chain(types.iter().filter_map(SafeTypeDef::destructor));
    let of_session = hooks.init.iter().chain(&hooks.shutdown).map(|hook| &hook.arm);
    let arms = methods.flat_map(|wrapper| &wrapper.arms).chain(of_session);
    let mut all: Vec<_> = (typed_calls.iter().map(|call| &call.signature))
        .chain(arms.map(|arm| &arm.signature))
        .chain(hooks.describe.iter().map(|describe| &describe.signature))
        .cloned()
        .collect();
    all.sort_by(|a, b| a.key.cmp(&b.key));
    all.dedup_by(|a, b| a.key == b.key);
    all
}
