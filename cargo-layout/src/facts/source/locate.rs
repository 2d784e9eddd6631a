//! Matching the types in debug info to the items in the source. Where two could be meant, none is.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::describe::describe;
use super::index::{AsyncFn, IMPL, Index, WrittenType};
use super::instances::Instances;
use super::states::describe_states;
use crate::facts::debug_info::Site;
use crate::model::{Kind, TypeDef, TypeId, TypeName, Types};

/// A type of one of the workspace's crates.
pub struct Sighting<'a> {
    pub id: TypeId,
    pub site: &'a Site,
    /// The positions of the indexes that it may be from. A library and a binary may share a name; the
    /// one that it was seen in comes first.
    pub crates: Vec<usize>,
}

#[derive(PartialEq)]
enum Author {
    User,
    OtherCrate,
}

pub struct Locator<'a> {
    indexes: &'a [Index],
    /// For each index, by path.
    types: Vec<HashMap<&'a str, Vec<&'a WrittenType>>>,
    async_fns: HashMap<(usize, &'a Path), Vec<&'a AsyncFn>>,
    pub instances: Instances<'a>,
    /// The `#[doc(alias)]`es of the types that were located.
    pub aliases: HashMap<TypeId, Vec<String>>,
}

impl<'a> Locator<'a> {
    pub fn new(indexes: &'a [Index]) -> Locator<'a> {
        let mut types = vec![HashMap::<_, Vec<_>>::new(); indexes.len()];
        let mut async_fns = HashMap::<_, Vec<_>>::new();
        for (krate, index) in indexes.iter().enumerate() {
            for written in &index.types {
                types[krate].entry(&*written.path).or_default().push(written);
            }
            for function in &index.async_fns {
                async_fns.entry((krate, &*function.span.file)).or_default().push(function);
            }
        }
        Locator {
            indexes,
            types,
            async_fns,
            instances: Instances::default(),
            aliases: HashMap::new(),
        }
    }

    /// Gives each type what its source says. Gives those that another crate's macro made inside a
    /// function. A future or a closure comes with the compiler's line.
    pub fn locate(&mut self, types: &mut Types, sightings: &[Sighting<'_>]) -> HashSet<TypeId> {
        let mut claims = HashMap::<_, (&WrittenType, Vec<TypeId>)>::new();
        let mut injected = HashSet::new();
        for sighting in sightings {
            let def = &mut types[sighting.id];
            if def.kind.is_generated() {
                // A future may hold the user's code, whoever made it.
                if self.locate_code(def, sighting) == Author::OtherCrate
                    && def.kind == Kind::Closure
                {
                    injected.insert(sighting.id);
                }
                let indexes = sighting.crates.iter().map(|&krate| &self.indexes[krate]);
                describe_states(def, &|file| {
                    indexes.clone().find_map(|index| index.files.get(file))
                });
                continue;
            }
            let path = path_of(sighting.site);
            let is_local = self.is_local(&path, sighting);
            let is_macros_word = sighting
                .crates
                .iter()
                .any(|&krate| self.indexes[krate].own_words.contains(&sighting.site.name));
            // In a function, a macro's namesake can stand beside the item.
            let may_be_made = is_local && is_macros_word;
            let is_written =
                sighting.crates.iter().any(|&krate| self.types[krate].contains_key(&*path));
            if let Some(written) = self.item(def, &path, sighting).filter(|_| !may_be_made) {
                let claim = claims.entry(std::ptr::from_ref(written));
                claim.or_insert((written, Vec::new())).1.push(sighting.id);
            } else if is_local && !is_macros_word && !is_written {
                injected.insert(sighting.id);
            }
            for &krate in &sighting.crates {
                let spans: Vec<_> = self.at(krate, &path).map(|written| &written.span).collect();
                self.instances.items.extend(spans);
            }
            self.instances.names.insert(sighting.site.name.clone());
        }
        for (written, ids) in claims.into_values() {
            // Of two layouts for one item, a macro made at least one.
            if written.is_generic || ids.len() == 1 {
                for id in ids {
                    describe(&mut types[id], written);
                    self.aliases.insert(id, written.aliases.clone());
                }
            }
        }
        injected
    }

    fn at(&self, krate: usize, path: &str) -> impl Iterator<Item = &'a WrittenType> {
        self.types[krate].get(path).into_iter().flatten().copied()
    }

    fn item(&self, def: &TypeDef, path: &str, sighting: &Sighting<'_>) -> Option<&'a WrittenType> {
        let in_crate = |krate: usize| {
            let namesakes = self.at(krate, path);
            let mut alike: Vec<_> = namesakes.filter(|written| is_alike(def, written)).collect();
            if alike.len() > 1 {
                alike.retain(|written| may_lie_in(&def.name, written));
            }
            alike
        };
        let each: Vec<_> = sighting.crates.iter().map(|&krate| in_crate(krate)).collect();
        match (&**each.first()?, &*each.concat()) {
            // A library's own debug info would have had it first.
            ([only], _) if !only.is_generic => Some(only),
            (_, [only]) => Some(only),
            _ => None,
        }
    }

    /// Whether it lies in a function or a constant.
    fn is_local(&self, path: &str, sighting: &Sighting<'_>) -> bool {
        let indexes = || sighting.crates.iter().map(|&krate| &self.indexes[krate]);
        let is_body = |outer: &str| indexes().any(|index| index.bodies.contains(outer));
        sighting.site.scopes.iter().any(|scope| scope == "_" || scope.starts_with('{'))
            || path.match_indices("::").any(|(at, _)| is_body(&path[..at]))
    }

    /// The compiler's line stands only if the source has such code there.
    fn locate_code(&mut self, def: &mut TypeDef, sighting: &Sighting<'_>) -> Author {
        let indexes = || sighting.crates.iter().map(|&krate| &self.indexes[krate]);
        let path = path_of(sighting.site);
        let function = path.rsplit_once("::").map_or("", |(function, _)| function);
        let Some(span) = def.span.take() else {
            let is_written = indexes().any(|index| index.bodies.contains(function));
            return if is_written { Author::User } else { Author::OtherCrate };
        };
        let line = span.start.line;
        if def.kind == Kind::Future {
            self.instances.future_lines.entry(span.file.clone()).or_default().insert(line);
        }
        let in_file = |&krate: &usize| self.async_fns.get(&(krate, &*span.file));
        let encloses = |written: &&AsyncFn| {
            written.path == function && (*written.head.start()..=written.last_line).contains(&line)
        };
        let enclosing =
            sighting.crates.iter().filter_map(in_file).flatten().copied().rfind(encloses);
        self.instances.items.extend(enclosing.map(|written| &written.span));
        // The line is that of the body's brace, or of an attribute that wraps the body.
        if let Some(written) =
            enclosing.filter(|written| def.kind == Kind::Future && written.head.contains(&line))
        {
            def.span = Some(written.span.clone());
            def.doc = written.doc.clone();
            return Author::User;
        }
        let has_code = |index: &Index| {
            index.files.get(&span.file).is_some_and(|code| code.starts.contains(&line))
        };
        let mut definitions = indexes().flat_map(|index| &index.macro_definitions);
        if indexes().any(has_code) {
            def.span = Some(span);
        } else if !definitions.any(|(file, lines)| *file == span.file && lines.contains(&line)) {
            return Author::OtherCrate;
        }
        Author::User
    }
}

/// A type's path as an index has it, which is without closures and `async` bodies.
fn path_of(Site { scopes, name }: &Site) -> String {
    let named = scopes.iter().filter_map(|scope| match scope.strip_prefix('{') {
        Some(unnamed) => unnamed.starts_with("impl#").then_some(IMPL),
        None => Some(scope),
    });
    named.chain([&**name]).collect::<Vec<_>>().join("::")
}

fn may_lie_in(name: &TypeName, written: &WrittenType) -> bool {
    let is_named = |subject: &str| name.named_segments().any(|segment| segment == subject);
    written.impl_of.as_deref().is_none_or(is_named)
}

/// Whether it has the members as written, which a macro's namesake or rewrite wouldn't.
fn is_alike(def: &TypeDef, written: &WrittenType) -> bool {
    let names = written.members.iter().map(|member| &member.name);
    def.kind == written.kind
        && match def.kind {
            Kind::Enum => names.eq(def.variants.iter().map(|variant| &variant.name)),
            _ => names.eq(def.fields.iter().map(|field| &field.name)),
        }
}
