//! Calls the wrappers of `rocm-smi` or `amd-smi`, and prints each result as JSON.
//!
//! `survey LIB DEVICE` calls the getters. With a third argument it calls everything else too.
//! `SURVEY_RECORD` names a file to record the calls in, and `SURVEY_REPLAY` one to use in place of
//! the library. With either, errors are printed in full.

/// Prints a call as it is written, and its result.
macro_rules! show {
    ($($call:expr),* $(,)?) => {{
        $($crate::print(stringify!($call), $call);)*
    }};
}

/// Runs `$survey` with a session of the library, or of the recording that is to be replayed.
macro_rules! with_session {
    ($library:ident::$session:ident, $survey:expr) => {{
        use $library::fake::{Fake, Recorder};
        match ["SURVEY_RECORD", "SURVEY_REPLAY"].map(std::env::var_os) {
            [_, Some(file)] => $survey($session::from_fake(&Fake::load(file)?)),
            [Some(file), _] => {
                let recorder = Recorder::new();
                $survey(recorder.record(&$session::init()?)).and_then(|()| recorder.save(file))
            }
            _ => $survey($session::init()?),
        }
    }};
}

mod amd;
mod rocm;

use std::env;

use rocm_smi::Error;
use serde::Serialize;

fn print(call: &str, result: Result<impl Serialize, Error>) {
    let result = match result {
        Ok(value) => serde_json::to_value(value).expect("the types are plain data"),
        Err(error)
            if env::vars_os()
                .any(|(name, _)| name == "SURVEY_RECORD" || name == "SURVEY_REPLAY") =>
        {
            format!("error: {error:?} {:?}", error.status()).into()
        }
        Err(error) => format!("error: {:?}", error.kind()).into(),
    };
    // Printing a hostile library's megabyte of text would take valgrind minutes.
    let result =
        result.as_str().map(str::len).filter(|length| *length > 4096).map_or(result, Into::into);
    println!("{} => {result}", call.split_whitespace().collect::<Vec<_>>().join(" "));
}

fn main() -> Result<(), Error> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let index = arguments[1].parse().expect("the second argument is 0 or 1");
    let survey = if arguments[0] == "amdsmi" { amd::survey } else { rocm::survey };
    survey(index, arguments.len() > 2)?;
    print("the end", Ok(()));
    Ok(())
}
