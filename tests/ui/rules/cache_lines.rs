use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[layout(same_cache_line(head, len))]
struct UnderAligned { head: u64, len: u64 }

#[derive(LayoutReport)]
#[repr(C, align(64))]
#[layout(same_cache_line(head, len))]
struct Straddling { before: [u8; 56], head: u64, len: u64 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(separate_cache_lines(reads, writes))]
struct Neighbours { reads: u64, writes: u64 }

#[derive(LayoutReport)]
#[repr(C)]
#[layout(separate_cache_lines(reads, writes), cache_line = 128)]
struct NeedsAlignment { reads: [u64; 2], gap: [u8; 112], writes: u64 }

#[derive(LayoutReport)]
#[layout(cache_line = 48, same_cache_line(0))]
struct OddLine(u8);

#[derive(LayoutReport)]
#[layout(separate_cache_lines(shards[..]))]
struct Sharded { shards: [std::sync::atomic::AtomicU64; 8] }

#[derive(LayoutReport)]
#[layout(separate_cache_lines(shards[..]))]
struct NoArray { shards: Vec<u64> }

fn main() {}
