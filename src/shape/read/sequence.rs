//! Checks that the values of an array or a column are sorted or distinct.

use std::hash::Hash;

use super::cursor::shown;
use super::reader::{Checked, Reader, Sequence};
use crate::shape::mixer::Mixer;
use crate::shape::model::{Block, Slot};
use crate::shape::number;

/// The places of the earliest repeat and of what it repeats. Sorting keeps to the processor's cache,
/// where a hash table of a million values misses it at every step.
pub(super) fn first_repeat<T: Ord + Hash>(
    values: impl Iterator<Item = (T, usize)> + Clone,
) -> Option<(usize, usize)> {
    // Hashes are small and sort fast, and mostly show that nothing repeats.
    let mut hashes: Vec<_> = values
        .clone()
        .map(|(value, _)| Mixer::hash_of(value))
        .collect();
    hashes.sort_unstable();
    hashes.windows(2).find(|pair| pair[0] == pair[1])?;
    let mut placed: Vec<_> = values.collect();
    placed.sort_unstable();
    let equal = placed.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    equal.map(|pair| (pair[1].1, pair[0].1)).min()
}

impl<'a> Reader<'a> {
    /// Adds the value just read. `index` is its position in an array, from 1.
    pub(super) fn extend(
        &mut self,
        slot: Slot,
        index: Option<i128>,
        value: i128,
        word: &'a [u8],
    ) -> Checked {
        let variable = &self.shape.variables[slot];
        if self.is_answer || !(variable.sorted || variable.distinct) {
            return Ok(());
        }
        let offset_bits = self.offset_bits();
        let sequence = &mut self.sequences[slot];
        let key = if variable.is_word() {
            (0, word)
        } else {
            (value, &[][..])
        };
        if variable.distinct && variable.is_word() {
            sequence.words.push((word, self.cursor.word_start()));
        } else if variable.distinct {
            let hash = Mixer::hash_of(value) & !offset_bits;
            sequence
                .numbers
                .push(hash | self.cursor.word_start() as u64);
        }
        let side = match sequence.previous.replace(key) {
            Some(last) if variable.descending && last < key => "greater",
            Some(last) if variable.sorted && !variable.descending && last > key => "less",
            _ => return Ok(()),
        };
        let index = index.map(|index| format!("[{index}]")).unwrap_or_default();
        let message = format!(
            "{}{index} is {}, {side} than the value before it",
            variable.name,
            shown(word)
        );
        Err(self.fault(slot, message))
    }

    /// Ends an array or a column, so that the next starts afresh.
    pub(super) fn end_sequence(&mut self, slot: Slot) -> Checked {
        let Sequence { numbers, words, .. } = std::mem::take(&mut self.sequences[slot]);
        let Some((offset, _)) = self
            .repeated_number(slot, numbers)
            .or_else(|| first_repeat(words.iter().copied()))
        else {
            return Ok(());
        };
        let variable = &self.shape.variables[slot];
        let (word, cursor) = self.cursor.back_at(offset);
        let mut label = variable.name.clone();
        if variable.length.is_some() {
            let before = &self.cursor.bytes[self.array_start..offset];
            label += &format!("[{}]", memchr::memchr_iter(b' ', before).count() + 1);
        }
        let message = format!("{label} is {}, a repeat of an earlier value", shown(word));
        Err(cursor.invalid(&variable.name, message))
    }

    fn offset_bits(&self) -> u64 {
        (self.cursor.bytes.len() as u64 + 1).next_power_of_two() - 1
    }

    /// As [`first_repeat`]. Only the numbers that share a hash are read again.
    fn repeated_number(&self, slot: Slot, mut numbers: Vec<u64>) -> Option<(usize, usize)> {
        let (bits, places) = (self.offset_bits(), self.shape.variables[slot].precision());
        numbers.sort_unstable();
        let alike = numbers.chunk_by(|left, right| left | bits == right | bits);
        let suspects = alike.filter(|run| run.len() > 1).flatten().map(|entry| {
            let offset = (entry & bits) as usize;
            let mut words = self.cursor.bytes[offset..].split(u8::is_ascii_whitespace);
            (
                number::parse(words.next().unwrap_or_default(), places).ok(),
                offset,
            )
        });
        first_repeat(suspects.collect::<Vec<_>>().into_iter())
    }

    pub(super) fn end_columns(&mut self, block: &Block) -> Checked {
        block
            .columns
            .iter()
            .try_for_each(|&slot| self.end_sequence(slot))
    }
}
