//! A package is written under another name, and appears whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::{TempDir, TempPath};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::files::ending;
use crate::problem::LoadError;

/// A place that holds nothing yet: a folder, or a file that ends in `.zip` or `.kpp`.
pub(crate) struct Destination {
    path: PathBuf,
    is_zip: bool,
}

pub(super) struct Draft<'a> {
    destination: &'a Destination,
    holder: TempDir,
    /// What was left out or changed.
    pub notices: Vec<String>,
}

impl Destination {
    pub fn new(path: &Path) -> Result<Self, LoadError> {
        let is_zip = ["zip", "kpp"].contains(&ending(path).to_lowercase().as_str());
        let is_empty = || fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        if path.symlink_metadata().is_ok() && (is_zip || !is_empty()) {
            let reason = "this exists already; remove it, or name a new or empty folder";
            return Err(LoadError::at(path, reason));
        }
        Ok(Self {
            path: path.to_owned(),
            is_zip,
        })
    }

    fn real(&self) -> io::Result<PathBuf> {
        (self.path.canonicalize()).or_else(|_| std::path::absolute(&self.path))
    }

    /// The name by which other judges will know the problem.
    pub(super) fn short_name(&self) -> String {
        let real = self.real().unwrap_or_default();
        let name = if self.is_zip {
            real.file_stem()
        } else {
            real.file_name()
        };
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    fn cannot(&self, error: io::Error) -> LoadError {
        LoadError::at(
            &self.path,
            format_args!("cannot write the package: {error}"),
        )
    }

    pub(super) fn draft(&self) -> Result<Draft<'_>, LoadError> {
        let holder = self.real().and_then(|real| {
            let above = real.parent().unwrap_or(&real);
            fs::create_dir_all(above)?;
            tempfile::Builder::new()
                .prefix(".grader-")
                .tempdir_in(above)
        });
        Ok(Draft {
            destination: self,
            holder: holder.map_err(|error| self.cannot(error))?,
            notices: Vec::new(),
        })
    }
}

impl Draft<'_> {
    fn top(&self) -> PathBuf {
        self.holder.path().join("package")
    }

    fn make(
        &self,
        name: &str,
        make: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<(), LoadError> {
        let path = self.top().join(name);
        let made = fs::create_dir_all(path.with_file_name("")).and_then(|()| make(&path));
        made.map_err(|error| self.destination.cannot(error))
    }

    pub fn has(&self, name: &str) -> bool {
        self.top().join(name).exists()
    }

    /// A script, which starts with `#!`, is made executable.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<(), LoadError> {
        self.make(name, |path| {
            let mut file = File::create_new(path)?;
            if content.as_ref().starts_with(b"#!") {
                file.set_permissions(Permissions::from_mode(0o755))?;
            }
            file.write_all(content.as_ref())
        })
    }

    /// Both are paths from the top of the package.
    pub fn link(&self, name: &str, target: &str) -> Result<(), LoadError> {
        let up = "../".repeat(name.matches('/').count());
        self.make(name, |path| std::os::unix::fs::symlink(up + target, path))
    }

    /// Returns the notices.
    pub fn publish(self) -> Result<Vec<String>, LoadError> {
        let destination = self.destination;
        // Neither way replaces what appeared there during the export.
        let moved = destination.real().and_then(|real| {
            if !destination.is_zip {
                return fs::rename(self.top(), real);
            }
            Ok(TempPath::try_from_path(self.zipped()?)?.persist_noclobber(real)?)
        });
        moved.map_err(|error| destination.cannot(error))?;
        Ok(self.notices)
    }

    fn zipped(&self) -> io::Result<PathBuf> {
        let (top, path) = (self.top(), self.holder.path().join("package.zip"));
        let mut zip = ZipWriter::new(File::create_new(&path)?);
        for entry in walkdir::WalkDir::new(&top)
            .follow_links(true)
            .sort_by_file_name()
        {
            let entry = entry?;
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(&top).map_err(io::Error::other)?;
                let mode = fs::metadata(entry.path())?.permissions().mode();
                let options = SimpleFileOptions::default().unix_permissions(mode);
                zip.start_file(name.to_string_lossy(), options)?;
                io::copy(&mut File::open(entry.path())?, &mut zip)?;
            }
        }
        zip.finish()?;
        Ok(path)
    }
}

/// The nearest name that the format allows.
pub(super) fn legal(name: &str) -> String {
    let sign = |(place, sign): (usize, char)| match sign {
        '.' | '-' | '/' if place == 0 => '_',
        '/' => '-',
        _ if sign.is_ascii_alphanumeric() || "._-".contains(sign) => sign,
        _ => '_',
    };
    name.chars().enumerate().map(sign).collect()
}

/// JSON's strings and lists are YAML too.
pub(super) fn quoted(value: impl Into<serde_json::Value>) -> String {
    value.into().to_string()
}
