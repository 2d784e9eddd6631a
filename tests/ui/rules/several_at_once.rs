use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[layout(align = 16, padding = 0)]
#[layout(max_padding = 8, max_size = 16)]
struct Packet { flag: u8, id: u64, port: u16 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(align = 4)]
struct Stamp(u64);

fn main() {}
