//! Decides whether the times of a class's files can be those at which they were handed in.

use std::path::Path;

use jiff::Timestamp;
use walkdir::WalkDir;

use super::upload::Author;
use crate::files::is_clutter;

/// Files that were written no more than this many seconds apart were written in one go.
const LONGEST_PAUSE: i64 = 60;
/// The year 2000. An archiver that records no time writes one in 1970 or 1980.
const EARLIEST: i64 = 946_684_800;

pub(super) fn modified(file: &Path) -> Option<Timestamp> {
    let time = Timestamp::try_from(file.symlink_metadata().ok()?.modified().ok()?).ok()?;
    (time.as_second() > EARLIEST).then_some(time)
}

/// Moodle and Canvas give each file the time of the download, as a copy or a clone does. Then most
/// of the class has handed in at one moment after the deadline.
pub(super) fn are_telling(authors: &[Author], deadline: Timestamp) -> bool {
    let uploads = || authors.iter().flat_map(|author| &author.uploads);
    if uploads().any(|upload| upload.path.join(".git").exists()) {
        return false;
    }
    let last = |author: &Author| {
        let walks = author
            .uploads
            .iter()
            .map(|upload| WalkDir::new(&upload.path).follow_root_links(false));
        let entries = walks.flat_map(|walk| {
            walk.into_iter()
                .filter_entry(|it| it.depth() == 0 || !is_clutter(it.file_name()))
        });
        let files = entries
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        files.filter_map(|file| modified(file.path())).max()
    };
    let mut times = Vec::from_iter(authors.iter().filter_map(last).map(Timestamp::as_second));
    times.sort_unstable();
    let mut moments = times.chunk_by(|left, right| right - left <= LONGEST_PAUSE);
    !moments.any(|moment| moment[0] > deadline.as_second() && moment.len() * 2 > times.len())
}
