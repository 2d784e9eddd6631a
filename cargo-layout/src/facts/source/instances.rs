//! The generic items of which the debug info has no instance.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use super::index::{BlockFunction, IMPL, Index};
use crate::model::Span;

/// What was sighted. A crate and its tests have the same items, so an instance in either counts.
#[derive(Default)]
pub struct Instances<'a> {
    pub items: HashSet<&'a Span>,
    /// The names of types, for those that have no item.
    pub names: HashSet<String>,
    /// By file, the lines at which futures start.
    pub future_lines: HashMap<PathBuf, BTreeSet<usize>>,
}

impl Instances<'_> {
    /// The paths of these crates' generic types, `async fn`s and functions with an `async` block that
    /// have no instance, outermost first.
    pub fn missing(&self, indexes: &[Index]) -> Vec<String> {
        let shown = |path: &str, impl_of: &Option<String>| {
            path.replace(IMPL, impl_of.as_deref().unwrap_or(IMPL))
        };
        let functions = indexes
            .iter()
            .flat_map(|index| &index.async_fns)
            .filter(|function| function.is_generic && !self.items.contains(&function.span))
            .map(|function| shown(&function.path, &function.impl_of));
        let has_instance = |function: &BlockFunction| {
            let lines = self.future_lines.get(&function.span.file);
            let body = function.span.start.line..=function.last_line;
            lines.is_some_and(|lines| lines.range(body).next().is_some())
        };
        let block_functions = indexes
            .iter()
            .flat_map(|index| &index.generic_block_functions)
            .filter(|function| !has_instance(function))
            .map(|function| shown(&function.path, &function.impl_of));
        let written = || indexes.iter().flat_map(|index| &index.types);
        let types = written()
            .filter(|item| item.is_generic && !self.items.contains(&item.span))
            .map(|item| shown(&item.path, &item.impl_of));
        let mut paths: Vec<_> = functions.chain(block_functions).chain(types).collect();
        paths.sort_by_cached_key(|path| path.matches("::").count());

        let names: HashSet<_> =
            written().filter_map(|item| item.path.rsplit("::").next()).collect();
        let is_new = |name: &&String| !names.contains(name.as_str()) && !self.names.contains(*name);
        paths.extend(indexes.iter().flat_map(|index| &index.made_generics).filter(is_new).cloned());
        let mut said = HashSet::new();
        paths.retain(|path| said.insert(path.clone()));
        paths
    }
}
