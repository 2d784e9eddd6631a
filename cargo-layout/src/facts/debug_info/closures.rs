//! The lines of closures. rustc gives a closure's type none, but the function beside it has one.

use std::cell::OnceCell;

use gimli::constants as dw;

use super::entries::{Attributes, Unit};
use crate::model::Span;

/// By the hash of a scope and a closure's number there.
type Lines = foldhash::HashMap<(u64, Vec<u8>), Span>;

pub struct Closures<'a, 'data> {
    units: &'a [Unit<'data>],
    /// By scope, the functions that are yet to be read.
    functions: OnceCell<foldhash::HashMap<u64, Vec<(&'a Unit<'data>, gimli::UnitOffset)>>>,
    lines: Lines,
}

/// The `3` of `{closure#3}<T>`, if the name starts with this prefix.
fn number<'a>(name: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    name.strip_prefix(prefix.as_bytes())?.split(|&byte| byte == b'}').next()
}

impl<'a, 'data> Closures<'a, 'data> {
    pub fn of(units: &'a [Unit<'data>]) -> Closures<'a, 'data> {
        Closures { units, functions: OnceCell::new(), lines: Lines::default() }
    }

    /// For the type of this name, in the scope with this hash.
    pub fn span(&mut self, scope: u64, name: &[u8]) -> Option<Span> {
        let units = self.units;
        self.functions.get_or_init(|| {
            let mut by_scope = foldhash::HashMap::<_, Vec<_>>::default();
            for unit in units {
                for &(scope, offset) in &unit.functions {
                    by_scope.entry(unit.scopes[scope].hash).or_default().push((unit, offset));
                }
            }
            by_scope
        });
        for (unit, offset) in self.functions.get_mut()?.remove(&scope).unwrap_or_default() {
            let found = closure_at(unit, offset);
            self.lines.extend(found.map(|(number, span)| ((scope, number), span)));
        }
        self.lines.get(&(scope, number(name, "{closure_env#")?.to_owned())).cloned()
    }
}

fn closure_at(unit: &Unit<'_>, offset: gimli::UnitOffset) -> Option<(Vec<u8>, Span)> {
    let entry = unit.header.entry(offset).ok()?;
    let name = unit.dwarf.attr_string(&unit.header, entry.attr_value(dw::DW_AT_name)?).ok()?;
    let number = number(name.slice(), "{closure#")?.to_owned();
    let value = |name| entry.attr(name)?.raw_value().udata_value()?.try_into().ok();
    let file = value(dw::DW_AT_decl_file)?;
    let line = value(dw::DW_AT_decl_line)?;
    Some((number, unit.span(&Attributes { file, line, ..Attributes::default() })?))
}
