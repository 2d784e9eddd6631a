//! The whole of the derive's expansion.

use proc_macro2::TokenStream;
use quote::quote;

use super::description::{self, Role};
use super::mode::Mode;
use super::syntax::{impl_header, lex};
use super::{check, dump, probes, record, reorder, rules, subject, texts};
use crate::item::{Item, Rule};

pub fn item(item: &Item) -> TokenStream {
    let mode = Mode::from_environment();
    let first_id = mode.first_id(&item.name);
    let role = Role::of(item, first_id);
    let mut body = description::impls(item, role, first_id);
    body.extend(item.options.dump.then(|| dump::impls(item)));
    match first_id {
        None => add_checks(item, role, &mut body),
        Some(first_id) => add_records(item, role, mode, first_id, &mut body),
    }
    // The widest types' records take more steps than rustc allows unasked.
    wrap(item, mode.is_collected().then(|| quote!(#[allow(long_running_const_eval)])), body)
}

/// In a build. A constant costs a tenth of the derive, so the one round it all has the check of the
/// description and the first rule.
fn add_checks(item: &Item, role: Role, body: &mut TokenStream) {
    let options = &item.options;
    if options.rules.is_empty() && options.reorder.is_none() {
        body.extend(subject::check_instances(item));
        return body.extend(check::of_description(item, role));
    }
    let subjects = subject::all(item, None, body);
    let mut rules = rules::checks(item, &subjects, Mode::Build, body).into_iter();
    let first_rule = rules.next();
    body.extend(quote!(#(const _: () = #rules;)*));
    body.extend(reorder::advice(item, role, &subjects, Mode::Build));
    body.extend([match (role, options.rules.first()) {
        (Role::CStruct, Some(first)) if matches!(first.rule, Rule::NoPadding) => {
            check::with_no_padding(item, first.spans)
        }
        _ => {
            let statements = check::of_description(item, role).into_iter().chain(first_rule);
            quote!(#(#statements);*)
        }
    }]);
}

/// In either of `cargo layout`'s runs.
fn add_records(item: &Item, role: Role, mode: Mode, first_id: u64, body: &mut TokenStream) {
    let is_recording = matches!(mode, Mode::Record { .. });
    body.extend(mode.announce(item.options.instances.len().max(1)));
    let subjects = subject::all(item, Some(first_id), body);
    let rules = rules::checks(item, &subjects, mode, body);
    body.extend(quote!(#(const _: () = #rules;)*));
    body.extend(reorder::advice(item, role, &subjects, mode));
    if is_recording {
        texts::print(item, &subjects, first_id);
        body.extend(record::field_types(item, first_id));
    }
    if item.is_generic() {
        let records = subjects.iter().map(|subject| record::of_layout(item, &subject.layout, mode));
        body.extend([quote!(#(const _: () = { #records };)*)]);
        body.extend((is_recording && subjects.is_empty()).then(|| record::of_generic(item)));
    } else if role != Role::CStruct {
        body.extend(subjects.iter().map(|subject| record::of_layout(item, &subject.layout, mode)));
    } else if is_recording {
        body.extend([record::of_brief(item)]);
    }
    body.extend((!is_recording).then(|| check::of_description(item, role)).flatten());
}

/// An impl whose constant is the errors. Uses of it then stay quiet instead of adding their own.
pub fn placeholder(item: &Item, errors: syn::Error) -> TokenStream {
    let errors = errors.into_iter().map(syn::Error::into_compile_error);
    let header = impl_header(item, quote!(__layout::Described), None);
    let full = quote!(const FULL: __layout::Option<__layout::Layout> = (#(#errors,)*).0;);
    wrap(item, None, quote!(#header { type Role = __layout::Other; #full }))
}

fn wrap(item: &Item, attribute: Option<TokenStream>, body: TokenStream) -> TokenStream {
    let mut items = match &item.options.crate_path {
        Some(path) => quote!(use #(#path)*::__private as __layout;),
        None => lex("use ::layout_report::__private as __layout;"),
    };
    items.extend((!probes::has_only_numbers(item)).then(|| lex("use __layout::Fallback as _;")));
    items.extend([body]);
    // A blanket `allow` would be an error under a user's `forbid`.
    let allowed = &item.allowed_lints;
    let deprecated = item.deprecated.then(|| quote!(#[allow(deprecated)]));
    quote!(#(#[allow #allowed])* #deprecated #attribute const _: () = { #items };)
}
