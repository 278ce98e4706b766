//! What the machine withholds, or a sandbox level counts differently, is never a program's fault.

use std::process::Command;

use crate::sandbox::rig::{Executable, Judged, Rig, at_each_level, everywhere, output_of};
use crate::support::Workspace;

/// Runs `command` from a shell, after `preparation`. `shell` is the command that starts that shell.
fn after(rig: &Rig, shell: &[&str], preparation: &str, command: &Command) -> Command {
    // The build folder may be closed to the ordinary user.
    let mut copy = Command::new("cp");
    copy.arg(env!("CARGO_BIN_EXE_grader"))
        .arg(rig.path("grader"));
    assert!(copy.status().unwrap().success());
    let mut outer = rig.as_user(shell[0]);
    outer
        .args(&shell[1..])
        .args(["-c", &format!("{preparation} && exec ./grader \"$@\""), "-"])
        .args(command.get_args());
    outer
}

#[test]
fn an_output_file_is_not_charged_as_memory_and_has_the_output_limit() {
    let program = Executable::of(
        r#"int main(void) {
            static char blanks[MIB];
            long size = atol(line());
            signal(SIGXFSZ, SIG_IGN), hog(30 * MIB), memset(blanks, ' ', MIB);
            int file = creat("out.txt", 0644);
            while (size--) if (write(file, blanks, MIB) < 0) return 1;
            return write(file, "yes\n", 4) < 0;
        }"#,
    );
    at_each_level(|rig| {
        let settings =
            "[limits]\ntime = 20\nmemory = 64\noutput = 40\n[files]\noutput = \"out.txt\"\n";
        rig.write("problem/problem.toml", settings);
        let said = rig.inputs(&["38", "42"]).judge(&program, &[]).said();
        assert_eq!(said, ["yes", "OLE output"]);
    });
}

#[test]
fn a_recursion_that_the_shells_hard_limit_cuts_short_is_the_judges_error() {
    let program = Executable::of(
        r#"static long descend(long left) { volatile char frame[100]; frame[0] = 1; return left ? descend(left - 1) + frame[0] : 0; }
        int main(void) {
            char *way = line();
            if (is(way, "raise")) return say(setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 28, RLIM_INFINITY}) == 0);
            if (is(way, "null")) return *(volatile char *)NULL;
            return say(descend(1000000) > 0);
        }"#,
    );
    everywhere(|rig| {
        // Root may lift the limit, if it has the capability.
        if rig.user.is_none() && rustix::process::geteuid().is_root() || !rig.confines() {
            return;
        }
        rig.inputs(&["deep", "raise", "null"]);
        rig.install("solution", &program);
        let limited = |command: &Command| after(rig, &["sh"], "ulimit -s 8192", command);
        let judged = Judged::by(limited(&rig.test_command(&["solution"])));
        assert_eq!(judged.said(), ["JE judge", "yes", "RE crash"]);
        assert!(judged.report(0).contains("stack of only 8 MiB"));

        let mut doctor = Command::new("grader");
        doctor.args(["doctor", "--sandbox", rig.level]);
        output_of(limited(&doctor)).says("no stack a recursion gets only 8 MiB");
    });
}

#[test]
fn a_full_temporary_folder_is_the_judges_error() {
    let program = Executable::of(
        r#"int main(void) {
            char *way = line();
            if (is(way, "nothing")) return say(0);
            int file = is(way, "nameless") ? fileno(tmpfile()) : creat("notes", 0644);
            int has_room = fill(file, is(way, "little") ? 1 : 8 * MIB);
            close(file), unlink("notes");
            return is(way, "crash") ? !has_room : say(has_room);
        }"#,
    );
    let can_mount = |rig: &Rig| rig.level == "landlock" && Rig::strongest().level == "full";
    at_each_level(|rig| {
        if !can_mount(rig) {
            return;
        }
        rig.inputs(&["named", "crash", "nameless", "little", "nothing"]);
        rig.install("solution", &program);
        let shell = ["unshare", "--map-root-user", "--mount", "sh"];
        let mounting = "mount -t tmpfs -o size=4m small \"$TMPDIR\"";
        let judged = Judged::by(after(
            rig,
            &shell,
            mounting,
            &rig.test_command(&["solution"]),
        ));
        assert_eq!(
            judged.said(),
            ["JE judge", "JE judge", "JE judge", "yes", "no"]
        );
        assert!(judged.report(0).contains("the temporary folder has only"));
    });
}

#[test]
#[ignore = "needs python3"]
fn a_module_in_the_home_folder_comes_with_a_remedy_that_works() {
    let work = Workspace::with_sums();
    let packages = "home/.local/lib/python3.11/site-packages";
    work.write(&format!("{packages}/adding/__init__.py"), "total = sum\n")
        .write(
            "a.py",
            "import adding\nprint(adding.total(map(int, input().split())))\n",
        );
    let test = || {
        let mut command = work.command(&["test", "a.py"]);
        crate::support::Ran::of(command.env("PYTHONUSERBASE", work.path("home/.local")))
    };
    let setting = format!("libraries = [{:?}]", work.path(packages));
    test().exits(1).says(&setting).says("[languages.python]");
    work.write(
        ".config/grader/config.toml",
        format!("[languages.python]\n{setting}\n"),
    );
    test().exits(0);
}
