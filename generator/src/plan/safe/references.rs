//! Checks the rules that refer to other methods, which can be done only once all are planned.

use std::collections::BTreeSet;

use super::context::Context;
use super::hand_written::HandWrittenNames;
use super::interface::Receiver;
use super::names;
use super::wrapper::Wrapper;
use crate::problem::Problems;
use crate::rules::Text;

pub fn check(
    context: Context,
    wrappers: &[Wrapper],
    hand_written: &HandWrittenNames,
    problems: &mut Problems,
) {
    let expect_method = |receiver: &Receiver, method: &Text| {
        let owner = names::of_receiver(context.api, receiver);
        let message = format!("no hand-written module gives `{owner}` a method `{}`", &**method);
        let problem =
            method.problem(message).help("write it in the library's folder of templates/");
        hand_written.has_method(owner, method).then_some(()).ok_or(problem)
    };
    for wrapper in wrappers {
        let receiver = &wrapper.interface.receiver;
        for method in wrapper.layers.methods() {
            problems.take(expect_method(receiver, method));
        }
        let Some(required) = &context.rules.functions[&wrapper.function].requires else { continue };
        let fits = |other: &Wrapper| {
            other.interface.receiver == *receiver
                && other.interface.inputs.is_empty()
                && other.requires.is_none()
        };
        if !context.rules.functions.contains_key(&required.value) {
            problems.take(expect_method(receiver, required));
        } else if wrappers.iter().any(|other| other.function == required.value && !fits(other)) {
            let message =
                "`requires` must name a method of the same type that takes and requires nothing";
            problems.add(required.problem(message));
        }
    }
    let Some(folders) = &context.api.folders else { return };
    problems.take(expect_method(&Receiver::Session, &folders.locate));
    let read: BTreeSet<&str> =
        wrappers.iter().flat_map(|wrapper| &wrapper.files).map(|file| &**file).collect();
    for file in folders.may_be_empty.iter().filter(|file| !read.contains(file.value.as_str())) {
        problems.add(file.problem(format!("no `reads` has `{}`", &**file)).suggest(file, &read));
    }
}
