//! Help, completions, colour and progress.

use std::process::Command;

use bindsmith_tests::{Ran, run, scratch, write};

use super::{acme_project, bindsmith};
use crate::BINDSMITH;

#[test]
fn help_version_and_completions_know_every_command() {
    let folder = scratch();
    let say = |arguments: &[&str]| bindsmith(folder.path(), arguments).exits(0).out;
    insta::assert_snapshot!(say(&["--help"]).replace("-under-test", ""));
    assert!(say(&["--version"]).starts_with("bindsmith 0."));
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(say(&["completions", shell]).contains("allow-breaking"), "{shell}");
    }
    let ask = "COMP_WORDS=(bindsmith regen --ch); COMP_CWORD=2; _bindsmith bindsmith --ch regen; echo ${COMPREPLY[@]}";
    write(folder.path().join("try"), say(&["completions", "bash"]) + ask);
    assert_eq!(run(Command::new("bash").arg("try").current_dir(&folder)).exits(0).out, "--check\n");
}

/// Runs `script` on a terminal, with `bindsmith` as `$B`.
fn on_terminal(folder: &std::path::Path, script: &str) -> Ran {
    let mut command = Command::new("script");
    command.args(["--quiet", "--return", "--command", script, "/dev/null"]).env("B", BINDSMITH);
    for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        command.env_remove(name);
    }
    run(command.env("TERM", "xterm").env("SHELL", "/bin/sh").current_dir(folder))
}

#[test]
fn errors_have_colour_only_on_a_terminal_without_no_color() {
    let folder = scratch();
    for arguments in ["regen", "regen --wrong"] {
        let has_colour = |before: &str, after: &str| {
            on_terminal(folder.path(), &format!("{before} \"$B\" {arguments} {after}"))
                .says("error")
                .out
                .contains('\x1b')
        };
        assert!(
            has_colour("", "") && !has_colour("NO_COLOR=1", "") && !has_colour("", "2>&1 | cat")
        );
    }
}

#[test]
fn progress_shows_on_a_terminal_while_work_takes_long() {
    // The test holds the output folder's lock until the run has shown that it is waiting.
    let project = acme_project();
    let wait = "mkdir generated; exec 9<generated; flock 9; \"$B\" regen 9<&- & until grep -q 'Waiting.*[0-9] s)' seen; do sleep 0.1; done; flock -u 9; wait $!";
    let mut command = Command::new("timeout");
    command.args(["120", "script", "--quiet", "--return", "--flush", "--command", wait, "seen"]);
    command.env("B", BINDSMITH).env("TERM", "xterm").env("SHELL", "/bin/sh");
    let shown = run(command.current_dir(&project))
        .exits(0)
        .says("Waiting for other runs in generated (")
        .out;
    assert!(shown.contains(" \racme: 1.0, 2.0"), "the line is not cleared: {shown:?}");
}
