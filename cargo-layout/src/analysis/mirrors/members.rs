//! A C type's fields, opened as far as its mirror opens them.

use std::collections::HashSet;
use std::ops::Range;

use super::names::{folded, hides_contents};
use crate::model::{Field, Holds, Kind, Role, TypeDef, TypeId, Types};

/// A field of the C type, or of a struct in it, at its offset in the whole.
pub struct Member {
    pub field: Field,
    pub bytes: Range<usize>,
    /// Whether it is a flexible array.
    pub is_tail: bool,
}

impl Member {
    /// The C type itself, as if it were its only member.
    pub fn whole(id: TypeId, def: &TypeDef) -> Member {
        let name = def.name.to_string();
        let field = Field::new(name.clone(), name, def.size, Holds::Nested(id));
        Member { field: Field { align: def.align, ..field }, bytes: 0..def.size, is_tail: false }
    }
}

pub fn members(rust: &TypeDef, c: TypeId, types: &Types) -> Vec<Member> {
    let def = &types[c];
    if def.kind == Kind::Union && rust.kind != Kind::Union {
        return vec![Member::whole(c, def)];
    }
    let nested = rust.fields.iter().filter(|field| field.nested().is_some());
    let spelled_out =
        rust.fields.iter().filter(|field| field.size > 0 && !hides_contents(&field.name));
    let mut opener = Opener {
        types,
        names: rust.fields.iter().map(|field| folded(&field.name)).collect(),
        nested: nested.filter_map(Field::bytes).collect(),
        places: spelled_out.filter_map(Field::bytes).collect(),
        members: Vec::new(),
    };
    opener.places.sort_by_key(|bytes| bytes.start);
    opener.add_fields(def, 0, "");
    opener.members
}

/// All but `types` and `members` describe the mirror's fields.
struct Opener<'a> {
    types: &'a Types,
    names: HashSet<String>,
    /// The bytes of those that have fields.
    nested: HashSet<Range<usize>>,
    places: Vec<Range<usize>>,
    members: Vec<Member>,
}

impl Opener<'_> {
    fn add_fields(&mut self, c: &TypeDef, base: usize, prefix: &str) {
        for (index, field) in c.fields.iter().enumerate() {
            let start = base + field.offset.unwrap_or(0);
            let bytes = start..start + field.size;
            let is_anonymous = field.role == Role::Anonymous;
            let inner = self.types.nested(field).filter(|inner| inner.size == field.size);
            let mut shown = field;
            match inner.filter(|_| c.kind == Kind::Struct).map(|inner| (inner.kind, inner)) {
                Some((Kind::Struct, inner)) if is_anonymous && !self.nested.contains(&bytes) => {
                    self.add_fields(inner, start, prefix);
                    continue;
                }
                Some((Kind::Struct, inner)) if !is_anonymous && self.spreads(field, &bytes) => {
                    self.add_fields(inner, start, &format!("{prefix}{}.", field.name));
                    continue;
                }
                Some((Kind::Union, inner)) if is_anonymous => {
                    shown = self.chosen_member(inner).unwrap_or(field);
                }
                _ => {}
            }
            let field = Field { name: format!("{prefix}{}", shown.name), ..shown.clone() };
            self.members.push(Member { field, bytes, is_tail: c.is_tail(index) });
        }
    }

    /// Whether the mirror has a struct's fields in place of it, as `st_atime` and `st_atime_nsec`
    /// stand for `st_atim`.
    fn spreads(&self, field: &Field, bytes: &Range<usize>) -> bool {
        let first = self.places.get(self.places.partition_point(|place| place.start < bytes.start));
        !self.names.contains(&folded(&field.name))
            && first.is_some_and(|first| first.start == bytes.start && first.end < bytes.end)
    }

    /// The mirror may stand for a union with one member that fills it.
    fn chosen_member<'u>(&self, union: &'u TypeDef) -> Option<&'u Field> {
        union.fields.iter().find(|member| {
            member.size == union.size
                && member.bits.is_none()
                && self.names.contains(&folded(&member.name))
        })
    }
}
