//! rustc's command line, read as rustc reads it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// The options that take a value, from `rustc --help -v`. A short one's may follow it directly.
const SHORT: [(&str, &str); 9] = [
    ("-C", "--codegen"),
    ("-A", "--allow"),
    ("-W", "--warn"),
    ("-D", "--deny"),
    ("-F", "--forbid"),
    ("-L", "-L"),
    ("-l", "-l"),
    ("-o", "-o"),
    ("-Z", "-Z"),
];
const LONG: [&str; 26] = [
    "--allow",
    "--cap-lints",
    "--cfg",
    "--check-cfg",
    "--codegen",
    "--color",
    "--crate-name",
    "--crate-type",
    "--deny",
    "--diagnostic-width",
    "--edition",
    "--emit",
    "--env-set",
    "--error-format",
    "--explain",
    "--extern",
    "--forbid",
    "--force-warn",
    "--json",
    "--out-dir",
    "--print",
    "--remap-path-prefix",
    "--remap-path-scope",
    "--sysroot",
    "--target",
    "--warn",
];

pub struct Arguments {
    list: Vec<Argument>,
    /// Whether Cargo found them too long for a command line.
    pub came_in_file: bool,
}

struct Argument {
    /// The long name and the value of an option that takes one.
    option: Option<(&'static str, String)>,
    words: Vec<String>,
}

impl Arguments {
    pub fn parse(given: impl Iterator<Item = String>) -> Result<Arguments> {
        let mut words = Vec::new();
        let mut came_in_file = false;
        for word in given {
            match word.strip_prefix('@') {
                Some(file) => {
                    let text = fs::read_to_string(file)
                        .with_context(|| format!("couldn't read {file}"))?;
                    words.extend(text.lines().map(str::to_owned));
                    came_in_file = true;
                }
                None => words.push(word),
            }
        }
        let mut words = words.into_iter();
        let mut list = Vec::new();
        while let Some(word) = words.next() {
            let short =
                SHORT.iter().find_map(|(short, long)| Some((*long, word.strip_prefix(short)?)));
            let short =
                short.map(|(name, rest)| (name, Some(rest).filter(|rest| !rest.is_empty())));
            let (name, value) =
                word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(value)));
            let long = LONG.into_iter().find(|long| *long == name).map(|name| (name, value));
            list.push(match short.or(long) {
                Some((name, Some(value))) => {
                    Argument { option: Some((name, value.to_owned())), words: vec![word] }
                }
                Some((name, None)) => {
                    let value = words.next().with_context(|| format!("`{word}` has no value"))?;
                    Argument { option: Some((name, value.clone())), words: vec![word, value] }
                }
                None => Argument { option: None, words: vec![word] },
            });
        }
        Ok(Arguments { list, came_in_file })
    }

    pub fn add(&mut self, name: &'static str, value: &str) {
        let words = vec![format!("{name}={value}")];
        self.list.push(Argument { option: Some((name, value.to_owned())), words });
    }

    pub fn values(&self, name: &str) -> impl DoubleEndedIterator<Item = &str> {
        let options = self.list.iter().filter_map(|argument| argument.option.as_ref());
        options.filter(move |(option, _)| *option == name).map(|(_, value)| &**value)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).next()
    }

    /// The values of `-C key=value`, of which the last counts. A bare `-C key` gives an empty one.
    pub fn codegen(&self, key: &str) -> impl DoubleEndedIterator<Item = &str> {
        let settings = self
            .values("--codegen")
            .map(|setting| setting.split_once('=').unwrap_or((setting, "")));
        settings.filter(move |(name, _)| name.replace('_', "-") == key).map(|(_, value)| value)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.list.iter().any(|argument| argument.option.is_none() && argument.words == [flag])
    }

    pub fn emits(&self, kind: &str) -> bool {
        self.values("--emit")
            .flat_map(|kinds| kinds.split(','))
            .any(|emitted| emitted.split('=').next() == Some(kind))
    }

    /// The crate's root.
    pub fn input(&self) -> Option<&Path> {
        let plain = self.list.iter().filter(|argument| argument.option.is_none());
        plain.map(|argument| &argument.words[0]).find(|word| !word.starts_with('-')).map(Path::new)
    }

    /// The words of the options that `keep` takes, by their names and values.
    pub fn only(&self, keep: impl Fn(&str, &str) -> bool) -> Vec<String> {
        let options = self.list.iter().filter_map(|argument| argument.option.as_ref());
        let kept = options.filter(|(name, value)| keep(name, value));
        kept.flat_map(|(name, value)| [(*name).to_owned(), value.clone()]).collect()
    }

    /// The words again, but for these options.
    pub fn without(&self, names: &[&str]) -> Vec<String> {
        let kept = self.list.iter().filter(|argument| {
            argument.option.as_ref().is_none_or(|(option, _)| !names.contains(option))
        });
        kept.flat_map(|argument| argument.words.clone()).collect()
    }
}
