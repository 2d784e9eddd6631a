//! C structs and Objective-C classes whose offsets come from clang, for 64-bit targets.

#![cfg(target_pointer_width = "64")]

use std::mem::offset_of;

use layout_report::{Allocator, LayoutReport};
use static_assertions::const_assert_eq;

/// Each field is followed by its offset. rustc is asked too, as a second opinion.
macro_rules! c_struct {
    ($test:ident, $(#[$repr:meta])? $name:ident, size $size:literal, align $align:literal,
     { $($field:ident: $ty:ty = $offset:literal),+ }) => {
        #[derive(LayoutReport)]
        #[repr(C)]
        $(#[$repr])?
        struct $name { $($field: $ty),+ }

        const_assert_eq!(size_of::<$name>(), $size);
        const_assert_eq!(align_of::<$name>(), $align);
        $(const_assert_eq!(offset_of!($name, $field), $offset);)+

        #[test]
        fn $test() {
            let (layout, placed) = ($name::LAYOUT, $name::LAYOUT.place(layout_report::Order::Declared));
            assert_eq!((layout.size(), layout.align()), ($size, $align));
            assert_eq!((placed.size(), placed.align()), ($size, $align));
            assert_eq!(layout.padding(), $size $(- size_of::<$ty>())+);
            $(
                assert_eq!(layout.field(stringify!($field)).unwrap().offset(), $offset);
                assert_eq!(placed.field(stringify!($field)).unwrap().offset(), $offset);
            )+
        }
    };
}

/// The fields are as declared, each followed by the offset that clang moves it to.
macro_rules! class {
    ($test:ident, last ivar $last:ident, end $end:literal, instance $instance:literal, block $block:literal,
     { $($field:ident: $ty:ty = $offset:literal),+ }) => {
        #[test]
        fn $test() {
            #[derive(LayoutReport)]
            #[repr(C)]
            struct Class { $($field: $ty),+ }

            let object = Class::LAYOUT.objc(stringify!($last));
            $(assert_eq!(object.placement().field(stringify!($field)).unwrap().offset(), $offset);)+
            assert_eq!(object.placement().end(), $end);
            assert_eq!(object.instance_size(), $instance);
            assert_eq!(object.heap_block(Allocator::Apple).unwrap().size(), $block);
        }
    };
}

c_struct!(pack8_wide_first, #[repr(packed(8))] Pack8WideFirst, size 16, align 8,
    { a: f64 = 0, b: i32 = 8, c: i8 = 12, d: i16 = 14 });
c_struct!(pack8_ascending, #[repr(packed(8))] Pack8Ascending, size 16, align 8,
    { a: i8 = 0, b: i16 = 2, c: i32 = 4, d: f64 = 8 });
c_struct!(pack8_nested, #[repr(packed(8))] Pack8Nested, size 48, align 8,
    { a: i8 = 0, b: i8 = 1, inner: Pack8WideFirst = 8, c: f64 = 24, d: i32 = 32, e: i64 = 40 });
c_struct!(pack8_byte_then_double, #[repr(packed(8))] Pack8ByteThenDouble, size 24, align 8,
    { a: i8 = 0, b: f64 = 8, c: i16 = 16, d: i32 = 20 });
c_struct!(pack1_byte_then_double, #[repr(packed(1))] Pack1ByteThenDouble, size 15, align 1,
    { a: i8 = 0, b: f64 = 1, c: i16 = 9, d: i32 = 11 });
c_struct!(pack4_byte_then_double, #[repr(packed(4))] Pack4ByteThenDouble, size 20, align 4,
    { a: i8 = 0, b: f64 = 4, c: i16 = 12, d: i32 = 16 });
c_struct!(ten_properties_mirror, TenPropertiesMirror, size 56, align 8,
    { isa: *const u8 = 0, b1: i8 = 8, b2: i8 = 9, b3: i8 = 10, s1: i32 = 12, i1: i32 = 16,
      i2: i32 = 20, p1: *const u8 = 24, p2: *const u8 = 32, p3: *const u8 = 40, l1: i64 = 48 });
c_struct!(root_header, RootHeader, size 8, align 8,
    { isa: *const u8 = 0 });
c_struct!(five_properties_mirror, FivePropertiesMirror, size 40, align 8,
    { base: RootHeader = 0, flag: bool = 8, i1: i32 = 12, p1: *const u8 = 16, d1: f64 = 24,
      p2: *const u8 = 32 });
c_struct!(double_byte_int_short, DoubleByteIntShort, size 24, align 8,
    { a: f64 = 0, b: i8 = 8, c: i32 = 12, d: i16 = 16 });
c_struct!(ascending, Ascending, size 16, align 8,
    { a: i8 = 0, b: i16 = 2, c: i32 = 4, d: f64 = 8 });
c_struct!(double_then_byte, DoubleThenByte, size 16, align 8,
    { a: f64 = 0, b: i8 = 8 });
c_struct!(descending_then_nested, DescendingThenNested, size 32, align 8,
    { a: f64 = 0, b: i32 = 8, c: i16 = 12, d: i8 = 14, inner: DoubleThenByte = 16 });
c_struct!(eleven_as_declared, ElevenAsDeclared, size 96, align 8,
    { isa: *const u8 = 0, p1: *const u8 = 8, s1: i16 = 16, bytes: [i8; 8] = 18, p2: *const u8 = 32,
      i1: i32 = 40, p3: *const u8 = 48, i2: i32 = 56, p4: *const u8 = 64, i3: i32 = 72,
      raw: *const u8 = 80, s2: i16 = 88 });
c_struct!(eleven_sorted_together, ElevenSortedTogether, size 72, align 8,
    { isa: *const u8 = 0, p3: *const u8 = 8, p4: *const u8 = 16, raw: *const u8 = 24,
      p1: *const u8 = 32, p2: *const u8 = 40, bytes: [i8; 8] = 48, i2: i32 = 56, i3: i32 = 60,
      i1: i32 = 64, s2: i16 = 68, s1: i16 = 70 });
c_struct!(eleven_sorted_in_two_groups, ElevenSortedInTwoGroups, size 80, align 8,
    { isa: *const u8 = 0, p3: *const u8 = 8, p4: *const u8 = 16, raw: *const u8 = 24, i2: i32 = 32,
      i3: i32 = 36, s2: i16 = 40, p1: *const u8 = 48, p2: *const u8 = 56, bytes: [i8; 8] = 64,
      i1: i32 = 72, s1: i16 = 76 });
c_struct!(six_ivars_hand_sorted, SixIvarsHandSorted, size 48, align 8,
    { isa: *const u8 = 0, p1: *const u8 = 8, p3: *const u8 = 16, p2: *const u8 = 24,
      bytes: [i8; 7] = 32, b1: i8 = 39, b2: i8 = 40 });
c_struct!(double_int_byte_short, DoubleIntByteShort, size 16, align 8,
    { a: f64 = 0, b: i32 = 8, c: i8 = 12, d: i16 = 14 });
c_struct!(four_scalars_then_nested, FourScalarsThenNested, size 32, align 8,
    { a: f64 = 0, b: i32 = 8, c: i8 = 12, d: i16 = 14, inner: DoubleIntByteShort = 16 });
c_struct!(two_int_ivars_mirror, TwoIntIvarsMirror, size 16, align 8,
    { isa: *const u8 = 0, i1: i32 = 8, i2: i32 = 12 });
c_struct!(four_interleaved_as_declared, FourInterleavedAsDeclared, size 32, align 8,
    { isa: i64 = 0, b1: i8 = 8, l1: i64 = 16, b2: i8 = 24, i1: i32 = 28 });
c_struct!(bytes3, Bytes3, size 3, align 1,
    { v: [i8; 3] = 0 });
c_struct!(bytes7, Bytes7, size 7, align 1,
    { v: [i8; 7] = 0 });
c_struct!(bytes8, Bytes8, size 8, align 1,
    { v: [i8; 8] = 0 });
c_struct!(bytes9, Bytes9, size 9, align 1,
    { v: [i8; 9] = 0 });
c_struct!(two_ints, TwoInts, size 8, align 4,
    { x: i32 = 0, y: i32 = 4 });
c_struct!(three_floats, ThreeFloats, size 12, align 4,
    { x: f32 = 0, y: f32 = 4, z: f32 = 8 });

class!(ten_properties, last ivar isa, end 56, instance 56, block 64,
    { isa: *const u8 = 0, p1: *const u8 = 24, p2: *const u8 = 32, p3: *const u8 = 40, l1: i64 = 48,
      b1: i8 = 8, b2: i8 = 9, b3: i8 = 10, i1: i32 = 16, i2: i32 = 20, s1: i16 = 12 });
class!(five_properties, last ivar isa, end 40, instance 40, block 48,
    { isa: *const u8 = 0, p1: *const u8 = 16, i1: i32 = 12, d1: f64 = 24, flag: bool = 8,
      p2: *const u8 = 32 });
class!(five_ivars_six_properties, last ivar i1, end 80, instance 80, block 80,
    { isa: *const u8 = 0, p1: *const u8 = 8, s1: i16 = 16, bytes: [i8; 8] = 18, p2: *const u8 = 32,
      i1: i32 = 40, p3: *const u8 = 56, i2: i32 = 48, p4: *const u8 = 64, i3: i32 = 52,
      raw: *const u8 = 72, s2: i16 = 44 });
class!(six_ivars_only, last ivar bytes, end 55, instance 56, block 64,
    { isa: *const u8 = 0, p1: *const u8 = 8, b1: i8 = 16, p2: *const u8 = 24, b2: i8 = 32,
      p3: *const u8 = 40, bytes: [i8; 7] = 48 });
class!(isa_only, last ivar isa, end 8, instance 8, block 16,
    { isa: *const u8 = 0 });
class!(one_pointer_property, last ivar isa, end 16, instance 16, block 16,
    { isa: *const u8 = 0, p1: *const u8 = 8 });
class!(pointer_and_int_properties, last ivar isa, end 24, instance 24, block 32,
    { isa: *const u8 = 0, p1: *const u8 = 16, i1: i32 = 8 });
class!(two_int_ivars, last ivar i2, end 16, instance 16, block 16,
    { isa: *const u8 = 0, i1: i32 = 8, i2: i32 = 12 });
class!(four_interleaved_properties, last ivar isa, end 24, instance 24, block 32,
    { isa: *const u8 = 0, b1: i8 = 8, l1: i64 = 16, b2: i8 = 9, i1: i32 = 12 });
class!(ties_keep_declared_order, last ivar isa, end 56, instance 56, block 64,
    { isa: *const u8 = 0, z: f64 = 24, m: f32 = 12, y: *const u8 = 32, k: i32 = 16, a: i64 = 40,
      x: bool = 8, b: i8 = 9, c: *const u8 = 48 });
class!(ties_ignore_alignment, last ivar isa, end 48, instance 48, block 48,
    { isa: *const u8 = 0, m: TwoInts = 12, z: f64 = 24, a: Bytes8 = 32, k: i64 = 40, b: i8 = 8 });
class!(sorted_by_size_not_alignment, last ivar isa, end 44, instance 48, block 48,
    { isa: *const u8 = 0, v: ThreeFloats = 32, d: f64 = 24, t: Bytes3 = 12, i: i32 = 16,
      s: i16 = 10, b: i8 = 8 });
class!(ivar_holes_stay_empty, last ivar b2, end 40, instance 40, block 48,
    { isa: *const u8 = 0, b1: i8 = 8, d1: f64 = 16, b2: i8 = 24, p1: *const u8 = 32, s1: i16 = 26,
      b3: i8 = 25 });
class!(sorting_grows_the_object, last ivar isa, end 33, instance 40, block 48,
    { isa: *const u8 = 0, d: f64 = 16, nine: Bytes9 = 24, seven: Bytes7 = 8 });
class!(wide_ivar_short_tail, last ivar w, end 36, instance 40, block 48,
    { isa: *const u8 = 0, w: i128 = 16, s: i16 = 34, b: i8 = 32 });
