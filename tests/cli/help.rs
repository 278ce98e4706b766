//! Help, completions and the manual page.

use crate::support::Workspace;

fn commands(work: &Workspace) -> Vec<String> {
    let help = work.run(&["--help"]).exits(0).out;
    let list = help.split("\nOptions:").next().unwrap();
    let lines = list.lines();
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names = names.filter(|name| !["", "help"].contains(name));
    names.map(str::to_owned).collect()
}

#[test]
fn every_command_has_an_example_in_its_help_and_in_the_manual() {
    let work = Workspace::new();
    let manual = work.run(&["man"]).exits(0).out;
    let commands = commands(&work);
    assert!(commands.len() >= 12, "{commands:?}");
    for command in commands {
        let help = work.run(&[&command, "--help"]).exits(0).out;
        let examples = help.split("\nExample").nth(1).expect(&command);
        assert!(examples.contains(&format!("grader {command}")), "{help}");
        let heading = format!(".SH \"GRADER {}\"", command.to_uppercase());
        assert!(manual.contains(&heading), "{command}");
    }
}

#[test]
fn help_lists_no_option_without_effect_and_breaks_no_job() {
    let work = Workspace::new();
    let help = |command: &str| work.run(&[command, "--help"]).exits(0).out;
    assert!(!help("run").contains("--jobs"));
    assert!(!help("new").contains("--zip-encoding"));
    let batch = help("batch");
    let jobs = Vec::from_iter(batch.lines().filter(|line| line.starts_with("  {")));
    assert_eq!(jobs.len(), 2, "{batch}");
    for job in jobs {
        serde_json::from_str::<serde_json::Value>(job).expect(job);
    }
}

#[test]
fn bash_completes_commands_and_options() {
    let work = Workspace::new();
    work.write(
        "grader.bash",
        work.run(&["completions", "bash"]).exits(0).out,
    );
    let complete = |words: &str| {
        let script = format!(
            ". ./grader.bash; COMP_WORDS=(grader {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _grader grader \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo -n \"${{COMPREPLY[@]}}\""
        );
        let mut bash = std::process::Command::new("bash");
        let output = bash.args(["-c", &script]).current_dir(work.path(""));
        String::from_utf8(output.output().unwrap().stdout).unwrap()
    };
    assert_eq!(complete("str"), "stress");
    assert_eq!(complete("test --time"), "--time-limit");
}

#[test]
fn the_commands_are_listed_by_who_uses_them() {
    insta::assert_snapshot!(Workspace::new().run(&["--help"]).exits(0).out);
}
