//! Parses trees and graphs.

use super::error::Parsed;
use super::fields::{labels, less_one};
use super::parser::Parser;
use crate::shape::expr::Expr;
use crate::shape::model::{Graph, Kind, Slot, Statement};

const OF_TREES: [&str; 4] = ["downward", "upward", "ends", "from"];
const OF_GRAPHS: [&str; 7] = [
    "simple",
    "connected",
    "directed",
    "acyclic",
    "forest",
    "ends",
    "from",
];

impl Parser<'_> {
    pub(super) fn edges(&mut self) -> Parsed<Statement> {
        let name = self.new_name()?;
        let is_tree = self.name("a type")? == "tree";
        self.expect("(")?;
        let vertices = self.count()?;
        let (edges, modifiers) = if is_tree {
            (less_one(&vertices), &OF_TREES[..])
        } else {
            self.expect(",")?;
            (self.count()?, &OF_GRAPHS[..])
        };
        self.expect(")")?;
        let mut graph = Graph {
            vertices,
            edges,
            is_forest: is_tree,
            simple: is_tree,
            connected: is_tree,
            directed: false,
            acyclic: false,
            child: None,
            ends: None,
        };
        let (outer, start) = (self.scope.len(), self.variables.len());
        let mut first = 1;
        while let Some(modifier) = self.modifier(modifiers)? {
            match modifier {
                "simple" => graph.simple = true,
                "connected" => graph.connected = true,
                "directed" => graph.directed = true,
                "acyclic" => (graph.directed, graph.acyclic) = (true, true),
                "forest" => (graph.simple, graph.is_forest) = (true, true),
                "downward" => (graph.directed, graph.child) = (true, Some(1)),
                "upward" => (graph.directed, graph.child) = (true, Some(0)),
                "ends" => graph.ends = Some(self.ends()?),
                _ => first = self.first_label()?,
            }
        }
        if let Expr::Variable(count) = graph.edges.expr
            && graph.vertices.expr.slots().iter().all(|&slot| slot < count)
            && self.variables[count].edges_of.is_none()
        {
            self.variables[count].edges_of = Some(graph.clone());
        }
        let slot = self.add(labels(name, Kind::Vertex, first, &graph.vertices))?;
        let block_start = self.block_start.replace(start);
        let tail = self.tail()?;
        self.block_start = block_start;
        self.scope.truncate(outer);
        let block = self.end_block(slot + 1, [&tail].into_iter());
        Ok(Statement::Edges {
            slot,
            graph,
            tail,
            block,
        })
    }

    /// What follows `ends`: `(u, v)`.
    fn ends(&mut self) -> Parsed<[Slot; 2]> {
        let mut ends = [0; 2];
        for (end, before) in ends.iter_mut().zip(["(", ","]) {
            self.expect(before)?;
            let name = self.unused_name("a name, as in `ends(u, v)`")?;
            *end = self.add_index(name)?;
        }
        self.expect(")")?;
        Ok(ends)
    }
}
