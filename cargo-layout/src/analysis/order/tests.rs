//! Orders against the best of all permutations. The tests with C compilers hold the placement true.

use std::mem::offset_of;

use fastrand::Rng;

use super::{common_order, reordered, smallest_size, suggestion};
use crate::model::{Field, Holds, Kind, Source, TypeDef, TypeName};
use crate::samples;

/// A member's size and alignment.
type Member = (usize, usize);

/// Each member's offset by the C rules, and the size.
fn place(members: &[Member]) -> (Vec<usize>, usize) {
    let mut end = 0_usize;
    let mut offsets = Vec::new();
    for &(size, align) in members {
        offsets.push(end.next_multiple_of(align));
        end = end.next_multiple_of(align) + size;
    }
    (offsets, end.next_multiple_of(members.iter().map(|member| member.1).max().unwrap()))
}

fn c_struct(members: &[Member]) -> TypeDef {
    let (offsets, size) = place(members);
    let field = |(index, &(size, align)): (usize, &Member)| Field {
        offset: Some(offsets[index]),
        align: Some(align),
        ..Field::new(format!("m{index}"), String::new(), size, Holds::Integer)
    };
    TypeDef {
        align: members.iter().map(|member| member.1).max(),
        follows_c_rules: true,
        fields: members.iter().enumerate().map(field).collect(),
        ..TypeDef::new(TypeName::unscoped("s".to_owned()), Kind::Struct, Source::C, size)
    }
}

/// The least size over all orders of the members from `first` on.
fn least(members: &mut [Member], first: usize) -> usize {
    let mut best = place(members).1;
    for index in first..members.len() {
        members.swap(first, index);
        best = best.min(least(members, first + 1));
        members.swap(first, index);
    }
    best
}

#[test]
fn the_suggestion_is_the_best_of_all_orders_even_for_members_aligned_past_their_size() {
    let mut rng = Rng::with_seed(21);
    for _ in 0..400 {
        let count = rng.usize(2..=6);
        let member = |_| {
            let unit = 1 << rng.u8(..4);
            (unit * rng.usize(1..8), if rng.u8(..3) == 0 { unit << rng.u8(..5) } else { unit })
        };
        let mut members: Vec<_> = (0..count).map(member).collect();
        let def = c_struct(&members);
        let best = least(&mut members, 0);
        assert_eq!(smallest_size(&def), Some(best), "{members:?}");
        let order = suggestion(&def).map_or(Vec::from_iter(0..count), |found| found.order);
        let applied: Vec<_> = order.iter().map(|&index| members[index]).collect();
        assert_eq!(place(&applied).1, best, "{members:?}");
    }
}

#[test]
fn ten_unlike_members_fill_the_gaps_between_cache_lines() {
    let members =
        [(4, 1), (24, 64), (10, 64), (24, 4), (5, 64), (2, 1), (6, 2), (56, 8), (16, 4), (8, 64)];
    // The four aligned members need a line each.
    assert_eq!(smallest_size(&c_struct(&members)), Some(4 * 64));
}

#[test]
fn a_search_that_gives_up_names_no_smallest_size() {
    let lines = (1..=12).map(|size| (size, 64));
    let fillers = (0..24).map(|index| (17 + index, 1));
    assert_eq!(smallest_size(&c_struct(&lines.chain(fillers).collect::<Vec<_>>())), None);
}

#[test]
fn the_reordered_layout_is_what_rustc_gives_that_order() {
    #[repr(C)]
    struct Applied {
        id: u64,
        port: u16,
        flag: u8,
    }
    let inventory = samples::inventory();
    let (_, def) = samples::find(&inventory, "Packet");
    let after = reordered(def, &suggestion(def).unwrap().order);
    let offsets: Vec<_> =
        after.fields.iter().map(|field| (&*field.name, field.offset.unwrap())).collect();
    assert_eq!(
        offsets,
        [
            ("id", offset_of!(Applied, id)),
            ("port", offset_of!(Applied, port)),
            ("flag", offset_of!(Applied, flag))
        ]
    );
    assert_eq!(after.size, size_of::<Applied>());
}

#[test]
fn one_order_serves_layouts_that_sort_differently() {
    let mut narrow = [(1, 1), (4, 4), (8, 8), (1, 1)];
    let mut wide = [(1, 1), (8, 8), (4, 4), (1, 1)];
    let order = common_order(&[&c_struct(&narrow), &c_struct(&wide)]).unwrap();
    for members in [&mut narrow, &mut wide] {
        let applied: Vec<_> = order.iter().map(|&index| members[index]).collect();
        assert_eq!(place(&applied).1, least(members, 0));
    }
}
