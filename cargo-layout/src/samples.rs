//! The types that the unit tests share.

#![expect(dead_code, reason = "only their layouts are used")]

use layout_report::LayoutReport;

use crate::facts::Builder;
use crate::model::{Entry, Inventory, TypeDef};

#[derive(LayoutReport)]
#[repr(C)]
pub struct Packet {
    flag: u8,
    id: u64,
    port: u16,
}

#[derive(LayoutReport)]
#[repr(C)]
pub struct Queue {
    len: u8,
    head: Packet,
    history: [u32; 12],
    opaque: Opaque,
}

pub struct Opaque(u16);

#[derive(LayoutReport)]
pub struct Free {
    small: u8,
    name: String,
    last: u8,
}

#[derive(LayoutReport)]
#[repr(u8)]
pub enum Message {
    Quit,
    Move(u16, u32),
    Text([u8; 200]),
}

#[derive(LayoutReport)]
#[repr(C)]
pub union Word {
    byte: u8,
    halves: [u16; 3],
    whole: u32,
}

#[derive(LayoutReport)]
#[repr(C)]
pub struct Frame {
    len: u8,
    samples: [u32],
}

/// `Packet` and `Message` after some edits, and `Queue` after none of its own.
pub mod edited {
    use super::{LayoutReport, Opaque};

    #[derive(LayoutReport)]
    #[repr(C)]
    pub struct Packet {
        id: i64,
        flag: u8,
        hops: [u32; 3],
    }

    #[derive(LayoutReport)]
    #[repr(C)]
    pub struct Queue {
        len: u8,
        head: Packet,
        history: [u32; 12],
        opaque: Opaque,
    }

    #[derive(LayoutReport)]
    #[repr(u16)]
    pub enum Message {
        Ping,
        Quit,
        Move(u16, u32),
    }
}

/// One type of each kind.
pub fn inventory() -> Inventory {
    Builder::default()
        .with::<Packet>()
        .with::<Queue>()
        .with::<Free>()
        .with::<Message>()
        .with::<Word>()
        .with::<Frame>()
        .build()
}

pub fn only<T: LayoutReport + ?Sized>() -> Inventory {
    Builder::default().with::<T>().build()
}

pub fn find<'a>(inventory: &'a Inventory, name: &str) -> (&'a Entry, &'a TypeDef) {
    inventory.defs().find(|(_, def)| def.name.short() == name).unwrap()
}
