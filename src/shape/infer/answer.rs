//! Describes one case's answer, as far as finding its lines needs.

use std::collections::BTreeMap;

use super::sample::Example;
use super::words::quoted;
use crate::shape::Shape;
use crate::shape::expr::Expr;
use crate::shape::model::Kind;
use crate::shape::read::lines;

/// Candidates are tried on the smallest tests, up to this many bytes of them.
const MOST_BYTES: usize = 300_000;
const MOST_TRIED_BYTES: usize = 30_000_000;

/// A line that is not blank. Alphabets and bounds go unchecked in an answer.
fn line(name: &str) -> String {
    format!("{name} = word(\"!-~\", 1, 1e9), {name}_rest = text(0, 1e9)")
}

/// `None` where each case has one line, which needs no description, or where nothing fits.
pub(super) fn describe(input: &Shape, examples: &[Example]) -> Option<Shape> {
    let mut tests: Vec<_> = examples
        .iter()
        .filter(|example| example.is_whole)
        .filter_map(|example| Some((example.input, example.answer?)))
        .collect();
    tests.sort_by_key(|(input, answer)| input.len() + answer.len());
    let mut bytes = 0;
    tests.retain(|(input, answer)| {
        let is_first = bytes == 0;
        bytes += input.len() + answer.len();
        is_first || bytes <= MOST_BYTES
    });
    let mut tried = 0;
    let fits = |(position, text): (usize, String)| {
        let shape = Shape::parse_output(&text, Some(input)).ok()?;
        let splits = |(own, answer): &(&[u8], &[u8])| {
            tried += own.len() + answer.len();
            tried < MOST_TRIED_BYTES && input.splits(own, &shape, answer)
        };
        tests.iter().all(splits).then_some((position, shape))
    };
    let candidates = if input.has_cases() {
        candidates(input, &tests)
    } else {
        Vec::new()
    };
    let (position, shape) = candidates.into_iter().enumerate().find_map(fits)?;
    (position > 0).then_some(shape)
}

/// From the simplest.
fn candidates(input: &Shape, tests: &[(&[u8], &[u8])]) -> Vec<String> {
    let rows = |count: &str| format!("repeat {count} {{ {} }}", line("item"));
    let variables = input.case_scope.iter().map(|&slot| &input.variables[slot]);
    let counts = variables.filter(|own| {
        own.length.is_none() && matches!(own.kind, Kind::Number { places } if places.most == 0)
    });
    let counts: Vec<_> = counts
        .map(|own| own.name.clone())
        .skip(usize::from(
            input
                .case_count()
                .is_some_and(|slot| input.case_scope.contains(&slot)),
        ))
        .take(6)
        .collect();
    let mut bodies = vec![line("more"), "more = text(0, 1e9)".to_owned()];
    bodies.extend(counts.iter().map(|count| rows(count)));
    bodies.push(format!(
        "lines = int(-1, 1e9), lines_rest = text(0, 1e9)\n{}",
        rows("max(lines, 0)")
    ));
    bodies.extend(kinds_of_query(input).iter().map(|count| rows(count)));
    bodies.extend(["2", "3", "4"].map(rows));
    bodies.push("lines = int(-1, 1e9)\nif lines > 0 { item = text(0, 1e9) }".to_owned());
    bodies.push("lines = int(-1, 1e9)\nif lines >= 0 { item = text(0, 1e9) }".to_owned());
    bodies.extend(counts.iter().map(|count| rows(&format!("{count} - 1"))));
    let head = line("first");
    let mut texts = bodies.clone();
    texts.extend(bodies.iter().map(|body| format!("{head}\n{body}")));
    for (word, relation) in verdicts(tests)
        .iter()
        .flat_map(|word| [(word, "=="), (word, "!=")])
    {
        texts.extend(bodies.iter().map(|body| {
            format!(
                "{head}\nif first {relation} {} {{\n    {}\n}}",
                quoted(word),
                body.replace('\n', "\n    ")
            )
        }));
    }
    for word in verdicts(tests) {
        let others = counts
            .iter()
            .flat_map(|count| [1, 2].map(|fewer| rows(&format!("{count} - {fewer}"))));
        texts.extend(
            others.map(|body| format!("{head}\nif first != {} {{ {body} }}", quoted(&word))),
        );
    }
    let has_blank = tests
        .iter()
        .any(|test| lines(test.1.trim_ascii_end()).any(<[u8]>::is_empty));
    let endings = if has_blank {
        &["\n", "\nblank?\n"][..]
    } else {
        &["\n"]
    };
    texts
        .iter()
        .flat_map(|text| endings.iter().map(move |ending| format!("{text}{ending}")))
        .collect()
}

/// Expressions that count a case's queries of one kind, or of two.
fn kinds_of_query(input: &Shape) -> Vec<String> {
    let slots = input.case_blocks.iter().flat_map(|block| block.1.clone());
    let mut counts = Vec::new();
    for own in slots
        .map(|slot| &input.variables[slot])
        .filter(|own| own.length.is_none())
    {
        let kinds: Vec<_> = match (&own.kind, &own.low.expr, &own.high.expr) {
            (Kind::Choice(words), ..) if !own.name.is_empty() => {
                words.iter().map(|word| quoted(word)).collect()
            }
            (Kind::Number { .. }, &Expr::Constant(low @ 0..), &Expr::Constant(high @ ..5)) => {
                (low..=high).map(|kind| kind.to_string()).collect()
            }
            _ => continue,
        };
        let single: Vec<_> = kinds
            .iter()
            .take(6)
            .map(|kind| format!("count({}, {kind})", own.name))
            .collect();
        for (position, first) in single.iter().enumerate() {
            counts.push(first.clone());
            counts.extend(
                single[..position]
                    .iter()
                    .map(|second| format!("{second} + {first}")),
            );
        }
    }
    counts.sort_by_key(|count| count.contains(" + "));
    counts.truncate(40);
    counts
}

/// The commonest lines of one word, such as `NO` or `-1`.
fn verdicts(tests: &[(&[u8], &[u8])]) -> Vec<String> {
    let mut counts = BTreeMap::new();
    let is_verdict = |line: &&[u8]| {
        matches!(*line, b"-1" | b"0")
            || (1..=20).contains(&line.len()) && line.iter().all(u8::is_ascii_alphabetic)
    };
    for line in tests
        .iter()
        .flat_map(|test| lines(test.1))
        .filter(is_verdict)
    {
        *counts.entry(line).or_insert(0) -= 1;
    }
    let mut words: Vec<_> = counts.into_iter().collect();
    words.sort_by_key(|word| word.1);
    words
        .iter()
        .take(3)
        .map(|word| String::from_utf8_lossy(word.0).into_owned())
        .collect()
}
