use std::ffi::{CStr, c_char};
use std::{env, fs};

use rocm_rdc::{ErrorKind, Rdc, Security, TlsIdentity};

use crate::{DAEMON, Outcome, assert_fails, embedded, remote};

const PEM: &str = "-----BEGIN TEST-----\nAAAA\n-----END TEST-----\n";

/// Each start closes the previous session's back end, and the double aborts if that unloads it.
pub fn embedded_and_remote_sessions_live_side_by_side() -> Outcome {
    let sessions = [embedded()?, remote()?, embedded()?, remote()?];
    for session in &sessions {
        assert_eq!(session.gpus()?, [0, 1]);
        assert_eq!(session.gpu_name(1)?, "Simulated Desktop B");
        assert!(session.gpu_name(2).is_err());
    }
    assert_eq!(sessions.each_ref().map(|session| session.is_remote()), [false, true, false, true]);
    let group = sessions[0].create_gpu_group("mine", &[0])?;
    assert_eq!(sessions[2].gpu_groups()?, []);
    drop(sessions);
    assert_eq!(group.info()?.gpus, [0]);
    Ok(())
}

fn last_security() -> String {
    // SAFETY: the double has this variable, which is a C string once a connection has been made.
    unsafe {
        let file = env::var_os("BINDSMITH_RDC_LIBRARY").unwrap();
        let double = libloading::Library::new(file).unwrap();
        let text = double.get::<*const *const c_char>(b"rdc_double_security").unwrap();
        CStr::from_ptr(**text).to_str().unwrap().into()
    }
}

pub fn security_is_never_downgraded() -> Outcome {
    let (rdc, folder) = (Rdc::init()?, tempfile::tempdir().unwrap());
    let (good, absent) = (folder.path().join("good.pem"), folder.path().join("absent.pem"));
    fs::write(&good, PEM).unwrap();
    let invalid = ErrorKind::InvalidArgument;
    assert_fails(TlsIdentity::from_files(&good, &absent, &good), invalid, "client certificate");
    assert_fails(TlsIdentity::from_pem(PEM, PEM, ""), invalid, "the client key is not PEM");

    let tls = Security::Tls(TlsIdentity::from_files(&good, &good, &good)?);
    assert!(!format!("{tls:?}").contains("AAAA"));
    for (security, expected) in [(tls, "tls"), (Security::Plaintext, "plaintext")] {
        rdc.connect(DAEMON, &security)?;
        assert_eq!(last_security(), expected);
        let closed = rdc.connect("127.0.0.1:0", &security);
        assert_fails(closed, ErrorKind::Connection, "no daemon answers at 127.0.0.1:0");
    }
    Ok(())
}
