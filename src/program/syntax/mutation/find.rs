//! Walks a source and collects its mutations.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use tree_sitter::Node;

use super::loop_macros::as_loops;
use super::model::{Mutation, Operator};
use super::site::site_of;
use crate::program::syntax::Grammar;
use crate::program::syntax::walk::{Parsed, words};

/// A mistake in one of these is no mistake of the method.
const CHECKS: [&str; 6] = [
    "assert",
    "static_assert",
    "cerr",
    "clog",
    "fprintf(stderr",
    "System.err",
];

/// A source and all the mistakes that can be made in it, in the order of the text.
pub(crate) struct Mutations {
    pub grammar: Grammar,
    pub text: String,
    pub all: Vec<Mutation>,
}

impl Mutations {
    pub fn are_costly_to_build(&self) -> bool {
        self.grammar != Grammar::Python
    }
}

/// `None` for a language without mutations, and for a source that cannot be parsed.
pub(crate) fn mutations_of(ending: &str, source: &[u8]) -> Option<Mutations> {
    let text = String::from_utf8_lossy(source).into_owned();
    let grammar = Grammar::of_ending(ending)?;
    let (readable, counting_loops) = match grammar {
        Grammar::C | Grammar::Cpp => as_loops(&text),
        Grammar::Java | Grammar::Python | Grammar::Rust => (text.clone(), Vec::new()),
        _ => return None,
    };
    let parsed = Parsed {
        tree: grammar.parse(readable.as_bytes())?,
        text: &readable,
    };
    let mut finder = Finder {
        grammar,
        text: &text,
        counting_loops,
        uses: HashMap::new(),
        wide_names: HashSet::new(),
        found: Vec::new(),
    };
    words(&text).for_each(|word| *finder.uses.entry(word).or_default() += 1);
    let (mut all, mut skipped_until) = (Vec::new(), 0);
    parsed.walk_shallow(|node, ancestors| {
        if node.start_byte() < skipped_until || !node.is_named() {
            return;
        }
        if finder.is_beside_the_point(node) {
            skipped_until = node.end_byte();
            return;
        }
        finder.visit(node, ancestors);
        finder.visit_integers(node, ancestors);
        for mut mutation in finder.found.drain(..) {
            mutation.site = site_of(grammar, &readable, node, ancestors, &mutation.range);
            all.push(mutation);
        }
    });
    let key = |it: &Mutation| (it.range.start, it.range.end, it.replacement.clone());
    all.sort_by_cached_key(key);
    all.dedup_by_key(|it| key(it));
    Some(Mutations { grammar, text, all })
}

pub(super) struct Finder<'a> {
    pub grammar: Grammar,
    pub text: &'a str,
    /// Where the loop macros start whose arguments are bounds.
    pub counting_loops: Vec<usize>,
    /// How often each word stands in the text.
    pub uses: HashMap<&'a str, usize>,
    /// The names that the source has given to 64-bit types so far.
    pub wide_names: HashSet<&'a str>,
    found: Vec<Mutation>,
}

impl<'a> Finder<'a> {
    pub fn code(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// Empty where the node lacks that field.
    pub fn field(&self, node: Node<'_>, name: &str) -> &'a str {
        (node.child_by_field_name(name)).map_or("", |child| self.code(child))
    }

    pub fn is_c(&self) -> bool {
        matches!(self.grammar, Grammar::C | Grammar::Cpp)
    }

    pub fn is_used(&self, name: &str) -> bool {
        self.uses.get(name).is_none_or(|uses| *uses > 1)
    }

    pub fn replace(&mut self, operator: Operator, node: Node<'_>, replacement: impl Into<String>) {
        self.replace_range(operator, node.byte_range(), replacement);
    }

    pub fn replace_range(
        &mut self,
        operator: Operator,
        range: Range<usize>,
        replacement: impl Into<String>,
    ) {
        let replacement = replacement.into();
        if (self.text.get(range.clone())).is_some_and(|old| old != replacement) {
            self.found.push(Mutation {
                operator,
                range,
                replacement,
                site: None,
            });
        }
    }

    /// The node's code, in brackets unless it binds tighter than any operator.
    pub fn operand(&self, node: Node<'_>) -> String {
        let tight = ["identifier", "literal", "integer", "call", "parenthesized"];
        let accesses = ["field", "subscript", "attribute", "index", "invocation"];
        if (tight.iter().chain(&accesses)).any(|part| node.kind().contains(part)) {
            self.code(node).to_owned()
        } else {
            format!("({})", self.code(node))
        }
    }

    /// Assertions, debugging output, and the functions of a template that nothing calls.
    fn is_beside_the_point(&self, node: Node<'_>) -> bool {
        match node.kind() {
            "assert_statement" | "static_assert_declaration" | "attribute_item" => true,
            "expression_statement" => {
                let code = self.code(node).trim_start_matches("std::");
                CHECKS.iter().any(|start| code.starts_with(start))
            }
            "function_definition" | "function_item" | "method_declaration" => {
                let declarator = node.child_by_field_name("declarator");
                let name = match declarator {
                    Some(declarator) => self.field(declarator, "declarator"),
                    None => self.field(node, "name"),
                };
                // A method may be called by the language or its library, as `compareTo` is.
                let is_called_by_others = ["main", "run", "next", "cmp", "partial_cmp", "eq"]
                    .contains(&name)
                    || name.starts_with("__")
                    || name.starts_with("compare")
                    || name == "equals";
                !is_called_by_others && !self.is_used(name)
            }
            _ => false,
        }
    }
}

/// Without comments, which may stand anywhere.
pub(super) fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let named = node.named_children(&mut cursor);
    named.filter(|child| !child.is_extra()).collect()
}
