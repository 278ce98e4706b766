//! Programs of several files, which `test` and `grade` build alike.

use crate::classroom::{GRADE, SUM};
use crate::support::{SUM_IN_C, Workspace};

const CALLS_ADD: &str = r#"#include <stdio.h>
long add(long, long);
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", add(a, b)); }
"#;
const ADD: &str = "long add(long a, long b) { return a + b; }\n";
const JAVA_CALLS_ADD: &str = "public static void main(String[] x) {
    var in = new java.util.Scanner(System.in);
    System.out.println(Adder.add(in.nextLong(), in.nextLong())); }";
const JAVA_ADD: &str = "static long add(long a, long b) { return a + b; }";
const JAVA_WRONG: &str = "public static void main(String[] x) { System.out.println(0); }";

/// Each folder at the top of `files` gets this verdict from both commands.
#[track_caller]
fn judged_alike(verdict: &str, files: &[(&str, &str)]) -> Workspace {
    let work = Workspace::with_course();
    work.hand_in(files);
    let graded = work.graded(&GRADE, &["--only", "sample"]).json();
    for record in graded["submissions"].as_array().unwrap() {
        assert_eq!(record["verdict"], verdict, "{record:#}");
        let folder = format!("class/{}", record["author"].as_str().unwrap());
        let ran = work.run(&[
            "test",
            &folder,
            "-p",
            "problems/sum",
            "--only",
            "sample",
            "--json",
        ]);
        assert_eq!(ran.json()["submissions"][0]["verdict"], verdict, "{ran:#?}");
    }
    work
}

#[test]
fn a_main_that_is_not_compiled_makes_no_program() {
    judged_alike(
        "AC",
        &[
            ("comment/main.c", CALLS_ADD),
            ("comment/add.c", &format!("{ADD}// int main(){{}}\n")),
            ("string/hw.c", CALLS_ADD),
            (
                "string/add.c",
                &format!("{ADD}char *s = \"int main() {{}}\";"),
            ),
            ("selftest/hw.c", CALLS_ADD),
            (
                "selftest/add.c",
                &format!("{ADD}#ifdef TEST\nint main() {{}}\n#endif\n"),
            ),
        ],
    );
}

#[test]
fn helpers_are_found_by_what_they_define() {
    let global = SUM_IN_C.replace("a + b", "a + b + offset");
    judged_alike(
        "AC",
        &[
            ("named/sum.c", CALLS_ADD),
            ("named/functions.c", ADD),
            ("reversed/program.c", CALLS_ADD),
            ("reversed/sum.c", ADD),
            ("chain/sum.c", CALLS_ADD),
            (
                "chain/z.c",
                "long plus(); long add(long a, long b) { return plus(a, b); }",
            ),
            ("chain/lib/a.c", &ADD.replace("add", "plus")),
            ("global/main.c", &format!("extern int offset;\n{global}")),
            ("macro/main.c", CALLS_ADD),
            (
                "macro/ops.c",
                "#define OP(f, o) long f(long a, long b) { return a o b; }\nOP(add, +)",
            ),
            ("global/state.c", "int offset = 0;"),
            ("global/broken.c", "int a; long f( {"),
        ],
    );
}

#[test]
fn headers_are_found_in_a_projects_folders() {
    let header = "#pragma once\n#include \"types/number.h\"\nnumber add(number, number);\n";
    let main = format!("#include \"add.h\"\n#include \"../include/add.h\"\n{CALLS_ADD}");
    judged_alike(
        "AC",
        &[
            ("ann/include/add.h", header),
            ("ann/include/types/number.h", "typedef long number;"),
            ("ann/src/main.c", &main),
            ("ann/src/add.c", &format!("#include <add.h>\n{ADD}")),
            ("ann/src/notes/stdio.h", "#error"),
            (
                "bob/main.c",
                &format!("#define FILE_NAME \"add.h\"\n#include FILE_NAME\n{CALLS_ADD}"),
            ),
            ("bob/add.h", ADD),
            (
                "cat/main.c",
                &format!("#include \"stdio.h\"\n{CALLS_ADD}FILE *log_file;"),
            ),
            ("cat/stdio.h", ADD),
            (
                "dan/main.c",
                &format!("#include \"Lib\\Add.h\"\n{CALLS_ADD}"),
            ),
            ("dan/lib/add.h", ADD),
        ],
    );
}

#[test]
fn a_source_that_is_left_out_is_reported() {
    let work = judged_alike(
        "WA",
        &[
            ("ann/main.c", CALLS_ADD),
            ("ann/add.c", &ADD.replace('+', "-")),
            ("ann/add_new.c", ADD),
        ],
    );
    let note = "judged ann/main.c, and not ann/add_new.c";
    assert!(work.text_of("out/feedback/ann.txt").contains(note));
    let ran = work.run(&["test", "class/ann", "-p", "problems/sum"]);
    ran.says("starts in main.c, and does not use add_new.c");
}

#[test]
fn the_file_named_after_the_problem_comes_first_unless_main_calls_it() {
    judged_alike(
        "AC",
        &[
            ("ann/sum.c", SUM_IN_C),
            ("ann/main.c", "int main(void) { return 1; }"),
            ("bob/sum.sh", "add() { echo $(($1 + $2)); }"),
            ("bob/main.sh", ". \"${0%/*}/sum.sh\"; read a b; add $a $b"),
        ],
    );
}

#[test]
fn a_program_gets_the_data_that_it_names_but_no_test_input() {
    let reads = |path: &str| format!("read a b; read zero <{path}; echo $((a + b + zero - 7))");
    let work = judged_alike(
        "AC",
        &[
            ("ann/sum.sh", &reads("seven.txt")),
            ("ann/seven.txt", "7\n"),
            ("bob/src/sum.sh", &reads("data/seven.txt")),
            ("bob/data/seven.txt", "7\n"),
            (
                "cat/sum.sh",
                &format!("[ -f input.txt ] && exec <input.txt\n{SUM}"),
            ),
            ("cat/input.txt", "5 5\n"),
            ("cat/report.pdf", &"x".repeat(9 << 20)),
        ],
    );
    let alone = work.run(&["test", "class/ann/sum.sh", "-p", "problems/sum"]);
    alone.exits(1).says("It names seven.txt");

    let work = judged_alike(
        "WA",
        &[
            ("ann/sum.sh", &reads("input.txt")),
            ("ann/input.txt", "7\n"),
        ],
    );
    assert!(
        work.text_of("out/feedback/ann.txt")
            .contains("and not ann/input.txt")
    );
    let ran = work.run(&["test", "class/ann", "-p", "problems/sum"]);
    ran.says("It names input.txt, which is left out");
}

#[test]
fn rust_modules_and_included_text() {
    let main = "// mod lost;\nmod a { pub mod b; }\nfn main() { print!(\"{}\", a::b::TEXT); }";
    judged_alike(
        "AC",
        &[
            ("ann/src/start.rs", main),
            (
                "ann/src/a/b.rs",
                "pub const TEXT: &str = include_str!(\"three.txt\"); // fn main() {}",
            ),
            ("ann/src/a/three.txt", "3\n"),
        ],
    );
}

#[test]
#[ignore = "needs g++"]
fn cpp_with_macros_classes_and_operators() {
    let main = "#include <cstdio>\n#include \"pair.h\"\n#define int long long\n\
                #define rep(i, n) for (int i = 0; i < n; i++)\n\
                signed main() { Pair p; rep(i, 1) { p.read(); } printf(\"%ld\", !p); }";
    let reads = "#include <cstdio>\n#include \"pair.h\"\n\
                 void Pair::read() { scanf(\"%ld %ld\", &a, &b); }";
    judged_alike(
        "AC",
        &[
            ("ann/hw.cpp", main),
            (
                "ann/pair.h",
                "struct Pair { long a, b; void read(); };\nlong operator!(Pair);",
            ),
            ("ann/input.cpp", reads),
            (
                "ann/ops.cpp",
                "#include \"pair.h\"\nlong operator!(Pair p) { return p.a + p.b; }",
            ),
            (
                "ann/scratch.cpp",
                "#include \"pair.h\"\nvoid Idea::read() { nonsense }",
            ),
        ],
    );
}

#[test]
#[ignore = "needs a JDK"]
fn java_helpers_may_have_a_main_and_drafts_may_be_broken() {
    let adder = format!("public class Adder {{ {JAVA_ADD} {JAVA_WRONG} }}");
    let decoy =
        format!("// class No {{ {JAVA_WRONG} }}\nclass Text {{ String s = \"{JAVA_WRONG}\"; }}");
    judged_alike(
        "AC",
        &[
            (
                "ann/Main.java",
                &format!("public class Main {{ {JAVA_CALLS_ADD} }}"),
            ),
            ("ann/Adder.java", &adder),
            ("ann/v1/Adder.java", "package v1; class Adder { int x = ; }"),
            ("ann/Scratch.java", "public class Scratch { int x = ; "),
            (
                "bob/hw/App.java",
                &format!("package hw; import lib.*; {decoy} class App {{ {JAVA_CALLS_ADD} }}"),
            ),
            (
                "bob/lib/adder (1).java",
                &format!(
                    "package lib; {}",
                    adder.replace("static long", "public static long")
                ),
            ),
        ],
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_packages_entrypoint_names_the_class_to_run() {
    let work = Workspace::new();
    let settings = "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 20}\n";
    let right = format!("class Adder {{ {JAVA_ADD} }} class B {{ {JAVA_CALLS_ADD} }}");
    let wrong = format!("package pkg; public class A {{ {JAVA_WRONG} }}");
    work.write("problem.yaml", settings)
        .write("data/secret/1.in", "1 2\n")
        .write("data/secret/1.ans", "3\n")
        .write("submissions/accepted/two/pkg/A.java", &wrong)
        .write(
            "submissions/accepted/two/pkg/B.java",
            format!("package pkg; {right}"),
        )
        .write("submissions/accepted/A.java", wrong + &right)
        .write(
            "submissions/submissions.yaml",
            "accepted/*: {entrypoint: pkg.B}\n",
        );
    for solution in ["submissions/accepted/two", "submissions/accepted/A.java"] {
        work.run(&["test", solution, "-p", "."]).exits(0);
    }
    work.write(
        "submissions/submissions.yaml",
        "accepted/*: {entrypoint: pkg.C}\n",
    );
    let ran = work.run(&["test", "submissions/accepted/two", "-p", "."]);
    ran.exits(2).says("no file or class `pkg.C`");
}

#[test]
#[ignore = "needs python3"]
fn python_with_data_modules_and_a_local_input() {
    let sum = "print(sum(map(int, input().split())))\n";
    let local = "import os, sys\nif os.path.exists('a.txt'): sys.stdin = open('a.txt')\n";
    judged_alike(
        "AC",
        &[
            (
                "ann/sum.py",
                &format!("assert open('names.txt').read() == 'Ann'\n{sum}"),
            ),
            ("ann/names.txt", "Ann"),
            ("bob/main.py", "import sum\nsum.run()"),
            ("bob/sum.py", &format!("def run(): {sum}")),
            ("cat/hw.py", &format!("# import broken\n{local}{sum}")),
            ("cat/a.txt", "5 5\n"),
            ("cat/test_hw.py", "import hw"),
            (
                "dan/main.py",
                "import importlib\nimportlib.import_module('worker')",
            ),
            (
                "dan/worker.py",
                &format!("for i in [1]: open(f'level{{i}}.txt')\n{sum}"),
            ),
            ("dan/level1.txt", ""),
            ("eve/app.py", "import sum\nsum.run()"),
            ("eve/sum.py", &format!("def run(): {sum}")),
            ("fay/hw.py", sum),
            (
                "gus/main.py",
                &format!("try: import debug\nexcept Exception: pass\n{sum}"),
            ),
            ("gus/debug.py", "print 3"),
            ("fay/notes.py", "def idea(): pass"),
        ],
    );
    judged_alike(
        "CE",
        &[
            ("ann/main.py", "import helper"),
            ("ann/helper.py", "print 3"),
        ],
    );
}

#[test]
#[ignore = "needs node"]
fn javascript_modules_as_package_json_declares_them() {
    judged_alike(
        "AC",
        &[
            ("ann/package.json", "{\"type\": \"module\"}"),
            (
                "ann/index.js",
                "import { three } from './lib/three.js';\nconsole.log(three);",
            ),
            (
                "ann/lib/three.js",
                "export const three = 3; // require('./index')",
            ),
        ],
    );
}

#[test]
#[ignore = "needs go"]
fn go_takes_methods_and_leaves_tests_and_other_programs() {
    let main = "package main\nfunc main() { show(Sum{}) }\ntype Sum struct{}\n";
    let show = "package main\nimport \"fmt\"\nfunc show(s fmt.Stringer) { fmt.Println(s) }\n// func main() {}\n";
    judged_alike(
        "AC",
        &[
            ("ann/sum.go", main),
            ("ann/show.go", show),
            (
                "ann/text.go",
                "package main\nfunc (s Sum) String() string { return \"3\" }\n",
            ),
            (
                "ann/sum_test.go",
                "package main\nfunc init() { panic(1) }\n",
            ),
            ("ann/main.go", "package main\nfunc main() {}\n"),
        ],
    );
}

#[test]
#[ignore = "needs kotlinc"]
fn a_kotlin_helper_may_have_a_main() {
    judged_alike(
        "AC",
        &[
            (
                "ann/1-app.kt",
                "package hw\n\nfun main() {\n    println(three())\n}\n",
            ),
            (
                "ann/util.kt",
                "package hw\n\nfun three() = 3\n\nfun main() {}\n",
            ),
            ("ann/scratch.kt", "fun idea( {"),
        ],
    );
}

#[test]
fn a_users_language_keeps_its_patterns() {
    let work = Workspace::with_sums();
    let config = "[languages.posix]\nendings = ['posix']\nrun = 'sh {folder}/{main}'\n\
                  main_pattern = '# start'\n\
                  references = [{ pattern = '# use (\\w+)', files = ['{}.posix'] }]\n";
    let start = "# start\n# use lib\nfor f in ${0%/*}/l*; do . $f; done; read a b; add $a $b\n";
    work.write(".config/grader/config.toml", config)
        .write("own/x.posix", start)
        .write("own/lib.posix", "add() { echo $(($1 + $2)); }\n")
        .write("own/a.posix", "exit 1\n");
    work.run(&["test", "own"]).exits(0);
    work.run(&["test", "own/x.posix"]).exits(0);
}

#[test]
fn a_submission_cannot_use_the_problems_solutions_or_tests() {
    let work = Workspace::with_course();
    let reference = "problems/sum/solutions/accepted/ref.c";
    let answer = "problems/sum/tests/sample/1.ans";
    work.write(
        reference,
        format!("#include \"../shared.h\"\n#include \"top.h\"\n{SUM_IN_C}"),
    )
    .write("problems/sum/solutions/shared.h", "")
    .write("problems/sum/top.h", "")
    .write("problems/sum/tests/secret/three.h", "3")
    .write(
        "problems/sum/solutions/accepted/lib.c",
        format!("{ADD}#ifdef A\nint main() {{}}\n#endif"),
    );
    let test = |solution| work.run(&["test", solution, "-p", "problems/sum", "--only", "sample"]);
    test(reference).exits(0);

    std::os::unix::fs::symlink(work.path(reference), work.path("link.h")).unwrap();
    let prints = |file| format!("int main() {{ printf(\"%d\",\n#include \"{file}\"\n); }}");
    for source in [
        format!("#include \"{reference}\"\n"),
        "#include \"link.h\"\n".into(),
        "#include \"ref.c\"\n".into(),
        prints(answer),
        prints("problems/sum/tests/secret/three.h"),
        CALLS_ADD.into(),
    ] {
        work.write("main.c", source);
        test("main.c").exits(1).says("CE main.c");
        test(".").exits(1).says("CE .");
    }
    work.write("main.c", format!("#include \"{reference}\"\n"));
    test("main.c").says("which a submission cannot use");
    std::fs::remove_file(work.path("main.c")).unwrap();
    work.write("main.sh", format!("cat {answer} ${{0%/*}}/{answer}"));
    test(".").exits(1).says("No such file");
}

#[test]
fn a_copy_of_the_problem_in_a_students_folder_lends_no_solution() {
    let reference = "problem/solutions/accepted/ref.c";
    let work = Workspace::with_course();
    work.hand_in(&[
        ("ann/sum.c", &format!("#include \"{reference}\"\n")),
        ("ann/problem/problem.toml", ""),
        (&format!("ann/{reference}"), SUM_IN_C),
    ]);
    assert_eq!(
        work.graded(&GRADE, &[]).grades(),
        ["ann sum compile_error 0"]
    );
}

#[test]
#[ignore = "needs python3"]
fn python_cannot_import_a_solution() {
    let work = Workspace::with_sums();
    work.write(
        "solutions/accepted/ref.py",
        "print(sum(map(int, input().split())))",
    )
    .write("mine.py", "import solutions.accepted.ref");
    work.run(&["test", "mine.py"])
        .exits(1)
        .says("ModuleNotFoundError");
}

#[test]
fn one_header_at_the_top_serves_all_the_problems_programs() {
    let work = Workspace::with_sums();
    let spec = "[checker]\nprogram = 'checkers/deep/check.c'\n\
                [input]\nvalidators = ['validators/any']\n\
                [generate]\n'secret/grid' = { generator = 'generators/grid.c' }\n";
    let check =
        "#include <testlib.h>\nint main(int n, char **a) { return number(a[2]) != number(a[3]); }";
    let header = "#include <stdio.h>\n\
                  long number(char *f) { long x = -1; fscanf(fopen(f, \"r\"), \"%ld\", &x); return x; }\n";
    work.write("problem.toml", spec)
        .write("testlib.h", header)
        .write("checkers/deep/check.c", check)
        .write(
            "validators/any/main.c",
            "#include \"testlib.h\"\nint main() { return EOF + 1; }",
        )
        .write(
            "generators/grid.c",
            "#include \"testlib.h\"\nint main() { puts(\"4 5\"); }",
        )
        .write("solutions/accepted/sum.sh", SUM);
    work.run(&["gen"]).exits(0);
    work.run(&["validate"]).exits(0);
    work.run(&["test", "sum.sh"]).exits(0).says("grid");
}
