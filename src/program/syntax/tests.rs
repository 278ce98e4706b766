use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Grammar::{C, Cpp, Go, Java, JavaScript, Kotlin, Python, Rust};
use super::*;

const ALL: [Grammar; 8] = [C, Cpp, Go, Java, JavaScript, Kotlin, Python, Rust];

fn outline(grammar: Grammar, text: &str) -> Outline {
    outline_of(grammar, text.as_bytes())
}

#[test]
fn main_is_found_in_code_only() {
    let macros = "#define int long long\n#define rep(i, n) for (int i = 0; i < n; i++)\n";
    let with_macros =
        format!("{macros}void f() {{ rep(i, 3) rep(j, 3) g(); }}\nsigned main() {{}}");
    let starts = [
        (C, "main() { return 0; }"),
        (C, "int main(argc, argv) int argc; char **argv; {}"),
        (C, "int\nmain /* here */ (void)\n{\n}"),
        (C, "#ifndef TEST\nint main(void) {}\n#endif"),
        (C, "#ifdef LOCAL\n#else\nint main(void) {}\n#endif"),
        (C, "#if defined(ONLINE_JUDGE)\nint main(void) {}\n#endif"),
        (
            C,
            "#ifdef A\nint f() {\n#else\nlong f() {\n#endif\n}\nint main() {}",
        ),
        (Cpp, &with_macros),
        (Cpp, "auto main() -> int try {} catch (...) {}"),
        (
            Cpp,
            "int32_t main() { FAST_IO int t; forn(i, t) { solve() } ",
        ),
        (Go, "package main\nfunc main() {}"),
        (
            Java,
            "enum E { A; public static void main(String... a) {} }",
        ),
        (
            Java,
            "class A { static public void main(String a[]) { int x = ; } }",
        ),
        (Kotlin, "fun main() = println(\"a\")"),
        (
            Kotlin,
            "object O { @JvmStatic fun main(a: Array<String>) {} }",
        ),
        (Python, "if '__main__' == __name__:\n  f()"),
        (Rust, "fn main() {}"),
    ];
    let may_start = [
        (C, "#ifdef TEST\nint main(void) {}\n#endif"),
        (C, "#if 0\nint main(void) {}\n#endif"),
        (C, "#ifndef ONLINE_JUDGE\nint main(void) {}\n#endif"),
        (Python, "def f(): pass\nf()"),
        (JavaScript, "function f() {}\nf();"),
        (Cpp, "#define PROGRAM int main()\nPROGRAM {}"),
    ];
    let helpers = [
        (C, "int add();\n// int main(){}"),
        (C, "/* int main() {} */ char *s = \"int main() {\";"),
        (C, "int main(void);\nint again(void) { return main(); }"),
        (
            Cpp,
            "struct A { int main() {} }; namespace b { int main() {} } int A::main() {}",
        ),
        (Cpp, "auto s = R\"(\nint main() {}\n)\";"),
        (Go, "package main\n// func main() {}\nfunc (a A) main() {}"),
        (
            Java,
            "class A { /* static void main(String[] a) {} */ void main(int x) {} }",
        ),
        (
            Kotlin,
            "// fun main() {}\nval s = \"fun main() {}\"\nclass A {\n fun main() {}\n}",
        ),
        (
            Python,
            "'(doc)'\nimport a\nN = 1\ndef f(): g()\n# if __name__ == '__main__':\n",
        ),
        (
            JavaScript,
            "const a = require('a'); function f() {}\nmodule.exports = { f };",
        ),
        (Rust, "mod a { fn main() {} } // fn main() {}"),
    ];
    for (cases, start) in [
        (&starts[..], Start::Yes),
        (&may_start, Start::Perhaps),
        (&helpers, Start::No),
    ] {
        for (grammar, text) in cases {
            assert_eq!(outline(*grammar, text).start, start, "{text}");
        }
    }
}

#[test]
fn java_has_a_public_class_and_one_to_run() {
    for (text, public, main) in [
        ("public class A { MAIN }", Some("A"), "A"),
        ("package x . y; class B { MAIN }", None, "x.y.B"),
        (
            "// public class No {\nclass C { char c = '}'; } class D { MAIN }",
            None,
            "D",
        ),
        ("class E { MAIN } public class F { MAIN }", Some("F"), "F"),
        (
            "public class G { String s = \"MAIN\"; } class H { MAIN }",
            Some("G"),
            "H",
        ),
        (
            "public class I { void main() {} } class J { MAIN }",
            Some("I"),
            "J",
        ),
        (
            "public class K { static class L { MAIN } }",
            Some("K"),
            "K$L",
        ),
        (
            "class M { String s = \"\"\"\n\\\"\"\" MAIN\"\"\"; } class N { MAIN }",
            None,
            "N",
        ),
        ("void main() {}", None, "Main"),
    ] {
        let text = text.replace("MAIN", "public static void main(String[] a) {}");
        let found = outline(Java, &text);
        assert_eq!(found.public_class.as_deref(), public, "{text}");
        assert_eq!(found.qualified(&found.main_classes[0]), main, "{text}");
    }
}

#[test]
fn kotlin_has_its_package_and_class_even_where_the_grammar_fails() {
    for (text, main) in [
        ("package a.b\n\nfun main() {\n}\n", "a.b."),
        (
            "@file:JvmName(\"App\")\npackage a\nfun main() {\n}\n",
            "a.App",
        ),
        (
            "/* no package here */\nobject O { @JvmStatic fun main(a: Array<String>) {} }",
            "O",
        ),
    ] {
        let found = outline(Kotlin, text);
        assert_eq!(found.qualified(&found.main_classes[0]), main, "{text}");
    }
}

#[test]
fn references_are_found_in_code_only() {
    for (grammar, text, path) in [
        (
            C,
            "// #include \"no\"\n  # include \"a b.h\" // \"no\"",
            "a b.h",
        ),
        (C, "int a[] = {\n#include \"t.inc\"\n};", "t.inc"),
        (C, "/*\n#include <no>\n*/\n#include<lib/a.h>", "lib/a.h"),
        (Cpp, "struct A {\n#include \"fields.h\"\n};", "fields.h"),
        (
            Cpp,
            "int f() { rep(i, n) g(i,\n#include \"x.h\"\n) }",
            "x.h",
        ),
        (Go, "package main\nimport (\"fmt\"; \"./calc\")", "./calc/*"),
        (
            JavaScript,
            "// require('./no')\nconst a = require(`./a`);",
            "./a.js",
        ),
        (JavaScript, "export * from './b.mjs'", "./b.mjs"),
        (
            Python,
            "'import no'\nimport os, a.b as c # import no",
            "a/b.py",
        ),
        (Python, "from a import (\n b,\n c as no)", "a/c.py"),
        (Python, "def f():\n from ..d import e", "../d/__init__.py"),
        (Python, "from . import f\nprint 'old'", "f.py"),
        (Rust, "// mod no;\nmod a { pub mod b; }", "a/b.rs"),
        (Rust, "#[path = \"x/y.rs\"] mod z;", "x/y.rs"),
        (Rust, "fn f() { print!(\"{}\", include_str!(\"d\")); }", "d"),
    ] {
        let references = outline(grammar, text).references;
        let paths = Vec::from_iter(references.iter().map(|found| found.path.as_str()));
        assert!(paths.contains(&path), "{text}: {paths:?}");
        assert!(!paths.concat().contains("no"), "{text}: {paths:?}");
    }
}

#[test]
fn definitions_are_what_other_files_can_use() {
    for (grammar, text, names) in [
        (C, "add(a, b) { return a; }", "add"),
        (
            C,
            "int f(int); static int g() {} char *h(void) { int x; } int n;",
            "h,extern n",
        ),
        (
            Cpp,
            "A::A() {} int &n::A::f(int) const {} int A::c = 0;",
            "A,f,c",
        ),
        (
            Go,
            "package main\nvar a, b int\ntype T int\nfunc (t *T) M() { var c int }",
            "a,b,T,T",
        ),
        (Java, "class A { class B {} } record C() {}", "A,C"),
        (
            Kotlin,
            "fun <T> List<T>.f() {\n val x = 1\n}\nval y = 2\nclass Z(val w: Int)\n",
            "f,y,Z",
        ),
    ] {
        let found = outline(grammar, text).definitions;
        let found = Vec::from_iter(found.into_iter().map(|one| one.name));
        assert_eq!(found.join(","), names, "{text}");
    }
}

#[test]
fn only_a_redirection_that_always_happens_has_a_line() {
    for (grammar, text, line) in [
        (C, "int main() {\nCALL }", Some(2)),
        (Cpp, "int main() {\n#ifdef A\nCALL\n#endif\nCALL }", Some(5)),
        (C, "int main() { /* a */\n// b /*\nCALL }", Some(3)),
        (
            Python,
            "if __name__ == '__main__':\n sys.stdout = open('o', 'w')",
            Some(2),
        ),
        (
            Java,
            "class A { void f() { System.setIn(new FileInputStream(\"i\")); } }",
            Some(1),
        ),
        (
            C,
            "int main() {\n#ifndef ONLINE_JUDGE\nCALL\n#endif\n}",
            None,
        ),
        (C, "int main() { // CALL\n/*\nCALL\n*/ }", None),
        (
            C,
            "int main() { if (fopen(name, mode)) {\nCALL\nCALL\n} }",
            None,
        ),
        (C, "int main() { freopen(\"log\", \"w\", stderr); }", None),
        (Python, "sys.stdin = open(0)", None),
        (
            Python,
            "try:\n f()\n sys.stdin = open('i')\nexcept: pass",
            None,
        ),
    ] {
        let text = text.replace("CALL", r#"freopen("in.txt", "r", stdin);"#);
        assert_eq!(outline(grammar, &text).redirecting_line, line, "{text}");
    }
}

#[test]
fn hostile_text_ends_without_a_crash() {
    let staircase = String::from_iter((0..600).map(|depth| " ".repeat(depth) + "if a:\n"));
    let mut texts = vec![
        staircase + &" ".repeat(600) + "'a'\n",
        "class A\n@a".into(),
        "val a: Int\n@a(".into(),
    ];
    texts.extend(["(", "/* "].map(|piece| piece.repeat(8_000)));
    for (grammar, text) in ALL
        .into_iter()
        .flat_map(|it| texts.iter().map(move |text| (it, text)))
    {
        assert!(outline(grammar, text).start < Start::Yes);
    }
}

#[test]
fn of_a_huge_source_the_start_is_read() {
    let text = format!("#include \"a.h\"\n{}", " ".repeat(MOST_PARSED_BYTES));
    let found = outline(C, &text);
    assert!(found.is_partial);
    assert_eq!(found.references[0].path, "a.h");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_text_causes_a_panic(
        text in "(#|#if |#else|#include |main|fun |class |import |include!|é|@|[(){}\"'<>.;\\\\\n a]){0,30}",
        tail: Vec<u8>,
    ) {
        for grammar in ALL {
            let found = outline_of(grammar, &[text.as_bytes(), &tail[..tail.len().min(3)]].concat());
            prop_assert!(!found.is_partial);
        }
    }
}
