// Constants that fail as the derive's do under `cargo layout`. The tool replaces the `$` placeholders.
#![no_std]

#[track_caller]
pub const fn record(message: &str) {
    panic!("{}", message)
}

pub struct Tell<FieldTypes, const ID: u64>(core::marker::PhantomData<FieldTypes>);

impl<FieldTypes, const ID: u64> Tell<FieldTypes, ID> {
    pub const FIELD_TYPES: () = record($FIELD_TYPES_MESSAGE);
}

const _: () = record($RECORD_MESSAGE);
const _: () = Tell::<(Option<[u8; 3]>, fn(u16) -> u32), 7>::FIELD_TYPES;

#[deny(warnings)]
#[warn(unknown_lints)]
const _: () = {
    #[allow($LEVEL_PROBE)]
    const _: () = ();
};
