//! The types without parameters that the rules run on.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::probes;
use super::scope::Scope;
use super::syntax::{number, static_type};
use crate::item::{Item, Spelling};
use crate::label;
use crate::tokens::Tokens;

/// The trait's name is all that explains a wrong instance: `no_implicit_prelude` hides `#[diagnostic]`.
const INSTANCE: &str = "__InstanceOfThisType";

pub struct Subject {
    pub name: String,
    pub ty: TokenStream,
    pub layout: TokenStream,
}

/// A type that has no parameters but lifetimes.
fn itself(item: &Item) -> Subject {
    let ty = static_type(item);
    let layout = quote!(&__layout::layout::<#ty>());
    Subject { name: item.name.to_string(), ty, layout }
}

/// Constants that compare each instance with the compiler's numbers, where nothing else would.
pub fn check_instances(item: &Item) -> Option<TokenStream> {
    item.options.instances.first()?;
    let mut scope = Scope::new(INSTANCE);
    let checked = format_ident!("CHECKED");
    scope.add_constant(&checked, &quote!(()), &quote!(__layout::check::<Self>()));
    let checks =
        item.options.instances.iter().map(|instance| scope.path(&quote!(#(#instance)*), &checked));
    let checks = quote!(#(const _: () = #checks;)*);
    let scope = scope.finish(item);
    Some(quote!(#checks #scope))
}

/// The type itself, or each of its instances, whose constants go to `output`.
pub fn all(item: &Item, first_id: Option<u64>, output: &mut TokenStream) -> Vec<Subject> {
    if !item.is_generic() {
        return vec![itself(item)];
    } else if item.options.instances.is_empty() {
        return Vec::new();
    }
    let mut scope = Scope::new(INSTANCE);
    let generic = format_ident!("GENERIC");
    scope.add_constant(
        &generic,
        &quote!(&'static __layout::Layout),
        &quote!(<Self as __layout::LayoutReport>::LAYOUT),
    );
    // A probe of `T` sees nothing, so such a field is probed again at its type in each instance.
    let mut reprobed = Vec::new();
    for (index, field) in
        item.fields.iter().enumerate().filter(|(_, field)| field.spelling != Spelling::Number)
    {
        let ty = format_ident!("Field{index}");
        scope.add_type(&ty, &probes::probed_type(item, index));
        let function = field.function.as_ref().map(|function| {
            let name = format_ident!("Function{index}");
            scope.add_type(&name, &quote!(#(#function)*));
            name
        });
        reprobed.push((index, ty, function));
    }
    let subject = |(index, instance): (usize, &Tokens)| {
        let ty = quote!(#(#instance)*);
        let name = label::of(instance);
        let constant = format_ident!("__LAYOUT_INSTANCE_{index}");
        let generic = scope.path(&ty, &generic);
        let probes = reprobed.iter().map(|(index, field, function)| {
            let function = function.as_ref().map(|function| scope.path(&ty, function));
            let probe = probes::of_field(item, *index, &scope.path(&ty, field), function);
            quote!((#index, #probe))
        });
        let count = number(item.fields.len());
        let id = first_id.map(|first| first + index as u64).into_iter();
        output.extend(quote! {
            const #constant: &__layout::Layout = &__layout::Layout {
                name: #name,
                types: &__layout::reprobed::<#count>(#generic.types, &[#(#probes),*]),
                #(head: __layout::Head { form: &__layout::Form { id: #id, ..*#generic.head.form }, ..#generic.head },)*
                ..*#generic
            };
        });
        Subject { name, ty, layout: quote!(#constant) }
    };
    let subjects = item.options.instances.iter().enumerate().map(subject).collect();
    output.extend(scope.finish(item));
    subjects
}
