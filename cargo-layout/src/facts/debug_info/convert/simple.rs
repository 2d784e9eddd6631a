//! The types without members: numbers, pointers, arrays, typedefs and qualified types.

use std::rc::Rc;

use gimli::constants as dw;

use super::{Converter, Described, Outcome, alignment, product, size};
use crate::facts::debug_info::entries::{Class, Member, Reference, resolve};
use crate::facts::debug_info::fingerprint::MAX_DECLARATORS;
use crate::facts::debug_info::names::text;
use crate::model::{Cause, Holds, Padding, TypeName};

/// No compiler enlarges an `_Atomic` of more bytes than this.
const LARGEST_ATOMIC: usize = 16;

impl Converter<'_, '_> {
    pub(super) fn base(&mut self, ty: Reference) -> Outcome<Described> {
        let about = &self.raw(ty).about;
        let name = text(about.name).into_owned();
        let is_float = matches!(about.encoding, Some(dw::DW_ATE_float | dw::DW_ATE_complex_float));
        let is_signed = matches!(about.encoding, Some(dw::DW_ATE_signed | dw::DW_ATE_signed_char));
        let holds = if is_float { Holds::Float } else { Holds::Integer };
        let align = self.align_of(ty, &name);
        Ok(Described { is_signed, ..Described::scalar(name, size(about.size)?, align, holds) })
    }

    pub(super) fn pointer(&mut self, ty: Reference) -> Described {
        let unit = &self.units[ty.unit];
        let about = &self.raw(ty).about;
        let size = size(about.size).unwrap_or(unit.header.encoding().address_size.into());
        let align = self.align_of(ty, "void *");
        match unit.is_rust() {
            true => {
                Described::pointer(&self.impls.tidy(text(about.name).into_owned()), size, align)
            }
            false => Described::scalar(self.c_name(Some(ty), 0), size, align, Holds::Pointer),
        }
    }

    /// clang rounds a small one up to a power of two, gcc doesn't, and the debug info is the same.
    pub(super) fn atomic(&mut self, ty: Reference) -> Outcome<Described> {
        let inner = self.held(ty, &self.raw(ty).about)?;
        let spelling = format!("_Atomic({})", inner.name);
        let mut atomic = inner.renamed(self.c_name(Some(ty), 0));
        atomic.align = self.align_of(ty, &spelling);
        if inner.size < LARGEST_ATOMIC && !inner.size.is_power_of_two() {
            match self.ask(|_| format!("sizeof({spelling})")) {
                Some(size) => atomic.enlarge(size),
                None => atomic.may_be_larger = true,
            }
        }
        Ok(atomic)
    }

    pub(super) fn typedef(&mut self, ty: Reference) -> Outcome<Described> {
        let raw = self.raw(ty);
        let name = text(raw.about.name).into_owned();
        let target = self.unqualified(self.target(ty, &raw.about)?)?;
        let of_record = self.raw(target).class.is_record() && self.is_listed(ty);
        let inner = if of_record && self.raw(target).about.name.is_empty() {
            // Two types without names may be alike and still not the same.
            Rc::new(self.record(target, ty)?)
        } else {
            self.held(ty, &raw.about).inspect_err(|reason| {
                if of_record && !self.raw(target).about.is_declaration {
                    self.leave_out(ty, reason.clone(), false);
                }
            })?
        };
        let align = if inner.empty_stride.is_some() { None } else { self.align_of(ty, &name) };
        if let Holds::Nested(id) = inner.holds
            && self.types[id].size == inner.size
            && !inner.name.ends_with(']')
        {
            self.add_alias(ty, id, align);
        }
        Ok(Described { align: align.or(inner.align), ..inner.renamed(name) })
    }

    /// The type under any `const` and `volatile`.
    fn unqualified(&self, mut ty: Reference) -> Outcome<Reference> {
        for _ in 0..MAX_DECLARATORS {
            let raw = self.raw(ty);
            if !matches!(raw.class, Class::Qualifier(_)) {
                return Ok(ty);
            }
            ty = self.target(ty, &raw.about)?;
        }
        Err(Cause::Damaged.into())
    }

    pub(super) fn array(&mut self, ty: Reference) -> Outcome<Described> {
        let raw = self.raw(ty);
        let element = self.held(ty, &raw.about)?;
        if element.may_be_larger {
            return Err(Cause::OddAtomic.into());
        }
        if self.units[ty.unit].is_slice(raw) {
            return Ok(Described {
                is_slice_element: true,
                ..element.renamed(element.name.clone())
            });
        }
        let mut name = element.name.clone();
        let mut count: usize = 1;
        let mut stride = element.size;
        for (dimension, Member { about, .. }) in raw.members.iter().enumerate() {
            let length = about.value.and_then(|length| usize::try_from(length.get()).ok());
            let shown = length.map(|length| length.to_string()).unwrap_or_default();
            name = if self.units[ty.unit].is_rust() {
                format!("[{name}; {shown}]")
            } else {
                format!("{name}[{shown}]")
            };
            count = count.checked_mul(length.unwrap_or(0)).ok_or(Cause::Damaged)?;
            if dimension > 0 {
                stride = product(stride, length.unwrap_or(0))?;
            }
        }
        let bytes = product(element.size, count)?;
        let mut array = Described {
            size: bytes,
            // A vector is more aligned than its lanes.
            align: alignment(raw.about.align).or(element.align.filter(|_| !raw.about.is_vector)),
            inner: Padding {
                bytes: element.inner.bytes.saturating_mul(count),
                complete: element.inner.complete || bytes == 0,
            },
            empty_stride: (count == 0).then_some(stride),
            marks_place: count == 0 || element.marks_place,
            is_open_ended: false,
            ..element.renamed(name)
        };
        // A vector of three lanes takes the room of four.
        if raw.about.is_vector && raw.about.size.is_some() {
            array.enlarge(size(raw.about.size)?);
        }
        Ok(array)
    }

    /// A C type's name, without looking inside it.
    pub(super) fn c_name(&self, ty: Option<Reference>, level: usize) -> String {
        let Some(ty) = ty else { return "void".to_owned() };
        let raw = self.raw(ty);
        let target = resolve(self.units, ty.unit, raw.about.ty);
        let inner = || {
            if level < MAX_DECLARATORS { self.c_name(target, level + 1) } else { "...".to_owned() }
        };
        let name =
            if raw.about.name.is_empty() { TypeName::NO_TAG.into() } else { text(raw.about.name) };
        match raw.class {
            Class::Base | Class::Typedef | Class::Stub | Class::CppOnly(_) => name.into_owned(),
            Class::Struct => format!("struct {name}"),
            Class::Union => format!("union {name}"),
            Class::Enum => format!("enum {name}"),
            Class::Pointer
                if target.is_some_and(|target| self.raw(target).class == Class::Function) =>
            {
                inner()
            }
            Class::Pointer => format!("{} *", inner()).replace("* *", "**"),
            Class::Function => format!("{} (*)(..)", inner()),
            Class::Qualifier(word) => format!("{word} {}", inner()),
            Class::Atomic => format!("_Atomic {}", inner()),
            Class::Array => format!("{}[]", inner()),
        }
    }
}

impl Described {
    /// Adds padding at its end.
    fn enlarge(&mut self, size: usize) {
        self.inner.bytes = self.inner.bytes.saturating_add(size.saturating_sub(self.size));
        self.size = self.size.max(size);
    }
}
