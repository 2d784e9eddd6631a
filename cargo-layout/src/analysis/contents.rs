//! The types that lie within a field, by value or on the heap.

use std::collections::HashSet;

use foldhash::HashMap;

use crate::model::{Field, Inventory, Layer, TypeDef, TypeId, TypeName, is_in_word, shortened};

/// These keep their arguments on the heap, behind pointers that debug info may not give a type.
const CONTAINERS: [&str; 12] = [
    "Arc",
    "BTreeMap",
    "BTreeSet",
    "BinaryHeap",
    "Box",
    "HashMap",
    "HashSet",
    "LinkedList",
    "Rc",
    "ThinVec",
    "Vec",
    "VecDeque",
];
/// These keep their arguments in place. Where there is no debug info, their names are all we have.
const WRAPPERS: [&str; 10] = [
    "Cell",
    "ManuallyDrop",
    "MaybeUninit",
    "Mutex",
    "OnceLock",
    "Option",
    "Pin",
    "RefCell",
    "Result",
    "RwLock",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum How {
    ByValue,
    /// The innermost container.
    In(&'static str),
}

pub struct Search<'a> {
    inventory: &'a Inventory,
    /// The types whose own fields count, so that the search stops at them.
    own: foldhash::HashSet<TypeId>,
    /// `None` for a name that several have.
    by_full_name: HashMap<&'a str, Option<TypeId>>,
    own_by_bare_name: HashMap<&'a str, Vec<TypeId>>,
}

/// What is yet to be looked into.
enum Step<'a> {
    Type(TypeId),
    /// A name from debug info, which has whole paths.
    FullName(&'a str),
    /// A name as rustc prints it, which has no aliases, and no crate before the holder's own paths.
    Resolved(&'a str),
    /// A name as a derived type's source has it, where rustc couldn't be asked.
    Written(&'a str),
}

fn container(name: &str) -> Option<How> {
    CONTAINERS.into_iter().find(|container| *container == name).map(How::In)
}

fn step(field: &Field) -> Option<Step<'_>> {
    field.nested().map(Step::Type).or(field.boxed.as_deref().map(Step::FullName))
}

impl<'a> Search<'a> {
    pub fn new(inventory: &'a Inventory) -> Search<'a> {
        let mut search = Search {
            inventory,
            own: Default::default(),
            by_full_name: HashMap::default(),
            own_by_bare_name: HashMap::default(),
        };
        for (entry, def) in inventory.defs() {
            let known = search.by_full_name.entry(def.name.full());
            known.and_modify(|only| *only = None).or_insert(Some(entry.id));
            if entry.is_own_data(def) {
                search.own.insert(entry.id);
                search.own_by_bare_name.entry(def.name.bare()).or_default().push(entry.id);
            }
        }
        search
    }

    /// Whether it is one of the user's structs, enums and unions.
    pub fn is_own(&self, id: TypeId) -> bool {
        self.own.contains(&id)
    }

    /// The type that debug info gives this name, if it gives it to only one.
    pub fn named(&self, name: &str) -> Option<TypeId> {
        *self.by_full_name.get(name)?
    }

    /// The types within one field, each once. Those that `opens` refuses aren't looked into.
    pub fn contents<'f>(
        &'f self,
        holder: &TypeDef,
        field: &'f Field,
        opens: impl Fn(TypeId) -> bool,
    ) -> Vec<(TypeId, How)> {
        let resolved = field.full_type.as_deref().map(Step::Resolved);
        // The derive links a type that stands alone, so a bare name that it didn't is a namesake.
        let is_compound = field.type_name().contains(['<', '(', '[']);
        let written =
            (holder.is_derived() && is_compound).then(|| Step::Written(field.type_name()));
        let mut pending =
            Vec::from_iter(step(field).or(resolved).or(written).map(|first| (first, How::ByValue)));
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        while let Some((next, how)) = pending.pop() {
            match next {
                Step::Type(id) if seen.insert(id) => {
                    found.push((id, how));
                    if opens(id) {
                        self.open(id, how, &mut pending);
                    }
                }
                Step::Type(_) => {}
                Step::FullName(name) => match self.named(name) {
                    Some(id) => pending.push((Step::Type(id), how)),
                    None => pending.extend(arguments(name, how, Step::FullName)),
                },
                Step::Resolved(name) => match self.resolved_as(name, holder) {
                    Some(id) => pending.push((Step::Type(id), how)),
                    None => pending.extend(arguments(name, how, Step::Resolved)),
                },
                Step::Written(name) => match self.written_as(name, holder) {
                    Some(id) => pending.push((Step::Type(id), how)),
                    None => pending.extend(arguments(name, how, Step::Written)),
                },
            }
        }
        found
    }

    fn open(&self, id: TypeId, how: How, pending: &mut Vec<(Step<'a>, How)>) {
        let def = &self.inventory.types[id];
        if self.is_own(id) {
            // Its own fields count for what it always holds. Its arguments are this field's choice.
            let Layer::Named { arguments, .. } = Layer::of(def.name.short()) else { return };
            let has_argument = |field: &&Field| {
                let words = || field.type_name().split(|c| !is_in_word(c));
                arguments
                    .iter()
                    .any(|argument| words().any(|word| argument.split('<').next() == Some(word)))
            };
            let fields = def.fields.iter().filter(has_argument);
            return pending.extend(fields.filter_map(step).map(|step| (step, how)));
        }
        match container(def.name.bare()) {
            Some(_) => pending.extend(arguments(def.name.full(), how, Step::FullName)),
            None => pending.extend(def.fields.iter().filter_map(step).map(|step| (step, how))),
        }
    }

    /// The user's types of this last name and these arguments, with the path that it gives them.
    fn candidates<'n>(&self, name: &'n str) -> Option<(&'n str, Vec<(TypeId, &'a TypeName)>)> {
        let Layer::Named { path, bare, .. } = Layer::of(name) else { return None };
        let alike = self.own_by_bare_name.get(bare)?.iter();
        let alike = alike.map(|&id| (id, &self.inventory.types[id].name));
        let fitting =
            alike.filter(|(_, own)| !own.has_arguments() || own.short() == shortened(name));
        Some((path, fitting.collect()))
    }

    fn resolved_as(&self, name: &str, holder: &TypeDef) -> Option<TypeId> {
        let (path, mut alike) = self.candidates(name)?;
        let in_holders_crate = format!("{}::{path}", holder.name.krate());
        let is_exact = |(_, own): &&(_, &TypeName)| {
            [path, &in_holders_crate].contains(&own.without_arguments())
        };
        if let Some(&(id, _)) = alike.iter().find(is_exact) {
            return Some(id);
        }
        // Another crate's type goes by the path that exports it.
        alike.retain(|(_, own)| {
            path.split_once("::").is_some_and(|(krate, _)| krate == own.krate())
        });
        if let [(only, _)] = *alike { Some(only) } else { None }
    }

    /// The user's type that a name in this holder's source stands for, if only one can be meant.
    fn written_as(&self, name: &str, holder: &TypeDef) -> Option<TypeId> {
        let (path, mut alike) = self.candidates(name)?;
        let end = ["crate::", "self::", "super::"]
            .iter()
            .fold(path, |path, start| path.trim_start_matches(start));
        alike.retain(|(_, own)| own.ends_in(end));
        if alike.len() > 1 {
            alike.retain(|(_, own)| own.module() == holder.name.module());
        }
        if let [(only, _)] = *alike { Some(only) } else { None }
    }
}

/// What a type owns, as far as its name tells.
fn arguments<'a>(
    name: &'a str,
    how: How,
    step: fn(&'a str) -> Step<'a>,
) -> impl Iterator<Item = (Step<'a>, How)> {
    let (owned, how) = match Layer::of(name) {
        Layer::Elements(elements) => (elements, how),
        Layer::Named { bare, arguments, .. } => match container(bare) {
            Some(within) => (arguments, within),
            None if WRAPPERS.contains(&bare) => (arguments, how),
            None => (Vec::new(), how),
        },
        Layer::Indirect => (Vec::new(), how),
    };
    owned.into_iter().map(move |name| (step(name), how))
}
