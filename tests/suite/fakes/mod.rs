//! The fakes, their recordings, and the replay of those.

mod adl_and_smctrl;
mod amd_smi;
mod completeness;
mod faults;
mod files;
mod other_headers;
mod outside;
mod rdc;
pub mod replay;
mod rocm_smi;

use std::fmt::Debug;
use std::time::Duration;

use ::rocm_smi::{Error, ErrorKind};

type Outcome = Result<(), Error>;

/// Only a test that has failed waits this long.
const MINUTE: Duration = Duration::from_secs(60);

#[track_caller]
fn assert_fails<T: Debug>(outcome: Result<T, Error>, kind: ErrorKind, text: &str) {
    let error = outcome.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(text), "{error:?}");
}
