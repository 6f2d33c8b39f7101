//! Checks that each section of `method-examples.md` is about a public wrapper.

use super::safe::SafeCrate;
use crate::hand_written::HandWritten;
use crate::problem::{Problem, Problems};
use crate::project::Library;

pub fn check(library: &Library, written: &HandWritten, safe: &SafeCrate) -> Result<(), Problems> {
    let public = safe.wrappers.iter().filter(|wrapper| wrapper.is_public);
    let known: Vec<_> = public.map(|wrapper| safe.path_of(wrapper)).collect();
    let unknown = written.method_examples.iter().filter(|(method, _)| !known.contains(method));
    let problems = unknown.map(|(method, example)| {
        let problem = Problem::new(format!("no rule makes a public method `{method}`"));
        problem.suggest(method, &known).in_file(library.method_examples_file()).at(example.at)
    });
    problems.collect::<Problems>().or(())
}
