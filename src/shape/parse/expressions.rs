//! Parses arithmetic and conditions.

use super::error::{Parsed, ShapeError};
use super::lexer::{Class, Token};
use super::parser::{Parser, unknown};
use crate::shape::expr::{Comparison, Condition, Expr, Operator, Relation, UNDEFINED, Word};
use crate::shape::model::{Bound, Kind, Slot};
use crate::shape::number::{LARGEST, MAX_PLACES};

/// Bounds the depth of an expression too, and so the recursion over it.
const MAX_OPERANDS: usize = 50;

/// From the loosest to the tightest.
const LEVELS: [&[(&str, Operator)]; 2] = [
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[
        ("*", Operator::Multiply),
        ("/", Operator::Divide),
        ("%", Operator::Remainder),
    ],
];

impl Parser<'_> {
    /// An expression in units of the last of `places` decimal places.
    pub fn bound(&mut self, places: u32) -> Parsed<Bound> {
        self.operands = 0;
        self.scaled(places)
    }

    /// As `bound`, within another expression.
    pub(super) fn scaled(&mut self, places: u32) -> Parsed<Bound> {
        let from = self.position;
        let (expr, own_places): (Expr, u32) = match self.lone_decimal(places)? {
            Some(decimal) => decimal,
            None => (self.level(0)?, 0),
        };
        let expr: Expr = match places.checked_sub(own_places) {
            Some(0) => expr,
            Some(missing) => {
                let scale = Expr::Constant(10_i128.pow(missing));
                Expr::binary(Operator::Multiply, expr, scale)
            }
            None => return Err(self.error_since(from, format!("this has over {places} places"))),
        };
        if expr.slots().is_empty() && !matches!(expr, Expr::Constant(_)) {
            return Err(self.error_since(from, format!("this {UNDEFINED}")));
        }
        let text: String = self.text_since(from);
        Ok(Bound { expr, text })
    }

    /// A decimal number or variable that is a whole bound, with its places.
    fn lone_decimal(&mut self, places: u32) -> Parsed<Option<(Expr, u32)>> {
        let signs = usize::from(self.peek(0).text == "-");
        let is_operator = |text| matches!(text, "+" | "-" | "*" | "/" | "%" | "^" | "(");
        let is_alone = !is_operator(self.peek(signs + 1).text);
        let Some((expr, own_places)) = self.decimal_at(signs) else {
            return Ok(None);
        };
        if places == 0 || own_places == 0 || !is_alone {
            return Ok(None);
        }
        self.position += signs + 1;
        let expr: Expr = if signs == 1 { negated(expr) } else { expr };
        Ok(Some((expr, own_places)))
    }

    /// The number, constant or single value that lies this far ahead, with its places.
    fn decimal_at(&self, ahead: usize) -> Option<(Expr, u32)> {
        let text = self.peek(ahead).text;
        let named = || {
            self.constant(text)
                .map(|constant| (constant.value, constant.places))
        };
        if let Some((value, places)) = literal(text).or_else(named) {
            return Some((Expr::Constant(value), places));
        }
        let slot = self.lookup(text).filter(|&slot| self.is_single(slot))?;
        Some((Expr::Variable(slot), self.variables[slot].places()))
    }

    /// The most decimal places in the expression or the chain of comparisons that starts here.
    pub(super) fn places_ahead(&self) -> u32 {
        let (mut ahead, mut most) = (0, 0);
        loop {
            match self.peek(ahead).text {
                "\n" | "" | "," | "{" | "}" | "and" | "or" | "where" => return most,
                "(" => ahead = self.past_brackets(ahead + 1, 1),
                _ => {
                    most = most.max(
                        self.decimal_at(ahead)
                            .map_or(0, |(_, places)| places.min(MAX_PLACES)),
                    );
                    ahead += 1;
                }
            }
        }
    }

    fn is_single(&self, slot: Slot) -> bool {
        self.variables[slot].length.is_none() || self.element == Some(slot)
    }

    fn level(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = LEVELS.get(level) else {
            return self.power();
        };
        let mut left: Expr = self.level(level + 1)?;
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.accept(symbol)) {
            left = Expr::binary(operator, left, self.level(level + 1)?);
        }
        Ok(left)
    }

    fn power(&mut self) -> Parsed<Expr> {
        self.operands += 1;
        if self.operands > MAX_OPERANDS {
            return Err(self.error(format!(
                "an expression may have {MAX_OPERANDS} parts at most"
            )));
        }
        if self.accept("-") {
            return Ok(negated(self.power()?));
        }
        let base: Expr = self.operand()?;
        if self.accept("^") {
            return Ok(Expr::binary(Operator::Power, base, self.power()?));
        }
        Ok(base)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let token: Token = self.peek(0);
        if self.accept("(") {
            let inner: Expr = self.level(0)?;
            self.expect(")")?;
            return Ok(inner);
        }
        if token.class == Class::Number {
            self.position += 1;
            return match literal(token.text) {
                Some((value, 0)) => Ok(Expr::Constant(value)),
                Some(_) => Err(self.error("a fraction can only be a whole bound of a decimal")),
                None => Err(self.error("expected a number up to 10^36, such as 200000, 2e5 or 0.001; an exponent cannot be negative")),
            };
        }
        if token.class == Class::Name && self.peek(1).text == "(" {
            return self.call();
        }
        let name = token.text;
        if let Some((value, places)) = self.constant(name).map(|own| (own.value, own.places)) {
            self.position += 1;
            return match places {
                0 => Ok(Expr::Constant(value)),
                _ => Err(self.error(format!("`{name}` is not an integer"))),
            };
        }
        let slot = self.variable()?;
        match self.variables[slot].kind {
            Kind::Number { places } if places.most == 0 => Ok(Expr::Variable(slot)),
            Kind::Index | Kind::Permutation => Ok(Expr::Variable(slot)),
            Kind::Word { .. } => Err(self.error(format!("`{name}` is a word: use `len({name})`"))),
            _ => Err(self.error(format!("`{name}` is not an integer"))),
        }
    }

    fn call(&mut self) -> Parsed<Expr> {
        const FUNCTIONS: [&str; 5] = ["min", "max", "len", "sum", "count"];
        let function: &str = self.name("a function")?;
        if !FUNCTIONS.contains(&function) {
            return Err(self.error(unknown("function", function, &FUNCTIONS)));
        }
        self.expect("(")?;
        let mut result: Expr;
        if let "sum" | "count" = function {
            result = self.total(function == "count")?;
        } else if function == "len" {
            let slot: Slot = self.variable()?;
            if !matches!(self.variables[slot].kind, Kind::Word { .. }) {
                return Err(self.error("`len` takes a variable made by `word`"));
            }
            result = Expr::Length(slot);
        } else {
            let operator = if function == "min" {
                Operator::Min
            } else {
                Operator::Max
            };
            result = self.level(0)?;
            while self.accept(",") {
                result = Expr::binary(operator, result, self.level(0)?);
            }
        }
        self.expect(")")?;
        Ok(result)
    }

    /// The name of an earlier single value.
    fn variable(&mut self) -> Parsed<Slot> {
        let name: &str = self.name("a number or a variable")?;
        match self.lookup(name) {
            Some(slot) if self.is_single(slot) => Ok(slot),
            Some(_) => Err(self.error(format!(
                "`{name}` is an array, and only single values can be used here"
            ))),
            None => Err(self.unknown_variable(name)),
        }
    }

    pub(super) fn unknown_variable(&self, name: &str) -> ShapeError {
        if self.variables.iter().any(|other| other.name == name) {
            return self.error(format!(
                "`{name}` is not known outside its block: move this into the block"
            ));
        }
        let variables = self.scope.iter().map(|&slot| &*self.variables[slot].name);
        let names: Vec<_> = variables
            .chain(self.constants.iter().map(|constant| &*constant.name))
            .collect();
        self.error(unknown("variable", name, &names))
    }

    pub(super) fn condition(&mut self) -> Parsed<Condition> {
        let from: usize = self.position;
        let mut alternatives: Vec<Vec<Comparison>> = Vec::new();
        while alternatives.is_empty() || self.accept("or") {
            let mut comparisons: Vec<Comparison> = self.chain()?;
            while self.accept("and") {
                comparisons.extend(self.chain()?);
            }
            alternatives.push(comparisons);
        }
        let text: String = self.text_since(from);
        Ok(Condition { alternatives, text })
    }

    /// One comparison, or several as in `l <= r <= n`.
    fn chain(&mut self) -> Parsed<Vec<Comparison>> {
        const RELATION: &str = "a comparison such as `==` or `<=`";
        if let Some(left) = self.word_variable() {
            let relation: Relation = self.relation().ok_or_else(|| self.expected(RELATION))?;
            return Ok(vec![Comparison::Words(
                left,
                relation,
                self.word_for(left)?,
            )]);
        }
        let mut comparisons: Vec<Comparison> = Vec::new();
        let places = self.places_ahead();
        let mut left = self.bound(places)?.expr;
        while let Some(relation) = self.relation() {
            let right = self.bound(places)?.expr;
            comparisons.push(Comparison::Numbers(left, relation, right.clone()));
            left = right;
        }
        if comparisons.is_empty() {
            return Err(self.expected(RELATION));
        }
        Ok(comparisons)
    }

    fn relation(&mut self) -> Option<Relation> {
        let mut relations = Relation::all().into_iter();
        relations.find(|relation| self.accept(relation.symbol))
    }

    fn word_variable(&mut self) -> Option<Slot> {
        let slot: Slot = self.lookup(self.peek(0).text)?;
        (self.variables[slot].is_word() && self.is_single(slot) && self.peek(1).text != "(").then(
            || {
                self.position += 1;
                slot
            },
        )
    }

    /// What the word in `left` is compared with.
    fn word_for(&mut self, left: Slot) -> Parsed<Word> {
        if let Some(slot) = self.word_variable() {
            return Ok(Word::Variable(slot));
        }
        let word: String = self
            .quoted()
            .ok_or_else(|| self.expected("text in quotes"))?;
        if let Kind::Choice(words) = &self.variables[left].kind {
            self.choice_index(words, &word)?;
        }
        Ok(Word::Fixed(word))
    }

    /// Finds the word just taken among `words`.
    pub fn choice_index(&self, words: &[String], word: &str) -> Parsed<usize> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let index: Option<usize> = words.iter().position(|&other| other == word);
        index.ok_or_else(|| self.error(unknown("choice", word, &words)))
    }
}

fn negated(expr: Expr) -> Expr {
    Expr::binary(Operator::Subtract, Expr::Constant(0), expr)
}

/// Reads `12`, `200_000`, `2.5e5` or `0.25` as its digits and its number of decimal places.
fn literal(text: &str) -> Option<(i128, u32)> {
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let text: String = text.replace('_', "");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction: &str = fraction.trim_end_matches('0');
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let (exponent, places): (u32, u32) = (exponent.parse().ok()?, fraction.len() as u32);
    let value: i128 = digits.checked_mul(10_i128.checked_pow(exponent.saturating_sub(places))?)?;
    (value <= LARGEST).then_some((value, places.saturating_sub(exponent)))
}
