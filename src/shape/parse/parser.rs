//! The parser's state: its place among the tokens, and the variables declared so far.

use std::ops::Range;

use super::error::{Parsed, ShapeError};
use super::lexer::{self, Class, Token};
use crate::shape::expr::Expr;
use crate::shape::model::{Constant, Kind, Slot, Variable};

const MAX_VARIABLES: usize = 500;

pub(in crate::shape) struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    pub position: usize,
    pub variables: Vec<Variable>,
    /// The variables that can be named here.
    pub scope: Vec<Slot>,
    /// The scope at the end of the `cases` block, once that is parsed.
    pub(super) case_scope: Option<Vec<Slot>>,
    pub constants: Vec<Constant>,
    /// The blocks that have ended in this scope: the id and the variables of each.
    pub(super) ended: Vec<(usize, Range<Slot>)>,
    /// Those of them at the end of the `cases` block.
    pub(super) case_blocks: Vec<(usize, Range<Slot>)>,
    pub(super) block_totals: Vec<(usize, Slot)>,
    /// How many of the variables belong to another description.
    pub(super) inherited: usize,
    /// The first variable of the loop or graph whose own lines are being parsed.
    pub(super) block_start: Option<Slot>,
    /// The array whose name stands for one element here.
    pub(super) element: Option<Slot>,
    pub(super) is_answer: bool,
    pub(super) depth: usize,
    /// How many operands the expression being parsed has so far.
    pub(super) operands: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, variables: Vec<Variable>) -> Parsed<Self> {
        Ok(Self {
            text,
            tokens: lexer::tokens(text)?,
            position: 0,
            inherited: variables.len(),
            variables,
            constants: Vec::new(),
            ended: Vec::new(),
            case_blocks: Vec::new(),
            block_totals: Vec::new(),
            block_start: None,
            element: None,
            scope: Vec::new(),
            case_scope: None,
            is_answer: false,
            depth: 0,
            operands: 0,
        })
    }

    pub(super) fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    pub fn text_ahead(&self, ahead: usize) -> &'a str {
        self.peek(ahead).text
    }

    pub fn at_end(&self) -> bool {
        self.peek(0).class == Class::End
    }

    pub fn accept(&mut self, text: &str) -> bool {
        let found: bool = self.peek(0).text == text;
        self.position += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text) {
            return Ok(());
        }
        Err(self.expected(&format!("`{text}`")))
    }

    pub fn expected(&self, what: &str) -> ShapeError {
        let token: Token = self.peek(0);
        let found: String = match token.text {
            "" => "the end of the text".to_owned(),
            "\n" => "the end of the line".to_owned(),
            text => format!("`{text}`"),
        };
        ShapeError::new(token.span(), format!("expected {what}, found {found}"))
    }

    pub fn name(&mut self, what: &str) -> Parsed<&'a str> {
        let token: Token = self.peek(0);
        if token.class != Class::Name {
            return Err(self.expected(what));
        }
        self.position += 1;
        Ok(token.text)
    }

    /// Takes quoted text, if that comes next.
    pub fn quoted(&mut self) -> Option<String> {
        let token: Token = self.peek(0);
        (token.class == Class::Quoted).then(|| {
            self.position += 1;
            lexer::unquote(token.text)
        })
    }

    /// From the token at position `from` to the last one taken.
    fn span_since(&self, from: usize) -> Range<usize> {
        let last: usize = self.position.saturating_sub(1).max(from);
        self.tokens[from].start..self.tokens[last].span().end
    }

    pub(super) fn text_since(&self, from: usize) -> String {
        self.text[self.span_since(from)].replace(['\t', '\r'], " ")
    }

    pub fn error_since(&self, from: usize, message: impl Into<String>) -> ShapeError {
        ShapeError::new(self.span_since(from), message)
    }

    /// An error at the last token taken.
    pub fn error(&self, message: impl Into<String>) -> ShapeError {
        self.error_since(self.position.saturating_sub(1), message)
    }

    pub(super) fn lookup(&self, name: &str) -> Option<Slot> {
        let mut slots = self.scope.iter().rev().copied();
        slots.find(|&slot| self.variables[slot].name == name)
    }

    pub(super) fn constant(&self, name: &str) -> Option<&Constant> {
        self.constants.iter().find(|constant| constant.name == name)
    }

    /// Takes a name that is not in use.
    pub(super) fn unused_name(&mut self, what: &str) -> Parsed<&'a str> {
        let name = self.name(what)?;
        if self.lookup(name).is_some() || self.constant(name).is_some() {
            return Err(self.error(format!("`{name}` is already in use: choose another name")));
        }
        Ok(name)
    }

    /// Adds a variable for an index or an end of an edge, and puts it in scope.
    pub(super) fn add_index(&mut self, name: &str) -> Parsed<Slot> {
        let slot = self.add(Variable::derived(name, Kind::Index))?;
        self.scope.push(slot);
        Ok(slot)
    }

    /// How many tokens lie between here and the end of the brackets that are `open` here.
    pub(super) fn past_brackets(&self, mut ahead: usize, mut open: usize) -> usize {
        while open > 0 && !matches!(self.peek(ahead).text, "\n" | "") {
            open += usize::from(self.peek(ahead).text == "(");
            open -= usize::from(self.peek(ahead).text == ")");
            ahead += 1;
        }
        ahead
    }

    /// Adds a variable that expressions cannot name.
    pub(super) fn add(&mut self, variable: Variable) -> Parsed<Slot> {
        if self.variables.len() == MAX_VARIABLES {
            let message = format!("a description may have {MAX_VARIABLES} values at most");
            return Err(self.error(message));
        }
        self.variables.push(variable);
        Ok(self.variables.len() - 1)
    }

    /// Notes that the file grows with the variables of `expr`, and with those that force them up.
    pub(super) fn mark_counts(&mut self, expr: &Expr) {
        for slot in expr.slots() {
            if !std::mem::replace(&mut self.variables[slot].is_count, true) {
                self.mark_counts(&self.variables[slot].low.expr.clone());
                let adds = |variable: &Variable| variable.totals.contains(&slot);
                if let Some(source) = self.variables.iter().position(adds) {
                    self.mark_counts(&Expr::Variable(source));
                }
            }
        }
    }
}

/// Says that `word` is none of `known`, and suggests the nearest or lists them all.
pub(in crate::shape) fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let distance = |other: &str| strsim::osa_distance(&word.to_lowercase(), &other.to_lowercase());
    let nearest: Option<&&str> = known.iter().min_by_key(|other| distance(other));
    match nearest {
        Some(other) if distance(other) <= (word.len() + 1) / 3 => {
            format!("unknown {what} `{word}`: did you mean `{other}`?")
        }
        Some(_) => format!("unknown {what} `{word}`: expected `{}`", known.join("`, `")),
        None => format!("unknown {what} `{word}`"),
    }
}
