//! Types of the kinds that trip up layout tools. The figures are rustc's for x86_64.

#![cfg(target_arch = "x86_64")]
#![deny(warnings)]

use layout_report::{Layout, LayoutReport};

/// `size/align field@offset+size.. padding`, with the fields by offset.
fn figures(layout: &Layout) -> String {
    let fields = layout.rows().filter_map(|row| match row {
        layout_report::Row::Field(f) => Some(format!("{}@{}+{} ", f.name(), f.offset(), f.size())),
        _ => None,
    });
    format!(
        "{}/{} {}padding {}",
        layout.size(),
        layout.align(),
        fields.collect::<String>(),
        layout.padding()
    )
}

fn order(layout: &Layout) -> (String, usize) {
    let suggestion = layout.suggestion().unwrap();
    (suggestion.fields().map(|field| field.name()).collect::<Vec<_>>().join(" "), suggestion.size())
}

#[test]
fn repr_rust_is_reported_in_the_compilers_order() {
    #[derive(LayoutReport)]
    #[reorder(deny)]
    struct Mixed {
        a: u8,
        b: u32,
        c: u16,
    }
    assert_eq!(figures(Mixed::LAYOUT), "8/4 b@0+4 c@4+2 a@6+1 padding 1");
    assert!(Mixed::LAYOUT.suggestion().is_none());
    let report = Mixed::LAYOUT.to_string();
    assert!(report.contains("isn't guaranteed") && report.contains("saves 4 bytes"), "{report}");
}

#[test]
fn tuple_and_unit_structs() {
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Pair(u8, u64);
    #[derive(LayoutReport)]
    struct Nothing;
    assert_eq!(figures(Pair::LAYOUT), "16/8 0@0+1 1@8+8 padding 7");
    assert_eq!(figures(Nothing::LAYOUT), "0/1 padding 0");
    assert_eq!(
        Nothing::LAYOUT.to_string(),
        "Nothing: size 0, alignment 1, repr(Rust)\n\n  padding: none"
    );
}

#[test]
fn each_instantiation_has_its_own_report() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(no_padding, instances(Slot<u32, 4>))]
    struct Slot<T, const N: usize> {
        tag: [u8; N],
        value: T,
    }
    assert_eq!(figures(Slot::<u32, 4>::LAYOUT), "8/4 tag@0+4 value@4+4 padding 0");
    assert_eq!(figures(Slot::<u64, 3>::LAYOUT), "16/8 tag@0+3 value@8+8 padding 5");
    assert!(Slot::<u64, 3>::LAYOUT.to_string().starts_with("Slot<u64, 3>: size 16"));
}

#[test]
fn packing_limits_alignment() {
    #[derive(LayoutReport)]
    #[repr(C, packed(2))]
    struct Half {
        a: u8,
        b: u64,
        c: u8,
    }
    #[derive(LayoutReport)]
    #[repr(C, packed)]
    struct Tight {
        a: u8,
        name: String,
        n: u32,
    }
    assert_eq!(figures(Half::LAYOUT), "12/2 a@0+1 b@2+8 c@10+1 padding 2");
    assert_eq!(order(Half::LAYOUT), ("b a c".into(), 10));
    assert_eq!(figures(Tight::LAYOUT), "29/1 a@0+1 name@1+24 n@25+4 padding 0");
}

#[test]
fn raw_names_stay_raw() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(same_cache_line(r#loop))]
    struct Rule {
        r#match: u8,
        r#loop: u32,
    }
    assert_eq!(figures(Rule::LAYOUT), "8/4 r#match@0+1 r#loop@4+4 padding 3");
}

#[test]
fn self_in_a_field_type_or_a_rule() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[reorder]
    #[layout(padding = 8 - Self::LEN)]
    struct Ring {
        bytes: [u8; Self::LEN],
        next: Option<Box<Self>>,
    }
    impl Ring {
        const LEN: usize = 5;
    }
    assert_eq!(figures(Ring::LAYOUT), "16/8 bytes@0+5 next@8+8 padding 3");
}

mod hostile {
    #![no_implicit_prelude]
    #![allow(non_camel_case_types, dead_code, unused_macros)]
    pub mod core {}
    pub struct Option;
    pub struct Layout(pub u16);
    pub type usize = u8;
    macro_rules! assert {
        ($($t:tt)*) => {};
    }

    #[derive(::layout_report::LayoutReport)]
    #[repr(C)]
    #[reorder]
    #[layout(size = 4, dump)]
    pub struct Shade {
        pub a: usize,
        pub b: Layout,
    }
}

#[test]
fn shadowed_names_change_nothing() {
    assert_eq!(figures(hostile::Shade::LAYOUT), "4/2 a@0+1 b@2+2 padding 1");
}

#[forbid(unsafe_code, deprecated, non_snake_case, non_upper_case_globals)]
mod strict {
    #[derive(layout_report::LayoutReport)]
    #[repr(C)]
    #[reorder]
    #[layout(dump)]
    pub struct Plain {
        pub a: u16,
        pub b: u16,
    }
}

#[test]
fn forbidden_lints_are_not_allowed_back() {
    assert_eq!(figures(strict::Plain::LAYOUT), "4/2 a@0+2 b@2+2 padding 0");
}

#[test]
fn a_deprecated_field_is_quiet() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(dump)]
    struct Conf {
        on: bool,
        #[deprecated]
        retries: u16,
    }
    assert_eq!(figures(Conf::LAYOUT), "4/2 on@0+1 retries@2+2 padding 1");
}

#[test]
fn a_huge_array_needs_no_value() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(padding = 14)]
    struct Arena {
        ready: bool,
        cells: [u64; 1 << 30],
        end: u8,
    }
    assert_eq!(
        figures(Arena::LAYOUT),
        "8589934608/8 ready@0+1 cells@8+8589934592 end@8589934600+1 padding 14"
    );
    assert!(Arena::LAYOUT.to_string().lines().count() < 20);
}

#[test]
fn wide_integers_have_the_targets_alignment() {
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Sample {
        id: u32,
        stamp: u64,
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Balance {
        slot: u64,
        amount: u128,
    }
    assert_eq!(figures(Sample::LAYOUT), "16/8 id@0+4 stamp@8+8 padding 4");
    assert_eq!(figures(Balance::LAYOUT), "32/16 slot@0+8 amount@16+16 padding 8");
}

#[test]
fn padding_inside_a_field_is_counted_apart() {
    #[derive(LayoutReport)]
    struct Token {
        a: u8,
        b: u64,
        c: u8,
        d: u32,
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Outer {
        t: Token,
    }
    assert_eq!(figures(Outer::LAYOUT), "16/8 t@0+16 padding 0");
    assert_eq!(Outer::LAYOUT.inner_padding(), 2);
}

#[test]
fn union_members_overlap() {
    #[derive(LayoutReport)]
    #[repr(C)]
    union Word {
        bytes: [u8; 5],
        half: u32,
    }
    assert_eq!(figures(Word::LAYOUT), "8/4 bytes@0+5 half@0+4 padding 3");
}

#[test]
fn some_padding_no_order_removes() {
    #[derive(LayoutReport)]
    #[repr(C)]
    #[reorder]
    struct Timer {
        count: u64,
        ctl: u16,
    }
    assert_eq!(figures(Timer::LAYOUT), "16/8 count@0+8 ctl@8+2 padding 6");
    assert_eq!(Timer::LAYOUT.min_size(), 16);
}

#[test]
fn ties_keep_declared_order() {
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Job {
        done: bool,
        id: u64,
        prio: u8,
    }
    assert_eq!(figures(Job::LAYOUT), "24/8 done@0+1 id@8+8 prio@16+1 padding 14");
    assert_eq!(order(Job::LAYOUT), ("id done prio".into(), 16));
}

#[test]
fn fixed_fields_and_a_flexible_array_stay() {
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Rec {
        #[layout(offset = 0)]
        tag: u8,
        a: u64,
        b: u32,
        c: u16,
        d: u8,
        data: [u8; 0],
    }
    assert_eq!(figures(Rec::LAYOUT), "24/8 tag@0+1 a@8+8 b@16+4 c@20+2 d@22+1 data@23+0 padding 8");
    assert_eq!(order(Rec::LAYOUT), ("tag d c b a data".into(), 16));
}

#[test]
#[allow(non_camel_case_types, dead_code, reason = "it shadows a number on purpose")]
fn a_private_type_with_a_numbers_name_is_not_trusted() {
    #[repr(C)]
    struct u32(u8, u16);
    #[derive(LayoutReport)]
    #[repr(C)]
    pub struct Shadowed {
        flags: u16,
        id: u32,
    }
    let id = Shadowed::LAYOUT.field("id").unwrap();
    assert_eq!((id.offset(), id.size()), (std::mem::offset_of!(Shadowed, id), size_of::<u32>()));
    assert_eq!(id.known_inner_padding(), None);
}

#[test]
#[allow(non_camel_case_types, dead_code, reason = "it shadows a number on purpose")]
fn vouching_for_a_type_with_a_numbers_name_leaves_the_real_numbers_known() {
    #[repr(C)]
    struct u32(u16, u16);
    #[derive(LayoutReport)]
    #[layout(no_padding)]
    #[repr(C)]
    struct Vouched {
        count: i32,
        #[layout(opaque)]
        id: u32,
    }
    assert_eq!(Vouched::LAYOUT.field("count").unwrap().known_inner_padding(), Some(0));
}
