//! Kotlin. Its grammar loses its way in some right programs, and then takes code for strings. So
//! declarations are read from their keywords, which are the tree's only where it has no error.

use super::outline::{Outline, Start};
use super::walk::{Parsed, is_inside, quoted, words};

const KEYWORDS: [&str; 10] = [
    "package",
    "fun",
    "class",
    "object",
    "interface",
    "typealias",
    "val",
    "var",
    "operator",
    "JvmName",
];

pub(super) fn read(parsed: &Parsed<'_>, outline: &mut Outline) {
    let mut owner = "";
    let mut file_class = None;
    let mut starts_at_top = false;
    for (at, is_at_top) in keywords(parsed, outline) {
        let code = parsed.text_from(at);
        let before = |signs: &[char]| code.split(signs).next().unwrap_or_default();
        let last_before = |signs: &[char]| words(before(signs)).next_back().unwrap_or_default();
        match words(code).next().unwrap_or_default() {
            "package" if outline.package.is_empty() && starts_line(parsed.text, at) => {
                let parts = Vec::from_iter(words(before(&['\n', ';', '/'])).skip(1));
                outline.package = parts.join(".");
            }
            "JvmName" if parsed.text[..at].ends_with("@file:") => file_class = quoted(code),
            "operator" if is_at_top => outline.acts_unnamed = true,
            "fun" if last_before(&['(']) == "main" => {
                let mut earlier = words(&parsed.text[..at]).rev().take(3);
                if earlier.any(|word| word == "JvmStatic") {
                    outline.main_classes.push(owner.to_owned());
                } else {
                    starts_at_top |= is_at_top;
                }
            }
            "fun" if is_at_top => {
                outline.define(last_before(&['(']));
                // Functions of one name differ by their parameters.
                if let Some(function) = outline.definitions.last_mut() {
                    function.signature += before(&[')']);
                }
            }
            "val" | "var" if is_at_top => outline.define(last_before(&[':', '=', '\n'])),
            "class" | "object" | "interface" | "typealias" if is_at_top => {
                owner = words(before(&['{', '(', ':'])).nth(1).unwrap_or(owner);
                outline.define(owner);
            }
            _ => {}
        }
    }
    if starts_at_top {
        // An empty name stands for the class that is named after the file.
        (outline.main_classes).insert(0, file_class.unwrap_or_default().to_owned());
    }
    if !outline.main_classes.is_empty() {
        outline.start = Start::Yes;
    }
}

fn starts_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Where each keyword stands, and whether it is outside any class or function.
fn keywords(parsed: &Parsed<'_>, outline: &mut Outline) -> Vec<(usize, bool)> {
    let mut found = Vec::new();
    if !parsed.tree.root_node().has_error() {
        let bodies = [
            "class_body",
            "enum_class_body",
            "function_body",
            "primary_constructor",
            "lambda_literal",
        ];
        parsed.walk_shallow(|node, ancestors| {
            let is_code = node.child_count() == 0 && node.kind() != "string_content";
            if is_code && KEYWORDS.contains(&parsed.code(node)) {
                found.push((node.start_byte(), !is_inside(ancestors, &bodies)));
            }
        });
        return found;
    }
    for line in parsed.text.lines() {
        let code = line.split("//").next().unwrap_or_default();
        for word in words(code) {
            outline.add_use(word);
            if KEYWORDS.contains(&word) {
                let at = word.as_ptr().addr() - parsed.text.as_ptr().addr();
                found.push((at, !line.starts_with([' ', '\t'])));
            }
        }
    }
    found
}
