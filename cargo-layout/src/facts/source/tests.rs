//! Indexing source. The tests of the whole program compare the result with what rustc compiles.

use test_support::Project;

use super::index::WrittenType;
use super::{Cfg, Compilation, Exports, Files, Index, walk};

/// The first file is the root. The compiler is taken to have read all but those named `unread`.
fn indexed(files: &[(&str, &str)]) -> (Index, Exports) {
    let project = Project::empty();
    files.iter().for_each(|(file, text)| project.write(file, text));
    let read = files.iter().filter(|(file, _)| !file.contains("unread"));
    walk(&Compilation {
        root: &project.path(files[0].0),
        directory: &dunce::canonicalize(project.root()).unwrap(),
        cfg: Cfg::new("unix\nfeature=\"on\""),
        files: Files::new(read.map(|(file, _)| project.path(file))).unwrap(),
        externs: ["std"].into(),
    })
    .unwrap()
}

fn places(files: &[(&str, &str)]) -> Vec<String> {
    let place = |item: &WrittenType| format!("{} {}", item.path, item.span).replace('\\', "/");
    indexed(files).0.types.iter().map(place).collect()
}

#[test]
fn modules_are_found_by_the_references_rules() {
    let found = places(&[
        ("src/lib.rs", "mod a; mod r#mod { mod b; } #[path = \"../out.rs\"] mod c;"),
        ("src/a.rs", "mod d; #[path = \"e.rs\"] mod e; mod f { #[path = \"g.rs\"] mod g; }"),
        ("src/a/d/mod.rs", "struct D; include!(concat!(\"more\", \".rs\"));"),
        ("src/a/d/more.rs", "\nstruct More;"),
        ("src/e.rs", "struct E;"),
        ("src/a/f/g.rs", "struct G;"),
        ("src/mod/b.rs", "\u{feff}\r\n\r\nstruct Größe;\r\n"),
        ("out.rs", "mod h;"),
        ("h.rs", "struct H;"),
    ]);
    let expected = [
        "a::d::D src/a/d/mod.rs:1",
        "a::d::More src/a/d/more.rs:2",
        "a::e::E src/e.rs:1",
        "a::f::g::G src/a/f/g.rs:1",
        "mod::b::Größe src/mod/b.rs:3",
        "c::h::H h.rs:1",
    ];
    assert_eq!(found, expected);
}

#[test]
fn cfg_decides_items_members_and_attributes() {
    let (index, _) = indexed(&[(
        "lib.rs",
        r#"#[cfg(not(unix))] struct A(u8);
        #[cfg(all(unix, any(feature = "on", windows),))]
        #[cfg_attr(unix, repr(C), cfg_attr(feature = "on", repr(align(16))))]
        #[cfg_attr(false, repr(packed))]
        struct A(#[cfg(windows)] u8, #[doc = " The first.\n\n More."] u16);"#,
    )]);
    let [only] = &*index.types else { panic!("{} types", index.types.len()) };
    let repr = only.repr.as_ref().unwrap();
    assert_eq!((repr.repr.to_string(), repr.align, repr.pack), ("C".to_owned(), Some(16), None));
    let members: Vec<_> = only.members.iter().map(|field| (&*field.name, &*field.doc)).collect();
    assert_eq!(members, [("0", "The first.")]);
}

#[test]
fn a_macro_that_only_adds_a_cfg_is_seen_through() {
    let found = places(&[
        (
            "lib.rs",
            "macro_rules! on { ($($item:item)*) => { $(#[cfg(unix)] $item)* } }
            macro_rules! off { ($($item:item)*) => { $(#[cfg(windows)] $item)* }; }
            macro_rules! c { ($($item:item)*) => { $(#[repr(C)] $item)* } }
            on! { struct On; } off! { struct Off; } c! { struct Made; }
            cfg_if::cfg_if! { if #[cfg(windows)] { struct If; } else { struct Else; } }
            cfg_select! { unix => { struct First; } _ => { struct Second; } }
            other! { if x { pub mod a; } else { mod unread; } }",
        ),
        ("a.rs", "struct A;"),
        ("unread.rs", "struct B;"),
    ]);
    assert_eq!(found, ["On lib.rs:4", "Else lib.rs:5", "First lib.rs:6", "a::A a.rs:1"]);
}

#[test]
fn an_attribute_that_may_be_a_macro_leaves_a_missing_repr_unknown() {
    let (index, _) = indexed(&[(
        "lib.rs",
        "#[derive(Any)] struct Plain; #[any] struct Marked; #[any] #[repr(C)] struct Stated;
        #[cxx::bridge] mod bridge { struct Shared; }",
    )]);
    let known: Vec<_> = index.types.iter().map(|item| item.repr.is_some()).collect();
    assert_eq!(known, [true, false, true, false]);
}

#[test]
fn a_file_that_does_not_parse_keeps_its_modules_and_its_names() {
    let (index, exports) = indexed(&[
        ("lib.rs", "pub struct Old; trait T { fn async(u8); }\n#[path = \"b.rs\"] pub mod a;"),
        ("b.rs", "pub struct New;"),
    ]);
    assert_eq!(Vec::from_iter(index.types.iter().map(|item| &*item.path)), ["a::New"]);
    assert_eq!(index.unparsed.len(), 1);
    assert!(exports.likely.contains("Old") && exports.modules.contains(&vec!["a".to_owned()]));
}

#[test]
fn an_async_fn_is_generic_by_any_parameter_but_a_lifetime() {
    let (index, _) = indexed(&[(
        "lib.rs",
        "async fn plain<'a>(_: &'a u8) -> impl Sized {} async fn stated<const N: usize>() {}
        async fn implied(_: Vec<impl Sized>) {} impl<T> Slot<T> { async fn method() {} }
        trait Any { async fn provided() { async fn inner() {} } }",
    )]);
    let plain = index.async_fns.iter().filter(|function| !function.is_generic);
    assert_eq!(index.async_fns.len(), 6);
    assert_eq!(Vec::from_iter(plain.map(|plain| &*plain.path)), ["plain", "Any::provided::inner"]);
}

#[test]
fn cfg_and_include_are_followed_inside_functions() {
    let found = places(&[
        (
            "lib.rs",
            "fn f() { #[cfg(windows)] let _ = { struct Let; }; #[cfg(windows)] g({ struct Call; });
            match 0 { #[cfg(windows)] 0 => { struct Arm; } _ => { struct Kept; } } include!(\"a.rs\") }",
        ),
        ("a.rs", "{ struct Included; }"),
    ]);
    assert_eq!(found, ["f::Kept lib.rs:2", "f::Included a.rs:1"]);
}

#[test]
fn a_macro_that_names_its_callers_file_is_followed_once() {
    let rules = "macro_rules! m { (a) => { #[path = \"x.rs\"] mod x; }; (b) => {} } m!(a);";
    assert_eq!(places(&[("lib.rs", rules), ("x.rs", "struct X; m!(b);")]), ["x::X x.rs:1"]);
}
