//! The files of a new problem.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::tools::cannot;
use crate::files::{is_clutter, write_atomically};
use crate::judge::{Error, Fault};
use crate::package::SPEC_FILE;

const NAME: &str = "{name}";

/// Writes into a folder that is new or empty, and returns the names of the files.
pub(crate) fn write_template(folder: &Path) -> Result<Vec<&'static str>, Error> {
    let taken = match fs::read_dir(folder) {
        Ok(entries) => (entries.flatten()).find(|entry| !is_clutter(&entry.file_name())),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(cannot("make a problem in", folder, &error)),
    };
    if let Some(entry) = taken {
        let message = format!(
            "{} holds {} already; name a new or empty folder",
            folder.display(),
            entry.file_name().display()
        );
        return Err(Error::new(Fault::Input, message));
    }
    let real = (fs::create_dir_all(folder).and_then(|()| folder.canonicalize()))
        .map_err(|error| cannot("make", folder, &error))?;
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let quoted: String = toml::Value::from(&*name).to_string();
    let files: [(&str, &str); 6] = [
        (SPEC_FILE, &include_str!("spec.txt").replace(NAME, &quoted)),
        (
            "statement.md",
            &include_str!("statement.md").replace(NAME, &name),
        ),
        ("solutions/accepted/sum.c", include_str!("sum.c")),
        (
            "solutions/wrong_answer/overflow.c",
            include_str!("overflow.c"),
        ),
        ("tests/sample/1.in", "3\n1 2 3\n"),
        ("tests/sample/1.ans", "6\n"),
    ];
    for (name, text) in files {
        let path = folder.join(name);
        write_atomically(&path, text.as_bytes()).map_err(|error| cannot("write", &path, &error))?;
    }
    Ok(files.map(|(name, _)| name).into())
}
