//! Counts and lists in sentences.

use std::fmt::Display;

use layout_core::__tool::LISTED;

/// A count and a noun that agrees with it.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b and c`, or for a long list its start and a count of the rest.
pub fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    if items.len() > LISTED {
        items.splice(LISTED.., [format!("{} more", items.len() - LISTED)]);
    }
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// The same for names, each in backticks.
pub fn quoted(names: impl IntoIterator<Item = impl Display>) -> String {
    listed(names.into_iter().map(|name| format!("`{name}`")))
}

/// Every name in backticks, however many there are.
pub fn all_quoted(names: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(names.into_iter().map(|name| format!("`{name}`"))).join(", ")
}

/// A clause as a sentence of its own.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// A figure that may be unknown.
pub fn figure(number: Option<usize>) -> String {
    number.map_or("?".to_owned(), |number| number.to_string())
}
