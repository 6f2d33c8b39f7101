//! A crate's public API, and its record in `api.toml`.

mod breaks;
mod hand_written;
mod raw;
mod safe;

use std::collections::BTreeMap;
use std::fmt::Write;

pub use breaks::{advice, breaks};

use crate::release::ReleaseSet;

/// The name of the record in a crate's folder.
pub const FILE: &str = "api.toml";

/// Everything in a crate that a program can name.
#[derive(Default)]
pub struct Surface {
    /// The newest reviewed release. A raw crate has none.
    pub reviewed: Option<String>,
    /// The items by path, such as `Device::name`.
    pub items: BTreeMap<String, ApiItem>,
}

#[derive(Default)]
pub struct ApiItem {
    /// A field's type, a method's signature, or a word such as `struct`.
    pub form: String,
    /// The key of its rule, whether or not that is written. For an item that no rule makes, this is
    /// the path of its source.
    pub rule: String,
    /// The names of a method's parameters, if their types alone would not show a new order.
    pub order: Vec<String>,
    /// The releases in which it can be used. This is not written to the record.
    pub releases: ReleaseSet,
    /// The rule keys of a method's parameters, followed by that of its result if it has only one.
    /// This is not written to the record.
    pub params: Vec<String>,
}

impl Surface {
    fn add(
        &mut self,
        path: String,
        form: &str,
        rule: String,
        releases: ReleaseSet,
    ) -> &mut ApiItem {
        // `c_char` is another name for `i8` on the targets for which it is generated.
        let is_boundary = |character: char| !character.is_alphanumeric() && character != '_';
        let plain = |word: &str| match word.strip_prefix("c_char") {
            Some(rest) if rest.chars().all(is_boundary) => format!("i8{rest}"),
            _ => word.to_owned(),
        };
        let form = form.split_inclusive(is_boundary).map(plain).collect();
        let item = ApiItem { form, rule, releases, ..ApiItem::default() };
        self.items.entry(path).or_insert(item)
    }

    pub fn to_toml(&self) -> String {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let reviewed = self.reviewed.as_ref().map(|name| format!("reviewed = {}\n", quoted(name)));
        let mut text = format!(
            "# The public API. `regen` refuses to alter or remove a line.\n{}\n[items]\n",
            reviewed.unwrap_or_default()
        );
        for (path, ApiItem { form, rule, order, .. }) in &self.items {
            let parts: Vec<_> =
                [form, rule].into_iter().chain(order).map(|part| quoted(part)).collect();
            _ = writeln!(text, "{} = [{}]", quoted(path), parts.join(", "));
        }
        text
    }

    pub fn from_toml(text: &str) -> Option<Self> {
        let table: toml::Table = text.parse().ok()?;
        let item = |(path, value): (&String, &toml::Value)| {
            let part = |index: usize| Some(value.get(index)?.as_str()?.to_owned());
            let order = (2..).map_while(part).collect();
            Some((
                path.clone(),
                ApiItem { form: part(0)?, rule: part(1)?, order, ..ApiItem::default() },
            ))
        };
        let items = table.get("items")?.as_table()?.iter().map(item).collect::<Option<_>>()?;
        let reviewed = table.get("reviewed").and_then(toml::Value::as_str).map(String::from);
        Some(Self { reviewed, items })
    }
}
