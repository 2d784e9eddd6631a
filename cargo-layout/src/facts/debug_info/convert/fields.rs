//! The fields of a struct, a union or a variant.

use std::ops::Range;
use std::rc::Rc;

use gimli::{Endianity, Reader, Section};

use super::records::Contents;
use super::{Converter, Described, Outcome, alignment, product, size};
use crate::facts::debug_info::entries::{Attributes, Bits, Member, Reference};
use crate::facts::debug_info::names::text;
use crate::model::{Cause, Extension, Field, Holds, Kind, Padding, Role, Source, TypeDef};

impl Converter<'_, '_> {
    pub(super) fn fields(&mut self, ty: Reference, def: &mut TypeDef) -> Outcome<Contents> {
        let mut contents = Contents::default();
        let mut marker = 0;
        let members = &self.raw(ty).members;
        for (index, Member { about, .. }) in members.iter().enumerate() {
            // The pointer to a table of virtual functions.
            if about.is_artificial && def.source == Source::C {
                return Err(Cause::NotPlainC(Extension::MemberFunction).into());
            }
            let (mut field, described) = self.field(ty, about)?;
            if index + 1 == members.len() && def.kind == Kind::Struct {
                def.tail_stride = match def.source {
                    Source::C => described.empty_stride,
                    _ => self.slice_tail(ty, def, &mut field, &described)?,
                };
                contents.is_open_ended = def.tail_stride.is_some() || described.is_open_ended;
            }
            if !fits(&field, def) {
                return Err(Cause::Damaged.into());
            }
            if field.size > 0 {
                def.policy.order.fixed = marker;
            } else if described.marks_place {
                marker = index + 1;
            }
            contents.marks_place |= described.marks_place;
            contents.depth = contents.depth.max(described.depth);
            def.fields.push(field);
        }
        let bits = |field: &Field| {
            field.bits.as_ref().map_or(field.size as u128 * 8, |bits| bits.len() as u128)
        };
        if def.kind != Kind::Union
            && def.fields.iter().map(bits).sum::<u128>() > def.size as u128 * 8
        {
            return Err(Cause::Damaged.into());
        }
        Ok(contents)
    }

    /// If a Rust struct's last field is one element of a slice, makes it the slice and gives its stride.
    fn slice_tail(
        &self,
        ty: Reference,
        def: &TypeDef,
        last: &mut Field,
        element: &Described,
    ) -> Outcome<Option<usize>> {
        let is_unsized =
            element.is_slice_element || self.unsized_structs.contains(&self.fingerprint(ty));
        // A struct that would fit in its holder's padding, and whose own last field would fit in its.
        let may_be_unsized = |nested: &TypeDef| {
            let without_last = nested.fields.last().and_then(|last| last.offset).zip(nested.align);
            nested.kind == Kind::Struct
                && without_last
                    .is_some_and(|(offset, align)| offset.next_multiple_of(align) == nested.size)
        };
        let is_doubtful = is_unsized
            && !element.is_slice_element
            && fits(last, def)
            && self.types.nested(last).is_some_and(may_be_unsized);
        if element.is_open_ended || is_doubtful {
            return Err(Cause::UnsizedTail.into());
        }
        if !is_unsized && fits(last, def) {
            return Ok(None);
        }
        last.written = format!("[{}]", last.written);
        Ok(Some(std::mem::take(&mut last.size)))
    }

    pub(super) fn field(
        &mut self,
        holder: Reference,
        about: &Attributes<'_>,
    ) -> Outcome<(Field, Rc<Described>)> {
        let ty = self.held(holder, about)?;
        let unit = &self.units[holder.unit];
        let is_rust = unit.is_rust();
        let name = text(about.name);
        let (name, role) = match name.strip_prefix("__").filter(|_| is_rust) {
            _ if name.is_empty() => ("(anonymous)", Role::Anonymous),
            Some("awaitee") => (&*name, Role::Awaited),
            Some(position) if position.parse::<usize>().is_ok() => (position, Role::Positional),
            _ => (&*name, Role::Named),
        };
        let mut field = Field {
            role,
            offset: Some(size(about.offset.or(Some(0)))?),
            align: match alignment(about.align) {
                // An attribute alone never lowers an alignment.
                Some(told) if !is_rust => ty.align.map(|align| align.max(told)),
                told => told.or(ty.align),
            },
            inner: ty.inner,
            boxed: ty.boxed.clone(),
            ..Field::new(name.to_owned(), ty.name.clone(), ty.size, ty.holds)
        };
        if let Some(resolver) = &mut self.resolver {
            field.ty = Some(resolver.type_of(holder, about, self.types));
        }
        if let Some(bits) = &about.bits {
            let is_little_endian = unit.dwarf.debug_abbrev.reader().endian().is_little_endian();
            let bits = bit_range(about, bits, ty.size, is_little_endian)?;
            field.offset = Some(bits.start / 8);
            field.size = bits.end.div_ceil(8) - bits.start / 8;
            // clang also gives a width to a member that is larger than the type under its `_Atomic`.
            if self.types.nested(&field).is_some_and(|nested| nested.kind != Kind::Enum) {
                field.inner.bytes += field.size.saturating_sub(ty.size);
            } else {
                field.inner = Padding::NONE;
                field.bits = Some(bits);
            }
        } else if ty.may_be_larger {
            return Err(Cause::OddAtomic.into());
        }
        if is_rust {
            self.enlarge_aligned_enum(&mut field, &ty)?;
            // rustc describes a function item as a pointer. Only its alignment gives it away.
            if ty.holds == Holds::Pointer
                && about.align == Some(1)
                && unit.header.encoding().address_size > 2
            {
                field.written += " {item}";
                field.size = 0;
                field.holds = Holds::Plain;
            }
        }
        Ok((field, ty))
    }

    /// rustc gives an enum without fields the size of its tag, whatever its `repr(align)`. A field
    /// of that type has the true alignment.
    fn enlarge_aligned_enum(&mut self, field: &mut Field, ty: &Described) -> Outcome<()> {
        if let (Holds::Nested(id), Some(align)) = (ty.holds, field.align)
            && let nested @ TypeDef { kind: Kind::Enum, .. } = &mut self.types[id]
            && nested.fields.is_empty()
            && ty.align < Some(align)
        {
            let elements = ty.size.checked_div(nested.tag_size().unwrap_or(0)).unwrap_or(0);
            field.size = product(elements, align)?;
            nested.size = align;
            nested.align = Some(align);
        }
        Ok(())
    }
}

pub(super) fn fits(field: &Field, holder: &TypeDef) -> bool {
    field.bytes().is_some_and(|bytes| bytes.end <= holder.size)
}

fn bit_range(
    about: &Attributes<'_>,
    bits: &Bits,
    type_size: usize,
    is_little_endian: bool,
) -> Outcome<Range<usize>> {
    let width = size(bits.width)?;
    let start = match bits.from_top {
        Some(from_top) => {
            let unit = (size(about.size).unwrap_or(type_size) * 8) as i128;
            let within = if is_little_endian {
                unit - i128::from(from_top) - width as i128
            } else {
                from_top.into()
            };
            size(u64::try_from(size(about.offset.or(Some(0)))? as i128 * 8 + within).ok())?
        }
        None => {
            size(bits.offset.or(about.offset.and_then(|offset| offset.checked_mul(8))).or(Some(0)))?
        }
    };
    Ok(start..start + width)
}
