//! What is known about a wrong output: plain data of bounded size.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Mode;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mismatch {
    pub mode: Mode,
    /// The tokens are right and only whitespace differs: PE rather than WA.
    pub layout_only: bool,
    /// In the output, from 1.
    pub line: u64,
    /// In characters, from 1: where the token starts, or where a long one first differs.
    pub column: u64,
    /// In the answer, from 1. One past its last line if the output runs on.
    pub expected_line: u64,
    /// The differing token, or the line if `layout_only`. Empty at the end of a line, and `None`
    /// at the end of the file.
    pub expected: Option<Excerpt>,
    pub actual: Option<Excerpt>,
    /// The lines around the difference. The first row that differs is the one described above.
    pub rows: Vec<Row>,
    /// `None` where the files break their lines differently, so that lines cannot be paired.
    pub differing_lines: Option<Count>,
    /// `None` unless both files have equally many tokens.
    pub differing_tokens: Option<u64>,
    /// Blank lines are counted only if `layout_only`.
    pub lines: Totals,
    /// In a mode that searches: the numbers of each file, or the answer's tokens or patterns
    /// against how many of them were found.
    pub tokens: Totals,
    pub diagnosis: Diagnosis,
    /// The mode that would accept the output, where only prompts or extra words are wrong.
    pub accepted_by: Option<Mode>,
}

/// One of the two files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Expected,
    Actual,
}

impl Side {
    pub fn pick<T>(self, expected: T, actual: T) -> T {
        match self {
            Self::Expected => expected,
            Self::Actual => actual,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub expected: u64,
    pub actual: u64,
}

impl Totals {
    /// The file that has more, and how many more.
    pub fn surplus(self) -> Option<(Side, u64)> {
        let side = if self.expected > self.actual {
            Side::Expected
        } else {
            Side::Actual
        };
        (self.expected != self.actual).then_some((side, self.expected.abs_diff(self.actual)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Count {
    Exactly(u64),
    AtLeast(u64),
}

/// Part of a line or token.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub text: Vec<u8>,
    /// The part of `text` that differs. If empty, still the place to show.
    pub mark: Range<usize>,
    pub cut_before: bool,
    pub cut_after: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub number: u64,
    pub excerpt: Excerpt,
}

/// A line of the answer beside the line of the output that stands for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub expected: Option<Line>,
    pub actual: Option<Line>,
    pub differs: bool,
}

impl Row {
    pub fn line(&self, side: Side) -> Option<&Line> {
        side.pick(&self.expected, &self.actual).as_ref()
    }
}

/// The kind of mistake. `only_in` is the file that has what the other lacks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Diagnosis {
    /// Nothing can be said beyond the difference itself.
    Different,
    Empty(Side),
    EndsEarly,
    RunsOn,
    Lines {
        only_in: Side,
        count: u64,
        rest_matches: bool,
    },
    Tokens {
        only_in: Side,
        count: u64,
    },
    /// `everywhere` means that the files have no other kind of difference.
    Case {
        everywhere: bool,
    },
    /// The same characters, split into tokens differently.
    Spacing {
        everywhere: bool,
    },
    /// The line is right but for brackets, commas, quotes and the like.
    Punctuation,
    LinesReordered,
    TokensReordered,
    /// Every integer that differs is off by this much.
    ConstantOffset(i64),
    Number(NumberFault),
    ByteOrderMark(Side),
    Utf16(Side),
    /// A control character, or a byte that is not UTF-8.
    StrayByte {
        only_in: Side,
        byte: u8,
    },
    /// A character outside ASCII, which may look like the right one or like nothing.
    Character {
        only_in: Side,
        character: char,
    },
    Layout(Layout),
    /// A token or pattern of the answer is nowhere in the rest of the output.
    NotFound {
        but_for_case: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum NumberFault {
    OutsideTolerance {
        error: f64,
        /// `None` where the answer is 0.
        relative_error: Option<f64>,
        absolute_tolerance: Option<f64>,
        relative_tolerance: Option<f64>,
        /// The output is the answer, rounded.
        too_few_digits: bool,
    },
    /// Close, in a comparison with no tolerance.
    Inexact {
        error: f64,
        too_few_digits: bool,
    },
    /// As `1.23457e+06` is to `1234567`, in a comparison with no tolerance.
    Exponent,
    /// As `1.0` is to `1`, in a comparison with no tolerance.
    SameValue,
    /// The output is the answer, cut to this many bits.
    Wrapped {
        bits: u32,
    },
    /// The answer needs more than 32 bits and the output does not.
    TooBigFor32Bits,
    /// Hugely negative where the answer is not negative.
    HugeNegative,
    /// Equal to the answer modulo a prime that problems often use.
    Unreduced {
        modulus: u32,
    },
    /// A large integer that is right in as many digits as a double holds.
    DoublePrecision,
    /// A value that programs use for infinity.
    Placeholder,
    OffByOne,
    NotFinite,
    DecimalComma,
    NotANumber,
}

/// How whitespace differs between right tokens. A `Side` is the file that has the thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Layout {
    CrLf(Side),
    LoneReturn(Side),
    FinalNewline(Side),
    TrailingSpace(Side),
    BlankLine(Side),
    LineBreak(Side),
    Indentation,
    Gap,
}
