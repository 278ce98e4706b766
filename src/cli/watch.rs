//! `--watch`: judges again whenever the solution or the problem has changed.
//!
//! File events only say when to look. What decides is a fresh look at both, so that logs, reports
//! and other people's files in the same folders set nothing off.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::console;
use super::exit::{Exit, Failure, Outcome};
use super::solution_args::SolutionArgs;
use crate::class::manifest::PackedProblem;
use crate::judge::{Error, Judge};
use crate::problem::Problem;
use crate::program::{Bundle, Source};
use crate::report::style::{FAINT, paint};
use crate::sandbox::interrupt;

/// An editor saves in several steps.
const SETTLING: Duration = Duration::from_millis(60);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub(super) struct Watched<'a> {
    pub judge: &'a Judge,
    pub problem_path: &'a Path,
    pub load: &'a dyn Fn() -> Result<Problem, Failure>,
    pub solution: &'a SolutionArgs,
}

/// What there is to judge at one moment.
#[derive(Default, PartialEq)]
struct Snapshot {
    /// The hashes of the problem and the program, or why there are none.
    marks: Vec<String>,
    /// The files and folders in use, with the time at which each file was saved.
    paths: BTreeMap<PathBuf, Option<SystemTime>>,
}

impl Watched<'_> {
    /// Ends at Ctrl-C. An error is shown and waited out, since the next save may mend it.
    pub fn repeat(&self, mut work: impl FnMut() -> Outcome) -> Outcome {
        for path in self.named_paths() {
            path.metadata().map_err(|error| {
                Failure::usage(format!("cannot watch {}: {error}", path.display()))
            })?;
        }
        let mut watcher = FolderWatcher::new()?;
        let mut judged: Option<Snapshot> = None;
        loop {
            let look = self.look();
            if watcher.cover(look.paths.keys())? {
                // A save may have come before its folder was watched.
                continue;
            }
            if judged.as_ref() != Some(&look) {
                judged = Some(look);
                show_round(&mut work);
            }
            if !watcher.wait() {
                return Ok(Exit::Interrupted);
            }
        }
    }

    fn named_paths(&self) -> impl Iterator<Item = &Path> {
        [self.problem_path]
            .into_iter()
            .chain(self.solution.solution.as_deref())
    }

    fn look(&self) -> Snapshot {
        let mut look = Snapshot::default();
        self.named_paths().for_each(|path| look.add(path));
        if let Err(failure) = self.look_inside(&mut look) {
            look.marks.push(failure.message);
        }
        look
    }

    fn look_inside(&self, look: &mut Snapshot) -> Result<(), Failure> {
        let (problem, builder): (Problem, _) = ((self.load)()?, &self.judge.builder);
        look.marks
            .push(PackedProblem::of(&problem, self.judge)?.fingerprint);
        match self.solution.source(self.judge, &problem)? {
            Source::Path(source) => {
                let bundle = builder.gather(&source).map_err(Error::from)?;
                let language = builder
                    .languages()
                    .named(&bundle.language)
                    .map_err(Failure::usage)?;
                language
                    .libraries
                    .iter()
                    .for_each(|folder| look.add(folder));
                look.marks
                    .push(builder.toolchain_stamp(language).map_err(Error::from)?);
                look.marks.push(bundle.digest().to_string());
                included_files(&source.path, &bundle)
                    .iter()
                    .for_each(|file| look.add(file));
            }
            Source::Command { line, readable } => {
                let words = shlex::split(&line).into_iter().flatten().map(PathBuf::from);
                let below = readable.iter().flat_map(walkdir::WalkDir::new).flatten();
                let files = words.filter(|path| path.is_file());
                files
                    .chain(below.map(walkdir::DirEntry::into_path))
                    .for_each(|path| look.add(&path));
            }
            Source::Bundle(_) => {}
        }
        Ok(())
    }
}

/// A bundle names its files from the folder that holds them all.
fn included_files(main: &Path, bundle: &Bundle) -> Vec<PathBuf> {
    let real = main.canonicalize().unwrap_or_default();
    let root = real.ancestors().nth(Path::new(&bundle.main).iter().count());
    let root = root.filter(|_| real.is_file()).into_iter();
    root.flat_map(|root| bundle.files.keys().map(|name| root.join(name)))
        .collect()
}

impl Snapshot {
    fn add(&mut self, path: &Path) {
        if let (Ok(real), Ok(status)) = (path.canonicalize(), path.metadata()) {
            self.paths
                .insert(real, status.modified().ok().filter(|_| status.is_file()));
        }
    }
}

fn show_round(work: &mut impl FnMut() -> Outcome) {
    if std::io::stdout().is_terminal() {
        console::print(CLEAR_SCREEN);
    }
    match work() {
        _ if interrupt::requested() => return,
        Err(failure) => console::error(&failure.message),
        Ok(_) => {}
    }
    console::eprint(&format!(
        "\n{}\n",
        paint(FAINT, "Waiting for a change; Ctrl-C ends.")
    ));
}

struct FolderWatcher {
    watcher: RecommendedWatcher,
    events: Receiver<()>,
    folders: BTreeMap<PathBuf, RecursiveMode>,
}

impl FolderWatcher {
    fn new() -> Result<Self, Failure> {
        let (sender, events) = mpsc::sync_channel(1);
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| !event.kind.is_access()) {
                let _ = sender.try_send(());
            }
        });
        Ok(Self {
            watcher: watcher.map_err(cannot_watch)?,
            events,
            folders: BTreeMap::new(),
        })
    }

    /// Says whether any of the paths was not watched before.
    fn cover<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) -> Result<bool, Failure> {
        let mut has_grown = false;
        for path in paths {
            // Editors replace a file rather than write to it, so its folder is what lasts.
            let (folder, mode) = match path.parent().filter(|_| !path.is_dir()) {
                Some(folder) => (folder, RecursiveMode::NonRecursive),
                None => (path.as_path(), RecursiveMode::Recursive),
            };
            let is_deep = |above: &Path| self.folders.get(above) == Some(&RecursiveMode::Recursive);
            if self.folders.get(folder) != Some(&mode) && !folder.ancestors().any(is_deep) {
                self.watcher.watch(folder, mode).map_err(cannot_watch)?;
                self.folders.insert(folder.to_owned(), mode);
                has_grown = true;
            }
        }
        Ok(has_grown)
    }

    /// False at Ctrl-C.
    fn wait(&self) -> bool {
        while !interrupt::requested() {
            if self.events.recv_timeout(SETTLING).is_ok() {
                std::thread::sleep(SETTLING);
                let _ = self.events.try_recv();
                return true;
            }
        }
        false
    }
}

fn cannot_watch(error: notify::Error) -> Failure {
    Failure::judge(format!("cannot watch for changes: {error}"))
}
