//! Other judges' comparisons. Each rewrites both texts, so that one of our modes can compare them.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::Mode;
use super::source::is_space;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Rewrite {
    /// Each line has the same tokens. Blank lines count, except at the end.
    TokensByLine,
    /// The same, but no blank line counts.
    TokensByFilledLine,
    /// The same, in any order of the lines.
    SortedLines,
    SortedTokens,
    /// Each sign but whitespace occurs equally often, in either letter case.
    Letters,
    /// Only whitespace at the end of a line is free.
    TrimmedLines,
    /// The same, and empty lines.
    TrimmedFilledLines,
    /// Only line endings are free, and whether the last line has one.
    WholeLines,
    /// The output is the answer byte for byte, once that ends each line with a line feed.
    AnswerAlone,
}

use Rewrite::*;

impl Rewrite {
    pub fn name(self) -> &'static str {
        match self {
            TokensByLine => "tokens by line",
            TokensByFilledLine => "tokens by filled line",
            SortedLines => "sorted lines",
            SortedTokens => "sorted tokens",
            Letters => "counts of letters",
            TrimmedLines => "trimmed lines",
            TrimmedFilledLines => "trimmed filled lines",
            WholeLines => "whole lines",
            AnswerAlone => "identical",
        }
    }

    pub fn keeps_order(self) -> bool {
        !matches!(self, SortedLines | SortedTokens | Letters)
    }

    /// The mode that compares the results. Where that is `Lines`, it may be tried on the texts first.
    pub(super) fn mode(self) -> Mode {
        match self {
            TrimmedLines | TrimmedFilledLines | WholeLines | AnswerAlone => Mode::Exact,
            _ => Mode::Lines,
        }
    }

    /// The answer's lines end in line feeds alone.
    pub(super) fn apply(self, mut answer: Vec<u8>, output: Vec<u8>) -> [Vec<u8>; 2] {
        if answer.last().is_some_and(|last| *last != b'\n') {
            answer.push(b'\n');
        }
        if self == AnswerAlone {
            return [answer, output];
        }
        // One piece more than the answer has bytes is too many, so no more need be sorted.
        let most = answer.len() + 1;
        [answer, output].map(|text| self.text(&text, most))
    }

    fn text(self, text: &[u8], most: usize) -> Vec<u8> {
        let lines = text.split(|byte| *byte == b'\n');
        let pieces = text.split(|byte| b"\r\n".contains(byte));
        let filled = pieces.clone().filter(|line| tokens(line).next().is_some());
        match self {
            TokensByLine => joined(lines.map(spaced)),
            TokensByFilledLine => joined(filled.map(spaced)),
            SortedLines => sorted(filled.take(most).map(spaced)),
            SortedTokens => sorted(tokens(text).take(most)),
            Letters => letters(text),
            TrimmedLines => {
                let mut trimmed = joined(pieces.map(<[u8]>::trim_ascii_end));
                trimmed.pop();
                trimmed
            }
            TrimmedFilledLines => {
                joined((pieces.filter(|it| !it.is_empty())).map(<[u8]>::trim_ascii_end))
            }
            WholeLines | AnswerAlone => {
                joined(text.split_inclusive(|byte| *byte == b'\n').map(|line| {
                    let last = line.iter().rposition(|byte| !b"\r\n".contains(byte));
                    &line[..last.map_or(0, |at| at + 1)]
                }))
            }
        }
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    (text.split(|byte| is_space(*byte))).filter(|token| !token.is_empty())
}

fn spaced(line: &[u8]) -> Vec<u8> {
    let mut spaced = Vec::with_capacity(line.len() + 1);
    for token in tokens(line) {
        spaced.extend_from_slice(token);
        spaced.push(b' ');
    }
    spaced.pop();
    spaced
}

fn joined(lines: impl Iterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    lines.fold(Vec::new(), |mut text, line| {
        text.extend_from_slice(line.as_ref());
        text.push(b'\n');
        text
    })
}

fn sorted(lines: impl Iterator<Item = impl AsRef<[u8]> + Ord>) -> Vec<u8> {
    let mut lines = Vec::from_iter(lines);
    lines.sort_unstable();
    joined(lines.into_iter())
}

/// A line such as `a:3` for each sign that occurs.
fn letters(text: &[u8]) -> Vec<u8> {
    let mut counts = [0_usize; 256];
    for byte in tokens(text).flatten() {
        counts[usize::from(byte.to_ascii_lowercase())] += 1;
    }
    let mut lines = String::new();
    for (sign, count) in (0..=u8::MAX).zip(counts).filter(|it| it.1 > 0) {
        let _ = writeln!(lines, "{}:{count}", sign.escape_ascii());
    }
    lines.into_bytes()
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::compare::{Comparison, compare};

    fn accepts(rewrite: Rewrite, answer: &str, output: &str) -> bool {
        let comparison = Comparison {
            mode: Mode::Rewritten(rewrite),
            ..Comparison::default()
        };
        let found = compare(
            &mut Cursor::new(answer),
            &mut Cursor::new(output),
            &comparison,
        );
        found.unwrap().is_none()
    }

    #[test]
    fn each_frees_what_it_says_and_no_more() {
        for (rewrite, right, wrong) in [
            (TokensByLine, " a\tb \r\nc\n\n", "a b\n\nc\n"),
            (TokensByFilledLine, "\na  b\n \nc", "a\nb c\n"),
            (SortedLines, "c\n\na  b", "c\nb a\n"),
            (SortedTokens, "c b\na", "a b c c"),
            (Letters, "CBa", "a b c c"),
            (TrimmedLines, "a b \nc\t\n", "a b\nc"),
            (TrimmedFilledLines, "a b \n\nc", " a b\nc\n"),
            (WholeLines, "a b\r\nc", "a b \nc\n"),
            (AnswerAlone, "a b\nc\n", "a b\nc"),
        ] {
            for answer in ["a b\nc\n", "\u{feff}a b\r\nc"] {
                assert!(accepts(rewrite, answer, right), "{rewrite:?}");
                assert!(!accepts(rewrite, answer, wrong), "{rewrite:?}");
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(16),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_shortcuts_agree_with_splitting_into_lines(answer in "[a \n]{0,6}", output in "[a \n]{0,6}") {
            fn rows(text: &str) -> Vec<Vec<&str>> {
                let lines = text.trim_end().lines();
                lines.map(|line| line.split_whitespace().collect()).collect()
            }
            let (mut wanted, mut given) = (rows(&answer), rows(&output));
            prop_assert_eq!(accepts(TokensByLine, &answer, &output), wanted == given);
            wanted.retain(|row| !row.is_empty());
            given.retain(|row| !row.is_empty());
            prop_assert_eq!(accepts(TokensByFilledLine, &answer, &output), wanted == given);
            wanted.sort();
            given.sort();
            prop_assert_eq!(accepts(SortedLines, &answer, &output), wanted == given);
        }
    }
}
