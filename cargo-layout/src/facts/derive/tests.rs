//! Seeded random layouts, through the encoder and back.

use fastrand::Rng;
use layout_core::__private::{About, Contents, Form, Head, Kind, Layout, Repr, Rule, Run, Type};
use layout_core::__tool::{
    BRIEF_RECORD_BYTES, Cursor, Inside, Name, Number, Packing, Part, Shape, encoded_failure,
    encoded_numbers, encoded_record,
};

use super::builder::{reported, texts_of};
use super::decode::{Decoder, Message};
use crate::model::{Holds, Source, Tag, TypeDef, Types, Value};

fn packing(form: &Form) -> Packing {
    Packing { pack: form.pack, min_align: form.min_align }
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn word(rng: &mut Rng) -> &'static str {
    let letters =
        (0..rng.usize(1..40)).map(|_| rng.choice(['a', 'P', '0', '_', 'é', '名']).unwrap());
    letters.collect::<String>().leak()
}

fn ty(rng: &mut Rng, depth: usize) -> Type {
    let (inside, name) = match rng.u8(..5) {
        0 => (Inside::Float, Name::Number(Number::f64)),
        1 => (Inside::Integer, Name::Array(leak(Name::Number(Number::u8)), rng.usize(..))),
        2 => (Inside::Pointer, Name::Around("*const ", leak(Name::Word(word(rng))), "")),
        3 if depth < 3 => (Inside::Derived(layout(rng, depth + 1)), Name::Nested),
        _ => (Inside::Unseen, Name::Unknown),
    };
    let contents = match name {
        Name::Number(_) | Name::Array(..) => Contents { inside, name, ..Contents::PLAIN },
        _ => Contents {
            inside,
            name,
            padding: rng.usize(..999),
            complete: rng.bool(),
            drops: rng.bool(),
            ..Contents::PLAIN
        },
    };
    let align = 1 << rng.u8(..8);
    Type { size: align * rng.usize(..5000), align, contents: leak(contents) }
}

fn layout(rng: &mut Rng, depth: usize) -> &'static Layout {
    let types: &[Type] = (0..rng.usize(..6)).map(|_| ty(rng, depth)).collect::<Vec<_>>().leak();
    let labels: Vec<_> =
        types.iter().map(|_| format!("{}: [{}; 2]", word(rng), word(rng))).collect();
    let width = labels.iter().map(String::len).max().unwrap_or(0);
    let labels = labels.iter().map(|label| label.clone() + &" ".repeat(width - label.len()));
    let mut form = Form {
        kind: rng.choice([Kind::Struct, Kind::Union, Kind::Enum]).unwrap(),
        repr: rng.choice([Repr::Rust, Repr::C]).unwrap(),
        id: if rng.bool() { rng.u64(..) } else { 0 },
        ..Form::C
    };
    if rng.bool() {
        form.pack = 1 << rng.u8(..4);
        form.min_align = 1 << rng.u8(..4);
        form.fixed = rng.usize(..=types.len());
        form.cache_line = rng.usize(..512);
        form.tail = types.last().copied().filter(|_| rng.bool());
    }
    if form.kind == Kind::Enum {
        let cut = rng.usize(..=types.len());
        let values = [rng.i128(..), rng.choice([i128::MIN, -1, 0, i128::MAX]).unwrap()];
        let runs = [(0, cut, values[0]), (cut, types.len(), values[1])]
            .map(|(start, end, value)| Run { start, end, about: (word(rng), value) });
        form.variants = leak(runs);
        form.tag = Shape { size: 2, align: 2 };
        form.integer = "i16";
    }
    let mut cursor = Cursor::new(packing(&form));
    let offsets = types.iter().map(|ty| cursor.push(ty)).collect::<Vec<_>>().leak();
    let Shape { size, align } = cursor.shape();
    let name = word(rng);
    let labels = labels.collect::<String>().leak();
    leak(Layout { name, head: Head { size, align, form: leak(form) }, labels, types, offsets })
}

fn assert_same(def: &TypeDef, types: &Types, layout: &Layout) {
    let form = layout.head.form;
    assert_eq!(
        (def.name.short(), def.size, def.align),
        (layout.name(), layout.size(), Some(layout.align()))
    );
    assert_eq!(def.kind.name(), format!("{:?}", form.kind).to_lowercase());
    assert_eq!((def.source, &*def.integer), (Source::Derive(form.repr), form.integer));
    assert_eq!((def.packing, def.policy.order.fixed), (packing(form), form.fixed));
    assert_eq!(
        (def.tail_stride, def.policy.cache_line),
        (layout.tail_stride(), Some(form.cache_line))
    );
    assert_eq!(
        def.tag,
        if form.tag.size > 0 && def.size > 0 { Tag::Defined(form.tag) } else { Tag::None }
    );
    let variants =
        def.variants.iter().map(|variant| (&*variant.name, variant.value, variant.fields.clone()));
    let runs = form
        .variants
        .iter()
        .map(|run| (run.about.0, Some(Value::new(run.about.1, true)), run.start..run.end));
    assert!(variants.eq(runs));
    assert_eq!(def.fields.len(), layout.field_count());
    for ((ours, field), ty) in def.fields.iter().zip(layout.fields()).zip(layout.types) {
        let contents = ty.contents;
        assert_eq!((&*ours.name, &*ours.written), (field.name(), field.type_name()));
        assert_eq!(
            (ours.offset, ours.size, ours.align),
            (field.known_offset(), ty.size, Some(ty.align))
        );
        assert_eq!(
            (ours.inner.bytes, ours.inner.complete, ours.drops),
            (contents.padding, contents.complete, contents.drops)
        );
        let name = ours.resolved.as_ref().map(|name| name.around(""));
        match (ours.holds, contents.inside, contents.name) {
            (Holds::Float, Inside::Float, _) => assert_eq!(name.unwrap(), "f64"),
            (Holds::Integer, _, Name::Array(_, count)) => {
                assert_eq!(name.unwrap(), format!("[u8; {count}]"))
            }
            (Holds::Pointer, _, Name::Around(_, Name::Word(word), _)) => {
                assert_eq!(name.unwrap(), format!("*const {word}"))
            }
            (Holds::Nested(id), Inside::Derived(nested), _) => {
                assert_same(&types[id], types, nested)
            }
            (Holds::Unseen, Inside::Unseen, _) => assert_eq!(name, None),
            other => panic!("{other:?}"),
        }
    }
}

/// The layout, and each within it that has an id and so a record of its own.
fn with_nested(layout: &'static Layout, all: &mut Vec<&'static Layout>) {
    all.extend((all.is_empty() || layout.head.form.id != 0).then_some(layout));
    for ty in layout.types {
        if let Inside::Derived(nested) = ty.contents.inside {
            with_nested(nested, all);
        }
    }
}

#[test]
fn a_record_decodes_to_its_layout_and_no_prefix_of_it_decodes() {
    let mut rng = Rng::with_seed(12);
    let mut buffer = vec![0; 1 << 20];
    for _ in 0..300 {
        let mut layouts = Vec::new();
        with_nested(layout(&mut rng, 0), &mut layouts);
        let about = About { module: word(&mut rng), is_copy: rng.bool() };
        let texts = layouts.iter().map(|layout| (layout.head.form.id, texts_of(layout))).collect();
        let records: Vec<_> = layouts
            .iter()
            .map(|layout| reported(encoded_record(&mut buffer, layout, &about)))
            .collect();
        let mut decoder = Decoder::default();
        let messages: Vec<_> =
            records.iter().map(|record| decoder.message(record, &texts).unwrap()).collect();
        let types = decoder.finish().unwrap();
        let Message::Record { ty, .. } = &messages[0] else { panic!("{}", records[0].message) };
        let def = &types[*ty];
        assert_same(def, &types, layouts[0]);
        assert_eq!((def.name.krate(), def.is_copy), (about.module, about.is_copy));
        let whole = &records[0].message;
        let cut = reported(whole.get(..rng.usize(..whole.len())).unwrap_or_default());
        assert!(Decoder::default().message(&cut, &texts).is_none());
    }
}

#[test]
fn the_quick_record_of_numbers_is_the_full_one_or_none() {
    let mut rng = Rng::with_seed(13);
    let mut buffer = vec![0; 1 << 20];
    let mut quick = 0;
    for _ in 0..2000 {
        let random = layout(&mut rng, 3);
        let form = leak(Form { id: rng.u64(..), ..Form::C });
        let layout = Layout { head: Head { form, ..random.head }, ..*random };
        let about = About { module: word(&mut rng), is_copy: rng.bool() };
        let shape = Shape { size: layout.size(), align: layout.align() };
        if let Some(text) =
            encoded_numbers(&mut [0; BRIEF_RECORD_BYTES], form.id, shape, layout.types, &about)
        {
            assert_eq!(text, encoded_record(&mut buffer, &layout, &about));
            quick += usize::from(!layout.types.is_empty());
        }
    }
    assert!(quick > 100);
}

#[test]
fn a_failure_decodes_to_the_parts_of_the_error_that_people_see() {
    let types = &[Type { size: 4, align: 4, contents: &Contents::PLAIN }];
    let form = &Form { id: u64::MAX, ..Form::C };
    let layout = Layout {
        name: "S",
        head: Head { size: 4, align: 4, form },
        labels: "a: A",
        types,
        offsets: &[0],
    };
    let encoded = reported(encoded_failure(&mut [0; 1024], &layout, Rule::Size(8)).unwrap());
    let Some(Message::Failure(u64::MAX, failure)) =
        Decoder::default().message(&encoded, &Default::default())
    else {
        panic!()
    };
    assert_eq!(failure.code, "size");
    assert!(failure.parts.iter().map(|(part, _)| *part).eq([Part::Table, Part::Cause, Part::Help]));
    let for_people =
        std::panic::catch_unwind(|| layout_core::__private::enforce(&layout, Rule::Size(8)));
    assert_eq!(failure.message(true), *for_people.unwrap_err().downcast::<String>().unwrap());
}
