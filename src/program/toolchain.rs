//! Finds compilers and runtimes, behind the shims of rustup, pyenv and their like.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use super::{Cache, CacheEntry};

/// Variables, and files below the home folder, that tell a shim which version to run.
const SELECTING_VARIABLES: [&str; 5] = ["PYENV", "RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "ASDF", "MISE"];
const SELECTING_FILES: [&str; 3] = [
    ".rustup/settings.toml",
    ".tool-versions",
    ".config/mise/config.toml",
];

#[derive(Clone, Debug)]
pub(super) struct Tool {
    pub path: PathBuf,
    /// The installation that it belongs to.
    pub shown: Vec<PathBuf>,
    /// Changes when the tool does.
    pub stamp: String,
}

#[derive(Default)]
pub(super) struct Toolchains(Mutex<HashMap<String, Option<Tool>>>);

impl Toolchains {
    /// `locate` holds the arguments that make the tool print its real path or its root.
    pub fn find(&self, name: &str, locate: Option<&str>, cache: &Cache) -> Option<Tool> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let look = || {
            let found: PathBuf = std::path::absolute(which::which(name).ok()?).ok()?;
            let located = match locate {
                Some(arguments) => Some(behind_shim(&found, arguments, cache)),
                None => {
                    manager_of(&found).map(|it| behind_shim(&it, &format!("which {name}"), cache))
                }
            };
            match located {
                // The manager has nothing of this name in the version that is selected.
                Some(Located::Unknown) if locate.is_none() => None,
                Some(Located::At(path)) => Some(Tool::at(path)),
                Some(Located::Nowhere) => None,
                Some(Located::Unknown) | None => Some(Tool::at(found)),
            }
        };
        known.entry(name.to_owned()).or_insert_with(look).clone()
    }
}

impl Tool {
    fn at(path: PathBuf) -> Self {
        let real: PathBuf = path.canonicalize().unwrap_or_else(|_| path.clone());
        let home: PathBuf = std::env::home_dir().unwrap_or_default();
        let installation = |file: &Path| -> PathBuf {
            let bin: Option<&Path> = file.parent().filter(|folder| folder.ends_with("bin"));
            // `~/bin` and `~/.local/bin` lie in folders that hold everything else too.
            (bin.and_then(Path::parent))
                .filter(|root| {
                    !home.starts_with(root)
                        && !root.ends_with(".local")
                        && !root.ends_with(".cargo")
                })
                .unwrap_or(file)
                .to_owned()
        };
        let interpreter = interpreter_of(&real);
        // `pip install --user` puts a script in ~/.local/bin, and its modules here.
        let is_users = interpreter.is_some() && real.starts_with(home.join(".local/bin"));
        let modules = is_users.then(|| home.join(".local/lib"));
        let files = [path.clone(), real.clone()].into_iter();
        Self {
            shown: (files.chain(interpreter))
                .map(|it| installation(&it))
                .chain(modules)
                .collect(),
            stamp: format!("{} {}", path.display(), stamp(&real)),
            path,
        }
    }
}

/// For a shim such as `~/.pyenv/shims/pyctd`, the `pyenv` that knows what it runs.
fn manager_of(tool: &Path) -> Option<PathBuf> {
    let root = tool.parent().filter(|it| it.ends_with("shims"))?.parent()?;
    let name = root.file_name()?.to_str()?.trim_start_matches('.');
    which::which(root.join("bin").join(name))
        .or_else(|_| which::which(name))
        .ok()
}

/// The real program on a script's `#!` line. That of a Python environment lies outside it.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let mut line = String::new();
    let start = fs::File::open(script).ok()?.take(4096);
    BufReader::new(start).read_line(&mut line).ok()?;
    fs::canonicalize(line.strip_prefix("#!")?.split_whitespace().next()?).ok()
}

/// Changes when the file does.
pub(crate) fn stamp(path: &Path) -> String {
    let facts = |status: fs::Metadata| (status.len(), status.mtime(), status.mtime_nsec());
    format!("{} {:?}", path.display(), path.metadata().map(facts).ok())
}

enum Located {
    At(PathBuf),
    /// A shim with nothing installed behind it.
    Nowhere,
    /// A tool that the user put in place of the usual one, and that does not know the question.
    Unknown,
}

/// A shim costs up to 60 ms a run, so it is asked once and its answer is kept.
fn behind_shim(found: &Path, arguments: &str, cache: &Cache) -> Located {
    let home: PathBuf = std::env::home_dir().unwrap_or_default();
    let mut variables: Vec<_> = std::env::vars_os()
        .filter(|(name, _)| {
            SELECTING_VARIABLES
                .iter()
                .any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        })
        .collect();
    variables.sort();
    let files: Vec<String> = (SELECTING_FILES.iter().map(|name| home.join(name)))
        .chain(std::env::var_os("RUSTUP_HOME").map(|root| Path::new(&root).join("settings.toml")))
        .chain([found.to_owned(), found.with_file_name("../version")])
        .map(|file| stamp(&file))
        .collect();
    let key = blake3::hash(format!("{:?}", (arguments, variables, files)).as_bytes());
    let recall = |entry: CacheEntry| fs::read_link(entry.path().join("tool")).ok();
    if let Some(path) = cache
        .find("tools", key)
        .and_then(recall)
        .filter(|path| path.exists())
    {
        return Located::At(path);
    }
    let located: Located = ask(found, arguments);
    if let Located::At(path) = &located {
        let keep = |folder: &Path| std::os::unix::fs::symlink(path, folder.join("tool"));
        let _: io::Result<CacheEntry> = cache.entry("tools", key, keep);
    }
    located
}

fn ask(found: &Path, arguments: &str) -> Located {
    // From the root, so that no file among the submissions can choose the toolchain.
    let answer = Command::new(found)
        .args(shlex::split(arguments).unwrap_or_default())
        .current_dir("/")
        .stdin(Stdio::null())
        .output();
    let Some(output) = answer.ok().filter(|output| output.status.success()) else {
        let real: PathBuf = found.canonicalize().unwrap_or_default();
        let is_shim: bool = found.with_file_name("").ends_with("shims") || real.ends_with("rustup");
        return if is_shim {
            Located::Nowhere
        } else {
            Located::Unknown
        };
    };
    let told = PathBuf::from(String::from_utf8_lossy(&output.stdout).trim());
    let inside: PathBuf = told.join("bin").join(found.file_name().unwrap_or_default());
    ([told, inside].into_iter())
        .find(|path| path.is_absolute() && path.is_file())
        .map_or(Located::Unknown, Located::At)
}
