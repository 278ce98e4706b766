//! A source as its tokens alone, to tell whether two sources are one program.

use std::collections::HashMap;

use tree_sitter::Node;

use super::grammar::Grammar;
use super::walk::Parsed;

/// A source without its comments and spacing.
pub(crate) struct Tokens<'a> {
    tokens: Vec<&'a str>,
    /// What the source itself declares, each with its place in the order of declaration.
    names: HashMap<&'a str, usize>,
}

impl<'a> Tokens<'a> {
    pub fn of(grammar: Option<Grammar>, text: &'a str) -> Self {
        let mut own = Self {
            tokens: Vec::new(),
            names: HashMap::new(),
        };
        match grammar.and_then(|grammar| grammar.parse(text.as_bytes())) {
            Some(tree) => own.read(&Parsed { tree, text }, grammar == Some(Grammar::Python)),
            None => own.split(text),
        }
        own
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn hash(&self) -> blake3::Hash {
        self.hash_with(&HashMap::new())
    }

    /// The same for a source whose own variables, functions and types have other names. Those of
    /// libraries count, so that `min` is not `max`.
    pub fn hash_without_names(&self) -> blake3::Hash {
        self.hash_with(&self.names)
    }

    fn hash_with(&self, names: &HashMap<&str, usize>) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        for token in &self.tokens {
            // UTF-8 has neither of the bytes that end a token here.
            match names.get(token) {
                Some(place) => hasher.update(&place.to_le_bytes()).update(&[0xfe]),
                None => hasher.update(token.as_bytes()).update(&[0xff]),
            };
        }
        hasher.finalize()
    }

    fn read(&mut self, parsed: &Parsed<'a>, is_python: bool) {
        let (text, mut done) = (parsed.text, 0);
        let mut block_ends = Vec::new();
        parsed.walk(|node, ancestors| {
            let kind = node.kind();
            if node.start_byte() < done {
                return;
            }
            if kind.ends_with("comment") || is_python && is_docstring(node) {
                done = node.end_byte();
                return;
            }
            // In Python, the end of a block has no sign of its own.
            while block_ends.pop_if(|end| *end <= node.start_byte()).is_some() {
                self.tokens.push("}");
            }
            block_ends.extend((is_python && kind == "block").then(|| node.end_byte()));
            if node.child_count() > 0 && !kind.starts_with("string_c") {
                return;
            }
            done = node.end_byte();
            let code = text
                .get(node.start_byte()..done.min(text.len()))
                .unwrap_or_default();
            if kind == "preproc_arg" {
                self.split(code.split("//").next().unwrap_or_default());
            } else if !code.trim_matches('\n').is_empty() && kind != "line_continuation" {
                if kind.ends_with("identifier") && is_declared(node, ancestors) {
                    let next = self.names.len();
                    self.names.entry(code).or_insert(next);
                }
                self.tokens.push(code);
            }
        });
    }

    /// Without a grammar, there are words and signs, and only a whole line is a comment.
    fn split(&mut self, text: &'a str) {
        let is_sign = |sign: char| !sign.is_alphanumeric() && sign != '_';
        let lines = text.lines().map(str::trim);
        for line in lines.filter(|line| !["#", "//", "--"].iter().any(|it| line.starts_with(it))) {
            let mut start = 0;
            for (at, sign) in line.match_indices(is_sign).chain([(line.len(), "")]) {
                let both = [&line[start..at], sign.trim()];
                self.tokens
                    .extend(both.into_iter().filter(|token| !token.is_empty()));
                start = at + sign.len();
            }
        }
    }
}

fn is_docstring(node: Node<'_>) -> bool {
    node.kind() == "expression_statement"
        && node.child_count() == 1
        && node.child(0).is_some_and(|only| only.kind() == "string")
}

/// Whether this identifier introduces its name, in any of the grammars.
fn is_declared(node: Node<'_>, ancestors: &[Node<'_>]) -> bool {
    let Some((parent, above)) = ancestors.split_last() else {
        return false;
    };
    let is = |parent: &Node<'_>, field: &str, child: Node<'_>| {
        parent.child_by_field_name(field) == Some(child)
    };
    let kind = parent.kind();
    let has = |words: &str| words.split(' ').any(|word| kind.contains(word));
    match kind {
        "parameters"
        | "lambda_parameters"
        | "closure_parameters"
        | "formal_parameters"
        | "inferred_parameters"
        | "reference_declarator"
        | "structured_binding_declarator"
        | "variable_declaration"
        | "parameter_declaration"
        | "var_spec"
        | "preproc_params" => node.kind() == "identifier",
        "declaration" | "field_declaration" => node.kind() != "type_identifier",
        "expression_list" => above.last().is_some_and(|it| is(it, "left", *parent)),
        _ if has("pattern") => !is(parent, "type", node),
        _ if has("assignment for_") && is(parent, "left", node) => true,
        _ if has("decla defin _item _spec _def parameter enumerator")
            && is(parent, "name", node) =>
        {
            true
        }
        "typed_parameter" | "parameter" if parent.named_child(0) == Some(node) => true,
        _ if is(parent, "declarator", node) => true,
        "enhanced_for_statement" => is(parent, "name", node),
        _ => is(parent, "pattern", node) || is(parent, "alias", node),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_same(ending: &str, left: &str, right: &str) -> bool {
        let hash = |text| Tokens::of(Grammar::of_ending(ending), text).hash_without_names();
        hash(left) == hash(right)
    }

    #[test]
    fn comments_spacing_and_own_names_make_no_difference() {
        for (ending, left, right) in [
            (
                "py",
                "def add(a, b: int):\n  'Adds.'\n  return a + b\nx, y = 1, 2\nfor i in [x]:\n  print(f'{add(i, y)}')\n",
                "# Mine\ndef f(p,q:int):\n\treturn p+q  # sum\n\nm,n=1,2\nfor k in [m]:\n\tprint(f'{f(k,n)}')",
            ),
            (
                "cpp",
                "#define N 5\nstruct P { int x; };\nint f(int &a, int *b) { int c, k, d[N]; for (auto e : d) c = e + k; return c; }",
                "/* Mine */\n#define M 5\nstruct Q{int y;};\nint g(int&u,int*v){int w,j,z[M];\nfor(auto t:z)w=t+j; // so\nreturn w;}",
            ),
            (
                "java",
                "class A { int f(int a) { var b = new int[a]; for (int c : b) a += c; return a; } }",
                "/** B */ class B { int g(int x) { var y = new int[x]; for (int z : y) x += z; return x; } }",
            ),
            (
                "rs",
                "fn f(a: i32) { let (b, mut c) = (a, 1); let d = c; for e in 0..d { c += b * e; } }",
                "/// Mine\nfn g(p: i32) { let (q, mut r) = (p, 1); let s = r; for t in 0..s { r += q * t; } }",
            ),
            (
                "go",
                "package main\nfunc f(a, b int) { var c, d int; e := a + b + c + d }",
                "package main\n\n// Mine\nfunc g(p, q int) { var r, s int; t := p+q+r+s }",
            ),
            (
                "js",
                "function f(a) { const [b, c] = a; let d = b + c; }",
                "function g(p) { const [q, r] = p; /* so */ let s = q + r; }",
            ),
            (
                "kt",
                "fun f(a: Int) { val b = a }",
                "// Mine\nfun g(p: Int) { val q = p }",
            ),
            ("sh", "echo $((a + b))\n", "# Mine\n  echo $((a+b))"),
        ] {
            assert!(are_same(ending, left, right), "{left}");
        }
    }

    #[test]
    fn anything_else_does() {
        for (ending, left, right) in [
            ("py", "print(min(1, 2))", "print(max(1, 2))"),
            (
                "py",
                "a, b = 1, 2\nprint(a - b)",
                "a, b = 1, 2\nprint(b - a)",
            ),
            ("py", "if 1:\n  f()\n  g()", "if 1:\n  f()\ng()"),
            ("py", "print('a b\\n')", "print('a  b\\n')"),
            ("cpp", "int a = std::min(1, 2);", "int a = std::max(1, 2);"),
            ("c", "#define N 5\n", "#define N 6\n"),
            (
                "java",
                "class A { int a = s.nextInt(); }",
                "class A { int a = s.nextByte(); }",
            ),
        ] {
            assert!(!are_same(ending, left, right), "{left}");
        }
    }
}
