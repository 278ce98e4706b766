//! Walks the statements of a description with random values.
//!
//! Bounds are met by construction. Whatever else fails is drawn again: first its line, then its
//! case, then the whole file with smaller counts. One budget of work covers all of that.

use std::collections::HashSet;

use super::overrides::Overrides;
use super::random::Random;
use super::settings::{GenerateError, MAX_BYTES, Settings, Size};
use super::style::Style;
use crate::shape::expr::{Condition, Expr, UNDEFINED, Values};
use crate::shape::model::{Index, Kind, Line, Loop, Rounds, Shape, Slot, Statement, Variable};
use crate::shape::read::lines;
use crate::shape::writer::{Mark, Writer};

const FILE_TRIES: u32 = 24;
const ROUND_TRIES: u32 = 20;
const DISTINCT_ROUND_TRIES: u32 = 100_000;
const LINE_TRIES: u32 = 500;
/// How much work may be thrown away for one line or round, beyond a few tries.
const MAX_WASTE: u64 = 300_000;
/// About how many values a file gets where neither its bounds nor an override ask for more.
const USUAL_VALUES: i128 = 1_000_000;

pub(super) type Drawn<T = ()> = Result<T, GenerateError>;

/// A value, as the number that its bounds apply to and as text.
pub(super) type Item = (i128, Vec<u8>);

/// A bound on a sum, which the variables in `slots` must leave room for.
pub(super) struct Sum<'a> {
    pub slot: Slot,
    pub term: &'a Expr,
    pub slots: Vec<Slot>,
    pub most: i128,
    pub is_in_each_case: bool,
}

/// A total, and the comparison that it must end up meeting.
#[derive(Clone, Copy)]
pub(super) struct Quota<'a> {
    pub total: Slot,
    pub limit: &'a Expr,
    /// Whether the total may end below, at and above the limit.
    pub allowed: [bool; 3],
    /// `Generator::runs` and `runs_left` where the total starts.
    pub runs: (i128, i128),
}

pub(super) struct Generator<'a> {
    pub shape: &'a Shape,
    pub sums: &'a [Sum<'a>],
    pub case_count: Option<Slot>,
    pub overrides: &'a Overrides,
    pub random: &'a mut Random,
    pub values: Values,
    pub writer: Writer,
    /// For each column, the values of the rounds to come, from the last to the current one.
    pub columns: Vec<Vec<Item>>,
    pub quotas: Vec<Quota<'a>>,
    total_slots: Vec<Slot>,
    pub style: Style,
    /// Recent values, for `Style::Mixed` to repeat.
    pub recent: [i128; 8],
    /// How far above its lower bound a count may go, and a small value from zero.
    pub reach: i128,
    /// What the counts of nested blocks may multiply to.
    pub volume: i128,
    /// Doublings of `reach`, which grow while a draw keeps failing.
    pub slack: u32,
    /// How often the current block runs in all, and how often from now on, as far as is known.
    pub runs: i128,
    pub runs_left: i128,
    /// Values and rounds drawn for one input, kept or not. The largest file has half as many as bytes.
    work: u64,
    most_bytes: usize,
}

impl Shape {
    /// A valid input, the same for the same description and settings.
    pub(crate) fn generate(&self, settings: &Settings) -> Result<Vec<u8>, GenerateError> {
        self.generate_within(settings, MAX_BYTES)
    }

    /// The same, but gives up sooner on an input that is large or hard to find.
    pub(crate) fn generate_within(&self, settings: &Settings, most_bytes: usize) -> Drawn<Vec<u8>> {
        let mut random = Random::new(settings.seed);
        let sums: Vec<Sum> = self.sums();
        let mut work: u64 = 0;
        let mut attempt: u32 = 0;
        loop {
            let mut generator = Generator::new(self, &sums, settings, &mut random, attempt, work);
            generator.most_bytes = most_bytes;
            let outcome: Drawn = generator.statements(&self.body);
            work = generator.work;
            let input: Vec<u8> = generator.writer.finish();
            let error: GenerateError = match outcome.map(|()| self.validate(&input)) {
                _ if input.len() > most_bytes => GenerateError::TooLarge,
                Ok(Ok(_)) => return Ok(input),
                Ok(Err(invalid)) => GenerateError::Unsatisfiable(invalid.message),
                Err(error) => error,
            };
            attempt += 1;
            if attempt == FILE_TRIES || work > most_bytes as u64 / 8 {
                return Err(error);
            }
        }
    }

    fn sums(&self) -> Vec<Sum<'_>> {
        let case: &[Statement] = self.cases().map_or(&[], |cases| &cases.body);
        let variables = self.variables.iter().enumerate();
        let sums = variables.filter_map(|(slot, sum)| match (&sum.kind, &sum.high.expr) {
            (Kind::Sum(term), &Expr::Constant(most)) => Some(Sum {
                slot,
                term,
                slots: term.slots(), most, is_in_each_case: case.iter().any(|statement| matches!(statement, Statement::Sum { slot: own, .. } if *own == slot)),
            }),
            _ => None,
        });
        sums.collect()
    }
}

impl<'a> Generator<'a> {
    fn new(
        shape: &'a Shape,
        sums: &'a [Sum<'a>],
        settings: &'a Settings,
        random: &'a mut Random,
        attempt: u32,
        work: u64,
    ) -> Self {
        let (style, reach, volume): (Style, i128, i128) = match settings.size {
            Size::Full => (Style::Uniform, USUAL_VALUES >> attempt, USUAL_VALUES),
            Size::Round(round) => {
                let round = i128::from(round.min(100_000));
                let most: i128 = 2 + round / 10 + (round / 100).pow(2);
                let mut reach: i128 = random.between(2, most.min(USUAL_VALUES));
                // Failure may come of too little room or of too much.
                if attempt > 0 {
                    reach = if attempt % 2 == 1 {
                        reach << (attempt / 2)
                    } else {
                        1
                    };
                }
                (
                    Style::of_round(round, random),
                    reach,
                    (reach * 16).min(USUAL_VALUES),
                )
            }
        };
        Self {
            shape,
            sums,
            case_count: shape.case_count(),
            overrides: &settings.overrides,
            random,
            values: Values::new(shape.variables.len()),
            writer: Writer::default(),
            columns: vec![Vec::new(); shape.variables.len()],
            quotas: Vec::new(),
            total_slots: shape
                .variables
                .iter()
                .flat_map(|variable| variable.totals.clone())
                .collect(),
            style,
            recent: [0; 8],
            reach,
            volume,
            slack: 0,
            runs: 1,
            runs_left: 1,
            work,
            most_bytes: MAX_BYTES,
        }
    }

    /// Accounts for `count` more values before any memory is spent on them.
    pub fn spend(&mut self, count: i128) -> Drawn<usize> {
        self.check_room(count)?;
        self.work += count as u64;
        Ok(count as usize)
    }

    pub fn check_room(&self, count: i128) -> Drawn {
        let is_too_large: bool = count > self.most_bytes as i128 - self.writer.len() as i128;
        if is_too_large || self.work > self.most_bytes as u64 {
            return Err(GenerateError::TooLarge);
        }
        Ok(())
    }

    pub fn value(&self, expr: &Expr) -> Drawn<i128> {
        defined(expr.value(&self.values))
    }

    pub fn count(&self, expr: &Expr) -> Drawn<i128> {
        match self.value(expr)? {
            ..0 => unsatisfiable("a count is negative".to_owned()),
            count => self.check_room(count).map(|()| count),
        }
    }

    fn statements(&mut self, body: &'a [Statement]) -> Drawn {
        body.iter()
            .try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &'a Statement) -> Drawn {
        self.spend(1)?;
        match statement {
            Statement::Line(line) => self.line(line)?,
            Statement::Either { tag, tails } => self.retry(ROUND_TRIES, |this| {
                this.field(*tag)?;
                this.line(&tails[this.values.numbers[*tag] as usize])
            })?,
            Statement::Edges {
                slot,
                graph,
                tail,
                block,
            } => self.edges(*slot, graph, tail, block)?,
            Statement::Blank { optional: true } => self.writer.optional_blank(),
            Statement::Blank { optional: false } => self.writer.end_line(),
            Statement::Loop(block) if block.condition.is_none() => self.rounds(block)?,
            Statement::Loop(block) => self.retry(ROUND_TRIES, |this| {
                let (numbers, runs) = (this.values.numbers.clone(), (this.runs, this.runs_left));
                let condition = block.condition.as_ref();
                let drawn = this.with_quotas(condition, |this| this.rounds(block));
                let outcome = drawn.and_then(|()| this.require(condition));
                if outcome.is_err() {
                    (this.values.numbers, (this.runs, this.runs_left)) = (numbers, runs);
                }
                outcome
            })?,
            Statement::If {
                condition,
                then,
                otherwise,
            } => {
                let holds: bool = defined(condition.holds(&self.values))?;
                self.statements(if holds { then } else { otherwise })?;
            }
            Statement::Sum { slot, term } => self.add_to_sum(*slot, term)?,
        }
        Ok(())
    }

    fn add_to_sum(&mut self, slot: Slot, term: &Expr) -> Drawn {
        let Variable { name, high, .. } = &self.shape.variables[slot];
        let total: i128 = self.values.numbers[slot].saturating_add(self.value(term)?);
        if total > self.value(&high.expr)? {
            return unsatisfiable(format!("{name} passes {}", high.text));
        }
        self.values.numbers[slot] = total;
        Ok(())
    }

    pub fn line(&mut self, line: &'a Line) -> Drawn {
        let condition = line.condition.as_ref();
        self.with_quotas(condition, |this| {
            this.retry(LINE_TRIES, |this| {
                line.fields.iter().try_for_each(|&slot| this.field(slot))?;
                this.require(condition)?;
                this.writer.end_line();
                Ok(())
            })
        })
    }

    pub fn require(&self, condition: Option<&Condition>) -> Drawn {
        match condition {
            Some(condition) if !defined(condition.holds(&self.values))? => {
                unsatisfiable(format!("no values were found for `{}`", condition.text))
            }
            _ => Ok(()),
        }
    }

    pub fn set_index(&mut self, index: Option<&Index>, position: i128) -> Drawn {
        if let Some(index) = index {
            self.values.numbers[index.slot] = self.value(&index.first)? + position;
        }
        Ok(())
    }

    pub fn totals(&self) -> Vec<i128> {
        self.total_slots
            .iter()
            .map(|&slot| self.values.numbers[slot])
            .collect()
    }

    pub fn restore(&mut self, totals: &[i128]) {
        for (&slot, &total) in self.total_slots.iter().zip(totals) {
            self.values.numbers[slot] = total;
        }
    }

    fn rounds(&mut self, block: &'a Loop) -> Drawn {
        let (count, sentinel): (i128, Option<&str>) = match &block.rounds {
            Rounds::Exactly(count) => (self.count(&count.expr)?, None),
            Rounds::Until { slot, sentinel } => (self.number(*slot)?, sentinel.as_deref()),
        };
        self.check_room(count)?;
        let tries: u32 = match block {
            Loop { distinct: true, .. } => DISTINCT_ROUND_TRIES,
            _ if block.is_cases || sentinel.is_some() => ROUND_TRIES,
            _ => 1,
        };
        let (runs, runs_left) = (self.runs, self.runs_left);
        let mut seen: HashSet<Vec<u8>> = HashSet::new();
        self.start_block(&block.block, count)?;
        for index in 0..count {
            self.set_index(block.index.as_ref(), index)?;
            self.retry(tries, |this| {
                this.runs = runs.saturating_mul(count);
                this.runs_left = runs_left.saturating_mul(count) - index;
                let start: Mark = this.writer.mark();
                let numbers: Option<Vec<i128>> = (tries > 1).then(|| this.values.numbers.clone());
                let outcome: Drawn = this.statements(&block.body).and_then(|()| {
                    let text: &[u8] = this.writer.since(start);
                    if sentinel.is_some_and(|line| lines(text).next() == Some(line.as_bytes())) {
                        return unsatisfiable("a round looks like the closing line".to_owned());
                    }
                    if block.distinct && !seen.insert(text.to_vec()) {
                        return unsatisfiable(format!("{count} distinct rounds were not found"));
                    }
                    Ok(())
                });
                // Takes a failed round back out of the sums.
                if let (Err(_), Some(numbers)) = (&outcome, numbers) {
                    this.values.numbers = numbers;
                }
                outcome
            })?;
            self.end_round(&block.block);
        }
        (self.runs, self.runs_left) = (runs, runs_left);
        if let Some(line) = sentinel {
            self.writer.word(line);
            self.writer.end_line();
        }
        Ok(())
    }

    /// Draws again, with ever more room, what an earlier draw made impossible.
    pub fn retry<T>(
        &mut self,
        tries: u32,
        mut draw: impl FnMut(&mut Self) -> Drawn<T>,
    ) -> Drawn<T> {
        let (start, work, slack) = (self.writer.mark(), self.work, self.slack);
        let totals = self.totals();
        let mut tried = 0_u32;
        loop {
            self.spend(1)?;
            let outcome: Drawn<T> = draw(self);
            tried += 1;
            let is_costly: bool = self.work - work > MAX_WASTE * if tried < 4 { 10 } else { 1 };
            if tried == tries
                || is_costly
                || !matches!(outcome, Err(GenerateError::Unsatisfiable(_)))
            {
                self.slack = slack;
                return outcome;
            }
            self.writer.rewind(start);
            self.restore(&totals);
            self.slack = slack + tried / 4;
        }
    }
}

pub(super) fn unsatisfiable<T>(reason: String) -> Drawn<T> {
    Err(GenerateError::Unsatisfiable(reason))
}

fn defined<T>(value: Option<T>) -> Drawn<T> {
    value.map_or_else(|| unsatisfiable(format!("an expression {UNDEFINED}")), Ok)
}
