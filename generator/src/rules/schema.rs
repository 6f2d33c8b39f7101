//! The JSON Schema of the rule file, for editors. The reader does not use it.

use serde_json::{Value, json};

use super::shape_key::{KeySpec, Syntax};

/// Its name beside a rule file.
pub const FILE: &str = "rules.schema.json";

/// The whole schema: `schema.json`, and the keys that shapes add to a parameter.
pub fn text(shape_keys: &[KeySpec]) -> String {
    let mut schema: Value =
        serde_json::from_str(include_str!("schema.json")).expect("the tests parse this file");
    for key in shape_keys {
        let ty = match key.syntax {
            Syntax::Switch => json!("boolean"),
            Syntax::Integer => json!("integer"),
            Syntax::Name => json!("string"),
            Syntax::IntegerOrName => json!(["integer", "string"]),
        };
        schema["definitions"]["param"]["properties"][key.name] =
            json!({ "description": key.description, "type": ty });
    }
    format!("{schema:#}\n")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use crate::release::Releases;
    use crate::rules::ShapeKey;
    use crate::rules::reader::File;

    /// A value with every key that `schema` allows, which notes each table's keys.
    fn fullest(
        root: &Value,
        schema: &Value,
        tables: &mut BTreeSet<BTreeSet<String>>,
    ) -> toml::Value {
        if let Some(path) = schema["$ref"].as_str() {
            return fullest(root, root.pointer(&path[1..]).unwrap(), tables);
        }
        if let Some(choices) = schema["anyOf"].as_array() {
            let mut each = choices.iter().map(|choice| fullest(root, choice, tables));
            return each.find(toml::Value::is_table).unwrap_or("1".into());
        }
        let members: Vec<_> =
            match (schema["properties"].as_object(), &schema["additionalProperties"]) {
                (Some(keys), _) => {
                    tables.insert(keys.keys().cloned().collect());
                    keys.iter().map(|(key, property)| (&**key, property)).collect()
                }
                (None, any @ Value::Object(_)) => vec![("1", any)],
                _ => return "1".into(),
            };
        toml::Value::Table(
            members
                .into_iter()
                .map(|(key, member)| (key.into(), fullest(root, member, tables)))
                .collect(),
        )
    }

    #[test]
    fn the_schema_has_the_tables_and_keys_that_the_reader_asks_for() {
        let shape_keys = [ShapeKey::switch("of_a_shape", "It does something.", "a test").spec];
        let schema = serde_json::from_str(&super::text(&shape_keys)).unwrap();
        let mut described = BTreeSet::new();
        let text = toml::to_string(&fullest(&schema, &schema, &mut described)).unwrap();
        let releases = Releases::new(vec!["1".into()]).unwrap();
        let (file, document) =
            (File::new(&text, &releases), toml::de::DeTable::parse(&text).unwrap());
        let root = file.root(document.get_ref());
        root.get("format");
        crate::rules::sections(&root, "lib", &shape_keys);
        drop(root);
        let asked = file.asked.take();
        let differing: Vec<_> = asked.symmetric_difference(&described).collect();
        assert!(differing.is_empty(), "{differing:?}");
    }
}
