//! The vectors of `core::arch`. Each is exactly as large as its lanes, so none has padding.

#![allow(unused_imports, unused_macros, reason = "many targets have no vectors")]

use super::known::{Known, plain};
use crate::model::{Contents, Inside, Name};

macro_rules! vectors {
    ($($bytes:literal: $($vector:ident)*;)*) => {$($(
        vectors!(@impl $bytes, $vector, Name::Word(stringify!($vector)));
    )*)*};
    // Locks record these types as they are written, which `Name::Unknown` preserves.
    (unnamed $($bytes:literal: $($vector:ident)*;)*) => {$($(
        vectors!(@impl $bytes, $vector, Name::Unknown);
    )*)*};
    (@impl $bytes:literal, $vector:ident, $name:expr) => {
        impl Known for $vector {
            const CONTENTS: &'static Contents = &plain(Inside::Plain, $name);
        }
        static_assertions::assert_eq_size!($vector, [u8; $bytes]);
    };
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
const _: () = {
    #[cfg(target_arch = "x86")]
    use core::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64::*;
    vectors! {
        16: __m128 __m128d __m128i;
        32: __m256 __m256d __m256i;
        64: __m512 __m512d __m512i;
    }
    vectors! { unnamed
        16: __m128h __m128bh;
        32: __m256h __m256bh;
        64: __m512h __m512bh;
    }
};

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
const _: () = {
    use core::arch::aarch64::*;
    vectors! {
        8: int8x8_t int16x4_t int32x2_t int64x1_t uint8x8_t uint16x4_t uint32x2_t uint64x1_t
            float32x2_t float64x1_t poly8x8_t poly16x4_t poly64x1_t;
        16: int8x16_t int16x8_t int32x4_t int64x2_t uint8x16_t uint16x8_t uint32x4_t uint64x2_t
            float32x4_t float64x2_t poly8x16_t poly16x8_t poly64x2_t;
        16: int8x8x2_t int16x4x2_t int32x2x2_t int64x1x2_t uint8x8x2_t uint16x4x2_t uint32x2x2_t
            uint64x1x2_t float32x2x2_t float64x1x2_t poly8x8x2_t poly16x4x2_t poly64x1x2_t;
        24: int8x8x3_t int16x4x3_t int32x2x3_t int64x1x3_t uint8x8x3_t uint16x4x3_t uint32x2x3_t
            uint64x1x3_t float32x2x3_t float64x1x3_t poly8x8x3_t poly16x4x3_t poly64x1x3_t;
        32: int8x8x4_t int16x4x4_t int32x2x4_t int64x1x4_t uint8x8x4_t uint16x4x4_t uint32x2x4_t
            uint64x1x4_t float32x2x4_t float64x1x4_t poly8x8x4_t poly16x4x4_t poly64x1x4_t;
        32: int8x16x2_t int16x8x2_t int32x4x2_t int64x2x2_t uint8x16x2_t uint16x8x2_t uint32x4x2_t
            uint64x2x2_t float32x4x2_t float64x2x2_t poly8x16x2_t poly16x8x2_t poly64x2x2_t;
        48: int8x16x3_t int16x8x3_t int32x4x3_t int64x2x3_t uint8x16x3_t uint16x8x3_t uint32x4x3_t
            uint64x2x3_t float32x4x3_t float64x2x3_t poly8x16x3_t poly16x8x3_t poly64x2x3_t;
        64: int8x16x4_t int16x8x4_t int32x4x4_t int64x2x4_t uint8x16x4_t uint16x8x4_t uint32x4x4_t
            uint64x2x4_t float32x4x4_t float64x2x4_t poly8x16x4_t poly16x8x4_t poly64x2x4_t;
    }
    vectors! { unnamed
        8: float16x4_t;
        16: float16x8_t float16x4x2_t;
        24: float16x4x3_t;
        32: float16x4x4_t float16x8x2_t;
        48: float16x8x3_t;
        64: float16x8x4_t;
    }
};

#[cfg(target_arch = "wasm32")]
const _: () = {
    use core::arch::wasm32::v128;
    vectors!(16: v128;);
};
