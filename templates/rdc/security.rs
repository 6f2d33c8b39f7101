//! How a connection to a daemon is protected.

use std::path::Path;
use std::{fmt, fs};

use bindsmith_runtime::safe::error;

use crate::{Error, ErrorKind};

/// How a connection to a daemon is protected.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Security {
    /// Mutual TLS, which a daemon requires by default.
    Tls(TlsIdentity),
    /// No encryption and no authentication.
    Plaintext,
}

/// A client's certificate and key, and the root certificate that verifies the daemon.
#[derive(Clone, PartialEq, Eq)]
pub struct TlsIdentity([String; 3]);

const PARTS: [&str; 3] = ["root certificate", "client certificate", "client key"];

fn invalid(message: String) -> Error {
    error(ErrorKind::InvalidArgument, "rdc_connect", message)
}

impl TlsIdentity {
    /// Creates an identity from three strings in PEM format.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if a string lacks the lines that begin and end PEM text.
    pub fn from_pem(root: &str, certificate: &str, key: &str) -> Result<Self, Error> {
        let texts = [root, certificate, key];
        let is_pem = |text: &str| text.contains("-----BEGIN ") && text.contains("-----END ");
        match texts.iter().position(|text| !is_pem(text)) {
            Some(index) => Err(invalid(format!("the {} is not PEM text", PARTS[index]))),
            None => Ok(Self(texts.map(String::from))),
        }
    }

    /// Reads an identity from three files in PEM format.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if a file cannot be read, or is not PEM text.
    pub fn from_files(
        root: impl AsRef<Path>,
        certificate: impl AsRef<Path>,
        key: impl AsRef<Path>,
    ) -> Result<Self, Error> {
        let read = |index: usize, path: &Path| {
            fs::read_to_string(path).map_err(|reason| {
                invalid(format!("cannot read the {} {}: {reason}", PARTS[index], path.display()))
            })
        };
        Self::from_pem(
            &read(0, root.as_ref())?,
            &read(1, certificate.as_ref())?,
            &read(2, key.as_ref())?,
        )
    }

    pub(super) fn parts(&self) -> [&str; 3] {
        self.0.each_ref().map(String::as_str)
    }
}

/// Omits the contents, since they include a private key.
impl fmt::Debug for TlsIdentity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TlsIdentity").finish_non_exhaustive()
    }
}
