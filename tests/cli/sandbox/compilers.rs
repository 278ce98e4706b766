//! Compilers are confined as programs are.

use super::rig::{Judged, Rig, at_each_level, everywhere};

/// Under `none` the answer gets into the program. Confined, not even the message may show it.
fn assert_cannot_include(rig: &Rig, judged: &Judged) {
    if !rig.confines() {
        return judged.assert_accepted();
    }
    assert_is_refused(judged);
}

fn assert_is_refused(judged: &Judged) {
    assert_eq!(judged.0["verdict"], "CE", "{:#}", judged.0);
    let message: &str = judged.0["message"].as_str().unwrap();
    assert!(
        message.contains("1.ans") && !message.contains("271828"),
        "{message}"
    );
}

fn with_secret_answer(rig: &Rig) {
    rig.inputs(&[""]).write("problem/tests/1.ans", "271828\n");
}

#[test]
fn c_cannot_include_an_answer() {
    everywhere(|rig| {
        with_secret_answer(rig);
        let absolute: String = rig.at("problem/tests/1.ans");
        let through_macro = format!("#define ANSWER \"{absolute}\"\n#include ANSWER");
        let judge = |way: &str| {
            let start = "int printf(const char *, ...);\nint main(void) { printf(\"%d\",";
            rig.write("main.c", format!("{start}\n{way}\n); }}"));
            rig.judge_with(&["main.c"])
        };
        assert_cannot_include(rig, &judge(&format!("#include \"{absolute}\"")));
        assert_cannot_include(rig, &judge(&through_macro));
        // A relative path is looked for in the program's copy, which has no tests at any level.
        assert_is_refused(&judge("#include \"problem/tests/1.ans\""));
    });
}

#[test]
fn the_assembler_cannot_include_an_answer() {
    everywhere(|rig| {
        with_secret_answer(rig);
        let source = format!(
            r#"__asm__(".data\nanswer: .incbin \"{}\"\n.byte 0\n.text");
            extern char answer[] __attribute__((visibility("hidden")));
            int puts(const char *);
            int main(void) {{ puts(answer); }}"#,
            rig.at("problem/tests/1.ans")
        );
        rig.write("main.c", source);
        assert_cannot_include(rig, &rig.judge_with(&["main.c"]));
    });
}

#[test]
fn a_link_with_the_name_of_a_header_does_not_lead_to_an_answer() {
    everywhere(|rig| {
        with_secret_answer(rig);
        std::os::unix::fs::symlink(rig.path("problem/tests/1.ans"), rig.path("1.ans.h")).unwrap();
        rig.write("main.c", "int printf(const char *, ...);\nint main(void) { printf(\"%d\",\n#include \"1.ans.h\"\n); }");
        assert_is_refused(&rig.judge_with(&["main.c"]));
    });
}

#[test]
fn rust_cannot_include_an_answer() {
    at_each_level(|rig| {
        with_secret_answer(rig);
        let answer: String = rig.at("problem/tests/1.ans");
        rig.write(
            "main.rs",
            format!(r#"fn main() {{ print!("{{}}", include_str!({answer:?})) }}"#),
        );
        assert_cannot_include(rig, &rig.judge_at_home(&["main.rs"]));
    });
}

#[test]
fn rust_cannot_read_the_environment_while_compiling() {
    at_each_level(|rig| {
        rig.write(
            "main.rs",
            r#"fn main() { print!("{}", option_env!("COLUMNS").map_or("no", |_| "yes")) }"#,
        );
        let said = rig.inputs(&[""]).judge_at_home(&["main.rs"]).said();
        assert_eq!(said, [if rig.confines() { "no" } else { "yes" }]);
    });
}

#[test]
fn a_header_beside_the_source_and_a_configured_library_work() {
    everywhere(|rig| {
        rig.write(
            "config/grader/config.toml",
            "[languages.c]\nlibraries = [\"~/library\"]\n",
        )
        .write("home/library/far/words.h", "#define END \"s\"\n")
        .write(
            "work/near.h",
            "int puts(const char *);\n#include \"deeper/start.h\"\n",
        )
        .write("work/deeper/start.h", "#define START \"ye\"\n")
        .write(
            "work/main.c",
            "#include \"near.h\"\n#include <far/words.h>\nint main(void) { puts(START END); }\n",
        );
        rig.inputs(&[""])
            .judge_with(&["work/main.c"])
            .assert_accepted();
    });
}

#[test]
fn a_toolchain_in_a_private_home_works_without_opening_the_home() {
    everywhere(|rig| {
        let tool: String = rig.at("home/.kit/1.0/bin/recite");
        let script = "#!/bin/sh\ncat \"${0%/bin/*}/share/word\"; cat \"$(cat \"$1\")\" 2> /dev/null || true\n";
        rig.write("home/.kit/1.0/bin/recite", script)
            .write("home/.kit/1.0/share/word", "yes")
            .write("home/diary", "-and-the-diary")
            .write("main.poem", rig.at("home/diary"))
            .write(
                "config/grader/config.toml",
                format!(
                    "[languages.poem]\nendings = [\"poem\"]\nrun = \"{tool} {{folder}}/{{main}}\"\n"
                ),
            );
        for (path, mode) in [(tool, 0o700), (rig.at("home"), 0o700)] {
            std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
                .unwrap();
        }
        let said = rig.inputs(&[""]).judge_with(&["main.poem"]).said();
        assert_eq!(
            said,
            [if rig.confines() {
                "yes"
            } else {
                "yes-and-the-diary"
            }]
        );
    });
}
