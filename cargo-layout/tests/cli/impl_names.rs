//! The paths of futures and closures that are nested in impls.

use crate::{CargoLayout, underived};

/// Lists the paths of the futures and closures in a library with this `source`.
fn list_future_and_closure_paths(source: &str) -> Vec<String> {
    let prelude =
        "#![allow(warnings)] use std::hint::black_box; pub struct A(u8); pub struct B(u64);";
    underived(&format!("{prelude}\n{source}")).paths("--kind future --kind closure")
}

const BLANKET_IMPL: &str = "
    pub trait Run { async fn run(self); }
    impl<T> Run for T { async fn run(self) {} }
";

#[test]
fn a_blanket_impl_is_named_by_its_parameter() {
    let two_instances = format!("{BLANKET_IMPL} pub fn call() {{ A(0).run(); B(0).run(); }}");
    assert_eq!(
        list_future_and_closure_paths(&two_instances),
        ["T::run::{async fn}<net::A>", "T::run::{async fn}<net::B>"]
    );
}

#[test]
fn the_name_does_not_depend_on_the_instance() {
    for value in
        ["B(0)", "vec![vec![0u8]]", "(1u8, A(0))", "[0u8; 4]", "&A(0)", "call", "(|| ())", "B"]
    {
        let paths = list_future_and_closure_paths(&format!(
            "{BLANKET_IMPL} pub fn call() {{ Run::run({value}); }}"
        ));
        assert!(paths.len() == 1 && paths[0].starts_with("T::run::"), "{value}: {paths:?}");
    }
}

#[test]
fn a_parameter_within_a_reference_or_a_slice_keeps_its_name() {
    let source = "
        pub trait Run { async fn run(&self); }
        impl<T> Run for &T { async fn run(&self) {} }
        impl<E> Run for [E] { async fn run(&self) {} }
        pub fn call() { Run::run(&&A(0)); Run::run(&[B(0)][..]); }
    ";
    assert_eq!(
        list_future_and_closure_paths(source),
        ["<&T>::run::{async fn}<net::A>", "<[E]>::run::{async fn}<net::B>"]
    );
}

#[test]
fn a_named_self_type_that_equals_an_argument_keeps_its_name() {
    let source = "
        pub trait Take { async fn take<U>(self, other: U); }
        impl Take for A { async fn take<U>(self, _: U) {} }
        pub trait Merge<T> { async fn merge(self, other: T); }
        impl<T> Merge<T> for B { async fn merge(self, _: T) {} }
        pub fn call() { A(0).take(A(0)); B(0).merge(B(0)); B(0).merge(A(0)); }
    ";
    let expected = [
        "net::A::take::{async fn}<net::A>",
        "net::B::merge::{async fn}<net::A>",
        "net::B::merge::{async fn}<net::B>",
    ];
    assert_eq!(list_future_and_closure_paths(source), expected);
}

#[test]
fn an_impl_for_a_primitive_has_its_crate() {
    let source = "
        impl std::ops::Index<A> for str {
            type Output = u8;
            fn index(&self, key: A) -> &u8 { black_box(move || key); &0 }
        }
    ";
    assert_eq!(list_future_and_closure_paths(source), ["net::str::index::{closure#0}"]);
}

#[test]
fn a_parameter_is_found_for_str_and_for_a_type_local_to_a_method() {
    let run = "pub trait Run { async fn run(&self); } impl<T: ?Sized> Run for T { async fn run(&self) {} }";
    for caller in [
        "pub fn call() { <str>::run(\"\"); }",
        "impl A { pub fn call() { struct Local(u8); Local(0).run(); } }",
    ] {
        let paths = list_future_and_closure_paths(&format!("{run} {caller}"));
        assert!(paths.len() == 1 && paths[0].starts_with("T::run::"), "{caller}: {paths:?}");
    }
}

#[test]
fn a_self_type_is_not_confused_with_a_similar_argument() {
    let source = "
        pub struct Wrapper<T>(T);
        pub trait Run<U> { async fn run(self); }
        impl<U, T> Run<U> for Wrapper<T> { async fn run(self) {} }
        pub fn call() { Run::<Wrapper<u16>>::run(Wrapper(0u8)); }
    ";
    let paths = list_future_and_closure_paths(source);
    assert!(paths.len() == 1 && paths[0].starts_with("net::Wrapper::run::"), "{paths:?}");
}

#[test]
fn a_tuple_keeps_its_distinct_parameters() {
    let source = "
        pub trait Run { async fn run(self); }
        impl<X> Run for (X,) { async fn run(self) {} }
        impl<X, Y> Run for (X, Y) { async fn run(self) {} }
        pub fn call() { (A(0),).run(); (A(0), A(0)).run(); }
    ";
    assert_eq!(
        list_future_and_closure_paths(source),
        ["<(X, Y)>::run::{async fn}<net::A, net::A>", "<(X,)>::run::{async fn}<net::A>"]
    );
}

#[test]
fn an_undecidable_self_type_is_not_guessed() {
    let source = "
        pub trait Merge<T> { async fn merge(self, other: T); }
        impl<T> Merge<T> for B { async fn merge(self, _: T) {} }
        pub fn call() { B(0).merge(B(0)); }
    ";
    assert_eq!(list_future_and_closure_paths(source), ["net::{impl#0}::merge::{async fn}<net::B>"]);
}
