//! The lines above and below a table.

use super::advice::write_boxed;
use crate::cost::Machine;
use crate::model::{Kind, Layout, Order, Repr, Variant};
use crate::placement::Boxing;
use crate::text::{Text, list_item, part, say};
use crate::wording::{Declared, Headline, Note, Padding};

pub(super) const fn headline(layout: &Layout) -> Headline<'static> {
    Headline {
        size: layout.size(),
        align: Some(layout.align()),
        tail_stride: layout.tail_stride(),
        packing: layout.form().packing(),
        kind: match layout.kind() {
            Kind::Struct => "struct",
            Kind::Union => "union",
            Kind::Enum => "enum",
        },
        declared: Declared::InRust { repr: layout.repr(), integer: layout.form().integer },
    }
}

pub(super) const fn write_totals(out: &mut Text, layout: &Layout) {
    write_padding(out, layout);
    if layout.form().objc {
        write_instance(out, layout);
    } else if let (Some(allocator), 1.., None) =
        (Machine::TARGET.allocator, layout.size(), layout.tail_stride())
    {
        Note::HeapBlock(allocator, layout.heap_block(allocator)).add_to(out);
    }
    if layout.lists_variants() {
        write_largest_variants(out, layout);
    }
    write_order_caveat(out, layout);
    if matches!((layout.kind(), layout.repr()), (Kind::Struct, Repr::Rust)) {
        let declared = layout.place(Order::Declared).size();
        if declared > layout.size() {
            Note::CompilerSaves { declared, size: layout.size() }.add_to(out);
        }
    }
}

const fn write_padding(out: &mut Text, layout: &Layout) {
    let mut fields = layout.fields();
    let mut unknown = 0;
    while let Some(field) = fields.next_field() {
        unknown += field.known_inner_padding().is_none() as usize;
    }
    let variant = match layout.smallest_variant() {
        Some(variant) if layout.lists_variants() => Some(variant.name()),
        _ => None,
    };
    let padding = Padding {
        own: layout.known_padding(),
        size: layout.size(),
        variant,
        inside: layout.inner_padding(),
        has_unknown_fields: unknown > 0,
    };
    Note::Padding(padding).add_to(out);
    let mut fields = layout.fields();
    let mut position = 0;
    while let Some(field) = fields.next_field() {
        if field.known_inner_padding().is_none() {
            if list_item(out, position, unknown) {
                say!(out, field);
            }
            position += 1;
        }
    }
}

const fn write_largest_variants(out: &mut Text, layout: &Layout) {
    let mut index = 0;
    let mut first = None::<Variant>;
    let mut second = None::<Variant>;
    while let Some(variant) = layout.variant_at(index) {
        if !matches!(first, Some(first) if first.payload() >= variant.payload()) {
            (first, second) = (Some(variant), first);
        } else if !matches!(second, Some(second) if second.payload() >= variant.payload()) {
            second = Some(variant);
        }
        index += 1;
    }
    let (Some(first), Some(second)) = (first, second) else { return };
    Note::LargestVariants([(first.name(), first.payload()), (second.name(), second.payload())])
        .add_to(out);
    let whole = layout.form().as_enum(layout.types);
    if let Some(boxing) = Boxing::worthwhile(&whole, layout.size(), Machine::TARGET.word) {
        part!(out, Help, Note::BOXING);
        write_boxed(out, layout, boxing);
        say!(out, Note::BoxingSaves { before: layout.size(), after: boxing.size(&whole) });
    }
}

const fn write_instance(out: &mut Text, layout: &Layout) {
    let instance = layout.objc(layout.field_at(layout.form().fixed - 1).name());
    let allocator = Machine::TARGET.objc_allocator();
    Note::ObjcInstance(instance.instance_size()).add_to(out);
    Note::HeapBlock(allocator, instance.heap_block(allocator)).add_to(out);
}

/// Says so where the compiler is free to lay the type out differently.
pub(crate) const fn write_order_caveat(out: &mut Text, layout: &Layout) {
    match (layout.kind(), layout.repr()) {
        (Kind::Enum, Repr::Rust) if layout.lists_variants() => Note::HiddenTag.add_to(out),
        (Kind::Struct | Kind::Union, Repr::Rust) if layout.types.len() > 1 => {
            Note::CompilersOrder.add_to(out)
        }
        _ => {}
    }
}
