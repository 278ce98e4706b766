//! What the path of a file says about its part in a test. Paths are relative, with `/`.

/// Where a problem keeps its tests. A new test goes into the first that has any.
pub(crate) const TEST_FOLDERS: [&str; 5] = ["tests", "test", "testcases", "testdata", "data"];

/// What lies in these is there for another purpose, though it may be named like a test.
pub(super) const NOT_TESTS: [&str; 5] =
    ["solutions", "submissions", "generators", "target", "venv"];
pub(super) const FOR_PEOPLE: [&str; 3] = ["attachments", "statement", "statements"];

/// A folder with one of these is a problem or a report of its own.
pub(super) const MARKS: [&str; 5] = [
    "problem.toml",
    "problem.yaml",
    "problem.xml",
    "results.json",
    "journal.jsonl",
];

/// A folder whose name is made of these words and of numbers holds tests, and is no problem itself.
const TEST_WORDS: &str = "test tests testcase testcases testdata testset pretests data case cases \
    tc subtask subtasks group batch sample samples example examples public secret hidden private";

const SOURCE_ENDINGS: &str = "c cc cpp cxx c++ cs d dpr go hs java js kt lua ml pas php pl pp py rb \
    rs scala sh swift ts";

const OTHER_ENDINGS: &str = "h hpp o obj so dll exe class jar pyc bat cmd ps1 cmake mk md rst tex \
    aux html htm css pdf doc docx odt xls xlsx ppt pptx png jpg jpeg gif svg webp ico toml yaml yml \
    ini cfg conf lock log err desc hint interaction ipynb iml sln";

const ARCHIVE_ENDINGS: &str = "zip gz tgz xz tar rar 7z";

const PROJECT_FILES: &str = "makefile makefile.in manifest.in requirements.in requirements.txt \
    config.h.in cmakelists.txt readme readme.txt license license.txt nohup.out a.out";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Input,
    Answer,
    /// The answer, unless there is an `Answer` too. Then it is somebody's output.
    Output,
}

#[derive(Debug)]
pub(super) struct Label {
    pub role: Role,
    /// An input and its answer have the same.
    pub key: String,
    /// The test's.
    pub name: String,
}

fn is_in(list: &str, word: &str) -> bool {
    (list.split_ascii_whitespace()).any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub(super) fn top_of(name: &str) -> &str {
    name.split_once('/').map_or("", |(top, _)| top)
}

fn role_of_word(word: &str) -> Option<Role> {
    Some(match word.to_ascii_lowercase().as_str() {
        "in" | "inp" | "input" | "inputs" | "stdin" => Role::Input,
        "ans" | "answer" | "answers" | "expected" | "correct" => Role::Answer,
        "out" | "output" | "outputs" | "stdout" => Role::Output,
        _ => return None,
    })
}

fn role_of_ending(ending: &str) -> Option<Role> {
    match ending.to_ascii_lowercase().as_str() {
        "a" | "exp" | "ok" | "sol" => Some(Role::Answer),
        "ou" | "res" => Some(Role::Output),
        other => role_of_word(other),
    }
}

/// The folder, with its last slash, and the file's name.
pub(super) fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |at| at + 1))
}

pub(super) fn ending(path: &str) -> &str {
    (split_folder(path).1.rsplit_once('.')).map_or("", |(_, ending)| ending)
}

/// Drops an ending that says nothing of the file's role, such as the `.txt` that Notepad adds.
fn without_plain_ending(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, ending)) if is_in("txt dat data tst csv json", ending) => stem,
        _ => name,
    }
}

fn split_ending(name: &str) -> (&str, Option<Role>) {
    let name = without_plain_ending(name);
    let split = name.rsplit_once('.');
    (split.and_then(|(stem, ending)| Some((stem, Some(role_of_ending(ending)?)))))
        .unwrap_or((name, None))
}

/// Cuts a name into words and numbers, each with the signs before it: `a`, `_Input`, `0`.
fn pieces(name: &str) -> Vec<&str> {
    let mut cuts = vec![0];
    for ((_, last), (at, next)) in name.char_indices().zip(name.char_indices().skip(1)) {
        let starts_word = !next.is_alphanumeric()
            || last.is_numeric() != next.is_numeric()
            || last.is_lowercase() && next.is_uppercase();
        // As in `sampleinput1`.
        let starts_with = |word: &str| {
            (name.get(at..at + word.len())).is_some_and(|it| it.eq_ignore_ascii_case(word))
        };
        if last.is_alphanumeric() && (starts_word || starts_with("input") || starts_with("output"))
        {
            cuts.push(at);
        }
    }
    cuts.push(name.len());
    cuts.windows(2).map(|cut| &name[cut[0]..cut[1]]).collect()
}

fn word_of(piece: &str) -> &str {
    piece.trim_start_matches(|sign: char| !sign.is_alphanumeric())
}

fn role_of_piece(piece: &str) -> Option<Role> {
    role_of_word(word_of(piece))
}

/// The role that the last such word gives a name, and the name without any of them.
fn split_role(name: &str) -> (Option<Role>, String) {
    let pieces = pieces(name);
    let mut roles = Vec::from_iter(pieces.iter().map(|piece| role_of_piece(piece)));
    // As in `I.1` and `testO1`.
    if let [.., letter, number] = pieces[..]
        && is_numbered(number)
        && is_in("i o", word_of(letter))
        && roles.iter().all(Option::is_none)
    {
        let is_input = is_in("i", word_of(letter));
        roles[pieces.len() - 2] = Some(if is_input { Role::Input } else { Role::Output });
    }
    let (mut rest, mut lost_signs) = (String::new(), None);
    for (piece, role) in pieces.iter().zip(&roles) {
        let signs = &piece[..piece.len() - word_of(piece).len()];
        if role.is_none() {
            // `t1-in2` is `t1-2`, not `t12`.
            rest.extend(lost_signs.take().filter(|_| signs.is_empty()));
            rest += piece;
        } else {
            lost_signs.get_or_insert(signs);
        }
    }
    (
        roles.into_iter().flatten().last(),
        word_of(&rest).to_owned(),
    )
}

/// Whether a folder's name says nothing but the role of its files.
fn is_role_folder(name: &str) -> bool {
    (pieces(name).iter()).all(|piece| role_of_piece(piece).is_some())
}

/// What a test's name starts with.
fn named_folders(folder: &str) -> String {
    let parts = folder.split_inclusive('/');
    (parts.filter(|part| !is_role_folder(part.trim_end_matches('/')))).collect()
}

/// The role that the innermost such folder gives, and the folders without their role words.
fn split_folder_role(folder: &str) -> (Option<Role>, String) {
    let (mut role, mut rest) = (None, String::new());
    for (own, name) in folder.split_terminator('/').map(split_role) {
        role = own.or(role);
        if !name.is_empty() {
            rest += &(name + "/");
        }
    }
    (role, rest)
}

fn label(role: Role, folder: &str, stem: &str) -> Label {
    let name = named_folders(folder) + if stem.is_empty() { "input" } else { stem };
    Label {
        role,
        key: split_folder_role(folder).1 + stem,
        name,
    }
}

/// `1.in` with `1.ans`.
pub(super) fn by_ending(path: &str) -> Option<Label> {
    let (folder, file) = split_folder(path);
    let (stem, role) = split_ending(file);
    let name = named_folders(folder) + stem;
    Some(Label {
        role: role?,
        key: name.clone(),
        name,
    })
}

/// `in/a.txt` with `out/a.txt`, and `input/input00.txt` with `output/output00.txt`.
pub(super) fn by_folder(path: &str) -> Option<Label> {
    let (folder, file) = split_folder(path);
    let (stem, own) = split_ending(file);
    let role = split_folder_role(folder).0?;
    let pieces = pieces(stem).into_iter();
    let stem: String = (pieces.skip_while(|piece| role_of_piece(piece).is_some())).collect();
    Some(label(own.unwrap_or(role), folder, word_of(&stem)))
}

/// `a_input0.txt` with `a_output0.txt`, and `sum.in.1` with `sum.out.1`.
pub(super) fn by_word(path: &str) -> Option<Label> {
    let (folder, file) = split_folder(path);
    let (stem, of_ending) = split_ending(file);
    let (of_word, stem) = split_role(stem);
    let role = of_ending.or(of_word).or(split_folder_role(folder).0)?;
    Some(label(role, folder, &stem))
}

/// As [`by_word`], and a file with no mark at all is an input: `01` with `01.a`, `1.dat` with `1.ans`.
pub(super) fn by_answer(path: &str) -> Option<Label> {
    let (folder, file) = split_folder(path);
    let stem = without_plain_ending(file);
    let plain = || (stem != file || !file.contains('.')).then(|| label(Role::Input, folder, stem));
    let marked = by_word(path).map(|label| Label {
        key: without_plain_ending(&label.key).to_owned(),
        ..label
    });
    marked.or_else(plain)
}

/// Of two answers to one input, the one with the higher rank is meant.
pub(super) fn answer_rank(path: &str) -> usize {
    let (folder, file) = split_folder(path);
    let (stem, of_ending) = split_ending(file);
    let roles = [pieces(folder), pieces(stem)].concat().into_iter();
    (roles.map(role_of_piece).chain([of_ending]))
        .filter(|role| *role == Some(Role::Answer))
        .count()
}

/// Whether its name is nothing but its role, as scratch files' names are: `in.txt`, `output.txt`.
pub(super) fn is_bare(path: &str) -> bool {
    is_role_folder(without_plain_ending(path))
}

pub(super) fn is_numbered(path: &str) -> bool {
    path.bytes().any(|byte| byte.is_ascii_digit())
}

pub(super) fn numbers(path: &str) -> Vec<&str> {
    let runs = path.split(|sign: char| !sign.is_ascii_digit());
    runs.filter(|run| !run.is_empty()).collect()
}

/// The same for paths that differ only in their numbers.
pub(super) fn form(path: &str) -> String {
    let mut signs: Vec<char> = (path.to_lowercase().chars())
        .map(|sign| if sign.is_ascii_digit() { '0' } else { sign })
        .collect();
    signs.dedup_by(|left, right| (*left, *right) == ('0', '0'));
    String::from_iter(signs)
}

pub(super) fn is_source(path: &str) -> bool {
    is_in(SOURCE_ENDINGS, ending(path))
}

pub(super) fn is_archive(path: &str) -> bool {
    is_in(ARCHIVE_ENDINGS, ending(path))
}

/// Whether it could be an input or an answer.
pub(super) fn is_data(path: &str) -> bool {
    !(is_source(path)
        || is_archive(path)
        || is_in(OTHER_ENDINGS, ending(path))
        || is_in(PROJECT_FILES, split_folder(path).1))
}

/// Such as `secret`, `Test01`, `test_cases` and `expected_output`.
pub(crate) fn is_test_folder(name: &str) -> bool {
    let mut words = pieces(name).into_iter().map(word_of);
    let is_known = |word: &str| is_in(TEST_WORDS, word) || role_of_word(word).is_some();
    words.next().is_some_and(is_known)
        && words.all(|word| is_known(word) || is_numbered(word) || is_in("file files set", word))
}

pub(crate) fn is_sample(name: &str) -> bool {
    let first = name.split('/').next().unwrap_or_default();
    let word = first.trim_matches(|sign: char| !sign.is_alphabetic());
    is_in("sample samples example examples public", word)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_sign_is_lost_in_cutting_a_name(name in "(in|Out|input|é|[aI1._ -]){0,8}") {
            prop_assert_eq!(pieces(&name).concat(), name);
        }

        #[test]
        fn names_that_differ_in_their_role_alone_are_one_test(
            start in "([b-h]{1,3}[/_.-]|[0-9]{1,2}[/_]?){0,3}",
            end in "([_.-]?[0-9]{1,2})?(\\.txt)?",
        ) {
            let input = by_word(&format!("{start}input{end}")).unwrap();
            let answer = by_word(&format!("{start}expected_output{end}")).unwrap();
            prop_assert_eq!((input.role, answer.role), (Role::Input, Role::Output));
            prop_assert_eq!(input.key, answer.key);
        }
    }
}
