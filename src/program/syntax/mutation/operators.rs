//! Mistakes in comparisons, bounds, calls and statements.

use tree_sitter::Node;

use super::find::{Finder, parts};
use super::model::Operator;
use crate::program::syntax::Grammar;
use crate::program::syntax::walk::{children, is_inside, words};

const LOOPS: [&str; 8] = [
    "for_statement",
    "for_range_loop",
    "enhanced_for_statement",
    "while_statement",
    "do_statement",
    "for_expression",
    "while_expression",
    "loop_expression",
];

const FUNCTIONS: [&str; 3] = ["function_definition", "function_item", "method_declaration"];

/// Calls that put a container back as it was at the start.
const RESETS: [&str; 6] = ["memset", "fill", "fill_n", "clear", "assign", "reset"];

const BLANK_VALUES: [&str; 9] = [
    "0", "-1", "0.0", "false", "False", "[]", "{}", "set()", "\"\"",
];

const OPPOSITES: [[&str; 2]; 4] = [
    ["min", "max"],
    ["min_element", "max_element"],
    ["fmin", "fmax"],
    ["min_by_key", "max_by_key"],
];

/// A longer branch is a part of the method, and no special case.
const MOST_SPECIAL_STATEMENTS: usize = 4;

/// A call of a function or a method.
struct Call<'t> {
    /// The last part of its name.
    name: Node<'t>,
    receiver: Option<Node<'t>>,
    arguments: Vec<Node<'t>>,
}

impl<'t> Call<'t> {
    fn of(node: Node<'t>) -> Option<Self> {
        if !["call", "call_expression", "method_invocation"].contains(&node.kind()) {
            return None;
        }
        let any = |node: Node<'t>, fields: &[&str]| {
            (fields.iter()).find_map(|field| node.child_by_field_name(field))
        };
        let function = any(node, &["function", "name"])?;
        let mut name = function;
        while let Some(inner) = any(name, &["name", "field", "attribute"]) {
            name = inner;
        }
        Some(Self {
            name,
            receiver: any(function, &["value", "object", "argument"]).or(any(node, &["object"])),
            arguments: parts(node.child_by_field_name("arguments")?),
        })
    }
}

impl Finder<'_> {
    pub fn visit(&mut self, node: Node<'_>, ancestors: &[Node<'_>]) -> Option<()> {
        match node.kind() {
            "binary_expression" | "binary_operator" | "boolean_operator" => self.binary(node),
            "comparison_operator" => {
                (children(node).into_iter()).for_each(|sign| self.comparison(sign));
                Some(())
            }
            "range_expression" => self.rust_range(node),
            "for_statement" if self.grammar != Grammar::Python => self.loop_bounds(node),
            "if_statement" | "if_expression" => self.special_case(node),
            "expression_statement" => self.statement(node, ancestors),
            _ => self.call(node),
        }
    }

    fn comparison(&mut self, sign: Node<'_>) {
        let other = match sign.kind() {
            "<" => "<=",
            "<=" => "<",
            ">" => ">=",
            ">=" => ">",
            _ => return,
        };
        self.replace(Operator::Comparison, sign, other);
    }

    fn binary(&mut self, node: Node<'_>) -> Option<()> {
        let [left, sign, right] =
            ["left", "operator", "right"].map(|field| node.child_by_field_name(field));
        let (left, sign, right) = (left?, sign?, right?);
        let tail = left.end_byte()..node.end_byte();
        match (sign.kind(), self.code(right)) {
            ("+" | "-", "1") => self.replace_range(Operator::OffByOne, tail, ""),
            // Parity is no modulus that anyone forgets, and in Python a text on the left is a format.
            ("%", modulus) if modulus != "2" && left.kind() != "string" => {
                self.replace_range(Operator::Modulus, tail, "");
            }
            ("&&" | "||" | "and" | "or", _) => {
                self.replace_range(Operator::Condition, tail, "");
                let head = node.start_byte()..right.start_byte();
                self.replace_range(Operator::Condition, head, "");
            }
            _ => self.comparison(sign),
        }
        Some(())
    }

    /// A start one later.
    fn late_start(&mut self, start: Node<'_>) {
        let later = match self.code(start).parse::<i32>() {
            Ok(number) => (i64::from(number) + 1).to_string(),
            Err(_) if self.is_shifted(start) => return,
            Err(_) => format!("{} + 1", self.operand(start)),
        };
        self.replace(Operator::OffByOne, start, later);
    }

    /// An end one sooner.
    fn early_end(&mut self, end: Node<'_>) {
        if !self.is_shifted(end) {
            self.replace(
                Operator::OffByOne,
                end,
                format!("{} - 1", self.operand(end)),
            );
        }
    }

    /// Whether it ends in `+ 1` or `- 1`, which another mutation drops.
    fn is_shifted(&self, node: Node<'_>) -> bool {
        self.field(node, "right") == "1"
    }

    fn rust_range(&mut self, node: Node<'_>) -> Option<()> {
        let [start, sign, end] = children(node)[..] else {
            return None;
        };
        self.late_start(start);
        match sign.kind() {
            "..=" => self.replace(Operator::OffByOne, sign, ".."),
            _ => self.early_end(end),
        }
        Some(())
    }

    fn loop_bounds(&mut self, node: Node<'_>) -> Option<()> {
        if self
            .counting_loops
            .binary_search(&node.start_byte())
            .is_ok()
        {
            let bounds = node.child_by_field_name("update")?;
            match parts(bounds)[..] {
                [start, end] if bounds.kind() == "comma_expression" => {
                    self.late_start(start);
                    if end.kind() != "comma_expression" {
                        self.early_end(end);
                    }
                }
                _ => self.early_end(bounds),
            }
            return Some(());
        }
        let first =
            (node.child_by_field_name("initializer")).or(node.child_by_field_name("init"))?;
        let start = match first.child_by_field_name("declarator") {
            Some(declarator) => declarator.child_by_field_name("value")?,
            None => first.child_by_field_name("right")?,
        };
        let condition = node.child_by_field_name("condition")?;
        let sign = self.field(condition, "operator");
        if sign.starts_with('<') {
            self.late_start(start);
        }
        // For `<=`, the comparison's own mutation ends the loop early.
        if sign == "<" {
            self.early_end(condition.child_by_field_name("right")?);
        }
        Some(())
    }

    fn special_case(&mut self, node: Node<'_>) -> Option<()> {
        let mut condition = node.child_by_field_name("condition")?;
        if self.is_c() || self.grammar == Grammar::Java {
            let [inner] = parts(condition)[..] else {
                return None;
            };
            condition = inner;
        }
        let branch = parts(node.child_by_field_name("consequence")?);
        let is_main_guard = self.code(condition).starts_with("__name__");
        let binds_names = ["let_condition", "let_chain", "declaration"].contains(&condition.kind());
        if branch.len() > MOST_SPECIAL_STATEMENTS || is_main_guard || binds_names {
            return None;
        }
        let never = match self.grammar {
            Grammar::C => "0",
            Grammar::Python => "False",
            _ => "false",
        };
        self.replace(Operator::SpecialCase, condition, never);
        Some(())
    }

    fn statement(&mut self, node: Node<'_>, ancestors: &[Node<'_>]) -> Option<()> {
        let inner = *parts(node).first()?;
        let is_in_helper = ancestors.iter().any(|above| {
            let name = [self.field(*above, "name"), self.field(*above, "declarator")].concat();
            FUNCTIONS.contains(&above.kind()) && words(&name).next() != Some("main")
        });
        let may_run_again = is_in_helper || is_inside(ancestors, &LOOPS);
        let called = Call::of(inner).map_or("", |call| self.code(call.name));
        let sign = self.field(inner, "operator");
        let is_blanked = ["assignment", "assignment_expression"].contains(&inner.kind())
            && ["", "="].contains(&sign)
            && BLANK_VALUES.contains(&self.field(inner, "right"));
        let operator = if words(&called.replace('_', " ")).any(|word| word == "sort") {
            Operator::Sort
        } else if sign == "%=" {
            Operator::Modulus
        } else if may_run_again && RESETS.contains(&called) {
            Operator::Reset
        } else if may_run_again && is_blanked {
            if self.grammar == Grammar::Python && inner.child(0)?.kind() == "identifier" {
                return self.hoist(node, ancestors);
            }
            Operator::Reset
        } else {
            return None;
        };
        let nothing = if self.grammar == Grammar::Python {
            "pass"
        } else {
            "{}"
        };
        if !node.has_error() {
            self.replace(operator, node, nothing);
        }
        Some(())
    }

    /// In Python the assignment also declares, so it moves from the top of a loop to before it.
    fn hoist(&mut self, node: Node<'_>, ancestors: &[Node<'_>]) -> Option<()> {
        let [.., around, body] = *ancestors else {
            return None;
        };
        if !LOOPS.contains(&around.kind())
            || body.start_position().row == around.start_position().row
        {
            return None;
        }
        let start = around.start_byte();
        let indent = self.text[..start].rsplit('\n').next()?;
        let between = &self.text[start..node.start_byte()];
        let moved = format!("{}\n{indent}{between}pass", self.code(node));
        self.replace_range(Operator::Reset, start..node.end_byte(), moved);
        Some(())
    }

    fn call(&mut self, node: Node<'_>) -> Option<()> {
        let Call {
            name,
            receiver,
            arguments,
        } = Call::of(node)?;
        match (self.code(name), &arguments[..]) {
            ("sorted", _) if receiver.is_none() => {
                let items = arguments.first()?;
                let whole = node.child_by_field_name("arguments")?;
                let listed = match whole.kind() {
                    "generator_expression" => self.code(whole).to_owned(),
                    _ => format!("({})", self.code(*items)),
                };
                self.replace(Operator::Sort, node, format!("list{listed}"));
            }
            ("abs" | "fabs" | "labs" | "llabs", [value]) => {
                self.replace(Operator::Absolute, node, self.operand(*value));
            }
            ("abs", []) => self.replace(Operator::Absolute, node, self.code(receiver?)),
            ("range" | "xrange", [end]) => {
                self.early_end(*end);
                self.replace(Operator::OffByOne, *end, format!("1, {}", self.code(*end)));
            }
            ("range" | "xrange", [start, end]) => {
                self.late_start(*start);
                self.early_end(*end);
            }
            (called, _) => {
                let pair = OPPOSITES.iter().find(|pair| pair.contains(&called))?;
                // `numeric_limits<int>::max()` is an infinity, and no choice between values.
                if !arguments.is_empty() || receiver.is_some() {
                    self.replace(Operator::MinMax, name, pair[usize::from(pair[0] == called)]);
                }
            }
        }
        Some(())
    }
}
