//! What a name says, in either language's style.

/// The words for bytes that hold nothing.
const PADDING: [&str; 12] = [
    "dummy", "filler", "gap", "hole", "pad", "padding", "reserve", "reserved", "resv", "rsvd",
    "spare", "unused",
];
/// The words for bytes whose contents a binding leaves to C.
const HIDDEN: [&str; 3] = ["opaque", "priv", "private"];

/// A name without what C and Rust write differently.
pub fn folded(name: &str) -> String {
    name.trim_start_matches("r#").replace(['_', '.'], "").to_lowercase()
}

/// Where each word starts: after an underscore, at a capital after a small letter, and at a number.
pub fn word_starts(name: &str) -> impl Iterator<Item = usize> {
    let before = ['_'].into_iter().chain(name.chars());
    name.char_indices().zip(before).filter_map(|((at, letter), before)| {
        let starts = before == '_'
            || (letter.is_uppercase() && !before.is_uppercase())
            || (letter.is_ascii_digit() && !before.is_ascii_digit());
        (starts && letter != '_').then_some(at)
    })
}

/// In small letters, and without the numbers.
fn words(name: &str) -> Vec<String> {
    let starts: Vec<_> = word_starts(name).collect();
    let ends = starts.iter().copied().skip(1).chain([name.len()]);
    let words = starts.iter().zip(ends).map(|(&start, end)| folded(&name[start..end]));
    words.filter(|word| word.starts_with(char::is_alphabetic)).collect()
}

fn ends_in_padding(words: &[String]) -> bool {
    words.last().is_some_and(|last| PADDING.contains(&&**last))
}

/// Whether it is a name such as `reserved`, `__glibc_pad0`, `dwReserved` or `reserved_ptr1`. A real
/// field may be called `line_gap` or `pad_len`.
pub fn is_reserved(name: &str) -> bool {
    match &*words(name) {
        [first, ..] if first == "reserved" => true,
        words @ [first, _, ..] => {
            ends_in_padding(words) && (name.starts_with('_') || first.len() <= 2)
        }
        words => ends_in_padding(words),
    }
}

/// Whether it is a fit name for a field that lies where C has none.
pub fn marks_padding(name: &str) -> bool {
    name.starts_with('_') || is_reserved(name) || ends_in_padding(&words(name))
}

/// Whether the names say that the Rust field is only storage for the C one.
pub fn is_storage(rust: &str, c: &str) -> bool {
    let is_renamed = folded(rust) != folded(c);
    is_reserved(c)
        || (is_renamed && (hides_contents(rust) || (marks_padding(rust) && marks_padding(c))))
}

/// Whether a Rust field of this name says that it doesn't spell out what C has there.
pub fn hides_contents(name: &str) -> bool {
    let is_marked = name.starts_with('_') || name.ends_with('_');
    is_reserved(name) || (is_marked && words(name).iter().any(|word| HIDDEN.contains(&&**word)))
}
