//! The one trait that the derive implements, and what the library builds from it.
//!
//! rustc checks each line of an expansion again for every type, and the code here only once. It also
//! validates all that a constant points to, each time, so a layout is built by a function.

use super::heads::{C_STRUCT, shape};
use super::known::Known;
use super::unpromoted;
use crate::model::{Contents, Form, Head, Layout, LayoutReport, Type};
use crate::placement::{Shape, place};

/// A `CStruct`'s name, labels and types.
pub type Brief = (&'static str, &'static str, &'static [Type]);

const MAX_BRIEF_FIELDS: usize = 16;

/// In `BRIEF` and `FULL`, the types need have only sizes and alignments, which is all that the check takes.
pub trait Described<Lazy = ()> {
    type Role;
    /// A `CStruct` has this.
    const BRIEF: Brief = ("", "", &[]);
    /// Any other type has this.
    const FULL: Option<Layout> = None;
    /// The types with their contents, where those lack them. The impl is then for any `Lazy`, since
    /// rustc evaluates each constant that an impl names unless it has a parameter.
    const TYPES: Option<&'static [Type]> = None;
    /// What a pointer to the type is said to point to. Only `cargo layout` has it filled in.
    const NAME: &'static str = "_";
    /// A `CStruct`'s id under `cargo layout`.
    const ID: u64 = 0;
    /// Only `Numbers` has this.
    const PROBED_TYPES: &'static [Type] = &[];
}

/// A struct of few fields, with `repr(C)` and no other attribute that bears on its layout. The
/// compiler's offsets go only to its check, which fails the build unless they are the rules'.
pub enum CStruct {}
/// Any other type that holds none of its parameters by value.
pub enum Other {}
/// A type that holds one, and is `Known` only where it is `Deep`.
pub enum Generic {}
/// Other crates may implement traits for references and `Box`es, so coherence lets those be `Known`
/// only the way that derived types are.
pub enum Pointer {}

/// A probe of a type parameter sees only its bounds, so a generic `LAYOUT` can't see into `T`. This
/// has the same fields, probed where `T: Known`.
pub trait Deep {
    const TYPES: &'static [Type];
}

pub trait StandardPointer {
    const CONTENTS: &'static Contents;
}

/// The role of a derived type, and what it adds to a `Brief`.
pub trait Completes<T: ?Sized> {
    const SHAPE: Shape = Shape { size: 0, align: 1 };
    const OFFSETS: &'static [usize] = &[];
    const FORM: Option<&'static Form> = None;
}

impl<T: Described> Completes<T> for CStruct {
    const SHAPE: Shape = shape::<T>();
    const OFFSETS: &'static [usize] = const { &c_offsets(T::BRIEF.2) }.split_at(T::BRIEF.2.len()).0;
    #[expect(clippy::init_numbered_fields, reason = "a call wouldn't keep the form alive")]
    const FORM: Option<&'static Form> = match T::ID {
        0 => None,
        id => Some { 0: &Form { id, ..Form::C } },
    };
}

impl<T: ?Sized> Completes<T> for Other {}
impl<T: ?Sized> Completes<T> for Generic {}

const fn c_offsets(types: &[Type]) -> [usize; MAX_BRIEF_FIELDS] {
    let mut offsets = [0; MAX_BRIEF_FIELDS];
    let mut end = 0;
    let mut _align_mask = 0;
    let mut index = 0;
    let count = types.len();
    while index < count {
        offsets[index] = place!(types[index], end, _align_mask);
        index += 1;
    }
    offsets
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no layout report",
    note = "add `#[derive(LayoutReport)]` to the type; a reference or a `Box` has none of its own"
)]
pub trait Derived: Described<Role: Completes<Self>> {}

#[diagnostic::do_not_recommend]
impl<T: Described<Role: Completes<T>> + ?Sized> Derived for T {}

/// The layout without the contents of its fields, unless those are all numbers.
pub(super) const fn outline<Role: Completes<T>, T: Described + ?Sized>() -> Layout {
    if let Some(full) = T::FULL {
        return full;
    }
    let (name, labels, types) = T::BRIEF;
    let Shape { size, align } = Role::SHAPE;
    let offsets = Role::OFFSETS;
    let form = if let Some(form) = Role::FORM { form } else { &C_STRUCT };
    Layout { name, head: Head { size, align, form }, labels, types, offsets }
}

pub const fn layout<T: Derived + ?Sized>() -> Layout {
    layout_as::<T::Role, T>()
}

pub(super) const fn layout_as<Role: Completes<T>, T: Described + ?Sized>() -> Layout {
    let mut layout = outline::<Role, T>();
    if let Some(types) = T::TYPES {
        layout.types = types;
    }
    layout
}

// With `do_not_recommend` here, rustc would drop the message of `Derived` for `Plain::LAYOUT`.
impl<T: Derived + ?Sized> LayoutReport for T {
    const LAYOUT: &'static Layout = unpromoted!(layout::<T>());
    const __NAME: &'static str = T::NAME;
}

/// How a role sums up a type that has it.
pub trait SumsUp<T> {
    const CONTENTS: &'static Contents;
}

macro_rules! by_layout {
    ($($role:ident)*) => {$(
        impl<T: LayoutReport> SumsUp<T> for $role {
            const CONTENTS: &'static Contents = unpromoted!(Contents::of(T::LAYOUT));
        }
    )*};
}
by_layout!(CStruct Other);

impl<T: Derived + Deep> SumsUp<T> for Generic {
    const CONTENTS: &'static Contents =
        &Contents::of(const { &Layout { types: <T as Deep>::TYPES, ..outline::<T::Role, T>() } });
}

impl<T: StandardPointer> SumsUp<T> for Pointer {
    const CONTENTS: &'static Contents = T::CONTENTS;
}

impl<T: Described<Role: SumsUp<T>>> Known for T {
    const CONTENTS: &'static Contents = <T::Role as SumsUp<T>>::CONTENTS;
}
