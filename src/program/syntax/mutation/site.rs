//! Finds the smallest piece of code around a mutation that can be switched at run time.

use std::ops::Range;

use tree_sitter::Node;

use super::model::{Site, SiteKind};
use crate::program::syntax::Grammar;
use crate::program::syntax::walk::{children, words};

/// Statements that declare nothing for those after them, and so can stand in a branch.
const STATEMENTS: [&str; 11] = [
    "expression_statement",
    "return_statement",
    "if_statement",
    "for_statement",
    "for_range_loop",
    "enhanced_for_statement",
    "while_statement",
    "do_statement",
    "switch_statement",
    "compound_statement",
    "block",
];

const FUNCTIONS: [&str; 4] = [
    "function_definition",
    "function_item",
    "method_declaration",
    "constructor_declaration",
];

/// `node` is the one in which the mutation of `range` was found.
pub(super) fn site_of(
    grammar: Grammar,
    text: &str,
    node: Node<'_>,
    ancestors: &[Node<'_>],
    range: &Range<usize>,
) -> Option<Site> {
    // Python has no build to save.
    if grammar == Grammar::Python {
        return None;
    }
    let mut path = Vec::from_iter(ancestors.iter().copied().chain([node]));
    let holds = |node: &Node<'_>| node.start_byte() <= range.start && range.end <= node.end_byte();
    while let Some(inner) = children(*path.last()?).into_iter().find(holds) {
        path.push(inner);
    }
    // A function that the compiler evaluates cannot read the switch.
    let function = path.iter().position(|it| FUNCTIONS.contains(&it.kind()))?;
    let body = path[function].child_by_field_name("body")?;
    let head = text.get(path[function].start_byte()..body.start_byte())?;
    let is_constant = |word: &str| {
        ["constexpr", "consteval"].contains(&word) || word == "const" && grammar == Grammar::Rust
    };
    if words(head).any(is_constant) {
        return None;
    }
    let first = path.iter().position(|it| *it == body)?;
    (first..path.len()).rev().find_map(|depth| {
        let node = path[depth];
        let kind = kind_of(grammar, text, node, &path[..depth])?;
        // The braces of a function are right even where a macro inside has confused the grammar.
        let is_closed = (text.get(node.byte_range())).is_some_and(|code| code.ends_with('}'));
        let is_whole = !node.has_error() || depth == first && is_closed;
        is_whole.then(|| Site {
            range: node.byte_range(),
            kind,
        })
    })
}

fn kind_of(grammar: Grammar, text: &str, node: Node<'_>, above: &[Node<'_>]) -> Option<SiteKind> {
    let [.., grandparent, parent] = *above else {
        return None;
    };
    let is_field = |of: Node<'_>, name: &str, node| of.child_by_field_name(name) == Some(node);
    let is_bracket = ["condition_clause", "parenthesized_expression"].contains(&parent.kind());
    let is_condition = node.is_named()
        && ![
            "declaration",
            "init_statement",
            "let_condition",
            "let_chain",
        ]
        .contains(&node.kind())
        && match grammar {
            Grammar::Rust => is_field(parent, "condition", node),
            _ if parent.kind() == "for_statement" => is_field(parent, "condition", node),
            _ => {
                is_bracket
                    && is_field(grandparent, "condition", parent)
                    && !grandparent.kind().starts_with("switch")
            }
        };
    if is_condition {
        return Some(SiteKind::Condition);
    }
    if is_field(parent, "value", node) && is_plain_variable(grammar, text, parent, grandparent) {
        return (!node.kind().contains("initializer") && node.kind() != "argument_list")
            .then_some(SiteKind::Value);
    }
    let is_switch_body = parent.kind() == "switch_statement";
    (STATEMENTS.contains(&node.kind()) && !is_switch_body).then_some(SiteKind::Statement)
}

/// Whether this declares a variable whose type does not follow from how its value is written.
fn is_plain_variable(grammar: Grammar, text: &str, declarator: Node<'_>, of: Node<'_>) -> bool {
    let Some(head) = text.get(of.start_byte()..declarator.start_byte()) else {
        return false;
    };
    let is_plain =
        || !words(head).any(|it| ["const", "constexpr", "static", "auto", "var"].contains(&it));
    match (grammar, declarator.kind()) {
        (Grammar::Rust, kind) => {
            kind == "let_declaration" && declarator.child_by_field_name("alternative").is_none()
        }
        (_, "init_declarator") => {
            is_plain()
                && declarator
                    .child(0)
                    .is_some_and(|it| it.kind() == "identifier")
        }
        (_, kind) => kind == "variable_declarator" && is_plain(),
    }
}
