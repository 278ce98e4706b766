//! One mistake in one source.

use std::ops::Range;

/// The kinds of mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Operator {
    Comparison,
    OffByOne,
    Narrowing,
    Modulus,
    Reset,
    SpecialCase,
    Sort,
    MinMax,
    SmallArray,
    SmallInfinity,
    Condition,
    Absolute,
}

impl Operator {
    /// As JSON and the names of tests spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Comparison => "comparison",
            Self::OffByOne => "off_by_one",
            Self::Narrowing => "narrow_type",
            Self::Modulus => "no_modulus",
            Self::Reset => "no_reset",
            Self::SpecialCase => "no_special_case",
            Self::Sort => "no_sort",
            Self::MinMax => "min_max",
            Self::SmallArray => "small_array",
            Self::SmallInfinity => "small_infinity",
            Self::Condition => "half_condition",
            Self::Absolute => "no_abs",
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Comparison => "a comparison off by one",
            Self::OffByOne => "a bound off by one",
            Self::Narrowing => "a 64-bit type narrowed",
            Self::Modulus => "a modulus dropped",
            Self::Reset => "state not reset",
            Self::SpecialCase => "a special case removed",
            Self::Sort => "a sort removed",
            Self::MinMax => "min and max exchanged",
            Self::SmallArray => "an array too small",
            Self::SmallInfinity => "an infinity too small",
            Self::Condition => "part of a condition removed",
            Self::Absolute => "an absolute value dropped",
        }
    }

    /// Whether it usually shows only on a large input.
    pub fn needs_size(self) -> bool {
        matches!(
            self,
            Self::Narrowing | Self::Modulus | Self::SmallArray | Self::SmallInfinity
        )
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Mutation {
    pub operator: Operator,
    /// The bytes that are replaced.
    pub range: Range<usize>,
    pub replacement: String,
    /// `None` where it cannot be switched on at run time, and so needs a build of its own.
    pub site: Option<Site>,
}

/// Code around a mutation, of which a program can hold several versions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Site {
    pub range: Range<usize>,
    pub kind: SiteKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SiteKind {
    Statement,
    /// An expression of which only the truth matters.
    Condition,
    Value,
}

impl Mutation {
    /// The part `within` of the text, with the mistake made.
    pub fn applied(&self, text: &str, within: Range<usize>) -> String {
        let before = &text[within.start..self.range.start];
        [before, &self.replacement, &text[self.range.end..within.end]].concat()
    }

    /// The line, from 1, and the column in characters, from 1.
    pub fn place(&self, text: &str) -> (usize, usize) {
        let before = &text[..self.range.start];
        let in_line = before.rsplit('\n').next().unwrap_or_default();
        (
            before.matches('\n').count() + 1,
            in_line.chars().count() + 1,
        )
    }

    /// The lines that it touches, as they are and as they become, without their common indent.
    pub fn change(&self, text: &str) -> (String, String) {
        let start = text[..self.range.start].rfind('\n').map_or(0, |at| at + 1);
        let rest = &text[self.range.end..];
        let end = self.range.end + rest.find('\n').unwrap_or(rest.len());
        let lines = &text[start..end];
        let indent = &lines[..lines.len() - lines.trim_start().len()];
        let plain = |lines: &str| {
            let lines = lines.lines();
            let lines = lines.map(|line| line.strip_prefix(indent).unwrap_or(line).trim_end());
            Vec::from_iter(lines).join("\n")
        };
        (plain(lines), plain(&self.applied(text, start..end)))
    }
}
