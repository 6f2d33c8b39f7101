//! The one error type of every generated crate.

use std::fmt;

use crate::ErrorKind;

/// Why loading a library or calling one of its functions failed.
///
/// `Debug` prints the kind and the message of `Display`, since that is what a user sees when `main` returns
/// an error. With `serde` it is a struct of `kind`, `message`, `function`, `status` and `vendor_message`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    function: Option<&'static str>,
    status: Option<i64>,
    vendor_message: Option<String>,
}

impl Error {
    /// An error of a program's own, such as one for a fake to give.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            message,
            function: None,
            status: None,
            vendor_message: None,
        }))
    }

    pub(crate) fn in_function(mut self, function: &'static str) -> Self {
        self.0.function = Some(function);
        self
    }

    pub(crate) fn with_status(mut self, status: i64, vendor_message: Option<String>) -> Self {
        self.0.status = Some(status);
        self.0.vendor_message = vendor_message;
        self
    }

    pub(crate) fn explained(mut self, kind: ErrorKind, message: String) -> Self {
        (self.0.kind, self.0.message) = (kind, message);
        self
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether the device does not support the call: [`ErrorKind::NotSupported`].
    pub fn is_not_supported(&self) -> bool {
        self.kind() == ErrorKind::NotSupported
    }

    /// The C function that failed or was refused.
    pub fn function(&self) -> Option<&'static str> {
        self.0.function
    }

    /// The status that the C function returned.
    pub fn status(&self) -> Option<i64> {
        self.0.status
    }

    /// The library's own text for that status.
    pub fn vendor_message(&self) -> Option<&str> {
        self.0.vendor_message.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(function) = self.function() {
            write!(f, "{function}: ")?;
        }
        f.write_str(&self.0.message)?;
        match self.vendor_message() {
            Some(text) => write!(f, " ({text})"),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

#[cfg(feature = "serde")]
mod with_serde {
    use std::collections::BTreeSet;
    use std::sync::Mutex;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Details, Error};
    use crate::ErrorKind;
    use crate::safe::lock;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Error")]
    struct Fields {
        kind: ErrorKind,
        message: String,
        function: Option<String>,
        status: Option<i64>,
        vendor_message: Option<String>,
    }

    impl Serialize for Error {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Details { kind, message, function, status, vendor_message } = *self.0.clone();
            let function = function.map(String::from);
            Fields { kind, message, function, status, vendor_message }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Error {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Fields { kind, message, function, status, vendor_message } =
                Fields::deserialize(deserializer)?;
            let function = function.map(interned);
            Ok(Self(Box::new(Details { kind, message, function, status, vendor_message })))
        }
    }

    /// `Error::function` gives a `'static` name, so each distinct one is kept for ever.
    fn interned(name: String) -> &'static str {
        static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let mut names = lock(&NAMES);
        names.get(&*name).copied().unwrap_or_else(|| {
            let name = &*name.leak();
            names.insert(name);
            name
        })
    }
}
