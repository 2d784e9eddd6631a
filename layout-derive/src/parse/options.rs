//! `#[layout(..)]` and `#[reorder(..)]`: which options there are, and where each may stand.

use proc_macro2::{Group, Ident};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Result};

use super::argument::{self, Argument, Usage};
use super::attribute::Named;
use crate::errors::Errors;
use crate::item::{Counterpart, FieldOptions, Figure, Options, Reorder, Rule, StatedRule};
use crate::suggest::suggest;

/// What an attribute is attached to.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Type,
    Field(usize),
    /// A variant or a generic parameter.
    Other,
}

#[derive(Clone, Copy)]
enum OnType {
    NoPadding,
    Figure(Figure),
    SameAs,
    SameCacheLine,
    SeparateCacheLines,
    CacheLine,
    Instances,
    Dump,
    Crate,
}

#[derive(Clone, Copy)]
enum OnField {
    Offset,
    PaddingAfter,
    Opaque,
    SameAs,
}

#[derive(Clone, Copy)]
enum InReorder {
    Deny,
    After,
    MinSavings,
    Objc,
}

const ON_TYPE: &[Usage<OnType>] = &[
    (OnType::NoPadding, "no_padding", "no_padding"),
    (OnType::Figure(Figure::Padding), "padding", "padding = 4"),
    (OnType::Figure(Figure::MaxPadding), "max_padding", "max_padding = 4"),
    (OnType::Figure(Figure::Size), "size", "size = 16"),
    (OnType::Figure(Figure::MaxSize), "max_size", "max_size = 64"),
    (OnType::Figure(Figure::Align), "align", "align = 8"),
    (OnType::SameAs, "same_as", "same_as = Type"),
    (OnType::SameCacheLine, "same_cache_line", "same_cache_line(a, b)"),
    (OnType::SeparateCacheLines, "separate_cache_lines", "separate_cache_lines(a, b)"),
    (OnType::CacheLine, "cache_line", "cache_line = 128"),
    (OnType::Instances, "instances", "instances(Type<u32>)"),
    (OnType::Dump, "dump", "dump"),
    (OnType::Crate, "crate", "crate = path::to::layout_report"),
];
const ON_FIELD: &[Usage<OnField>] = &[
    (OnField::Offset, "offset", "offset = 8"),
    (OnField::PaddingAfter, "padding_after", "padding_after = 3"),
    (OnField::Opaque, "opaque", "opaque"),
    (OnField::SameAs, "same_as", "same_as = other_name"),
];
const IN_REORDER: &[Usage<InReorder>] = &[
    (InReorder::Deny, "deny", "deny"),
    (InReorder::After, "after", "after = field"),
    (InReorder::MinSavings, "min_savings", "min_savings = 8"),
    (InReorder::Objc, "objc", "objc"),
];

/// Reads the attributes of one place.
pub struct Reader<'a> {
    options: &'a mut Options,
    pub field: FieldOptions,
    place: Place,
    /// The options so far that may stand only once.
    given: Vec<&'static str>,
    errors: &'a mut Errors,
}

impl<'a> Reader<'a> {
    pub fn new(options: &'a mut Options, place: Place, errors: &'a mut Errors) -> Reader<'a> {
        Reader { options, field: FieldOptions::default(), place, given: Vec::new(), errors }
    }

    pub fn layout(&mut self, attribute: &Named) {
        let list = attribute.list().filter(|list| !list.stream().is_empty());
        let example = match (self.place, list) {
            (Place::Type, Some(list)) => return self.each(list, ON_TYPE, Reader::on_type),
            (Place::Field(index), Some(list)) => {
                return self.each(list, ON_FIELD, |reader, option, argument| {
                    reader.on_field(index, option, argument)
                });
            }
            (Place::Type, None) => ON_TYPE[0].2,
            (Place::Field(_), None) => ON_FIELD[0].2,
            (Place::Other, _) => {
                let message = "#[layout(..)] goes on the type or on a field; move it there";
                return self.errors.at(attribute.name.span(), message);
            }
        };
        let message = format!("expected options in parentheses, such as #[layout({example})]");
        self.errors.at(attribute.name.span(), message);
    }

    pub fn reorder(&mut self, attribute: &Named) {
        let span = attribute.name.span();
        if self.place != Place::Type {
            let message = "#[reorder] goes on the struct; to keep a field in place, write #[reorder(after = field)] there";
            return self.errors.at(span, message);
        }
        self.options.reorder.get_or_insert(Reorder {
            span,
            deny: None,
            objc: None,
            after: None,
            min_savings: None,
        });
        match (attribute.list(), attribute.rest.first()) {
            (Some(list), _) => self.each(list, IN_REORDER, Reader::in_reorder),
            (None, Some(stray)) => {
                let message =
                    "expected #[reorder], or options in parentheses, such as #[reorder(deny)]";
                self.errors.at(stray.span(), message);
            }
            (None, None) => {}
        }
    }

    fn each<T: Copy>(
        &mut self,
        list: &Group,
        known: &[Usage<T>],
        add: impl Fn(&mut Self, T, &mut Argument) -> Result<()>,
    ) {
        let mut errors = std::mem::take(self.errors);
        let options = |input: ParseStream| {
            argument::each(input, known, unknown_option, &mut errors, |option, argument| {
                add(self, option, argument)
            });
            Ok(())
        };
        let outcome = options.parse2(list.stream());
        *self.errors = errors;
        outcome.unwrap_or_else(|error| self.errors.push(error));
    }

    fn state(&mut self, rule: Rule, argument: &Argument) {
        self.options.rules.push(StatedRule {
            rule,
            name: argument.name,
            spans: (argument.span, argument.end),
        });
    }

    fn on_type(&mut self, option: OnType, argument: &mut Argument) -> Result<()> {
        match option {
            OnType::SameAs
            | OnType::SameCacheLine
            | OnType::SeparateCacheLines
            | OnType::Instances => {}
            OnType::NoPadding
            | OnType::Figure(_)
            | OnType::CacheLine
            | OnType::Dump
            | OnType::Crate => argument.once(&mut self.given)?,
        }
        let options = &mut *self.options;
        let rule = match option {
            OnType::NoPadding => argument.flag().map(|()| Rule::NoPadding)?,
            OnType::Figure(figure) => Rule::Figure(figure, argument.number()?),
            OnType::CacheLine => Rule::CacheLine(argument.number()?),
            OnType::SameAs => {
                options.mirrors = true;
                argument.open_type().map(|(other, open)| Rule::SameAs { other, open })?
            }
            OnType::SameCacheLine => Rule::SameCacheLine(argument.fields()?),
            OnType::SeparateCacheLines => argument
                .fields_or_arrays()
                .map(|(fields, arrays)| Rule::SeparateCacheLines { fields, arrays })?,
            OnType::Instances => {
                options.instances_span.get_or_insert(argument.span);
                return argument.types().map(|types| options.instances.extend(types));
            }
            OnType::Dump => return argument.flag().map(|()| options.dump = true),
            OnType::Crate => return argument.path().map(|path| options.crate_path = Some(path)),
        };
        self.state(rule, argument);
        Ok(())
    }

    fn on_field(&mut self, index: usize, option: OnField, argument: &mut Argument) -> Result<()> {
        argument.once(&mut self.given)?;
        match option {
            OnField::Offset => self.state(Rule::Offset(index, argument.number()?), argument),
            OnField::PaddingAfter => {
                self.state(Rule::PaddingAfter(index, argument.number()?), argument)
            }
            OnField::Opaque => self.field.opaque = argument.flag().map(|()| true)?,
            OnField::SameAs => {
                self.field.counterpart = match argument.field()? {
                    field if field.name == "_" => Counterpart::None(field.span),
                    field => Counterpart::Renamed(field),
                }
            }
        }
        Ok(())
    }

    fn in_reorder(&mut self, option: InReorder, argument: &mut Argument) -> Result<()> {
        argument.once(&mut self.given)?;
        let Some(reorder) = &mut self.options.reorder else { return Ok(()) };
        match option {
            InReorder::Deny => reorder.deny = argument.flag().map(|()| Some(argument.span))?,
            InReorder::Objc => reorder.objc = argument.flag().map(|()| Some(argument.span))?,
            InReorder::After => reorder.after = Some(argument.field()?),
            InReorder::MinSavings => {
                reorder.min_savings = Some((argument.span, argument.number()?))
            }
        }
        Ok(())
    }
}

fn unknown_option(name: &Ident, known: &[&str]) -> Error {
    fn usage<T>(options: &[Usage<T>], name: &Ident) -> Option<&'static str> {
        options.iter().find(|(_, option, _)| name == option).map(|(_, _, usage)| *usage)
    }
    let homes = [
        (usage(ON_TYPE, name), "layout", "the type"),
        (usage(ON_FIELD, name), "layout", "a field"),
        (usage(IN_REORDER, name), "reorder", "the struct"),
    ];
    let elsewhere = homes.into_iter().find_map(|(usage, attribute, target)| {
        Some(format!("`{name}` doesn't go here; write #[{attribute}({})] on {target}", usage?))
    });
    let message = elsewhere.unwrap_or_else(|| match name == "reorder" {
        true => "`reorder` is an attribute of its own; write #[reorder] on the struct".to_owned(),
        false => format!(
            "unknown option `{name}`; {}",
            suggest(&name.to_string(), known.iter().copied())
        ),
    });
    Error::new(name.span(), message)
}
