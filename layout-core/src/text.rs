//! Building text in a constant, where `format!` can't run.

use crate::strings::utf8;

/// Longer names and types are cut in messages and tables.
const MAX_LABEL: usize = 400;

/// Appends strings, numbers, and whatever else is a `Piece` to a `&mut Text`.
macro_rules! say {
    ($out:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::text::Piece($piece).write($out);)+
    }};
}
pub(crate) use say;

/// Starts a `Part` of a message, and says the rest.
macro_rules! part {
    ($out:expr, $part:ident, $($piece:expr),+ $(,)?) => {{
        $out.start($crate::text::Part::$part);
        $crate::text::say!($out, $($piece),+);
    }};
}
pub(crate) use part;

/// A buffer of about `bytes`, within what one value may take on the target.
pub const fn room(bytes: u64) -> usize {
    const MOST: u64 = isize::MAX as u64 - 1024;
    (if bytes < MOST { bytes } else { MOST }) as usize
}

/// What follows the headline of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The table of the type that the message is about, with its own line breaks.
    Table,
    /// Any other text with its own line breaks.
    Block,
    /// A line without a label.
    Detail,
    /// Why the layout is as it is.
    Cause,
    /// What to do.
    Help,
    /// What else to know.
    Note,
}

impl Part {
    /// Stands before a part's number in text for `cargo layout`. No label holds a control character.
    pub const SEPARATOR: u8 = 0x1f;

    /// What stands before the part in text for people.
    pub const fn prefix(self) -> &'static str {
        match self {
            Part::Table | Part::Block => "\n",
            Part::Detail => "\n  ",
            Part::Cause => "\n  cause: ",
            Part::Help => "\n  help: ",
            Part::Note => "\n  note: ",
        }
    }
}

pub(crate) struct Text<'a> {
    bytes: &'a mut [u8],
    len: usize,
    /// Whether parts are marked for a program, in place of their prefixes.
    marks_parts: bool,
    /// Whether each `Figure` is hexadecimal, as the rule was written.
    pub(crate) is_hex: bool,
}

impl<'a> Text<'a> {
    pub(crate) const fn new(bytes: &'a mut [u8]) -> Text<'a> {
        Text { bytes, len: 0, marks_parts: false, is_hex: false }
    }

    pub(crate) const fn for_tool(bytes: &'a mut [u8]) -> Text<'a> {
        Text { bytes, len: 0, marks_parts: true, is_hex: false }
    }

    pub(crate) const fn start(&mut self, part: Part) {
        if !self.marks_parts {
            self.push(part.prefix(), usize::MAX);
        } else if self.room() >= 2 {
            self.push_bytes(&[Part::SEPARATOR, b'0' + part as u8]);
        }
    }

    pub(crate) const fn len(&self) -> usize {
        self.len
    }

    pub(crate) const fn room(&self) -> usize {
        self.bytes.len() - self.len
    }

    pub(crate) const fn as_str(&self) -> &str {
        utf8(self.bytes.split_at(self.len).0)
    }

    pub(crate) const fn into_str(self) -> &'a str {
        utf8(self.bytes.split_at(self.len).0)
    }

    /// Appends numbers for a program to read: five bits to a character, lowest first, counted from
    /// `P`, except that a number's last is counted from `0`. The caller has made sure of the room.
    pub(crate) const fn push_compact(&mut self, mut numbers: &[usize]) {
        while let [first, rest @ ..] = numbers {
            let mut number = *first;
            while number > 31 {
                self.bytes[self.len] = b'P' + (number & 31) as u8;
                self.len += 1;
                number >>= 5;
            }
            self.bytes[self.len] = b'0' + number as u8;
            self.len += 1;
            numbers = rest;
        }
    }

    /// The caller has made sure of the room, and that the bytes are whole characters.
    pub(crate) const fn push_bytes(&mut self, bytes: &[u8]) {
        let free = self.bytes.split_at_mut(self.len).1;
        free.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
        self.len += bytes.len();
    }

    /// Appends as many whole characters of `text` as fit in `limit` bytes and in the buffer.
    const fn push(&mut self, text: &str, limit: usize) {
        let room = self.room();
        let end = text.floor_char_boundary(if limit < room { limit } else { room });
        self.push_bytes(text.as_bytes().split_at(end).0);
    }

    pub(crate) const fn push_spaces(&mut self, count: usize) {
        let end = if count < self.room() { self.len + count } else { self.bytes.len() };
        while self.len < end {
            self.bytes[self.len] = b' ';
            self.len += 1;
        }
    }
}

pub(crate) struct Piece<T>(pub(crate) T);

/// A count followed by "byte" or "bytes".
pub(crate) struct Bytes(pub(crate) usize);

/// A number at the right of a column of this width.
pub(crate) struct Column(pub(crate) usize, pub(crate) usize);

/// An offset or a size that a rule may have given in hexadecimal.
pub(crate) struct Figure(pub(crate) usize);

/// The user's text, cut if it is very long.
pub(crate) struct Label<'a>(pub(crate) &'a str);

impl Piece<&str> {
    pub(crate) const fn write(self, out: &mut Text) {
        out.push(self.0, usize::MAX);
    }
}

impl Piece<Label<'_>> {
    pub(crate) const fn write(self, out: &mut Text) {
        out.push(self.0.0, MAX_LABEL);
        if self.0.0.len() > MAX_LABEL {
            say!(out, "...");
        }
    }
}

impl Piece<usize> {
    pub(crate) const fn write(self, out: &mut Text) {
        if self.0 >= 10 {
            say!(out, self.0 / 10);
        }
        // One digit is the same in both forms.
        if out.room() > 0 {
            out.push_compact(&[self.0 % 10]);
        }
    }
}

impl Piece<Figure> {
    pub(crate) const fn write(self, out: &mut Text) {
        let Figure(number) = self.0;
        if !out.is_hex {
            return say!(out, number);
        }
        say!(out, "0x");
        let mut place = self.0.width(out) - "0x".len();
        while place > 0 && out.room() > 0 {
            place -= 1;
            out.push_bytes(&[b"0123456789abcdef"[(number >> (4 * place)) & 15]]);
        }
    }
}

impl Figure {
    pub(crate) const fn width(&self, out: &Text) -> usize {
        match (out.is_hex, self.0.checked_ilog2()) {
            (true, Some(bit)) => bit as usize / 4 + "0x1".len(),
            (true, None) => "0x0".len(),
            (false, _) => digits(self.0),
        }
    }
}

impl Piece<Bytes> {
    pub(crate) const fn write(self, out: &mut Text) {
        say!(out, self.0.0, if self.0.0 == 1 { " byte" } else { " bytes" });
    }
}

impl Piece<Column> {
    pub(crate) const fn write(self, out: &mut Text) {
        out.push_spaces(self.0.1.saturating_sub(digits(self.0.0)));
        say!(out, self.0.0);
    }
}

impl Piece<u128> {
    pub(crate) const fn write(self, out: &mut Text) {
        if self.0 >= 10 {
            say!(out, self.0 / 10);
        }
        say!(out, (self.0 % 10) as usize);
    }
}

impl Piece<i128> {
    pub(crate) const fn write(self, out: &mut Text) {
        say!(out, if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
    }
}

/// A message names this many fields or variants in a row, and counts the rest.
pub const LISTED: usize = 8;

/// Writes what stands before an item of a list of `count`, and gives whether to write the item.
pub(crate) const fn list_item(out: &mut Text, position: usize, count: usize) -> bool {
    match position {
        0 => {}
        LISTED => say!(out, " and ", count - LISTED, " more"),
        _ if position > LISTED => {}
        _ => say!(out, if position + 1 == count { " and " } else { ", " }),
    }
    position < LISTED
}

pub(crate) const fn digits(number: usize) -> usize {
    if number == 0 { 1 } else { number.ilog10() as usize + 1 }
}
