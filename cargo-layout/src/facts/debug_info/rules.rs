//! Debug info has no `repr`. This finds the packing under which the C rules give a type's offsets.

use layout_core::__tool::{Cursor, Packing, Shape, Slot};

use crate::model::{Field, Kind, TypeDef};

/// `placed` has the alignment that each field is placed by, as far as the compiler was asked.
pub fn infer(def: &mut TypeDef, placed: &[Option<usize>]) {
    let natural = def.fields.iter().try_fold(1, |most, field| Some(field.align?.max(most)));
    let Some(natural) = natural.filter(|_| matches!(def.kind, Kind::Struct | Kind::Union)) else {
        return;
    };
    // Nobody can ask the compiler about a C type without a name, so only the usual case is taken.
    let align = def.align.unwrap_or(natural);
    let is_told = def.align.is_some();
    let unpacked = Packing { min_align: if align > natural { align } else { 1 }, ..Packing::NONE };
    let packs =
        (0..=align.ilog2()).rev().map(|power| 1 << power).filter(|&pack| is_told && pack < natural);
    let packed =
        packs.map(|pack| Packing { pack, min_align: if pack < align { align } else { 1 } });
    for packing in [unpacked].into_iter().chain(packed) {
        def.packing = packing;
        // On some targets the compiler gives the alignment that it prefers, which is larger.
        let agrees = |(field, placed): (&Field, &Option<usize>)| {
            let Some((placed, align)) = placed.zip(field.align) else { return true };
            placed.min(align) == packing.pack.min(align)
        };
        if def.fields.iter().zip(placed).all(agrees)
            && gives_its_offsets(def, Shape { size: def.size, align })
        {
            def.align = Some(align);
            def.follows_c_rules = def.kind == Kind::Struct;
            return;
        }
    }
    def.packing = if align < natural { Packing { pack: align, min_align: 1 } } else { unpacked };
}

fn gives_its_offsets(def: &TypeDef, shape: Shape) -> bool {
    let mut cursor = Cursor::new(def.packing);
    if def.kind == Kind::Union {
        for field in &def.fields {
            cursor.push_member(&Slot {
                size: field.size,
                align: field.align.unwrap_or(1),
                contents: (),
            });
        }
        return cursor.shape() == shape;
    }
    let Some(blocks) = def.blocks() else { return false };
    blocks.iter().all(|block| cursor.push(block) == block.contents.0) && cursor.shape() == shape
}
