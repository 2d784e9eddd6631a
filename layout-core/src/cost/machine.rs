//! The facts about a target that a report needs besides the layout.

#![allow(missing_docs, reason = "not public API")]

use super::allocator::{Allocator, HeapBlock};
use super::target::{Arch, System};
use crate::placement::Shape;

/// The Objective-C runtime never asks for fewer bytes than this.
const MIN_OBJECT: usize = 16;

/// `cargo layout` reports on other targets than its own, so these are values and not `cfg`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Machine {
    pub word: usize,
    pub arch: Arch,
    pub system: System,
    /// The allocator that reports assume.
    pub allocator: Option<Allocator>,
}

impl Machine {
    pub const TARGET: Machine = Machine::new(size_of::<usize>(), Arch::TARGET, System::TARGET);

    pub const fn new(word: usize, arch: Arch, system: System) -> Machine {
        let allocator = match (system, arch, word) {
            (System::LinuxGnu, ..) => Some(Allocator::Glibc),
            (System::AppleMobile, _, 8) | (System::MacOs, Arch::Aarch64, _) => {
                Some(Allocator::AppleXzone)
            }
            (System::MacOs | System::AppleMobile | System::OtherApple, ..) => {
                Some(Allocator::Apple)
            }
            (System::Other, ..) => None,
        };
        Machine { word, arch, system, allocator }
    }

    /// The sizes are those that crossbeam-utils collects for its `CachePadded`, less its allowance
    /// for prefetching.
    pub const fn cache_line(&self) -> usize {
        match (self.arch, self.system) {
            (Arch::Aarch64, System::MacOs | System::AppleMobile | System::OtherApple) => 128,
            (Arch::Powerpc64, _) => 128,
            (Arch::S390x, _) => 256,
            (Arch::Arm | Arch::Mips | Arch::SparcOrHexagon, _) => 32,
            (Arch::M68k, _) => 16,
            (Arch::X86 | Arch::Aarch64 | Arch::Other, _) => 64,
        }
    }

    /// The block for a value, or `None` where the model doesn't hold.
    pub const fn heap_block(&self, allocator: Allocator, value: Shape) -> Option<HeapBlock> {
        let Shape { size, align } = value;
        if size == 0 {
            Some(HeapBlock { size: 0, used: 0 })
        } else if align <= 16 && size <= allocator.limit_on(self.word, self.arch) {
            let block = allocator.usable_size_on(size, self.word, self.arch);
            Some(HeapBlock { size: block, used: size })
        } else {
            None
        }
    }

    /// The assumed allocator, and its blocks before and after a change of size.
    pub const fn block_change(
        &self,
        value: Shape,
        new_size: usize,
    ) -> Option<(Allocator, usize, usize)> {
        let Some(allocator) = self.allocator else { return None };
        let after = Shape { size: new_size, ..value };
        match (self.heap_block(allocator, value), self.heap_block(allocator, after)) {
            (Some(before), Some(after)) => Some((allocator, before.size, after.size)),
            _ => None,
        }
    }

    /// The allocator that reports assume for an Objective-C object.
    pub const fn objc_allocator(&self) -> Allocator {
        match self.allocator {
            Some(Allocator::AppleXzone) => Allocator::AppleXzone,
            _ => Allocator::Apple,
        }
    }

    /// What `class_getInstanceSize` returns for an object whose last ivar ends here.
    pub const fn objc_instance_size(&self, end: usize) -> usize {
        end.next_multiple_of(self.word)
    }

    pub const fn objc_block(&self, allocator: Allocator, instance: Shape) -> Option<HeapBlock> {
        let size = if instance.size < MIN_OBJECT { MIN_OBJECT } else { instance.size };
        match self.heap_block(allocator, Shape { size, ..instance }) {
            Some(block) => Some(HeapBlock { used: instance.size, ..block }),
            None => None,
        }
    }
}
