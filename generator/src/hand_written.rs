//! Reads what a library's folder of `templates/` adds to its safe crate.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::names::is_identifier;
use crate::problem::{Position, Problem};
use crate::project::{Library, entries, read_text};

/// The files of `templates/<lib>/`, by module or example name.
pub struct HandWritten {
    pub modules: BTreeMap<String, String>,
    pub examples: BTreeMap<String, String>,
    /// Markdown for the safe crate's front page.
    pub guide: Option<String>,
    /// Markdown for the `# Examples` of wrappers, by `Type::method`.
    pub method_examples: BTreeMap<String, MethodExample>,
    /// The fake's ready-made machines, by the names of their constructors.
    pub machines: BTreeMap<String, Machine>,
}

pub struct MethodExample {
    pub lines: Vec<String>,
    /// The line of its heading.
    pub at: Position,
}

pub struct Machine {
    pub recording: String,
    /// What the recording says of itself.
    pub note: String,
}

impl Library {
    /// The path of the hand-written module with this name.
    pub fn module_file(&self, module: &str) -> PathBuf {
        self.templates_folder().join(format!("{module}.rs"))
    }

    pub fn method_examples_file(&self) -> PathBuf {
        self.templates_folder().join("method-examples.md")
    }

    pub fn hand_written(&self) -> Result<HandWritten, Problem> {
        let folder = self.templates_folder();
        let guide = Some(folder.join("guide.md")).filter(|file| file.is_file());
        let modules = files_in(&folder, ".rs")?;
        if let Some(name) = modules.keys().find(|name| !is_identifier(name)) {
            let problem = Problem::new(format!("`{name}` cannot be the name of a Rust module"));
            let help = "rename the file: use letters, digits and `_`, and no keyword";
            return Err(problem.in_file(self.module_file(name)).help(help));
        }
        Ok(HandWritten {
            guide: guide.as_deref().map(read_text).transpose()?,
            modules,
            examples: files_in(&folder.join("examples"), ".rs")?,
            method_examples: method_examples(&self.method_examples_file())?,
            machines: machines(&folder.join("machines"))?,
        })
    }
}

/// The sections that start with `## Type::method`. What comes before the first is for the file's readers.
fn method_examples(file: &Path) -> Result<BTreeMap<String, MethodExample>, Problem> {
    let text = if file.is_file() { read_text(file)? } else { String::new() };
    let (mut examples, mut current) = (BTreeMap::<String, MethodExample>::new(), None);
    for (index, line) in text.lines().enumerate() {
        if let Some(method) = line.strip_prefix("## ").map(str::trim) {
            let at = Position { line: index + 1, column: 1 };
            if examples.insert(method.into(), MethodExample { lines: Vec::new(), at }).is_some() {
                return Err(Problem::new(format!("`{method}` has two sections"))
                    .in_file(file)
                    .at(at));
            }
            current = Some(method);
        } else if let Some(example) = current.and_then(|method| examples.get_mut(method)) {
            example.lines.push(line.into());
        }
    }
    Ok(examples)
}

fn machines(folder: &Path) -> Result<BTreeMap<String, Machine>, Problem> {
    let machine = |(name, recording): (String, String)| {
        let problem =
            |message: String| Problem::new(message).in_file(folder.join(format!("{name}.json")));
        if !is_identifier(&name) {
            return Err(problem(format!("`{name}` cannot be the name of a Rust function")));
        }
        let json: serde_json::Value = serde_json::from_str(&recording)
            .map_err(|error| problem(format!("this is no recording: {error}")))?;
        let note = json["note"].as_str().filter(|note| !note.trim().is_empty());
        let note = note.ok_or_else(|| {
            problem("a ready-made machine needs a `note` that describes it".into())
        })?;
        Ok((name, Machine { recording, note: note.into() }))
    };
    files_in(folder, ".json")?.into_iter().map(machine).collect()
}

/// The texts of the files that have this ending, by the rest of their names.
fn files_in(folder: &Path, ending: &str) -> Result<BTreeMap<String, String>, Problem> {
    let names = if folder.is_dir() { entries(folder, Path::is_file)? } else { Vec::new() };
    (names.iter().filter_map(|name| Some((name, name.strip_suffix(ending)?))))
        .map(|(name, stem)| Ok((stem.into(), read_text(&folder.join(name))?)))
        .collect()
}
