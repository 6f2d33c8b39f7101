//! The GPUs, watches and samples of a fake engine.
#![cfg(feature = "fake")]

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bindsmith_runtime::fake::asked;
use bindsmith_runtime::safe::{failure, lock, unanswered};

use super::fake_engine::{Engine, GPU, asked_id, not_found, with_engine};
use super::history::milliseconds;
use crate::fake::Fake;
use crate::{Error, ErrorKind, Field, Sample, SampleAndCursor};

/// The methods of a session whose first input is a GPU.
const OF_A_GPU: &[&str] =
    &["gpu_name", "latest", "partition_count", "resource_share", "sample_since", "topology"];

/// A field of a GPU that some watch samples.
struct Watched {
    gpu: u32,
    field: Field,
    keep_samples: u32,
}

impl Engine {
    fn watched(&mut self) -> Vec<Watched> {
        let mut all = Vec::new();
        for (&(gpus, fields), &keep_samples) in &self.watches {
            let (Ok(gpus), Ok(fields)) = (self.gpu_groups.get(gpus), self.field_groups.get(fields))
            else {
                continue;
            };
            for &gpu in &gpus.info.gpus {
                all.extend(fields.fields.iter().map(|&field| Watched { gpu, field, keep_samples }));
            }
        }
        all
    }
}

/// The recorded GPUs, whose numbers may have gaps, and then those that were added.
fn present_gpus(recorded: &[u32]) -> Vec<u32> {
    let (count, absent) = (asked().fake.library.count(GPU), asked().absent(GPU));
    let first_added = recorded.iter().max().map_or(0, |last| u64::from(*last) + 1);
    let all = recorded.iter().map(|gpu| u64::from(*gpu)).chain(first_added..count);
    all.filter(|gpu| !absent.contains(gpu)).filter_map(|gpu| gpu.try_into().ok()).collect()
}

/// How many samples of a field are kept, if it is watched. A recording has the watches that the engine
/// never saw.
fn kept_samples(gpu: u32, field: Field) -> Result<u32, Error> {
    let watched = with_engine(|engine| Ok(engine.watched()))?;
    let own = watched.iter().filter(|watched| (watched.gpu, watched.field) == (gpu, field));
    let most = own.map(|watched| watched.keep_samples).max();
    most.or(asked().fake.library.has_recording().then_some(u32::MAX)).ok_or_else(unanswered)
}

/// As in the library, samples outlast their watch.
fn last_sample(gpu: u32, field: Field) -> Result<Sample, Error> {
    let last = |engine: &mut Engine| engine.samples.get(&(gpu, field))?.last().cloned();
    with_engine(|engine| {
        last(engine).ok_or_else(|| not_found("sample: it needs a watch, and `on_reading`"))
    })
}

fn take_sample(gpu: u32, field: Field) -> Result<Sample, Error> {
    let reading = with_engine(|engine| {
        engine.gpus.get(&gpu).and_then(|own| own.reading.clone()).ok_or_else(unanswered)
    })?;
    let (keep, value) = (kept_samples(gpu, field)?, lock(&reading)(field)?);
    with_engine(|engine| {
        let samples = engine.samples.entry((gpu, field)).or_default();
        // A history has one sample for each millisecond at most.
        let earliest = samples.last().map_or(0, |last| milliseconds(last.time) + 1);
        let time =
            UNIX_EPOCH + Duration::from_millis(earliest.max(milliseconds(SystemTime::now())));
        let sample = Sample { field, time, value };
        samples.push(sample.clone());
        samples.drain(..samples.len().saturating_sub(keep as usize));
        Ok(sample)
    })
}

fn sample_since(gpu: u32, field: Field, since: u64) -> Result<SampleAndCursor, Error> {
    with_engine(|engine| {
        let mut samples = engine.samples.get(&(gpu, field)).ok_or_else(unanswered)?.iter();
        let sample = samples
            .find(|sample| milliseconds(sample.time) >= since)
            .ok_or_else(|| not_found("sample"))?;
        Ok(SampleAndCursor { next: milliseconds(sample.time) + 1, sample: sample.clone() })
    })
}

impl Fake {
    pub(super) fn set_up_gpus(&self) {
        let (library, sessions) = (&self.0.library, self.every_rdc_session());
        library.take_device_input(GPU, OF_A_GPU);
        let recorded: Vec<u32> = library.recorded("RdcSession", "gpus").unwrap_or_default();
        recorded.iter().for_each(|gpu| library.reserve(GPU, (*gpu).into()));
        let own = recorded.clone();
        sessions.on_gpus(move || {
            Some(present_gpus(&own)).filter(|all| *all != own).ok_or_else(unanswered)
        });
        sessions.on_gpu_name(|gpu| {
            with_engine(|engine| {
                engine.gpus.get(&gpu).and_then(|own| own.name.clone()).ok_or_else(unanswered)
            })
        });
        sessions.on_latest(take_sample).on_sample_since(sample_since);
        library.keep_as_overlay();

        sessions.on_gpus(move || Ok(present_gpus(&recorded)));
        sessions.on_latest(last_sample);
        sessions.on_sample_since(|_, _, _| Err(not_found("sample")));
        sessions.on_update(|| {
            let watched = with_engine(|engine| Ok(engine.watched()))?;
            // As in the library, a GPU that has no reading just gets no sample.
            watched.into_iter().for_each(|Watched { gpu, field, .. }| _ = take_sample(gpu, field));
            Ok(())
        });
        self.set_up_watches();
    }

    fn set_up_watches(&self) {
        let groups = self.every_gpu_group();
        groups.on_start_watch(|fields, _, _, keep_samples| {
            with_engine(|engine| {
                let pair = (asked_id(), fields.id());
                if engine.watches.contains_key(&pair) {
                    return Err(failure(ErrorKind::Conflict, "these groups have a watch already"));
                }
                engine.watches.insert(pair, keep_samples);
                Ok(())
            })
        });
        groups.on_unwatch(|fields| {
            with_engine(|engine| {
                engine
                    .watches
                    .remove(&(asked_id(), fields.id()))
                    .map(drop)
                    .ok_or_else(|| not_found("watch"))
            })
        });
    }
}
