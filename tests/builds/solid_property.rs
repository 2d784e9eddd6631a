//! Whenever `no_padding` passes a type, rustc lets a constant read every byte of its values.
//!
//! The generated crate transmutes, as that is the only way to ask.

use std::fmt::Write;

use fastrand::Rng;
use test_support::Project;

const PRELUDE: &str = "#![allow(warnings)]
use std::{cell::Cell, cmp::*, marker::PhantomData, mem::*, net::*, num::*};
use layout_report::LayoutReport;
struct Id<T>(u32, PhantomData<T>);
#[repr(align(8))] struct Narrow<T>(NonZero<u32>, PhantomData<T>);
type MaybeId<T> = Option<Id<T>>;
type MaybeNarrow<T> = Option<Narrow<T>>;
type Maybe<T> = Option<T>;
type Padded<T> = (u8, u32, PhantomData<T>);
trait Pick { type First; type Second; }
impl<A, B> Pick for (A, B) { type First = A; type Second = B; }
#[derive(LayoutReport)] #[repr(C)] struct Pair<A, B>(A, B);
#[derive(LayoutReport)] #[repr(u8)] enum Either<A, B> { Left(A), Right(B) }
mod fake { pub struct Option<T>(pub u8, pub T); }
";

/// Types, and values of each that between them leave unset whatever can be.
const LEAVES: &[(&str, &[&str])] = &[
    ("u8", &["0u8"]),
    ("u16", &["0u16"]),
    ("u32", &["0u32"]),
    ("u64", &["0u64"]),
    ("bool", &["true"]),
    ("char", &["'a'"]),
    ("Ordering", &["Ordering::Less"]),
    ("NonZero<u16>", &["NonZero::<u16>::MIN"]),
    ("Ipv4Addr", &["Ipv4Addr::LOCALHOST"]),
    ("Ipv6Addr", &["Ipv6Addr::LOCALHOST"]),
    ("IpAddr", &["IpAddr::V4(Ipv4Addr::LOCALHOST)"]),
    ("MaybeUninit<u32>", &["MaybeUninit::uninit()"]),
    ("Option<bool>", &["None", "Some(true)"]),
    ("Option<char>", &["None", "Some('a')"]),
    ("Option<&'static u8>", &["None"]),
    ("Option<&'static str>", &["None"]),
    ("Option<fn()>", &["None"]),
    ("Maybe<for<'a> fn(&'a u8) -> &'a u8>", &["None"]),
    ("Option<unsafe extern \"C\" fn(&mut u8, u32)>", &["None"]),
    ("MaybeId<fn()>", &["None"]),
    ("MaybeNarrow<fn(&u8)>", &["None"]),
    ("Option<Narrow<fn()>>", &["None"]),
    ("Padded<fn()>", &["(0, 0, PhantomData)"]),
    #[cfg(target_arch = "x86_64")]
    ("std::arch::x86_64::__m128i", &["unsafe { transmute([0u8; 16]) }"]),
];

struct Sample {
    ty: String,
    values: Vec<String>,
}

fn sample(rng: &mut Rng, depth: usize, items: &mut String) -> Sample {
    if depth == 0 {
        let (ty, values) = rng.choice(LEAVES).unwrap();
        return Sample {
            ty: (*ty).to_owned(),
            values: values.iter().map(|&value| value.to_owned()).collect(),
        };
    }
    let [a, b] = [depth - 1, rng.usize(..depth)].map(|depth| sample(rng, depth, items));
    let x = &a.ty;
    let y = &b.ty;
    let each = |wrap: &dyn Fn(&str) -> String| {
        a.values.iter().map(|value| wrap(value)).collect::<Vec<_>>()
    };
    let both = |wrap: &dyn Fn(&str, &str) -> String| {
        let count = a.values.len().max(b.values.len());
        a.values
            .iter()
            .cycle()
            .zip(b.values.iter().cycle())
            .take(count)
            .map(|(a, b)| wrap(a, b))
            .collect()
    };
    let (ty, values) = match rng.u8(..11) {
        0 => (format!("[{x}; 2]"), each(&|a| format!("[{a}, {a}]"))),
        1 => (format!("Cell<{x}>"), each(&|a| format!("Cell::new({a})"))),
        2 => (format!("ManuallyDrop<{x}>"), each(&|a| format!("ManuallyDrop::new({a})"))),
        3 => (
            format!("Option<{x}>"),
            [vec!["None".to_owned()], each(&|a| format!("Some({a})"))].concat(),
        ),
        4 => (format!("({x}, {y})"), both(&|a, b| format!("({a}, {b})"))),
        5 => (format!("Pair<{x}, {y}>"), both(&|a, b| format!("Pair({a}, {b})"))),
        6 => (
            format!("Either<{x}, {y}>"),
            [
                both(&|a, _| format!("Either::Left({a})")),
                both(&|_, b| format!("Either::Right({b})")),
            ]
            .concat(),
        ),
        7 => (format!("<({x}, {y}) as Pick>::First"), a.values.clone()),
        8 => (format!("<({y}, {x}) as Pick>::Second"), a.values.clone()),
        9 => (format!("fake::Option<{x}>"), each(&|a| format!("fake::Option(0, {a})"))),
        _ => {
            let alias = format!("Alias{}", items.len());
            writeln!(items, "type {alias} = {x};").unwrap();
            (alias, a.values.clone())
        }
    };
    Sample { ty, values }
}

#[test]
fn what_passes_has_no_unset_byte() {
    const TYPES: usize = 900;
    let mut rng = Rng::with_seed(10);
    let mut source = PRELUDE.to_owned();
    let mut lines = Vec::new();
    for index in 0..TYPES {
        let Sample { ty, values } = sample(&mut rng, index % 4, &mut source);
        write!(source, "#[derive(LayoutReport)] #[layout(no_padding)] struct S{index}({ty});")
            .unwrap();
        for value in values {
            write!(
                source,
                "const _: [u8; size_of::<S{index}>()] = unsafe {{ transmute(S{index}({value})) }};"
            )
            .unwrap();
        }
        source += "\n";
        lines.push((source.lines().count(), ty));
    }
    let errors = Project::new("solid", "src/lib.rs", &source)
        .cargo("check --message-format short")
        .fails()
        .stderr;
    let mut passed = 0;
    let mut unset = 0;
    for (line, ty) in &lines {
        let here: Vec<_> = errors
            .lines()
            .filter(|error| error.starts_with(&format!("src/lib.rs:{line}:")))
            .collect();
        assert!(here.iter().all(|error| error.contains("E0080")), "{here:?}");
        let is_refused = here.iter().any(|error| error.contains("evaluation panicked"));
        let is_unset = here.iter().any(|error| error.contains("uninitialized"));
        assert!(is_refused || here.is_empty(), "`{ty}` passes, but {here:?}");
        passed += usize::from(!is_refused);
        unset += usize::from(is_unset);
    }
    assert!(
        passed > TYPES / 4 && unset > TYPES / 4,
        "{passed} passed, and {unset} leave bytes unset"
    );
}
