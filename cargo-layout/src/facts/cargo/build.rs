//! Running Cargo, and sorting what it compiled by target.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, CompilerMessage, Message, PackageId};
use layout_core::__tool::Part;
use serde::Deserialize;

use super::findings::{Code, MARK, Reach};
use super::messages::{Listener, compiler_error};
use super::units::{self, Compiled, Unit};
use super::wrapper;
use crate::facts::paths::is_unrecognized_download;
use crate::files::ignore_not_found;
use crate::logging::{LogCommand, WrapperLog};
use crate::model::{Diagnostic, Gap};
use crate::project::{Age, HOST, Invocation, Workspace, cargo, find_cargo_home};

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Metadata,
    /// The members' object files too, in a directory of their own.
    Objects,
}

#[derive(Default)]
pub struct Build {
    /// The units of each target that has a selected one.
    pub(in crate::facts) units: BTreeMap<String, Vec<Unit>>,
    /// The packages that were selected for each target.
    pub(in crate::facts) packages: BTreeMap<String, BTreeSet<String>>,
    /// Those that serve only the build itself.
    for_build: Vec<Unit>,
    /// The runs of Cargo that would check the same crates under `cfg(test)`, on the host.
    tests: Vec<Invocation>,
    /// Where build scripts write.
    pub generated: Vec<PathBuf>,
    /// The root of the workspace.
    pub(in crate::facts) root: PathBuf,
    /// Cargo's messages on the packages that are given by path.
    local_artifacts: Vec<Artifact>,
    /// The manifest of a downloaded package whose directory has an unknown form.
    unrecognized_download: Option<PathBuf>,
    /// Whether Cargo compiled anything.
    pub has_compiled: bool,
    /// The warnings that `build.warnings` applies to: those of lints, in packages given by path.
    lint_warnings: Vec<Diagnostic>,
}

impl Build {
    pub fn check(workspace: &Workspace, listener: &mut dyn Listener) -> Result<Build> {
        Build::of(workspace, listener, Output::Metadata)
    }

    pub fn with_debug_info(workspace: &Workspace, listener: &mut dyn Listener) -> Result<Build> {
        Build::of(workspace, listener, Output::Objects)
    }

    fn of(workspace: &Workspace, listener: &mut dyn Listener, output: Output) -> Result<Build> {
        let mut build = Build { root: workspace.root().to_owned(), ..Build::default() };
        for invocation in workspace.invocations() {
            let units = build.run(workspace, &invocation, listener, output)?;
            let is_cross = !invocation.options.target.is_empty()
                || units.iter().any(|unit| unit.findings.cross);
            let is_for_host = |unit: &Unit| unit.findings.cross && unit.findings.target == HOST;
            if !is_cross || units.iter().any(is_for_host) {
                build.tests.extend(workspace.tests_of(&invocation, is_cross.then_some(HOST)));
            }
            build.add(&invocation, units, is_cross)?;
        }
        let may_be_empty = workspace.age == Age::Past;
        ensure!(may_be_empty || !build.units.is_empty(), "the options select no crate to check");
        Ok(build)
    }

    /// Returns a build of `unit` alone, whose relative paths start at `root`.
    pub(super) fn from_unit(unit: Unit, root: PathBuf) -> Build {
        let target = unit.findings.target.clone();
        Build {
            packages: [(target.clone(), [unit.krate.package.clone()].into())].into(),
            units: [(target, vec![unit])].into(),
            root,
            ..Build::default()
        }
    }

    /// Adds the crates under `cfg(test)`, unless the options said which crates to check. They take a
    /// run of their own, as dev-dependencies may turn on features that a plain check lacks.
    pub fn add_tests(&mut self, workspace: &Workspace, listener: &mut dyn Listener) -> Result<()> {
        for invocation in std::mem::take(&mut self.tests) {
            let units = self.run(workspace, &invocation, listener, Output::Metadata)?;
            self.add(&invocation, units, !invocation.options.target.is_empty())?;
        }
        Ok(())
    }

    fn run(
        &mut self,
        workspace: &Workspace,
        invocation: &Invocation,
        listener: &mut dyn Listener,
        output: Output,
    ) -> Result<Vec<Unit>> {
        let mut command = cargo();
        command.args(["check", "--message-format", listener.message_format()]);
        command.args(invocation.options.check_arguments());
        if output == Output::Objects {
            workspace.use_tool_directory(&mut command)?;
        } else if let Some(directory) = &invocation.options.target_dir {
            command.arg("--target-dir").arg(directory);
        }
        wrapper::install(&mut command, workspace, output == Output::Objects)?;
        let wrapper_log = WrapperLog::attach(&mut command)?;
        command.stdout(Stdio::piped());
        let mut child = command.log().spawn().context("couldn't run Cargo")?;
        let mut compiled = Compiled::default();
        for line in BufReader::new(child.stdout.take().context("Cargo has no stdout")?).lines() {
            self.read_message(line?, &mut compiled, listener)?;
        }
        let status = child.wait()?;
        wrapper_log.print()?;
        ensure!(status.success(), "the layouts can't be read until the errors above are fixed");
        ensure!(compiled.is_finished, "Cargo succeeded without a `build-finished` message");
        let downloaded =
            compiled.artifacts.iter().filter(|artifact| !is_local(&artifact.package_id));
        let mut manifests = downloaded.map(|artifact| artifact.manifest_path.as_std_path());
        if let Some(home) = find_cargo_home()
            && let Some(manifest) =
                manifests.find(|manifest| is_unrecognized_download(manifest, &home))
        {
            self.unrecognized_download = Some(manifest.to_owned());
        }
        let run_id = wrapper::compute_run_id(workspace)?;
        if let Some((_, target, _)) =
            compiled.findings.iter().find(|(_, _, findings)| findings.run_id != run_id)
        {
            bail!(
                "Cargo reused the layouts of `{}` from another checkout or another cargo-layout; run `cargo clean`",
                target.name
            );
        }
        units::of(workspace, invocation, compiled)
    }

    /// Handles one `line` of Cargo's stdout.
    fn read_message(
        &mut self,
        line: String,
        compiled: &mut Compiled,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        match serde_json::from_str(&line) {
            Ok(Message::CompilerArtifact(artifact)) => {
                self.has_compiled |= !artifact.fresh;
                self.local_artifacts
                    .extend(is_local(&artifact.package_id).then(|| artifact.clone()));
                compiled.artifacts.push(artifact)
            }
            Ok(Message::BuildScriptExecuted(script)) => self.generated.push(script.out_dir.into()),
            Ok(Message::CompilerMessage(message)) => {
                match message.message.message.strip_prefix(MARK) {
                    Some(json) => {
                        let findings = serde_json::from_str(json)?;
                        compiled.findings.push((message.package_id, message.target, findings))
                    }
                    None => {
                        self.record_lint_warning(&message);
                        listener.hear(&message.message, line)?
                    }
                }
            }
            Ok(Message::BuildFinished(_)) => compiled.is_finished = true,
            Err(error) if is_required_message(&line) => {
                bail!("couldn't parse a Cargo message: {error}\n{line}")
            }
            // Cargo may add kinds of message, and a proc macro may print anything.
            Ok(_) | Err(_) => log::debug!("ignored Cargo output: {line}"),
        }
        Ok(())
    }

    fn record_lint_warning(
        &mut self,
        CompilerMessage { message, package_id, .. }: &CompilerMessage,
    ) {
        if message.level == DiagnosticLevel::Warning
            && message.code.is_some()
            && is_local(package_id)
        {
            self.lint_warnings.push(compiler_error(message));
        }
    }

    fn add(&mut self, invocation: &Invocation, units: Vec<Unit>, is_cross: bool) -> Result<()> {
        let mut by_target = BTreeMap::<_, Vec<Unit>>::new();
        for unit in units {
            if unit.findings.is_linked || (is_cross && !unit.findings.cross) {
                self.for_build.push(unit);
            } else {
                by_target.entry(unit.findings.target.clone()).or_default().push(unit);
            }
        }
        for (target, mut units) in by_target {
            units::select_one_of_each(&mut units)?;
            if units.iter().any(|unit| unit.is_selected) {
                self.packages
                    .entry(target.clone())
                    .or_default()
                    .extend(invocation.packages.iter().cloned());
                self.units.entry(target).or_default().extend(units);
            } else {
                self.for_build.extend(units);
            }
        }
        Ok(())
    }

    /// Applies `build.warnings = "deny"`, which Cargo ignores when it prints JSON. Makes each
    /// `#[reorder]` warning a denied one, and returns an error for each of the compiler's lint warnings.
    pub fn deny_warnings(&mut self) -> Vec<Diagnostic> {
        let units = self.units.values_mut().flatten().chain(&mut self.for_build);
        for reported in units.flat_map(|unit| &mut unit.findings.reported) {
            reported.denies_warnings |= !reported.allows_warnings;
        }
        let mut errors = std::mem::take(&mut self.lint_warnings);
        // A crate that is also checked as a test repeats its warnings.
        errors.sort_by(|a, b| (&a.span, &a.headline).cmp(&(&b.span, &b.headline)));
        errors.dedup();
        for error in &mut errors {
            error.parts.push((Part::Note, "`build.warnings` is `deny`".to_owned()));
        }
        errors
    }

    /// The units that were compiled, and that no inventory lists.
    pub(in crate::facts) fn unlisted(&self) -> impl Iterator<Item = &Unit> {
        self.units.values().flatten().filter(|unit| !unit.is_selected).chain(&self.for_build)
    }

    pub(in crate::facts) fn gaps(&self) -> Vec<Gap> {
        let left_out = self.for_build.iter().filter(|unit| unit.is_selected && unit.is_proc_macro);
        let with_types = left_out.filter(|unit| !unit.findings.reported.is_empty());
        let packages: BTreeSet<_> = with_types.map(|unit| unit.krate.package.clone()).collect();
        let download = self.unrecognized_download.clone().map(Gap::UnrecognizedDownload);
        packages.into_iter().map(Gap::ProcMacro).chain(download).collect()
    }

    fn code(&self) -> impl Iterator<Item = (&Unit, &Code)> {
        let selected = self.units.values().flatten().filter(|unit| unit.is_selected);
        selected.filter_map(|unit| Some((unit, unit.findings.code.as_ref()?)))
    }

    /// Makes Cargo compile the selected crates again in the next run.
    pub(in crate::facts) fn invalidate(&self) -> Result<()> {
        for (_, code) in self.code() {
            ignore_not_found(fs::remove_file(&code.validity_marker))?;
        }
        Ok(())
    }

    /// The outputs of the packages that are given by path and lie in `directory`.
    pub fn list_outputs_within(&self, directory: &Path) -> BTreeSet<PathBuf> {
        let artifacts = self.local_artifacts.iter();
        let artifacts = artifacts.filter(|artifact| artifact.manifest_path.starts_with(directory));
        artifacts.flat_map(|artifact| artifact.filenames.iter().map(PathBuf::from)).collect()
    }

    /// Whether one of a baseline's crates has a version of the derive whose records can't be read.
    pub fn has_incompatible_derive(&self) -> bool {
        self.units.values().flatten().any(|unit| unit.findings.has_incompatible_derive)
    }

    /// The manifests of the packages that are given by path.
    pub fn list_local_manifests(&self) -> impl Iterator<Item = &Path> {
        self.local_artifacts.iter().map(|artifact| artifact.manifest_path.as_std_path())
    }

    /// The source files that the workspace's crates read by an absolute path.
    pub fn list_absolute_inputs(&self) -> impl Iterator<Item = &Path> {
        let units = self.units.values().flatten().chain(&self.for_build);
        units.flat_map(|unit| unit.findings.absolute_inputs.iter().map(PathBuf::as_path))
    }

    /// Fails with the compiler's error if a selected crate checks, but doesn't build.
    pub fn require_code(&self) -> Result<()> {
        self.require_reach(|_| Reach::LiveCode)
    }

    /// Fails with the compiler's error if less of some crate builds than did in `before`.
    pub fn require_code_of(&self, before: &Build) -> Result<()> {
        let reached: BTreeMap<_, _> =
            before.code().map(|(unit, code)| (&unit.findings.output, code.reach)).collect();
        self.require_reach(|unit| {
            reached.get(&unit.findings.output).copied().unwrap_or(Reach::LiveCode)
        })
    }

    fn require_reach(&self, least: impl Fn(&Unit) -> Reach) -> Result<()> {
        let Some((unit, code)) = self.code().find(|(unit, code)| code.reach < least(unit)) else {
            return Ok(());
        };
        let error = code.error.as_ref().map_or("", |error| error.rendered.trim_end());
        bail!("`{}` passes `cargo check`, but its code doesn't compile\n{error}", unit.name)
    }
}

/// Whether `package` is given by path, and not downloaded.
fn is_local(package: &PackageId) -> bool {
    package.repr.starts_with("path+")
}

/// Whether `line` is one of the messages of Cargo's that the results depend on.
fn is_required_message(line: &str) -> bool {
    #[derive(Deserialize)]
    struct Header {
        reason: String,
    }
    let reasons = ["compiler-artifact", "compiler-message", "build-script-executed"];
    serde_json::from_str::<Header>(line).is_ok_and(|header| reasons.contains(&&*header.reason))
}
