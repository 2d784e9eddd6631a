//! Turning the names in debug info into those that Rust writes.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use super::entries::{Scope, Unit};
use super::self_types::{Instance, SelfType, find_self_type};
use crate::model::TypeName;

/// Arguments that nobody writes.
const DEFAULTS: [&str; 3] = [
    ", alloc::alloc::Global",
    ", std::hash::random::RandomState",
    ", std::collections::hash::map::RandomState",
];

/// A name as text. A damaged file must not get to send control characters to a terminal.
pub fn text(name: &[u8]) -> Cow<'_, str> {
    // Both tests are quickest in these forms, which go a word at a time.
    let text = str::from_utf8(name).map_or_else(|_| String::from_utf8_lossy(name), Cow::Borrowed);
    if name.iter().fold(false, |any, byte| any | byte.is_ascii_control()) {
        text.replace(char::is_control, "?").into()
    } else {
        text
    }
}

pub fn joined(scopes: &[&[u8]], name: &[u8]) -> String {
    let mut path = String::with_capacity(name.len() + 48);
    scopes.iter().for_each(|scope| path.extend([&*text(scope), "::"]));
    path + &text(name)
}

/// What each `module::{impl#n}` is an impl of, which only its functions say.
pub struct Impls<'a, 'data> {
    units: &'a [Unit<'data>],
    /// The functions within each impl, by the hash of its path.
    instances: foldhash::HashMap<u64, Vec<Instance<'a>>>,
    /// By module, the unit and the index of each method there. Few programs need them.
    methods: OnceCell<HashMap<u64, Vec<(&'a Unit<'data>, usize)>>>,
    /// The answers so far, by an impl's path and the name after it.
    subjects: RefCell<foldhash::HashMap<(String, String), Option<String>>>,
}

impl<'a, 'data> Impls<'a, 'data> {
    pub fn of(units: &'a [Unit<'data>]) -> Impls<'a, 'data> {
        let mut instances = foldhash::HashMap::<_, Vec<_>>::default();
        for (unit_index, unit) in units.iter().enumerate() {
            for function in &unit.impl_functions {
                let hash = unit.scopes[function.scope].hash;
                instances.entry(hash).or_default().push((unit_index, function));
            }
        }
        Impls { units, instances, methods: OnceCell::new(), subjects: RefCell::default() }
    }

    /// The one type in a module that has a method of this name.
    fn owner(&self, module: &str, method: &str) -> Option<String> {
        let by_module = self.methods.get_or_init(|| {
            let mut methods = HashMap::<_, Vec<_>>::new();
            for unit in self.units {
                for (index, &(owner, _)) in unit.methods.iter().enumerate() {
                    methods
                        .entry(unit.scopes[unit.types[owner].scope].hash)
                        .or_default()
                        .push((unit, index));
                }
            }
            methods
        });
        let bare = |name: &'data [u8]| name.split(|&byte| byte == b'<').next();
        let owner = |&(unit, index): &(&Unit<'data>, usize)| {
            let (owner, entry) = unit.methods[index];
            let name = unit.read_string(entry, gimli::DW_AT_name)?;
            bare(unit.types[owner].about.name).filter(|_| bare(name) == Some(method.as_bytes()))
        };
        let mut owners = by_module.get(&Scope::hash_path(module))?.iter().filter_map(owner);
        let first = owners.next()?;
        owners.all(|other| other == first).then(|| format!("{module}::{}", text(first)))
    }

    fn subject(&self, path: &str, method: &str) -> Option<String> {
        let find =
            || self.in_symbol(path).or_else(|| self.owner(path.rsplit_once("::")?.0, method));
        self.subjects
            .borrow_mut()
            .entry((path.to_owned(), method.to_owned()))
            .or_insert_with(find)
            .clone()
    }

    fn in_symbol(&self, path: &str) -> Option<String> {
        let instances = self.instances.get(&Scope::hash_path(path))?;
        let module = TypeName::unscoped(path.to_owned());
        Some(match find_self_type(self.units, instances)? {
            // A primitive has no crate, so the path keeps the impl's module.
            SelfType::Path(primitive) if !primitive.contains("::") && !module.is_standard() => {
                format!("{}::{primitive}", module.module())
            }
            SelfType::Path(name) | SelfType::Parameter(name) => name,
            SelfType::Compound(name) => format!("<{name}>"),
        })
    }

    /// A full name, with Rust's words for impls, closures and futures, and no default arguments.
    pub fn tidy(&self, mut name: String) -> String {
        for default in DEFAULTS {
            if name.contains(default) {
                name = name.replace(default, "");
            }
        }
        if !name.contains('{') {
            return name;
        }
        let mut tidy = String::new();
        let mut copied = 0;
        for (open, _) in name.match_indices('{') {
            let Some(close) =
                name[open..].find('}').map(|close| open + close + 1).filter(|_| open >= copied)
            else {
                continue;
            };
            tidy += &name[copied..open];
            copied = close;
            let (word, number) = name[open + 1..close - 1].split_once('#').unwrap_or_default();
            match word {
                "impl" => {
                    let start = |text: &str| {
                        text.trim_end_matches(|c: char| c.is_alphanumeric() || "_:{}#".contains(c))
                            .len()
                    };
                    let path = &name[start(&name[..open])..close];
                    match self.subject(path, name[close..].split("::").nth(1).unwrap_or_default()) {
                        Some(subject) => tidy.replace_range(start(&tidy).., &subject),
                        None => tidy += &name[open..close],
                    }
                }
                "async_fn" => tidy.truncate(tidy.trim_end_matches(':').len()),
                "async_fn_env" => tidy += "{async fn}",
                "closure_env" | "async_block" | "async_block_env" | "async_closure"
                | "async_closure_env" | "coroutine_env" => {
                    tidy += &format!(
                        "{{{}#{number}}}",
                        word.trim_end_matches("_env").replace('_', " ")
                    );
                }
                _ => tidy += &name[open..close],
            }
        }
        tidy + &name[copied..]
    }
}
