//! Parses YAML with every scalar as it was written: `1.50`, `007` and `no` are arguments too.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{NonFiniteFloatPolicy, Spanned};

enum Node {
    Null,
    Text(String),
    /// A number or a boolean, whose spelling is still in the source.
    Typed,
    List(Vec<Spanned<Node>>),
    Map(BTreeMap<String, Spanned<Node>>),
}

/// The value holds no numbers and no booleans.
pub(crate) fn parse(source: &str) -> Result<Value, serde_saphyr::Error> {
    let options = serde_saphyr::options! {
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        with_snippet: false,
    };
    let top = serde_saphyr::from_str_with_options::<Option<_>>(source, options)?;
    Ok(top.map_or(Value::Null, |top| value_of(top, source)))
}

fn value_of(node: Spanned<Node>, source: &str) -> Value {
    let inner = |node| value_of(node, source);
    match node.value {
        Node::Null => Value::Null,
        Node::Text(text) => text.into(),
        Node::List(items) => items.into_iter().map(inner).collect(),
        Node::Map(entries) => entries.into_iter().map(|it| (it.0, inner(it.1))).collect(),
        Node::Typed => {
            let span = node.defined.span();
            let bytes = span.byte_offset().zip(span.byte_len());
            let text = bytes.and_then(|(at, len)| source.get(at as usize..(at + len) as usize));
            text.unwrap_or_default().into()
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_typed {
    ($($method:ident: $kind:ty),*) => {
        $(fn $method<E>(self, _: $kind) -> Result<Node, E> {
            Ok(Node::Typed)
        })*
    };
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value, a list or a map")
    }

    visit_typed!(visit_bool: bool, visit_f64: f64, visit_i64: i64, visit_u64: u64);
    visit_typed!(visit_i128: i128, visit_u128: u128);

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Node, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Node, A::Error> {
        BTreeMap::deserialize(MapAccessDeserializer::new(entries)).map(Node::Map)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn scalars_keep_their_spelling_wherever_they_stand() {
        let long = "9".repeat(400);
        for word in [
            "1.50",
            "1e3",
            "007",
            "0x1F",
            "+5",
            "-0",
            "1_000",
            "no",
            "True",
            ".inf",
            ".NaN",
            "1e999",
            "100000000000000000000",
            "1:30",
            "2024-01-01",
            &long,
        ] {
            let source = format!(
                "é: &a {word} # é\nlist: &b [{word}, *a]\nmap: &c\n  {word}: *b\nmore: {{<<: *c}}\n"
            );
            let map = json!({word: [word, word]});
            let wanted = json!({"é": word, "list": [word, word], "map": map, "more": map});
            assert_eq!(parse(&source).unwrap(), wanted);
        }
        assert_eq!(parse("# nothing\n").unwrap(), Value::Null);
    }

    #[test]
    fn aliases_cannot_multiply_without_end() {
        let level = |n: u32| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
        let nested = "a0: &a0 x\n".to_owned() + &String::from_iter((1..12).map(level));
        let wide = format!("a: &a {}\nb: [{}]", "x".repeat(4 << 20), "*a,".repeat(90));
        assert!(parse(&nested).is_err());
        assert!(parse(&wide).is_err());
    }
}
