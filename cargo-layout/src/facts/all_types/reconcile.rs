//! Checking a crate's debug info against its source index, so that no missing type goes unnoticed.

use foldhash::HashSet;

use crate::facts::cargo::wrapper::{PROBE, probe};
use crate::facts::cargo::{Reach, Unit};
use crate::facts::debug_info::DebugInfo;
use crate::facts::source::Index;
use crate::model::{ExtractionFailure, Kind, Types};

/// What the debug info has a layout for, or a reason for having none.
pub struct SeenItems<'a> {
    /// The paths of the types, without arguments.
    type_paths: HashSet<&'a str>,
    /// The crate and the function name of each future. Only the compiler knows an impl's path.
    async_functions: HashSet<(&'a str, &'a str)>,
}

impl<'a> SeenItems<'a> {
    pub fn new(debug_info: &'a DebugInfo, types: &'a Types) -> SeenItems<'a> {
        let defs = debug_info.found.iter().map(|found| &types[found.id]);
        let skipped = debug_info.left_out.iter().map(|left_out| &left_out.name);
        let futures = defs.clone().filter(|def| def.kind == Kind::Future).map(|def| &def.name);
        let all_names = defs.map(|def| &def.name).chain(skipped.clone());
        SeenItems {
            type_paths: all_names.map(|name| name.without_arguments()).collect(),
            async_functions: futures
                .chain(skipped)
                .filter_map(|name| Some((name.krate(), name.async_fn_name()?)))
                .collect(),
        }
    }

    /// Returns a failure if `index` has an item that the debug info of `unit` must have, and lacks.
    /// `has_debug_info` is whether any of the unit's object files has some.
    pub fn reconcile(
        &self,
        unit: &Unit,
        index: &Index,
        has_debug_info: bool,
    ) -> Option<ExtractionFailure> {
        // A library may have no code at all, so its probe has a sentinel instead.
        if !has_debug_info && !unit.krate.is_library() && index.bodies.contains("main") {
            return Some(ExtractionFailure::NoDebugInfo);
        }
        let crate_name = &*unit.name;
        let mut missing = Vec::new();
        // Only the probe makes rustc describe unused types, and its own failure is reported already.
        if index.probe.is_some() {
            let sentinel = format!("{PROBE}::{}", probe::format_sentinel_name(crate_name));
            if !self.type_paths.contains(&*sentinel) {
                let error = "its object file has no debug info".to_owned();
                return Some(ExtractionFailure::Probe(error));
            }
            let public =
                index.types.iter().filter(|item| item.is_certainly_public && !item.is_generic);
            let paths = public.map(|item| format!("{crate_name}::{}", item.path));
            missing.extend(paths.filter(|path| !self.type_paths.contains(&**path)));
        }
        if unit.findings.code.as_ref().is_some_and(|code| code.reach == Reach::DeadCode) {
            for function in &index.async_fns {
                let name = function.path.rsplit("::").next().unwrap_or(&function.path);
                if function.is_certainly_compiled
                    && !function.is_generic
                    && !self.async_functions.contains(&(crate_name, name))
                {
                    missing.push(name.to_owned());
                }
            }
        }
        (!missing.is_empty()).then_some(ExtractionFailure::MissingItems(missing))
    }
}
