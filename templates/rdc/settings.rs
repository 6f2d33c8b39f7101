//! Settings, which the library writes to the hardware.

use std::mem::discriminant;

use bindsmith_runtime::safe::{error, explained};

use super::groups::GpuGroup;
use super::history::none_if_not_found;
use super::shared_group::{GroupKind, Origin, SharedGroup};
use crate::{Error, ErrorKind, RdcSession, Setting};

/// The settings that were made through this session for one group.
#[derive(Clone, Default)]
pub(super) struct SettingsRecord {
    settings: Vec<Setting>,
    /// Clearing them has failed. The library forgets them all the same.
    is_stuck: bool,
}

/// # Policies and settings
impl GpuGroup {
    /// Lists the settings that are in force.
    ///
    /// Releases: {rdc_config_get}, which includes 6.4.
    ///
    /// # Errors
    ///
    /// Any that a call on a group can give; see [`info`](Self::info).
    #[doc(alias = "rdc_config_get")]
    pub fn settings(&self) -> Result<Vec<Setting>, Error> {
        match self.settings_record() {
            Some(record) if record.is_stuck => Ok(record.settings),
            // An engine prints an error if it is asked about a group that has none. This call is
            // silent then, and fails on the same releases.
            None if !self.0.rdc.is_remote() => self.policies().and(Ok(Vec::new())),
            _ => {
                Ok(none_if_not_found(self.raw_settings())?.map_or(Vec::new(), |list| list.settings))
            }
        }
    }

    fn settings_record(&self) -> Option<SettingsRecord> {
        self.0.rdc.state().settings.get(&self.id()).cloned()
    }

    /// Remembers a setting that was made, or undoes one that only some GPUs took.
    ///
    /// # Errors
    ///
    /// - `Vendor` if a GPU refuses the setting. The message says which, or that other GPUs may have
    ///   kept the setting.
    pub(crate) fn record_or_undo(
        &self,
        setting: Setting,
        outcome: Result<(), Error>,
    ) -> Result<(), Error> {
        let is_replaced = |earlier: &Setting| discriminant(earlier) == discriminant(&setting);
        match outcome {
            Ok(()) => {
                let mut state = self.0.rdc.state();
                let settings = &mut state.settings.entry(self.id()).or_default().settings;
                settings.retain(|earlier| !is_replaced(earlier));
                settings.push(setting);
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::Vendor => {
                let own = self.settings().unwrap_or_default();
                let undone = self.undo(setting).and_then(|refusing| {
                    let mut earlier =
                        self.settings_of_neighbours()?.into_iter().chain([(self.clone(), own)]);
                    earlier.try_for_each(|(group, settings)| {
                        settings
                            .into_iter()
                            .filter(is_replaced)
                            .try_for_each(|earlier| group.uncorrected_set(earlier))
                    })?;
                    Ok(refusing)
                });
                let others =
                    "those before it are back at this session's settings, or their defaults";
                let message = match undone {
                    Ok(Some(gpu)) => {
                        format!("GPU {gpu} refuses the setting, and {others}")
                    }
                    Ok(None) => "the setting is refused".into(),
                    Err(_) => {
                        "a GPU refuses the setting, and those before it in the group may keep it"
                            .into()
                    }
                };
                Err(explained(error, ErrorKind::Vendor, message))
            }
            Err(error) => Err(error),
        }
    }

    /// What this session has set on the other groups that share a GPU with this one.
    fn settings_of_neighbours(&self) -> Result<Vec<(Self, Vec<Setting>)>, Error> {
        let (own, mut found) = (self.info()?.gpus, Vec::new());
        let records = self.0.rdc.state().settings.clone();
        for group in self.0.rdc.gpu_groups()?.into_iter().filter(|group| group != self) {
            let Some(record) = records.get(&group.id()) else { continue };
            if group.info()?.gpus.iter().any(|gpu| own.contains(gpu)) {
                found.push((group, record.settings.clone()));
            }
        }
        Ok(found)
    }

    /// The library writes to one member after another, stops at a failure and records nothing. So it
    /// clears a GPU only once the setting has been made for that GPU alone. Gives the one that refuses.
    fn undo(&self, setting: Setting) -> Result<Option<u32>, Error> {
        let gpus = self.info()?.gpus;
        for gpu in gpus.split_last().map_or(&[][..], |(_, before)| before) {
            let alone = self.0.rdc.create_gpu_group("undo", &[*gpu])?;
            if alone.uncorrected_set(setting).is_err() {
                return Ok(Some(*gpu));
            }
            alone.clear_settings()?;
        }
        Ok(gpus.last().copied())
    }

    /// The library clears only what it remembers, so a second attempt must first remind it.
    ///
    /// # Errors
    ///
    /// - `Vendor` if clearing has failed before, and the settings were not made through this
    ///   session. The library has then forgotten them.
    pub(crate) fn remind_of_stuck_settings(&self) -> Result<(), Error> {
        let Some(record) = self.settings_record().filter(|record| record.is_stuck) else {
            return Ok(());
        };
        if record.settings.is_empty() {
            let message = "clearing has failed before, and the library has forgotten the settings";
            return Err(error(ErrorKind::Vendor, "rdc_config_clear", message));
        }
        record.settings.into_iter().try_for_each(|setting| self.uncorrected_set(setting))
    }

    pub(crate) fn record_clearing(&self, outcome: Result<(), Error>) -> Result<(), Error> {
        let records = &mut self.0.rdc.state().settings;
        match &outcome {
            Ok(()) => _ = records.remove(&self.id()),
            Err(error) if error.kind() == ErrorKind::Vendor => {
                records.entry(self.id()).or_default().is_stuck = true
            }
            Err(_) => {}
        }
        outcome
    }

    /// Clears the settings for the last time. The library forgets them even if that fails.
    pub(super) fn end_settings(&self) -> Result<(), Error> {
        let rdc = &self.0.rdc;
        // A daemon may have another client's settings for the group.
        if self.settings_record().is_none() && (!rdc.is_remote() || rdc.is_daemon_old()) {
            return Ok(());
        }
        let outcome = self.clear_settings();
        let kind = outcome.as_ref().err().map(Error::kind);
        // Reminding the library may have worked for only some of them.
        if kind != Some(ErrorKind::Timeout) && self.settings_record().is_some() {
            let _ = self.through(Self::direct_clear_settings);
            rdc.state().settings.remove(&self.id());
        }
        if kind == Some(ErrorKind::NotInRelease) { Ok(()) } else { outcome }
    }
}

impl RdcSession {
    /// Clears every group's settings, and says whether the library has none left.
    pub(super) fn forget_all_settings(&self) -> bool {
        let groups = Vec::from_iter(self.state().settings.keys().copied());
        for id in groups {
            let _ = GpuGroup(SharedGroup::new(self, GroupKind::Gpus, id, Origin::Borrowed))
                .end_settings();
        }
        self.state().settings.is_empty()
    }
}
