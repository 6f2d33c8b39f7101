//! Generated code is read by people: it is formatted, and a small change in C makes a small diff.

use std::collections::{BTreeMap, BTreeSet};

use bindsmith_tests::{append, copy_tree, read_tree, releases, repository, scratch};
use similar::{ChangeTag, TextDiff};

use super::{bindsmith, copy_library, edit};

/// A release that is the newest one with one more function.
struct Bump {
    library: &'static str,
    release: &'static str,
    declaration: &'static str,
    /// Pairs of old and new text in the new release's header.
    header_edits: &'static [[&'static str; 2]],
    /// Pairs of old and new text that put the new release last in the order.
    rule_edits: &'static [[&'static str; 2]],
    /// The old and the new text of `reviewed`. `None` where raising it would accept other changes too.
    review: Option<[&'static str; 2]>,
}

impl Bump {
    /// Asserts that it adds and removes fewer than 100 lines, both before and after it is reviewed.
    fn assert_small_diff(&self) {
        let project = scratch();
        let (root, headers) = (project.path(), project.path().join("headers").join(self.library));
        copy_library(self.library, root);
        let generate = || {
            bindsmith(root, &["regen"]).exits(0);
            read_tree(root.join("generated"))
        };
        let before = generate();
        let assert_small = |after: BTreeMap<String, String>| {
            let changed = changed_lines(&before, &after);
            assert!(changed.keys().any(|path| path.contains("-sys/src/methods/")), "{changed:#?}");
            assert!(changed.values().sum::<usize>() < 100, "{changed:#?}");
        };

        let newest = releases(self.library).pop().unwrap();
        copy_tree(headers.join(newest), headers.join(self.release));
        let header = headers.join(self.release).join(format!("{}.h", self.library));
        append(&header, self.declaration);
        self.header_edits.iter().for_each(|[old, new]| edit(&header, old, new));
        let rules = headers.join("rules.toml");
        self.rule_edits.iter().for_each(|[old, new]| edit(&rules, old, new));
        assert_small(generate());

        if let Some([old, new]) = self.review {
            edit(&rules, old, new);
            assert_small(generate());
        }
    }
}

/// The number of lines that are added or removed in each file that differs.
fn changed_lines(
    before: &BTreeMap<String, String>,
    after: &BTreeMap<String, String>,
) -> BTreeMap<String, usize> {
    let paths: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let count = |path: &String| {
        let [old, new] = [before, after].map(|files| files.get(path).map_or("", String::as_str));
        let diff = TextDiff::from_lines(old, new);
        diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal).count()
    };
    let changed = paths.into_iter().filter(|path| before.get(*path) != after.get(*path));
    changed.map(|path| (path.clone(), count(path))).collect()
}

#[test]
fn one_more_function_in_amdsmi_is_a_small_diff() {
    Bump {
        library: "amdsmi",
        release: "10.2",
        declaration: "amdsmi_status_t amdsmi_get_gpu_novelty(amdsmi_processor_handle processor_handle, uint32_t *novelty);",
        header_edits: &[["VERSION_MINOR 1", "VERSION_MINOR 2"], ["\"27.1.0\"", "\"27.2.0\""]],
        rule_edits: &[],
        review: Some(["\"10.0\", \"10.1\",\n", "\"10.0\", \"10.1\", \"10.2\",\n"]),
    }
    .assert_small_diff();
}

#[test]
fn one_more_function_in_rocm_smi_is_a_small_diff() {
    Bump {
        library: "rocm_smi",
        release: "7.1",
        declaration: "rsmi_status_t rsmi_dev_novelty_get(uint32_t dv_ind, uint32_t *novelty);",
        header_edits: &[],
        rule_edits: &[],
        review: Some(["reviewed = \"7.0\"", "reviewed = \"7.1\""]),
    }
    .assert_small_diff();
}

#[test]
fn one_more_function_in_rdc_is_a_small_diff() {
    Bump {
        library: "rdc",
        release: "10.2",
        declaration: "rdc_status_t rdc_device_get_novelty(rdc_handle_t p_rdc_handle, uint32_t *novelty);",
        header_edits: &[],
        rule_edits: &[["[releases.dev-2026-06-24]", "[releases.dev-2026-06-24]\nbefore = \"10.2\""]],
        // The newest header is a development state, whose new enum values are not reviewed either.
        review: None,
    }
    .assert_small_diff();
}

/// The spaces that appear when tokens are printed one by one, and that rustfmt would not leave.
const LOOSE_SPACING: &[&str] =
    &[":: ", " ::", " < ", " > (", "& mut", "& self", " . ", " : ", " ,", " ;", "( ", " ! ("];

#[test]
fn no_generated_line_has_the_spacing_of_loose_tokens() {
    let files = read_tree(repository().join("generated"));
    let is_hand_written = |path: &str| path.contains("/manual/") || path.contains("/examples/");
    let sources = files.iter().filter(|(path, _)| path.ends_with(".rs") && !is_hand_written(path));
    let (mut checked, mut loose) = (0, Vec::new());
    for (path, text) in sources {
        // A guard is a comparison, whose `<` has spaces around it.
        let is_exempt = |line: &&str| line.starts_with("//") || line.starts_with("call.require(");
        for line in text.lines().map(str::trim).filter(|line| !is_exempt(line)) {
            // Every second piece is the inside of a string.
            let mut code = line.split('"').step_by(2);
            if code.any(|piece| LOOSE_SPACING.iter().any(|spacing| piece.contains(spacing))) {
                loose.push(format!("{path}: {line}"));
            }
            checked += 1;
        }
    }
    assert!(checked > 10_000, "only {checked} lines were found");
    assert!(loose.is_empty(), "{loose:#?}");
}
