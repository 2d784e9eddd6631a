//! What a field's type is, in terms that C and Rust share. Only the check of mirrors asks for it.

use std::sync::Arc;

use super::arena::Link;

/// Aliases and qualifiers are gone. Rust's wrappers are still records, as they are in debug info.
#[derive(Clone, Debug)]
pub enum Ty {
    /// C's `void`, and Rust's `c_void`, `()` and `!`.
    Void,
    Integer {
        size: usize,
        sign: Sign,
    },
    Float {
        size: usize,
    },
    /// A C float that stable Rust has no type for, such as `long double`.
    ExoticFloat {
        size: usize,
    },
    Pointer(Arc<Ty>),
    /// A flexible array has length 0.
    Array(Arc<Ty>, usize),
    Function(Arc<Signature>),
    /// A struct, union or enum, which the source of facts may have no layout for.
    Record {
        name: Arc<str>,
        link: Link,
    },
    /// A C type that is only declared.
    Incomplete(Arc<str>),
    /// A Rust type whose layout the language leaves open, such as `&str`.
    Unspecified(Arc<str>),
    Unseen,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Signed,
    Unsigned,
    /// That of a plain `char` or of an enum, which differs between compilers.
    Either,
}

#[derive(Debug)]
pub struct Signature {
    /// As it stands after `extern` in Rust.
    pub abi: String,
    /// `None` for C's `f()`, which says nothing of them.
    pub parameters: Option<Vec<Ty>>,
    pub is_variadic: bool,
    pub result: Ty,
}

impl Signature {
    pub const C: &str = "C";
    pub const RUST: &str = "Rust";

    pub fn abi_of(function: &syn::TypeFnPtr) -> String {
        match &function.abi {
            Some(syn::Abi { name: Some(name), .. }) => name.value(),
            Some(_) => Signature::C.to_owned(),
            None => Signature::RUST.to_owned(),
        }
    }
}
