//! The public items of a raw crate that a bump could break: those at its root, and its modules.

use super::Surface;
use crate::c::declare;
use crate::history::{History, constants_of};
use crate::model::{Header, Type, TypeKind};
use crate::plan::raw::names;
use crate::release::ReleaseSet;
use crate::rules::Rules;

/// The rule that decides what the root holds.
pub(super) const ROOT_RULE: &str = "library.root";
/// In place of a rule, a release's module records the path of its folder, which starts with this.
pub(super) const FOLDER: &str = "headers/";

impl Surface {
    /// The API of a raw crate, with types spelled as in C.
    pub fn of_raw(library: &str, history: &History, rules: &Rules) -> Self {
        let (releases, header) = (&history.releases, &history.headers[rules.library.root]);
        let mut surface = Self::default();
        let mut add = |path: String, form: &str, rule: &str| {
            surface.add(path, form, rule.into(), ReleaseSet::new());
        };
        add(format!("crate {}", &*rules.library.raw_crate), "crate", "library");
        for release in releases.all() {
            let folder = format!("{FOLDER}{library}/{}/", releases.name(release));
            add(module(&releases.slug(release)), "module", &folder);
        }
        for name in header.types.keys() {
            let form = definition(header, name);
            names::of_type(header, name).all().for_each(|name| add(name, &form, ROOT_RULE));
        }
        for (name, constant) in constants_of(header) {
            let name = names::of_constant(header, &name);
            add(format!("const {name}"), &spell(&constant.ty), ROOT_RULE);
        }
        for (name, function) in &header.functions {
            let params: Vec<_> = function.params.iter().map(|param| spell(&param.ty)).collect();
            let form = format!("({}) -> {}", params.join(", "), spell(&function.returns));
            add(format!("fn {}", names::of_function(header, name)), &form, ROOT_RULE);
        }
        surface
    }
}

fn module(slug: &str) -> String {
    format!("mod v{slug}")
}

fn spell(ty: &Type) -> String {
    declare(ty, "").trim().into()
}

/// The form of a type. A struct's has all its fields, since a struct literal must name them all.
fn definition(header: &Header, name: &str) -> String {
    match &header.types[name].kind {
        TypeKind::Alias(target) => format!("type {}", spell(target)),
        TypeKind::Enum(definition) => format!("enum {}", definition.repr.rust_name()),
        TypeKind::Record(record) => {
            let fields = record.fields.iter();
            let fields = fields.map(|field| declare(&field.ty, &names::of_field(record, field)));
            let kind = if record.is_union { "union" } else { "struct" };
            format!("{kind} {{ {} }}", fields.collect::<Vec<_>>().join("; "))
        }
        TypeKind::Blob(_) | TypeKind::Incomplete => "opaque".into(),
    }
}
