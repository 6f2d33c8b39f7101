//! gcc against rustc, on every size, alignment, offset and constant of every release.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use bindsmith::model::{Literal, Record, Type, TypeKind};
use bindsmith_tests::{Declared, Downstream, releases, repository, run, scratch, write};

/// The targets of ADL's and of the host differ in `long`, which its header does not use.
const CRATES: [(&str, &str); 5] = [
    ("rocm_smi", "rocm-smi-sys"),
    ("rdc", "rocm-rdc-sys"),
    ("libsmctrl", "smctrl-sys"),
    ("amdsmi", "amd-smi-sys"),
    ("adl", "amd-adl-sys"),
];
/// An anonymous member, and what the rules call it.
const RENAMED_MEMBER: (&str, &str) = ("memory_type_union", "variant");

/// A number, as an expression of each language.
struct Fact {
    c: String,
    rust: String,
}

fn facts(header: &Declared) -> Vec<Fact> {
    let (model, mut facts) = (&header.model, Vec::new());
    for (name, constant) in &model.constants {
        match &constant.value {
            Literal::Int(_) => facts.push(Fact { c: name.clone(), rust: name.clone() }),
            Literal::Text(text) => facts.extend((0..=text.len()).map(|at| Fact {
                c: format!("{name}[{at}]"),
                rust: format!("{name}.to_bytes_with_nul()[{at}]"),
            })),
            Literal::Float(_) => panic!("{name} needs another comparison"),
        }
    }
    for (name, definition) in model.types.iter().filter(|(_, it)| !it.is_anonymous) {
        let c = header.spell(&Type::Named(name.clone()));
        match &definition.kind {
            TypeKind::Incomplete => continue,
            TypeKind::Record(record) => fields(header, (&c, name), ("", ""), record, &mut facts),
            TypeKind::Enum(it) => {
                let value = |name: &String| Fact { c: name.clone(), rust: format!("{name}.0") };
                facts.extend(it.variants.iter().map(|it| value(&it.name)));
                facts.push(Fact { c: format!("({c})-1"), rust: format!("!{name}(0).0") });
            }
            _ => {}
        }
        facts.push(Fact { c: format!("sizeof({c})"), rust: format!("size_of::<{name}>()") });
        facts.push(Fact { c: format!("_Alignof({c})"), rust: format!("align_of::<{name}>()") });
    }
    facts
}

/// The offset and size of each field, and of the fields of the records that are defined in place.
fn fields(
    header: &Declared,
    owner: (&str, &str),
    path: (&str, &str),
    record: &Record,
    facts: &mut Vec<Fact>,
) {
    for field in &record.fields {
        if field.bit_width.is_some() {
            facts.push(bits(owner, path, &field.name));
            continue;
        }
        let name = match &*field.name {
            "type" => "type_",
            name if name == RENAMED_MEMBER.0 => RENAMED_MEMBER.1,
            name => name,
        };
        let (mut c, rust) = (path.0.to_owned(), format!("{}{name}", path.1));
        if !field.is_anonymous {
            c += &field.name;
            let (c_owner, rust_owner) = owner;
            facts.push(Fact {
                c: format!("__builtin_offsetof({c_owner}, {c})"),
                rust: format!("std::mem::offset_of!({rust_owner}, {rust})"),
            });
            facts.push(Fact {
                c: format!("sizeof((({c_owner} *)0)->{c})"),
                rust: format!("field_size(|it: &{rust_owner}| &raw const it.{rust})"),
            });
            c.push('.');
        }
        let is_in_place = field.ty.names().iter().any(|it| header.model.types[*it].is_anonymous);
        if let Some(inner) = header.model.record(&field.ty).filter(|_| is_in_place) {
            fields(header, owner, (&c, &format!("{rust}.")), inner, facts);
        }
    }
}

/// The first eight bytes of a zeroed record, once every bit of one bit-field is set.
fn bits((c_owner, rust_owner): (&str, &str), (c, rust): (&str, &str), name: &str) -> Fact {
    Fact {
        c: format!(
            "({{ union {{ {c_owner} it; uint64_t bits; }} u = {{.bits = 0}}; u.it.{c}{name}--; u.bits; }})"
        ),
        rust: format!("bits(|it: &mut {rust_owner}| unsafe {{ it.{rust}set_{name}(!0) }})"),
    }
}

/// The facts come from the generator's model, so this shows that the model lacks nothing.
fn assert_complete(header: &Declared) {
    let words = |text: &str| -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words.filter(|it| it.starts_with(|c: char| !c.is_ascii_digit())).map(String::from).collect()
    };
    let is_code = |line: &&str| line.starts_with("#define") || !line.starts_with(['#', '/']);
    let code: Vec<_> = header.text.lines().filter(is_code).collect();
    let c = "C __int128 bool char const define double enum extern float int int32_t int64_t long size_t \
             __stdcall int8_t int16_t short \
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

fn from_gcc(header: &Declared, facts: &[Fact]) -> String {
    let folder = scratch();
    let mut source = format!("#include {:?}\n#include <stdio.h>\nint main(void) {{\n", header.path);
    for Fact { c, .. } in facts {
        let print = format!(
            "printf(\"%lld\\n\", (long long)({c})); else printf(\"%llu\\n\", (unsigned long long)({c}))"
        );
        writeln!(source, "if (({c}) < 0) {print};").unwrap();
    }
    write(folder.path().join("facts.c"), source + "}\n");
    run(Command::new("gcc").args(["facts.c", "-o", "facts"]).current_dir(&folder)).exits(0);
    run(&mut Command::new(folder.path().join("facts"))).exits(0).out
}

#[test]
fn gcc_agrees_with_rust_on_every_release() {
    let mut program = Downstream::new("layouts");
    let mut main = String::from(
        "#![allow(unused_imports, unused_unsafe)]\n\
         fn bits<R>(set: fn(&mut R)) -> u64 {\n\
             let mut words = [0_u64; 64];\n\
             assert!(size_of::<R>() <= 512);\n\
             set(unsafe { &mut *words.as_mut_ptr().cast() });\n\
             words[0]\n\
         }\n\
         fn field_size<R, F>(_: fn(&R) -> *const F) -> usize { size_of::<F>() }\n\
         fn show(number: impl std::fmt::Display) { println!(\"{number}\") }\n\
         fn main() {\n",
    );
    let (mut expected, mut headers) = (Vec::new(), 0);
    for (library, name) in CRATES {
        program = program.on(&repository().join("generated").join(name), &[]);
        for release in releases(library) {
            let header = Declared::new(library, &release);
            assert_complete(&header);
            let facts = facts(&header);
            let module = format!("{name}::v{release}").replace(['-', '.'], "_");
            // The time that rustc takes grows faster than a function does.
            for some in facts.chunks(50) {
                let shown: String = some.iter().map(|it| format!("show({});\n", it.rust)).collect();
                writeln!(main, "{{ fn some() {{ use {module}::*; {shown} }} some() }}").unwrap();
            }
            let numbers = from_gcc(&header, &facts);
            assert_eq!(numbers.lines().count(), facts.len());
            let labelled = facts.iter().zip(numbers.lines());
            expected.extend(
                labelled.map(|(it, number)| (format!("{module}: {}", it.c), number.to_owned())),
            );
            headers += 1;
        }
    }
    let found = run(&mut Command::new(program.build(&(main + "}")))).exits(0).out;
    assert_eq!((headers, found.lines().count()), (27, expected.len()));
    expected
        .iter()
        .zip(found.lines())
        .for_each(|((fact, gcc), rust)| assert_eq!(rust, gcc, "{fact}"));
    println!("{} facts agree", expected.len());
}
