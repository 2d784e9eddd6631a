//! A field's type as the compiler resolved it, whatever alias or path it was written with.

#![allow(missing_docs, reason = "not public API")]

#[derive(Clone, Copy, Debug)]
pub enum Name {
    Unknown,
    Number(Number),
    /// The derived type that the field's contents link to.
    Nested,
    Word(&'static str),
    Array(&'static Name, usize),
    /// A name between two pieces of text, such as `Cell<` and `>`.
    Around(&'static str, &'static Name, &'static str),
}

macro_rules! numbers {
    ($($name:ident)*) => {
        /// The commonest types, which a record gives by number.
        #[derive(Clone, Copy, Debug)]
        #[allow(non_camel_case_types, reason = "each is named as its type is")]
        pub enum Number { $($name),* }

        impl Number {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            pub(crate) const fn size(self) -> usize {
                match self { $(Number::$name => size_of::<$name>()),* }
            }
        }
    };
}

numbers!(f32 f64 u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool char);
