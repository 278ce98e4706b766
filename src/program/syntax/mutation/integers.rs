//! Mistakes of size: narrow types, small arrays and small infinities.

use tree_sitter::Node;

use super::find::{Finder, parts};
use super::model::Operator;
use crate::program::syntax::Grammar;
use crate::program::syntax::walk::words;

/// Arrays below this size hold fixed things, such as the four directions.
const LEAST_SIZED_ARRAY: f64 = 20.0;

/// A number from here on that is round, or has a name such as `INF`, stands for infinity.
const LEAST_INFINITY: f64 = 1e8;

const NAMED_INFINITIES: [(&str, f64); 11] = [
    ("INT_MAX", 2e9),
    ("Integer.MAX_VALUE", 2e9),
    ("i32::MAX", 2e9),
    ("u32::MAX", 4e9),
    ("LLONG_MAX", 9e18),
    ("LONG_MAX", 9e18),
    ("INT64_MAX", 9e18),
    ("Long.MAX_VALUE", 9e18),
    ("i64::MAX", 9e18),
    ("u64::MAX", 9e18),
    ("usize::MAX", 9e18),
];

const PYTHON_INFINITIES: [&str; 4] = ["float('inf')", "float(\"inf\")", "math.inf", "sys.maxsize"];

/// The value of a literal, or of `1 << 60` or `10**18`.
fn value_of(code: &str) -> Option<f64> {
    let literal = |text: &str| {
        let text = text.trim().replace(['_', '\''], "").to_lowercase();
        let text = (text.split(['i', 'u']).next()?).trim_end_matches('l');
        match text.strip_prefix("0x") {
            Some(digits) => u128::from_str_radix(digits, 16).ok().map(|it| it as f64),
            None => {
                (text.parse().ok()).filter(|_| text.starts_with(|it: char| it.is_ascii_digit()))
            }
        }
    };
    if let Some((base, shift)) = code.split_once("<<") {
        Some(literal(base)? * literal(shift)?.exp2())
    } else if let Some((base, power)) = code.split_once("**") {
        Some(literal(base)?.powf(literal(power)?))
    } else {
        literal(code)
    }
}

/// A number that is too small where this one was needed, and still large for the samples.
fn smaller_infinity(value: f64) -> &'static str {
    if value > 5e9 { "1000000000" } else { "1000000" }
}

impl Finder<'_> {
    pub fn visit_integers(&mut self, node: Node<'_>, ancestors: &[Node<'_>]) -> Option<()> {
        let parent = *ancestors.last()?;
        self.infinity(node, parent);
        match (self.grammar, node.kind()) {
            (_, "array_declarator") => self.array(node.child_by_field_name("size")?, false),
            (_, "dimensions_expr") => self.array(*parts(node).first()?, true),
            (Grammar::Rust, "array_expression") => {
                self.array(node.child_by_field_name("length")?, true)
            }
            (Grammar::Rust, "macro_invocation") if self.field(node, "macro") == "vec" => {
                let code = self.code(node);
                let length = code.rsplit_once(';')?.1.strip_suffix(']')?.trim_start();
                let range = node.end_byte() - 1 - length.len()..node.end_byte() - 1;
                if self.is_fixed_size(length) {
                    self.replace_range(Operator::SmallArray, range, format!("{length} / 2"));
                }
            }
            (Grammar::Python, "binary_operator") if self.field(node, "operator") == "*" => {
                let length = node.child_by_field_name("right")?;
                if node.child(0)?.kind() == "list" {
                    self.array(length, true);
                }
            }
            (_, "preproc_def") => self.definition(node)?,
            (Grammar::C | Grammar::Cpp, _) => self.narrow_c(node, parent)?,
            (Grammar::Java, _) => self.narrow_java(node, parent)?,
            (Grammar::Rust, _) => self.narrow_rust(node)?,
            _ => {}
        }
        Some(())
    }

    /// Whether it is a large literal or a constant's name, and so does not follow the input.
    fn is_fixed_size(&self, length: &str) -> bool {
        let is_constant = length.len() > 1 && !length.contains(char::is_lowercase);
        value_of(length).map_or(is_constant, |value| value >= LEAST_SIZED_ARRAY)
            && !length.contains(['+', '-', '<'])
    }

    /// Where the size `may_follow_input`, half of it would fail on any test.
    fn array(&mut self, length: Node<'_>, may_follow_input: bool) {
        let code = self.code(length);
        let is_small = value_of(code).is_some_and(|value| value < LEAST_SIZED_ARRAY);
        if is_small || may_follow_input && !self.is_fixed_size(code) {
            return;
        }
        let sign = if self.grammar == Grammar::Python {
            "//"
        } else {
            "/"
        };
        let half = match code.parse::<u64>() {
            Ok(number) => (number / 2).to_string(),
            Err(_) if self.grammar == Grammar::Python => format!("({code} {sign} 2)"),
            Err(_) => format!("{} {sign} 2", self.operand(length)),
        };
        self.replace(Operator::SmallArray, length, half);
    }

    fn infinity(&mut self, node: Node<'_>, parent: Node<'_>) -> Option<()> {
        const LONGEST: usize = 40;
        let code = Some(self.code(node)).filter(|code| code.len() <= LONGEST)?;
        let named = NAMED_INFINITIES.iter().find(|(name, _)| *name == code);
        let is_limit = code.contains("numeric_limits<") && code.ends_with(">::max()");
        let value = match named {
            Some((_, value)) => *value,
            None if is_limit && code.contains("<int>") => 2e9,
            None if is_limit || PYTHON_INFINITIES.contains(&code) => f64::INFINITY,
            None => value_of(code).filter(|value| *value >= LEAST_INFINITY)?,
        };
        let owner = ["declarator", "name", "left", "pattern"].map(|it| self.field(parent, it));
        let owner = owner.into_iter().find(|it| !it.is_empty() && *it != code);
        // A modulus is written `1e9 + 7` or `998244353`, or stands after `%`.
        let is_modulus = ["+", "%", "%="].contains(&self.field(parent, "operator"))
            || owner.is_some_and(|name| name.to_lowercase().contains("mod"))
            || value < 2e9
                && value % 2.0 == 1.0
                && !code.starts_with("0x")
                && !code.ends_with("99");
        if is_modulus || parent.kind() == "preproc_def" || !owner.is_none_or(|it| self.is_used(it))
        {
            return None;
        }
        let is_real = code.contains(['e', '.']) && named.is_none() && !code.starts_with("0x");
        let suffix = match self.grammar {
            Grammar::Rust | Grammar::Java if is_real => ".0",
            Grammar::Java if value > 5e9 => "L",
            Grammar::C | Grammar::Cpp if is_real && !is_limit => ".0",
            Grammar::C | Grammar::Cpp if value > 5e9 => "LL",
            _ => "",
        };
        let smaller = format!("{}{suffix}", smaller_infinity(value));
        self.replace(Operator::SmallInfinity, node, smaller);
        Some(())
    }

    /// The 32-bit type that stands in for this one, if it has 64 bits.
    fn narrow_name(&self, name: &str) -> Option<&'static str> {
        let has = |word: &str| words(name).any(|own| own == word);
        let only_says_size =
            words(name).all(|it| ["long", "int", "signed", "unsigned"].contains(&it));
        if has("uint64_t") || only_says_size && has("long") && has("unsigned") {
            Some("unsigned")
        } else if has("int64_t") || only_says_size && has("long") || self.wide_names.contains(name)
        {
            Some("int")
        } else {
            has("__int128").then_some("long long")
        }
    }

    /// The grammar leaves the text of a `#define` unparsed.
    fn definition(&mut self, node: Node<'_>) -> Option<()> {
        let (name, value) = (self.field(node, "name"), node.child_by_field_name("value")?);
        let code = self.code(value).split("//").next()?.trim_end();
        let range = value.start_byte()..value.start_byte() + code.len();
        if !self.is_used(name) {
            return None;
        }
        if let Some(narrow) = self
            .narrow_name(code)
            .filter(|_| !code.contains(['<', '(']))
        {
            self.replace_range(Operator::Narrowing, range, narrow);
            self.wide_names
                .extend(Some(name).filter(|name| *name != "int"));
        } else if name.to_lowercase().contains("inf") {
            let value = value_of(code.trim_matches(['(', ')'])).unwrap_or(f64::INFINITY);
            self.replace_range(Operator::SmallInfinity, range, smaller_infinity(value));
        }
        Some(())
    }

    fn narrow_c(&mut self, node: Node<'_>, parent: Node<'_>) -> Option<()> {
        let code = self.code(node);
        if node.kind() == "number_literal" {
            let narrow = code.strip_suffix("LL").or(code.strip_suffix("ll"))?;
            if parent.kind() == "binary_expression" && narrow.len() < 10 {
                self.replace(Operator::Narrowing, node, narrow);
            }
            return Some(());
        }
        let is_its_type = parent.child_by_field_name("type") == Some(node);
        let is_simple = ["sized_type_specifier", "primitive_type", "type_identifier"];
        if !is_its_type || !is_simple.contains(&node.kind()) || parent.kind() == node.kind() {
            return None;
        }
        let narrow = self.narrow_name(code)?;
        let alias = match parent.kind() {
            "type_definition" => Some(self.field(parent, "declarator")),
            "type_descriptor" => (parent.parent())
                .filter(|above| above.kind() == "alias_declaration")
                .map(|above| self.field(above, "name")),
            _ => None,
        };
        self.wide_names.extend(alias);
        if alias.is_none_or(|alias| self.is_used(alias)) {
            self.replace(Operator::Narrowing, node, narrow);
        }
        Some(())
    }

    /// Java refuses to narrow without a cast, so the cast is the mistake.
    fn narrow_java(&mut self, node: Node<'_>, parent: Node<'_>) -> Option<()> {
        let code = self.code(node);
        match node.kind() {
            "decimal_integer_literal" if parent.kind() == "binary_expression" => {
                let narrow = code.strip_suffix(['L', 'l']).filter(|it| it.len() < 10)?;
                self.replace(Operator::Narrowing, node, narrow);
            }
            "cast_expression" if self.field(node, "type") == "long" => {
                self.replace(
                    Operator::Narrowing,
                    node.child_by_field_name("type")?,
                    "int",
                );
            }
            "local_variable_declaration" if self.field(node, "type") == "long" => {
                let [kind, declarator] = parts(node)[..] else {
                    return None;
                };
                let value = declarator.child_by_field_name("value")?;
                let cast = if self.code(value).parse::<i32>().is_ok() {
                    ""
                } else {
                    "(int) "
                };
                let name = self.field(declarator, "name");
                let narrow = format!("int {name} = {cast}{}", self.operand(value));
                let range = kind.start_byte()..value.end_byte();
                self.replace_range(Operator::Narrowing, range, narrow);
            }
            _ => {}
        }
        Some(())
    }

    /// Rust mixes no two integer types, so a value passes through the narrow one and back.
    fn narrow_rust(&mut self, node: Node<'_>) -> Option<()> {
        let (kind, value) = match node.kind() {
            "let_declaration" | "type_cast_expression" => {
                (self.field(node, "type"), node.child_by_field_name("value")?)
            }
            "function_item" => {
                let last = *parts(node.child_by_field_name("body")?).last()?;
                let kind = self.field(node, "return_type");
                match kind
                    .strip_prefix("Option<")
                    .zip(last.child_by_field_name("arguments"))
                {
                    Some((inner, arguments)) if self.field(last, "function") == "Some" => {
                        (inner.strip_suffix('>')?, *parts(arguments).first()?)
                    }
                    _ => (kind, last),
                }
            }
            _ => return None,
        };
        let narrow = match kind {
            "i64" => "i32",
            "u64" => "u32",
            "i128" => "i64",
            "u128" => "u64",
            _ => return None,
        };
        if node.kind() == "type_cast_expression" {
            let kind_node = node.child_by_field_name("type")?;
            self.replace(
                Operator::Narrowing,
                kind_node,
                format!("{narrow} as {kind}"),
            );
        } else if value.kind().ends_with("_expression") && !self.code(value).contains("parse") {
            let through = format!("{} as {narrow} as {kind}", self.operand(value));
            self.replace(Operator::Narrowing, value, through);
        } else if value.kind() == "identifier" {
            let through = format!("{} as {narrow} as {kind}", self.code(value));
            self.replace(Operator::Narrowing, value, through);
        }
        Some(())
    }
}
