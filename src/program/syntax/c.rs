//! C and C++. Macros hide much from the grammar, so `main` and the directives are found among the
//! tree's tokens, which are right even where its structure is not.

use std::collections::HashSet;

use tree_sitter::Node;

use super::grammar::Grammar;
use super::outline::{Definition, Outline, Reference, Search, Start};
use super::walk::{DEEPEST, Parsed, children, is_inside, line_of, quoted, words};

/// A `main` with more tokens than this between its brackets is none.
const LONGEST_PARAMETERS: usize = 64;

const CONDITIONS: [&str; 8] = [
    "if_statement",
    "conditional_expression",
    "binary_expression",
    "try_statement",
    "preproc_if",
    "preproc_ifdef",
    "preproc_else",
    "preproc_elif",
];

struct Token<'a> {
    text: &'a str,
    is_unlikely: bool,
    is_member: bool,
}

/// Follows `#if` as far as the file itself and the judge's own macro tell.
#[derive(Default)]
struct Preprocessor<'a> {
    defined: HashSet<&'a str>,
    /// For each open `#if`: whether its present branch is likely, and whether an earlier one was.
    branches: Vec<(bool, bool)>,
    unlikely_branches: usize,
}

pub(super) fn read(parsed: &Parsed<'_>, grammar: Grammar, outline: &mut Outline) {
    let tokens = tokens(parsed, outline);
    for (at, token) in tokens.iter().enumerate() {
        if token.text == "main" && !token.is_member && is_definition(&tokens, at) {
            let start = if token.is_unlikely {
                Start::Perhaps
            } else {
                Start::Yes
            };
            outline.start = outline.start.max(start);
        }
    }
    // Without a type, as old C allows, a definition looks like a call to the grammar.
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate().filter(|_| grammar == Grammar::C) {
        let is_first = at == 0 || [";", "}"].contains(&tokens[at - 1].text);
        match token.text {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            name if depth == 0 && is_first && is_definition(&tokens, at) => outline.define(name),
            _ => {}
        }
    }
    parsed.walk_shallow(|node, ancestors| match node.kind() {
        "function_definition" | "declaration" => declare(parsed, grammar, node, ancestors, outline),
        "call_expression" if is_at_top(ancestors) => outline.acts_unnamed = true,
        "call_expression" if parsed.field(node, "function").contains("freopen") => {
            let arguments = parsed.field(node, "arguments");
            if matches!(words(arguments).next_back(), Some("stdin" | "stdout")) {
                let is_conditional = is_inside(ancestors, &CONDITIONS);
                outline.add_redirection(arguments, line_of(node), is_conditional);
            }
        }
        _ => {}
    });
    outline.definitions.retain(|found| found.name != "main");
}

/// The tokens outside comments and directives. The directives go into the outline.
fn tokens<'a>(parsed: &Parsed<'a>, outline: &mut Outline) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    let mut preprocessor = Preprocessor::default();
    let mut read_to = 0;
    parsed.walk(|node, ancestors| {
        let is_literal = node.kind().ends_with("_literal") && node.kind() != "compound_literal";
        if node.start_byte() < read_to || node.child_count() > 0 && !is_literal {
            return;
        }
        read_to = node.end_byte();
        let text = parsed.code(node).trim();
        if text.starts_with('#') {
            let line = logical_line(&parsed.text[node.start_byte()..]);
            read_to = node.start_byte() + line.len();
            preprocessor.follow(line.trim_start().trim_start_matches('#'), outline);
        } else if node.kind() != "comment" && !text.is_empty() {
            tokens.push(Token {
                text,
                is_unlikely: preprocessor.unlikely_branches > 0,
                is_member: text == "main"
                    && is_inside(
                        &ancestors[..ancestors.len().min(DEEPEST)],
                        &["field_declaration_list", "namespace_definition"],
                    ),
            });
        }
    });
    tokens
}

/// The first line, with those that a backslash joins to it.
fn logical_line(text: &str) -> &str {
    let mut ends = text.match_indices('\n').map(|(at, _)| at);
    let end = ends.find(|at| !text[..*at].ends_with('\\'));
    &text[..end.unwrap_or(text.len())]
}

/// Whether the name at `at` has parameters, and then a body.
fn is_definition(tokens: &[Token<'_>], at: usize) -> bool {
    let text = |at: usize| tokens.get(at).map_or(";", |token| token.text);
    if text(at + 1) != "(" || at > 0 && ["::", ".", "->"].contains(&text(at - 1)) {
        return false;
    }
    let mut depth = 0_usize;
    let close = (at + 1..at + LONGEST_PARAMETERS).find(|at| {
        depth += usize::from(text(*at) == "(");
        depth -= usize::from(text(*at) == ")");
        depth == 0
    });
    close.map(|close| text(close + 1)).is_some_and(|next| {
        ["{", "->"].contains(&next) || next.starts_with(|sign: char| sign.is_alphabetic())
    })
}

impl<'a> Preprocessor<'a> {
    /// `line` is a directive without its `#`.
    fn follow(&mut self, line: &'a str, outline: &mut Outline) {
        let name = words(line).next().unwrap_or_default();
        let rest = line.split_once(name).map_or("", |(_, rest)| rest).trim();
        match name {
            "include" => self.include(rest, outline),
            "define" => {
                self.defined.extend(words(rest).next());
                if words(rest).skip(1).any(|word| word == "main") {
                    outline.start = outline.start.max(Start::Perhaps);
                }
                quoted(rest).inspect(|text| outline.add_string(text));
            }
            "if" => self.open(self.holds(rest), false),
            "ifdef" => self.open(self.is_defined(rest), false),
            "ifndef" => self.open(!self.is_defined(rest), false),
            "elif" | "else" | "endif" => {
                let Some((is_likely, was_taken)) = self.branches.pop() else {
                    return;
                };
                self.unlikely_branches -= usize::from(!is_likely);
                let was_taken = was_taken || is_likely;
                if name != "endif" {
                    let holds = name == "else" || self.holds(rest);
                    self.open(holds && !was_taken, was_taken);
                }
            }
            _ => {}
        }
    }

    fn open(&mut self, is_likely: bool, was_taken: bool) {
        self.branches.push((is_likely, was_taken));
        self.unlikely_branches += usize::from(!is_likely);
    }

    /// The compiler's own macros start with two underscores.
    fn is_defined(&self, text: &str) -> bool {
        words(text).next().is_some_and(|name| {
            name == "ONLINE_JUDGE" || name.starts_with("__") || self.defined.contains(name)
        })
    }

    /// Goes by the first term of the condition.
    fn holds(&self, condition: &str) -> bool {
        let term = words(condition).find(|word| *word != "defined");
        let is_true = term.is_some_and(|term| {
            self.is_defined(term) || term.parse::<u64>().is_ok_and(|number| number > 0)
        });
        is_true != condition.starts_with('!')
    }

    fn include(&self, operand: &str, outline: &mut Outline) {
        let (search, close) = match operand.chars().next() {
            Some('"') => (Search::Everywhere, '"'),
            Some('<') => (Search::IncludeFolders, '>'),
            _ => return,
        };
        if let Some((path, _)) = operand[1..].split_once(close) {
            outline.references.push(Reference {
                path: path.to_owned(),
                search,
                is_unlikely: self.unlikely_branches > 0,
            });
        }
    }
}

fn is_at_top(ancestors: &[Node<'_>]) -> bool {
    let bodies = [
        "compound_statement",
        "field_declaration_list",
        "function_definition",
        "preproc_if",
    ];
    !is_inside(ancestors, &bodies)
}

/// A variable is known as `extern name`, so that a local of that name is no use of it.
fn declare(
    parsed: &Parsed<'_>,
    grammar: Grammar,
    node: Node<'_>,
    ancestors: &[Node<'_>],
    outline: &mut Outline,
) {
    let parts = children(node);
    let has = |word: &str| {
        let mut specifiers = (parts.iter()).filter(|part| part.kind() == "storage_class_specifier");
        specifiers.any(|part| parsed.code(*part) == word)
    };
    let is_local = is_inside(ancestors, &["compound_statement", "field_declaration_list"]);
    for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
        let (name, parameters) = take_apart(declarator);
        let whole = parsed.code(name);
        let last = words(whole).next_back().unwrap_or_default();
        let is_function = node.kind() == "function_definition";
        let value = declarator.child_by_field_name("value");
        if !is_function && has("extern") && value.is_none() {
            outline.add_use(&format!("extern {last}"));
            continue;
        }
        if is_local || !is_function && parameters.is_some() {
            continue;
        }
        outline.acts_unnamed |= words(whole).any(|word| word == "operator")
            || value.is_some_and(|value| value.kind() == "argument_list");
        if has("static") {
            outline.uses.remove(last);
            continue;
        }
        let types = (parameters.filter(|_| grammar == Grammar::Cpp).into_iter())
            .flat_map(children)
            .map(|parameter| parsed.field(parameter, "type"));
        let name = if is_function || whole.contains("::") {
            last.to_owned()
        } else {
            format!("extern {last}")
        };
        let signature = [whole].into_iter().chain(types).collect::<Vec<_>>();
        outline.definitions.push(Definition {
            name,
            owner: words(whole).next().unwrap_or_default().to_owned(),
            signature: signature.join(" "),
        });
    }
}

/// The name that a declarator declares, and its parameters if it is a function's.
fn take_apart(mut node: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    let mut parameters = None;
    while node.kind().ends_with("_declarator") {
        match node.kind() {
            "function_declarator" => parameters = node.child_by_field_name("parameters"),
            // `int (*f)(int)` is a variable.
            "parenthesized_declarator" => parameters = None,
            _ => {}
        }
        match (node.child_by_field_name("declarator")).or_else(|| node.named_child(0)) {
            Some(inner) => node = inner,
            None => break,
        }
    }
    (node, parameters)
}
