//! Finds the wrappers that no program can call, because nothing gives a handle that they take.

use std::collections::{BTreeMap, BTreeSet};

use crate::plan::safe::definition::SafeTypeDef;
use crate::plan::safe::interface::Receiver;
use crate::plan::safe::{SafeCrate, SafeType, Wrapper};

pub struct Unreachable {
    pub function: String,
    /// The C name of a handle that it needs.
    pub handle: String,
}

/// The handles that one wrapper takes and gives, by their C names.
struct Exchange<'s> {
    wrapper: &'s Wrapper,
    takes: BTreeSet<&'s str>,
    gives: BTreeSet<&'s str>,
}

pub fn unreachable(safe: &SafeCrate) -> Vec<Unreachable> {
    let types: BTreeMap<_, _> = safe.types.iter().map(|ty| (&*ty.name.value, ty)).collect();
    // A hand-written module can make any handle that it names.
    let by_hand = safe.types.iter().filter(|ty| safe.hand_written.mentions(&ty.name));
    let mut given: BTreeSet<&str> = by_hand.map(|ty| &*ty.key).collect();
    let mut waiting: Vec<_> =
        safe.wrappers.iter().map(|wrapper| exchange(&types, wrapper)).collect();
    loop {
        let (callable, rest): (Vec<_>, _) =
            waiting.into_iter().partition(|exchange| exchange.takes.is_subset(&given));
        waiting = rest;
        if callable.is_empty() {
            break;
        }
        given.extend(callable.into_iter().flat_map(|exchange| exchange.gives));
    }
    let public = waiting.iter().filter(|exchange| exchange.wrapper.is_public);
    public
        .filter_map(|Exchange { wrapper, takes, .. }| {
            let handle = takes.difference(&given).next()?;
            Some(Unreachable { function: wrapper.function.clone(), handle: (*handle).into() })
        })
        .collect()
}

fn exchange<'s>(types: &BTreeMap<&str, &'s SafeTypeDef>, wrapper: &'s Wrapper) -> Exchange<'s> {
    let interface = &wrapper.interface;
    let mut takes = handles_in(types, interface.inputs.iter().map(|input| &input.ty).collect());
    if let Receiver::Handle(handle) = &interface.receiver
        && SafeType::Named(handle.clone()).is_handle()
    {
        takes.insert(&handle.key);
    }
    // A closure is given its arguments.
    let closures =
        interface.inputs.iter().filter(|input| matches!(input.ty, SafeType::Closure { .. }));
    let given = interface.outputs.iter().chain(closures).flat_map(|value| value.ty.leaves());
    let gives = handles_in(types, given.collect());
    Exchange { wrapper, takes, gives }
}

/// The handles among these types and their fields.
fn handles_in<'s>(
    types: &BTreeMap<&str, &'s SafeTypeDef>,
    mut pending: Vec<&'s SafeType>,
) -> BTreeSet<&'s str> {
    let (mut handles, mut seen) = (BTreeSet::new(), BTreeSet::new());
    while let Some(ty) = pending.pop() {
        let SafeType::Named(named) = ty.innermost() else { continue };
        if ty.innermost().is_handle() {
            handles.insert(&*named.key);
        } else if seen.insert(&named.rust) {
            pending.extend(types.get(&*named.rust).into_iter().flat_map(|ty| ty.parts()));
        }
    }
    handles
}
