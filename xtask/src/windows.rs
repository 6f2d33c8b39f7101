//! Building for Windows on Linux, with no target added to the toolchain.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use unpack::apt::Apt;
use unpack::{cached, installed, library_path_with, output, repository, rust};

use crate::cargo;

const MINGW: &str = "x86_64-w64-mingw32-gcc";
const INSTALL: &str =
    "apt-get install --no-install-recommends wine wine64 gcc-mingw-w64-x86-64-win32";

/// Clippy on every crate but the tests, for Windows. It needs no linker.
pub fn lint() -> Result<Command> {
    const TARGET: &str = "x86_64-pc-windows-msvc";
    let mut clippy =
        cargo("clippy --workspace --all-features --exclude *-tests --exclude *-fuzz --target");
    clippy.args([TARGET, "--", "-D", "warnings"]);
    crate::libclang::forget_unpacked(&mut clippy);
    if !rust::has_target(TARGET)? {
        let sysroot = rust::component(&format!("rust-std-{TARGET}"))?;
        clippy.env("CARGO_ENCODED_RUSTFLAGS", format!("--sysroot={}", sysroot.display()));
    }
    Ok(clippy)
}

/// The program that is installed, or else the file at `inside` in the system's package.
fn tool(
    program: &str,
    (package, inside): (&str, &str),
    finish: fn(&Path) -> Result<()>,
) -> Result<PathBuf> {
    if let Some(installed) = installed(program) {
        return Ok(installed);
    }
    let fill = |folder: &Path| {
        Apt::system()?.unpack_with_dependencies(package, folder)?;
        ensure!(folder.join(inside).exists(), "it has no {inside}");
        finish(folder)
    };
    let folder = cached(package, "the system's packages", fill).map_err(|error| {
        anyhow!("cannot unpack {package}: {error:#}\nOn Debian, run: {INSTALL}")
    })?;
    Ok(folder.join(inside))
}

/// Does to Debian's unpacked Wine what installing it would have done.
fn finish_wine(root: &Path) -> Result<()> {
    // The script of this name looks for the server in /usr.
    fs::rename(root.join("usr/lib/wine/wineserver64"), root.join("usr/lib/wine/wineserver"))?;
    // Wine recognises its built-in libraries by this mark, which follows the DOS header.
    let mut zlib = fs::read(root.join("usr/x86_64-w64-mingw32/lib/zlib1.dll"))?;
    zlib.get_mut(64..81).context("zlib1.dll is cut short")?.copy_from_slice(b"Wine builtin DLL\0");
    Ok(fs::write(root.join("usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll"), zlib)?)
}

/// The tests of ADL, under Wine.
pub fn tests() -> Result<Command> {
    let inside = format!("usr/bin/{MINGW}-win32");
    let compiler = tool(MINGW, ("gcc-mingw-w64-x86-64-win32", &inside), |_| Ok(()))?;
    let wine = tool("wine", ("wine64", "usr/lib/wine/wine64"), finish_wine)?;
    // Wine would otherwise add to the desktop's menus, and offer to download .NET and a browser.
    let disabled = "winemenubuilder.exe,mscoree,mshtml=";
    let mut settings = vec![("WINEDEBUG", "-all".into()), ("WINEDLLOVERRIDES", disabled.into())];
    if let Some(libraries) = wine.ancestors().nth(2).filter(|_| installed("wine").is_none()) {
        settings.push(("LD_LIBRARY_PATH", library_path_with(&libraries.join("x86_64-linux-gnu"))?));
    }
    let prefix = cached("wine-prefix", "Wine", |folder| {
        let mut boot = Command::new(&wine);
        output(boot.args(["wineboot", "--init"]).envs(settings.clone()).env("WINEPREFIX", folder))?;
        let library = folder.join("drive_c/windows/system32/bcryptprimitives.dll");
        let mut cc = Command::new(&compiler);
        cc.arg("-shared")
            .arg(repository().join("tests/adl/process-prng.c"))
            .arg("-o")
            .arg(&library);
        if library.exists() { Ok(()) } else { output(&mut cc).map(drop) }
    })?;

    let mut tests = cargo("test --package adl-tests --no-fail-fast -- --include-ignored");
    tests
        .envs(rust::building_for("x86_64-pc-windows-gnu")?)
        .envs(settings)
        .env("WINEPREFIX", prefix);
    tests.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", wine);
    tests.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER", &compiler);
    // rustc calls mingw's `dlltool` by name.
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(compiler.parent().map(Path::to_owned));
    tests.env("PATH", env::join_paths(folders)?);
    Ok(tests)
}
