//! Finds the case of an input that a line of its answer belongs to.

use std::ops::{Range, RangeInclusive};

use super::model::Shape;
use super::read::{Place, Reader, lines};

/// One case of a file. Numbers count from 1, and blank lines after the case are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Case {
    pub number: u64,
    pub total: u64,
    pub input_lines: RangeInclusive<u64>,
    /// Bytes of the input.
    pub input: Range<usize>,
    pub answer_lines: RangeInclusive<u64>,
    /// Bytes of the answer.
    pub answer: Range<usize>,
}

/// A case of an input, whose answer need not be known.
pub(crate) struct InputCase {
    pub number: u64,
    pub total: u64,
    pub input_lines: RangeInclusive<u64>,
    pub input: Range<usize>,
    pub answer: Option<Range<usize>>,
}

impl From<Case> for InputCase {
    fn from(case: Case) -> Self {
        Self {
            number: case.number,
            total: case.total,
            input_lines: case.input_lines,
            input: case.input,
            answer: Some(case.answer),
        }
    }
}

/// From the start of one case to the start of the next.
type Span = Range<Place>;

/// One variable's values over the cases. If they add up to the answer's lines, they may count them.
#[derive(Clone, Default)]
struct Tally {
    sum: i128,
    first: Option<i128>,
    varies: bool,
}

impl Tally {
    fn add(&mut self, value: i128) {
        self.sum = self.sum.saturating_add(value);
        self.varies |= *self.first.get_or_insert(value) != value;
    }
}

impl Shape {
    /// The case that `answer_line` answers, or `None` where that is not certain.
    pub(crate) fn locate(
        &self,
        input: &[u8],
        output_shape: Option<&Self>,
        answer: &[u8],
        answer_line: u64,
    ) -> Option<Case> {
        let (inputs, answers) = self.spans(input, output_shape, answer)?;
        let answers = answers?;
        let holds_line = |span: &Span| (span.start.line..span.end.line).contains(&answer_line);
        let index = answers.iter().position(holds_line)?;
        let (input_lines, input) = trimmed(input, &inputs[index]);
        let (answer_lines, answer) = trimmed(answer, &answers[index]);
        Some(Case {
            number: index as u64 + 1,
            total: inputs.len() as u64,
            input_lines,
            input,
            answer_lines,
            answer,
        })
    }

    /// Whether `output_shape` gives each case of a valid input its answer, with nothing left over.
    pub(super) fn splits(&self, input: &[u8], output_shape: &Self, answer: &[u8]) -> bool {
        let mut cases = 0;
        self.for_each_case(input, |_, _, _| cases += 1);
        matches!(self.split(input, output_shape, answer), Some((answers, true)) if answers.len() == cases)
    }

    /// Every case of a valid input.
    pub(crate) fn cases_of(
        &self,
        input: &[u8],
        output_shape: Option<&Self>,
        answer: &[u8],
    ) -> Option<Vec<InputCase>> {
        let (inputs, answers) = self.spans(input, output_shape, answer)?;
        let case = |(index, span)| {
            let (input_lines, input) = trimmed(input, span);
            InputCase {
                number: index as u64 + 1,
                total: inputs.len() as u64,
                answer: answers.as_ref().map(|it| trimmed(answer, &it[index]).1),
                input_lines,
                input,
            }
        };
        Some(inputs.iter().enumerate().map(case).collect())
    }

    /// The cases of the input, and those of the answer where they are certain.
    fn spans(
        &self,
        input: &[u8],
        output_shape: Option<&Self>,
        answer: &[u8],
    ) -> Option<(Vec<Span>, Option<Vec<Span>>)> {
        let mut inputs = Vec::new();
        let mut tallies = vec![Tally::default(); self.variables.len()];
        self.for_each_case(input, |start, end, values| {
            inputs.push(start..end);
            (tallies.iter_mut().zip(&values.numbers)).for_each(|(tally, value)| tally.add(*value));
        })?;
        let answers = match output_shape {
            Some(output_shape) => match self.split(input, output_shape, answer)? {
                (answers, true) if answers.len() == inputs.len() => Some(answers),
                _ => None,
            },
            None => split_evenly(input, &inputs, &tallies, answer),
        };
        Some((inputs, answers))
    }

    /// What a solution printed for `case`, given that its earlier cases are right.
    ///
    /// Where that does not fit the output shape, or there is none, it is as many lines as the
    /// answer has. `None` if the earlier cases do not fit.
    pub(crate) fn case_output<'a>(
        &self,
        input: &[u8],
        output_shape: Option<&Self>,
        actual: &'a [u8],
        case: &Case,
    ) -> Option<&'a [u8]> {
        let mut first_line = *case.answer_lines.start();
        if let Some(output_shape) = output_shape {
            let (outputs, _) = self.split(input, output_shape, actual)?;
            let index = case.number.checked_sub(1)? as usize;
            if let Some(span) = outputs.get(index) {
                return Some(&actual[trimmed(actual, span).1]);
            }
            first_line = outputs.get(..index)?.last().map_or(1, |span| span.end.line);
        }
        let start = |line: u64| line_starts(actual).find(|place| place.line == line);
        let [start, end] = [
            first_line,
            first_line + case.answer_lines.clone().count() as u64,
        ]
        .map(|line| start(line).map_or(actual.len(), |place| place.offset));
        Some(&actual[start..end])
    }

    /// The answers up to the first that does not fit, and whether nothing is left after them.
    fn split(&self, input: &[u8], output_shape: &Self, output: &[u8]) -> Option<(Vec<Span>, bool)> {
        let mut reader = Reader::of_answers(output_shape, output);
        let mut answers: Vec<Span> = Vec::new();
        let mut fits = true;
        // The answer's description may have added totals over the input, which reading must keep.
        let mut totalling = self.clone();
        if output_shape.inherited == self.variables.len() {
            totalling.variables.clone_from(&output_shape.variables);
            totalling
                .block_totals
                .clone_from(&output_shape.block_totals);
        }
        totalling.for_each_case(input, |_, _, values| {
            let start = reader.place();
            fits = fits && reader.answer(values);
            answers.extend(fits.then(|| start..reader.place()));
        })?;
        Some((answers, reader.at_end()))
    }
}

/// Gives each case the same number of lines, unless something speaks against that.
fn split_evenly(
    input: &[u8],
    inputs: &[Span],
    tallies: &[Tally],
    answer: &[u8],
) -> Option<Vec<Span>> {
    let text: Vec<&[u8]> = lines(answer.trim_ascii_end()).collect();
    let total = inputs.len();
    // A blank line between answers makes them one line short of a multiple.
    let each = (text.len() + 1).checked_div(total)?;
    let is_spaced = each > 1
        && each * total == text.len() + 1
        && text
            .iter()
            .skip(each - 1)
            .step_by(each)
            .all(|line| line.is_empty());
    let each: usize = if is_spaced { each } else { text.len() / total };
    if each == 0 || !(is_spaced || each * total == text.len()) {
        return None;
    }
    if each > 1 && !is_spaced {
        // The count may divide by chance, as when each query of a case has its own line.
        let height = |span: &Span| trimmed(input, span).0.count();
        let is_word = |line: &[u8]| line.first().is_some_and(u8::is_ascii_alphabetic);
        let first_height = height(&inputs[0]);
        let same_height = inputs.iter().all(|span| height(span) == first_height);
        let repeats = (each..text.len()).all(|at| is_word(text[at]) == is_word(text[at - each]));
        let has_heading = is_word(text[0]) && !text[1..each].iter().any(|line| is_word(line));
        let is_counted = |tally: &Tally| tally.varies && tally.sum == text.len() as i128;
        if !repeats || !(has_heading || same_height && !tallies.iter().any(is_counted)) {
            return None;
        }
    }
    let mut starts: Vec<Place> = line_starts(answer).step_by(each).take(total + 1).collect();
    starts.push(Place {
        offset: answer.len(),
        line: text.len() as u64 + 1,
    });
    Some(
        starts
            .windows(2)
            .take(total)
            .map(|pair| pair[0]..pair[1])
            .collect(),
    )
}

fn line_starts(bytes: &[u8]) -> impl Iterator<Item = Place> {
    let offsets = std::iter::once(0).chain(memchr::memchr_iter(b'\n', bytes).map(|end| end + 1));
    offsets
        .zip(1..)
        .map(|(offset, line)| Place { offset, line })
}

/// The lines and bytes of a span, without blank lines at its end.
fn trimmed(bytes: &[u8], span: &Span) -> (RangeInclusive<u64>, Range<usize>) {
    let Place { offset, line } = span.start;
    let text: &[u8] = &bytes[offset..span.end.offset];
    let content: &[u8] = text.trim_ascii_end();
    let rest: &[u8] = &text[content.len()..];
    let length = memchr::memchr(b'\n', rest).map_or(text.len(), |end| content.len() + end + 1);
    let last = line + memchr::memchr_iter(b'\n', content).count() as u64;
    (line..=last, offset..offset + length)
}
