//! Dumps against the bytes that IEEE 754 and little-endian order give the same values.

#![cfg(all(target_pointer_width = "64", target_endian = "little"))]
#![allow(dead_code, reason = "only the dump reads the fields")]

use layout_report::{LayoutReport, dump};

#[track_caller]
fn assert_lines(dump: impl ToString, expected: &[&str]) {
    let text = dump.to_string();
    assert_eq!(text.lines().skip(1).map(str::trim).collect::<Vec<_>>(), expected, "{text}");
}

#[derive(Clone, Copy, LayoutReport)]
#[repr(C)]
#[layout(dump)]
struct Point {
    visible: bool,
    x: u16,
}

#[test]
fn words_name_the_fields_in_them() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(dump)]
    struct Person {
        grade: u8,
        age: i32,
        height: f64,
        points: [Point; 2],
        next: Option<&'static u8>,
    }
    let points = [Point { visible: true, x: 0x0102 }, Point { visible: false, x: 3 }];
    assert_lines(
        dump(&Person { grade: b'A', age: -2, height: 180.0, points, next: None }),
        &[
            "0x0000  fffffffe......41  grade, age",
            "0x0008  4066800000000000  height",
            "0x0010  0003..000102..01  points[0].visible, points[0].x, points[1].visible, points[1].x",
            "0x0018  0000000000000000  next",
            ".. is padding",
        ],
    );
}

#[test]
fn a_pointer_shows_its_address() {
    #[derive(LayoutReport)]
    #[layout(dump)]
    struct Boxed<T>(Box<T>);
    let boxed = Boxed(Box::new(String::new()));
    assert_lines(dump(&boxed), &[&format!("0x0000  {:016x}  0", (&raw const *boxed.0).addr())]);
}

#[test]
fn packed_fields_are_copied_and_the_rest_is_marked() {
    #[derive(LayoutReport)]
    #[repr(C, packed)]
    #[layout(dump)]
    struct Tight {
        a: u8,
        n: u64,
        owned: Box<u8>,
        point: Point,
    }
    let point = Point { visible: true, x: 2 };
    assert_lines(
        dump(&Tight { a: 0xaa, n: 0x0807060504030201, owned: Box::new(0), point }),
        &[
            "0x0000  07060504030201aa  a, n",
            "0x0008  ??????????????08  n, owned",
            "0x0010        0002..01??  owned, point.visible, point.x",
            ".. is padding",
            "?? can't be read safely",
        ],
    );
}

#[test]
fn enums_show_the_variant_that_they_hold() {
    #[derive(LayoutReport)]
    #[repr(i8)]
    #[layout(dump)]
    enum Message {
        Ping(u32) = -3,
        Code { class: u8 },
    }
    #[derive(LayoutReport)]
    #[layout(dump)]
    union Word {
        half: u32,
    }
    assert_lines(
        dump(&Message::Ping(7)),
        &["0x0000  00000007......fd  (tag), Ping.0", ".. is padding"],
    );
    assert_lines(
        dump(&Message::Code { class: 9 }),
        &["0x0000  ............09fe  (tag), Code.class", ".. is padding"],
    );
    assert_lines(
        dump(&Word { half: 1 }),
        &["0x0000          ????????  (whole)", "?? can't be read safely"],
    );
}

#[test]
fn repr_rust_follows_the_compilers_offsets() {
    #[derive(LayoutReport)]
    #[layout(dump)]
    struct Mixed<T> {
        a: u8,
        b: T,
        c: u16,
        d: u8,
    }
    type Wide = Mixed<u32>;
    let at = |value: u64, offset: usize| value << (8 * offset);
    let word = at(1, std::mem::offset_of!(Wide, a))
        | at(2, std::mem::offset_of!(Wide, b))
        | at(3, std::mem::offset_of!(Wide, c))
        | at(4, std::mem::offset_of!(Wide, d));
    let text = dump(&Wide { a: 1, b: 2, c: 3, d: 4 }).to_string();
    assert!(text.starts_with(&format!("Mixed<u32>: 8 bytes\n  0x0000  {word:016x}")), "{text}");
}

#[test]
fn a_long_array_is_shortened_visibly() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(dump)]
    struct Page {
        cells: [u64; 512],
        end: u64,
    }
    let text =
        dump(&Page { cells: std::array::from_fn(|index| index as u64), end: 0xe }).to_string();
    assert_eq!(
        text.lines().skip(8).collect::<Vec<_>>(),
        [
            "  0x0038  0000000000000007  cells[7]",
            "  0x0040  ... 4016 bytes not shown, from cells[8]",
            "  0x0ff0  00000000000001fe  cells[510]",
            "  0x0ff8  00000000000001ff  cells[511]",
            "  0x1000  000000000000000e  end",
        ]
    );
}
