use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[meddle::prepend(hidden: u32,)]
#[repr(C)]
struct Shifted { a: u32, b: u32 }

#[derive(LayoutReport)]
#[meddle::replace(a: u32, b: u64)]
#[repr(C)]
struct Widened { a: u32, b: u32 }

#[derive(LayoutReport)]
#[meddle::replace(a: u32, b: u64)]
#[repr(C)]
union Grown { a: u32, b: u32 }

#[derive(LayoutReport)]
#[meddle::replace(a: u8, b: u8)]
struct Narrowed { a: u16, b: u8 }

#[derive(LayoutReport)]
#[meddle::replace(a: u32, b: u32, hidden: u32)]
#[repr(C)]
struct Longer { a: u32, b: u32 }

#[derive(LayoutReport)]
#[meddle::prepend(hidden: u32,)]
#[layout(no_padding)]
#[repr(C)]
struct ShiftedUnderARule { a: u32, b: u32 }

#[derive(LayoutReport)]
#[meddle::replace(a: u32, b: u32, hidden: u32)]
#[layout(no_padding)]
#[repr(C)]
struct LongerUnderARule { a: u32, b: u32 }

fn main() {}
