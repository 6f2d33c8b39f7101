//! The C functions that a safe crate calls by itself: to start and end the library, to count its
//! devices, to describe a status and to free a handle.

use std::collections::BTreeSet;

use super::arms;
use super::call::Arm;
use super::context::Context;
use super::interface::{ApiValue, Interface, RETURNED, Receiver};
use super::safe_type::{Named, SafeType};
use super::served::ServedCallees;
use super::shapes::constant::{FLAGS, VALUE};
use super::wrapper::{self, Wrapper};
use crate::model::Type;
use crate::plan::symbols::{self, Signature};
use crate::problem::{Problem, Problems};
use crate::release::ReleaseSet;
use crate::rules::Text;

pub struct Hooks {
    pub init: Option<SessionHook>,
    pub flags: Option<InitFlags>,
    pub shutdown: Option<SessionHook>,
    pub describe: Option<Describe>,
    /// The name of the wrapper that counts the devices.
    pub device_count: Option<String>,
}

/// The call that starts or ends the library. The runtime takes the locks for it.
pub struct SessionHook {
    pub name: &'static str,
    pub c_names: BTreeSet<String>,
    pub interface: Interface,
    pub arm: Arm,
}

/// What a session can pass to `init`.
pub struct InitFlags {
    /// The enum whose values it can add.
    pub ty: String,
    /// What is passed with none of those.
    pub usual: u64,
}

/// The function that gives a status's text.
pub struct Describe {
    pub signature: Signature,
    /// Whether it returns the text. If not, it writes the text's address and returns a status.
    pub returns_text: bool,
}

pub fn plan(context: Context, wrappers: &[Wrapper]) -> Result<Hooks, Problems> {
    let (api, mut problems) = (context.api, Problems::default());
    let mut hook = |function: &Option<Text>, name| {
        problems.take(session_hook(context, function.as_ref()?, name))
    };
    let (init, shutdown) =
        (hook(&api.session.init, "init"), hook(&api.session.shutdown, "shutdown"));
    let describe = api
        .status
        .describe
        .as_ref()
        .and_then(|function| problems.take(describe(context, function)));
    let counter = api.device.as_ref().and_then(|device| device.count.as_ref());
    let device_count = counter.and_then(|function| problems.take(device_count(function, wrappers)));
    let flags = problems.take(init_flags(context)).flatten();
    problems.or(Hooks { init, flags, shutdown, describe, device_count })
}

fn init_flags(context: Context) -> Result<Option<InitFlags>, Problem> {
    let mut found = None;
    for function in context.rules.functions.values() {
        for settings in function.params.entries().map(|entry| &entry.rule.of_shapes) {
            let flags = settings.get(&FLAGS);
            let Some(name) = flags.peek() else { continue };
            let is_init = context.api.session.init.as_deref() == Some(&*function.key);
            let usual = settings.get(&VALUE).peek().and_then(|value| u64::try_from(*value).ok());
            let usual = usual.filter(|_| is_init && found.is_none()).ok_or_else(|| {
                name.problem("`flags` is for one parameter of the session's `init`, beside a `value` of 0 or more")
            })?;
            let rule = context
                .rules
                .for_type(name)
                .filter(|rule| context.is_enum(name) && !rule.internal.is_set());
            let ty = rule.and_then(|rule| rule.name.peek()).ok_or_else(|| {
                name.problem("`flags` must name an enum that has a `name` under [types]")
            })?;
            found = Some(InitFlags { ty: ty.value.clone(), usual });
        }
    }
    Ok(found)
}

fn session_hook(
    context: Context,
    function: &Text,
    name: &'static str,
) -> Result<SessionHook, Problem> {
    refuse_wrapper(context, function)?;
    let served = ServedCallees::of(context, function)?;
    let Interface { receiver, inputs, outputs, asks_support, .. } = &served.interface;
    let is_bare =
        *receiver == Receiver::Session && inputs.is_empty() && outputs.is_empty() && !asks_support;
    match <[Arm; 1]>::try_from(arms::plan(&served, &[], name)?) {
        Ok([arm]) if is_bare => {
            Ok(SessionHook { name, c_names: served.c_names(), interface: served.interface, arm })
        }
        _ => Err(needs_arguments(function)),
    }
}

/// The private wrapper that releases a handle. It takes nothing else, or the handle's parent.
pub fn destructor(context: Context, function: &Text, handle: &Named) -> Result<Wrapper, Problem> {
    refuse_wrapper(context, function)?;
    let wrapper =
        wrapper::plan(context, function, &Text { value: "destroy".into(), at: function.at })?;
    let Interface { receiver, inputs, outputs, .. } = &wrapper.interface;
    let parents = wrapper.releases.iter().map(|release| context.parent_of(handle, *release));
    let mut parents = parents.filter(|_| !inputs.is_empty());
    let parent =
        parents.next().flatten().filter(|first| parents.all(|other| other.as_ref() == Some(first)));
    let can_be_dropped = |output: &ApiValue| output.key == RETURNED && !output.ty.is_handle();
    let is_bare = *receiver == Receiver::Handle(handle.clone())
        && inputs.iter().map(|input| input.ty.innermost()).eq(&parent)
        && outputs.iter().all(can_be_dropped)
        && wrapper.arms.len() == 1;
    is_bare.then_some(wrapper).ok_or_else(|| needs_arguments(function))
}

/// Fails if the rules also give the function a wrapper that programs could call.
fn refuse_wrapper(context: Context, function: &Text) -> Result<(), Problem> {
    let Some(name) = context.rules.functions.get(&function.value).and_then(|rule| rule.name())
    else {
        return Ok(());
    };
    let message = format!(
        "`{}` is called by the crate itself, and a second call would be unsound",
        &**function
    );
    Err(name.problem(message).help("remove its `name`"))
}

fn needs_arguments(function: &Text) -> Problem {
    let message = format!("`{}` cannot be called without arguments in every release", &**function);
    function
        .problem(message)
        .help("give each parameter a `value`, and a pointer to a handle `direction = \"in\"`")
}

fn describe(context: Context, function: &Text) -> Result<Describe, Problem> {
    let history = context.history;
    // Whether a release's declaration returns the text, if it has either form.
    let form = |release: usize| {
        let declared = symbols::declaration(history, function, release)?;
        let is_status = |ty| context.rules.is_status(declared.header, ty);
        let is_text = |ty| declared.header.pointee(ty).is_some_and(|(to, _)| *to == Type::Char);
        let is_text_out = |ty| declared.header.pointee(ty).is_some_and(|(to, _)| is_text(to));
        match declared.function.parts()[..] {
            [status, text] if is_status(status) && is_text(text) => Some(true),
            [status, text, end] if is_status(status) && is_text_out(text) && is_status(end) => {
                Some(false)
            }
            _ => None,
        }
    };
    let returns_text = form(context.api.reviewed.newest()).ok_or_else(|| {
        function.problem(
            "`describe` must be `const char *f(status)` or `status f(status, const char **)`",
        )
    })?;
    let fitting = history
        .releases
        .all()
        .into_iter()
        .filter(|release| form(*release) == Some(returns_text))
        .collect();
    let mut export = symbols::Export {
        symbol: history.headers[context.api.reviewed.newest()].functions[&function.value]
            .symbol
            .clone(),
        fits: fitting,
        differs: ReleaseSet::new(),
    };
    export.differs = &history.functions.releases(function) - &export.fits;
    let (key, function) = (crate::names::rust_name(function), function.value.clone());
    let signature =
        Signature { key, function, reach: symbols::Reach::default(), exports: vec![export] };
    Ok(Describe { signature, returns_text })
}

fn device_count(function: &Text, wrappers: &[Wrapper]) -> Result<String, Problem> {
    let counts = |wrapper: &&Wrapper| {
        wrapper.function == function.value
            && wrapper.interface.receiver == Receiver::Session
            && wrapper.interface.inputs.is_empty()
            && matches!(&wrapper.interface.outputs[..], [output] if matches!(output.ty, SafeType::Int(_)))
    };
    wrappers.iter().find(counts).map(|wrapper| wrapper.name.value.clone()).ok_or_else(|| {
        let message =
            format!("`{}` needs a wrapper that takes nothing and gives an integer", &**function);
        function.problem(message).help("give it a `name` under [functions]")
    })
}
