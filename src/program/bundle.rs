//! A program's files, read into memory. The compiler sees these and nothing else of the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::Language;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bundle {
    pub language: String,
    /// Whether its language is PyPy only for as long as PyPy can run it.
    pub may_need_cpython: bool,
    /// For the compiler or the interpreter, after the language's own.
    pub flags: Vec<String>,
    pub main: String,
    /// The class to run, with its package. Empty outside Java and Kotlin.
    pub main_class: String,
    /// The files that are named to the compiler, the submission's own first.
    pub units: Vec<String>,
    /// Sources that seem unneeded, and are compiled only if the build fails without them.
    pub spare_units: Vec<String>,
    /// By relative path.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The files that the problem added to a submission.
    pub extra: BTreeSet<String>,
    /// Those of them that the submission's author may not see. The program can print them in any
    /// disguise, so with one of these nothing that it or its compiler prints is for the author.
    pub private: BTreeSet<String>,
    /// The author's sources that were not saved as UTF-8, by their own names.
    pub not_utf8: Vec<String>,
    /// Whether it is built without the check of its syntax, which a run makes anyway.
    #[serde(skip)]
    pub defers_check: bool,
}

impl Bundle {
    /// Leaves the check of a single file to its runs, where one that ends well shows that it would
    /// pass. For a short job that saves one start of the interpreter in six.
    pub fn defer_check(&mut self, language: &Language) {
        self.defers_check = language.run_checks_syntax && self.files.len() == 1;
    }

    pub fn main_text(&self) -> &[u8] {
        self.files.get(&self.main).map_or(&[], Vec::as_slice)
    }

    /// The author's main file, which with a driver is not the program's.
    pub fn submitted_text(&self) -> &[u8] {
        let own = self.units.iter().chain(self.files.keys());
        let mut own = own.filter(|name| !self.extra.contains(*name));
        own.find_map(|name| self.files.get(name))
            .map_or(&[], Vec::as_slice)
    }

    /// The bytes of the author's own files that are in use.
    pub fn own_size(&self) -> u64 {
        let own = (self.files.iter())
            .filter(|(name, _)| !self.extra.contains(*name) && !self.spare_units.contains(name));
        own.map(|(_, text)| text.len() as u64).sum()
    }

    pub fn mentions(&self, text: &str) -> bool {
        (self.files.values()).any(|file| memchr::memmem::find(file, text.as_bytes()).is_some())
    }

    pub fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        let plan = (&self.language, &self.main, &self.main_class, &self.units);
        hasher.update(
            format!(
                "{:?}",
                (plan, &self.spare_units, &self.private, &self.not_utf8)
            )
            .as_bytes(),
        );
        for flag in &self.flags {
            hasher.update(format!("{flag:?}").as_bytes());
        }
        hasher.update(&[self.may_need_cpython.into()]);
        for (name, bytes) in &self.files {
            hasher.update(format!("{name:?}{}:", bytes.len()).as_bytes());
            hasher.update(bytes);
        }
        hasher.finalize()
    }

    /// The same with each private file empty, and none of them compiled.
    pub(super) fn without_private_files(&self) -> Self {
        let mut public = self.clone();
        for name in std::mem::take(&mut public.private) {
            public.units.retain(|unit| *unit != name);
            public.files.insert(name, Vec::new());
        }
        if let Some(own) = public
            .units
            .first()
            .filter(|_| self.private.contains(&self.main))
        {
            public.main = own.clone();
        }
        public
    }

    pub(super) fn write_into(&self, folder: &Path) -> io::Result<()> {
        for (name, bytes) in &self.files {
            create_inside(folder, Path::new(name))?.write_all(bytes)?;
        }
        Ok(())
    }
}

/// Makes an executable file below `folder`, and nowhere else whatever `name` says.
pub(crate) fn create_inside(folder: &Path, name: &Path) -> io::Result<fs::File> {
    if !(name.components()).all(|part| matches!(part, Component::Normal(_))) {
        let message = format!("{} is not a path inside the program", name.display());
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    if let Some(above) = name.parent().filter(|above| !above.as_os_str().is_empty()) {
        fs::create_dir_all(folder.join(above))?;
    }
    (OpenOptions::new().write(true).create(true).truncate(true))
        .mode(0o755)
        .open(folder.join(name))
}
