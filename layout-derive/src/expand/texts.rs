//! What the source alone says of a type, which goes to `cargo layout` past the compiler.

use proc_macro2::Group;

use super::description::labels;
use super::subject::Subject;
use crate::item::{Figure, Item, ParamKind, Rule, StatedRule};
use crate::{label, parse};

/// One line for each layout. Its parts follow tabs: the id, the
/// name, the labels, whether it has `#[reorder]`, three lists, and the doc comments of the type, each
/// field and each variant. Vertical tabs part the items of a list, and the lines of a comment.
pub fn print(item: &Item, subjects: &[Subject], first_id: u64) {
    let aliases = list(item.attributes.iter().flat_map(parse::aliases));
    let params = item.generics.params.iter().filter(|param| param.kind != ParamKind::Lifetime);
    let params = list(params.map(|param| param.name.to_string()));
    let pins = list(item.options.rules.iter().filter_map(pin));
    let fields = item.fields.iter().map(|field| &field.attributes);
    let variants = item.variants.iter().map(|variant| &variant.attributes);
    let documented = [&item.attributes].into_iter().chain(fields).chain(variants);
    let docs: Vec<_> = documented.map(|attributes| escaped_doc(attributes)).collect();
    let has_reorder = item.options.reorder.is_some().to_string();
    let texts = [labels(item), has_reorder, aliases, params, pins, docs.join("\t")].join("\t");
    let line = |(Subject { name, .. }, id): (&Subject, u64)| {
        format!("layout-report:texts\t{id}\t{name}\t{texts}\n")
    };
    let lines: String = subjects.iter().zip(first_id..).map(line).collect();
    eprint!("{lines}");
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.map(|item| item.replace(char::is_control, " ") + "\x0b").collect()
}

/// A doc comment on one line, with a vertical tab for each line break.
fn escaped_doc(attributes: &[Group]) -> String {
    let text = attributes.iter().filter_map(parse::doc_text).collect::<Vec<_>>().join("\n");
    text.replace(|c: char| c.is_control() && c != '\n', " ").replace('\n', "\x0b")
}

/// A rule as written, if a smaller order would break it.
fn pin(stated: &StatedRule) -> Option<String> {
    match &stated.rule {
        Rule::Figure(Figure::Size | Figure::Padding, value) | Rule::SameAs { other: value, .. } => {
            Some(format!("{} = {}", stated.name, label::of(value)))
        }
        Rule::Figure(Figure::MaxSize | Figure::MaxPadding | Figure::Align, _)
        | Rule::NoPadding
        | Rule::CacheLine(_)
        | Rule::SameCacheLine(_)
        | Rule::SeparateCacheLines { .. }
        | Rule::Offset(..)
        | Rule::PaddingAfter(..) => None,
    }
}
