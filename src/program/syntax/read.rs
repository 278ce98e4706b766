//! Makes the outline of a source in any grammar.

use super::grammar::{Grammar, MOST_PARSED_BYTES};
use super::outline::{Outline, Start};
use super::walk::{Parsed, words};
use super::{c, go, java, javascript, kotlin, python, rust};

/// Where the whole cannot be parsed, this much of its start still holds the imports.
const START_BYTES: usize = 16 * 1024;

pub(crate) fn outline_of(grammar: Grammar, text: &[u8]) -> Outline {
    let start = |most: usize| String::from_utf8_lossy(&text[..text.len().min(most)]);
    let whole = start(MOST_PARSED_BYTES);
    let mut outline = match read(grammar, &whole) {
        Some(outline) if text.len() <= MOST_PARSED_BYTES => return outline,
        Some(outline) => outline,
        None => read(grammar, &start(START_BYTES)).unwrap_or_default(),
    };
    outline.is_partial = true;
    outline.start = outline.start.max(Start::Perhaps);
    outline
}

fn read(grammar: Grammar, text: &str) -> Option<Outline> {
    let tree = grammar.parse(text.as_bytes())?;
    let parsed = Parsed { tree, text };
    let mut outline = Outline::default();
    parsed.walk(|node, _| match node.kind() {
        _ if node.child_count() > 0 && !node.kind().starts_with("string_c") => {}
        kind if kind.ends_with("identifier") => outline.add_use(parsed.code(node)),
        "preproc_arg" => words(parsed.code(node)).for_each(|word| outline.add_use(word)),
        "string_content"
        | "string_fragment"
        | "interpreted_string_literal_content"
        | "raw_string_literal_content" => outline.add_string(parsed.code(node)),
        _ => {}
    });
    match grammar {
        Grammar::C | Grammar::Cpp => c::read(&parsed, grammar, &mut outline),
        Grammar::Go => go::read(&parsed, &mut outline),
        Grammar::Java => java::read(&parsed, &mut outline),
        Grammar::JavaScript => javascript::read(&parsed, &mut outline),
        Grammar::Kotlin => kotlin::read(&parsed, &mut outline),
        Grammar::Python => python::read(&parsed, &mut outline),
        Grammar::Rust => rust::read(&parsed, &mut outline),
    }
    outline.references.sort();
    outline.references.dedup();
    Some(outline)
}
