//! The macros of `layout-report`. Depend on that crate, not on this one.
//!
//! They only describe a type: they see tokens and never sizes, so they do no arithmetic.

#![forbid(unsafe_code)]

mod errors;
mod expand;
mod item;
mod label;
mod parse;
mod suggest;
mod tokens;
mod validate;

#[cfg(test)]
mod malformed_attributes;

use proc_macro2::TokenStream;

use errors::Errors;

/// Gives a struct, union or enum a `LAYOUT` constant, and checks the rules in its `#[layout(..)]`
/// and `#[reorder]` attributes. The `attributes` module of `layout_report` lists those.
#[proc_macro_derive(LayoutReport, attributes(layout, reorder))]
pub fn derive_layout_report(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive(input.into()).into()
}

/// What `layout_report::assert_layout!` calls, with that crate's path first.
#[doc(hidden)]
#[proc_macro]
pub fn assert_layout(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    match parse::assertion(input.into()) {
        Ok(assertion) => expand::assertion(&assertion).into(),
        Err(errors) => errors.into_compile_error().into(),
    }
}

fn derive(input: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let item = match parse::item(input, &mut errors) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error(),
    };
    validate::item(&item, &mut errors);
    match errors.finish() {
        Ok(()) => expand::item(&item),
        Err(errors) => expand::placeholder(&item, errors),
    }
}
