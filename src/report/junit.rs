//! Results as JUnit XML, in the form that GitLab and Jenkins both read.
//!
//! A submission is a suite and each test a case. In the results of `verify` a solution is often
//! meant to fail, so there a problem is a suite and each solution a case.

use std::collections::BTreeSet;
use std::collections::HashMap;
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::marks::remark;
use super::outcome::{in_words, label, line, report};
use super::text::escape_lines;
use crate::problem::Verdict;
use crate::results::{Document, ProblemRecord, SubmissionRecord, TestRecord};

struct Suite {
    name: String,
    cases: Vec<Case>,
    /// Of lateness or an adjustment.
    remark: Option<String>,
}

struct Case {
    name: String,
    seconds: f64,
    state: State,
    kind: String,
    message: String,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Passed,
    Failure,
    Error,
    Skipped,
}

impl State {
    fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Passed,
            Verdict::Skipped => Self::Skipped,
            Verdict::JudgeError => Self::Error,
            _ => Self::Failure,
        }
    }
}

pub(crate) fn render(document: &Document) -> Vec<u8> {
    let mut suites: Vec<_> = if document.problems.is_empty() {
        document.submissions.iter().map(submission).collect()
    } else {
        (document.problems.iter())
            .map(|problem| verified(problem, document))
            .collect()
    };
    // GitLab shows only one of two cases of the same name, as those of `a.b` and `a_b` would be.
    let mut uses: HashMap<String, u32> = HashMap::new();
    for suite in &mut suites {
        let count = uses.entry(suite.name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            suite.name += &format!("~{count}");
        }
    }
    let mut xml = Vec::new();
    write(&suites, &mut Writer::new_with_indent(&mut xml, ' ', 2)).expect("memory can be written");
    xml.push(b'\n');
    xml
}

fn submission(record: &SubmissionRecord) -> Suite {
    let cases = match record.not_run {
        None => record.tests.iter().map(test).collect(),
        Some(_) => vec![Case {
            name: "submission".into(),
            seconds: 0.0,
            state: if record.has_judge_error() {
                State::Error
            } else {
                State::Failure
            },
            kind: label(record),
            message: in_words(record),
            text: evidence(record),
        }],
    };
    // Jenkins takes what precedes the last dot for a package, and lists the rest under it.
    let name = format!("{}.{}", record.problem, record.owner().replace('.', "_"));
    Suite {
        name,
        cases,
        remark: remark(record),
    }
}

fn test(test: &TestRecord) -> Case {
    let words = test.verdict.in_words();
    Case {
        name: test.name.clone(),
        seconds: test.cpu_ms / 1000.0,
        state: State::of(test.verdict),
        kind: test.verdict.to_string(),
        message: (test.summary.as_ref())
            .map_or(words.into(), |summary| format!("{words}: {summary}")),
        text: if test.verdict.is_failure() {
            report(test)
        } else {
            String::new()
        },
    }
}

fn evidence(record: &SubmissionRecord) -> String {
    match record.first_failure() {
        Some(test) => format!("{}  {}\n\n{}", test.verdict, line(&test.name), report(test)),
        None => escape_lines(record.message.as_deref().unwrap_or_default()),
    }
}

fn verified(problem: &ProblemRecord, document: &Document) -> Suite {
    let records =
        || (document.submissions.iter()).filter(|record| record.problem == problem.problem);
    let case = |name: &str, faults: &[String], evidence: String| Case {
        name: name.to_owned(),
        seconds: 0.0,
        state: if faults.is_empty() {
            State::Passed
        } else {
            State::Failure
        },
        kind: "fault".into(),
        message: faults
            .first()
            .and_then(|fault| fault.lines().next())
            .unwrap_or_default()
            .into(),
        text: format!("{}\n\n{evidence}", escape_lines(&faults.join("\n")))
            .trim()
            .into(),
    };
    let of_solutions: BTreeSet<&String> = records().flat_map(|record| &record.faults).collect();
    let others: Vec<String> = (problem
        .faults
        .iter()
        .filter(|fault| !of_solutions.contains(fault))
        .cloned())
    .collect();
    let solution = |record: &SubmissionRecord| {
        let mut case = case(&record.name, &record.faults, evidence(record));
        case.seconds = record.tests.iter().map(|test| test.cpu_ms).sum::<f64>() / 1000.0;
        if record.has_judge_error() {
            case.state = State::Error;
        } else if record.verdict == Verdict::Skipped {
            (case.state, case.message) = (State::Skipped, in_words(record));
        }
        case
    };
    Suite {
        name: problem.problem.clone(),
        remark: None,
        cases: [case("test data", &others, String::new())]
            .into_iter()
            .chain(records().map(solution))
            .collect(),
    }
}

fn totals<'a>(
    name: &str,
    cases: impl Iterator<Item = &'a Case> + Clone,
) -> [(&'static str, String); 6] {
    let count = |state: State| {
        cases
            .clone()
            .filter(|case| case.state == state)
            .count()
            .to_string()
    };
    [
        ("name", line(name).into_owned()),
        ("tests", cases.clone().count().to_string()),
        ("failures", count(State::Failure)),
        ("errors", count(State::Error)),
        ("skipped", count(State::Skipped)),
        (
            "time",
            format!(
                "{:.3}",
                cases.clone().fold(0.0, |sum, case| sum + case.seconds)
            ),
        ),
    ]
}

fn write(suites: &[Suite], writer: &mut Writer<&mut Vec<u8>>) -> io::Result<()> {
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = totals("grader", suites.iter().flat_map(|suite| &suite.cases));
    // The schema that Jenkins checks has no `skipped` at the top.
    let all = all.iter().filter(|(name, _)| *name != "skipped");
    let top = (writer.create_element("testsuites"))
        .with_attributes(all.map(|(name, value)| (*name, value.as_str())));
    top.write_inner_content(|writer| {
        for suite in suites {
            let own = totals(&suite.name, suite.cases.iter());
            (writer.create_element("testsuite"))
                .with_attributes(own.iter().map(|(name, value)| (*name, value.as_str())))
                .write_inner_content(|writer| {
                    (suite.cases.iter())
                        .try_for_each(|case| write_case(case, &own[0].1, writer))?;
                    if let Some(remark) = &suite.remark {
                        writer
                            .create_element("system-out")
                            .write_text_content(BytesText::new(remark))?;
                    }
                    Ok(())
                })?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_case(case: &Case, class: &str, writer: &mut Writer<&mut Vec<u8>>) -> io::Result<()> {
    let element = writer.create_element("testcase").with_attributes([
        ("classname", class),
        ("name", &line(&case.name)),
        ("time", &format!("{:.3}", case.seconds)),
    ]);
    let tag = match case.state {
        State::Passed => return element.write_empty().map(drop),
        State::Failure => "failure",
        State::Error => "error",
        State::Skipped => "skipped",
    };
    element.write_inner_content(|writer| {
        let inner = (writer.create_element(tag)).with_attribute(("message", &*line(&case.message)));
        match case.state {
            State::Skipped => inner.write_empty(),
            _ => (inner.with_attribute(("type", case.kind.as_str())))
                .write_text_content(BytesText::new(&case.text)),
        }
        .map(drop)
    })?;
    Ok(())
}
