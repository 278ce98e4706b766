//! Picks what a description says, from all that held in the tests.
//!
//! A claim that holds by chance only narrows what is generated, while a missing one gives false
//! counterexamples. So a claim is made whenever the tests had a fair chance to break it.

use super::draft::{Claim, Draft, Rules};
use super::facts::Facts;
use super::instance::Width;
use super::size::{Size, Var};
use super::types::Type;

impl<'a> Draft<'a> {
    pub fn new(facts: &'a Facts<'a>, cases: Option<usize>, has_validator: bool) -> Self {
        let fields = facts.plan.fields.iter().zip(&facts.fields);
        let rules = fields.map(|(field, own)| Rules {
            range: own.span.ends(),
            lengths: own.lengths.ends(),
            is_count: field.is_count,
            ..Rules::default()
        });
        let mut draft = Self {
            facts,
            rules: rules.collect(),
            cases,
            has_validator,
        };
        let values: Vec<_> = (0..facts.fields.len())
            .filter(|&var| facts.plan.fields[var].width.is_some())
            .collect();
        values.iter().for_each(|&var| draft.equate(var));
        (0..facts.loops.len()).for_each(|position| draft.describe_graph(position));
        values.iter().for_each(|&var| draft.describe_word(var));
        if !has_validator {
            draft.lower_counts();
        }
        for &var in &values {
            draft.relate(var);
            draft.describe_values(var);
            draft.describe_order(var);
            draft.describe_totals(var);
        }
        (0..facts.loops.len()).for_each(|position| draft.describe_lines(position));
        draft.widen_positions();
        draft.leave_room();
        // Rounds that are in order depend on each other.
        let is_ordered = |&var: &Var| {
            let rules = &draft.rules[var];
            draft.is_in_cases(var)
                && facts.plan.fields[var].is_single()
                && (rules.has(&Claim::Sorted) || rules.has(&Claim::Descending))
        };
        if values.iter().any(is_ordered) {
            draft.cases = None;
        }
        draft
    }

    fn describe_word(&mut self, var: Var) {
        let (field, own) = (&self.facts.plan.fields[var], &self.facts.fields[var]);
        if !self.facts.types[var].is_word() {
            return;
        }
        let rules = &mut self.rules[var];
        let is_sized = rules.equals().is_some() || rules.is_count;
        let is_text = field.width == Some(Width::Text);
        // The cells of a grid stay letters, which can be counted.
        let is_cell = field.is_array() && own.span.most == 1;
        let is_row = field.within.is_some()
            && own.span.is_constant()
            && own.span.most > 2
            && own.span.seen
                < 5 * own.words.choices(u64::MAX / 2).map_or(0, |all| all.len()) as u64;
        match own.words.choices(own.span.seen) {
            Some(choices) if !is_sized && !is_text && !is_cell && !is_row => {
                rules.claims.push(Claim::OneOf(choices))
            }
            _ => {}
        }
        rules.alphabets = own.words.alphabets(
            rules.range,
            own.span.seen,
            is_text || is_sized && field.within.is_some(),
        );
        let is_numeral = rules.alphabets[0].contains(b'0')
            && own
                .words
                .letters_from(0)
                .letters()
                .all(|letter| letter.is_ascii_digit());
        if is_numeral
            && !own.words.has_leading_zero
            && !is_sized
            && own.span.most > 30
            && rules.claims.is_empty()
        {
            rules.claims.push(Claim::NoLeadingZero);
        }
        if rules.alphabets.len() > 2 && rules.claims.is_empty() {
            rules.claims.push(Claim::UpTo(
                String::from_utf8_lossy(&own.words.greatest).into_owned(),
            ));
        }
    }

    /// Gaps among the values, a parity, and bounds on the counts of a whole file.
    fn describe_values(&mut self, var: Var) {
        let (field, own) = (&self.facts.plan.fields[var], &self.facts.fields[var]);
        let Some(least) = Some(own.span.least).filter(|_| {
            self.rules[var].equals().is_none()
                && self.graph_of(var).is_none()
                && !self.is_choice(var)
        }) else {
            return;
        };
        let (seen, width) = (i128::from(own.span.seen), own.span.most - least + 1);
        let is_integer = self.facts.types[var] == Type::INTEGER;
        let is_used = |other: &super::facts::FieldFacts| {
            other
                .gap(var)
                .is_some_and(|gap| gap.span.most <= 0 || gap.span.least >= 0)
        };
        let is_summed = own.most_in_file > 0;
        let has_rival = is_summed
            && field.line < var
            && self.rules[var - 1].is_count
            && self.facts.types[var - 1] == Type::INTEGER;
        let rival = if has_rival {
            self.facts.fields[var - 1].span.most
        } else {
            0
        };
        let is_free = !self.facts.fields.iter().any(is_used);
        let rules = &mut self.rules[var];
        match own.few_values() {
            _ if !is_integer || seen == 0 => {}
            Some(values)
                if (2..width).contains(&(values.len() as i128))
                    && seen >= 8 * values.len() as i128
                    && !rules.is_count
                    && rules.claims.is_empty()
                    && is_free =>
            {
                rules
                    .claims
                    .push(Claim::OneOf(values.iter().map(i128::to_string).collect()));
            }
            _ if [0, own.span.seen].contains(&own.odd)
                && own.values.len() >= 5
                && own.unround >= 8 =>
            {
                rules.claims.push(Claim::Parity(least & 1))
            }
            _ if least < 0
                && own.span.most > 0
                && !own.has_zero
                && own.magnitudes[..3].iter().sum::<u64>() >= 8 =>
            {
                rules.claims.push(Claim::Differs(Size::constant(0)))
            }
            _ => {}
        }
        // Counts that are never large together would make huge inputs.
        let large = if self.has_validator { 50 } else { 1000 };
        const HUGE: i128 = 10_i128.pow(15);
        if rules.is_count
            && is_integer
            && rival.saturating_mul(own.span.most) > own.most_product.max(large).saturating_mul(2)
            && own.most_product < HUGE
            && rival.max(own.span.most) < HUGE
        {
            rules.claims.push(Claim::Product(own.most_product));
        }
        let rounds = field.within.map_or(0, |position| {
            self.facts.fields[self.facts.plan.loops[position].index]
                .span
                .most
        });
        let is_grown = rules.is_count || self.facts.types[var].is_word() && field.is_single();
        if is_grown
            && !field.has_tag
            && own.most_in_file >= large
            && rounds.saturating_mul(own.span.most) > 2 * own.most_in_file
            && own.span.most > 20
        {
            rules.claims.push(Claim::FileTotal(own.most_in_file));
        }
    }

    fn describe_order(&mut self, var: Var) {
        let (field, order) = (&self.facts.plan.fields[var], &self.facts.fields[var].order);
        let is_word = self.facts.types[var].is_word();
        let is_given = self.rules[var].equals().is_some();
        // Cases do not depend on each other, nor do counts, the rows of a grid or choices, as a rule.
        let is_unlikely = field.is_single()
            && (self.is_in_cases(var) || self.rules[var].is_count || is_given)
            || self.is_choice(var);
        let needed = if is_unlikely {
            40
        } else if field.is_array() {
            2
        } else {
            4
        };
        if order.steps < needed
            || self.graph_of(var).is_some()
            || is_given && !is_word
            || is_unlikely && order.sequences < 8
        {
            return;
        }
        let claims = [
            (order.falls == 0 && order.rises >= needed, Claim::Sorted),
            (order.rises == 0 && order.falls >= needed, Claim::Descending),
            (!order.has_repeat, Claim::Distinct),
        ];
        self.rules[var].claims.extend(
            claims
                .into_iter()
                .filter(|claim| claim.0)
                .map(|claim| claim.1),
        );
    }

    fn describe_lines(&mut self, position: usize) {
        let plan = self.facts.plan;
        let index = plan.loops[position].index;
        let Some(line) = plan
            .only_line(position)
            .filter(|line| line.len() > 1 && self.cases != Some(position))
        else {
            return;
        };
        let is_plain = |var: Var| {
            plan.fields[var].is_single()
                && !self.rules[var].has(&Claim::Distinct)
                && self.facts.fields[var].order.has_repeat
        };
        if !self.facts.loops[position].has_repeated_line
            && !self.rules[index].is_graph()
            && line.clone().all(is_plain)
        {
            self.rules[index].claims.push(Claim::DistinctLines);
        }
    }
}
