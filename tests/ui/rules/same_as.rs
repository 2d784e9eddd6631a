use layout_report::LayoutReport;

#[repr(C)]
struct Theirs { x: u32, y: u32, flags: u16 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = Theirs)]
struct Swapped { y: u32, x: u32, flags: u16 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = Theirs)]
struct Narrow { x: u32, y: u32, flags: u8 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = Theirs { .. })]
struct Hole { x: u32, y: u32, flags: u16 }

#[derive(LayoutReport)]
#[layout(same_as = Theirs)]
struct NoRepr { x: u32, y: u32, flags: u16 }

#[repr(C)]
enum Level { Lo = 1, Hi = 2 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = Level)]
enum Crossed { Lo = 2, Hi = 1 }

#[repr(C)]
struct Stamp { seconds: i64, nanos: i64, zone: u32, scale: [f32; 3], flags: i8, kind: [u8; 3], data: [u32; 0] }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = Stamp)]
struct Kinds { seconds: f64, nanos: *const u8, zone: i32, scale: [u32; 3], flags: u8, kind: [u8; 3], data: [u16] }

#[repr(C)]
union Word { whole: u32, real: f32 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = Word)]
union Members { whole: u32, real: u32 }

#[repr(C)]
struct Short { id: u32, last: u8 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = Short)]
struct Endless { id: u32, last: [u8] }

fn main() {}
