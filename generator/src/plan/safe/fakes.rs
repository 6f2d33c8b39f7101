//! What a safe crate's fake can answer, and on which types.

/// A method that a fake can answer.
#[derive(Clone)]
pub struct Answer {
    pub receiver: String,
    pub method: String,
    pub is_public: bool,
    pub is_unsafe: bool,
    pub inputs: Vec<AnswerInput>,
    /// The type that a successful answer has, as Rust writes it.
    pub result: String,
    pub seam: Seam,
}

#[derive(Clone)]
pub struct AnswerInput {
    pub name: String,
    /// As the answering closure gets it.
    pub ty: String,
    pub recording: Recording,
}

/// How a recording holds an input.
#[derive(Clone)]
pub enum Recording {
    AsItIs,
    /// As this owned type.
    As(String),
    /// As the type and number of a hand-written handle.
    ByName,
    /// It differs from run to run, or is secret.
    Ignored,
    /// It is a closure, which a replay could not call.
    Impossible,
}

/// Where a call leaves a method's code for the fake.
#[derive(Clone, Copy, PartialEq)]
pub enum Seam {
    /// Before the corrections, which are for the faults of the real library.
    Outermost,
    /// Below the hand-written methods around the call, which keep the state of a hand-written handle.
    Innermost,
    HandWritten,
}

/// A type whose methods a fake answers, or that a recording can hold.
pub struct FakeType {
    pub name: String,
    pub role: FakeRole,
    pub is_public: bool,
}

pub enum FakeRole {
    Session,
    Device,
    Handle {
        has_resource: bool,
    },
    /// This method of its own gives its number.
    HandWritten {
        accessor: String,
    },
}

pub struct FakePlan {
    pub types: Vec<FakeType>,
    pub answers: Vec<Answer>,
}

impl FakePlan {
    pub fn answer(&self, receiver: &str, method: &str) -> Option<&Answer> {
        self.answers.iter().find(|answer| answer.receiver == receiver && answer.method == method)
    }
}
