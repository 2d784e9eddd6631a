//! Size classes of common allocators.

use super::target::Arch;

/// The arithmetic is in 64 bits, as a 16-bit `usize` can't hold the bounds of the classes.
const KIB: u64 = 1024;

/// A model of an allocator's size classes.
///
/// ```
/// # use layout_report::Allocator;
/// assert_eq!(Allocator::Jemalloc.usable_size(129), 160);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Allocator {
    /// Apple's classic malloc (nano, tiny and small zones). Read from its source.
    Apple,
    /// Apple's xzone malloc, the default on 64-bit iOS and on arm64 macOS. Read from its source.
    AppleXzone,
    /// glibc's malloc. Measured.
    Glibc,
    /// jemalloc. Measured.
    Jemalloc,
    /// mimalloc. Measured.
    Mimalloc,
}

impl Allocator {
    /// Every model.
    pub const ALL: [Allocator; 5] =
        [Self::Apple, Self::AppleXzone, Self::Glibc, Self::Jemalloc, Self::Mimalloc];

    /// A short lower-case name, such as `apple-xzone`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Apple => "apple",
            Self::AppleXzone => "apple-xzone",
            Self::Glibc => "glibc",
            Self::Jemalloc => "jemalloc",
            Self::Mimalloc => "mimalloc",
        }
    }

    /// The usable size of the block for a request of `bytes`.
    ///
    /// Past [`limit`](Self::limit) the real figure depends on the version and the target, and this
    /// is only an estimate. [`Layout::heap_block`](crate::Layout::heap_block) gives `None` there.
    pub const fn usable_size(self, bytes: usize) -> usize {
        self.usable_size_on(bytes, size_of::<usize>(), Arch::TARGET)
    }

    /// The largest request for which the model is exact on this target, or 0 if it is for none.
    pub const fn limit(self) -> usize {
        self.limit_on(size_of::<usize>(), Arch::TARGET)
    }

    pub(super) const fn limit_on(self, word: usize, arch: Arch) -> usize {
        let limit = match (self, word) {
            // Small blocks end here on iOS, and at 32 KiB on macOS.
            (Self::Apple, 8) => 15 * KIB,
            (Self::Apple, 4) => apple_tiny_limit(word),
            (Self::AppleXzone, 8) => 2 * KIB * KIB,
            // Past this, blocks may come from mmap. They aren't 16-aligned on other targets.
            (Self::Glibc, _) if word == 8 || matches!(arch, Arch::X86) => 128 * KIB - 24,
            (Self::Jemalloc, 4 | 8) if jemalloc_quantum(word, arch) == 16 => 32 * KIB,
            (Self::Mimalloc, 8) => 64 * KIB,
            _ => 0,
        };
        limit as usize
    }

    pub(super) const fn usable_size_on(self, bytes: usize, word: usize, arch: Arch) -> usize {
        // No page or size class is this large, so rounding up could only overflow.
        if bytes > usize::MAX / 2 {
            return bytes;
        }
        let tiny = apple_tiny_limit(word);
        let quantum = jemalloc_quantum(word, arch);
        let bytes = if bytes == 0 { 1 } else { bytes as u64 };
        let word = word as u64;
        let usable = match self {
            Self::Apple if bytes <= tiny => bytes.next_multiple_of(16),
            Self::Apple if bytes <= 32 * KIB => bytes.next_multiple_of(512),
            Self::Apple => bytes.next_multiple_of(4 * KIB),
            Self::AppleXzone if bytes <= 32 * KIB => quarter_step(bytes, 16),
            Self::AppleXzone => bytes.next_multiple_of(16 * KIB),
            Self::Glibc if bytes <= 3 * word => 3 * word,
            Self::Glibc => (bytes + word).next_multiple_of(16) - word,
            Self::Jemalloc | Self::Mimalloc if bytes <= 8 => 8,
            Self::Jemalloc if bytes <= 64 * KIB => quarter_step(bytes, quantum),
            Self::Mimalloc if bytes <= 64 * KIB => quarter_step(bytes, 16),
            Self::Jemalloc | Self::Mimalloc => bytes.next_multiple_of(4 * KIB),
        };
        usable as usize
    }
}

/// Where the classic allocator's step of 16 ends.
const fn apple_tiny_limit(word: usize) -> u64 {
    if word == 8 { 1008 } else { 496 }
}

const fn jemalloc_quantum(word: usize, arch: Arch) -> u64 {
    if word == 4 && matches!(arch, Arch::Arm | Arch::Mips | Arch::M68k) { 8 } else { 16 }
}

/// Four classes between powers of two, at least `quantum` bytes apart.
const fn quarter_step(bytes: u64, quantum: u64) -> u64 {
    let step = bytes.next_power_of_two() / 8;
    bytes.next_multiple_of(if step < quantum { quantum } else { step })
}

/// The memory that an allocator hands out for one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeapBlock {
    pub(crate) size: usize,
    pub(crate) used: usize,
}

impl HeapBlock {
    /// The block's usable size. A zero-sized type takes no block, and gives 0.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// The bytes of the block that the value doesn't use.
    pub const fn slack(&self) -> usize {
        self.size - self.used
    }
}
