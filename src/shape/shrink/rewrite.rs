//! Writes a record back as a file after an edit, mending what depended on the edited values.
//!
//! Sequences follow their counts, and values are pulled inside their bounds. What cannot be mended
//! is left for validation to refuse.

use std::collections::HashSet;
use std::ops::Range;

use super::graphs::{self, Edge};
use crate::shape::expr::{Expr, Values};
use crate::shape::model::{
    Block, Graph, Index, Kind, Line, Loop, Rounds, Shape, Slot, Statement, Variable,
};
use crate::shape::number;
use crate::shape::read::Entry;
use crate::shape::writer::Writer;

#[derive(Default)]
pub(super) struct Edit {
    /// New values of entries, sorted by index.
    pub changes: Vec<(usize, i128)>,
    /// Where the first change lowers a count: the positions that its sequences lose.
    pub cut: Option<(Range<i128>, Mend)>,
}

/// What happens to the numbers after a cut.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mend {
    Keep,
    /// Those bounded by the count are positions, and follow their elements.
    Renumber,
    /// They go to a bound, to make up for what was cut from a sum.
    Raise,
    Lower,
}

struct Rewriter<'a> {
    shape: &'a Shape,
    entries: &'a [Entry],
    edit: &'a Edit,
    /// The entries left in the current block. Past them, values are made up.
    unread: Range<usize>,
    /// The count that was cut, while its value is in force.
    cut_slot: Option<Slot>,
    values: Values,
    writer: Writer,
    /// For each distinct variable, its values so far, and how many from its lower bound are known to be among them.
    taken: Vec<(HashSet<i128>, i128)>,
    /// A file with many more values than before is no use.
    steps_left: i128,
}

pub(super) fn rewrite(shape: &Shape, entries: &[Entry], edit: &Edit) -> Option<Vec<u8>> {
    let mut rewriter = Rewriter {
        shape,
        entries,
        edit,
        unread: 0..entries.len(),
        cut_slot: None,
        values: Values::new(shape.variables.len()),
        writer: Writer::default(),
        taken: vec![Default::default(); shape.variables.len()],
        steps_left: 2 * entries.len() as i128 + 100,
    };
    rewriter.statements(&shape.body)?;
    Some(rewriter.writer.finish())
}

impl<'a> Rewriter<'a> {
    fn next(&mut self) -> i128 {
        let Some(index) = self.unread.next() else {
            return 0;
        };
        match self
            .edit
            .changes
            .binary_search_by_key(&index, |change| change.0)
        {
            Ok(change) => self.edit.changes[change].1,
            Err(_) => self.entries[index].value,
        }
    }

    /// Steps over a block, and returns its entries.
    fn block(&mut self) -> Range<usize> {
        let end = (self.next() as usize).max(self.unread.start);
        std::mem::replace(&mut self.unread.start, end)..end
    }

    fn inside<T>(&mut self, block: Range<usize>, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.unread, block);
        let result = write(self);
        self.unread = outer;
        result
    }

    fn value(&self, expr: &Expr) -> Option<i128> {
        expr.value(&self.values)
    }

    fn cut(&self) -> Option<(Slot, &'a Range<i128>, Mend)> {
        let (range, mend) = self.edit.cut.as_ref()?;
        Some((self.cut_slot?, range, *mend))
    }

    /// Reads a count that may be the one that was cut, and returns its old and new value.
    fn count(&mut self, slot: Slot) -> (i128, i128) {
        let index = self.unread.clone().next();
        if self.edit.cut.is_some() && index == Some(self.edit.changes[0].0) {
            self.cut_slot = Some(slot);
        } else if self.cut_slot == Some(slot) {
            self.cut_slot = None;
        }
        (
            index.map_or(0, |index| self.entries[index].value),
            self.next(),
        )
    }

    /// Gives a sequence its new length, taking from it at the cut.
    fn resized<T: Clone + Default>(
        &mut self,
        mut items: Vec<T>,
        length: i128,
        index: Option<&Index>,
    ) -> Option<Vec<T>> {
        self.steps_left = Some(self.steps_left - length).filter(|&left| left >= 0)?;
        let length = usize::try_from(length).ok()?;
        let excess = items.len().saturating_sub(length);
        let at = self.cut().map_or(length, |(count, cut, _)| {
            // A parent array has no element for its root, so its positions lag behind.
            let lag = index.map_or(0, |_| (self.values.numbers[count] - length as i128).max(0));
            (cut.start - lag).clamp(0, length as i128) as usize
        });
        if excess > 0 {
            items.drain(at..at + excess);
        }
        items.resize(length, T::default());
        Some(items)
    }

    fn statements(&mut self, body: &[Statement]) -> Option<()> {
        body.iter()
            .try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Option<()> {
        match statement {
            Statement::Line(line) => self.line(line)?,
            Statement::Either { tag, tails } => {
                self.field(*tag)?;
                self.line(&tails[self.values.numbers[*tag] as usize])?;
            }
            Statement::Edges {
                slot,
                graph,
                tail,
                block,
            } => {
                self.start_block(block);
                self.edges(*slot, graph, tail)?;
            }
            Statement::Blank { optional: false } => self.writer.end_line(),
            Statement::Blank { optional: true } => {
                if self.next() == 1 {
                    self.writer.optional_blank();
                }
            }
            Statement::Loop(block) => self.rounds(block)?,
            Statement::If {
                condition,
                then,
                otherwise,
            } => {
                let branches = [(self.block(), then), (self.block(), otherwise)];
                let (block, body) = &branches[usize::from(!condition.holds(&self.values)?)];
                self.inside(block.clone(), |this| this.statements(body))?;
            }
            Statement::Sum { .. } => {}
        }
        Some(())
    }

    fn start_block(&mut self, block: &Block) {
        self.values.reset(self.shape.totals_over(block));
        block
            .columns
            .iter()
            .for_each(|&slot| self.taken[slot] = Default::default());
    }

    fn set_index(&mut self, index: Option<&Index>, position: i128) -> Option<()> {
        if let Some(index) = index {
            self.values.numbers[index.slot] = self.value(&index.first)? + position;
        }
        Some(())
    }

    fn rounds(&mut self, block: &Loop) -> Option<()> {
        let (old, new): (i128, i128) = match &block.rounds {
            Rounds::Exactly(count) => (self.next(), self.value(&count.expr)?),
            Rounds::Until { slot, .. } => self.count(*slot),
        };
        let rounds: Vec<Range<usize>> = (0..old).map(|_| self.block()).collect();
        self.start_block(&block.block);
        for (position, round) in (0..).zip(self.resized(rounds, new, block.index.as_ref())?) {
            self.set_index(block.index.as_ref(), position)?;
            self.inside(round, |this| this.statements(&block.body))?;
        }
        if let Rounds::Until {
            sentinel: Some(line),
            ..
        } = &block.rounds
        {
            self.writer.word(line);
            self.writer.end_line();
        }
        Some(())
    }

    fn line(&mut self, line: &Line) -> Option<()> {
        line.fields.iter().try_for_each(|&slot| self.field(slot))?;
        self.writer.end_line();
        Some(())
    }

    fn field(&mut self, slot: Slot) -> Option<()> {
        let variable: &Variable = &self.shape.variables[slot];
        self.values.reset(self.shape.totals_within(slot));
        if let Some(free) = variable.free_length {
            self.values.numbers[free] = self.count(free).1;
        }
        let Some(length) = &variable.length else {
            let (value, word) = self.item(slot)?;
            self.writer.word(&word);
            self.values.numbers[slot] = value;
            self.values.words[slot] = word;
            return Some(());
        };
        self.taken[slot] = Default::default();
        let old: Vec<_> = (0..self.next()).map(|_| self.skip_item(variable)).collect();
        let index = variable.index.as_ref();
        let mut items = Vec::new();
        for (position, entries) in (0..).zip(self.resized(old, self.value(&length.expr)?, index)?) {
            self.set_index(index, position)?;
            items.push(self.inside(entries, |this| this.item(slot))?);
        }
        match variable.kind {
            Kind::Permutation => rank(&mut items, self.value(&variable.low.expr)?),
            Kind::Number { .. } if variable.sorted => items.sort(),
            _ if variable.sorted => items.sort_by(|left, right| left.1.cmp(&right.1)),
            _ => {}
        }
        if variable.descending {
            items.reverse();
        }
        items.iter().for_each(|(_, word)| self.writer.word(word));
        Some(())
    }

    /// Steps over one element, and returns its entries.
    fn skip_item(&mut self, variable: &Variable) -> Range<usize> {
        let Range { start, end } = self.unread;
        let letters = match (&variable.kind, self.entries.get(start)) {
            (Kind::Word(_), Some(length)) => length.value as usize,
            _ => 0,
        };
        self.unread.start = end.min(start.saturating_add(letters).saturating_add(1));
        start..self.unread.start
    }

    /// The next value of a variable, as a number and as text.
    fn item(&mut self, slot: Slot) -> Option<(i128, Vec<u8>)> {
        let variable: &Variable = &self.shape.variables[slot];
        let (old, value) = self.count(slot);
        if variable.kind == Kind::Permutation {
            return Some((value, Vec::new()));
        }
        let (low, high) = (
            self.value(&variable.low.expr)?,
            self.value(&variable.high.expr)?,
        );
        let mut value = self.mended(variable, value, low, high).min(high).max(low);
        // A cut pulls values together. One that now repeats another takes the lowest that is free.
        if variable.distinct && !variable.is_word() && self.edit.cut.is_some() {
            let (taken, known) = &mut self.taken[slot];
            while !taken.insert(value) {
                value = low + *known;
                *known += 1;
            }
        }
        let word = match &variable.kind {
            Kind::Choice(words) => words[value as usize].clone().into_bytes(),
            Kind::Word(letters) => {
                let old = (0..old as usize)
                    .map(|position| letters.at(position).get(self.next() as usize).copied());
                let old: Vec<_> = old.collect();
                let new = self.resized(old, value, None)?.into_iter().enumerate();
                new.map(|(position, letter)| letter.unwrap_or(letters.at(position)[0]))
                    .collect()
            }
            _ => number::spell(value, variable.precision()).into_bytes(),
        };
        self.values.add_to_totals(self.shape, slot, value, &word);
        Some((value, word))
    }

    fn mended(&self, variable: &Variable, value: i128, low: i128, high: i128) -> i128 {
        let (Some((count, cut, mend)), Kind::Number { .. }) = (self.cut(), &variable.kind) else {
            return value;
        };
        let follows = |expr: &Expr| expr.slots().contains(&count);
        let is_index = |slot: Slot| self.shape.variables[slot].kind == Kind::Index;
        match (mend, &variable.edges_of) {
            (Mend::Renumber, Some(graph)) if follows(&graph.vertices.expr) => {
                value - (cut.end - cut.start)
            }
            _ if variable.is_count => value,
            (Mend::Renumber, _) if follows(&variable.high.expr) => {
                let first = i128::from(high >= self.values.numbers[count]);
                first + graphs::after_cut(value - first, cut).unwrap_or(cut.start - 1)
            }
            (Mend::Renumber, _) if variable.high.expr.slots().into_iter().any(is_index) => {
                low + graphs::after_cut(value - low, cut).unwrap_or(cut.start - 1)
            }
            (Mend::Raise, _) => high,
            (Mend::Lower, _) => low,
            _ => value,
        }
    }

    fn edges(&mut self, slot: Slot, graph: &Graph, tail: &Line) -> Option<()> {
        let first = self.value(&self.shape.variables[slot].low.expr)?;
        let (old_vertices, old_count) = (self.next(), self.next());
        let (vertices, count) = (
            self.value(&graph.vertices.expr)?,
            self.value(&graph.edges.expr)?,
        );
        let read = |_| Edge {
            ends: [self.next() - first, self.next() - first],
            tail: self.block(),
        };
        let mut edges: Vec<Edge> = (0..old_count).map(read).collect();
        if vertices < old_vertices {
            let at = self
                .cut()
                .map_or(vertices, |(_, cut, _)| cut.start.min(vertices));
            graphs::remove_vertices(&mut edges, &(at..at + old_vertices - vertices));
        } else {
            edges = self.resized(edges, count, None)?;
        }
        if count > self.entries.len() as i128 {
            return None;
        }
        for edge in graphs::mended(edges, graph, vertices, count)? {
            let mut ends = edge.ends.map(|end| first + end);
            if let Some([from, to]) = graph.ends {
                [self.values.numbers[from], self.values.numbers[to]] = ends;
                if !graph.directed
                    && tail
                        .condition
                        .as_ref()
                        .is_some_and(|own| !own.may_hold(&self.values, to))
                {
                    ends.reverse();
                    [self.values.numbers[from], self.values.numbers[to]] = ends;
                }
            }
            ends.iter()
                .for_each(|end| self.writer.word(end.to_string()));
            self.inside(edge.tail, |this| this.line(tail))?;
        }
        Some(())
    }
}

/// Makes a permutation of the values, keeping their order.
fn rank(items: &mut [(i128, Vec<u8>)], first: i128) {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| items[index].0);
    for (index, value) in order.into_iter().zip(first..) {
        items[index] = (value, value.to_string().into_bytes());
    }
}
