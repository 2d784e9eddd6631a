//! A header that is sent as it lies in memory, so a padding byte would leak.

use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding, size = 16)]
struct Header {
    magic: [u8; 4],
    version: u8,
    kind: Kind,
    length: u16,
    #[layout(offset = 8)]
    sequence: u64,
}

#[derive(LayoutReport)]
#[repr(u8)]
#[expect(dead_code, reason = "it is only measured")]
enum Kind {
    Data = 1,
    Acknowledge = 2,
}

// A generic type's rules run for each instance that it lists.
#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding, instances(Frame<u64>, Frame<[u32; 4]>))]
struct Frame<Body> {
    header: Header,
    body: Body,
}

fn main() {
    println!("{:#}", Frame::<u64>::LAYOUT);
}
