//! What the verb in a function's name says that it does.

use super::words::{is_among, last_word, words};

/// The verbs of a destructor, the surest first.
pub const FREEING: &str = "destroy free close release delete finalize finish dispose unref dealloc deallocate unload deinitialize";
/// The verbs of the function that ends a library.
pub const ENDING: &str = "shutdown shut deinit deinitialize uninit finalize terminate cleanup fini";
/// The verbs of the function that starts one.
pub const STARTING: &str = "init initialize";
/// Other verbs after which something is gone.
const REMOVING: &str = "remove unmap unregister deregister detach disconnect teardown \
    end kill abort exit put unbind unplug unlock dereg realloc recycle del drop discard done decref dtor tear";
const MAKING: &str = "alloc allocate connect create dup duplicate clone init initialize make new \
    open prepare load import";
const READING: &str = "query read is has enum enumerate list count fetch retrieve find lookup peek";
const CHANGING: &str = "write apply update configure modify enable disable clear reset activate \
    select send store add register assign change adjust tune";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Reads,
    Changes,
    Makes,
    /// It frees, removes or ends something.
    Frees,
    Unknown,
}

impl Verb {
    pub fn of(function: &str) -> Self {
        let words = words(function);
        let has = |list| words.iter().any(|word| is_among(word, list));
        // `set` before another verb is a noun, as in `EventSetCreate`.
        let is_before_verb = |index: usize| {
            let next = words.get(index + 1).map_or("", |next| next);
            [FREEING, MAKING, "get set wait"].iter().any(|list| is_among(next, list))
        };
        let plain = words.iter().enumerate().find_map(|(index, word)| match &**word {
            "get" => Some(Self::Reads),
            "set" if !is_before_verb(index) => Some(Self::Changes),
            _ => None,
        });
        let frees = [FREEING, ENDING, REMOVING].into_iter().any(has)
            || words.iter().any(|word| is_joined_to_freeing(word))
            || words.windows(2).any(|pair| pair == ["clean", "up"])
            || resets_everything(function);
        match plain {
            _ if frees && (plain.is_none() || has("and destroy")) => Self::Frees,
            Some(verb) => verb,
            None if has(MAKING) => Self::Makes,
            None if has(CHANGING) => Self::Changes,
            None if has(READING) => Self::Reads,
            None => Self::Unknown,
        }
    }
}

/// Whether a word is a verb that frees joined to another, as `freedev` and `devfree` are.
fn is_joined_to_freeing(word: &str) -> bool {
    "free close destroy finish release delete".split(' ').any(|verb| {
        // A short ending makes another word, such as `freeze` or `closed`.
        word.split_once(verb).is_some_and(|(_, rest)| rest.is_empty() || rest.len() > 2)
    })
}

/// Whether it resets a whole device or context, and not one of its settings.
fn resets_everything(function: &str) -> bool {
    const WHOLE: &str = "device dev gpu context ctx driver system";
    let is_reset = |word: &str| is_among(word, "reset reload restart");
    let (words, last) = (words(function), last_word(function));
    words.windows(2).any(|pair| {
        is_reset(&pair[0]) && is_among(&pair[1], WHOLE) && pair[1] == last
            || is_among(&pair[0], WHOLE)
                && is_reset(&pair[1])
                && is_among(&last, &format!("{} ext", pair[1]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_noun_that_looks_like_a_verb_is_passed_over() {
        let expected = [
            (
                Verb::Reads,
                "acme_get_free_memory acmeGetTopologySet acme_mem_free_get acmeQueryState",
            ),
            (Verb::Changes, "acme_read_limit_set acmeSetQueryMode acmeDeviceResetClocks"),
            (Verb::Makes, "acmeEventSetCreate acme_open"),
            (Verb::Frees, "acmeEventSetFree acmeRemoveGpu_v2 acme_shut_down acmeDeviceReset"),
            (Verb::Frees, "ACfinish acme_freedev acme_devfree acme_dev_tear_down"),
            (Verb::Unknown, "acmeEventSetWait"),
        ];
        for (verb, names) in expected {
            names.split(' ').for_each(|name| assert_eq!(Verb::of(name), verb, "{name}"));
        }
    }
}
