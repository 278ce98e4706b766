//! Standard input and other pipes, where a command takes a file.

use std::io::{self, IsTerminal, Read, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::console;
use super::exit::Failure;

/// Keeps a program that prints for ever from filling the disk.
const MOST_GIB: u64 = 1;

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Copies a pipe to the temporary file that `make` gives, so that it can be read more than once.
pub(super) fn spool<F: Write + Seek>(
    pipe: impl Read,
    make: fn() -> io::Result<F>,
) -> io::Result<F> {
    let mut file = make().map_err(|error| {
        io::Error::other(format!(
            "no temporary file to hold it ({error}); check TMPDIR"
        ))
    })?;
    let limit = MOST_GIB << 30;
    if io::copy(&mut pipe.take(limit + 1), &mut file)? > limit {
        return Err(io::Error::other(format!(
            "a pipe may bring at most {MOST_GIB} GiB; if it does end, save it to a file first"
        )));
    }
    file.rewind()?;
    Ok(file)
}

/// Called before Ctrl-C is taken over, so that it can end the wait.
pub(super) fn stdin_file() -> Result<NamedTempFile, Failure> {
    let cannot = |error| Failure::usage(format!("cannot read standard input: {error}"));
    if io::stdin().is_terminal() {
        console::eprint("Type or paste the input, and end it with Ctrl-D.\n");
    }
    // The file gets a name only after the wait, so that Ctrl-C leaves none behind.
    let nameless = spool(io::stdin().lock(), tempfile::tempfile).map_err(cannot)?;
    spool(nameless, NamedTempFile::new).map_err(cannot)
}
