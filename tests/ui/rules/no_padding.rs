use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding)]
struct Packet { flag: u8, id: u64, port: u16 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding)]
struct OneHoleDeclared { #[layout(padding_after = 7)] flag: u8, id: u64, port: u16 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding)]
union Short { byte: u8, word: u32 }

#[derive(LayoutReport)]
#[repr(u8)]
#[layout(no_padding)]
enum Msg { Ping(u32), Code(u8, u16) }

#[derive(LayoutReport)]
#[repr(u16, align(8))]
#[layout(no_padding)]
enum Mode { Idle, Busy }

#[derive(LayoutReport)]
#[layout(no_padding)]
struct Reordered { a: u8, b: u32 }

fn main() {}
