use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[reorder(objc)]
pub struct Person { isa: *const u8, height: f64, age: i32 }

#[derive(LayoutReport)]
#[repr(C)]
#[reorder]
#[layout(instances(Framed<u8>, Framed<String>))]
pub struct Framed<T> { kind: u8, body: T, check: u8 }

#[deny(unused_must_use)]
fn main() {
    Ok::<(), ()>(());
}
