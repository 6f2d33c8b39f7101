//! The sections that describe a library as a whole: its crate and files.

use std::path::{Component, Path};

use super::reader::{Table, Text, Value};
use crate::names::{is_c_identifier, is_free_crate_name, is_package_name};
use crate::parse::{Options, Target};
use crate::problem::Problem;
use crate::release::ReleaseId;

#[derive(Debug, Default)]
pub struct LibraryRules {
    pub title: String,
    pub header: String,
    pub raw_crate: Text,
    /// The release that the raw crate's root re-exports.
    pub root: ReleaseId,
    pub status: Option<Text>,
}

#[derive(Debug)]
pub struct PackageRules {
    pub version: String,
    pub license: Option<String>,
    pub repository: Option<String>,
    pub keywords: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Load {
    pub sonames: Vec<String>,
    pub link: String,
    pub prefix_variable: Option<String>,
    pub prefixes: Vec<String>,
    pub folders: Vec<String>,
    /// A library that it links to, and that comes with a driver.
    pub driver_library: Option<String>,
}

pub fn crate_name(value: Value) -> Option<Text> {
    value
        .text_that("a crate name: a letter, then letters, digits, `-` and `_`", is_package_name)?;
    value.text_that("a name that neither Rust nor a generated crate needs", is_free_crate_name)
}

fn is_inner_path(path: &str) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(_));
    !path.is_empty()
        && !path.contains(char::is_control)
        && Path::new(path).components().all(is_plain)
}

fn inner_path(value: Value) -> Option<String> {
    Some(value.text_that("a relative path with no `..`", is_inner_path)?.value)
}

pub fn library(root: &Table, name: &str) -> LibraryRules {
    let Some(table) = root.require("library").map(Value::table) else {
        return LibraryRules::default();
    };
    let default_crate = || Text { value: format!("{}-sys", name.replace('_', "-")), at: table.at };
    LibraryRules {
        title: table.text("title").map_or(name.into(), |title| title.value),
        header: table.require("header").and_then(inner_path).unwrap_or_default(),
        raw_crate: table.get("crate").and_then(crate_name).unwrap_or_else(default_crate),
        root: table.require("root").and_then(Value::release).unwrap_or_default(),
        status: table.text("status"),
    }
}

pub fn package(root: &Table) -> PackageRules {
    let table = root.table("package");
    let text = |key| Some(table.as_ref()?.text(key)?.value);
    let is_version = |text: &str| semver::Version::parse(text).is_ok();
    let version = (table.as_ref().and_then(|table| table.get("version")))
        .and_then(|value| value.text_that("a version such as \"1.2.0\"", is_version));
    PackageRules {
        version: version.map_or("0.1.0".into(), |version| version.value),
        license: text("license"),
        repository: text("repository"),
        keywords: table.as_ref().map(|table| table.strings("keywords")).unwrap_or_default(),
    }
}

pub fn parse_options(root: &Table) -> Options {
    let Some(table) = root.table("parse") else { return Options::default() };
    let replacement = |(name, with): (Text, Value)| {
        if !is_inner_path(&name) {
            root.file
                .report(name.problem("an include to replace must be a relative path with no `..`"));
        }
        Some((name.value, inner_path(with)?))
    };
    let targets = Target::ALL.map(|target| (target.triple(), target));
    Options {
        target: table.get("target").and_then(|value| value.keyword(&targets)).unwrap_or_default(),
        is_cxx: table
            .get("language")
            .and_then(|value| value.keyword(&[("c", false), ("c++", true)]))
            == Some(true),
        bind_includes: table.list("bind_includes", inner_path),
        ignores_inner_tags: table.flag("ignore_inner_tags"),
        force_include: table.list("force_include", inner_path),
        defines: table.strings("defines"),
        replace_includes: table
            .named("replace_includes")
            .into_iter()
            .filter_map(replacement)
            .collect(),
    }
}

pub fn load(root: &Table, target: Target) -> Load {
    let Some(table) = root.require("load").map(Value::table) else { return Load::default() };
    // A relative path would be looked up in the working directory.
    let soname = |value: Value| {
        Some(
            value
                .text_that("file names with no `/`", |file| {
                    is_inner_path(file) && !file.contains('/')
                })?
                .value,
        )
    };
    let is_prefix = |path: &str| {
        let start = path.split('/').next().unwrap_or_default();
        start.is_empty() || start.strip_prefix('$').is_some_and(is_c_identifier)
    };
    let prefix = |value: Value| {
        let expected = "absolute paths, or paths that start with `$VARIABLE`";
        Some(value.text_that(expected, |path| !path.is_empty() && is_prefix(path))?.value)
    };
    let sonames: Vec<_> =
        table.require("sonames").into_iter().flat_map(Value::items).filter_map(soname).collect();
    let stem = sonames
        .first()
        .and_then(|soname| soname.split(".so").next()?.split(".dll").next())
        .unwrap_or_default();
    for place in
        ["prefix_variable", "prefixes", "folders"].map(|key| table.get(key)).iter().flatten()
    {
        if target.is_windows() {
            let problem = Problem::new("a library for Windows is loaded from System32 only");
            root.file.report(problem.at(place.at()).help("remove this key"));
        }
    }
    let folders = table.list("folders", inner_path);
    Load {
        link: table.text("link").map_or(
            stem.strip_prefix("lib").filter(|rest| !rest.is_empty()).unwrap_or(stem).into(),
            |name| name.value,
        ),
        prefix_variable: table.text("prefix_variable").map(|name| name.value),
        driver_library: table.text("driver_library").map(|name| name.value),
        prefixes: table.list("prefixes", prefix),
        folders: if folders.is_empty() { vec!["lib".into(), "lib64".into()] } else { folders },
        sonames,
    }
}
