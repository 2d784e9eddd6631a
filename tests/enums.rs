//! Enum offsets against the addresses in real values.

#![allow(dead_code, reason = "some variants are only measured")]

use layout_report::LayoutReport;

/// Asserts that each bound field of `$value` lies where the layout says.
macro_rules! assert_addresses {
    ($name:ident :: $variant:ident { $($field:tt: $value:expr => $binding:ident),+ }) => {{
        let value = $name::$variant { $($field: $value),+ };
        let $name::$variant { $($field: $binding),+ } = &value else { unreachable!() };
        let variant = $name::LAYOUT.variant(stringify!($variant)).unwrap();
        $(
            let real = std::ptr::from_ref($binding).addr() - std::ptr::from_ref(&value).addr();
            assert_eq!(variant.field(stringify!($field)).unwrap().offset(), real);
        )+
    }};
}

macro_rules! same_variants_under {
    ($($test:ident: ($($repr:tt)*) tag $tag:ty;)*) => {$(
        #[test]
        fn $test() {
            #[derive(LayoutReport)]
            #[repr($($repr)*)]
            enum Message {
                Empty,
                Byte(u8),
                Mixed(u8, u16, [u8; 3], u64),
                Named { wide: u128, none: [u32; 0], last: bool },
            }
            assert_eq!(Message::LAYOUT.tag_size(), Some(size_of::<$tag>()));
            assert_addresses!(Message::Byte { 0: 1 => a });
            assert_addresses!(Message::Mixed { 0: 1 => a, 1: 2 => b, 2: [3; 3] => c, 3: 4 => d });
            assert_addresses!(Message::Named { wide: 1 => a, none: [] => b, last: true => c });
            assert_eq!(Message::LAYOUT.padding(), size_of::<Message>() - size_of::<$tag>());
            assert_eq!(Message::LAYOUT.largest_variant().unwrap().name(), "Named");
        }
    )*};
}

same_variants_under! {
    repr_c: (C) tag std::ffi::c_int;
    repr_u8: (u8) tag u8;
    repr_i64: (i64) tag i64;
    repr_c_u8: (C, u8) tag u8;
    repr_c_u16_aligned: (C, u16, align(64)) tag u16;
}

#[test]
fn each_variant_has_its_own_padding() {
    #[derive(LayoutReport)]
    #[repr(u16, align(8))]
    enum Mode {
        Idle,
        Busy,
    }
    #[derive(LayoutReport)]
    #[repr(u8)]
    enum Msg {
        Ping(u32),
        Code(u8, u16),
    }
    assert_eq!((Mode::LAYOUT.size(), Mode::LAYOUT.padding()), (8, 6));
    let padding: Vec<_> = Msg::LAYOUT.variants().map(|variant| variant.known_padding()).collect();
    assert_eq!(padding, [Some(3), Some(4)]);
    assert_addresses!(Msg::Ping { 0: 1 => a });
    assert_addresses!(Msg::Code { 0: 1 => a, 1: 2 => b });
}

#[test]
fn generic_enums_follow_their_arguments() {
    #[derive(LayoutReport)]
    #[repr(C, u8)]
    #[layout(instances(Either<u8>), no_padding)]
    enum Either<T> {
        Left(T),
        Right(u8),
    }
    type Wide = Either<u64>;
    assert_addresses!(Wide::Right { 0: 1 => a });
}

#[test]
fn offsets_without_a_repr_are_never_guessed() {
    #[derive(LayoutReport)]
    #[layout(max_size = 128)]
    enum Event {
        Tick,
        Key(char),
        Paste([u8; 100], u8),
    }
    let layout = Event::LAYOUT;
    assert_eq!(layout.size(), size_of::<Event>());
    assert_eq!(layout.known_padding(), None);
    assert!(layout.fields().all(|field| field.known_offset().is_none()));
    assert!(layout.to_string().contains("Paste: 101 bytes of fields; sets the size"), "{layout}");
}

#[test]
fn fieldless_enums_are_free_of_padding() {
    #[derive(LayoutReport)]
    #[layout(no_padding)]
    enum Plain {
        A,
        B = 300,
    }
    #[derive(LayoutReport)]
    #[layout(no_padding)]
    enum Never {}
    #[derive(LayoutReport)]
    #[repr(transparent)]
    #[layout(no_padding)]
    enum Only {
        One(u16),
    }
    #[derive(LayoutReport)]
    #[repr(C)]
    #[layout(no_padding)]
    struct Holder(Plain, Only);
    assert_eq!(Holder::LAYOUT.inner_padding(), 0);
    assert_eq!(Never::LAYOUT.size(), 0);
}

#[test]
fn an_uninhabited_enum_has_a_tag_only_with_a_repr() {
    #[derive(LayoutReport)]
    #[repr(u8, align(8))]
    #[layout(dump)]
    enum Tagged {
        A(std::convert::Infallible),
    }
    #[derive(LayoutReport)]
    #[repr(align(8))]
    #[layout(no_padding)]
    enum Untagged {
        A(std::convert::Infallible),
    }
    assert_eq!(Tagged::LAYOUT.size(), size_of::<Tagged>());
    assert_eq!(Tagged::LAYOUT.tag_size(), Some(1));
    assert_eq!(Tagged::LAYOUT.padding(), size_of::<Tagged>() - 1);
    assert_eq!(
        (Untagged::LAYOUT.size(), Untagged::LAYOUT.tag_size()),
        (size_of::<Untagged>(), None)
    );
    assert!(!Untagged::LAYOUT.to_string().contains("(tag)"));
}

#[test]
fn boxing_advice_names_every_variant_that_sets_the_size() {
    #[derive(LayoutReport)]
    enum Tied {
        Left([u64; 8]),
        Right(u8, [u64; 7], [u8; 7]),
        Small(u32),
    }
    enum Boxed {
        Left(Box<[u64; 8]>),
        Right(u8, Box<[u64; 7]>, [u8; 7]),
        Small(u32),
    }
    let report = Tied::LAYOUT.to_string();
    let saved = size_of::<Tied>() - size_of::<Boxed>();
    assert!(
        report.contains(&format!("boxing `Left.0` and `Right.1` would save about {saved} bytes")),
        "{report}"
    );
    assert_eq!(report.matches("sets the size").count(), 2);
}

#[test]
fn boxing_is_never_advised_for_every_variant_that_has_fields() {
    #[derive(LayoutReport)]
    enum Even {
        Nothing,
        Left([u64; 80]),
        Right([u64; 80]),
    }
    assert!(!Even::LAYOUT.to_string().contains("boxing"));
}

#[test]
fn the_padding_of_two_variants_is_not_added_up() {
    #[derive(LayoutReport)]
    #[repr(C)]
    struct Loose(u8, u64, u8);
    #[derive(LayoutReport)]
    #[repr(u64)]
    enum Sparse {
        Empty,
        Full(Loose),
    }
    let report = Sparse::LAYOUT.to_string();
    let wanted =
        "24 of 32 bytes (75%) in `Empty`; the most inside any variant's fields is 14 bytes";
    assert!(report.contains(wanted), "{report}");
}
