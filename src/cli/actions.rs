//! Reports to GitHub Actions, when running there.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use super::console;
use crate::report::github;
use crate::results::Document;

/// GitHub looks for an annotation's file from the top of the workspace, wherever the step runs.
fn in_workspace(name: &str) -> Option<String> {
    let top = std::env::var_os("GITHUB_WORKSPACE").filter(|path| !path.is_empty());
    let top = Path::new(top.as_deref().unwrap_or(".".as_ref()))
        .canonicalize()
        .ok()?;
    let file = Path::new(name).canonicalize().ok()?;
    let inside = file.strip_prefix(top).ok()?.to_string_lossy();
    (!inside.is_empty()).then(|| inside.into_owned())
}

/// Prints annotations, and adds to the job's summary.
pub(super) fn tell(document: &Document, prints_json: bool) {
    if !github::is_active() {
        return;
    }
    // The runner reads commands from both streams.
    let print = if prints_json {
        console::eprint
    } else {
        console::print
    };
    print(&github::annotations(document, in_workspace));
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return;
    };
    let file = OpenOptions::new().create(true).append(true).open(&path);
    if let Err(error) =
        file.and_then(|mut file| file.write_all(github::summary(document).as_bytes()))
    {
        console::warn(&format!(
            "cannot write the job summary to {}: {error}",
            path.display()
        ));
    }
}
