//! Printing a report at run time, a few lines at a time through one small buffer.

use core::fmt::{self, Display, Formatter};

use super::advice::{write_consequences, write_gain, write_order};
use super::summary::{headline, write_totals};
use super::table::Table;
use crate::model::{Field, Inside, Layout, Row, Rows};
use crate::text::Text;
use crate::wording::Expansion;

impl Display for Layout {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}: {}", self.name, self.arguments(), headline(self))?;
        if self.rows().next().is_some() || self.lists_variants() {
            let table = Table::new(self);
            f.write_str("\n")?;
            print(f, |out| table.write_header(out))?;
            Printer { f, expanded_rows: 0 }.layout(table)?;
        }
        f.write_str("\n")?;
        print_within::<LIST_BYTES, _>(f, |out| write_totals(out, self))?;
        let Some((placement, reason)) = self.suggest() else { return Ok(()) };
        let mut fields = placement.fields();
        print(f, |out| write_order(out, &mut fields, 1))?;
        fields.try_for_each(|field| write!(f, ", {}", field.name()))?;
        print(f, |out| {
            write_gain(out, self, placement.size(), reason);
            write_consequences(out, self, &placement, reason);
        })
    }
}

/// Room for the lines that list several names, each at its longest.
const LIST_BYTES: usize = 16 * 1024;

fn print<T>(f: &mut Formatter<'_>, write: impl FnOnce(&mut Text) -> T) -> Result<T, fmt::Error> {
    print_within::<1024, T>(f, write)
}

fn print_within<const BYTES: usize, T>(
    f: &mut Formatter<'_>,
    write: impl FnOnce(&mut Text) -> T,
) -> Result<T, fmt::Error> {
    let mut buffer = [0; BYTES];
    let mut out = Text::new(&mut buffer);
    let result = write(&mut out);
    f.write_str(out.as_str())?;
    Ok(result)
}

struct Printer<'a, 'f> {
    f: &'a mut Formatter<'f>,
    expanded_rows: usize,
}

impl Printer<'_, '_> {
    fn layout(&mut self, table: Table) -> fmt::Result {
        if !table.layout.lists_variants() {
            return self.rows(table, table.layout.rows());
        }
        let largest = table.layout.largest_variant();
        table.layout.variants().try_for_each(|variant| {
            let part = print(self.f, |out| table.write_variant(out, variant, largest))?;
            self.rows(part, variant.rows())
        })
    }

    fn rows<'l>(&mut self, mut table: Table<'l>, mut rows: Rows<'l>) -> fmt::Result {
        rows.try_for_each(|row| {
            print(self.f, |out| table.write_row(out, row))?;
            match row {
                Row::Field(field) if self.f.alternate() => self.expand(&table, field),
                _ => Ok(()),
            }
        })
    }

    fn expand(&mut self, table: &Table, field: Field) -> fmt::Result {
        let unlinked = matches!(field.ty().contents.inside, Inside::Unlinked(_));
        let nested = match field.nested() {
            Some(nested) if nested.size() > 0 => nested,
            _ if unlinked => field.layout,
            _ => return Ok(()),
        };
        let part = table.within(field, nested);
        let is_cut = unlinked
            || self.expanded_rows > Expansion::MAX_ROWS
            || part.depth > Expansion::MAX_DEPTH;
        let expansion =
            if is_cut { Expansion::Nothing } else { Expansion::of(field.size() / nested.size()) };
        if expansion == Expansion::FirstOfSlice && !field.is_slice_tail() {
            return Ok(());
        }
        if expansion != Expansion::Whole {
            print(self.f, |out| part.start_remark(out))?;
            expansion.fmt(self.f)?;
        }
        if is_cut {
            return Ok(());
        }
        self.expanded_rows += nested.types.len() + nested.form().variants.len();
        self.layout(part)
    }
}
