mod hostile {
    #![no_implicit_prelude]
    #![allow(unused_macros)]
    macro_rules! assert { ($($t:tt)*) => {}; }
    macro_rules! panic { ($($t:tt)*) => {}; }

    #[derive(::layout_report::LayoutReport)]
    #[repr(C)]
    #[layout(size = 3)]
    pub struct Shade(u8, u8);
}

fn main() {}
