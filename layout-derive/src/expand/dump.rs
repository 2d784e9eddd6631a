//! The `Dump` impl, which reads a value one field at a time.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::quote;

use super::syntax::{impl_header, local, number, own, own_name};
use crate::item::{Field, Item, Kind};

pub fn impls(item: &Item) -> TokenStream {
    let offset = local("offset");
    let path = local("path");
    let held = item.held_params(|_| item.kind != Kind::Union);
    let header =
        impl_header(item, quote!(__layout::Dump), Some(quote!(#(#held: __layout::Dump,)*)));
    let mut packed_fields = None;
    let body = match item.kind {
        Kind::Struct => {
            packed_fields = item.repr.pack.is_some().then(|| packed_field_impls(item));
            let read = reader(item, 0..item.fields.len(), |index, field| {
                let index = number(index);
                let name = own(&field.name, field.span);
                if item.repr.pack.is_some() {
                    quote!(PackedReader::<Self, #index>(self))
                } else {
                    quote!(Reader(&self.#name))
                }
            });
            quote!(__layout::struct_byte(<Self as __layout::LayoutReport>::LAYOUT, __layout::size_of_val(self), #offset, #path, #read))
        }
        Kind::Enum if item.repr.defines_tag() => enum_body(item),
        // Safe code can't tell which member of a union is set, or where these variants keep a field.
        Kind::Enum | Kind::Union => {
            quote!(__layout::Byte::unreadable(#offset, __layout::size_of_val(self)))
        }
    };
    quote! {
        #packed_fields
        #header {
            fn byte_at(&self, #offset: __layout::usize, #path: &mut __layout::Path<'_>) -> __layout::Byte {
                use __layout::{Readable as _, Unreadable as _};
                #body
            }
        }
    }
}

/// A closure that reads a byte of one of these fields.
fn reader(
    item: &Item,
    fields: Range<usize>,
    reader: impl Fn(usize, &Field) -> TokenStream,
) -> TokenStream {
    let spot = local("spot");
    let path = local("path");
    let arms = fields.map(|index| {
        let pattern = number(index);
        let reader = reader(index, &item.fields[index]);
        quote!(#pattern => (&__layout::#reader).read_layout_byte(#spot, #path),)
    });
    quote!(&|#spot, #path| match #spot.index {
        #(#arms)*
        _ => __layout::Byte::unreadable(#spot.offset, #spot.size),
    })
}

/// A packed field has to be copied out. With `for<..>`, a bound that doesn't hold turns the impl
/// off, where it would otherwise be an error.
fn packed_field_impls(item: &Item) -> TokenStream {
    let offset = local("offset");
    let path = local("path");
    let impls = item.sized_fields().iter().enumerate().map(|(index, field)| {
        let index = number(index);
        let name = own(&field.name, field.span);
        let ty = &field.ty;
        let bound = quote!(for<'__layout> __layout::Same<#(#ty)*>: __layout::Copy + __layout::Dump,);
        let header = impl_header(item, quote!(__layout::PackedField<#index>), Some(bound));
        quote!(#header {
            fn packed_byte(&self, #offset: __layout::usize, #path: &mut __layout::Path<'_>) -> __layout::Byte {
                __layout::Dump::byte_at(&{ self.#name }, #offset, #path)
            }
        })
    });
    impls.collect()
}

fn enum_body(item: &Item) -> TokenStream {
    let offset = local("offset");
    let path = local("path");
    let arms = item.variants.iter().enumerate().map(|(index, variant)| {
        let bindings = variant.fields.clone().map(|index| {
            let name = own(&item.fields[index].name, item.fields[index].span);
            let binding = local(&index.to_string());
            quote!(#name: ref #binding)
        });
        let read = reader(item, variant.fields.clone(), |index, _| {
            let binding = local(&index.to_string());
            quote!(Reader(#binding))
        });
        let name = own_name(&variant.name);
        quote! {
            Self::#name { #(#bindings),* } => {
                __layout::enum_byte(<Self as __layout::LayoutReport>::LAYOUT, #index, #offset, #path, #read)
            }
        }
    });
    quote!(match *self { #(#arms)* })
}
