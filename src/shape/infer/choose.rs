//! Picks among the layouts that fit, and turns the best into a description.

use std::collections::HashMap;

use super::answer;
use super::draft::{Claim, Draft, Rules};
use super::examiner::{Examiner, Oracle};
use super::explore::explore;
use super::facts::{Facts, FieldFacts};
use super::layout::Layout;
use super::plan::{Part, Plan};
use super::sample::{Example, Sample};
use super::search::layouts;
use super::settle::{Trial, settle, try_layout};
use super::types::Typing;
use super::walk::walk;
use crate::shape::Shape;
use crate::shape::read::lines;

/// How often the search starts again with a test that its layouts did not fit.
const MOST_SEARCHES: usize = 5;
/// Layouts are compared, and the description is checked, on the smallest tests up to this size.
const COMPARED_BYTES: usize = 100_000;
/// Numbers are told from words by this much of each test, unless that turns out wrong.
const TYPED_BYTES: usize = 20_000;
/// No further layout is shown to a validator after this many questions.
const MOST_LAYOUT_QUESTIONS: u32 = 80;

#[derive(Clone, Debug)]
pub(crate) struct Inferred {
    /// Every whole example fits it.
    pub input: Shape,
    /// One case's answer, where that is not one line.
    pub output: Option<Shape>,
    /// How many inputs the validator was asked about.
    pub questions: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no description fits the tests; the search gave up at line {line}")]
pub(crate) struct GaveUp {
    /// The position of the example.
    pub example: usize,
    /// From 1.
    pub line: u64,
}

/// A plan's facts over some examples, and the loop that holds their cases.
struct Reading<'a> {
    facts: Facts<'a>,
    cases: Option<usize>,
    /// The answers have a line for each round, and some have several.
    is_answered: bool,
}

/// Gives all of the test at a position, if its example is cut and the description must fit it.
type Loader<'a> = &'a mut dyn FnMut(usize) -> Option<Vec<u8>>;

/// The simplest description that the examples fit, with all that they have in common.
///
/// Time is linear in the bytes given. An oracle is asked a bounded number of times.
pub(crate) fn infer(
    examples: &[Example],
    whole: Loader,
    oracle: Option<Oracle>,
) -> Result<Inferred, GaveUp> {
    let Some(oracle) = oracle else {
        return infer_from(examples, whole, None);
    };
    let (found, asked) = explore(examples, oracle);
    let more = found.iter().map(|input| Example::whole(input));
    let all = Vec::from_iter(examples.iter().copied().chain(more));
    let mut inferred = infer_from(&all, whole, Some(oracle));
    if inferred.is_err() && !found.is_empty() {
        // The validator may allow more than the language can say.
        inferred = infer_from(examples, whole, Some(oracle));
    }
    inferred.map(|it| Inferred {
        questions: it.questions + asked,
        ..it
    })
}

fn infer_from(
    examples: &[Example],
    whole: Loader,
    oracle: Option<Oracle>,
) -> Result<Inferred, GaveUp> {
    let mut examiner = oracle.map(|oracle| Examiner::new(oracle, examples));
    let mut misfits = Vec::new();
    let mut failure = GaveUp {
        example: 0,
        line: 1,
    };
    for _ in 0..MOST_SEARCHES {
        let mut samples = Sample::choose(examples, &misfits);
        let found = layouts(&samples).or_else(|stop| {
            // Where a count is 0, the first round of its loop is missing, which misleads the search.
            let count = samples.len();
            samples.retain(|sample| {
                sample.filled > 0
                    && !sample
                        .lines
                        .iter()
                        .take(2)
                        .any(|line| line.head[..line.width.min(3)].contains(&0))
            });
            if (1..count).contains(&samples.len()) {
                layouts(&samples).or(Err(stop))
            } else {
                Err(stop)
            }
        });
        let plans = match found {
            Ok(found) => ranked(&found, examples, examiner.as_mut()),
            Err(_) if !misfits.is_empty() => break,
            Err((example, line)) => {
                return Err(odd_one_out(examples).unwrap_or(GaveUp { example, line }));
            }
        };
        let known = misfits.len();
        for (plan, trial) in &plans {
            match describe(plan, examples, whole, examiner.as_mut(), *trial) {
                Ok(inferred) => return Ok(inferred),
                // Another search would not see that line either.
                Err(misfit) if examples[misfit.example].is_cut_by(misfit.line) => {
                    return Err(misfit);
                }
                Err(misfit) if misfits.contains(&(misfit.example, misfit.line)) => {}
                Err(misfit) => {
                    failure = misfit;
                    misfits.push((misfit.example, misfit.line));
                    break;
                }
            }
        }
        if misfits.len() == known {
            break;
        }
    }
    Err(failure)
}

/// Where a test breaks the layout of half of the others. That says more than where the search stopped.
fn odd_one_out(examples: &[Example]) -> Option<GaveUp> {
    let (front, back) = examples.split_at(examples.len() / 2);
    [front, back]
        .into_iter()
        .filter(|half| !half.is_empty())
        .find_map(|half| {
            let plan = Plan::of(layouts(&Sample::choose(half, &[])).ok()?.first()?);
            read(&plan, examples).err()
        })
}

/// The positions of the smallest whole examples.
fn smallest(examples: &[Example]) -> Vec<usize> {
    let mut order: Vec<_> = (0..examples.len())
        .filter(|&position| examples[position].is_whole)
        .collect();
    order.sort_by_key(|&position| examples[position].input.len());
    let mut bytes = 0;
    order.retain(|&position| {
        bytes += examples[position].input.len();
        bytes <= COMPARED_BYTES
    });
    order
}

fn read<'a>(plan: &'a Plan, examples: &[Example]) -> Result<Reading<'a>, GaveUp> {
    let is_long = examples
        .iter()
        .any(|example| example.input.len() > TYPED_BYTES);
    read_typed(plan, examples, TYPED_BYTES).or_else(|misfit| {
        if is_long {
            read_typed(plan, examples, usize::MAX)
        } else {
            Err(misfit)
        }
    })
}

fn read_typed<'a>(
    plan: &'a Plan,
    examples: &[Example],
    typed_bytes: usize,
) -> Result<Reading<'a>, GaveUp> {
    let mut typing = Typing::new(plan);
    let at = |example| move |line| GaveUp { example, line };
    for (position, example) in examples.iter().enumerate() {
        walk(plan, &example.start(typed_bytes), &mut typing).map_err(at(position))?;
    }
    let mut facts = Facts::new(plan, typing.types());
    // For each answer, its lines and the rounds of the first loop.
    let mut heights = Vec::new();
    for (position, example) in examples.iter().enumerate() {
        let rounds = facts.observe(example).map_err(at(position))?;
        let answer = example
            .answer
            .filter(|answer| example.is_whole && !answer.is_empty());
        heights.extend(answer.map(|answer| {
            (
                lines(answer).filter(|line| !line.is_empty()).count() as i128,
                rounds,
            )
        }));
    }
    let has_several = heights.iter().any(|&(_, rounds)| rounds > 1);
    let is_answered = has_several && heights.iter().all(|(lines, rounds)| lines == rounds);
    let cases = plan.outer_loop().filter(|&position| {
        let is_long = plan.only_line(position).is_none() && plan.loops[position].body.len() > 1;
        if has_several {
            heights.iter().all(|(lines, rounds)| lines >= rounds)
                && (is_long
                    || plan.only_line(position).is_some()
                        && are_independent(examples, plan.body.len() - 1))
        } else {
            is_long
        }
    });
    Ok(Reading {
        facts,
        cases,
        is_answered: is_answered && cases.is_some(),
    })
}

/// Whether equal lines, after `header` lines, always have equal lines of answer.
fn are_independent(examples: &[Example], header: usize) -> bool {
    let mut answers = HashMap::new();
    let tests = smallest(examples)
        .into_iter()
        .filter_map(|position| Some((examples[position].input, examples[position].answer?)));
    let is_labelled =
        |answer: &[u8]| lines(answer).all(|line| line.contains(&b' ') && !line[0].is_ascii_digit());
    let tests = tests.filter(|(input, answer)| {
        !is_labelled(answer) && lines(answer).count() + header <= lines(input).count()
    });
    tests
        .flat_map(|(input, answer)| lines(input).skip(header).zip(lines(answer)))
        .all(|(line, answer)| *answers.entry(line).or_insert(answer) == answer)
}

/// The plans from the likeliest, each with what a validator made of it.
fn ranked(
    layouts: &[Layout],
    examples: &[Example],
    examiner: Option<&mut Examiner>,
) -> Vec<(Plan, Trial)> {
    let few: Vec<_> = smallest(examples)
        .into_iter()
        .map(|position| examples[position])
        .collect();
    let mut plans: Vec<_> = layouts
        .iter()
        .map(|layout| {
            let plan = Plan::of(layout);
            let (saved, bits) =
                read(&plan, &few).map_or((0.0, f64::MAX), |reading| reading.merit());
            (f64::from(layout.cost) - saved, bits, plan)
        })
        .collect();
    // Values that sit better in one layout count for something, but never for much.
    let fewest = plans.iter().map(|plan| plan.1).fold(f64::MAX, f64::min);
    let score =
        |(cost, bits, _): &(f64, f64, Plan)| cost + ((bits - fewest) / 8.0 + 1.0).log2().min(3.0);
    plans.sort_by(|left, right| score(left).total_cmp(&score(right)));
    let mut plans: Vec<_> = plans
        .into_iter()
        .map(|(.., plan)| (plan, Trial::default()))
        .collect();
    if let Some(examiner) = examiner {
        for (plan, trial) in &mut plans {
            if let Ok(Reading { facts, cases, .. }) = read(plan, &few) {
                *trial = try_layout(examiner, facts, cases);
            }
            if trial.is_convincing() || examiner.questions > MOST_LAYOUT_QUESTIONS {
                break;
            }
        }
        plans.sort_by_key(|(_, trial)| trial.doubt());
    }
    plans
}

impl Reading<'_> {
    /// The bits saved by what a wrong layout would hardly show, then the bits that the values take.
    fn merit(&self) -> (f64, f64) {
        let draft = Draft::new(&self.facts, self.cases, true);
        // Any few lines make a graph on two or three vertices.
        let graph_bits = |rules: &Rules| {
            let vertices = self.facts.fields[rules.vertices?.count].span.most;
            let most = if rules.has(&Claim::Connected) { 6 } else { 1 };
            Some((2 * vertices.saturating_sub(3).min(3)).clamp(0, most) as u8)
        };
        let values = self
            .facts
            .fields
            .iter()
            .zip(&self.facts.plan.fields)
            .filter(|own| own.1.width.is_some());
        let bits = |own: &FieldFacts| {
            let used = own
                .magnitudes
                .iter()
                .filter(|&&count| count > 0)
                .map(|&count| count as f64);
            used.map(|count| count * (own.span.seen as f64 / count).log2() + 2.0)
                .sum::<f64>()
        };
        // A first line of just `1` is the number of cases.
        let has_one_case = self.facts.plan.outer_loop().is_some()
            && matches!(self.facts.plan.body[0], Part::Line(_))
            && self.facts.fields[0].span.ends() == (1, 1);
        let saved = draft.rules.iter().filter_map(graph_bits).max().unwrap_or(0)
            + 8 * u8::from(self.is_answered)
            + 5 * u8::from(has_one_case);
        (saved.into(), values.map(|own| bits(own.0)).sum())
    }
}

fn describe(
    plan: &Plan,
    examples: &[Example],
    whole: Loader,
    examiner: Option<&mut Examiner>,
    trial: Trial,
) -> Result<Inferred, GaveUp> {
    let Reading {
        mut facts, cases, ..
    } = read(plan, examples)?;
    for example in (0..examples.len()).filter(|&position| !examples[position].is_whole) {
        if let Some(input) = whole(example) {
            let observed = facts.observe(&Example::whole(&input));
            observed.map_err(|line| GaveUp { example, line })?;
        }
    }
    let mut questions = 0;
    if let Some(examiner) = examiner {
        facts = settle(examiner, facts, cases, trial);
        questions = examiner.questions;
    }
    let text = Draft::new(&facts, cases, questions > 0).render();
    // The language has limits, such as on the number of values, that a plan may pass.
    let input = Shape::parse(&text).or(Err(GaveUp {
        example: 0,
        line: 1,
    }))?;
    for example in smallest(examples) {
        input
            .validate(examples[example].input)
            .map_err(|invalid| GaveUp {
                example,
                line: invalid.line,
            })?;
    }
    let output = answer::describe(&input, examples);
    Ok(Inferred {
        input,
        output,
        questions,
    })
}
