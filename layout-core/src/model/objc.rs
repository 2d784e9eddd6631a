//! What an Objective-C object costs.

#[cfg(doc)]
use super::description::Layout;
use super::placed::Placement;
use crate::cost::{Allocator, HeapBlock, Machine};
use crate::placement::Shape;

/// An Objective-C object as clang and the runtime lay it out; see [`Layout::objc`].
#[derive(Clone)]
pub struct ObjcInstance<'a> {
    pub(super) placement: Placement<'a>,
}

impl<'a> ObjcInstance<'a> {
    /// The ivars in clang's order, with their offsets.
    pub const fn placement(&self) -> &Placement<'a> {
        &self.placement
    }

    /// What `class_getInstanceSize` returns: the end of the last ivar, rounded up to a pointer.
    pub const fn instance_size(&self) -> usize {
        Machine::TARGET.objc_instance_size(self.placement.end())
    }

    /// The block that `malloc_size` reports, or `None` where the allocator's model doesn't hold.
    pub const fn heap_block(&self, allocator: Allocator) -> Option<HeapBlock> {
        let instance = Shape { size: self.instance_size(), align: self.placement.align() };
        Machine::TARGET.objc_block(allocator, instance)
    }
}
