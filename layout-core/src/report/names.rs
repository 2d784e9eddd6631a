//! Types, fields and variants as pieces of a message.

use crate::model::{Field, Layout, Origin, Variant};
use crate::strings::same_bytes;
use crate::text::{Label, Piece, Text, say};

impl Piece<&Layout> {
    pub(crate) const fn write(self, out: &mut Text) {
        if let Origin::Future = self.0.form().origin {
            say!(out, "the future of ");
        }
        say!(out, "`", Label(self.0.name), "`");
    }
}

impl Piece<Field<'_>> {
    pub(crate) const fn write(self, out: &mut Text) {
        say!(out, "`");
        if let Some(variant) = self.0.variant_name() {
            say!(out, Label(variant), ".");
        }
        say!(out, Label(self.0.name()), "`");
    }
}

impl Piece<Variant<'_>> {
    pub(crate) const fn write(self, out: &mut Text) {
        say!(out, "`", Label(self.0.name()), "`");
    }
}

/// A discriminant, as this enum would read it.
pub(crate) struct Value<'a>(pub(crate) &'a Layout, pub(crate) i128);

impl Piece<Value<'_>> {
    pub(crate) const fn write(self, out: &mut Text) {
        let Value(layout, value) = self.0;
        if same_bytes(layout.form().integer.as_bytes(), b"u128") {
            say!(out, value as u128);
        } else {
            say!(out, value);
        }
    }
}
