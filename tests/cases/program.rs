//! Uses the crates of the header cases by the names and types that their users get.

use std::ffi::{CStr, c_char, c_void};
use std::mem::offset_of;
use std::sync::Mutex;

use together_with_stdint_sys as shared;

static NOTICE: Mutex<String> = Mutex::new(String::new());

unsafe extern "C" fn notice(_: *mut c_void, text: *const c_char) {
    *NOTICE.lock().unwrap() = unsafe { CStr::from_ptr(text) }.to_string_lossy().into();
}

fn declarations() {
    assert_eq!((shared::ACME_PORT_NONE, shared::ACME_E_BUSY), (65535_u16, -12_i32));
    assert_eq!((shared::ACME_CAP_TRACE, shared::ACME_CAP_DEFAULT), (1_u64 << 41, 2199023255554_u64));
    let queue: shared::acme_queue_t = shared::ACME_QUEUE_SHARED;
    assert_eq!(queue.addr(), 2);
    assert_eq!((shared::ACME_ALL_LANES, shared::ACME_ALL_ENGINES), (u32::MAX, u64::MAX));
    assert_eq!((shared::ACME_LOW_FLAG, shared::ACME_FAILED), (1_u64, -1_i32));
    assert_eq!(shared::ACME_UNIT_SPARE.0, 1_u64 << 63);
    assert_eq!(shared::ACME_LINK_BAD.0, -1_i64);
    assert_eq!(shared::ACME_SLOT_MASK, 18374686479671623680_u64);
    assert_eq!(compiler_dependent_sys::ACME_NATIVE_HALF, 1);

    assert_eq!(offset_of!(shared::acme_sample_t, slot_union.bus_struct.lane), 26);
    assert_eq!(offset_of!(shared::acme_frame_t, when), 2);
    assert_eq!(offset_of!(only_valid_as_cxx_sys::acme_clock_t, mhz), 4);
    assert_eq!(offset_of!(platform_types_sys::acme_board_t, path), 24);
    assert_eq!(offset_of!(shared::struct_acme_mode, self_), 12);
    assert_eq!(size_of::<shared::acme_mode>(), 1);
    assert_eq!(size_of::<shared::acme_session>(), 8);

    assert_eq!(size_of::<enum_declared_with_a_type_sys::acme_reply>(), 4);
    assert_eq!(size_of::<second_forgotten_include_sys::acme_counters>(), 96);

    let mut trim = shared::acme_trim_t::default();
    trim.set_offset_mv(-50);
    trim.set_delta_c(-3);
    trim.set_rail(8000);
    assert_eq!((trim.offset_mv(), trim.delta_c(), trim.rail()), (-50, -3, 8000));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    declarations();
    let path = std::env::args().nth(1).unwrap();
    unsafe {
        together::declarations();
        together::calls(&path)?;
        assert_eq!(c_taken_for_cxx_sys::Library::open(&path)?.acme_start(4)?, 5);
        assert_eq!(unknown_calling_convention_sys::Library::open(&path)?.acme_plain(4)?, 6);
        let library = gcc_only_attribute_sys::Library::open(&path)?;
        library.acme_release(library.acme_acquire(8)?)?;

        let library = shared::Library::open(&path)?;
        assert_eq!((library.acme_open(0, 3 << 40)?, library.acme_close(0)?), (3, 2));
        assert_eq!(macros_of_all_sorts_sys::Library::open(&path)?.acme_copy(1)?, 3);

        use shared::{Unaligned, acme_packet_t, acme_point_t};
        let packet = acme_packet_t { stamp: Unaligned(3 << 40), ..Default::default() };
        let point = acme_point_t { x: 1.0, y: 2.0, count: 4 };
        let point = shared::Library::open(&path)?.acme_swap(point, packet)?;
        assert_eq!((point.x, point.y, point.count), (2.0, 1.0, 7));

        let library = old_style_c_sys::Library::open(&path)?;
        let hooks = old_style_c_sys::acme_hooks_t { size: 5, refresh: None };
        assert_eq!((library.acme_hooks_set(&hooks)?, library.acme_shutdown()?), (5, 9));

        let library = attributes_and_callbacks_sys::Library::open(&path)?;
        let host = attributes_and_callbacks_sys::acme_host_t { alloc: None, notice: Some(notice) };
        assert_eq!((library.acme_attach(&host)?, &**NOTICE.lock().unwrap()), (1, "attached"));
        assert_eq!(*library.acme_abi_level()?, 7);
        assert_eq!(library.acme_log()?(c"%d %f".as_ptr(), 40, 2.5), 42);
        let mut uuid = [0; 16];
        library.acme_uuid_get(4, uuid.as_mut_ptr())?;
        assert_eq!(uuid, [4; 16]);
    }
    Ok(())
}
