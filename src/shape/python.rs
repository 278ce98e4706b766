//! Writes a description as a stand-alone Python program, for judges that want a validator.

use super::expr::{Comparison, Condition, Expr, Operator, Word};
use super::model::{
    Block, Graph, Index, Kind, Line, Loop, Rounds, Shape, Slot, Statement, Term, Variable,
};

const TEMPLATE: &str = include_str!("validator.py");
const PLACEHOLDER: &str = "    # CHECKS\n";

impl Shape {
    /// A Python 3 program that exits with 42 if its standard input is valid, and 43 if not.
    ///
    /// It forgives no whitespace: it accepts just the inputs that `canonical` leaves unchanged.
    pub(crate) fn to_validator_source(&self) -> String {
        let mut program = Program {
            shape: self,
            text: String::new(),
            depth: 1,
        };
        program.statements(&self.body);
        TEMPLATE.replacen(PLACEHOLDER, &program.text, 1)
    }
}

struct Program<'a> {
    shape: &'a Shape,
    text: String,
    depth: usize,
}

impl Program<'_> {
    fn emit(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.emit(&format!("{head}:"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn statements(&mut self, body: &[Statement]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Line(line) => self.line(line),
            Statement::Either { tag, tails } => {
                self.field(*tag);
                let Kind::Choice(words) = &self.shape.variables[*tag].kind else {
                    return;
                };
                for (word, tail) in words.iter().zip(tails) {
                    self.block(&format!("if v[{tag}] == {}", text(word)), |this| {
                        this.line(tail)
                    });
                }
            }
            Statement::Edges {
                slot,
                graph,
                tail,
                block,
            } => self.with_columns(block, |this| this.edges(*slot, graph, tail)),
            Statement::Blank { optional: true } => self.emit("file.optional_blank()"),
            Statement::Blank { optional: false } => self.emit("file.end_line()"),
            Statement::Loop(block) => {
                self.with_columns(&block.block, |this| this.rounds(block));
                self.require("the block", block.condition.as_ref());
            }
            Statement::If {
                condition: test,
                then,
                otherwise,
            } => {
                self.block(&format!("if {}", condition(test)), |this| {
                    this.statements(then)
                });
                if !otherwise.is_empty() {
                    self.block("else", |this| this.statements(otherwise));
                }
            }
            Statement::Sum { slot, term } => {
                let (name, bounds) = (text(&self.shape.variables[*slot].name), self.bounds(*slot));
                let total = format!("v.get({slot}, 0) + {}", expr(term));
                self.emit(&format!("v[{slot}] = within({name}, {total}, {bounds})"));
            }
        }
    }

    fn edges(&mut self, slot: Slot, graph: &Graph, tail: &Line) {
        let Variable { name, low, .. } = &self.shape.variables[slot];
        let sizes = [low, &graph.vertices, &graph.edges].map(|size| expr(&size.expr));
        let rules = [
            (graph.simple, "simple"),
            (graph.connected, "connected"),
            (graph.directed, "directed"),
            (graph.acyclic, "acyclic"),
            (graph.is_forest, "forest"),
            (graph.child == Some(0), "upward"),
            (graph.child == Some(1), "downward"),
        ];
        let rules: Vec<_> = rules
            .iter()
            .filter(|rule| rule.0)
            .map(|rule| text(rule.1))
            .collect();
        let ends = graph
            .ends
            .map_or("_".to_owned(), |[from, to]| format!("v[{from}], v[{to}]"));
        let head = format!(
            "for {ends} in file.edges({}, {}, [{}])",
            text(name),
            sizes.join(", "),
            rules.join(", ")
        );
        self.block(&head, |this| this.line(tail));
    }

    fn with_columns(&mut self, block: &Block, rounds: impl FnOnce(&mut Self)) {
        self.shape
            .totals_over(block)
            .for_each(|total| self.emit(&format!("v[{total}] = 0")));
        block
            .columns
            .iter()
            .for_each(|slot| self.emit(&format!("values{slot} = []")));
        rounds(self);
        block
            .columns
            .iter()
            .for_each(|&slot| self.end_sequence(slot));
    }

    fn end_sequence(&mut self, slot: Slot) {
        let variable = &self.shape.variables[slot];
        let flags = [variable.distinct, variable.sorted, variable.descending].map(boolean);
        self.emit(&format!(
            "sequence({}, values{slot}, {})",
            text(&variable.name),
            flags.join(", ")
        ));
    }

    fn rounds(&mut self, block: &Loop) {
        let (counter, rounds) = match &block.rounds {
            Rounds::Exactly(count) => counted(&count.expr, block.index.as_ref()),
            Rounds::Until { slot, sentinel } => {
                let sentinel = sentinel.as_deref().map_or("None".to_owned(), text);
                (
                    "_".to_owned(),
                    format!("file.until({sentinel}, {})", self.bounds(*slot)),
                )
            }
        };
        let head = format!(
            "for {counter} in file.rounds({rounds}, {})",
            boolean(block.distinct)
        );
        self.block(&head, |this| this.statements(&block.body));
    }

    fn require(&mut self, subject: &str, test: Option<&Condition>) {
        if let Some(test) = test {
            let message = text(&format!("{subject} breaks {}", test.text));
            self.emit(&format!("require({}, {message})", condition(test)));
        }
    }

    fn line(&mut self, line: &Line) {
        line.fields.iter().for_each(|&slot| self.field(slot));
        self.require("the line", line.condition.as_ref());
        self.emit("file.end_line()");
    }

    fn field(&mut self, slot: Slot) {
        let variable = &self.shape.variables[slot];
        self.shape
            .totals_within(slot)
            .for_each(|total| self.emit(&format!("v[{total}] = 0")));
        let Some(length) = &variable.length else {
            return self.item(slot);
        };
        if let Some(free) = variable.free_length {
            let (name, bounds) = (text(&self.shape.variables[free].name), self.bounds(free));
            self.emit(&format!(
                "v[{free}] = within({name}, file.left(), {bounds})"
            ));
        }
        let is_checked = variable.sorted || variable.distinct;
        if is_checked {
            self.emit(&format!("values{slot} = []"));
        }
        let (counter, positions) = counted(&length.expr, variable.index.as_ref());
        self.block(&format!("for {counter} in {positions}"), |this| {
            this.item(slot)
        });
        if is_checked {
            self.end_sequence(slot);
        }
    }

    fn item(&mut self, slot: Slot) {
        let variable = &self.shape.variables[slot];
        let (name, bounds) = (text(&variable.name), self.bounds(slot));
        let read = match &variable.kind {
            Kind::Choice(words) => {
                let words: Vec<_> = words.iter().map(|word| text(word)).collect();
                format!("file.choice({name}, [{}])", words.join(", "))
            }
            Kind::Word(letters) => {
                let alphabets: Vec<_> = letters
                    .leading
                    .iter()
                    .chain([&letters.alphabet])
                    .map(|own| latin1(own))
                    .collect();
                format!(
                    "file.word({name}, {bounds}, [{}], {})",
                    alphabets.join(", "),
                    boolean(letters.is_text)
                )
            }
            _ => {
                let places = variable.precision();
                format!(
                    "file.number({name}, {bounds}, {}, {}, {})",
                    places.fewest,
                    places.most,
                    boolean(places.is_range)
                )
            }
        };
        self.emit(&format!("v[{slot}] = {read}"));
        self.require("an element", variable.each.as_ref());
        if variable.sorted || variable.distinct {
            self.emit(&format!("values{slot}.append(v[{slot}])"));
        }
        for &total in &variable.totals {
            let term = match (self.shape.term(total), &variable.kind) {
                (Term::Value, _) => format!("v[{slot}]"),
                (Term::Equal(index), Kind::Choice(words)) => {
                    format!("v[{slot}] == {}", text(&words[*index as usize]))
                }
                (Term::Equal(value), _) => format!("v[{slot}] == {value}"),
                (Term::Among(letters), _) => {
                    format!("sum(map(v[{slot}].count, {}))", latin1(letters))
                }
            };
            self.emit(&format!("v[{total}] += {term}"));
        }
    }

    fn bounds(&self, slot: Slot) -> String {
        let Variable { low, high, .. } = &self.shape.variables[slot];
        format!("{}, {}", expr(&low.expr), expr(&high.expr))
    }
}

/// A JSON string is a Python string too.
fn text(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The validator reads each byte as one character.
fn latin1(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.escape_ascii())
}

/// The two sides of `for ... in ...`, for `count` steps.
fn counted(count: &Expr, index: Option<&Index>) -> (String, String) {
    match index {
        Some(index) => (
            format!("v[{}]", index.slot),
            format!("counted({}, {})", expr(count), expr(&index.first)),
        ),
        None => ("_".to_owned(), format!("counted({})", expr(count))),
    }
}

fn boolean(value: bool) -> &'static str {
    if value { "True" } else { "False" }
}

fn expr(expression: &Expr) -> String {
    let (operator, left, right) = match expression {
        Expr::Constant(value) => return value.to_string(),
        Expr::Variable(slot) => return format!("v[{slot}]"),
        Expr::Length(slot) => return format!("len(v[{slot}])"),
        Expr::Binary(operator, left, right) => (operator, expr(left), expr(right)),
    };
    match operator {
        Operator::Add => format!("checked({left} + {right})"),
        Operator::Subtract => format!("checked({left} - {right})"),
        Operator::Multiply => format!("checked({left} * {right})"),
        Operator::Divide => format!("({left} // {right})"),
        Operator::Remainder => format!("({left} % {right})"),
        Operator::Power => format!("checked(power({left}, {right}))"),
        Operator::Min => format!("min({left}, {right})"),
        Operator::Max => format!("max({left}, {right})"),
    }
}

fn condition(condition: &Condition) -> String {
    let comparison = |comparison: &Comparison| {
        let (left, relation, right) = match comparison {
            Comparison::Numbers(left, relation, right) => (expr(left), relation, expr(right)),
            Comparison::Words(left, relation, right) => {
                let right: String = match right {
                    Word::Fixed(word) => text(word),
                    Word::Variable(slot) => format!("v[{slot}]"),
                };
                (format!("v[{left}]"), relation, right)
            }
        };
        format!("{left} {} {right}", relation.symbol)
    };
    let all = |all: &Vec<Comparison>| all.iter().map(comparison).collect::<Vec<_>>().join(" and ");
    condition
        .alternatives
        .iter()
        .map(all)
        .collect::<Vec<_>>()
        .join(" or ")
}
