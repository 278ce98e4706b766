//! The solutions, and what their tags ask of them.

use super::programs::source_of;
use super::xml::Element;
use crate::package::reading::{Reading, file_name};
use crate::problem::{Expectation, LoadError, Solution, Verdict};
use crate::program::Reach;

/// `tests` has each test's element.
pub(super) fn add(
    reading: &mut Reading<'_>,
    top: Element<'_>,
    tests: &[Option<Element<'_>>],
    is_scored: bool,
) -> Result<(), LoadError> {
    let mut main = None;
    for owner in top.all("assets/solutions/solution") {
        let element = owner.needed("source")?;
        let tag = owner.get("tag").unwrap_or_default();
        let Ok(mut source) = source_of(reading, element) else {
            let name = element.get("path").unwrap_or_default();
            reading.skip(name.as_ref(), "it is not in the package");
            continue;
        };
        let Some(expectations) = expectations(owner, tag, tests, is_scored) else {
            reading.skip(&source.path, format!("its tag is `{tag}`"));
            continue;
        };
        source.reach = Reach::Alone;
        let name = file_name(&source.path);
        if tag == "main" {
            main = Some(name.clone());
        }
        if reading.takes_solution(&source) {
            reading.authoring.solutions.push(Solution {
                name,
                source,
                expectations,
            });
        }
    }
    reading.choose_reference(|solution| main.as_ref() == Some(&solution.name));
    Ok(())
}

fn expectations(
    owner: Element<'_>,
    tag: &str,
    tests: &[Option<Element<'_>>],
    is_scored: bool,
) -> Option<Vec<Expectation>> {
    let group_of = |index: usize| tests[index].and_then(|test| test.get("group"));
    let on_tests = |tests: Vec<usize>, verdicts: &[Verdict]| {
        let may_pass = verdicts.contains(&Verdict::Accepted);
        (!tests.is_empty()).then(|| Expectation::Tests {
            tests: Some(tests),
            permitted: if may_pass {
                verdicts.into()
            } else {
                [&[Verdict::Accepted][..], &Verdict::REJECTIONS].concat()
            },
            required: if may_pass { &[] } else { verdicts }.into(),
        })
    };
    let mut all = Vec::new();
    let mut rest = Vec::from_iter(0..tests.len());
    for extra in owner.all("extra-tags/extra-tag") {
        if let Some(group) = extra.get("group") {
            let own = rest.extract_if(.., |index| group_of(*index) == Some(group));
            let own = own.collect();
            all.extend((extra.get("tag").and_then(verdicts)).and_then(|it| on_tests(own, it)));
        }
    }
    let verdicts = verdicts(tag)?;
    let own = match tag {
        // With partial points, a solution may be accepted on every test and still be wrong.
        "rejected" if is_scored => Some(Expectation::NotFullScore),
        // A group's own tag may allow what this one forbids.
        "accepted" | "time-limit-exceeded-or-accepted" if rest.len() < tests.len() => {
            on_tests(rest, verdicts)
        }
        "main" => Some(Expectation::Verdict(verdicts.into())),
        _ if rest.len() < tests.len() => on_tests(Vec::from_iter(0..tests.len()), verdicts),
        _ => Some(Expectation::Verdict(verdicts.into())),
    };
    Some(own.into_iter().chain(all).collect())
}

fn verdicts(tag: &str) -> Option<&'static [Verdict]> {
    use Verdict::*;
    Some(match tag {
        "main" | "accepted" => &[Accepted],
        "rejected" => &Verdict::REJECTIONS,
        // Codeforces shows both as a wrong answer.
        "wrong-answer" | "presentation-error" => &[WrongAnswer, PresentationError],
        "time-limit-exceeded" => &[TimeLimitExceeded],
        "memory-limit-exceeded" => &[MemoryLimitExceeded],
        "runtime-error" => &[RuntimeError],
        "time-limit-exceeded-or-accepted" => &[Accepted, TimeLimitExceeded],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[TimeLimitExceeded, MemoryLimitExceeded],
        _ => return None,
    })
}
