//! Where a problem's settings and files lie.

use std::path::PathBuf;

use crate::files::child_named;
use crate::package::plain::TEST_FOLDERS;
use crate::package::reading::{Reading, file_name};
use crate::problem::LoadError;

/// The first that is there counts.
pub(in crate::package) const CONFIG_FILES: [&str; 3] = ["config.yaml", "config.yml", "config.ini"];

pub(super) struct Data {
    pub config: Option<PathBuf>,
    /// On the site all files lie in one folder. A repository often has the tests one below.
    pub folders: Vec<PathBuf>,
}

impl Data {
    pub fn find(reading: &Reading<'_>) -> Result<Self, LoadError> {
        let mut folders = Vec::new();
        for name in ["testdata", "."].into_iter().chain(TEST_FOLDERS) {
            let folder = reading.find(reading.root(), name)?;
            folders.extend(folder.filter(|it| it.is_dir() && !folders.contains(it)));
        }
        let is_config = CONFIG_FILES.contains(&file_name(&reading.mark).to_lowercase().as_str());
        let own = match reading.mark.parent().filter(|_| is_config) {
            Some(folder) => folder.to_owned(),
            None => folders[0].clone(),
        };
        folders.retain(|folder| *folder != own);
        folders.insert(0, own);
        let configs = CONFIG_FILES.iter().map(|it| reading.find(&folders[0], it));
        let config = configs.filter_map(Result::transpose).next().transpose()?;
        // Vijos keeps them apart, and its config.ini names them without these folders.
        let apart = ["input", "output"].map(|name| child_named(&folders[0], name));
        folders.extend(
            apart
                .into_iter()
                .flatten()
                .filter(|it| it.is_dir() && !it.is_symlink()),
        );
        Ok(Self { config, folders })
    }

    pub fn file(&self, reading: &Reading<'_>, name: &str) -> Result<PathBuf, LoadError> {
        reading.file_among(&self.folders, name)?.ok_or_else(|| {
            let reason = format_args!("{name:.200} is not among the problem's files");
            reading.error(self.config.as_ref().unwrap_or(&reading.mark), reason)
        })
    }
}
