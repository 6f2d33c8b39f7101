//! The `[api]` section: the conventions of a library's safe crate.

use super::library::crate_name;
use super::quirks;
use super::reader::{Table, Text, Value};
use super::setting::Setting;
use crate::names::is_package_name;
use crate::problem::Problem;
use crate::release::{ReleaseId, ReleaseSet};

#[derive(Debug)]
pub struct Api {
    pub safe_crate: Text,
    pub reviewed: Reviewed,
    pub prefix: String,
    /// Patterns for enum values that only mark a range.
    pub markers: Vec<Text>,
    /// Names of the parameters that give the length of the `char *` before them.
    pub lengths: Vec<Text>,
    /// Patterns for fields that hold nothing.
    pub unused: Vec<Text>,
    /// The texts that mean "no value" where a rule says `missing = "blank"`.
    pub blanks: Setting<Vec<String>>,
    /// The modules of wrappers that rustdoc shows first.
    pub topics: Vec<TopicRule>,
    /// Other safe crates that hand-written modules use, each behind a feature of its name.
    pub optional_crates: Vec<OptionalCrate>,
    pub session: SessionRules,
    pub device: Option<DeviceRules>,
    pub folders: Option<FolderRules>,
    pub status: StatusRules,
}

#[derive(Debug)]
pub struct TopicRule {
    /// `None` if only hand-written methods have this title.
    pub module: Option<Text>,
    pub title: Text,
}

#[derive(Debug)]
pub struct OptionalCrate {
    pub name: Text,
    pub version: Text,
}

/// The features and dependencies that every safe crate has.
const TAKEN_IN_MANIFEST: [&str; 5] = ["bitflags", "default", "fake", "serde", "tracing"];

fn topic(value: Value) -> Option<TopicRule> {
    let table = value.table();
    let module = table.identifier("module");
    Some(TopicRule { module, title: table.require("title")?.text()? })
}

fn optional_crate((name, version): (Text, Value)) -> Option<OptionalCrate> {
    if !is_package_name(&name) || TAKEN_IN_MANIFEST.contains(&&*name) {
        version.report(name.problem(format!("`{}` cannot be another safe crate", &*name)));
    }
    let is_version = |text: &str| semver::Version::parse(text).is_ok();
    let version = version.text_that("a version such as \"1.2.0\"", is_version)?;
    Some(OptionalCrate { name, version })
}

/// The releases from which the API's names and types are made.
#[derive(Debug, Default)]
pub struct Reviewed {
    pub releases: ReleaseSet,
    /// Whether the rule lists each of them. If not, it names the newest and includes all before it.
    pub is_listed: bool,
}

impl Reviewed {
    fn read(value: Value, table: &Table) -> Self {
        let named: ReleaseSet = value.items().into_iter().filter_map(Value::release).collect();
        if value.items().is_empty() {
            table.file.report(Problem::new("`reviewed` needs a release").at(value.at()));
        }
        let mut reviewed = Self { releases: ReleaseSet::new(), is_listed: !value.is_text() };
        named.into_iter().for_each(|release| reviewed.add(release));
        reviewed
    }

    /// Counts `release` as reviewed, as naming it in the rule would.
    pub fn add(&mut self, release: ReleaseId) {
        self.releases.extend(if self.is_listed { release } else { 0 }..=release);
    }

    pub fn newest(&self) -> ReleaseId {
        self.releases.last().copied().unwrap_or_default()
    }
}

#[derive(Debug, Default)]
pub struct SessionRules {
    pub name: Text,
    pub doc: Option<Text>,
    pub init: Option<Text>,
    pub shutdown: Option<Text>,
    pub driver: Option<String>,
    pub needs: Option<Needs>,
    pub keep_running: Option<KeepRunning>,
}

/// These releases are shut down only to be started again, once `folder` has changed.
#[derive(Debug)]
pub struct KeepRunning {
    pub releases: ReleaseSet,
    pub folder: String,
}

/// The folders that the devices have in the file system.
#[derive(Debug)]
pub struct FolderRules {
    /// The hand-written method of the session that lists each device's folder.
    pub locate: Text,
    pub may_be_empty: Vec<Text>,
    pub busy_errno: Vec<u64>,
}

/// In these releases a call must not be made if `folder` exists, and has nothing that fits `entry`.
#[derive(Clone, Debug)]
pub struct Needs {
    pub releases: ReleaseSet,
    pub folder: String,
    pub entry: String,
}

#[derive(Debug)]
pub struct DeviceRules {
    pub name: Text,
    /// Names of the parameters that are a device's index.
    pub params: Vec<Text>,
    /// The function that counts the devices, unless their struct is hand-written.
    pub count: Option<Text>,
}

#[derive(Debug, Default)]
pub struct StatusRules {
    pub describe: Option<Text>,
    /// Patterns for the constants that name the values of a plain `int`.
    pub constants: Vec<Text>,
    pub is_positive_success: bool,
    pub listed: Vec<ListedStatus>,
}

/// A status to which the rules give a meaning.
#[derive(Debug)]
pub struct ListedStatus {
    pub meaning: StatusMeaning,
    /// Its name, or the digits of one that no header names.
    pub status: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusMeaning {
    Success,
    TooShort,
    /// A variant of the runtime's `ErrorKind`.
    Failure(&'static str),
}

const MEANINGS: &[(&str, StatusMeaning)] = &[
    ("success", StatusMeaning::Success),
    ("too_short", StatusMeaning::TooShort),
    ("no_driver", StatusMeaning::Failure("NoDriver")),
    ("not_supported", StatusMeaning::Failure("NotSupported")),
    ("permission", StatusMeaning::Failure("Permission")),
    ("invalid_argument", StatusMeaning::Failure("InvalidArgument")),
    ("not_found", StatusMeaning::Failure("NotFound")),
    ("conflict", StatusMeaning::Failure("Conflict")),
    ("connection", StatusMeaning::Failure("Connection")),
    ("busy", StatusMeaning::Failure("Busy")),
    ("device_lost", StatusMeaning::Failure("DeviceLost")),
    ("no_library", StatusMeaning::Failure("NoLibrary")),
];

/// A status's name, or the digits of one that no header names.
fn status(value: Value) -> Option<Text> {
    match value.is_text() {
        true => value.text(),
        false => {
            value.integer().map(|number| Text { value: number.value.to_string(), at: number.at })
        }
    }
}

/// `has_status` is whether [library] says that functions return one.
pub fn read(table: &Table, has_status: bool) -> Api {
    let name =
        |table: &Table| table.require("name").and_then(Value::identifier).unwrap_or_default();
    let session = table.require("session").map(Value::table).map(|table| SessionRules {
        name: name(&table),
        doc: table.text("doc"),
        init: table.text("init"),
        shutdown: table.text("shutdown"),
        driver: table.text("driver").map(|name| name.value),
        needs: table.table("needs").map(|table| needs(&table)),
        keep_running: table.table("keep_running").map(|table| KeepRunning {
            releases: table.scope(&table.file.releases.all()),
            folder: absolute_path(&table, "unless_changed"),
        }),
    });
    let statuses = if has_status { table.require("status") } else { table.get("status") };
    let statuses = statuses.map(Value::table).map(|table| {
        if !has_status {
            let problem = Problem::new("no function is known to return a status").at(table.at);
            table.file.report(problem.help("under [library], write `status`"));
        }
        if let Some(none) = table.require("success").filter(|list| list.items().is_empty()) {
            table.file.report(Problem::new("`success` needs a status").at(none.at()));
        }
        let listed = |&(key, meaning)| {
            table.list(key, status).into_iter().map(move |status| ListedStatus { meaning, status })
        };
        StatusRules {
            describe: table.text("describe"),
            constants: table.texts("constants"),
            is_positive_success: table.flag("positive_is_success"),
            listed: MEANINGS.iter().flat_map(listed).collect(),
        }
    });
    Api {
        safe_crate: table.require("crate").and_then(crate_name).unwrap_or_default(),
        reviewed: table
            .require("reviewed")
            .map(|value| Reviewed::read(value, table))
            .unwrap_or_default(),
        prefix: table.text("prefix").unwrap_or_default().value,
        markers: table.texts("markers"),
        lengths: table.texts("lengths"),
        unused: table.texts("unused"),
        blanks: table.setting("blanks", "texts that have `missing = \"blank\"`", |_| {
            Some(table.strings("blanks"))
        }),
        topics: table.list("topics", topic),
        optional_crates: table
            .named("optional_crates")
            .into_iter()
            .filter_map(optional_crate)
            .collect(),
        session: session.unwrap_or_default(),
        device: table.table("device").map(|table| DeviceRules {
            name: name(&table),
            params: table
                .require("params")
                .into_iter()
                .flat_map(Value::items)
                .filter_map(Value::text)
                .collect(),
            count: match (table.prose("manual"), table.get("count")) {
                (Some(manual), Some(_)) => {
                    table
                        .file
                        .report(manual.problem("`manual` conflicts with `count`").help("keep one"));
                    None
                }
                (manual, _) => manual.is_none().then(|| table.required_text("count")),
            },
        }),
        folders: table.table("folders").map(|table| FolderRules {
            locate: table.require("locate").and_then(Value::identifier).unwrap_or_default(),
            may_be_empty: quirks::files(&table, "may_be_empty"),
            busy_errno: table.list("busy_errno", |value| {
                let number = value.small_integer()?;
                let is_errno = (1..4096).contains(&number);
                if !is_errno {
                    table.file.report(Problem::new("an `errno` is from 1 to 4095").at(value.at()));
                }
                is_errno.then_some(number as u64)
            }),
        }),
        status: statuses.unwrap_or_default(),
    }
}

pub fn needs(table: &Table) -> Needs {
    let is_pattern = |entry: &str| {
        let first = entry.split('/').next().unwrap_or_default();
        first.ends_with('*') && entry.matches('*').count() == 1
    };
    let expected = "a relative path whose first part ends in `*`";
    Needs {
        releases: table.scope(&table.file.releases.all()),
        folder: absolute_path(table, "folder"),
        entry: table
            .require("entry")
            .and_then(|value| value.text_that(expected, is_pattern))
            .unwrap_or_default()
            .value,
    }
}

fn absolute_path(table: &Table, key: &'static str) -> String {
    let path = table
        .require(key)
        .and_then(|value| value.text_that("an absolute path", |path| path.starts_with('/')));
    path.unwrap_or_default().value
}
