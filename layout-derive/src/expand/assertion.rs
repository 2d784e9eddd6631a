//! `assert_layout!`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::mode::Mode;
use super::rules::bound;
use crate::item::{Assertion, Target};
use crate::label;

pub fn assertion(Assertion { library, target, short_name, bounds }: &Assertion) -> TokenStream {
    let layout = match target {
        Target::Type(ty) => {
            let name = label::of(ty);
            quote!(__layout::foreign::<#(#ty)*>(#name, #short_name))
        }
        Target::Future { function, arguments, parentheses } => {
            let name = label::of(function);
            let arguments = arguments.iter().map(|argument| match argument {
                Some(value) => quote!(#(#value)*),
                None => {
                    quote_spanned!(Span::call_site().located_at(*parentheses)=> __layout::any())
                }
            });
            let arguments = quote_spanned!(*parentheses=> (#(#arguments),*));
            quote!(__layout::foreign_future(#name, #short_name, &|| #(#function)* #arguments))
        }
    };
    let mode = Mode::from_environment();
    let announcement = mode.announce(1);
    let checks = bounds.iter().map(|(figure, value, spans)| {
        mode.enforce(*spans, &quote!(__LAYOUT), &bound(*figure, value))
    });
    let record = matches!(mode, Mode::Record { .. }).then(|| quote!(__layout::record_assertion()));
    quote! {
        const _: () = {
            use #library::__private as __layout;
            #announcement
            const __LAYOUT: &__layout::Layout = &#layout;
            #(const _: () = #checks;)*
            #record
        };
    }
}
