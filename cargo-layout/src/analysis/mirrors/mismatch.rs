//! How a Rust field's type differs from the C one's.

use crate::model::{Sign, Ty};
use crate::words::count;

pub struct Mismatch {
    /// From the types that differ, outwards to the field.
    steps: Vec<Step>,
    problem: Problem,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Element,
    Target,
    /// Counted from 1.
    Argument(usize),
    Result,
}

pub enum Problem {
    Types {
        rust: Ty,
        c: Ty,
    },
    /// The Rust type of this name has no defined layout.
    Undefined(String),
    Abi {
        rust: String,
        c: String,
    },
    Arguments {
        rust: usize,
        c: usize,
    },
    /// Whether it is the Rust function that takes `...`.
    Variadic(bool),
}

impl From<Problem> for Mismatch {
    fn from(problem: Problem) -> Mismatch {
        Mismatch { steps: Vec::new(), problem }
    }
}

impl Mismatch {
    pub fn of_types(rust: &Ty, c: &Ty) -> Mismatch {
        Problem::Types { rust: rust.clone(), c: c.clone() }.into()
    }

    pub fn within(mut self, step: Step) -> Mismatch {
        self.steps.push(step);
        self
    }

    pub fn text(&self, field: &str) -> String {
        let step = |step: &Step| match step {
            Step::Element => "an element of ".to_owned(),
            Step::Target => "the target of ".to_owned(),
            Step::Argument(number) => format!("argument {number} of "),
            Step::Result => "the result of ".to_owned(),
        };
        let subject = format!("{}`{field}`", self.steps.iter().map(step).collect::<String>());
        match &self.problem {
            Problem::Types { rust, c } => {
                format!("{subject} is {} in Rust, but {} in C", in_rust(rust), in_words(c))
            }
            Problem::Undefined(name) => {
                format!("{subject} is a `{name}`, which has no defined layout")
            }
            Problem::Abi { rust, c } => {
                format!("{subject} has the ABI \"{rust}\" in Rust, but \"{c}\" in C")
            }
            Problem::Arguments { rust, c } => {
                format!("{subject} takes {} in Rust, but {c} in C", count(*rust, "argument"))
            }
            Problem::Variadic(true) => format!("{subject} takes `...` in Rust, but not in C"),
            Problem::Variadic(false) => format!("{subject} takes `...` in C, but not in Rust"),
        }
    }
}

fn in_rust(ty: &Ty) -> String {
    match ty {
        Ty::Void => "nothing".to_owned(),
        Ty::Integer { size, sign: Sign::Signed } => format!("`i{}`", size * 8),
        Ty::Integer { size, sign: Sign::Unsigned } => format!("`u{}`", size * 8),
        Ty::Float { size } => format!("`f{}`", size * 8),
        _ => in_words(ty),
    }
}

fn in_words(ty: &Ty) -> String {
    match ty {
        Ty::Void => "`void`".to_owned(),
        Ty::Integer { size, sign } => {
            let kind = match sign {
                Sign::Signed => "a signed integer",
                Sign::Unsigned => "an unsigned integer",
                Sign::Either => "an integer",
            };
            format!("{kind} of {}", count(*size, "byte"))
        }
        Ty::Float { size } | Ty::ExoticFloat { size } => format!("a float of {size} bytes"),
        Ty::Pointer(target) if matches!(**target, Ty::Function(_)) => {
            "a function pointer".to_owned()
        }
        Ty::Pointer(_) => "a pointer".to_owned(),
        Ty::Array(_, length) => format!("an array of {}", count(*length, "element")),
        Ty::Function(_) => "a function".to_owned(),
        Ty::Record { name, .. } if name.is_empty() => "a type without a name".to_owned(),
        Ty::Record { name, .. } | Ty::Incomplete(name) | Ty::Unspecified(name) => {
            format!("`{name}`")
        }
        Ty::Unseen => "unknown".to_owned(),
    }
}
