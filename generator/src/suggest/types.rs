//! The entries of the types that a drafted function reaches, where they have none.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::draft::{DraftTable, Question, key};
use super::fields::{FieldDrafter, StructDraft, StructUse};
use super::handles::{DraftedHandle, Handles, Newest, newest_functions};
use super::unions;
use crate::hints::numbers::{Measures, measures};
use crate::hints::remark::Remark;
use crate::hints::verb::Verb;
use crate::hints::words::{has_word, is_among, last_word, shared_prefix};
use crate::model::{Enum, Header, Type, TypeKind};
use crate::names::matches;
use crate::pipeline::{Input, Plan};
use crate::plan::safe::{default_name, reserved_types};
use crate::rules::{Api, Direction};

pub struct TypeDrafter<'a> {
    input: &'a Input,
    pub handles: Handles<'a>,
    /// The types that existing wrappers reach. A new rule for one of these could change the API.
    in_use: BTreeSet<&'a str>,
    /// Free names for the types whose default name is taken.
    names: BTreeMap<&'a str, String>,
    uses: BTreeMap<&'a str, StructUse<'a>>,
    structs: RefCell<BTreeMap<&'a str, Rc<StructDraft<'a>>>>,
}

/// What one parameter or result needs of its types.
#[derive(Default)]
pub struct TypeNeeds<'d, 'a> {
    pub entries: Vec<DraftTable>,
    pub questions: Vec<Question>,
    /// The handles that it is, or holds.
    pub handles: Vec<&'d DraftedHandle<'a>>,
}

impl<'a> TypeDrafter<'a> {
    pub fn new(input: &'a Input, plan: &Plan) -> Self {
        let functions = newest_functions(input);
        let is_wrapped = |newest: &&Newest| {
            let rule = input.rules.functions.get(newest.name);
            rule.is_some_and(|rule| rule.name().is_some() || rule.hand_written().is_some())
        };
        let in_use = (functions.iter().filter(is_wrapped))
            .flat_map(|newest| newest.header.reached_from(newest.function.parts()));
        let mut drafter = Self {
            input,
            handles: Handles::find(input),
            in_use: in_use.collect(),
            names: [].into(),
            uses: struct_uses(&functions),
            structs: RefCell::default(),
        };
        drafter.names = drafter.free_names(plan);
        drafter
    }

    fn free_names(&self, plan: &Plan) -> BTreeMap<&'a str, String> {
        let Some(safe) = &plan.safe else { return [].into() };
        let own = [&safe.api.session.name]
            .into_iter()
            .chain(safe.api.device.iter().map(|device| &device.name));
        let ruled = self.input.rules.types.values().filter_map(|rule| rule.name.peek());
        let used = own.chain(ruled).chain(safe.types.iter().map(|ty| &ty.name)).map(|name| &**name);
        let mut taken: BTreeSet<String> = used.map(String::from).collect();
        taken.extend(reserved_types().map(String::from));
        let header = &self.input.history.headers[self.input.history.releases.newest()];
        let has_a_type = |name: &&String| match header.types[*name].kind {
            _ if self.input.rules.for_type(name).is_some_and(|rule| rule.name.is_set()) => false,
            TypeKind::Alias(_) | TypeKind::Incomplete => self.handles.is_key(name),
            _ => true,
        };
        let mut names = BTreeMap::new();
        // Handles first, since a struct with a similar name is often only what one points to.
        let mut all: Vec<_> = header
            .types
            .keys()
            .filter(|c_name| !self.in_use.contains(&***c_name))
            .filter(has_a_type)
            .collect();
        all.sort_by_cached_key(|c_name| !self.handles.is_key(c_name));
        for name in all {
            let (default, whole) = (default_name(&safe.api.prefix, name), default_name("", name));
            let as_handle = self.handles.is_key(name).then(|| format!("{whole}Handle"));
            let free = [default.clone(), whole.clone()]
                .into_iter()
                .chain(as_handle)
                .chain((2..).map(|number| format!("{whole}{number}")))
                .find(|choice| taken.insert(choice.clone()));
            names.extend(free.filter(|choice| *choice != default).map(|choice| (&**name, choice)));
        }
        names
    }

    /// The entries of all handles.
    pub fn handle_entries(&self) -> Vec<DraftTable> {
        let by_key: BTreeMap<_, _> =
            self.handles.all().map(|handle| (handle.key, handle)).collect();
        by_key.into_iter().map(|(key, handle)| self.named(key, handle.entry())).collect()
    }

    fn named(&self, c_name: &str, mut entry: DraftTable) -> DraftTable {
        if let Some(free) = self.names.get(c_name) {
            entry.guess("name", &**free, "its usual name is taken");
        }
        entry
    }

    /// The draft for `ty`, if that is a struct and no handle. It is made from its newest release.
    pub fn of_struct(&self, header: &'a Header, ty: &'a Type) -> Option<Rc<StructDraft<'a>>> {
        header
            .record(ty)
            .filter(|record| !record.is_union && self.handles.of(header, ty).is_none())?;
        let (resolved, rules) = (header.resolve(ty), &self.input.rules);
        let owner = resolved.names().pop()?;
        let mut headers = self.input.history.headers.iter().rev();
        let (header, record) =
            headers.find_map(|header| Some((header, header.record(resolved)?)))?;
        let usage = self.uses.get(owner).copied().unwrap_or_default();
        let drafter = FieldDrafter { rules, handles: &self.handles, header, owner, record, usage };
        Some(
            self.structs
                .borrow_mut()
                .entry(owner)
                .or_insert_with(|| Rc::new(drafter.draft()))
                .clone(),
        )
    }

    /// What a value of type `ty` needs if it goes this way.
    pub fn needs(
        &self,
        header: &'a Header,
        ty: &'a Type,
        direction: Direction,
    ) -> TypeNeeds<'_, 'a> {
        let (mut needs, mut pending, mut seen) = (TypeNeeds::default(), vec![ty], BTreeSet::new());
        while let Some(ty) = pending.pop() {
            if let Some(handle) = self.handles.of(header, ty) {
                needs.entries.extend(self.if_wanted(handle.key, handle.entry()));
                needs.handles.push(handle);
                continue;
            }
            let resolved = header.resolve(ty);
            let Type::Named(c_name) = resolved else {
                pending.extend(resolved.parts());
                continue;
            };
            if !seen.insert(c_name) {
                continue;
            }
            let mut entry = DraftTable::new("types", c_name);
            if let Some(draft) = self.of_struct(header, ty) {
                entry = draft.entry.clone();
                pending.extend(&draft.shown);
                let is_reviewed =
                    self.in_use.contains(&**c_name) && self.input.rules.for_type(c_name).is_some();
                let as_input = draft.input_questions.iter().filter(|_| direction != Direction::Out);
                let as_result = draft
                    .result_questions
                    .iter()
                    .filter(|_| direction != Direction::In && !is_reviewed);
                let always =
                    draft.questions.iter().filter(|_| !is_reviewed || direction != Direction::Out);
                needs.questions.extend(always.chain(as_result).chain(as_input).cloned());
            } else if let Some(definition) = header.enum_named(c_name) {
                let prefix = shared_prefix(definition.variants.iter().map(|variant| &variant.name));
                if !prefix.is_empty() {
                    entry.set("prefix", prefix);
                }
                if let Some(last) = sentinel(definition, self.input.rules.api.as_ref()) {
                    let setting = format!("variants.{}.skip", key(last));
                    entry.guess(setting, "It only counts the others.", "from its name and place");
                }
            } else if let Some(member) =
                header.record(ty).and_then(|union| unions::plain_member(header, union))
            {
                entry.set("member", &*member.name);
                let text = format!(
                    "Can the union `{c_name}` always be taken for its member `{}`, with any value?",
                    member.name
                );
                let is_plain =
                    header.record(ty).is_some_and(|union| unions::is_one_number(header, union));
                let is_open = !is_plain && !self.in_use.contains(&**c_name);
                needs.questions.extend(is_open.then(|| Question::other(text)));
            }
            needs.entries.extend(self.if_wanted(c_name, entry));
        }
        needs
    }

    fn if_wanted(&self, c_name: &str, entry: DraftTable) -> Option<DraftTable> {
        let rules = &self.input.rules;
        let is_open = rules.for_type(c_name).is_none()
            && rules.library.status.as_deref() != Some(c_name)
            && !self.in_use.contains(c_name);
        Some(self.named(c_name, entry)).filter(|entry| is_open && !entry.lines.is_empty())
    }
}

/// A last value such as `KIND_COUNT`. A library that indexes a table with the enum would read past its end.
fn sentinel<'e>(definition: &'e Enum, api: Option<&Api>) -> Option<&'e str> {
    let [others @ .., before, last] = &definition.variants[..] else { return None };
    let has_minimum =
        others.iter().chain([before]).any(|other| has_word(&other.name, "min minimum"));
    let is_named_so = is_among(&last_word(&last.name), "count num last end sentinel")
        || last_word(&last.name) == "max" && !has_minimum;
    let is_marker =
        api.iter().flat_map(|api| &api.markers).any(|marker| matches(marker, &last.name));
    (is_named_so && !is_marker && last.value == before.value + 1).then_some(&*last.name)
}

fn struct_uses<'a>(functions: &[Newest<'a>]) -> BTreeMap<&'a str, StructUse<'a>> {
    let mut uses: BTreeMap<_, StructUse> = BTreeMap::new();
    for &Newest { name, header, function } in functions {
        let is_getter = Verb::of(name) == Verb::Reads;
        let lengths = function.params.iter().filter(|param| {
            measures(header, &param.name, &param.ty, &Remark::default()) == Measures::Likely
        });
        // With a count that C cannot change, the caller must have chosen the elements.
        let has_fixed_count =
            Vec::from_iter(lengths.map(|param| header.pointee(&param.ty).is_none())) == [true];
        let outer_tag =
            function.params.iter().filter(|param| has_word(&param.name, "type kind")).find_map(
                |param| {
                    let (to, _) = header.pointee(&param.ty)?;
                    matches!(header.kind_of(to), Some(TypeKind::Enum(_))).then_some(to)
                },
            );
        for param in &function.params {
            let Some((to @ Type::Named(owner), false)) = header.pointee(&param.ty) else {
                continue;
            };
            if header.record(to).is_some() && is_getter {
                let usage = uses.entry(&**owner).or_default();
                usage.is_query |=
                    has_fixed_count || Remark::of_param(function, param).says_partly_read();
                usage.outer_tag = usage.outer_tag.or(outer_tag);
            }
        }
    }
    uses
}
