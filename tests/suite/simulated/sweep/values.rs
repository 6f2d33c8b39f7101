//! What a getter's result may and may not hold.

use std::collections::BTreeMap;

use serde_json::Value;

/// The paths that hold the time of the call, and so never compare equal.
const CLOCKS: [&str; 3] = ["/system_clock_counter", "/timestamp", "/time/"];

/// Each number and text by its path, and the length of each list under the path with `#`.
pub fn leaves(value: &Value) -> BTreeMap<String, Value> {
    let (mut leaves, mut pending) = (BTreeMap::new(), vec![(String::new(), value)]);
    while let Some((path, value)) = pending.pop() {
        match value {
            Value::Null => {}
            Value::Object(all) => {
                pending.extend(all.iter().map(|(key, field)| (format!("{path}/{key}"), field)))
            }
            Value::Array(all) => {
                pending.extend(
                    all.iter().enumerate().map(|(at, item)| (format!("{path}/{at}"), item)),
                );
                leaves.insert(format!("{path}#"), all.len().into());
            }
            _ if CLOCKS.iter().any(|clock| path.starts_with(clock)) => {}
            _ => _ = leaves.insert(path, value.clone()),
        }
    }
    leaves
}

/// Describes the first part of `value` that differs from `truth`. Parts may be missing from
/// `value`.
pub fn first_mismatch(value: &Value, truth: &Value) -> Option<String> {
    if value == truth {
        return None;
    }
    let truth = leaves(truth);
    let (path, wrong) =
        leaves(value).into_iter().find(|(path, leaf)| truth.get(path) != Some(leaf))?;
    Some(format!("{path} is {wrong}, not {}", truth.get(&path).unwrap_or(&Value::Null)))
}

/// Whether it looks like a "no value" marker: all ones of some width, perhaps scaled, or `N/A`.
pub fn is_marker(leaf: &Value) -> bool {
    let all_ones = [u16::MAX.into(), i32::MAX as u64, u32::MAX.into(), i64::MAX as u64, u64::MAX];
    let fits = |number| {
        let scaled =
            |ones: &u64| [1, 10, 100, 1000, 1_000_000].map(|factor| ones.wrapping_mul(factor));
        all_ones.iter().flat_map(scaled).any(|marker| marker == number)
    };
    leaf.as_u64().is_some_and(fits)
        || leaf == -1
        || leaf.as_str().is_some_and(|text| text == "N/A" || text.contains("ffffffff"))
}
