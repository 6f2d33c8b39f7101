use crate::{Adapter, Error, Sensors};

/// Reads an adapter's sensors repeatedly. It keeps its context alive.
///
/// It uses shared memory that the driver refreshes each second, or the older query function if the
/// driver has no shared memory.
#[derive(Debug)]
#[doc(
    alias = "ADL2_Overdrive8_PMLog_ShareMemory_Start",
    alias = "ADL2_Overdrive8_PMLog_ShareMemory_Stop"
)]
pub struct SensorReader {
    adapter: Adapter,
    shared: Option<SharedMemory>,
}

#[derive(Debug)]
struct SharedMemory {
    adapter: Adapter,
    log: u32,
    ids: Vec<i32>,
    /// The address of the shared memory, once the driver has begun to fill it.
    memory: Option<usize>,
}

/// # Sensors
impl Adapter {
    /// Prepares to read the sensors. For an adapter without sensors, the error comes from `read`.
    #[doc(alias = "ADL2_Overdrive8_PMLog_ShareMemory_Support")]
    #[doc(alias = "ADL2_Overdrive8_PMLogSenorType_Support_Get")]
    #[doc(alias = "ADL2_Device_PMLog_Device_Create", alias = "ADL2_Device_PMLog_Device_Destroy")]
    pub fn sensor_reader(&self) -> SensorReader {
        SensorReader { adapter: self.clone(), shared: SharedMemory::start(self) }
    }

    /// A fake answers here, whichever way `read` would take.
    pub(crate) fn sensors_by(
        &self,
        mut read: impl FnMut() -> Result<Sensors, Error>,
    ) -> Result<Sensors, Error> {
        answerable!(self.sensors_by(&mut read), ignoring read);
        read()
    }
}

impl SharedMemory {
    fn start(adapter: &Adapter) -> Option<Self> {
        adapter.can_share_memory().ok()?.then_some(())?;
        let log = adapter.create_log().ok()?;
        // From here on, dropping `shared` undoes the steps that have succeeded.
        let mut shared = Self { adapter: adapter.clone(), log, ids: Vec::new(), memory: None };
        shared.ids = adapter.sensor_ids().ok().filter(|ids| !ids.is_empty())?;
        let mut memory = 0;
        // SAFETY: these are the addresses of the log's handle and of a pointer.
        unsafe { adapter.start_sharing(address(&mut shared.log), address(&mut memory)) }.ok()?;
        shared.memory = Some(memory);
        Some(shared)
    }
}

fn address<T>(value: &mut T) -> usize {
    std::ptr::from_mut(value).expose_provenance()
}

/// # Sensors
impl SensorReader {
    /// Reads every sensor.
    ///
    /// # Errors
    ///
    /// Any that a call into the library can give. If the shared memory cannot be read, the query is
    /// tried, and if that fails too the first error is given.
    ///
    /// # Examples
    ///
    /// ```
    /// # let fake = amd_adl::fake::Fake::new();
    /// # let mut sensors = amd_adl::Sensors::default();
    /// # sensors.edge_temperature = Some(amd_adl::units::Millicelsius::from_celsius(54));
    /// # fake.add_device().on_sensors(move || Ok(sensors.clone()));
    /// # let adl = amd_adl::Adl::from_fake(&fake);
    /// let mut reader = adl.gpus()?[0].adapter().sensor_reader();
    /// let sensors = reader.read()?;
    /// assert_eq!(sensors.edge_temperature.map(|heat| heat.celsius()), Some(54.0));
    /// // A sensor that the GPU lacks is `None`.
    /// assert_eq!(sensors.fan_rpm, None);
    /// # Ok::<(), amd_adl::Error>(())
    /// ```
    #[doc(alias = "ADL2_Overdrive8_PMLog_ShareMemory_Read", alias = "ADL2_New_QueryPMLogData_Get")]
    pub fn read(&mut self) -> Result<Sensors, Error> {
        let Self { adapter, shared } = self;
        adapter.sensors_by(|| {
            let Some(SharedMemory { ids, memory: Some(memory), .. }) = shared else {
                return adapter.query_sensors().map(Sensors::new);
            };
            // SAFETY: this is the address of the pointer that `start_sharing` returned.
            let table = unsafe { adapter.read_shared(ids, address(memory)) };
            table.or_else(|error| adapter.query_sensors().map_err(|_| error)).map(Sensors::new)
        })
    }

    /// Whether it reads shared memory, which costs less than the query.
    pub fn uses_shared_memory(&self) -> bool {
        self.shared.is_some()
    }
}

impl Drop for SharedMemory {
    fn drop(&mut self) {
        // A drop cannot report a failure.
        if self.memory.is_some() {
            // SAFETY: this is the address of the log's handle.
            let _ = unsafe { self.adapter.stop_sharing(address(&mut self.log)) };
        }
        let _ = self.adapter.context().destroy_log(self.log);
    }
}
