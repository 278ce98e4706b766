//! Keeps what was concluded from many files or runs, so that an unchanged problem is not read again.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::ProblemTools;
use crate::judge::Error;
use crate::problem::Test;
use crate::run::{Data, Digest};

impl ProblemTools<'_> {
    /// Returns the stored result of `work`, or does it. `depends_on` gives all that decides the
    /// result, starting with a word for its kind, or `None` if that cannot be told.
    pub(super) fn memoized<Key: Serialize, T: Serialize + DeserializeOwned>(
        &self,
        depends_on: impl Fn() -> Option<Key>,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let runs = &self.judge.runs;
        let make_key = || {
            let grader = runs.digest(Data::File(Path::new("/proc/self/exe"))).ok()?;
            Digest::of(&(grader, depends_on()?)).ok()
        };
        let key = make_key();
        if let Some(stored) = key.and_then(|key| runs.recall(key)) {
            return Ok(stored);
        }
        let result = work()?;
        // The key is made again because a file may have been edited during the work.
        if let Some(key) = key.filter(|key| make_key() == Some(*key)) {
            runs.store(key, &result);
        }
        Ok(result)
    }

    /// The digests of a test's input and answer.
    pub(super) fn content_of(&self, test: &Test) -> Option<[Digest; 2]> {
        let as_saved = self.problem.rules.takes_files_as_saved(None);
        let digest = |data: Data<'_>| {
            let data = if as_saved { data.as_saved() } else { data };
            self.judge.runs.digest(data).ok()
        };
        let answer = test.answer.as_deref().map_or(Data::EMPTY, Data::Text);
        Some([digest(Data::Text(&test.input))?, digest(answer)?])
    }

    /// The digest of all tests, with their names, settings and groups.
    pub(super) fn digest_of_tests(&self) -> Option<Digest> {
        let problem = self.problem;
        let tests = (problem.tests.iter())
            .map(|test| {
                Some((
                    &test.name,
                    test.is_public,
                    &test.settings,
                    self.content_of(test)?,
                ))
            })
            .collect::<Option<Vec<_>>>()?;
        Digest::of(&(tests, &problem.scoring, &problem.rules.check)).ok()
    }
}
