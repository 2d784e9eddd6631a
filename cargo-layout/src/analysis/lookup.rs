//! The types that a `NAME` reaches.

use anyhow::{Result, bail};

use super::short_names::MAX_ARGUMENT_SEGMENTS;
use crate::model::{Entry, Inventory, Kind, LeftOut, Origin, TypeDef, TypeName, is_in_word};

/// Ends a `NAME` that is only the start of one.
pub const CUT: &str = "..";

/// The entries that these names reach, in the names' order.
pub fn named<'a>(inventory: &'a Inventory, names: &[String]) -> Vec<&'a Entry> {
    let mut entries = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for name in names.iter().map(|name| Wanted::new(name)) {
        let mut found: Vec<_> =
            inventory.entries.iter().filter(|entry| name.is(entry, inventory.def(entry))).collect();
        // The user's own `Error` is meant, if there is one.
        let best = found.iter().map(|entry| (entry.listing, entry.is_own)).max();
        found.retain(|entry| Some((entry.listing, entry.is_own)) == best);
        entries.extend(found.into_iter().filter(|entry| seen.insert(&entry.path)));
    }
    entries
}

pub struct Wanted {
    text: String,
    /// Its first word past any modules, which a quick test can look for.
    word: String,
    path: TypeName,
}

fn squeezed(text: &str) -> String {
    format!("::{}", text.replace(' ', "").replace("r#", ""))
}

impl Wanted {
    pub fn new(name: &str) -> Wanted {
        let name = ["struct ", "union ", "enum "]
            .iter()
            .find_map(|keyword| name.strip_prefix(keyword))
            .unwrap_or(name);
        // A crate may follow a path in brackets.
        let path = TypeName::unscoped(name.split(" (").next().unwrap_or(name).to_owned());
        let word = path.last_named().split(|c| !is_in_word(c)).next();
        Wanted { text: squeezed(name), word: word.unwrap_or_default().to_owned(), path }
    }

    /// Whether it is a future in the function of this name, at any depth of blocks and closures.
    pub fn encloses(&self, def: &TypeDef) -> bool {
        def.kind == Kind::Future && self.ends(&Vec::from_iter(def.name.named_segments()).join("::"))
    }

    /// Whether it could only be meant for another crate's type, as it has that crate or arguments.
    pub fn spells_out(&self, def: &TypeDef) -> bool {
        self.path.has_arguments() || self.path.is_tuple() || self.path.krate() == def.name.krate()
    }

    /// From 0 to 1, by the last names in the two paths.
    pub fn likeness(&self, name: &TypeName) -> f64 {
        strsim::jaro_winkler(
            &self.path.last_named().to_lowercase(),
            &name.last_named().to_lowercase(),
        )
    }

    pub fn is(&self, entry: &Entry, def: &TypeDef) -> bool {
        let typedefs = entry.aliases.iter().filter(|_| !def.is_derived());
        let is_short_name =
            |kept| self.ends(&(def.name.concise(usize::MAX, kept) + entry.distinction(def)));
        self.ends(&entry.path)
            || self.names(&def.name)
            || typedefs.into_iter().any(|alias| self.ends(alias))
            || (entry.path.contains(&self.word) && (1..=MAX_ARGUMENT_SEGMENTS).any(is_short_name))
    }

    /// Whether it is the end of a type's path, with or without its arguments. A function's name
    /// reaches its future.
    fn names(&self, name: &TypeName) -> bool {
        [name.full(), name.short(), name.without_arguments()]
            .into_iter()
            .chain(name.function())
            .any(|form| self.ends(form))
    }

    fn ends(&self, form: &str) -> bool {
        form.contains(&self.word)
            && match self.text.strip_suffix(CUT) {
                Some(start) => squeezed(form).contains(start),
                None => squeezed(form).ends_with(&self.text),
            }
    }
}

/// The types that a name would reach if they weren't left out.
pub fn left_out<'a>(inventory: &'a Inventory, name: &str) -> impl Iterator<Item = &'a LeftOut> {
    let wanted = Wanted::new(name);
    inventory.left_out.iter().filter(move |left_out| wanted.names(&left_out.name))
}

/// Fails with the reason if the name is of a type that was seen and has no layout.
pub fn require_layout(name: &str, inventories: &[Inventory]) -> Result<()> {
    if let Some(left_out) =
        inventories.iter().find_map(|inventory| left_out(inventory, name).next())
    {
        bail!("{left_out}");
    }
    let wanted = Wanted::new(name);
    let bare = wanted.path.last_named();
    let is_meant = |path: &String| TypeName::unscoped(path.clone()).last_named() == bare;
    let has_generic = |inventory: &&Inventory| inventory.without_instances.iter().any(is_meant);
    match inventories.iter().find(has_generic).map(|inventory| inventory.origin) {
        Some(Origin::Derive) => bail!(
            "`{name}` is generic; list the arguments to report in #[layout(instances({bare}<..>))], or pass --all-types"
        ),
        Some(_) => bail!(
            "`{name}` is generic, and the code has no instance of it; use it in an example or a test, and pass --all-targets"
        ),
        None => Ok(()),
    }
}

pub fn require_known(name: &str, inventories: &[Inventory]) -> Result<()> {
    const LISTED: usize = 5;
    let wanted = Wanted::new(name);
    let defs = || inventories.iter().flat_map(Inventory::defs);
    if defs().any(|(entry, def)| wanted.is(entry, def)) {
        return Ok(());
    }
    require_layout(name, inventories)?;
    let mut near: Vec<_> =
        defs().map(|(entry, def)| (wanted.likeness(&def.name), &*entry.path)).collect();
    near.retain(|(likeness, _)| *likeness > 0.75);
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1.len(), a.1).cmp(&(b.1.len(), b.1))));
    near.dedup();
    let near: Vec<_> = near.iter().take(LISTED).map(|(_, path)| format!("`{path}`")).collect();
    let (problem, otherwise) = match inventories.first().map(|inventory| inventory.origin) {
        Some(Origin::Derive) | None => (
            "has #[derive(LayoutReport)]",
            "`cargo layout` lists those that do, and --all-types sees the others",
        ),
        Some(Origin::AllTypes) => {
            ("is in the debug info", "it has no aliases, and no private type that no code uses")
        }
        Some(Origin::Object) => {
            ("is in the debug info", "it has no aliases, and no type that the code doesn't use")
        }
        Some(Origin::Header) => (
            "is defined by the header or those that it includes",
            "only structs, unions and enums are shown",
        ),
    };
    let hint = if near.is_empty() {
        otherwise.to_owned()
    } else {
        format!("did you mean {}?", near.join(" or "))
    };
    let gaps = inventories.iter().flat_map(|inventory| &inventory.gaps);
    let gaps: String = gaps.map(|gap| format!("\nnote: {gap}")).collect();
    bail!("no type named `{name}` {problem}; {hint}{gaps}")
}
