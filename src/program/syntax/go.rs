//! Go.

use super::outline::{Definition, Outline, Start};
use super::walk::{Parsed, is_inside, quoted, words};

pub(super) fn read(parsed: &Parsed<'_>, outline: &mut Outline) {
    parsed.walk_shallow(|node, ancestors| match node.kind() {
        "package_clause" => {
            let name = words(parsed.code(node)).next_back();
            outline.package = name.unwrap_or_default().to_owned();
        }
        "import_spec" => {
            let path = quoted(parsed.field(node, "path")).filter(|path| path.starts_with('.'));
            path.inspect(|path| outline.refer_to(format!("{path}/*")));
        }
        "function_declaration" => match parsed.field(node, "name") {
            "main" => outline.start = Start::Yes,
            "init" => outline.acts_unnamed = true,
            name => outline.define(name),
        },
        // A method can be called through an interface, so the use of its type is enough.
        "method_declaration" => {
            let receiver = parsed.field(node, "receiver").split('[').next();
            let owner = receiver.and_then(|code| words(code).next_back());
            let name = owner.unwrap_or_default().to_owned();
            outline.definitions.push(Definition {
                signature: format!("{name}.{}", parsed.field(node, "name")),
                owner: String::new(),
                name,
            });
        }
        "type_spec" | "type_alias" | "var_spec" | "const_spec"
            if !is_inside(ancestors, &["block"]) =>
        {
            for name in node.children_by_field_name("name", &mut node.walk()) {
                if name.is_named() {
                    outline.define(parsed.code(name));
                }
            }
        }
        _ => {}
    });
}
