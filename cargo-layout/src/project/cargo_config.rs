//! Cargo's configuration, read by the rules of the Cargo Book's "Configuration" chapter.
//!
//! `cargo config get` is unstable, and no library reads `--config` arguments.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Item, Value};

const CARGO_DIRECTORY: &str = ".cargo";
/// Cargo reads the first of these that exists in a directory.
const FILE_NAMES: [&str; 2] = ["config", "config.toml"];
/// Cargo rejects cycles of `include`. This limit stops one before Cargo has run.
const MAX_INCLUDE_DEPTH: usize = 64;

/// One configuration file, or one `--config KEY=VALUE` argument.
#[derive(Clone)]
pub struct ConfigLayer {
    /// The directory that relative paths in `document` start from.
    pub base_directory: PathBuf,
    pub document: DocumentMut,
}

/// The configuration that applies in one directory. Each list has the lowest precedence first.
pub struct CargoConfig {
    pub files: Vec<ConfigLayer>,
    pub arguments: Vec<ConfigLayer>,
    current_directory: PathBuf,
}

pub fn find_cargo_home() -> Option<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    home.or_else(|| Some(env::home_dir()?.join(CARGO_DIRECTORY)))
}

impl CargoConfig {
    /// Loads the configuration of the current directory. `arguments` are the values of `--config`.
    pub fn load(arguments: &[String]) -> Result<CargoConfig> {
        CargoConfig::load_in(env::current_dir()?, find_cargo_home(), arguments)
    }

    fn load_in(
        current_directory: PathBuf,
        cargo_home: Option<PathBuf>,
        arguments: &[String],
    ) -> Result<CargoConfig> {
        let mut directories =
            Vec::from_iter(current_directory.ancestors().map(|path| path.join(CARGO_DIRECTORY)));
        directories.extend(cargo_home.filter(|home| !directories.contains(home)));
        let mut files = Vec::new();
        for directory in directories.iter().rev() {
            files.extend(load_cargo_directory(directory)?);
        }
        let mut layers = Vec::new();
        for argument in arguments {
            let path = current_directory.join(argument);
            if path.is_file() {
                layers.extend(load_file(&path, 0)?);
            } else {
                let document = argument.parse().with_context(|| {
                    format!(
                        "--config `{argument}` is neither a file nor TOML of the form KEY=VALUE"
                    )
                })?;
                layers.push(ConfigLayer { base_directory: current_directory.clone(), document });
            }
        }
        Ok(CargoConfig { files, arguments: layers, current_directory })
    }

    /// Whether `build.warnings` is `deny`.
    pub fn denies_warnings(&self) -> bool {
        self.find_string("build", "warnings").is_some_and(|(level, _)| level == "deny")
    }

    /// The value of `resolver.lockfile-path`, as an absolute path.
    pub fn lockfile_path(&self) -> Option<PathBuf> {
        self.find_string("resolver", "lockfile-path").map(|(path, base)| base.join(path))
    }

    /// Returns the value of `table.key` that has the highest precedence, with its base directory.
    fn find_string(&self, table: &str, key: &str) -> Option<(String, &Path)> {
        let variable = format!("CARGO_{table}_{key}").to_uppercase().replace('-', "_");
        let from_environment = || {
            let value = env::var_os(&variable)?.to_string_lossy().into_owned();
            Some((value, &*self.current_directory))
        };
        find_in_layers(&self.arguments, table, key)
            .or_else(from_environment)
            .or_else(|| find_in_layers(&self.files, table, key))
    }
}

/// Returns the value of `table.key` in the last of `layers` that sets it, with its base directory.
pub fn find_in_layers<'a>(
    layers: &'a [ConfigLayer],
    table: &str,
    key: &str,
) -> Option<(String, &'a Path)> {
    layers.iter().rev().find_map(|layer| {
        let value = layer.document.get(table)?.get(key)?.as_str()?;
        Some((value.to_owned(), &*layer.base_directory))
    })
}

/// Loads the configuration in the `.cargo` subdirectory of `directory`, if there is any.
pub fn load_directory(directory: &Path) -> Result<Vec<ConfigLayer>> {
    load_cargo_directory(&directory.join(CARGO_DIRECTORY))
}

fn load_cargo_directory(directory: &Path) -> Result<Vec<ConfigLayer>> {
    let file = FILE_NAMES.iter().map(|name| directory.join(name)).find(|file| file.is_file());
    file.map_or(Ok(Vec::new()), |file| load_file(&file, 0))
}

/// Loads the files that `file` includes, and then `file` itself. `depth` counts the includes so far.
fn load_file(file: &Path, depth: usize) -> Result<Vec<ConfigLayer>> {
    ensure!(depth < MAX_INCLUDE_DEPTH, "`include` in {} forms a cycle", file.display());
    let parse = || anyhow::Ok(fs::read_to_string(file)?.parse::<DocumentMut>()?);
    let document = parse()
        .with_context(|| format!("couldn't read Cargo's configuration in {}", file.display()))?;
    let mut layers = Vec::new();
    for (path, is_optional) in list_includes(&document) {
        let included = file.with_file_name(path);
        if !is_optional || included.exists() {
            layers.extend(load_file(&included, depth + 1)?);
        }
    }
    let base_directory = file.ancestors().nth(2).unwrap_or(file).to_owned();
    layers.push(ConfigLayer { base_directory, document });
    Ok(layers)
}

/// Returns the `path` and `optional` of each entry of `include`. Cargo reports a malformed entry.
fn list_includes(document: &DocumentMut) -> Vec<(String, bool)> {
    let entries = document.get("include").cloned().map(Item::into_value);
    let Some(Ok(Value::Array(entries))) = entries else { return Vec::new() };
    let parse_entry = |entry: &Value| match entry {
        Value::InlineTable(table) => {
            let is_optional = table.get("optional").and_then(Value::as_bool) == Some(true);
            Some((table.get("path")?.as_str()?.to_owned(), is_optional))
        }
        path => Some((path.as_str()?.to_owned(), false)),
    };
    entries.iter().filter_map(parse_entry).collect()
}

#[cfg(test)]
mod tests {
    use test_support::Project;

    use super::*;

    fn load_config(project: &Project, arguments: &[&str]) -> Result<CargoConfig> {
        let arguments = Vec::from_iter(arguments.iter().map(ToString::to_string));
        CargoConfig::load_in(project.path("member"), Some(project.path("home")), &arguments)
    }

    #[test]
    fn the_nearest_file_takes_precedence_and_an_argument_overrides_it() {
        let project = Project::empty();
        let set_path = |name: &str| format!("resolver.lockfile-path = '{name}/Cargo.lock'");
        let find_path = |arguments| load_config(&project, arguments).unwrap().lockfile_path();
        project.write("home/config.toml", &set_path("a"));
        assert_eq!(find_path(&[]), Some(project.path("a/Cargo.lock")));
        project.write(".cargo/config.toml", &set_path("b"));
        assert_eq!(find_path(&[]), Some(project.path("b/Cargo.lock")));
        project.write("member/.cargo/config", &format!("\u{feff}{}\r\n", set_path("c")));
        assert_eq!(find_path(&[]), Some(project.path("member/c/Cargo.lock")));
        let argument = set_path("d");
        let config = load_config(&project, &[&argument]).unwrap();
        assert_eq!(config.lockfile_path(), Some(project.path("member/d/Cargo.lock")));
    }

    #[test]
    fn included_files_apply_below_the_file_that_includes_them() {
        let project = Project::empty();
        let includes = "include = ['a.toml', { path = 'absent.toml', optional = true }]\n";
        let find_path = || load_config(&project, &[]).unwrap().lockfile_path().unwrap();
        project.write(".cargo/config.toml", includes);
        project.write(".cargo/a.toml", "resolver.lockfile-path = 'a/Cargo.lock'");
        assert_eq!(find_path(), project.path("a/Cargo.lock"));
        let own = "resolver.lockfile-path = 'b/Cargo.lock'";
        project.write(".cargo/config.toml", &format!("{includes}{own}"));
        assert_eq!(find_path(), project.path("b/Cargo.lock"));
    }

    #[test]
    fn an_include_cycle_is_an_error() {
        let project = Project::empty();
        project.write(".cargo/config.toml", "include = ['config.toml']");
        let error = load_config(&project, &[]).err().unwrap();
        assert!(error.to_string().ends_with("forms a cycle"), "{error}");
    }
}
