//! The library in C and its caller in Rust, both written from the interface and not from the header.
//!
//! Every value is made from one running number, and whoever receives a value mixes it into that
//! number. A callback is received by calling it. So two runs end on the same number only if each
//! value arrived as it was sent.

use std::fmt::Write;

use super::random::{Interface, Route, Signature, Value};

const C_OPENING: &str = r#"
#include "calls.h"
typedef void (__attribute__((noreturn)) *fatal)(int);
static uint64_t trace;
uint64_t fresh(void) { return trace = trace * 6364136223846793005 + 1442695040888963407; }
void note(uint64_t low, uint64_t high) { trace = (fresh() ^ low) * 31 + high; }
uint64_t finish(void) { uint64_t last = trace; trace = 0; return last; }
void fill(void *bytes, size_t size) { while (size--) ((unsigned char *)bytes)[size] = fresh() >> 56; }
#define NOTE_RECORD(type) { \
    type copy; __builtin_memcpy(&copy, bytes, sizeof copy); __builtin_clear_padding(&copy); \
    for (size_t at = 0; at < sizeof copy; at++) note(((unsigned char *)&copy)[at], 0); \
}
"#;

const RUST_OPENING: &str = r#"
#![allow(warnings)]
use calls_sys::*;
static LIBRARY: std::sync::OnceLock<Library> = std::sync::OnceLock::new();
fn library() -> &'static Library {
    LIBRARY.get_or_init(|| unsafe { Library::open(std::env::args().nth(1).unwrap()).unwrap() })
}
fn fresh() -> u64 { unsafe { library().fresh().unwrap() } }
fn note(value: i128) { unsafe { library().note(value as u64, (value >> 64) as u64).unwrap() } }
fn note_record<R>(index: i32, record: &R) {
    unsafe { library().note_record(index, std::ptr::from_ref(record).cast()).unwrap() }
}
fn filled<R>() -> R {
    let mut record = std::mem::MaybeUninit::<R>::uninit();
    unsafe { library().fill(record.as_mut_ptr().cast(), size_of::<R>()).unwrap(); record.assume_init() }
}
fn agrees(index: i32, call: fn()) -> bool {
    let finish = || unsafe { library().finish().unwrap() };
    unsafe { library().call_from_c(index).unwrap() };
    let expected = finish();
    call();
    finish() == expected
}
"#;

/// How one language makes and receives values.
trait Language {
    fn type_of(&self, value: Value) -> String;
    /// A statement that declares a variable.
    fn bind(&self, value: Value, name: &str, expression: &str) -> String;
    fn make(&self, value: Value) -> String;
    /// A statement that mixes a variable, other than a callback, into the running number.
    fn note(&self, value: Value, name: &str) -> String;

    /// A block that makes arguments, passes them through `call`, and receives the result.
    fn call(
        &self,
        interface: &Interface,
        signature: &Signature,
        name: &str,
        call: &dyn Fn(&str) -> String,
    ) -> String {
        let names: Vec<_> =
            (0..signature.params.len()).map(|index| format!("{name}_{index}")).collect();
        let made = signature
            .params
            .iter()
            .zip(&names)
            .map(|(value, name)| self.bind(*value, name, &self.make(*value)));
        let (made, call, result) =
            (made.collect::<String>(), call(&names.join(", ")), format!("{name}_result"));
        match signature.result {
            None => format!("{{ {made} {call}; }}"),
            Some(value) => format!(
                "{{ {made} {} {} }}",
                self.bind(value, &result, &call),
                self.receive(interface, value, &result)
            ),
        }
    }

    fn callee(&self, name: &str) -> String;

    fn receive(&self, interface: &Interface, value: Value, name: &str) -> String {
        let Value::Callback(index) = value else { return self.note(value, name) };
        self.call(interface, &interface.callbacks[index], name, &|list| {
            format!("{}({list})", self.callee(name))
        })
    }

    /// The statements of a function, whose parameters are `p0` and so on.
    fn body(&self, interface: &Interface, signature: &Signature) -> String {
        let params = signature.params.iter().enumerate();
        let received: String = params
            .map(|(index, value)| self.receive(interface, *value, &format!("p{index}")))
            .collect();
        let result = signature.result.map(|value| format!("return {};", self.make(value)));
        format!("fresh(); {received} {}", result.unwrap_or_default())
    }
}

struct C;

impl Language for C {
    fn type_of(&self, value: Value) -> String {
        match value {
            Value::Number(number) => number.c.into(),
            Value::Bool => "_Bool".into(),
            Value::Enum => "enum hue".into(),
            Value::Pointer { to, is_const } => {
                format!("{} {} *", if is_const { "const" } else { "" }, to.c)
            }
            Value::Record(index) => format!("record{index}"),
            Value::Callback(index) => format!("__typeof__(&callback{index})"),
            Value::Fatal => "fatal".into(),
            Value::Transparent => "transparent".into(),
        }
    }

    fn bind(&self, value: Value, name: &str, expression: &str) -> String {
        format!("{} {name} = {expression};", self.type_of(value))
    }

    fn make(&self, value: Value) -> String {
        match value {
            Value::Number(number) => format!("({})((__int128)fresh() * 1000003)", number.c),
            Value::Bool => "fresh() >> 63".into(),
            Value::Enum | Value::Pointer { .. } => format!("({})fresh()", self.type_of(value)),
            Value::Record(index) => {
                format!("({{ record{index} made; fill(&made, sizeof made); made; }})")
            }
            Value::Callback(index) => format!("callback{index}"),
            Value::Fatal => "0".into(),
            Value::Transparent => "(transparent){ fresh() }".into(),
        }
    }

    fn note(&self, value: Value, name: &str) -> String {
        let number = match value {
            Value::Record(index) => return format!("note_record({index}, &{name});"),
            Value::Pointer { .. } | Value::Fatal => format!("(size_t){name}"),
            Value::Transparent => format!("{name}.level"),
            _ => name.into(),
        };
        format!("note((__int128){number}, (__int128){number} >> 64);")
    }

    fn callee(&self, name: &str) -> String {
        name.into()
    }
}

impl C {
    fn definition(interface: &Interface, name: &str, signature: &Signature) -> String {
        let params = signature
            .params
            .iter()
            .enumerate()
            .map(|(index, value)| format!("{} p{index}", C.type_of(*value)));
        let list = if signature.params.is_empty() {
            "void".into()
        } else {
            Vec::from_iter(params).join(", ")
        };
        let result = signature.result.map_or("void".into(), |value| C.type_of(value));
        format!("{result} {name}({list}) {{ {} }}\n", C.body(interface, signature))
    }
}

struct Rust<'a>(&'a Interface);

impl Language for Rust<'_> {
    fn type_of(&self, value: Value) -> String {
        match value {
            Value::Number(number) => number.rust.into(),
            Value::Bool => "bool".into(),
            Value::Enum => "hue".into(),
            Value::Pointer { to, is_const } => {
                format!("*{} {}", if is_const { "const" } else { "mut" }, to.rust)
            }
            Value::Record(index) => format!("record{index}"),
            Value::Callback(index) => {
                let signature = &self.0.callbacks[index];
                format!(
                    "Option<unsafe extern \"C\" fn({}) -> {}>",
                    self.params(signature),
                    self.result(signature)
                )
            }
            Value::Fatal => "Option<unsafe extern \"C\" fn(i32)>".into(),
            Value::Transparent => "i16".into(),
        }
    }

    fn bind(&self, _: Value, name: &str, expression: &str) -> String {
        format!("let {name} = {expression};")
    }

    fn make(&self, value: Value) -> String {
        match value {
            Value::Number(number) => format!("(fresh() as i128 * 1000003) as {}", number.rust),
            Value::Bool => "fresh() >> 63 == 1".into(),
            Value::Enum => "hue(fresh() as u32)".into(),
            Value::Pointer { .. } | Value::Transparent => {
                format!("fresh() as {}", self.type_of(value))
            }
            Value::Record(index) => format!("filled::<record{index}>()"),
            Value::Callback(index) => format!("Some(callback{index} as _)"),
            Value::Fatal => "None".into(),
        }
    }

    fn note(&self, value: Value, name: &str) -> String {
        match value {
            Value::Record(index) => format!("note_record({index}, &{name});"),
            Value::Enum => format!("note({name}.0 as i128);"),
            Value::Pointer { .. } => format!("note({name} as usize as i128);"),
            Value::Fatal => format!("note({name}.is_some() as i128);"),
            _ => format!("note({name} as i128);"),
        }
    }

    fn callee(&self, name: &str) -> String {
        format!("{name}.unwrap()")
    }
}

impl Rust<'_> {
    fn params(&self, signature: &Signature) -> String {
        let params = signature.params.iter().enumerate();
        params.map(|(index, value)| format!("p{index}: {}, ", self.type_of(*value))).collect()
    }

    fn result(&self, signature: &Signature) -> String {
        signature.result.map_or("()".into(), |value| self.type_of(value))
    }
}

/// gcc checks each definition against the header.
pub fn library(interface: &Interface) -> String {
    let (mut text, mut calls) = (C_OPENING.to_owned(), String::new());
    let records = (0..interface.records.len())
        .map(|index| format!("if (index == {index}) NOTE_RECORD(record{index})\n"));
    _ = writeln!(
        text,
        "void note_record(int index, const void *bytes) {{ {} }}",
        records.collect::<String>()
    );
    for (index, signature) in interface.callbacks.iter().enumerate() {
        text += &C::definition(interface, &format!("callback{index}"), signature);
    }
    for (index, (signature, route)) in interface.functions.iter().enumerate() {
        let name = format!("function{index}");
        let defined = if *route == Route::Macro { format!("{name}_v2") } else { name.clone() };
        text += &C::definition(interface, &defined, signature);
        if *route != Route::Direct {
            _ = writeln!(
                text,
                "void decoy{index}(void) __asm__(\"{name}\");\nvoid decoy{index}(void) {{ __builtin_trap(); }}"
            );
        }
        _ = writeln!(
            calls,
            "if (index == {index}) {}",
            C.call(interface, signature, "a", &|list| format!("{name}({list})"))
        );
    }
    format!("{text}void call_from_c(int index) {{ {calls} }}\n")
}

/// rustc checks that the method of each function in `bound` has exactly the expected type.
pub fn caller(interface: &Interface, bound: &[usize]) -> String {
    let (rust, mut text, mut calls) = (Rust(interface), RUST_OPENING.to_owned(), String::new());
    for (index, signature) in interface.callbacks.iter().enumerate() {
        let (params, result, body) =
            (rust.params(signature), rust.result(signature), rust.body(interface, signature));
        _ = writeln!(
            text,
            "unsafe extern \"C\" fn callback{index}({params}) -> {result} {{ {body} }}"
        );
    }
    for &index in bound {
        let signature = &interface.functions[index].0;
        let ty = format!(
            "unsafe fn(&Library, {}) -> Result<{}, Error>",
            rust.params(signature),
            rust.result(signature)
        );
        let call = rust
            .call(interface, signature, "a", &|list| format!("method(library(), {list}).unwrap()"));
        _ = writeln!(
            text,
            "fn call{index}() {{ let method: {ty} = Library::function{index}; unsafe {call} }}"
        );
        _ = write!(calls, "({index}, call{index}), ");
    }
    let main = r#"
        let wrong: Vec<_> = calls.iter().filter(|(index, call)| !agrees(*index, *call)).map(|(index, _)| index).collect();
        assert!(wrong.is_empty(), "these functions saw other values: {wrong:?}");
        println!("{} calls agree", calls.len());
    "#;
    format!("{text}fn main() {{ let calls: &[(i32, fn())] = &[{calls}]; {main} }}\n")
}
