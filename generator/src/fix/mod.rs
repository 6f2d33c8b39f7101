//! Applies the rules that correct declarations, before the releases are merged.

pub mod enums;
pub mod families;
pub mod hidden;
mod rename;
mod retype;
pub mod typedefs;

use crate::model::Header;
use crate::problem::Problems;
use crate::rules::Rules;

pub fn apply(rules: &Rules, headers: &mut [Header]) -> Result<(), Problems> {
    let mut problems = Problems::default();
    for (release, header) in headers.iter_mut().enumerate() {
        retype::apply(rules, release, header, &mut problems);
        enums::apply(rules, header);
        rename::apply(rules, release, header, &mut problems);
    }
    problems.or(())
}
