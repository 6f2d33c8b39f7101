use super::*;
use crate::table::*;
use crate::{ErrorKind, Release};

const EXPORTS: &[Sign] = &[
    Sign::new("init", &[ALL]),
    Sign::new("dropped_a", &[only(1)]),
    Sign::new("dropped_b", &[only(1)]),
    Sign::new("added", &[since(2)]),
    Sign::new("new_a", &[since(3)]),
    Sign::new("new_b", &[since(3)]),
    Sign::new("patched_in", &[only(3)]).optional_in(&[only(3)]),
];

const UNPROBED: Fingerprints = Fingerprints {
    releases: &["1.0", "2.0", "3.0", "4.0", "5.0"],
    development: &[],
    versions: &[],
    ignored_versions: &[],
    exports: EXPORTS,
    names: &[],
};

const VERSIONED: Fingerprints = Fingerprints {
    versions: &[(1, &[7, 0]), (2, &[7, 0]), (2, &[7, 2]), (3, &[7, 6]), (4, &[7, 8])],
    ignored_versions: &[&[1, 0]],
    ..UNPROBED
};

const NAMED: Fingerprints =
    Fingerprints { names: &[Sign::new("FOUR", &[since(3)]), Sign::new("SIX", &[])], ..UNPROBED };

/// A fake library. The words of `symbols` are both its exports and the names that it knows, and it
/// reports `version` unless that is empty.
struct Build {
    symbols: &'static str,
    version: &'static str,
}

const fn build(symbols: &'static str, version: &'static str) -> Build {
    Build { symbols, version }
}

impl Witness for Build {
    fn exports(&self, symbol: &str) -> bool {
        self.symbols.split(' ').any(|word| word == symbol)
    }

    fn version(&self) -> Option<Version> {
        Version::in_text(self.version)
    }

    fn knows_name(&self, name: &str) -> Option<bool> {
        Some(self.exports(name))
    }
}

const NEWEST: &str = "init added new_a new_b";

fn release(fingerprints: Fingerprints<'static>, build: Build) -> Release {
    let search = Search {
        is_for_windows: false,
        sonames: &[],
        prefix_variable: None,
        prefixes: &[],
        folders: &[],
        driver_library: None,
    };
    let (name, variable_stem) = ("acme", "BINDSMITH_ACME");
    let library = Library {
        name,
        variable_stem,
        search,
        version_probe: None,
        name_probe: None,
        fingerprints,
    };
    let library = Box::leak(Box::new(library));
    Release { candidates: weigh(&library.fingerprints, &build), library }
}

#[track_caller]
fn assert_release(known: Fingerprints<'static>, build: Build, expected: &str) {
    let release = release(known, build);
    assert_eq!(release.to_string(), expected);
    assert_eq!(release.name().is_some(), !expected.contains(char::is_alphabetic));
}

fn trusted(release: Release) -> [bool; 3] {
    [Trust::Plain, Trust::Vouched, Trust::KnownOnly]
        .map(|trust| release.trusts(&Signature::new("f", trust, &[ALL])))
}

#[test]
fn exports_pick_the_releases_that_they_fit() {
    assert_release(UNPROBED, build("init undeclared", ""), "1.0");
    assert_release(UNPROBED, build("init dropped_a dropped_b", ""), "2.0");
    assert_release(UNPROBED, build("init added new_a", ""), "3.0 to 4.0");
    assert_release(UNPROBED, build(NEWEST, ""), "4.0 or later");
}

#[test]
fn a_kept_symbol_is_a_doubt_only_where_the_version_is_no_proof() {
    const KEPT: &str = "init dropped_a dropped_b added";
    assert_release(UNPROBED, build(KEPT, ""), "2.0 to 3.0");
    assert_release(VERSIONED, build(KEPT, "7.0"), "2.0 to 3.0");
    assert_release(VERSIONED, build(KEPT, "7.2"), "3.0");
    assert_release(VERSIONED, build("init added new_a new_b patched_in dropped_a", "7.8"), "5.0");
}

#[test]
fn a_missing_function_does_not_make_a_library_look_old() {
    assert_release(UNPROBED, build("init new_a new_b", ""), "1.0 or later");
    assert_release(VERSIONED, build("init new_a new_b", "7.8"), "4.0 or later");
    assert_release(VERSIONED, build("added new_a new_b", "9.0"), "later than 5.0");
}

#[test]
fn only_a_listed_version_gives_an_exact_release() {
    assert_release(VERSIONED, build(NEWEST, "7.6.3"), "4.0");
    assert_release(VERSIONED, build(NEWEST, "7.8"), "5.0");
    assert_release(VERSIONED, build(NEWEST, "7.5"), "3.0 to 4.0");
    assert_release(VERSIONED, build(NEWEST, "7.7"), "4.0 to 5.0");
    assert_release(VERSIONED, build(NEWEST, "7.10"), "later than 5.0");
    assert_release(VERSIONED, build(NEWEST, "1.0"), "4.0 or later");
    assert_release(VERSIONED, build("init", "1.0"), "1.0");
    assert_release(VERSIONED, build("init", "7.0"), "1.0 to 3.0");
    let all_listed = Fingerprints { versions: &[(0, &[3]), (4, &[9])], ..UNPROBED };
    assert_release(all_listed, build("init", "2"), "earlier than 1.0");
}

#[test]
fn versions_need_not_rise_and_candidates_need_not_be_neighbours() {
    const SHUFFLED: Fingerprints = Fingerprints {
        versions: &[(0, &[5]), (1, &[9]), (2, &[5]), (3, &[2]), (4, &[7])],
        exports: &[Sign::new("init", &[ALL]), Sign::new("new", &[since(4)])],
        ..UNPROBED
    };
    assert_release(SHUFFLED, build("init", "2"), "4.0");
    assert_release(SHUFFLED, build("init", "5"), "1.0 or 3.0");
    assert_eq!(release(SHUFFLED, build("init", "5")).candidates(), ["1.0", "3.0"]);
    assert_release(SHUFFLED, build("init new", "8"), "4.0 or later");
}

#[test]
fn releases_that_share_a_version_are_told_apart_only_by_a_sign() {
    const SHARED: Fingerprints = Fingerprints {
        versions: &[(0, &[1]), (1, &[2, 1]), (2, &[2, 1]), (3, &[3]), (4, &[4])],
        exports: &[Sign::new("init", &[ALL]), Sign::new("part", &[since(2)]).only_beside("whole")],
        ..UNPROBED
    };
    assert_release(SHARED, build("init whole", "2.1"), "2.0");
    assert_release(SHARED, build("init whole part", "2.1"), "3.0");
    assert_release(SHARED, build("init", "2.1"), "2.0 to 3.0");
    // It may be a patch of either.
    assert_release(SHARED, build("init", "2.2"), "2.0 to 4.0");
}

#[test]
fn contradicting_evidence_widens_the_candidates() {
    assert_release(VERSIONED, build("init added", "7.8"), "3.0 to 5.0");
    assert_release(VERSIONED, build("init added", "9.0"), "3.0 or later");
    assert_release(VERSIONED, build(NEWEST, "7.0"), "3.0 to 4.0");
}

#[test]
fn names_place_a_library_between_or_after_known_releases() {
    assert_release(NAMED, build(NEWEST, ""), "3.0 to 4.0");
    assert_release(NAMED, build("init added new_a new_b FOUR", ""), "4.0 to 5.0");
    assert_release(NAMED, build("init added new_a new_b FOUR SIX", ""), "later than 5.0");
}

#[test]
fn a_development_state_shows_as_the_releases_around_it() {
    const DEVELOPED: Fingerprints = Fingerprints { development: &[only(1)], ..UNPROBED };
    const STATE: Build = build("init dropped_a dropped_b", "");
    assert_release(DEVELOPED, STATE, "1.0 to 3.0");
    assert_eq!(release(DEVELOPED, STATE).candidates(), ["2.0"]);
    const UNRELEASED: Fingerprints = Fingerprints { development: &[since(3)], ..UNPROBED };
    let newest = release(UNRELEASED, build(NEWEST, ""));
    assert_eq!((&*newest.to_string(), trusted(newest)), ("later than 3.0", [true, true, false]));
}

#[test]
fn trust_falls_with_the_distance_from_what_is_known() {
    assert_eq!(trusted(release(VERSIONED, build(NEWEST, "7.7"))), [true, true, true]);
    assert_eq!(trusted(release(VERSIONED, build(NEWEST, "9"))), [true, true, false]);
    assert_release(VERSIONED, build("added", "9.0"), "unknown");
    assert_eq!(trusted(release(VERSIONED, build("added", "9.0"))), [true, false, false]);
    // Nothing could show a later release here.
    assert_eq!(trusted(release(UNPROBED, build(NEWEST, ""))), [true, true, true]);
}

#[test]
fn an_unstable_signature_is_refused_in_its_gaps_alone() {
    const UNSTABLE: Signature =
        Signature::new("f", Trust::Plain, &[ALL]).unstable_after(&[only(3)]);
    let is_called = |version| release(VERSIONED, build(NEWEST, version)).trusts(&UNSTABLE);
    assert_eq!(["7.5", "7.6", "7.7", "7.8"].map(is_called), [true, true, false, true]);
}

#[test]
fn a_stated_release_must_be_a_candidate() {
    let release = release(VERSIONED, build(NEWEST, "1.0"));
    assert_eq!(release.narrowed_to("5.0").unwrap().name(), Some("5.0"));
    assert_eq!(release.narrowed_to("4.0.2").unwrap().name(), Some("4.0"));
    assert_eq!(release.narrowed_to("3.0").unwrap_err().kind(), ErrorKind::UnknownAbi);
    for unknown in ["4.01", "5.0@", "5.0@new"] {
        assert_eq!(release.narrowed_to(unknown).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
}

#[test]
fn a_stated_release_must_not_contradict_the_version() {
    let release = release(VERSIONED, build(NEWEST, "7.7.1.0"));
    for stated in ["4.0", "5.0", "5.0@7.7", "5.0@7.8"] {
        let message = release.narrowed_to(stated).unwrap_err().to_string();
        assert!(message.contains("reports version 7.7.1") && message.contains("diff acme"));
        assert!(message.ends_with("BINDSMITH_ACME_RELEASE=KNOWN@7.7.1.0"), "{message}");
    }
    assert_eq!(release.narrowed_to("5.0@7.7.1").unwrap().name(), Some("5.0"));
}
