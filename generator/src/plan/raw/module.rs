//! Decides what each release's module defines, and what it re-exports from earlier ones.

use std::collections::{BTreeMap, BTreeSet};

use super::names;
use crate::history::{Definitions, History, constants_of};
use crate::model::{Constant, Header, Literal};
use crate::release::ReleaseId;

pub struct ReleaseModule<'a> {
    pub release: ReleaseId,
    pub header: &'a Header,
    /// The C names of the types that this release is the first to define.
    pub types: Vec<&'a str>,
    /// The constants and enum values that it is the first to define.
    pub constants: Vec<NamedConstant>,
    /// The C names of the functions that it is the first to define.
    pub functions: Vec<&'a str>,
    /// Set if this has all the names of the release before. The module then re-exports that one
    /// with a glob, and names only what is new or different.
    pub extends: Option<BaseModule>,
    pub type_exports: Reexports,
    pub constant_exports: Reexports,
    /// The `extern` declarations of the `link` feature.
    pub function_exports: Reexports,
}

#[derive(Clone, Copy)]
pub struct BaseModule {
    pub release: ReleaseId,
    /// Only functions come through the glob, so without the `link` feature it would be unused.
    pub gives_only_functions: bool,
}

pub struct NamedConstant {
    pub c_name: String,
    pub constant: Constant,
}

/// The Rust names that a module must export one by one.
#[derive(Default)]
pub struct Reexports {
    /// Those that it defines itself.
    pub own: Vec<String>,
    /// Those that it takes from earlier modules, by the release that defines them.
    pub inherited: BTreeMap<ReleaseId, Vec<String>>,
}

/// The release that defines each name of a module.
type Origins = BTreeMap<ExportedName, ReleaseId>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ExportedName {
    name: String,
    kind: NameKind,
}

/// A name shadows one from a glob in all its namespaces only if both are of the same kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameKind {
    Type,
    /// A C enum is a tuple struct, whose name is both a type and a value.
    Enum,
    Constant,
    Function,
}

pub(super) fn plan(history: &History, root: ReleaseId) -> Vec<ReleaseModule<'_>> {
    let releases = 0..history.headers.len();
    let origins: Vec<_> = releases.clone().map(|release| origins(history, release)).collect();
    let plan_module = |release: ReleaseId| {
        let mut module = own_definitions(history, release);
        // rustdoc shows a glob as one line, and the crate's front page should list every name.
        let previous = release.checked_sub(1).filter(|_| release != root);
        module.extends = previous.and_then(|base| as_base(base, &origins[base], &origins[release]));
        for (exported, &origin) in &origins[release] {
            if module
                .extends
                .is_none_or(|base| origins[base.release].get(exported) != Some(&origin))
            {
                module.export(exported, origin);
            }
        }
        module
    };
    releases.map(plan_module).collect()
}

/// `None` if a glob of the module of `release` would bring in a name that the `new` module should
/// lack, or nothing at all.
fn as_base(release: ReleaseId, base: &Origins, new: &Origins) -> Option<BaseModule> {
    // C may give one name to a struct and to a function, and a `use` of it would take both.
    let distinct: BTreeSet<_> = new.keys().map(|exported| &exported.name).collect();
    if distinct.len() < new.len() || base.keys().any(|exported| !new.contains_key(exported)) {
        return None;
    }
    let unchanged = base.iter().filter(|(exported, origin)| new[*exported] == **origin);
    let kinds: Vec<_> = unchanged.map(|(exported, _)| exported.kind).collect();
    let gives_only_functions = kinds.iter().all(|kind| *kind == NameKind::Function);
    (!kinds.is_empty()).then_some(BaseModule { release, gives_only_functions })
}

fn origins(history: &History, release: ReleaseId) -> Origins {
    let header = &history.headers[release];
    let mut origins = Origins::new();
    let mut add = |name, kind, definitions: &Definitions, c_name: &str| {
        let origin = definitions.origin(c_name, release).unwrap_or(release);
        origins.insert(ExportedName { name, kind }, origin);
    };
    for c_name in header.types.keys() {
        let kind = header.enum_named(c_name).map_or(NameKind::Type, |_| NameKind::Enum);
        for name in names::of_type(header, c_name).all() {
            add(name, kind, &history.types, c_name);
        }
    }
    for c_name in constants_of(header).keys() {
        add(names::of_constant(header, c_name), NameKind::Constant, &history.constants, c_name);
    }
    for c_name in header.functions.keys() {
        add(names::of_function(header, c_name), NameKind::Function, &history.functions, c_name);
    }
    origins
}

/// A module with what `release` is the first to define, and with no exports yet.
fn own_definitions(history: &History, release: ReleaseId) -> ReleaseModule<'_> {
    let header = &history.headers[release];
    let is_own = |definitions: &Definitions, c_name: &str| {
        definitions.origin(c_name, release).is_none_or(|origin| origin == release)
    };
    let mut constants: Vec<_> = (constants_of(header).into_iter())
        .filter(|(c_name, _)| is_own(&history.constants, c_name))
        .map(|(c_name, constant)| NamedConstant { c_name, constant })
        .collect();
    // Macros come first, and then each enum's values in the order of their numbers.
    constants.sort_by_cached_key(|NamedConstant { constant, .. }| {
        match (constant.ty.names().pop(), &constant.value) {
            (Some(type_name), Literal::Int(number)) => Some((type_name.to_owned(), *number)),
            _ => None,
        }
    });
    let types = header.types.keys().map(String::as_str);
    let functions = header.functions.keys().map(String::as_str);
    ReleaseModule {
        release,
        header,
        types: types.filter(|c_name| is_own(&history.types, c_name)).collect(),
        constants,
        functions: functions.filter(|c_name| is_own(&history.functions, c_name)).collect(),
        extends: None,
        type_exports: Reexports::default(),
        constant_exports: Reexports::default(),
        function_exports: Reexports::default(),
    }
}

impl ReleaseModule<'_> {
    fn export(&mut self, exported: &ExportedName, origin: ReleaseId) {
        let exports = match exported.kind {
            NameKind::Type | NameKind::Enum => &mut self.type_exports,
            NameKind::Constant => &mut self.constant_exports,
            NameKind::Function => &mut self.function_exports,
        };
        let names = match origin == self.release {
            true => &mut exports.own,
            false => exports.inherited.entry(origin).or_default(),
        };
        names.push(exported.name.clone());
    }
}
