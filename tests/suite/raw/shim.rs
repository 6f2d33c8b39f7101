//! Calls through a raw crate's `Library`.

use bindsmith_tests::Double;
use rocm_smi::sys::{self, ErrorKind, v5_7};

#[test]
fn constants_have_the_compilers_type_unless_a_rule_gives_another() {
    assert_eq!(sys::RSMI_DEFAULT_VARIANT, u64::MAX);
    assert_eq!(sys::CPU_NODE_INDEX, u32::MAX);
    assert_eq!(sys::RSMI_MAX_FAN_SPEED, 255_u64);
    assert_eq!(rocm_rdc_sys::RDC_GROUP_ALL_GPUS, -1000_i32);
    assert_eq!((v5_7::RSMI_FW_BLOCK_SMC.0, sys::RSMI_FW_BLOCK_SMC.0), (14, 16));
}

#[test]
fn rules_retype_and_rename() {
    let blocks: sys::rsmi_gpu_block_t = sys::RSMI_GPU_BLOCK_UMC | sys::RSMI_GPU_BLOCK_GFX;
    assert_eq!(blocks.0, 5_u64);
    assert_eq!(rocm_rdc_sys::rdc_field_value::default().status, rocm_rdc_sys::RDC_ST_OK);
    let variant = sys::FunctionVariant { clk_type: sys::RSMI_CLK_TYPE_MEM };
    let value: sys::rsmi_func_id_value_t = sys::FunctionId { variant };
    // SAFETY: this is the member that was written.
    assert_eq!(unsafe { value.variant.clk_type }.0, 4);
}

#[test]
fn a_call_is_made_only_with_the_loaded_releases_abi() {
    let double = Double::rocm_smi("5.7").build();
    let (mut new, mut old, mut number) = (Default::default(), Default::default(), 0);
    // SAFETY: the double is a build of the library, and each pointer is to its declared type.
    unsafe {
        let library = sys::Library::open(&double.file).unwrap();
        assert_eq!((library.release().name(), library.path()), (Some("5.7"), &*double.file));
        let error =
            library.rsmi_dev_gpu_clk_freq_get(0, sys::RSMI_CLK_TYPE_SYS, &mut new).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::UnknownAbi);
        // Only an enum that it reaches was renumbered.
        let error =
            library.rsmi_dev_firmware_version_get(0, sys::RSMI_FW_BLOCK_SMC, &mut 0).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::UnknownAbi);
        let error = library.rsmi_dev_revision_get(0, &mut number).unwrap_err();
        assert_eq!(
            (error.kind(), error.function()),
            (ErrorKind::NotInRelease, Some("rsmi_dev_revision_get"))
        );

        let own: v5_7::Library = library.cast();
        let status = own.rsmi_dev_gpu_clk_freq_get(0, v5_7::RSMI_CLK_TYPE_SYS, &mut old);
        assert_eq!((status, old.num_supported), (Ok(v5_7::RSMI_STATUS_SUCCESS), 3));
        // The export is mangled, and has the signature that later headers declare.
        assert_eq!(
            (library.rsmi_dev_sku_get(0, &mut number), number),
            (Ok(sys::RSMI_STATUS_SUCCESS), 19)
        );
    }
}

#[test]
fn opening_does_not_search() {
    // SAFETY: there is no such file in the working directory.
    let error = unsafe { smctrl_sys::Library::open("libm.so.6") }.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoLibrary);
}

#[test]
fn rdc_calls_that_5_5_and_6_1_dispute_are_refused() {
    use rocm_rdc_sys::v6_1::*;
    let double = Double::new("rdc", "6.1").build();
    let (handle, mut response) = (std::ptr::null_mut(), Box::<rdc_diag_response_t>::new_uninit());
    // SAFETY: the double is a build of 6.1, and the last call is refused.
    unsafe {
        let library = Library::open(&double.file).unwrap();
        assert_eq!(library.rdc_init(0), Ok(RDC_ST_OK));
        let (level, config) = (RDC_DIAG_LVL_SHORT, std::ptr::null());
        let outcome =
            library.rdc_diagnostic_run(handle, 0, level, config, 0, response.as_mut_ptr());
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::UnknownAbi);
    }
}
