//! Runs a compiler in the sandbox, and keeps what it made.

use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use super::bundle::create_inside;
use super::diagnostics::with_private_part;
use super::session::Invocation;
use super::{BuildError, Bundle, Language, input_file};
use crate::files::{MIB, Size, Time};
use crate::sandbox::{Ending, Launcher, RunLimits, SandboxError, ScratchFolder, Stop};

const DEFAULT_TIME: Duration = Duration::from_secs(30);
const MEMORY: u64 = 2048 * MIB;
const LARGEST_BUILD: u64 = 512 * MIB;
const TASKS: u32 = 1024;

/// A name that starts with a dash or an at sign must not be read as an option.
pub(super) fn argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}

/// As [`compile`], with a second try that adds the spare units. A failure is that of the first.
pub(super) fn compile_units(
    mut invocation: Invocation,
    launcher: &Launcher,
    language: &Language,
    bundle: &Bundle,
    destination: &Path,
) -> Result<(), BuildError> {
    let first = compile(&invocation, launcher, language, bundle, Some(destination));
    if bundle.spare_units.is_empty() || !matches!(first, Err(BuildError::Refused(_))) {
        return first.map(drop);
    }
    tracing::info!(
        "building {} again with {:?}",
        bundle.main,
        bundle.spare_units
    );
    let units = bundle.units.iter().chain(&bundle.spare_units);
    (invocation.values).set("sources", units.map(|unit| argument(unit)));
    match compile(&invocation, launcher, language, bundle, Some(destination)) {
        Err(BuildError::Refused(_)) => first,
        second => second,
    }
    .map(drop)
}

/// An interpreter checks one file, and would meet a syntax error in another only in a run.
pub(super) fn check_each(
    mut invocation: Invocation,
    launcher: &Launcher,
    language: &Language,
    bundle: &Bundle,
    destination: &Path,
) -> Result<(), BuildError> {
    for unit in &bundle.units {
        invocation.values.set("main", [argument(unit)]);
        match compile(&invocation, launcher, language, bundle, Some(destination)) {
            Err(BuildError::Refused(mut said)) if bundle.extra.contains(unit) => {
                if bundle.private.contains(unit) {
                    said = with_private_part("", &said, bundle);
                }
                let name = unit.clone();
                return Err(BuildError::BrokenExtra { name, said });
            }
            checked => drop(checked?),
        }
    }
    Ok(())
}

/// Compiles `bundle`, and copies the sources and what became of them into `destination`.
/// Returns what the compiler said.
pub(super) fn compile(
    invocation: &Invocation,
    launcher: &Launcher,
    language: &Language,
    bundle: &Bundle,
    destination: Option<&Path>,
) -> Result<String, BuildError> {
    let cpu = language.compile_time.map_or(DEFAULT_TIME, |time| time.0);
    let limits = RunLimits {
        cpu,
        wall: cpu * 2 + Duration::from_secs(1),
        memory: MEMORY,
        output: LARGEST_BUILD,
        tasks: TASKS,
    };
    let mut session = invocation.start(launcher, limits)?;
    let scratch = session.runner.scratch()?;
    bundle.write_into(&scratch.path())?;
    session.begin(&[], input_file(|_| Ok(()))?.as_fd(), None)?;
    let facts = session.runner.finish()?;
    let said = language.harmful_part(&String::from_utf8_lossy(facts.stderr.start()))?;
    let has_exited = facts.stop.is_none() && matches!(facts.ending, Ending::Exited(_));
    if facts.succeeded() || has_exited && said.is_none() {
        destination.map_or(Ok(()), |folder| collect(&scratch, folder))?;
        return Ok(said.unwrap_or_default());
    }
    let room = rustix::fs::statvfs(scratch.path()).map_err(io::Error::from)?;
    if room.f_bavail * room.f_frsize < MIB {
        return Err(io::Error::from(io::ErrorKind::StorageFull).into());
    }
    if facts.stop == Some(Stop::Wall) && facts.starved > facts.wall / 2 {
        let busy = io::Error::other("the machine is too busy to compile in time");
        return Err(SandboxError::Failed(busy).into());
    }
    let reason = match facts.stop {
        Some(Stop::Cpu | Stop::Wall) => format!(
            "the compiler was stopped at its time limit of {}\n",
            Time(cpu)
        ),
        Some(Stop::Memory) => format!(
            "the compiler was stopped at its memory limit of {}\n",
            Size(MEMORY)
        ),
        Some(_) => "the compiler was stopped for making too many files or processes\n".into(),
        None if facts.stderr.start().is_empty() => "the compiler failed without a word\n".into(),
        None => String::new(),
    };
    Err(BuildError::Refused(reason + &said.unwrap_or_default()))
}

fn collect(scratch: &ScratchFolder, destination: &Path) -> Result<(), BuildError> {
    let root = scratch.path().join(".");
    // The scratch folder is the compiler's home too, where it keeps its own hidden files.
    let is_output = |entry: &walkdir::DirEntry| {
        entry.depth() != 1
            || !entry.file_type().is_dir()
            || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut total = 0;
    for entry in walkdir::WalkDir::new(&root)
        .into_iter()
        .filter_entry(is_output)
    {
        let entry = entry.map_err(io::Error::other)?;
        let name = entry.path().strip_prefix(&root).map_err(io::Error::other)?;
        if !entry.file_type().is_file() {
            continue;
        }
        let mut built = scratch.open(name)?;
        total += built.metadata()?.len();
        if total > LARGEST_BUILD {
            let limit = Size(LARGEST_BUILD);
            return Err(BuildError::Refused(format!(
                "the build is larger than the limit of {limit}"
            )));
        }
        io::copy(&mut built, &mut create_inside(destination, name)?)?;
    }
    Ok(())
}
