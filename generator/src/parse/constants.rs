//! Has the compiler give each macro and constant variable its type and value.

mod questions;
mod values;

use std::collections::{BTreeMap, HashMap};

use super::evaluator::Evaluator;
use crate::model::{Constant, Doc, Header, Literal, Type, TypeKind};
pub use questions::NO_EXPRESSION;
use values::{Expansion, ValueReader};

/// A name that may turn out to be a constant.
pub struct Candidate {
    pub doc: Doc,
    /// The type of a variable that is a struct or an array, or why it has none.
    pub declared: Option<Result<Type, String>>,
}

pub struct Candidates {
    pub by_name: BTreeMap<String, Candidate>,
    /// The model's name for each tag, by the way that C spells its type.
    pub tag_spellings: HashMap<String, String>,
    /// Whether there is a type whose size clang and gcc disagree on.
    pub has_disputed_layouts: bool,
}

impl Candidate {
    pub fn new(doc: Doc) -> Self {
        Self { doc, declared: None }
    }
}

/// Adds each candidate to `header`: as a constant, as another name for a function, or as left out.
pub fn add_all(evaluator: &Evaluator, header: &mut Header, candidates: Candidates) -> Option<()> {
    let expansions = questions::ask(evaluator, &ValueReader { header, candidates: &candidates })?;
    let (declared, enums) = (header.functions.clone(), header.enums_by_variant());
    for ((name, Candidate { doc, .. }), expansion) in candidates.by_name.into_iter().zip(expansions)
    {
        if enums.get(&name).is_some_and(|owner| renumber(header, owner, &name, &expansion)) {
            continue;
        }
        let reason = match expansion {
            Ok(Expansion::Constant(ty, value)) => {
                header.constants.insert(name, Constant { ty, value, doc });
                continue;
            }
            Ok(Expansion::FromSize { ty, value, measured }) => {
                header.sizes_in_constants.insert(name.clone(), measured);
                header.constants.insert(name, Constant { ty, value, doc });
                continue;
            }
            Ok(Expansion::Function(target)) => match declared.get(&target) {
                Some(function) => {
                    header.functions.insert(name, function.clone());
                    continue;
                }
                None => {
                    header.functions.remove(&name);
                    "it names a function that is not bound".into()
                }
            },
            Err(_) if header.types.contains_key(&name) => {
                "only its macro; the type of this name is bound as it is declared".into()
            }
            Err(reason) => reason,
        };
        header.left_out.entry(name).or_insert(reason);
    }
    Some(())
}

/// Gives a value of the enum `owner` the number of the macro that hides it, which is what C programs
/// get. If the macro is no number that the enum can hold, this removes the value and returns false.
fn renumber(
    header: &mut Header,
    owner: &str,
    name: &str,
    expansion: &Result<Expansion, String>,
) -> bool {
    let number = match expansion {
        Ok(
            Expansion::Constant(ty, Literal::Int(number))
            | Expansion::FromSize { ty, value: Literal::Int(number), .. },
        ) => header.integer(ty).map(|_| *number),
        _ => None,
    };
    let Some(TypeKind::Enum(definition)) =
        header.types.get_mut(owner).map(|definition| &mut definition.kind)
    else {
        return false;
    };
    let number = number.filter(|number| definition.repr.holds(*number));
    definition.variants.retain_mut(|variant| {
        variant.name != name || number.inspect(|number| variant.value = *number).is_some()
    });
    number.is_some()
}
