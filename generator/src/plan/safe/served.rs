//! Chooses the callees that one wrapper serves, and the signature that fits them all.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::callee::{Callee, CalleeId};
use super::context::Context;
use super::interface::{ApiValue, Interface};
use super::renames;
use super::returned::Returns;
use super::safe_type::SafeType;
use crate::plan::symbols::{self, Candidate};
use crate::problem::Problem;
use crate::release::ReleaseSet;
use crate::rules::{FunctionRule, IfAbsent, Text};

pub struct ServedCallees<'a> {
    /// The context in which the function's own releases are judged.
    pub context: Context<'a>,
    pub function: Text,
    pub rule: Option<&'a FunctionRule>,
    pub candidates: Vec<Candidate<'a>>,
    /// In the order of their symbols, and then of their releases.
    pub callees: Vec<Callee<'a>>,
    pub interface: Interface,
    /// Releases that have the function with a signature that the wrapper does not serve.
    pub refused: ReleaseSet,
}

impl<'a> ServedCallees<'a> {
    pub fn of(context: Context<'a>, function: &Text) -> Result<Self, Problem> {
        let rule = context.rules.functions.get(&function.value);
        let candidates = symbols::candidates(context.history, context.rules, function);
        let ids = in_scope(&candidates, rule);
        let declared =
            |id: &CalleeId| candidates[id.candidate].signatures[&id.release].declaration.function;

        // The newest reviewed release decides what the wrapper looks like. Others fit or are refused.
        let context = context.reviewing(ids.iter().map(|id| id.release));
        let mut reviewed = ids.iter().filter(|id| context.is_reviewed(id.release));
        let newest = reviewed.clone().min_by_key(|id| (Reverse(id.release), id.candidate));
        let newest = *newest.ok_or_else(|| {
            function.problem(format!("`{}` is in none of its rule's releases", &**function))
        })?;
        let model = declared(&newest);
        if let Some(rule) = rule {
            reviewed.try_for_each(|id| {
                renames::check(context, rule, declared(id), newest.release, model)
            })?;
        }
        let callee = |id| Callee::new(context, function, rule, &candidates, id, model);
        let primary = callee(newest).map_err(|reason| {
            let problem =
                function.problem(format!("`{}` cannot be wrapped: {reason}", &**function));
            problem.help("add a rule for that, or make the function `manual`")
        })?;
        let mut interface = Interface {
            receiver: primary.receiver.clone(),
            inputs: primary.inputs(),
            outputs: primary.outputs(),
            result_struct: rule.and_then(|rule| rule.returns.apply().cloned()),
            asks_support: rule.is_some_and(|rule| rule.asks_support.apply_switch()),
        };

        let mut callees: Vec<_> = ids.iter().filter_map(|id| callee(*id).ok()).collect();
        callees
            .retain(|callee| rule.is_none_or(|rule| callee.suits_hand_written_code(context, rule)));
        let callees = admit(context, &mut interface, callees);
        if callees.is_empty() {
            let message =
                format!("no reviewed release takes the pointers that `{}` is given", &**function);
            return Err(function.problem(message).help("name one in `written_for`"));
        }
        let of_newest_symbol =
            callees.iter().filter(|callee| callee.id.candidate == newest.candidate);
        keep_oldest_order(
            &mut interface,
            of_newest_symbol.filter(|callee| context.is_reviewed(callee.id.release)),
        );
        for value in interface.inputs.iter_mut().chain(&mut interface.outputs) {
            let of_value = rule.map(|rule| rule.params.rule(&value.key, newest.release));
            value.ty = value.ty.kept(&of_value.unwrap_or_default().keep)?;
        }
        // With no other result to keep, "no value" is better said as an error.
        if let [only] = &mut interface.outputs[..] {
            only.ty = only.ty.required().clone();
        }

        let is_served = |release| callees.iter().any(|callee| callee.id.release == release);
        let refused =
            ids.iter().map(|id| id.release).filter(|release| !is_served(*release)).collect();
        let served = Self {
            context,
            function: function.clone(),
            rule,
            candidates,
            callees,
            interface,
            refused,
        };
        served.check(&primary)?;
        Ok(served)
    }

    pub fn releases(&self) -> ReleaseSet {
        self.callees.iter().map(|callee| callee.id.release).collect()
    }

    /// The function, and the other declared functions whose symbols may be called in its place.
    pub fn c_names(&self) -> BTreeSet<String> {
        let symbols = self.callees.iter().map(|callee| self.candidates[callee.id.candidate].symbol);
        let declared =
            symbols.filter(|symbol| self.context.history.functions.0.contains_key(*symbol));
        declared.chain([&*self.function]).map(String::from).collect()
    }

    pub fn returns_status(&self) -> bool {
        self.callees.iter().all(|callee| callee.returned.how == Returns::Status)
    }

    /// A problem whose message goes on from the function's name.
    pub fn problem(&self, message: &str, help: &str) -> Problem {
        self.function.problem(format!("`{}` {message}", &*self.function)).help(help)
    }

    fn check(&self, primary: &Callee) -> Result<(), Problem> {
        let Interface { inputs, outputs, result_struct, asks_support, .. } = &self.interface;
        let names = BTreeSet::from_iter(primary.params.iter().map(|param| &param.name));
        let has_closure = inputs.iter().any(|input| matches!(input.ty, SafeType::Closure { .. }));
        let (message, help) = if names.len() < primary.params.len() {
            ("has two parameters of one name", "give one another `name`")
        } else if outputs.len() > 1 && result_struct.is_none() {
            (
                "has several results",
                "name their struct with `returns`, or if one is an array give it a `count`",
            )
        } else if outputs.len() < 2 && result_struct.is_some() {
            ("has too few results for a struct", "remove `returns`")
        } else if *asks_support && !(outputs.is_empty() && self.returns_status()) {
            ("gives more than a status", "remove `asks_support`")
        } else if has_closure && self.rule.is_some_and(|rule| rule.corrections.is_set()) {
            ("takes a closure, which a correction could not run again", "remove `correct`")
        } else if !inputs.iter().all(can_be_absent) {
            ("has an input that cannot be empty", "use `if_absent = \"ignore\"`")
        } else if outputs.iter().any(|output| output.if_absent.is_set()) {
            ("has a result with `if_absent`", "remove it")
        } else {
            return Ok(());
        };
        Err(self.problem(message, help))
    }
}

/// Each symbol in each release that the rule covers.
fn in_scope(candidates: &[Candidate], rule: Option<&FunctionRule>) -> Vec<CalleeId> {
    for limit in rule.iter().flat_map(|rule| &rule.scope_keys) {
        limit.apply();
    }
    let all = candidates.iter().enumerate().flat_map(|(candidate, symbol)| {
        symbol.signatures.keys().map(move |&release| CalleeId { candidate, release })
    });
    all.filter(|id| rule.is_none_or(|rule| rule.scope.contains(&id.release))).collect()
}

/// The callees that fit the interface, whose types are widened to hold the reviewed ones.
fn admit<'a>(
    context: Context,
    interface: &mut Interface,
    mut callees: Vec<Callee<'a>>,
) -> Vec<Callee<'a>> {
    let is_reviewed = |callee: &Callee| context.is_reviewed(callee.id.release);
    let mut admitted: Vec<Callee> = Vec::new();
    // An unreviewed release is served only if it is like a reviewed one, so those come first.
    callees.sort_by_key(|callee| !is_reviewed(callee));
    for callee in callees.into_iter().filter(|callee| callee.receiver == interface.receiver) {
        let Some(inputs) = widened(&interface.inputs, &callee.inputs()) else { continue };
        let Some(outputs) = widened(&interface.outputs, &callee.outputs()) else { continue };
        if is_reviewed(&callee) {
            (interface.inputs, interface.outputs) = (inputs, outputs);
        } else if !admitted
            .iter()
            .any(|known| is_reviewed(known) && known.is_declared_like(&callee))
        {
            continue;
        }
        admitted.push(callee);
    }
    admitted.sort_by_key(|callee| callee.id);
    admitted
}

/// `known`, with types that also hold the values of `other`. `None` if `other` has a value that
/// is not known, or lacks one that has no `if_absent`.
fn widened(known: &[ApiValue], other: &[ApiValue]) -> Option<Vec<ApiValue>> {
    let widen = |value: &ApiValue| match other.iter().find(|twin| twin.name == value.name) {
        Some(twin) => Some(ApiValue { ty: value.ty.widened(&twin.ty)?, ..value.clone() }),
        None => value.if_absent.is_set().then(|| value.clone()),
    };
    let are_known = other.iter().all(|value| known.iter().any(|twin| twin.name == value.name));
    known.iter().map(widen).collect::<Option<_>>().filter(|_| are_known)
}

/// C may reorder its parameters. The oldest release's order is the one that no bump changes.
fn keep_oldest_order<'c>(
    interface: &mut Interface,
    oldest_first: impl Iterator<Item = &'c Callee<'c>>,
) {
    let mut orders = oldest_first.map(Callee::inputs);
    if let Some(oldest) = orders.find(|inputs| inputs.len() == interface.inputs.len()) {
        interface.inputs.sort_by_key(|input| oldest.iter().position(|old| old.name == input.name));
    }
}

fn can_be_absent(input: &ApiValue) -> bool {
    let has_length = |ty: &SafeType| matches!(ty, SafeType::Text | SafeType::List(_));
    input.if_absent.peek() != Some(&IfAbsent::MustBeEmpty)
        || matches!(&input.ty, SafeType::Borrowed(inner) if has_length(inner))
}
