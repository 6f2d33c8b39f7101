//! Groups a safe crate's wrappers into files, each of which rustdoc shows under a title.

use heck::ToSnakeCase;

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

/// The topics that the rules list come first, in their order, and the others by name.
pub fn plan(api: &Api, wrappers: &[Wrapper], problems: &mut Problems) -> Vec<Topic> {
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
    for (position, listed) in api.topics.iter().enumerate() {
        let (name, used) = (&listed.module, topics.iter().map(|topic| &topic.module));
        if api.topics[..position].iter().any(|earlier| earlier.module.value == name.value) {
            problems.add(name.problem(format!("the topic `{}` is listed twice", &**name)));
        } else if wrappers.iter().all(|wrapper| wrapper.module.as_ref() != Some(&name.value)) {
            let problem = name.problem(format!("no wrapper is in the module `{}`", &**name));
            problems.add(problem.suggest(name, used));
        }
    }
    topics.sort_by_cached_key(|topic| {
        let position = api.topics.iter().position(|listed| listed.module.value == topic.module);
        (position.unwrap_or(usize::MAX), topic.module.clone())
    });
    topics
}

fn title(api: &Api, module: &str) -> String {
    let listed = api.topics.iter().find(|listed| listed.module.value == module);
    listed.map(|listed| listed.title.value.clone()).unwrap_or_else(|| {
        let words = module.replace('_', " ");
        let mut letters = words.trim().chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    })
}
