//! Visiting types from the inside out. It doesn't recurse, as they may nest to any depth.

use super::entries::{Attributes, Class, Raw, Reference, Unit, resolve};

pub trait Visitor {
    /// Whether the type is yet to be visited. Saying so once only is what ends a damaged file's cycle.
    fn enter(&mut self, ty: Reference) -> bool;

    /// Comes after all that the type holds.
    fn leave(&mut self, ty: Reference);
}

enum Step {
    Enter(Reference),
    Leave(Reference),
}

/// Keeps its stack between walks.
#[derive(Default)]
pub struct Walker(Vec<Step>);

impl Walker {
    pub fn walk(&mut self, units: &[Unit<'_>], root: Reference, visitor: &mut impl Visitor) {
        self.0.push(Step::Enter(root));
        while let Some(step) = self.0.pop() {
            match step {
                Step::Leave(ty) => visitor.leave(ty),
                Step::Enter(ty) if visitor.enter(ty) => {
                    self.0.push(Step::Leave(ty));
                    let held =
                        parts(ty.raw(units)).filter_map(|about| resolve(units, ty.unit, about.ty));
                    self.0.extend(held.map(Step::Enter));
                }
                Step::Enter(_) => {}
            }
        }
    }
}

/// The entries whose types a type holds by value.
pub fn parts<'a, 'data>(raw: &'a Raw<'data>) -> impl Iterator<Item = &'a Attributes<'data>> {
    let is_indirect = matches!(raw.class, Class::Pointer | Class::Function | Class::CppOnly(_));
    let all = [&raw.about].into_iter().chain(raw.members.iter().map(|member| &member.about));
    all.take(if is_indirect { 0 } else { usize::MAX })
}
