//! What a `Layout` works out from its description.

use super::description::{Kind, Layout, Repr};
use super::field::{Field, Fields};
use super::objc::ObjcInstance;
use super::padding::{covered, inner_contents};
use super::placed::{Order, Placement};
use super::rows::{Hole, Row, Rows};
use super::variant::Variant;
use crate::cost::{Allocator, HeapBlock, Machine};
use crate::placement::{self, Packing, Policy, Reason, Sequence, Suggestion};
use crate::strings::{same_bytes, split_once, utf8};

/// Fields, holes and variants.
impl Layout {
    /// The field with this name as written (`r#type`, `0`). In an enum, write `Variant.field`.
    pub const fn field(&self, name: &str) -> Option<Field<'_>> {
        if !matches!(self.kind(), Kind::Enum) {
            return self.fields().named(name);
        }
        let (variant, field) = split_once(name.as_bytes(), b'.');
        match self.variant(utf8(variant)) {
            Some(variant) => variant.field(utf8(field)),
            None => None,
        }
    }

    /// The fields in declared order.
    pub const fn fields(&self) -> Fields<'_> {
        Fields::all(self)
    }

    /// The fields and holes by offset. For an enum, those of the variant with the most padding.
    pub const fn rows(&self) -> Rows<'_> {
        match self.smallest_variant() {
            Some(variant) => variant.rows(),
            None => Rows::new(self.fields()),
        }
    }

    /// The holes among [`rows`](Self::rows).
    pub fn holes(&self) -> impl Iterator<Item = Hole<'_>> {
        self.rows().filter_map(|row| match row {
            Row::Hole(hole) => Some(hole),
            Row::Field(_) | Row::Tag(_) => None,
        })
    }

    /// The enum variant with this name.
    pub const fn variant(&self, name: &str) -> Option<Variant<'_>> {
        let mut index = 0;
        while let Some(variant) = self.variant_at(index) {
            if same_bytes(variant.name().as_bytes(), name.as_bytes()) {
                return Some(variant);
            }
            index += 1;
        }
        None
    }

    /// An enum's variants in declared order.
    pub fn variants(&self) -> impl Iterator<Item = Variant<'_>> {
        (0..).map_while(|index| self.variant_at(index))
    }

    /// The variant that sets an enum's size; the first, if several do.
    pub const fn largest_variant(&self) -> Option<Variant<'_>> {
        let Some(mut largest) = self.variant_at(0) else { return None };
        let mut index = 0;
        let mut most = 0;
        while let Some(variant) = self.variant_at(index) {
            if variant.extent() > most {
                largest = variant;
                most = variant.extent();
            }
            index += 1;
        }
        Some(largest)
    }

    /// The variant with the least payload, and so the most padding.
    pub(crate) const fn smallest_variant(&self) -> Option<Variant<'_>> {
        let mut index = 0;
        let mut smallest = None;
        let mut least = usize::MAX;
        while let Some(variant) = self.variant_at(index) {
            if variant.payload() < least {
                smallest = Some(variant);
                least = variant.payload();
            }
            index += 1;
        }
        smallest
    }

    pub(crate) const fn variant_at(&self, index: usize) -> Option<Variant<'_>> {
        if index < self.form().variants.len() {
            Some(Variant { layout: self, index })
        } else {
            None
        }
    }

    pub(crate) const fn field_at(&self, index: usize) -> Field<'_> {
        Field::at(self, index)
    }
}

/// Padding.
impl Layout {
    /// The type's own padding: bytes that no field covers, tail included. In a union, those in no
    /// member; in an enum, those of the variant that has the most.
    ///
    /// # Panics
    /// Where [`known_padding`](Self::known_padding) is `None`.
    #[track_caller]
    pub const fn padding(&self) -> usize {
        self.known_padding().expect("the compiler doesn't reveal the padding of this enum")
    }

    /// The padding, or `None` for an enum without a `repr` whose tag the compiler doesn't reveal.
    pub const fn known_padding(&self) -> Option<usize> {
        match self.tag_bytes() {
            Some(tag) => Some(self.size() - tag - covered(self)),
            None => None,
        }
    }

    /// Padding inside the fields at any depth, as far as their types can be seen into. In a union
    /// or an enum, that of the member or variant that has the most.
    pub const fn inner_padding(&self) -> usize {
        let mut index = 0;
        let mut most = 0;
        while let Some(fields) = Fields::alternative(self, index) {
            let inner = inner_contents(&fields).padding;
            if inner > most {
                most = inner;
            }
            index += 1;
        }
        most
    }

    /// The padding inside the fields, or `None` if some field's type can't be seen into.
    pub const fn known_inner_padding(&self) -> Option<usize> {
        let mut fields = self.fields();
        while let Some(field) = fields.next_field() {
            if field.known_inner_padding().is_none() {
                return None;
            }
        }
        Some(self.inner_padding())
    }
}

/// Other orders and packings.
impl Layout {
    /// The smallest size that any order of the fields gives.
    pub const fn min_size(&self) -> usize {
        match (self.kind(), self.tag_size()) {
            (Kind::Struct, _) => placement::smallest_size(self.types, 0, self.form().packing()),
            (Kind::Enum, Some(_)) => self.form().as_enum(self.types).min_size(self.align()),
            (Kind::Enum | Kind::Union, _) => self.size(),
        }
    }

    /// The order that `#[reorder]` advises, within the limits that the type's attributes set.
    /// `None` if there is nothing to gain, or the type isn't a `repr(C)` struct.
    pub const fn suggestion(&self) -> Option<Placement<'_>> {
        match self.suggest() {
            Some((placement, _)) => Some(placement),
            None => None,
        }
    }

    /// Places a struct's fields by the C rules, with its own packing and `align(N)`.
    ///
    /// # Panics
    /// If the type isn't a struct, or `last_ivar` isn't one of its fields.
    #[track_caller]
    pub const fn place(&self, order: Order) -> Placement<'_> {
        self.place_packed(order, self.form().pack)
    }

    /// Like [`place`](Self::place), under `#pragma pack(pack)` instead of the type's own packing.
    ///
    /// # Panics
    /// Also if `pack` isn't a power of two.
    #[track_caller]
    pub const fn place_packed(&self, order: Order, pack: usize) -> Placement<'_> {
        assert!(pack.is_power_of_two(), "a packing is a power of two");
        assert!(matches!(self.kind(), Kind::Struct), "only a struct's fields have an order");
        let packing = Packing { pack, ..self.form().packing() };
        let sequence = match order {
            Order::Declared => Sequence::range(0, self.types.len()),
            Order::SizeDescending => placement::size_descending(self.types, 0),
            Order::Smallest => placement::smallest(self.types, 0, packing).sequence,
            Order::Objc { last_ivar } => {
                let last =
                    self.field(last_ivar).expect("`last_ivar` names no field of this struct");
                placement::in_clangs_order(self.types, last.index + 1, self.form().tail.is_some())
            }
        };
        Placement::new(self, sequence, packing)
    }

    pub(crate) const fn suggest(&self) -> Option<(Placement<'_>, Reason)> {
        let form = self.head.form;
        if !matches!((form.kind, form.repr), (Kind::Struct, Repr::C)) {
            return None;
        }
        // A size shrinks by whole alignments. Most structs leave here, before any call is paid for.
        let mut types = self.types;
        let mut padding = self.head.size;
        while let [ty, rest @ ..] = types {
            types = rest;
            padding = padding - ty.size;
        }
        if padding < self.head.align && !form.objc {
            return None;
        }
        let packing = form.packing();
        let has_tail = form.tail.is_some();
        match placement::suggest(self.types, self.head.size, has_tail, packing, self.policy()) {
            Some(Suggestion { sequence, reason }) => {
                Some((Placement::new(self, sequence, packing), reason))
            }
            None => None,
        }
    }

    /// The attributes' limits on an order. A zero-length array between other fields marks a place,
    /// so it stays too, with all before it.
    pub(crate) const fn policy(&self) -> Policy {
        let Layout { types, head, .. } = *self;
        let mut fixed = head.form.fixed;
        let mut end = types.len();
        let mut bytes_follow = false;
        while end > fixed && !head.form.objc {
            let ty = &types[end - 1];
            if ty.size > 0 {
                bytes_follow = true;
            } else if bytes_follow && ty.contents.marks_place {
                fixed = end;
            }
            end -= 1;
        }
        Policy { fixed, objc: head.form.objc, min_savings: head.form.min_savings }
    }
}

/// What a value costs on the heap.
impl Layout {
    /// The block that a `Box` of this type takes. `None` where the model doesn't hold: past
    /// [`Allocator::limit`], at alignments above 16, and for a struct that ends in a slice.
    pub const fn heap_block(&self, allocator: Allocator) -> Option<HeapBlock> {
        match self.tail_stride() {
            Some(_) => None,
            None => Machine::TARGET.heap_block(allocator, self.shape()),
        }
    }

    /// Reads the struct as a class: the isa, the ivars up to `last_ivar`, then the properties as
    /// declared. Without hand-written ivars, name the isa.
    ///
    /// # Panics
    /// If the type isn't a struct, or `last_ivar` isn't one of its fields.
    #[track_caller]
    pub const fn objc(&self, last_ivar: &'static str) -> ObjcInstance<'_> {
        ObjcInstance { placement: self.place(Order::Objc { last_ivar }) }
    }
}
