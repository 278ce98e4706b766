//! Finds the parts of a contest package in a folder or a zip, or beside a single event feed.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use super::endpoints::{COLLECTIONS, Endpoints, SINGLETONS, left_out};
use crate::class::scratch;
use crate::files::{MIB, Zip, ZipEncoding, ZipLimits, child_named, ending, is_clutter};

const ZIP_LIMITS: ZipLimits = ZipLimits {
    bytes: 65_536 * MIB,
    entries: 2_000_000,
};

/// 2020-03 spreads its files over the named ones.
const FOLDERS: [&str; 5] = ["", "config", "registration", "events", "results"];
const FEEDS: [&str; 3] = ["event-feed.ndjson", "event-feed.json", "event-feed"];
/// The standings can do without these.
const OPTIONAL: [&str; 4] = ["api", "runs", "awards", "scoreboard"];

pub(super) struct Package {
    /// A real folder.
    pub root: PathBuf,
    /// The one file to read, where the user named a feed.
    feed: Option<PathBuf>,
    _unpacked: Option<TempDir>,
}

impl Package {
    pub fn open(path: &Path, encoding: ZipEncoding) -> io::Result<Self> {
        let mut root = path.canonicalize()?;
        let (mut feed, mut unpacked) = (None, None);
        if root.is_file() && is_zip(&root)? {
            let zip = Zip::open(&root, encoding)?;
            zip.check_names()?;
            root = unpacked.insert(scratch()?).path().canonicalize()?;
            zip.unpack(&root, ZIP_LIMITS)?;
        } else if root.is_file() {
            let stem = root.file_stem().unwrap_or_default();
            let mut endpoints = SINGLETONS.iter().chain(&COLLECTIONS);
            let is_endpoint = endpoints.any(|it| stem.eq_ignore_ascii_case(it))
                && ["json", "yaml", "yml"].contains(&ending(&root));
            feed = (!is_endpoint).then(|| root.clone());
            root.pop();
        } else if !root.is_dir() {
            return Err(io::Error::other("it is neither a file nor a folder"));
        }
        let mut package = Self {
            _unpacked: unpacked,
            root,
            feed,
        };
        // A zip of the folder, or an unpacked one, has the package one or two folders down.
        for _ in 0..2 {
            if package.feed.is_none()
                && !package.has_endpoints()
                && let Some(inner) = only_folder_in(&package.root)
            {
                package.root = inner;
            }
        }
        Ok(package)
    }

    fn has_endpoints(&self) -> bool {
        let mut endpoints = SINGLETONS.iter().chain(&COLLECTIONS);
        FEEDS.iter().any(|name| self.file(name).is_some())
            || endpoints.any(|endpoint| self.files_of(endpoint).next().is_some())
    }

    /// The folder that no submission may see. A single feed may lie anywhere, as in a home folder.
    pub fn private(&self) -> PathBuf {
        match self.feed {
            Some(_) => self.root.join("submissions"),
            None => self.root.clone(),
        }
    }

    pub fn is_single_feed(&self) -> bool {
        self.feed.is_some()
    }

    /// Every entry that these names lead to. Ids and file names come from the package, and must
    /// not lead out of it.
    pub fn entries(&self, names: &[&str]) -> Vec<PathBuf> {
        let is_plain = |name: &&str| {
            let parts = Vec::from_iter(Path::new(name).components());
            matches!(parts[..], [Component::Normal(_)])
        };
        let below = |folder: &&str| {
            let top = self.root.join(folder);
            Some(names.iter().fold(top, |above, name| above.join(name))).filter(|it| it.exists())
        };
        if !names.iter().all(is_plain) {
            return Vec::new();
        }
        FOLDERS.iter().filter_map(below).collect()
    }

    fn file(&self, name: &str) -> Option<PathBuf> {
        let within = |folder: &&str| child_named(&self.root.join(folder), name);
        FOLDERS.iter().filter_map(within).find(|it| it.is_file())
    }

    fn files_of(&self, endpoint: &str) -> impl Iterator<Item = PathBuf> {
        let names = ["yml", "yaml", "json"].map(|ending| format!("{endpoint}.{ending}"));
        names.into_iter().filter_map(|name| self.file(&name))
    }

    /// A path as it is inside the package.
    pub fn shown(&self, path: &Path) -> String {
        let inside = path.strip_prefix(&self.root).unwrap_or(path);
        inside.to_string_lossy().into_owned()
    }

    pub fn endpoints(&self) -> Result<Endpoints, String> {
        let mut endpoints = Endpoints::default();
        let feed = (self.feed.clone()).or_else(|| FEEDS.iter().find_map(|name| self.file(name)));
        if let Some(feed) = feed {
            endpoints.read_feed(&feed, &self.shown(&feed))?;
        }
        if self.feed.is_none() {
            self.read_files(&mut endpoints)?;
        }
        if endpoints.is_empty() {
            return Err(match endpoints.warnings.first() {
                Some(first) => format!("it holds no event of a CLICS contest; {first}"),
                None if self.feed.is_some() => "it holds no event of a CLICS contest".into(),
                None => "it has neither event-feed.ndjson nor files such as contest.json and \
                         submissions.json; name a CLICS contest package, or an event feed"
                    .into(),
            });
        }
        Ok(endpoints)
    }

    fn read_files(&self, endpoints: &mut Endpoints) -> Result<(), String> {
        for endpoint in SINGLETONS.into_iter().chain(COLLECTIONS) {
            for path in self.files_of(endpoint) {
                match endpoints.read_file(endpoint, &path, &self.shown(&path)) {
                    Err(reason) if OPTIONAL.contains(&endpoint) => {
                        endpoints.warnings.push(left_out(reason));
                    }
                    other => other?,
                }
            }
        }
        if endpoints.all("problems").is_empty() {
            for path in self.files_of("problemset") {
                endpoints.read_file("problems", &path, &self.shown(&path))?;
            }
        }
        Ok(())
    }
}

fn is_zip(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(2).read_to_end(&mut start)?;
    Ok(start == b"PK" || ending(path).eq_ignore_ascii_case("zip"))
}

/// What a folder holds, in order and without what editors and systems leave behind.
pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let wanted = entries.filter(|entry| !is_clutter(&entry.file_name()));
    let mut paths = Vec::from_iter(wanted.map(|entry| entry.path()));
    paths.sort();
    paths
}

fn only_folder_in(folder: &Path) -> Option<PathBuf> {
    let mut folders = children(folder).into_iter().filter(|path| path.is_dir());
    folders.next().filter(|_| folders.next().is_none())
}
