//! Seeded random records and integer macros, on which Rust and gcc must agree.

use std::env;

use bindsmith_tests::{Downstream, Subject, assert_agreement, scratch, write};
use fastrand::Rng;

use super::init;
use crate::generator::bindsmith;

const RECORDS: usize = 200;
const MACROS: usize = 300;
const INTEGERS: [(&str, u32); 10] = [
    ("signed char", 8),
    ("unsigned char", 8),
    ("short", 16),
    ("uint16_t", 16),
    ("int", 32),
    ("unsigned", 32),
    ("long", 64),
    ("uint64_t", 64),
    ("_Bool", 1),
    ("enum hue", 32),
];

struct Writer {
    random: Rng,
    /// The records so far that are small enough to nest.
    nestable: Vec<String>,
    fields: usize,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn attribute(&mut self) -> String {
        match self.random.u8(..12) {
            0 | 1 => "__attribute__((packed))".into(),
            2 => format!("__attribute__((aligned({})))", 1 << self.random.u8(..6)),
            _ => String::new(),
        }
    }

    fn field(&mut self, depth: u32) -> String {
        self.fields += 1;
        let (name, (integer, bits)) = (format!("f{}", self.fields), self.pick(&INTEGERS));
        let bounds =
            (0..self.pick(&[0, 0, 0, 1, 2])).map(|_| format!("[{}]", self.random.u8(1..5)));
        let bounds: String = bounds.collect();
        let ty = match self.random.u8(..14) {
            0..=3 => return format!("{integer} {name} : {};", self.random.u32(1..=bits)),
            4 => return format!("{integer} : {}; char {name};", self.random.u32(..=bits)),
            5 if depth < 2 => return format!("{};", self.body(depth + 1)),
            6 if depth < 2 => self.body(depth + 1),
            7 | 8 if !self.nestable.is_empty() => {
                self.nestable[self.random.usize(..self.nestable.len())].clone()
            }
            9 => self.pick(&["float", "double", "void *", "char", "__int128"]).into(),
            _ => integer.into(),
        };
        format!("{ty} {name}{bounds} {};", self.attribute())
    }

    fn body(&mut self, depth: u32) -> String {
        let (keyword, attribute) = (self.pick(&["struct", "struct", "union"]), self.attribute());
        let fields: Vec<_> = (0..self.random.u8(1..6)).map(|_| self.field(depth)).collect();
        format!("{keyword} {attribute} {{ {} }}", fields.join(" "))
    }

    fn record(&mut self, index: usize) -> String {
        let text = format!("typedef {} record{index};\n", self.body(0));
        if text.matches("record").count() == 1 && text.len() < 200 {
            self.nestable.push(format!("record{index}"));
        }
        match self.pick(&[0, 0, 0, 0, 0, 1, 2, 4]) {
            0 => text,
            bytes => format!("#pragma pack(push, {bytes})\n{text}#pragma pack(pop)\n"),
        }
    }

    /// No operator here can overflow a signed number, or divide by zero.
    fn expression(&mut self, earlier: usize, depth: u32) -> String {
        if depth == 3 || self.random.u8(..4) == 0 {
            let number = self.random.u64(..) >> self.pick(&[0, 1, 31, 32, 33, 48, 60]);
            let suffix = self.pick(&["", "", "u", "L", "UL", "ll", "ULL"]);
            return match self.random.u8(..5) {
                0 if earlier > 0 => format!("M{}", self.random.usize(..earlier.min(20))),
                1 => format!("{}{suffix}", number >> 1),
                2 => format!("0{number:o}{suffix}"),
                _ => format!("{number:#x}{suffix}"),
            };
        }
        let [a, b] = [(); 2].map(|()| self.expression(earlier, depth + 1));
        match self.random.u8(..8) {
            0 => format!("({}{a})", self.pick(&["~", "!", "+"])),
            1 => format!("(({}){a})", self.pick(&INTEGERS[..9]).0),
            2 => format!("({a} >> {})", self.random.u8(..31)),
            3 => format!("((unsigned){a} << {})", self.random.u8(..32)),
            4 => format!("((size_t){a} {} {b})", self.pick(&["+", "-", "*"])),
            5 => format!("({a} {} {})", self.pick(&["/", "%"]), self.random.u8(1..)),
            6 => format!("({a} < {b} ? {a} : -(short){b})"),
            _ => format!("({a} {} {b})", self.pick(&["|", "&", "^", ">", "&&"])),
        }
    }
}

fn header(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), nestable: Vec::new(), fields: 0 };
    let mut text = "#include <stddef.h>\n#include <stdint.h>\nenum hue { RED, BLUE };\n".to_owned();
    text.extend((0..RECORDS).map(|index| writer.record(index)));
    text.extend(
        (0..MACROS).map(|index| format!("#define M{index} {}\n", writer.expression(index, 0))),
    );
    text
}

#[test]
fn rust_and_gcc_agree_on_each() {
    let seed = env::var("BINDSMITH_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (folder, text) = (scratch(), header(seed));
    let project = folder.path();
    println!("seed {seed}:\n{text}");
    write(project.join("random.h"), &text);
    init(project, "random", &project.join("random.h"), &[]).exits(0);
    bindsmith(project, &["regen"]).exits(0);

    let subject = Subject::of(project, "random", "1.0", "random.h");
    let model = &subject.model;
    assert_eq!(model.constants.len(), MACROS);
    assert!((0..RECORDS).all(|index| model.types.contains_key(&format!("record{index}"))));
    assert!(model.left_out.is_empty(), "{:#?}", model.left_out);

    let program = Downstream::new("random-records").on(&project.join("generated/random-sys"), &[]);
    assert!(assert_agreement(program, &[subject]).len() > 10 * RECORDS);
}
