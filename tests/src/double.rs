//! C doubles, generated from a release's model and compiled against its header.
//!
//! Each function prints its call and fills its results through `doubles/common.c`. The definitions
//! are weak, so that the files of `doubles/<lib>/` can replace those that need more.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use bindsmith::model::{Function, Param, Type, TypeKind};
use tempfile::TempDir;

use crate::{Declared, repository, run, scratch, write};

/// How to build a double.
pub struct Double {
    library: &'static str,
    header: Declared,
    flags: Vec<String>,
    hidden: Vec<String>,
    extra: String,
    /// Other libraries to put beside it: a file of `doubles/`, and the name to give it.
    companions: &'static [(&'static str, &'static str)],
}

/// A shared library, which is removed when this is dropped.
pub struct Built {
    /// Its path.
    pub file: PathBuf,
    _folder: TempDir,
}

impl Double {
    /// With every function that the release declares.
    pub fn new(library: &'static str, release: &str) -> Self {
        let header = Declared::new(library, release);
        // As 62 for 6.2, and 202311 for 2023.11.
        let flags = vec![format!("-DRELEASE={}", release.replace('.', ""))];
        let companions: &[_] = match library {
            "rdc" => &[("rdc-back-end.c", "librdc.so"), ("rdc-back-end.c", "librdc_client.so")],
            "libsmctrl" => &[("cuda.c", "libcuda.so.1")],
            _ => &[],
        };
        Self { library, header, flags, hidden: Vec::new(), extra: String::new(), companions }
    }

    /// As AMD builds this release of rocm_smi.
    pub fn rocm_smi(release: &str) -> Self {
        let (major, minor) = match release {
            "5.7" => (5, 0),
            "6.0" => (7, 0),
            "6.1" => (7, 2),
            "6.2" | "6.3" => (7, 3),
            "6.4" => (7, 6),
            "7.0" => (7, 8),
            _ => (1, 0),
        };
        let double = Self::new("rocm_smi", release).version(major, minor);
        if release < "6.1" { double.with_mangled_sku() } else { double }
    }

    /// What its version call reports.
    pub fn version(mut self, major: u32, minor: u32) -> Self {
        self.flags.retain(|flag| !flag.starts_with("-DVERSION="));
        self.flags.push(format!("-DVERSION={major},{minor}"));
        self
    }

    /// As in rocm_smi up to 6.1.1.
    pub fn with_mangled_sku(mut self) -> Self {
        self.flags.push("-DMANGLED_SKU".into());
        self.without(["rsmi_dev_sku_get"])
    }

    /// Its C file sees this macro, as `NAME` or `NAME=VALUE`.
    pub fn defining(mut self, definition: &str) -> Self {
        self.flags.push(format!("-D{definition}"));
        self
    }

    /// It does not export these.
    pub fn without(mut self, functions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.hidden.extend(functions.into_iter().map(Into::into));
        self
    }

    /// It also exports these, which abort.
    pub fn with_undeclared(mut self, functions: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        for name in functions {
            writeln!(self.extra, "void {}(void) {{ abort(); }}", name.as_ref()).unwrap();
        }
        self
    }

    /// The functions of its header.
    pub fn functions(&self) -> Vec<String> {
        self.header.model.functions.keys().cloned().collect()
    }

    /// Compiles it.
    pub fn build(self) -> Built {
        let (folder, doubles) = (scratch(), repository().join("tests/doubles"));
        let (declarations, definitions) = self.source();
        let hidden: String = self.hidden.iter().map(|name| format!("{name}; ")).collect();
        write(folder.path().join("release.h"), declarations);
        write(folder.path().join("generated.c"), definitions + &self.extra);
        write(folder.path().join("exports"), format!("{{ local: {hidden}double_*; }};"));
        let file = folder.path().join("libdouble.so");
        let compiler = |output: &Path| {
            let mut cc = Command::new("cc");
            // Valgrind faults the loader's own reading of `$ORIGIN`.
            cc.arg(format!("-Wl,-rpath,{}", folder.path().display()));
            cc.args(["-shared", "-fPIC", "-Wall", "-Werror", "-I.", "-L.", "-I"]);
            cc.arg(&doubles).args(&self.flags).arg("-o").arg(output).current_dir(&folder);
            cc
        };
        for (source, name) in self.companions {
            run(compiler(name.as_ref())
                .arg(format!("-Wl,-soname,{name}"))
                .arg(doubles.join(source)))
            .exits(0);
        }
        let own = unpack::entries(&doubles.join(self.library));
        let mut cc = compiler(&file);
        cc.args(["-Wl,--version-script=exports", "generated.c"]).arg(doubles.join("common.c"));
        cc.args(own.iter().filter(|it| it.extension().is_some_and(|it| it == "c")));
        run(cc.args((self.library == "libsmctrl").then_some("-l:libcuda.so.1"))).exits(0);
        Built { file, _folder: folder }
    }

    /// `release.h` and `generated.c`.
    fn source(&self) -> (String, String) {
        let (header, model) = (&self.header, &self.header.model);
        let mut head = format!("#include {:?}\n#include \"common.h\"\n", header.path);
        let mut body = String::from("#include \"release.h\"\n");
        for (name, definition) in model.types.iter().filter(|(_, it)| !it.is_anonymous) {
            let spelled = header.spell(&Type::Named(name.clone()));
            match &definition.kind {
                TypeKind::Enum(it) => {
                    let rows = it.variants.iter().map(|it| format!("{{\"{0}\", {0}}}, ", it.name));
                    let rows: String = rows.collect();
                    writeln!(head, "extern const struct double_name double_{name}[];").unwrap();
                    writeln!(body, "const struct double_name double_{name}[] = {{{rows}{{0}}}};")
                        .unwrap();
                }
                TypeKind::Record(it) => {
                    let fields = it.fields.iter().filter(|_| !it.is_union);
                    let fill = fields
                        .map(|it| self.fill(&format!("it->{}", it.name), &it.name, "0", &it.ty));
                    let signature = format!("void double_fill_{name}({spelled} *it)");
                    writeln!(head, "{signature};").unwrap();
                    writeln!(body, "{signature} {{ {} }}", fill.collect::<String>()).unwrap();
                }
                _ => {}
            }
        }
        for (name, function) in &model.functions {
            writeln!(head, "#define HAS_{name}").unwrap();
            body += &self.function(name, function);
        }
        (head, body)
    }

    /// Statements that give `place` the pattern for `name` and `index`.
    fn fill(&self, place: &str, name: &str, index: &str, ty: &Type) -> String {
        let model = &self.header.model;
        let ty = model.resolve(ty);
        match (ty, model.kind_of(ty)) {
            (Type::Array { of, length }, _) if **of == Type::Char => {
                format!("double_text({place}, {length}, \"{name}\");")
            }
            (Type::Array { of, length }, _) => {
                let element = self.fill(&format!("({place})[i]"), name, "i", of);
                format!("for (int i = 0; i < {length}; i++) {{ {element} }}")
            }
            (Type::Bool, _) => format!("double_bool(&{place});"),
            (Type::Int(_) | Type::F32 | Type::F64, _) => {
                format!("{place} = double_number(\"{name}\", {index});")
            }
            (Type::Named(name), Some(TypeKind::Enum(_))) => {
                format!("{place} = double_variant(double_{name});")
            }
            (Type::Named(name), Some(TypeKind::Record(_))) => {
                format!("double_fill_{name}(&{place});")
            }
            _ => String::new(),
        }
    }

    fn function(&self, name: &str, function: &Function) -> String {
        let (header, params) = (&self.header, &function.params);
        let declared: Vec<_> = params.iter().map(|it| self.declare(it)).collect();
        let declared = if params.is_empty() { "void".into() } else { declared.join(", ") };
        let mut body = format!("double_enter(\"{name}\");");
        for (index, param) in params.iter().enumerate() {
            body += &self.serve(param, params.get(index + 1));
        }
        body += "double_leave();";
        let returns = header.spell(&function.returns);
        body += &match header.model.resolve(&function.returns) {
            Type::Void => String::new(),
            Type::Pointer { .. } => "return \"text\";".into(),
            ty if header.model.record(ty).is_some() => format!("return ({returns}){{0}};"),
            _ => "return double_status();".into(),
        };
        format!("__attribute__((weak)) {returns} {name}({declared}) {{ {body} }}\n")
    }

    fn declare(&self, param: &Param) -> String {
        match (&param.ty, param.bound) {
            (Type::Pointer { to, is_const }, Some(bound)) => {
                let qualifier = if *is_const { "const " } else { "" };
                format!("{qualifier}{} {}[{bound}]", self.header.spell(to), param.name)
            }
            (ty, _) => format!("{} {}", self.header.spell(ty), param.name),
        }
    }

    /// Statements that check and print an input, or fill a result.
    fn serve(&self, Param { name, ty, .. }: &Param, next: Option<&Param>) -> String {
        let model = &self.header.model;
        match (model.resolve(ty), model.pointee(ty), next) {
            (_, Some((Type::Char, false)), Some(length)) if length.name == "len" => {
                format!("double_text({name}, len, \"{name}\");")
            }
            (_, Some((Type::Void, _) | (_, true)), _) => String::new(),
            (_, Some((to, _)), _) if model.kind_of(to) == Some(&TypeKind::Incomplete) => {
                String::new()
            }
            (_, Some((to, _)), _) => {
                let grows = u8::from(model.record(to).is_some());
                let fill = self.fill(&format!("(*{name})"), name, "0", to);
                format!("double_result({name}, sizeof *{name}, {grows}); {fill}")
            }
            (Type::Named(it), ..) if model.enum_named(it).is_some() => {
                format!("double_enum_argument(double_{it}, {name});")
            }
            (Type::Int(_), ..) if name != "len" => format!("double_argument(\"{name}\", {name});"),
            _ => String::new(),
        }
    }
}
