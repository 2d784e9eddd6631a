//! What the user can do about a cause for which there can be no estimate.

use super::{Adviser, Held, Link};
use crate::model::{Field, TypeDef, TypeId};

pub struct Hint<'a> {
    pub function: &'a TypeDef,
    pub about: About<'a>,
}

pub enum About<'a> {
    /// Each way to avoid its cost changes the signature.
    Argument { field: &'a Field, is_stored_twice: bool },
    /// Debug info can't tell it from another local of this name.
    Shadowed(&'a str),
}

impl<'a> Adviser<'a> {
    /// In the order of a future's chain.
    pub(super) fn hints(&self, id: TypeId) -> Vec<Hint<'a>> {
        self.chain(id).iter().filter_map(|link| self.hint(link)).collect()
    }

    pub(super) fn hint(&self, link: &Link<'a>) -> Option<Hint<'a>> {
        let function =
            Some(&self.inventory.types[link.holder]).filter(|holder| holder.is_editable)?;
        let about = match link.held {
            Held::Argument { field, is_stored_twice } if function.name.is_async_fn() => {
                About::Argument { field, is_stored_twice }
            }
            Held::Unexplained([first, ..]) => About::Shadowed(first),
            Held::Value(local)
                if link.state.may_hide_any_size()
                    && link.state.shadowed().contains(&local.name) =>
            {
                About::Shadowed(&local.name)
            }
            _ => return None,
        };
        Some(Hint { function, about })
    }
}
