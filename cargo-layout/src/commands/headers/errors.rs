//! The errors of a check of mirrors, each at its place in the source.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use layout_core::__tool::Part;

use super::Run;
use crate::analysis::lookup;
use crate::analysis::mirrors::{Difference, Fault, Subject, WrongConstants};
use crate::facts::{Library, portable};
use crate::model::{
    Constant, Diagnostic, Entry, ExtractionFailure, Gap, Inventory, Kind, Span, TypeDef, TypeId,
    Variant,
};
use crate::project::{Declarations, Members};
use crate::render::text::{plain_table, side_by_side};
use crate::words::all_quoted;

const CODE: &str = "c_header";
/// One early slip moves every later field.
const LISTED: usize = 8;
const SETTINGS: &str = "under [package.metadata.layout]";

pub struct Errors<'a> {
    run: &'a Run<'a>,
    entries: HashMap<TypeId, &'a Entry>,
    members: Members<'a>,
    /// Only an error in a macro's call needs them.
    declarations: OnceCell<Declarations<'a>>,
    found: Vec<Diagnostic>,
}

impl<'a> Errors<'a> {
    pub fn new(run: &'a Run<'a>) -> Errors<'a> {
        Errors {
            run,
            entries: run.rust.entries.iter().map(|entry| (entry.id, entry)).collect(),
            members: Members::new(run.workspace.root()),
            declarations: OnceCell::new(),
            found: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.found.sort_by(|a, b| (&a.span, &a.headline).cmp(&(&b.span, &b.headline)));
        self.found
    }

    fn declarations(&self) -> &Declarations<'a> {
        let files = self.run.libraries.iter().flat_map(Library::files);
        self.declarations.get_or_init(|| Declarations::read(self.run.workspace.root(), files))
    }

    /// Where a type of the user's has this field or variant, or else its name.
    fn span(&mut self, id: TypeId, member: Option<usize>) -> Option<Span> {
        let def = &self.run.rust.types[id];
        let name = member.and_then(|index| member_name(def, index));
        let Some(span) = &def.span else {
            let is_own = self.entries.get(&id)?.is_own;
            return is_own.then(|| self.declarations().of_type(def.name.bare(), name))?;
        };
        name.and_then(|name| self.members.span_of(span, name)).or_else(|| Some(span.clone()))
    }

    fn add(&mut self, owner: Option<TypeId>, error: Diagnostic) {
        let krate = owner.and_then(|id| self.entries.get(&id)?.krate.clone());
        self.found.push(Diagnostic { krate: krate.or(error.krate.clone()), ..error });
    }

    pub fn add_unclear(&mut self, entry: &Entry, problem: &str) {
        let help = "give the C type's tag or typedef in #[doc(alias = \"..\")]".to_owned();
        let error = Diagnostic::error(CODE, problem.to_owned(), self.span(entry.id, None));
        self.add(Some(entry.id), Diagnostic { parts: vec![(Part::Help, help)], ..error });
    }

    /// Adds an error for each failure of extraction, on the C side only for the types that `unpaired` may
    /// mirror. Adds one too unless the run `has_compared` something.
    pub fn add_blind_spots(&mut self, unpaired: &[&Entry], has_compared: bool) {
        let Run { rust, c, packages, .. } = *self.run;
        // The probe finds the public types whether or not dead code compiles.
        let gaps = rust.gaps.iter().filter(|gap| match gap {
            Gap::Incomplete { failure: ExtractionFailure::DeadCode(_), .. } => false,
            Gap::Incomplete { package, .. } => packages.contains(&&**package),
            _ => gap.is_failure(),
        });
        let c_gaps = c.gaps.iter().filter(|gap| gap.is_failure());
        let skipped = rust.left_out.iter().filter(|left_out| {
            left_out.is_failure()
                && left_out.package.as_deref().is_some_and(|package| packages.contains(&package))
        });
        let skipped_in_c = unpaired.iter().flat_map(|entry| {
            let names =
                entry.aliases.iter().map(String::as_str).chain([rust.def(entry).name.bare()]);
            names.flat_map(|name| lookup::left_out(c, name))
        });
        let skipped_in_c = skipped_in_c.filter(|left_out| left_out.reason.cause.is_failure());
        let skipped =
            skipped.take(LISTED).chain(skipped_in_c.take(LISTED)).map(ToString::to_string);
        for failure in Vec::from_iter(gaps.chain(c_gaps).map(Gap::to_string).chain(skipped)) {
            let headline =
                format!("the comparison with {} is incomplete: {failure}", self.run.files());
            self.add(None, Diagnostic::error(CODE, headline, None));
        }
        if !has_compared {
            let headline = format!("no Rust type pairs with a C type in {}", self.run.files());
            let help = "a type that has the derive, or that a library makes public, pairs with the C type of its name or of its #[doc(alias = \"..\")]";
            let parts = vec![(Part::Help, help.to_owned())];
            self.add(None, Diagnostic { parts, ..Diagnostic::error(CODE, headline, None) });
        }
    }

    pub fn add_constants(
        &mut self,
        library: &Library,
        WrongConstants { c, constants }: &WrongConstants<'_>,
    ) {
        let mut lines =
            constants.iter().map(|(constant, enumerator)| constant_text(constant, enumerator));
        let headline = lines.next().unwrap_or_default();
        let name = &constants[0].0.name;
        let mut parts = details(lines);
        parts.push(self.origin("the enum", c));
        parts.push((
            Part::Help,
            format!("if that is meant, save `opaque = [\"{name}\"]` {SETTINGS}"),
        ));
        let error = Diagnostic::error(CODE, headline, self.declarations().of_constant(&name.name));
        let krate = Some(library.krate.clone());
        self.add(
            None,
            Diagnostic { parts, krate, related: related(c, self.run.workspace.root()), ..error },
        );
    }

    pub fn add_fault(&mut self, Fault { twins, differences, holders, origin }: &Fault) {
        let Run { rust, c, .. } = *self.run;
        let ours = &rust.types[twins.rust];
        let theirs = &c.types[twins.c];
        let first = &differences[0];
        let headline =
            format!("`{}` differs from C's `{}`: {}", ours.name, theirs.name, first.text);
        let mut parts = details(differences.iter().skip(1).map(|other| other.text.clone()));
        if first.subject != Subject::Repr {
            parts.push((
                Part::Block,
                side_by_side([column(rust, ours, "Rust"), column(c, theirs, "C")]),
            ));
        }
        parts.push(self.origin(&format!("`{}`", theirs.name), theirs));
        if let Some((holder, index)) = *origin {
            let holder = &rust.types[holder];
            let field = &holder.fields[index].name;
            parts.push((
                Part::Note,
                format!("the two are compared because `{}.{field}` leads to them", holder.name),
            ));
        }
        if !holders.is_empty() {
            let names = all_quoted(holders.iter().map(|&id| &rust.types[id].name));
            let verb = if holders.len() == 1 {
                "differs only because it holds"
            } else {
                "differ only because they hold"
            };
            parts.push((Part::Note, format!("{names} {verb} `{}`", ours.name)));
        }
        parts.extend(remedy(first, ours, theirs).map(|help| (Part::Help, help)));
        let span = self.span(twins.rust, first.member);
        let span =
            span.or_else(|| origin.and_then(|(holder, index)| self.span(holder, Some(index))));
        let error = Diagnostic::error(CODE, headline, span);
        self.add(
            Some(twins.rust),
            Diagnostic { parts, related: related(theirs, self.run.workspace.root()), ..error },
        );
    }

    fn origin(&self, subject: &str, c: &TypeDef) -> (Part, String) {
        let place =
            c.span.as_ref().map(|span| format!(" is defined at {span}, and")).unwrap_or_default();
        (Part::Note, format!("{subject}{place} was compiled for {}", self.run.c.target))
    }
}

fn member_name(def: &TypeDef, index: usize) -> Option<&str> {
    match def.kind {
        Kind::Enum => def.variants.get(index).map(|variant| &*variant.name),
        _ => def.fields.get(index).map(|field| &*field.name),
    }
}

fn constant_text(constant: &Constant, enumerator: &Variant) -> String {
    let theirs = enumerator.value.map(|value| value.to_string()).unwrap_or_default();
    format!("`{constant}` is {} in Rust, but C's `{}` is {theirs}", constant.value, enumerator.name)
}

/// The lines after the headline.
fn details(lines: impl ExactSizeIterator<Item = String>) -> Vec<(Part, String)> {
    let more = lines.len().checked_sub(LISTED).map(|beyond| format!("... and {} more", beyond + 1));
    lines.take(LISTED - 1).chain(more).map(|line| (Part::Detail, line)).collect()
}

fn column(inventory: &Inventory, def: &TypeDef, language: &str) -> Vec<String> {
    let value = |variant: &Variant| Some(format!("  {} = {}", variant.name, variant.value?));
    let align = def.align.map_or("unknown".to_owned(), |align| align.to_string());
    let heading = format!("  {language}: size {}, alignment {align}", def.size);
    let rows = plain_table(inventory, def).into_iter().chain(def.variants.iter().filter_map(value));
    [heading].into_iter().chain(rows).collect()
}

fn remedy(difference: &Difference, ours: &TypeDef, theirs: &TypeDef) -> Option<String> {
    let name = ours.name.bare();
    let field = difference.member.and_then(|index| member_name(ours, index)).unwrap_or_default();
    let opaque = match ours.is_derived() {
        true => format!("mark `{field}` #[layout(opaque)]"),
        false => format!("save `opaque = [\"{name}.{field}\"]` {SETTINGS}"),
    };
    Some(match (difference.subject, theirs.packing.pack) {
        (Subject::Repr, _) => format!(
            "add #[repr(C)]; if it isn't meant to mirror the C type, save `opaque = [\"{name}\"]` {SETTINGS}"
        ),
        (_, 1) if ours.packing.pack > 1 => {
            "the C type is packed; write #[repr(C, packed)]".to_owned()
        }
        (_, pack) if pack < ours.packing.pack => {
            format!("the C type is packed; write #[repr(C, packed({pack}))]")
        }
        (Subject::Hole, _) if field.starts_with(|first: char| first.is_ascii_digit()) => {
            format!("remove the field; if it is padding, {opaque}")
        }
        (Subject::Hole, _) => {
            "remove the field; if it is padding, start its name with `_`".to_owned()
        }
        (Subject::FieldType, _) => format!("change its type; if the difference is meant, {opaque}"),
        (Subject::Layout, _) => return None,
    })
}

/// The header's path is from the current directory, and a diagnostic's from the workspace's root.
fn related(c: &TypeDef, root: &Path) -> Option<(Span, String)> {
    let span = c.span.clone()?;
    let file = std::path::absolute(&span.file).unwrap_or_else(|_| span.file.clone());
    Some((Span { file: portable(&file, root), ..span }, "the C type".to_owned()))
}
