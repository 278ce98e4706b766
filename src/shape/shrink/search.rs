//! Decides which edits to try, the most promising first.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::prober::{EFFORTS, Probe, Prober, Progress, cut_pieces, descend, until_stuck};
use super::rewrite::{Edit, Mend, rewrite};
use crate::shape::model::Shape;
use crate::shape::read::{Entry, Role};

/// Gaps are closed one by one only among this many different numbers.
const MAX_GAPS: usize = 16;
/// Numbers above `READABLE` are moved in pairs, if there are at most `MAX_PAIRED` of them.
const READABLE: i128 = 20;
const MAX_PAIRED: usize = 6;

struct Search<'a> {
    shape: &'a Shape,
    prober: Prober<'a>,
    /// The record of `prober.best`.
    entries: Rc<[Entry]>,
}

impl Shape {
    /// The smallest input found that still fails. An invalid input comes back as it is.
    ///
    /// `still_fails` sees only valid inputs, each at most once, and never `input` itself.
    pub(crate) fn shrink(
        &self,
        input: &[u8],
        still_fails: &mut dyn FnMut(&[u8]) -> Probe,
    ) -> Vec<u8> {
        let Some(entries) = self.record(input) else {
            return input.to_vec();
        };
        let mut search = Search {
            shape: self,
            prober: Prober::new(input, still_fails),
            entries: entries.into(),
        };
        until_stuck(|effort| search.pass(effort));
        search.prober.best
    }
}

/// Every accepted edit lowers this, so the search ends.
fn weight(entries: &[Entry]) -> (usize, u128, Vec<u128>) {
    let values = entries.iter().filter(|entry| entry.role != Role::Structure);
    let sizes: Vec<u128> = values
        .map(|entry| entry.value.unsigned_abs() * 2 + u128::from(entry.value < 0))
        .collect();
    let total = sizes
        .iter()
        .fold(0_u128, |total, &size| total.saturating_add(size));
    (entries.len(), total, sizes)
}

impl Search<'_> {
    fn pass(&mut self, effort: i128) -> Progress {
        if self.shorten(effort)? {
            return Ok(true);
        }
        // Each value costs probes, so values wait until finer cuts have had their turn.
        let values = self.indexes(Entry::is_value).len();
        if values as i128 > 2 * effort && effort < EFFORTS[EFFORTS.len() - 1] {
            return Ok(false);
        }
        let (length, total, _) = weight(&self.entries);
        self.move_together()?;
        self.simplify_runs(effort)?;
        self.lower_each()?;
        if effort > EFFORTS[0] {
            self.lower_pairs()?;
        }
        // Numbers that hold each other back can creep down for thousands of probes.
        let (new_length, new_total, _) = weight(&self.entries);
        Ok(new_length < length || new_total < total - total / 8)
    }

    fn attempt(&mut self, base: &[Entry], edit: &Edit) -> Progress {
        let candidate = rewrite(self.shape, base, edit).filter(|bytes| self.prober.is_new(bytes));
        let entries = candidate
            .as_ref()
            .and_then(|bytes| self.shape.record(bytes));
        match (candidate, entries) {
            (Some(candidate), Some(entries)) if weight(&entries) < weight(&self.entries) => {
                let fails = self.prober.probe(candidate)?;
                if fails {
                    self.entries = entries.into();
                }
                Ok(fails)
            }
            _ => self.prober.skip(),
        }
    }

    /// Tries new values for the entries of `base` at `indexes`.
    fn change(
        &mut self,
        base: &[Entry],
        indexes: &[usize],
        new: impl Fn(&Entry) -> i128,
    ) -> Progress {
        // After an edit that took another branch, an index may point at anything.
        let is_value = |&&index: &&usize| base.get(index).is_some_and(Entry::is_value);
        let changes = indexes
            .iter()
            .filter(is_value)
            .map(|&index| (index, new(&base[index])));
        let changes: Vec<(usize, i128)> = changes.collect();
        self.attempt(base, &Edit { changes, cut: None })
    }

    fn indexes(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<usize> {
        (0..self.entries.len())
            .filter(|&index| wanted(&self.entries[index]))
            .collect()
    }

    /// Visits entries in order. An edit leaves those before it in place, so that is safe.
    fn for_each(&mut self, mut visit: impl FnMut(&mut Self, usize, Entry) -> Progress) -> Progress {
        let mut progress = false;
        let mut index: usize = 0;
        while let Some(&entry) = self.entries.get(index) {
            if entry.value != entry.simplest {
                progress |= visit(self, index, entry)?;
            }
            index += 1;
        }
        Ok(progress)
    }

    /// Lowers each count, the outermost first: cases, then elements, rows, vertices and letters.
    fn shorten(&mut self, effort: i128) -> Progress {
        self.for_each(|this, index, entry| {
            if entry.role != Role::Count {
                return Ok(false);
            }
            let cut = |piece: Range<i128>| {
                Ok(this.cut(index, piece.clone(), Mend::Renumber)?
                    || this.cut(index, piece, Mend::Keep)?)
            };
            if cut_pieces(entry.value, effort, cut)? {
                return Ok(true);
            }
            if entry.case == 0 && this.entries.iter().any(|entry| entry.case > 0) {
                return Ok(false);
            }
            for mend in [Mend::Raise, Mend::Lower] {
                for length in [entry.value / 2, entry.value - 1] {
                    if length > 0
                        && entry.value > 2
                        && this.cut(index, length..entry.value, mend)?
                    {
                        return Ok(true);
                    }
                }
            }
            Ok(false)
        })
    }

    fn cut(&mut self, index: usize, piece: Range<i128>, mend: Mend) -> Progress {
        let base = self.entries.clone();
        let count = base[index].value - (piece.end - piece.start);
        if count < base[index].simplest {
            return Ok(false);
        }
        let edit = Edit {
            changes: vec![(index, count)],
            cut: Some((piece, mend)),
        };
        self.attempt(&base, &edit)
    }

    /// Moves the numbers of a case as one, for failures that hang on how they relate.
    fn move_together(&mut self) -> Progress {
        let mut cases: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for index in self.indexes(|entry| entry.role == Role::Number) {
            cases
                .entry(self.entries[index].case)
                .or_default()
                .push(index);
        }
        let length = self.entries.len();
        let mut progress = false;
        for indexes in cases.values().filter(|indexes| indexes.len() > 1) {
            for step in [Self::rank, Self::translate, Self::scale, Self::close_gaps] {
                progress |= step(self, indexes)?;
                // Another branch was taken, so the indexes are stale.
                if self.entries.len() != length {
                    return Ok(true);
                }
            }
        }
        Ok(progress)
    }

    /// The different values at these indexes, in order.
    fn levels(&self, indexes: &[usize]) -> Vec<i128> {
        let entries = indexes.iter().filter_map(|&index| self.entries.get(index));
        let mut levels: Vec<i128> = entries.map(|entry| entry.value).collect();
        levels.sort_unstable();
        levels.dedup();
        levels
    }

    /// Keeps only the order of the values.
    fn rank(&mut self, indexes: &[usize]) -> Progress {
        let (base, levels) = (self.entries.clone(), self.levels(indexes));
        let rank = |entry: &Entry| levels.partition_point(|&level| level < entry.value) as i128;
        let least = indexes
            .iter()
            .map(|&index| base[index].simplest)
            .min()
            .unwrap_or(0);
        self.change(&base, indexes, |entry| least + rank(entry))
    }

    /// Keeps the differences.
    fn translate(&mut self, indexes: &[usize]) -> Progress {
        let base = self.entries.clone();
        let offsets = indexes
            .iter()
            .map(|&index| base[index].value - base[index].simplest);
        let mut offsets: Vec<i128> = offsets.collect();
        offsets.sort_unstable();
        let nearest: i128 = 0.clamp(offsets[0], offsets[offsets.len() - 1]);
        let offset: i128 = if nearest == 0 {
            offsets[offsets.len() / 2]
        } else {
            nearest
        };
        descend(offset.abs(), |gone| {
            self.change(&base, indexes, |entry| entry.value - gone * offset.signum())
        })
    }

    /// Keeps the ratios, exactly if the differences have a common factor.
    fn scale(&mut self, indexes: &[usize]) -> Progress {
        let levels = self.levels(indexes);
        let common = levels
            .windows(2)
            .fold(0, |common, pair| gcd(common, pair[1] - pair[0]));
        let mut progress = false;
        for divisor in [common, 1000, 10, 2]
            .into_iter()
            .filter(|&divisor| divisor > 1)
        {
            while self.change(&self.entries.clone(), indexes, |entry| {
                entry.value.div_euclid(divisor)
            })? {
                progress = true;
            }
        }
        Ok(progress)
    }

    /// Moves a value towards its inner neighbour, and with it those equal to it or further out.
    fn close_gaps(&mut self, indexes: &[usize]) -> Progress {
        let mut progress = false;
        for sign in [1, -1] {
            for gap in 0..MAX_GAPS {
                let base = self.entries.clone();
                let mut levels: Vec<i128> = self
                    .levels(indexes)
                    .iter()
                    .map(|level| level * sign)
                    .collect();
                levels.retain(|&level| level > 0);
                levels.push(0);
                levels.sort_unstable();
                let (Some(&[inner, outer]), true) =
                    (levels.get(gap..gap + 2), levels.len() <= MAX_GAPS)
                else {
                    break;
                };
                progress |= descend(outer - inner, |gone| {
                    let shift = |entry: &Entry| {
                        if entry.value * sign >= outer {
                            gone * sign
                        } else {
                            0
                        }
                    };
                    self.change(&base, indexes, |entry| entry.value - shift(entry))
                })?;
            }
        }
        Ok(progress)
    }

    /// Resets whole runs of values, for inputs that must stay long.
    fn simplify_runs(&mut self, effort: i128) -> Progress {
        let mut indexes = self.indexes(Entry::is_value);
        indexes.retain(|&index| self.entries[index].value != self.entries[index].simplest);
        let length = self.entries.len();
        cut_pieces(indexes.len() as i128, effort, |piece| {
            let piece = piece.start as usize..piece.end as usize;
            let fails = self.entries.len() == length
                && self.change(&self.entries.clone(), &indexes[piece.clone()], |entry| {
                    entry.simplest
                })?;
            if fails {
                indexes.drain(piece);
            }
            Ok(fails)
        })
    }

    /// Moves two large values towards zero in step, which keeps their sum or their difference.
    fn lower_pairs(&mut self) -> Progress {
        let indexes =
            self.indexes(|entry| entry.role == Role::Number && entry.value.abs() > READABLE);
        if indexes.len() > MAX_PAIRED {
            return Ok(false);
        }
        let mut progress = false;
        for (position, &first) in indexes.iter().enumerate() {
            for &second in &indexes[position + 1..] {
                let (base, pair) = (self.entries.clone(), self.levels(&[first, second]));
                let distance = pair.iter().map(|value| value.abs()).min().unwrap_or(0);
                progress |= descend(distance, |gone| {
                    let moves = |entry: &Entry| i128::from(pair.contains(&entry.value));
                    self.change(&base, &indexes, |entry| {
                        entry.value - gone * entry.value.signum() * moves(entry)
                    })
                })?;
            }
        }
        Ok(progress)
    }

    fn lower_each(&mut self) -> Progress {
        self.for_each(|this, index, entry| {
            if !entry.is_value() {
                return Ok(false);
            }
            let base = this.entries.clone();
            let offset = entry.value - entry.simplest;
            descend(offset.abs(), |gone| {
                this.change(&base, &[index], |entry| {
                    entry.value - gone * offset.signum()
                })
            })
        })
    }
}

fn gcd(left: i128, right: i128) -> i128 {
    if right == 0 {
        left
    } else {
        gcd(right, left % right)
    }
}
