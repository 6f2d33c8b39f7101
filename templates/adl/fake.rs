//! The adapters of a fake.
#![cfg(feature = "fake")]

use std::sync::Mutex;

use bindsmith_runtime::fake::asked;
use bindsmith_runtime::safe::{failure, lock, unanswered};

use super::adapter::AdapterFacts;
use crate::fake::{Fake, FakeAdapter};
use crate::{Error, ErrorKind, PciAddress, Sensors};

/// What was recorded, and then what was added.
type Adapters = Mutex<Vec<AdapterFacts>>;

fn present_adapters() -> Vec<AdapterFacts> {
    let (mut all, absent) =
        (lock(&asked().fake.library.extension::<Adapters>()).clone(), asked().absent("Adapter"));
    all.retain(|facts| !absent.contains(&(facts.index as u64)));
    all
}

/// # Adapters
impl Fake {
    /// Adds one of AMD's GPUs, with one adapter. Its bus is one more than that adapter's index.
    pub fn add_device(&self) -> FakeAdapter {
        let index = self.0.library.count("Adapter");
        let address = PciAddress { domain: 0, bus: (index + 1) as u8, device: 0, function: 0 };
        self.add_adapter(&format!("Fake GPU {index}"), address)
    }

    /// Adds an adapter of AMD's. Those that have one address are one GPU.
    pub fn add_adapter(&self, name: &str, address: PciAddress) -> FakeAdapter {
        let adapter = self.0.add("Adapter", 0);
        let index = adapter.number() as i32;
        let display_name = format!(r"\\.\DISPLAY{}", i64::from(index) + 1);
        let facts = AdapterFacts {
            index,
            name: name.into(),
            display_name,
            address: Some(address),
            is_amd: true,
        };
        lock(&self.0.library.extension::<Adapters>()).push(facts);
        FakeAdapter(adapter)
    }

    /// The adapter that was added or recorded with this index.
    ///
    /// # Panics
    ///
    /// If there is none.
    #[track_caller]
    pub fn device(&self, index: u32) -> FakeAdapter {
        FakeAdapter(self.0.device("Adapter", index))
    }

    pub(crate) fn set_up(&self) {
        let (library, contexts) = (&self.0.library, self.every_context());
        let recorded: Vec<AdapterFacts> =
            library.recorded("Context", "adapter_facts").unwrap_or_default();
        recorded.iter().for_each(|facts| library.reserve("Adapter", facts.index.max(0) as u64));
        lock(&library.extension::<Adapters>()).clone_from(&recorded);
        let changed =
            move || Some(present_adapters()).filter(|all| *all != recorded).ok_or_else(unanswered);
        contexts
            .on_adapter_facts(changed.clone())
            .on_adapter_count(move || Ok(changed()?.len() as u32));
        library.keep_as_overlay();
        contexts.on_adapter_facts(|| Ok(present_adapters())).on_refresh(|| Ok(()));
        contexts.on_adapter_count(|| Ok(present_adapters().len() as u32));
        self.every_adapter().on_sensors(|| {
            Err(failure(
                ErrorKind::NotSupported,
                "the fake adapter has no answer from `on_sensors`",
            ))
        });
        self.on_create_locked_context(|_| Ok(asked().fake.library.allot("Context", 1) as usize));
        // A recording from an old driver has this call's context.
        self.on_create_context(|_| Err(unanswered())).on_destroy_context(|_| Ok(()));
    }
}

/// # Sensors
impl FakeAdapter {
    /// Answers [`SensorReader::read`](crate::SensorReader::read). A reader of a fake never uses shared memory.
    pub fn on_sensors(
        &self,
        mut answer: impl FnMut() -> Result<Sensors, Error> + Send + 'static,
    ) -> Self {
        self.on_sensors_by(move |_| answer())
    }
}
