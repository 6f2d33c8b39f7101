//! The sockets, processors and events of a fake.
#![cfg(feature = "fake")]

use std::sync::{Arc, Mutex};

use bindsmith_runtime::fake::{EventQueue, FakeLibrary, asked};
use bindsmith_runtime::safe::{failure, lock, unanswered};

use crate::fake::{Fake, FakeProcessor};
use crate::{AmdSmi, Error, ErrorKind, Event, EventKind, Processor, ProcessorKind, Socket};

/// What was recorded, and then what was added.
#[derive(Default)]
struct Topology {
    sockets: Vec<Socket>,
    gpus: Vec<Processor>,
    cpus: Vec<Processor>,
    cores: Vec<Processor>,
    has_additions: bool,
}

fn topology(library: &FakeLibrary) -> Arc<Mutex<Topology>> {
    library.extension()
}

/// One of the fake's lists. With `is_overlay` it leaves the answer to the recording, until something is added.
fn listed<T: Clone>(is_overlay: bool, list: fn(&Topology) -> &Vec<T>) -> Result<Vec<T>, Error> {
    let topology = topology(&asked().fake.library);
    let topology = lock(&topology);
    if is_overlay && !topology.has_additions {
        Err(unanswered())
    } else {
        Ok(list(&topology).clone())
    }
}

/// # GPUs and CPUs
impl Fake {
    /// Adds a GPU in a socket of its own.
    pub fn add_device(&self) -> FakeProcessor {
        self.add_processor(ProcessorKind::Gpu)
    }

    /// Adds a processor of any kind in a socket of its own. Every session lists it, whatever kinds it
    /// was started for.
    pub fn add_processor(&self, kind: ProcessorKind) -> FakeProcessor {
        let (socket, processor) =
            (self.new_socket(), self.new_processor().on_kind(move || Ok(kind)));
        let handle = processor.handle();
        let only_if = move |is_listed: bool| Ok(Vec::from_iter(is_listed.then(|| handle.clone())));
        let (of_kind, is_gpu) =
            (only_if.clone(), matches!(kind, ProcessorKind::Gpu | ProcessorKind::Apu));
        let (of_cards, is_card) =
            (only_if.clone(), matches!(kind, ProcessorKind::Nic | ProcessorKind::BroadcomNic));
        socket.on_processors(move || only_if(is_gpu)).on_nics(move || of_cards(is_card));
        socket.on_processors_of_kind(move |wanted| of_kind(wanted == kind));

        let topology = topology(&self.0.library);
        let mut topology = lock(&topology);
        topology.has_additions = true;
        topology.sockets.push(socket.handle());
        match kind {
            ProcessorKind::Cpu => topology.cpus.push(processor.handle()),
            ProcessorKind::CpuCore => topology.cores.push(processor.handle()),
            _ => topology.gpus.extend(is_gpu.then(|| processor.handle())),
        }
        processor
    }

    /// The GPU that was added or recorded at this place of [`AmdSmi::gpus`].
    ///
    /// # Panics
    ///
    /// If there is none.
    #[track_caller]
    pub fn device(&self, index: u32) -> FakeProcessor {
        let gpus = lock(&topology(&self.0.library)).gpus.clone();
        let count = gpus.len();
        let Some(gpu) = gpus.get(index as usize) else {
            panic!("there is no device {index}: the fake has {count}")
        };
        self.for_processor(gpu)
    }

    pub(crate) fn set_up(&self) {
        let library = &self.0.library;
        let recorded = library.peek(|session| {
            let smi = AmdSmi { session };
            let [gpus, cpus, cores] =
                [smi.gpus(), smi.cpus(), smi.cpu_cores()].map(Result::unwrap_or_default);
            Topology {
                sockets: smi.sockets().unwrap_or_default(),
                gpus,
                cpus,
                cores,
                has_additions: false,
            }
        });
        *lock(&topology(library)) = recorded;
        self.answer_lists(true);
        library.keep_as_overlay();
        self.answer_lists(false);
        self.on_processor_at(|address| {
            let gpus = AmdSmi { session: asked().session }.gpus()?;
            let found = gpus.into_iter().find(|gpu| gpu.pci_address() == Ok(address));
            found.ok_or_else(|| failure(ErrorKind::NotFound, "no GPU of the fake has this address"))
        });
        self.set_up_events();
    }

    fn answer_lists(&self, is_overlay: bool) {
        self.on_sockets(move || listed(is_overlay, |all| &all.sockets));
        self.on_cpus(move || listed(is_overlay, |all| &all.cpus));
        self.on_cpu_cores(move || listed(is_overlay, |all| &all.cores));
    }

    fn set_up_events(&self) {
        let gpus = self.every_processor();
        gpus.on_open_events(|| Ok(())).on_set_event_mask(|_| Ok(())).on_close_events(|| Ok(()));
        self.0.library.replay_once("next_event");
        self.on_next_event(|gpus, kinds, timeout| {
            let is_watched = |event: &Event| {
                kinds.contains(&event.kind) && event.gpu.iter().all(|gpu| gpus.contains(gpu))
            };
            Ok(asked()
                .fake
                .library
                .extension::<EventQueue<Event>>()
                .take(1, timeout, is_watched)
                .pop())
        });
    }
}

/// # Events
impl FakeProcessor {
    /// Queues an event for the next [`wait`](crate::EventWatch::wait), which drops it unless it
    /// watches this GPU and kind.
    ///
    /// # Panics
    ///
    /// If this stands for every processor.
    #[track_caller]
    pub fn send_event(&self, kind: EventKind, message: &str) {
        let event = Event { gpu: Some(self.handle()), kind, message: message.into() };
        self.0.library.extension::<EventQueue<Event>>().push(event);
    }
}
