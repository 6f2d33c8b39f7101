//! The `link` feature.

use std::fs;
use std::process::Command;

use bindsmith_tests::{Double, Downstream, repository, run, scratch};

const MAIN: &str = r#"
use rocm_smi_sys::{v5_7, *};

fn main() {
    let (mut clocks, mut id) = (rsmi_frequencies_t::default(), 0);
    unsafe {
        assert_eq!(rsmi_init(0), RSMI_STATUS_SUCCESS);
        rsmi_dev_gpu_clk_freq_get(0, RSMI_CLK_TYPE_SYS, &mut clocks);
        v5_7::rsmi_dev_id_get(0, &mut id);
    }
    println!("{} levels, id {id}", clocks.num_supported);
}
"#;

#[test]
fn a_program_can_link_the_library() {
    let (double, folder) = (Double::rocm_smi("7.0").build(), scratch());
    fs::copy(&double.file, folder.path().join("librocm_smi64.so")).unwrap();
    let program =
        Downstream::new("linked").on(&repository().join("generated/rocm-smi-sys"), &["link"]);
    let program = program.linking_from(folder.path()).build(MAIN);
    run(Command::new(program).env("LD_LIBRARY_PATH", folder.path()))
        .exits(0)
        .says("3 levels, id 35");
}
