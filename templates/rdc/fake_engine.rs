//! The state of a fake engine, and its sessions, groups, jobs, policies and settings.
#![cfg(feature = "fake")]

use std::collections::{BTreeMap, HashMap};
use std::mem::discriminant;
use std::sync::{Arc, Mutex};

use bindsmith_runtime::fake::{FakeLibrary, asked};
use bindsmith_runtime::safe::{failure, lock, rejection};

use crate::fake::Fake;
use crate::{
    Error, ErrorKind, Field, FieldGroupInfo, FieldValue, GpuGroupInfo, HealthComponents, JobRows,
    JobStatistics, Policy, RawSettings, Sample, Setting, Usage,
};

/// The kind under which the runtime keeps the GPUs' numbers and faults.
pub(super) const GPU: &str = "GPU";

#[derive(Default)]
pub(super) struct Engine {
    pub(super) gpus: BTreeMap<u32, GpuAnswers>,
    pub(super) gpu_groups: Numbered<GroupState>,
    pub(super) field_groups: Numbered<FieldGroupInfo>,
    /// How many samples each watch keeps, by its GPU group and field group.
    pub(super) watches: BTreeMap<(u32, u32), u32>,
    pub(super) samples: HashMap<(u32, Field), Vec<Sample>>,
    pub(super) jobs: BTreeMap<String, JobState>,
}

type Reading = dyn FnMut(Field) -> Result<FieldValue, Error> + Send;

#[derive(Default)]
pub(super) struct GpuAnswers {
    pub(super) name: Option<String>,
    pub(super) reading: Option<Arc<Mutex<Reading>>>,
}

#[derive(Default)]
pub(super) struct GroupState {
    pub(super) info: GpuGroupInfo,
    policies: Vec<Policy>,
    settings: Vec<Setting>,
    health: Option<HealthComponents>,
}

pub(super) struct JobState {
    gpus: Vec<u32>,
    is_running: bool,
}

/// Groups, which are numbered from 1 as a daemon's are.
#[derive(Default)]
pub(super) struct Numbered<T> {
    all: BTreeMap<u32, T>,
    last: u32,
}

impl<T> Numbered<T> {
    fn add(&mut self, group: T) -> u32 {
        self.last += 1;
        self.all.insert(self.last, group);
        self.last
    }

    pub(super) fn get(&mut self, id: u32) -> Result<&mut T, Error> {
        self.all.get_mut(&id).ok_or_else(|| not_found("group"))
    }

    fn remove(&mut self, id: u32) -> Result<(), Error> {
        self.all.remove(&id).map(drop).ok_or_else(|| not_found("group"))
    }

    fn ids(&self) -> Vec<u32> {
        self.all.keys().copied().collect()
    }
}

pub(super) fn not_found(what: &str) -> Error {
    failure(ErrorKind::NotFound, &format!("the fake has no such {what}"))
}

pub(super) fn engine(library: &FakeLibrary) -> Arc<Mutex<Engine>> {
    library.extension()
}

/// Answers from the engine of the fake that is being asked.
pub(super) fn with_engine<T>(
    answer: impl FnOnce(&mut Engine) -> Result<T, Error>,
) -> Result<T, Error> {
    answer(&mut lock(&engine(&asked().fake.library)))
}

/// The number of the group whose method is being asked.
pub(super) fn asked_id() -> u32 {
    asked().number as u32
}

fn with_group<T>(answer: impl FnOnce(&mut GroupState) -> Result<T, Error>) -> Result<T, Error> {
    with_engine(|engine| answer(engine.gpu_groups.get(asked_id())?))
}

fn change_group(change: impl FnOnce(&mut GroupState)) -> Result<(), Error> {
    with_engine(|engine| engine.gpu_groups.get(asked_id()).map(change))
}

fn add_once<T: PartialEq>(members: &mut Vec<T>, member: T) {
    members.extend((!members.contains(&member)).then_some(member));
}

impl Fake {
    /// A session that was not recorded gets the answers of the first one that was.
    pub(super) fn set_up_sessions(&self) {
        let recorded = ["open_embedded", "open_connection"]
            .into_iter()
            .find_map(|method| self.0.library.recorded("Rdc", method));
        let open = move || {
            Ok(recorded.unwrap_or_else(|| asked().fake.library.allot("RdcSession", 1) as usize))
        };
        self.on_open_embedded(move |_| open()).on_open_connection(move |_, _| open());
        // With no answer to `field_named`, the method's own code would say that the field has no label.
        self.on_label(|_| {
            Err(failure(ErrorKind::NotSupported, "the fake has no answer from `on_label`"))
        });
        self.on_close_embedded(|_| Ok(())).on_has_listener(|_| Ok(false));
    }

    pub(super) fn set_up_groups(&self) {
        let sessions = self.every_rdc_session();
        sessions.on_create_empty_gpu_group(|name| {
            let info = GpuGroupInfo { name: name.into(), gpus: Vec::new() };
            with_engine(|engine| {
                Ok(engine.gpu_groups.add(GroupState { info, ..GroupState::default() }))
            })
        });
        sessions.on_create_field_group(|name, fields| {
            let info = FieldGroupInfo { name: name.into(), fields: fields.into() };
            with_engine(|engine| Ok(engine.field_groups.add(info)))
        });
        sessions.on_gpu_groups(|| with_engine(|engine| Ok(engine.gpu_groups.ids())));
        sessions.on_field_groups(|| with_engine(|engine| Ok(engine.field_groups.ids())));
        sessions.on_destroy_gpu_group(|id| with_engine(|engine| engine.gpu_groups.remove(id)));
        sessions.on_destroy_field_group(|id| with_engine(|engine| engine.field_groups.remove(id)));

        self.every_gpu_group().on_info(|| with_group(|group| Ok(group.info.clone()))).on_add(
            |gpu| {
                if u64::from(gpu) >= asked().fake.library.count(GPU) {
                    return Err(rejection(format!("the fake has no GPU {gpu}")));
                }
                change_group(|group| add_once(&mut group.info.gpus, gpu))
            },
        );
        let fields = self.every_field_group();
        fields.on_info(|| with_engine(|engine| Ok(engine.field_groups.get(asked_id())?.clone())));
        fields.on_add(|field| {
            with_engine(|engine| {
                engine.field_groups.get(asked_id()).map(|group| add_once(&mut group.fields, field))
            })
        });
    }

    pub(super) fn set_up_jobs(&self) {
        self.every_gpu_group().on_begin_job(|id, _| {
            with_engine(|engine| {
                if engine.jobs.contains_key(id) {
                    return Err(failure(ErrorKind::Conflict, "the fake has this job already"));
                }
                let gpus = engine.gpu_groups.get(asked_id())?.info.gpus.clone();
                if gpus.is_empty() {
                    return Err(not_found("GPU in the group"));
                }
                engine.jobs.insert(id.into(), JobState { gpus, is_running: true });
                Ok(())
            })
        });
        let gpus_of = |id: &str| {
            with_engine(|engine| {
                engine.jobs.get(id).map(|job| job.gpus.clone()).ok_or_else(|| not_found("job"))
            })
        };
        let sessions = self.every_rdc_session();
        sessions.on_job_rows(move |id| gpus_of(id).map(|_| JobRows::default()));
        sessions.on_job_statistics(move |id| {
            let gpus = gpus_of(id)?.into_iter().map(|gpu| (gpu, Usage::default())).collect();
            Ok(JobStatistics { gpus, ..JobStatistics::default() })
        });
        sessions.on_stop_job(|id| {
            with_engine(|engine| {
                let running = engine.jobs.get_mut(id).filter(|job| job.is_running);
                running.map(|job| job.is_running = false).ok_or_else(|| not_found("running job"))
            })
        });
        sessions.on_remove_job(|id| with_engine(|engine| Ok(engine.jobs.remove(id))).map(drop));
        sessions.on_remove_all_jobs(|| {
            with_engine(|engine| {
                engine.jobs.clear();
                Ok(())
            })
        });
    }

    pub(super) fn set_up_management(&self) {
        let groups = self.every_gpu_group();
        groups.on_policies(|| with_group(|group| Ok(group.policies.clone())));
        groups.on_set_policy_unchecked(|policy| {
            change_group(|group| {
                group.policies.retain(|earlier| earlier.limit.kind() != policy.limit.kind());
                group.policies.push(policy);
            })
        });
        groups.on_remove_policy_unchecked(|kind| {
            with_group(|group| {
                let found = group.policies.iter().position(|policy| policy.limit.kind() == kind);
                found
                    .map(|index| _ = group.policies.remove(index))
                    .ok_or_else(|| not_found("policy"))
            })
        });
        groups.on_register(|_| Ok(())).on_unregister(|| Ok(()));

        groups.on_raw_settings(|| {
            with_group(|group| Ok(RawSettings { settings: group.settings.clone() }))
        });
        groups.on_set(|setting| {
            change_group(|group| {
                group.settings.retain(|earlier| discriminant(earlier) != discriminant(&setting));
                group.settings.push(setting);
            })
        });
        groups.on_clear_settings(|| change_group(|group| group.settings.clear()));

        groups.on_watch_health(|components| change_group(|group| group.health = Some(components)));
        groups.on_watched_health(|| {
            with_group(|group| group.health.ok_or_else(|| not_found("health watch")))
        });
        groups.on_unwatch_health(|| change_group(|group| group.health = None));
    }
}
