//! Decides what each struct, union and enum is called.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::collections::{HashMap, HashSet};

use clang_sys::{CXCursor_EnumConstantDecl, CXCursor_TypedefDecl};

use super::clang::Cursor;
use super::ctypes::{identifier, innermost_tag, keyword};

pub struct TagNames<'a> {
    /// The tags by keyword and name, as in `struct_name`.
    tags: HashMap<String, Cursor<'a>>,
    /// For each tag, the first typedef that names it directly. The tag is then known by that name
    /// alone.
    naming_typedefs: HashMap<Cursor<'a>, Cursor<'a>>,
    /// The names of typedefs, functions and enum values. C lets a tag share such a name, and Rust
    /// does not.
    ordinary_names: HashSet<String>,
    /// The records that are defined inside another. It is `Some` only if the rules say to ignore
    /// their tags and name them after their fields.
    inner_records: Option<HashSet<Cursor<'a>>>,
    /// The names that have been given out.
    chosen: HashSet<String>,
}

impl<'a> TagNames<'a> {
    pub fn new(top_level: &[Cursor<'a>], ignores_inner_tags: bool) -> Self {
        let mut names = Self {
            tags: HashMap::new(),
            naming_typedefs: HashMap::new(),
            ordinary_names: HashSet::new(),
            inner_records: ignores_inner_tags.then(HashSet::new),
            chosen: HashSet::new(),
        };
        for &typedef in top_level.iter().filter(|cursor| cursor.kind() == CXCursor_TypedefDecl) {
            let target = typedef.typedef_target();
            if keyword(target.declaration()).is_some() && !target.is_const() {
                names.naming_typedefs.entry(target.declaration().canonical()).or_insert(typedef);
            }
        }
        let mut seen = HashSet::new();
        top_level.iter().for_each(|&cursor| names.index(cursor, &mut seen));
        let ordinary = top_level.iter().filter(|cursor| keyword(**cursor).is_none());
        names.ordinary_names.extend(ordinary.map(|cursor| cursor.spelling()));
        names
    }

    /// Notes the tags that a declaration defines or mentions.
    fn index(&mut self, cursor: Cursor<'a>, seen: &mut HashSet<Cursor<'a>>) {
        if let Some(own_keyword) = keyword(cursor) {
            let tag = cursor.ty().declaration();
            if !seen.insert(tag) {
                return;
            }
            let typedef = self.naming_typedef(tag);
            if let Some(name) = identifier(tag).or_else(|| typedef.map(Cursor::spelling)) {
                let known = self.tags.entry(format!("{own_keyword}_{name}")).or_insert(tag);
                if !known.is_definition() && (tag.is_definition() || typedef.is_some()) {
                    *known = tag;
                }
            }
            for child in tag.children() {
                if let Some(inner_records) = &mut self.inner_records
                    && matches!(keyword(child), Some("struct" | "union"))
                    && child.is_definition()
                {
                    inner_records.insert(child.canonical());
                }
                self.index(child, seen);
            }
        } else if cursor.kind() == CXCursor_EnumConstantDecl {
            self.ordinary_names.insert(cursor.spelling());
        } else {
            let types = cursor.params().into_iter().chain([cursor]).map(Cursor::ty);
            for tag in types.filter_map(innermost_tag) {
                self.index(tag, seen);
            }
        }
    }

    /// The tag that is meant. C makes a new type of a tag in each prototype that names it before
    /// the file does, but the library takes them all for one.
    pub fn unified(&mut self, tag: Cursor<'a>) -> Cursor<'a> {
        let is_open = !tag.is_definition() && self.naming_typedef(tag).is_none();
        match keyword(tag).zip(identifier(tag)).filter(|_| is_open) {
            Some((keyword, name)) => *self.tags.entry(format!("{keyword}_{name}")).or_insert(tag),
            None => tag,
        }
    }

    pub fn naming_typedef(&self, tag: Cursor<'a>) -> Option<Cursor<'a>> {
        self.naming_typedefs.get(&tag.canonical()).copied()
    }

    pub fn is_unnamed(&self, tag: Cursor<'a>) -> bool {
        let is_inner = self
            .inner_records
            .as_ref()
            .is_some_and(|inner_records| inner_records.contains(&tag.canonical()));
        (identifier(tag).is_none() || is_inner) && self.naming_typedef(tag).is_none()
    }

    /// Gives a tag a name that nothing else has. `made_up` is for one without a name of its own.
    pub fn choose(&mut self, tag: Cursor<'a>, made_up: Option<&str>) -> Option<String> {
        let own = keyword(tag).zip(identifier(tag));
        let name = match (self.naming_typedef(tag), made_up) {
            (Some(typedef), _) => typedef.spelling(),
            (None, Some(made_up)) if own.is_none() || self.is_unnamed(tag) => {
                self.unused(made_up.into())
            }
            (None, _) => match own? {
                (keyword, name) if self.is_in_use(&name) => {
                    self.unused(format!("{keyword}_{name}"))
                }
                (_, name) => name,
            },
        };
        self.chosen.insert(name.clone());
        Some(name)
    }

    fn is_in_use(&self, name: &str) -> bool {
        self.ordinary_names.contains(name) || self.chosen.contains(name)
    }

    fn unused(&self, mut name: String) -> String {
        let is_tag = |name: &str| {
            ["struct", "union", "enum"]
                .iter()
                .any(|keyword| self.tags.contains_key(&format!("{keyword}_{name}")))
        };
        while self.is_in_use(&name) || is_tag(&name) {
            name.push('_');
        }
        name
    }
}
