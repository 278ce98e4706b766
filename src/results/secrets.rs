//! Hides secrets. A secret test keeps its name, verdict, credit and usage, and a compiler's message
//! loses what it quotes of the problem's own files.

use super::document::Document;
use super::test_record::TestRecord;
use crate::judge::{Judgement, NotRun, TestResult};
use crate::program::public_part;

impl TestResult {
    pub(crate) fn hide_if_secret(&mut self) {
        if !self.is_public {
            (self.message, self.detail) = (None, None);
            (self.stderr, self.unchecked_output) = (None, None);
        }
    }
}

impl Judgement {
    pub(crate) fn hide_secrets(&mut self) {
        self.tests.iter_mut().for_each(TestResult::hide_if_secret);
        if let Some(NotRun::Refused(said) | NotRun::Judge(said)) = &mut self.not_run {
            said.truncate(public_part(said).len());
        }
    }
}

impl Document {
    /// For stored results, which need not have their judgements. The sources go too.
    pub fn hide_secrets(&mut self) {
        self.judgements.clear();
        // The gradebook has the students' other marks.
        if let Some(grading) = &mut self.grading {
            grading.course.gradebook = None;
            grading.course.moodle_ids.clear();
        }
        // A counterexample may be a secret test with one number changed.
        (self.contest.iter_mut()).for_each(|contest| contest.stress.clear());
        for record in self.submissions.iter_mut().chain(&mut self.attempts) {
            record.origin.author_email = None;
            (record.origin.sources, record.origin.source_hash) = (Vec::new(), None);
            // What is left must not stand in for the whole record in a later run.
            record.fingerprint = None;
            if let Some(said) = &mut record.message {
                said.truncate(public_part(said).len());
            }
            for test in record.tests.iter_mut().filter(|test| !test.public) {
                *test = TestRecord {
                    name: std::mem::take(&mut test.name),
                    verdict: test.verdict,
                    cpu_ms: test.cpu_ms,
                    wall_ms: test.wall_ms,
                    memory_kib: test.memory_kib,
                    public: false,
                    credit: test.credit,
                    mismatch: None,
                    case: None,
                    stderr: None,
                    output: None,
                    cause: None,
                    summary: None,
                    report: None,
                    message: None,
                    fingerprint: None,
                };
            }
        }
    }
}
