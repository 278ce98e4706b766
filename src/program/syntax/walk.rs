//! Visits a tree without recursion, since a hostile source can nest without end.

use tree_sitter::{Node, Tree};

/// Nothing that an outline holds, but for names and strings, lies deeper than this.
pub(super) const DEEPEST: usize = 64;

/// Longer code is cut, so that nested nodes cannot each cost the whole text.
const LONGEST_CODE: usize = 1024;

pub(super) struct Parsed<'a> {
    pub tree: Tree,
    pub text: &'a str,
}

impl<'a> Parsed<'a> {
    /// Hands each node to `visit` in the order of the text, with its ancestors from the root down.
    pub fn walk<'t>(&'t self, mut visit: impl FnMut(Node<'t>, &[Node<'t>])) {
        let mut cursor = self.tree.walk();
        let mut ancestors = Vec::new();
        loop {
            let node = cursor.node();
            visit(node, &ancestors);
            if cursor.goto_first_child() {
                ancestors.push(node);
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                ancestors.pop();
            }
        }
    }

    /// As [`Self::walk`], down to [`DEEPEST`].
    pub fn walk_shallow<'t>(&'t self, mut visit: impl FnMut(Node<'t>, &[Node<'t>])) {
        self.walk(|node, ancestors| {
            if ancestors.len() <= DEEPEST {
                visit(node, ancestors);
            }
        });
    }

    pub fn code(&self, node: Node<'_>) -> &'a str {
        self.slice(node.start_byte(), node.end_byte())
    }

    /// The start of what follows this place.
    pub fn text_from(&self, start: usize) -> &'a str {
        self.slice(start, self.text.len())
    }

    fn slice(&self, start: usize, end: usize) -> &'a str {
        let end = end.min(self.text.len());
        let mut ends = (start..=end.min(start + LONGEST_CODE)).rev();
        ends.find_map(|end| self.text.get(start..end))
            .unwrap_or_default()
    }

    /// Empty where the node lacks that field.
    pub fn field(&self, node: Node<'_>, name: &str) -> &'a str {
        (node.child_by_field_name(name)).map_or("", |child| self.code(child))
    }
}

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

pub(super) fn is_inside(ancestors: &[Node<'_>], kinds: &[&str]) -> bool {
    ancestors.iter().any(|node| kinds.contains(&node.kind()))
}

/// Whether a script may never come to this place, or may catch its failure there.
pub(super) fn is_guarded(ancestors: &[Node<'_>]) -> bool {
    ancestors.len() > DEEPEST || is_inside(ancestors, &["if_statement", "try_statement"])
}

pub(super) fn line_of(node: Node<'_>) -> usize {
    node.start_position().row + 1
}

/// The runs of letters, digits and underscores.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric() && sign != '_')
        .filter(|word| !word.is_empty())
}

/// What stands between the first two quotation marks.
pub(super) fn quoted(code: &str) -> Option<&str> {
    let mut parts = code.split(['"', '\'', '`']);
    parts.nth(1).filter(|_| parts.next().is_some())
}
