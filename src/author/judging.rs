//! Judges programs on a new test.

use super::tools::contents;
use super::vetter::UNVALIDATED_TIME;
use super::{NewTest, TestVetter, VetterSession};
use crate::judge::{Cause, Error, TestCase, TestResult, Tester};
use crate::problem::{Limits, Verdict};
use crate::program::Program;
use crate::run::Data;

/// How a program failed on a new test. The verdict may be a judge error.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub result: TestResult,
    /// Empty unless it ran to its end.
    pub output: Vec<u8>,
}

/// One thread's sandboxes for a program, on tests whose validation may be deferred.
pub(crate) struct ProgramTester<'a> {
    vetter: &'a TestVetter<'a>,
    usual: Tester<'a>,
    /// With little time, for inputs that may be invalid.
    hasty: Tester<'a>,
    /// Whether its runs are forks, which cost little and only show where a whole run is due.
    is_forked: bool,
}

impl TestVetter<'_> {
    /// `None` if the program passes.
    ///
    /// Without a reference, the program's own output stands for the answer. A comparison then
    /// accepts it, and a checker rejects only what it can tell is wrong by itself.
    pub fn judge(&self, tester: &mut Tester<'_>, test: &NewTest) -> Result<Option<Failure>, Error> {
        let case = self.case(test);
        let (mut result, file) = tester.judge_with_output(&case)?;
        if !result.verdict.is_failure() {
            return Ok(None);
        }
        let output = file.as_ref().map(contents).transpose()?;
        let cause = result.detail.as_ref().map(|detail| &detail.cause);
        if let Some(output) = output.as_deref().filter(|_| !self.has_reference())
            && let Some(Cause::Mismatch(_) | Cause::Rejected { .. } | Cause::Judge(_)) = cause
        {
            let answer = Data::Bytes(output);
            let own = tester.check(&TestCase { answer, ..case }, output)?;
            match (own.verdict, result.verdict) {
                (Verdict::Accepted, _) => return Ok(None),
                (Verdict::JudgeError, _) => {}
                (_, Verdict::JudgeError) => result = own,
                _ => result.message = own.message,
            }
        }
        let output = output.unwrap_or_default();
        Ok(Some(Failure { result, output }))
    }

    /// `slow_limits` are for a program that is known to fail, and may be slow.
    pub fn program_tester<'t>(
        &'t self,
        program: &'t Program,
        slow_limits: Option<Limits>,
    ) -> Result<ProgramTester<'t>, Error> {
        let mut usual = self.tester(program)?;
        if let Some(limits) = slow_limits {
            usual = usual.timed_under(limits);
        }
        let hasty = self.tester(program)?.bounded_by(Limits {
            time: usual.limits().time.min(UNVALIDATED_TIME),
            wall: None,
            ..usual.limits()
        });
        Ok(ProgramTester {
            vetter: self,
            usual,
            hasty: hasty.forking(),
            is_forked: program.has_fork_server(),
        })
    }
}

impl ProgramTester<'_> {
    /// `None` if it passes, or the input has proved invalid. A failure counts only once the session
    /// has confirmed the test.
    pub fn judge(
        &mut self,
        session: &mut VetterSession<'_>,
        test: &mut NewTest,
    ) -> Result<Option<Failure>, Error> {
        if test.validity.is_none() || self.is_forked {
            let failure = self.vetter.judge(&mut self.hasty, test)?;
            let is_doubtful =
                |it: &Failure| self.is_forked || it.result.verdict == Verdict::TimeLimitExceeded;
            if !failure.as_ref().is_some_and(is_doubtful) {
                return Ok(failure);
            }
        }
        match session.validate(test)? {
            Ok(()) => self.vetter.judge(&mut self.usual, test),
            Err(_) => Ok(None),
        }
    }
}
