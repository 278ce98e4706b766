//! Parses one line of values.

use super::error::Parsed;
use super::lexer::Class;
use super::parser::{Parser, unknown};
use crate::shape::expr::{Expr, Operator};
use crate::shape::model::{Bound, Index, Kind, Line, Slot, Statement, Variable};
use crate::shape::number::{MAX_PLACES, Places};

const TYPES: [&str; 8] = [
    "int",
    "decimal",
    "word",
    "text",
    "one_of",
    "permutation",
    "tree",
    "graph",
];

impl<'a> Parser<'a> {
    pub(super) fn line(&mut self) -> Parsed<Statement> {
        if self.peek(1).text == "=" && matches!(self.peek(2).text, "tree" | "graph") {
            return self.edges();
        }
        let first: Slot = self.field()?;
        let mut line: Line = self.tail()?;
        line.fields.insert(0, first);
        Ok(Statement::Line(line))
    }

    /// What follows the first value of a line.
    pub(super) fn tail(&mut self) -> Parsed<Line> {
        let mut line = Line::default();
        while self.accept(",") {
            line.fields.push(self.field()?);
        }
        if self.accept("where") {
            line.condition = Some(self.condition()?);
        }
        Ok(line)
    }

    fn field(&mut self) -> Parsed<Slot> {
        if self.peek(0).class == Class::Quoted {
            let word: String = self.fixed_word()?;
            return self.add(Variable::choice("", vec![word]));
        }
        let name = self.new_name()?;
        let outer = self.scope.len();
        let mut variable = self.typed(name)?;
        let known: &[&str] = match variable.kind {
            Kind::Permutation => &["each"],
            _ => &["distinct", "sorted", "descending", "each"],
        };
        let mut has_condition = false;
        while !has_condition && let Some(modifier) = self.modifier(known)? {
            self.check_modifier(modifier, &variable)?;
            variable.distinct |= modifier == "distinct";
            variable.descending |= modifier == "descending";
            variable.sorted |= matches!(modifier, "sorted" | "descending");
            has_condition = modifier == "each";
        }
        let slot = self.add(variable)?;
        self.scope.push(slot);
        if has_condition {
            self.element = Some(slot);
            self.variables[slot].each = Some(self.condition()?);
            self.element = None;
        }
        self.scope.truncate(outer);
        self.scope.push(slot);
        Ok(slot)
    }

    fn check_modifier(&self, modifier: &str, variable: &Variable) -> Parsed<()> {
        let last_used = variable
            .low
            .expr
            .last_slot()
            .max(variable.high.expr.last_slot());
        let needs = match self.block_start {
            _ if variable.length.is_some() => return Ok(()),
            _ if modifier == "each" => "an array: use `where` for a single value",
            None => "an array, as in `int(1, 9)[n]`, or a value directly in a `repeat`",
            Some(start) if last_used >= Some(start) => {
                "bounds that stay the same in all rounds: say the rest with `where`"
            }
            Some(_) => return Ok(()),
        };
        Err(self.error(format!("`{modifier}` needs {needs}")))
    }

    /// A type, and the length that makes it an array. An index stays in scope.
    fn typed(&mut self, name: &str) -> Parsed<Variable> {
        // The index comes after the bounds that use it, so it is parsed first.
        let (start, bracket) = (self.position, self.past_brackets(2, 1));
        let mut indexed = None;
        if self.peek(0).text != "permutation"
            && self.peek(bracket).text == "["
            && self.peek(bracket + 2).text == "="
        {
            self.position += bracket + 1;
            indexed = Some((self.indexed_count()?, self.position));
            self.position = start;
        }
        let mut variable = self.value_type(name)?;
        if matches!(&variable.kind, Kind::Word(letters) if letters.is_text)
            && matches!(self.peek(0).text, "," | "[")
        {
            return Err(self.expected("the end of the line, since `text` takes the rest of it"));
        }
        if variable.length.is_none() && self.accept("[") {
            if let Some(((length, index), end)) = indexed {
                (variable.length, variable.index, self.position) = (Some(length), Some(index), end);
            } else {
                self.length(&mut variable)?;
            }
            self.expect("]")?;
            if variable.free_length.is_some() && self.peek(0).text == "," {
                return Err(
                    self.expected("the end of the line, since the array takes the rest of it")
                );
            }
        }
        Ok(variable)
    }

    /// `n`, or `1..n` for as many values as the line has left.
    fn length(&mut self, array: &mut Variable) -> Parsed<()> {
        let from = self.position;
        let mut length = self.count()?;
        if self.accept("..") {
            let most = self.count()?;
            self.check_order(from, &length, &most)?;
            let text = format!("len({})", array.name);
            let slot = self.add(Variable::new(&text, Kind::Rounds, length, most))?;
            array.free_length = Some(slot);
            length = Bound {
                expr: Expr::Variable(slot),
                text,
            };
        }
        array.length = Some(length);
        Ok(())
    }

    /// `i = first..last`, as the number of steps and an index that is put in scope.
    pub(super) fn indexed_count(&mut self) -> Parsed<(Bound, Index)> {
        let name = self.unused_name("an index, as in `i = 1..n`")?;
        self.expect("=")?;
        let from = self.position;
        let first = self.bound(0)?.expr;
        self.expect("..")?;
        let last = self.bound(0)?;
        self.mark_counts(&last.expr);
        let expr = match Expr::binary(Operator::Subtract, first.clone(), Expr::Constant(1)) {
            Expr::Constant(0) => last.expr,
            before => Expr::binary(Operator::Subtract, last.expr, before),
        };
        if matches!(expr, Expr::Constant(..0)) {
            return Err(self.error_since(from, "this range runs backwards"));
        }
        let text = self.text_since(from);
        let slot = self.add_index(name)?;
        Ok((Bound { expr, text }, Index { slot, first }))
    }

    /// Takes `name =`.
    pub(super) fn new_name(&mut self) -> Parsed<&'a str> {
        let name = self.unused_name("a value such as `n = int(1, 100)`, or a word in quotes")?;
        self.expect("=")?;
        Ok(name)
    }

    fn value_type(&mut self, name: &str) -> Parsed<Variable> {
        let from: usize = self.position;
        let type_name: &str = self.name("a type such as `int(1, 100)`")?;
        let arguments: fn(&mut Self, &str) -> Parsed<Variable> = match type_name {
            "int" => |parser, name| parser.number(name, Places::exactly(0)),
            "decimal" => Self::decimal,
            "word" => Self::word,
            "text" => Self::text,
            "one_of" => Self::one_of,
            "permutation" => return self.permutation(name),
            "tree" | "graph" => return Err(self.error("edges must come first on their line")),
            _ => return Err(self.error(unknown("type", type_name, &TYPES))),
        };
        self.expect("(")?;
        let variable: Variable = arguments(self, name)?;
        self.expect(")")?;
        self.check_order(from, &variable.low, &variable.high)?;
        Ok(variable)
    }

    pub fn check_order(&self, from: usize, low: &Bound, high: &Bound) -> Parsed<()> {
        match (&low.expr, &high.expr) {
            (Expr::Constant(least), Expr::Constant(most)) if least > most => {
                let message = format!("the lower bound {} is above {}", low.text, high.text);
                Err(self.error_since(from, message))
            }
            _ => Ok(()),
        }
    }

    fn number(&mut self, name: &str, places: Places) -> Parsed<Variable> {
        let low = self.bound(places.most)?;
        self.expect(",")?;
        let high = self.bound(places.most)?;
        Ok(Variable::new(name, Kind::Number { places }, low, high))
    }

    fn decimal(&mut self, name: &str) -> Parsed<Variable> {
        // The bounds are scaled by the places, which come last.
        let end = self.past_brackets(0, 1);
        let before_end = |back| self.peek(end.saturating_sub(back)).text;
        let is_range = before_end(3) == "..";
        let places = [if is_range { 4 } else { 2 }, 2].map(|back| before_end(back).parse().ok());
        let places = match places {
            [Some(fewest), Some(most @ 1..=MAX_PLACES)] if fewest <= most => Places { fewest, most, is_range },
            _ => return Err(self.error(format!("write `decimal(low, high, places)`, with 1 to {MAX_PLACES} places or a range such as `0..6`"))),
        };
        let variable = self.number(name, places)?;
        if !self.accept(",") {
            return Err(self.expected("`,` and the number of places"));
        }
        if is_range {
            self.expect(&places.fewest.to_string())?;
            self.expect("..")?;
        }
        self.expect(&places.most.to_string())?;
        Ok(variable)
    }

    fn one_of(&mut self, name: &str) -> Parsed<Variable> {
        let mut words: Vec<String> = Vec::new();
        while words.is_empty() || self.accept(",") {
            self.another_word(&mut words)?;
        }
        Ok(Variable::choice(name, words))
    }

    pub(super) fn another_word(&mut self, words: &mut Vec<String>) -> Parsed<()> {
        let word: String = self.fixed_word()?;
        if words.contains(&word) {
            return Err(self.error(format!("`{word}` is already one of the choices")));
        }
        words.push(word);
        Ok(())
    }

    fn fixed_word(&mut self) -> Parsed<String> {
        let word: String = self
            .quoted()
            .ok_or_else(|| self.expected("a word in quotes"))?;
        if word.is_empty() || word.contains(' ') {
            return Err(self.error(r#"expected one word: write several as `"Case", "1:"`"#));
        }
        Ok(word)
    }

    fn permutation(&mut self, name: &str) -> Parsed<Variable> {
        self.expect("(")?;
        let (length, index) = if self.peek(1).text == "=" {
            self.indexed_count()
                .map(|(length, index)| (length, Some(index)))?
        } else {
            (self.count()?, None)
        };
        self.expect(")")?;
        let mut first = 1;
        if self.peek(0).text != "each" && self.modifier(&["from", "each"])?.is_some() {
            first = self.first_label()?;
        }
        Ok(Variable {
            length: Some(length.clone()),
            index,
            distinct: true,
            ..labels(name, Kind::Permutation, first, &length)
        })
    }

    pub(super) fn first_label(&mut self) -> Parsed<i128> {
        let first: Option<i128> = (0..=1).find(|first| self.accept(&first.to_string()));
        first.ok_or_else(|| self.expected("`0` or `1`"))
    }

    pub(super) fn modifier(&mut self, known: &[&str]) -> Parsed<Option<&'a str>> {
        if self.peek(0).class != Class::Name || self.peek(0).text == "where" {
            return Ok(None);
        }
        if self.peek(1).text == "=" {
            return Err(self.expected("a comma between the values of a line"));
        }
        let word: &str = self.name("a word")?;
        if !known.contains(&word) {
            return Err(self.error(unknown("word", word, known)));
        }
        Ok(Some(word))
    }

    /// An expression that says how many of something there are.
    pub(super) fn count(&mut self) -> Parsed<Bound> {
        let from: usize = self.position;
        let count: Bound = self.bound(0)?;
        if matches!(count.expr, Expr::Constant(..0)) {
            return Err(self.error_since(from, "a count cannot be negative"));
        }
        self.mark_counts(&count.expr);
        Ok(count)
    }
}

pub(super) fn less_one(bound: &Bound) -> Bound {
    Bound {
        expr: Expr::binary(Operator::Subtract, bound.expr.clone(), Expr::Constant(1)),
        text: format!("{} - 1", bound.text),
    }
}

/// A variable over `count` labels that start at `first`.
pub(super) fn labels(name: &str, kind: Kind, first: i128, count: &Bound) -> Variable {
    let last: Bound = if first == 0 {
        less_one(count)
    } else {
        count.clone()
    };
    Variable::new(name, kind, Bound::constant(first), last)
}
