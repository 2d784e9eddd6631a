//! Structs, unions and enums.

use super::{Converter, Described, Found, Outcome, Site, alignment, size};
use crate::facts::debug_info::entries::{Class, Dialect, Reference, Role};
use crate::facts::debug_info::names::{joined, text};
use crate::facts::debug_info::rules;
use crate::model::{
    Cause, Extension, Holds, Kind, LeftOut, MAX_NESTING, Omission, Source, Span, TypeDef, TypeId,
    TypeName,
};

/// What a record's members make of it, besides its layout.
#[derive(Default)]
pub(super) struct Contents {
    pub marks_place: bool,
    pub is_open_ended: bool,
    pub depth: usize,
}

impl Converter<'_, '_> {
    /// `named` is the type itself, or the typedef that names a C type without a tag.
    pub(super) fn record(&mut self, ty: Reference, named: Reference) -> Outcome<Described> {
        self.lay_out(ty, named).map_err(|reason| {
            let own = self.raw(named).about.name;
            if !own.is_empty() && !self.raw(ty).about.is_declaration {
                self.leave_out(named, reason.clone(), true);
            }
            let name = (!own.is_empty()).then(|| self.name(named).full().to_owned());
            Omission { held: reason.held.or(name), cause: reason.cause }
        })
    }

    pub(super) fn leave_out(&mut self, named: Reference, reason: Omission, is_listed: bool) {
        self.left_out.push(LeftOut {
            name: self.name(named),
            span: self.span(named),
            reason,
            is_listed,
            package: None,
        });
    }

    fn name(&self, named: Reference) -> TypeName {
        let unit = &self.units[named.unit];
        let raw = self.raw(named);
        let scopes = unit.path(raw.scope);
        let path = joined(&scopes, raw.about.name);
        match raw.about.name {
            _ if unit.is_rust() => {
                let name = TypeName::parse(self.impls.tidy(path));
                match scopes.first() {
                    Some(krate) => name.defined_in(&text(krate)),
                    None => name,
                }
            }
            [] => TypeName::new(self.c_name(Some(named), 0), path),
            own => TypeName::new(text(own).into_owned(), path),
        }
    }

    /// rustc gives a type no line.
    fn span(&self, ty: Reference) -> Option<Span> {
        let unit = &self.units[ty.unit];
        if unit.is_rust() { None } else { unit.span(&self.raw(ty).about) }
    }

    fn site(&self, ty: Reference) -> Option<Box<Site>> {
        let raw = self.raw(ty);
        let path = (!self.own_crates.is_empty()).then(|| self.units[ty.unit].path(raw.scope))?;
        let (krate, scopes) = path.split_first()?;
        let name = raw.about.name.split(|&byte| byte == b'<').next()?;
        self.own_crates.iter().any(|own| own.as_bytes() == *krate).then(|| {
            let scopes = scopes.iter().map(|scope| text(scope).into_owned()).collect();
            Box::new(Site { scopes, name: text(name).into_owned() })
        })
    }

    /// Where the body of a future or a closure starts.
    fn span_of_code(&mut self, ty: Reference, kind: Kind) -> Option<Span> {
        let unit = &self.units[ty.unit];
        let raw = self.raw(ty);
        match kind {
            Kind::Future => {
                unit.span(&raw.members.iter().find(|member| member.role == Role::Variant)?.about)
            }
            Kind::Closure => self.closures.span(unit.scopes[raw.scope].hash, raw.about.name),
            Kind::Struct | Kind::Union | Kind::Enum => None,
        }
    }

    fn refusal(&self, ty: Reference) -> Option<Cause> {
        let raw = self.raw(ty);
        let dialect = self.units[ty.unit].dialect;
        let is_empty =
            dialect == Dialect::Cpp && raw.class != Class::Enum && raw.members.is_empty();
        match raw.extension {
            _ if dialect == Dialect::Other => Some(Cause::OtherLanguage),
            Some(extension) => Some(Cause::NotPlainC(extension)),
            None if raw.about.is_declaration => Some(Cause::OnlyDeclared),
            None => is_empty.then_some(Cause::NotPlainC(Extension::Empty)),
        }
    }

    fn lay_out(&mut self, ty: Reference, named: Reference) -> Outcome<Described> {
        if let Some(cause) = self.refusal(ty) {
            return Err(cause.into());
        }
        let unit = &self.units[ty.unit];
        let raw = self.raw(ty);
        let own = self.raw(named).about.name;
        let bytes = size(raw.about.size)?;
        let name = self.name(named);
        let is_rust = unit.is_rust();
        let is_nameable = !is_rust && !own.is_empty() && !raw.is_inner;
        let spelling = if is_rust { name.short().to_owned() } else { self.c_name(Some(named), 0) };
        // For C, clang tells what an attribute asks for, which the members may exceed.
        let told = alignment(raw.about.align);
        let align = if is_nameable {
            self.ask(|_| format!("_Alignof({spelling})"))
        } else {
            told.filter(|_| is_rust)
        };
        // Wide pointers, trait objects and their tables are the compiler's own.
        let is_object = own.starts_with(b"dyn ") || own.starts_with(b"(dyn ");
        if is_rust && is_object {
            let object = Described::scalar(spelling, bytes, align, Holds::Unseen);
            return Ok(Described { is_open_ended: true, ..object });
        } else if is_rust && raw.scope == 0 && !own.starts_with(b"(") {
            return Ok(Described::pointer(name.full(), bytes, align));
        }
        let source = if is_rust { Source::RustDebugInfo(None) } else { Source::C };
        let mut def = TypeDef {
            align,
            span: self.span(ty),
            ..TypeDef::new(name, kind(raw.class, own), source, bytes)
        };
        let contents = if def.has_variants() {
            self.variants(ty, &mut def)?
        } else {
            self.fields(ty, &mut def)?
        };
        if contents.depth >= MAX_NESTING {
            return Err(Cause::TooDeep.into());
        }
        let placed =
            if is_nameable { self.member_alignments(ty, &spelling, &mut def) } else { Vec::new() };
        rules::infer(&mut def, &placed);
        // No other order may take a struct with a flexible array from the end of its holder.
        def.follows_c_rules &= !contents.is_open_ended || def.tail_stride.is_some();
        // Where an aligned member goes beside bit-fields depends on a packing that may not show.
        def.follows_c_rules &= def.fields.iter().all(|field| field.bits.is_none())
            || raw.members.iter().all(|member| member.about.align.is_none());

        let site = self.site(ty);
        if site.is_some() {
            def.span = self.span_of_code(ty, def.kind);
        }
        let inner = def.total_padding();
        let align = def.align.filter(|&align| Some(align) >= told);
        let id = self.types.add(def);
        if !own.is_empty() {
            self.positions.extend((!is_rust).then_some((id, self.found.len())));
            self.found.push(Found { id, binary: unit.binary, aliases: Vec::new(), site });
        }
        Ok(Described {
            inner,
            marks_place: contents.marks_place,
            is_open_ended: contents.is_open_ended,
            depth: contents.depth + 1,
            ..Described::scalar(spelling, bytes, align, Holds::Nested(id))
        })
    }

    /// Makes a typedef reach the type that it names. One that changes the alignment gets a copy.
    pub(super) fn add_alias(&mut self, typedef: Reference, id: TypeId, align: Option<usize>) {
        let Some(&position) = self.positions.get(&id) else { return };
        let name = self.name(typedef);
        let def = &self.types[id];
        if align.zip(def.align).is_some_and(|(align, own)| align != own) {
            let copy = TypeDef {
                name,
                align,
                follows_c_rules: false,
                span: self.span(typedef),
                ..def.clone()
            };
            let binary = self.units[typedef.unit].binary;
            self.found.push(Found {
                id: self.types.add(copy),
                binary,
                aliases: Vec::new(),
                site: None,
            });
        } else if def.name.short() != name.short() {
            self.found[position].aliases.push(name.short().to_owned());
        }
    }

    /// Asks about the members whose types C can't name, such as a vector without a typedef. Gives
    /// the alignment that each member is placed by, where that could decide an order. Attributes
    /// change it in ways that the debug info doesn't show.
    fn member_alignments(
        &mut self,
        ty: Reference,
        spelling: &str,
        def: &mut TypeDef,
    ) -> Vec<Option<usize>> {
        let could_shrink = def.has_inner_hole();
        let members = &self.raw(ty).members;
        let Some(questions) = &mut self.questions else { return Vec::new() };
        let mut placed = Vec::new();
        for (field, member) in def.fields.iter_mut().zip(members) {
            let is_nameable = !member.about.name.is_empty() && field.bits.is_none();
            let access = || format!("(({spelling} *)0)->{}", field.name);
            let ask_placed = is_nameable && could_shrink;
            placed.push(
                ask_placed.then(|| questions.ask(format!("__alignof__({})", access()))).flatten(),
            );
            if is_nameable && field.align.is_none() {
                let of_type = questions.ask_further(format!("_Alignof(__typeof__({}))", access()));
                field.align =
                    of_type.map(|align| align.max(alignment(member.about.align).unwrap_or(1)));
            }
        }
        placed
    }
}

/// rustc names the types that it makes in braces.
fn kind(class: Class, name: &[u8]) -> Kind {
    match (class, name.starts_with(b"{")) {
        (Class::Union, _) => Kind::Union,
        (Class::Enum, true) => Kind::Future,
        (Class::Enum, false) => Kind::Enum,
        (_, true) => Kind::Closure,
        (_, false) => Kind::Struct,
    }
}
