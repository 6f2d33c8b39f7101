/// Uses the crate of `together.h`. A wrong type fails to compile.
mod together {
    use std::ffi::{CStr, c_char, c_long};
    use std::ptr::null_mut;

    use together_sys::*;

    type Operation = Option<unsafe extern "C" fn(f64, f64) -> f64>;
    type Innermost = Option<unsafe extern "C" fn(c_long) -> c_char>;

    pub fn declarations() {
        assert!(ACME_UNSET.is_nan() && size_of_val(&ACME_UNSET) == 4);
        assert_eq!((ACME_NO_LIMIT, ACME_MAGIC), (f64::INFINITY, b"a\0b\0"));
        assert_eq!(ACME_TITLE.map(|letter| letter as u8), *b"acme\0");
        assert_eq!((ACME_CODEC_ID.high, ACME_CODEC_ID.low, ACME_STEPS), (12, 23, [3, 4]));
        assert_eq!(unsafe { CStr::from_ptr(ACME_BRACED.label) }, c"one");
        assert_eq!((ACME_ATTR_MAX, ACME_ATTR_NONE, ACME_ATTR_TEXT), (acme_attr(1), -1, c"text"));

        assert_eq!(acme_peer::default().bytes, [0; 8]);
        assert_eq!(acme_little_stated::default().whole, 0);
        assert_eq!((size_of::<acme_word_t>(), size_of::<uint32_t>()), (8, 8));
        assert_eq!((size_of::<ssize_t>(), int8_t::MAX), (4, 255));

        let _: Option<unsafe extern "C" fn(i16) -> Option<unsafe extern "C" fn(f32) -> Innermost>> =
            acme_deep_fn::None;
        let _: Option<unsafe extern "C" fn(i32) -> acme_fatal_fn> =
            acme_handlers::default().handler_of;
        let _: *const acme_config = acme_selection::default().config;
    }

    pub unsafe fn calls(path: &str) -> Result<(), Error> {
        unsafe {
            let library = Library::open(path)?;
            let mut table = acme_table::default();
            library.acme_get_table(&mut table)?;
            let divide: Operation = table.pick.unwrap()(3);
            assert_eq!((divide.unwrap()(1.0, 4.0), library.acme_apply(table.pick)?), (0.25, 0.125));
            table.find.unwrap()(c"x".as_ptr(), 2).unwrap()();
            assert!(library.acme_fatal_handler(1)?.is_some());
            assert!(library.acme_fatal_handler(0)?.is_none());

            assert_eq!(library.acme_select([9; 16].as_ptr())?, 9);
            assert_eq!((*library.acme_default_config()?).level, 11);
            assert_eq!((library.function(1)?, library.symbol(1)?), (2, 3));

            let labelled = [library.acme_seek(0)?, library.acme_tell()?, library.acme_skip()?];
            assert_eq!((labelled, *library.acme_position()?), ([64, 65, 66], 67));
            assert_eq!((library.acme_size()?, *library.acme_limit()?), (68, 69));
            assert_eq!(library.acme_grow(1 << 40, 2 << 40)?, 3);
            assert_eq!((library.acme_peek(-4)?, library.acme_flush()?), (-4, 70));

            assert_eq!(library.acme_widen(-1)?, -1);
            assert_eq!(library.acme_wait(null_mut::<acme_timer>())?, 1);
        }
        Ok(())
    }
}
