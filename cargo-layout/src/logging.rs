//! Logging, which `CARGO_LAYOUT_LOG` enables with `env_logger`'s syntax, as in `CARGO_LAYOUT_LOG=debug`.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;
use std::{env, io};

use anyhow::{Context, Result};
use env_logger::{Builder, Env, Target};
use tempfile::NamedTempFile;

use crate::terminal;

const FILTER_VARIABLE: &str = "CARGO_LAYOUT_LOG";
/// The file that the rustc wrapper logs to. Cargo would cache its stderr, and replay it in later runs.
const FILE_VARIABLE: &str = "LAYOUT_REPORT_LOG_FILE";

pub fn initialize() -> Result<()> {
    let mut builder = Builder::from_env(Env::new().filter_or(FILTER_VARIABLE, "off"));
    builder.format(|buffer, record| writeln!(buffer, "[{}] {}", record.level(), record.args()));
    if let Some(path) = env::var_os(FILE_VARIABLE) {
        let file = File::options().append(true).open(&path);
        let file = file.with_context(|| format!("couldn't open the log {}", path.display()))?;
        builder.target(Target::Pipe(Box::new(file)));
    }
    Ok(builder.try_init()?)
}

pub trait LogCommand {
    /// Logs the command line. Call it directly before the command is run.
    fn log(&mut self) -> &mut Self;
}

impl LogCommand for Command {
    fn log(&mut self) -> &mut Command {
        log::debug!("running {self:?}");
        self
    }
}

/// The log of the rustc wrappers that one run of Cargo starts. It is `None` if logging is off.
pub struct WrapperLog(Option<NamedTempFile>);

impl WrapperLog {
    pub fn attach(cargo: &mut Command) -> io::Result<WrapperLog> {
        let is_enabled = log::max_level() != log::LevelFilter::Off;
        let file = is_enabled.then(NamedTempFile::new).transpose()?;
        cargo.envs(file.iter().map(|file| (FILE_VARIABLE, file.path())));
        Ok(WrapperLog(file))
    }

    /// Copies the log to stderr.
    pub fn print(self) -> io::Result<()> {
        if let Some(file) = self.0 {
            terminal::diagnostic(fs::read_to_string(file)?);
        }
        Ok(())
    }
}
