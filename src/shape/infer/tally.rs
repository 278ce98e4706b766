//! Running summaries of what has held in all tests so far.

use std::cmp::Ordering;

use super::size::{Form, Var};
use crate::shape::connectivity::{Components, compacted, on_directed_cycle};
use crate::shape::number::LARGEST;

/// The least and the most of some numbers, and how many there were.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub least: i128,
    pub most: i128,
    pub seen: u64,
}

impl Default for Span {
    fn default() -> Self {
        Self {
            least: LARGEST,
            most: -LARGEST,
            seen: 0,
        }
    }
}

impl Span {
    pub fn add(&mut self, value: i128) {
        (self.least, self.most, self.seen) =
            (self.least.min(value), self.most.max(value), self.seen + 1);
    }

    pub fn ends(self) -> (i128, i128) {
        if self.seen == 0 {
            (0, 0)
        } else {
            (self.least, self.most)
        }
    }

    pub fn is_constant(self) -> bool {
        self.least == self.most
    }
}

/// A value minus an expression over earlier ones.
#[derive(Clone, Debug)]
pub(super) struct Gap {
    pub form: Form,
    /// The latest variable that `form` uses.
    pub last: Var,
    pub span: Span,
    /// How often it was at its most.
    pub hits: u64,
    pub was_zero: bool,
    /// It was once so small that it could as well have been zero.
    pub was_small: bool,
    /// The value was once at least half of the expression.
    pub was_close: bool,
}

impl Gap {
    pub fn new(form: Form) -> Self {
        Self {
            form,
            last: form.vars().max().unwrap_or(0),
            span: Span::default(),
            hits: 0,
            was_zero: false,
            was_small: false,
            was_close: false,
        }
    }

    /// Returns whether the gap can still support a claim.
    pub fn observe(&mut self, value: i128, other: i128) -> bool {
        let gap = value - other;
        self.hits = if gap > self.span.most {
            1
        } else {
            self.hits + u64::from(gap == self.span.most)
        };
        self.span.add(gap);
        self.was_zero |= gap == 0;
        self.was_small |= gap.abs() <= 3;
        self.was_close |= 2 * value >= other && value > 1;
        let is_plain = matches!(self.form, Form::Of(_));
        self.span.most <= 1
            || self.span.is_constant()
            || is_plain && (self.span.least >= -1 || !self.was_zero)
    }
}

/// How the elements of an array, or the values of a column, follow each other.
#[derive(Clone, Default)]
pub(super) struct Order {
    pub rises: u64,
    pub falls: u64,
    pub has_repeat: bool,
    /// The number of neighbours compared, and of sequences that had any.
    pub steps: u64,
    pub sequences: u64,
}

impl Order {
    pub fn observe<T: Ord + Copy>(&mut self, values: &[T]) {
        self.steps += values.len().saturating_sub(1) as u64;
        self.sequences += u64::from(values.len() > 1);
        if self.rises > 0 && self.falls > 0 && self.has_repeat {
            return;
        }
        for pair in values.windows(2) {
            match pair[0].cmp(&pair[1]) {
                Ordering::Less => self.rises += 1,
                Ordering::Greater => self.falls += 1,
                Ordering::Equal => self.has_repeat = true,
            }
        }
        // A repeat among many values mostly shows among the first few.
        let is_open = !self.has_repeat && self.rises > 0 && self.falls > 0;
        self.has_repeat |= is_open
            && (has_repeat(values[..values.len().min(1000)].to_vec())
                || values.len() > 1000 && has_repeat(values.to_vec()));
    }
}

pub(super) fn has_repeat<T: Ord>(mut values: Vec<T>) -> bool {
    values.sort_unstable();
    values.windows(2).any(|pair| pair[0] == pair[1])
}

/// Sums and counts over each array or word, or over all rounds of a loop.
#[derive(Clone, Default)]
pub(super) struct Totals {
    /// A letter or a number, with how often it has come in this group and in earlier ones.
    pub counts: Vec<(i128, i128, Span)>,
    sum: i128,
    pub sums: Span,
    /// Between the sum and the values before the group.
    pub gaps: Vec<Gap>,
    size: i128,
    pub sizes: Span,
}

impl Totals {
    pub fn new(symbols: &[i128], gaps: Vec<Gap>) -> Self {
        Self {
            counts: symbols
                .iter()
                .map(|&symbol| (symbol, 0, Span::default()))
                .collect(),
            gaps,
            ..Self::default()
        }
    }

    pub fn add<T: Copy + Into<i128>>(&mut self, values: &[T]) {
        self.size += values.len() as i128;
        self.sum = values.iter().fold(self.sum, |sum, &value| {
            (sum + value.into()).clamp(-LARGEST, LARGEST)
        });
        for (symbol, count, _) in &mut self.counts {
            *count += values
                .iter()
                .filter(|&&value| value.into() == *symbol)
                .count() as i128;
        }
    }

    pub fn end(&mut self, numbers: &[i128], is_whole: bool) {
        let (sum, size) = (
            std::mem::take(&mut self.sum),
            std::mem::take(&mut self.size),
        );
        self.counts.retain_mut(|(_, count, span)| {
            let count = std::mem::take(count);
            if is_whole || count > span.most.max(1) {
                span.add(count);
            }
            span.least > 0 || span.most <= 1
        });
        if is_whole {
            self.sums.add(sum);
            self.sizes.add(size);
            self.gaps.retain_mut(|gap| {
                gap.form
                    .value(|var| Some(numbers[var]))
                    .is_some_and(|other| gap.observe(sum, other))
            });
        }
    }
}

/// What the first two values of a repeated line have been, taken as edges.
#[derive(Clone, Default)]
pub(super) struct GraphFacts {
    /// A loop or a repeated edge.
    pub has_repeat: bool,
    /// Also counting an edge and its reverse as repeats.
    pub has_reverse: bool,
    pub has_cycle: bool,
    pub has_directed_cycle: bool,
    /// The variables that were always one more than the edges of a spanning forest.
    pub spanned: Vec<Var>,
    pub edges: Span,
}

impl GraphFacts {
    pub fn observe(&mut self, edges: &[[i128; 2]], numbers: &[i128], is_whole: bool) {
        self.edges.add(edges.len() as i128);
        let (small, vertices) = compacted(edges);
        let mut components = Components::new(vertices);
        let joins = small
            .iter()
            .filter(|&&[from, to]| components.join(from, to))
            .count();
        self.spanned
            .retain(|&var| !is_whole || numbers[var] == joins as i128 + 1);
        if joins == edges.len() {
            return;
        }
        self.has_cycle = true;
        let repeats = |key: fn([usize; 2]) -> [usize; 2]| {
            let keys = small
                .iter()
                .map(|&edge| key(edge))
                .map(|[from, to]| (from as u64) << 32 | to as u64);
            small.iter().any(|[from, to]| from == to) || has_repeat(keys.collect())
        };
        self.has_reverse = self.has_reverse || repeats(|[from, to]| [from.min(to), from.max(to)]);
        self.has_repeat = self.has_repeat || self.has_reverse && repeats(|edge| edge);
        let is_ordered = || edges.iter().all(|[from, to]| from < to);
        self.has_directed_cycle =
            self.has_directed_cycle || !is_ordered() && on_directed_cycle(edges).is_some();
    }
}
