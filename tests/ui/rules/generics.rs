use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding, instances(Slot<u32, 4>, Slot<u64, 3>))]
struct Slot<T, const N: usize> { tag: [u8; N], value: T }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(max_size = 8)]
struct Borrowed<'a> { text: &'a str }

fn main() {}
