//! The functions and variables that a shared library exports, read from its file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use object::read::elf::{ElfFile, FileHeader, Sym};
use object::{File, Object, ObjectKind, elf};

use crate::problem::{Position, Problem};
use crate::release::ReleaseId;

/// The file in a release's folder that lists what a real build of it exports, a symbol to a line.
pub const RECORD_FILE: &str = "exports.txt";

/// The exports of a real build, for each release that has a record of them.
pub type RecordedExports = BTreeMap<ReleaseId, BTreeSet<String>>;

#[derive(Default)]
pub struct Exports {
    /// The exported names. A symbol with an ELF version is listed as `name@VERSION`, and also as
    /// `name` if that version is its default.
    pub names: BTreeSet<String>,
    /// The `name@VERSION` that a C caller gets, for each name that has an older version too.
    pub defaults: BTreeMap<String, String>,
}

pub fn read(path: &Path) -> Result<Exports, Problem> {
    let refuse =
        |reason: &str| Problem::new(format!("it is no shared library: {reason}")).in_file(path);
    if path.exists() && !path.is_file() {
        return Err(refuse("it is no file").help("name the library itself, such as lib/libacme.so"));
    }
    let bytes = fs::read(path).map_err(|error| Problem::io("read", path, error))?;
    let file = File::parse(&*bytes).map_err(|error| refuse(&error.to_string()))?;
    if file.kind() != ObjectKind::Dynamic {
        return Err(refuse("it is a program or an object file"));
    }
    let names = match &file {
        File::Elf32(file) => of_elf(file),
        File::Elf64(file) => of_elf(file),
        _ => file.exports().map(|all| Exports {
            names: all.iter().map(|export| text(export.name())).collect(),
            ..Exports::default()
        }),
    };
    names.map_err(|error| refuse(&error.to_string()))
}

fn text(name: &[u8]) -> String {
    name.escape_ascii().to_string()
}

fn of_elf<H: FileHeader>(file: &ElfFile<H>) -> object::Result<Exports> {
    let (endian, symbols) = (file.endian(), file.elf_dynamic_symbol_table());
    let versions = file.elf_section_table().versions(endian, file.data())?.unwrap_or_default();
    let (mut names, mut defaults, mut superseded) =
        (BTreeSet::new(), BTreeMap::new(), BTreeSet::new());
    // The linker adds these two to every library.
    let is_from_linker = |name: &String| ["_init", "_fini"].contains(&&**name);
    for (index, symbol) in symbols.enumerate() {
        let is_wanted =
            [elf::STT_FUNC, elf::STT_GNU_IFUNC, elf::STT_OBJECT].contains(&symbol.st_type());
        if !is_wanted
            || symbol.is_absolute(endian)
            || symbol.is_undefined(endian)
            || symbol.is_local()
        {
            continue;
        }
        let (name, index) =
            (text(symbols.symbol_name(endian, symbol)?), versions.version_index(endian, index));
        let versioned =
            versions.version(index)?.map(|version| format!("{name}@{}", text(version.name())));
        names.extend(versioned.clone());
        if index.is_hidden() {
            superseded.insert(name);
        } else if !is_from_linker(&name) {
            defaults.extend(versioned.map(|versioned_name| (name.clone(), versioned_name)));
            names.insert(name);
        }
    }
    defaults.retain(|name, _| superseded.contains(name));
    Ok(Exports { names, defaults })
}

impl Exports {
    /// The text of a release's `exports.txt`. Symbols that cannot be part of the interface are left
    /// out: C symbols whose first letters match no declared function, and C++ symbols that are not
    /// a declared function's mangled name.
    pub fn record<'a>(&self, declared: impl Iterator<Item = &'a String> + Clone) -> String {
        let is_wanted = |symbol: &&String| {
            let is_related = |name: &String| match is_mangled(symbol) {
                true => is_mangled_from(symbol, name),
                false => symbol.get(..4) == name.get(..4) || *symbol == name,
            };
            !symbol.contains('@') && declared.clone().any(is_related)
        };
        let lines = self.names.iter().filter(is_wanted).map(|symbol| format!("{symbol}\n"));
        format!("# What one real build of this release exports.\n{}", lines.collect::<String>())
    }
}

/// Reads the symbols from the text of an `exports.txt`.
pub fn parse_record(text: &str) -> Result<BTreeSet<String>, Problem> {
    let mut symbols = BTreeSet::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if line.contains(|c: char| c.is_whitespace() || c.is_control() || ",;\"".contains(c)) {
            let problem =
                Problem::new("this line is not one symbol").help("write one name to a line");
            return Err(problem.at(Position { line: number, column: 1 }));
        }
        // `nm` writes the default ELF version after `@@`.
        symbols.insert(line.split("@@").next().unwrap_or(line).into());
    }
    let empty =
        || Problem::new("it lists no symbol").help("remove the file, or vendor the release again");
    Some(symbols).filter(|symbols| !symbols.is_empty()).ok_or_else(empty)
}

/// Whether `symbol` is a C++ compiler's name for a function `name` outside any namespace.
pub fn is_mangled_from(symbol: &str, name: &str) -> bool {
    symbol.starts_with(&format!("_Z{}{name}", name.len()))
        || symbol.starts_with(&format!("?{name}@@"))
}

pub fn is_mangled(symbol: &str) -> bool {
    symbol.starts_with("_Z") || symbol.starts_with('?')
}
