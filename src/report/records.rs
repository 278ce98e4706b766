//! Turns a judgement into its part of the JSON document.

use std::time::Duration;

use anstream::adapter::strip_str;

use super::failure::{self, Scene};
use crate::files::KIB;
use crate::judge::{Cause, Credit, GroupScore, Judgement, NotRun, TestResult};
use crate::results::{
    CreditRecord, GroupRecord, Marking, MismatchRecord, Obstacle, Origin, SubmissionRecord,
    TestRecord,
};

/// The width of stored reports, which must not depend on the terminal of the day.
pub(super) const WIDTH: usize = 100;

pub(crate) fn record(judgement: &Judgement) -> SubmissionRecord {
    let group = |group: &GroupScore| GroupRecord {
        name: group.name.clone(),
        verdict: group.verdict,
        score: rounded(group.score),
        max_score: group.max_score.map(rounded),
    };
    let scene = Scene::of(judgement, WIDTH);
    SubmissionRecord {
        problem: judgement.problem.clone(),
        name: judgement.name.clone(),
        author: judgement.author.clone(),
        language: judgement.language.clone(),
        verdict: judgement.verdict(),
        score: rounded(judgement.score),
        max_score: judgement.max_score.map(rounded),
        sandbox: judgement.sandbox,
        worker: None,
        passed_over: Vec::new(),
        limits: judgement.limits.into(),
        not_run: judgement.not_run.as_ref().map(|not_run| match not_run {
            NotRun::Refused(_) => Obstacle::CompileError,
            NotRun::Unusable(_) => Obstacle::Unusable,
            NotRun::MissingTool(_) => Obstacle::MissingTool,
            NotRun::Judge(_) => Obstacle::JudgeError,
        }),
        message: judgement.message(),
        groups: judgement.groups.iter().map(group).collect(),
        tests: judgement
            .tests
            .iter()
            .map(|test| test_record(test, scene))
            .collect(),
        faults: Vec::new(),
        fingerprint: None,
        origin: Origin::default(),
        marking: Marking::default(),
    }
}

pub(crate) fn test_record(test: &TestResult, scene: Scene) -> TestRecord {
    let cause = test.detail.as_ref().map(|detail| &detail.cause);
    let detail = test.detail.as_deref();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    // The report stays short, since standard error has a field of its own.
    let brief = || TestResult {
        stderr: None,
        ..test.clone()
    };
    let plain = |text: String| strip_str(&text).to_string();
    TestRecord {
        name: test.name.clone(),
        verdict: test.verdict,
        cpu_ms: milliseconds(test.usage.cpu),
        wall_ms: milliseconds(test.usage.wall),
        memory_kib: test.usage.memory / KIB,
        public: test.is_public,
        mismatch: match cause {
            Some(Cause::Mismatch(mismatch)) => Some(MismatchRecord {
                case: (test.detail.as_ref()).and_then(|detail| Some(detail.case.as_ref()?.into())),
                ..MismatchRecord::from(&**mismatch)
            }),
            _ => None,
        },
        case: (detail.filter(|it| !matches!(it.cause, Cause::Mismatch(_))))
            .and_then(|detail| Some(detail.case.as_ref()?.into())),
        stderr: (test.stderr.clone().or(detail.map(|it| text(&it.stderr))))
            .filter(|it| !it.is_empty()),
        output: test.unchecked_output.as_deref().map(text),
        cause: cause.map(|cause| failure::cause_name(cause).to_owned()),
        summary: failure::summary(test).map(plain),
        report: cause.map(|_| plain(failure::render(&brief(), scene))),
        message: test.message.clone(),
        credit: match test.credit {
            Credit::Full => None,
            Credit::Fraction(fraction) => Some(CreditRecord::Fraction(fraction)),
            Credit::Points(points) => Some(CreditRecord::Points(points)),
        },
        fingerprint: None,
    }
}

pub(super) fn milliseconds(time: Duration) -> f64 {
    (time.as_micros() / 10) as f64 / 100.0
}

/// A sum of fractions such as 100/7 must still come to 100.
fn rounded(score: f64) -> f64 {
    if score.abs() < 1e9 {
        (score * 1e6).round() / 1e6
    } else {
        score
    }
}
