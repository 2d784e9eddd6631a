//! How deep a type nests, as far as the names of the types before it tell.
//!
//! What a type holds is evaluated only when something asks, and rustc gives up on constants that lie
//! some twenty types within each other. So a deep type is evaluated where it stands, and the next one
//! finds it done. Aliases and other crates hide depth. The user then meets rustc's limit, as with types
//! that are written above those they hold, and its error says how to raise it. No figure depends on this.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use proc_macro2::TokenTree;

use crate::item::{Item, Spelling};
use crate::tokens::{contents, is_punct};

const SHALLOW: usize = 8;

/// By name, how many levels of each type so far are yet to be evaluated.
static DEPTHS: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());

/// Keeps the type's depth for those that follow, and says whether to evaluate it where it stands.
pub fn note(item: &Item) -> bool {
    let mut depths = DEPTHS.lock().unwrap_or_else(PoisonError::into_inner);
    let held = (item.fields.iter())
        .filter(|field| !matches!(field.spelling, Spelling::Number | Spelling::Indirect));
    let depth = 1 + held.map(|field| depth_of(&field.ty, &depths)).max().unwrap_or(0);
    let is_evaluated = depth > SHALLOW && !item.is_generic();
    depths.insert(item.name.to_string(), if is_evaluated { 1 } else { depth.min(SHALLOW) });
    is_evaluated
}

/// Each name and wrapper could lie within the one before it, so they add up.
fn depth_of(ty: &[TokenTree], depths: &BTreeMap<String, usize>) -> usize {
    let of_token = |token: &TokenTree| match token {
        TokenTree::Ident(word) => *depths.get(&word.to_string()).unwrap_or(&0),
        TokenTree::Group(group) => 1 + depth_of(&contents(group), depths),
        TokenTree::Punct(_) | TokenTree::Literal(_) => usize::from(is_punct(token, '<')),
    };
    ty.iter().map(of_token).sum()
}
