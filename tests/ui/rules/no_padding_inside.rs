use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
struct Inner { #[layout(padding_after = 3)] kind: u8, value: u32 }

#[derive(LayoutReport)]
#[repr(C)]
struct Middle { inner: [Inner; 2] }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding)]
struct Outer { id: u32, middle: core::cell::Cell<Middle> }

struct Foreign(u32);

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding)]
struct Unseen { foreign: Foreign, unset: core::mem::MaybeUninit<u32>, option: Option<u32> }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding)]
struct Wide { name: Option<String> }

#[derive(LayoutReport)]
enum Hidden { Some(u8), None }

#[derive(LayoutReport)]
#[layout(no_padding)]
struct HoldsEnum(Hidden);

struct Id<T>(u32, core::marker::PhantomData<T>);
type MaybeId<T> = Option<Id<T>>;

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding)]
struct Disguised { slot: MaybeId<fn()> }

#[derive(LayoutReport)]
#[layout(no_padding)]
struct Tuple { pair: (u8, u32) }

fn main() {}
