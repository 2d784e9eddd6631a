//! The impl that describes a type.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::scope::Scope;
use super::syntax::{impl_header, lazy_impl_header, lex, spanned_call};
use super::{form, nesting, offsets, probes};
use crate::item::{Item, Kind, Spelling};
use crate::label;

/// The library's types of these names.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    CStruct,
    Other,
    Generic,
}

impl Role {
    pub fn of(item: &Item, id: Option<u64>) -> Role {
        let is_brief = item.repr.c
            && item.fields.len() <= probes::TUPLE
            && item.last_field(Spelling::Doubtful).is_none()
            && form::is_default(item, None)
            // The records of any others are worth a draft, which needs their whole layouts.
            && (id.is_none() || probes::has_only_numbers(item));
        match held_params(item).next() {
            None if is_brief => Role::CStruct,
            None => Role::Other,
            Some(_) => Role::Generic,
        }
    }

    fn declaration(self) -> &'static str {
        match self {
            Role::CStruct => "type Role = __layout::CStruct;",
            Role::Other => "type Role = __layout::Other;",
            Role::Generic => "type Role = __layout::Generic;",
        }
    }
}

fn held_params(item: &Item) -> impl Iterator<Item = &Ident> {
    item.held_params(|field| !field.options.opaque)
}

/// `first_id` is there only under `cargo layout`.
pub fn impls(item: &Item, role: Role, first_id: Option<u64>) -> TokenStream {
    let mut batches = Scope::new("__OffsetsOfThisType");
    // What fields hold is dear to evaluate, and the check has no use for it. A generic type's
    // description is evaluated only on demand as it is.
    let is_deep = nesting::note(item);
    let is_lazy = !probes::has_only_numbers(item) && !is_deep && !item.is_generic();
    let types = || if is_lazy { probes::shapes(item) } else { probes::contents(item) };
    let mut items = match role {
        Role::CStruct => brief(item, types),
        Role::Other | Role::Generic => full(item, role, &types(), first_id, &mut batches),
    };
    if let Some(id) = first_id {
        let name = item.name.to_string();
        items.extend((role == Role::CStruct).then(|| quote!(const ID: __layout::u64 = #id;)));
        items.extend([quote!(const NAME: &'static __layout::str = #name;)]);
    }
    let mut impls = if is_lazy {
        let header = lazy_impl_header(item);
        let types = probes::contents(item);
        let ty = quote!(__layout::Option<&'static [__layout::Type]>);
        quote!(#header { #items const TYPES: #ty = __layout::Some(const { #types }); })
    } else {
        let header = impl_header(item, quote!(__layout::Described), None);
        quote!(#header { #items })
    };
    impls.extend((role == Role::Generic).then(|| deep_impls(item)));
    impls.extend(batches.finish(item));
    impls
}

/// The impls that see into the parameters that a type holds, wherever their arguments can be seen into.
fn deep_impls(item: &Item) -> TokenStream {
    let held: Vec<_> = held_params(item).collect();
    let layout = quote!(<Self as __layout::LayoutReport>::LAYOUT);
    let types = probes::contents_again(item, &quote!(#layout.types));
    let header =
        impl_header(item, quote!(__layout::Deep), Some(quote!(#(#held: __layout::Known,)*)));
    let proved = cfg!(feature = "proofs").then(|| {
        let header = impl_header(item, quote!(__layout::Proved<__By>), Some(quote!(#(#held: __Marker,)*)));
        let deep = quote!(const { &__layout::Layout { types: const { #types }, ..*#layout } });
        quote!(__layout::each_proof! {
            #header { const CONTENTS: &'static __layout::Contents = &__layout::Contents::of(#deep); }
        })
    });
    quote!(#header { const TYPES: &'static [__layout::Type] = #types; } #proved)
}

/// `name: Type` for each field, filled with spaces to one width in bytes.
pub fn labels(item: &Item) -> String {
    let mut labels = Vec::new();
    let mut width = 0;
    for field in &item.fields {
        let mut label = field.name.clone() + ": ";
        match &field.ty_text {
            Some(text) => label += text,
            None => label::append(&mut label, &field.ty),
        }
        width = width.max(label.len());
        labels.push(label);
    }
    let spaces = " ".repeat(width);
    labels.iter().fold(String::new(), |text, label| text + label + &spaces[label.len()..])
}

fn brief(item: &Item, types: impl Fn() -> TokenStream) -> TokenStream {
    let name = item.name.to_string();
    let labels = labels(item);
    let start = Role::CStruct.declaration().to_owned() + "const BRIEF: __layout::Brief =";
    // The labels of plain numbers have nothing to escape.
    if let Some(types) = probes::numbers_as_text(item) {
        return lex(&[&start, "(\"", &name, "\", \"", &labels, "\", ", &types, ");"].concat());
    }
    let start = lex(&start);
    let types = types();
    quote!(#start (#name, #labels, #types);)
}

fn full(
    item: &Item,
    role: Role,
    types: &TokenStream,
    id: Option<u64>,
    batches: &mut Scope,
) -> TokenStream {
    // Where `offset_of!` or `size_of` refuses, the library works the number out from two locals.
    let (locals, head, types) = if item.slice_tail().is_some()
        || (item.kind == Kind::Enum && item.repr.defines_tag())
    {
        let form = form::form(item, id);
        let locals = quote!(let __layout_form = #form; let __layout_types: &[__layout::Type] = const { #types };);
        let head = match item.kind {
            Kind::Enum => quote!(__layout::head::<Self>(__layout_form)),
            _ => quote!(__layout::unsized_head(__layout_form, __layout_types)),
        };
        (Some(locals), head, &quote!(__layout_types))
    } else {
        (None, form::head(item, id), types)
    };
    let name = item.name.to_string();
    let labels = labels(item);
    let offsets = offsets::all(item, batches);
    let mut layout = quote!(__layout::Layout { name: #name, head: #head, labels: #labels, types: #types, offsets: &#offsets });
    // Only a constant keeps alive what it works out from locals.
    if let Some(locals) = locals {
        layout = quote!(const { #locals #layout });
    }
    if item.is_generic() {
        layout = spanned_call(item.name.span(), item.name.span(), "verified", None, layout);
    }
    let start =
        lex(&(role.declaration().to_owned() + "const FULL: __layout::Option<__layout::Layout> ="));
    quote!(#start __layout::Some(#layout);)
}
