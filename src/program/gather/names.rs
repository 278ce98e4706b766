//! Gives sources the names that their compiler needs, and finds the class to run.

use std::path::Path;

use super::draft::Draft;
use super::extras::{SPARE_STEM, submission_stem};
use super::reader::stem;
use crate::program::BuildError;
use crate::program::syntax::{Grammar, Outline};

const PUBLIC_CLASS: &str = "{public_class}";
const LONGEST_FILE_NAME: usize = 255;

/// Applies the language's `save_as`.
pub(super) fn rename_sources(draft: &mut Draft<'_>) -> Result<(), BuildError> {
    let Some(template) = &draft.language.save_as else {
        return Ok(());
    };
    let submitted = draft.submitted.clone();
    if !template.contains(PUBLIC_CLASS) {
        let spare = Path::new(template).with_file_name(SPARE_STEM);
        let spare = spare.with_extension(Path::new(template).extension().unwrap_or_default());
        if submission_stem(draft.reader).is_none() && !draft.rename(&submitted, template) {
            draft.rename(&submitted, &spare.to_string_lossy());
        }
        return Ok(());
    }
    for unit in draft.units.clone() {
        if draft.extra.contains_key(&unit) {
            continue;
        }
        let outline = class_outline(draft, &unit)?;
        // Without a public class any name will do, but a trace reads best with one of its own.
        let outer = |name: &String| name.split('$').next().map(str::to_owned);
        let first = outline.main_classes.first().and_then(outer);
        let first = first.or(outline.definitions.first().map(|it| it.name.clone()));
        let fallback = (unit == submitted).then(|| first.unwrap_or("Main".into()));
        if let Some(class) = outline.public_class.or(fallback) {
            let name = template.replace(PUBLIC_CLASS, &class);
            if name.len() > LONGEST_FILE_NAME {
                let reason = format!("the name of the class {class:.40}… is too long for a file");
                return Err(BuildError::Refused(reason));
            }
            draft.rename(&unit, &name);
        }
    }
    Ok(())
}

/// Empty where the language runs no class.
pub(super) fn main_class(draft: &Draft<'_>) -> Result<String, BuildError> {
    if !draft.language.has_placeholder("{main_class}") {
        return Ok(String::new());
    }
    let outline = class_outline(draft, &draft.main)?;
    let entry = draft.reader.source.entry.as_ref();
    let named = entry.and_then(|entry| entry_class(&draft.main, &outline, entry));
    let fallback = match draft.language.grammar() {
        Some(Grammar::Kotlin) => "",
        _ => outline.public_class.as_deref().unwrap_or("Main"),
    };
    let class = named.or(outline.main_classes.first());
    Ok(full_name(
        &draft.main,
        &outline,
        class.map_or(fallback, String::as_str),
    ))
}

/// The class of this file that `entry` names, with its package or without.
pub(super) fn entry_class<'o>(
    path: &Path,
    outline: &'o Outline,
    entry: &str,
) -> Option<&'o String> {
    let entry = entry.replace('$', ".");
    outline.main_classes.iter().find(|class| {
        let full = full_name(path, outline, class).replace('$', ".");
        full == entry || full == outline.qualified(&entry)
    })
}

/// Kotlin puts the functions of `sum.kt` into the class `SumKt`.
fn full_name(path: &Path, outline: &Outline, class: &str) -> String {
    if !class.is_empty() {
        return outline.qualified(class);
    }
    let name = stem(path).replace(|sign: char| !sign.is_alphanumeric(), "_");
    let mut signs = name.chars();
    let first = signs.next().map_or(String::new(), |first| match first {
        '0'..='9' => format!("_{first}"),
        _ => first.to_uppercase().collect(),
    });
    outline.qualified(&format!("{first}{}Kt", signs.as_str()))
}

/// A user's language that has no grammar, and asks for a class, is read as Java.
fn class_outline(draft: &Draft<'_>, place: &Path) -> Result<Outline, BuildError> {
    let file = &draft.files[place];
    match draft.language.grammar() {
        Some(_) => Ok(file.outline.clone()),
        None => draft.reader.parse(Grammar::Java, &file.text),
    }
}
