//! Giving a type what its item in the source says.

use layout_core::__tool::{Packing, Shape};
use layout_core::Repr;

use super::index::{WrittenRepr, WrittenType};
use crate::model::{Kind, Source, Tag, TypeDef};

pub fn describe(def: &mut TypeDef, written: &WrittenType) {
    def.span = Some(written.span.clone());
    def.doc = written.doc.clone();
    def.is_copy = written.derives_copy;
    let docs = written.members.iter().map(|member| member.doc.clone());
    match def.kind {
        Kind::Enum => def.variants.iter_mut().zip(docs).for_each(|(member, doc)| member.doc = doc),
        _ => def.fields.iter_mut().zip(docs).for_each(|(member, doc)| member.doc = doc),
    }
    written.repr.iter().for_each(|repr| apply_repr(def, repr));
}

fn apply_repr(def: &mut TypeDef, written: &WrittenRepr) {
    let repr = written.repr.0;
    def.source = Source::RustDebugInfo(Some(repr));
    def.integer = written.integer.clone();
    def.packing = Packing {
        pack: written.pack.unwrap_or(Packing::UNPACKED),
        min_align: written.align.unwrap_or(1),
    };
    def.follows_c_rules &= repr == Repr::C;
    if def.kind != Kind::Enum {
        return;
    }
    if let (Repr::C | Repr::Primitive, Tag::At { offset: 0, size }, Some(align)) =
        (repr, def.tag, def.align)
    {
        def.tag = Tag::Defined(Shape { size, align: size.min(align) });
    }
    // rustc gives an enum without fields the size of its tag.
    if def.fields.is_empty() {
        def.align = def.align.max(written.align);
        def.size = def.size.next_multiple_of(def.packing.min_align);
    }
}
