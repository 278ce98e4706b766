//! What `mutate` found.

use std::path::PathBuf;

use crate::problem::Verdict;
use crate::program::Operator;

#[derive(Debug, Default)]
pub(crate) struct MutationReport {
    pub mutants: Vec<Mutant>,
    /// The problem's own wrong solutions that pass every test, each with an input that it fails on.
    pub wrong_solutions: Vec<(String, Option<Proof>)>,
    /// How many valid inputs the search tried.
    pub inputs: usize,
    /// The description that inputs were drawn from, where nobody wrote it.
    pub inferred: Option<String>,
    /// Whether a written description or a validator says that those inputs are valid.
    pub is_vouched: bool,
    pub written: Vec<WrittenTest>,
    pub warnings: Vec<String>,
    pub ran_out_of_time: bool,
    pub was_interrupted: bool,
}

#[derive(Debug)]
pub(crate) struct Mutant {
    pub solution: String,
    pub operator: Operator,
    pub line: usize,
    pub column: usize,
    pub before: String,
    pub after: String,
    pub fate: Fate,
}

#[derive(Debug)]
pub(crate) enum Fate {
    Killed {
        test: String,
        verdict: Verdict,
    },
    Missed(Proof),
    /// It passes the tests, and all inputs that the search tried it on.
    NoDifference,
    NotCompiled,
    /// The time ran out first, or the judge failed on it.
    NotTried,
}

/// A valid input that a program fails on, though it passes the tests.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    /// `None` where Ctrl-C or the budget left no time to keep it.
    pub actual: Option<Vec<u8>>,
    pub verdict: Verdict,
    /// Whether shrinking went on until it found nothing smaller.
    pub is_shrunk: bool,
    /// A written test that the program fails on.
    pub new_test: Option<String>,
}

#[derive(Debug)]
pub(crate) struct WrittenTest {
    /// One for each group that has a folder of its own.
    pub names: Vec<String>,
    pub files: Vec<PathBuf>,
    pub bytes: usize,
    /// What it probes, in words.
    pub purposes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub killed: usize,
    pub missed: usize,
    /// Those of the missed that a written test kills.
    pub now_killed: usize,
    pub no_difference: usize,
    pub not_compiled: usize,
    pub not_tried: usize,
}

impl MutationReport {
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for mutant in &self.mutants {
            *match &mutant.fate {
                Fate::Killed { .. } => &mut tally.killed,
                Fate::Missed(proof) => {
                    tally.now_killed += usize::from(proof.new_test.is_some());
                    &mut tally.missed
                }
                Fate::NoDifference => &mut tally.no_difference,
                Fate::NotCompiled => &mut tally.not_compiled,
                Fate::NotTried => &mut tally.not_tried,
            } += 1;
        }
        tally
    }
}

impl Tally {
    /// From 0 to 100. `None` where no mutant is known to be wrong.
    pub fn score(self) -> Option<f64> {
        self.share(self.killed)
    }

    /// The same with the written tests.
    pub fn score_after(self) -> Option<f64> {
        self.share(self.killed + self.now_killed)
    }

    /// Rounded down to two places, so that only a full score reads as 100.
    fn share(self, killed: usize) -> Option<f64> {
        let hundredths = (killed * 10_000).checked_div(self.killed + self.missed)?;
        Some(hundredths as f64 / 100.0)
    }
}
