//! What `init` and `suggest` draft for the headers in `tests/draft-cases/`, and what `regen` warns of.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use bindsmith_tests::{Ran, read_tree, repository, scratch, write};
use tempfile::TempDir;

use super::{init, uncommented};
use crate::generator::bindsmith;

/// A project in which `init` has run on one header, as the library `acme`.
struct Case {
    project: TempDir,
    first_rules: String,
}

fn case_file(name: &str) -> PathBuf {
    repository().join(format!("tests/draft-cases/{name}.h"))
}

impl Case {
    fn new(name: &str) -> Self {
        Self::of_text(&fs::read_to_string(case_file(name)).unwrap())
    }

    fn of_text(header: &str) -> Self {
        let (project, vendor) = (scratch(), scratch());
        write(vendor.path().join("acme.h"), header);
        init(project.path(), "acme", &vendor.path().join("acme.h"), &[]).exits(0);
        let first_rules = fs::read_to_string(project.path().join("headers/acme/rules.toml"));
        Self { first_rules: first_rules.unwrap(), project }
    }

    fn add_release(&self, release: &str, header: &str) {
        write(self.project.path().join(format!("headers/acme/{release}/acme.h")), header);
    }

    fn suggest(&self) -> String {
        bindsmith(self.project.path(), &["suggest", "acme"]).exits(0).out
    }

    /// With `entries` after the rules that `init` wrote.
    fn regen(&self, entries: &str) -> Ran {
        let rules = format!("{}{entries}", self.first_rules);
        write(self.project.path().join("headers/acme/rules.toml"), rules);
        bindsmith(self.project.path(), &["regen", "--allow-breaking"]).exits(0)
    }

    /// The items of the safe crate that these entries give, with their types.
    fn api(&self, entries: &str) -> BTreeMap<String, String> {
        let said = self.regen(entries).err;
        assert!(!said.contains("may be unsound"), "{said}");
        let record = fs::read_to_string(self.project.path().join("generated/acme/api.toml"));
        let record: toml::Table = record.unwrap().parse().unwrap();
        let items = record["items"].as_table().unwrap().iter();
        items.map(|(name, item)| (name.clone(), item[0].as_str().unwrap().into())).collect()
    }

    fn ready(&self) -> BTreeMap<String, String> {
        self.api(&self.suggest())
    }

    fn accepted(&self) -> BTreeMap<String, String> {
        self.api(&uncommented(&self.suggest()))
    }
}

fn methods(api: &BTreeMap<String, String>) -> Vec<String> {
    let methods = api.iter().filter(|(name, ty)| ty.starts_with("fn(") && !name.ends_with("::new"));
    methods.map(|(name, ty)| format!("{name}{}", &ty[2..])).collect()
}

#[test]
fn what_the_header_shows_is_ready_and_gives_no_warning() {
    let case = Case::new("ready");
    let drafts = case.suggest();
    assert!(!drafts.contains("Question") && !drafts.contains("stays raw"), "{drafts}");
    assert!(drafts.contains("fields.version.preset = \"ACME_REVISION_OF_INFO\""), "{drafts}");
    assert_eq!(case.regen(&drafts).err, "");
    let expected = [
        "Acme::find_card(&str) -> Card",
        "Card::acme_enum_clocks() -> Vec<f64>",
        "Card::free_memory() -> u64",
        "Card::heat() -> i32",
        "Card::info() -> Info",
        "Card::name() -> String",
        "Card::pids() -> Vec<u32>",
        "Card::set_label(&str) -> ()",
        "Card::set_limit(&Limit) -> ()",
        "Card::set_weights(&[f32]) -> ()",
        "Card::speed(u32) -> u32",
        "Card::swap(&Limit) -> Limit",
        "Card::tune(&Limit) -> ()",
    ];
    assert_eq!(methods(&case.api(&drafts)), expected);
}

#[test]
fn what_the_header_does_not_show_gets_no_wrapper_until_its_draft_is_uncommented() {
    let case = Case::new("questioned");
    let drafts = case.suggest();
    assert_eq!(methods(&case.api("")), [""; 0]);
    assert_eq!(methods(&case.api(&drafts)), [""; 0]);
    let api = case.api(&uncommented(&drafts));
    assert_eq!(api["Acme::send"], "fn(&str) -> ()");
    assert_eq!(api["Acme::log"], "fn(&str) -> ()");
    assert_eq!(api["Acme::set_control"], "fn(u32) -> ()");
    assert_eq!(api["Acme::set_limit"], "fn(i32, &Limit) -> ()");
    assert!(drafts.contains("This stays raw: `ids` seems to be an array"), "{drafts}");
}

#[test]
fn a_function_that_may_free_its_handle_is_not_ready() {
    let case = Case::of_text(
        "typedef struct conn ACconn;
         ACconn *ACconnect(void);
         int ACdepth(ACconn *conn, int level);
         void ACclear(ACconn *conn);
         int ACfreeall(ACconn *conn, int now);
         /** Destroys the connection. */
         int ACretire(ACconn *conn, int now);",
    );
    let drafts = case.suggest();
    let ready: Vec<_> = drafts.lines().filter(|line| line.starts_with("[functions.")).collect();
    assert_eq!(ready, ["[functions.ACconnect]", "[functions.ACdepth]"], "{drafts}");
}

#[test]
fn the_missing_shapes_and_a_query_come_from_drafts() {
    let api = Case::new("shapes-that-are-missing").accepted();
    insta::assert_snapshot!(methods(&api).join("\n"));
    let api = Case::new("query-and-answer-in-one-element").accepted();
    assert_eq!(methods(&api), ["Acme::fields(&[FieldQuery]) -> Vec<Field>"]);
    assert_eq!([&api["FieldQuery::id"], &api["FieldQuery::scope"]], ["u32"; 2]);
    assert_eq!(api["Field::value"], "FieldValue");
}

#[test]
fn drafts_that_share_a_type_can_be_accepted_alone_or_together() {
    let case = Case::of_text(
        "typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
         typedef enum { ACME_MODE_ON, ACME_MODE_OFF } acme_mode_t;
         typedef struct { unsigned struct_size; acme_mode_t mode; } acme_goal_t;
         acme_status_t acme_set_first(acme_goal_t *goal);
         acme_status_t acme_set_second(acme_goal_t *goal);",
    );
    let drafts = case.suggest();
    case.regen(&drafts).says("no wrapper uses the rules of these types yet: acme_goal_t");
    for name in ["first", "second"] {
        let accept = |draft: &str| match draft.contains(&format!("acme_set_{name}(")) {
            true => uncommented(draft),
            false => format!("{draft}\n"),
        };
        let api = case.api(&String::from_iter(drafts.split("\n\n").map(accept)));
        assert_eq!(methods(&api), [format!("Acme::set_{name}(&Goal) -> ()")]);
        assert!(api.contains_key("Mode::On") && !api.contains_key("Goal::struct_size"), "{api:?}");
    }
    assert_eq!(methods(&case.api(&uncommented(&drafts))).len(), 2);
}

#[test]
fn an_array_gets_the_count_and_is_never_one_value() {
    let case = Case::new("array-drafted-as-one-value");
    let drafts = case.suggest();
    assert_eq!(methods(&case.api(&drafts)), [""; 0]);
    let api = case.api(&uncommented(&drafts));
    assert_eq!(api["SamplesResult::samples"], "Vec<Sample>");
    assert_eq!(api["SamplesResult::sample_kind"], "SampleKind");
}

#[test]
fn a_setter_takes_its_value() {
    let api = Case::new("setter-drafted-as-a-result").ready();
    assert_eq!(methods(&api), ["Acme::set_power_limit(u32, &Limit) -> ()"]);
}

#[test]
fn a_version_stamp_is_the_constant_that_is_made_from_the_size() {
    let case = Case::new("version-stamp-not-drafted");
    assert!(case.suggest().contains("\nfields.version.preset = \"acmeInfo_version2\""));
    let api = case.ready();
    assert!(api.contains_key("InfoV2::level") && !api.contains_key("InfoV2::version"), "{api:?}");
}

#[test]
fn the_typedefs_of_one_handle_are_one_type() {
    let api = Case::new("alias-of-a-handle").ready();
    assert_eq!(methods(&api), ["Acme::get_device(u32) -> Device", "Device::fan_speed() -> u32"]);
}

#[test]
fn a_function_follows_its_macro_into_a_later_release() {
    let case = Case::new("init-pins-a-suffix");
    assert!(!case.first_rules.contains("[functions."), "{}", case.first_rules);
    let header = fs::read_to_string(case_file("init-pins-a-suffix")).unwrap();
    case.add_release("2.0", &format!("#define ACME_RELEASE 2\n{header}"));
    case.regen("");
    let signatures =
        &read_tree(case.project.path().join("generated"))["acme-sys/src/signatures.rs"];
    let rows: Vec<_> =
        signatures.split("static ").filter(|row| row.contains("\"acme_start\"")).collect();
    assert!(rows.iter().any(|row| row.contains("acme_start_v3")), "{signatures}");
}

#[test]
fn other_releases_settle_or_raise_a_question() {
    let status = "typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
                  typedef struct { int watts; } acme_limit_t;\n";
    let case = Case::of_text(&format!(
        "{status}acme_status_t acme_use_limit(const acme_limit_t *limit);
         /** @param[out] heat the heat */
         acme_status_t acme_heat(int *heat);
         acme_status_t acme_get_mask(unsigned mask[4]);
         acme_status_t acme_get_load(int *load, unsigned count);"
    ));
    case.add_release(
        "2.0",
        &format!(
            "{status}acme_status_t acme_use_limit(acme_limit_t *limit);
             acme_status_t acme_heat(int *heat);
             acme_status_t acme_get_mask(unsigned *mask);
             acme_status_t acme_get_load(int *load);"
        ),
    );
    let drafts = case.suggest();
    assert_eq!(
        methods(&case.api(&drafts)),
        ["Acme::heat() -> i32", "Acme::use_limit(&Limit) -> ()"]
    );
    assert!(drafts.contains("# params.mask.bound = 4"), "{drafts}");
}

#[test]
fn regen_warns_of_a_hazard_in_any_entry_until_that_is_checked() {
    let case = Case::new("questioned");
    let hazards = [
        ("acme_send", "", "length", "`data` is passed as a string, and `bytes` may be its length"),
        (
            "acme_get_ids",
            "returns = \"Ids\"",
            "length",
            "`ids` is passed as one value, and `max_ids`",
        ),
        ("acme_get_partition", "", "length", "`ids` is passed as one value, and the header says"),
        (
            "acme_set_control",
            "params.control.direction = \"out\"",
            "direction",
            "`control` is taken for a result",
        ),
        ("acme_get_default_queue", "", "ownership", "`queue` is freed when it is dropped"),
        ("acme_device_reset", "", "ownership", "its name says that it frees or ends something"),
        ("acme_fill", "", "address", "`target` can be any number"),
        ("acme_get_info", "", "stamp", "the field `version` of `acme_info_t`"),
    ];
    let entries = |is_checked: bool| {
        String::from_iter(hazards.map(|(function, more, word, _)| {
            let checked = if is_checked { word } else if word == "stamp" { "length" } else { "stamp" };
            format!("[functions.{function}]\nname = \"{function}\"\ndoc = \"It.\"\n{more}\nchecked = [\"{checked}\"]\n")
        }))
    };
    let mut ran = case.regen(&entries(false));
    for (function, _, word, text) in hazards {
        ran = ran
            .says(&format!("`{function}` may be unsound: {text}"))
            .says(&format!("add \"{word}\""));
    }
    assert_eq!(case.regen(&entries(true)).err, "");
}

#[test]
fn regen_warns_of_a_wrapper_that_nothing_can_call() {
    let case = Case::new("questioned");
    let entry =
        |function: &str| format!("[functions.{function}]\nname = \"{function}\"\ndoc = \"It.\"\n");
    case.regen(&entry("acme_queue_get_depth"))
        .says("nothing can call the wrapper of `acme_queue_get_depth`")
        .says("gives a `acme_queue_t`");
    assert_eq!(case.regen(&(entry("acme_queue_get_depth") + &entry("acme_queue_create"))).err, "");
}
