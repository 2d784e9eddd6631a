//! Other orders and packings, heap blocks, and reads.

#![cfg(target_pointer_width = "64")]

use layout_report::{Allocator, LayoutReport, Order};
use static_assertions::const_assert_eq;

#[derive(LayoutReport)]
#[repr(C)]
struct Declared {
    bytes: [u8; 9],
    wide: u64,
    last: u8,
}

#[test]
fn other_orders_and_packings_match_structs_written_that_way() {
    #[repr(C)]
    struct Smallest {
        wide: u64,
        bytes: [u8; 9],
        last: u8,
    }
    #[repr(C, packed(2))]
    struct Packed {
        bytes: [u8; 9],
        wide: u64,
        last: u8,
    }
    const_assert_eq!(Declared::LAYOUT.place(Order::Smallest).size(), size_of::<Smallest>());
    const_assert_eq!(Declared::LAYOUT.place(Order::SizeDescending).size(), size_of::<Declared>());
    let packed = Declared::LAYOUT.place_packed(Order::Declared, 2);
    assert_eq!((packed.size(), packed.align()), (size_of::<Packed>(), align_of::<Packed>()));
    assert_eq!(packed.field("last").unwrap().offset(), std::mem::offset_of!(Packed, last));
}

/// Apple's figures are from libmalloc's source. `tests/native.rs` measures the other allocators.
#[test]
fn size_classes() {
    for (request, expected) in [
        (8, [16, 16, 24, 8, 8]),
        (24, [32, 32, 24, 32, 32]),
        (25, [32, 32, 40, 32, 32]),
        (56, [64, 64, 56, 64, 64]),
        (129, [144, 160, 136, 160, 160]),
        (1009, [1024, 1024, 1016, 1024, 1024]),
        (1025, [1536, 1280, 1032, 1280, 1280]),
    ] {
        assert_eq!(Allocator::ALL.map(|allocator| allocator.usable_size(request)), expected);
    }
    assert_eq!(Allocator::ALL.map(|allocator| allocator.usable_size(usize::MAX)), [usize::MAX; 5]);
}

#[test]
fn no_number_is_given_where_a_model_ends() {
    #[derive(LayoutReport)]
    #[repr(align(32))]
    struct Aligned(u8);
    #[derive(LayoutReport)]
    struct Large([u8; 40_000]);
    assert_eq!(Declared::LAYOUT.heap_block(Allocator::Glibc).map(|block| block.slack()), Some(8));
    assert_eq!(Aligned::LAYOUT.heap_block(Allocator::Mimalloc), None);
    let modelled = Allocator::ALL.map(|allocator| Large::LAYOUT.heap_block(allocator).is_some());
    assert_eq!(modelled, [false, true, true, false, true]);
}

#[test]
fn packed_fields_that_cost_a_read_are_flagged() {
    #[derive(LayoutReport)]
    #[repr(C, packed)]
    struct Tight {
        a: u8,
        b: u16,
        c: u64,
        pad: [u8; 49],
        d: u64,
    }
    let reads =
        |granule| Tight::LAYOUT.fields().map(|field| field.reads(granule)).collect::<Vec<_>>();
    assert_eq!(reads(8), [1, 1, 2, 7, 2]);
    assert_eq!(reads(64), [1, 1, 1, 1, 2]);
    assert!(Tight::LAYOUT.field("b").unwrap().is_misaligned());
    assert!(!Tight::LAYOUT.field("a").unwrap().is_misaligned());
    let report = Tight::LAYOUT.to_string();
    for flag in [
        "b: u16  [misaligned: wants alignment 2]\n",
        "[2 word reads instead of 1]",
        "[spans 2 cache lines]",
    ] {
        assert!(report.contains(flag), "{report}");
    }
}

#[test]
fn nested_types_expand_at_their_real_offsets() {
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Outer {
        first: u8,
        inner: Declared,
    }
    let offset = std::mem::offset_of!(Outer, inner.wide);
    assert!(format!("{:#}", Outer::LAYOUT).contains(&format!("{offset}     8    wide: u64")));
    assert!(!Outer::LAYOUT.to_string().contains("wide"));
}
