//! The lines above and below a table.

use std::collections::BTreeMap;
use std::fmt::Display;

use layout_core::__tool::wording::{self, Declared, Gain, Headline, Note as Shared};
use layout_core::__tool::{Machine, Part, Reason, Shape};
use layout_core::Repr;

use super::advice::Adviser;
use super::contents::How;
use super::costs;
use super::holders::Holding;
use super::order::{self, Suggestion};
use crate::model::{Inventory, Kind, Role, Source, Tag, TypeDef, TypeId};
use crate::words::{count, quoted};

/// Text in which only names stand in backticks.
pub struct Note {
    pub part: Part,
    pub topic: Topic,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    /// How the type is, and why.
    Layout,
    /// The values of an enum without fields.
    Values,
    /// Another order, and what else that changes.
    Order,
    /// What that order does to the heap block.
    OrderOnHeap,
    /// Any other way to make the type smaller.
    Shrinking,
    /// What else that makes smaller.
    Effect,
}

impl Note {
    fn shared(topic: Topic, note: Shared<'_>) -> Note {
        Note { part: note.part(), topic, text: note.to_string() }
    }

    fn caveat(text: impl Into<String>) -> Note {
        Note { part: Part::Note, topic: Topic::Layout, text: text.into() }
    }
}

/// The size, alignment and repr.
pub fn headline(def: &TypeDef) -> Headline<'_> {
    let declared = match def.source {
        Source::Derive(repr) | Source::RustDebugInfo(Some(repr)) => {
            Declared::InRust { repr, integer: &def.integer }
        }
        Source::RustDebugInfo(None) => Declared::Unknown,
        Source::C => Declared::InC,
    };
    let TypeDef { size, align, tail_stride, packing, .. } = *def;
    Headline { size, align, tail_stride, packing, kind: def.kind.name(), declared }
}

/// The fields whose padding isn't known.
pub fn unknown_inside(def: &TypeDef) -> Vec<String> {
    let unknown = (0..def.fields.len()).filter(|&index| !def.fields[index].inner.complete);
    unknown.map(|index| def.field_name(index)).collect()
}

/// How the type is. The adviser has what to do about it.
pub fn of(def: &TypeDef, inventory: &Inventory) -> Vec<Note> {
    let machine = &inventory.machine;
    let mut notes = Vec::new();
    notes.extend((def.kind != Kind::Future).then(|| padding(def)));
    notes.extend(heap(def, machine).into_iter().map(|note| Note::shared(Topic::Layout, note)));
    if def.kind == Kind::Enum && def.lists_variants() {
        notes.extend(largest_variants(def));
    } else {
        notes.extend(values(def));
    }
    notes.extend(caveats(def));
    notes
}

/// Who holds a type and how, and the `Result`s that it makes larger.
pub fn of_uses(id: TypeId, adviser: &Adviser<'_>) -> Vec<Note> {
    let inventory = adviser.inventory;
    let mut by_how = BTreeMap::<_, Vec<_>>::new();
    for Holding { holder, field, how } in adviser.holders().of_type(id) {
        let def = &inventory.types[*holder];
        let separator = if def.has_variants() { "::" } else { "." };
        let name = format!("{}{separator}{}", def.name.bare(), def.field_name(*field));
        by_how.entry(how).or_default().push(name);
    }
    let held = by_how.into_iter().map(|(how, fields)| match how {
        How::ByValue => format!("held by value in {}", quoted(fields)),
        How::In(container) => {
            let article = if container.starts_with('A') { "an" } else { "a" };
            format!("held in {article} `{container}` by {}", quoted(fields))
        }
    });
    let results = adviser.enlarged_results(id);
    let as_error = (results > 0)
        .then(|| format!("as an error, it makes {} larger", count(results, "`Result`")));
    held.chain(as_error)
        .map(|text| Note { part: Part::Detail, topic: Topic::Layout, text })
        .collect()
}

fn padding(def: &TypeDef) -> Note {
    let unknown = unknown_inside(def);
    let own = def.padding();
    let variant = def
        .variants
        .iter()
        .find(|variant| def.lists_variants() && def.uncovered(variant.fields.clone()) == own);
    let padding = wording::Padding {
        own,
        size: def.size,
        variant: variant.map(|variant| &*variant.name),
        inside: def.inner_padding().bytes,
        has_unknown_fields: !unknown.is_empty(),
    };
    let mut note = Note::shared(Topic::Layout, Shared::Padding(padding));
    note.text += &quoted(unknown);
    note
}

fn heap(def: &TypeDef, machine: &Machine) -> Vec<Shared<'static>> {
    if !def.policy.order.objc {
        let allocator = machine.allocator.filter(|_| def.size > 0 && def.tail_stride.is_none());
        return Vec::from_iter(
            allocator
                .map(|allocator| Shared::HeapBlock(allocator, costs::heap_block(def, machine))),
        );
    }
    let object = order::suggestion(def).map(|suggestion| order::reordered(def, &suggestion.order));
    let last = object.as_ref().unwrap_or(def).fields.last().and_then(|last| last.bytes());
    let size = machine.objc_instance_size(last.map_or(0, |bytes| bytes.end));
    let allocator = machine.objc_allocator();
    let block = machine.objc_block(allocator, Shape { size, align: def.align.unwrap_or(1) });
    vec![Shared::ObjcInstance(size), Shared::HeapBlock(allocator, block)]
}

fn values(def: &TypeDef) -> Option<Note> {
    // The user has a derived enum's source.
    let variants = def.variants.iter().filter(|_| def.kind == Kind::Enum && !def.is_derived());
    let values: Vec<_> = variants
        .filter_map(|variant| Some(format!("`{}` = {}", variant.name, variant.value?)))
        .collect();
    (!values.is_empty()).then(|| Note {
        part: Part::Detail,
        topic: Topic::Values,
        text: format!("values: {}", values.join(", ")),
    })
}

fn largest_variants(def: &TypeDef) -> Option<Note> {
    let mut by_size: Vec<_> =
        def.variants.iter().map(|variant| (&*variant.name, def.payload(variant))).collect();
    by_size.sort_by_key(|(_, payload)| std::cmp::Reverse(*payload));
    Some(Note::shared(Topic::Layout, Shared::LargestVariants(*by_size.first_chunk()?)))
}

fn caveats(def: &TypeDef) -> Vec<Note> {
    if costs::min_size(def).is_none() {
        if def.follows_c_rules {
            return vec![Note::caveat(
                "its smallest size is unknown, as there are too many orders to try",
            )];
        }
        let reason = match def.align {
            Some(_) => {
                "an attribute, a bit-field without a name or a flexible array places its members"
            }
            None => "debug info has no alignments for C; --header asks the compiler",
        };
        return vec![Note::caveat(format!(
            "whether another order is smaller is unknown, as {reason}"
        ))];
    }
    let shared = |note| Note::shared(Topic::Layout, note);
    let choice = match (def.kind, def.tag) {
        _ if def.source != Source::Derive(Repr::Rust) => return Vec::new(),
        (Kind::Enum, _) if !def.lists_variants() => None,
        (Kind::Enum, Tag::Hidden { .. }) => Some(shared(Shared::HiddenTag)),
        (Kind::Enum, _) => Some(Note::caveat(
            "without a repr, this layout is the compiler's choice and isn't guaranteed",
        )),
        _ => (def.fields.len() > 1).then(|| shared(Shared::CompilersOrder)),
    };
    let declared = order::declared_size(def)
        .filter(|&declared| def.kind == Kind::Struct && declared > def.size);
    let saving =
        declared.map(|declared| shared(Shared::CompilerSaves { declared, size: def.size }));
    choice.into_iter().chain(saving).collect()
}

pub fn order_names(def: &TypeDef, order: &[usize]) -> String {
    order.iter().map(|&index| &*def.fields[index].name).collect::<Vec<_>>().join(", ")
}

/// Bit-fields that come together may share more bytes than they did.
pub fn gain(def: &TypeDef, after: usize) -> Gain {
    Gain { before: def.size, after, is_bound: def.fields.iter().any(|field| field.bits.is_some()) }
}

pub fn order_sentence(def: &TypeDef, order: &[usize], gain: impl Display) -> String {
    use wording::order::{IS_CLANGS, OPENING, TAKES};
    let names = order_names(def, order);
    if def.policy.order.objc {
        format!("{OPENING}{names}{IS_CLANGS}")
    } else {
        format!("{OPENING}{names}{TAKES}{gain}")
    }
}

/// The order, why it is this one, and what else it changes.
pub fn advice(
    def: &TypeDef,
    Suggestion { order, reason, size }: &Suggestion,
    machine: &Machine,
) -> Vec<Note> {
    let mut notes = vec![Note {
        part: Part::Help,
        topic: Topic::Order,
        text: order_sentence(def, order, gain(def, *size)),
    }];
    if let Reason::ByAlignment(by_size) = *reason {
        notes.push(Note::shared(Topic::Order, Shared::ByAlignment(by_size)));
    }
    if let Some(shape) = costs::boxed_shape(def).filter(|_| *reason != Reason::Objc) {
        notes.push(Note::shared(Topic::OrderOnHeap, Shared::block_change(machine, shape, *size)));
    }
    notes.push(consequences(def, order));
    notes
}

pub fn consequences(def: &TypeDef, order: &[usize]) -> Note {
    let drop_order = match def.source {
        Source::Derive(_) => !order.iter().filter(|&&index| def.fields[index].drops).is_sorted(),
        Source::RustDebugInfo(_) => true,
        Source::C => {
            let text = "reordering changes the ABI, and any initialiser that goes by position";
            return Note { topic: Topic::Order, ..Note::caveat(text) };
        }
    };
    Note::shared(
        Topic::Order,
        Shared::Consequences { drop_order, positions: def.fields[0].role == Role::Positional },
    )
}

/// Says that a smaller size would break a rule, if it would.
pub fn pinned(def: &TypeDef) -> Option<Note> {
    let pins = &def.policy.pins;
    (!pins.is_empty()).then(|| {
        Note::caveat(format!(
            "its layout is pinned by {}, which a smaller size would break",
            quoted(pins)
        ))
    })
}
