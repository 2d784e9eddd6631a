//! Prints a few layouts.

use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
struct Packet {
    flag: u8,
    id: u64,
    port: u16,
}

#[derive(LayoutReport)]
#[repr(C)]
struct Batch {
    count: u16,
    packets: [Packet; 2],
    checksum: u32,
}

#[derive(LayoutReport)]
#[repr(C)]
union Word {
    bytes: [u8; 5],
    half: u32,
}

#[derive(LayoutReport)]
#[repr(u8)]
#[expect(dead_code, reason = "it is only measured")]
enum Message {
    Ping(u32),
    Code(u8, u16),
}

#[derive(LayoutReport)]
#[repr(C)]
struct Page {
    dirty: bool,
    number: u64,
    bytes: [u8; 4096],
    checksum: u32,
}

fn main() {
    println!("{}\n", Packet::LAYOUT);
    println!("{:#}\n", Batch::LAYOUT);
    println!("{}\n", Word::LAYOUT);
    println!("{}\n", Message::LAYOUT);
    println!("{}", Page::LAYOUT);
}
