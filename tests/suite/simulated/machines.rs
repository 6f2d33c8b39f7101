//! The simulator itself, with the libraries that have no bindings.

use std::process::Command;

use bindsmith_tests::{run, scratch, write};
use simulated_gpu::TWO_GPUS;

use super::Case;

const COUNT_SOCKETS: &str = r#"
#include <amd_smi/amdsmi.h>
#include <stdio.h>
int main(void) {
    uint32_t count = 0;
    if (amdsmi_init(AMDSMI_INIT_AMD_GPUS) || amdsmi_get_socket_handles(&count, NULL)) return 1;
    printf("%u sockets\n", count);
    return amdsmi_shut_down();
}
"#;

pub fn amd_smi_finds_both_gpus(case: Case) {
    let (library, folder) = (case.unpacked(), scratch());
    let (source, program) = (folder.path().join("count.c"), folder.path().join("count"));
    write(&source, COUNT_SOCKETS);
    let mut cc = Command::new("cc");
    cc.arg(&source).arg(&library.file).arg("-isystem").arg(&library.include);
    run(cc.args(["-Wl,--allow-shlib-undefined", "-o"]).arg(&program)).exits(0);
    case.run(TWO_GPUS, program.to_str().unwrap(), &[]).exits(0).says("2 sockets");
}
