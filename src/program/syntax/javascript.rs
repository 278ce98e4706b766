//! JavaScript.

use super::outline::Outline;
use super::walk::{Parsed, quoted};

pub(super) fn read(parsed: &Parsed<'_>, outline: &mut Outline) {
    parsed.walk(|node, _| {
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
            for ending in ["", ".js", ".json", "/index.js"] {
                outline.refer_to(format!("{path}{ending}"));
            }
        }
    });
    // It says whether `.js` files are modules.
    outline.refer_to("package.json");
    outline.refer_to("../package.json");
}
