//! Conversions of structs.

use amd_smi::{Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json, to_value};

/// A value in which no field is its default, found by trying what each field accepts.
fn filled<T: Default + Serialize + DeserializeOwned>(nested: &[Value]) -> Value {
    let mut whole = to_value(T::default()).unwrap();
    let names = Vec::from_iter(whole.as_object().unwrap().keys().cloned());
    for (number, name) in (1..).zip(names) {
        let default = whole[&name].clone();
        let variants = ["Xgmi", "Current", "Memory", "Video", "Unreservable"].map(Value::from);
        let simple = [json!(number), json!(true)].into_iter().chain(variants);
        let candidates = nested.iter().cloned().chain(simple);
        let mut candidates = candidates.flat_map(|value| [value.clone(), json!([value])]);
        let fits = candidates.any(|candidate| {
            whole[&name] = candidate;
            whole[&name] != default && from_value::<T>(whole.clone()).is_ok()
        });
        assert!(fits, "nothing fits {name}");
    }
    whole
}

/// Asserts that `target` has the value of each field that `source` has too.
fn assert_agrees(source: &Value, target: &Value, path: &str) {
    match (source, target) {
        (Value::Object(source), Value::Object(target)) => {
            for (name, field) in source.iter().filter(|(name, _)| target.contains_key(*name)) {
                assert_agrees(field, &target[name], &format!("{path}.{name}"));
            }
        }
        (Value::Array(source), Value::Array(target)) if source.len() == target.len() => {
            source.iter().zip(target).for_each(|(old, new)| assert_agrees(old, new, path));
        }
        _ => assert_eq!(source, target, "{path}"),
    }
}

/// Converts a filled value, whose nested structs are among `nested`, and adds it to those.
fn check<A, B>(nested: &mut Vec<Value>)
where
    A: Clone + Default + Serialize + DeserializeOwned,
    B: Serialize + TryFrom<A, Error: std::fmt::Debug>,
{
    let source: A = from_value(filled::<A>(nested)).unwrap();
    let target = to_value(B::try_from(source.clone()).unwrap()).unwrap();
    let source = to_value(source).unwrap();
    assert_agrees(&source, &target, std::any::type_name::<A>());
    nested.push(source);
}

#[test]
fn each_field_that_both_crates_have_is_carried_over() {
    // In each group, a struct comes after those that it holds.
    macro_rules! groups {
        ($([$($name:ident)*])*) => {$(
            let (mut of_rocm, mut of_amd) = (Vec::new(), Vec::new());
            $(check::<rocm_smi::$name, amd_smi::$name>(&mut of_rocm);
            check::<amd_smi::$name, rocm_smi::$name>(&mut of_amd);)*
        )*};
    }
    groups! {
        [Activity] [CounterReading] [Energy] [ErrorCount] [GraphicsVersion] [LinkBandwidth]
        [PcieThroughput] [Power] [PowerCapRange] [PowerProfileStatus] [RetiredPage]
        [MetricsHeader PartitionMetrics Metrics] [Frequencies PcieLevels]
        [UtilizationCounter Utilization] [VoltagePoint VoltageCurve Range OverdriveInfo]
        [Range VoltageRegion]
    }
    check::<rocm_smi::Link, amd_smi::Route>(&mut Vec::new());
    check::<amd_smi::Route, rocm_smi::Link>(&mut Vec::new());
    check::<rocm_smi::Process, amd_smi::ComputeProcess>(&mut Vec::new());
    check::<amd_smi::ComputeProcess, rocm_smi::Process>(&mut Vec::new());
}

#[test]
fn a_counter_that_does_not_fit_is_left_out() {
    let mut metrics = amd_smi::Metrics::default();
    (metrics.gfx_activity_acc, metrics.mem_activity_acc) = (Some(1 << 32), Some(u32::MAX.into()));
    let metrics = rocm_smi::Metrics::from(metrics);
    assert_eq!((metrics.gfx_activity_acc, metrics.mem_activity_acc), (None, Some(u32::MAX)));
}

#[test]
fn a_value_that_rocm_smi_needs_is_not_made_up() {
    let mut utilization = amd_smi::Utilization::default();
    utilization.counters.push(amd_smi::UtilizationCounter::default());
    let failures = [
        rocm_smi::Frequencies::try_from(amd_smi::Frequencies::default()).err(),
        rocm_smi::PcieLevels::try_from(amd_smi::PcieLevels::default()).err(),
        rocm_smi::Utilization::try_from(utilization).err(),
    ];
    let kinds = failures.map(|failure| failure.as_ref().map(Error::kind));
    assert_eq!(kinds, [Some(ErrorKind::NotSupported); 3]);
}
