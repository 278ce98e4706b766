//! The elements of `problem.xml`, with errors that name the line.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use roxmltree::Node;

use crate::problem::LoadError;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub node: Node<'a, 'a>,
    /// As messages call it.
    pub file: &'a Path,
}

impl<'a> Element<'a> {
    /// The elements at a path such as `assets/solutions/solution`, where `*` is any name.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |found, name| {
            let children = found.iter().flat_map(|element| element.node.children());
            let named = children
                .filter(|node| node.is_element() && (name == "*" || node.has_tag_name(name)));
            named.map(|node| Self { node, ..self }).collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn needed(self, path: &str) -> Result<Self, LoadError> {
        (self.first(path)).ok_or_else(|| self.error(format_args!("it needs a <{path}>")))
    }

    /// An empty attribute counts as absent.
    pub fn get(self, name: &str) -> Option<&'a str> {
        let value = self.node.attribute(name)?.trim();
        (!value.is_empty()).then_some(value)
    }

    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// Its text with a unit after it, such as `ms`.
    pub fn measure<T: FromStr<Err: Display>>(self, unit: &str) -> Result<T, LoadError> {
        let parsed = format!("{}{unit}", self.text()).parse();
        parsed.map_err(|reason| self.error(reason))
    }

    pub fn points(self) -> Result<Option<f64>, LoadError> {
        let parse = |text: &str| {
            let points = text.parse().ok().filter(|it| (0.0..=1e9).contains(it));
            points.ok_or_else(|| self.error("write points from 0 to 1e9"))
        };
        self.get("points").map(parse).transpose()
    }

    pub fn error(self, reason: impl Display) -> LoadError {
        let line = self
            .node
            .document()
            .text_pos_at(self.node.range().start)
            .row;
        let name = self.name();
        LoadError::at(self.file, format_args!("line {line}, <{name}>: {reason}"))
    }
}
