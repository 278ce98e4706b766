//! The `regex` mode: each line of the answer is a pattern that matches further down the output.
//!
//! A lazy DFA takes the output a byte at a time, so it is never held in memory or read twice.

use std::fmt::Display;
use std::io;

use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, Hir, HirKind, Look, Repetition};

use super::miss::{Miss, Sought};
use crate::compare::files::Files;
use crate::compare::source::{PIECE_BYTES, Source};
use crate::compare::{Comparison, Mode};

const LARGEST_AUTOMATON: usize = 10 << 20;

/// Fails with `InvalidData` if a line of the answer is no pattern, whatever the output is.
pub(in crate::compare) fn unmatched_pattern(files: &mut Files) -> io::Result<Option<Miss>> {
    let ignore_case = files.comparison.ignore_case;
    let (mut expected, mut actual) = files.open_both()?;
    let mut compiler = thompson::Compiler::new();
    compiler.configure(
        (thompson::Config::new().utf8(false))
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(LARGEST_AUTOMATON)),
    );
    let (mut number, mut found, mut left, mut missing) = (0, 0, 0, None);
    while expected.peek()?.is_some() {
        number += 1;
        let start = expected.offset();
        let ahead = expected.ahead(PIECE_BYTES)?;
        let line = &ahead[..memchr::memchr(b'\n', ahead).unwrap_or(ahead.len())];
        if line.len() == PIECE_BYTES {
            return Err(invalid(number, "it is 32 KiB or longer"));
        }
        let line = line.trim_ascii_end();
        if !line.is_empty() {
            let dfa = compile(line, ignore_case, &compiler).map_err(|it| invalid(number, it))?;
            let searched_from = actual.offset();
            if missing.is_some() {
                left += 1;
            } else if skip_past_match(&dfa, &mut actual)? {
                found += 1;
            } else {
                missing = Some((start..start + line.len() as u64, searched_from));
            }
        }
        expected.skip_line()?;
    }
    Ok(missing.map(|(span, from)| Miss::not_found(Sought::Patterns, span, from, found, left)))
}

impl Comparison {
    /// The answer that a right output stands for. In the `regex` mode each line matches only itself.
    pub fn answer_for(&self, output: Vec<u8>) -> Vec<u8> {
        if self.mode != Mode::Regex {
            return output;
        }
        let text = String::from_utf8_lossy(&output).replace('\r', "");
        let lines = text
            .lines()
            .map(str::trim_ascii_end)
            .filter(|line| !line.is_empty());
        String::from_iter(lines.map(|line| format!("^{}$\n", regex_syntax::escape(line)))).into()
    }
}

fn invalid(line: u64, reason: impl Display) -> io::Error {
    let message = format!(
        "line {line} of the answer is not a regular expression: {reason}; \
         write \\ before a sign that stands for itself"
    );
    io::Error::new(io::ErrorKind::InvalidData, message)
}

/// The reason for a failure quotes nothing, since the answer may be secret.
fn compile(line: &[u8], ignore_case: bool, compiler: &thompson::Compiler) -> Result<DFA, String> {
    let text = str::from_utf8(line).map_err(|_| "it is not UTF-8")?;
    let mut parser = (regex_syntax::ParserBuilder::new().utf8(false))
        .multi_line(true)
        .case_insensitive(ignore_case)
        .build();
    let hir = parser.parse(text).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        _ => "it cannot be read".into(),
    })?;
    let nfa = (compiler.build_from_hir(&adapted(hir))).map_err(|_| "it is too large")?;
    let config = DFA::config().skip_cache_capacity_check(true);
    (DFA::builder().configure(config).build_from_nfa(nfa)).map_err(|error| error.to_string())
}

/// Lets `$` and `\z` pass over trailing whitespace, and makes word boundaries those of ASCII,
/// which are the only ones that a DFA knows. The parser bounds the depth.
fn adapted(hir: Hir) -> Hir {
    let after = |spaces: &[u8], look| {
        let ranges = spaces.iter().map(|&it| ClassBytesRange::new(it, it));
        let spaces = Hir::repetition(Repetition {
            min: 0,
            max: None,
            greedy: true,
            sub: Box::new(Hir::class(Class::Bytes(ClassBytes::new(ranges)))),
        });
        Hir::concat(vec![spaces, Hir::look(look)])
    };
    match hir.into_kind() {
        HirKind::Look(Look::End) => after(b" \t\n", Look::End),
        HirKind::Look(Look::EndLF | Look::EndCRLF) => after(b" \t", Look::EndLF),
        HirKind::Look(look) => Hir::look(match look {
            Look::WordUnicode => Look::WordAscii,
            Look::WordUnicodeNegate => Look::WordAsciiNegate,
            Look::WordStartUnicode => Look::WordStartAscii,
            Look::WordEndUnicode => Look::WordEndAscii,
            Look::WordStartHalfUnicode => Look::WordStartHalfAscii,
            Look::WordEndHalfUnicode => Look::WordEndHalfAscii,
            other => other,
        }),
        HirKind::Repetition(repetition) => Hir::repetition(Repetition {
            sub: Box::new(adapted(*repetition.sub)),
            ..repetition
        }),
        HirKind::Capture(capture) => adapted(*capture.sub),
        HirKind::Concat(parts) => Hir::concat(parts.into_iter().map(adapted).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.into_iter().map(adapted).collect()),
        HirKind::Literal(literal) => Hir::literal(literal.0),
        HirKind::Class(class) => Hir::class(class),
        HirKind::Empty => Hir::empty(),
    }
}

/// Moves to the line after the match that ends first. False if there is none.
fn skip_past_match(dfa: &DFA, actual: &mut Source) -> io::Result<bool> {
    let mut cache = dfa.create_cache();
    let config = start::Config::new().look_behind((actual.offset() > 0).then_some(b'\n'));
    let mut state = (dfa.start_state(&mut cache, &config)).map_err(io::Error::other)?;
    let mut previous = 0;
    loop {
        let chunk = actual.chunk()?;
        if chunk.is_empty() {
            let last = (dfa.next_eoi_state(&mut cache, state)).map_err(io::Error::other)?;
            return Ok(last.is_match());
        }
        let mut end = None;
        for (at, &byte) in chunk.iter().enumerate().filter(|it| *it.1 != b'\r') {
            state = (dfa.next_state(&mut cache, state, byte)).map_err(io::Error::other)?;
            // A DFA tells of a match one byte after its end.
            if state.is_match() {
                end = Some(at);
                break;
            }
            previous = byte;
        }
        let count = end.unwrap_or(chunk.len());
        actual.consume(count);
        if end.is_some() {
            if previous != b'\n' {
                actual.skip_line()?;
            }
            return Ok(true);
        }
    }
}
