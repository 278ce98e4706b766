//! Which files a confined program can see.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::wire::Mounts;

/// What compilers and runtimes need of the system. The rest of `/etc` may hold secrets.
const SYSTEM: [&str; 13] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/sys/devices/system/cpu",
];

/// The system's programs and libraries, plus and minus the paths named here.
#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    /// Readable, except for the hidden paths inside them.
    pub shown: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// A folder that a run can start in, whether or not anything in it is shown.
    pub start: Option<PathBuf>,
    /// Real paths that are left out of any shown folder that holds them, as `/usr` holds
    /// `/usr/src/app`. A path that is shown by name stays visible.
    pub hidden: BTreeSet<PathBuf>,
}

impl View {
    pub(super) fn mounts(&self) -> Mounts {
        let mut readable: BTreeSet<PathBuf> = BTreeSet::new();
        let mut links: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
        let mut resolve = |path: &Path| -> Option<PathBuf> {
            let real = path.canonicalize().ok()?;
            if real != path {
                links.insert(path.to_owned(), real.clone());
            }
            Some(real)
        };
        let writable: Vec<PathBuf> = self
            .writable
            .iter()
            .filter_map(|path| resolve(path))
            .collect();
        let shown = SYSTEM
            .iter()
            .map(Path::new)
            .chain(self.shown.iter().map(PathBuf::as_path));
        for real in shown.filter_map(resolve).collect::<Vec<PathBuf>>() {
            self.carve(real, &mut readable, &mut links);
        }
        let outermost = readable.iter().filter(|path| {
            !path
                .ancestors()
                .skip(1)
                .any(|above| readable.contains(above))
        });
        Mounts {
            readable: outermost.map(Into::into).collect(),
            writable: writable.into_iter().map(Into::into).collect(),
            folders: self.start.iter().map(Into::into).collect(),
            links: links
                .into_iter()
                .map(|(at, target)| (at.into(), target.into()))
                .collect(),
        }
    }

    /// Adds `path` whole, or child by child where something inside it is hidden.
    fn carve(
        &self,
        path: PathBuf,
        readable: &mut BTreeSet<PathBuf>,
        links: &mut BTreeMap<PathBuf, PathBuf>,
    ) {
        let next_hidden = self
            .hidden
            .range::<Path, _>((Bound::Excluded(path.as_path()), Bound::Unbounded))
            .next();
        if !next_hidden.is_some_and(|hidden| hidden.starts_with(&path)) {
            readable.insert(path);
            return;
        }
        for child in fs::read_dir(&path)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
        {
            match fs::read_link(&child) {
                Ok(target) => drop(links.insert(child, target)),
                Err(_) if self.hidden.contains(&child) => {}
                Err(_) => self.carve(child, readable, links),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_shown_without_what_is_hidden_inside_it() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["lib", "app/tests", "app/bin", "app/tests/tool"] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        let view = View {
            shown: vec![root.clone(), root.join("app/tests/tool")],
            hidden: [root.join("app/tests")].into(),
            ..View::default()
        };
        let mounts = view.mounts();
        let below: Vec<_> = mounts
            .readable
            .iter()
            .filter_map(|path| Path::new(path).strip_prefix(&root).ok())
            .collect();
        assert_eq!(below, ["app/bin", "app/tests/tool", "lib"].map(Path::new));
    }
}
