//! Taking zerocopy's `IntoBytes` and bytemuck's `NoUninit` as proof that a type has no padding.
//!
//! The macros here expand to nothing more while those features are off. The derive can have its
//! feature on all the same, as a build script and its package share one copy of it.

#[cfg(any(feature = "zerocopy", feature = "bytemuck"))]
pub use probes::*;

#[cfg(any(feature = "zerocopy", feature = "bytemuck"))]
mod probes {
    use core::marker::PhantomData;

    use crate::macro_support::known::{array, tuple, wrapper};
    use crate::macro_support::probe::{Fallback, UNSEEN, field_type};
    use crate::model::{Contents, Inside, Type};
    use crate::std_lists::{each_arity, each_wrapper};

    const VOUCHED: &Contents =
        &Contents { inside: Inside::Vouched, marks_place: true, ..Contents::PLAIN };

    /// A tuple or a derived type whose arguments have the marker trait of `By`, or an array of them.
    pub trait Proved<By> {
        const CONTENTS: &'static Contents;
    }

    /// Way 0 is for a type with the marker, 1 for an array or a wrapper of one, and 2 for `Proved`.
    pub struct ProofProbe<T, By, const WAY: u8>(PhantomData<(T, By)>);

    impl<T, By, const WAY: u8> Fallback for ProofProbe<T, By, WAY> {
        const PROBED_TYPE: Type = field_type!(T, &UNSEEN);
    }

    impl<T: Proved<By>, By> ProofProbe<T, By, 2> {
        pub const PROBED_TYPE: Type = field_type!(T, T::CONTENTS);
    }

    impl<T: Proved<By>, By, const N: usize> Proved<By> for [T; N] {
        const CONTENTS: &'static Contents = &array(T::CONTENTS, N);
    }

    macro_rules! wrapped {
        ($name:ident $wrapper:ty) => {
            impl<T: Proved<By>, By> Proved<By> for $wrapper {
                const CONTENTS: &'static Contents =
                    &wrapper(concat!(stringify!($name), "<"), T::CONTENTS);
            }
        };
    }
    each_wrapper!(wrapped);

    macro_rules! marked_wrapper {
        ($name:ident $wrapper:ty) => {
            impl<T: Marker> ProofProbe<$wrapper, By, 1> {
                pub const PROBED_TYPE: Type = field_type!($wrapper, VOUCHED);
            }
        };
    }

    macro_rules! marked_tuple {
        () => {};
        ($($element:ident)+) => {
            impl<$($element: Marker),+> Proved<By> for ($($element,)+) {
                const CONTENTS: &'static Contents =
                    &tuple(size_of::<Self>(), &[$((size_of::<$element>(), VOUCHED)),+]);
            }
        };
    }

    macro_rules! marker {
        ($feature:literal, $by:ident, $marker:path) => {
            #[cfg(feature = $feature)]
            pub struct $by;

            #[cfg(feature = $feature)]
            const _: () = {
                use {$by as By, $marker as Marker};
                impl<T: Marker> ProofProbe<T, By, 0> {
                    pub const PROBED_TYPE: Type = field_type!(T, VOUCHED);
                }
                impl<T: Marker, const N: usize> ProofProbe<[T; N], By, 1> {
                    pub const PROBED_TYPE: Type = field_type!([T; N], VOUCHED);
                }
                each_wrapper!(marked_wrapper);
    each_arity!(marked_tuple: A B C D E F G H I J K L);
            };
        };
    }
    marker!("zerocopy", Zerocopy, zerocopy::IntoBytes);
    marker!("bytemuck", Bytemuck, bytemuck::NoUninit);
}

/// Defines the macros that the expansion calls, for the proofs that are on. `$d` is a dollar sign.
macro_rules! define {
    ($d:tt $($by:ident $marker:ident)*) => {
        /// The best of `$seen` and of what each proof says of the type.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __with_proofs {
            ($d seen:expr, $d ty:ty) => {
                $d seen
                $(
                    .or($crate::__private::ProofProbe::<$d ty, $crate::__private::$by, 2>::PROBED_TYPE)
                    .or($crate::__private::ProofProbe::<$d ty, $crate::__private::$by, 1>::PROBED_TYPE)
                    .or($crate::__private::ProofProbe::<$d ty, $crate::__private::$by, 0>::PROBED_TYPE)
                )*
            };
        }

        /// Repeats an impl for each proof, which it knows as `__By` and `__Marker`.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __each_proof {
            ($d($d item:tt)*) => {$(
                const _: () = {
                    use $crate::__private::{$by as __By, $marker as __Marker};
                    $d($d item)*
                };
            )*};
        }

        pub use {__each_proof as each_proof, __with_proofs as with_proofs};
    };
}

#[cfg(all(feature = "zerocopy", feature = "bytemuck"))]
define!($ Zerocopy IntoBytes Bytemuck NoUninit);
#[cfg(all(feature = "zerocopy", not(feature = "bytemuck")))]
define!($ Zerocopy IntoBytes);
#[cfg(all(not(feature = "zerocopy"), feature = "bytemuck"))]
define!($ Bytemuck NoUninit);
#[cfg(not(any(feature = "zerocopy", feature = "bytemuck")))]
define!($);
