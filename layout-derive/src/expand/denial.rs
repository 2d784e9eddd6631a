//! `#[reorder(deny)]`'s error, which has the fields' source ready to paste.

use proc_macro2::{Group, Span, TokenStream};
use quote::quote;

use super::mode::Mode;
use super::syntax::number;
use crate::item::{Field, Item};
use crate::{label, parse};

/// Copying more than this into an error would pass the compiler's step limit.
const MAX_SOURCE_BYTES: usize = 160 * 1024;
/// Room for the table and notes round the fields.
const MESSAGE_BYTES: usize = 32 * 1024;

pub fn error(item: &Item, layout: &TokenStream, deny: Span, mode: Mode) -> TokenStream {
    let whole = |field: &Field| {
        field.attributes.iter().map(attribute_lines).chain([declaration(field)]).collect()
    };
    let shortenings: [&dyn Fn(&Field) -> String; 3] = [
        &whole,
        &|field| {
            format!(
                "{}{}",
                if field.attributes.is_empty() { "" } else { "/*#[..]*/ " },
                declaration(field)
            )
        },
        &|field| field.name.chars().take(MAX_SOURCE_BYTES / item.fields.len()).collect(),
    ];
    let mut sources = Vec::new();
    let mut bytes = 0;
    for source in shortenings {
        sources = item.fields.iter().map(source).collect();
        bytes = sources.iter().map(|source| source.len() + "\n    ,".len()).sum();
        if bytes <= MAX_SOURCE_BYTES {
            break;
        }
    }
    let bytes = number(bytes + MESSAGE_BYTES);
    let room = quote!({ __layout::room(#bytes) });
    let arguments = quote!(#layout, &[#(#sources),*]);
    mode.check((deny, deny), ["deny_order", "record_denial"], Some(room), arguments)
}

fn declaration(field: &Field) -> String {
    let visibility = label::of(&field.visibility);
    let gap = if visibility.is_empty() { "" } else { " " };
    let name = if field.is_positional() {
        format!("/* {} */", field.name)
    } else {
        format!("{}:", field.name)
    };
    format!("{visibility}{gap}{name} {}", label::of(&field.ty))
}

fn attribute_lines(attribute: &Group) -> String {
    match parse::doc_text(attribute) {
        Some(text) => text.split('\n').map(|line| format!("///{line}\n    ")).collect(),
        None => format!("#[{}]\n    ", attribute.stream()),
    }
}
