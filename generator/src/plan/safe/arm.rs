//! Plans one arm: asks the shape of each argument for its steps, and puts those in order.

use std::collections::BTreeMap;

use super::call::{
    Argument, ArgumentIndex, Arm, Completion, Invocation, Operand, Presets, Retrieval, Step,
    runtime,
};
use super::callee::{Callee, CalleeParam};
use super::interface::{ApiValue, InputIndex};
use super::result_checks::ResultCheck;
use super::returned::Returns;
use super::served::ServedCallees;
use super::shapes::Shape;
use super::shapes::argument::ArgumentContext;
use super::shapes::param_shape::{CheckedConversion, CheckedRetrieval, Memory, Safety};
use super::storage::{self, Places, Scalar, StoredValue};
use super::{conditions, lineage, locals};
use crate::plan::symbols::Signature;
use crate::problem::Problem;
use crate::release::group;
use crate::rules::IfAbsent;

/// `callees` are called alike, and differ at most in their layouts.
pub fn plan(
    served: &ServedCallees,
    callees: &[&Callee],
    signature: Signature,
    checks: &[ResultCheck],
    method: &str,
) -> Result<Arm, Problem> {
    let (interface, params) = (&served.interface, &callees[0].params);
    let input_of = |param: &CalleeParam| {
        param.found.input.as_ref().and(interface.find_input(|input| input.name == param.name))
    };
    let locals = locals::of(callees[0], interface, method);
    let planner = ArmPlanner {
        served,
        callees,
        params,
        constant_prefixes: locals::constant_prefixes(&locals, interface),
        locals,
        inputs: params.iter().map(input_of).collect(),
    };
    let mut before = planner.absent_inputs();
    before.extend(lineage::steps(served, callees)?);
    let mut after = Vec::from_iter(planner.closure_check());
    let mut retrievals: Vec<_> =
        interface.outputs.iter().map(|output| planner.retrieve(output, &mut after)).collect();
    for check in checks {
        planner.add_check(check, &mut before, &mut after, &mut retrievals[check.output])?;
    }
    let arguments = planner.arguments(&mut before);
    before.extend(planner.ask_first_step()?);
    let invocation = planner.invocation(&arguments);
    let completion = planner.completion(&invocation, &after, retrievals);
    Ok(Arm {
        signature,
        arguments,
        before,
        invocation,
        safety: planner.safety(),
        after,
        completion,
    })
}

struct ArmPlanner<'a> {
    served: &'a ServedCallees<'a>,
    callees: &'a [&'a Callee<'a>],
    /// Those of any one of the callees.
    params: &'a [CalleeParam],
    locals: Vec<String>,
    constant_prefixes: Vec<String>,
    /// For each parameter, the wrapper's input that it is made from.
    inputs: Vec<Option<InputIndex>>,
}

impl ArmPlanner<'_> {
    fn argument(&self, index: usize) -> ArgumentContext<'_> {
        let (interface, param) = (&self.served.interface, &self.params[index]);
        let output = interface.outputs.iter().find(|output| output.name == param.name);
        ArgumentContext {
            interface,
            index: ArgumentIndex(index),
            constant_prefix: &self.constant_prefixes[index],
            inputs: &self.inputs,
            releases: self.callees.iter().map(|callee| callee.id.release).collect(),
            input_places: self.places(|callee| &callee.params[index].found.input),
            output: param.found.output.as_ref().and(output).map(|output| &output.ty),
            output_places: self.places(|callee| &callee.params[index].found.output),
        }
    }

    fn places(&self, value: impl for<'c> Fn(&'c Callee) -> &'c Option<StoredValue>) -> Places {
        let each = self.callees.iter();
        storage::places(
            each.filter_map(|callee| Some((callee.id.release, value(callee).as_ref()?.storage))),
        )
    }

    /// The parameter through which C gives this result. `None` if it returns it.
    fn writer_of(&self, output: &ApiValue) -> Option<usize> {
        self.params.iter().position(|param| param.name == output.name)
    }

    /// The checks for the inputs that this signature has no parameter for.
    fn absent_inputs(&self) -> Vec<Step> {
        let all = self.served.interface.inputs.iter().enumerate();
        let absent = all.filter(|(index, _)| !self.inputs.contains(&Some(InputIndex(*index))));
        let check = |(index, input): (usize, &ApiValue)| match input.if_absent.apply()? {
            IfAbsent::Ignore => None,
            IfAbsent::MustBeEmpty => {
                let is_empty = Operand::Input(InputIndex(index)).method("is_empty");
                Some(Step::Check(runtime(
                    "require_unused",
                    [is_empty, Operand::Text(input.name.clone())],
                )))
            }
        };
        absent.filter_map(check).collect()
    }

    /// Adds the steps that make the arguments to `before`.
    fn arguments(&self, before: &mut Vec<Step>) -> Vec<Argument> {
        let (mut arguments, mut later) = (Vec::new(), Vec::new());
        for (index, param) in self.params.iter().enumerate() {
            let CheckedConversion { checks, conversion } =
                param.found.shape.pass(&self.argument(index));
            // A local hides the input that it is made from, so one that reads another argument's
            // input, as the length of a slice does, must come first.
            let is_length = matches!(param.found.shape, Shape::Length(_));
            let is_hidden = param.found.input.is_none() && param.found.output.is_none();
            let comes_first = (is_length || is_hidden) && conversion.traits().reads_inputs;
            let steps = if comes_first { &mut *before } else { &mut later };
            steps.extend(checks.into_iter().map(Step::Check));
            steps.push(Step::Convert(ArgumentIndex(index)));
            steps.extend(self.presets(index));
            let is_shown = param.found.input.is_some() || param.found.output.is_some();
            for callee in self.callees {
                callee.params[index]
                    .rule
                    .name
                    .apply_if(|_| is_shown || conversion.traits().has_local);
            }
            let local = self.locals[index].clone();
            arguments.push(Argument { local, conversion, is_indirect: param.found.is_indirect });
        }
        before.extend(later);
        arguments
    }

    fn presets(&self, index: usize) -> Option<Step> {
        let each =
            self.callees.iter().map(|callee| (callee.id.release, &callee.params[index].presets));
        let groups =
            group(BTreeMap::from_iter(each)).into_iter().filter(|(_, fields)| !fields.is_empty());
        let presets: Vec<_> =
            groups.map(|(releases, fields)| Presets { releases, fields: fields.clone() }).collect();
        (!presets.is_empty()).then(|| match self.params[index].found.shape.memory() {
            Memory::Growing => Step::PresetList(presets),
            _ => Step::Preset(ArgumentIndex(index), presets),
        })
    }

    /// Where there is a status, the runtime looks for a closure's panic before it looks at that.
    fn closure_check(&self) -> Option<Step> {
        let has_closure =
            self.params.iter().any(|param| param.found.shape.memory() == Memory::Closure);
        let has_status = self.callees[0].returned.how == Returns::Status;
        (has_closure && !has_status).then(|| Step::Check(runtime("check_closures", [])))
    }

    fn ask_first_step(&self) -> Result<Option<Step>, Problem> {
        if !self.served.rule.is_some_and(|rule| rule.ask_first.apply_switch()) {
            return Ok(None);
        }
        let results: Vec<_> = (0..self.params.len())
            .filter(|index| self.params[*index].found.output.is_some())
            .collect();
        let can_be_null = |index: &usize| {
            matches!(self.params[*index].found.shape.memory(), Memory::Number(_) | Memory::Struct)
        };
        if results.is_empty() || !results.iter().all(can_be_null) || !self.served.returns_status() {
            return Err(self
                .served
                .problem("has results that cannot be null", "remove `ask_first`"));
        }
        Ok(Some(Step::AskSupport(results.into_iter().map(ArgumentIndex).collect())))
    }

    fn invocation(&self, arguments: &[Argument]) -> Invocation {
        let pause = || self.served.rule?.pause.apply().copied();
        let retried = arguments.iter().enumerate().find_map(|(index, argument)| {
            let retry = argument.conversion.traits().retry?;
            Some(Invocation::Retried {
                pause: pause(),
                buffer: ArgumentIndex(index),
                retry: retry.clone(),
            })
        });
        let refilled = || {
            let grows = |param: &CalleeParam| param.found.shape.memory() == Memory::GrowingStruct;
            let index = self.params.iter().position(grows)?;
            let fields =
                Operand::ListFields(self.argument(index).output_type().innermost().clone());
            Some(Invocation::Refilled { pause: pause(), buffer: ArgumentIndex(index), fields })
        };
        retried.or_else(refilled).unwrap_or_else(|| match self.callees[0].returned.how.clone() {
            Returns::Status if self.served.interface.asks_support => {
                Invocation::Support { pause: pause() }
            }
            Returns::Status => Invocation::Status { pause: pause() },
            Returns::Nothing => Invocation::Void,
            Returns::Number(scalar) => Invocation::Number(scalar),
            Returns::Struct(raw) => Invocation::Struct(raw),
            Returns::Handle(holder, _) => Invocation::Number(Scalar::Int(holder)),
            Returns::Text => Invocation::Text,
        })
    }

    /// The distinct reasons of the arguments' shapes.
    fn safety(&self) -> String {
        let mut reasons = Vec::new();
        for param in self.params {
            match param.found.shape.safety() {
                Safety::Because(reason) if !reasons.contains(&reason) => reasons.push(reason),
                Safety::Because(_) | Safety::PlainValue => {}
            }
        }
        if reasons.is_empty() {
            reasons.push("nothing is passed but plain values of the declared types");
        }
        reasons.join("; ")
    }

    /// Adds what must be checked before the result is made to `after`.
    fn retrieve(&self, output: &ApiValue, after: &mut Vec<Step>) -> Retrieval {
        let checked = match self.writer_of(output) {
            Some(index) => self.params[index].found.shape.retrieve(&self.argument(index)),
            None => self.callees[0].returned.how.retrieve(&output.ty),
        };
        let CheckedRetrieval { checks, retrieval } =
            checked.expect("a shape that has an output retrieves it");
        after.extend(checks.into_iter().map(Step::Check));
        retrieval
    }

    fn add_check(
        &self,
        check: &ResultCheck,
        before: &mut Vec<Step>,
        after: &mut Vec<Step>,
        retrieval: &mut Retrieval,
    ) -> Result<(), Problem> {
        let output = &self.served.interface.outputs[check.output];
        let argument =
            self.argument(self.writer_of(output).expect("a checked result is a parameter"));
        after.extend(check.confirm.clone().map(|confirm| Step::Confirm(argument.index, confirm)));
        if let Some(condition) = &check.condition {
            before.push(Step::Condition(argument.index, condition.clone()));
            let when = |release| check.member.rule(release).when.peek().cloned();
            let special = conditions::places_when(&argument.output_places, &output.ty, when)?;
            let bytes = argument.local().method("to_ne_bytes").reference();
            let places = Operand::PlacesIf {
                argument: argument.index,
                special,
                usual: argument.output_places,
            };
            *retrieval = Retrieval::Converted(runtime("read", [bytes, places]));
        }
        Ok(())
    }

    fn completion(
        &self,
        invocation: &Invocation,
        after: &[Step],
        mut retrievals: Vec<Retrieval>,
    ) -> Completion {
        if let Some(name) = &self.served.interface.result_struct {
            return Completion::Struct { name: name.value.clone(), fields: retrievals };
        }
        match (invocation, retrievals.pop()) {
            (Invocation::Status { .. } | Invocation::Support { .. }, None) => Completion::Forwarded,
            (Invocation::Retried { .. }, Some(Retrieval::Unchanged(_))) if after.is_empty() => {
                Completion::Forwarded
            }
            (_, Some(only)) => Completion::One(only),
            (_, None) => Completion::Nothing,
        }
    }
}
