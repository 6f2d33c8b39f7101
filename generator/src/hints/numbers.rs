//! What an integer may really be: a length, an address or a handle.

use super::remark::Remark;
use super::words::{has_word, is_among, is_plural, last_word, words};
use crate::model::{Header, Type, TypeKind, Width};

const LENGTHS: &str = "count cnt num n nr nb len length size sz capacity bytes nbytes nbyte cb cch \
    elements elems nelem nmemb entries items written filled room slots";
/// Words for which one of several things is meant, or for a setting.
const SELECTORS: &str = "index idx ind id pid tid type kind mode flag flags mask bitmask option \
    options level state version timeout timeoutms timestamp time device dev gpu card adapter socket \
    node core cpu link fan sensor port channel engine domain slot unit bus lane bank block \
    group profile policy priority scope field key which ordinal attribute attr reg register \
    handle fd enable enabled reserved unused col column row i";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measures {
    Nothing,
    /// Nothing says that it is a length, and nothing says what else it is.
    Perhaps,
    Likely,
}

/// Whether a parameter or field is the length of something. It may be passed by pointer.
pub fn measures(header: &Header, name: &str, ty: &Type, remark: &Remark) -> Measures {
    let (declared, is_pointer) = match header.resolve(ty) {
        Type::Pointer { to, .. } => (&**to, true),
        _ => (ty, false),
    };
    let Type::Int(int) = header.resolve(declared) else { return Measures::Nothing };
    let is_size = int.width == Width::Pointer;
    if is_length_name(name) || !is_pointer && last_word(name) == "max" {
        Measures::Likely
    } else if has_word(name, if is_pointer { "avail needed" } else { "max last mask bitmask" }) {
        // C may write a value for each index up to the last, or for each bit.
        Measures::Perhaps
    } else if is_selector(name) || has_a_meaning(header, declared) {
        Measures::Nothing
    } else if is_pointer {
        let is_last_plural = is_plural(&last_word(name));
        if is_size && !is_last_plural { Measures::Perhaps } else { Measures::Nothing }
    } else if remark.says_length() {
        Measures::Likely
    } else if is_size || remark.names().filter(|word| !word.is_empty()).count() < 2 {
        Measures::Perhaps
    } else {
        Measures::Nothing
    }
}

fn is_length_name(name: &str) -> bool {
    let (words, last) = (words(name), last_word(name));
    let is_joined = |word: &String| {
        ["len", "size", "count", "cnt", "length"].iter().any(|ending| word.ends_with(ending))
            || ["n", "max"].iter().any(|start| {
                word.strip_prefix(start).is_some_and(|rest| {
                    is_among(
                        rest.trim_start_matches("um"),
                        "cpus gpus fds devs args ids nodes elems items bits",
                    )
                })
            })
    };
    let is_most = words.iter().any(|word| word == "max") && is_plural(&last);
    let is_about_length = is_among(&last, "index idx type flags mask mode");
    !is_about_length
        && (is_most || words.iter().any(|word| is_among(word, LENGTHS) || is_joined(word)))
}

pub fn is_selector(name: &str) -> bool {
    is_among(&last_word(name), SELECTORS) || has_word(name, "index idx ind timeout i")
}

/// Whether it counts bytes, or may.
pub fn is_in_bytes(name: &str, remark: &Remark) -> bool {
    let name = name.to_lowercase();
    ["size", "byte", "sz", "cb"].iter().any(|part| name.contains(part)) && !remark.says_elements()
}

/// The names of the typedefs through which `ty` leads.
pub fn typedefs<'h>(header: &'h Header, ty: &'h Type) -> impl Iterator<Item = &'h str> {
    let target = |ty: &&'h Type| match header.kind_of(ty) {
        Some(TypeKind::Alias(target)) => Some(target),
        _ => None,
    };
    let aliases = std::iter::successors(Some(ty), target).filter(move |ty| target(ty).is_some());
    aliases.flat_map(Type::names)
}

/// Whether its typedef says what it is, unlike `acme_u32` or `acme_size_t`.
fn has_a_meaning(header: &Header, ty: &Type) -> bool {
    const PLAIN: &str = "u s i int uint long ulong short ushort word dword qword unsigned signed \
        integer off offset byte number";
    typedefs(header, ty).next().is_some_and(|name| {
        let last = last_word(name);
        !is_among(&last, PLAIN) && !last.ends_with("int") && !is_length_name(name) && last.len() > 1
    })
}

/// Whether the library may follow this integer to memory or to a resource of the process.
pub fn may_be_an_address(header: &Header, name: &str, ty: &Type) -> bool {
    let Type::Int(int) = header.resolve(ty) else { return false };
    let says_so = |name: &str| {
        let last = last_word(name);
        let ends_in = |list: &str| list.split(' ').any(|ending| last.ends_with(ending));
        ends_in("handle hdl fd")
            || int.bits() == 64
                && (ends_in("ptr pointer addr address object obj context ctx cookie token")
                    || is_among(&last, "va mem buf buffer src dst base"))
    };
    typedefs(header, ty).chain([name]).any(says_so)
}
