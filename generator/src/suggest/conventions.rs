//! A first `[api]`, for a library that has only a raw crate.

use heck::ToUpperCamelCase;

use super::Entry;
use crate::pipeline::Input;
use crate::problem::Problem;

pub fn draft(Input { library, rules, history }: &Input) -> Result<String, Problem> {
    let header = &history.headers[history.releases.newest()];
    let zero = rules.statuses(header).into_iter().find(|it| it.1 == 0);
    if rules.library.status.is_none() {
        let problem = Problem::new("a safe crate needs to know what functions return")
            .in_file(library.rules_file());
        return Err(
            problem.help("under [library], write `status` with the enum's name, or \"int\"")
        );
    }
    let guess = |reason: &str| Some(reason.to_owned());
    let mut api = Entry { table: "api".into(), lines: Vec::new() };
    let raw = &rules.library.raw_crate;
    api.set(
        "crate",
        raw.strip_suffix("-sys").map_or(format!("{}-safe", &**raw), String::from),
        None,
    );
    api.set("reviewed", history.releases.name(history.releases.newest()), None);
    api.set("prefix", shared_prefix(header.functions.keys()), guess("all functions start so"));
    api.set(
        "session.name",
        library.name.to_upper_camel_case(),
        guess("nothing starts or ends a session"),
    );
    let success: toml::Value = zero.map_or(0.into(), |it| it.0.into());
    api.set("status.success", vec![success], guess("it is zero"));
    Ok(format!("{api}\n"))
}

/// Up to the last `_` that all names share.
pub fn shared_prefix<'a>(names: impl Iterator<Item = &'a String> + Clone) -> &'a str {
    let first = names.clone().next().map_or("", |it| it);
    let mut starts = first.match_indices('_').map(|(at, _)| &first[..=at]);
    let leaves_a_name = |start: &&str| {
        names.clone().all(|it| {
            it.strip_prefix(start).is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        })
    };
    starts.rfind(leaves_a_name).unwrap_or("")
}
