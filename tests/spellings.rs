//! However a type is written, its numbers are those of the real fields.

#![deny(warnings)]
#![allow(clippy::extra_unused_lifetimes, reason = "the derive must accept an unused binder")]
#![allow(dead_code, reason = "the types are only measured")]
#![allow(clippy::let_and_return, reason = "a block of statements is one of the spellings")]

use std::marker::PhantomData;

use layout_report::{Layout, LayoutReport};

fn sizes(layout: &Layout) -> Vec<usize> {
    layout.fields().map(|field| field.size()).collect()
}

struct Bytes<const N: usize>([u8; N]);

#[test]
fn macro_fragments_keep_their_precedence() {
    macro_rules! make {
        ($(#[$attribute:meta])* $vis:vis $name:ident<$life:lifetime>, $n:expr, $m:expr, $ty:ty, $object:ty, $rule:meta, $align:tt) => {
            #[derive(LayoutReport)]
            $(#[$attribute])*
            #[repr(align($align))]
            #[layout($rule, max_size = $n * 64 + size_of::<$ty>(), dump)]
            $vis struct $name<$life> {
                $vis array: [u8; $n * 2],
                #[layout(offset = $n * 2)]
                argument: Bytes<$m>,
                braced: Bytes<{ $n * 3 }>,
                whole: $ty,
                nested: Option<$ty>,
                object: &$life $object,
            }
        };
    }
    make!(#[repr(C)] pub Made<'a>, 1 + 2, 3, [u16; 2], dyn Send + Sync, align = 32, 32);
    assert_eq!(sizes(Made::LAYOUT), [6, 3, 9, 4, 6, size_of::<&dyn Send>()]);
    assert_eq!(Made::LAYOUT.field("array").unwrap().type_name(), "[u8; (1 + 2) * 2]");
}

#[test]
fn fragments_in_tuples_enums_and_whole_items() {
    macro_rules! make {
        ($vis:vis $ty:ty, $value:expr, $int:ty, $item:item) => {
            #[derive(LayoutReport)]
            #[repr(C)]
            struct Tuple($vis $ty, $ty);
            #[derive(LayoutReport)]
            #[repr(C)]
            enum Code { Low = $value * 2, High = 1 << 4, Top = Self::TOP }
            #[derive(LayoutReport)]
            #[repr($int)]
            enum Small { A($ty) }
            #[derive(LayoutReport)]
            $item
        };
    }
    make!(
        u16,
        1 + 2,
        u8,
        #[repr(C)]
        pub struct Whole {
            a: u32,
        }
    );
    impl Code {
        const TOP: isize = 99;
    }
    assert_eq!(sizes(Tuple::LAYOUT), [2, 2]);
    assert_eq!(Code::LAYOUT.tag_size(), Some(size_of::<Code>()));
    assert_eq!(Small::LAYOUT.field("A.0").unwrap().offset(), 2);
    assert_eq!(sizes(Whole::LAYOUT), [4]);
}

#[test]
fn cfg_removes_fields_and_rules() {
    #[derive(LayoutReport)]
    #[cfg_attr(test, repr(C), layout(size = 8))]
    #[cfg_attr(not(test), layout(size = 1))]
    struct Gated(#[cfg(not(test))] u64, u8, #[cfg(test)] u32);
    assert_eq!(Gated::LAYOUT.field("1").unwrap().offset(), 4);
}

#[test]
fn generics_of_every_kind() {
    trait Wire {
        type Raw;
    }
    impl Wire for bool {
        type Raw = u16;
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(instances(Odd<'static, 'static, bool>, Odd<bool, fn(u8) -> u8, 4>), max_size = 64 + N)]
    struct Odd<'a, 'b: 'a, T: Wire<Raw = u16> + ?Sized, F = fn(u8) -> u8, const N: usize = { 1 + 1 }>(
        pub (u8, u8),
        pub(crate) [T::Raw; N],
        <T as Wire>::Raw,
        PhantomData<(&'a &'b T, F)>,
        Box<T>,
    )
    where
        F: for<'x> Fn(u8) -> u8,
        (T::Raw,): Copy;
    assert_eq!(sizes(Odd::<bool>::LAYOUT), [2, 4, 2, 0, size_of::<usize>()]);

    #[derive(LayoutReport)]
    #[layout(no_padding, instances(MaybeSized<u8>))]
    struct MaybeSized<T: ?Sized> {
        first: u8,
        last: T,
    }
    assert_eq!(sizes(MaybeSized::<u32>::LAYOUT), [1, 4]);

    #[derive(LayoutReport)]
    #[layout(no_padding, size = 2 * size_of::<&'a u8>())]
    struct Borrowing<'a, 'b>
    where
        'b: 'a,
    {
        a: &'a u8,
        b: &'b mut u8,
    }
    assert_eq!(Borrowing::LAYOUT.padding(), 0);
}

#[test]
fn types_that_share_a_name_with_the_librarys() {
    macro_rules! ty {
        () => {
            u16
        };
    }
    trait Blanket {
        const TYPE: u8 = 0;
    }
    impl<T> Blanket for T {}
    struct Probe(u8);
    struct Form([u8; 3]);
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Type {
        probe: Probe,
        form: Form,
        größe: ty!(),
        r#gen: fn(u8, u8) -> Result<u8, ()>,
    }
    assert_eq!(sizes(Type::LAYOUT), [1, 3, 2, size_of::<fn()>()]);
    assert_eq!(Type::LAYOUT.field("größe").unwrap().offset(), 4);
}

#[test]
fn reprs_split_over_attributes() {
    #[derive(LayoutReport)]
    #[repr(align(32))]
    #[repr(C, align(4))]
    struct Aligned(u8);
    #[derive(LayoutReport)]
    #[repr(transparent)]
    #[layout(no_padding)]
    struct Wrapper(PhantomData<u64>, u32, ());
    #[derive(LayoutReport)]
    #[repr(C, packed(2))]
    union Packed {
        a: u64,
        b: [u8; 9],
    }
    assert_eq!(Aligned::LAYOUT.padding(), 31);
    assert_eq!(Wrapper::LAYOUT.field("1").unwrap().offset(), 0);
    assert_eq!(Packed::LAYOUT.padding(), 1);
}

#[test]
fn commas_and_blocks_inside_types_and_values_split_nothing() {
    trait Pick<A, B> {
        type Out;
    }
    impl<A, B> Pick<A, B> for () {
        type Out = u8;
    }
    type Pair<A, B> = <() as Pick<A, B>>::Out;
    const WIDE: bool = true;
    #[derive(LayoutReport)]
    #[repr(u8)]
    #[layout(size = 2u8 as Pair<u8, u8> as usize, align = match WIDE { true => 1, false => 2 })]
    enum Op {
        A(u8) = 1u8 as Pair<u8, u8>,
        B(u8) = if WIDE { 7 } else { 8 },
        C = const { 9 },
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Lengths<
        T: Into<[u8; if WIDE { 1 } else { 2 }]> = [u8; {
                                                      const N: usize = 1;
                                                      N
                                                  }],
    >(
        [u8; if WIDE { 3 } else { 4 }],
        Result<
            Bytes<
                {
                    let n = 5;
                    n
                },
            >,
            [u8; match WIDE {
                true => 1,
                false => 2,
            }],
        >,
        T,
    )
    where
        [u8; if WIDE { 1 } else { 2 }]: Copy;
    assert!(Op::LAYOUT.variants().map(|variant| variant.name()).eq(["A", "B", "C"]));
    assert_eq!(sizes(<Lengths>::LAYOUT), [3, 6, 1]);
}
