//! Lets `regen` skip a library whose crates are already what its inputs would give.
//!
//! A stamp records a hash of everything that a library was generated from, the generator included,
//! and a hash of each file that came out. It holds none of the output. The library is skipped only
//! if the inputs and the files on disk all still have those hashes, so a stamp that is old, damaged
//! or missing costs time and nothing else.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::emit::Files;
use crate::emit::runtime::RuntimeSource;
use crate::model::Header;
use crate::project::Library;
use crate::{parse, text};

/// With these, a header can depend on a file that it does not include.
const HIDDEN_READS: [&str; 3] = ["__has_include", "__has_embed", "#embed"];

/// The folder in which the stamps are kept.
pub struct Stamps {
    folder: PathBuf,
    /// The hash of what all libraries depend on.
    shared_inputs: Sha256,
}

/// The stamp of one library, for its inputs as they were when this value was made.
pub struct Stamp<'a> {
    stamps: &'a Stamps,
    library: &'a Library,
    inputs: String,
}

/// What a library gave when it was last generated.
pub struct Unchanged {
    pub files: Files,
    pub summary: String,
}

impl Stamps {
    /// Returns `None` if the generator or its libclang cannot be identified.
    pub fn new(folder: &Path, runtime: &RuntimeSource) -> Option<Self> {
        let mut shared_inputs = Sha256::new();
        add(&mut shared_inputs, &fs::read(env::current_exe().ok()?).ok()?);
        add(&mut shared_inputs, parse::libclang::identity()?.as_bytes());
        add(&mut shared_inputs, runtime.dependency().as_bytes());
        Some(Self { folder: folder.into(), shared_inputs })
    }

    /// Returns `None` if a hash cannot cover the library's inputs.
    pub fn of<'a>(&'a self, library: &'a Library) -> Option<Stamp<'a>> {
        let mut hash = self.shared_inputs.clone();
        for path in library.input_paths()? {
            add(&mut hash, path.as_os_str().as_encoded_bytes());
            if path.is_file() {
                if path.metadata().ok()?.len() > text::LARGEST_HEADER << 20 {
                    return None;
                }
                // A file that is not UTF-8 gets a warning, which skipping the library would hide.
                let text = fs::read_to_string(&path).ok()?;
                if HIDDEN_READS.iter().any(|word| text.contains(word)) {
                    return None;
                }
                add(&mut hash, text.as_bytes());
            }
        }
        Some(Stamp { stamps: self, library, inputs: format!("{:x}", hash.finalize()) })
    }
}

impl Stamp<'_> {
    fn file(&self) -> PathBuf {
        self.stamps.folder.join(format!("{}.json", self.library.name))
    }

    /// The library's files, if `output` holds exactly what the same inputs gave before.
    pub fn unchanged(&self, output: &Path) -> Option<Unchanged> {
        let record: Value = serde_json::from_slice(&fs::read(self.file()).ok()?).ok()?;
        if record["inputs"] != self.inputs {
            return None;
        }
        let read_back = |(name, hash): (&String, &Value)| {
            let text = fs::read_to_string(output.join(name)).ok()?;
            (*hash == hash_of(&text)).then(|| (name.clone(), text))
        };
        Some(Unchanged {
            files: record["files"].as_object()?.iter().map(read_back).collect::<Option<_>>()?,
            summary: record["summary"].as_str()?.into(),
        })
    }

    /// Records what the library gave. A failure is ignored, since it only makes the next run slower.
    pub fn save(&self, headers: &[Header], files: &Files, summary: &str) {
        let was_edited_meanwhile =
            self.stamps.of(self.library).is_none_or(|now| now.inputs != self.inputs);
        if was_edited_meanwhile || headers.iter().any(|header| header.includes_outside_files) {
            return;
        }
        let hashes: Map<_, _> =
            files.iter().map(|(name, text)| (name.clone(), hash_of(text).into())).collect();
        let record = json!({ "inputs": self.inputs, "files": hashes, "summary": summary });
        _ = fs::create_dir_all(&self.stamps.folder)
            .and_then(|()| fs::write(self.file(), record.to_string()));
    }
}

impl Unchanged {
    /// The names of the crates that the files make up.
    pub fn crates(&self) -> BTreeSet<&str> {
        self.files.keys().filter_map(|name| name.split('/').next()).collect()
    }
}

/// Adds the length too, so that bytes cannot move from one part to the next unnoticed.
fn add(hash: &mut Sha256, part: &[u8]) {
    hash.update(part.len().to_le_bytes());
    hash.update(part);
}

fn hash_of(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}
