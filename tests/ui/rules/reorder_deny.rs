use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[reorder(deny)]
pub struct Job {
    /// Set once.
    pub r#final: bool,
    #[allow(dead_code)]
    pub(crate) id: u64,
    prio: u8,
}

#[derive(LayoutReport)]
#[repr(C)]
#[reorder(deny)]
struct ByAlignment([u8; 9], u64, u8);

struct Guard(u8);
impl Drop for Guard {
    fn drop(&mut self) {}
}

#[derive(LayoutReport)]
#[repr(C)]
#[reorder(deny)]
struct Dropping { guard: Guard, name: String, tail: u8 }

#[derive(LayoutReport)]
#[repr(C)]
#[reorder(deny, objc)]
struct Person { isa: *const u8, height: f64, age: i32 }

fn main() {}
