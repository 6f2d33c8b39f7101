//! C doubles, generated from a release's model and compiled against its header.
//!
//! Each function prints its call and fills its results through `doubles/common.c`. The definitions
//! are weak, so that the files of `doubles/<lib>/` can replace those that need more.

mod source;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Declared, repository, run, scratch, write};

/// How to build a double.
pub struct Double {
    library: &'static str,
    header: Declared,
    flags: Vec<String>,
    hidden: Vec<String>,
    extra: String,
    /// Other libraries to put beside it: a file of `doubles/`, and the name to give it.
    companions: &'static [(&'static str, &'static str)],
}

/// A shared library, which is removed when this is dropped.
pub struct Built {
    /// Its path.
    pub file: PathBuf,
    /// The folder of `headers/` that declares it.
    pub library: &'static str,
    _folder: TempDir,
}

/// The number by which the C files identify a release: 62 for 6.2, and 202311 for 2023.11. A
/// development state of RDC has the number of the nearest release.
fn number(release: &str) -> String {
    match release {
        "dev-2024-12-20" => "63".into(),
        "dev-2025-01-24" => "64".into(),
        "dev-2025-10-01" => "71".into(),
        "dev-2026-06-24" => "714".into(),
        _ => release.replace('.', ""),
    }
}

impl Double {
    /// A double that exports every function which the release declares.
    pub fn new(library: &'static str, release: &str) -> Self {
        let header = Declared::new(library, release);
        let mut flags = vec![format!("-DRELEASE={}", number(release))];
        flags.extend(header.flags.clone());
        let companions: &[_] = match library {
            "rdc" => &[("rdc-back-end.c", "librdc.so"), ("rdc-back-end.c", "librdc_client.so")],
            "libsmctrl" => &[("cuda.c", "libcuda.so.1")],
            _ => &[],
        };
        Self { library, header, flags, hidden: Vec::new(), extra: String::new(), companions }
    }

    /// A double that matches AMD's build of this release of rocm_smi.
    pub fn rocm_smi(release: &str) -> Self {
        let version = match release {
            "5.7" => "5.0",
            "6.0" => "7.0",
            "6.1" => "7.2",
            "6.2" | "6.3" => "7.3",
            "6.4" => "7.6",
            "7.0" => "7.8",
            _ => "1.0",
        };
        let double = Self::new("rocm_smi", release).version(version);
        if release < "6.1" { double.with_mangled_sku() } else { double }
    }

    /// A double that matches AMD's build of this release of AMD SMI, with CPU support. It reports
    /// its header's version.
    pub fn amdsmi(release: &str) -> Self {
        Self::new("amdsmi", release)
    }

    /// Makes a double of AMD SMI match a build without CPU support. That lacks what the header
    /// declares for CPUs alone, and also the CPU power functions, which it declares for every build.
    pub fn without_cpu_support(self) -> Self {
        let (_, for_cpus) = self.header.text.split_once("#ifdef ENABLE_ESMI_LIB").unwrap();
        let mut functions = self.functions();
        functions.retain(|name| {
            for_cpus.contains(&format!(" {name}("))
                || name.contains("_cpu_") && name != "amdsmi_get_cpu_affinity_with_scope"
        });
        self.without(functions)
    }

    /// Sets the version that it reports.
    pub fn version(mut self, version: &str) -> Self {
        self.flags.retain(|flag| !flag.starts_with("-DVERSION="));
        self.flags.push(format!("-DVERSION={}", version.replace('.', ",")));
        self
    }

    /// Makes it export exactly what a real build of its release does, if that was recorded.
    pub fn with_recorded_exports(mut self) -> Self {
        let Ok(record) = fs::read_to_string(self.header.path.with_file_name("exports.txt")) else {
            return self;
        };
        let recorded: Vec<_> = record.lines().filter(|line| !line.starts_with('#')).collect();
        let declared = self.functions();
        self.extra.clear();
        self.without(declared.iter().filter(|name| !recorded.contains(&name.as_str())))
            .with_undeclared(
                recorded.iter().filter(|name| !declared.iter().any(|function| function == *name)),
            )
    }

    /// Exports `rsmi_dev_sku_get` only under its mangled name, as rocm_smi up to 6.1.1 does.
    pub fn with_mangled_sku(mut self) -> Self {
        self.flags.push("-DMANGLED_SKU".into());
        self.without(["rsmi_dev_sku_get"])
    }

    /// Defines a macro for its C files, as `NAME` or `NAME=VALUE`.
    pub fn defining(mut self, definition: &str) -> Self {
        self.flags.push(format!("-D{definition}"));
        self
    }

    /// Hides these functions from its exports.
    pub fn without(mut self, functions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.hidden.extend(functions.into_iter().map(Into::into));
        self
    }

    /// Also exports these functions, which abort if they are called.
    pub fn with_undeclared(mut self, functions: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        for name in functions {
            writeln!(self.extra, "void {}(void) {{ abort(); }}", name.as_ref()).unwrap();
        }
        self
    }

    /// The functions of its header.
    pub fn functions(&self) -> Vec<String> {
        self.header.model.functions.keys().cloned().collect()
    }

    /// Compiles it.
    pub fn build(self) -> Built {
        let (folder, doubles) = (scratch(), repository().join("tests/doubles"));
        let (declarations, definitions) = source::of(&self.header);
        let hidden: String = self.hidden.iter().map(|name| format!("{name}; ")).collect();
        write(folder.path().join("release.h"), declarations);
        write(folder.path().join("generated.c"), definitions + &self.extra);
        write(folder.path().join("exports"), format!("{{ local: {hidden}double_*; }};"));
        let file = folder.path().join("libdouble.so");
        let compiler = |output: &Path| {
            let mut cc = Command::new("cc");
            // An absolute path, since valgrind reports errors in the loader's own handling of
            // `$ORIGIN`.
            cc.arg(format!("-Wl,-rpath,{}", folder.path().display()));
            cc.args(["-shared", "-fPIC", "-Wall", "-Werror", "-I.", "-L.", "-I"]);
            cc.arg(&doubles).args(&self.flags).arg("-o").arg(output).current_dir(&folder);
            cc
        };
        for (source, name) in self.companions {
            run(compiler(name.as_ref())
                .arg(format!("-Wl,-soname,{name}"))
                .arg(doubles.join(source)))
            .exits(0);
        }
        let own = unpack::entries(&doubles.join(self.library));
        let mut cc = compiler(&file);
        cc.args(["-Wl,--version-script=exports", "generated.c"]).arg(doubles.join("common.c"));
        cc.args(
            own.iter().filter(|path| path.extension().is_some_and(|extension| extension == "c")),
        );
        run(cc.args((self.library == "libsmctrl").then_some("-l:libcuda.so.1"))).exits(0);
        Built { file, library: self.library, _folder: folder }
    }
}

impl Built {
    /// The environment variable that points the generated crates at it.
    pub fn variable(&self) -> String {
        format!("BINDSMITH_{}_LIBRARY", self.library.to_uppercase())
    }
}
