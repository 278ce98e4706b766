//! Reads and checks the edges of a tree or a graph.

use super::cursor::Invalid;
use super::reader::{Checked, Reader};
use super::record::Role;
use super::sequence::first_repeat;
use crate::shape::connectivity::{Components, first_cycle, on_directed_cycle};
use crate::shape::model::{Block, Graph, Line, Slot};

impl Reader<'_> {
    pub(super) fn edges(
        &mut self,
        slot: Slot,
        graph: &Graph,
        tail: &Line,
        block: &Block,
    ) -> Checked {
        let name = &self.shape.variables[slot].name;
        let (vertices, count) = (self.count(&graph.vertices)?, self.count(&graph.edges)?);
        let bounds = self.bounds(slot)?;
        if graph.connected && count < vertices - 1 {
            let message = format!("{count} edges cannot connect the {vertices} vertices of {name}");
            return Err(self.fault(slot, message));
        }
        let (first, first_line) = (bounds.0, self.cursor.place.line);
        self.values.reset(self.shape.totals_over(block));
        self.record.structure(vertices);
        self.record.structure(count);
        let mut edges = Vec::new();
        let read = (0..count).try_for_each(|_| {
            let (from, _) = self.item(slot, None, bounds, Role::Label)?;
            let (to, _) = self.item(slot, None, bounds, Role::Label)?;
            edges.push([from - first, to - first]);
            if let Some(ends) = graph.ends {
                (self.values.numbers[ends[0]], self.values.numbers[ends[1]]) = (from, to);
            }
            let start = self.record.structure(0);
            self.line(tail)?;
            self.record.close(start);
            Ok(())
        });
        if self.is_answer {
            return read;
        }
        // A connected graph that was read whole has as many lines as vertices, which bounds memory.
        let mut components =
            (graph.connected && read.is_ok()).then(|| Components::new(vertices as usize));
        let mut has_cycle = components.is_none();
        if let Some(components) = &mut components {
            for &[from, to] in &edges {
                has_cycle |= !components.join(from as usize, to as usize);
            }
        }
        if let Some((position, fault)) = bad_edge(graph, &edges, has_cycle, first_line) {
            let [from, to] = edges[position].map(|end| first + end);
            let invalid = self.fault(slot, format!("the edge {from} {to} of {name} {fault}"));
            return Err(Invalid {
                line: first_line + position as u64,
                column: 1,
                ..invalid
            });
        }
        read?;
        if let Some(components) = &mut components
            && let Some(apart) = (0..vertices).find(|&vertex| components.root(vertex as usize) != 0)
        {
            let message = format!(
                "{name} is not connected: no path joins {first} and {}",
                first + apart
            );
            return Err(self.on_previous_line(self.fault(slot, message)));
        }
        self.end_columns(block)
    }
}

/// The position of an edge that the graph may not have, and why. Vertices are numbered from 0.
fn bad_edge(
    graph: &Graph,
    edges: &[[i128; 2]],
    may_have_cycle: bool,
    first_line: u64,
) -> Option<(usize, String)> {
    if graph.is_forest {
        if may_have_cycle && let Some(position) = first_cycle(edges) {
            let kind = if graph.connected { "tree" } else { "forest" };
            return Some((
                position,
                format!("closes a cycle, which a {kind} cannot have"),
            ));
        }
        let child = graph.child?;
        let children = edges.iter().map(|edge| edge[child]);
        let (place, _) = first_repeat([0].into_iter().chain(children).zip(0..))?;
        return Some((
            place - 1,
            "points the wrong way for a tree rooted at its first vertex".to_owned(),
        ));
    }
    if graph.simple {
        let keys = edges.iter().map(|&[from, to]| graph.key(from, to));
        let repeat = first_repeat(keys.zip(0..)).map(|(position, earlier)| {
            (
                position,
                format!("repeats line {}", first_line + earlier as u64),
            )
        });
        let looped = edges.iter().position(|[from, to]| from == to);
        let looped = looped.map(|position| (position, "is a loop".to_owned()));
        if let Some((position, fault)) = repeat.into_iter().chain(looped).min() {
            return Some((position, format!("{fault}, but the graph must be simple")));
        }
    }
    let position = graph.acyclic.then(|| on_directed_cycle(edges))??;
    Some((
        position,
        "lies on a cycle, but the graph must be acyclic".to_owned(),
    ))
}
