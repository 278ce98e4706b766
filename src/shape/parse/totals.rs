//! Parses `sum(a)` and `count(row, "S")`.

use super::error::Parsed;
use super::parser::Parser;
use super::words::alphabet;
use crate::shape::expr::Expr;
use crate::shape::model::{Bound, Kind, Slot, Term, Variable};

impl Parser<'_> {
    /// The arguments of `sum` or `count`.
    pub(super) fn total(&mut self, is_count: bool) -> Parsed<Expr> {
        let from = self.position.saturating_sub(2);
        let (source, block) = self.source()?;
        let term = if is_count {
            self.expect(",")?;
            self.counted(source)?
        } else if self.is_integer(source) {
            Term::Value
        } else {
            return Err(self.error("`sum` adds up integers"));
        };
        let kind = Kind::Total {
            term,
            over_block: block.is_some(),
        };
        let is_same = |&total: &Slot| {
            self.variables[total].kind == kind
                && block.is_none_or(|id| self.block_totals.contains(&(id, total)))
        };
        if let Some(total) = self.variables[source].totals.iter().copied().find(is_same) {
            return Ok(Expr::Variable(total));
        }
        if source < self.inherited && !self.is_answer {
            return Err(
                self.error_since(from, "only totals that the description uses are known here")
            );
        }
        let name = format!("{})", self.text_since(from));
        let total = self.add(Variable::derived(&name, kind))?;
        self.variables[source].totals.push(total);
        self.block_totals.extend(block.map(|id| (id, total)));
        Ok(Expr::Variable(total))
    }

    /// In the statement `sum(a) <= ...`, an array stands for the sum of its elements.
    pub(super) fn array_sum(&mut self) -> Parsed<Option<Bound>> {
        let name = self.peek(0).text;
        if self.peek(1).text != ")"
            || self
                .lookup(name)
                .is_none_or(|slot| self.variables[slot].length.is_none())
        {
            return Ok(None);
        }
        Ok(Some(Bound {
            expr: self.total(false)?,
            text: name.to_owned(),
        }))
    }

    /// A variable in scope, or one of a block that has ended, with the id of that block.
    fn source(&mut self) -> Parsed<(Slot, Option<usize>)> {
        let name = self.name("the name of an array, a word, or a value in a block")?;
        if let Some(slot) = self.lookup(name) {
            let variable = &self.variables[slot];
            if self.element == Some(slot)
                || variable.length.is_none() && !matches!(variable.kind, Kind::Word(_))
            {
                return Err(self.error(format!(
                    "`{name}` is a single value here: total it after its array or block"
                )));
            }
            return Ok((slot, None));
        }
        for (id, slots) in self.ended.iter().rev() {
            let mut named = slots
                .clone()
                .filter(|&slot| self.variables[slot].name == name);
            match (named.next(), named.next()) {
                (Some(slot), None) => return Ok((slot, Some(*id))),
                (Some(_), Some(_)) => {
                    return Err(self.error(format!(
                        "the block has several values called `{name}`: rename one"
                    )));
                }
                _ => {}
            }
        }
        Err(self.unknown_variable(name))
    }

    fn is_integer(&self, slot: Slot) -> bool {
        let variable = &self.variables[slot];
        matches!(variable.kind, Kind::Number { .. } | Kind::Permutation) && variable.places() == 0
    }

    fn counted(&mut self, source: Slot) -> Parsed<Term> {
        let from = self.position;
        let variable = self.variables[source].clone();
        if let Kind::Number { .. } | Kind::Permutation = variable.kind {
            return match self.scaled(variable.places())?.expr {
                Expr::Constant(value) => Ok(Term::Equal(value)),
                _ => Err(self.error_since(from, "what is counted must be a constant")),
            };
        }
        let text = self
            .quoted()
            .ok_or_else(|| self.expected("text in quotes"))?;
        match &variable.kind {
            Kind::Choice(words) => Ok(Term::Equal(self.choice_index(words, &text)? as i128)),
            Kind::Word(_) => alphabet(&text)
                .map(Term::Among)
                .map_err(|message| self.error(message)),
            _ => Err(self.error_since(from, format!("`{}` cannot be counted", variable.name))),
        }
    }
}
