// Helpers for the Rust expressions that facts.rs generates; helpers.h has those for C.

fn show(number: impl std::fmt::Display) {
    println!("{number}")
}

fn filled<R>(seed: u8) -> *mut R {
    let record: *mut R = Box::into_raw(Box::<R>::new_uninit()).cast();
    for at in 0..size_of::<R>() {
        let byte = [0, (at * 167 + 91) as u8, !((at * 167 + 91) as u8)][seed as usize];
        unsafe { record.cast::<u8>().add(at).write(byte) };
    }
    record
}

fn digest<R>(record: *mut R) -> u64 {
    let bytes = unsafe { std::slice::from_raw_parts(record.cast::<u8>(), size_of::<R>()) };
    bytes.iter().fold(0, |sum, byte| sum.wrapping_mul(31).wrapping_add(*byte as u64))
}

/// Runs `action` on an aligned copy, since the record may be a member of a packed one.
fn with<R, T>(record: *mut R, action: impl FnOnce(&mut R) -> T) -> T {
    let mut copy = std::mem::MaybeUninit::<R>::uninit();
    let (there, here) = (record.cast::<u8>(), copy.as_mut_ptr().cast::<u8>());
    unsafe {
        there.copy_to(here, size_of::<R>());
        let result = action(copy.assume_init_mut());
        here.copy_to(there, size_of::<R>());
        result
    }
}

fn field_size<R, F>(_: fn(&R) -> *const F) -> usize {
    size_of::<F>()
}

fn is_signed<T: TryFrom<i8>>(_: T) -> u8 {
    T::try_from(-1).is_ok().into()
}
