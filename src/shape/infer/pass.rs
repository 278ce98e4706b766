//! The second pass over a test, which adds it to the facts.

use super::facts::{Facts, scale};
use super::instance::Width;
use super::sample::Example;
use super::size::Var;
use super::tally::has_repeat;
use super::types::Type;
use super::walk::{Observer, walk};
use crate::shape::number::{self, LARGEST};

/// After this many rounds, a column is compared with what stays the same only once, as a whole.
const SINGLE_ROUNDS: usize = 64;

impl<'a> Facts<'a> {
    /// Adds one test, or returns the line that does not fit.
    pub fn observe(&mut self, example: &Example) -> Result<i128, u64> {
        let (plan, count) = (self.plan, self.fields.len());
        self.tests += 1;
        let mut pass = Pass {
            facts: self,
            numbers: vec![Vec::new(); count],
            words: vec![Vec::new(); count],
            lines: vec![Vec::new(); count],
            sums: vec![0; count],
            values: Vec::new(),
        };
        walk(plan, example, &mut pass)
    }
}

/// Gives earlier values in the units of `var`.
fn in_units(types: &[Type], var: Var, numbers: &[i128]) -> impl Fn(Var) -> Option<i128> {
    move |other| match scale(types, var, other) {
        1 => Some(numbers[other]),
        scale => numbers[other]
            .checked_mul(scale)
            .filter(|value| value.abs() <= LARGEST),
    }
}

/// One test's columns, until their loop ends.
struct Pass<'f, 'p, 'a> {
    facts: &'f mut Facts<'p>,
    numbers: Vec<Vec<i128>>,
    words: Vec<Vec<&'a [u8]>>,
    lines: Vec<Vec<&'a [u8]>>,
    sums: Vec<i128>,
    /// The values of the current field.
    values: Vec<i128>,
}

impl<'a> Observer<'a> for Pass<'_, '_, 'a> {
    fn field(
        &mut self,
        var: Var,
        words: &[&'a [u8]],
        numbers: &mut [i128],
        is_whole: bool,
    ) -> Option<()> {
        let (field, own_type) = (&self.facts.plan.fields[var], self.facts.types[var]);
        let own = &mut self.facts.fields[var];
        self.values.clear();
        for word in words {
            self.values.push(match own_type {
                Type::Number(places) => number::parse(word, places).ok()?,
                Type::Word(_) => word.len() as i128,
            });
        }
        own.observe(&self.values);
        let is_late = self.numbers[var].len() >= SINGLE_ROUNDS;
        let start = field
            .within
            .filter(|_| is_late)
            .map_or(0, |position| self.facts.plan.loops[position].index);
        own.compare(
            &self.values,
            |last| last >= start,
            in_units(&self.facts.types, var, numbers),
        );
        let levels = [
            field.is_array() || own_type.is_word(),
            field.within.is_some(),
        ];
        for (totals, _) in own.totals.iter_mut().zip(levels).filter(|level| level.1) {
            match own_type {
                Type::Word(_) if totals.counts.is_empty() => {}
                Type::Word(_) => words.iter().for_each(|word| totals.add(word)),
                Type::Number(_) => totals.add(&self.values),
            }
        }
        if levels[0] {
            own.totals[0].end(numbers, is_whole);
        }
        if own_type.is_word()
            && !words
                .iter()
                .all(|word| own.words.observe(word, field.width == Some(Width::Text)))
        {
            return None;
        }
        match (field.is_array(), own_type) {
            (true, Type::Word(_)) => own.order.observe(words),
            (true, _) => own.order.observe(&self.values),
            (false, Type::Word(_)) if field.is_column() => self.words[var].push(words[0]),
            (false, _) if field.is_column() => self.numbers[var].push(self.values[0]),
            _ => {}
        }
        if field.is_array() {
            own.lengths.add(words.len() as i128);
        } else {
            numbers[var] = self.values[0];
            if field.is_count
                || own_type.is_word()
                || field
                    .within
                    .is_none_or(|position| self.facts.plan.loops[position].body.len() > 1)
            {
                self.sums[var] = (self.sums[var] + numbers[var].max(0)).min(LARGEST);
                own.most_in_file = own.most_in_file.max(self.sums[var]);
                if field.line < var {
                    own.most_product = own
                        .most_product
                        .max(numbers[var - 1].saturating_mul(numbers[var]));
                }
            }
        }
        Some(())
    }

    fn end_line(&mut self, first: Var, text: &'a [u8]) {
        let field = &self.facts.plan.fields[first];
        if field.is_column()
            && field
                .within
                .is_some_and(|position| !self.facts.loops[position].has_repeated_line)
        {
            self.lines[first].push(text);
        }
    }

    fn end_loop(&mut self, position: usize, rounds: i128, numbers: &[i128], is_whole: bool) {
        let Facts {
            plan,
            types,
            fields,
            loops,
            ..
        } = &mut *self.facts;
        let (index, own) = (plan.loops[position].index, &mut loops[position]);
        fields[index].span.add(rounds);
        let members = || {
            (index..plan.fields.len()).filter(|&var| {
                plan.fields[var].within == Some(position) && plan.fields[var].width.is_some()
            })
        };
        for var in members() {
            let late = self.numbers[var].get(SINGLE_ROUNDS..).unwrap_or_default();
            fields[var].compare(late, |last| last < index, in_units(types, var, numbers));
        }
        let could_count = |var: &Var| {
            (1..=2).all(|end| {
                fields[index + end]
                    .gap(*var)
                    .is_some_and(|gap| gap.span.most <= 0)
            })
        };
        own.graph
            .take_if(|_| !plan.fields[index].scope.iter().any(could_count));
        if let Some(graph) = &mut own.graph {
            let edges: Vec<_> = self.numbers[index + 1]
                .iter()
                .zip(&self.numbers[index + 2])
                .map(|(&from, &to)| [from, to])
                .collect();
            graph.observe(&edges, numbers, is_whole);
        }
        let mut is_told_apart = own.graph.as_ref().is_some_and(|graph| !graph.has_repeat);
        for var in members() {
            let facts = &mut fields[var];
            facts.totals[1].end(numbers, is_whole);
            if plan.fields[var].is_column() {
                facts.order.observe(&self.numbers[var]);
                facts.order.observe(&self.words[var]);
                is_told_apart |= !facts.order.has_repeat;
            }
            self.numbers[var].clear();
            self.words[var].clear();
        }
        for var in members() {
            let lines = std::mem::take(&mut self.lines[var]);
            own.has_repeated_line = own.has_repeated_line
                || var != index + 1 && !lines.is_empty()
                || !is_told_apart && has_repeat(lines);
        }
    }
}
