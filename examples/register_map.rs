//! A peripheral's registers, with each offset copied from its data sheet.

use core::cell::UnsafeCell;

use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[repr(C)]
#[layout(no_padding, size = 0x20, align = 4)]
struct Uart {
    #[layout(offset = 0x00)]
    data: UnsafeCell<u32>,
    #[layout(offset = 0x04, padding_after = 2)]
    status: UnsafeCell<u16>,
    #[layout(offset = 0x08)]
    control: UnsafeCell<u32>,
    _reserved: [u32; 4],
    #[layout(offset = 0x1c)]
    baud_divisor: UnsafeCell<u32>,
}

fn main() {
    println!("{}", Uart::LAYOUT);
}
