//! Picks the few inputs that reach the most goals, greedily, and names each for its best goal.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Candidate, NOTABLE_TIME, Standing, biggest_number, kind_of_answer};
use super::growth::GROWN;
use super::search::Search;
use crate::author::corpus::{features_of, scramble};
use crate::author::read_input;
use crate::judge::{Error, Fault};
use crate::shape::{Coverage, End, Shape};

/// Once a problem has enough tests, one is added only if it is worth this much.
const WORTH_ADDING: f64 = 2.5;

/// Each large test that there is makes another worth this much less.
const DECAY_OF_LARGE: f64 = 0.8;

/// Answers that start with more different words than this are names, and no kinds.
const MOST_KINDS: usize = 6;

/// What a test can be for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    /// The name of a profile.
    Extreme(String),
    Slowest,
    BiggestAnswer,
    Answer(String),
    /// The index of a survivor.
    Kill(usize),
    /// Such as `n`, `max` and `2e5`.
    Bound(String, &'static str, String),
    /// An answer and a size that no other test has.
    Variety(u64),
}

pub(super) struct Choice {
    pub candidate: usize,
    pub name: String,
    pub purposes: Vec<String>,
}

/// What the stored tests reach already.
#[derive(Default)]
struct Stored {
    inputs: BTreeSet<u64>,
    coverage: Coverage,
    biggest_number: f64,
    reached: BTreeMap<Goal, u32>,
    large: i32,
}

impl Search<'_> {
    /// After Ctrl-C, only inputs that were confirmed before are taken.
    pub fn choose(&mut self, most: usize) -> Result<Vec<Choice>, Error> {
        let stored = self.stored()?;
        let mut may_ask = true;
        loop {
            let chosen = self.greedy(&stored, most, may_ask);
            let is_unasked =
                |at: &usize| matches!(self.candidates[*at].standing, Standing::Unasked);
            let due = Vec::from_iter(chosen.iter().map(|it| it.candidate).filter(is_unasked));
            if due.is_empty() {
                return Ok(chosen);
            }
            match self.confirm(&due) {
                Err(error) if error.fault == Fault::Interrupted => may_ask = false,
                other => other?,
            }
        }
    }

    fn stored(&self) -> Result<Stored, Error> {
        let problem = self.vetter.tools.problem;
        let mut stored = Stored::default();
        for test in &problem.tests {
            let input = read_input(problem, &test.input)?;
            stored.inputs.insert(scramble(&input));
            if let Some(Ok(coverage)) = self.drafts.shape.map(|it| it.validate(&input)) {
                stored.coverage.merge(&coverage);
            }
            let answer = test.answer.as_ref().map(|it| read_input(problem, it));
            let answer = answer.transpose()?.unwrap_or_default();
            stored.biggest_number = stored.biggest_number.max(biggest_number(&answer));
            let name = test.name.rsplit('/').next().unwrap_or_default();
            stored.large += i32::from(name.starts_with("largest"));
            stored.reached.insert(Goal::Extreme(name.to_owned()), 1);
            // A sample is known to those who submit, so its kind of answer needs a secret test too.
            if !test.is_public {
                stored
                    .reached
                    .insert(Goal::Answer(kind_of_answer(&answer)), 1);
            }
        }
        Ok(stored)
    }

    fn greedy(&self, stored: &Stored, most: usize, may_ask: bool) -> Vec<Choice> {
        let has_groups = !self.vetter.tools.authoring.groups.is_empty();
        let is_open = |candidate: &Candidate| {
            let has_place = match &candidate.standing {
                Standing::Unasked => may_ask,
                Standing::Confirmed(groups) => !has_groups || !groups.is_empty(),
                Standing::Disputed => false,
            };
            has_place && !stored.inputs.contains(&scramble(&candidate.test.input))
        };
        let open =
            Vec::from_iter((0..self.candidates.len()).filter(|at| is_open(&self.candidates[*at])));
        let mut goals = self.goals(&open, stored);
        let (mut reached, mut large) = (stored.reached.clone(), stored.large);
        let secret = self
            .vetter
            .tools
            .problem
            .tests
            .iter()
            .filter(|it| !it.is_public);
        let wanted = most.saturating_sub(secret.count());
        let mut chosen = Vec::new();
        while chosen.len() < most {
            let is_filling = chosen.len() < wanted;
            let worth = |at: usize, goal: &Goal| {
                let times = reached.get(goal).copied().unwrap_or(0);
                let decay = if self.candidates[at].is_large {
                    DECAY_OF_LARGE.powi(large)
                } else {
                    1.0
                };
                self.worth(goal, times, decay, is_filling)
            };
            let total = |(at, own): (&usize, &Vec<Goal>)| {
                // A tie goes to the shorter input.
                let size = (self.candidates[*at].test.input.len() as f64).ln_1p();
                (
                    *at,
                    own.iter().map(|goal| worth(*at, goal)).sum::<f64>() - size / 1000.0,
                )
            };
            let best = goals
                .iter()
                .map(total)
                .max_by(|one, other| one.1.total_cmp(&other.1));
            let least = if is_filling { 0.0 } else { WORTH_ADDING };
            let Some((at, _)) = best.filter(|best| best.1 > least) else {
                break;
            };
            let own = goals.remove(&at).unwrap_or_default();
            let is_new =
                |goal: &&Goal| matches!(goal, Goal::Kill(_)) || !reached.contains_key(goal);
            let mut told = Vec::from_iter(own.iter().filter(is_new));
            told.sort_by_key(|goal| (reached.contains_key(goal), *goal));
            chosen.push(self.choice(at, &told));
            large += i32::from(self.candidates[at].is_large);
            own.into_iter()
                .for_each(|goal| *reached.entry(goal).or_default() += 1);
        }
        chosen
    }

    /// For a goal that the tests reach so many `times` already.
    fn worth(&self, goal: &Goal, times: u32, decay: f64, is_filling: bool) -> f64 {
        match (goal, times) {
            (Goal::Kill(at), 0) if self.survivors[*at].is_mutant => 12.0,
            (Goal::Kill(_), 0) => 1000.0,
            // A second test against a mistake that few inputs show also catches its relatives.
            (Goal::Kill(at), _) if is_filling => {
                let progress = &self.survivors[*at].progress;
                let rarity = 1.0 - progress.kills.len() as f64 / progress.tried.len() as f64;
                rarity.powi(8) * 3.0 / f64::from(times * times)
            }
            (Goal::Answer(_), _) if is_filling => 9.0 / f64::from(times + 1).powi(2),
            (_, 1..) => 0.0,
            (Goal::Extreme(name), _)
                if ["largest", GROWN].contains(&name.as_str())
                    || name.starts_with("largest-of-") =>
            {
                30.0
            }
            (Goal::Extreme(name), _) if name.ends_with("-max") || name.ends_with("-min") => 0.0,
            (Goal::Extreme(_), _) => 9.0 * decay,
            (Goal::Slowest | Goal::BiggestAnswer, _) => 20.0,
            (Goal::Answer(_), _) => 9.0,
            (Goal::Bound(..), _) => 4.0,
            (Goal::Variety(_), _) => f64::from(u8::from(is_filling)),
        }
    }

    fn goals(&self, open: &[usize], stored: &Stored) -> BTreeMap<usize, Vec<Goal>> {
        let all = || open.iter().map(|at| (*at, &self.candidates[*at]));
        let slowest = (all().max_by_key(|(_, it)| it.time))
            .filter(|(_, it)| it.time > NOTABLE_TIME.max(self.slowest_stored().mul_f64(1.5)));
        let biggest = (all()
            .rev()
            .max_by(|one, other| one.1.biggest_number.total_cmp(&other.1.biggest_number)))
        .filter(|(_, it)| it.biggest_number > stored.biggest_number * 1.25);
        let kinds = BTreeSet::from_iter(all().map(|(_, it)| kind_of_answer(&it.test.answer)));
        let of = |(at, candidate): (usize, &Candidate)| {
            let Candidate { test, label, .. } = candidate;
            let mut goals = vec![Goal::Variety(features_of(test)[0])];
            goals.extend((!label.is_empty()).then(|| Goal::Extreme(label.clone())));
            goals.extend(slowest.filter(|it| it.0 == at).map(|_| Goal::Slowest));
            goals.extend(biggest.filter(|it| it.0 == at).map(|_| Goal::BiggestAnswer));
            if (2..=MOST_KINDS).contains(&kinds.len()) {
                goals.push(Goal::Answer(kind_of_answer(&test.answer)));
            }
            let killed =
                (0..self.survivors.len()).filter(|it| self.survivors[*it].is_killed_by(at));
            goals.extend(killed.map(Goal::Kill));
            goals.extend(
                self.drafts
                    .shape
                    .iter()
                    .flat_map(|it| new_bounds(it, &stored.coverage, &test.input)),
            );
            (at, goals)
        };
        all().map(of).collect()
    }

    /// `goals` has the one to name it for first.
    fn choice(&self, candidate: usize, goals: &[&Goal]) -> Choice {
        let name = match goals.first() {
            Some(Goal::Extreme(name)) => name.clone(),
            Some(Goal::Slowest) => "slowest".into(),
            Some(Goal::BiggestAnswer) => "biggest-answer".into(),
            Some(Goal::Answer(kind)) => format!("answer-{kind}"),
            Some(Goal::Bound(variable, end, _)) => format!("{variable}-{end}"),
            _ if !self.candidates[candidate].label.is_empty() => {
                self.candidates[candidate].label.clone()
            }
            Some(Goal::Kill(at)) => self.survivors[*at].label.clone(),
            _ if self.candidates[candidate].is_large => "largest-varied".into(),
            _ => "small-varied".into(),
        };
        let (mut purposes, mut bounds, mut mutants) = (Vec::new(), Vec::new(), 0);
        for goal in goals {
            match goal {
                Goal::Slowest => purposes.push("the slowest input found".into()),
                Goal::BiggestAnswer => purposes.push("the biggest answer found".into()),
                Goal::Kill(at) if self.survivors[*at].is_mutant => mutants += 1,
                Goal::Kill(at) => purposes.push(self.survivors[*at].label.replacen('-', " ", 1)),
                Goal::Bound(variable, _, bound) => bounds.push(format!("{variable} = {bound}")),
                Goal::Answer(kind) => purposes.push(format!("an answer that is {kind}")),
                Goal::Extreme(_) | Goal::Variety(_) => {}
            }
        }
        let plural = if mutants == 1 { "" } else { "s" };
        purposes.extend((mutants > 0).then(|| format!("kills {mutants} missed mutant{plural}")));
        purposes.extend((!bounds.is_empty()).then(|| format!("reaches {}", bounds.join(", "))));
        if purposes.is_empty() {
            purposes.push("a kind of input that the other tests lack".into());
        }
        Choice {
            candidate,
            name,
            purposes,
        }
    }
}

/// The bounds that this input reaches, and the stored tests do not.
fn new_bounds(shape: &Shape, stored: &Coverage, input: &[u8]) -> Vec<Goal> {
    let mut both = shape.validate(input).unwrap_or_default();
    both.merge(stored);
    let left = shape.unreached(&both);
    let reached = shape
        .unreached(stored)
        .into_iter()
        .filter(|it| !left.contains(it));
    let end = |end| if end == End::Lower { "min" } else { "max" };
    reached
        .map(|it| Goal::Bound(it.variable, end(it.end), it.bound))
        .collect()
}
