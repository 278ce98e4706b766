//! Finds the files that a source includes or imports.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::draft::{Draft, distance};
use super::reader::{is_executable, stem};
use crate::program::BuildError;
use crate::program::syntax::{Reference, Search};

pub(super) fn follow(draft: &mut Draft<'_>) -> Result<(), BuildError> {
    let mut listed_folders = HashSet::new();
    while let Some(from) = draft.unread.pop() {
        let file = Rc::clone(&draft.files[&from]);
        for reference in &file.outline.references {
            let name = reference.path.replace("{stem}", stem(&from));
            let mut near = vec![
                from.with_file_name("").join(&name),
                draft.folder.join(&name),
            ];
            near.dedup();
            if reference.search != Search::Nowhere {
                follow_include(draft, &from, reference, near)?;
                continue;
            }
            for path in near {
                if !path.ends_with("*") {
                    take(draft, &from, &path, reference)?;
                } else if listed_folders.insert(path.with_file_name("")) {
                    let entries = path.with_file_name("").read_dir().into_iter().flatten();
                    for path in entries.flatten().map(|entry| entry.path()) {
                        if draft.language.is_source_or_header(&path) {
                            let is_unlikely = true;
                            let each = Reference {
                                is_unlikely,
                                ..reference.clone()
                            };
                            take(draft, &from, &path, &each)?;
                        }
                    }
                }
            }
        }
    }
    Ok(())
}

/// A header that is not near its source is looked for as a project's `-I` would have it.
fn follow_include(
    draft: &mut Draft<'_>,
    from: &Path,
    reference: &Reference,
    mut paths: Vec<PathBuf>,
) -> Result<(), BuildError> {
    let name = Path::new(&reference.path);
    if draft.language.is_source_or_header(name) {
        paths.extend(listed_header(draft, from, reference).cloned());
        let shared = draft.access.shared_folders(&draft.folder);
        paths.extend(shared.iter().map(|folder| folder.join(name)));
    }
    for (index, path) in paths.iter().enumerate() {
        if let Some(place) = take(draft, from, path, reference)? {
            if index > 0 || reference.search == Search::IncludeFolders {
                (draft.searched_headers.entry(reference.path.clone())).or_insert(place);
            }
            break;
        }
    }
    Ok(())
}

/// The nearest header of this name in the program's folder. Windows takes any letter case and `\`.
fn listed_header<'a>(draft: &Draft<'a>, from: &Path, reference: &Reference) -> Option<&'a PathBuf> {
    let written = reference.path.replace('\\', "/").to_ascii_lowercase();
    let name = PathBuf::from_iter(
        written
            .split('/')
            .filter(|part| ![".", ".."].contains(part)),
    );
    let is_meant = |path: &&PathBuf| {
        let folder = path.ancestors().nth(name.iter().count());
        match reference.search {
            Search::Everywhere => {
                Path::new(&path.as_os_str().to_ascii_lowercase()).ends_with(&name)
            }
            _ => {
                path.ends_with(&reference.path)
                    && folder.is_some_and(|it| it.ends_with("include") || it.ends_with("inc"))
            }
        }
    };
    let namesakes = draft.listed_by_name.get(name.file_name()?)?.iter().copied();
    (namesakes.filter(is_meant))
        .min_by_key(|path| (!path.ends_with(&reference.path), distance(from, path)))
}

/// Adds the file at `path`, if there is one that the program may use, and returns its place.
fn take(
    draft: &mut Draft<'_>,
    from: &Path,
    path: &Path,
    reference: &Reference,
) -> Result<Option<PathBuf>, BuildError> {
    let place = if draft.files.contains_key(path) {
        path.components().collect()
    } else if path.is_file() {
        // A link keeps the name by which the source knows it.
        let above = path.with_file_name("").canonicalize().unwrap_or_default();
        above.join(path.file_name().unwrap_or_default())
    } else {
        return Ok(None);
    };
    if !draft.files.contains_key(&place) {
        let real = place.canonicalize().unwrap_or_default();
        // A driver must not pick up what happens to lie beside a single file.
        let is_stray = draft.extra.contains_key(from)
            && draft.access.home.is_none()
            && draft.reader.source.problem.is_some();
        let (access, language) = (draft.access, draft.language);
        if is_stray
            || !(access.may_use(&real, language) || access.is_shared_link(&place, &real, language))
        {
            return Ok(None);
        }
        let file = match reference.search {
            Search::Nowhere => draft.reader.file(&real, draft.language)?,
            _ => draft.reader.code(&real, draft.language)?,
        };
        // `#include <stack>` does not mean the program that was built from stack.cpp.
        if is_executable(&file.text) {
            return Ok(None);
        }
        draft.add(&place, file);
    }
    if !reference.is_unlikely && place != from {
        draft.included.insert(place.clone());
    }
    Ok(Some(place))
}
