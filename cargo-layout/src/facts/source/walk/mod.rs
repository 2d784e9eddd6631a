//! Following a crate's modules from its root. `items` records what each holds.

mod items;
mod reexports;

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit::Visit;
use syn::{Ident, Item, Macro, Visibility};

use super::attributes::Attributes;
use super::cfg::Cfg;
use super::index::{Code, Declaration, Exports, Index};
use super::macros::{self, Definition, LooseModule, Usage};
use super::modules::{Directory, Files};
use crate::facts::paths::portable;
use crate::files::read_text;
use crate::project::tokenize;

/// What the compiler was given, and what it read.
pub struct Compilation<'a> {
    pub root: &'a Path,
    /// The workspace's root.
    pub directory: &'a Path,
    pub cfg: Cfg,
    pub files: Files,
    /// The names of the crates that it uses.
    pub externs: HashSet<&'a str>,
}

struct Walker<'a> {
    compilation: &'a Compilation<'a>,
    index: Index,
    exports: Exports,
    definitions: HashMap<String, Definition>,
    /// Each file that was read, and the path of the module that it was read for.
    read: HashSet<(PathBuf, Vec<String>)>,
    /// The files that are being read. Not every module in a macro is one that the compiler took.
    open: Vec<PathBuf>,
    scope: Scope,
    /// Whether a `cfg` removes the statement or the expression that is being read.
    is_removed: bool,
    /// The last line of the innermost block.
    block_end: usize,
    /// Whether the innermost function has had an `async` block so far.
    has_async_block: bool,
    /// The indices in `index.types` of the `pub` types in private modules.
    reexportable_types: Vec<usize>,
    /// The crate-relative paths that public modules re-export by name.
    reexported_paths: HashSet<String>,
    /// Whether an attribute so far may generate items.
    has_macro_attribute: Cell<bool>,
    /// The first file that couldn't be read.
    read_error: Option<anyhow::Error>,
}

#[derive(Clone)]
struct Scope {
    file: PathBuf,
    directory: Directory,
    path: Vec<String>,
    impl_of: Option<String>,
    exposure: Exposure,
    /// Whether an impl or a trait round it has parameters.
    is_generic: bool,
    /// Whether an attribute round it may be a macro.
    may_be_rewritten: bool,
    /// Whether its items may be missing from the compiled crate, or have other paths there.
    is_uncertain: bool,
}

/// How another crate can reach a scope's items.
#[derive(Clone, Copy, PartialEq)]
enum Exposure {
    ByPath,
    ByReexport,
    /// It is a function's body, or the like.
    Never,
}

/// What follows the name of a module.
enum Content<'a> {
    File,
    Items(&'a [Item]),
    Tokens(TokenStream),
}

pub fn walk(compilation: &Compilation<'_>) -> Result<(Index, Exports)> {
    let root = compilation.root;
    let mut walker = Walker {
        compilation,
        index: Index::default(),
        exports: Exports { modules: [Vec::new()].into(), ..Exports::default() },
        definitions: HashMap::new(),
        read: HashSet::new(),
        open: Vec::new(),
        is_removed: false,
        block_end: 0,
        has_async_block: false,
        reexportable_types: Vec::new(),
        reexported_paths: HashSet::new(),
        has_macro_attribute: Cell::new(false),
        read_error: None,
        scope: Scope {
            file: root.to_owned(),
            directory: Directory::beside(root),
            path: Vec::new(),
            impl_of: None,
            exposure: Exposure::ByPath,
            is_generic: false,
            may_be_rewritten: false,
            is_uncertain: false,
        },
    };
    walker.file(root, Directory::beside(root));
    for &index in &walker.reexportable_types {
        let written = &mut walker.index.types[index];
        written.is_certainly_public = walker.reexported_paths.contains(&written.path);
    }
    walker.exports.has_unexpanded_macro |=
        walker.has_macro_attribute.get() || !walker.index.unparsed.is_empty();
    walker.read_error.map_or(Ok((walker.index, walker.exports)), Err)
}

fn name_of(ident: &Ident) -> String {
    ident.unraw().to_string()
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

impl Walker<'_> {
    fn within(&mut self, scope: Scope, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, scope);
        visit(self);
        self.scope = outer;
    }

    fn attributes(&self, written: &[syn::Attribute]) -> Option<Attributes> {
        Attributes::of(written, &self.compilation.cfg)
    }

    /// Returns the scope that an item opens, and records whether its `attributes` may generate items.
    fn inner(&self, name: String, attributes: &Attributes) -> Scope {
        if self.scope.exposure != Exposure::Never && attributes.may_generate_items() {
            self.has_macro_attribute.set(true);
        }
        let mut scope = self.scope.clone();
        // rustc normalizes identifiers to NFC, and syn doesn't.
        scope.is_uncertain |= attributes.may_remove() || !name.is_ascii();
        scope.path.push(name);
        scope.may_be_rewritten |= attributes.may_rewrite();
        scope
    }

    /// Notes a name that a type could have. A likely one is worth trying as a public type.
    fn declare(&mut self, name: String, is_likely: bool) {
        if self.scope.exposure != Exposure::Never {
            self.exports.likely.extend(is_likely.then(|| name.clone()));
            let declaration = Declaration { module: self.scope.path.clone(), is_likely };
            self.exports.declared.entry(name).or_default().push(declaration);
        }
    }

    fn file(&mut self, file: &Path, directory: Directory) {
        self.read_as(file, directory, syn::parse_file, |walker, syntax| {
            if let Some(attributes) = walker.attributes(&syntax.attrs) {
                walker.scope.is_uncertain |= attributes.has_undecided_cfg();
                walker.items(&syntax.items);
            }
        });
    }

    fn read_as<T>(
        &mut self,
        file: &Path,
        directory: Directory,
        parse: fn(&str) -> syn::Result<T>,
        visit: fn(&mut Self, &T),
    ) {
        let shown = portable(file, self.compilation.directory);
        if self.open.contains(&shown) || !self.read.insert((shown.clone(), self.scope.path.clone()))
        {
            return;
        }
        let text = match read_text(file) {
            Ok(text) => text,
            Err(error) => {
                self.read_error.get_or_insert(error);
                return;
            }
        };
        self.open.push(shown.clone());
        self.index.files.entry(shown.clone()).or_default();
        let scope = Scope { file: shown.clone(), directory, ..self.scope.clone() };
        self.within(scope, |walker| match parse(&text) {
            Ok(syntax) => visit(walker, &syntax),
            Err(error) => {
                let reason = format!("{error}, on line {}", error.span().start().line);
                walker.index.unparsed.push((shown, reason));
                match tokenize(&text) {
                    Ok(tokens) => {
                        walker.note_words(tokens.clone(), true);
                        walker.follow_modules(tokens);
                    }
                    Err(error) => {
                        let error = anyhow!("couldn't tokenize {}: {error}", file.display());
                        walker.read_error.get_or_insert(error);
                    }
                }
            }
        });
        self.open.pop();
    }

    /// The file that an `include!` names.
    fn included(&self, call: &Macro) -> Option<PathBuf> {
        let path = (macros::name(call) == "include").then(|| macros::text(call))??;
        let file = self.compilation.directory.join(&self.scope.file).with_file_name(path);
        self.compilation.files.has(&file).then_some(file)
    }

    fn items(&mut self, items: &[Item]) {
        items.iter().for_each(|item| self.visit_item(item));
    }

    fn module(
        &mut self,
        written: &[syn::Attribute],
        visibility: &Visibility,
        name: &Ident,
        content: Content<'_>,
    ) {
        let Some(attributes) = self.attributes(written) else { return };
        let name = name_of(name);
        let mut scope = self.inner(name.clone(), &attributes);
        let file = match content {
            Content::File => {
                let found = scope.directory.file(&name, attributes.path(), &self.compilation.files);
                let Some(found) = found else { return };
                Some(found)
            }
            Content::Items(_) | Content::Tokens(_) => None,
        };
        scope.directory = scope.directory.inline(&name, attributes.path());
        if scope.exposure == Exposure::ByPath && !is_public(visibility) {
            scope.exposure = Exposure::ByReexport;
        }
        if scope.exposure == Exposure::ByPath {
            self.exports.modules.insert(scope.path.clone());
        }
        self.declare(name, is_public(visibility) && scope.exposure == Exposure::ByReexport);
        self.within(scope, |walker| match content {
            Content::File => file.into_iter().for_each(|(file, within)| walker.file(&file, within)),
            Content::Items(items) => walker.items(items),
            Content::Tokens(tokens) => walker.follow_modules(tokens),
        });
    }

    /// A module's file is the user's own, though a macro declares the module.
    fn follow_modules(&mut self, tokens: TokenStream) {
        for LooseModule { attributes, visibility, name, content } in macros::modules(tokens) {
            let content = content.map_or(Content::File, Content::Tokens);
            self.within_uncertain(|walker| walker.module(&attributes, &visibility, &name, content));
        }
    }

    /// Visits items whose presence or path depends on a macro.
    fn within_uncertain(&mut self, visit: impl FnOnce(&mut Self)) {
        self.within(Scope { is_uncertain: true, ..self.scope.clone() }, visit);
    }

    /// Any of these words may name a type that we can't see. `are_own` says that the user's code would
    /// make that type, and not a dependency's macro.
    fn note_words(&mut self, tokens: TokenStream, are_own: bool) {
        macros::add_code(tokens.clone(), self.code());
        let is_exposed = self.scope.exposure != Exposure::Never;
        macros::words(tokens, &mut |word, usage| {
            if is_exposed && usage != Usage::Used {
                self.exports.likely.insert(word.clone());
            }
            if are_own || usage == Usage::Declared {
                self.index.own_words.insert(word);
            }
        });
    }

    fn code(&mut self) -> &mut Code {
        self.index.files.entry(self.scope.file.clone()).or_default()
    }

    /// Notes the start of a closure or an `async` block.
    fn note_code(&mut self, start: Span) {
        self.code().starts.insert(start.start().line);
    }

    fn define(&mut self, name: &Ident, rules: &Macro) {
        let braces = rules.delimiter.span();
        let lines = braces.open().start().line..=braces.close().start().line;
        self.index.macro_definitions.push((self.scope.file.clone(), lines));
        macros::words(rules.tokens.clone(), &mut |word, usage| {
            self.exports.likely.extend((usage == Usage::Declared).then(|| word.clone()));
            self.index.own_words.insert(word);
        });
        let definition = Definition::new(rules.tokens.clone(), &self.compilation.cfg);
        self.definitions.insert(name_of(name), definition);
    }

    /// The items of a call that does nothing but keep or drop them by `cfg`.
    fn kept_by<T: Parse>(&self, call: &Macro) -> Option<Vec<T>> {
        let cfg = &self.compilation.cfg;
        let name = macros::name(call);
        let kept = match &*name {
            "cfg_if" => macros::cfg_if(call, cfg)?,
            "cfg_select" => macros::cfg_select(call, cfg)?,
            _ if self.definitions.get(&name)?.keeps_items? => call.tokens.clone(),
            _ => TokenStream::new(),
        };
        let items = |input: ParseStream<'_>| {
            std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
        };
        items.parse2(kept).ok()
    }

    fn call_among_items(&mut self, call: &Macro) {
        if let Some(items) = self.kept_by(call) {
            return self.within_uncertain(|walker| walker.items(&items));
        }
        if let Some(file) = self.included(call) {
            return self.file(&file, Directory::beside(&file));
        }
        self.exports.has_unexpanded_macro |= self.scope.exposure != Exposure::Never;
        self.visit_macro(call);
        self.follow_modules(call.tokens.clone());
        if let Some(definition) =
            self.definitions.get(&macros::name(call)).filter(|own| own.has_modules)
        {
            self.follow_modules(definition.body.clone());
        }
    }
}
