//! Moves the ends of ranges outwards, as far as a validator allows.

use std::collections::HashMap;

use super::draft::Claim;
use super::examiner::{Exhausted, Inquiry, Reply, Scale};
use super::instance::Width;
use super::layout::Rounds;
use super::pinned::{End, SMALL_COUNT};
use super::plan::POSITION;
use super::types::Type;

/// No count is tried above this, and no other value above `LARGEST_VALUE`.
const LARGEST_COUNT: i128 = 1_000_000;
const LARGEST_VALUE: i128 = i64::MAX as i128;

/// For each end, the nearest goal that was refused, or was large and could not be drawn.
pub(super) type Refusals = HashMap<End, (i128, Reply)>;

/// The numbers that bounds usually are, in order. Those that `is_fine` adds have two digits.
fn round_numbers(is_fine: bool) -> Vec<i128> {
    let heads = (1..100).filter(|head| {
        if is_fine {
            head % 10 != 0
        } else {
            [1, 2, 3, 5].contains(head)
        }
    });
    let decimal = heads.flat_map(|head| (0..=18).map(move |zeros| head * 10_i128.pow(zeros)));
    let mut numbers: Vec<_> = decimal
        .chain([(1 << 31) - 1, LARGEST_VALUE])
        .flat_map(|number| [number, -number])
        .chain([0])
        .collect();
    numbers.sort_unstable();
    numbers
}

impl Inquiry<'_, '_, '_> {
    /// What the tests show of an end, times its sign.
    fn shown(&self, end: End) -> i128 {
        let own = &self.facts.fields[end.var];
        let (low, high) = if end.is_length { own.lengths } else { own.span }.ends();
        end.sign * if end.sign > 0 { high } else { low }
    }

    pub fn push_all(
        &mut self,
        sign: i128,
        are_counts: bool,
        is_exact: bool,
        refusals: &mut Refusals,
    ) -> Result<(), Exhausted> {
        let mut ends = self
            .ends(sign)
            .into_iter()
            .filter(|end| end.is_count == are_counts);
        ends.try_for_each(|end| self.push(end, is_exact, refusals))
    }

    /// Moves an end outwards: one step, then by halving the round numbers, then all numbers if `is_exact`.
    fn push(&mut self, end: End, is_exact: bool, refusals: &mut Refusals) -> Result<(), Exhausted> {
        let own_type = self.facts.types[end.var];
        let unit = if end.is_length {
            1
        } else {
            10_i128.pow(own_type.places().most)
        };
        let may_be_empty = end.is_length
            || !own_type.is_word()
            || self.facts.plan.fields[end.var].width == Some(Width::Text);
        let furthest = match (end.is_count, end.sign) {
            (true, 1) => LARGEST_COUNT,
            (true, _) => i128::from(may_be_empty) - 1,
            (false, _) => (LARGEST_VALUE * unit).min(10_i128.pow(35)),
        };
        let step = if self.draft().rules[end.var]
            .claims
            .iter()
            .any(|claim| matches!(claim, Claim::Parity(_)))
        {
            2
        } else {
            1
        };
        let mut wall = refusals.get(&end).map_or(furthest + 1, |own| own.0);
        // A value that others bound mostly goes as far as they let it.
        let bound = match end.sign {
            1 if !end.is_length => self.draft().furthest_bound(end.var).unwrap_or(wall),
            _ => wall,
        };
        let (mut has_moved, mut has_tried_edge) = (false, false);
        while self.shown(end) + step < wall {
            let shown = self.shown(end);
            let rounds: Vec<_> = round_numbers(is_exact)
                .into_iter()
                .map(|number| number * unit)
                .filter(|&number| shown + step < number && number < wall)
                .collect();
            let goal = match rounds.get(rounds.len() / 2) {
                _ if !has_moved => shown + step,
                _ if (shown + 1..wall).contains(&bound) => bound,
                // A bound such as 999 is next to a round number.
                _ if is_exact && !has_tried_edge && end.scale(shown) == Scale::Small => {
                    has_tried_edge = true;
                    wall - 1
                }
                Some(&round) => round,
                None if !is_exact || end.scale(shown) == Scale::Large => break,
                None => shown.midpoint(wall),
            };
            let goal = (goal - (goal - shown) % step).max(shown + step);
            let reply = self.try_at(&[(end, goal)])?;
            if reply == Reply::Refused || reply == Reply::Unasked && end.scale(goal) == Scale::Large
            {
                refusals.insert(end, (goal, reply));
            }
            if self.shown(end) < goal {
                wall = goal;
            }
            has_moved = true;
        }
        Ok(())
    }

    /// Lets all positions range up to their counts in one large input, where each would need its own.
    pub fn release_positions(&mut self) -> Result<(), Exhausted> {
        let (draft, ends, plan) = (self.draft(), self.ends(1), self.facts.plan);
        let is_position = |end: &&End| {
            !end.is_count
                && !draft.is_header(end.var)
                && draft.furthest_bound(end.var) > Some(self.shown(**end))
        };
        let positions: Vec<_> = ends.iter().filter(is_position).map(|end| end.var).collect();
        let mut needed = Vec::new();
        for &var in &positions {
            for other in draft.rules[var].uppers().flat_map(|size| size.form.vars()) {
                let owner = if other == POSITION { var } else { other };
                match plan
                    .sizes()
                    .find(|own| own.0 == owner && draft.is_index(other))
                {
                    Some((_, size)) => needed.extend(size.form.vars()),
                    None => needed.push(other),
                }
            }
        }
        let counts = ends
            .iter()
            .filter(|end| needed.contains(&end.var) && draft.is_header(end.var));
        let goals: Vec<_> = counts.map(|&end| (end, self.shown(end))).collect();
        let Some(mut released) = self.pinned(&goals, true).filter(|_| !goals.is_empty()) else {
            return Ok(());
        };
        for &var in &positions {
            let most = draft
                .furthest_bound(var)
                .unwrap_or(draft.rules[var].range.1);
            released.rules[var].range = (draft.rules[var].range.0, most);
            // Among a few dozen values, one comes near the end.
            let index = plan.fields[var]
                .within
                .map(|position| plan.loops[position].index);
            let owner = if plan.fields[var].is_array() {
                Some(var)
            } else {
                index
            };
            let sizes = plan.sizes().filter(|own| Some(own.0) == owner);
            for count in sizes
                .flat_map(|own| own.1.form.vars())
                .filter(|&count| !draft.is_index(count))
            {
                let lines = draft.rules[count]
                    .range
                    .1
                    .min(SMALL_COUNT)
                    .max(released.rules[count].range.0);
                released.rules[count].range = (lines, lines);
            }
        }
        let text = released.render();
        self.ask(&[(text, Scale::Uniform)], |_| true).map(drop)
    }

    /// Raises the limits on products and sums of counts, which `push` raised one at a time.
    pub fn push_together(&mut self) -> Result<(), Exhausted> {
        let (plan, ends) = (self.facts.plan, self.ends(1));
        for &inner in ends.iter().rev().filter(|end| !end.is_length) {
            let rounds = plan.fields[inner.var].within.and_then(|position| {
                match &plan.loops[position].rounds {
                    Rounds::Counted(size) => size.form.vars().next(),
                    _ => Some(plan.loops[position].index),
                }
            });
            let partner = |claim: &Claim| match claim {
                Claim::Product(_) => Some(inner.var - 1),
                Claim::FileTotal(_) => rounds,
                _ => None,
            };
            let partners: Vec<_> = self.draft().rules[inner.var]
                .claims
                .iter()
                .filter_map(partner)
                .collect();
            for &outer in ends.iter().filter(|end| partners.contains(&end.var)) {
                let (most, own) = (self.shown(outer), self.shown(inner));
                let mut goals = round_numbers(false);
                goals.retain(|goal| (2..most).contains(goal));
                goals.push(most);
                // Mostly there is no limit, or it is the most of one count.
                let mut firsts = [most, 2].into_iter();
                while let Some(&middle) = goals.get(goals.len() / 2) {
                    let goal = firsts.next().unwrap_or(middle);
                    let reply = self.try_at(&[(outer, goal), (inner, own)])?;
                    goals.retain(|&other| {
                        if reply == Reply::Accepted {
                            other > goal
                        } else {
                            other < goal
                        }
                    });
                }
            }
        }
        Ok(())
    }

    /// How many single integers have one value in all tests, and may have neither of its neighbours.
    pub fn stuck_values(&mut self) -> Result<u32, Exhausted> {
        let mut stuck = 0;
        for end in self.ends(1) {
            let (var, value) = (end.var, self.shown(end));
            if self.facts.types[var] == Type::INTEGER
                && self.facts.fields[var].span.is_constant()
                && (0..=SMALL_COUNT).contains(&value)
                && self.draft().is_header(var)
            {
                let lower = End { sign: -1, ..end };
                let is_stuck = self.try_at(&[(end, value + 1)])? == Reply::Refused
                    && (value <= 1 || self.try_at(&[(lower, 1 - value)])? != Reply::Accepted);
                stuck += u32::from(is_stuck);
            }
        }
        Ok(stuck)
    }
}
