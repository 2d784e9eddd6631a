//! Reading the types, and asking the compiler for the alignments that DWARF lacks.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::answers::answer;
use super::compiler::{Compiler, Headers, located};
use super::target::Triple;
use crate::facts::debug_info::{self, Binary, Extras, Questions};
use crate::facts::naming::keep_apart;
use crate::facts::platform::machine;
use crate::model::{Entry, Inventory, Listing, Origin, Span, TypeName, Types};

pub fn c_header(headers: &Headers, target: &str) -> Result<Inventory> {
    let (compiler, object) = Compiler::find(headers, Triple(target))?;
    let binary = [Binary::read(&object)?];
    let mut questions = Questions::default();
    let (types, read) = loop {
        let mut types = Types::default();
        let extras =
            Extras { questions: Some(&mut questions), resolves_fields: true, ..Extras::default() };
        let read = debug_info::read(&binary, &mut types, extras)?;
        let open = questions.take_open();
        if open.is_empty() {
            break (types, read);
        }
        answer(&compiler, open, &mut questions)?;
    };
    let (architecture, format) = read.platform.context("the C compiler wrote no object")?;
    let machine = machine(architecture, format, Some(target));
    let mut inventory =
        Inventory { types, ..Inventory::new(target.to_owned(), machine, Origin::Header) };

    let named: Vec<_> = headers.files.iter().map(|header| located(header)).collect();
    let here = std::env::current_dir()?;
    let mut real_paths = HashMap::<PathBuf, PathBuf>::new();
    // Shortens the path, and gives whether it is one of the headers that were named.
    let mut place = |span: &mut Span| {
        let real = real_paths.entry(span.file.clone()).or_insert_with_key(|file| located(file));
        let is_named =
            named.iter().any(|header| real.ends_with(header) || span.file.ends_with(header));
        span.file = real.strip_prefix(&here).unwrap_or(real).to_owned();
        is_named
    };
    let found_ids: HashSet<_> = read.found.iter().map(|found| found.id).collect();
    let unnamed = inventory.types.iter().map(|(id, _)| id).filter(|id| !found_ids.contains(id));
    for id in Vec::from_iter(unnamed) {
        inventory.types[id].span.iter_mut().for_each(|span| _ = place(span));
    }
    for found in read.found {
        let def = &mut inventory.types[found.id];
        // The compiler's own types have no file.
        let Some(is_listed) = def.span.as_mut().map(&mut place) else { continue };
        def.name = TypeName::unscoped(def.name.short().to_owned());
        inventory.entries.push(Entry {
            listing: if is_listed { Listing::Listed } else { Listing::OnlyByName },
            aliases: found.aliases,
            ..Entry::new(found.id, def)
        });
    }
    inventory.gaps = read.gaps;
    inventory.left_out = read.left_out;
    for left_out in &mut inventory.left_out {
        left_out.is_listed &= left_out.span.as_mut().is_some_and(&mut place);
    }
    Ok(keep_apart(inventory))
}
