//! Counts this process's CPUs through both ELF versions of one function, and the machine's too.

fn main() -> Result<(), numa::Error> {
    let count = |words: &[u64]| words.iter().map(|word| word.count_ones()).sum::<u32>();
    let library = unsafe { numa::sys::Library::load() }?;
    let mut words = [0; 128];
    unsafe {
        let mask = library.numa_allocate_cpumask()?;
        assert!(library.numa_sched_getaffinity(0, mask)? > 0);
        assert!(library.numa_sched_getaffinity_v1(0, 1024, words.as_mut_ptr())? > 0);
        println!("{} {}", library.numa_bitmask_weight(mask)?, count(&words));

        // A kernel with no nodes fails both.
        words.fill(0);
        let statuses = (library.numa_node_to_cpus(0, mask)?, library.numa_node_to_cpus_v1(0, words.as_mut_ptr(), 1024)?);
        assert_eq!(statuses.0, statuses.1);
        assert!(statuses.0 != 0 || library.numa_bitmask_weight(mask)? == count(&words));
        library.numa_bitmask_free(mask)?;
        assert!(!(*library.numa_all_cpus_ptr()?).is_null());
    }
    println!("{}", numa::Numa::from_library(&library)?.pagesize()?);
    Ok(())
}
