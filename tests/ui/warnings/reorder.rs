use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[reorder]
pub struct Packet {
    flag: u8,
    id: u64,
    port: u16,
}

#[derive(LayoutReport)]
#[repr(C)]
#[reorder(after = 0)]
pub struct Fixed(u8, u64, u8);

#[derive(LayoutReport)]
#[repr(C)]
#[reorder]
pub struct AlreadySmallest { a: u8, b: u8, c: u16 }

#[deny(unused_must_use)]
fn main() {
    Ok::<(), ()>(());
}
