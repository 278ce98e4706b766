//! A layout with its values numbered in order, and with what each can depend on.

use std::collections::HashMap;
use std::ops::Range;

use super::instance::{self, Width};
use super::layout::{Layout, Node, Rounds};
use super::row::Row;
use super::size::{Form, Size, Var};

/// Stands for the position of an element in its array, from 1.
pub(super) const POSITION: Var = usize::MAX;

/// A `Var` is here a position in `fields`.
#[derive(Default)]
pub(super) struct Plan {
    pub body: Vec<Part>,
    pub fields: Vec<Field>,
    pub loops: Vec<Loop>,
}

pub(super) enum Part {
    /// One kind of line, or several with a tag each.
    Line(Vec<Kind>),
    Blank {
        is_optional: bool,
    },
    /// A position in `Plan::loops`.
    Loop(usize),
}

pub(super) struct Kind {
    pub tag: Option<String>,
    pub fields: Range<Var>,
}

pub(super) struct Loop {
    pub rounds: Rounds,
    pub body: Vec<Part>,
    /// The field that numbers the rounds, from 1. The loop's other fields follow it.
    pub index: Var,
}

pub(super) struct Field {
    /// `None` for the index of a loop.
    pub width: Option<Width>,
    /// The earlier single values and the index that it may depend on.
    pub scope: Vec<Var>,
    /// The first field of its line.
    pub line: Var,
    /// The innermost loop around it.
    pub within: Option<usize>,
    pub has_tag: bool,
    /// It counts rounds or elements.
    pub is_count: bool,
}

impl Field {
    pub fn is_single(&self) -> bool {
        matches!(self.width, Some(Width::One | Width::Text))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.width, Some(Width::Array(_) | Width::Rest))
    }

    /// It has one value in each round of a loop.
    pub fn is_column(&self) -> bool {
        self.is_single() && self.within.is_some() && !self.has_tag
    }
}

struct Builder<'a> {
    plan: Plan,
    rows: &'a [Row],
    /// From the layout's variables to fields.
    renames: HashMap<Var, Var>,
    scope: Vec<Var>,
    within: Option<usize>,
}

impl Plan {
    pub fn of(layout: &Layout) -> Self {
        let mut builder = Builder {
            plan: Self::default(),
            rows: &layout.rows,
            renames: HashMap::new(),
            scope: Vec::new(),
            within: None,
        };
        let body = builder.parts(&layout.nodes);
        Self {
            body,
            ..builder.plan
        }
    }

    /// The values of a loop whose body is one line of one kind.
    pub fn only_line(&self, position: usize) -> Option<Range<Var>> {
        match &self.loops[position].body[..] {
            [Part::Line(kinds)] if kinds[0].tag.is_none() => Some(kinds[0].fields.clone()),
            _ => None,
        }
    }

    /// The loop that could hold the cases: it is all of the file but for its count.
    pub fn outer_loop(&self) -> Option<usize> {
        let mut parts = self
            .body
            .iter()
            .filter(|part| !matches!(part, Part::Blank { .. }));
        match [parts.next()?].into_iter().chain(parts).collect::<Vec<_>>()[..] {
            [&Part::Loop(position)]
                if !matches!(self.loops[position].rounds, Rounds::Counted(_)) =>
            {
                Some(position)
            }
            [Part::Line(_), &Part::Loop(position)] => {
                let Loop { rounds, index, .. } = &self.loops[position];
                let uses_count = |field: &Field| matches!(field.width, Some(Width::Array(size)) if size.form.vars().any(|var| var == 0));
                let counted = self.loops.iter().filter(|own| matches!(own.rounds, Rounds::Counted(size) if size.form.vars().any(|var| var == 0)));
                (*index == 1
                    && *rounds == Rounds::Counted(Form::Of(0).plus(0))
                    && counted.count() == 1
                    && !self.fields.iter().any(uses_count))
                .then_some(position)
            }
            _ => None,
        }
    }

    /// Each length of an array and each number of rounds, with the array or the index.
    pub fn sizes(&self) -> impl Iterator<Item = (Var, Size)> {
        let arrays = self
            .fields
            .iter()
            .enumerate()
            .filter_map(|(var, field)| match field.width {
                Some(Width::Array(size)) => Some((var, size)),
                _ => None,
            });
        arrays.chain(self.loops.iter().filter_map(|own| match own.rounds {
            Rounds::Counted(size) => Some((own.index, size)),
            _ => None,
        }))
    }
}

impl Builder<'_> {
    fn parts(&mut self, nodes: &[Node]) -> Vec<Part> {
        let part = |node: &Node| match node {
            Node::OptionalBlank => Part::Blank { is_optional: true },
            &Node::Row(row) if self.rows[row].variants.is_empty() => Part::Blank {
                is_optional: self.rows[row].is_optional,
            },
            &Node::Row(row) => self.line(row),
            Node::Repeat(rounds, body) => self.repeat(rounds, body),
        };
        nodes.iter().map(part).collect()
    }

    fn add(&mut self, width: Option<Width>, line: Var, has_tag: bool) -> Var {
        let (scope, within) = (self.scope.clone(), self.within);
        self.plan.fields.push(Field {
            width,
            scope,
            line,
            within,
            has_tag,
            is_count: false,
        });
        self.plan.fields.len() - 1
    }

    fn count(&mut self, size: Size) -> Size {
        let size = size.renamed(|var| self.renames[&var]);
        size.form
            .vars()
            .for_each(|var| self.plan.fields[var].is_count = true);
        size
    }

    fn line(&mut self, row: usize) -> Part {
        if let Some(position) = self.within {
            self.renames
                .insert(instance::round_var(row), self.plan.loops[position].index);
        }
        let mut kinds = Vec::new();
        for variant in &self.rows[row].variants {
            let (first, outer, has_tag) = (
                self.plan.fields.len(),
                self.scope.len(),
                variant.tag.is_some(),
            );
            for (position, &width) in variant.widths.iter().enumerate() {
                let width = if let Width::Array(size) = width {
                    Width::Array(self.count(size))
                } else {
                    width
                };
                let field = self.add(Some(width), first, has_tag);
                if width == Width::One {
                    self.scope.push(field);
                    // Values after an array have no fixed position, and so count nothing.
                    if variant.widths[..position]
                        .iter()
                        .all(|&width| width == Width::One)
                    {
                        self.renames
                            .insert(instance::var(row, position + usize::from(has_tag)), field);
                    }
                }
            }
            if has_tag {
                self.scope.truncate(outer);
            }
            kinds.push(Kind {
                tag: variant.tag.clone(),
                fields: first..self.plan.fields.len(),
            });
        }
        Part::Line(kinds)
    }

    fn repeat(&mut self, rounds: &Rounds, body: &[Node]) -> Part {
        let rounds = if let Rounds::Counted(size) = rounds {
            Rounds::Counted(self.count(*size))
        } else {
            rounds.clone()
        };
        let (position, outer) = (self.plan.loops.len(), self.scope.len());
        let index = self.add(None, self.plan.fields.len(), false);
        if let Rounds::Counted(_) = rounds {
            self.scope.push(index);
        }
        self.plan.loops.push(Loop {
            rounds,
            body: Vec::new(),
            index,
        });
        let within = self.within.replace(position);
        self.plan.loops[position].body = self.parts(body);
        self.within = within;
        self.scope.truncate(outer);
        Part::Loop(position)
    }
}
