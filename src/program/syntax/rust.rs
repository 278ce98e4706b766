//! Rust.

use super::outline::{Outline, Start};
use super::walk::{Parsed, is_inside, quoted, words};

const INCLUDES: [&str; 3] = ["include", "include_str", "include_bytes"];

pub(super) fn read(parsed: &Parsed<'_>, outline: &mut Outline) {
    parsed.walk_shallow(|node, ancestors| match node.kind() {
        "function_item"
            if parsed.field(node, "name") == "main"
                && !is_inside(ancestors, &["declaration_list", "block"]) =>
        {
            outline.start = Start::Yes;
        }
        "mod_item" if node.child_by_field_name("body").is_none() => {
            let modules = ancestors.iter().chain([&node]);
            let modules = modules.filter(|node| node.kind() == "mod_item");
            let path = Vec::from_iter(modules.map(|node| parsed.field(*node, "name"))).join("/");
            for folder in ["", "{stem}/"] {
                outline.refer_to(format!("{folder}{path}.rs"));
                outline.refer_to(format!("{folder}{path}/mod.rs"));
            }
        }
        "attribute" if words(parsed.code(node)).next() == Some("path") => {
            quoted(parsed.code(node)).inspect(|path| outline.refer_to(*path));
        }
        // Among another macro's arguments there are only tokens.
        "identifier" if INCLUDES.contains(&parsed.code(node)) => {
            let rest = parsed.text_from(node.end_byte()).strip_prefix('!');
            rest.and_then(quoted)
                .inspect(|path| outline.refer_to(*path));
        }
        _ => {}
    });
}
