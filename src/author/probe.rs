//! Tries wrong outputs on a problem's checker, to find what it lets through.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::probe_outputs::{Probe, tokens};
use super::tools::{ProblemTools, contents, read_input};
use crate::files::MIB;
use crate::judge::{Credit, Error, TestCase, TestResult, Tester, Tried};
use crate::problem::{Test, Verdict};
use crate::program::{Program, Source};
use crate::run::Reuse;

/// Half of the probed tests are the smallest, and half have the longest answers among this many.
const CANDIDATES: usize = 40;
const PROBED_TESTS: usize = 4;
const LARGEST_OUTPUT: u64 = 16 * MIB;
/// A checker that fails after this long is taken to hang, and gets no further probe.
const HANG: Duration = Duration::from_secs(5);

/// What the checker did with one kind of output. Tests are given by name.
#[derive(Debug)]
pub(crate) struct ProbeResult {
    pub probe: Probe,
    /// On how many tests it was tried.
    pub tries: usize,
    /// Where it earned as much as the right output.
    pub accepted: Vec<String>,
    pub rejected: Vec<String>,
    /// Where it gave a judge error, after which it was not tried again.
    pub failed: Option<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Probed {
    pub results: Vec<ProbeResult>,
    /// Whether it accepts both an empty and a padded output on each test, though answers exist.
    pub ignores_length: bool,
}

/// A test with an output that the checker accepts, if one is known.
struct Subject<'a> {
    test: &'a Test,
    has_answer: bool,
    right: Option<Vec<u8>>,
    credit: Credit,
}

impl ProbeResult {
    pub fn is_always_accepted(&self) -> bool {
        self.tries > 0 && self.accepted.len() == self.tries
    }

    /// Whether the checker accepts what is very likely wrong.
    pub fn is_let_through(&self) -> bool {
        match self.probe {
            Probe::WithoutLastNewline => false,
            // Two tests may well share a right output, so only all of them together tell.
            Probe::OtherTest => self.tries > 1 && self.is_always_accepted(),
            _ => !self.accepted.is_empty(),
        }
    }
}

impl ProblemTools<'_> {
    /// Leaves out dialogues and several passes, where one output alone gets no verdict.
    pub(super) fn probe_checker(&self, tried: &[Tried<'_>]) -> Result<Probed, Error> {
        let rules = &self.problem.rules;
        if rules.checkers().is_empty() || rules.interactor.is_some() || rules.further_passes > 0 {
            return Ok(Probed::default());
        }
        let reference = tried.iter().find(|one| one.is_right());
        let program = self.stand_in(reference)?;
        let mut tester = match Tester::new(self.judge, &self.task, &program, Reuse::Allowed) {
            // Judging the solutions has reported a checker that cannot be built.
            Err(_) if !tried.is_empty() => return Ok(Probed::default()),
            tester => tester?,
        };
        let mut subjects = Vec::new();
        for (test, answer) in self.tests_to_probe()? {
            tracing::info!("probing the checker on {}", test.name);
            subjects.push(Subject::new(
                &mut tester,
                test,
                answer,
                reference.is_some(),
            )?);
        }
        let mut results = Vec::new();
        for probe in Probe::ALL {
            let start = Instant::now();
            let result = try_probe(&mut tester, probe, &subjects)?;
            let hangs = result.failed.is_some() && start.elapsed() > HANG;
            results.push(result);
            if hangs {
                break;
            }
        }
        let always =
            |probe| (results.iter()).any(|it| it.probe == probe && it.is_always_accepted());
        let has_answers = subjects.iter().any(|subject| subject.has_answer);
        Ok(Probed {
            ignores_length: has_answers && always(Probe::Empty) && always(Probe::Padded),
            results,
        })
    }

    /// The program whose files a checker finds beside an output that no run has written.
    pub(super) fn stand_in(&self, accepted: Option<&Tried<'_>>) -> Result<Program, Error> {
        let never_run = || Source::Command {
            line: "true".into(),
            readable: Vec::new(),
        };
        let own = |one: &Tried<'_>| self.problem.as_submission(&one.solution.source);
        self.build(
            "an accepted solution",
            &accepted.map_or_else(never_run, own),
        )
    }

    /// Chooses a few small tests whose answers differ, and reads those.
    fn tests_to_probe(&self) -> Result<Vec<(&Test, Vec<u8>)>, Error> {
        let size = |path: &std::path::Path| path.metadata().map_or(0, |it| it.len());
        let answer_size = |test: &Test| test.answer.as_deref().map_or(0, size);
        let mut tests = Vec::from_iter(&self.problem.tests);
        tests.sort_by_cached_key(|test| size(&test.input) + answer_size(test));
        let (mut chosen, mut seen) = (Vec::new(), HashSet::new());
        for test in tests.into_iter().take(CANDIDATES) {
            let answer = match &test.answer {
                Some(_) if answer_size(test) > LARGEST_OUTPUT && !chosen.is_empty() => break,
                Some(path) => read_input(self.problem, path)?,
                None => Vec::new(),
            };
            if answer.trim_ascii().is_empty() || seen.insert(blake3::hash(&answer)) {
                chosen.push((test, answer));
            }
        }
        if let Some(rest) = chosen.get_mut(PROBED_TESTS / 2..) {
            rest.sort_by_cached_key(|(_, answer)| Reverse(tokens(answer).take(100).count()));
        }
        chosen.truncate(PROBED_TESTS);
        Ok(chosen)
    }
}

impl<'a> Subject<'a> {
    /// An answer may hold only hints for the checker. Then the solution's output is the right one.
    fn new(
        tester: &mut Tester<'_>,
        test: &'a Test,
        answer: Vec<u8>,
        can_run: bool,
    ) -> Result<Self, Error> {
        let case = TestCase::from(test);
        let has_answer = !answer.trim_ascii().is_empty();
        let mut right = None;
        if has_answer {
            right = credit_of(&tester.check(&case, &answer)?).map(|credit| (answer, credit));
        }
        if right.is_none()
            && can_run
            && let Ok(file) = tester.output_for(&case)?
        {
            let output = contents(&file)?;
            right = credit_of(&tester.check(&case, &output)?).map(|credit| (output, credit));
        }
        let (right, credit) = right.unzip();
        Ok(Self {
            test,
            has_answer,
            right,
            credit: credit.unwrap_or_default(),
        })
    }

    fn output(&self, probe: Probe, other: Option<&[u8]>) -> Option<Vec<u8>> {
        match &self.right {
            Some(right) => probe.output(right, other.unwrap_or(right)),
            None => probe.output(b"", b"").filter(|_| probe == Probe::Text),
        }
    }
}

fn try_probe(
    tester: &mut Tester<'_>,
    probe: Probe,
    subjects: &[Subject<'_>],
) -> Result<ProbeResult, Error> {
    let mut result = ProbeResult {
        probe,
        tries: 0,
        accepted: Vec::new(),
        rejected: Vec::new(),
        failed: None,
    };
    for (subject, next) in subjects.iter().zip(subjects.iter().cycle().skip(1)) {
        let Some(output) = subject.output(probe, next.right.as_deref()) else {
            continue;
        };
        let checked = tester.check(&subject.test.into(), &output)?;
        let name = subject.test.name.clone();
        result.tries += 1;
        match credit_of(&checked) {
            Some(credit) if is_as_good(credit, subject.credit) => result.accepted.push(name),
            _ if checked.verdict != Verdict::JudgeError => result.rejected.push(name),
            _ => {
                result.failed = Some(name);
                break;
            }
        }
    }
    Ok(result)
}

/// `None` where an output earns nothing.
fn credit_of(result: &TestResult) -> Option<Credit> {
    match result.credit {
        Credit::Fraction(..=0.0) | Credit::Points(..=0.0) => None,
        credit => (result.verdict == Verdict::Accepted).then_some(credit),
    }
}

fn is_as_good(credit: Credit, right: Credit) -> bool {
    match (credit, right) {
        (Credit::Full | Credit::Fraction(1.0), _) => true,
        (Credit::Fraction(own), Credit::Fraction(least))
        | (Credit::Points(own), Credit::Points(least)) => own >= least,
        _ => false,
    }
}
