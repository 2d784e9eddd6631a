//! Asking the compiler for the fields' offsets.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::probes;
use super::scope::Scope;
use super::syntax::{BATCH, lex, number, own};
use crate::item::{Field, Item, Kind};

/// An array with every field's. In an enum and before a slice, it needs the description's two locals.
pub fn all(item: &Item, batches: &mut Scope) -> TokenStream {
    if item.kind == Kind::Enum {
        let count = number(item.fields.len());
        let defined =
            || quote!(__layout::variant_offsets::<Self, #count>(__layout_form, __layout_types));
        return if item.repr.defines_tag() { defined() } else { quote!([]) };
    }
    let last = match (probes::through_last_field(item, "Whole"), item.fields.last()) {
        (Some(whole), Some(field)) => {
            let name = own(&field.name, field.span);
            Some(quote!(__layout::offset_of!(#whole, #name)))
        }
        _ => {
            item.slice_tail().map(|_| quote!(__layout::tail_offset(__layout_form, __layout_types)))
        }
    };
    let others = &item.fields[..item.fields.len() - usize::from(last.is_some())];
    if others.len() <= BATCH {
        let others = of_fields("Self", others);
        return quote!([#others #last]);
    }
    let batch = |(index, fields): (usize, &[Field])| {
        let name = format_ident!("BATCH_{index}");
        let offsets = of_fields("Self", fields);
        batches.add_constant(&name, &quote!(&'static [__layout::usize]), &quote!(&[#offsets]));
        batches.path(&quote!(Self), &name)
    };
    let paths: Vec<_> = others.chunks(BATCH).enumerate().map(batch).collect();
    let count = number(item.fields.len());
    quote!(__layout::joined::<_, #count>(&[#(#paths,)* &[#last]]))
}

/// Each followed by a comma.
pub fn of_fields(ty: &str, fields: &[Field]) -> TokenStream {
    let mut text = String::new();
    for field in fields {
        let raw = if field.is_positional() || field.name.starts_with("r#") { "" } else { "r#" };
        text = text + "__layout::offset_of!(" + ty + "," + raw + &field.name + "),";
    }
    lex(&text)
}
