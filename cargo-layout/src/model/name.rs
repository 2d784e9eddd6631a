//! A type's name, parsed once.

use std::borrow::Cow;
use std::fmt;

/// The crates of the standard library.
const STANDARD: [&str; 3] = ["core", "alloc", "std"];
/// Their modules that have types. A user's own `core` or `alloc` is known by having none of these.
const STANDARD_MODULES: &str = "alloc any arch array ascii borrow boxed cell char cmp collections \
    convert error ffi fmt future hash iter marker mem net num ops option panic pin ptr range rc \
    result slice str string sync task time vec";

#[derive(Clone, Debug, PartialEq)]
pub struct TypeName {
    full: String,
    short: String,
    /// Where in `full` the first list of arguments starts, or its length.
    arguments: usize,
    /// The crate that defines it, if the path starts with another, as in an impl for a foreign type.
    other_crate: Option<Box<str>>,
}

impl TypeName {
    /// Stands for the tag of a C type that has none.
    pub const NO_TAG: &str = "{..}";

    /// From a path as rustc writes it, in which each argument has its whole path too.
    pub fn parse(full: String) -> TypeName {
        TypeName::new(shortened(&full), full)
    }

    pub fn new(short: String, full: String) -> TypeName {
        TypeName { arguments: full.find('<').unwrap_or(full.len()), full, short, other_crate: None }
    }

    /// Of a type whose module is unknown, or that has none.
    pub fn unscoped(name: String) -> TypeName {
        TypeName::new(name.clone(), name)
    }

    pub fn defined_in(self, krate: &str) -> TypeName {
        TypeName { other_crate: (krate != self.krate()).then(|| krate.into()), ..self }
    }

    /// With its module, where that is known, and with any arguments.
    pub fn full(&self) -> &str {
        &self.full
    }

    /// Without modules.
    pub fn short(&self) -> &str {
        &self.short
    }

    /// Without modules or arguments.
    pub fn bare(&self) -> &str {
        self.short.split('<').next().unwrap_or_default().trim_start_matches("r#")
    }

    pub fn without_arguments(&self) -> &str {
        &self.full[..self.arguments]
    }

    /// Whether its path, less any arguments, ends in these whole segments.
    pub fn ends_in(&self, end: &str) -> bool {
        let before = self.without_arguments().strip_suffix(end);
        before.is_some_and(|module| module.is_empty() || module.ends_with("::"))
    }

    pub fn has_arguments(&self) -> bool {
        self.short.contains('<')
    }

    /// The parts of the path that the user named, which closures and blocks aren't.
    pub fn named_segments(&self) -> impl Iterator<Item = &str> {
        let segments =
            self.without_arguments().split("::").filter(|segment| !segment.starts_with('{'));
        segments.map(|segment| segment.trim_start_matches("r#"))
    }

    pub fn last_named(&self) -> &str {
        self.named_segments().last().unwrap_or(&self.full)
    }

    /// How many closures and blocks its path ends in.
    pub fn unnamed_segments(&self) -> usize {
        self.without_arguments().rsplit("::").take_while(|segment| segment.starts_with('{')).count()
    }

    /// How many last segments of two paths are the same.
    pub fn shared_end(path: &str, other: &str) -> usize {
        path.rsplit("::")
            .zip(other.rsplit("::"))
            .take_while(|(ours, theirs)| ours == theirs)
            .count()
    }

    /// The path of what it lies in.
    pub fn module(&self) -> &str {
        self.without_arguments().rsplit_once("::").map_or("", |(module, _)| module)
    }

    /// The last segments of its path and of each path in its arguments, with a future spelled so that
    /// a shell takes it as one word.
    pub fn concise(&self, segments: usize, in_arguments: usize) -> String {
        if !self.full.starts_with(is_in_word) {
            return with_last_segments(&self.full, in_arguments);
        }
        let (path, arguments) = self.full.split_at(self.arguments);
        let concise =
            last_segments(path, segments).to_owned() + &with_last_segments(arguments, in_arguments);
        match concise.contains("{async") {
            true => concise.replace("::{async fn}", "").replace("{async block#", "{async#"),
            false => concise,
        }
    }

    /// Whether it is the `Result<!, E>` that `?` makes for each error type. Binaries from before
    /// Rust 1.100 have `Infallible` for `!`.
    pub fn is_residual(&self) -> bool {
        ["Result<!,", "Result<Infallible,"].iter().any(|prefix| self.short.starts_with(prefix))
    }

    /// The crate that defines it.
    pub fn krate(&self) -> &str {
        self.other_crate.as_deref().or_else(|| self.full.split("::").next()).unwrap_or_default()
    }

    pub fn is_standard(&self) -> bool {
        STANDARD.contains(&self.krate())
    }

    /// Whether it or one of its arguments is of this crate.
    pub fn mentions_crate(&self, name: &str) -> bool {
        let starts_path =
            |at: usize| !self.full[..at].ends_with(|c: char| is_in_word(c) || c == ':');
        self.full
            .match_indices(name)
            .any(|(at, _)| starts_path(at) && self.full[at + name.len()..].starts_with("::"))
    }

    /// For a future, the function that it is the body of or lies in.
    pub fn function(&self) -> Option<&str> {
        Some(self.without_arguments().rsplit_once("::{async")?.0)
    }

    /// Whether it is a C type that has neither a tag nor a typedef.
    pub fn is_unnamed(&self) -> bool {
        self.short.ends_with(TypeName::NO_TAG)
    }

    pub fn is_tuple(&self) -> bool {
        self.full.starts_with('(')
    }

    pub fn is_async_fn(&self) -> bool {
        self.without_arguments().ends_with("::{async fn}")
    }

    /// The name of the `async fn` whose future it is, if that has no type arguments.
    pub fn async_fn_name(&self) -> Option<&str> {
        let function = self.full.strip_suffix("::{async fn}")?;
        function.rsplit("::").next()
    }

    /// A future's path without arguments, or a wrapper's name, as a sentence has it.
    pub fn as_plain_future(&self) -> String {
        match self.function() {
            Some(_) => self.without_arguments().trim_end_matches("::{async fn}").to_owned(),
            None => self.concise(1, 1),
        }
    }

    /// The same with as little of the path as tells what it is.
    pub fn as_short_future(&self) -> String {
        match self.function() {
            Some(_) => TypeName::unscoped(self.without_arguments().to_owned())
                .concise(self.unnamed_segments() + 2, 1),
            None => self.bare().to_owned(),
        }
    }

    /// A future's whole path, which for an `async fn` is the function's.
    pub fn as_future(&self) -> &str {
        self.full.strip_suffix("::{async fn}").unwrap_or(&self.full)
    }
}

/// The outermost part of a type's name, as the source or debug info has it.
#[derive(Debug, PartialEq)]
pub enum Layer<'a> {
    Named {
        path: &'a str,
        bare: &'a str,
        arguments: Vec<&'a str>,
    },
    /// A tuple, an array or a slice.
    Elements(Vec<&'a str>),
    /// A reference, a pointer, a function or a trait object.
    Indirect,
}

impl Layer<'_> {
    pub fn of(name: &str) -> Layer<'_> {
        if let Some(inside) = name.strip_prefix(['(', '[']) {
            return Layer::Elements(list_items(inside));
        }
        let (path, inside) = name.split_once('<').unwrap_or((name, ""));
        if path.is_empty() || !path.chars().all(|c| is_in_word(c) || ":#".contains(c)) {
            return Layer::Indirect;
        }
        let bare = path.rsplit("::").next().unwrap_or(path).trim_start_matches("r#");
        Layer::Named { path, bare, arguments: list_items(inside) }
    }
}

/// The items of a list, up to its closing bracket or an array's length.
fn list_items(text: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        match c {
            '<' | '(' | '[' => depth += 1,
            '>' if text[..at].ends_with('-') => {}
            '>' | ')' | ']' if depth > 0 => depth -= 1,
            ',' | ';' | '>' | ')' | ']' if depth == 0 => {
                items.extend(Some(text[start..at].trim()).filter(|item| !item.is_empty()));
                start = at + 1;
                if c != ',' {
                    break;
                }
            }
            _ => {}
        }
    }
    items
}

/// The short form, which is what a sentence has.
impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.short)
    }
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether `character` can be part of a path such as `std::vec::Vec`.
pub fn is_in_path(character: char) -> bool {
    is_in_word(character) || character == ':'
}

fn last_segments(path: &str, segments: usize) -> &str {
    &path[path.rmatch_indices("::").nth(segments - 1).map_or(0, |(at, _)| at + 2)..]
}

/// A name in which each path has at most this many named segments.
fn with_last_segments(name: &str, segments: usize) -> String {
    if segments == 1 {
        return shortened(name);
    }
    let pieces = name.split_inclusive(|c| !is_in_path(c));
    pieces
        .map(|piece| last_segments(piece, segments + usize::from(piece.ends_with("::{"))))
        .collect()
}

/// A name without the modules in it. A closure or a future keeps the name of its function.
pub fn shortened(path: &str) -> String {
    let mut short = String::with_capacity(path.len() / 2);
    let mut pieces = path.split("::").peekable();
    while let Some(piece) = pieces.next() {
        let before_module = piece.trim_end_matches(is_in_word);
        match pieces.peek() {
            Some(next) if before_module.len() < piece.len() && !next.starts_with('{') => {
                short += before_module
            }
            Some(_) => short.extend([piece, "::"]),
            None => short += piece,
        }
    }
    short
}

/// A name in which each of the standard library's types has its path in `std`. rustc prints the
/// shortest path that the crate could write, which changes with `no_std` and with its dependencies.
pub fn with_std_paths(name: &str) -> String {
    let respell = |piece: &str| {
        let path = piece.trim_end_matches(|c| !is_in_path(c));
        in_std(path).unwrap_or_else(|| path.to_owned()) + &piece[path.len()..]
    };
    name.split_inclusive(|c| !is_in_path(c)).map(respell).collect()
}

fn in_std(path: &str) -> Option<String> {
    let segments: Vec<_> = path.split("::").collect();
    // The crate libc exports it at its root.
    if let [_, .., "c_void"] = *segments {
        return Some("std::ffi::c_void".to_owned());
    }
    let is_root = |pair: &[&str]| {
        STANDARD.contains(&pair[0]) && STANDARD_MODULES.split(' ').any(|module| module == pair[1])
    };
    let root = segments.windows(2).position(is_root)?;
    Some(format!("std::{}", segments[root + 1..].join("::")))
}

/// A name without the numbers of its closures, blocks and impls, which change when code moves.
pub fn unnumbered(name: &str) -> Cow<'_, str> {
    if !name.contains('#') {
        return name.into();
    }
    name.split('#').map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit())).collect()
}

/// The `self.id` that a closure's field `_ref__self__id` stands for.
pub fn captured_place(field: &str) -> String {
    field.trim_start_matches("_ref__").replace("__", ".")
}
