//! Chooses the edges of a tree or a graph.

use std::hash::Hasher;

use super::generator::{Drawn, Generator, unsatisfiable};
use super::overrides::{FORMS, Form};
use super::seen::Seen;
use super::style::Style;
use crate::shape::expr::Condition;
use crate::shape::mixer::Mixer;
use crate::shape::model::{Block, Graph, Line, Slot, Variable};

/// Two vertices, numbered from 0.
type Edge = (i128, i128);

/// How many edges in a row may be refused before the graph is given up.
const EDGE_TRIES: u32 = 10_000;

/// What decides whether two vertices may be joined, and which comes first.
struct Rules<'a> {
    graph: &'a Graph,
    condition: Option<&'a Condition>,
    first: i128,
    /// In an acyclic graph, this scrambles the vertices into the order that all edges follow.
    salt: Option<u64>,
}

impl<'a> Generator<'a> {
    pub fn edges(&mut self, slot: Slot, graph: &'a Graph, tail: &'a Line, block: &Block) -> Drawn {
        let Variable { name, low, .. } = &self.shape.variables[slot];
        let (vertices, count) = (
            self.value(&graph.vertices.expr)?,
            self.count(&graph.edges.expr)?,
        );
        let (fewest, most) = graph.edge_range(vertices);
        if !(fewest..=most).contains(&count) {
            return unsatisfiable(format!(
                "{name} cannot have {vertices} vertices and {count} edges"
            ));
        }
        // An edge takes four bytes at least.
        self.check_room(count * 4)?;
        let count: usize = self.spend(count)?;
        let form: Option<Form> = match self.overrides.of(slot).form {
            None if !graph.connected && !graph.is_forest => None,
            None if self.style == Style::Uniform => Some(Form::Random),
            None => Some(self.random.pick(&FORMS).1),
            form => form,
        };
        let first = self.value(&low.expr)?;
        let rules = Rules {
            graph,
            condition: graph.ends.and(tail.condition.as_ref()),
            first,
            salt: graph
                .acyclic
                .then(|| self.random.between(0, u64::MAX.into()) as u64),
        };
        let mut edges = Vec::with_capacity(count);
        if let Some(form) = form {
            // A forest is what is left of a larger tree.
            let span = if graph.is_forest { 2 * count } else { count };
            self.add_tree(
                &mut edges,
                &rules,
                form,
                vertices.min(span as i128 + 1) as usize,
            )?;
        }
        self.fill(&mut edges, &rules, vertices, count)?;
        self.random.shuffle(&mut edges);
        edges.truncate(count);
        self.start_block(block, count as i128)?;
        let (runs, runs_left) = (self.runs, self.runs_left);
        self.runs = runs.saturating_mul(count as i128);
        for (index, (mut from, mut to)) in edges.into_iter().enumerate() {
            if !graph.directed && self.random.below(2) == 1 && self.admits(&rules, (to, from)) {
                (from, to) = (to, from);
            }
            self.writer.word((first + from).to_string());
            self.writer.word((first + to).to_string());
            self.runs_left = runs_left.saturating_mul(count as i128) - index as i128;
            self.name_ends(&rules, (from, to));
            self.line(tail)?;
            self.end_round(block);
        }
        (self.runs, self.runs_left) = (runs, runs_left);
        Ok(())
    }

    fn name_ends(&mut self, rules: &Rules, (from, to): Edge) {
        if let Some(ends) = rules.graph.ends {
            self.values.numbers[ends[0]] = rules.first + from;
            self.values.numbers[ends[1]] = rules.first + to;
        }
    }

    fn admits(&mut self, rules: &Rules, edge: Edge) -> bool {
        let (Some(condition), Some([_, last])) = (rules.condition, rules.graph.ends) else {
            return true;
        };
        self.name_ends(rules, edge);
        condition.may_hold(&self.values, last)
    }

    /// The edge between two vertices, turned as it must be, if there may be one.
    fn turned(&mut self, rules: &Rules, (from, to): Edge) -> Option<Edge> {
        let rank = |salt, vertex: i128| {
            let mut mixer = Mixer::default();
            mixer.write_u64(salt);
            mixer.write_i128(vertex);
            // A condition such as `u < v` is likeliest to agree with the plain order.
            (
                if rules.condition.is_some() {
                    0
                } else {
                    mixer.finish()
                },
                vertex,
            )
        };
        let edge = match rules.salt {
            Some(_) if from == to => return None,
            Some(salt) if rank(salt, from) > rank(salt, to) => (to, from),
            _ => (from, to),
        };
        let may_turn = !rules.graph.directed || rules.salt.is_some();
        if self.admits(rules, edge) {
            return Some(edge);
        }
        Some((edge.1, edge.0)).filter(|&back| may_turn && self.admits(rules, back))
    }

    /// The first vertex stays the root, since solutions start there: a path is then deepest.
    fn add_tree(
        &mut self,
        edges: &mut Vec<Edge>,
        rules: &Rules,
        form: Form,
        vertices: usize,
    ) -> Drawn {
        let mut labels: Vec<_> = (0..vertices as i128).collect();
        let is_rooted =
            rules.graph.child.is_some() || form != Form::Random && self.style == Style::Uniform;
        // Under a condition such as `parent < child`, only the plain numbering would do.
        if rules.condition.is_none() || !rules.graph.directed {
            self.random
                .shuffle(&mut labels[usize::from(is_rooted).min(vertices)..]);
        }
        for child in 1..vertices {
            let found = (0..EDGE_TRIES).find_map(|tried| {
                let parent = match if tried == 0 { form } else { Form::Random } {
                    Form::Random => self.random.below(child),
                    Form::Path => child - 1,
                    Form::Star => 0,
                    Form::Binary => (child - 1) / 2,
                    Form::Caterpillar => (child - 1) / 2 * 2,
                };
                // A vertex that fits no earlier one changes places with a later one.
                if tried % 8 == 7 {
                    labels.swap(child, child + self.random.below(vertices - child));
                }
                let (parent, child) = (labels[parent], labels[child]);
                match rules.graph.child {
                    Some(0) => self.turned(rules, (child, parent)),
                    Some(_) => self.turned(rules, (parent, child)),
                    None => self
                        .turned(rules, (parent, child))
                        .or_else(|| self.turned(rules, (child, parent))),
                }
            });
            edges.push(found.map_or_else(too_few_edges, Ok)?);
        }
        Ok(())
    }

    /// Adds random edges until there are `count`.
    fn fill(
        &mut self,
        edges: &mut Vec<Edge>,
        rules: &Rules,
        vertices: i128,
        count: usize,
    ) -> Drawn {
        if edges.len() >= count {
            return Ok(());
        }
        let graph = rules.graph;
        let mut seen = Seen::with_capacity(if graph.simple { count } else { 0 });
        let mut is_new =
            |&(from, to): &Edge| !graph.simple || (from != to && seen.insert(graph.key(from, to)));
        edges.retain(&mut is_new);
        // In a dense graph most random pairs are taken, so draw from a list of the free ones.
        if graph.edge_range(vertices).1 <= 2 * count as i128 {
            let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| (from, to)));
            let mut free: Vec<_> = pairs
                .filter_map(|pair| self.turned(rules, pair))
                .filter(&mut is_new)
                .collect();
            self.random.shuffle(&mut free);
            edges.extend(
                free.get(..count - edges.len())
                    .map_or_else(too_few_edges, Ok)?,
            );
        }
        while edges.len() < count {
            let found = (0..EDGE_TRIES).find_map(|_| {
                let pair = (
                    self.random.between(0, vertices - 1),
                    self.random.between(0, vertices - 1),
                );
                self.turned(rules, pair).filter(&mut is_new)
            });
            edges.push(found.map_or_else(too_few_edges, Ok)?);
        }
        Ok(())
    }
}

fn too_few_edges<T>() -> Drawn<T> {
    unsatisfiable("too few edges meet the condition on their ends".to_owned())
}
