//! Reading what `layout-core`'s encoder writes, straight into the model. Each function here mirrors
//! one there.

use std::collections::HashMap;

use anyhow::{Result, bail};
use layout_core::__tool::format::{MARK, leaf, message, name};
use layout_core::__tool::{
    Arch, Cursor, Machine, Number, Packing, Part, Policy, Shape, Slot, System,
};
use layout_core::Repr;

use super::instances::substitute;
use crate::facts::cargo::{Reported, Texts, TextsById};
use crate::model::{
    Failure, Field, Holds, Kind, Layer, Padding, Resolved, Source, Tag, TypeDef, TypeId, TypeName,
    Types, Value, Variant, with_std_paths,
};

/// A layout's id in the records, which a failure has too. It is 0 for `assert_layout!`.
pub type RecordId = u64;

pub enum Message {
    Record {
        id: RecordId,
        ty: TypeId,
        machine: Machine,
        aliases: Vec<String>,
    },
    /// The name of a generic type that lists no instances.
    Generic(String),
    /// An `assert_layout!`, whether or not it holds.
    Assertion,
    Failure(RecordId, Failure),
    /// A layout that `#[reorder]` would warn about.
    Advice(RecordId),
    /// The names of a layout's field types, which the decoder keeps for it.
    FieldTypes,
}

#[derive(Default)]
pub struct Decoder<'a> {
    pub types: Types,
    by_id: HashMap<RecordId, TypeId>,
    /// The layouts without an id, by their text. Each holder has its own copy of those.
    inline: HashMap<&'a str, TypeId>,
    /// The fields that name their types by id, which may be yet to come.
    links: Vec<(TypeId, Link)>,
    /// For each layout, a tuple of its fields' types.
    field_types: HashMap<RecordId, &'a str>,
    /// The layouts of generic types, by the id that all arguments share.
    generics: Vec<(RecordId, TypeId)>,
    machine: Option<Machine>,
    unread: &'a str,
}

struct Link {
    field: usize,
    to: RecordId,
}

struct Layout {
    def: TypeDef,
    links: Vec<Link>,
    form: Form,
}

/// What a layout's form says that isn't part of the type itself.
#[derive(Default)]
struct Form {
    generic_id: RecordId,
    /// For each field, or empty, whether it is `opaque`.
    opaque: Vec<usize>,
}

/// The one of these values whose number was written.
macro_rules! numbered {
    ($number:expr, $ty:ident: $($variant:ident)*) => {
        [$($ty::$variant),*].into_iter().find(|&known| known as usize == $number)?
    };
}

fn document(def: &mut TypeDef, docs: &[String]) {
    let fields = def.fields.iter_mut().map(|field| &mut field.doc);
    let variants = def.variants.iter_mut().map(|variant| &mut variant.doc);
    for (place, doc) in [&mut def.doc].into_iter().chain(fields).chain(variants).zip(docs) {
        place.clone_from(doc);
    }
}

/// The tuple has `()` for a field that it says nothing of.
fn add_full_types(def: &mut TypeDef, tuple: &str) -> Result<()> {
    let names = match Layer::of(tuple) {
        Layer::Elements(names) if names.len() == def.fields.len() => names,
        _ => bail!("rustc's list `{tuple}` doesn't match the fields of `{}`", def.name),
    };
    for (field, name) in def.fields.iter_mut().zip(names).filter(|(_, name)| *name != "()") {
        field.full_type = Some(with_std_paths(name).into());
    }
    Ok(())
}

impl<'a> Decoder<'a> {
    /// `None` if it isn't a whole message.
    pub fn message(&mut self, reported: &'a Reported, texts: &TextsById) -> Option<Message> {
        self.unread = reported.message.strip_prefix(MARK)?;
        let message = match self.number()? {
            message::RECORD => self.record(reported, texts)?,
            message::GENERIC => Message::Generic(self.text()?.to_owned()),
            message::FAILURE => Message::Failure(self.id()?, self.failure(reported)?),
            message::ADVICE => Message::Advice(self.id()?),
            message::ASSERTION => Message::Assertion,
            message::FIELD_TYPES => {
                let id = self.id()?;
                self.field_types.insert(id, &reported.arguments);
                Message::FieldTypes
            }
            _ => return None,
        };
        self.unread.is_empty().then_some(message)
    }

    /// The types, now that each field can be given the one that it holds.
    pub fn finish(mut self) -> Result<Types> {
        for (holder, Link { field, to }) in self.links {
            if let Some(&nested) = self.by_id.get(&to) {
                self.types[holder].fields[field].holds = Holds::Nested(nested);
            }
        }
        for (id, ty) in self.generics.into_iter().chain(self.by_id) {
            if let Some(tuple) = self.field_types.get(&id) {
                add_full_types(&mut self.types[ty], tuple)?;
            }
        }
        // Only its fields' resolved names say what the arguments of such a copy are.
        for id in self.inline.into_values() {
            for index in 0..self.types[id].fields.len() {
                let field = &self.types[id].fields[index];
                let nested = self.types.nested(field).map_or("", |nested| nested.name.short());
                self.types[id].fields[index].concrete =
                    field.resolved.as_ref().map(|name| name.around(nested));
            }
        }
        Ok(self.types)
    }

    fn wide(&mut self) -> Option<u128> {
        let last = self.unread.bytes().position(|digit| (b'0'..b'P').contains(&digit))?;
        let digits = self.unread.as_bytes()[..=last].iter().rev();
        self.unread = &self.unread[last + 1..];
        Some(digits.fold(0, |high, digit| high << 5 | u128::from(digit.wrapping_sub(b'0') & 31)))
    }

    fn id(&mut self) -> Option<RecordId> {
        self.wide()?.try_into().ok()
    }

    fn number(&mut self) -> Option<usize> {
        self.wide()?.try_into().ok()
    }

    fn numbers<const N: usize>(&mut self) -> Option<[usize; N]> {
        let mut numbers = [0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Some(numbers)
    }

    fn text(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        let (text, rest) = self.unread.split_at_checked(length)?;
        self.unread = rest;
        Some(text)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn failure(&mut self, reported: &Reported) -> Option<Failure> {
        let code = self.text()?.to_owned();
        let mut pieces = std::mem::take(&mut self.unread).split(char::from(Part::SEPARATOR));
        let headline = pieces.next()?.to_owned();
        let part = |piece: &str| {
            let (digit, text) = piece.split_at_checked(1)?;
            let number: usize = digit.parse().ok()?;
            Some((numbered!(number, Part: Table Block Detail Cause Help Note), text.to_owned()))
        };
        let parts = pieces.map(part).collect::<Option<_>>()?;
        Some(Failure {
            code,
            written: reported.written.clone(),
            headline,
            parts,
            span: reported.span.clone(),
        })
    }

    fn record(&mut self, reported: &Reported, texts: &TextsById) -> Option<Message> {
        let [word, arch, system, is_copy] = self.numbers()?;
        let arch =
            numbered!(arch, Arch: X86 Arm Aarch64 Mips SparcOrHexagon M68k Powerpc64 S390x Other);
        let system = numbered!(system, System: LinuxGnu MacOs AppleMobile OtherApple Other);
        let machine = *self.machine.insert(Machine::new(word, arch, system));
        let module = self.text()?;
        let id = self.id()?;
        let texts = texts.get(&id)?;
        let mut layout = self.layout(Some(texts))?;
        let def = &mut layout.def;
        let short = def.name.short();
        let segments =
            [module].into_iter().chain(reported.scopes.iter().map(String::as_str)).chain([short]);
        def.name = TypeName::new(short.to_owned(), Vec::from_iter(segments).join("::"));
        def.span = Some(reported.span.clone());
        def.is_copy = is_copy != 0;
        def.policy.has_reorder = texts.has_reorder;
        def.policy.pins = texts.pins.clone();
        document(def, &texts.docs);
        substitute(def, &texts.params);
        // Two runs of Cargo may each report one crate.
        let ty = self.by_id.get(&id).copied().unwrap_or_else(|| self.add(layout));
        self.by_id.insert(id, ty);
        Some(Message::Record { id, ty, machine, aliases: texts.aliases.clone() })
    }

    fn add(&mut self, Layout { def, links, form, .. }: Layout) -> TypeId {
        let ty = self.types.add(def);
        self.generics.extend((form.generic_id != 0).then_some((form.generic_id, ty)));
        self.links.extend(links.into_iter().map(|link| (ty, link)));
        ty
    }

    fn inline(&mut self) -> Option<TypeId> {
        let start = self.unread;
        self.id()?;
        let layout = self.layout(None)?;
        let text = &start[..start.len() - self.unread.len()];
        let ty = self.inline.get(text).copied().unwrap_or_else(|| self.add(layout));
        self.inline.insert(text, ty);
        Some(ty)
    }

    /// One that lies within a record has its texts with it.
    fn layout(&mut self, texts: Option<&Texts>) -> Option<Layout> {
        let [size, align, count, repr, is_default] = self.numbers()?;
        let repr = numbered!(repr, Repr: Rust C Transparent Primitive);
        let (name, labels) = match texts {
            Some(texts) => (&*texts.name, &*texts.labels),
            None => (self.text()?, self.text()?),
        };
        let name = TypeName::unscoped(name.to_owned());
        let mut def = TypeDef::new(name, Kind::Struct, Source::Derive(repr), size);
        def.align = Some(align);
        def.policy.cache_line = self.machine.map(|machine| machine.cache_line());
        let form = if is_default == 0 { self.form(&mut def)? } else { Form::default() };
        def.follows_c_rules = def.kind == Kind::Struct && repr == Repr::C;
        let offsets = if def.follows_c_rules { Vec::new() } else { self.list(Self::number)? };
        let mut cursor = Cursor::new(def.packing);
        let mut links = Vec::new();
        for index in 0..count {
            let width = labels.len() / count;
            let label = labels.get(index * width..(index + 1) * width)?.trim_end_matches(' ');
            let (mut field, link) = self.field(label)?;
            field.offset = if def.follows_c_rules {
                Some(cursor.push(&Slot { size: field.size, align: field.align?, contents: () }))
            } else {
                offsets.get(index).copied()
            };
            field.is_opaque = form.opaque.get(index).is_some_and(|&mark| mark != 0);
            links.extend(link.map(|to| Link { field: index, to }));
            def.fields.push(field);
        }
        Some(Layout { def, links, form })
    }

    fn form(&mut self, def: &mut TypeDef) -> Option<Form> {
        use layout_core::Kind as Written;
        let [kind, pack, min_align, tag_size, tag_align, stride] = self.numbers()?;
        let [fixed, objc, min_savings, cache_line] = self.numbers()?;
        def.kind = match numbered!(kind, Written: Struct Union Enum) {
            Written::Union => Kind::Union,
            Written::Enum => Kind::Enum,
            _ => Kind::Struct,
        };
        def.packing = Packing { pack: if pack == 0 { Packing::UNPACKED } else { pack }, min_align };
        def.tail_stride = stride.checked_sub(1);
        def.policy.order = Policy { fixed, objc: objc != 0, min_savings };
        def.policy.cache_line = Some(cache_line);
        let form = Form { generic_id: self.id()?, opaque: self.list(Self::number)? };
        def.integer = self.text()?.to_owned();
        let mut start = 0;
        def.variants = self.list(|decoder| {
            let end = decoder.number()?;
            let name = decoder.text()?.to_owned();
            let folded = decoder.wide()?;
            let value =
                Value::new((folded >> 1) as i128 ^ -((folded & 1) as i128), def.integer != "u128");
            Some(Variant::new(name, Some(value), std::mem::replace(&mut start, end)..end))
        })?;
        let bytes = self.number()?.checked_sub(1);
        def.tag = match tag_size {
            1.. if def.size > 0 => Tag::Defined(Shape { size: tag_size, align: tag_align }),
            0 if def.kind == Kind::Enum => Tag::Hidden { bytes },
            _ => Tag::None,
        };
        Some(form)
    }

    /// Also gives the id of its type, if it names that by one.
    fn field(&mut self, label: &str) -> Option<(Field, Option<RecordId>)> {
        let (name, written) = label.split_once(": ")?;
        let [leaf, size, align] = self.numbers()?;
        let mut field = Field::new(name.to_owned(), written.to_owned(), size, Holds::Unlinked);
        field.align = Some(align);
        if leaf >= leaf::FIRST_NUMBER {
            let is_array = leaf >= leaf::FIRST_ARRAY;
            let number = leaf - if is_array { leaf::FIRST_ARRAY } else { leaf::FIRST_NUMBER };
            let element = *Number::NAMES.get(number)?;
            let name = match is_array {
                true => format!("[{element}; {}]", self.number()?),
                false => element.to_owned(),
            };
            field.holds =
                if number <= Number::f64 as usize { Holds::Float } else { Holds::Integer };
            field.resolved = Some(Resolved { before: name, after: String::new() });
            return Some((field, None));
        }
        let [padding, complete, drops] = self.numbers()?;
        field.inner = Padding { bytes: padding, complete: complete != 0 };
        field.drops = drops != 0;
        field.resolved = self.name()?;
        field.holds = match leaf {
            leaf::UNSEEN => Holds::Unseen,
            leaf::INTEGER => Holds::Integer,
            leaf::FLOAT => Holds::Float,
            leaf::POINTER => Holds::Pointer,
            leaf::PLAIN => Holds::Plain,
            leaf::SUMMED => Holds::Summed,
            leaf::BY_ID => return Some((field, Some(self.id()?))),
            leaf::INLINE => Holds::Nested(self.inline()?),
            leaf::UNLINKED => Holds::Unlinked,
            _ => return None,
        };
        Some((field, None))
    }

    /// The inner `None` is a name that is unknown.
    fn name(&mut self) -> Option<Option<Resolved>> {
        let mut resolved = Resolved::default();
        loop {
            let (open, close) = match self.number()? {
                name::UNKNOWN => return Some(None),
                name::NESTED => break,
                name::NUMBER => break resolved.before += Number::NAMES.get(self.number()?)?,
                name::WORD => break resolved.before += self.text()?,
                name::ARRAY => ("[", format!("; {}]", self.number()?)),
                name::AROUND => (self.text()?, self.text()?.to_owned()),
                _ => return None,
            };
            resolved.before += open;
            resolved.after.insert_str(0, &close);
        }
        Some(Some(resolved))
    }
}
