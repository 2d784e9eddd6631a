//! Structs that end in a slice, against real values of them.

use std::num::Wrapping;

use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[layout(padding = 2, align = 4, size = 4)]
struct Packet {
    len: Wrapping<u16>,
    #[layout(offset = 4)]
    body: [u32],
}

/// The same fields, in the one form that safe code can make an unsized value of.
#[repr(C)]
struct Unsizing<Head, Tail: ?Sized>(Head, Tail);

#[test]
fn header_offset_and_stride_match_a_real_value() {
    let real: &Unsizing<u16, [u32]> = &Unsizing(0, [1, 2, 3]);
    let layout = Packet::LAYOUT;
    let body = Packet::LAYOUT.field("body").unwrap();
    assert_eq!(body.offset(), real.1.as_ptr().addr() - std::ptr::from_ref(real).addr());
    assert_eq!(layout.align(), align_of_val(real));
    assert_eq!(layout.size() + 3 * layout.tail_stride().unwrap(), size_of_val(real));
    assert!(layout.to_string().starts_with("Packet: size 4 + 4n,"), "{layout}");
}

#[test]
fn a_tail_may_start_before_the_size_rounds_up() {
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Name {
        id: u32,
        kind: u8,
        text: str,
    }
    let empty: &Unsizing<u32, Unsizing<u8, [u8]>> = &Unsizing(0, Unsizing(0, []));
    assert_eq!(Name::LAYOUT.size(), size_of_val(empty));
    assert_eq!(Name::LAYOUT.field("text").unwrap().offset(), 5);
    assert_eq!(Name::LAYOUT.heap_block(layout_report::Allocator::Glibc), None);
}

#[test]
fn generic_and_packed_tails() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(no_padding, instances(Table<u32>))]
    struct Table<T> {
        count: u32,
        rows: [T],
    }
    #[derive(LayoutReport)]
    #[repr(C, packed)]
    #[layout(no_padding, dump)]
    struct Tight {
        kind: u8,
        rest: [u32],
    }
    assert_eq!(Table::<u128>::LAYOUT.field("rows").unwrap().offset(), align_of::<u128>());
    assert_eq!(Tight::LAYOUT.field("rest").unwrap().offset(), 1);
}

#[test]
fn a_transparent_wrapper_of_a_slice() {
    #[derive(LayoutReport)]
    #[repr(transparent)]
    #[layout(no_padding, align = 2)]
    struct Wide(std::marker::PhantomData<u64>, #[layout(offset = 0)] [u16]);
    assert_eq!((Wide::LAYOUT.size(), Wide::LAYOUT.tail_stride()), (0, Some(2)));
}
