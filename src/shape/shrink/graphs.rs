//! Keeps a graph what it is declared to be as it loses vertices and edges.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

use crate::shape::connectivity::Components;
use crate::shape::model::Graph;

#[derive(Clone, Default)]
pub(super) struct Edge {
    /// Numbered from 0.
    pub ends: [i128; 2],
    /// The entries of the rest of its line.
    pub tail: Range<usize>,
}

/// Where a position ends up after a cut, if it is not cut itself.
pub(super) fn after_cut(position: i128, cut: &Range<i128>) -> Option<i128> {
    let shift: i128 = if position < cut.start {
        0
    } else {
        cut.end - cut.start
    };
    (!cut.contains(&position)).then_some(position - shift)
}

/// Merges each cut vertex into the nearest that stays, so a tree stays a tree and a path a path.
pub(super) fn remove_vertices(edges: &mut Vec<Edge>, cut: &Range<i128>) {
    let mut neighbours: HashMap<i128, Vec<i128>> = HashMap::new();
    let mut merged: HashMap<i128, i128> = HashMap::new();
    let mut queue: VecDeque<(i128, i128)> = VecDeque::new();
    for (from, to) in edges
        .iter()
        .flat_map(|&Edge { ends: [a, b], .. }| [(a, b), (b, a)])
    {
        match after_cut(from, cut) {
            Some(kept) => queue.push_back((to, kept)),
            None => neighbours.entry(from).or_default().push(to),
        }
    }
    while let Some((vertex, kept)) = queue.pop_front() {
        if let Some(others) = neighbours.remove(&vertex) {
            merged.insert(vertex, kept);
            queue.extend(others.into_iter().map(|other| (other, kept)));
        }
    }
    edges.retain_mut(|edge| {
        let was_loop = edge.ends[0] == edge.ends[1];
        let moved = |end: i128| after_cut(end, cut).or_else(|| merged.get(&end).copied());
        let [Some(from), Some(to)] = edge.ends.map(moved) else {
            return false;
        };
        edge.ends = [from, to];
        was_loop || from != to
    });
}

/// Drops and adds as few edges as it takes to have a graph of this kind and size.
pub(super) fn mended(
    mut edges: Vec<Edge>,
    graph: &Graph,
    vertices: i128,
    count: i128,
) -> Option<Vec<Edge>> {
    let (fewest, most) = graph.edge_range(vertices);
    if !(fewest..=most).contains(&count) {
        return None;
    }
    let mut seen: HashSet<(i128, i128)> = HashSet::new();
    let mut is_allowed = |[from, to]: [i128; 2]| {
        let exist = from.min(to) >= 0 && from.max(to) < vertices;
        exist && (!graph.simple || (from != to && seen.insert(graph.key(from, to))))
    };
    edges.retain(|edge| is_allowed(edge.ends));
    let plain = |ends: [i128; 2]| Edge { ends, tail: 0..0 };
    let mut components = graph.connected.then(|| Components::new(vertices as usize));
    let mut joins = |[from, to]: [i128; 2]| {
        components
            .as_mut()
            .is_some_and(|components| components.join(from as usize, to as usize))
    };
    let mut spare = count - fewest;
    edges.retain(|edge| {
        joins(edge.ends) || {
            spare -= 1;
            spare >= 0
        }
    });
    let bridges = (1..=fewest).map(|vertex| [0, vertex]);
    edges.extend(
        bridges
            .filter(|&ends| joins(ends) && is_allowed(ends))
            .map(plain),
    );
    let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| [from, to]));
    let missing = count as usize - edges.len();
    edges.extend(
        pairs
            .filter(|&ends| is_allowed(ends))
            .take(missing)
            .map(plain),
    );
    Some(edges)
}
