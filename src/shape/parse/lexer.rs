//! Splits a description into tokens.

use std::ops::Range;

use super::error::{Parsed, ShapeError};

const MAX_BYTES: usize = 64 << 10;

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 23] = [
    "==", "!=", "<=", ">=", "..", "=", "<", ">", "(", ")", "[", "]", "{", "}", ",", "+", "-", "*",
    "/", "%", "^", "?", "\n",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Class {
    Name,
    Number,
    Quoted,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The last token is always `Class::End`.
pub(super) fn tokens(text: &str) -> Parsed<Vec<Token<'_>>> {
    if text.len() > MAX_BYTES {
        return Err(ShapeError::new(0..0, "a description may be 64 KiB at most"));
    }
    let mut tokens: Vec<Token> = Vec::new();
    let mut start: usize = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest: &str = &text[start..];
        let (class, length): (Option<Class>, usize) = match first {
            ' ' | '\t' | '\r' | '\u{feff}' => (None, first.len_utf8()),
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '"' => (Some(Class::Quoted), quoted_length(rest, start)?),
            '0'..='9' => (Some(Class::Number), number_length(rest)),
            'a'..='z' | 'A'..='Z' | '_' => (Some(Class::Name), name_length(rest)),
            _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
                Some(symbol) => (Some(Class::Symbol), symbol.len()),
                None => return Err(stray(first, start)),
            },
        };
        if let Some(class) = class {
            let text: &str = &rest[..length];
            tokens.push(Token { class, text, start });
        }
        start += length;
    }
    tokens.push(Token {
        class: Class::End,
        text: "",
        start: text.trim_end().len(),
    });
    Ok(tokens)
}

fn stray(character: char, start: usize) -> ShapeError {
    let hint: &str = match character {
        '\'' | '“' | '”' => ": write text in plain double quotes",
        '&' => ": write `and`",
        '|' => ": write `or`, or `len(s)` for a length",
        ';' => ": a comma separates the values of a line",
        '≤' => ": write `<=`",
        _ => "",
    };
    let span: Range<usize> = start..start + character.len_utf8();
    ShapeError::new(span, format!("unexpected {character:?}{hint}"))
}

fn name_length(text: &str) -> usize {
    text.find(|next: char| !next.is_ascii_alphanumeric() && next != '_')
        .unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let whole: usize = name_length(text);
    match text.as_bytes()[whole..] {
        [b'.', b'0'..=b'9', ..] => whole + 1 + name_length(&text[whole + 1..]),
        _ => whole,
    }
}

fn quoted_length(text: &str, start: usize) -> Parsed<usize> {
    let mut escaped = false;
    for (index, character) in text.char_indices().skip(1) {
        let span: Range<usize> = start + index..start + index + character.len_utf8();
        match character {
            '\r' | '\n' => break,
            '"' | '\\' if escaped => escaped = false,
            _ if escaped => return Err(ShapeError::new(span, r#"the escapes are \" and \\"#)),
            '\\' => escaped = true,
            '"' => return Ok(index + 1),
            ' '..='~' => {}
            _ => return Err(ShapeError::new(span, "text must be printable ASCII")),
        }
    }
    let message = "this quote is not closed on its line";
    Err(ShapeError::new(start..start + 1, message))
}

/// The text between the quotes of a `Class::Quoted` token.
pub(super) fn unquote(token: &str) -> String {
    let mut characters = token[1..token.len() - 1].chars();
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next(),
        character => Some(character),
    })
    .collect()
}
