//! Finds the files of a folder that its program names in a string: data, and modules that it loads.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::draft::Draft;
use super::reader::{is_executable, stem};
use super::references;
use crate::files::{MIB, ending};
use crate::program::BuildError;

/// Each run gets a copy of the data, so files that are only perhaps meant come up to this size.
const MOST_GUESSED_BYTES: u64 = 4 * MIB;

const TEST_ENDINGS: [&str; 6] = ["in", "inp", "out", "ans", "ok", "expected"];
/// Any of these words marks a test's file, and so does a name made only of the weaker ones.
const TEST_WORDS: [&str; 4] = ["input", "stdin", "output", "expected"];
const WEAK_TEST_WORDS: [&str; 7] = ["in", "inp", "out", "ans", "answer", "sample", "test"];

/// A module that is loaded by name can name data in turn.
const ROUNDS: usize = 3;

/// The strings of a program, taken as paths.
#[derive(Default)]
struct Mentions {
    paths: BTreeSet<PathBuf>,
    names: BTreeSet<String>,
    /// Of names that are put together, as in `"level%d.txt"` or `name + ".txt"`.
    endings: BTreeSet<String>,
    /// The names of files that stand for the test's input or output.
    streams: BTreeSet<String>,
}

pub(super) fn add_named_files(draft: &mut Draft<'_>) -> Result<(), BuildError> {
    if draft.listed.is_empty() {
        draft.withheld = named_beside(draft);
        return Ok(());
    }
    let mut room = MOST_GUESSED_BYTES;
    for _ in 0..ROUNDS {
        let mentions = Mentions::of(draft);
        for path in draft.listed {
            if draft.used.contains(path) || draft.files.contains_key(path) {
                continue;
            }
            let is_code = draft.language.is_source_or_header(path);
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_module = is_code && draft.language.is_interpreted();
            let is_named =
                mentions.names.contains(&*name) || is_module && mentions.names.contains(stem(path));
            if mentions.streams.contains(&*name) {
                continue;
            }
            if !is_code && is_named_as_test(path) {
                draft.withheld.extend(is_named.then(|| path.clone()));
                continue;
            }
            if !is_named {
                let size = || path.metadata().ok().map(|status| status.len());
                let is_meant = mentions.names_folder_of(path, &draft.folder)
                    || !is_code && mentions.endings.contains(ending(path));
                match is_meant.then(size).flatten().filter(|size| *size <= room) {
                    Some(size) => room -= size,
                    None => continue,
                }
            }
            let file = draft.reader.file(path, draft.language)?;
            if is_executable(&file.text) {
                continue;
            }
            draft.add(path, file);
            let tails = path
                .ancestors()
                .filter_map(|above| path.strip_prefix(above).ok());
            for tail in tails.filter(|tail| !is_code && mentions.paths.contains(*tail)) {
                draft.data.entry(tail.to_owned()).or_insert(path.clone());
            }
        }
        references::follow(draft)?;
    }
    Ok(())
}

/// The files that a single source would have been given as part of a folder.
fn named_beside(draft: &Draft<'_>) -> BTreeSet<PathBuf> {
    let outline = &draft.files[&draft.submitted].outline;
    let names = outline.strings.difference(&outline.redirected);
    (names.filter(|name| name.contains('.') && !name.contains('/')))
        .map(|name| draft.folder.join(name))
        .filter(|path| !draft.files.contains_key(path) && !is_named_as_test(path) && path.is_file())
        .collect()
}

impl Mentions {
    fn of(draft: &Draft<'_>) -> Self {
        let mut mentions = Self::default();
        let problem = draft.reader.source.problem.iter();
        (mentions.streams).extend(problem.flat_map(|problem| problem.stream_files.clone()));
        let own = (draft.files.iter()).filter(|(place, _)| !draft.extra.contains_key(*place));
        for outline in own.map(|(_, file)| &file.outline) {
            let last = |path: &String| path.rsplit(['/', '\\']).next().map(str::to_owned);
            (mentions.streams).extend(outline.redirected.iter().filter_map(last));
            for text in &outline.strings {
                (mentions.names).extend(text.split(['/', '\\']).map(str::to_owned));
                let parts = Path::new(text).components();
                let parts = parts.filter(|part| matches!(part, Component::Normal(_)));
                mentions.paths.insert(parts.collect());
                if let Some((start, ending)) = text.rsplit_once('.')
                    && !ending.is_empty()
                    && (start.is_empty() || start.contains(['*', '%', '{', '$']))
                {
                    mentions.endings.insert(ending.to_owned());
                }
            }
        }
        mentions
    }

    fn names_folder_of(&self, path: &Path, main_folder: &Path) -> bool {
        let folder = path.parent().filter(|it| !main_folder.starts_with(it));
        let name = folder.and_then(Path::file_name).and_then(|it| it.to_str());
        name.is_some_and(|name| self.names.contains(name))
    }
}

/// Many programs read such a file where it exists, and standard input only where it does not.
fn is_named_as_test(path: &Path) -> bool {
    let is_among =
        |known: &[&str], word: &str| known.iter().any(|it| it.eq_ignore_ascii_case(word));
    let words = stem(path).split(|sign: char| !sign.is_alphabetic());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    is_among(&TEST_ENDINGS, ending(path))
        || words.iter().any(|word| is_among(&TEST_WORDS, word))
        || !words.is_empty() && words.iter().all(|word| is_among(&WEAK_TEST_WORDS, word))
}
