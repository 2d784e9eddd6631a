//! A friendlier mirror of a C struct, which can't drift from the original on any target.

use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(transparent)]
struct Seconds(libc::time_t);

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_as = libc::timespec)]
struct Timespec {
    tv_sec: Seconds,
    tv_nsec: core::ffi::c_long,
}

fn main() {
    println!("{}", Timespec::LAYOUT);
}
