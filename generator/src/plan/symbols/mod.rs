//! Decides through which symbols each function is called, and in which releases a call is right.

mod candidates;
mod reach;
mod signature;

pub use candidates::{Candidate, Export, candidates, changes_abi, declaration};
pub use reach::{Reach, Trust};
pub use signature::{Signature, exact_signature, signature_for_any};
