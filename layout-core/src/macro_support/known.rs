//! The types whose contents can be summed up whole.

use crate::model::{Contents, Inside, Name};

pub trait Known {
    const CONTENTS: &'static Contents;
}

pub(super) const fn plain(inside: Inside, name: Name) -> Contents {
    Contents { inside, name, ..Contents::PLAIN }
}

pub(super) const fn array(element: &'static Contents, count: usize) -> Contents {
    Contents {
        name: Name::Array(&element.name, count),
        padding: element.padding * count,
        marks_place: element.marks_place || count == 0,
        ..*element
    }
}

/// A type that is laid out as the one that it wraps.
pub(super) const fn wrapper(open: &'static str, inner: &'static Contents) -> Contents {
    Contents { name: Name::Around(open, &inner.name, ">"), ..*inner }
}

/// A tuple of `size` bytes, with each element's size and contents.
pub(super) const fn tuple(size: usize, mut elements: &[(usize, &Contents)]) -> Contents {
    let mut total = plain(Inside::Tuple, Name::Unknown);
    let mut holes = size;
    while let [(size, contents), rest @ ..] = elements {
        total.add(&fitted(contents, *size, false));
        holes = holes - *size;
        elements = rest;
    }
    Contents {
        padding: total.padding + holes,
        solid: total.solid && holes == 0,
        linked_fields: 0,
        ..total
    }
}

/// With what only the whole type of a field can tell. One without bytes has none to leak.
pub(super) const fn fitted(contents: &Contents, size: usize, drops: bool) -> Contents {
    let solid = contents.solid || size == 0;
    let complete = contents.complete || size == 0;
    Contents { solid, complete, drops, ..*contents }
}
