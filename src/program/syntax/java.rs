//! Java.

use tree_sitter::Node;

use super::outline::{Outline, Start};
use super::walk::{Parsed, children, is_inside, line_of, words};

const TYPES: [&str; 5] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];

pub(super) fn read(parsed: &Parsed<'_>, outline: &mut Outline) {
    let has_modifier = |node: Node<'_>, word: &str| {
        let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
        modifiers.is_some_and(|all| children(all).iter().any(|one| one.kind() == word))
    };
    let is_type = |node: &&Node<'_>| TYPES.contains(&node.kind());
    let mut mains = Vec::new();
    parsed.walk_shallow(|node, ancestors| match node.kind() {
        "package_declaration" => {
            let name =
                (children(node).into_iter()).find(|part| part.kind().ends_with("identifier"));
            let name = name.map_or("", |name| parsed.code(name));
            outline.package = name.split_whitespace().collect();
        }
        kind if TYPES.contains(&kind) => {
            let name = parsed.field(node, "name");
            // In this file the name means this class, whatever other files define.
            outline.uses.remove(name);
            if !is_inside(ancestors, &TYPES) {
                outline.define(name);
                if has_modifier(node, "public") {
                    outline.public_class.get_or_insert(name.to_owned());
                }
            }
        }
        "method_declaration"
            if parsed.field(node, "name") == "main"
                && parsed.field(node, "type") == "void"
                && !is_inside(ancestors, &["block", "object_creation_expression"]) =>
        {
            let parameters = parsed.field(node, "parameters");
            let takes_strings = words(parameters).any(|word| word == "String")
                && parameters.contains(['[', '.'])
                && !parameters.contains(',');
            // Java 25 also runs a `main` that is not static, or has no parameters.
            if takes_strings || words(parameters).next().is_none() {
                let owners = Vec::from_iter(ancestors.iter().filter(is_type));
                let is_usual = takes_strings && has_modifier(node, "static");
                let is_public = (owners.first()).is_some_and(|top| has_modifier(**top, "public"));
                let names = Vec::from_iter(owners.iter().map(|it| parsed.field(**it, "name")));
                mains.push(((!is_usual, owners.len(), !is_public), names.join("$")));
            }
        }
        "method_invocation" if ["setIn", "setOut"].contains(&parsed.field(node, "name")) => {
            let arguments = parsed.field(node, "arguments");
            if arguments.contains('"') {
                let is_conditional = is_inside(ancestors, &["if_statement", "try_statement"]);
                outline.add_redirection(arguments, line_of(node), is_conditional);
            }
        }
        _ => {}
    });
    mains.sort_by_key(|(rank, _)| *rank);
    outline.start = match mains.first() {
        None => Start::No,
        Some(((true, ..), _)) => Start::Perhaps,
        Some(_) => Start::Yes,
    };
    // A `main` outside any class belongs to a class that is named after its file.
    let named = |(_, name): (_, String)| if name.is_empty() { "Main".into() } else { name };
    outline.main_classes = mains.into_iter().map(named).collect();
}
