//! Searches for the change to the rules with which a failing header compiles.

use std::collections::HashSet;
use std::path::Path;

use super::clang::CompileError;
use super::unit::ParsedUnit;
use super::{Compiler, ParseFix};

/// What gives a header some names that vendors tend to use without declaring them.
#[derive(Clone, Copy)]
pub enum Provider {
    Include(&'static str),
    /// A keyword of C23, as a macro.
    Define(&'static str),
}

const PROVIDERS: [(Provider, &str); 17] = [
    (Provider::Include("stdbool.h"), "bool true false"),
    (Provider::Include("stddef.h"), "size_t wchar_t ptrdiff_t max_align_t NULL offsetof"),
    (
        Provider::Include("stdint.h"),
        "int*_t uint*_t INT8_* INT16_* INT32_* INT64_* UINT8_* UINT16_* UINT32_* UINT64_* SIZE_MAX",
    ),
    (Provider::Include("stdarg.h"), "va_list"),
    (Provider::Include("assert.h"), "static_assert"),
    (Provider::Include("stdalign.h"), "alignas alignof"),
    (Provider::Include("stdnoreturn.h"), "noreturn"),
    (
        Provider::Include("limits.h"),
        "CHAR_BIT INT_M* UINT_MAX LONG_M* ULONG_MAX SHRT_M* USHRT_MAX UCHAR_MAX PATH_MAX NAME_MAX",
    ),
    (Provider::Include("time.h"), "time_t clock_t timespec tm"),
    (Provider::Include("stdio.h"), "FILE"),
    (Provider::Include("sys/types.h"), "ssize_t off_t pid_t uid_t gid_t mode_t dev_t pthread_*"),
    (Provider::Include("sys/time.h"), "timeval"),
    (Provider::Include("uchar.h"), "char16_t char32_t"),
    (Provider::Include("wchar.h"), "wint_t mbstate_t"),
    (Provider::Define("constexpr=const"), "constexpr"),
    (Provider::Define("nullptr=((void *)0)"), "nullptr"),
    (Provider::Define("thread_local=_Thread_local"), "thread_local"),
];

fn is_among(patterns: &str, word: &str) -> bool {
    patterns.split(' ').any(|pattern| crate::names::matches(pattern, word))
}

/// The name that an error calls undeclared.
fn undeclared_name(error: &CompileError) -> Option<&str> {
    let starts = ["unknown type name", "use of undeclared"];
    let is_undeclared = starts.iter().any(|start| error.message.starts_with(start));
    error.message.split('\'').nth(1).filter(|_| is_undeclared)
}

/// What would declare the name that an error calls undeclared.
pub fn provider_for(error: &CompileError) -> Option<Provider> {
    let name = undeclared_name(error)?;
    PROVIDERS.iter().find(|(_, names)| is_among(names, name)).map(|(provider, _)| *provider)
}

impl ParseFix {
    fn with(&self, provider: Provider) -> Self {
        let mut fix = self.clone();
        match provider {
            Provider::Include(name) => fix.force_include.push(name.into()),
            Provider::Define(definition) => fix.defines.push(definition.into()),
        }
        fix.force_include.sort();
        fix
    }
}

impl Compiler {
    /// C++ is tried last, since much C is valid as C++, where its functions have other symbols.
    pub(super) fn suggest_fix(
        &self,
        failed: &ParsedUnit,
        folder: &Path,
        path: &Path,
    ) -> Option<ParseFix> {
        let files = self.read_files(&failed.unit, path);
        let texts: Vec<_> = files.iter().map(|file| failed.unit.text_of(file)).collect();
        let words: HashSet<_> =
            texts.iter().flat_map(|text| crate::names::words_in(text)).collect();
        let is_used =
            |(_, names): &(Provider, &str)| words.iter().any(|word| is_among(names, word));
        let used: Vec<_> = PROVIDERS.into_iter().filter(is_used).collect();
        let errors_with = |fix: &ParseFix| {
            let fixed = self.with(self.options.clone().with_fix(fix)).ok()?;
            Some(fixed.unit(folder, path).ok()?.errors)
        };
        complete(ParseFix::default(), failed.errors.clone(), used.clone(), errors_with).or_else(
            || {
                let as_cxx = ParseFix { is_cxx: true, ..ParseFix::default() };
                let errors = errors_with(&as_cxx).filter(|_| !self.options.is_cxx)?;
                complete(as_cxx, errors, used, errors_with)
            },
        )
    }
}

/// Adds each provider that helps to `fix`, until no error is left. The messages alone would not
/// do: a missing `static_assert`, for one, is reported as a wrong parameter.
fn complete(
    mut fix: ParseFix,
    mut errors: Vec<CompileError>,
    mut untried: Vec<(Provider, &str)>,
    errors_with: impl Fn(&ParseFix) -> Option<Vec<CompileError>>,
) -> Option<ParseFix> {
    while !errors.is_empty() {
        let is_named = |names: &str| {
            errors.iter().filter_map(undeclared_name).any(|name| is_among(names, name))
        };
        // Those that an error names come first, so that none is added for what it includes.
        untried.sort_by_key(|(_, names)| !is_named(names));
        let (index, fewer) =
            untried.iter().enumerate().find_map(|(index, (provider, names))| {
                let left = errors_with(&fix.with(*provider))?;
                (is_named(names) || left.len() < errors.len()).then_some((index, left))
            })?;
        (fix, errors) = (fix.with(untried.remove(index).0), fewer);
    }
    Some(fix)
}
