//! A queue's counters, kept so that its two threads never write to the same cache line.

use core::sync::atomic::AtomicU32;

use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C, align(64))]
#[layout(cache_line = 64)]
#[layout(same_cache_line(pushed, dropped), separate_cache_lines(dropped, popped))]
struct Counters {
    pushed: AtomicU32,
    dropped: AtomicU32,
    _gap: [u8; 56],
    popped: AtomicU32,
}

fn main() {
    println!("{}", Counters::LAYOUT);
}
