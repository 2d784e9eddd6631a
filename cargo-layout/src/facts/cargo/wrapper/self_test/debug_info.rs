//! The self-test of the probe and of debug info, on the crate in `self-test/debug_info.rs`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{CRATE_NAME, create_check};
use crate::facts::cargo::wrapper::rustc::{Rustc, errors};
use crate::facts::cargo::wrapper::{member, objects, probe};
use crate::facts::cargo::{Build, Unit};
use crate::facts::{Library, with_debug_info};
use crate::model::{
    Cause, ConstantName, Crate, Holds, Inventory, Kind, Listing, Role, State, Tag, TypeDef, Value,
};

const SOURCE: &str = include_str!("../../../../../self-test/debug_info.rs");
const CRATE_NOT_FOUND: &str = "E0463";

/// Checks the assumptions of the analysis on the self-test's types.
pub type VerifyAnalysis = fn(&Inventory) -> Result<()>;

pub fn verify(
    user_crate: &Rustc<'_>,
    directory: &Path,
    verify_analysis: VerifyAnalysis,
) -> Result<()> {
    let build = compile(user_crate, directory)?;
    build.require_code()?;
    let inventory = with_debug_info(&build)?.pop().context("the crate has no target")?;
    if let Some(failure) = inventory.describe_extraction_failures(|_| true).first() {
        bail!("{failure}");
    }
    let types = SelfTestTypes(&inventory);
    verify_discovery(types)?;
    verify_enums(types)?;
    verify_fields(types)?;
    verify_generated_types(types)?;
    verify_queries(&build, &inventory)?;
    verify_analysis(&inventory)
}

fn compile(user_crate: &Rustc<'_>, directory: &Path) -> Result<Build> {
    let compile_with = |cfg: &str| {
        let rustc = create_check(user_crate, directory, SOURCE, &["--cap-lints=allow", cfg])?;
        let (outcome, code) = objects::compile(&rustc)?;
        anyhow::Ok((rustc, outcome, code))
    };
    let (mut rustc, mut outcome, mut code) = compile_with("--cfg=has_std")?;
    if errors(&outcome.messages).iter().any(|error| probe::has_code(error, CRATE_NOT_FOUND)) {
        (rustc, outcome, code) = compile_with("--cfg=no_std")?;
    }
    ensure!(
        outcome.collected.is_some(),
        "its crate doesn't compile: {}",
        objects::first_error(&outcome.messages).rendered.trim_end()
    );
    let unit = Unit {
        findings: member::create_findings(&rustc, outcome, Some(code))?,
        krate: Crate { package: CRATE_NAME.to_owned(), name: Crate::LIBRARY.to_owned() },
        is_selected: true,
        name: CRATE_NAME.to_owned(),
        features: Default::default(),
        is_proc_macro: false,
    };
    Ok(Build::from_unit(unit, std::env::current_dir()?))
}

/// The self-test's types.
#[derive(Clone, Copy)]
struct SelfTestTypes<'a>(&'a Inventory);

impl<'a> SelfTestTypes<'a> {
    /// Finds the type whose path, without the crate and without arguments, is `path`.
    fn find(self, path: &str) -> Option<&'a TypeDef> {
        self.0.defs().map(|(_, def)| def).find(|def| {
            let full = def.name.without_arguments();
            full.strip_prefix(CRATE_NAME).and_then(|rest| rest.strip_prefix("::")).unwrap_or(full)
                == path
        })
    }

    /// Fails with `problem` unless the type at `path` exists and satisfies `predicate`.
    fn require(
        self,
        path: &str,
        problem: &str,
        predicate: impl Fn(&TypeDef) -> bool,
    ) -> Result<()> {
        let def = self.find(path).with_context(|| format!("{problem}: `{path}` is missing"))?;
        let fields = Vec::from_iter(def.fields.iter().map(|field| &field.written));
        ensure!(
            predicate(def),
            "{problem}: `{path}` has the size {}, the tag {:?} and the field types {fields:?}",
            def.size,
            def.tag
        );
        Ok(())
    }
}

fn verify_discovery(types: SelfTestTypes<'_>) -> Result<()> {
    types.require("Unused", "an unused public type isn't described", |def| def.size == 13)?;
    types.require(
        "OnlyInDeadCode",
        "`-Clink-dead-code` doesn't describe the types of unused functions",
        |def| def.size == 17,
    )?;
    types.require(
        "generated_module::MacroMade",
        "a type that a macro generates isn't found through the strings in the crate's metadata",
        |def| def.size == 11,
    )?;
    ensure!(
        types.0.without_instances == ["MacroMadeGeneric"],
        "error E0107 doesn't identify a generic struct"
    );
    Ok(())
}

fn verify_enums(types: SelfTestTypes<'_>) -> Result<()> {
    types.require("Niche", "expected a 1-byte niche at offset 0", |def| {
        def.tag == Tag::Niche { offset: 0, size: 1 }
    })?;
    types.require(
        "Tagged",
        "expected the tag values 3 and 200, and a field at offset 1",
        |def| {
            let values = def.variants.iter().map(|variant| variant.value);
            values.eq([3, 200].map(|value| Some(Value::Natural(value))))
                && def
                    .fields
                    .first()
                    .is_some_and(|field| field.offset == Some(1) && field.name == "0")
        },
    )?;
    types.require("Aligned", "expected 32 bytes for an enum with `repr(align(32))`", |def| {
        def.size == 32
    })?;
    let is_result = |def: &TypeDef| def.name.bare() == "Result";
    let foreign = types.0.defs().filter(|(entry, _)| entry.listing == Listing::Foreign);
    ensure!(
        foreign.filter(|(_, def)| is_result(def) && def.name.short().ends_with(", Error>")).count()
            == 2,
        "the residual of `?` isn't named `Result<!, E>`"
    );
    Ok(())
}

fn verify_fields(types: SelfTestTypes<'_>) -> Result<()> {
    let word = types.0.machine.word;
    let has_field =
        |def: &TypeDef, name: &str| def.fields.iter().any(|field| field.written == name);
    types.require("SliceTail", "expected a trailing slice of `[u8; 3]`", |def| {
        def.tail_stride == Some(3) && has_field(def, "[[u8; 3]]")
    })?;
    ensure!(
        types.0.missing_from_list().map(|skipped| skipped.reason.cause).eq([Cause::UnsizedTail]),
        "expected `ObjectTail`, which ends in a trait object, to be the only skipped type"
    );
    types.require("WidePointer", "expected a pointer of two words", |def| {
        def.fields.iter().all(|field| field.holds == Holds::Pointer && field.size == 2 * word)
    })?;
    let mut callbacks = types.0.defs().filter(|(_, def)| def.name.bare() == "Callback");
    ensure!(
        callbacks.next().is_some_and(|(_, def)| def.total_padding().bytes == 0)
            && callbacks.next().is_none()
            && types
                .0
                .types
                .iter()
                .all(|(_, def)| def.fields.iter().all(|field| !field.written.starts_with('<'))),
        "expected one `Callback`, whose recursive function pointer has a name and no padding"
    );
    // On a 16-bit target, a pointer's alignment is that of a function item.
    if word > 2 {
        types.require("FunctionItemContainer", "expected a function item of 0 bytes", |def| {
            def.fields.iter().map(|field| field.size).eq([0, 1])
        })?;
    }
    if let Some(collections) = types.find("with_std::Collections") {
        ensure!(
            ["Box<u8>", "Option<Vec<u8>>", "HashMap<u8, u8>"]
                .iter()
                .all(|name| has_field(collections, name))
                && collections.fields[0].boxed.is_some(),
            "`Box`, `Global` or `RandomState` has another path"
        );
    }
    Ok(())
}

fn verify_generated_types(types: SelfTestTypes<'_>) -> Result<()> {
    let future = "suspend::{async fn}";
    types.require(future, "the future of an `async fn` isn't named `{async_fn_env#0}`", |def| {
        def.kind == Kind::Future && def.span.is_some()
    })?;
    types.require(
        future,
        "a future's states aren't `Unresumed`, `Returned` and `Panicked`",
        |def| {
            matches!(
                *Vec::from_iter(def.variants.iter().map(|variant| variant.state.as_ref())),
                [
                    Some(State::Unstarted),
                    Some(State::Ended),
                    Some(State::Ended),
                    Some(State::Suspended(_))
                ]
            )
        },
    )?;
    types.require(future, "an awaited future isn't named `__awaitee`", |def| {
        def.fields.iter().any(|field| field.role == Role::Awaited)
    })?;
    types.require(
        future,
        "a future's state doesn't list its locals before its arguments",
        |def| {
            let locals = def.variants.last().map_or(0..0, |state| def.locals(state));
            def.fields[locals].iter().any(|local| local.name == "local" && local.size == 23)
                && def.arguments().iter().map(|argument| argument.size).eq([5])
                && !def.lacks_locals()
        },
    )?;
    types.require(
        "Unused::capture::{closure#0}",
        "a closure in an impl isn't named `{impl#n}::..::{closure_env#n}`",
        |def| def.kind == Kind::Closure && def.size == 13 && def.span.is_some(),
    )?;
    types.require(
        "T::spawn::{async block#0}",
        "an `async` block in a blanket impl isn't named `{async_block_env#n}`, or its symbol can't be read",
        |def| def.kind == Kind::Future,
    )
}

/// Verifies the queries that `check --header` makes.
fn verify_queries(build: &Build, inventory: &Inventory) -> Result<()> {
    let library =
        Library::all(build, &inventory.target)?.pop().context("the crate isn't a library")?;
    let constant = ConstantName { owner: None, name: "CONSTANT".to_owned() };
    let answers = library.ask([&constant].into_iter(), ["WithRepr", "WithoutRepr"].into_iter())?;
    ensure!(
        answers.constants.iter().map(|constant| constant.value).eq([-1234]),
        "a constant's value can't be read from debug info"
    );
    ensure!(
        answers.without_repr.iter().map(|path| path.rsplit("::").next()).eq([Some("WithoutRepr")]),
        "`improper_ctypes` doesn't report exactly the type that has no `repr`"
    );
    Ok(())
}
