//! An item's attributes, once `cfg_attr` is decided.

use layout_core::Repr;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, LitInt, LitStr, Meta, MetaNameValue, Token};

use super::cfg::Cfg;
use super::index::WrittenRepr;
use crate::facts::doc_comment::first_paragraph;
use crate::model::ReprName;
use crate::project::INERT_ATTRIBUTES;

/// Besides those of a struct, the attributes that give no type a `repr`.
const HARMLESS: [&str; 12] = [
    "automatically_derived",
    "cold",
    "error",
    "inline",
    "macro_export",
    "macro_use",
    "no_mangle",
    "path",
    "serde",
    "test",
    "track_caller",
    "unsafe",
];
/// The common derives that generate no public type.
const IMPL_ONLY_DERIVES: [&str; 12] = [
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Deserialize",
    "Eq",
    "Hash",
    "LayoutReport",
    "Ord",
    "PartialEq",
    "PartialOrd",
    "Serialize",
];

pub struct Attributes {
    applied: Vec<Meta>,
    /// Whether a `cfg_attr` couldn't be decided.
    has_unknown: bool,
    /// Whether a `cfg` couldn't be decided.
    has_undecided_cfg: bool,
}

impl Attributes {
    /// `None` if a `cfg` removes the item. One that can't be decided leaves it, so that a namesake
    /// isn't taken for it.
    pub fn of(written: &[Attribute], cfg: &Cfg) -> Option<Attributes> {
        let mut attributes =
            Attributes { applied: Vec::new(), has_unknown: false, has_undecided_cfg: false };
        written.iter().try_for_each(|attribute| attributes.add(attribute.meta.clone(), cfg))?;
        Some(attributes)
    }

    fn add(&mut self, meta: Meta, cfg: &Cfg) -> Option<()> {
        let conditional = |input: ParseStream<'_>| {
            let holds = cfg.holds_alone(input)?;
            let inner = Punctuated::<Meta, Token![,]>::parse_terminated(input)?;
            Ok(if holds { inner } else { Punctuated::new() })
        };
        match meta {
            Meta::List(list) if list.path.is_ident("cfg") => {
                let holds = list.parse_args_with(|input: ParseStream<'_>| cfg.holds_alone(input));
                self.has_undecided_cfg |= holds.is_err();
                return holds.unwrap_or(true).then_some(());
            }
            Meta::List(list) if list.path.is_ident("cfg_attr") => {
                match list.parse_args_with(conditional) {
                    Ok(inner) => inner.into_iter().try_for_each(|meta| self.add(meta, cfg))?,
                    Err(_) => self.has_unknown = true,
                }
            }
            meta => self.applied.push(meta),
        }
        Some(())
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Meta> {
        self.applied.iter().filter(move |meta| meta.path().is_ident(name))
    }

    fn texts(&self, name: &str) -> impl Iterator<Item = String> {
        self.named(name).filter_map(|meta| match &meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        })
    }

    pub fn doc(&self) -> String {
        first_paragraph(self.texts("doc").collect::<Vec<_>>().join("\n").lines())
    }

    /// The names in `#[doc(alias = "..")]` and `#[doc(alias(".."))]`.
    pub fn aliases(&self) -> Vec<String> {
        let options = self.named("doc").filter_map(|doc| {
            doc.require_list()
                .ok()?
                .parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
                .ok()
        });
        let names = |option: Meta| match option {
            Meta::NameValue(MetaNameValue {
                value: Expr::Lit(ExprLit { lit: Lit::Str(name), .. }),
                ..
            }) => Some(Punctuated::from_iter([name])),
            Meta::List(list) => {
                list.parse_args_with(Punctuated::<LitStr, Token![,]>::parse_terminated).ok()
            }
            _ => None,
        };
        let aliases = options.flatten().filter(|option| option.path().is_ident("alias"));
        aliases.filter_map(names).flatten().map(|name| name.value()).collect()
    }

    pub fn path(&self) -> Option<String> {
        self.texts("path").next()
    }

    /// Whether one of them may be a macro, which could rewrite the item.
    pub fn may_rewrite(&self) -> bool {
        let is_harmless = |meta: &Meta| {
            let first = &meta.path().segments[0].ident;
            INERT_ATTRIBUTES.iter().chain(&HARMLESS).any(|name| first == name)
        };
        self.has_unknown || !self.applied.iter().all(is_harmless)
    }

    pub fn has_undecided_cfg(&self) -> bool {
        self.has_undecided_cfg || self.has_unknown
    }

    /// Whether the compiler may drop or rewrite the item, although no `cfg` is known to remove it.
    pub fn may_remove(&self) -> bool {
        self.has_undecided_cfg || self.may_rewrite() || self.named("test").next().is_some()
    }

    /// Whether an attribute or a derive may be a macro that generates other items.
    pub fn may_generate_items(&self) -> bool {
        let is_known = |path: &syn::Path| {
            path.segments
                .last()
                .is_some_and(|last| IMPL_ONLY_DERIVES.iter().any(|name| last.ident == name))
        };
        self.may_rewrite() || !self.list_derives().all(|path| is_known(&path))
    }

    pub fn derives_copy(&self) -> bool {
        self.list_derives().any(|path| path.is_ident("Copy"))
    }

    fn list_derives(&self) -> impl Iterator<Item = syn::Path> {
        let derives = |meta: &Meta| {
            meta.require_list()
                .ok()?
                .parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated)
                .ok()
        };
        self.named("derive").filter_map(derives).flatten()
    }

    pub fn has_repr(&self) -> bool {
        self.named("repr").next().is_some()
    }

    /// `None` if it can't be read, as with `repr(simd)`.
    pub fn repr(&self) -> Option<WrittenRepr> {
        let mut written = WrittenRepr {
            repr: ReprName(Repr::Rust),
            integer: String::new(),
            align: None,
            pack: None,
        };
        for attribute in self.named("repr") {
            let list = attribute.require_list().ok()?;
            let hints = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
            hints.ok()?.iter().try_for_each(|hint| add_hint(&mut written, hint))?;
        }
        if written.repr.0 == Repr::Rust && !written.integer.is_empty() {
            written.repr.0 = Repr::Primitive;
        }
        Some(written)
    }
}

fn add_hint(written: &mut WrittenRepr, hint: &Meta) -> Option<()> {
    let number = || hint.require_list().ok()?.parse_args::<LitInt>().ok()?.base10_parse().ok();
    match &*hint.path().get_ident()?.to_string() {
        "Rust" => {}
        "C" => written.repr.0 = Repr::C,
        "transparent" => written.repr.0 = Repr::Transparent,
        "align" => written.align = written.align.max(Some(number()?)),
        "packed" => written.pack = Some(number().unwrap_or(1)),
        integer if integer.starts_with(['i', 'u']) => written.integer = integer.to_owned(),
        _ => return None,
    }
    Some(())
}
