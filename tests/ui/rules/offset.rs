use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
struct Registers {
    #[layout(padding_after = 1)]
    control: u8,
    #[layout(offset = 1)]
    status: u32,
    #[layout(offset = 0x10)]
    data: u32,
    #[layout(offset = 8)]
    clock: u32,
}

#[derive(LayoutReport)]
struct NoRepr { #[layout(padding_after = 0)] a: u32, #[layout(offset = 4)] b: u32 }

// The array is one word short, and `late` has a slip of its own.
#[derive(LayoutReport)]
#[repr(C)]
struct Timer {
    count: u32,
    reserved: [u32; 10],
    #[layout(offset = 0x30)]
    reload: u32,
    #[layout(offset = 0x34)]
    prescale: u16,
    #[layout(offset = 0x38)]
    capture: u64,
    #[layout(offset = 0x44)]
    late: u32,
}

fn main() {}
