//! `diff` reports every seeded mutation of a real header, and no rewriting that keeps its meaning.

use fastrand::Rng;
use serde_json::Value;

use super::diff::between;

const HEADER: &str = include_str!("../../../headers/rocm_smi/7.0/rocm_smi.h");
const SEEDS: u64 = 12;

/// The header's start, its top-level declarations, and its end.
fn pieces() -> (&'static str, Vec<String>, &'static str) {
    let (start, end) = (HEADER.find("typedef").unwrap(), HEADER.rfind(");\n").unwrap() + 3);
    let mut declarations = vec![String::new()];
    for line in HEADER[start..end].lines().filter(|line| !line.is_empty()) {
        *declarations.last_mut().unwrap() += &format!("{line}\n");
        let depth = |text: &String| text.matches('{').count() - text.matches('}').count();
        if line.ends_with(';') && declarations.last().map(depth) == Some(0) {
            declarations.push(String::new());
        }
    }
    (&HEADER[..start], declarations, &HEADER[end..])
}

fn last_word(text: &str) -> String {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .rfind(|word| !word.is_empty())
        .unwrap()
        .into()
}

fn function_name(declaration: &str) -> Option<String> {
    Some(last_word(declaration.split_once('(').filter(|_| !declaration.contains("typedef"))?.0))
}

/// What a mutation must be reported as: the item, its member, and the aspect.
type Expected = (String, Option<String>, &'static str);
/// Changes a declaration, if it is of the right kind.
type Mutation = fn(&mut String, &mut Rng) -> Option<Expected>;

fn insert_a_field(text: &mut String, rng: &mut Rng) -> Option<Expected> {
    let is_flat = text.starts_with("typedef struct {") && text.matches('{').count() == 1;
    let ends =
        text.match_indices('\n').map(|(at, _)| at).filter(|at| is_flat && *at < text.len() - 1);
    let at = rng.choice(ends.collect::<Vec<_>>())?;
    text.insert_str(at, &format!(" uint{}_t inserted;", 8 << rng.u8(..4)));
    Some((last_word(text), Some("inserted".into()), "added"))
}

fn renumber_an_enum(text: &mut String, rng: &mut Rng) -> Option<Expected> {
    let values =
        text.match_indices(" = ").map(|(at, _)| at).filter(|_| text.starts_with("typedef enum"));
    let at = rng.choice(values.collect::<Vec<_>>())?;
    let end = at + text[at..].find(',')?;
    text.replace_range(at..end, &format!(" = {}", rng.u32(70_000..80_000)));
    Some((last_word(text), Some(last_word(&text[..at])), "value"))
}

fn widen_a_parameter(text: &mut String, rng: &mut Rng) -> Option<Expected> {
    let name = function_name(text)?;
    let narrow =
        ["uint16_t", "uint32_t"].iter().flat_map(|ty| text.match_indices(ty)).map(|(at, _)| at);
    let at = rng.choice(narrow.collect::<Vec<_>>())?;
    text.replace_range(at..at + 8, "uint64_t");
    Some((name, Some(last_word(text[at..].split([',', ')']).next()?)), "type"))
}

fn drop_a_function(text: &mut String, _: &mut Rng) -> Option<Expected> {
    let name = function_name(text)?;
    text.clear();
    Some((name, None, "removed"))
}

#[test]
fn every_mutation_is_reported_with_its_item_and_member() {
    let mutations: [Mutation; 4] =
        [insert_a_field, renumber_an_enum, widen_a_parameter, drop_a_function];
    for seed in 0..SEEDS {
        let (mut rng, (start, mut declarations, end)) = (Rng::with_seed(seed), pieces());
        let mut untouched: Vec<_> = (0..declarations.len()).collect();
        rng.shuffle(&mut untouched);
        let mut apply = |mutation: &Mutation| {
            let mut attempt = |index: &usize| mutation(&mut declarations[*index], &mut rng);
            let (at, expected) = untouched
                .iter()
                .enumerate()
                .find_map(|(at, declaration)| Some((at, attempt(declaration)?)))
                .unwrap();
            untouched.remove(at);
            expected
        };
        let expected: Vec<_> = mutations.iter().chain(&mutations).map(&mut apply).collect();

        let changes = between(HEADER, &format!("{start}{}{end}", declarations.concat()));
        for (name, member, aspect) in &expected {
            let change = changes
                .iter()
                .find(|change| change["name"] == *name)
                .unwrap_or_else(|| panic!("seed {seed}: {name}"));
            let fits = |detail: &Value| {
                detail["member"].as_str() == member.as_deref() && detail["aspect"] == *aspect
            };
            assert!(
                change["details"].as_array().unwrap().iter().any(fits),
                "seed {seed}: {change}"
            );
            // A field may fit into padding.
            assert!(change["breaking"] == true || *aspect == "added", "seed {seed}: {change}");
        }
        // Only a record can change along with another.
        let mut others =
            changes.iter().filter(|change| expected.iter().all(|own| change["name"] != own.0));
        assert!(others.all(|change| change["kind"] == "struct"), "seed {seed}: {changes:?}");
    }
}

#[test]
fn comments_order_and_white_space_are_no_change() {
    for seed in 0..SEEDS / 3 {
        let (mut rng, (start, declarations, end)) = (Rng::with_seed(seed), pieces());
        let (mut functions, types): (Vec<_>, Vec<_>) =
            declarations.into_iter().partition(|declaration| function_name(declaration).is_some());
        let (mut enums, records): (Vec<_>, Vec<_>) =
            types.into_iter().partition(|declaration| declaration.starts_with("typedef enum"));
        rng.shuffle(&mut functions);
        rng.shuffle(&mut enums);
        let gaps = [
            " ",
            "\t",
            "\r\n",
            "  /* é; } */ ",
            " //!< Its meaning.\n",
            "\n/** @brief A thing. */\n",
        ];
        let words = [enums, records, functions].concat().concat();
        let spaced: String =
            words.split_whitespace().flat_map(|word| [word, rng.choice(gaps).unwrap()]).collect();
        assert_eq!(
            between(HEADER, &format!("{start}{spaced}\n{end}")),
            [Value::Null; 0],
            "seed {seed}"
        );
    }
}
