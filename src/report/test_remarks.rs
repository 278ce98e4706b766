//! What `verify` says of a problem's groups, its answers, and its tests of validation.

use super::findings::Remark;
use super::inputs::invalid;
use super::text::{count, number};
use crate::author::{
    Bound, Dominance, Example, Flaw, GroupAudit, ToleranceAudit, ValidationResult,
};
use crate::judge::Severity;
use crate::problem::Verdict;

const MOST_NAMED: usize = 3;

fn warning(text: String) -> Remark {
    Remark::new(Severity::Warning, text)
}

/// "a", "a and b", "a, b, c and 2 more".
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    let names = Vec::from_iter(names.iter().map(AsRef::as_ref));
    match &names[..] {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [first @ .., last] if first.len() <= MOST_NAMED => {
            format!("{} and {last}", first.join(", "))
        }
        _ => {
            let rest = number((names.len() - MOST_NAMED) as u64);
            format!("{} and {rest} more", names[..MOST_NAMED].join(", "))
        }
    }
}

/// `tests` is such as "no test".
pub(super) fn unreached(tests: &str, bounds: &[Bound]) -> Option<Remark> {
    let in_words = |bound: &Bound| {
        let end = if bound.is_upper { "upper" } else { "lower" };
        format!("the {end} bound {} = {}", bound.variable, bound.value)
    };
    let bounds = Vec::from_iter(bounds.iter().map(in_words)).join(", nor ");
    (!bounds.is_empty()).then(|| warning(format!("{tests} reaches {bounds}")))
}

pub(super) fn of_groups(groups: &[GroupAudit], is_own_layout: bool) -> Vec<Remark> {
    // Many packages keep their groups apart on purpose, since sharing a test means copying it.
    let (severity, advice) = if is_own_layout {
        (
            Severity::Warning,
            "add them to its `tests`, or their group to its `requires`",
        )
    } else {
        (Severity::Note, "add or link such tests there")
    };
    let missing = |audit: &GroupAudit| {
        let (smaller, tests): (Vec<_>, Vec<_>) = audit.missing.iter().cloned().unzip();
        let tests = tests.concat();
        let (fit, them) = match tests.len() {
            0 => return None,
            1 => ("fits", "is"),
            _ => ("fit", "are"),
        };
        Some(Remark::new(
            severity,
            format!(
                "{} {fit} the larger group {} but {them} missing from it, so a solution can pass it and fail {}; {advice}",
                listed(&tests),
                audit.group,
                listed(&smaller),
            ),
        ))
    };
    let bounds =
        |it: &GroupAudit| unreached(&format!("no test of the group {}", it.group), &it.unreached);
    let both = groups.iter().flat_map(|it| [bounds(it), missing(it)]);
    both.flatten().collect()
}

pub(super) fn of_dominance(dominance: &Dominance, hides_secrets: bool) -> Vec<Remark> {
    let line = dominance.line.iter().map(|(line, share)| {
        let line = if hides_secrets { "the same".into() } else { format!("`{line}`") };
        let percent = (share * 100.0 + 1e-6).floor();
        warning(format!(
            "one answer dominates: {percent}% of the answers are {line}; add tests with other answers"
        ))
    });
    let groups = dominance.constant_groups.iter().map(|group| {
        warning(format!(
            "every test of the group {group} has the same answer, so printing it passes the group"
        ))
    });
    line.chain(groups).collect()
}

pub(super) fn of_tolerance(audit: &ToleranceAudit, hides_secrets: bool) -> Vec<Remark> {
    let quoted = |Example { test, number }: &Example| {
        let number = if hides_secrets { "one" } else { number };
        format!("{number} in {test}")
    };
    let near = audit.near.iter().map(|(solution, test, share)| {
        warning(format!(
            "{solution} uses {:.0}% of the tolerance on {test}; another right solution may be rejected, so widen it or make the answers more exact",
            share * 100.0
        ))
    });
    let answers = &audit.answers;
    let short = answers.too_short.iter().map(|example| {
        warning(format!(
            "the answers have too few digits for the tolerance, such as {}; unless they are exact, an exact output is rejected, so print more",
            quoted(example)
        ))
    });
    let integers = match &answers.loose_integer {
        Some(example) => Some(warning(format!(
            "the tolerance covers integers, such as {}, so an output that is off by one is accepted; use an absolute tolerance below 1, or a checker",
            quoted(example)
        ))),
        None => answers.are_all_integers.then(|| {
            let text = "the tolerance covers only integers, since the answers hold no other numbers; remove it, unless 3.0 may stand for 3";
            Remark::new(Severity::Note, text)
        }),
    };
    near.chain(short).chain(integers).collect()
}

pub(super) fn of_validation_tests(
    results: &[ValidationResult],
    hides_secrets: bool,
    width: usize,
) -> Vec<Remark> {
    let remark = |result: &ValidationResult| {
        let file = result.file.display();
        let text = match result.flaw.as_ref()? {
            Flaw::Lacks(ending) => {
                format!("{file} has no .{ending} file beside it; add one, or remove it")
            }
            Flaw::InputAccepted => {
                format!("{file} should be invalid, but neither a format nor a validator refuses it")
            }
            Flaw::InputRefused(objection) => {
                let input = result.file.with_extension("in");
                if !hides_secrets {
                    return Some(invalid(&input.to_string_lossy(), objection, width));
                }
                format!("{} is not valid", input.display())
            }
            Flaw::Judged(verdict, said) => {
                let said = said.as_ref().filter(|_| !hides_secrets);
                let said = said.map_or(String::new(), |it| format!(": {}", it.trim()));
                match verdict {
                    Verdict::Accepted => {
                        format!("{file} should be rejected, but is accepted{said}")
                    }
                    Verdict::JudgeError => format!("{file} makes the checker fail{said}"),
                    _ => format!("{file} should be accepted, but gets {verdict}{said}"),
                }
            }
            Flaw::ValidatorMissing => {
                return Some(warning(format!(
                    "{file} is refused by no validator that can run here"
                )));
            }
            Flaw::NoSingleOutput => {
                let reason = "one output alone gets no verdict in this problem";
                return Some(warning(format!("{file} is skipped: {reason}")));
            }
        };
        Some(Remark::new(Severity::Fault, text))
    };
    let mut remarks = Vec::from_iter(results.iter().filter_map(remark));
    if remarks.is_empty() && !results.is_empty() {
        let tests = count(results.len() as u64, "test");
        let text = format!("the validators and the output check pass {tests} of their own");
        remarks.push(Remark::new(Severity::Note, text));
    }
    remarks
}
