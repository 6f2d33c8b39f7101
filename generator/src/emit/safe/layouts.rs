//! Prints the file in `layouts/` that says where each release keeps a struct's fields, and reads and
//! writes them. It is laid out as text, since prettyplease would give each field a dozen lines.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToShoutySnakeCase;
use quote::quote;

use super::Emitter;
use crate::emit::source::Source;
use crate::emit::tables;
use crate::names::rust_name;
use crate::plan::safe::definition::{
    Case, Definition, PlacedField, SafeField, SafeTypeDef, StoredField, TaggedUnion,
};
use crate::plan::safe::storage::Places;

const LINE_WIDTH: usize = 100;
const INDENT: &str = "    ";

impl Emitter<'_> {
    /// `None` for a type that has no fields.
    pub(super) fn layout(self, ty: &SafeTypeDef) -> Option<String> {
        let releases = self
            .releases
            .all()
            .into_iter()
            .map(|release| tables::release(self.releases, release).to_string());
        let imported = releases.chain(["ALL", "BLANKS", "SIGNATURES"].map(String::from));
        let mut printer =
            LayoutPrinter { emitter: self, tables: Vec::new(), taken: imported.collect() };
        let name = &*ty.name;
        let impls: Vec<_> = match &ty.definition {
            Definition::Struct(fields) => [
                (!ty.is_query).then(|| printer.decode_struct(name, fields, ty.status.as_ref())),
                ty.is_input.then(|| printer.store_struct(name, fields)),
                printer.list_fields(name, fields),
            ]
            .into_iter()
            .flatten()
            .collect(),
            Definition::Tagged(union) => {
                let decode = printer.decode_union(name, union);
                let tag = union.tag.as_ref().filter(|_| ty.is_input);
                [decode]
                    .into_iter()
                    .chain(tag.map(|tag| printer.store_union(name, union, tag)))
                    .collect()
            }
            Definition::Enum { .. } | Definition::Flags(_) | Definition::Handle { .. } => {
                return None;
            }
        };
        let mut source = Source::new(&format!("Where each release keeps the parts of `{name}`."));
        source.text(printer.tables.iter().map(PlaceTable::text).collect());
        impls.into_iter().for_each(|text| source.text(text));
        self.import_plumbing(&mut source, &["ListField", "Place"]);
        source.import(quote!(crate::api), ["BLANKS"]);
        source.import(quote!(crate), ["Error", "Release"]);
        Some(source.finish())
    }
}

/// A constant with the places of one C field.
struct PlaceTable {
    name: String,
    c_name: String,
    rows: Vec<String>,
}

impl PlaceTable {
    fn text(&self) -> String {
        let start = format!("const {}: &[Place] = &[", self.name);
        match &self.rows[..] {
            [] => format!("{start}];\n"),
            [only] if start.len() + only.len() + "];".len() <= LINE_WIDTH => {
                format!("{start}{only}];\n")
            }
            rows => format!(
                "{start}\n{}];\n",
                String::from_iter(rows.iter().map(|row| format!("{INDENT}{row},\n")))
            ),
        }
    }
}

struct LayoutPrinter<'a> {
    emitter: Emitter<'a>,
    tables: Vec<PlaceTable>,
    /// The names that a new table cannot have.
    taken: BTreeSet<String>,
}

impl LayoutPrinter<'_> {
    /// The name of the table with these places. A new one is named after `label`.
    fn table(&mut self, label: &str, c_name: &str, places: &Places) -> String {
        let rows = self.emitter.place_rows(places).into_iter();
        let rows: Vec<_> =
            rows.map(|row| row.to_string().replace(' ', "").replace(',', ", ")).collect();
        if let Some(known) =
            self.tables.iter().find(|known| known.c_name == c_name && known.rows == rows)
        {
            return known.name.clone();
        }
        let mut name = rust_name(&label.to_shouty_snake_case());
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        self.tables.push(PlaceTable { name: name.clone(), c_name: c_name.into(), rows });
        name
    }

    /// The arguments that name a field to the runtime: its C name, and its table.
    fn named(&mut self, field: &PlacedField) -> String {
        format!("{:?}, {}", field.c_name, self.table(&field.c_name, &field.c_name, &field.places))
    }

    fn named_own(&mut self, field: &SafeField, stored: &StoredField) -> String {
        format!("{:?}, {}", field.c_name, self.table(&field.name, &field.c_name, &stored.places))
    }

    /// The line or lines that give one field its value.
    fn initializer(&mut self, field: &SafeField) -> String {
        let (indent, name) = (INDENT.repeat(3), &field.name);
        let Some(stored) = field.stored() else {
            return format!("{indent}{name}: Decode::decode(value, release)?,\n");
        };
        let mut calls = vec![format!(".field({})", self.named_own(field, stored))];
        if let Some(variation) = &stored.variation {
            let end = |end: i64| match end {
                i64::MIN => "i128::MIN".into(),
                i64::MAX => "i128::MAX".into(),
                _ => end.to_string(),
            };
            let range =
                format!("{}..={}", end(*variation.range.start()), end(*variation.range.end()));
            let special = self.table(&format!("{name}_special"), &field.c_name, &variation.places);
            calls.push(format!(
                ".when(record.field({}), {range}, {special})",
                self.named(&variation.sibling)
            ));
        }
        calls.extend(
            stored
                .count
                .as_ref()
                .map(|count| format!(".counted_by(record.field({}))", self.named(count))),
        );
        calls.push(if field.is_optional() { ".optional()?" } else { ".required()?" }.into());
        let line = format!("{indent}{name}: record{},\n", calls.concat());
        // A plain field keeps its one line, however long its names are.
        if calls.len() == 2 || line.len() <= LINE_WIDTH {
            return line;
        }
        let broken = calls.iter().map(|call| format!("\n{indent}{INDENT}{call}"));
        format!("{indent}{name}: record{},\n", String::from_iter(broken))
    }

    fn decode_struct(
        &mut self,
        name: &str,
        fields: &[SafeField],
        status: Option<&PlacedField>,
    ) -> String {
        let check = status.map(|status| {
            format!("        record.field({}).check_status()?;\n", self.named(status))
        });
        let initializers: String = fields.iter().map(|field| self.initializer(field)).collect();
        let binding = if check.is_some() || fields.iter().any(|field| field.stored().is_some()) {
            "let record = "
        } else {
            ""
        };
        let check = check.unwrap_or_default();
        let body = format!(
            "        {binding}value.record(release)?;\n{check}        Ok(Self {{\n{initializers}        }})\n"
        );
        let deciding = fields.iter().find_map(|field| {
            Some((field, field.stored().filter(|stored| stored.decides_presence)?))
        });
        let is_missing = deciding.map(|(field, stored)| {
            format!(
                "\n    fn is_missing(value: Value<'_>, release: &Release) -> bool {{\n        \
                 value.record(release).is_ok_and(|record| record.field({}).is_missing())\n    }}\n",
                self.named_own(field, stored)
            )
        });
        decode_impl(name, &body, &is_missing.unwrap_or_default())
    }

    fn store_struct(&mut self, name: &str, fields: &[SafeField]) -> String {
        let put = |field: String, value: String| {
            format!("        slot.put(release, {field}, &{value})?;\n")
        };
        let (mut statements, mut lengths) = (String::new(), BTreeMap::new());
        for field in fields {
            let Some(stored) = field.stored() else {
                statements +=
                    &format!("        slot.put_tagged(release, &self.{})?;\n", field.name);
                continue;
            };
            statements += &put(self.named_own(field, stored), format!("self.{}", field.name));
            if let Some(count) = &stored.count {
                let length = if field.is_optional() { "as_ref().map(Vec::len)" } else { "len()" };
                let length = format!("self.{}.{length}", field.name);
                statements += &match lengths.insert(&count.c_name, length.clone()) {
                    Some(other) => {
                        format!("        slot.require_equal_lengths({other}, {length})?;\n")
                    }
                    None => String::new(),
                };
                statements += &put(self.named(count), length);
            }
        }
        store_impl(name, &format!("{statements}        Ok(())\n"))
    }

    /// The table of the pointer fields whose arrays a wrapper provides, if there are any.
    fn list_fields(&mut self, name: &str, fields: &[SafeField]) -> Option<String> {
        let mut rows = String::new();
        for field in fields {
            let Some(stored @ StoredField { provision: Some(provision), count: Some(count), .. }) =
                field.stored()
            else {
                continue;
            };
            let elements = self.table(&field.name, &field.c_name, &stored.places);
            let [room, count] = [provision.room.as_ref().unwrap_or(count), count]
                .map(|field| self.table(&field.c_name, &field.c_name, &field.places));
            rows += &format!(
                "        ListField {{ elements: {elements}, room: {room}, count: {count}, capacity: {:?} }},\n",
                provision.capacity
            );
        }
        (!rows.is_empty()).then(|| {
            format!(
                "impl crate::{name} {{\n    \
             #[allow(dead_code, reason = \"it may only go in\")]\n    \
             pub(crate) const LIST_FIELDS: &[ListField] = &[\n{rows}    ];\n}}\n"
            )
        })
    }

    fn store_union(&mut self, name: &str, union: &TaggedUnion, tag: &PlacedField) -> String {
        let (indent, tag_type) = (INDENT.repeat(3), self.emitter.plan.spell(&union.tag_type));
        let mut body = "        match self {\n".to_owned();
        for case in &union.cases {
            let (variant, tag, member) =
                (&case.name, self.named(tag), self.named_case(union, case));
            body += &format!(
                "{indent}Self::{variant}(value) => {{\n\
                 {indent}{INDENT}slot.put(release, {tag}, &crate::{tag_type}::{variant})?;\n\
                 {indent}{INDENT}slot.put(release, {member}, value)\n{indent}}}\n"
            );
        }
        body +=
            &format!("{indent}Self::Unrecognized(_) => slot.refuse_unrecognized(),\n        }}\n");
        store_impl(name, &body)
    }

    /// Cases that read one C value in different units each have a table. Later ones are named after the case.
    fn named_case(&mut self, union: &TaggedUnion, case: &Case) -> String {
        let PlacedField { c_name, places } = &case.member;
        let is_first = union
            .cases
            .iter()
            .find(|other| other.member.c_name == *c_name)
            .is_some_and(|first| first.name == case.name);
        format!(
            "{c_name:?}, {}",
            self.table(if is_first { c_name } else { &case.name }, c_name, places)
        )
    }

    fn decode_union(&mut self, name: &str, union: &TaggedUnion) -> String {
        let (indent, tag_type) = (INDENT.repeat(2), self.emitter.plan.spell(&union.tag_type));
        let mut body = format!("{indent}let record = value.record(release)?;\n");
        let tag = match &union.tag {
            Some(tag) => format!("field({}).required()", self.named(tag)),
            None => "tag_of_call()".into(),
        };
        body += &format!("{indent}match record.{tag}? {{\n");
        for case in &union.cases {
            let (variant, member) = (&case.name, self.named_case(union, case));
            body += &format!(
                "{indent}{INDENT}crate::{tag_type}::{variant} => record.field({member}).required().map(Self::{variant}),\n"
            );
        }
        body += &format!("{indent}{INDENT}other => Ok(Self::Unrecognized(other)),\n{indent}}}\n");
        decode_impl(name, &body, "")
    }
}

fn decode_impl(name: &str, body: &str, other_methods: &str) -> String {
    format!(
        "impl Decode for crate::{name} {{\n    #[inline]\n    \
         fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> {{\n\
         {body}    }}\n{other_methods}}}\n"
    )
}

fn store_impl(name: &str, body: &str) -> String {
    format!(
        "impl Store for crate::{name} {{\n    \
         fn store(&self, mut slot: Slot<'_>, release: &Release) -> Result<(), Error> {{\n\
         {body}    }}\n}}\n"
    )
}
