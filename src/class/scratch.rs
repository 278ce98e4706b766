//! The temporary folders that submissions are unpacked into.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;

pub(crate) fn scratch() -> io::Result<TempDir> {
    (tempfile::Builder::new().prefix("grader-class-"))
        .permissions(Permissions::from_mode(0o700))
        .tempdir()
}

pub(crate) fn is_disk_full(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded
    )
}
