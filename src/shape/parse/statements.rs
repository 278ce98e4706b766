//! Parses whole descriptions and their blocks.

use super::error::{Parsed, ShapeError};
use super::lexer::Class;
use super::parser::{Parser, unknown};
use crate::shape::expr::{Condition, Expr};
use crate::shape::model::{
    Block, Bound, Constant, Kind, Line, Loop, Rounds, Shape, Slot, Statement, Variable,
};
use crate::shape::number::LARGEST;

/// Python, in which validators are exported, nests 20 loops at most.
const MAX_DEPTH: usize = 16;

impl Shape {
    /// Parses the description of an input.
    pub(crate) fn parse(text: &str) -> Result<Self, ShapeError> {
        Parser::new(text, Vec::new())?.shape(text)
    }

    /// Parses the description of one case's answer, which may use that case's input values.
    pub(crate) fn parse_output(text: &str, input: Option<&Self>) -> Result<Self, ShapeError> {
        let mut parser = Parser::new(text, Vec::new())?;
        parser.is_answer = true;
        if let Some(input) = input {
            parser.variables.clone_from(&input.variables);
            parser.scope.clone_from(&input.case_scope);
            parser.constants.clone_from(&input.constants);
            parser.ended.clone_from(&input.case_blocks);
            parser.block_totals.clone_from(&input.block_totals);
            parser.inherited = input.variables.len();
        }
        parser.shape(text)
    }
}

impl Parser<'_> {
    fn shape(mut self, text: &str) -> Parsed<Shape> {
        let body: Vec<Statement> = self.statements()?;
        if self.accept("}") {
            return Err(self.error("this `}` closes no block"));
        }
        if body.is_empty() {
            return Err(self.expected("a line such as `n = int(1, 100)`"));
        }
        Ok(Shape {
            source: text.to_owned(),
            body,
            variables: self.variables,
            case_blocks: if self.case_scope.is_some() {
                self.case_blocks
            } else {
                self.ended
            },
            inherited: self.inherited,
            case_scope: self.case_scope.unwrap_or(self.scope),
            constants: self.constants,
            block_totals: self.block_totals,
        })
    }

    /// Skips blank lines, and says whether the block goes on.
    fn block_continues(&mut self) -> bool {
        while self.accept("\n") {}
        !self.at_end() && self.peek(0).text != "}"
    }

    fn end_statement(&mut self) -> Parsed<()> {
        match self.peek(0).text {
            "\n" | "}" | "" => Ok(()),
            _ => Err(self.expected("the end of the line")),
        }
    }

    fn statements(&mut self) -> Parsed<Vec<Statement>> {
        let mut body: Vec<Statement> = Vec::new();
        while self.block_continues() {
            if let Some(Statement::Loop(Loop { rounds, .. })) = body.last()
                && matches!(rounds, Rounds::Until { sentinel: None, .. })
            {
                return Err(self.expected("nothing after a block that runs until eof"));
            }
            if self.peek(1).text != "=" && self.accept("let") {
                self.define()?;
            } else {
                body.push(self.statement()?);
            }
            self.end_statement()?;
        }
        Ok(body)
    }

    /// What follows `let`.
    fn define(&mut self) -> Parsed<()> {
        if self.depth > 0 {
            return Err(self.error("`let` comes outside all blocks"));
        }
        let name = self
            .unused_name("a name, as in `let MAX = 2e5`")?
            .to_owned();
        self.expect("=")?;
        let from = self.position;
        let places = self.places_ahead();
        let Expr::Constant(value) = self.bound(places)?.expr else {
            return Err(self.error_since(from, "`let` names a constant, which uses no variables"));
        };
        self.constants.push(Constant {
            name,
            value,
            places,
        });
        Ok(())
    }

    fn statement(&mut self) -> Parsed<Statement> {
        // No word is reserved, so that a new keyword can never break an old description.
        if self.peek(0).class != Class::Name || self.peek(1).text == "=" {
            return self.line();
        }
        match self.name("a statement")? {
            "blank" => Ok(Statement::Blank {
                optional: self.accept("?"),
            }),
            "cases" => self.repetition("cases"),
            "repeat" => self.repetition("repeat"),
            "either" => self.either(),
            "if" => self.branches(),
            "sum" => self.sum(),
            word if word.len() < 3 || self.peek(0).text == "," => Err(self.error(format!(
                "give `{word}` a type, as in `{word} = int(1, 100)`"
            ))),
            word => {
                let known = ["blank", "cases", "repeat", "either", "if", "sum", "let"];
                Err(self.error(unknown("statement", word, &known)))
            }
        }
    }

    /// Parses something one level down. Its variables end with it.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(format!("blocks may nest {MAX_DEPTH} deep at most")));
        }
        let (outer, ended, block_start) =
            (self.scope.len(), self.ended.len(), self.block_start.take());
        self.depth += 1;
        let result = inner(self)?;
        self.depth -= 1;
        self.scope.truncate(outer);
        self.ended.truncate(ended);
        self.block_start = block_start;
        Ok(result)
    }

    /// Closes the loop or graph whose variables begin at `start`, and that has these lines of its own.
    pub(super) fn end_block<'l>(
        &mut self,
        start: Slot,
        lines: impl Iterator<Item = &'l Line>,
    ) -> Block {
        // A block is known by the token that it ends at, and by its description.
        let id = 2 * self.position + usize::from(self.is_answer);
        self.ended.push((id, start..self.variables.len()));
        let fields = lines.flat_map(|line| line.fields.iter().copied());
        let columns = fields
            .filter(|&slot| self.variables[slot].is_column())
            .collect();
        Block { id, columns }
    }

    fn braces<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        while self.accept("\n") {}
        let open: usize = self.position;
        self.expect("{")?;
        let is_empty: bool = !self.block_continues();
        let result: T = self.nested(inner)?;
        if !self.accept("}") {
            self.position = open + 1;
            return Err(self.error("this `{` is never closed"));
        }
        if is_empty {
            return Err(self.error_since(open, "this block is empty"));
        }
        Ok(result)
    }

    fn repetition(&mut self, keyword: &str) -> Parsed<Statement> {
        let is_cases: bool = keyword == "cases";
        if is_cases && self.is_answer {
            return Err(self.error("describe the answer of one case, without `cases`"));
        }
        if is_cases && (self.depth > 0 || self.case_scope.is_some()) {
            return Err(self.error("`cases` comes once, outside all blocks: use `repeat` here"));
        }
        let (outer, start) = (self.scope.len(), self.variables.len());
        let (rounds, index) = if self.peek(1).text == "=" {
            let (count, index) = self.indexed_count()?;
            (Rounds::Exactly(count), Some(index))
        } else {
            (self.rounds(keyword)?, None)
        };
        let distinct = self.modifier(&["distinct"])?.is_some();
        let body = self.braces(|parser| {
            parser.block_start = Some(start);
            let body = parser.statements()?;
            if is_cases {
                parser.case_scope = Some(parser.scope.clone());
                parser.case_blocks.clone_from(&parser.ended);
            }
            Ok(body)
        })?;
        self.scope.truncate(outer);
        let lines = body.iter().filter_map(|statement| match statement {
            Statement::Line(line) => Some(line),
            _ => None,
        });
        let block = self.end_block(start, lines);
        let condition = self.accept("where").then(|| self.condition()).transpose()?;
        Ok(Statement::Loop(Loop {
            is_cases,
            rounds,
            distinct,
            body,
            index,
            block,
            condition,
        }))
    }

    fn rounds(&mut self, keyword: &str) -> Parsed<Rounds> {
        let (mut low, mut high) = (Bound::constant(1), Bound::constant(LARGEST));
        if !self.accept("until") {
            let from: usize = self.position;
            low = self.count()?;
            if self.peek(0).text == "until" {
                return Err(self.error_since(from, "give a range here, such as `1..100`"));
            }
            if !self.accept("..") {
                return Ok(Rounds::Exactly(low));
            }
            high = self.count()?;
            self.check_order(from, &low, &high)?;
            self.expect("until")?;
        }
        let sentinel: Option<String> = match self.quoted() {
            Some(line) if line.split(' ').any(str::is_empty) => {
                return Err(self.error("write the closing line as words with single spaces"));
            }
            Some(line) => Some(line),
            None if self.accept("eof") => None,
            None => return Err(self.expected(r#"`eof` or a closing line such as "0 0""#)),
        };
        let slot: Slot = self.add(Variable::new(keyword, Kind::Rounds, low, high))?;
        Ok(Rounds::Until { slot, sentinel })
    }

    fn either(&mut self) -> Parsed<Statement> {
        let mut words: Vec<String> = Vec::new();
        let mut tails: Vec<Line> = Vec::new();
        self.braces(|parser| {
            while parser.block_continues() {
                let outer: usize = parser.scope.len();
                parser.another_word(&mut words)?;
                tails.push(parser.tail()?);
                parser.scope.truncate(outer);
                parser.end_statement()?;
            }
            Ok(())
        })?;
        let tag: Slot = self.add(Variable::choice("either", words))?;
        Ok(Statement::Either { tag, tails })
    }

    fn branches(&mut self) -> Parsed<Statement> {
        let condition: Condition = self.condition()?;
        let then: Vec<Statement> = self.braces(Self::statements)?;
        let end: usize = self.position;
        while self.accept("\n") {}
        let otherwise: Vec<Statement> = if self.peek(1).text == "=" || !self.accept("else") {
            self.position = end;
            Vec::new()
        } else if self.accept("if") {
            vec![self.nested(Self::branches)?]
        } else {
            self.braces(Self::statements)?
        };
        Ok(Statement::If {
            condition,
            then,
            otherwise,
        })
    }

    fn sum(&mut self) -> Parsed<Statement> {
        self.expect("(")?;
        let term = self.array_sum()?.map_or_else(|| self.bound(0), Ok)?;
        self.expect(")")?;
        self.expect("<=")?;
        let from: usize = self.position;
        let high: Bound = self.bound(0)?;
        if !matches!(high.expr, Expr::Constant(_)) {
            return Err(self.error_since(from, "the bound of a sum must be a constant"));
        }
        let name = format!("sum({})", term.text);
        let kind = Kind::Sum(term.expr.clone());
        let slot: Slot = self.add(Variable::new(&name, kind, Bound::constant(-LARGEST), high))?;
        Ok(Statement::Sum {
            slot,
            term: term.expr,
        })
    }
}
