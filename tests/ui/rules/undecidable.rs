use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[layout(no_padding, max_padding = 4)]
enum Shape { Dot, Line(#[layout(offset = 4)] u32) }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(max_size = 64, no_padding)]
struct Message { id: u32, text: [u8] }

fn main() {}
