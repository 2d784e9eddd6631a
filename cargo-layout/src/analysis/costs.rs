//! What a type costs.

use layout_core::__tool::{Machine, Shape};
use layout_core::HeapBlock;

use super::enums;
use super::order::smallest_size;
use crate::model::TypeDef;

/// The smallest size that any order of the fields gives, if that is known.
pub fn min_size(def: &TypeDef) -> Option<usize> {
    enums::min_size(def).or_else(|| smallest_size(def))
}

/// The shape of a value that a `Box` could hold.
pub fn boxed_shape(def: &TypeDef) -> Option<Shape> {
    def.tail_stride.is_none().then_some(Shape { size: def.size, align: def.align? })
}

pub fn heap_block(def: &TypeDef, machine: &Machine) -> Option<HeapBlock> {
    machine.heap_block(machine.allocator?, boxed_shape(def)?)
}
