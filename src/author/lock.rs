//! `generated.lock`: the tests that `gen` wrote, by which it tells them from hand-written ones.
//!
//! A line is the digest of a test's input, and the test's name. The same after `# answer` or
//! `# recipe` is the digest of its answer or of its generator's call. Those two are optional.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use super::tools::{cannot, read_input};
use crate::files::{MIB, read_clean, read_limited, write_atomically};
use crate::judge::{Error, Fault};
use crate::problem::{Problem, test_name};

pub(super) const LOCK_FILE: &str = "generated.lock";
const HEADING: &str = "# The tests that `grader gen` wrote. It replaces and removes no others.\n";
const ANSWER: &str = "# answer ";
const RECIPE: &str = "# recipe ";
const LARGEST: u64 = 16 * MIB;
const LARGEST_TEST: u64 = 1024 * MIB;
const DIGITS: usize = 16;

/// What `gen` wrote, by the test's name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Lock(pub BTreeMap<String, Digests>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Digests {
    pub input: String,
    pub answer: Option<String>,
    pub recipe: Option<String>,
}

pub(super) fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..DIGITS].to_owned()
}

/// A checkout that has turned the line endings into CRLF still holds the same test.
pub(super) fn has_digest(problem: &Problem, path: &Path, wanted: &str) -> bool {
    read_limited(path, LARGEST_TEST).is_ok_and(|bytes| digest(&bytes) == wanted)
        || read_input(problem, path).is_ok_and(|bytes| digest(&bytes) == wanted)
}

fn parse_line(line: &str) -> Option<(String, String)> {
    let (digest, name) = line.split_once(char::is_whitespace)?;
    (digest.len() == DIGITS).then_some((test_name(name).ok()?, digest.to_owned()))
}

impl Lock {
    /// The lock is empty if there is no such file.
    pub fn read(problem: &Problem) -> Result<Self, Error> {
        let path = problem.root.join(LOCK_FILE);
        let bytes = match read_clean(&path, LARGEST) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => other.map_err(|error| cannot("read", &problem.shown(&path), &error))?,
        };
        let text = String::from_utf8_lossy(&bytes);
        let labelled = |label: &str| {
            let lines = text.lines().filter_map(|it| it.trim().strip_prefix(label));
            BTreeMap::from_iter(lines.filter_map(parse_line))
        };
        let (mut answers, mut recipes) = (labelled(ANSWER), labelled(RECIPE));
        let mut lock = Self::default();
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let (name, input) = parse_line(line).ok_or_else(|| {
                let fault = "this is not a digest and a test's name; remove the line";
                let message = format!("{}:{number}: {fault}", problem.shown(&path).display());
                Error::new(Fault::Input, message)
            })?;
            let digests = Digests {
                input,
                answer: answers.remove(&name),
                recipe: recipes.remove(&name),
            };
            lock.0.insert(name, digests);
        }
        Ok(lock)
    }

    pub fn write(&self, problem: &Problem) -> Result<(), Error> {
        let mut text = HEADING.to_owned();
        for (name, digests) in &self.0 {
            text += &format!("{}  {name}\n", digests.input);
            for (label, digest) in [(ANSWER, &digests.answer), (RECIPE, &digests.recipe)] {
                text.extend(digest.iter().map(|it| format!("{label}{it}  {name}\n")));
            }
        }
        let path = problem.root.join(LOCK_FILE);
        write_atomically(&path, text.as_bytes())
            .map_err(|error| cannot("write", &problem.shown(&path), &error))
    }

    /// Whether `other` lists just these inputs, and this lock says nothing else of them.
    pub fn is_inputs_of(&self, other: &Self) -> bool {
        let bare = |(name, digests): (&String, &Digests)| {
            let input = digests.input.clone();
            (
                name.clone(),
                Digests {
                    input,
                    ..Digests::default()
                },
            )
        };
        self.0 == other.0.iter().map(bare).collect()
    }
}
