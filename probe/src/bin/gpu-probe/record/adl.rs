//! The getters of ADL.

use amd_adl::Adl;
use amd_adl::fake::Recorder;

use super::{Failure, Record, TIME_LIMIT, read_each, started};

pub(super) fn record(options: &Record) -> Result<(), Failure> {
    let recorder = Recorder::new();
    let own = recorder.clone();
    let (context, adapters) = started(move || {
        let context = own.record(&Adl::builder().time_limit(TIME_LIMIT).init()?).context()?;
        context.adapters().map(|adapters| (context, adapters))
    })?;
    read_each(&[context], |context| read!(context => adapter_count basic_versions versions));
    read_each(&adapters, |adapter| {
        read!(adapter => basic_memory_info dedicated_memory_used has_desktop id memory_details memory_info);
        read!(adapter => memory_used overdrive versions);
        _ = adapter.sensor_reader().read();
    });
    recorder.set_note(&options.note);
    recorder.leave_out_unsupported();
    recorder.save(&options.file).map_err(Failure::Writing)
}
