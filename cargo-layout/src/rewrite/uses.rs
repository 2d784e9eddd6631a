//! Where the workspace's source leans on a struct's order.
//!
//! It goes by names in tokens, so it sees into macros and code that a `cfg` turns off. That is only
//! ever a reason to skip a struct, which a namesake can cause for nothing.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::project::{Workspace, read_lossily, tokenize};

const OFFSET_MACROS: [&str; 3] = ["offset_of", "span_of", "container_of"];
const INDIRECT: [&str; 7] = ["Box", "Vec", "Rc", "Arc", "NonNull", "PhantomData", "fn"];

/// A `<` that isn't closed within this many tokens is a comparison.
const MAX_ARGUMENT_TOKENS: usize = 256;

type Words = HashSet<String>;
/// Each name, and the names that it is made of.
type Graph = HashMap<String, Words>;

pub struct Uses {
    in_offset_of: Words,
    /// Each name, and a union that holds it by value at some depth.
    in_unions: HashMap<String, String>,
    renamed: Words,
}

#[derive(Default)]
struct Definitions {
    aliases: Graph,
    macros: Graph,
    holders: Graph,
    unions: Graph,
    /// The generic arguments that each name is given anywhere.
    arguments: Graph,
    calls: Vec<Call>,
    /// The macros that define a union.
    union_macros: Words,
    /// The new names in `use .. as ..`.
    renamed: Words,
}

/// A call of any macro.
struct Call {
    name: String,
    words: Words,
    /// Whether it may name a field within a field.
    has_dot: bool,
}

impl Uses {
    pub fn scan<'a>(workspace: &Workspace, more: impl Iterator<Item = &'a Path>) -> Result<Uses> {
        let mut files = HashSet::<_>::from_iter(source_files(workspace)?);
        files.extend(more.map(Path::to_owned));
        let texts: Vec<_> = files.iter().map(|file| read_lossily(file)).collect::<Result<_>>()?;
        Ok(Uses::of(texts.into_iter()))
    }

    pub(super) fn of(texts: impl Iterator<Item = String>) -> Uses {
        let mut found = Definitions::default();
        for text in texts {
            match tokenize(&text) {
                Ok(tokens) => found.walk(tokens, &Words::new()),
                // No crate can include such a file.
                Err(error) => log::debug!("skipped a file that isn't Rust: {error}"),
            }
        }
        for call in found.calls.iter().filter(|call| found.union_macros.contains(&call.name)) {
            found.unions.entry(format!("{}!", call.name)).or_default().extend(call.words.clone());
        }
        Uses {
            in_offset_of: found.in_offset_of(),
            in_unions: found.in_unions(),
            renamed: found.renamed,
        }
    }

    /// Whether something else is imported under this name.
    pub fn is_renamed(&self, name: &str) -> bool {
        self.renamed.contains(name)
    }

    pub fn names_in_offset_of(&self, name: &str) -> bool {
        self.in_offset_of.contains(name)
    }

    pub fn union_round(&self, name: &str) -> Option<&str> {
        self.in_unions.get(name).map(String::as_str)
    }
}

fn source_files(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let is_source = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !(entry.file_name().as_encoded_bytes().starts_with(b".")
                || entry.path().join("CACHEDIR.TAG").exists())
    };
    let roots = workspace.members().iter().flat_map(|member| {
        member.targets.iter().map(|target| &target.src_path).chain([&member.manifest_path])
    });
    crate::project::rust_files(roots.filter_map(|file| file.parent()), is_source)
}

impl Definitions {
    /// `subject` has the names in the header of the impl round these tokens.
    fn walk(&mut self, stream: TokenStream, subject: &Words) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let mut header = None;
        for (index, token) in tokens.iter().enumerate() {
            let rest = &tokens[index + 1..];
            match (token, rest) {
                (TokenTree::Group(group), _) => {
                    let own = if is_braces(token) { header.take() } else { None };
                    self.walk(group.stream(), own.as_ref().unwrap_or(subject));
                }
                (TokenTree::Ident(word), [bang, TokenTree::Ident(name), body, ..])
                    if word == "macro_rules" && is_punct(bang, '!') =>
                {
                    add(&mut self.macros, name, words(std::slice::from_ref(body)));
                    self.union_macros.extend(
                        defines_union(std::slice::from_ref(body)).then(|| name.to_string()),
                    );
                }
                (TokenTree::Ident(name), [bang, arguments @ TokenTree::Group(list), ..])
                    if is_punct(bang, '!') =>
                {
                    let mut words = words(std::slice::from_ref(arguments));
                    if words.contains("Self") {
                        words.extend(subject.iter().cloned());
                    }
                    let has_dot = list.stream().into_iter().any(|token| is_punct(&token, '.'));
                    self.calls.push(Call { name: name.to_string(), words, has_dot });
                }
                (TokenTree::Ident(old), [word, TokenTree::Ident(new), after @ ..])
                    if is_word(word, "as") =>
                {
                    add(&mut self.aliases, new, Words::from([old.to_string()]));
                    // `<T as Default>` imports nothing.
                    let is_import =
                        after.first().is_none_or(|end| is_punct(end, ';') || is_punct(end, ','));
                    self.renamed.extend(is_import.then(|| new.to_string()));
                }
                (TokenTree::Ident(word), _) if word == "impl" && header.is_none() => {
                    let named = words(item(rest).split_last().map_or(&[], |(_, header)| header));
                    header = Some(named.into_iter().chain(subject.iter().cloned()).collect());
                }
                (TokenTree::Ident(word), [TokenTree::Ident(name), definition @ ..]) => {
                    let graph = match &*word.to_string() {
                        "type" => &mut self.aliases,
                        "struct" | "enum" => &mut self.holders,
                        "union" => &mut self.unions,
                        _ => continue,
                    };
                    add(graph, name, by_value(item(definition)));
                }
                (TokenTree::Ident(name), _) => {
                    if let Some(arguments) = generic_arguments(rest) {
                        add(&mut self.arguments, name, by_value(arguments));
                    }
                }
                _ => {}
            }
        }
    }

    fn in_offset_of(&self) -> Words {
        let users = reversed(&[&self.aliases, &self.macros]);
        let macros = reached(OFFSET_MACROS, &[&users], &mut Words::new());
        let named = |has_dot: bool| {
            let calls = self.calls.iter().filter(|call| macros.contains(&call.name));
            calls
                .filter(move |call| call.has_dot == has_dot)
                .flat_map(|call| &call.words)
                .map(String::as_str)
        };
        let direct = reached(named(false), &[&self.aliases, &self.macros], &mut Words::new());
        let within =
            reached(named(true), &[&self.aliases, &self.macros, &self.holders], &mut Words::new());
        direct.into_iter().chain(within).collect()
    }

    fn in_unions(&self) -> HashMap<String, String> {
        let holders = reversed(&[&self.aliases, &self.holders]);
        let mut in_unions = HashMap::new();
        let mut seen_holders = Words::new();
        let mut seen_members = Words::new();
        for (union, members) in BTreeMap::from_iter(&self.unions) {
            // A type that holds the union may pass its own arguments on to it.
            let carriers = reached([&**union], &[&holders], &mut seen_holders);
            let arguments =
                carriers.iter().filter_map(|carrier| self.arguments.get(carrier)).flatten();
            let held = members.iter().chain(arguments).map(String::as_str);
            for name in reached(held, &[&self.aliases, &self.holders], &mut seen_members) {
                in_unions.insert(name, union.clone());
            }
        }
        in_unions
    }
}

fn add(graph: &mut Graph, name: &proc_macro2::Ident, parts: Words) {
    graph.entry(name.to_string()).or_default().extend(parts);
}

fn reversed(graphs: &[&Graph]) -> Graph {
    let mut reversed = Graph::new();
    for (name, parts) in graphs.iter().copied().flatten() {
        for part in parts {
            reversed.entry(part.clone()).or_default().insert(name.clone());
        }
    }
    reversed
}

/// These names and all that they lead to, but for those that were seen before.
fn reached<'a>(
    names: impl IntoIterator<Item = &'a str>,
    graphs: &[&'a Graph],
    seen: &mut Words,
) -> Words {
    let mut pending = Vec::from_iter(names);
    let mut new = Words::new();
    while let Some(name) = pending.pop() {
        if seen.insert(name.to_owned()) {
            new.insert(name.to_owned());
            pending.extend(
                graphs.iter().filter_map(|graph| graph.get(name)).flatten().map(String::as_str),
            );
        }
    }
    new
}

/// The tokens up to and with the `;` or the braces that end an item.
fn item(tokens: &[TokenTree]) -> &[TokenTree] {
    let end = tokens.iter().position(|token| is_punct(token, ';') || is_braces(token));
    end.map_or(tokens, |end| &tokens[..=end])
}

/// What stands between the `<` or `::<` at the start of these tokens and its `>`.
fn generic_arguments(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let tokens = match tokens {
        [first, second, rest @ ..] if is_punct(first, ':') && is_punct(second, ':') => rest,
        _ => tokens,
    };
    let (_, inside) = tokens.split_first().filter(|(open, _)| is_punct(open, '<'))?;
    let mut depth = 1;
    let mut statement = inside.iter().take(MAX_ARGUMENT_TOKENS).enumerate();
    let end = statement.position(|(index, token)| {
        let ends_arrow = is_punct(&tokens[index], '-');
        depth += i32::from(is_punct(token, '<')) - i32::from(is_punct(token, '>') && !ends_arrow);
        depth == 0
    })?;
    Some(&inside[..end])
}

/// Whether a macro's body has a union, whose members its arguments may give.
fn defines_union(tokens: &[TokenTree]) -> bool {
    tokens.iter().enumerate().any(|(index, token)| match (token, tokens.get(index + 1)) {
        (TokenTree::Group(group), _) => defines_union(&Vec::from_iter(group.stream())),
        (_, Some(name)) => {
            is_word(token, "union") && (is_punct(name, '$') || matches!(name, TokenTree::Ident(_)))
        }
        (_, None) => false,
    })
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word == wanted)
}

fn is_braces(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

/// Every name in these tokens.
pub fn words(tokens: &[TokenTree]) -> Words {
    let of = |token: &TokenTree| match token {
        TokenTree::Ident(word) => Words::from([word.to_string()]),
        TokenTree::Group(group) => words(&Vec::from_iter(group.stream())),
        TokenTree::Punct(_) | TokenTree::Literal(_) => Words::new(),
    };
    tokens.iter().flat_map(of).collect()
}

/// The names in a type or a list of fields, but for those behind a pointer.
fn by_value(tokens: &[TokenTree]) -> Words {
    let is_pointer = |token: &TokenTree| {
        is_punct(token, '*')
            || is_punct(token, '&')
            || INDIRECT.iter().any(|name| is_word(token, name))
    };
    let held = tokens
        .split(|token| is_punct(token, ','))
        .flat_map(|part| part.iter().take_while(|token| !is_pointer(token)));
    let of = |token: &TokenTree| match token {
        TokenTree::Group(group) => by_value(&Vec::from_iter(group.stream())),
        _ => words(std::slice::from_ref(token)),
    };
    held.flat_map(of).collect()
}
