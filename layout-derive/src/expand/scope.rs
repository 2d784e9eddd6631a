//! A private trait through which free constants reach what only an impl can name.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::syntax::impl_header;
use crate::item::Item;

pub struct Scope {
    name: Ident,
    declared: TokenStream,
    defined: TokenStream,
}

impl Scope {
    pub fn new(name: &str) -> Scope {
        Scope {
            name: Ident::new(name, Span::call_site()),
            declared: TokenStream::new(),
            defined: TokenStream::new(),
        }
    }

    pub fn add_type(&mut self, name: &Ident, ty: &TokenStream) {
        self.declared.extend(quote!(type #name;));
        self.defined.extend(quote!(type #name = #ty;));
    }

    pub fn add_constant(&mut self, name: &Ident, ty: &TokenStream, value: &TokenStream) {
        self.declared.extend(quote!(const #name: #ty;));
        self.defined.extend(quote!(const #name: #ty = #value;));
    }

    pub fn path(&self, ty: &TokenStream, name: &Ident) -> TokenStream {
        let scope = &self.name;
        quote!(<#ty as #scope>::#name)
    }

    pub fn finish(self, item: &Item) -> Option<TokenStream> {
        let Scope { name, declared, defined } = self;
        let header = (!declared.is_empty()).then(|| impl_header(item, quote!(#name), None))?;
        Some(quote!(trait #name { #declared } #header { #defined }))
    }
}
