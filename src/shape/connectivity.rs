//! The connected components and the cycles of a graph.

pub(super) struct Components {
    parents: Vec<usize>,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self {
            parents: (0..vertices).collect(),
        }
    }

    /// The lowest vertex of the component.
    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    /// Returns whether the two were apart.
    pub fn join(&mut self, from: usize, to: usize) -> bool {
        let (from, to) = (self.root(from), self.root(to));
        self.parents[from.max(to)] = from.min(to);
        from != to
    }
}

/// The edges with vertices that can index a table of their own size, and the length of that table.
pub(super) fn compacted(edges: &[[i128; 2]]) -> (Vec<[usize; 2]>, usize) {
    let room = 4 * edges.len();
    if edges
        .as_flattened()
        .iter()
        .all(|end| (0..room as i128).contains(end))
    {
        let edges: Vec<_> = edges
            .iter()
            .map(|edge| edge.map(|end| end as usize))
            .collect();
        let vertices = edges.as_flattened().iter().max().map_or(0, |last| last + 1);
        return (edges, vertices);
    }
    let mut vertices = edges.as_flattened().to_vec();
    vertices.sort_unstable();
    vertices.dedup();
    let rank = |end| vertices.partition_point(|&other| other < end);
    (
        edges.iter().map(|edge| edge.map(rank)).collect(),
        vertices.len(),
    )
}

/// The position of the first edge that closes a cycle, ignoring directions.
pub(super) fn first_cycle(edges: &[[i128; 2]]) -> Option<usize> {
    let (edges, vertices) = compacted(edges);
    let mut components = Components::new(vertices);
    edges
        .iter()
        .position(|&[from, to]| !components.join(from, to))
}

/// The position of an edge that lies on a directed cycle.
pub(super) fn on_directed_cycle(edges: &[[i128; 2]]) -> Option<usize> {
    let (edges, vertices) = compacted(edges);
    let mut targets = vec![Vec::new(); vertices];
    let mut incoming = vec![0_usize; vertices];
    for &[from, to] in &edges {
        targets[from].push(to);
        incoming[to] += 1;
    }
    let mut sources: Vec<_> = (0..vertices)
        .filter(|&vertex| incoming[vertex] == 0)
        .collect();
    while let Some(source) = sources.pop() {
        for &target in &targets[source] {
            incoming[target] -= 1;
            sources.extend((incoming[target] == 0).then_some(target));
        }
    }
    // Each vertex that is left has an edge from another, so walking those backwards ends in a cycle.
    let mut entering = vec![None; vertices];
    for (position, &[from, to]) in edges.iter().enumerate() {
        if incoming[from] > 0 {
            entering[to] = Some(position);
        }
    }
    let start = *entering.iter().flatten().next()?;
    (0..vertices).try_fold(start, |position, _| entering[edges[position][0]])
}
