//! Sources that were not saved as UTF-8.

use crate::classroom::GRADE;
use crate::support::Workspace;

const NOTE: &str = "is not UTF-8";

/// `source` with its `é` saved as Windows-1252.
fn in_1252(source: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(source).0.into_owned()
}

fn expecting(answer: impl AsRef<[u8]>) -> Workspace {
    let work = Workspace::new();
    work.write("problems/sum/problem.toml", "[limits]\ntime = 20\n")
        .write("problems/sum/1.in", "\n")
        .write("problems/sum/1.ans", answer);
    work
}

fn test(work: &Workspace, name: &str, source: &str) -> crate::support::Ran {
    let path = format!("class/{name}");
    work.write(&path, in_1252(source));
    work.run(&["test", &path, "-p", "problems/sum"])
}

#[test]
fn the_bytes_of_a_c_string_stay_and_a_failure_names_the_encoding() {
    let source = "#include <stdio.h>\nint main(void) { puts(\"café\"); }";
    let ran = test(&expecting(in_1252("café\n")), "ann.c", source).exits(0);
    assert!(!ran.out.contains(NOTE), "{}", ran.out);

    let work = expecting("café\n");
    test(&work, "ann.c", source)
        .exits(1)
        .says("ann.c is not UTF-8");
    test(&work, "bob.c", "int café;")
        .exits(1)
        .says("bob.c is not UTF-8");
    work.run(&GRADE).exits(0);
    for author in ["ann", "bob"] {
        assert!(
            work.text_of(&format!("out/feedback/{author}.txt"))
                .contains(NOTE)
        );
    }
}

#[test]
fn a_rust_comment_may_be_in_any_encoding() {
    test(
        &expecting("3"),
        "a.rs",
        "// café\nfn main() { print!(\"3\") }",
    )
    .exits(0);
}

#[test]
#[ignore = "needs python3"]
fn python_is_read_as_utf8_unless_it_names_its_encoding() {
    let work = expecting("café\n");
    test(&work, "a.py", "# café\nprint('caf\\xe9')").exits(0);
    test(&work, "b.py", "# -*- coding: cp1252 -*-\nprint('café')").exits(0);
    test(&work, "c.py", "print('café')")
        .exits(1)
        .says("c.py is not UTF-8");
}

#[test]
#[ignore = "needs a JDK"]
fn a_java_comment_may_be_in_any_encoding() {
    let source =
        "// café\nclass A { public static void main(String[] a) { System.out.print(3); } }";
    test(&expecting("3"), "a.java", source).exits(0);
}
