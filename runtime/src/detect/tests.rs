use super::*;
use crate::ErrorKind;
use crate::table::*;

const DECLARED: &[Declared] = &[
    Declared::new("init", &[ALL]),
    Declared::new("dropped_a", &[only(1)]),
    Declared::new("dropped_b", &[only(1)]),
    Declared::new("added", &[since(2)]),
    Declared::new("new_a", &[since(3)]),
    Declared::new("new_b", &[since(3)]),
    Declared::new("patched_in", &[only(3)]).optional_in(&[only(3)]),
];

const UNPROBED: Library = Library {
    name: "acme",
    variable_stem: "BINDSMITH_ACME",
    releases: &["1.0", "2.0", "3.0", "4.0", "5.0"],
    search: Search {
        is_for_windows: false,
        sonames: &[],
        prefix_variable: None,
        prefixes: &[],
        folders: &[],
        driver_library: None,
    },
    declared: DECLARED,
    version_probe: None,
    name_probe: None,
    later_symbols: &[],
};

const VERSIONED: Library = Library {
    version_probe: Some(VersionProbe {
        function: "version",
        struct_size: 8,
        major_offset: 0,
        minor_offset: 4,
        ignored: &[(1, 0)],
        versions: &[(1, (7, 0)), (2, (7, 0)), (2, (7, 2)), (3, (7, 6)), (4, (7, 8))],
    }),
    ..UNPROBED
};

const NAMED: Library = Library {
    name_probe: Some(NameProbe { function: "id", names: &[(3, "FOUR")], later_names: &["SIX"] }),
    later_symbols: &["seven"],
    ..UNPROBED
};

/// A build that exports, and knows as names, the given words.
struct Build(&'static str, Option<Version>);

impl Witness for Build {
    fn exports(&self, symbol: &str) -> bool {
        self.0.split(' ').any(|word| word == symbol)
    }

    fn version(&self) -> Option<Version> {
        self.1
    }

    fn knows_name(&self, name: &str) -> Option<bool> {
        Some(self.exports(name))
    }
}

const NEWEST: &str = "init added new_a new_b";

#[track_caller]
fn assert_release(library: &'static Library, build: Build, expected: &str) {
    assert_eq!(weigh(library, &build).to_string(), expected);
}

#[test]
fn exports_pick_the_releases_that_explain_the_most() {
    assert_release(&UNPROBED, Build("init undeclared", None), "1.0");
    assert_release(&UNPROBED, Build("init dropped_a dropped_b", None), "2.0");
    assert_release(&UNPROBED, Build("init added new_a new_b patched_in", None), "4.0");
    assert_release(&UNPROBED, Build(NEWEST, None), "4.0 to 5.0");
    assert_release(&UNPROBED, Build("init dropped_a dropped_b added", None), "2.0 to 3.0");
}

#[test]
fn a_missing_function_does_not_make_a_library_look_old() {
    assert_release(&UNPROBED, Build("init new_a new_b", None), "1.0 to 5.0");
    assert_release(&VERSIONED, Build("init new_a new_b", Some((7, 8))), "5.0");
}

#[test]
fn the_version_separates_releases_with_the_same_exports() {
    assert_release(&VERSIONED, Build(NEWEST, Some((7, 6))), "4.0");
    assert_release(&VERSIONED, Build(NEWEST, Some((7, 5))), "4.0");
    assert_release(&VERSIONED, Build(NEWEST, Some((7, 7))), "4.0 to 5.0");
    assert_release(&VERSIONED, Build(NEWEST, Some((7, 8))), "5.0");
    assert_release(&VERSIONED, Build(NEWEST, Some((7, 10))), "later than 5.0");
    assert_release(&VERSIONED, Build(NEWEST, Some((1, 0))), "4.0 or later");
    assert_release(&VERSIONED, Build("init", Some((7, 0))), "1.0");
}

#[test]
fn contradicting_evidence_widens_the_candidates() {
    assert_release(&VERSIONED, Build("init added", Some((7, 8))), "3.0 to 5.0");
    assert_release(&VERSIONED, Build("init added", Some((9, 0))), "3.0 or later");
}

#[test]
fn names_place_a_library_between_or_after_known_releases() {
    assert_release(&NAMED, Build("init added new_a", None), "3.0 to 4.0");
    assert_release(&NAMED, Build("init added new_a new_b FOUR", None), "4.0 to 5.0");
    assert_release(&NAMED, Build("init added new_a new_b FOUR SIX", None), "later than 5.0");
    assert_release(&NAMED, Build("init added new_a new_b FOUR seven", None), "later than 5.0");
}

#[test]
fn a_library_that_fits_nothing_is_trusted_with_scalars_only() {
    let release = weigh(&VERSIONED, &Build("added", Some((9, 0))));
    assert_eq!((release.to_string().as_str(), release.name()), ("unknown", None));
    assert!(release.trusts(Trust::Plain) && !release.trusts(Trust::Vouched));
}

#[test]
fn a_stated_release_must_be_a_candidate() {
    let release = weigh(&VERSIONED, &Build(NEWEST, Some((1, 0))));
    assert_eq!(release.narrowed_to("5.0").unwrap().name(), Some("5.0"));
    assert_eq!(release.narrowed_to("4.0.2").unwrap().name(), Some("4.0"));
    assert_eq!(release.narrowed_to("3.0").unwrap_err().kind(), ErrorKind::UnknownAbi);
    assert_eq!(release.narrowed_to("4.01").unwrap_err().kind(), ErrorKind::InvalidArgument);
}
