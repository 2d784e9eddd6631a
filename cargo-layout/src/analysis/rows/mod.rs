//! A type's table as a tree, which text, Markdown, HTML and SVG all draw.
//!
//! The library walks a derived type in constants, where it can't build a tree. The two walks share
//! their words, and a test keeps their tables equal.

mod holes;
mod kinds;
mod wrappers;

use std::ops::Range;

use layout_core::__tool::Packing;
use layout_core::__tool::wording::{self, CacheLine, Expansion, Place, VariantHeading};

use self::holes::hole;
pub use self::kinds::{FieldRow, Row, RowKind, TagRow};
use self::kinds::{Flag, VariantRow};
use self::wrappers::worth_opening;
use super::predict::Frame;
use crate::model::{
    Field, Holds, Inventory, Kind, Padding, Role, Source, State, Tag, TypeDef, Variant,
};

/// The rows of `def`. Nested types open until they have added `budget` rows.
pub fn of<'a>(def: &'a TypeDef, inventory: &'a Inventory, budget: Option<usize>) -> Vec<Row<'a>> {
    with_lines(def, inventory, def.cache_line(&inventory.machine), budget, &|_| true)
}

/// The same, with cache lines of this many bytes, and only those nested types that `opens` allows.
pub fn with_lines<'a>(
    def: &'a TypeDef,
    inventory: &'a Inventory,
    line: usize,
    budget: Option<usize>,
    opens: &dyn Fn(&TypeDef) -> bool,
) -> Vec<Row<'a>> {
    let is_marked = line > 0
        && def.size > line
        && (def.lists_variants() || !def.has_variants())
        && def.kind != Kind::Future;
    let section = Section { def, base: Some(0), depth: 0, cache_line: is_marked.then_some(line) };
    Builder { inventory, budget, opens, used: 0 }.table(section)
}

struct Builder<'a, 'b> {
    inventory: &'a Inventory,
    budget: Option<usize>,
    opens: &'b dyn Fn(&TypeDef) -> bool,
    used: usize,
}

/// One type's part of the table.
#[derive(Clone, Copy)]
struct Section<'a> {
    def: &'a TypeDef,
    /// Where it starts in the outermost type.
    base: Option<usize>,
    depth: usize,
    /// The size of a cache line, if this part marks them.
    cache_line: Option<usize>,
}

/// The tag or a field, at an offset.
#[derive(Clone, Copy)]
struct Item {
    field: Option<usize>,
    offset: usize,
    size: usize,
}

impl<'a> Builder<'a, '_> {
    fn table(&mut self, section: Section<'a>) -> Vec<Row<'a>> {
        let def = section.def;
        if !def.lists_variants() {
            let tag = TagRow { value: None, in_niche: matches!(def.tag, Tag::Niche { .. }) };
            return self.rows(section, 0..def.fields.len(), Some(tag));
        }
        let extent = |variant: &Variant| match (def.tag, def.fields[variant.fields.clone()].last())
        {
            (Tag::Defined(_), Some(last)) => last.bytes().map_or(0, |bytes| bytes.end),
            _ => def.payload(variant),
        };
        let largest = def.variants.iter().map(extent).max();
        let frame = (def.kind == Kind::Future).then(|| Frame::of(def));
        let largest_state = frame.as_ref().and_then(|frame| frame.largest_state(def));
        let mut rows = Vec::new();
        for (index, variant) in def.variants.iter().enumerate() {
            let sets_the_size =
                largest_state.map_or(Some(extent(variant)) == largest, |state| state == index);
            let unexplained = frame.as_ref().map_or(0, |frame| frame.unexplained(def, index));
            let heading = VariantHeading {
                payload: def.payload(variant),
                padding: def.uncovered(variant.fields.clone()),
                sets_the_size,
            };
            if variant.state != Some(State::Ended) {
                rows.push(self.variant(
                    section,
                    VariantRow { index, variant, heading, unexplained, if_pinned: None },
                ));
            }
        }
        rows
    }

    fn variant(&mut self, section: Section<'a>, row: VariantRow<'a>) -> Row<'a> {
        let def = section.def;
        let variant = row.variant;
        let tag = match def.tag {
            Tag::Niche { .. } if variant.value.is_none() => None,
            Tag::Niche { .. } => Some(TagRow {
                value: variant.value.filter(|_| matches!(def.source, Source::RustDebugInfo(_))),
                in_niche: true,
            }),
            Tag::At { .. } => Some(TagRow { value: variant.value, in_niche: false }),
            Tag::None | Tag::Hidden { .. } | Tag::Defined(_) => Some(TagRow::default()),
        };
        let mut children =
            self.rows(Section { depth: section.depth + 1, ..section }, variant.fields.clone(), tag);
        if let (None, Tag::Niche { offset, .. }) = (tag, def.tag) {
            for child in &mut children {
                if let RowKind::Field(FieldRow { field, flags, .. }) = &mut child.kind
                    && let Some(bytes) = field.bytes().filter(|bytes| bytes.contains(&offset))
                {
                    flags.push(Flag::Niche(offset - bytes.start));
                }
            }
        }
        Row { children, ..Row::new(None, row.heading.payload, RowKind::Variant(row)) }
    }

    fn rows(
        &mut self,
        section: Section<'a>,
        fields: Range<usize>,
        tag: Option<TagRow>,
    ) -> Vec<Row<'a>> {
        let def = section.def;
        if let Tag::Hidden { .. } = def.tag {
            return fields.map(|index| self.field(section, index)).collect();
        }
        let items = items(def, fields, tag.and(def.tag.bytes()));
        let at = |offset: usize| section.base.map(|base| base + offset);
        let mut line = 0;
        let mut mark = |offset: usize| {
            let mark = CacheLine::before(offset, section.cache_line?, line, def.size)?;
            line = mark.index;
            Some(Row::new(None, 0, RowKind::CacheLine(mark)))
        };
        let mut rows = Vec::new();
        let mut covered = 0;
        for position in 0..=items.len() {
            if items.get(position).map_or(def.size, |item| item.offset) > covered {
                let (bytes, cause) = hole(def, covered, &items[position..]);
                rows.extend(mark(covered));
                rows.push(Row::new(at(covered), bytes.len(), RowKind::Hole(cause)));
                covered = bytes.end;
            }
            let Some(item) = items.get(position) else { break };
            rows.extend(mark(item.offset));
            rows.push(match item.field {
                Some(index) => self.field(section, index),
                None => Row::new(at(item.offset), item.size, RowKind::Tag(tag.unwrap_or_default())),
            });
            covered = covered.max(item.offset + item.size);
            if let Some(own) = item.bits(def).filter(|_| def.kind != Kind::Union) {
                let next = items.get(position + 1).and_then(|next| next.bits(def));
                let end =
                    next.map_or(usize::MAX, |next| next.start).min(own.end.next_multiple_of(8));
                rows.extend(
                    (end > own.end)
                        .then(|| Row::new(at(own.end / 8), 0, RowKind::UnusedBits(end - own.end))),
                );
            }
        }
        rows
    }

    fn field(&mut self, section: Section<'a>, index: usize) -> Row<'a> {
        let field = &section.def.fields[index];
        let stride = section.def.stride_of(index);
        let offset = section.base.zip(field.offset).map(|(base, offset)| base + offset);
        let nested = self
            .budget
            .and_then(|_| worth_opening(&self.inventory.types, field))
            .filter(|nested| nested.size > 0 && (self.opens)(nested));
        let has_room = Some(self.used) <= self.budget && section.depth < Expansion::MAX_DEPTH;
        let opened = nested.filter(|_| has_room && (field.size > 0 || stride.is_some()));
        let is_cut = if nested.is_some() {
            !has_room
        } else {
            self.budget.is_some() && field.holds == Holds::Unlinked
        };
        let expansion = opened
            .map(|nested| Expansion::of(field.size / nested.size))
            .or(is_cut.then_some(Expansion::Nothing));
        let remark = expansion.filter(|&expansion| expansion != Expansion::Whole);
        let mut children =
            Vec::from_iter(remark.map(|remark| Row::new(None, 0, RowKind::Expansion(remark))));
        if let Some(def) = opened {
            self.used += def.fields.len() + def.variants.len();
            children.extend(self.table(Section {
                def,
                base: offset,
                depth: section.depth + 1,
                cache_line: None,
            }));
        }
        let flags = self.flags(section, field, stride);
        let row = FieldRow { holder: section.def, index, field, flags, opened, stride };
        Row { children, ..Row::new(offset, field.size, RowKind::Field(row)) }
    }

    fn flags(&self, section: Section<'a>, field: &Field, stride: Option<usize>) -> Vec<Flag> {
        if let Some(bits) = &field.bits {
            return vec![Flag::Bits { width: bits.len(), from: bits.start % 8 }];
        }
        // What a future leaves unset changes with its state.
        let is_future = matches!(field.role, Role::Awaited | Role::Branches)
            || self.inventory.types.nested(field).is_some_and(|nested| nested.kind == Kind::Future);
        let inner = if is_future { Padding::NONE } else { field.inner };
        let word =
            (section.def.packing.pack != Packing::UNPACKED).then_some(self.inventory.machine.word);
        let place =
            field.offset.map(|offset| Place { offset, size: field.size, align: field.align });
        let of_place = place
            .into_iter()
            .flat_map(|place| wording::Flag::of_place(place, word, section.cache_line));
        let of_contents = wording::Flag::of_contents(stride, inner.bytes, inner.complete);
        of_contents.into_iter().chain(of_place).flatten().map(Flag::Shared).collect()
    }
}

/// In the order of the table.
fn items(def: &TypeDef, fields: Range<usize>, tag: Option<Range<usize>>) -> Vec<Item> {
    let field = |index: usize| {
        let Field { offset, size, .. } = def.fields[index];
        Item { field: Some(index), offset: offset.unwrap_or(0), size }
    };
    let tag = tag.map(|bytes| Item { field: None, offset: bytes.start, size: bytes.len() });
    let mut items: Vec<_> = tag.into_iter().chain(fields.map(field)).collect();
    if def.kind != Kind::Union {
        items.sort_by_key(|item| {
            (item.offset, item.size > 0, item.bits(def).map(|bits| bits.start))
        });
    }
    items
}

impl Item {
    fn bits<'a>(&self, def: &'a TypeDef) -> Option<&'a Range<usize>> {
        def.fields[self.field?].bits.as_ref()
    }
}
