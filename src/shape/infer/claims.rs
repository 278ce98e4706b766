//! Picks what a description says, from all that held in the tests.
//!
//! A claim that holds by chance only narrows what is generated, while a missing one gives false
//! counterexamples. So a claim is made whenever the tests had a fair chance to break it.

use std::cmp::Ordering;

use super::facts::Facts;
use super::plan::POSITION;
use super::row::Width;
use super::search::Rounds;
use super::size::{Form, Size, Var};
use super::tally::Totals;
use super::types::Type;
use super::words::LetterSet;

/// Something that holds for each value of a field, or for its array, column or loop.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Claim {
    AtMost(Size),
    AtLeast(Size),
    Differs(Size),
    Parity(i128),
    OneOf(Vec<String>),
    /// A word sorts no later than this one.
    UpTo(String),
    /// A long number starts with 0 only if it is 0.
    NoLeadingZero,
    Sorted,
    Descending,
    Distinct,
    /// A sum, or the count of a symbol, is at most, exactly or at least the limit.
    Total {
        over_loop: bool,
        symbol: Option<i128>,
        side: Ordering,
        limit: Size,
    },
    FileTotal(i128),
    /// The most that it is, times the value before it.
    Product(i128),
    /// The rest are about the index of a loop.
    DistinctLines,
    Simple,
    /// No edge is the reverse of another.
    OneWay,
    Connected,
    Forest,
    Acyclic,
    Downward,
    Upward,
}

/// The vertices of a loop whose lines could be edges.
#[derive(Clone, Copy)]
pub(super) struct Vertices {
    pub count: Var,
    pub first: i128,
}

#[derive(Clone, Default)]
pub(super) struct Rules {
    /// Of the values, of the lengths of words, or of the number of rounds.
    pub range: (i128, i128),
    /// Of the length of an array.
    pub lengths: (i128, i128),
    pub alphabets: Vec<LetterSet>,
    pub claims: Vec<Claim>,
    pub vertices: Option<Vertices>,
    /// The size of the input grows with it.
    pub is_count: bool,
}

/// All that a description says, for each field.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub facts: &'a Facts<'a>,
    pub rules: Vec<Rules>,
    /// The loop that holds the cases.
    pub cases: Option<usize>,
}

impl Rules {
    pub fn has(&self, claim: &Claim) -> bool {
        self.claims.contains(claim)
    }

    pub fn uppers(&self) -> impl Iterator<Item = Size> {
        self.claims.iter().filter_map(|claim| {
            if let Claim::AtMost(size) = claim {
                Some(*size)
            } else {
                None
            }
        })
    }

    pub fn lowers(&self) -> impl Iterator<Item = Size> {
        self.claims.iter().filter_map(|claim| {
            if let Claim::AtLeast(size) = claim {
                Some(*size)
            } else {
                None
            }
        })
    }

    pub fn equals(&self) -> Option<Size> {
        self.uppers().find(|&size| self.has(&Claim::AtLeast(size)))
    }

    pub fn is_graph(&self) -> bool {
        [
            Claim::Simple,
            Claim::Connected,
            Claim::Forest,
            Claim::Acyclic,
        ]
        .iter()
        .any(|claim| self.has(claim))
    }
}

impl<'a> Draft<'a> {
    /// Counts go below what the tests show only if `lowers_counts`.
    pub fn new(facts: &'a Facts<'a>, cases: Option<usize>, lowers_counts: bool) -> Self {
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
        };
        let values: Vec<_> = (0..facts.fields.len())
            .filter(|&var| facts.plan.fields[var].width.is_some())
            .collect();
        values.iter().for_each(|&var| draft.equate(var));
        (0..facts.loops.len()).for_each(|position| draft.describe_graph(position));
        values.iter().for_each(|&var| draft.describe_word(var));
        if lowers_counts {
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
        draft
    }

    pub fn is_in_cases(&self, var: Var) -> bool {
        self.cases.is_some() && self.facts.plan.fields[var].within == self.cases
    }

    pub fn is_index(&self, var: Var) -> bool {
        var == POSITION || self.facts.plan.fields[var].width.is_none()
    }

    /// It comes once in a file or in a case.
    pub fn is_header(&self, var: Var) -> bool {
        let field = &self.facts.plan.fields[var];
        field.is_single() && (field.within.is_none() || self.is_in_cases(var))
    }

    pub fn is_choice(&self, var: Var) -> bool {
        var != POSITION
            && self.rules[var]
                .claims
                .iter()
                .any(|claim| matches!(claim, Claim::OneOf(_)))
    }

    /// The index of the graph that has this field as an end of its edges.
    pub fn graph_of(&self, var: Var) -> Option<Var> {
        let index = self.facts.plan.loops[self.facts.plan.fields[var].within?].index;
        (var <= index + 2 && self.rules[index].is_graph()).then_some(index)
    }

    fn describe_graph(&mut self, position: usize) {
        let Facts {
            plan,
            fields,
            loops,
            ..
        } = self.facts;
        let index = plan.loops[position].index;
        let (Some(graph), Rounds::Counted(size)) =
            (&loops[position].graph, &plan.loops[position].rounds)
        else {
            return;
        };
        let ends = [&fields[index + 1], &fields[index + 2]];
        let first = ends[0].span.least.min(ends[1].span.least).min(1);
        let holds_ends = |&var: &Var| {
            let gaps = ends.map(|end| end.gap(var));
            self.facts.types[var] == Type::INTEGER
                && !self.is_index(var)
                && fields[var].span.least >= 0
                && gaps
                    .iter()
                    .all(|gap| gap.is_some_and(|gap| gap.span.most < first))
                && gaps
                    .iter()
                    .flatten()
                    .any(|gap| gap.was_close || gap.span.most == first - 1)
        };
        let candidates = plan.fields[index].scope.iter().copied().filter(holds_ends);
        let Some(count) = candidates
            .min_by_key(|&var| (!graph.spanned.contains(&var), size.form == Form::Of(var)))
        else {
            return;
        };
        // A graph cannot say that a column numbers the lines, or is in order.
        let is_connected = graph.spanned.contains(&count);
        let is_ordered = |end: &&super::facts::FieldFacts| {
            let order = &end.order;
            order.steps >= 30
                && (order.rises.min(order.falls) == 0 && graph.has_cycle
                    || !order.has_repeat && !is_connected)
        };
        let is_given = (1..=2)
            .any(|end| self.rules[index + end].equals().is_some() && ends[end - 1].span.seen >= 12);
        if first < 0
            || graph.edges.most < 2
            || is_given
            || ends.iter().any(is_ordered)
            || self.cases == Some(position)
        {
            return;
        }
        let is_tree = is_connected && *size == Form::Of(count).plus(-1);
        let is_child =
            |end: usize| is_tree && !ends[end].order.has_repeat && ends[end].span.least > first;
        let has_direction = ends[1]
            .gap(index + 1)
            .is_some_and(|gap| gap.span.least > 0 || gap.span.most < 0);
        let claims = [
            (!graph.has_repeat, Claim::Simple),
            (!graph.has_reverse, Claim::OneWay),
            (is_connected, Claim::Connected),
            (!graph.has_cycle && !is_connected, Claim::Forest),
            (
                graph.has_cycle && !graph.has_directed_cycle && !has_direction,
                Claim::Acyclic,
            ),
            (is_child(1), Claim::Downward),
            (is_child(0) && !is_child(1), Claim::Upward),
        ];
        self.rules[index].claims = claims
            .into_iter()
            .filter(|claim| claim.0)
            .map(|claim| claim.1)
            .collect();
        if self.rules[index].is_graph() {
            self.rules[index].vertices = Some(Vertices { count, first });
            self.rules[count].is_count = true;
            (1..=2).for_each(|end| self.rules[index + end].claims.clear());
        }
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
        const LARGE: i128 = 1000;
        if rules.is_count
            && is_integer
            && rival.saturating_mul(own.span.most) > own.most_product.max(LARGE).saturating_mul(2)
            && own.most_product < LARGE.pow(5)
            && rival.max(own.span.most) < LARGE.pow(5)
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
            && own.most_in_file >= LARGE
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

    fn describe_totals(&mut self, var: Var) {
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
            } else if is_mark {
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
                (1, 2..) if groups >= 15 && is_word => Ordering::Greater,
                _ => continue,
            };
            claims.push(claim(Some(symbol), side, Size::constant(span.least.max(1))));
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
