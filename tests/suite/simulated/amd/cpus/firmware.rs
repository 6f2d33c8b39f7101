//! The firmware of the simulated CPUs, which a test plays through `doubles/fake-hsmp.c`.

use std::fmt::Debug;
use std::fs;

use amd_smi::{AmdSmi, Error};
use simulated_gpu::Machine;

use crate::simulated::Case;

const LOG: &str = "/dev/shm/hsmp-log";
const GET_PROTOCOL: u32 = 0x03;

/// A kind of CPU.
pub struct Model {
    family: u32,
    model: u32,
    protocol: u32,
}

pub const TRENTO: Model = Model { family: 0x19, model: 0x30, protocol: 4 };
pub const GENOA: Model = Model { family: 0x19, model: 0x11, protocol: 5 };
pub const MI300A: Model = Model { family: 0x19, model: 0x90, protocol: 6 };
pub const NEWEST: Model = Model { family: 0x1a, model: 0x50, protocol: 7 };

/// One command, as the driver got it.
#[derive(Debug, PartialEq)]
pub struct Sent {
    pub command: u32,
    pub socket: u32,
    pub argument: u32,
}

/// Runs `body` on a machine with two CPUs, and with the GPUs of `node`.
pub fn on(case: Case, node: &str, body: impl FnOnce()) {
    let machine = || Machine::new(node).unwrap().with_two_cpus().unwrap();
    case.on_custom_machine_with_preloaded(machine, "fake-hsmp.c", body);
}

impl Model {
    /// Makes the machine's CPUs of this kind, from the library's next start on.
    pub fn install(&self) {
        let Self { family, model, protocol } = self;
        let identity = (family - 0xf) << 20 | (model >> 4) << 16 | 0xf << 8 | (model & 0xf) << 4;
        fs::write("/dev/shm/hsmp-cpuid", identity.to_string()).unwrap();
        fs::write("/dev/hsmp", "").unwrap();
        answer(GET_PROTOCOL, &[*protocol]);
    }

    pub fn start(&self) -> AmdSmi {
        self.install();
        AmdSmi::init_cpus_only().unwrap()
    }
}

pub fn answer(command: u32, words: &[u32]) {
    let words: String = words.iter().map(|word| format!(" {word}")).collect();
    fs::write(format!("/dev/shm/hsmp-{command}"), format!("0{words}")).unwrap();
}

pub fn refuse(command: u32, errno: i32) {
    fs::write(format!("/dev/shm/hsmp-{command}"), errno.to_string()).unwrap();
}

/// The commands that `work` sends.
pub fn sent_by(work: impl FnOnce()) -> Vec<Sent> {
    fs::write(LOG, "").unwrap();
    work();
    let parse = |line: &str| {
        let numbers: Vec<u32> = line.split(' ').map(|number| number.parse().unwrap()).collect();
        Sent { command: numbers[0], socket: numbers[1], argument: numbers[2] }
    };
    fs::read_to_string(LOG).unwrap().lines().map(parse).collect()
}

/// The mailbox of the CPU in this socket.
#[derive(Clone, Copy)]
pub struct Mailbox(pub u32);

impl Mailbox {
    /// Asserts that `call` sends this mailbox one command with this argument, and gives what it
    /// makes of the answer `words`.
    #[track_caller]
    pub fn exchange<T: Debug>(
        self,
        command: u32,
        argument: u32,
        words: &[u32],
        call: impl FnOnce() -> Result<T, Error>,
    ) -> T {
        answer(command, words);
        let mut outcome = None;
        let sent = sent_by(|| outcome = Some(call()));
        assert_eq!(sent, [Sent { command, socket: self.0, argument }], "{outcome:?}");
        outcome.unwrap().unwrap()
    }

    /// Like [`Self::exchange`], for a command with no answer.
    #[track_caller]
    pub fn gets(self, command: u32, argument: u32, call: impl FnOnce() -> Result<(), Error>) {
        self.exchange(command, argument, &[], call);
    }
}
