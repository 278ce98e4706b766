//! The mutants that a problem's tests kill and miss, for people and for programs.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::Serialize;

use super::excerpt::{Keep, excerpt, indented};
use super::style::{BAD, CAUTION, FAINT, GOOD, STRONG, paint};
use super::text::{clip, count, escape, number, wrap};
use crate::author::{Fate, Mutant, MutationPlan, MutationReport, Proof, Tally, WrittenTest};
use crate::files::{Size, Time};
use crate::problem::{Problem, Verdict};
use crate::results::FORMAT;

const INPUT_LINES: usize = 12;
const ANSWER_LINES: usize = 4;
const CHANGED_LINES: usize = 5;

/// JSON leaves out a text that is longer than this.
const LONGEST_TEXT: usize = 1 << 20;

pub(crate) fn text(
    problem: &Problem,
    plan: &MutationPlan,
    report: &MutationReport,
    width: usize,
) -> String {
    let width = width.max(20);
    let solutions = BTreeSet::from_iter(report.mutants.iter().map(|it| &it.solution));
    let title = format!(
        "{}: {} of {}, on {}, seed {}",
        paint(STRONG, escape(problem.id.as_bytes())),
        count(report.mutants.len() as u64, "mutant"),
        count(solutions.len() as u64, "accepted solution"),
        count(problem.tests.len() as u64, "test"),
        plan.seed
    );
    let mut sections = vec![wrap(&title, 0, width), alike(report, width)];
    for mutant in &report.mutants {
        if let Fate::Missed(proof) = &mutant.fate {
            let heading = format!("{}  {}", place(mutant), mutant.operator.in_words());
            sections.push(missed(&heading, change(mutant, width - 2), proof, width));
        }
    }
    for (name, proof) in &report.wrong_solutions {
        let heading = format!(
            "{} is meant to fail, and passes every test",
            escape(name.as_bytes())
        );
        sections.push(match proof {
            Some(proof) => missed(&heading, Vec::new(), proof, width),
            None => wrap(
                &format!("{heading}; no input was found that it fails on"),
                0,
                width,
            ),
        });
    }
    if let Some(description) = report.inferred.as_ref() {
        let heading = if report.is_vouched {
            "inputs were drawn from this inferred description, and checked by the validators"
        } else {
            "inputs were drawn from this inferred description, and nothing says that they are valid"
        };
        let lines = excerpt(heading, description.as_bytes(), Keep::First(40), width);
        sections.push(lines.join("\n") + "\n");
    }
    sections.push(report.written.iter().map(|it| added(it, width)).collect());
    sections.push(summary(plan, report, width));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn place(mutant: &Mutant) -> String {
    format!("{}:{}", escape(mutant.solution.as_bytes()), mutant.line)
}

fn change(mutant: &Mutant, width: usize) -> Vec<String> {
    let sides = [("-", &mutant.before), ("+", &mutant.after)].into_iter();
    let lines = sides.flat_map(|(sign, code)| {
        let shown = code.split('\n').take(CHANGED_LINES);
        shown.map(move |line| format!("{sign} {}", escape(line.replace('\t', "    ").as_bytes())))
    });
    lines.map(|line| clip(&line, width)).collect()
}

fn missed(heading: &str, change: Vec<String>, proof: &Proof, width: usize) -> String {
    let shown =
        |heading: &str, text: &[u8], most| excerpt(heading, text, Keep::First(most), width - 2);
    let heading_of_input = format!("{} on this input", proof.verdict.in_words());
    let mut evidence = [change, shown(&heading_of_input, &proof.input, INPUT_LINES)].concat();
    if let (Verdict::WrongAnswer | Verdict::PresentationError, Some(actual)) =
        (proof.verdict, &proof.actual)
    {
        evidence.extend(shown("the answer", &proof.expected, ANSWER_LINES));
        evidence.extend(shown("its output", actual, ANSWER_LINES));
    }
    if let Some(test) = &proof.new_test {
        evidence.push(paint(
            GOOD,
            format_args!("now killed by {}", escape(test.as_bytes())),
        ));
    }
    wrap(&format!("{}  {heading}", paint(BAD, "missed")), 0, width) + &indented([evidence])
}

/// The mutants in which no difference was found, a line each.
fn alike(report: &MutationReport, width: usize) -> String {
    let mutants = (report.mutants.iter()).filter(|it| matches!(it.fate, Fate::NoDifference));
    let line = |mutant: &Mutant| {
        let code = Vec::from_iter(mutant.after.split_whitespace()).join(" ");
        let text = format!(
            "{}  {}: {}",
            place(mutant),
            mutant.operator.in_words(),
            escape(code.as_bytes())
        );
        format!("  {}\n", paint(FAINT, clip(&text, width - 2)))
    };
    match String::from_iter(mutants.map(line)) {
        lines if lines.is_empty() => lines,
        lines => format!("no difference found:\n{lines}"),
    }
}

fn added(test: &WrittenTest, width: usize) -> String {
    let names = escape(test.names.join(", ").as_bytes());
    let purposes = escape(test.purposes.join("; ").as_bytes());
    let size = Size(test.bytes as u64);
    let line = format!("{}  {names} ({size}): {purposes}", paint(GOOD, "added"));
    wrap(&line, 7, width).trim_start().to_owned()
}

fn summary(plan: &MutationPlan, report: &MutationReport, width: usize) -> String {
    let tally = report.tally();
    let always = [
        (tally.killed, "killed"),
        (tally.missed, "missed"),
        (tally.no_difference, "with no difference found"),
    ];
    let others = [
        (tally.not_compiled, "did not compile"),
        (tally.not_tried, "not tried"),
    ];
    let parts = always
        .into_iter()
        .chain(others.into_iter().filter(|part| part.0 > 0));
    let parts =
        Vec::from_iter(parts.map(|(amount, words)| format!("{} {words}", number(amount as u64))));
    let inputs = count(report.inputs as u64, "valid input");
    let mut lines = vec![
        format!("{}; the search tried {inputs}", parts.join(", ")),
        score(tally),
    ];
    if report.was_interrupted {
        lines.push("stopped: this is what was found so far".into());
    } else if report.ran_out_of_time {
        lines.push(format!(
            "the budget of {} cut the work short; a longer --time goes on from here",
            Time(plan.time)
        ));
    }
    match plan.most_tests {
        Some(_) if report.written.is_empty() => lines.push("no test was added".into()),
        None if tally.missed > 0 && report.is_vouched => {
            lines.push("--write adds tests that kill the missed mutants".into());
        }
        _ => {}
    }
    lines.iter().map(|line| wrap(line, 0, width)).collect()
}

fn score(tally: Tally) -> String {
    let shown = |score: f64| {
        paint(
            if score < 100.0 { CAUTION } else { GOOD },
            format_args!("{score}%"),
        )
    };
    match tally.score().zip(tally.score_after()) {
        None => "no score: no mutant is known to be wrong".into(),
        Some((score, _)) if tally.now_killed == 0 => format!("score {}", shown(score)),
        Some((score, after)) => format!(
            "score {}, and {} with the added tests",
            shown(score),
            shown(after)
        ),
    }
}

#[derive(Serialize)]
pub(crate) struct MutateDocument<'a> {
    format: u32,
    problem: &'a str,
    seed: u64,
    score: Option<f64>,
    score_after: Option<f64>,
    killed: usize,
    missed: usize,
    no_difference: usize,
    not_compiled: usize,
    not_tried: usize,
    inputs: usize,
    inferred_description: Option<&'a str>,
    vouched: bool,
    out_of_time: bool,
    interrupted: bool,
    mutants: Vec<MutantRecord<'a>>,
    wrong_solutions: Vec<WrongSolutionRecord<'a>>,
    written: Vec<WrittenRecord<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct MutantRecord<'a> {
    solution: &'a str,
    line: usize,
    column: usize,
    operator: &'static str,
    before: &'a str,
    after: &'a str,
    status: &'static str,
    #[serde(flatten)]
    failure: FailureRecord<'a>,
}

#[derive(Serialize)]
struct WrongSolutionRecord<'a> {
    solution: &'a str,
    #[serde(flatten)]
    failure: FailureRecord<'a>,
}

#[derive(Default, Serialize)]
struct FailureRecord<'a> {
    verdict: Option<Verdict>,
    test: Option<&'a str>,
    input: Option<Cow<'a, str>>,
    input_bytes: Option<usize>,
    expected: Option<Cow<'a, str>>,
    actual: Option<Cow<'a, str>>,
    shrunk: Option<bool>,
}

#[derive(Serialize)]
struct WrittenRecord<'a> {
    names: &'a [String],
    files: Vec<Cow<'a, str>>,
    bytes: usize,
    purposes: &'a [String],
}

impl<'a> FailureRecord<'a> {
    fn of(proof: &'a Proof) -> Self {
        let text = |bytes: &'a Vec<u8>| {
            (bytes.len() <= LONGEST_TEXT).then(|| String::from_utf8_lossy(bytes))
        };
        Self {
            verdict: Some(proof.verdict),
            test: proof.new_test.as_deref(),
            input: text(&proof.input),
            input_bytes: Some(proof.input.len()),
            expected: text(&proof.expected),
            actual: proof.actual.as_ref().and_then(text),
            shrunk: Some(proof.is_shrunk),
        }
    }
}

impl<'a> MutantRecord<'a> {
    fn of(mutant: &'a Mutant) -> Self {
        let nothing = FailureRecord::default();
        let (status, failure) = match &mutant.fate {
            Fate::Killed { test, verdict } => {
                let (verdict, test) = (Some(*verdict), Some(test.as_str()));
                (
                    "killed",
                    FailureRecord {
                        verdict,
                        test,
                        ..nothing
                    },
                )
            }
            Fate::Missed(proof) => ("missed", FailureRecord::of(proof)),
            Fate::NoDifference => ("no_difference", nothing),
            Fate::NotCompiled => ("not_compiled", nothing),
            Fate::NotTried => ("not_tried", nothing),
        };
        Self {
            solution: &mutant.solution,
            line: mutant.line,
            column: mutant.column,
            operator: mutant.operator.name(),
            before: &mutant.before,
            after: &mutant.after,
            status,
            failure,
        }
    }
}

impl<'a> MutateDocument<'a> {
    pub fn new(problem: &'a Problem, plan: &MutationPlan, report: &'a MutationReport) -> Self {
        let tally = report.tally();
        let wrong = |(solution, proof): &'a (String, Option<Proof>)| WrongSolutionRecord {
            solution,
            failure: proof.as_ref().map(FailureRecord::of).unwrap_or_default(),
        };
        let written = |test: &'a WrittenTest| WrittenRecord {
            names: &test.names,
            files: test.files.iter().map(|it| it.to_string_lossy()).collect(),
            bytes: test.bytes,
            purposes: &test.purposes,
        };
        Self {
            format: FORMAT,
            problem: &problem.id,
            seed: plan.seed,
            score: tally.score(),
            score_after: tally.score_after(),
            killed: tally.killed,
            missed: tally.missed,
            no_difference: tally.no_difference,
            not_compiled: tally.not_compiled,
            not_tried: tally.not_tried,
            inputs: report.inputs,
            inferred_description: report.inferred.as_deref(),
            vouched: report.is_vouched,
            out_of_time: report.ran_out_of_time,
            interrupted: report.was_interrupted,
            mutants: report.mutants.iter().map(MutantRecord::of).collect(),
            wrong_solutions: report.wrong_solutions.iter().map(wrong).collect(),
            written: report.written.iter().map(written).collect(),
            warnings: &report.warnings,
        }
    }
}
