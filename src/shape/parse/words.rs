//! Parses words, free text and their alphabets.

use super::error::Parsed;
use super::parser::Parser;
use crate::shape::expr::Expr;
use crate::shape::model::{Kind, Letters, Variable};

impl Parser<'_> {
    pub(super) fn word(&mut self, name: &str) -> Parsed<Variable> {
        let mut leading = self.alphabets(false)?;
        let alphabet = leading
            .pop()
            .ok_or_else(|| self.expected(r#"an alphabet such as "a-z""#))?;
        self.with_length(
            name,
            Letters {
                leading,
                alphabet,
                is_text: false,
            },
        )
    }

    pub(super) fn text(&mut self, name: &str) -> Parsed<Variable> {
        let mut leading = self.alphabets(true)?;
        let alphabet = leading
            .pop()
            .unwrap_or_else(|| (b' '..=b'~').chain(0x80..=0xff).collect());
        self.with_length(
            name,
            Letters {
                leading,
                alphabet,
                is_text: true,
            },
        )
    }

    fn alphabets(&mut self, is_text: bool) -> Parsed<Vec<Vec<u8>>> {
        let mut alphabets = Vec::new();
        while let Some(letters) = self.quoted() {
            let letters = alphabet(&letters).map_err(|message| self.error(message))?;
            if !is_text && letters[0] == b' ' {
                return Err(self.error("a word cannot hold spaces: use `text`"));
            }
            alphabets.push(letters);
            self.expect(",")?;
        }
        Ok(alphabets)
    }

    fn with_length(&mut self, name: &str, letters: Letters) -> Parsed<Variable> {
        let low = self.count()?;
        if low.expr == Expr::Constant(0) && !letters.is_text {
            return Err(self.error("a word has at least 1 character"));
        }
        let high = if self.accept(",") {
            self.count()?
        } else {
            low.clone()
        };
        Ok(Variable::new(name, Kind::Word(letters), low, high))
    }
}

/// The sorted characters of an alphabet such as `a-z_`.
pub(in crate::shape) fn alphabet(letters: &str) -> Result<Vec<u8>, &'static str> {
    let mut alphabet = Vec::new();
    let mut rest = letters.as_bytes();
    while let [first, others @ ..] = rest {
        rest = others;
        let mut last = first;
        if let [b'-', end, others @ ..] = rest {
            (last, rest) = (end, others);
        }
        if last < first {
            return Err("a range runs backwards: put a plain `-` first or last");
        }
        alphabet.extend(*first..=*last);
    }
    alphabet.sort_unstable();
    alphabet.dedup();
    if alphabet.is_empty() {
        return Err("the alphabet is empty");
    }
    Ok(alphabet)
}
