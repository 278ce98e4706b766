//! Claims about sums and counts, such as a grid's one `S`.

use std::cmp::Ordering;

use super::draft::{Claim, Draft};
use super::instance::Width;
use super::size::{Size, Var};
use super::tally::Totals;
use super::types::Type;

impl<'a> Draft<'a> {
    pub fn describe_totals(&mut self, var: Var) {
        let field = &self.facts.plan.fields[var];
        let rules = &self.rules[var];
        let is_word = self.facts.types[var].is_word();
        let is_edge = field
            .within
            .is_some_and(|position| self.rules[self.facts.plan.loops[position].index].is_graph());
        if self.is_choice(var)
            || rules.alphabets.len() > 1
            || field.width == Some(Width::Text)
            || !is_word && (rules.equals().is_some() || self.facts.types[var] != Type::INTEGER)
        {
            return;
        }
        let [own, of_loop] = &self.facts.fields[var].totals;
        let mut claims = self.total_claims(var, own, false);
        if !is_edge && !self.is_in_cases(var) && !field.has_tag {
            // Of two claims on one total, an exact one says more, and else the one that limits more values.
            let about = |claim: &Claim| match *claim {
                Claim::Total {
                    symbol,
                    side,
                    over_loop,
                    ..
                } => (symbol, (side.is_eq(), side.is_lt() == over_loop)),
                _ => (None, (false, false)),
            };
            claims.extend(self.total_claims(var, of_loop, true));
            let all: Vec<_> = claims.iter().map(about).collect();
            claims.retain(|claim| {
                !all.iter()
                    .any(|other| other.0 == about(claim).0 && other.1 > about(claim).1)
            });
        }
        self.rules[var].claims.extend(claims);
    }

    fn total_claims(&self, var: Var, totals: &Totals, over_loop: bool) -> Vec<Claim> {
        let (groups, rules) = (totals.sizes.seen, &self.rules[var]);
        let claim = |symbol, side, limit| Claim::Total {
            over_loop,
            symbol,
            side,
            limit,
        };
        let is_word = self.facts.types[var].is_word();
        let is_grid =
            is_word && (rules.equals().is_some() || self.facts.plan.fields[var].is_array());
        let is_unique = rules.has(&Claim::Distinct) && !is_word;
        let mut claims = Vec::new();
        for &(symbol, _, span) in totals
            .counts
            .iter()
            .filter(|_| totals.sizes.most >= 3 && !is_unique)
        {
            // A mark in a grid is plain to see. A letter of a word, or a number, takes more tests.
            let is_mark = is_word && !(symbol as u8).is_ascii_lowercase() || is_grid;
            let needed = if is_mark && is_grid && over_loop {
                1
            } else if is_mark
                && (is_grid && self.facts.plan.fields[var].is_array()
                    || !(symbol as u8).is_ascii_alphanumeric())
            {
                2
            } else {
                5
            };
            let side = match span.ends() {
                (least @ 1..=2, most)
                    if least == most && groups >= needed * least.pow(2) as u64 =>
                {
                    Ordering::Equal
                }
                (0, 1) if is_word && (groups >= 10 && totals.sizes.most >= 20 || groups >= 50) => {
                    Ordering::Less
                }
                (1..=3, 2..) if is_word && over_loop && is_grid && groups >= 8 => Ordering::Greater,
                (1, 2..) if is_word && groups >= if self.is_header(var) { 15 } else { 60 } => {
                    Ordering::Greater
                }
                _ => continue,
            };
            let limit = if side.is_eq() { span.least } else { 1 };
            claims.push(claim(Some(symbol), side, Size::constant(limit)));
        }
        // Some letter must be left to fill the rest with.
        let limited = claims.iter().filter(|claim| {
            matches!(
                claim,
                Claim::Total {
                    side: Ordering::Equal,
                    ..
                }
            )
        });
        if is_word && groups < 10 && limited.count() == rules.alphabets[0].letters().count() {
            claims.clear();
        }
        let sums = totals.sums;
        if is_word
            || groups < 2
            || totals.sizes.most < 2
            || sums.least.abs().max(sums.most) > 10_i128.pow(30)
            || self.facts.fields[var].span.is_constant()
        {
            return claims;
        }
        let gaps = totals
            .gaps
            .iter()
            .filter(|gap| gap.form.vars().all(|other| !self.is_choice(other)));
        if let Some(gap) = gaps.clone().find(|gap| {
            gap.span.is_constant()
                && gap.span.most.abs() <= i128::from(groups >= 4)
                && !sums.is_constant()
        }) {
            claims.push(claim(None, Ordering::Equal, gap.form.plus(gap.span.most)));
        } else if sums.is_constant()
            && (groups >= 4 || [100, 360, 1000].contains(&sums.most))
            && !(is_unique && totals.sizes.is_constant())
        {
            claims.push(claim(None, Ordering::Equal, Size::constant(sums.most)));
        } else if let Some(gap) = gaps
            .clone()
            .find(|gap| gap.span.most == 0 && groups >= 8 && gap.hits >= 2 && rules.range.1 > 1)
        {
            claims.push(claim(None, Ordering::Less, gap.form.plus(0)));
        }
        claims
    }
}
