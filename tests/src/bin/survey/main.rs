//! Calls the wrappers of `rocm-smi`, and prints each result as JSON.
//!
//! `survey DEVICE` calls the getters. With a second argument it calls everything else too.

/// Prints a call as it is written, and its result.
macro_rules! show {
    ($($call:expr),* $(,)?) => {{
        $($crate::print(stringify!($call), $call);)*
    }};
}

mod getters;
mod others;

use std::env;

use rocm_smi::{Error, RocmSmi};
use serde::Serialize;

fn print(call: &str, result: Result<impl Serialize, Error>) {
    let result = match result {
        Ok(value) => serde_json::to_value(value).expect("the types are plain data"),
        Err(error) => format!("error: {:?}", error.kind()).into(),
    };
    println!("{} => {result}", call.split_whitespace().collect::<Vec<_>>().join(" "));
}

fn main() -> Result<(), Error> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let index = arguments[0].parse().expect("the first argument is 0 or 1");
    {
        let smi = RocmSmi::init()?;
        print("release", Ok(smi.release()));
        let (gpu, other) = (smi.device(index)?, smi.device(1 - index)?);
        getters::all(&smi, &gpu, &other);
        if arguments.len() > 1 {
            others::all(&smi, &gpu);
        }
    }
    print("the end", Ok(()));
    Ok(())
}
