//! Works out how far values can go, and lets counts go below what the tests show.

use super::draft::{Claim, Draft};
use super::plan::POSITION;
use super::size::{Form, Size, Var};
use super::types::Type;
use crate::shape::number::LARGEST;

/// So many tests would reach the true lower bound of a count, if they come this near to 1.
const MANY_TESTS: usize = 10;
const SMALL_COUNT: i128 = 4;

impl Draft<'_> {
    /// What `size` can be where it bounds `var`.
    pub fn reach(&self, var: Var, size: Size) -> Option<(i128, i128)> {
        size.range(|other| match other {
            _ if !self.is_index(other) => {
                let ((low, high), scale) = (self.rules[other].range, self.facts.scale(var, other));
                (
                    low.saturating_mul(scale).max(-LARGEST),
                    high.saturating_mul(scale).min(LARGEST),
                )
            }
            POSITION => (1, self.most_rounds(var)),
            _ => (1, self.most_rounds(other)),
        })
    }

    /// The most that the bounds by other values allow, if there are any.
    pub fn furthest_bound(&self, var: Var) -> Option<i128> {
        let reaches = self.rules[var]
            .uppers()
            .filter_map(|size| self.reach(var, size));
        reaches.map(|reach| reach.1).min()
    }

    /// The most elements of an array, or rounds of the loop with this index.
    fn most_rounds(&self, var: Var) -> i128 {
        let size = self.facts.plan.sizes().find(|own| own.0 == var);
        let range = |other| {
            if self.is_index(other) {
                (1, self.most_rounds(other))
            } else {
                self.rules[other].range
            }
        };
        size.and_then(|(_, size)| size.range(range))
            .map_or(i128::from(u64::MAX), |reach| reach.1.max(1))
    }

    pub(super) fn lower_counts(&mut self) {
        let (plan, shown) = (self.facts.plan, self.rules.clone());
        let lowered = |least: i128| {
            if self.facts.tests >= MANY_TESTS && least <= SMALL_COUNT {
                least
            } else {
                least.min(1)
            }
        };
        for (var, rules) in self.rules.iter_mut().enumerate() {
            let span = self.facts.fields[var].span;
            let is_free_word = self.facts.types[var].is_word() && !span.is_constant();
            if rules.is_count
                || is_free_word
                || plan.fields[var].width.is_none()
                || rules.equals().is_some() && self.facts.types[var].is_word()
            {
                rules.range.0 = lowered(rules.range.0);
            }
            rules.lengths.0 = lowered(rules.lengths.0);
        }
        // Nothing becomes empty that never was: `n - 1` edges need two vertices.
        let words = (0..shown.len())
            .filter(|&var| self.facts.types[var].is_word())
            .filter_map(|var| Some((var, shown[var].equals()?)));
        for (var, size) in plan.sizes().chain(words).collect::<Vec<_>>() {
            let least = if plan.fields[var].is_array() {
                shown[var].lengths.0
            } else {
                shown[var].range.0
            };
            let Some(count) = size
                .form
                .vars()
                .next()
                .filter(|&count| !self.is_index(count))
            else {
                continue;
            };
            for _ in 0..3 {
                let is_short = size.value(|other| {
                    Some(if self.is_index(other) {
                        1
                    } else {
                        self.rules[other].range.0
                    })
                }) < Some(least.min(1));
                let range = &mut self.rules[count].range;
                range.0 = (range.0 + i128::from(is_short)).min(shown[count].range.0);
            }
        }
    }

    /// A position may be anywhere up to its count, though the tests show only some places.
    pub(super) fn widen_positions(&mut self) {
        let fields = &self.facts.plan.fields;
        for var in 0..fields.len() {
            let own = &self.facts.fields[var];
            for size in self.rules[var].uppers().collect::<Vec<_>>() {
                let (Form::Of(bound), Some((_, most))) = (size.form, self.reach(var, size)) else {
                    continue;
                };
                let is_tight = |var: Var| {
                    self.facts.fields[var]
                        .gap(bound)
                        .is_some_and(|gap| gap.span.most >= -1)
                };
                let is_partner = |&other: &Var| {
                    let (first, second) = (other.min(var), other.max(var));
                    let is_linked = self.rules[second].claims.iter().any(|claim| matches!(claim, Claim::AtLeast(size) | Claim::Differs(size) if size.form == Form::Of(first)));
                    fields[other].line == fields[var].line
                        && is_linked
                        && !self.rules[other].is_count
                        && self.rules[other].uppers().any(|own| own.form == size.form)
                };
                let partner = (0..fields.len())
                    .find(is_partner)
                    .filter(|&other| is_tight(var) || is_tight(other));
                let shown = partner.map_or(own.span.most, |other| {
                    own.span.most.max(self.facts.fields[other].span.most)
                });
                let share = if partner.is_some() || self.is_index(bound) {
                    2
                } else {
                    10
                };
                if self.facts.types[var] == Type::INTEGER
                    && (is_tight(var) || partner.is_some())
                    && shown >= most - most / share
                {
                    let low =
                        partner.map_or(self.rules[var].range.0, |other| self.rules[other].range.0);
                    let range = &mut self.rules[var].range;
                    *range = (range.0.min(low), range.1.max(most));
                }
            }
        }
    }

    /// Keeps each count large enough for the values that it bounds.
    pub(super) fn leave_room(&mut self) {
        for var in (0..self.rules.len()).rev() {
            let rules = self.rules[var].clone();
            let needs_two = rules
                .claims
                .iter()
                .any(|claim| matches!(claim, Claim::Differs(size) if size.form != Form::Zero));
            let is_edge = self.graph_of(var).is_some();
            for size in rules.uppers() {
                if let Form::Of(count) = size.form
                    && !self.is_index(count)
                    && self.facts.types[var].places().most == 0
                {
                    let needed = rules.range.0 + i128::from(needs_two || is_edge) - size.offset;
                    let range = &mut self.rules[count].range;
                    range.0 = range.0.max(needed.min(self.facts.fields[count].span.least));
                }
            }
        }
    }
}
