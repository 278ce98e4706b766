//! Bounds a value by the values before it, as in `l <= r <= n`.

use super::draft::{Claim, Draft};
use super::instance::Width;
use super::layout::Rounds;
use super::plan::POSITION;
use super::size::{Form, Size, Var};
use super::tally::Gap;
use super::types::Type;

/// An order between two values that problems seldom promise must hold this often.
const FEW_VALUES: u64 = 6;
/// The most bounds on one side of a value.
const MOST_BOUNDS: usize = 3;

impl Draft<'_> {
    /// Finds the expression that a value or a length always equals.
    pub(super) fn equate(&mut self, var: Var) {
        let (field, own) = (&self.facts.plan.fields[var], &self.facts.fields[var]);
        let is_word = self.facts.types[var].is_word();
        let rounds = field
            .within
            .map(|position| &self.facts.plan.loops[position].rounds);
        let is_equal = |gap: &&Gap| {
            let (is_plain, offset) = (matches!(gap.form, Form::Of(_)), gap.span.most);
            let is_natural = is_word
                && own.span.most > 1
                && is_plain
                && offset == 0
                && gap.form.vars().all(|other| {
                    !(self.is_index(other)
                        || self.facts.types[other].is_word() && own.span.is_constant())
                });
            let numbers_lines =
                field.line == var && gap.form.vars().all(|other| self.is_index(other));
            let needed = match offset {
                -1..=1
                    if is_plain && (is_word || self.is_header(var) && !self.is_in_cases(var)) =>
                {
                    2
                }
                -1..=0 if is_plain && numbers_lines => 3,
                _ => 6,
            };
            gap.span.is_constant()
                && offset.abs() <= 2
                && (is_natural
                    || own.values.len() >= needed && gap.span.seen >= 3 - u64::from(is_word))
        };
        let usable = own.gaps.iter().filter(|gap| {
            self.facts.types[var].places().most == 0
                && !gap.form.vars().any(|other| self.is_case_count(other))
                && gap
                    .form
                    .vars()
                    .all(|other| other == POSITION || is_word || !self.facts.types[other].is_word())
        });
        let cost = |gap: &&Gap| {
            let is_height = matches!(rounds, Some(Rounds::Counted(size)) if size.form == gap.form);
            let is_word = gap
                .form
                .vars()
                .any(|other| other != POSITION && self.facts.types[other].is_word());
            gap.form.plus(gap.span.most).cost() + u32::from(is_height) + u32::from(is_word)
        };
        if let Some(gap) = usable.filter(is_equal).min_by_key(cost) {
            let size = gap.form.plus(gap.span.most);
            self.rules[var]
                .claims
                .extend([Claim::AtLeast(size), Claim::AtMost(size)]);
            for other in size.form.vars().filter(|&other| other != POSITION) {
                self.rules[other].is_count |= is_word || field.is_count;
            }
        }
    }

    pub(super) fn relate(&mut self, var: Var) {
        let (field, own) = (&self.facts.plan.fields[var], &self.facts.fields[var]);
        if let Some(size) = self.rules[var].equals() {
            if let Some(reach) = self.reach(var, size) {
                self.rules[var].range = (reach.0.min(own.span.least), reach.1.max(own.span.most));
            }
            return;
        }
        let is_decimal = self.facts.types[var].places().most > 0;
        if self.is_choice(var) {
            return;
        }
        let graph = self.graph_of(var);
        let is_usable = |gap: &&Gap| {
            let is_fit = |other: Var| match graph {
                Some(index) => other == index + 1,
                None => other == POSITION || !self.is_choice(other) && !self.is_case_count(other),
            };
            let is_in_graph = field.within.is_some_and(|position| {
                let index = self.facts.plan.loops[position].index;
                self.rules[index].is_graph()
                    && graph.is_none()
                    && gap
                        .form
                        .vars()
                        .any(|other| (index..=index + 2).contains(&other))
            });
            gap.span.seen > 0
                && gap.form.vars().all(is_fit)
                && !is_in_graph
                && !self.is_accident(var, gap)
        };
        let gaps: Vec<_> = own.gaps.iter().filter(is_usable).collect();
        let (low, high) = self.rules[var].range;
        let mut uppers: Vec<_> = gaps.iter().filter_map(|gap| self.upper(var, gap)).collect();
        let mut lowers: Vec<_> = gaps.iter().filter_map(|gap| self.lower(var, gap)).collect();
        // A graph ignores the ranges of its ends, so they imply nothing.
        uppers.retain(|&size| {
            let may_shrink = self.has_validator && matches!(size.form, Form::Of(other) if !self.is_index(other) && self.rules[other].is_count);
            graph.is_some() || self.reach(var, size).is_some_and(|reach| may_shrink || reach.0 < high)
        });
        lowers.retain(|&size| {
            graph.is_some() || self.reach(var, size).is_some_and(|reach| reach.1 > low)
        });
        let (uppers, lowers) = (
            self.without_implied(var, uppers, 1),
            self.without_implied(var, lowers, -1),
        );
        let mut claims: Vec<_> = lowers
            .iter()
            .copied()
            .map(Claim::AtLeast)
            .chain(uppers.iter().copied().map(Claim::AtMost))
            .collect();
        for gap in gaps
            .iter()
            .filter(|gap| !gap.was_zero && gap.span.least < 0 && gap.span.most > 0 && !is_decimal)
        {
            let Form::Of(other) = gap.form else { continue };
            let shares_bound = || {
                self.rules[other]
                    .uppers()
                    .any(|size| uppers.iter().any(|own| own.form == size.form))
            };
            let is_alike = if self.is_index(other) {
                let size = self
                    .facts
                    .plan
                    .sizes()
                    .find(|own| own.0 == if other == POSITION { var } else { other });
                own.span.seen >= 12
                    && low >= -1
                    && size.is_some_and(|size| uppers.iter().any(|own| own.form == size.1.form))
            } else {
                self.facts.plan.fields[other].line == field.line
                    && !self.rules[var].is_count
                    && !self.rules[other].is_count
                    && !self.facts.types[other].is_word()
                    && (graph.is_some()
                        || shares_bound()
                        || other + 1 == var && own.span.seen >= 8 && gap.was_small)
            };
            if is_alike && self.facts.types[var] == Type::INTEGER {
                claims.push(Claim::Differs(gap.form.plus(0)));
            }
        }
        self.rules[var].claims.extend(claims);
        if let Some(vertices) = graph.and_then(|index| self.rules[index].vertices) {
            // These hold should the graph's own claims all go.
            self.rules[var].claims.push(Claim::AtMost(
                Form::Of(vertices.count).plus(vertices.first - 1),
            ));
            self.rules[var].range = (vertices.first, self.rules[vertices.count].range.1);
        }
    }

    /// A few tests often put two sizes in one order, though problems next to never promise it.
    fn is_accident(&self, var: Var, gap: &Gap) -> bool {
        let (Form::Of(other), plan) = (gap.form, self.facts.plan) else {
            return false;
        };
        let rounds = |var: Var| self.rounds_around(var);
        let pair = [Some(Form::Of(var)), Some(gap.form)];
        let is_pair = |left, right| [left, right] == pair || [right, left] == pair;
        // The two sides of a grid, or the vertices and the edges of a graph.
        let are_sides = |own: Var| match (plan.fields[own].width, self.rules[own].vertices) {
            (_, Some(vertices)) => {
                plan.sizes().any(|size| {
                    size.0 == own && is_pair(Some(size.1.form), Some(Form::Of(vertices.count)))
                }) && gap.span.most <= 0
            }
            (Some(Width::Array(size)), _) => is_pair(rounds(own), Some(size.form)),
            _ => {
                self.facts.types[own].is_word()
                    && is_pair(rounds(own), self.rules[own].equals().map(|size| size.form))
            }
        };
        // In `n q`, the queries are positions up to n, and are below q by chance.
        let is_position = |before: Var| {
            let mut line = (0..plan.fields.len())
                .filter(|&own| plan.fields[own].line == plan.fields[var].line)
                .map(|own| self.facts.fields[own].gap(before));
            self.facts.fields[var]
                .gap(before)
                .is_some_and(|gap| gap.span.most <= 0)
                && line.any(|gap| gap.is_some_and(|gap| gap.span.most == 0 || gap.span.most == -1))
        };
        let is_query =
            rounds(var) == Some(gap.form) && (plan.fields[other].line..other).any(is_position);
        gap.span.seen < 20 && is_query
            || gap.span.seen < 8
                && (gap.span.least, gap.span.most) != (0, 0)
                && (0..plan.fields.len()).any(are_sides)
    }

    /// What counts the innermost loop around a value.
    fn rounds_around(&self, var: Var) -> Option<Form> {
        let plan = self.facts.plan;
        match plan.loops[plan.fields[var].within?].rounds {
            Rounds::Counted(size) => Some(size.form),
            _ => None,
        }
    }

    /// The number of cases bounds nothing within them, nor does the number of a case.
    fn is_case_count(&self, var: Var) -> bool {
        self.cases
            .is_some_and(|position| var <= self.facts.plan.loops[position].index)
    }

    fn upper(&self, var: Var, gap: &Gap) -> Option<Size> {
        let (own, most) = (&self.facts.fields[var], gap.span.most);
        let fields = &self.facts.plan.fields;
        let is_exact = self.facts.types[var].places().most == 0;
        let is_tight = most == 0 || most == -1;
        let offset = if most == -1 || most < 0 && (own.span.least == 0 || self.is_header(var)) {
            -1
        } else {
            0
        };
        let is_kept = match gap.form {
            _ if most == 1 && is_exact => {
                let is_natural = matches!(gap.form, Form::Of(other) | Form::Difference(other, _) if other != POSITION && self.rules[other].is_count);
                return (is_natural && gap.hits >= 3 && own.span.most >= 20 && gap.was_close)
                    .then_some(gap.form.plus(1));
            }
            _ if most > 0 => false,
            // Only a position can be bounded by a count, and positions are not negative.
            _ if is_exact
                && own.span.least < -1
                && !self.is_header(var)
                && gap
                    .form
                    .vars()
                    .all(|other| other == POSITION || self.rules[other].is_count)
                && gap.hits < 8 =>
            {
                false
            }
            Form::Of(other) if self.is_index(other) => {
                let size = self
                    .facts
                    .plan
                    .sizes()
                    .find(|own| own.0 == if other == POSITION { var } else { other });
                let has_root = size.is_some_and(|size| size.1.offset == -1)
                    || own.span.least <= 0 && most == -1;
                is_tight
                    && own.span.seen >= 4
                    && own.span.most >= 2
                    && (has_root || own.order.sequences >= 6)
            }
            Form::Of(other) if self.facts.types[var].is_word() => {
                most == 0 && gap.hits >= 3 && !own.span.is_constant()
                    || self.facts.types[other].is_word()
                        && self.is_header(var)
                        && own.span.seen >= 3
            }
            Form::Of(other) if self.facts.types[other].is_word() => {
                gap.was_close
                    && own.span.least >= 0
                    && (self.is_header(var) || !self.rules[var].is_count)
            }
            // As in `n k`, the bound is mostly a size, which comes first.
            Form::Of(other) if self.is_header(var) => {
                self.rules[other].is_count
                    || fields[other].line == other && (fields[var].line == other || gap.was_close)
                    || own.span.seen >= if other + 1 == var { 2 } else { FEW_VALUES }
            }
            Form::Of(other) if fields[other].line == fields[var].line => own.span.seen >= 2,
            // The number of edges or queries seldom bounds what they hold.
            Form::Of(_) if self.rounds_around(var) == Some(gap.form) => {
                is_tight || gap.was_close && own.span.seen >= 30
            }
            Form::Of(_) => gap.was_close || is_tight,
            _ if self.facts.types[var].is_word() => false,
            Form::Difference(..) => is_tight && gap.hits >= 3 && own.span.seen >= 12,
            Form::Product(..) if self.is_header(var) => gap.was_close && own.span.seen >= 8,
            _ => {
                is_tight
                    && gap.hits >= 3
                    && own.span.seen >= 8
                    && own.span.most >= 8
                    && own.span.least >= 0
            }
        };
        is_kept.then_some(gap.form.plus(if is_exact { offset } else { most.signum() }))
    }

    fn lower(&self, var: Var, gap: &Gap) -> Option<Size> {
        let (Form::Of(other), least) = (gap.form, gap.span.least) else {
            return None;
        };
        let (fields, seen) = (&self.facts.plan.fields, self.facts.fields[var].span.seen);
        let is_word = |var: Var| self.facts.types[var].is_word();
        let is_kept = if self.is_index(other) {
            (0..=1).contains(&least)
                && seen >= 12
                && !is_word(var)
                && self.facts.fields[var].order.falls > 0
                && self
                    .reach(var, gap.form.plus(1))
                    .is_some_and(|reach| self.facts.fields[var].span.most <= reach.1)
        } else if gap.span.is_constant() && least == 0 {
            // With the upper bound, this would be an equality that the tests are too few for.
            false
        } else if least < 0 {
            least == -1 && self.rules[var].is_count && self.rules[other].is_count && seen >= 4
        } else if is_word(var) || is_word(other) {
            is_word(var) && self.is_header(var) && (is_word(other) || least == 0) && seen >= 4
        } else {
            let is_beside = fields[other].line == fields[var].line;
            // As in `l r`, `k n` or `x1 y1 x2 y2`, the smaller value is near, and is no size.
            let is_usual = var - other <= 2
                && !self.rules[other].is_count
                && !(self.rules[var].is_count && self.facts.fields[other].span.is_constant());
            let are_headers = self.is_header(var) && self.is_header(other);
            is_usual && (is_beside || are_headers && other + 1 == var) && seen >= 2
                || (is_beside || are_headers) && seen >= FEW_VALUES
                || least == 0 && seen >= 30
        };
        is_kept.then_some(gap.form.plus(least.min(1)))
    }

    /// The most that `left - right` can be, by the claims so far.
    fn margin(&self, left: Form, right: Form) -> Option<i128> {
        match (left, right) {
            (Form::Of(left), Form::Of(right)) if self.is_index(left) => {
                let size = self.facts.plan.sizes().find(|own| own.0 == left)?.1;
                (size.form == Form::Of(right)).then_some(size.offset)
            }
            (Form::Of(low), Form::Of(high)) if high != POSITION => {
                let uppers = self.rules[low]
                    .uppers()
                    .filter(|size| size.form == right)
                    .map(|size| size.offset);
                uppers
                    .chain(
                        self.rules[high]
                            .lowers()
                            .filter(|size| size.form == left)
                            .map(|size| -size.offset),
                    )
                    .min()
            }
            // A plain variable is the likelier bound, and the smaller.
            (Form::Of(var), Form::Times(_, other)) if var == other => Some(-1),
            (Form::Of(var), Form::Product(first, second)) if var == first || var == second => {
                Some(-1)
            }
            _ => None,
        }
    }

    /// Drops the bounds that follow from the others. `sign` is 1 for upper bounds and -1 for lower.
    fn without_implied(&self, var: Var, mut sizes: Vec<Size>, sign: i128) -> Vec<Size> {
        let named = |form: Form| {
            if form == Form::Of(POSITION) {
                Form::Of(var)
            } else {
                form
            }
        };
        let margin = |left: Size, right: Size| match self.facts.plan.fields[var].width {
            Some(Width::Array(length)) if left.form == Form::Of(POSITION) => {
                (length.form == right.form).then_some(length.offset)
            }
            _ => self.margin(named(left.form), right.form),
        };
        for position in (0..sizes.len()).rev() {
            let size = sizes[position];
            let implies = |&other: &Size| {
                let (left, right) = if sign > 0 {
                    (other, size)
                } else {
                    (size, other)
                };
                other != size
                    && margin(left, right)
                        .is_some_and(|margin| margin + left.offset <= right.offset)
            };
            if sizes.iter().any(implies) {
                sizes.remove(position);
            }
        }
        sizes.truncate(MOST_BOUNDS);
        sizes
    }
}
