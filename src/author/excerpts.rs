//! Reads the bounded part of a problem's tests that inference looks at.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::tools::cannot;
use crate::files::{KIB, MIB, copy_clean};
use crate::judge::Error;
use crate::problem::{Problem, Test};
use crate::sandbox::interrupt;
use crate::shape::Example;

/// The smallest tests are read whole, up to this many and this much in all.
const MOST_WHOLE: usize = 1000;
const WHOLE_BYTES: u64 = 4 * MIB;
/// The end of a layout shows only in a whole test, so the two smallest may be this large.
const SMALLEST_BYTES: u64 = 16 * MIB;
/// Of the others, this many show their start.
const MOST_STARTS: usize = 100;
const START_BYTES: u64 = 32 * KIB;
const ANSWER_BYTES: u64 = 4 * MIB;
const LARGEST_TEST: u64 = 1024 * MIB;
const QUOTED_BYTES: usize = 200;

/// Which of the large tests an inferred description is sure to fit. Each costs one pass over it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fit<'a> {
    /// None: only their start is read.
    Start,
    Test(&'a Test),
    All,
}

struct Excerpt<'a> {
    file: &'a Path,
    input: Vec<u8>,
    is_whole: bool,
    must_fit: bool,
    answer: Option<Vec<u8>>,
}

/// From the smallest test to the largest.
pub(super) struct Excerpts<'a> {
    problem: &'a Problem,
    all: Vec<Excerpt<'a>>,
}

impl<'a> Excerpts<'a> {
    pub fn read(
        problem: &'a Problem,
        unanswered: &'a [PathBuf],
        fit: Fit<'_>,
    ) -> Result<Self, Error> {
        let mut excerpts = Self {
            problem,
            all: Vec::new(),
        };
        let tests = (problem.tests.iter()).map(|test| (&test.input, test.answer.as_ref()));
        let mut files = Vec::new();
        for (file, answer) in tests.chain(unanswered.iter().map(|file| (file, None))) {
            let status = file.metadata().map_err(excerpts.unreadable(file))?;
            let must_fit = match fit {
                Fit::Start => false,
                Fit::Test(test) => test.input == *file,
                Fit::All => true,
            };
            let identity = (status.dev(), status.ino());
            files.push((status.len(), !must_fit, identity, file, answer));
        }
        files.sort_by_key(|&(size, is_optional, ..)| (size, is_optional));
        // A test that is in several groups is one piece of evidence.
        let (mut identities, mut contents) = (HashSet::new(), HashSet::new());
        files.retain(|&(_, _, identity, ..)| identities.insert(identity));
        let (count, mut bytes) = (files.len(), 0);
        for (rank, (size, is_optional, _, file, answer)) in files.into_iter().enumerate() {
            bytes += size;
            let is_small = rank < MOST_WHOLE && bytes <= WHOLE_BYTES;
            let limit = if is_small || rank < 2 {
                SMALLEST_BYTES
            } else if (count - 1 - rank).is_multiple_of(count.div_ceil(MOST_STARTS)) {
                START_BYTES
            } else if is_optional {
                continue;
            } else {
                0
            };
            let (input, is_whole) = excerpts.start(file, limit)?;
            if is_whole && !contents.insert(blake3::hash(&input)) {
                continue;
            }
            // An answer only helps to find the cases, so one that cannot be read is left out.
            let answer = answer.filter(|_| is_whole).and_then(|answer| {
                let room = ANSWER_BYTES / (rank as u64 + 1);
                let (text, is_whole) = excerpts.start(answer, room).ok()?;
                is_whole.then_some(text)
            });
            excerpts.all.push(Excerpt {
                file,
                input,
                is_whole,
                must_fit: !is_optional,
                answer,
            });
        }
        Ok(excerpts)
    }

    pub fn examples(&self) -> Vec<Example<'_>> {
        let examples = self.all.iter().map(|own| Example {
            input: &own.input,
            is_whole: own.is_whole,
            answer: own.answer.as_deref(),
        });
        examples.collect()
    }

    /// All of a test that is cut and must fit.
    pub fn whole_if_needed(&self, position: usize) -> Result<Option<Vec<u8>>, Error> {
        let own = &self.all[position];
        if own.is_whole || !own.must_fit {
            return Ok(None);
        }
        match self.start(own.file, LARGEST_TEST)? {
            (input, true) => Ok(Some(input)),
            _ => Err(self.unreadable(own.file)(io::Error::other(
                "it is larger than the limit of 1 GiB",
            ))),
        }
    }

    /// Keeps all of such a test from now on. Returns whether it was one.
    pub fn complete(&mut self, position: usize) -> Result<bool, Error> {
        let Some(input) = self.whole_if_needed(position)? else {
            return Ok(false);
        };
        (self.all[position].input, self.all[position].is_whole) = (input, true);
        Ok(true)
    }

    /// A test's file as the user would write it, and the start of one of its lines, from 1.
    pub fn line(&self, position: usize, line: u64) -> (PathBuf, Vec<u8>) {
        let own = &self.all[position];
        let mut lines = own.input.split(|&byte| byte == b'\n');
        let text = lines.nth(line as usize - 1).unwrap_or_default();
        let start = &text[..text.len().min(QUOTED_BYTES)];
        (self.problem.shown(own.file), start.to_vec())
    }

    /// At most `limit` bytes of a file, without the marks of an editor, and whether that is all.
    fn start(&self, file: &Path, limit: u64) -> Result<(Vec<u8>, bool), Error> {
        if interrupt::requested() {
            return Err(Error::interrupted());
        }
        let read = || {
            let (saved, mut text) = (File::open(file)?, Vec::new());
            let size = saved.metadata()?.len();
            text.reserve(size.min(limit) as usize);
            copy_clean(saved.take(limit), &mut text)?;
            Ok((text, size <= limit))
        };
        read().map_err(self.unreadable(file))
    }

    fn unreadable(&self, file: &Path) -> impl Fn(io::Error) -> Error {
        move |error| cannot("read", &self.problem.shown(file), &error)
    }
}
