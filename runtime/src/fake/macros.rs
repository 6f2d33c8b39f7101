//! The macros from which a safe crate's module `fake` is made.

/// Gives a struct of one [`Subject`](crate::fake::Subject) the methods that make it fail and hang.
#[doc(hidden)]
#[macro_export]
macro_rules! fake_faults {
    ($fake:ident $(, $vanish:ident)?) => {
        /// # Faults
        impl $fake {
            /// Makes every call fail with this kind of error, until [`recover`](Self::recover).
            ///
            /// A device's faults spare the calls that "do not wait for any device", if those have an answer.
            pub fn fail_with(&self, kind: $crate::ErrorKind) -> Self {
                self.0.set_failure(Some(kind));
                self.clone()
            }

            /// Ends the failure of [`fail_with`](Self::fail_with).
            pub fn recover(&self) -> Self {
                self.0.set_failure(None);
                self.clone()
            }

            /// Makes calls block until [`release`](Self::release).
            ///
            /// As with a real library, the first call cannot be stopped. Those after it end with
            /// `ErrorKind::Timeout` if their session has a time limit.
            pub fn hang(&self) -> Self {
                self.0.set_hung(true);
                self.clone()
            }

            /// Ends a [`hang`](Self::hang), and lets the blocked calls go on.
            pub fn release(&self) -> Self {
                self.0.set_hung(false);
                self.clone()
            }

            /// Waits up to `timeout` for a call to meet the [`hang`](Self::hang), and says whether one has.
            #[must_use]
            pub fn await_stuck_call(&self, timeout: ::std::time::Duration) -> bool {
                self.0.await_stuck_call(timeout)
            }

            $(
                /// Removes it for good. Its calls give `ErrorKind::DeviceLost`. As with a real library,
                /// the sessions that are open still list it, and later ones do not.
                pub fn $vanish(&self) {
                    self.0.vanish();
                }
            )?
        }
    };
}

/// For each method, makes its `on_…` setter, the method of `Seam` that it hands its calls to, and its
/// row in `METHODS`.
///
/// Paths are whole, since the crate may have types of any name. `as` gives the type as which an input is recorded. `within` names the private method that has the
/// seam, and `checked by` the one that has no corrections, where those are not the method itself.
/// `is` gives its [`Nature`](crate::fake::Nature).
#[doc(hidden)]
#[macro_export]
macro_rules! fake_answers {
    ($(
        $fake:ident for $receiver:ident {$(
            $visibility:vis $setter:ident: $([$unsafe:tt])?
            $method:ident($($input:ident: $ty:ty $(as $recorded:ty)?),*) -> $result:ty
            $(, within $within:ident)? $(, checked by $checked:ident)? $(, is $nature:ident)?;
        )*}
    )*) => {
        $(
            /// # Answers
            ///
            /// Each of these sets the closure that answers one method, in place of any that it had.
            impl super::$fake {$(
                #[doc = concat!(
                    "Answers [`", stringify!($receiver), "::", stringify!($method), "`](crate::",
                    stringify!($receiver), "::", stringify!($method), "). The closure gets `(",
                    stringify!($($input),*), ")`."
                )]
                #[inline]
                $visibility fn $setter(
                    &self,
                    answer: impl ::std::ops::FnMut($($ty),*) -> Result<$result, $crate::Error> + ::std::marker::Send + 'static,
                ) -> Self {
                    self.0.answer::<dyn ::std::ops::FnMut($($ty),*) -> Result<$result, $crate::Error> + ::std::marker::Send>(
                        stringify!($method),
                        ::std::boxed::Box::new(answer),
                    );
                    self.clone()
                }
            )*}

            impl super::Seam<'_, $receiver> {$(
                #[inline]
                pub(crate) $($unsafe)? fn $method(self, $($input: $ty),*) -> Result<$result, $crate::Error> {
                    let nature = [$($crate::fake::Nature::$nature,)? $crate::fake::Nature::Wrapper][0];
                    let mut question = $crate::fake::Question::new(self.0, stringify!($method), nature);
                    let inputs: &[_] = &[$(
                        <$crate::fake_answers!(@first $($recorded,)? $ty) as $crate::fake::Recorded<$ty>>
                            ::write(&$input, question.recorder())
                    ),*];
                    question.set_inputs(inputs);
                    question.ask(&mut |step: $crate::fake::Step<
                        '_,
                        dyn ::std::ops::FnMut($($ty),*) -> Result<$result, $crate::Error> + ::std::marker::Send,
                    >| {
                        // The type makes this borrow a closure again, and not move it.
                        $(let $input: $ty = $input;)*
                        match step {
                            $crate::fake::Step::Answer(answer) => answer($($input),*),
                            // SAFETY: an `unsafe` method passes on its own caller's arguments.
                            $crate::fake::Step::Run => $($unsafe)? {
                                $crate::fake_answers!(@call self.0, [$($within)? $method], $($input),*)
                            },
                            // SAFETY: as above.
                            $crate::fake::Step::RunUncorrected => $($unsafe)? {
                                $crate::fake_answers!(@call self.0, [$($checked)? $($within)? $method], $($input),*)
                            },
                        }
                    })
                }
            )*}
        )*

        pub(super) static METHODS: &[$crate::fake::Method] = &[$($(
            $crate::fake::Method {
                kind: stringify!($receiver),
                is_indexed: <$receiver as $crate::fake::Receiver>::IS_INDEXED,
                nature: [$($crate::fake::Nature::$nature,)? $crate::fake::Nature::Wrapper][0],
                name: stringify!($method),
                inputs: &[$(
                    <$crate::fake_answers!(@first $($recorded,)? $ty) as $crate::fake::Recorded<$ty>>::check
                ),*],
                result: $crate::fake::check_result::<$result>,
            },
        )*)*];
    };
    (@first $first:ty $(, $other:ty)?) => { $first };
    (@call $receiver:expr, [$method:ident $($others:ident)*], $($input:ident),*) => {
        $receiver.$method($($input),*)
    };
}
