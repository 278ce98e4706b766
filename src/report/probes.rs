//! What `verify` says of the wrong outputs that it tried on a checker.

use super::findings::Remark;
use crate::author::{Probe, ProbeResult, Probed};
use crate::judge::Severity;
use crate::problem::Rules;

pub(super) fn remarks(rules: &Rules, probed: &Probed) -> Vec<Remark> {
    let names = Vec::from_iter(rules.checkers().iter().map(|it| it.name.as_str()));
    let checker = format!("the checker {}", names.join(" with "));
    let mut remarks = Vec::new();

    let let_through = Vec::from_iter(probed.results.iter().filter(|it| it.is_let_through()));
    let outputs = Vec::from_iter(let_through.iter().map(|it| on(it.probe, &it.accepted[0])));
    let (severity, advice) = match let_through[..] {
        _ if probed.ignores_length => (
            Severity::Fault,
            "it must reject an output that is too short or too long",
        ),
        // Only a solution that has printed a right answer gains by this.
        [only] if only.probe == Probe::Padded => {
            (Severity::Note, "have it check that nothing follows")
        }
        _ => (Severity::Warning, "mend it, unless such an output is right"),
    };
    if !outputs.is_empty() {
        let text = format!("{checker} accepts {}; {advice}", outputs.join(", "));
        remarks.push(Remark::new(severity, text));
    }

    let failure = |it: &ProbeResult| Some(on(it.probe, it.failed.as_ref()?));
    let failures = Vec::from_iter(probed.results.iter().filter_map(failure));
    if !failures.is_empty() {
        let text = format!(
            "{checker} fails on {}; a submission that prints one gets JE, so have the checker reject what it cannot read",
            failures.join(", ")
        );
        remarks.push(Remark::new(Severity::Warning, text));
    }

    let without_newline = (probed.results.iter()).find(|it| it.probe == Probe::WithoutLastNewline);
    if let Some(test) = without_newline.and_then(|it| it.rejected.first()) {
        let output = on(Probe::WithoutLastNewline, test);
        let text = format!("{checker} rejects {output}; many right solutions print none");
        remarks.push(Remark::new(Severity::Warning, text));
    }
    remarks
}

fn on(probe: Probe, test: &str) -> String {
    let output = match probe {
        Probe::Empty => "an empty output",
        Probe::WithoutLastLine => "an output cut before its last line",
        Probe::WithoutLastToken => "an output cut before its last token",
        Probe::Padded => "an output padded with an extra line",
        Probe::Text => "unrelated text",
        Probe::OtherValues => "unrelated values in the right layout",
        Probe::OtherTest => "another test's output",
        Probe::WithoutLastNewline => "a right output without its last newline",
    };
    format!("{output} (test {test})")
}
