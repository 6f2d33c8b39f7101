//! Binds a function that a macro hides, where the rules ask for it. Libraries such as curses have
//! a macro and a function of one name that do the same, which a header cannot show.

use crate::model::Header;
use crate::rules::{Format, Rules};

/// A rule file of format 1 asks for all of them, since they were bound when it was written.
pub fn restore(rules: &Rules, header: &mut Header) {
    for (name, function) in std::mem::take(&mut header.hidden_functions) {
        if rules.format == Format::One || rules.functions.contains_key(&name) {
            let reason =
                "only its macro, which stands for something else; the method calls the function";
            header.left_out.insert(name.clone(), reason.into());
            header.functions.insert(name, function);
        }
    }
}
