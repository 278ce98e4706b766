//! A folder that is held in memory from one run to the next, as a checker's feedback is.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::data::start_of;
use crate::files::{MIB, Size};
use crate::program::create_inside;
use crate::sandbox::ScratchFolder;

const MOST_ENTRIES: usize = 10_000;
const MOST_BYTES: u64 = 1024 * MIB;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Folder {
    folders: Vec<PathBuf>,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Folder {
    /// Reads `folder` of a finished run. Links and special files are left out.
    pub fn read(scratch: &ScratchFolder, folder: &Path) -> io::Result<Self> {
        // A final slash would make the walk follow a link in the folder's place.
        let root = scratch.path().join(folder.components().as_path());
        let entries = WalkDir::new(&root).follow_root_links(false).min_depth(1);
        let (mut read, mut room) = (Self::default(), MOST_BYTES);
        for (index, entry) in entries.into_iter().flatten().enumerate() {
            let size = entry.metadata()?.len();
            if index >= MOST_ENTRIES || size > room {
                let most = Size(MOST_BYTES);
                let reason = format!("it holds more than {MOST_ENTRIES} files or {most}");
                return Err(io::Error::other(reason));
            }
            let name = entry.path().strip_prefix(&root).map_err(io::Error::other)?;
            if entry.file_type().is_dir() {
                read.folders.push(name.into());
            } else if entry.file_type().is_file() {
                let file = scratch.open(&folder.join(name))?;
                read.files.insert(name.into(), start_of(&file, size)?);
                room -= size;
            }
        }
        Ok(read)
    }

    pub fn write_into(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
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

    pub fn remove(&mut self, name: &str) -> Option<Vec<u8>> {
        self.files.remove(Path::new(name))
    }

    /// The bytes in all its files.
    pub fn size(&self) -> u64 {
        self.files.values().map(|bytes| bytes.len() as u64).sum()
    }
}
