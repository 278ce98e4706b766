//! A checker's feedback folder, held in memory from one pass to the next.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::trial::start_of;
use crate::files::{MIB, Size};
use crate::problem::NEXT_PASS;
use crate::program::create_inside;
use crate::sandbox::ScratchFolder;

const MOST_ENTRIES: usize = 10_000;
const MOST_BYTES: u64 = 1024 * MIB;

#[derive(Debug, Default)]
pub(super) struct Feedback {
    folders: Vec<PathBuf>,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Feedback {
    /// Reads `folder` of a finished run. Links and special files are left out.
    pub fn read(scratch: &ScratchFolder, folder: &Path) -> io::Result<Self> {
        let root = scratch.path().join(folder);
        let entries = WalkDir::new(&root).follow_root_links(false).min_depth(1);
        let (mut feedback, mut room) = (Self::default(), MOST_BYTES);
        for (index, entry) in entries.into_iter().flatten().enumerate() {
            let size = entry.metadata()?.len();
            if index >= MOST_ENTRIES || size > room {
                let most = Size(MOST_BYTES);
                let reason = format!("it holds more than {MOST_ENTRIES} files or {most}");
                return Err(io::Error::other(reason));
            }
            let name = entry.path().strip_prefix(&root).map_err(io::Error::other)?;
            if entry.file_type().is_dir() {
                feedback.folders.push(name.into());
            } else if entry.file_type().is_file() {
                let file = scratch.open(&folder.join(name))?;
                feedback.files.insert(name.into(), start_of(&file, size)?);
                room -= size;
            }
        }
        Ok(feedback)
    }

    pub fn write_into(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir(folder)?;
        for name in &self.folders {
            fs::create_dir(folder.join(name))?;
        }
        for (name, bytes) in &self.files {
            create_inside(folder, name)?.write_all(bytes)?;
        }
        Ok(())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        let bytes = self.files.get(Path::new(name))?;
        Some(String::from_utf8_lossy(bytes).into_owned())
    }

    /// Removes and returns the input of the next pass.
    pub fn take_next_input(&mut self) -> Option<Vec<u8>> {
        self.files.remove(Path::new(NEXT_PASS))
    }
}
