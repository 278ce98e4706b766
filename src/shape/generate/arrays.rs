//! Chooses the values of an array, or of a column that is sorted or distinct.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::draw::window;
use super::generator::{Drawn, Generator, Item, unsatisfiable};
use super::overrides::Order;
use super::seen::Seen;
use crate::shape::model::{Block, Kind, Slot};

const ELEMENT_TRIES: u32 = 100_000;

impl Generator<'_> {
    pub fn array(&mut self, slot: Slot, length: i128) -> Drawn {
        self.elements(slot, length, &mut |this, (_, text)| {
            this.writer.word(text);
            this.check_room(0)
        })
    }

    /// Draws a block's columns ahead of its rounds, and starts its totals.
    pub fn start_block(&mut self, block: &Block, rounds: i128) -> Drawn {
        self.values.reset(self.shape.totals_over(block));
        for &slot in &block.columns {
            // The rounds add these values to the totals, so the drawing must not.
            let before = self.totals();
            let mut column = Vec::new();
            self.elements(slot, rounds, &mut |_, item| {
                column.push(item);
                Ok(())
            })?;
            column.reverse();
            self.columns[slot] = column;
            self.restore(&before);
        }
        Ok(())
    }

    pub fn end_round(&mut self, block: &Block) {
        for &slot in &block.columns {
            self.columns[slot].pop();
        }
    }

    fn elements(
        &mut self,
        slot: Slot,
        length: i128,
        take: &mut dyn FnMut(&mut Self, Item) -> Drawn,
    ) -> Drawn {
        // A value takes two bytes at least.
        self.check_room(length * 2)?;
        let length = self.spend(length)?;
        if length == 0 {
            return Ok(());
        }
        let variable = &self.shape.variables[slot];
        let own_order = if variable.descending {
            Order::Descending
        } else {
            Order::Ascending
        };
        let order = self
            .overrides
            .of(slot)
            .order
            .or(variable.sorted.then_some(own_order));
        let drawn = if order == Some(Order::Equal) {
            1
        } else {
            length
        };
        let is_plain =
            variable.index.is_none() && variable.each.is_none() && variable.totals.is_empty();
        if variable.is_word() || !(is_plain || variable.kind == Kind::Permutation) {
            let mut items = self.one_by_one(slot, drawn)?;
            let is_word = variable.is_word();
            arrange(&mut items, order, |left, right| {
                if is_word {
                    left.1.cmp(&right.1)
                } else {
                    left.0.cmp(&right.0)
                }
            });
            return items
                .iter()
                .cycle()
                .take(length)
                .try_for_each(|item| take(self, item.clone()));
        }
        let range = self.range(slot)?;
        let mut numbers = if variable.distinct {
            self.distinct_numbers(slot, drawn, range)?
        } else {
            (0..drawn)
                .map(|_| self.within(slot, range.0, range.1))
                .collect()
        };
        arrange(&mut numbers, order, Ord::cmp);
        for (position, &value) in numbers.iter().cycle().take(length).enumerate() {
            let item = self.spelt(slot, value);
            self.set_index(variable.index.as_ref(), position as i128)?;
            self.check_each(slot, &item)?;
            take(self, item)?;
        }
        Ok(())
    }

    /// For elements that may each have to be drawn again.
    fn one_by_one(&mut self, slot: Slot, length: usize) -> Drawn<Vec<Item>> {
        let variable = &self.shape.variables[slot];
        let mut seen = HashSet::new();
        let mut items = Vec::new();
        let mut range = (0, 0);
        for position in 0..length as i128 {
            if position == 0 || variable.index.is_some() {
                self.set_index(variable.index.as_ref(), position)?;
                range = self.range(slot)?;
            }
            items.push(self.retry(ELEMENT_TRIES, |this| {
                let item = this.item(slot, range, (length as i128 - position, length as i128))?;
                this.check_each(slot, &item)?;
                if variable.distinct && !seen.insert(item.1.clone()) {
                    return unsatisfiable(format!(
                        "{length} distinct values were not found for {}",
                        variable.name
                    ));
                }
                Ok(item)
            })?);
        }
        Ok(items)
    }

    fn check_each(&mut self, slot: Slot, (value, text): &Item) -> Drawn {
        let Some(each) = &self.shape.variables[slot].each else {
            return Ok(());
        };
        self.values.set_word(slot, text);
        self.values.numbers[slot] = *value;
        self.require(Some(each))
    }

    fn distinct_numbers(
        &mut self,
        slot: Slot,
        length: usize,
        range: (i128, i128),
    ) -> Drawn<Vec<i128>> {
        let (low, high) = window(
            self.style,
            range.0,
            range.1,
            self.reach().max(length as i128),
        );
        let choices: i128 = high - low + 1;
        if choices < length as i128 {
            let name: &str = &self.shape.variables[slot].name;
            return unsatisfiable(format!(
                "{name} needs {length} distinct values from {low} to {high}"
            ));
        }
        let mut numbers: Vec<i128> = Vec::with_capacity(length);
        if choices <= 2 * length as i128 {
            numbers.extend(low..=high);
            self.random.shuffle(&mut numbers);
            numbers.truncate(length);
            return Ok(numbers);
        }
        let mut seen = Seen::with_capacity(length);
        while numbers.len() < length {
            let mut value: i128 = self.within(slot, low, high);
            // Over half of the choices are free, so this takes under two draws on average.
            while !seen.insert_number(value - low) {
                value = self.random.between(low, high);
            }
            numbers.push(value);
        }
        Ok(numbers)
    }
}

fn arrange<T>(items: &mut [T], order: Option<Order>, compare: impl Fn(&T, &T) -> Ordering) {
    if order.is_some() {
        items.sort_unstable_by(compare);
    }
    if order == Some(Order::Descending) {
        items.reverse();
    }
}
