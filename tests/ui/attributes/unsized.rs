use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
struct Object { id: u8, value: dyn Send }

#[derive(LayoutReport)]
struct NoRepr { id: u8, bytes: [u8] }

#[derive(LayoutReport)]
#[repr(C)]
struct Hidden { id: u8, path: std::path::Path }

fn main() {}
