//! The grammars, and a parse that ends soon whatever the text.

use std::cell::Cell;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

/// A tree takes about a hundred times the memory of its text.
pub(crate) const MOST_PARSED_BYTES: usize = 1 << 20;

/// Real sources need less than a tenth of this CPU time.
const BASE_TIME: Duration = Duration::from_millis(250);
const TIME_PER_BYTE: Duration = Duration::from_micros(5);

/// The clock is read whenever the lexer moves to another piece of this size.
const PIECE: usize = 4096;

/// Python allows 100 levels of indentation. Past 380, its grammar's scanner overruns a buffer.
const MOST_INDENTS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Grammar {
    C,
    Cpp,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Python,
    Rust,
}

impl Grammar {
    pub fn of_ending(ending: &str) -> Option<Self> {
        Some(match ending {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" | "C" => Self::Cpp,
            "go" => Self::Go,
            "java" => Self::Java,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "kt" => Self::Kotlin,
            "py" | "py2" | "py3" | "pypy" => Self::Python,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    /// Whether a program starts at a function, and not at the top of a file.
    pub fn needs_main(self) -> bool {
        !matches!(self, Self::Python | Self::JavaScript)
    }

    /// Code that the grammar does not know becomes error nodes. There is no tree for a text that is
    /// too large or too slow to parse. The root may end one byte past the text.
    pub fn parse(self, text: &[u8]) -> Option<Tree> {
        if text.len() > MOST_PARSED_BYTES || self == Self::Python && indents(text) > MOST_INDENTS {
            return None;
        }
        let language = match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Kotlin => tree_sitter_kotlin_ng::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).ok()?;

        let deadline = thread_time() + BASE_TIME + TIME_PER_BYTE * text.len() as u32;
        let is_late = Cell::new(false);
        let check_clock = || {
            is_late.set(is_late.get() || thread_time() > deadline);
            is_late.get()
        };
        // Kotlin's scanner never returns from an annotation that no line break follows. So the text
        // gets a last one, and a late parse is fed line breaks where it would be cut short.
        let mut read = |at: usize, _| match text.get(at..) {
            None => &[][..],
            Some(rest) if rest.is_empty() || check_clock() => {
                &[b'\n'; PIECE][..rest.len().clamp(1, PIECE)]
            }
            Some(rest) => &rest[..rest.len().min(PIECE)],
        };
        let mut progress = |_: &ParseState| {
            if check_clock() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut progress);
        let tree = parser.parse_with_options(&mut read, None, Some(options));
        tree.filter(|_| !is_late.get())
    }
}

fn thread_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

/// How many widths of white space there are, measured as the Python grammar measures an indent.
fn indents(text: &[u8]) -> usize {
    let mut widths = HashSet::new();
    let (mut width, mut is_continued) = (0_usize, false);
    for byte in text {
        match byte {
            b' ' => width += 1,
            b'\t' => width += 8,
            b'\\' => {}
            b'\r' | b'\n' if is_continued => {}
            _ if width > 0 => drop(widths.insert(std::mem::take(&mut width))),
            _ => {}
        }
        is_continued = *byte == b'\\' || is_continued && *byte == b'\r';
    }
    widths.len()
}
