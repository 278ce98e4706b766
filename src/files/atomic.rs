//! A file is either written whole or left as it was.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

/// Makes the folders above `path`, and replaces whatever is there.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    synced_draft(path, bytes)?.persist(path)?;
    Ok(())
}

/// The same, but fails with `AlreadyExists` in place of replacing a file, however recent it is.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    synced_draft(path, bytes)?.persist_noclobber(path)?;
    Ok(())
}

/// Replaces without waiting for the disk, for a file that can be made again after a power cut.
pub(crate) fn write_derived(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft(path, bytes)?.persist(path)?;
    Ok(())
}

fn synced_draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let file = draft(path, bytes)?;
    file.as_file().sync_data()?;
    Ok(file)
}

fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(".grader-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    if let Ok(earlier) = path.metadata() {
        // Some file systems have no modes to set.
        let _ = file.as_file().set_permissions(earlier.permissions());
    }
    file.write_all(bytes)?;
    Ok(file)
}
