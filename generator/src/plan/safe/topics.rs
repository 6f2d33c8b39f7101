//! Groups a safe crate's wrappers into files, and puts those and the hand-written modules in the order in
//! which rustdoc is to show their methods.

use heck::ToSnakeCase;

use super::hand_written::HandWrittenNames;
use super::names;
use super::wrapper::Wrapper;
use crate::names::rust_name;
use crate::problem::Problems;
use crate::rules::Api;

pub struct Topic {
    pub module: String,
    /// `None` for the wrappers that the rules put in no module.
    pub title: Option<String>,
    /// Positions among the crate's wrappers.
    pub wrappers: Vec<usize>,
}

/// The place among the rules' topics of the first of these titles. What has none of them comes last.
pub fn rank<'a>(api: &Api, titles: impl IntoIterator<Item = &'a String>) -> usize {
    let position =
        |title: &String| api.topics.iter().position(|listed| listed.title.value == *title);
    titles.into_iter().filter_map(position).min().unwrap_or(usize::MAX)
}

pub fn plan(
    api: &Api,
    wrappers: &[Wrapper],
    written: &HandWrittenNames,
    problems: &mut Problems,
) -> Vec<Topic> {
    let mut topics: Vec<Topic> = Vec::new();
    for (index, wrapper) in wrappers.iter().enumerate() {
        let receiver = names::of_receiver(api, &wrapper.interface.receiver);
        let module = wrapper.module.clone().unwrap_or_else(|| rust_name(&receiver.to_snake_case()));
        match topics.iter_mut().find(|topic| topic.module == module) {
            Some(topic) => topic.wrappers.push(index),
            None => {
                let title = wrapper.module.as_deref().map(|module| title(api, module));
                topics.push(Topic { module, title, wrappers: vec![index] });
            }
        }
    }
    check(api, wrappers, written, problems);
    topics.sort_by_cached_key(|topic| (rank(api, &topic.title), topic.module.clone()));
    topics
}

fn check(api: &Api, wrappers: &[Wrapper], written: &HandWrittenNames, problems: &mut Problems) {
    let modules: Vec<_> = wrappers.iter().flat_map(|wrapper| &wrapper.module).collect();
    let titles: Vec<_> = written.titles.values().flatten().collect();
    for (position, listed) in api.topics.iter().enumerate() {
        let (title, mut earlier) = (&listed.title, api.topics[..position].iter());
        match &listed.module {
            Some(name) if earlier.any(|other| other.module.as_deref() == Some(&**name)) => {
                problems.add(name.problem(format!("the topic `{}` is listed twice", &**name)));
            }
            Some(name) if !modules.contains(&&name.value) => {
                let problem = name.problem(format!("no wrapper is in the module `{}`", &**name));
                problems.add(problem.suggest(name, modules.iter().copied()));
            }
            None if !titles.contains(&&title.value) => {
                let problem =
                    title.problem("no hand-written `impl` has this title, and it has no `module`");
                problems.add(problem.suggest(title, titles.iter().copied()));
            }
            _ => {}
        }
    }
}

fn title(api: &Api, module: &str) -> String {
    let listed = api.topics.iter().find(|listed| listed.module.as_deref() == Some(module));
    listed.map(|listed| listed.title.value.clone()).unwrap_or_else(|| {
        let words = module.replace('_', " ");
        let mut letters = words.trim().chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    })
}
