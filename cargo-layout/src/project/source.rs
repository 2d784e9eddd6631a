//! Finding things in a user's source file.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use proc_macro2::{LexError, LineColumn, Span, TokenStream};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use crate::files::read_for_diagnostic;
use crate::model::Span as Place;

/// Any other attribute of a type may be a macro.
pub const INERT_ATTRIBUTES: [&str; 17] = [
    "allow",
    "cfg",
    "clippy",
    "deny",
    "deprecated",
    "derive",
    "diagnostic",
    "doc",
    "expect",
    "forbid",
    "layout",
    "must_use",
    "non_exhaustive",
    "reorder",
    "repr",
    "rustfmt",
    "warn",
];

/// Tokenizes the `text` of a Rust file, which may start with a byte-order mark and a shebang.
pub fn tokenize(text: &str) -> Result<TokenStream, LexError> {
    let text = text.trim_start_matches('\u{feff}');
    let is_shebang =
        text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
    if is_shebang { text.trim_start_matches(|character| character != '\n') } else { text }.parse()
}

pub struct SourceFile {
    syntax: syn::File,
    /// The bytes of the byte-order mark and the shebang, which spans don't count.
    skipped: usize,
}

impl SourceFile {
    pub fn parse(text: &str) -> syn::Result<SourceFile> {
        let body = text.trim_start_matches('\u{feff}');
        let syntax = syn::parse_file(body)?;
        Ok(SourceFile {
            skipped: text.len() - body.len() + syntax.shebang.as_ref().map_or(0, String::len),
            syntax,
        })
    }

    pub fn bytes(&self, span: Span) -> Range<usize> {
        let range = span.byte_range();
        range.start + self.skipped..range.end + self.skipped
    }

    pub fn outline(&self) -> Outline<'_> {
        let mut outline = Outline::default();
        outline.visit_file(&self.syntax);
        outline
    }
}

#[derive(Default)]
pub struct Outline<'a> {
    /// In the order in which they open.
    scopes: Vec<Scope>,
    /// In source order.
    structs: Vec<&'a syn::ItemStruct>,
    /// Where each type's name starts, and its fields or, for an enum, its variants.
    members: MembersByType,
}

struct Scope {
    name: String,
    range: Range<LineColumn>,
    outer: Option<usize>,
}

type MembersByType = HashMap<LineColumn, Vec<(String, Span)>>;

/// Where types' fields and variants are written. Each file is parsed once.
pub struct Members<'a> {
    root: &'a Path,
    files: HashMap<PathBuf, MembersByType>,
}

impl<'a> Members<'a> {
    pub fn new(root: &'a Path) -> Members<'a> {
        Members { root, files: HashMap::new() }
    }

    /// A field or an enum's variant of the type whose name is here.
    pub fn span_of(&mut self, place: &Place, name: &str) -> Option<Place> {
        let members = self.files.entry(place.file.clone()).or_insert_with(|| {
            let text = read_for_diagnostic(&self.root.join(&place.file));
            SourceFile::parse(&text).map(|source| source.outline().members).unwrap_or_default()
        });
        let (_, span) = members.get(&position(place))?.iter().find(|(member, _)| member == name)?;
        Some(Place::of(place.file.clone(), *span))
    }
}

fn position(place: &Place) -> LineColumn {
    LineColumn { line: place.start.line, column: place.start.column - 1 }
}

impl<'a> Outline<'a> {
    /// The names of the functions and impls round a place, which `module_path!` leaves out.
    pub fn scopes_at(&self, place: &Place) -> Vec<String> {
        let innermost = self.scope_round(position(place));
        let round = std::iter::successors(innermost, |&index| self.scopes[index].outer);
        let mut names: Vec<_> = round.map(|index| self.scopes[index].name.clone()).collect();
        names.reverse();
        names
    }

    fn scope_round(&self, at: LineColumn) -> Option<usize> {
        let last_opened =
            self.scopes.partition_point(|scope| scope.range.start <= at).checked_sub(1);
        let mut outwards = std::iter::successors(last_opened, |&index| self.scopes[index].outer);
        outwards.find(|&index| self.scopes[index].range.contains(&at))
    }

    /// The struct whose name is here, unless a macro makes it.
    pub fn struct_at(&self, place: &Place) -> Option<&'a syn::ItemStruct> {
        let found =
            self.structs.binary_search_by_key(&position(place), |item| item.ident.span().start());
        found.ok().map(|index| self.structs[index])
    }

    fn add_fields<'f>(&mut self, name: &syn::Ident, fields: impl Iterator<Item = &'f syn::Field>) {
        let member = |(index, field): (usize, &syn::Field)| match &field.ident {
            Some(name) => {
                (name.to_string(), name.span().join(field.ty.span()).unwrap_or(name.span()))
            }
            None => (index.to_string(), field.ty.span()),
        };
        self.members.insert(name.span().start(), fields.enumerate().map(member).collect());
    }

    fn open(&mut self, name: &syn::Ident, braces: &syn::token::Brace) {
        let span = braces.span.span();
        let outer = self.scope_round(span.start());
        self.scopes.push(Scope { name: name.to_string(), range: span.start()..span.end(), outer });
    }
}

impl<'a> Visit<'a> for Outline<'a> {
    fn visit_item_struct(&mut self, item: &'a syn::ItemStruct) {
        self.structs.push(item);
        self.add_fields(&item.ident, item.fields.iter());
        visit::visit_item_struct(self, item);
    }

    fn visit_item_union(&mut self, item: &'a syn::ItemUnion) {
        self.add_fields(&item.ident, item.fields.named.iter());
    }

    fn visit_item_enum(&mut self, item: &'a syn::ItemEnum) {
        let variants =
            item.variants.iter().map(|variant| (variant.ident.to_string(), variant.ident.span()));
        self.members.insert(item.ident.span().start(), variants.collect());
    }

    fn visit_item_fn(&mut self, item: &'a syn::ItemFn) {
        self.open(&item.sig.ident, &item.block.brace_token);
        visit::visit_item_fn(self, item);
    }

    fn visit_item_impl(&mut self, item: &'a syn::ItemImpl) {
        if let syn::Type::Path(ty) = &*item.self_ty
            && let Some(last) = ty.path.segments.last()
        {
            self.open(&last.ident, &item.brace_token);
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_impl_item_fn(&mut self, item: &'a syn::ImplItemFn) {
        self.open(&item.sig.ident, &item.block.brace_token);
        visit::visit_impl_item_fn(self, item);
    }
}
