//! Prints the `# Errors` section of a wrapper, from what its rules make it check.

use std::collections::BTreeSet;

use super::{Emitter, conditions};
use crate::emit::markdown;
use crate::plan::safe::call::{Arm, Conversion, Invocation};
use crate::plan::safe::{SafeType, Wrapper};
use crate::rules::StatusMeaning;

impl Emitter<'_> {
    /// The section's paragraphs, in Markdown.
    pub(super) fn errors_section(self, wrapper: &Wrapper) -> [String; 2] {
        let of_device = wrapper.interface.receiver.is_device() && self.plan.api.folders.is_some();
        let causes = [
            invalid_arguments(wrapper),
            wrapper.needs.as_ref().map(|needs| {
                format!("`NotSupported` if there is no `{}/{}`", needs.folder, needs.entry)
            }),
            unreadable_files(wrapper),
            of_device.then(|| "`DeviceLost` once the device has been removed".into()),
            self.statuses_of(wrapper),
            (!wrapper.interface.outputs.is_empty() && wrapper.files.is_empty())
                .then(|| "`InvalidData` if the library's answer cannot be right".into()),
            Some(
                "`NotInRelease` or `UnknownAbi` if the release lacks the call, or may differ in it"
                    .into(),
            ),
            Some("`Timeout` if other calls keep it waiting past the session's time limit".into()),
        ];
        let mut lines = self.errors_of_layers(wrapper);
        for cause in causes.into_iter().flatten().map(|cause| cause + ".") {
            let wrapped = markdown::wrap(&cause).into_iter().map(markdown::escape);
            let marks = ["- "].into_iter().chain(std::iter::repeat("  "));
            lines.extend(marks.zip(wrapped).map(|(mark, line)| format!("{mark}{line}")));
        }
        ["# Errors".into(), lines.join("\n")]
    }

    /// What the hand-written methods around the call say of their own errors.
    fn errors_of_layers(self, wrapper: &Wrapper) -> Vec<String> {
        let owner = self.plan.spell_receiver(&wrapper.interface.receiver);
        let layers =
            wrapper.requires.iter().chain(wrapper.layers.methods().map(|method| &method.value));
        let lines_of = |name: &String| match self.plan.hand_written.method(owner, name) {
            Some(method) => method.errors.clone(),
            None => vec![format!("- Any error of `{name}`, which it calls first.")],
        };
        layers.flat_map(lines_of).collect()
    }

    fn statuses_of(self, wrapper: &Wrapper) -> Option<String> {
        let has_status = |arm: &Arm| {
            !matches!(
                arm.invocation,
                Invocation::Void | Invocation::Number(_) | Invocation::Text | Invocation::Struct(_)
            )
        };
        let is_init_alone = self.plan.hooks.init.is_some();
        let kinds = self.plan.statuses.meanings.iter().filter_map(|row| match row.label {
            StatusMeaning::Failure("NoDriver") if is_init_alone => None,
            StatusMeaning::Failure("NotSupported") if wrapper.interface.asks_support => None,
            StatusMeaning::Failure(kind) => Some(format!("`{kind}`")),
            StatusMeaning::Success | StatusMeaning::TooShort => None,
        });
        let kinds =
            conditions::any_of(BTreeSet::from_iter(kinds).into_iter().chain(["`Vendor`".into()]));
        wrapper
            .arms
            .iter()
            .any(has_status)
            .then(|| format!("{kinds} if the library returns such a status"))
    }
}

fn invalid_arguments(Wrapper { guards, interface, arms, .. }: &Wrapper) -> Option<String> {
    let mut reasons =
        Vec::from_iter(guards.iter().map(|guard| conditions::violation(interface, guard)));
    let mut arguments = arms.iter().flat_map(|arm| &arm.arguments);
    let is_converted =
        arguments.any(|argument| matches!(argument.conversion, Conversion::Encoded { .. }));
    for input in &interface.inputs {
        let fault = match (&input.ty, input.ty.innermost()) {
            (_, SafeType::Closure { .. }) => continue,
            (_, SafeType::Text | SafeType::Generic { .. }) => "has a NUL or is too long",
            (_, ty) if ty.is_handle() || *ty == SafeType::Device => "is of another library",
            (_, SafeType::Named(named)) if named.is_hand_written() => continue,
            (SafeType::Named(named), _) if named.is_enum() => "is `Unrecognized`",
            (SafeType::Unit("PciAddress"), _) => "is out of range",
            (SafeType::Unit(_), _) => "is out of range, or finer than the library's unit",
            (SafeType::Int(_), _) if is_converted => "is out of range",
            (SafeType::Borrowed(_) | SafeType::Named(_) | SafeType::Optional(_), _) => {
                "has a value or a length that the library does not take"
            }
            _ => continue,
        };
        reasons.push(format!("`{}` {fault}", input.name));
    }
    (!reasons.is_empty()).then(|| format!("`InvalidArgument` if {}", reasons.join(", or ")))
}

fn unreadable_files(wrapper: &Wrapper) -> Option<String> {
    let files = BTreeSet::from_iter(wrapper.files.iter().map(|file| format!("`{}`", &**file)));
    let files = conditions::any_of(files);
    (!files.is_empty()).then(|| {
        format!("`InvalidData` if the answer cannot be right or the device's {files} cannot be read. While the device is reset, that is `Busy`")
    })
}
