//! Reads the parts of a spec in the order in which they need each other.

use super::keys::{ELSEWHERE, SPEC_FILE, Spec};
use super::reader::Reader;
use crate::files::{SettingsFile, child_named};
use crate::package::reading::Reading;
use crate::problem::LoadError;

/// There may be no tests yet.
pub(crate) fn read(reading: &mut Reading<'_>) -> Result<(), LoadError> {
    let root = reading.root().to_owned();
    let file = child_named(&root, SPEC_FILE)
        .map(|file| SettingsFile::read(&file, &reading.problem.shown(&file)))
        .transpose()?;
    let spec = match &file {
        Some(file) => file.parse(&ELSEWHERE)?,
        None => Spec::default(),
    };
    let reader = Reader {
        root: &root,
        languages: reading.builder.languages(),
        file,
    };
    reading.problem.title = spec.name.clone().filter(|name| !name.trim().is_empty());
    reading.problem.rules = reader.rules(&spec, &mut reading.diagnostics.warnings)?;
    reader.add_inputs(&spec, reading)?;
    reader.add_solutions(&spec, reading)?;
    reader.add_tests(&spec, reading)?;
    reader.add_scoring(&spec, reading)
}
