//! Lays a program's files out as a bundle.

use std::path::{Component, Path, PathBuf};

use super::draft::Draft;
use crate::program::Bundle;

/// Names each file from the lowest folder that holds them all.
pub(super) fn bundle(draft: &Draft<'_>) -> Bundle {
    let holds_all = |above: &&Path| draft.files.keys().all(|file| file.starts_with(above));
    let root = draft
        .folder
        .ancestors()
        .find(holds_all)
        .unwrap_or(&draft.folder);
    let name = |path: &Path| {
        path.strip_prefix(root)
            .unwrap_or(path)
            .display()
            .to_string()
    };
    let is_private = |name: &str| {
        let problem = draft.reader.source.problem.as_ref();
        problem.is_some_and(|problem| !problem.public_files.iter().any(|it| it == name))
    };
    let private = draft.extra.iter().filter(|(_, name)| is_private(name));
    let extra = draft
        .extra
        .keys()
        .filter(|_| draft.reader.source.problem.is_some());
    let mut bundle = Bundle {
        language: draft.language.id.clone(),
        flags: draft.reader.source.flags(&draft.language.id),
        main: name(&draft.main),
        spare_units: draft.spare_units.iter().map(|unit| name(unit)).collect(),
        units: draft.units.iter().map(|unit| name(unit)).collect(),
        files: (draft
            .files
            .iter()
            .map(|(path, file)| (name(path), file.text.clone())))
        .collect(),
        extra: extra.map(|place| name(place)).collect(),
        private: private.map(|(place, _)| name(place)).collect(),
        ..Bundle::default()
    };
    let mut add = |path: &Path, place: &Path, text: Vec<u8>| {
        let is_plain = path
            .components()
            .all(|it| matches!(it, Component::Normal(_)));
        let alias = path.display().to_string();
        let is_taken = |above: &Path| bundle.files.contains_key(&*above.to_string_lossy());
        let is_folder = || {
            bundle
                .files
                .keys()
                .any(|it| Path::new(it).starts_with(path))
        };
        if is_plain && !path.ancestors().any(is_taken) && !is_folder() {
            for names in [&mut bundle.extra, &mut bundle.private] {
                names.extend(names.contains(&name(place)).then(|| alias.clone()));
            }
            bundle.files.insert(alias, text);
        }
    };
    // The compiler searches only the top folder, so a line there leads on to each header.
    for (path, place) in &draft.searched_headers {
        add(
            path.as_ref(),
            root,
            format!("#include \"{}\"\n", name(place)).into_bytes(),
        );
    }
    // A run starts among the data, which it opens as from the main file's folder.
    let is_data = |place: &&PathBuf| draft.language.may_open(place);
    let beside = (draft.files.keys().filter(is_data))
        .filter(|place| root != draft.folder && **place != draft.submitted)
        .filter_map(|place| Some((place.strip_prefix(&draft.folder).ok()?, place)));
    for (path, place) in beside.chain(draft.data.iter().map(|(path, place)| (&**path, place))) {
        add(path, place, draft.files[place].text.clone());
    }
    bundle
}
