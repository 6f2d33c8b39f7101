//! Keeps the names in a safe crate apart.

use std::collections::BTreeMap;

use super::definition::SafeTypeDef;
use super::hand_written::Declared;
use super::interface::Receiver;
use super::wrapper::Wrapper;
use crate::problem::Problems;
use crate::rules::{Api, Text};

/// What a safe crate takes from the runtime's `safe` module.
pub const RUNTIME_IMPORTS: &str = "Access Api Buffer Call Decode Describe Encode Kind Meaning Names Needs Session Slot \
    Statuses Store Value Variants at decode_flags encode_flags";
const OTHER_NAMES: &str = "Clone Copy Debug Default Drop Eq Err Error ErrorKind From Function Hash None Ok Option \
    PartialEq Release Report Result Some String Vec";

const SESSION_METHODS: [&str; 6] =
    ["init", "from_library", "report", "release", "device", "devices"];
const DEVICE_METHODS: [&str; 2] = ["index", "access"];
const METHODS_OF_ALL: [&str; 2] = ["clone", "destroy"];

/// Methods that some type of a safe crate has itself.
pub fn reserved_methods<'a>() -> impl Iterator<Item = &'a str> {
    SESSION_METHODS.into_iter().chain(DEVICE_METHODS).chain(METHODS_OF_ALL)
}

/// Names that a safe crate uses or re-exports itself.
pub fn reserved_types() -> impl Iterator<Item = &'static str> {
    let units = crate::units::UNITS.iter().map(|unit| unit.rust_type);
    RUNTIME_IMPORTS.split(' ').chain(OTHER_NAMES.split(' ')).chain(units)
}

/// The name of the session's builder. It gets a trailing `_` if another type has that name.
pub(super) fn of_builder(
    api: &Api,
    wrappers: &[Wrapper],
    types: &[SafeTypeDef],
    declared: &[Declared],
) -> String {
    let generated = wrappers
        .iter()
        .flat_map(|wrapper| &wrapper.interface.result_struct)
        .chain(types.iter().map(|ty| &ty.name));
    let hand_written = declared.iter().filter(|item| item.owner.is_none()).map(|item| &*item.name);
    let taken: Vec<&str> = generated
        .chain(api.device.iter().map(|device| &device.name))
        .map(|name| &**name)
        .chain(hand_written)
        .collect();
    let mut name = format!("{}Builder", &*api.session.name);
    while taken.contains(&&*name) {
        name.push('_');
    }
    name
}

pub(super) fn of_receiver<'a>(api: &'a Api, receiver: &'a Receiver) -> &'a str {
    match (receiver, &api.device) {
        (Receiver::Handle(handle), _) => &handle.rust,
        (Receiver::Device, Some(device)) => &device.name,
        _ => &api.session.name,
    }
}

/// Reports each name of a type or method that is used twice.
pub(super) fn check(
    api: &Api,
    wrappers: &[Wrapper],
    types: &[SafeTypeDef],
    declared: &[Declared],
    problems: &mut Problems,
) {
    let mut taken: BTreeMap<(Option<&str>, &str), String> = BTreeMap::new();
    let own = || "the crate itself".to_owned();
    taken.extend(reserved_types().map(|name| ((None, name), own())));
    taken.extend(SESSION_METHODS.map(|name| ((Some(&*api.session.name.value), name), own())));
    // With no `count`, the device's struct is hand-written.
    let device =
        api.device.as_ref().filter(|device| device.count.is_some()).map(|device| &device.name);
    for device in device.iter() {
        taken.extend(DEVICE_METHODS.map(|name| ((Some(&*device.value), name), own())));
    }
    let methods = wrappers
        .iter()
        .map(|wrapper| (Some(of_receiver(api, &wrapper.interface.receiver)), &wrapper.name));
    for (owner, _) in methods.clone() {
        taken.extend(METHODS_OF_ALL.map(|name| ((owner, name), own())));
    }
    for Declared { module, owner, name, .. } in declared {
        taken.insert((owner.as_deref(), name), format!("the hand-written {module}.rs"));
    }

    let type_names = ([&api.session.name].into_iter().chain(device))
        .chain(wrappers.iter().flat_map(|wrapper| &wrapper.interface.result_struct))
        .chain(types.iter().map(|ty| &ty.name));
    for (owner, name) in type_names.map(|name: &Text| (None, name)).chain(methods) {
        if let Some(user) =
            taken.insert((owner, name), format!("the rule on line {}", name.at.line))
        {
            let message = format!("the name `{}` is also used by {user}", name.value);
            problems.add(name.problem(message).help("give one of them another `name`"));
        }
    }
}
