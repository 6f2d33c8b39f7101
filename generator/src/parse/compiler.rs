//! The clang command line for reading headers. It is built so that the result is the same on any machine.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::dialect::{self, Dialect};
use super::{Options, Target};
use crate::problem::Problem;

/// The generator's own standard headers, which take the place of the C library's and clang's.
const STANDARD_HEADERS: &[(&str, &str)] = &[
    ("assert.h", include_str!("include/assert.h")),
    ("float.h", include_str!("include/float.h")),
    ("stdalign.h", include_str!("include/stdalign.h")),
    ("stdnoreturn.h", include_str!("include/stdnoreturn.h")),
    ("limits.h", include_str!("include/limits.h")),
    ("stdarg.h", include_str!("include/stdarg.h")),
    ("stdbool.h", include_str!("include/stdbool.h")),
    ("stddef.h", include_str!("include/stddef.h")),
    ("stdint.h", include_str!("include/stdint.h")),
    ("time.h", include_str!("include/time.h")),
];

const VECTOR_HEADERS: [&str; 5] =
    ["mmintrin.h", "xmmintrin.h", "emmintrin.h", "immintrin.h", "x86intrin.h"];

/// Headers that get a stub when the target is not the default one. The machine has no C library for
/// such a target, and these are mostly included for `size_t`.
const C_LIBRARY: [&str; 4] = ["inttypes.h", "stdlib.h", "string.h", "wchar.h"];

const PRELUDE: &str = "bindsmith-prelude.h";

const ARGUMENTS: &[&str] = &[
    "-fno-builtin",
    "-w",
    // These are errors from clang 16 on, and were only warnings before.
    "-Wno-implicit-int",
    "-Wno-implicit-function-declaration",
    "-Wno-int-conversion",
    "-Wno-incompatible-function-pointer-types",
    // Some errors are harmless, and the search for a fix must see all the others.
    "-ferror-limit=0",
    // The dialect says which compiler the header sees.
    "-U__clang_major__",
    "-U__clang_minor__",
    "-U__clang_patchlevel__",
];

pub struct Compiler {
    pub options: Options,
    arguments: Vec<String>,
    searched: Vec<String>,
    includes: TempDir,
}

impl Compiler {
    pub fn new(options: &Options) -> Result<Self, Problem> {
        let includes = tempfile::tempdir()
            .map_err(|error| Problem::io("create a folder in", &std::env::temp_dir(), error))?;
        let replaced = (options.replace_includes.iter())
            .map(|(name, with)| (&**name, format!("#include <{with}>\n")));
        let standard = STANDARD_HEADERS.iter().map(|(name, text)| (*name, text.to_string()));
        let vectors = VECTOR_HEADERS.map(|name| (name, include_str!("include/vectors.h").into()));
        let absent = C_LIBRARY.into_iter().filter(|_| options.target != Target::default());
        let absent = absent.map(|name| (name, "#include <stddef.h>\n#include <stdint.h>\n".into()));
        // These go into the prelude, since `-include` would look in the working directory first.
        let forced = options.force_include.iter().map(|name| format!("#include <{name}>\n"));
        let own = include_str!("include/prelude.h").to_owned() + &dialect::attribute_macros();
        let prelude = (PRELUDE, own + &forced.collect::<String>());
        for (name, text) in standard.chain(vectors).chain(absent).chain(replaced).chain([prelude]) {
            let path = includes.path().join(name);
            (path
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&path, text)))
            .map_err(|error| Problem::io("write", &path, error))?;
        }

        let language =
            if options.is_cxx { ["-xc++", "-std=gnu++17"] } else { ["-xc", "-std=gnu17"] };
        let mut arguments = Vec::from(language.map(String::from));
        arguments.push(format!("--target={}", options.target.triple()));
        arguments.extend(["-isystem".into(), utf8(includes.path())?.into()]);
        arguments.extend(options.defines.iter().map(|define| format!("-D{define}")));
        arguments.extend(["-include".into(), utf8(&includes.path().join(PRELUDE))?.into()]);
        Ok(Self { options: options.clone(), arguments, searched: Vec::new(), includes })
    }

    /// Whether a file is one of the generator's own headers.
    pub fn provides(&self, file: &Path) -> bool {
        file.starts_with(self.includes.path())
    }

    /// Also looks in `folder`: first for `"name"`, and last for `<name>`.
    pub fn searching(mut self, folder: &Path) -> Result<Self, Problem> {
        let folder = utf8(folder)?;
        self.searched.extend(["-iquote", folder, "-idirafter", folder].map(String::from));
        Ok(self)
    }

    /// A compiler with other options that searches the same folders.
    pub fn with(&self, options: Options) -> Result<Self, Problem> {
        Ok(Self { searched: self.searched.clone(), ..Self::new(&options)? })
    }

    /// The arguments for reading a header whose own includes are in `folder`.
    pub(super) fn arguments(
        &self,
        folder: &Path,
        dialect: Dialect,
    ) -> Result<Vec<String>, Problem> {
        let fixed =
            ARGUMENTS.iter().chain(dialect.arguments()).map(|argument| argument.to_string());
        // gcc has `[[attributes]]` in C. So has clang from 17 on, which then refuses this flag.
        let fixed = fixed.chain(
            super::libclang::is_before_17().then(|| "-fdouble-square-bracket-attributes".into()),
        );
        let own = ["-I".into(), utf8(folder)?.into()];
        Ok([&Vec::from_iter(fixed)[..], &self.arguments, &own, &self.searched].concat())
    }
}

pub fn utf8(path: &Path) -> Result<&str, Problem> {
    path.to_str()
        .ok_or_else(|| Problem::new("bindgen cannot open a path that is not UTF-8").in_file(path))
}

/// Removes the environment variables that would change how bindgen and clang read a header.
///
/// # Safety
///
/// No other thread may be using the environment.
pub unsafe fn isolate_environment() {
    // With these set, libclang parses on the calling thread and lets `crash.rs` handle a crash.
    for name in ["LIBCLANG_NOTHREADS", "LIBCLANG_DISABLE_CRASH_RECOVERY"] {
        // SAFETY: the caller has no other thread.
        unsafe { std::env::set_var(name, "1") };
    }
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("BINDGEN_EXTRA_CLANG_ARGS")
            || ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].contains(&&*text)
        {
            // SAFETY: the caller has no other thread.
            unsafe { std::env::remove_var(&name) };
        }
    }
}
