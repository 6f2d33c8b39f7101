//! The rule file: what a library's headers cannot say. `docs/rules.md` describes its keys.

mod api;
mod cases;
mod check;
mod concern;
mod constant;
mod detection;
mod field;
mod function;
mod library;
mod member;
mod param;
mod quirks;
mod reader;
pub mod schema;
mod setting;
mod shape_key;
mod types;
mod value;

use std::collections::BTreeMap;
use std::sync::Arc;

use toml::de::DeTable;

use crate::model::{Header, Int, Literal, Type, TypeKind};
use crate::names::matches;
use crate::problem::{Problem, Problems};
use crate::release::Releases;
pub use api::{Api, Needs, StatusMeaning};
pub use cases::CaseRule;
pub use check::check;
pub use concern::Concern;
use constant::ConstantRule;
pub use constant::VariantRule;
pub use detection::{Detection, Version, VersionProbe, stated_order};
pub use field::{FieldRule, OWN_SIZE};
pub use function::{Concurrency, Exposure, FunctionRule};
pub use library::{LibraryRules, Load, PackageRules};
pub use member::{Member, MemberRule, Members};
pub use param::{Direction, IfAbsent, ParamRule};
pub use quirks::{ArgumentTest, Confirm, Correction, When};
pub use reader::Text;
use reader::{File, Table, Value};
pub use setting::{Format, Key, Setting, Switch};
pub use shape_key::{KeySpec, Limit, ShapeKey};
pub use types::{Ownership, TypeRule};
pub use value::{Interpretation, Markers, ValueRule};

/// The `status` of a library that has no enum for it.
pub const PLAIN_STATUS: &str = "int";

#[derive(Debug)]
pub struct Rules {
    pub format: Format,
    pub library: LibraryRules,
    pub package: PackageRules,
    pub parse: crate::parse::Options,
    /// `vendor` writes the declarations anew, and copies none of the vendor's text.
    pub vendors_declarations: bool,
    pub load: Load,
    pub detection: Detection,
    /// Only a library that has this gets a safe crate.
    pub api: Option<Api>,
    pub constants: Members<ConstantRule>,
    pub types: BTreeMap<String, TypeRule>,
    other_names: Vec<OtherName>,
    pub functions: BTreeMap<String, FunctionRule>,
    pub skipped: Vec<Skipped>,
    /// The keys outside `[types]` and `[functions]` that must have an effect.
    pub keys: Vec<Arc<Key>>,
}

/// A name under a type's `also`.
#[derive(Debug)]
struct OtherName {
    name: String,
    /// The name under which the type's rule is.
    key: String,
}

/// Functions that stay raw, unless they have a wrapper.
#[derive(Debug)]
pub struct Skipped {
    pub pattern: Text,
    pub reason: Text,
}

/// The rules as far as they can be read, and every mistake that shows without the headers.
pub fn read(
    text: &str,
    library: &str,
    releases: &Releases,
    shape_keys: &[KeySpec],
) -> Result<(Rules, Problems), Problems> {
    let file = File::new(text, releases);
    let document = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let problem = Problem::new(error.message().trim()).at(file.position(offset));
        problem.help("this is not valid TOML: look for a missing quote or bracket, or a key that is there twice")
    })?;
    let root = file.root(document.get_ref());
    if let Some(number) = root.require("format").and_then(Value::integer) {
        file.format.set(Format::numbered(number.value).ok_or_else(|| {
            let message = format!("format {} is not one that this bindsmith reads", number.value);
            let help =
                format!("it reads formats 1 to {}; a later one needs an upgrade", Format::NEWEST);
            number.problem(message).help(help)
        })?);
    }
    let rules = sections(&root, library, shape_keys);
    drop(root);
    Ok((rules, file.problems.take()))
}

fn sections(root: &Table, library: &str, shape_keys: &[KeySpec]) -> Rules {
    let all = root.file.releases.all();
    let (own, parse) = (library::library(root, library), library::parse_options(root));
    let types = by_name(root, "types", TypeRule::read);
    let functions =
        by_name(root, "functions", |key, table| FunctionRule::read(key, table, shape_keys));
    let other_names = types.iter().flat_map(|(key, rule)| {
        rule.also.iter().map(|name| OtherName { name: name.value.clone(), key: key.clone() })
    });
    let skipped =
        |(pattern, reason): (Text, Value)| Some(Skipped { pattern, reason: reason.prose()? });
    Rules {
        format: root.file.format.get(),
        other_names: other_names.collect(),
        package: library::package(root),
        load: library::load(root, parse.target),
        parse,
        vendors_declarations: root
            .table("vendor")
            .is_some_and(|table| table.flag("declarations_only")),
        detection: detection::read(root),
        api: root.table("api").map(|table| api::read(&table, own.status.is_some())),
        constants: Members::read(root, "constants", &all, ConstantRule::read),
        types,
        functions,
        library: own,
        skipped: root.named("skip").into_iter().filter_map(skipped).collect(),
        keys: root.file.keys.take(),
    }
}

/// A section that has a table for each C name.
fn by_name<Rule>(
    root: &Table,
    section: &'static str,
    read_rule: impl Fn(Text, &Table) -> Rule,
) -> BTreeMap<String, Rule> {
    let entry = |(key, value): (Text, Value)| (key.value.clone(), read_rule(key, &value.table()));
    root.named(section).into_iter().map(entry).collect()
}

impl Rules {
    /// The statuses that a release names: the values of its enum, or the listed constants.
    pub fn statuses<'h>(&self, header: &'h Header) -> Vec<(&'h str, i128)> {
        let enumeration = self.library.status.as_ref().and_then(|name| header.enum_named(name));
        let variants = enumeration.into_iter().flat_map(|definition| &definition.variants);
        let patterns = self.api.as_ref().map_or(&[][..], |api| &api.status.constants);
        let constants =
            header.constants.iter().filter_map(|(name, constant)| match constant.value {
                Literal::Int(value) if patterns.iter().any(|pattern| matches(pattern, name)) => {
                    Some((&**name, value))
                }
                _ => None,
            });
        variants.map(|variant| (&*variant.name, variant.value)).chain(constants).collect()
    }

    /// Whether `ty` is the type that `status` names, or a typedef of it.
    pub fn is_status(&self, header: &Header, ty: &Type) -> bool {
        match (ty, header.kind_of(ty), self.library.status.as_deref()) {
            (Type::Named(name), _, Some(status)) if name == status => true,
            (_, Some(TypeKind::Alias(target)), _) => self.is_status(header, target),
            (Type::Int(int), _, Some(PLAIN_STATUS)) => *int == Int::new(true, 32),
            _ => false,
        }
    }

    /// The rule for a type, under its own name or one that it has in other releases.
    pub fn for_type(&self, name: &str) -> Option<&TypeRule> {
        let listed = || self.other_names.iter().find(|other| other.name == name);
        (self.types.get(name).or_else(|| self.types.get(&listed()?.key)))
            .or_else(|| self.types.get(&self.inner_key(name)?))
    }

    /// An anonymous type is named after its parent. Where that is a name under `also`, this gives
    /// the name that the type has in the releases where its parent has its main name.
    pub fn inner_key(&self, name: &str) -> Option<String> {
        self.other_names.iter().find_map(|OtherName { name: other, key }| {
            Some(format!("{key}_{}", name.strip_prefix(other)?.strip_prefix('_')?))
        })
    }

    /// The names of the type under `key` in all releases, its own first.
    pub fn type_names(&self, key: &str) -> Vec<String> {
        let own = self
            .other_names
            .iter()
            .filter(|other| other.key == key)
            .map(|other| other.name.clone());
        let inherited =
            self.other_names.iter().filter_map(|OtherName { name: other, key: parent }| {
                Some(format!("{other}_{}", key.strip_prefix(parent)?.strip_prefix('_')?))
            });
        [key.into()].into_iter().chain(own).chain(inherited).collect()
    }
}
