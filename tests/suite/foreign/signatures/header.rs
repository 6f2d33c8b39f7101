//! Declares an interface in as many ways as C has: nested declarators, chains of typedefs,
//! attributes, labels and macros.

use std::fmt::Write;

use fastrand::Rng;

use super::random::{Interface, Route, Signature, Value, pick};

const OPENING: &str = "\
#include <stddef.h>
#include <stdint.h>
#define CALL __attribute__((sysv_abi))
typedef enum hue { RED, BLUE = 1000 } hue;
typedef union __attribute__((transparent_union)) { short level; unsigned short bits; } transparent;
uint64_t fresh(void);
void note(uint64_t low, uint64_t high);
uint64_t finish(void);
void fill(void *bytes, size_t size);
void note_record(int index, const void *bytes);
void call_from_c(int index);
";

const ATTRIBUTES: [&str; 7] = [
    "",
    "",
    "CALL",
    "__attribute__((cold, nothrow))",
    "__attribute__((deprecated))",
    "__attribute__((visibility(\"default\")))",
    "__attribute__((noipa))",
];

struct Speller<'a> {
    interface: &'a Interface,
    random: Rng,
    text: String,
    typedefs: usize,
}

pub fn text(interface: &Interface, random: Rng) -> String {
    let mut speller = Speller { interface, random, text: OPENING.into(), typedefs: 0 };
    for (index, record) in interface.records.iter().enumerate() {
        _ = writeln!(speller.text, "typedef {record} record{index};");
    }
    for (index, (signature, route)) in interface.functions.iter().enumerate() {
        speller.function(&format!("function{index}"), signature, *route);
    }
    speller.text
}

impl Speller<'_> {
    fn function(&mut self, name: &str, signature: &Signature, route: Route) {
        let attribute = pick(&mut self.random, &ATTRIBUTES);
        let first = self.of_function_type(signature, name);
        let second = match route {
            Route::Direct => String::new(),
            Route::Label => {
                format!("{} __asm__(\"{name}_v2\");\n", self.of_function_type(signature, name))
            }
            Route::Macro => {
                let list =
                    Vec::from_iter((0..signature.params.len()).map(|index| format!("a{index}")))
                        .join(", ");
                let later = self.of_function_type(signature, &format!("{name}_v2"));
                format!("{later};\n#define {name}({list}) {name}_v2({list})\n")
            }
        };
        _ = write!(self.text, "{first} {attribute};\n{second}");
    }

    /// Declares a typedef, and gives the last name of a chain that leads to it.
    fn typedef(&mut self, declare: impl FnOnce(&mut Self, &str) -> String) -> String {
        self.typedefs += 1;
        let name = format!("type{}", self.typedefs);
        let declaration = declare(self, &name);
        _ = writeln!(self.text, "typedef {declaration};");
        let mut last = name;
        while self.random.u8(..3) == 0 {
            _ = writeln!(self.text, "typedef {last} {last}_again;");
            last += "_again";
        }
        last
    }

    /// Declares `inner` as a function.
    fn of_function_type(&mut self, signature: &Signature, inner: &str) -> String {
        if self.random.u8(..5) == 0 {
            return format!(
                "{} {inner}",
                self.typedef(|speller, name| speller.of_function_type(signature, name))
            );
        }
        let has_names = self.random.bool();
        let params = signature.params.iter().enumerate().map(|(index, value)| {
            self.param(*value, &if has_names { format!("p{index}") } else { String::new() })
        });
        let list = if signature.params.is_empty() {
            "void".into()
        } else {
            Vec::from_iter(params).join(", ")
        };
        let inner = match inner.starts_with('*') {
            true => format!("({} {inner})({list})", pick(&mut self.random, &["", "", "CALL"])),
            false => format!("{inner}({list})"),
        };
        signature.result.map_or(format!("void {inner}"), |result| self.declare(result, &inner))
    }

    /// A parameter may also be an array or a function, which C passes as a pointer.
    fn param(&mut self, value: Value, name: &str) -> String {
        match (value, self.random.u8(..4)) {
            (Value::Pointer { to, is_const }, 0) => {
                format!("{} {name}[4]", self.qualified(to.c, is_const))
            }
            (Value::Pointer { to, is_const }, 1) => {
                let array = self.typedef(|_, name| format!("{} {name}[4]", to.c));
                format!("{} {name}", self.qualified(&array, is_const))
            }
            (Value::Callback(index), 0) if !name.is_empty() => {
                self.of_function_type(&self.interface.callbacks[index], name)
            }
            _ => self.declare(value, name),
        }
    }

    /// The type with its `const`, which a typedef may hide.
    fn qualified(&mut self, ty: &str, is_const: bool) -> String {
        let ty = format!("{}{ty}", if is_const { "const " } else { "" });
        if self.random.bool() { self.typedef(|_, name| format!("{ty} {name}")) } else { ty }
    }

    fn declare(&mut self, value: Value, inner: &str) -> String {
        let ty = match (value, self.random.u8(..12)) {
            (_, 0..=2) => self.typedef(|speller, name| speller.declare(value, name)),
            (Value::Number(_) | Value::Record(_), 3) => self.typedef(|speller, name| {
                format!("{} __attribute__((aligned(32)))", speller.declare(value, name))
            }),
            (Value::Number(number), 4) if number.c != "size_t" => {
                format!("__typeof__({})", number.c)
            }
            (Value::Number(number), _) => number.c.into(),
            (Value::Bool, _) => "_Bool".into(),
            (Value::Enum, _) => "enum hue".into(),
            (Value::Transparent, _) => "transparent".into(),
            (Value::Record(index), _) => format!("record{index}"),
            (Value::Pointer { to, is_const }, _) => format!("{} *", self.qualified(to.c, is_const)),
            (Value::Fatal, _) => {
                self.typedef(|_, name| format!("void (__attribute__((noreturn)) *{name})(int)"))
            }
            (Value::Callback(index), _) => {
                return self
                    .of_function_type(&self.interface.callbacks[index], &format!("*{inner}"));
            }
        };
        format!("{ty} {inner}")
    }
}
