// A warning that has an order of fields in its type, as that of `#[reorder]` has.
#![no_std]

pub struct Shrinks<const FROM: usize, const TO: usize, Order>(core::marker::PhantomData<Order>);

pub const fn advise<Order>() -> Shrinks<24, 16, Order> {
    Shrinks(core::marker::PhantomData)
}

const _: () = {
    #[warn(unused_results)]
    advise::<(u64, u8)>();
};
