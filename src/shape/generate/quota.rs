//! Steers values towards a sum or a count that a condition asks for, which chance would seldom meet.

use std::cmp::Ordering;

use super::generator::{Generator, Quota};
use crate::shape::expr::{Comparison, Condition, Expr};
use crate::shape::model::{Kind, Slot, Term};
use crate::shape::number::LARGEST;

impl<'a> Generator<'a> {
    /// Draws with the quotas of `condition` in force.
    pub fn with_quotas<T>(
        &mut self,
        condition: Option<&'a Condition>,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.quotas.len();
        let comparisons = match condition.map(|condition| &condition.alternatives[..]) {
            Some([comparisons]) => &comparisons[..],
            _ => &[],
        };
        for comparison in comparisons {
            let Comparison::Numbers(left, relation, right) = comparison else {
                continue;
            };
            let [below, at, above] =
                [Ordering::Less, Ordering::Equal, Ordering::Greater].map(relation.accepts);
            for (side, limit, allowed) in [
                (left, right, [below, at, above]),
                (right, left, [above, at, below]),
            ] {
                if let &Expr::Variable(total) = side
                    && let Kind::Total { .. } = self.shape.variables[total].kind
                {
                    let runs = (self.runs, self.runs_left);
                    self.quotas.push(Quota {
                        total,
                        limit,
                        allowed,
                        runs,
                    });
                }
            }
        }
        let result = draw(self);
        self.quotas.truncate(outer);
        result
    }

    /// What a total of `slot` must and may still gain, and how often `slot` is drawn from now on.
    fn room(&self, slot: Slot, total: Slot) -> Option<(i128, i128, i128)> {
        let (mut least, mut most, mut draws) = (-LARGEST, LARGEST, None);
        for quota in self.quotas.iter().filter(|quota| quota.total == total) {
            // A limit that is drawn later is not known yet.
            if quota.limit.last_slot() >= Some(slot) {
                continue;
            }
            let gap = quota.limit.value(&self.values)? - self.values.numbers[total];
            let [below, at, above] = quota.allowed;
            least = if below {
                least
            } else {
                least.max(gap + i128::from(!at))
            };
            most = if above {
                most
            } else {
                most.min(gap - i128::from(!at))
            };
            let later = (quota.runs.1 - 1).saturating_mul(self.runs / quota.runs.0.max(1));
            draws = Some((self.runs_left - later).max(1));
        }
        Some((least, most, draws?))
    }

    /// Narrows the range of a number so that its sums can still be met. `left` counts it and the
    /// elements after it, of `length`.
    pub fn towards_sums(
        &self,
        slot: Slot,
        (mut low, mut high): (i128, i128),
        (left, length): (i128, i128),
    ) -> (i128, i128) {
        let bounds = (low, high);
        for &total in &self.shape.variables[slot].totals {
            if let (Term::Value, Some((least, most, draws))) =
                (self.shape.term(total), self.room(slot, total))
            {
                let later = (draws - 1).saturating_mul(length).saturating_add(left - 1);
                // Each value takes up to twice its share, so the last are like the first.
                let share = |spare: i128| {
                    spare
                        .min(
                            (spare / later.saturating_add(1))
                                .saturating_mul(2)
                                .saturating_add(1),
                        )
                        .max(0)
                };
                let all = |value: i128| value.saturating_mul(later.saturating_add(1));
                high = high.min(
                    bounds
                        .0
                        .saturating_add(share(most.saturating_sub(all(bounds.0)))),
                );
                let needed = least.saturating_sub(bounds.1.saturating_mul(later));
                let even = bounds
                    .1
                    .saturating_sub(share(all(bounds.1).saturating_sub(least)));
                low = low.max(even).min(high).max(needed).min(bounds.1);
                high = high.max(low);
            }
        }
        (low, high)
    }

    /// For each count of `slot`, whether the next value or letter must add to it or must not.
    pub fn towards_counts(
        &mut self,
        slot: Slot,
        (left, length): (i128, i128),
    ) -> Vec<(&'a Term, bool)> {
        let mut demands = Vec::new();
        for &total in &self.shape.variables[slot].totals {
            let term = self.shape.term(total);
            if *term != Term::Value
                && let Some((least, most, draws)) = self.room(slot, total)
            {
                let chances = (draws - 1).saturating_mul(length).saturating_add(left);
                let ticket = self.random.between(0, chances - 1);
                if ticket < least {
                    demands.push((term, true));
                } else if ticket >= most {
                    demands.push((term, false));
                }
            }
        }
        demands
    }
}
