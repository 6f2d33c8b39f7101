//! `coverage`.

use bindsmith_tests::{Declared, repository};
use serde_json::{Value, json};

use super::bindsmith;

#[test]
fn the_newest_releases_are_wrapped_and_nine_tenths_by_generated_code() {
    let listed = bindsmith(repository(), &["coverage", "--format", "json"]).exits(0);
    let rows: Vec<Value> = serde_json::from_str(&listed.out).unwrap();
    let row = |name: &str| rows.iter().find(|row| row["function"] == name).unwrap();
    for (library, release, all, wrapped) in
        [("rocm_smi", "7.0", 116, 116), ("amdsmi", "10.1", 247, 245)]
    {
        let functions = Declared::new(library, release).model.functions;
        let count = |status| functions.keys().filter(|name| row(name)["status"] == status).count();
        assert_eq!((functions.len(), count("generated") + count("manual")), (all, wrapped));
        assert!(count("generated") * 10 >= all * 9, "{}", count("generated"));
    }

    let init =
        json!({ "library": "rdc", "function": "rdc_init", "status": "generated", "reason": null });
    assert_eq!(*row("rdc_init"), init);
    assert_eq!(row("rsmi_dev_nps_mode_get")["status"], "generated");
    for row in rows.iter().filter(|row| row["status"] != "generated") {
        assert!(row["status"] != "raw" && row["reason"].is_string(), "{row}");
    }
}

#[test]
fn the_text_has_the_totals_of_the_readme() {
    let listed = bindsmith(repository(), &["coverage", "rocm_smi"]).exits(0).out;
    let totals = listed.lines().next().unwrap().strip_prefix("rocm_smi: ").unwrap();
    assert!(include_str!("../../../generated/rocm-smi/README.md").contains(totals));
    let line = listed.lines().find(|line| line.contains("rsmi_dev_nps_mode_set")).unwrap();
    assert_eq!(line.split_whitespace().collect::<Vec<_>>()[1..], ["5.6", "to", "5.7", "generated"]);
}
