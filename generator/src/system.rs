//! How to install a tool on the system that this runs on.

/// A tool that the generator or its tests need.
#[derive(Clone, Copy, Debug)]
pub enum Tool {
    /// Reads headers.
    Libclang,
    /// Shows simulated devices to a program.
    Bubblewrap,
}

/// The command that installs `tool` on this system.
pub fn install_command(tool: Tool) -> String {
    let os_release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    command_for(tool, std::env::consts::OS, &os_release)
}

fn command_for(tool: Tool, os: &str, os_release: &str) -> String {
    let lines = os_release.lines();
    let ids = lines.filter_map(|line| line.strip_prefix("ID=").or(line.strip_prefix("ID_LIKE=")));
    let (installer, libclang) = (ids.flat_map(|ids| ids.trim_matches('"').split(' ')).chain([os]))
        .find_map(|id| match id {
            "debian" | "ubuntu" => Some(("sudo apt-get install", "libclang-dev")),
            "fedora" | "rhel" => Some(("sudo dnf install", "clang-devel")),
            "suse" | "opensuse" => Some(("sudo zypper install", "clang-devel")),
            "arch" => Some(("sudo pacman -S", "clang")),
            "alpine" => Some(("sudo apk add", "clang-dev")),
            "macos" => Some(("brew install", "llvm")),
            "windows" => Some(("winget install", "LLVM.LLVM")),
            _ => None,
        })
        .unwrap_or(("conda install -c conda-forge", "libclang"));
    match tool {
        Tool::Libclang => format!("{installer} {libclang}"),
        Tool::Bubblewrap => format!("{installer} bubblewrap"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_is_that_of_the_system_or_the_one_it_derives_from() {
        let libclang = |os, os_release| command_for(Tool::Libclang, os, os_release);
        assert_eq!(libclang("linux", "ID=debian\n"), "sudo apt-get install libclang-dev");
        assert_eq!(
            libclang("linux", "ID=\"rocky\"\nID_LIKE=\"rhel centos\""),
            "sudo dnf install clang-devel"
        );
        assert_eq!(libclang("macos", ""), "brew install llvm");
        assert_eq!(libclang("linux", "ID=other"), "conda install -c conda-forge libclang");
        assert_eq!(command_for(Tool::Bubblewrap, "linux", "ID=arch"), "sudo pacman -S bubblewrap");
    }
}
