//! The command line with which every header is read, made so that the machine does not show.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::problem::Problem;

/// Our own copies, so that neither the C library nor clang's resource folder is needed or seen.
const STANDARD_HEADERS: &[(&str, &str)] = &[
    ("assert.h", include_str!("include/assert.h")),
    ("limits.h", include_str!("include/limits.h")),
    ("stdarg.h", include_str!("include/stdarg.h")),
    ("stdbool.h", include_str!("include/stdbool.h")),
    ("stddef.h", include_str!("include/stddef.h")),
    ("stdint.h", include_str!("include/stdint.h")),
    ("time.h", include_str!("include/time.h")),
];

const ARGUMENTS: &[&str] = &[
    "-xc",
    "-std=gnu11",
    "-fno-builtin",
    "-w",
    // Errors from clang 16 on, and warnings before.
    "-Wno-implicit-int",
    "-Wno-implicit-function-declaration",
    "-Wno-int-conversion",
    // A header sees the oldest supported clang, whichever one reads it.
    "-U__clang_major__",
    "-D__clang_major__=14",
    "-U__clang_minor__",
    "-D__clang_minor__=0",
    "-U__clang_patchlevel__",
    "-D__clang_patchlevel__=0",
];

/// What layouts are computed for, whatever the host is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Linux,
    WindowsGnu,
    WindowsMsvc,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Linux, Self::WindowsGnu, Self::WindowsMsvc];

    pub fn triple(self) -> &'static str {
        match self {
            Self::Linux => "x86_64-unknown-linux-gnu",
            Self::WindowsGnu => "x86_64-pc-windows-gnu",
            Self::WindowsMsvc => "x86_64-pc-windows-msvc",
        }
    }

    pub fn is_windows(self) -> bool {
        self != Self::Linux
    }
}

/// What a library's rules add to the command line.
#[derive(Debug, Default)]
pub struct Options {
    pub target: Target,
    /// A record that is defined within another goes by its place, even if it has a tag.
    pub ignores_inner_tags: bool,
    /// Headers that the vendor's forgets to include.
    pub force_include: Vec<String>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Includes that are read as another one.
    pub replace_includes: Vec<(String, String)>,
}

pub struct Compiler {
    pub target: Target,
    pub ignores_inner_tags: bool,
    arguments: Vec<String>,
    _includes: TempDir,
}

impl Compiler {
    pub fn new(options: &Options) -> Result<Self, Problem> {
        let includes = tempfile::tempdir()
            .map_err(|error| Problem::io("create a folder in", &std::env::temp_dir(), error))?;
        let replaced = (options.replace_includes.iter())
            .map(|(name, with)| (&**name, format!("#include <{with}>\n")));
        let standard = STANDARD_HEADERS.iter().map(|(name, text)| (*name, text.to_string()));
        for (name, text) in standard.chain(replaced) {
            let path = includes.path().join(name);
            (path
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&path, text)))
            .map_err(|error| Problem::io("write", &path, error))?;
        }

        let mut arguments: Vec<String> = ARGUMENTS.iter().map(|it| it.to_string()).collect();
        arguments.push(format!("--target={}", options.target.triple()));
        arguments.extend(["-isystem".into(), utf8(includes.path())?.into()]);
        arguments.extend(options.defines.iter().map(|define| format!("-D{define}")));
        arguments
            .extend(options.force_include.iter().flat_map(|it| ["-include".into(), it.clone()]));
        Ok(Self {
            target: options.target,
            ignores_inner_tags: options.ignores_inner_tags,
            arguments,
            _includes: includes,
        })
    }

    /// Also looks in `folder`: first for `"name"`, and last for `<name>`.
    pub fn searching(mut self, folder: &Path) -> Result<Self, Problem> {
        let folder = utf8(folder)?;
        self.arguments.extend(["-iquote", folder, "-idirafter", folder].map(String::from));
        Ok(self)
    }

    /// For a header whose own includes are in `folder`.
    pub fn arguments(&self, folder: &Path) -> Result<Vec<String>, Problem> {
        Ok([&self.arguments[..], &["-I".into(), utf8(folder)?.into()]].concat())
    }
}

pub fn utf8(path: &Path) -> Result<&str, Problem> {
    path.to_str()
        .ok_or_else(|| Problem::new("bindgen cannot open a path that is not UTF-8").in_file(path))
}

/// Removes the variables through which the machine would reach into bindgen and clang.
///
/// # Safety
///
/// No other thread may be using the environment.
pub unsafe fn isolate_environment() {
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("BINDGEN_EXTRA_CLANG_ARGS")
            || ["CPATH", "C_INCLUDE_PATH"].contains(&&*text)
        {
            // SAFETY: the caller has no other thread.
            unsafe { std::env::remove_var(&name) };
        }
    }
}
