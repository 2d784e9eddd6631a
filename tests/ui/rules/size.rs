use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[layout(size = 10)]
struct Timer { count: u64, ctl: u16 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(size = 24)]
struct Balance { slot: u64, amount: u128 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(size = 8)]
struct Short(u32);

#[derive(LayoutReport)]
#[layout(max_size = 16)]
struct Large { name: String, id: u8 }

#[derive(LayoutReport)]
#[layout(max_size = 32)]
enum Event { Tick, Key(char), Paste([u8; 100]) }

#[derive(LayoutReport)]
#[layout(max_size = 32)]
enum Tied { Left([u64; 8]), Right([u64; 8]) }

#[repr(C, align(16))]
struct Vec3A([f32; 3]);

#[derive(LayoutReport)]
#[repr(C)]
#[layout(size = 0x50)]
struct Camera { view: [f32; 16], position: Vec3A, time: f32 }

fn main() {}
