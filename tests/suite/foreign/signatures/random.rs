//! What the functions pass, apart from how a header spells it.

use fastrand::Rng;

const FUNCTIONS: usize = 150;
const RECORDS: usize = 60;

/// A number's type in C, and the one that its binding must have.
#[derive(Clone, Copy)]
pub struct Number {
    pub c: &'static str,
    pub rust: &'static str,
}

const NUMBERS: [(&str, &str); 13] = [
    ("char", "std::ffi::c_char"),
    ("signed char", "i8"),
    ("uint8_t", "u8"),
    ("short", "i16"),
    ("unsigned short", "u16"),
    ("int", "i32"),
    ("unsigned", "u32"),
    ("long", "i64"),
    ("unsigned long long", "u64"),
    ("size_t", "usize"),
    ("__int128", "i128"),
    ("float", "f32"),
    ("double", "f64"),
];

#[derive(Clone, Copy)]
pub enum Value {
    Number(Number),
    Bool,
    Enum,
    /// Only its address is compared.
    Pointer {
        to: Number,
        is_const: bool,
    },
    /// An index into [`Interface::records`].
    Record(usize),
    /// An index into [`Interface::callbacks`].
    Callback(usize),
    /// A null pointer to a function that never returns.
    Fatal,
    /// A transparent union that starts with a `short`. Only a parameter is one.
    Transparent,
}

pub struct Signature {
    pub params: Vec<Value>,
    pub result: Option<Value>,
}

/// How the name of a function leads to its symbol. The last two leave a decoy under the name.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Direct,
    Label,
    Macro,
}

pub struct Interface {
    /// The C text of each struct or union.
    pub records: Vec<String>,
    /// Each uses only those before it.
    pub callbacks: Vec<Signature>,
    pub functions: Vec<(Signature, Route)>,
}

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

impl Interface {
    pub fn new(random: &mut Rng) -> Self {
        let records = (0..RECORDS).map(|earlier| record(random, earlier)).collect();
        let mut interface = Self { records, callbacks: Vec::new(), functions: Vec::new() };
        for _ in 0..FUNCTIONS {
            // Some have more parameters than there are registers.
            let most_params = pick(random, &[3, 3, 6, 16]);
            let signature = interface.signature(random, most_params, 0);
            let route = pick(random, &[Route::Direct, Route::Direct, Route::Label, Route::Macro]);
            interface.functions.push((signature, route));
        }
        interface
    }

    fn signature(&mut self, random: &mut Rng, most_params: usize, depth: u32) -> Signature {
        let count = random.usize(..=most_params);
        let mut param = || match random.u8(..25) {
            0 => Value::Transparent,
            _ => self.value(random, depth, 1),
        };
        let params = (0..count).map(|_| param()).collect();
        Signature { params, result: (random.u8(..6) > 0).then(|| self.value(random, depth, 6)) }
    }

    fn value(&mut self, random: &mut Rng, depth: u32, callback_weight: u8) -> Value {
        let (c, rust) = pick(random, &NUMBERS);
        match random.u8(..16 + callback_weight) {
            0 => Value::Bool,
            1 => pick(random, &[Value::Enum, Value::Fatal]),
            2..=4 => Value::Pointer { to: Number { c, rust }, is_const: random.bool() },
            5..=7 => Value::Record(random.usize(..RECORDS)),
            15.. if depth < 3 => {
                let signature = self.signature(random, 3, depth + 1);
                self.callbacks.push(signature);
                Value::Callback(self.callbacks.len() - 1)
            }
            _ => Value::Number(Number { c, rust }),
        }
    }
}

/// A record that is mostly small enough for registers, where the types of its fields matter.
fn record(random: &mut Rng, earlier: usize) -> String {
    let attribute = |random: &mut Rng| match random.u8(..14) {
        0 => "__attribute__((packed))".into(),
        1 => format!("__attribute__((aligned({})))", 2 << random.u8(..5)),
        _ => String::new(),
    };
    let mut fields = String::new();
    for index in 0..random.u8(1..4) {
        let ty =
            pick(random, &["char", "short", "int", "long", "float", "float", "double", "void *"]);
        let field = match random.u8(..14) {
            0 => format!("int f{index} : {}", random.u8(1..32)),
            1 => format!("int : {}; {ty} f{index}", random.u8(..32)),
            2 | 3 => format!("{ty} f{index}[{}]", random.u8(1..4)),
            4 | 5 if earlier > 0 => format!("record{} f{index}", random.usize(..earlier)),
            _ => format!("{ty} f{index}"),
        };
        fields += &format!("{field} {}; ", attribute(random));
    }
    format!(
        "{} {} {{ {fields}}}",
        pick(random, &["struct", "struct", "struct", "union"]),
        attribute(random)
    )
}
