//! The fake of a binding whose names and hand-written code get in its way.

use std::fs;

use bindsmith_tests::{assert_lints_pass, scratch, write};

use crate::generator::bindsmith;

const HEADER: &str = "
typedef enum { ZZ_OK } zz_status_t;
typedef enum { ZZ_BIT_A = 1, ZZ_BIT_B = 2 } zz_bit_t;
typedef struct zz_buffer *zz_buffer_t;
typedef struct { int a; } zz_step_t;
typedef struct { zz_step_t step; } zz_answer_t;
typedef struct { zz_answer_t answer; } zz_duration_t;
typedef struct { int a; } zz_send_t;
zz_status_t zz_time(zz_bit_t bit, const zz_step_t *step, const zz_send_t *send, zz_duration_t *time);
zz_status_t zz_ask(zz_answer_t *answer);
zz_status_t zz_buffer(zz_buffer_t *buffer);
";

const RULES: &str = r#"
format = 2
library = { header = "zz.h", root = "1", status = "zz_status_t" }
load.sonames = ["libzz.so"]
api = { crate = "zz", reviewed = "1", prefix = "zz_", session.name = "Zz", status.success = ["ZZ_OK"] }
types.zz_bit_t = { name = "Bit", set_name = "Bits" }
types.zz_buffer_t = { name = "Memory", manual = "It is read directly." }
functions.zz_time = { name = "time", doc = "Times." }
functions.zz_ask = { name = "ask", doc = "Asks." }
functions.zz_buffer = { name = "buffer", doc = "Maps.", adopt = "mapped" }
"#;

const MODULE: &str = "
use crate::{Bit, Bits, Error, Zz};

/// Memory of the library.
#[derive(Debug)]
pub struct Memory(pub usize);

impl Zz {
    pub(crate) fn mapped(&self, address: usize) -> Result<Memory, Error> { Ok(Memory(address)) }
}

impl std::hash::Hash for Zz {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl TryFrom<Bits> for Bit {
    type Error = ();
    fn try_from(_: Bits) -> Result<Self, ()> { Err(()) }
}
";

#[test]
fn it_compiles_and_cannot_make_up_an_address() {
    let project = scratch();
    let root = project.path();
    write(root.join("headers/zz/1/zz.h"), HEADER);
    write(root.join("headers/zz/rules.toml"), RULES);
    write(root.join("templates/zz/own.rs"), MODULE);
    bindsmith(root, &["regen"]).exits(0);
    let answers = fs::read_to_string(root.join("generated/zz/src/fake/answers.rs")).unwrap();
    assert!(answers.contains("-> Duration") && !answers.contains("on_buffer"), "{answers}");
    assert_lints_pass(root);
}
