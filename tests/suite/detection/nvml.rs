//! NVIDIA's headers and stub libraries, which keep each old symbol beside its `_v2`.

use std::fs;

use bindsmith_tests::scratch;

use crate::generator::bindsmith;

#[test]
#[ignore = "needs packages from conda-forge: run `cargo xtask test`"]
fn each_of_the_nvml_stubs_is_its_own_release() {
    let project = scratch();
    let root = project.path();
    let file = |release: &str, path: &str| {
        unpack::tools::nvml_stubs(release).unwrap().join(path).to_str().unwrap().to_owned()
    };
    let (header, stub) = ("include/nvml.h", "lib/stubs/libnvidia-ml.so");
    let [old, .., new] = unpack::nvml::WITH_STUBS;
    bindsmith(
        root,
        &["init", "nvml", old, "--header", &file(old, header), "--soname", "libnvidia-ml.so.1"],
    )
    .exits(0);
    let rules = fs::read_to_string(root.join("headers/nvml/rules.toml")).unwrap();
    assert!(rules.contains("function = \"nvmlSystemGetNVMLVersion\""), "{rules}");
    // `init` found no library, and so made every function optional.
    fs::write(root.join("headers/nvml/rules.toml"), rules.replace("optional = [\"*\"]", "#"))
        .unwrap();

    for release in [old, new] {
        let (from, library) = (file(release, header), file(release, stub));
        bindsmith(
            root,
            &["vendor", "nvml", release, "--force", "--from", &from, "--library", &library],
        )
        .exits(0);
    }
    // Without recorded exports, only the special case for `_v2` keeps the old symbols from
    // counting.
    fs::remove_file(root.join("headers/nvml").join(new).join("exports.txt")).unwrap();
    for release in [old, new] {
        bindsmith(root, &["verify", "nvml", "--library", &file(release, stub)])
            .exits(0)
            .says(&format!("matches nvml {release}\n"));
    }
}
