//! A struct's fields as the pieces that another order can move.

use std::ops::Range;

use layout_core::__tool::Slot;

use super::types::TypeDef;

/// Where a block starts, and the indices of its fields.
pub type Block = Slot<(usize, Range<usize>)>;

impl TypeDef {
    /// One block for each field, but that those which share a bit-field's storage move as one.
    /// `None` if an alignment or an offset is unknown.
    pub fn blocks(&self) -> Option<Vec<Block>> {
        let mut blocks: Vec<Block> = Vec::with_capacity(self.fields.len());
        let has_bits = self.fields.iter().any(|field| field.bits.is_some());
        for (index, field) in self.fields.iter().enumerate() {
            let Range { mut start, mut end } = field.bytes()?;
            let mut align = field.align?;
            let mut first = index;
            let mut is_whole = field.bits.is_none();
            loop {
                if !is_whole {
                    let unit = align.min(self.packing.pack);
                    start = start - start % unit;
                    end = end.next_multiple_of(unit);
                }
                let Some(last) =
                    blocks.pop_if(|last| has_bits && last.contents.0 + last.size > start)
                else {
                    break;
                };
                start = start.min(last.contents.0);
                end = end.max(last.contents.0 + last.size);
                align = align.max(last.align);
                first = last.contents.1.start;
                is_whole = false;
            }
            blocks.push(Slot { size: end - start, align, contents: (start, first..index + 1) });
        }
        Some(blocks)
    }
}
