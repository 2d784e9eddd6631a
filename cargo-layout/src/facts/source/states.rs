//! Finding a future's `await`s and locals in the source. Advice names only those that are there.

use std::path::Path;

use super::index::Code;
use super::macros::BRANCHING;
use crate::model::{Await, Field, Role, Span, Suspension, TypeDef};

/// How the names start that tokio's macros and those of the crate futures give their futures.
const BRANCH_LOCALS: [&str; 2] = ["futures", "_fut"];

pub fn describe_states<'a>(def: &mut TypeDef, code_of: &dyn Fn(&Path) -> Option<&'a Code>) {
    let arguments = def.arguments().to_vec();
    let future = def.span.clone().and_then(|span| Some((code_of(&span.file)?, span)));
    for index in 0..def.variants.len() {
        let locals = def.locals(&def.variants[index]);
        let Some(state) = def.variants[index].suspension_mut() else { continue };
        let Some(at) = state.at.clone() else { continue };
        match (code_of(&at.file), &future) {
            (Some(code), _) if code.awaits.contains(&at.start.line) => {
                state.written_as = Await::Plain
            }
            (None, Some((code, future))) => find_branching(state, &at, future, code),
            _ => {}
        }
        let code = state.at.as_ref().and_then(|at| code_of(&at.file));
        bind_locals(state, &mut def.fields[locals], &arguments, code);
    }
}

fn bind_locals(
    state: &mut Suspension,
    locals: &mut [Field],
    arguments: &[Field],
    code: Option<&Code>,
) {
    let Some(at) = &state.at else { return };
    let in_scope = code
        .iter()
        .flat_map(|code| &code.bindings)
        .filter(|binding| binding.lines.contains(&at.start.line));
    let in_scope: Vec<_> = in_scope.collect();
    let is_declared_twice = |name: &String| {
        let names = in_scope
            .iter()
            .map(|binding| &binding.name)
            .chain(arguments.iter().map(|argument| &argument.name));
        names.filter(|&other| other == name).count() > 1
    };
    for local in locals {
        let innermost = in_scope.iter().rfind(|binding| binding.name == local.name);
        // Debug info doesn't say which of two it has.
        let is_doubtful = arguments
            .iter()
            .any(|argument| argument.name == local.name && argument.written == local.written)
            || (state.shadowed.contains(&local.name) && is_declared_twice(&local.name));
        let line = innermost
            .filter(|binding| binding.is_plain_let && !is_doubtful)
            .map(|binding| *binding.lines.start());
        local.binding = line.map(|line| Box::new(Span::line(at.file.clone(), line)));
        let is_macros =
            innermost.is_none() && BRANCH_LOCALS.iter().any(|start| local.name.starts_with(start));
        if is_macros && state.written_as == Await::Branches {
            local.role = Role::Branches;
        }
    }
    let is_seen = code.is_some() || state.written_as == Await::Branches;
    state.macros_shadow = is_seen && !state.shadowed.iter().any(is_declared_twice);
}

/// The compiler's line for the `await` in a `select!` is the macro's own.
fn find_branching(state: &mut Suspension, in_macro: &Span, future: &Span, code: &Code) {
    let file = in_macro.file.file_name().unwrap_or_default().to_string_lossy();
    let Some(word) = BRANCHING.into_iter().find(|word| file.contains(word)) else { return };
    // An inner function ends before the one round it.
    let Some(function) = code.functions.iter().find(|lines| lines.contains(&future.start.line))
    else {
        return;
    };
    let mut calls = code
        .branchings
        .iter()
        .filter(|(line, name)| function.contains(line) && name.contains(word));
    let Some((line, _)) = calls.next() else { return };
    state.written_as = Await::Branches;
    if calls.next().is_none() {
        state.at = Some(Span::line(future.file.clone(), *line));
    }
}
