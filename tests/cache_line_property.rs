//! The cache-line rules against a trial of every address that a type's alignment allows.

use std::ops::Range;
use std::panic;

use layout_report::__private::{Contents, Elements, Form, Head, Rule, Type, enforce};
use layout_report::Layout;

const LINE: usize = 16;

/// A struct of two fields that cover these bytes. A rule is a const fn, so it also runs as a call.
fn holds(rule: Rule<'_>, align: usize, fields: &[Range<usize>; 2]) -> bool {
    let types = fields.each_ref().map(|bytes| Type {
        size: bytes.len(),
        align: 1,
        contents: &Contents::PLAIN,
    });
    let form = &Form { cache_line: LINE, ..Form::C };
    let layout = Layout {
        name: "Pair",
        head: Head { size: fields[1].end.next_multiple_of(align), align, form },
        labels: "a: Ab: B",
        types: types.to_vec().leak(),
        offsets: vec![fields[0].start, fields[1].start].leak(),
    };
    panic::catch_unwind(|| enforce(&layout, rule)).is_ok()
}

#[test]
fn a_rule_holds_exactly_when_it_does_at_every_address() {
    panic::set_hook(Box::new(|_| {}));
    let mut rng = fastrand::Rng::with_seed(10);
    let mut wrong = Vec::new();
    let mut passes = [0, 0];
    for _ in 0..3000 {
        let align = 1 << rng.u8(..6);
        let first = rng.usize(..20);
        let second = first + rng.usize(1..6);
        let later = second + rng.usize(..24);
        let fields = [first..second, later..later + rng.usize(1..6)];
        let lines_at = |address: usize| {
            fields
                .clone()
                .map(|bytes| bytes.map(|byte| (address + byte) / LINE).collect::<Vec<_>>())
        };
        let placements: Vec<_> = (0..LINE).step_by(align).map(lines_at).collect();
        let same = placements.iter().all(|[a, b]| a.iter().chain(b).all(|line| *line == a[0]));
        let separate = placements.iter().all(|[a, b]| a.iter().all(|line| !b.contains(line)));
        let ours = [
            Rule::SameCacheLine { fields: &[1, 0] },
            Rule::SeparateCacheLines { fields: &[1, 0], arrays: &[] },
        ]
        .map(|rule| holds(rule, align, &fields));
        passes = [passes[0] + usize::from(same), passes[1] + usize::from(separate)];
        if ours != [same, separate] {
            wrong.push((align, fields));
        }
    }
    drop(panic::take_hook());
    assert_eq!(wrong, []);
    assert!(passes.iter().all(|&count| (100..2900).contains(&count)), "{passes:?}");
}

#[test]
fn an_array_passes_exactly_when_no_two_elements_share_a_line_at_any_address() {
    let mut passes = 0;
    for (align, offset, stride, count) in (0..6).flat_map(|power| {
        let sizes = move |offset| {
            (1..=2 * LINE).flat_map(move |stride| {
                (1..4).map(move |count| (1 << power, offset, stride, count))
            })
        };
        [0, 4, 8, 16].into_iter().flat_map(sizes)
    }) {
        let line_of = |address: usize, byte: usize| (address + offset + byte) / LINE;
        let apart = (0..LINE).step_by(align).all(|address| {
            (1..count)
                .all(|next| line_of(address, next * stride - 1) != line_of(address, next * stride))
        });
        let arrays = [Elements { field: 1, stride, count }];
        let rule = Rule::SeparateCacheLines { fields: &[1], arrays: &arrays };
        assert_eq!(
            holds(rule, align, &[0..offset, offset..offset + stride * count]),
            apart,
            "{:?}",
            (align, offset, stride, count)
        );
        passes += usize::from(apart && count > 1);
    }
    assert!(passes > 10, "{passes}");
}
