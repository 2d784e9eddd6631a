use layout_report::LayoutReport;

mod sys {
    #[repr(C)]
    pub struct Header { pub kind: u8, pub flags: u8, pub len: u32 }
    #[repr(C)]
    pub struct Private { pub id: u32, reserved: u32 }
    #[repr(C)]
    pub enum Level { Lo, Mid, Hi }
    #[repr(C)]
    pub union Word { pub whole: u32 }
}

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = sys::Header)]
struct Lacking { kind: u8, len: u32 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = sys::Header)]
struct Extra { kind: u8, flags: u8, spare: u16, len: u32 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = sys::Header)]
struct Renamed { kind: u8, bits: u8, len: u32 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = sys::Private)]
struct Closed { id: u32, #[layout(same_as = _)] reserved: u32 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = sys::Private { .. })]
struct NamesPrivate { id: u32, reserved: u32 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = sys::Level)]
enum Fewer { Lo, Mid }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = sys::Level { .. })]
enum More { Lo, Top }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = sys::Word)]
union Wider { whole: u32, half: u16 }

fn main() {}
