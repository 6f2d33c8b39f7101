//! Finds a library's handles, and the function that frees each.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::DraftTable;
use crate::hints::numbers::typedefs;
use crate::hints::verb::{FREEING, Verb};
use crate::hints::words::{has_word, is_among, last_word, words};
use crate::model::{Function, Header, Type, TypeKind};
use crate::pipeline::Input;
use crate::rules::{Format, Ownership, Rules};

pub struct DraftedHandle<'a> {
    /// The type under which its rule is, or will be. All other typedefs of it are the same handle.
    pub key: &'a str,
    pub destructor: Option<&'a str>,
    /// It has no destructor, and lives only as long as the handle from which it comes.
    pub is_borrowed: bool,
}

pub struct Handles<'a> {
    rules: &'a Rules,
    /// By [`identity`].
    all: BTreeMap<&'a str, DraftedHandle<'a>>,
    /// The structs that only the library makes and frees, though the header shows their fields.
    managed: BTreeSet<&'a str>,
    /// The types that some function names itself, and not through another typedef.
    spelled: BTreeSet<&'a str>,
}

/// A function, as its newest release declares it.
#[derive(Clone, Copy)]
pub struct Newest<'a> {
    pub name: &'a str,
    pub header: &'a Header,
    pub function: &'a Function,
}

pub fn newest_functions(input: &Input) -> Vec<Newest<'_>> {
    let newest = |name| {
        let mut headers = input.history.headers.iter().rev();
        headers
            .find_map(|header| Some(Newest { name, header, function: header.functions.get(name)? }))
    };
    input.history.functions.0.keys().filter_map(|name| newest(name)).collect()
}

impl<'a> Newest<'a> {
    /// The types that it returns or may write.
    fn results(self) -> impl Iterator<Item = &'a Type> {
        let written =
            self.function.params.iter().filter_map(|param| match self.header.resolve(&param.ty) {
                Type::Pointer { to, is_const: false } => Some(&**to),
                _ => None,
            });
        written.chain([&self.function.returns])
    }

    /// The types of its parameters and result, those that they point to, and the fields of those.
    fn mentioned(self) -> Vec<&'a Type> {
        let mut all = self.function.parts();
        for _ in 0..3 {
            let inner = all.iter().flat_map(|ty| {
                let fields = self.header.record(ty).into_iter().flat_map(|record| &record.fields);
                self.header.resolve(ty).parts().into_iter().chain(fields.map(|field| &field.ty))
            });
            all = self.function.parts().into_iter().chain(inner).collect();
            all.truncate(MOST_MENTIONS);
        }
        all
    }
}

/// Structs can nest so that their fields are too many to list.
const MOST_MENTIONS: usize = 1000;

impl<'a> Handles<'a> {
    pub fn find(input: &'a Input) -> Self {
        let (rules, functions) = (&input.rules, newest_functions(input));
        let spelled =
            functions.iter().flat_map(|newest| newest.function.parts()).flat_map(Type::names);
        let managed = if rules.format == Format::One { [].into() } else { managed(&functions) };
        let mut handles = Self { rules, all: [].into(), managed, spelled: spelled.collect() };
        for newest in &functions {
            newest.mentioned().into_iter().for_each(|ty| handles.note(newest.header, ty));
        }
        let made: BTreeSet<_> = (functions
            .iter()
            .filter(|newest| Verb::of(newest.name) == Verb::Makes))
        .flat_map(|newest| newest.results().filter_map(|ty| handles.identity(newest.header, ty)))
        .collect();
        let mut freeing: Vec<_> =
            functions.iter().filter(|newest| has_word(newest.name, FREEING)).collect();
        // The surest word wins, and then the plainest name.
        freeing.sort_by_key(|newest| {
            let word = FREEING.split(' ').position(|word| has_word(newest.name, word));
            (newest.function.params.len(), word, newest.name.len())
        });
        for must_be_named_after_it in [true, false] {
            for newest in &freeing {
                handles.offer_destructor(**newest, must_be_named_after_it, &made);
            }
        }
        while handles.note_borrowed(&functions) {}
        handles
    }

    /// Marks the handles that come from one which can be freed, and says whether it found more.
    fn note_borrowed(&mut self, functions: &[Newest<'a>]) -> bool {
        let takes_mortal = |newest: &&Newest<'a>| {
            let mut taken =
                newest.function.params.iter().filter_map(|param| self.of(newest.header, &param.ty));
            taken.any(DraftedHandle::can_end)
        };
        let given: Vec<_> = (functions.iter().filter(takes_mortal))
            .flat_map(|newest| newest.results().filter_map(|ty| self.identity(newest.header, ty)))
            .collect();
        let is_open = |handle: &DraftedHandle| {
            let ownership = self.rules.for_type(handle.key).and_then(|rule| rule.ownership.peek());
            !handle.can_end()
                && !matches!(ownership, Some(Ownership::Shared | Ownership::HandWritten))
        };
        let mut has_found = false;
        for identity in given {
            if let Some(handle) = self.all.get_mut(identity).filter(|handle| is_open(handle)) {
                (handle.is_borrowed, has_found) = (true, true);
            }
        }
        has_found
    }

    fn note(&mut self, header: &'a Header, ty: &'a Type) {
        let Some(identity) = self.identity(header, ty) else { return };
        let has_rule =
            |name: &&str| self.rules.for_type(name).is_some_and(|rule| rule.ownership.is_set());
        let to_struct =
            header.pointee(ty).into_iter().flat_map(|(to, _)| match header.resolve(ty) {
                Type::Pointer { to: spelled, .. } => {
                    typedefs(header, spelled).chain(to.names()).collect()
                }
                _ => Vec::new(),
            });
        let ruled = typedefs(header, ty).chain(to_struct).chain([identity]).find(has_rule);
        // Where a function spells the pointer itself, only the struct's name fits all uses.
        let is_struct = header.pointee(ty).is_some_and(|(to, _)| *to != Type::Void);
        let own = typedefs(header, ty).last().filter(|_| is_struct).unwrap_or(identity);
        let found = DraftedHandle {
            key: ruled.unwrap_or(own),
            destructor: ruled.and_then(|key| Some(&**self.rules.for_type(key)?.destructor()?)),
            is_borrowed: false,
        };
        let is_better = self.all.get(identity).is_none_or(|known| {
            let is_plainer =
                own == identity || known.key != identity && has_word(known.key, "const");
            !has_rule(&known.key) && (ruled.is_some() || is_plainer)
        });
        if is_better {
            self.all.insert(identity, found);
        }
    }

    fn offer_destructor(
        &mut self,
        newest: Newest<'a>,
        must_be_named_after_it: bool,
        made: &BTreeSet<&str>,
    ) {
        let Newest { name, header, function } = newest;
        let identities: Option<Vec<_>> =
            function.params.iter().map(|param| self.identity(header, &param.ty)).collect();
        // Before the handle it may take that handle's parent.
        let Some(&([identity] | [_, identity])) = identities.as_deref() else { return };
        let has_wrapper = self.rules.functions.get(name).is_some_and(|rule| rule.name().is_some());
        let Some(handle) = self.all.get_mut(identity).filter(|_| Verb::of(name) == Verb::Frees)
        else {
            return;
        };
        let fits = match must_be_named_after_it {
            true => is_named_after(name, handle.key),
            false => made.contains(identity) && function.params.len() == 1,
        };
        if fits
            && !has_wrapper
            && handle.destructor.is_none()
            && self.rules.for_type(handle.key).is_none()
        {
            handle.destructor = Some(name);
        }
    }

    /// A name that all spellings of one handle share, if `ty` is a handle.
    fn identity(&self, header: &'a Header, ty: &'a Type) -> Option<&'a str> {
        let resolved = header.resolve(ty);
        let has_rule =
            |name: &&str| self.rules.for_type(name).is_some_and(|rule| rule.ownership.is_set());
        match (resolved, header.pointee(ty)) {
            // Two typedefs of a general `HANDLE`, which no function takes, are two handles.
            (_, Some((Type::Void, _))) => {
                let own = typedefs(header, ty).filter(|name| self.spelled.contains(name)).last();
                typedefs(header, ty).find(has_rule).or(own).or(typedefs(header, ty).next())
            }
            (_, Some((to @ Type::Named(name), _))) => {
                let is_opaque = header.kind_of(to) == Some(&TypeKind::Incomplete);
                (is_opaque || self.managed.contains(&**name)).then_some(name)
            }
            (Type::Int(_), _) => typedefs(header, ty)
                .filter(|name| {
                    has_rule(name)
                        || last_word(name).ends_with("handle") && self.spelled.contains(name)
                })
                .last(),
            (Type::Named(name), _) if self.rules.format != Format::One => {
                let [only] = &header.record(ty)?.fields[..] else { return None };
                let is_number =
                    header.integer(&only.ty).is_some() || header.pointee(&only.ty).is_some();
                let says_so = has_word(&only.name, "handle") || last_word(name) == "handle";
                (is_number && says_so).then_some(name)
            }
            _ => None,
        }
    }

    pub fn of(&self, header: &'a Header, ty: &'a Type) -> Option<&DraftedHandle<'a>> {
        self.all.get(self.identity(header, ty)?)
    }

    pub fn all(&self) -> impl Iterator<Item = &DraftedHandle<'a>> {
        self.all.values()
    }

    pub fn is_key(&self, c_name: &str) -> bool {
        self.all().any(|handle| handle.key == c_name)
    }

    /// Whether a function that makes this handle can be trusted to give it away. With several kinds
    /// of owned handle, freeing one may end another that it was never passed with.
    pub fn is_plainly_owned(&self, handle: &DraftedHandle) -> bool {
        let is_alone = self.all().filter(|other| other.destructor.is_some()).count() == 1;
        is_alone && handle.destructor.is_some_and(|function| is_named_after(function, handle.key))
    }
}

impl DraftedHandle<'_> {
    /// Whether it can be gone before the session is.
    pub fn can_end(&self) -> bool {
        self.destructor.is_some() || self.is_borrowed
    }

    pub fn entry(&self) -> DraftTable {
        let mut entry = DraftTable::new("types", self.key);
        match self.destructor {
            Some(function) => entry.guess("destructor", function, "from its name"),
            None if self.is_borrowed => {
                entry.guess("borrowed", true, "it lives as long as the handle that gives it")
            }
            None => {
                entry.guess("shared", true, "nothing frees it, so it lives as long as the session")
            }
        }
        entry
    }
}

/// The complete structs of which some function gives a pointer, and another frees one.
fn managed<'a>(functions: &[Newest<'a>]) -> BTreeSet<&'a str> {
    let pointed_to = |header: &'a Header, ty: &'a Type| {
        let (to, _) = header.pointee(ty)?;
        header.record(to).and(to.names().pop())
    };
    let given: BTreeSet<_> = (functions.iter())
        .flat_map(|newest| newest.results().filter_map(|ty| pointed_to(newest.header, ty)))
        .collect();
    let freed = functions.iter().filter_map(|Newest { name, header, function }| {
        let [only] = &function.params[..] else { return None };
        pointed_to(header, &only.ty)
            .filter(|_| has_word(name, FREEING) && Verb::of(name) == Verb::Frees)
    });
    freed.filter(|name| given.contains(name)).collect()
}

/// Whether a function's name has only the library's prefix, a verb and words of the type's name.
/// Those may be shortened, as `ctx` is.
fn is_named_after(function: &str, handle: &str) -> bool {
    let handle = handle.to_lowercase();
    words(function).iter().skip(1).all(|word| {
        let (stem, mut letters) = (word.trim_end_matches(char::is_numeric), handle.chars());
        is_among(stem, FREEING)
            || stem == "v"
            || stem.chars().all(|letter| letters.any(|own| own == letter))
    })
}
