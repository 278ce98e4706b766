//! JavaScript.

use tree_sitter::Node;

use super::outline::{Outline, Start};
use super::walk::{Parsed, children, is_guarded, quoted};

pub(super) fn read(parsed: &Parsed<'_>, outline: &mut Outline) {
    parsed.walk(|node, ancestors| {
        let operand = match node.kind() {
            "import_statement" | "export_statement" => "source",
            "call_expression"
                if ["require", "import"].contains(&parsed.field(node, "function")) =>
            {
                "arguments"
            }
            _ => return,
        };
        let path = quoted(parsed.field(node, operand));
        if let Some(path) = path.filter(|path| path.starts_with('.')) {
            let first = outline.references.len();
            for ending in ["", ".js", ".json", "/index.js"] {
                outline.refer_to(format!("{path}{ending}"));
            }
            if is_guarded(ancestors) {
                outline.doubt_references(first);
            }
        }
    });
    let acts = |statement: &Node<'_>| match statement.kind() {
        "expression_statement" => (statement.child(0))
            .is_some_and(|first| !["assignment_expression", "string"].contains(&first.kind())),
        "import_statement" | "export_statement" | "empty_statement" | "comment" => false,
        kind => !kind.ends_with("_declaration"),
    };
    if children(parsed.tree.root_node()).iter().any(acts) {
        outline.start = Start::Perhaps;
    }
    // It says whether `.js` files are modules.
    outline.refer_to("package.json");
    outline.refer_to("../package.json");
}
