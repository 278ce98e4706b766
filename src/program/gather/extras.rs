//! Lays a problem's extra files over a program, and makes its driver the main file.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use super::draft::Draft;
use super::reader::{Reader, SourceFile, is_named_main, stem};
use crate::files::ending;
use crate::program::syntax::Start;
use crate::program::{Applies, BuildError, ExtraFile, Language};

/// The name of a submission whose own is taken.
pub(super) const SPARE_STEM: &str = "submission";

/// The extra files that a program in this language gets.
pub(super) fn extra_files<'a>(reader: &Reader<'a>, language: &Language) -> Vec<&'a ExtraFile> {
    let all = &reader.source.extra;
    let own = Applies::Language(language.id.clone());
    let has_own = all.iter().any(|extra| extra.applies == own);
    let applies = if has_own { own } else { Applies::Otherwise };
    let is_given =
        |extra: &&ExtraFile| extra.applies == Applies::Always || extra.applies == applies;
    all.iter().filter(is_given).collect()
}

/// The extra file in which a program of this language starts. It may be a header.
pub(super) fn driver<'a>(
    reader: &Reader<'a>,
    language: &Language,
) -> Result<Option<(&'a ExtraFile, Rc<SourceFile>)>, BuildError> {
    let mut drivers = Vec::new();
    // What lies beside one of the problem's own programs never takes its place.
    let extras = reader.source.problem.iter();
    for extra in extras.flat_map(|_| extra_files(reader, language)) {
        let name = Path::new(&extra.name);
        if !language.is_source_or_header(name) {
            continue;
        }
        let file = reader.code(&extra.path, language)?;
        let is_code = language.is_code(name);
        let is_main = is_code && is_named_main(name);
        // A script has no `main`, so the one that loads the submission is the driver.
        let loads_submission = submission_stem(reader).is_some_and(|submission| {
            let imports = file.outline.references.iter().map(|it| &it.path);
            let mut paths = imports.chain(&file.outline.strings);
            language.is_interpreted() && paths.any(|path| stem(path.as_ref()) == submission)
        });
        let starts = file.outline.start == Start::Yes;
        if is_main || starts || is_code && loads_submission {
            drivers.push(((is_code, is_main, starts), extra, file));
        }
    }
    let best = drivers.into_iter().max_by_key(|(rank, ..)| *rank);
    Ok(best.map(|(_, extra, file)| (extra, file)))
}

pub(super) fn submission_stem<'a>(reader: &Reader<'a>) -> Option<&'a str> {
    reader.source.problem.as_ref()?.save_as.as_deref()
}

pub(super) fn add(draft: &mut Draft<'_>) -> Result<(), BuildError> {
    let (reader, language) = (draft.reader, draft.language);
    let driver = driver(reader, language)?.map(|(extra, _)| extra);
    if driver.is_none() {
        check_no_driver_is_needed(reader, language)?;
    }
    // A package's files replace those at the same path in a folder of its own.
    let home = (draft.access.home.as_ref()).filter(|_| draft.access.trusted.is_some());
    let folder = home.unwrap_or(&draft.folder).clone();
    let extras = extra_files(reader, language);

    // PyPy's driver looks for `.py`, as Python's does.
    let usual = driver
        .filter(|_| language.is_interpreted())
        .map(|it| ending(it.name.as_ref()));
    let usual = usual.or(language.endings.first().map(String::as_str));
    let named = |stem: &str| usual.map_or(stem.to_owned(), |ending| format!("{stem}.{ending}"));
    if let Some(stem) = submission_stem(reader).filter(|_| usual.is_some()) {
        draft.rename(&draft.submitted.clone(), &named(stem));
    }
    if (extras.iter()).any(|extra| folder.join(&extra.name) == draft.submitted) {
        draft.rename(&draft.submitted.clone(), &named(SPARE_STEM));
    }

    for extra in extras {
        let place = folder.join(&extra.name);
        let file = if language.is_source_or_header(&place) {
            reader.code(&extra.path, language)?
        } else {
            reader.file(&extra.path, language)?
        };
        if language.is_code(&place) {
            if driver == Some(extra) {
                draft.main.clone_from(&place);
            }
            if !draft.units.contains(&place) {
                draft.units.push(place.clone());
            }
        }
        draft.files.insert(place.clone(), file);
        draft.unread.push(place.clone());
        draft.extra.insert(place, &extra.name);
    }
    Ok(())
}

/// Run alone, a submission could print what the driver would without doing the work.
fn check_no_driver_is_needed(reader: &Reader<'_>, language: &Language) -> Result<(), BuildError> {
    let own = Applies::Language(language.id.clone());
    let extra = &reader.source.extra;
    // The problem's own solutions may be whole programs, and may have to write its answers.
    let is_own = (reader.source.problem.as_ref()).is_none_or(|it| it.shared.is_some());
    if is_own || extra.iter().any(|extra| extra.applies == own) {
        return Ok(());
    }
    let mut served = BTreeSet::new();
    for other in reader.languages.iter() {
        if driver(reader, other)?.is_some() {
            served.insert(other.name.as_str());
        }
    }
    // The package may bring a driver for a language that this machine does not know.
    served.extend(extra.iter().filter_map(|extra| match &extra.applies {
        Applies::Language(id) if is_named_main(extra.name.as_ref()) => {
            reader.languages.named(id).is_err().then_some(id.as_str())
        }
        _ => None,
    }));
    if served.is_empty() {
        return Ok(());
    }
    Err(BuildError::Refused(format!(
        "this problem has no driver for {}, only for {}",
        language.name,
        Vec::from_iter(served).join(", ")
    )))
}
