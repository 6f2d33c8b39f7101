//! Merges the releases into one history, in which each item has one definition per distinct ABI.

pub mod abi;
mod enums;

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Constant, Header, Literal, Type, TypeDef, TypeKind};
use crate::release::{ReleaseId, ReleaseSet, Releases, group};
use abi::Declaration;
use enums::AgreementCache;

pub struct History {
    pub releases: Releases,
    pub headers: Vec<Header>,
    pub types: Definitions,
    /// The constants, including the values of enums.
    pub constants: Definitions,
    pub functions: Definitions,
    enum_agreements: AgreementCache,
}

/// For each name, the releases that share each of its definitions, oldest first.
#[derive(Default)]
pub struct Definitions(pub BTreeMap<String, Vec<ReleaseSet>>);

impl Definitions {
    /// The first release that has the definition which `name` has in `release`.
    pub fn origin(&self, name: &str, release: ReleaseId) -> Option<ReleaseId> {
        self.0.get(name)?.iter().find(|set| set.contains(&release))?.first().copied()
    }

    /// The releases that have any definition of `name`.
    pub fn releases(&self, name: &str) -> ReleaseSet {
        self.0.get(name).into_iter().flatten().flatten().copied().collect()
    }

    /// The [origin](Self::origin) in `release` of each name that `types` use.
    fn origins(&self, types: Vec<&Type>, release: ReleaseId) -> Vec<Option<ReleaseId>> {
        types.into_iter().flat_map(Type::names).map(|name| self.origin(name, release)).collect()
    }
}

impl History {
    pub fn merge(releases: Releases, headers: Vec<Header>) -> Self {
        let types = merge_types(&headers);
        let constants: Vec<_> = headers.iter().map(constants_of).collect();
        let functions: Vec<_> = headers.iter().map(|header| &header.functions).collect();
        Self {
            constants: merge_items(&constants.iter().collect::<Vec<_>>(), &types, |constant| {
                vec![&constant.ty]
            }),
            functions: merge_items(&functions, &types, |function| function.parts()),
            types,
            releases,
            headers,
            enum_agreements: AgreementCache::default(),
        }
    }

    /// Whether code that was built for the declaration `caller` can call `callee`. This compares
    /// everything that the two functions reach, and ignores the names of types.
    pub fn can_call(&self, caller: Declaration, callee: Declaration) -> bool {
        let is_own =
            |header: &Header| self.headers.as_ptr_range().contains(&std::ptr::from_ref(header));
        let cache =
            (is_own(caller.header) && is_own(callee.header)).then_some(&self.enum_agreements);
        abi::can_call(caller, callee, cache)
    }

    /// The names of what could not be bound in full, grouped by the reason and the releases.
    pub fn left_out(&self) -> BTreeMap<(&str, ReleaseSet), Vec<&str>> {
        let mut items: BTreeMap<_, ReleaseSet> = BTreeMap::new();
        for (release, header) in self.headers.iter().enumerate() {
            header
                .left_out
                .iter()
                .for_each(|item| _ = items.entry(item).or_default().insert(release));
        }
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for ((name, reason), releases) in items {
            groups.entry((&**reason, releases)).or_default().push(&**name);
        }
        groups
    }
}

/// A header's constants and enum values.
pub fn constants_of(header: &Header) -> BTreeMap<String, Constant> {
    let mut constants = header.constants.clone();
    for name in header.types.keys() {
        for variant in
            header.enum_named(name).into_iter().flat_map(|definition| &definition.variants)
        {
            let (ty, value) = (Type::Named(name.clone()), Literal::Int(variant.value));
            constants
                .insert(variant.name.clone(), Constant { ty, value, doc: variant.doc.clone() });
        }
    }
    constants
}

fn merge_items<T: PartialEq>(
    releases: &[&BTreeMap<String, T>],
    types: &Definitions,
    parts: impl Fn(&T) -> Vec<&Type>,
) -> Definitions {
    let names: BTreeSet<&String> = releases.iter().flat_map(|items| items.keys()).collect();
    let definitions = |name: &String| {
        let each = releases.iter().enumerate().filter_map(|(release, items)| {
            let item = items.get(name)?;
            Some((release, (item, types.origins(parts(item), release))))
        });
        group(each).into_iter().map(|(releases, _)| releases).collect()
    };
    Definitions(names.into_iter().map(|name| (name.clone(), definitions(name))).collect())
}

/// Groups the releases by each type's own declaration. It then splits any group in which the types
/// used differ, until no group changes. This also handles types that refer to each other.
fn merge_types(headers: &[Header]) -> Definitions {
    let mut types = Definitions::default();
    for (release, header) in headers.iter().enumerate() {
        for (name, definition) in &header.types {
            let groups = types.0.entry(name.clone()).or_default();
            let fits = |set: &&mut ReleaseSet| {
                set.iter()
                    .all(|member| has_same_declaration(&headers[*member].types[name], definition))
            };
            match groups.iter_mut().rfind(fits) {
                Some(set) => _ = set.insert(release),
                None => groups.push([release].into()),
            }
        }
    }
    loop {
        let split = |(name, groups): (&String, &Vec<ReleaseSet>)| {
            let parts = |&release: &ReleaseId| {
                (release, types.origins(headers[release].types[name].parts(), release))
            };
            let mut finer: Vec<_> = groups
                .iter()
                .flat_map(|set| group(set.iter().map(parts)))
                .map(|(set, _)| set)
                .collect();
            finer.sort();
            (name.clone(), finer)
        };
        let finer: BTreeMap<_, _> = types.0.iter().map(split).collect();
        if finer == types.0 {
            return types;
        }
        types.0 = finer;
    }
}

/// Compares two declarations without following the types that they use. An enum that only gains or
/// loses values counts as the same, since its values are merged as constants.
fn has_same_declaration(a: &TypeDef, b: &TypeDef) -> bool {
    match (&a.kind, &b.kind) {
        (TypeKind::Enum(x), TypeKind::Enum(y)) => {
            (&a.rename, x.repr, x.is_flags) == (&b.rename, y.repr, y.is_flags)
                && enums::enums_agree(x, y)
        }
        _ => a == b,
    }
}
