//! Finding where a name is declared by its tokens, which also works inside the call of a macro.

use std::collections::HashMap;
use std::path::Path;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;

use super::source::tokenize;
use crate::files::read_for_diagnostic;
use crate::model::Span;

const TYPES: [&str; 3] = ["struct", "union", "enum"];
const CONSTANT: &str = "const";

/// By name, each declaration in a crate's files, and the first use.
pub struct Declarations<'a>(HashMap<String, Vec<Mention<'a>>>);

/// One use of a name, and the tokens on each side of it.
struct Mention<'a> {
    file: &'a Path,
    name: Ident,
    keyword: String,
    body: Option<TokenStream>,
}

impl<'a> Declarations<'a> {
    pub fn read(root: &Path, files: impl Iterator<Item = &'a Path>) -> Declarations<'a> {
        let mut declarations = Declarations(HashMap::new());
        for file in files {
            let text = read_for_diagnostic(&root.join(file));
            declarations.add(file, tokenize(&text).unwrap_or_default());
        }
        declarations
    }

    fn add(&mut self, file: &'a Path, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        for (index, token) in tokens.iter().enumerate() {
            let name = match token {
                TokenTree::Group(group) => {
                    self.add(file, group.stream());
                    continue;
                }
                TokenTree::Punct(_) | TokenTree::Literal(_) => continue,
                TokenTree::Ident(name) => name,
            };
            let keyword = match tokens[..index].last() {
                Some(TokenTree::Ident(word)) => word.to_string(),
                _ => String::new(),
            };
            let body = match tokens.get(index + 1) {
                Some(TokenTree::Group(body)) => Some(body.stream()),
                _ => None,
            };
            let mentions = self.0.entry(name.unraw().to_string()).or_default();
            if mentions.is_empty() || keyword == CONSTANT || TYPES.contains(&&*keyword) {
                mentions.push(Mention { file, name: name.clone(), keyword, body });
            }
        }
    }

    /// A type's field or variant, or else its name. Of several under `cfg`s, none is taken.
    pub fn of_type(&self, name: &str, member: Option<&str>) -> Option<Span> {
        let declared =
            self.0.get(name)?.iter().filter(|mention| TYPES.contains(&&*mention.keyword));
        let [only] = *Vec::from_iter(declared) else { return None };
        let is_member = |token: TokenTree| match token {
            TokenTree::Ident(word) if Some(&*word.unraw().to_string()) == member => Some(word),
            _ => None,
        };
        let member = only.body.clone().into_iter().flatten().find_map(is_member);
        Some(span(only.file, member.as_ref().unwrap_or(&only.name)))
    }

    /// A macro may take only the constant's name.
    pub fn of_constant(&self, name: &str) -> Option<Span> {
        let mentions = self.0.get(name)?;
        let declared: Vec<_> =
            mentions.iter().filter(|mention| mention.keyword == CONSTANT).collect();
        let only = match *declared {
            [] => mentions.first()?,
            [only] => only,
            _ => return None,
        };
        Some(span(only.file, &only.name))
    }
}

fn span(file: &Path, name: &Ident) -> Span {
    Span::of(file.to_owned(), name.span())
}
