//! Which compiler a header takes its reader for, and what gcc accepts that clang does not.
//!
//! Vendors build with gcc, so a header that asks is told that gcc 12 reads it.

use std::fmt::Write;

use super::Target;
use super::clang::CompileError;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Gcc12,
    /// Whichever clang it is, the header sees version 15: the first that has gcc 12's types.
    Clang15,
}

/// The attributes of gcc 12 that change a layout, a symbol or how arguments are passed.
const ABI_ATTRIBUTES: &str = "alias aligned cdecl copy fastcall gcc_struct ifunc interrupt mode ms_abi ms_struct \
    packed regparm scalar_storage_order stdcall symver sysv_abi thiscall transparent_union vector_size weakref";

/// Its other attributes.
const HINT_ATTRIBUTES: &str = "access alloc_align alloc_size always_inline artificial assume_aligned cleanup cold \
    common const constructor deprecated designated_init destructor error externally_visible fallthrough flatten \
    force_align_arg_pointer format format_arg gnu_inline hot leaf malloc may_alias naked no_icf \
    no_instrument_function no_profile_instrument_function no_reorder no_sanitize no_sanitize_address \
    no_sanitize_thread no_sanitize_undefined no_split_stack no_stack_limit no_stack_protector nocf_check noclone \
    nocommon noinit noinline noipa nonnull nonstring noplt noreturn nothrow optimize patchable_function_entry pure \
    retain returns_nonnull returns_twice section sentinel simd stack_protect tainted_args target target_clones \
    tls_model unavailable unused used visibility warn_if_not_aligned warn_unused_result warning weak \
    zero_call_used_regs";

impl Dialect {
    /// The dialects to try, in order. A header's branch for gcc may use what clang cannot read.
    pub fn choices(target: Target) -> &'static [Self] {
        match target {
            Target::WindowsMsvc => &[Self::Clang15],
            _ => &[Self::Gcc12, Self::Clang15],
        }
    }

    pub fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Gcc12 => &["-fgnuc-version=12.2.0", "-U__clang__", "-U__llvm__"],
            Self::Clang15 => {
                &["-D__clang_major__=15", "-D__clang_minor__=0", "-D__clang_patchlevel__=0"]
            }
        }
    }
}

/// The macros with which the prelude answers `__has_attribute` as gcc does.
pub fn attribute_macros() -> String {
    let mut text = String::new();
    for name in ABI_ATTRIBUTES.split(' ').chain(HINT_ATTRIBUTES.split(' ')) {
        _ = writeln!(text, "#define BINDSMITH_HAS_{name} 1\n#define BINDSMITH_HAS___{name}__ 1");
    }
    text
}

/// Whether clang only rejects gcc's form of an attribute that has no effect on the ABI. It then
/// drops the attribute and keeps the declaration.
pub fn is_about_a_hint(error: &CompileError) -> bool {
    let quoted = error.message.split('\'').nth(1).unwrap_or_default();
    let name = quoted.trim_start_matches("gnu::").trim_matches('_');
    error.message.contains("' attribute ") && HINT_ATTRIBUTES.split(' ').any(|hint| hint == name)
}
