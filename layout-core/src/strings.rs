//! Const stand-ins for methods of `str` that aren't const.

pub(crate) const fn same_bytes(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([first_a, rest_a @ ..], [first_b, rest_b @ ..]) = (a, b) {
        if *first_a != *first_b {
            return false;
        }
        a = rest_a;
        b = rest_b;
    }
    a.is_empty() && b.is_empty()
}

pub(crate) const fn contains(text: &str, piece: &str) -> bool {
    let mut rest = text.as_bytes();
    while let (Some((start, _)), [_, later @ ..]) = (rest.split_at_checked(piece.len()), rest) {
        if same_bytes(start, piece.as_bytes()) {
            return true;
        }
        rest = later;
    }
    false
}

/// The bytes before and after the first `separator`. Without one, all is before.
pub(crate) const fn split_once(bytes: &[u8], separator: u8) -> (&[u8], &[u8]) {
    let len = bytes.len();
    let mut index = 0;
    while index < len {
        if bytes[index] == separator {
            return (bytes.split_at(index).0, bytes.split_at(index + 1).1);
        }
        index += 1;
    }
    (bytes, &[])
}

pub(crate) const fn utf8(bytes: &[u8]) -> &str {
    match core::str::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) => panic!("text is only ever cut between characters"),
    }
}
