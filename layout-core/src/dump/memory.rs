//! Printing a value's bytes in words.

use core::fmt::{self, Display, Formatter, Write};

use super::byte::{Byte, Content, Dump, Path};
use crate::model::{Layout, LayoutReport};

const WORD: usize = size_of::<usize>();

/// Shows a value's memory in hex words of the target's byte order, with the fields in each.
///
/// Padding appears as `..`, and bytes that safe code can't read as `??`. Neither is ever read.
///
/// ```
/// # use layout_report::{LayoutReport, dump};
/// #[derive(LayoutReport)]
/// #[repr(C)]
/// #[layout(dump)]
/// struct Sample { level: f32 }
///
/// assert!(dump(&Sample { level: 1.0 }).to_string().contains("3f800000"));
/// ```
pub fn dump<T: Dump + LayoutReport + ?Sized>(value: &T) -> Memory<'_, T> {
    Memory { value, layout: T::LAYOUT, byte_at: T::byte_at }
}

/// A value's memory, ready to print; see [`dump`].
// It has no bounds, so that a type without `Dump` gets one error and not three.
pub struct Memory<'a, T: ?Sized> {
    value: &'a T,
    layout: &'static Layout,
    byte_at: fn(&T, usize, &mut Path<'_>) -> Byte,
}

impl<T: ?Sized> Display for Memory<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let size = size_of_val(self.value);
        let unit = if size == 1 { "byte" } else { "bytes" };
        write!(f, "{}{}: {size} {unit}", self.layout.name(), self.layout.arguments())?;
        write_words(f, size, &|offset, path| (self.byte_at)(self.value, offset, path))
    }
}

type Reader<'a> = dyn Fn(usize, &mut Path<'_>) -> Byte + 'a;

fn write_words(f: &mut Formatter<'_>, size: usize, read: &Reader<'_>) -> fmt::Result {
    let width = (size.max(1).ilog2() as usize / 4 + 1).max(4);
    let mut offset = 0;
    let mut padding = false;
    let mut unreadable = false;
    while offset < size {
        write!(f, "\n  0x{offset:0width$x}  ")?;
        let first = read(offset, &mut Path::silent());
        let skipped = first.skippable / WORD * WORD;
        if skipped > 2 * WORD {
            write!(f, "... {skipped} bytes not shown, from ")?;
            write_name(f, offset, first, read)?;
            offset += skipped;
            continue;
        }
        let word = offset..size.min(offset + WORD);
        let mut bytes = [None; WORD];
        for (slot, at) in bytes.iter_mut().zip(word.clone()) {
            *slot = Some(read(at, &mut Path::silent()));
        }
        for index in 0..WORD {
            let index = if cfg!(target_endian = "little") { WORD - 1 - index } else { index };
            match bytes[index].map(|byte| byte.content) {
                Some(Content::Value(value)) => write!(f, "{value:02x}")?,
                Some(Content::Padding) => f.write_str("..").map(|()| padding = true)?,
                Some(Content::Unreadable) => f.write_str("??").map(|()| unreadable = true)?,
                None => f.write_str("  ")?,
            }
        }
        let mut separator = "  ";
        while let Some(&Some(byte)) = bytes.get(offset - word.start) {
            if byte.content != Content::Padding {
                f.write_str(separator)?;
                write_name(f, offset, byte, read)?;
                separator = ", ";
            }
            offset += byte.remaining.max(1);
        }
        offset = word.end;
    }
    if padding {
        f.write_str("\n  .. is padding")?;
    }
    if unreadable {
        f.write_str("\n  ?? can't be read safely")?;
    }
    Ok(())
}

fn write_name(f: &mut dyn Write, offset: usize, byte: Byte, read: &Reader<'_>) -> fmt::Result {
    if byte.content == Content::Padding {
        return f.write_str("padding");
    }
    let mut path = Path::to(f);
    read(offset, &mut path);
    path.finish()
}
