//! `--format json`. `docs/cargo-layout.md` describes it.

use std::path::Path;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::analysis::advice::{Advice, Adviser, Change, Held, Link};
use crate::analysis::holders::Holders;
use crate::analysis::{costs, notes};
use crate::model::{self, Entry, Kind, ReprName, Span, Tag, Value};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    target: &'a str,
    types: Vec<Type<'a>>,
    assertions: Vec<Failure<'a>>,
    left_out: Vec<LeftOut<'a>>,
    without_instances: &'a [String],
    gaps: Vec<String>,
}

#[derive(Serialize)]
struct LeftOut<'a> {
    path: &'a str,
    reason: String,
}

#[derive(Serialize)]
struct Type<'a> {
    path: &'a str,
    name: &'a str,
    package: Option<&'a str>,
    #[serde(flatten)]
    place: Place<'a>,
    kind: Kind,
    repr: Option<ReprName>,
    size: usize,
    align: Option<usize>,
    padding: Option<usize>,
    inner_padding: Option<usize>,
    unknown_inside: Vec<String>,
    min_size: Option<usize>,
    avoidable: Option<usize>,
    held_by: usize,
    tag_size: Option<usize>,
    tag_offset: Option<usize>,
    niche: Option<Niche>,
    tail_stride: Option<usize>,
    allocator: Option<&'a str>,
    heap_block: Option<usize>,
    fields: Vec<Field<'a>>,
    variants: Vec<Variant<'a>>,
    suggested_order: Option<Vec<&'a str>>,
    boxing: Option<Boxing<'a>>,
    advice: Vec<Advised<'a>>,
    causes: Vec<Cause<'a>>,
    failures: Vec<Failure<'a>>,
}

#[derive(Serialize)]
struct Niche {
    offset: usize,
    size: usize,
}

#[derive(Serialize)]
struct Boxing<'a> {
    boxed: Vec<&'a str>,
    estimated_size: usize,
}

#[derive(Serialize)]
pub(super) struct Place<'a> {
    file: Option<&'a Path>,
    line: Option<usize>,
}

#[derive(Serialize)]
struct Advised<'a> {
    change: Change,
    subjects: Vec<&'a str>,
    estimated_size: usize,
    #[serde(flatten)]
    place: Place<'a>,
    places: Vec<Place<'a>>,
}

#[derive(Serialize)]
struct Cause<'a> {
    name: String,
    size: usize,
    #[serde(flatten)]
    place: Place<'a>,
    depth: usize,
    size_if_pinned: Option<usize>,
    stored_twice: bool,
}

#[derive(Serialize)]
struct Field<'a> {
    name: String,
    #[serde(rename = "type")]
    ty: &'a str,
    offset: Option<usize>,
    size: usize,
    align: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bit_offset: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bit_size: Option<usize>,
}

#[derive(Serialize)]
struct Variant<'a> {
    name: &'a str,
    payload: usize,
    padding: Option<usize>,
    #[serde(serialize_with = "as_number")]
    value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a Path>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size_if_pinned: Option<usize>,
}

#[derive(Serialize)]
struct Failure<'a> {
    rule: &'a str,
    code: &'a str,
    message: String,
    file: &'a Path,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

fn as_number<S: Serializer>(value: &Option<Value>, serializer: S) -> Result<S::Ok, S::Error> {
    match *value {
        Some(Value::Negative(value)) => serializer.serialize_i128(value),
        Some(Value::Natural(value)) => serializer.serialize_u128(value),
        None => serializer.serialize_none(),
    }
}

/// One line, so that several targets make a stream of documents.
pub fn document(adviser: &Adviser<'_>, entries: &[&Entry]) -> serde_json::Result<String> {
    let inventory = adviser.inventory;
    let holders = adviser.holders();
    let types = entries.par_iter().map(|entry| describe(adviser, holders, entry)).collect();
    let assertions = inventory.assertions.iter().map(|(_, assertion)| failure(assertion)).collect();
    Ok(serde_json::to_string(&Document {
        version: 1,
        target: &inventory.target,
        types,
        assertions,
        left_out: inventory
            .missing_from_list()
            .map(|left_out| LeftOut {
                path: left_out.name.full(),
                reason: left_out.reason.to_string(),
            })
            .collect(),
        without_instances: &inventory.without_instances,
        gaps: inventory.gaps.iter().map(ToString::to_string).collect(),
    })? + "\n")
}

pub(super) fn place(span: Option<&Span>) -> Place<'_> {
    Place { file: span.map(|span| &*span.file), line: span.map(|span| span.start.line) }
}

fn advised(advice: &Advice) -> Advised<'_> {
    Advised {
        change: advice.change,
        subjects: advice.names(),
        estimated_size: advice.size(),
        place: place(advice.span()),
        places: advice.subjects.iter().map(|subject| place(subject.span.as_ref())).collect(),
    }
}

fn cause<'a>(adviser: &Adviser<'_>, entry: &Entry, link: &Link<'a>) -> Cause<'a> {
    Cause {
        name: link.name(),
        size: link.size,
        place: place(link.span()),
        depth: link.depth,
        size_if_pinned: adviser.size_if_link_pinned(entry.id, link),
        stored_twice: matches!(link.held, Held::Argument { is_stored_twice: true, .. }),
    }
}

fn failure(failure: &model::Failure) -> Failure<'_> {
    let model::Span { file, start, end } = &failure.span;
    let rule = &*failure.written;
    let code = &*failure.code;
    let message = failure.message(true);
    Failure {
        rule,
        code,
        message,
        file,
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
    }
}

fn describe<'a>(adviser: &'a Adviser<'a>, holders: &Holders, entry: &'a Entry) -> Type<'a> {
    let inventory = adviser.inventory;
    let advice = adviser.advice(entry.id);
    let of_change = |change| advice.iter().find(|advice| advice.change == change);
    let def = inventory.def(entry);
    let machine = &inventory.machine;
    let fields = def.fields.iter().enumerate().map(|(index, field)| Field {
        name: def.field_name(index),
        ty: &field.written,
        offset: field.offset,
        size: field.size,
        align: field.align,
        bit_offset: field.bits.as_ref().map(|bits| bits.start),
        bit_size: field.bits.as_ref().map(|bits| bits.len()),
    });
    let variants = def.variants.iter().enumerate().map(|(index, variant)| Variant {
        name: &variant.name,
        payload: def.payload(variant),
        padding: def.uncovered(variant.fields.clone()),
        value: variant.value,
        file: variant.span().map(|span| &*span.file),
        line: variant.span().map(|span| span.start.line),
        size_if_pinned: adviser.size_if_pinned(entry.id, index),
    });
    Type {
        path: &entry.path,
        name: def.name.short(),
        package: entry.krate.as_ref().map(|krate| &*krate.package),
        place: place(def.span.as_ref()),
        kind: def.kind,
        repr: def.repr().map(ReprName),
        size: def.size,
        align: def.align,
        padding: def.padding(),
        inner_padding: def.inner_padding().known(),
        unknown_inside: notes::unknown_inside(def),
        min_size: costs::min_size(def),
        avoidable: adviser.avoidable(entry.id),
        held_by: holders.of_type(entry.id).len(),
        tag_size: def.tag_size(),
        tag_offset: def.tag_size().and(def.tag.bytes()).map(|bytes| bytes.start),
        niche: if let Tag::Niche { offset, size } = def.tag {
            Some(Niche { offset, size })
        } else {
            None
        },
        tail_stride: def.tail_stride,
        allocator: machine.allocator.map(|allocator| allocator.name()),
        heap_block: costs::heap_block(def, machine).map(|block| block.size()),
        fields: fields.collect(),
        variants: variants.collect(),
        suggested_order: adviser
            .order(entry.id)
            .map(|found| found.order.iter().map(|&index| &*def.fields[index].name).collect()),
        boxing: of_change(Change::Box)
            .filter(|_| def.kind == Kind::Enum)
            .map(|advice| Boxing { boxed: advice.names(), estimated_size: advice.size() }),
        advice: advice.iter().map(advised).collect(),
        causes: adviser.chain(entry.id).iter().map(|link| cause(adviser, entry, link)).collect(),
        failures: entry.failures.iter().map(failure).collect(),
    }
}
