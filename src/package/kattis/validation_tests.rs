//! `invalid_input`, `invalid_output` and `valid_output` under `data/`, with their settings.

use std::path::Path;

use super::config::Config;
use super::data::{Folder, SETTINGS_FILES};
use super::settings::Inherited;
use crate::package::reading::Reading;
use crate::package::validation_tests::{folders_in, list};
use crate::package::yaml::Table;
use crate::problem::{LoadError, Validation, ValidationTest};

/// Calls `add_programs` with the settings of every test, while these tests stand first among the
/// problem's. So they get their arguments and comparisons just as the others do.
pub(super) fn read(
    reading: &mut Reading<'_>,
    config: &Config,
    top: &Folder,
    settings: Vec<Inherited>,
    add_programs: impl FnOnce(&mut Reading<'_>, &[Inherited]) -> Result<(), LoadError>,
) -> Result<(), LoadError> {
    let mut found = Vec::new();
    for (kind, folder) in folders_in(&top.path) {
        match with_settings(reading, config, top, kind, &folder) {
            Ok(tests) => found.extend(tests),
            // No verdict depends on them, so the problem still opens.
            Err(error) => {
                let notice = format!("{} is skipped: {error}", reading.name_of(&folder));
                reading.diagnostics.warnings.push(notice);
            }
        }
    }
    let (mut tests, own_settings): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    (reading.problem.tests).splice(..0, tests.iter().map(|it| it.test.clone()));
    add_programs(reading, &[own_settings, settings].concat())?;
    let finished = reading.problem.tests.drain(..tests.len());
    (tests.iter_mut().zip(finished)).for_each(|(it, test)| it.test = test);
    reading.authoring.validation_tests = tests;
    Ok(())
}

fn with_settings(
    reading: &Reading<'_>,
    config: &Config,
    top: &Folder,
    kind: Validation,
    folder: &Path,
) -> Result<Vec<(ValidationTest, Inherited)>, LoadError> {
    let add_settings = |mut found: ValidationTest| {
        let input = &found.test.input;
        let above = input.ancestors().skip(1).take_while(|it| *it != top.path);
        let mut files = vec![input.with_extension("yaml")];
        files.extend(above.flat_map(|folder| SETTINGS_FILES.map(|name| folder.join(name))));
        let mut settings = top.settings.clone();
        for file in files.iter().rev().filter(|file| file.is_file()) {
            settings.take_arguments(&mut Table::read(reading, file, &config.constants)?)?;
        }
        found.test.settings.get_or_insert_default().args = settings.args.clone();
        Ok((found, settings))
    };
    let tests = list(reading, kind, folder)?;
    tests.into_iter().map(add_settings).collect()
}
