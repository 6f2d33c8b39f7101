//! The project's headers, as the generator's model, and how C spells what is in them.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use bindsmith::model::{Header, Type, Width};

use crate::repository;

/// The releases of a library that have a header, oldest first.
pub fn releases(library: &str) -> Vec<String> {
    bindsmith::testing::releases(repository(), library).unwrap()
}

/// Many tests need the same header, so its model is kept.
fn model(library: &str, release: &str) -> Header {
    static KEPT: Mutex<BTreeMap<String, Header>> = Mutex::new(BTreeMap::new());
    let key = format!("{library}/{release}");
    let kept = KEPT.lock().unwrap().get(&key).cloned();
    kept.unwrap_or_else(|| {
        let model = bindsmith::testing::read_header(repository(), library, release).unwrap();
        KEPT.lock().unwrap().insert(key, model.clone());
        model
    })
}

/// One release's header.
pub struct Declared {
    /// Where it is.
    pub path: PathBuf,
    /// Its C.
    pub text: String,
    /// What the generator read, before any rule.
    pub model: Header,
    /// The flags with which gcc reads what the generator did.
    pub flags: Vec<String>,
}

impl Declared {
    /// Reads it.
    pub fn new(library: &str, release: &str) -> Self {
        let folder = repository().join("headers").join(library).join(release);
        let (model, path) = (model(library, release), folder.join(format!("{library}.h")));
        let flags = Vec::from_iter((library == "amdsmi").then(|| "-DENABLE_ESMI_LIB".into()));
        Self { text: fs::read_to_string(&path).unwrap(), path, model, flags }
    }

    fn is_only_a_tag(&self, name: &str) -> bool {
        let start = format!("struct {name} ");
        self.text.lines().any(|line| line.trim_start().starts_with(&start))
    }

    /// A type as C writes it before a name.
    pub fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Bool => "_Bool".into(),
            Type::Char => "char".into(),
            Type::F32 => "float".into(),
            Type::F64 => "double".into(),
            Type::Int(int) => match (if int.is_signed { "" } else { "u" }, int.width) {
                (sign, Width::Bits(128)) => format!("__{sign}int128_t"),
                (sign, Width::Bits(bits)) => format!("{sign}int{bits}_t"),
                (sign, _) => format!("{sign}intptr_t"),
            },
            Type::Pointer { to, is_const } => {
                format!("{}{} *", self.spell(to), if *is_const { " const" } else { "" })
            }
            Type::Named(name) if self.is_only_a_tag(name) => format!("struct {name}"),
            Type::Named(name) => name.clone(),
            Type::Array { .. } | Type::Callback { .. } => panic!("{ty:?} has no typedef"),
        }
    }
}
