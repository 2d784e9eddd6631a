//! What the macros were given.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};

use crate::tokens::{Tokens, mentions};

/// The type that the derive was put on.
pub struct Item {
    pub name: Ident,
    pub kind: Kind,
    pub repr: Repr,
    pub generics: Generics,
    pub attributes: Vec<Group>,
    /// All fields in declared order, over all variants in an enum.
    pub fields: Vec<Field>,
    pub variants: Vec<Variant>,
    pub options: Options,
    /// The arguments of the user's `allow` and `expect`, which repeated field types need too.
    pub allowed_lints: Vec<Group>,
    /// Whether the type, or a field that `offset_of!` names, is `#[deprecated]`.
    pub deprecated: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Struct,
    Union,
    Enum,
}

#[derive(Default)]
pub struct Repr {
    pub c: bool,
    pub transparent: bool,
    pub integer: Option<Ident>,
    pub pack: Option<TokenStream>,
    /// The largest counts.
    pub aligns: Vec<TokenStream>,
}

#[derive(Default)]
pub struct Generics {
    pub params: Vec<Param>,
    /// What follows `where`.
    pub predicates: Tokens,
}

pub struct Param {
    pub kind: ParamKind,
    pub name: Ident,
    /// With its bounds, without its default.
    pub declaration: Tokens,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ParamKind {
    Lifetime,
    Type,
    Const,
}

pub struct Variant {
    pub name: Ident,
    pub attributes: Vec<Group>,
    pub fields: std::ops::Range<usize>,
    pub discriminant: Option<Tokens>,
}

pub struct Field {
    /// As written, or the position in a tuple.
    pub name: String,
    pub span: Span,
    pub attributes: Vec<Group>,
    pub visibility: Tokens,
    pub ty: Tokens,
    /// The same as text, for a type that is one word or an array of one.
    pub ty_text: Option<String>,
    pub spelling: Spelling,
    /// The first function pointer that is written in the type.
    pub function: Option<Tokens>,
    pub options: FieldOptions,
}

/// What a field's type looks like. A wrong guess costs a little time, a tidy error or the sight of
/// the type's inside, and never makes a rule pass.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// A primitive number, or an array of them.
    Number,
    /// A pointer or a marker, which holds none of its arguments by value.
    Indirect,
    /// `[T]` or `str`.
    Slice,
    TraitObject,
    Sized,
    /// A name that might stand for an unsized type, such as `Path`.
    Doubtful,
}

#[derive(Default)]
pub struct Options {
    pub rules: Vec<StatedRule>,
    /// Where `instances` is written, even wrongly.
    pub instances_span: Option<Span>,
    pub instances: Vec<Tokens>,
    /// Whether `same_as` is written, even wrongly.
    pub mirrors: bool,
    pub dump: bool,
    pub crate_path: Option<Tokens>,
    pub reorder: Option<Reorder>,
}

#[derive(Default)]
pub struct FieldOptions {
    pub opaque: bool,
    pub counterpart: Counterpart,
}

/// What a field stands for in the type that `same_as` names.
#[derive(Default)]
pub enum Counterpart {
    #[default]
    Namesake,
    Renamed(FieldName),
    None(Span),
}

pub struct StatedRule {
    pub rule: Rule,
    pub name: &'static str,
    /// The first and last tokens of the option.
    pub spans: (Span, Span),
}

pub enum Rule {
    NoPadding,
    Figure(Figure, Tokens),
    CacheLine(Tokens),
    SameCacheLine(Vec<FieldName>),
    SeparateCacheLines {
        fields: Vec<FieldName>,
        arrays: Vec<usize>,
    },
    /// `open` stands for `{ .. }`.
    SameAs {
        other: Tokens,
        open: bool,
    },
    Offset(usize, Tokens),
    PaddingAfter(usize, Tokens),
}

/// A number of the whole type that a rule bounds.
#[derive(Clone, Copy)]
pub enum Figure {
    Padding,
    MaxPadding,
    Size,
    MaxSize,
    Align,
}

pub struct Reorder {
    pub span: Span,
    pub deny: Option<Span>,
    pub objc: Option<Span>,
    pub after: Option<FieldName>,
    pub min_savings: Option<(Span, Tokens)>,
}

/// A field that an option refers to.
pub struct FieldName {
    pub name: String,
    pub span: Span,
}

/// The input of `assert_layout!`.
pub struct Assertion {
    pub library: TokenTree,
    pub target: Target,
    /// The last name in the type's or function's path.
    pub short_name: String,
    pub bounds: Vec<(Figure, Tokens, (Span, Span))>,
}

pub enum Target {
    Type(Tokens),
    /// An argument is `None` where it is written `_`.
    Future {
        function: Tokens,
        arguments: Vec<Option<Tokens>>,
        parentheses: Span,
    },
}

impl Repr {
    /// Whether an enum with this repr has a tag and offsets that the language defines.
    pub fn defines_tag(&self) -> bool {
        self.c || self.integer.is_some()
    }
}

impl Item {
    /// Whether the layout depends on arguments. It never depends on a lifetime.
    pub fn is_generic(&self) -> bool {
        self.generics.params.iter().any(|param| param.kind != ParamKind::Lifetime)
    }

    /// Whether these tokens name `Self` or a parameter, which only an impl can.
    pub fn may_need_impl(&self, tokens: &[TokenTree]) -> bool {
        mentions(tokens, &|ident| {
            ident == "Self" || self.generics.params.iter().any(|param| param.name == *ident)
        })
    }

    /// `r#id` and `id` are the same name.
    pub fn field_index(&self, name: &str) -> Option<usize> {
        let name = name.trim_start_matches("r#");
        self.fields.iter().position(|field| field.name.trim_start_matches("r#") == name)
    }

    /// A struct's last field, which alone may be unsized, if it is spelled this way.
    pub fn last_field(&self, spelling: Spelling) -> Option<&Field> {
        match self.fields.last() {
            Some(last) if self.kind == Kind::Struct && last.spelling == spelling => Some(last),
            _ => None,
        }
    }

    /// The last field, if it is written as a slice or `str`.
    pub fn slice_tail(&self) -> Option<&Field> {
        self.last_field(Spelling::Slice)
    }

    /// The fields but for a trailing slice.
    pub fn sized_fields(&self) -> &[Field] {
        &self.fields[..self.fields.len() - usize::from(self.slice_tail().is_some())]
    }

    /// How many leading fields the attributes keep in place.
    pub fn fixed_fields(&self) -> usize {
        let reorder = self.options.reorder.as_ref();
        let after = reorder.and_then(|reorder| self.field_index(&reorder.after.as_ref()?.name));
        if reorder.is_some_and(|reorder| reorder.objc.is_some()) {
            // Clang's order is a fact, which a pinned offset can't change.
            return after.unwrap_or(0) + 1;
        }
        let pinned = self.options.rules.iter().filter_map(|stated| {
            if let Rule::Offset(index, _) = stated.rule { Some(index) } else { None }
        });
        pinned.chain(after).max().map_or(0, |last| last + 1)
    }

    /// The type parameters that these fields may hold by value.
    pub fn held_params(&self, counts: impl Fn(&Field) -> bool) -> impl Iterator<Item = &Ident> {
        let types = self.generics.params.iter().filter(|param| param.kind == ParamKind::Type);
        types.map(|param| &param.name).filter(move |&name| {
            let holds = |field: &Field| {
                field.spelling != Spelling::Indirect && mentions(&field.ty, &|ident| ident == name)
            };
            self.fields.iter().any(|field| counts(field) && holds(field))
        })
    }
}

impl Field {
    pub fn is_positional(&self) -> bool {
        self.name.starts_with(|first: char| first.is_ascii_digit())
    }

    /// The name of the field that this one mirrors, and where that is written.
    pub fn counterpart(&self) -> Option<(&str, Span)> {
        match &self.options.counterpart {
            Counterpart::Namesake => Some((&self.name, self.span)),
            Counterpart::Renamed(FieldName { name, span }) => Some((name, *span)),
            Counterpart::None(_) => None,
        }
    }
}
