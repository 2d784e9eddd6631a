//! Rules that hold. Each rule's failure is under `tests/ui/rules`.

#![cfg(target_pointer_width = "64")]
#![deny(warnings)]
#![allow(clippy::type_complexity, reason = "the rules must see into such types")]

use std::cell::{Cell, UnsafeCell};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::num::{NonZero, Wrapping};
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, AtomicU64};

use layout_report::{LayoutReport, assert_layout};
use static_assertions::const_assert_eq;

#[test]
fn sizes_and_offsets() {
    const WORD: usize = 8;
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(size = 3 * WORD, max_size = 24, align = align_of::<u64>())]
    #[layout(padding = 13, max_padding = if WORD < 9 { 13 } else { 0 })]
    struct Packet {
        #[layout(padding_after = 7)]
        flag: u8,
        #[layout(offset = 1 << 3, padding_after = 0)]
        id: u64,
        #[layout(offset = size_of::<Result<u64, u8>>(), padding_after = 6)]
        port: u16,
    }
    const_assert_eq!(Packet::LAYOUT.padding(), 13);
    const_assert_eq!(Packet::LAYOUT.min_size(), 16);
    const_assert_eq!(Packet::LAYOUT.field("port").unwrap().offset(), 16);
    assert!(Packet::LAYOUT.field("por").is_none());
}

#[test]
fn standard_types_have_no_padding() {
    type Callback = unsafe extern "C" fn(i32) -> i32;
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(no_padding)]
    struct Everything<'a> {
        numbers: [Wrapping<f32>; 2],
        text: [char; 2],
        pointers: [*mut [u8]; 2],
        borrowed: &'a str,
        string: String,
        vector: Vec<(u8, u64)>,
        boxed: Option<Box<(u8, u64)>>,
        object: Box<dyn Send>,
        counted: Option<Rc<u8>>,
        shared: Arc<str>,
        non_null: Option<NonNull<u8>>,
        reference: Option<&'a mut u8>,
        non_zero: [Option<NonZero<u16>>; 4],
        function: for<'x> fn(&'x u8) -> &'x u8,
        optional: Option<extern "C" fn(&u8)>,
        table: [Option<fn(&u8)>; 2],
        aliased: Option<Callback>,
        atomic: AtomicU64,
        atomic_pointer: AtomicPtr<u8>,
        wrapped: ManuallyDrop<Cell<UnsafeCell<[bool; 8]>>>,
        marker: PhantomData<(u8, u64)>,
        empty: [(u8, u64); 0],
    }
    let fields = Everything::LAYOUT.fields().map(|field| field.size());
    assert_eq!(fields.sum::<usize>(), size_of::<Everything>());
}

#[test]
fn no_padding_sees_through_nested_and_generic_types() {
    #[derive(Clone, Copy, LayoutReport)]
    #[repr(C)]
    struct Pair<T>(T, T);
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(no_padding)]
    union Either {
        pair: Pair<u32>,
        bytes: [u8; 8],
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(no_padding)]
    struct Outer {
        pairs: [[Pair<Pair<u16>>; 2]; 3],
        either: Either,
        #[layout(opaque)]
        foreign: std::mem::MaybeUninit<u32>,
        #[layout(padding_after = 3)]
        last: u8,
    }
    assert_eq!(Outer::LAYOUT.field("pairs").unwrap().nested().unwrap().name(), "Pair");
    assert!(Outer::LAYOUT.field("foreign").unwrap().nested().is_none());
}

#[test]
fn a_generic_field_is_linked_whatever_its_arguments() {
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Framed<T> {
        kind: u8,
        body: T,
    }
    #[derive(LayoutReport)]
    struct Holder([Framed<(u32, u32)>; 2]);
    assert_eq!(Holder::LAYOUT.inner_padding(), 6);
}

#[test]
fn same_as_needs_no_derive_on_the_other_type() {
    #[repr(C)]
    struct Theirs<A, B> {
        a: A,
        b: B,
    }
    #[repr(C)]
    union TheirUnion {
        int: u32,
        bytes: [i8; 4],
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(same_as = Theirs<u8, T>, instances(Ours<u32>, Ours<u64>))]
    struct Ours<T> {
        a: u8,
        b: T,
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(same_as = TheirUnion)]
    union OurUnion {
        int: u32,
        bytes: [u8; 4],
    }
    assert_eq!(Ours::<u32>::LAYOUT.size(), size_of::<Theirs<u8, u32>>());
    assert_eq!(OurUnion::LAYOUT.size(), size_of::<TheirUnion>());
}

#[test]
fn cache_line_rules() {
    #[derive(LayoutReport)]
    #[repr(C, align(16))]
    #[layout(same_cache_line(head, len), separate_cache_lines(len, tail), cache_line = 32)]
    struct Queue {
        head: u64,
        len: u64,
        gap: [u8; 16],
        tail: u64,
    }
    assert_eq!(Queue::LAYOUT.field("gap").unwrap().reads(32), 1);
}

#[test]
fn reorder_is_silent_within_its_limits() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[reorder(min_savings = 9)]
    struct SmallGain {
        a: u8,
        b: u64,
        c: u8,
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    #[reorder(deny, after = b)]
    struct Fixed {
        a: u8,
        b: u64,
        c: u8,
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    #[reorder(objc, after = ivar)]
    struct Mirror {
        isa: *const u8,
        ivar: u64,
        small: u8,
        large: u64,
    }
    for layout in [SmallGain::LAYOUT, Fixed::LAYOUT, Mirror::LAYOUT] {
        assert!(layout.suggestion().is_none() && !layout.to_string().contains("help"), "{layout}");
    }
}

#[test]
fn more_standard_types_have_no_padding() {
    use std::cmp::Ordering;
    use std::net::{Ipv4Addr, Ipv6Addr};
    type Maybe<T> = Option<T>;
    type Visitor = Option<unsafe extern "C" fn(&mut u8, u32, &u16) -> i32>;
    type Printer = unsafe extern "C" fn(*const u8, ...) -> i32;
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(no_padding)]
    struct More {
        aliased: Maybe<for<'a> fn(&'a u8, &'a u8) -> &'a u8>,
        wrapped: Cell<[Option<fn(&&u8)>; 2]>,
        borrowing: [Visitor; 2],
        variadic: Option<Printer>,
        addresses: (Ipv4Addr, Ipv6Addr),
        nested: ((u16, u8, u8), [(Option<char>,); 1]),
        small: (Option<bool>, Ordering, Option<Ordering>, bool),
    }
    assert_eq!(More::LAYOUT.known_inner_padding(), Some(0));
}

#[test]
fn ranges_and_non_zero_chars_have_no_padding() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(no_padding)]
    struct Ranges {
        copyable: core::range::Range<u32>,
        inclusive: core::range::RangeInclusive<u16>,
        open: (core::range::RangeFrom<u16>, core::range::RangeToInclusive<u16>),
        legacy: core::ops::Range<u32>,
        letters: (NonZero<char>, Option<NonZero<char>>),
    }
    #[derive(LayoutReport)]
    struct PaddedBounds(core::range::Range<(u8, u32)>);
    assert_eq!(Ranges::LAYOUT.known_inner_padding(), Some(0));
    assert_eq!(PaddedBounds::LAYOUT.known_inner_padding(), Some(size_of::<PaddedBounds>() - 10));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn half_precision_vectors_have_no_padding() {
    use std::arch::x86_64::{__m128bh, __m128h, __m256bh, __m256h, __m512bh, __m512h};
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(no_padding)]
    struct Vectors(__m512h, __m512bh, __m256h, __m256bh, [__m128h; 2], [__m128bh; 2]);
    assert_eq!(Vectors::LAYOUT.known_inner_padding(), Some(0));
}

#[test]
fn padding_that_cannot_be_seen_is_unknown_and_not_none() {
    #[derive(LayoutReport)]
    struct Inner {
        a: Option<usize>,
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Outer {
        inner: [Inner; 2],
        pair: (u8, u64),
        #[layout(opaque)]
        vouched: Option<u64>,
    }
    let report = Inner::LAYOUT.to_string();
    assert!(report.contains("unknown inside `a`") && !report.contains("none"), "{report}");
    assert_eq!((Outer::LAYOUT.inner_padding(), Outer::LAYOUT.known_inner_padding()), (7, None));
    assert!(Outer::LAYOUT.to_string().contains("unknown inside `inner` and `vouched`"));
}

#[test]
fn mirrors_of_renamed_private_and_flexible_fields() {
    mod sys {
        #[repr(C)]
        pub struct Event {
            pub r#type: u8,
            pub len: u32,
            _reserved: u32,
        }
        #[repr(C)]
        pub struct Head<T>(pub T, pub [u8; 0]);
        #[repr(C)]
        #[allow(dead_code)]
        pub enum Level {
            Lo = -1,
            Mid,
            Hi = 7,
        }
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(same_as = sys::Event { .. })]
    struct Event {
        #[layout(same_as = r#type, padding_after = 3)]
        kind: u8,
        len: u32,
        #[layout(same_as = _)]
        reserved: u32,
        #[layout(same_as = _)]
        name: [u8],
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(same_as = sys::Head<T>, instances(Head<u16>))]
    struct Head<T> {
        #[layout(same_as = 0)]
        first: T,
        #[layout(same_as = 1)]
        rest: str,
    }
    #[derive(LayoutReport)]
    #[repr(i32)]
    #[layout(same_as = sys::Level)]
    #[allow(dead_code)]
    enum Level {
        Hi = 3 + 4,
        Lo = -1,
        Mid,
    }
    assert_eq!(Event::LAYOUT.size(), size_of::<sys::Event>());
}

#[test]
fn each_element_of_an_array_has_its_own_lines() {
    #[repr(align(64))]
    #[allow(dead_code)]
    struct Shard(AtomicU64);
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(cache_line = 64, separate_cache_lines(total, shards[..]), instances(Counter<4>))]
    struct Counter<const N: usize> {
        total: AtomicU64,
        shards: [Shard; N],
    }
    assert_eq!(Counter::<4>::LAYOUT.field("shards").unwrap().reads(64), 4);
}

#[test]
fn a_zero_length_array_between_fields_stays_with_all_before_it() {
    struct Foreign;
    type Mark = [Foreign; 0];
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Marked {
        a: u8,
        mark: Mark,
        b: u64,
        c: u8,
        ghost: PhantomData<u8>,
        d: u64,
    }
    let suggestion = Marked::LAYOUT.suggestion().unwrap();
    let order: Vec<_> = suggestion.fields().map(|field| field.name()).collect();
    assert_eq!((&order[..2], suggestion.size()), (&["a", "mark"][..], 24));
}

struct Server<T>(T);

impl<T> Server<T> {
    async fn handle(&mut self, _: &str, _: impl Copy) {
        let buffer = [0u8; 1000];
        std::future::ready(()).await;
        std::hint::black_box(buffer);
    }
}

assert_layout!(Result<u32, std::num::ParseIntError>, size = 8, align = 4);
assert_layout!(async Server::<u8>::handle(_, _, 0u8), max_size = 1100,);

#[test]
fn an_assertion_agrees_with_the_real_future() {
    const SIZE: usize = 2 * size_of::<usize>();
    async fn hold(bytes: [u8; 500]) -> u8 {
        bytes[0]
    }
    assert_layout!(async hold(_), size = 501, align = 1);
    assert_layout!(&'static str, max_size = SIZE);
    assert_eq!(size_of_val(&hold([0; 500])), 501);
    assert!((1000..=1100).contains(&size_of_val(&Server(0u8).handle("", 0u8))));
}

#[test]
#[allow(dead_code, reason = "only their layouts are used")]
fn same_as_allows_other_spellings_of_a_kind_and_what_is_opaque() {
    struct Handle(u32);
    #[repr(C)]
    struct Original {
        len: usize,
        name: [i8; 8],
        next: *mut u8,
        hook: Option<extern "C" fn(&u8)>,
        id: u32,
        handle: Handle,
        bits: u32,
        is_set: i8,
        text: [i8; 0],
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(same_as = Original)]
    struct Mirror {
        len: std::cell::Cell<usize>,
        name: [u8; 8],
        next: Option<&'static u64>,
        hook: *const (),
        id: std::num::NonZeroU32,
        handle: f32,
        #[layout(opaque)]
        bits: f32,
        is_set: bool,
        text: str,
    }
    assert_eq!(Mirror::LAYOUT.size(), size_of::<Original>());
}
