//! What the encoder and the decoder agree on, besides the order of things.
//!
//! A number takes five bits to a character, lowest first, counted from `P`, except that its last is
//! counted from `0`. A text is its length and its bytes. Const evaluation pays dearly for each step,
//! so a record leaves out a form that is the default, and a `repr(C)` struct's offsets, which the
//! derive has verified to be the rules'.

pub const MARK: &str = "<lr>";

/// The number that follows the mark.
pub mod message {
    pub const RECORD: usize = 0;
    pub const GENERIC: usize = 1;
    pub const FAILURE: usize = 2;
    pub const ADVICE: usize = 3;
    pub const ASSERTION: usize = 4;
    pub const FIELD_TYPES: usize = 5;
}

/// The first number of a field's type, unless it is a `Number`, which is counted from `FIRST_NUMBER`.
pub mod leaf {
    pub const UNSEEN: usize = 0;
    pub const INTEGER: usize = 1;
    pub const FLOAT: usize = 2;
    pub const POINTER: usize = 3;
    pub const PLAIN: usize = 4;
    /// Seen, but with no layout to show.
    pub const SUMMED: usize = 5;
    /// The id of a layout follows the type.
    pub const BY_ID: usize = 6;
    /// A whole layout follows the type.
    pub const INLINE: usize = 7;
    /// The type has a layout, which is left out.
    pub const UNLINKED: usize = 8;
    pub const FIRST_NUMBER: usize = 9;
    /// The same for an array of numbers, whose length follows the type.
    pub const FIRST_ARRAY: usize = FIRST_NUMBER + crate::model::Number::NAMES.len();
}

/// The first number of each level of a `Name`.
pub mod name {
    pub const UNKNOWN: usize = 0;
    pub const NUMBER: usize = 1;
    pub const NESTED: usize = 2;
    pub const WORD: usize = 3;
    pub const ARRAY: usize = 4;
    pub const AROUND: usize = 5;
}
