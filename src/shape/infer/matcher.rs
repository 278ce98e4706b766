//! Reads the lines of a sample by one part of a layout.

use super::instance::{Instance, Latest, value_of};
use super::layout::{Node, Rounds};
use super::sample::{Line, Sample};

pub(super) const MOST_WORK: usize = 6_000_000;

/// How far one test is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub line: usize,
    pub latest: Latest,
}

pub(super) enum Halt {
    /// The sample stops here, though its test goes on.
    Cut,
    Misfit,
}

/// The lines that each row of a part stands for. Of many, it keeps the first, the notable and a few more.
pub(super) struct Reading<'a> {
    pub first_row: usize,
    pub instances: Vec<Vec<Instance<'a>>>,
    /// For each row, how many lines it has had in this test.
    pub taken: Vec<usize>,
    pub work: usize,
}

impl<'a> Reading<'a> {
    pub fn read(
        &mut self,
        sample: &'a Sample<'a>,
        node: &Node,
        place: &mut Place,
        round: i128,
    ) -> Result<(), Halt> {
        self.work += 1;
        let next = sample.lines.get(place.line);
        if next.is_none() && !sample.is_whole {
            return Err(Halt::Cut);
        }
        // An empty array on the last line may be left out, but not many of them.
        if place.line > sample.lines.len() + 2 || self.work > MOST_WORK {
            return Err(Halt::Misfit);
        }
        match node {
            Node::OptionalBlank => {
                place.line += usize::from(next.is_some_and(|line| line.width == 0))
            }
            Node::Row(row) => {
                place.latest[*row] = place.line as u32;
                let line = next.unwrap_or(&Line::BLANK);
                let taken = &mut self.taken[row - self.first_row];
                *taken += 1;
                if *taken <= 16
                    || line.is_notable
                    || taken.trailing_zeros() + 2 >= taken.ilog2()
                    || place.line + 2 >= sample.filled
                {
                    let is_past_end = place.line >= sample.filled;
                    self.instances[row - self.first_row].push(Instance {
                        sample,
                        line,
                        latest: place.latest,
                        round,
                        is_past_end,
                    });
                }
                place.line += 1;
            }
            Node::Repeat(rounds, body) => self.repeat(sample, rounds, body, place)?,
        }
        Ok(())
    }

    pub fn repeat(
        &mut self,
        sample: &'a Sample<'a>,
        rounds: &Rounds,
        body: &[Node],
        place: &mut Place,
    ) -> Result<(), Halt> {
        let count = match rounds {
            Rounds::Counted(size) => size
                .value(|var| value_of(sample, &place.latest, var))
                .filter(|&count| count >= 0)
                .ok_or(Halt::Misfit)?,
            _ => i128::MAX,
        };
        for round in 1..=count {
            let start = place.line;
            match rounds {
                Rounds::UntilEnd if sample.is_whole && start >= sample.filled => break,
                Rounds::Until(text)
                    if sample
                        .lines
                        .get(start)
                        .is_some_and(|line| line.text == text.as_bytes()) =>
                {
                    place.line += 1;
                    break;
                }
                _ => body
                    .iter()
                    .try_for_each(|node| self.read(sample, node, place, round))?,
            }
            if place.line == start && round > 1000 {
                return Err(Halt::Misfit);
            }
        }
        Ok(())
    }
}
