//! Claims that repeated lines are the edges of a tree or a graph.

use super::draft::{Claim, Draft, Vertices};
use super::facts::Facts;
use super::layout::Rounds;
use super::size::{Form, Var};
use super::types::Type;

impl<'a> Draft<'a> {
    pub fn describe_graph(&mut self, position: usize) {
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
}
