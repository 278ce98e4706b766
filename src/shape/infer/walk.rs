//! Reads one test by a plan, and hands its words to an observer.

use super::instance::Width;
use super::layout::Rounds;
use super::plan::{Kind, Part, Plan};
use super::sample::Example;
use super::size::Var;
use crate::shape::read::lines;

/// As many rounds as this may read nothing.
const MOST_EMPTY_ROUNDS: u32 = 50_000;

pub(super) trait Observer<'a> {
    /// Takes a value or the elements of an array, and sets `numbers[var]` for a single value.
    /// `None` refuses them. An array is not whole where the example is cut.
    fn field(
        &mut self,
        var: Var,
        words: &[&'a [u8]],
        numbers: &mut [i128],
        is_whole: bool,
    ) -> Option<()>;

    fn end_line(&mut self, _first: Var, _text: &'a [u8]) {}

    fn end_loop(&mut self, _position: usize, _rounds: i128, _numbers: &[i128], _is_whole: bool) {}
}

enum Halt {
    Cut,
    Misfit,
}

struct Walk<'a, 'p, O> {
    plan: &'p Plan,
    observer: &'p mut O,
    rest: &'a [u8],
    /// How many bytes at the end are only whitespace.
    padding: usize,
    is_whole: bool,
    /// The number of the latest line taken.
    line: u64,
    words: Vec<&'a [u8]>,
    numbers: Vec<i128>,
    empty_rounds: u32,
}

/// The number of rounds of the first loop, or else the line that does not fit, from 1.
pub(super) fn walk<'a>(
    plan: &Plan,
    example: &Example<'a>,
    observer: &mut impl Observer<'a>,
) -> Result<i128, u64> {
    let input = example.input;
    let mut walk = Walk {
        plan,
        observer,
        rest: input,
        padding: input
            .iter()
            .rev()
            .take_while(|byte| is_blank(**byte))
            .count(),
        is_whole: example.is_whole,
        line: 0,
        words: Vec::new(),
        numbers: vec![0; plan.fields.len()],
        empty_rounds: 0,
    };
    match walk.parts(&plan.body) {
        Err(Halt::Misfit) => Err(walk.line.max(1)),
        Ok(()) if !walk.at_end() => {
            Err(walk.line + 1 + lines(walk.rest).take_while(|line| line.is_empty()).count() as u64)
        }
        _ => Ok(plan
            .loops
            .first()
            .map_or(0, |first| walk.numbers[first.index])),
    }
}

impl<'a, O: Observer<'a>> Walk<'a, '_, O> {
    fn at_end(&self) -> bool {
        self.rest.len() <= self.padding
    }

    fn peek(&self) -> &'a [u8] {
        lines(self.rest).next().unwrap_or_default()
    }

    /// The next line, and whether all of it is there.
    fn take(&mut self) -> (&'a [u8], bool) {
        let end = memchr::memchr(b'\n', self.rest);
        let (line, rest) = self
            .rest
            .split_at(end.map_or(self.rest.len(), |end| end + 1));
        (self.rest, self.line) = (rest, self.line + 1);
        let length = line
            .iter()
            .rposition(|byte| !is_blank(*byte))
            .map_or(0, |last| last + 1);
        (&line[..length], self.is_whole || end.is_some())
    }

    fn parts(&mut self, parts: &[Part]) -> Result<(), Halt> {
        for part in parts {
            if !self.is_whole && self.rest.is_empty() {
                return Err(Halt::Cut);
            }
            match part {
                Part::Blank { is_optional: true } if !self.peek().is_empty() => {}
                Part::Blank { .. } => self.take().0.is_empty().then_some(()).ok_or(Halt::Misfit)?,
                Part::Line(kinds) => self.line(kinds)?,
                Part::Loop(position) => {
                    let outcome = self.rounds(*position);
                    let rounds = self.numbers[self.plan.loops[*position].index];
                    self.observer
                        .end_loop(*position, rounds, &self.numbers, outcome.is_ok());
                    outcome?;
                }
            }
        }
        Ok(())
    }

    fn rounds(&mut self, position: usize) -> Result<(), Halt> {
        let own = &self.plan.loops[position];
        self.numbers[own.index] = 0;
        let count = match own.rounds {
            Rounds::Counted(size) => size
                .value(|var| Some(self.numbers[var]))
                .filter(|&count| count >= 0)
                .ok_or(Halt::Misfit)?,
            _ => i128::MAX,
        };
        for round in 1..=count {
            match &own.rounds {
                Rounds::UntilEnd if self.is_whole && self.at_end() => break,
                Rounds::Until(_) if self.is_whole && self.at_end() => return Err(Halt::Misfit),
                Rounds::Until(text) if self.peek() == text.as_bytes() => {
                    self.take();
                    break;
                }
                _ => {}
            }
            let left = self.rest.len();
            self.numbers[own.index] = round;
            self.parts(&own.body)?;
            self.empty_rounds += u32::from(self.rest.len() == left);
            if self.empty_rounds > MOST_EMPTY_ROUNDS {
                return Err(Halt::Misfit);
            }
        }
        Ok(())
    }

    fn line(&mut self, kinds: &[Kind]) -> Result<(), Halt> {
        let (text, is_whole) = self.take();
        self.words.clear();
        self.words
            .extend(text.split(|&byte| byte == b' ').take(text.len()));
        // The last word of a cut line may be cut too.
        if !is_whole {
            self.words.pop();
        }
        let short = if is_whole { Halt::Misfit } else { Halt::Cut };
        let is_kind = |kind: &&Kind| {
            kind.tag
                .as_ref()
                .is_none_or(|tag| self.words.first() == Some(&tag.as_bytes()))
        };
        let Some(kind) = kinds.iter().find(is_kind) else {
            return Err(short);
        };
        let mut taken = usize::from(kind.tag.is_some());
        for var in kind.fields.clone() {
            let left = &self.words[taken..];
            let width = match self.plan.fields[var].width {
                Some(Width::Array(size)) => size
                    .value(|var| Some(self.numbers[var]))
                    .and_then(|length| usize::try_from(length).ok())
                    .ok_or(Halt::Misfit)?,
                Some(Width::Text) if !is_whole => return Err(Halt::Cut),
                Some(Width::Text) => {
                    let start = self.words[..taken]
                        .iter()
                        .map(|word| word.len() + 1)
                        .sum::<usize>();
                    let rest = text.get(start..).unwrap_or_default();
                    let is_spaced = start == 0 || !rest.starts_with(b" ");
                    self.observer
                        .field(var, &[rest], &mut self.numbers, true)
                        .filter(|()| is_spaced)
                        .ok_or(Halt::Misfit)?;
                    taken = self.words.len();
                    continue;
                }
                Some(Width::Rest) => left.len(),
                _ => 1,
            };
            let words = &left[..width.min(left.len())];
            if words.len() < width && (is_whole || words.is_empty()) {
                return Err(short);
            }
            self.observer
                .field(var, words, &mut self.numbers, is_whole)
                .ok_or(Halt::Misfit)?;
            taken += words.len();
        }
        if !is_whole || taken < self.words.len() {
            return Err(short);
        }
        if !kind.fields.is_empty() {
            self.observer.end_line(kind.fields.start, text);
        }
        Ok(())
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}
