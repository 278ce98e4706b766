//! A problem's files: those in its folder, and behind them those in its archive.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::{copy_clean, ending};
use crate::package::archive;
use crate::package::cases::{Cases, Content};
use crate::package::reading::Reading;
use crate::package::yaml::Table;
use crate::problem::LoadError;
use crate::program::stamp;

pub(super) struct Data {
    top: PathBuf,
    /// Where the archive is unpacked.
    unpacked: Option<PathBuf>,
}

impl Data {
    pub fn open(reading: &mut Reading<'_>, table: &mut Table) -> Result<Self, LoadError> {
        let mut data = Self {
            top: reading.mark.parent().unwrap_or(reading.root()).into(),
            unpacked: None,
        };
        if let Some(name) = table.text("archive")?.filter(|name| !name.is_empty()) {
            let zip = data.file(reading, &name)?;
            let unpacked = archive::unpack(&zip, reading.builder)
                .map_err(|error| reading.error(&zip, format_args!("cannot unpack it: {error}")))?;
            reading.problem.cached.push(Arc::new(unpacked.entry));
            data.unpacked = Some(unpacked.folder);
        }
        Ok(data)
    }

    pub fn file(&self, reading: &Reading<'_>, name: &str) -> Result<PathBuf, LoadError> {
        let folders = Vec::from_iter([&self.top].into_iter().chain(&self.unpacked).cloned());
        if let Some(file) = reading.file_among(&folders, name)? {
            return Ok(file);
        }
        let place = self.unpacked.as_ref().map_or("", |_| " or in its archive");
        let reason = format_args!("{name:.200} is not in the problem's folder{place}");
        Err(reading.error(&reading.mark, reason))
    }

    /// `None` where there is no archive.
    pub fn archived_names(&self) -> Option<Vec<String>> {
        let folder = self.unpacked.as_ref()?;
        let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
        let files = entries.into_iter().flatten();
        let name = |file: &Path| Some(file.strip_prefix(folder).ok()?.to_str()?.to_owned());
        let files = files.filter(|it| it.file_type().is_file());
        Some(files.filter_map(|it| name(it.path())).collect())
    }

    /// Reports the inputs that no case uses, and ends the others with a line feed, as DMOJ does.
    pub fn finish(&self, reading: &mut Reading<'_>, cases: &mut Cases) -> Result<(), LoadError> {
        let contents = cases.list.iter().flat_map(|it| [&it.input, &it.answer]);
        let used = BTreeSet::from_iter(contents.filter_map(|content| match content {
            Content::File(path) => path.file_name(),
            Content::Generated(made) => made.stdin.as_ref()?.file_name(),
            _ => None,
        }));
        let loose = self.top.read_dir().into_iter().flatten().flatten();
        let archived = self.archived_names().into_iter().flatten();
        let mut spare =
            Vec::from_iter(loose.map(|it| it.path()).chain(archived.map(PathBuf::from)));
        spare
            .retain(|it| ending(it) == "in" && it.file_name().is_some_and(|it| !used.contains(it)));
        spare.sort();
        reading.warn_of_unused(&spare);

        let inputs = cases
            .list
            .iter_mut()
            .filter_map(|case| match &mut case.input {
                Content::File(path) if !reading.problem.rules.has_binary_tests => Some(path),
                _ => None,
            });
        let cut = Vec::from_iter(inputs.filter(|path| lacks_line_feed(path).unwrap_or(false)));
        if cut.is_empty() {
            return Ok(());
        }
        let name = |at: usize| format!("{at}.in");
        let stamps = Vec::from_iter(cut.iter().map(|path| stamp(path)));
        let folder = reading.derived(&stamps.join("\n"), |folder| {
            cut.iter().enumerate().try_for_each(|(at, path)| {
                let place = folder.join(name(at));
                let mut copy = File::create(&place)?;
                copy_clean(File::open(path)?, &mut copy)?;
                copy.write_all(if lacks_line_feed(&place)? { b"\n" } else { b"" })
            })
        })?;
        for (at, path) in cut.into_iter().enumerate() {
            *path = folder.join(name(at));
        }
        Ok(())
    }
}

fn lacks_line_feed(path: &Path) -> io::Result<bool> {
    let (file, mut last) = (File::open(path)?, *b"\n");
    file.read_at(&mut last, file.metadata()?.len().saturating_sub(1))?;
    Ok(last != *b"\n")
}
