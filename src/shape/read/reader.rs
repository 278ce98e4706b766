//! Walks the statements of a description over a file.

use std::collections::HashMap;

use super::cursor::{Cursor, Invalid, Place, lines, shown};
use super::record::{Entry, Record, Role};
use crate::shape::coverage::Coverage;
use crate::shape::expr::{Condition, UNDEFINED, Values};
use crate::shape::model::{Bound, Index, Line, Loop, Rounds, Shape, Slot, Statement, Variable};

/// Rounds that read nothing are the only work that the size of the file does not bound.
const MAX_EMPTY_ROUNDS: u32 = 100_000;

pub(super) type Checked<T = ()> = Result<T, Invalid>;

/// Told of each case: where it starts, where the next would, and its values.
type CaseListener<'a> = &'a mut dyn FnMut(Place, Place, &Values);

/// The values of an array or a column so far. Those that must be distinct are kept, each with its offset in the file.
#[derive(Clone, Default)]
pub(super) struct Sequence<'a> {
    pub previous: Option<(i128, &'a [u8])>,
    /// The offset is in the low bits and a hash of the value in the others, to keep them small.
    pub numbers: Vec<u64>,
    pub words: Vec<(&'a [u8], usize)>,
}

pub(in crate::shape) struct Reader<'a> {
    pub(super) shape: &'a Shape,
    pub(super) cursor: Cursor<'a>,
    pub(super) values: Values,
    pub(super) coverage: Coverage,
    pub(super) record: Record,
    /// For each variable, its array or column so far.
    pub(super) sequences: Vec<Sequence<'a>>,
    /// The offset of the latest array.
    pub(super) array_start: usize,
    /// An answer is read only to find where its cases end, so its values go unchecked.
    pub(super) is_answer: bool,
    listener: Option<CaseListener<'a>>,
    empty_rounds: u32,
}

impl Shape {
    /// Checks an input, and says which bounds it reaches.
    pub(crate) fn validate(&self, input: &[u8]) -> Result<Coverage, Invalid> {
        let mut reader = Reader::new(self, input);
        reader.file()?;
        Ok(reader.coverage)
    }

    /// A valid input without the spare whitespace that `validate` forgives.
    pub(crate) fn canonical(&self, input: &[u8]) -> Option<Vec<u8>> {
        let mut reader = Reader::new(self, input);
        reader.file().ok()?;
        let padded = lines(input).chain(std::iter::repeat(&[][..]));
        let read = padded.take(reader.cursor.place.line as usize - 1);
        Some(
            read.flat_map(|line| line.iter().chain(b"\n"))
                .copied()
                .collect(),
        )
    }

    pub(in crate::shape) fn record(&self, input: &[u8]) -> Option<Vec<Entry>> {
        let mut reader = Reader::new(self, input);
        reader.record.entries = Some(Vec::new());
        reader.file().ok()?;
        reader.record.entries
    }

    /// `None` if the input is not valid.
    pub(in crate::shape) fn for_each_case(
        &self,
        input: &[u8],
        mut listener: impl FnMut(Place, Place, &Values),
    ) -> Option<()> {
        let mut reader = Reader::new(self, input);
        reader.listener = Some(&mut listener);
        reader.file().ok()
    }
}

impl<'a> Reader<'a> {
    fn new(shape: &'a Shape, bytes: &'a [u8]) -> Self {
        Self {
            shape,
            cursor: Cursor::new(bytes),
            values: Values::new(shape.variables.len()),
            coverage: Coverage::default(),
            record: Record::default(),
            sequences: vec![Sequence::default(); shape.variables.len()],
            array_start: 0,
            is_answer: false,
            listener: None,
            empty_rounds: 0,
        }
    }

    pub fn of_answers(shape: &'a Shape, bytes: &'a [u8]) -> Self {
        let mut reader = Self::new(shape, bytes);
        reader.is_answer = true;
        reader.cursor.any_spacing = true;
        reader
    }

    /// Reads the answer to a case that has these values, and says whether it fits.
    pub fn answer(&mut self, input: &Values) -> bool {
        let numbers = self.values.numbers.iter_mut().zip(&input.numbers);
        numbers.for_each(|(own, given)| *own = *given);
        let words = self.values.words.iter_mut().zip(&input.words);
        words.for_each(|(own, given)| own.clone_from(given));
        self.block(&self.shape.body).is_ok()
    }

    pub fn place(&self) -> Place {
        self.cursor.place
    }

    pub fn at_end(&self) -> bool {
        self.cursor.at_end()
    }

    fn file(&mut self) -> Checked {
        self.statements(&self.shape.body)?;
        if self.cursor.at_end() {
            return Ok(());
        }
        loop {
            if let Err(extra) = self.cursor.end_line() {
                let message = format!("expected the end of the file, found {}", shown(extra));
                return Err(self.cursor.invalid("", message));
            }
        }
    }

    fn block(&mut self, body: &'a [Statement]) -> Checked {
        let start: usize = self.record.structure(0);
        self.statements(body)?;
        self.record.close(start);
        Ok(())
    }

    fn statements(&mut self, body: &'a [Statement]) -> Checked {
        body.iter()
            .try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &'a Statement) -> Checked {
        match statement {
            Statement::Line(line) => self.line(line),
            Statement::Either { tag, tails } => {
                let choice: i128 = self.single(*tag, Role::Structure)?;
                self.line(&tails[choice as usize])
            }
            Statement::Edges {
                slot,
                graph,
                tail,
                block,
            } => self.edges(*slot, graph, tail, block),
            Statement::Blank { optional: true } => {
                let is_there: bool = self.cursor.peek_line() == Some(b"");
                self.record.structure(is_there.into());
                if is_there {
                    self.cursor.skip_line();
                }
                Ok(())
            }
            Statement::Blank { optional: false } => self.end_line("a blank line"),
            Statement::Loop(block) => self.whole_loop(block),
            Statement::If {
                condition,
                then,
                otherwise,
            } => {
                let holds: bool = self.holds(condition)?;
                self.block(if holds { then } else { &[] })?;
                self.block(if holds { &[] } else { otherwise })
            }
            Statement::Sum { slot, term } => {
                let sum: &Variable = &self.shape.variables[*slot];
                let term: i128 = self.defined(term.value(&self.values), &sum.name)?;
                let total: i128 = self.values.numbers[*slot].saturating_add(term);
                self.values.numbers[*slot] = total;
                let checked: Checked = self.check(*slot, &sum.name, total, self.bounds(*slot)?);
                checked.map_err(|invalid| self.on_previous_line(invalid))
            }
        }
    }

    pub(super) fn line(&mut self, line: &Line) -> Checked {
        line.fields.iter().try_for_each(|&slot| self.field(slot))?;
        if let Some(condition) = &line.condition
            && !self.is_answer
            && !self.holds(condition)?
        {
            let message = format!("this line breaks `{}`", condition.text);
            return Err(self.cursor.invalid("", message));
        }
        self.end_line("the end of the line")
    }

    fn end_line(&mut self, expected: &str) -> Checked {
        self.cursor.end_line().map_err(|extra| {
            let message = format!("expected {expected}, found {}", shown(extra));
            self.cursor.invalid("", message)
        })
    }

    fn whole_loop(&mut self, rounds: &'a Loop) -> Checked {
        self.values.reset(self.shape.totals_over(&rounds.block));
        self.rounds(rounds)?;
        self.end_columns(&rounds.block)?;
        match &rounds.condition {
            Some(condition) if !self.is_answer && !self.holds(condition)? => {
                let message = format!("the block that ends here breaks `{}`", condition.text);
                Err(self.on_previous_line(self.cursor.invalid("", message)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn first_index(&self, index: Option<&Index>) -> Checked<i128> {
        index.map_or(Ok(0), |index| {
            self.defined(
                index.first.value(&self.values),
                &self.shape.variables[index.slot].name,
            )
        })
    }

    fn rounds(&mut self, block: &'a Loop) -> Checked {
        let mut seen: HashMap<Vec<u8>, u64> = HashMap::new();
        let (slot, sentinel): (Slot, Option<&str>) = match &block.rounds {
            Rounds::Until { slot, sentinel } => (*slot, sentinel.as_deref()),
            Rounds::Exactly(count) => {
                let count: i128 = self.count(count)?;
                self.record.structure(count);
                return (0..count).try_for_each(|index| self.round(block, index, &mut seen));
            }
        };
        let name: &str = if block.is_cases {
            "the number of cases"
        } else {
            "the number of rounds"
        };
        let (low, high) = self.bounds(slot)?;
        let entry: usize = self.record.push(Role::Count, 0, low);
        let mut count: i128 = 0;
        while !self.at_closing_line(sentinel)? {
            if count >= high {
                self.check(slot, &name, count + 1, (low, high))?;
            }
            self.round(block, count, &mut seen)?;
            count += 1;
        }
        self.record.set(entry, count);
        self.check(slot, &name, count, (low, high))?;
        if sentinel.is_some() {
            self.cursor.skip_line();
        }
        Ok(())
    }

    fn at_closing_line(&self, sentinel: Option<&str>) -> Checked<bool> {
        match sentinel {
            None => Ok(self.cursor.at_end()),
            Some(line) if self.cursor.at_end() => {
                let message = format!("the file ends before the closing line `{line}`");
                Err(self.cursor.invalid("", message))
            }
            Some(line) => Ok(self.cursor.peek_line() == Some(line.as_bytes())),
        }
    }

    /// `seen` holds the text of each earlier round, with its first line.
    fn round(&mut self, block: &'a Loop, index: i128, seen: &mut HashMap<Vec<u8>, u64>) -> Checked {
        let start: Place = self.cursor.place;
        if block.is_cases {
            self.record.case = index as u32 + 1;
        }
        if let Some(counter) = &block.index {
            self.values.numbers[counter.slot] = self.first_index(Some(counter))? + index;
        }
        self.block(&block.body)?;
        let end: Place = self.cursor.place;
        self.empty_rounds += u32::from(start.offset == end.offset);
        if self.empty_rounds > MAX_EMPTY_ROUNDS {
            let message = format!("a block has read nothing {MAX_EMPTY_ROUNDS} times");
            return Err(self.cursor.invalid("", message));
        }
        if block.distinct && !self.is_answer {
            let text = lines(&self.cursor.bytes[start.offset..end.offset]);
            let text: Vec<&[u8]> = text.filter(|line| !line.is_empty()).collect();
            if let Some(first) = seen.insert(text.join(&b'\n'), start.line) {
                let message = format!("this repeats line {first}, but the block is distinct");
                let line: u64 = start.line;
                return Err(Invalid {
                    line,
                    ..self.cursor.invalid("", message)
                });
            }
        }
        if block.is_cases {
            self.record.case = 0;
            if let Some(listener) = &mut self.listener {
                listener(start, end, &self.values);
            }
        }
        Ok(())
    }

    /// For faults that show only once a line is read to its end.
    pub(super) fn on_previous_line(&self, invalid: Invalid) -> Invalid {
        let line: u64 = (invalid.line - 1).max(1);
        Invalid { line, ..invalid }
    }

    pub(super) fn holds(&self, condition: &Condition) -> Checked<bool> {
        self.defined(condition.holds(&self.values), &condition.text)
    }

    fn defined<T>(&self, value: Option<T>, text: &str) -> Checked<T> {
        value.ok_or_else(|| {
            self.cursor
                .invalid("", format!("here `{text}` {UNDEFINED}"))
        })
    }

    fn value(&self, bound: &Bound) -> Checked<i128> {
        self.defined(bound.expr.value(&self.values), &bound.text)
    }

    pub(super) fn bounds(&self, slot: Slot) -> Checked<(i128, i128)> {
        let variable: &Variable = &self.shape.variables[slot];
        Ok((self.value(&variable.low)?, self.value(&variable.high)?))
    }

    pub(super) fn count(&self, count: &Bound) -> Checked<i128> {
        let value: i128 = self.value(count)?;
        if value < 0 {
            let message = format!("the count `{}` is {value}, which is negative", count.text);
            return Err(self.cursor.invalid("", message));
        }
        Ok(value)
    }
}
