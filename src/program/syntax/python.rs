//! Python.

use tree_sitter::Node;

use super::outline::{Outline, Start};
use super::walk::{DEEPEST, Parsed, children, is_guarded, line_of, words};

/// Packages nest no deeper than this.
const MOST_PARTS: usize = 16;

pub(super) fn read(parsed: &Parsed<'_>, outline: &mut Outline) {
    let is_main_guard = |node: Node<'_>| {
        let condition = parsed.field(node, "condition");
        condition.contains("__name__") && condition.contains("__main__")
    };
    let acts = |statement: &Node<'_>| match statement.kind() {
        "expression_statement" => {
            let is_text = statement
                .child(0)
                .is_some_and(|first| first.kind() == "string");
            !is_text && parsed.code(*statement).contains('(')
        }
        kind => !kind.ends_with("_definition") && !kind.contains("import") && kind != "comment",
    };
    if children(parsed.tree.root_node()).iter().any(acts) {
        outline.start = Start::Perhaps;
    }
    parsed.walk(|node, ancestors| match node.kind() {
        "import_statement" | "import_from_statement" => {
            let first = outline.references.len();
            let from = parsed.field(node, "module_name");
            add_module(from, outline);
            let prefix = match from {
                _ if from.is_empty() || from.ends_with('.') => from.to_owned(),
                _ => format!("{from}."),
            };
            for name in node.children_by_field_name("name", &mut node.walk()) {
                let name = parsed.code(name.child_by_field_name("name").unwrap_or(name));
                add_module(&format!("{prefix}{name}"), outline);
            }
            if (children(node).iter()).any(|part| part.kind() == "wildcard_import") {
                outline.refer_to(format!("{}/*", from.trim_matches('.').replace('.', "/")));
            }
            if is_guarded(ancestors) {
                outline.doubt_references(first);
            }
        }
        "if_statement" if is_main_guard(node) => outline.start = Start::Yes,
        "assignment" if ancestors.len() <= DEEPEST => {
            let value = parsed.field(node, "right");
            if ["sys.stdin", "sys.stdout", "stdin", "stdout"].contains(&parsed.field(node, "left"))
                && opens_file(value)
            {
                let is_conditional = words(value).any(|word| word == "if")
                    || ancestors.iter().any(|above| match above.kind() {
                        "if_statement" => !is_main_guard(*above),
                        kind => kind == "try_statement",
                    });
                outline.add_redirection(value, line_of(node), is_conditional);
            }
        }
        _ => {}
    });
}

/// `open(0)` is standard input itself.
fn opens_file(code: &str) -> bool {
    let after = words(code).skip_while(|word| *word != "open").nth(1);
    after.is_some_and(|word| !["0", "1", "dev", "sys"].contains(&word))
}

/// Importing `a.b` runs `a` too. Each dot at the start after the first is one folder up.
fn add_module(module: &str, outline: &mut Outline) {
    let name = module.trim_start_matches('.');
    let mut path = "../".repeat((module.len() - name.len()).saturating_sub(1));
    for part in words(name).take(MOST_PARTS) {
        path += part;
        outline.refer_to(format!("{path}.py"));
        outline.refer_to(format!("{path}/__init__.py"));
        path += "/";
    }
}
