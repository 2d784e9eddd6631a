//! `#[reorder]`'s warning.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::denial;
use super::description::Role;
use super::mode::Mode;
use super::subject::Subject;
use super::syntax::{number, own, spanned_call};
use crate::item::{Field, Item, Reorder};

/// rustc would cut a longer order on any terminal, and each name costs the build a constant.
const MAX_NAMES: usize = 64;
/// How many names the library's `Names` holds.
const FAN_OUT: usize = 16;

pub fn advice(item: &Item, role: Role, subjects: &[Subject], mode: Mode) -> Option<TokenStream> {
    // Without `repr(C)`, the compiler has already chosen the order.
    let reorder =
        item.options.reorder.as_ref().filter(|_| item.repr.c && !item.fields.is_empty())?;
    let check = |Subject { layout, .. }: &Subject| match (reorder.deny, mode) {
        (Some(deny), _) => denial::error(item, layout, deny, mode),
        (None, Mode::Record { .. }) => {
            spanned_call(reorder.span, reorder.span, "record_advice", None, layout.clone())
        }
        (None, Mode::Build | Mode::Check { .. }) => quote!(()),
    };
    if reorder.deny.is_none() && mode == Mode::Build {
        return Some(warnings(item, role, subjects, reorder));
    }
    let checks = subjects.iter().map(check);
    let level = reorder.deny.is_none().then(|| level_probe(reorder.span, mode));
    Some(quote!(#(const _: () = #checks;)* #level))
}

/// The tool's runs don't warn, yet must know where the warning would fail a build. The real one has
/// the attribute that a `forbid` refuses. The other draws a warning that rustc gives before it
/// evaluates any constant, and whose level says whether warnings are denied.
fn level_probe(at: Span, mode: Mode) -> TokenStream {
    if let Mode::Record { .. } = mode {
        quote_spanned!(at=> #[warn(unknown_lints)] const _: () = { #[allow(layout_report_level)] const _: () = (); };)
    } else {
        quote!(
            #[warn(unused_results)]
            const _: () = ();
        )
    }
}

/// The names get a block of their own, in which they can shadow nothing of the user's.
fn warnings(item: &Item, role: Role, subjects: &[Subject], reorder: &Reorder) -> TokenStream {
    let names: Vec<_> = item.fields.iter().map(name_as_type).collect();
    let mut tree = names.iter().map(|name| quote!(#name)).collect::<Vec<_>>();
    let mut levels = 0;
    while levels == 0 || tree.len() > 1 {
        tree = tree.chunks(FAN_OUT).map(|names| quote!(__layout::Names<#(#names),*>)).collect();
        levels += 1;
    }
    let shown = item.fields.len().min(MAX_NAMES);
    let more = (shown < item.fields.len()).then(|| quote!(__layout::AndMore));
    let mut plans = TokenStream::new();
    let mut statements = TokenStream::new();
    for (index, subject) in subjects.iter().enumerate() {
        let plan = format_ident!("__LAYOUT_PLAN_{index}");
        let layout = &subject.layout;
        let count = number(shown);
        let ty = &subject.ty;
        plans.extend(match role {
            Role::CStruct => quote!(const #plan: __layout::ShortPlan = __layout::brief_plan::<#ty>();),
            _ if levels == 1 => quote!(const #plan: __layout::ShortPlan = __layout::short_plan(#layout);),
            _ => quote!(const #plan: __layout::Plan<[__layout::usize; #count]> = __layout::plan(#layout);),
        });
        let order = (0..shown).map(number).map(|position| {
            if levels == 1 {
                return quote!(__layout::Pick<__LayoutNames, { #plan.order.#position }>);
            }
            // One hexadecimal digit of the field's index for each level of `Names`.
            (0..levels).rev().fold(quote!(__LayoutNames), |names, level| {
                let shift = number(4 * level);
                quote!(__layout::Pick<#names, { #plan.order[#position] >> #shift & 15 }>)
            })
        });
        let arguments = quote!(__layout::Verdict<{ #plan.verdict }>, { #plan.before }, { #plan.after }, (#(#order,)* #more));
        // A lint fires only on tokens with the user's spans.
        let call = quote_spanned!(reorder.span=> __layout::advise::<#arguments>(););
        let note = note(item, subject, reorder);
        statements.extend(quote!(#[warn(unused_results, reason = #note)] #call));
    }
    // The names are structs, since an empty enum would trigger `clippy::empty_enums`.
    quote! {
        #plans
        { #(struct #names {})* type __LayoutNames = #(#tree)*; #statements };
    }
}

fn name_as_type(field: &Field) -> TokenTree {
    let is_taken = field.name.to_lowercase().starts_with("__layout");
    let prefix = if field.is_positional() || is_taken { "_" } else { "" };
    own(&format!("{prefix}{}", field.name), Span::call_site())
}

fn note(item: &Item, Subject { name, .. }: &Subject, reorder: &Reorder) -> String {
    let is_tuple = item.fields[0].is_positional();
    let finding = match reorder.objc {
        Some(_) => {
            "isn't in clang's order for the object. Read `ObjcSize<bytes here, bytes in that order, (the order to write)>`"
        }
        None => "can be smaller. Read `Shrinks<bytes now, bytes after, (the order to write)>`",
    };
    let (fix, positions) = if is_tuple {
        ("", ", the tuple positions")
    } else {
        (", and `cargo layout fix` applies it", "")
    };
    format!(
        "`{name}` {finding}, ignoring any path before a name.\n\
         If the order is cut short, #[reorder(deny)] or `cargo layout check` prints it whole{fix}.\n\
         Reordering changes the C ABI, the drop order{positions}, and any derived ordering, hash or serialised form."
    )
}
