//! Plans a safe crate's fake from its wrappers and hand-written modules.

use super::definition::{Definition, SafeTypeDef};
use super::fakes::{Answer, AnswerInput, FakePlan, FakeRole, FakeType, Recording, Seam};
use super::hand_written::HandWrittenNames;
use super::interface::{ApiValue, Receiver};
use super::names;
use super::safe_type::{Class, Named, SafeType};
use super::wrapper::Wrapper;
use crate::model::Int;
use crate::names::rust_name;
use crate::rules::Api;

pub fn plan(
    api: &Api,
    wrappers: &[Wrapper],
    types: &[SafeTypeDef],
    written: &HandWrittenNames,
) -> FakePlan {
    // Hand-written code may trust what a private wrapper gives, or follow an address that it adopts.
    // So only that code can open such a wrapper up.
    let is_open = |wrapper: &&Wrapper| {
        let mut adopted =
            wrapper.layers.adoption.iter().map(|adoption| adoption.numbers.innermost());
        let gives_address = adopted.any(|number| *number == SafeType::Int(Int::ADDRESS));
        wrapper.is_public && !gives_address || written.mentions(&format!("on_{}", &*wrapper.name))
    };
    let generated = wrappers.iter().filter(is_open).map(|wrapper| answer(api, wrapper));
    let mut answers: Vec<_> = generated.chain(written.answers.iter().cloned()).collect();
    answers.sort_by(|a, b| (&a.receiver, &a.method).cmp(&(&b.receiver, &b.method)));
    FakePlan { types: fake_types(api, wrappers, types), answers }
}

fn fake_types(api: &Api, wrappers: &[Wrapper], types: &[SafeTypeDef]) -> Vec<FakeType> {
    let public = |name: &str, role| FakeType { name: name.into(), role, is_public: true };
    let mut all = vec![public(&api.session.name, FakeRole::Session)];
    all.extend(api.device.iter().map(|device| match device.count {
        Some(_) => public(&device.name, FakeRole::Device),
        None => public(&device.name, FakeRole::HandWritten { accessor: "index".into() }),
    }));
    all.extend(types.iter().filter_map(|ty| {
        let Definition::Handle { has_resource, .. } = ty.definition else { return None };
        Some(FakeType {
            is_public: ty.is_public,
            ..public(&ty.name, FakeRole::Handle { has_resource })
        })
    }));
    for Wrapper { interface, .. } in wrappers {
        let receiver =
            if let Receiver::Handle(named) = &interface.receiver { Some(named) } else { None };
        let inputs = interface.inputs.iter().filter_map(|input| hand_written_handle(&input.ty));
        for Named { rust, key, .. } in receiver.into_iter().chain(inputs) {
            if all.iter().all(|known| known.name != *rust) {
                all.push(public(rust, FakeRole::HandWritten { accessor: rust_name(key) }));
            }
        }
    }
    all
}

fn hand_written_handle(ty: &SafeType) -> Option<&Named> {
    let SafeType::Borrowed(inner) = ty else { return None };
    match &**inner {
        SafeType::Named(named @ Named { class: Class::HandWritten, .. }) => Some(named),
        _ => None,
    }
}

fn answer(api: &Api, wrapper: &Wrapper) -> Answer {
    let Wrapper { interface, layers, .. } = wrapper;
    let device = names::of_receiver(api, &Receiver::Device);
    let keeps_state = layers.adoption.is_some()
        || matches!(interface.receiver, Receiver::Handle(Named { class: Class::HandWritten, .. }));
    let result = match &layers.adoption {
        Some(adoption) => adoption.numbers.spell(device),
        None => interface.spell_result(device),
    };
    let input = |input: &ApiValue| {
        let (ty, recording) = input_type(&input.ty, device);
        let is_address = wrapper.has_address && input.ty == SafeType::Int(Int::ADDRESS);
        AnswerInput {
            name: input.name.clone(),
            ty,
            recording: if is_address { Recording::Ignored } else { recording },
        }
    };
    Answer {
        receiver: names::of_receiver(api, &interface.receiver).into(),
        method: wrapper.name.value.clone(),
        is_public: wrapper.is_public,
        // The inner methods of a wrapper are `unsafe` only for an address.
        is_unsafe: wrapper.has_address
            || wrapper.is_unsafe() && !(keeps_state && layers.has_inner_method()),
        inputs: interface.inputs.iter().map(input).collect(),
        result,
        seam: if keeps_state { Seam::Innermost } else { Seam::Outermost },
    }
}

fn input_type(ty: &SafeType, device: &str) -> (String, Recording) {
    let spelled = ty.spell(device);
    match (ty, ty.required()) {
        (SafeType::Closure { .. }, _) => {
            (format!("&mut (dyn {})", spelled.trim_start_matches("impl ")), Recording::Impossible)
        }
        (SafeType::Generic { .. }, _) => {
            ("&std::path::Path".into(), Recording::As("std::path::PathBuf".into()))
        }
        _ if hand_written_handle(ty).is_some() => (spelled, Recording::ByName),
        (SafeType::Borrowed(owned), _) => (spelled, Recording::As(owned.spell(device))),
        (_, SafeType::Borrowed(owned)) => {
            (spelled, Recording::As(format!("Option<{}>", owned.spell(device))))
        }
        _ => (spelled, Recording::AsItIs),
    }
}
