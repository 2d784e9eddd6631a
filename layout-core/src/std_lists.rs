//! Lists of the standard library's types, for the modules that implement a trait for each.

/// Calls a macro with these type parameters, and with each shorter list of them.
macro_rules! each_arity {
    ($callback:ident: $($first:ident $($rest:ident)*)?) => {
        $callback!($($first $($rest)*)?);
        $($crate::std_lists::each_arity!($callback: $($rest)*);)?
    };
}
pub(crate) use each_arity;

/// Calls a macro with each atomic integer type, and the type of its value.
///
/// No stable `cfg` says which of them a target has: `target_has_atomic` is off wherever there is no
/// compare-and-swap. So each name has a stand-in, which the real type shadows where it exists.
macro_rules! each_atomic {
    ($callback:ident) => {
        $crate::std_lists::each_atomic! { $callback:
            AtomicBool bool, AtomicU8 u8, AtomicI8 i8, AtomicU16 u16, AtomicI16 i16, AtomicU32 u32,
            AtomicI32 i32, AtomicU64 u64, AtomicI64 i64, AtomicUsize usize, AtomicIsize isize
        }
    };
    ($callback:ident: $($atomic:ident $value:ident),*) => {
        #[allow(dead_code, unused_imports, reason = "each target uses one of the two names")]
        const _: () = {
            $(
                struct $atomic($value);
                impl $atomic {
                    fn load(&self, _: core::sync::atomic::Ordering) -> $value {
                        self.0
                    }
                }
            )*
            struct AtomicPtr<T>(*mut T);
            impl<T> AtomicPtr<T> {
                fn load(&self, _: core::sync::atomic::Ordering) -> *mut T {
                    self.0
                }
            }
            {
                use core::sync::atomic::*;
                $($callback!([] $atomic, $value);)*
                $callback!([T] AtomicPtr<T>, *mut T);
            }
        };
    };
}
pub(crate) use each_atomic;

/// Calls a macro with each type that is laid out as the `T` that it wraps, and with its name.
macro_rules! each_wrapper {
    ($callback:ident) => {
        $callback!(Cell core::cell::Cell<T>);
        $callback!(UnsafeCell core::cell::UnsafeCell<T>);
        $callback!(ManuallyDrop core::mem::ManuallyDrop<T>);
        $callback!(Wrapping core::num::Wrapping<T>);
        $callback!(Saturating core::num::Saturating<T>);
        $callback!(Reverse core::cmp::Reverse<T>);
    };
}
pub(crate) use each_wrapper;
