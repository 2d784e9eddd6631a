// Types whose layouts are the same on every target, and which each need one behaviour of rustc's.
#![no_std]

use core::future::{Future, pending};
use core::hint::black_box;

// No invocation has these names among its tokens, so only the crate's metadata reveals them.
macro_rules! declare {
    ($module:ident, $plain:ident, $generic:ident) => {
        pub mod $module {
            pub struct $plain([u8; 11]);
            pub struct $generic<T>(T);
        }
    };
}
macro_rules! declare_hidden {
    () => {
        declare!(generated_module, MacroMade, MacroMadeGeneric);
    };
}
declare_hidden!();

pub struct Unused([u8; 13]);

struct OnlyInDeadCode([u8; 17]);

fn dead_code(_: OnlyInDeadCode) {}

pub struct WithoutRepr(u8, u16);

#[repr(C)]
pub struct WithRepr(u8, u16);

pub const CONSTANT: i16 = -1234;

pub enum Niche {
    Present(bool),
    Absent,
}

#[repr(u8)]
pub enum Tagged {
    First(u8) = 3,
    Second = 200,
}

#[repr(align(32))]
pub enum Aligned {
    First,
    Second,
}

#[repr(C)]
pub struct SliceTail {
    length: u8,
    tail: [[u8; 3]],
}

pub struct ObjectTail(u8, dyn Send);

pub struct WidePointer(&'static [u8]);

pub struct Callback(Option<fn(*mut Callback)>);

pub struct FunctionItemContainer<F>(F, u8);

pub fn wrap_function_item() -> FunctionItemContainer<impl Sized> {
    FunctionItemContainer(propagate, 0)
}

pub enum NonZeroNiche {
    Present(core::num::NonZeroU8),
    Absent,
}

pub enum DurationNiche {
    Present(core::time::Duration),
    Absent,
}

pub struct Error([u8; 19]);

pub fn propagate(input: Result<u8, Error>) -> Result<u16, Error> {
    Ok(input?.into())
}

pub async fn suspend(argument: [u8; 5]) {
    let local = [0u8; 23];
    pending::<()>().await;
    black_box((&local, &argument));
}

// The two locals are never live together, so they overlap.
pub async fn overlap() {
    {
        let first = [0u8; 29];
        pending::<()>().await;
        black_box(&first);
    }
    let second = [0u8; 31];
    pending::<()>().await;
    black_box(&second);
}

pub trait Spawn: Sized {
    fn spawn(self) -> impl Future;
}

impl<T> Spawn for T {
    fn spawn(self) -> impl Future {
        async move { drop(self) }
    }
}

impl Unused {
    pub fn capture(self) -> impl Sized {
        black_box(0u8.spawn());
        move || drop(self)
    }
}

#[cfg(has_std)]
pub mod with_std {
    extern crate std;

    pub enum CapacityNiche {
        Present(std::vec::Vec<u8>),
        Absent,
        Unknown,
    }

    #[cfg(unix)]
    pub enum DescriptorNiche {
        Present(std::os::fd::OwnedFd),
        Absent,
    }

    pub struct Collections {
        boxed: std::boxed::Box<u8>,
        vector: Option<std::vec::Vec<u8>>,
        map: std::collections::HashMap<u8, u8>,
    }
}
