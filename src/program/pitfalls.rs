//! What works on a contestant's own machine, and not at a judge.

use super::Bundle;
use super::syntax::{Grammar, outline_of};
use crate::files::ending;

impl Bundle {
    /// The first line of the main file that always swaps a standard stream for a file.
    pub fn redirecting_line(&self) -> Option<usize> {
        let grammar = Grammar::of_ending(&ending(self.main.as_ref()).to_lowercase())?;
        outline_of(grammar, self.main_text()).redirecting_line
    }
}

/// The header that gcc or clang says it did not find.
pub(crate) fn missing_header(compiler_words: &str) -> Option<&str> {
    let error = compiler_words
        .split_once("fatal error: ")?
        .1
        .lines()
        .next()?;
    (error.strip_suffix(": No such file or directory"))
        .or_else(|| error.strip_prefix('\'')?.strip_suffix("' file not found"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_compilers_name_the_missing_header() {
        let gcc = "a.c:1:10: fatal error: x/y.h: No such file or directory\n  1 | #include";
        assert_eq!(missing_header(gcc), Some("x/y.h"));
        let clang = "a.c:1:10: fatal error: 'y.h' file not found\n";
        assert_eq!(missing_header(clang), Some("y.h"));
        assert_eq!(missing_header("a.c:1:1: error: expected ';'"), None);
    }
}
