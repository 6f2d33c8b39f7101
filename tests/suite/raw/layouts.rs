//! gcc and rustc agree on every size, alignment, offset and constant of every release.

use std::collections::BTreeSet;

use bindsmith::model::TypeKind;
use bindsmith_tests::{Declared, Downstream, Subject, assert_agreement, releases, repository};

/// ADL is for Windows, whose `long` differs from the host's, but its header uses no `long`.
const CRATES: [(&str, &str); 5] = [
    ("rocm_smi", "rocm-smi-sys"),
    ("rdc", "rocm-rdc-sys"),
    ("libsmctrl", "smctrl-sys"),
    ("amdsmi", "amd-smi-sys"),
    ("adl", "amd-adl-sys"),
];
/// An anonymous member that the rules rename.
const ANONYMOUS_MEMBER: &str = "memory_type_union";
const ANONYMOUS_MEMBER_RENAMED: &str = "variant";

/// The facts come from the generator's model, so this shows that the model lacks nothing.
fn assert_complete(header: &Declared) {
    let words = |text: &str| -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words
            .filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
            .map(String::from)
            .collect()
    };
    let is_code = |line: &&str| line.starts_with("#define") || !line.starts_with(['#', '/']);
    // The words in a string are no names.
    let lines = header.text.lines().filter(is_code);
    let code: Vec<_> = lines.flat_map(|line| line.split('"').step_by(2)).collect();
    let c = "__int128 bool char const define double enum extern float int int32_t int64_t long size_t \
             __attribute__ aligned packed __stdcall int8_t int16_t short static \
             struct typedef uint16_t uint32_t uint64_t uint8_t uintptr_t union unsigned void";
    let mut unknown =
        &(&words(&code.join("\n")) - &words(&format!("{:?}", header.model))) - &words(c);
    unknown.retain(|word| !word.starts_with("BINDSMITH_"));
    assert!(
        unknown.is_empty() && header.model.left_out.is_empty(),
        "{:?}: {unknown:?}",
        header.path
    );
}

#[test]
fn gcc_agrees_with_rust_on_every_release() {
    let (mut program, mut subjects) = (Downstream::new("layouts"), Vec::new());
    for (library, name) in CRATES {
        program = program.on(&repository().join("generated").join(name), &[]);
        for release in releases(library) {
            let header = Declared::new(library, &release);
            assert_complete(&header);
            let Declared { path, mut model, flags, .. } = header;
            for definition in model.types.values_mut() {
                let TypeKind::Record(record) = &mut definition.kind else { continue };
                let renamed =
                    record.fields.iter_mut().filter(|field| field.name == ANONYMOUS_MEMBER);
                renamed.for_each(|field| field.rename = Some(ANONYMOUS_MEMBER_RENAMED.into()));
            }
            let numbers = release.split(['-', '.']).filter_map(|part| part.parse::<u32>().ok());
            let numbers: Vec<_> = numbers.map(|number| number.to_string()).collect();
            let module = format!("{name}::v{}", numbers.join("_")).replace('-', "_");
            subjects.push(Subject { path, model, module, has_compilers_types: false, flags });
        }
    }
    assert_eq!(subjects.len(), 41);
    assert_agreement(program, &subjects);
}
