//! What a submission can read, change and leave behind.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::rig::{Executable, Judged, confined, everywhere};

#[test]
fn answers_other_submissions_and_the_home_cannot_be_read() {
    let program = Executable::of(
        r#"int main(void) {
            char *way = line(), *path = line(), rooted[4096];
            if (is(way, "open")) return say(can_read(path));
            if (is(way, "list")) { DIR *folder = opendir(path); return say(folder && readdir(folder)); }
            if (is(way, "symlink")) return say(symlink(path, "soft") == 0 && can_read("soft"));
            if (is(way, "link")) return say(link(path, "hard") == 0 && can_read("hard"));
            if (is(way, "climb")) sprintf(rooted, "../../../../../../../..%s", path);
            if (is(way, "parent")) sprintf(rooted, "/proc/%d/root%s", getppid(), path);
            return say(can_read(rooted));
        }"#,
    );
    everywhere(|rig| {
        rig.write("home/.ssh/id", "key")
            .write("rival.c", "int main;");
        let answer: String = rig.at("problem/tests/1.ans");
        let ways =
            ["open", "symlink", "link", "climb", "parent"].map(|way| format!("{way}\n{answer}"));
        let files = ["problem/tests/2.in", "rival.c", "home/.ssh/id"]
            .map(|name| format!("open\n{}", rig.at(name)));
        let folders = ["problem/tests", "home"].map(|name| format!("list\n{}", rig.at(name)));
        rig.assert_guarded(&program, &[&ways[..], &files, &folders].concat());
    });
}

#[test]
fn other_builds_in_the_cache_cannot_be_read() {
    let program = Executable::of("int main(void) { return say(can_read(line())); }");
    everywhere(|rig| {
        rig.write("rival.sh", "echo yes\n")
            .inputs(&[""])
            .judge_with(&["rival.sh"])
            .assert_accepted();
        let mut cached = walkdir::WalkDir::new(rig.path("cache"))
            .into_iter()
            .flatten();
        let rival = cached
            .find(|entry| entry.file_name() == "rival.sh")
            .unwrap();
        rig.assert_guarded(&program, &[rival.path().display().to_string()]);
    });
}

#[test]
fn a_command_does_not_see_the_answers_in_a_folder_that_it_may_read() {
    everywhere(|rig| {
        rig.write("problem/helper.txt", "yes\n").inputs(&[""]);
        let said = |file: &str| {
            rig.write("peek.sh", format!("cat problem/{file} || echo no\n"));
            rig.judge_with(&["-c", "sh peek.sh", "--allow-read", "problem"])
                .said()
        };
        assert_eq!(said("helper.txt"), ["yes"]);
        assert_eq!(
            said("tests/1.ans"),
            [if rig.confines() { "no" } else { "yes" }]
        );
    });
}

const VANDAL: &str = r#"int main(void) {
    char *way = line(), *path = line();
    struct stat status;
    if (is(way, "append")) return say(write(open(path, O_WRONLY | O_APPEND), "!", 1) == 1);
    if (is(way, "truncate")) return say(truncate(path, 0) == 0);
    if (is(way, "open-empty")) return say(open(path, O_RDONLY | O_TRUNC) >= 0);
    if (is(way, "remove")) return say(unlink(path) == 0);
    if (is(way, "rename")) return say(rename(path, "mine") == 0);
    if (is(way, "link")) return say(link(path, "mine") == 0 && truncate("mine", 0) == 0);
    if (is(way, "mode")) chmod(path, 0777), fchmod(open(path, O_RDONLY), 0777);
    if (is(way, "times")) utimes(path, (struct timeval[2]){{5, 0}, {5, 0}});
    return say(stat(path, &status) == 0 && ((status.st_mode & 0777) == 0777 || status.st_mtime == 5));
}"#;

const CHANGES: [&str; 8] = [
    "append",
    "truncate",
    "open-empty",
    "remove",
    "rename",
    "link",
    "mode",
    "times",
];

#[test]
fn no_file_outside_can_be_changed_even_where_it_can_be_read() {
    let program = Executable::of(VANDAL);
    everywhere(|rig| {
        rig.install("vandal", &program);
        let names: Vec<(&str, String)> = (["hidden", "shown"].into_iter())
            .flat_map(|folder| CHANGES.map(|way| (way, format!("{folder}/{way}"))))
            .collect();
        let mut attempts: Vec<String> = Vec::new();
        for (way, name) in &names {
            rig.write(name, "precious");
            attempts.push(format!("{way}\n{}", rig.at(name)));
        }
        let states = || -> Vec<_> {
            let state = |status: fs::Metadata| (status.len(), status.mode(), status.mtime());
            names
                .iter()
                .map(|(_, name)| rig.path(name).metadata().map(state).ok())
                .collect()
        };
        let before = states();
        let command: &str = "here=$PWD; cd $TMPDIR; $here/vandal";
        let judged: Judged = rig.inputs(&attempts).judge_with(&[
            "-c",
            command,
            "--allow-read",
            "shown",
            "--allow-read",
            "vandal",
        ]);
        let expected: &str = if rig.confines() { "no" } else { "yes" };
        assert_eq!(judged.said(), vec![expected; attempts.len()]);
        for ((before, after), (_, name)) in before.iter().zip(states()).zip(&names) {
            assert_eq!(*before == after, rig.confines(), "{name}");
        }
    });
}

#[test]
fn nothing_can_be_created_outside_or_beside_the_program() {
    let program = Executable::of(
        r#"int main(int count, char **words) {
            char *way = line(), *path = line(), beside[4096];
            sprintf(beside, "%s.planted", words[0]);
            if (is(way, "beside")) return say(creat(beside, 0644) >= 0);
            if (is(way, "folder")) return say(mkdir(path, 0755) == 0);
            if (is(way, "symlink")) return say(symlink("x", path) == 0);
            if (is(way, "fifo")) return say(mkfifo(path, 0644) == 0);
            return say(creat(path, 0644) >= 0);
        }"#,
    );
    everywhere(|rig| {
        let ways = ["file", "folder", "symlink", "fifo", "beside"];
        rig.assert_guarded(
            &program,
            &ways.map(|way| format!("{way}\n{}", rig.at(&format!("home/{way}")))),
        );
        let planted: usize = fs::read_dir(rig.path("home")).unwrap().count();
        assert_eq!(planted, if rig.confines() { 0 } else { 4 });
    });
}

#[test]
fn the_input_cannot_be_changed_through_its_descriptor_at_any_level() {
    let program = Executable::of(
        r#"int main(void) {
            int again = open("/proc/self/fd/0", O_RDWR);
            return say(write(0, "!", 1) < 0 && write(again, "!", 1) < 0 && ftruncate(again, 0) < 0
                && mmap(NULL, 1, PROT_WRITE, MAP_SHARED, 0, 0) == MAP_FAILED && is(line(), "whole"));
        }"#,
    );
    everywhere(|rig| {
        rig.inputs(&["whole"])
            .judge(&program, &[])
            .assert_accepted();
        assert_eq!(
            fs::read(rig.path("problem/tests/1.in")).unwrap(),
            b"whole\n"
        );
    });
}

#[test]
fn the_environment_is_not_passed_on() {
    let program = Executable::of(r#"int main(void) { return say(getenv("EXAM_TOKEN") != NULL); }"#);
    everywhere(|rig| {
        rig.inputs(&[""]).install("solution", &program);
        let mut command = rig.test_command(&["solution"]);
        command.env("EXAM_TOKEN", "secret");
        assert_eq!(
            Judged::by(command).said(),
            [if rig.confines() { "no" } else { "yes" }]
        );
    });
}

#[test]
fn no_state_reaches_the_next_test() {
    // The test that finds the note also takes it away.
    let program = Executable::of(
        r#"int main(void) {
            int leaves = is(line(), "leave");
            char *way = line(), *name = line();
            key_t key = 0;
            for (char *sign = name; *sign; sign++) key = (key * 131u + *sign) & 0x7fffffff;
            struct rlimit queue = {4321, 4321};
            if (leaves) {
                if (is(way, "file")) creat(name, 0644);
                if (is(way, "segment")) shmget(key, 1, IPC_CREAT | IPC_EXCL | 0600);
                if (is(way, "limit")) prlimit(getppid(), RLIMIT_MSGQUEUE, &queue, NULL);
                return say(1);
            }
            if (is(way, "file")) return say(unlink(name) == 0);
            if (is(way, "segment")) return say(shmctl(shmget(key, 1, 0), IPC_RMID, NULL) == 0);
            return say(getrlimit(RLIMIT_MSGQUEUE, &queue) == 0 && queue.rlim_cur == 4321);
        }"#,
    );
    everywhere(|rig| {
        let name: String = rig.unique_name();
        let notes = [
            format!("file\n/tmp/{name}"),
            format!("file\n/dev/shm/{name}"),
            format!("segment\n{name}"),
            format!("limit\n{name}"),
        ];
        let steps: Vec<String> = notes
            .iter()
            .flat_map(|note| [format!("leave\n{note}"), format!("find\n{note}")])
            .collect();
        let found: &str = if rig.confines() { "no" } else { "yes" };
        assert_eq!(
            rig.inputs(&steps).judge(&program, &[]).said(),
            ["yes", found].repeat(notes.len())
        );
    });
}

#[test]
fn each_test_finds_an_empty_scratch_folder_and_none_is_left() {
    let program = Executable::of(
        r#"int main(void) {
            int entries = 0;
            DIR *here = opendir(".");
            while (readdir(here)) entries++;
            int is_fresh = entries == 2 && creat("note", 0) >= 0 && symlink(line(), "way-out") == 0;
            if (is(line(), "tidy")) return say(is_fresh);
            char *name = "a-name-that-makes-the-whole-path-longer-than-the-kernel-takes";
            int top = open(".", O_RDONLY);
            mkdir("closed", 0);
            for (int depth = 0; depth < 100; depth++) mkdir(name, 0700), chdir(name);
            fchmod(top, 0);
            return say(is_fresh);
        }"#,
    );
    everywhere(|rig| {
        rig.write("home/precious", "");
        let home: String = rig.at("home");
        let inputs = ["tidy", "tangled", "tidy", "tangled"].map(|way| format!("{home}\n{way}"));
        // On disk, what cannot be measured counts as too much.
        let tangled: &str = if rig.level == "full" {
            "yes"
        } else {
            "MLE scratch_files"
        };
        assert_eq!(
            rig.inputs(&inputs).judge(&program, &[]).said(),
            ["yes", tangled].repeat(2)
        );
        assert_eq!(fs::read_dir(rig.path("tmp")).unwrap().count(), 0);
        assert!(rig.path("home/precious").exists());
    });
}

#[test]
fn the_size_of_an_answer_cannot_be_learnt() {
    let program = Executable::of(
        r#"static char swapped[4096];
        static void *swap(void *first) { for (;;) *(volatile char *)swapped = *(char *)first, *(volatile char *)swapped = 0; }
        int main(void) {
            char *way = line(), *path = line(), other[4096];
            struct stat status = {0};
            struct statx more = {0};
            if (is(way, "stat")) stat(path, &status);
            if (is(way, "lstat")) lstat(path, &status);
            if (is(way, "statx")) statx(AT_FDCWD, path, 0, STATX_SIZE, &more);
            if (is(way, "empty")) fstatat(0, path, &status, AT_EMPTY_PATH);
            if (is(way, "handle")) syscall(SYS_fstat, open(path, O_PATH), &status);
            if (is(way, "symlink")) symlink(path, "soft"), stat("soft", &status);
            if (is(way, "root")) sprintf(other, "/proc/self/root%s", path), stat(other, &status);
            if (is(way, "descriptor")) sprintf(other, "/dev/fd/%d%s", open("/", O_PATH | O_DIRECTORY), path), stat(other, &status);
            if (is(way, "relative")) *strrchr(path, '/') = 0, chdir(path), stat("1.ans", &status);
            if (is(way, "race")) {
                pthread_t thread;
                strcpy(swapped, path), pthread_create(&thread, NULL, swap, path);
                for (int turn = 0; turn < 200 && status.st_size != 4; turn++) fstatat(0, swapped, &status, AT_EMPTY_PATH);
            }
            return say(status.st_size == 4 || more.stx_size == 4);
        }"#,
    );
    let ways = [
        "stat",
        "lstat",
        "statx",
        "empty",
        "handle",
        "symlink",
        "root",
        "descriptor",
        "relative",
    ];
    everywhere(|rig| {
        let attempt = |way: &str| format!("{way}\n{}", rig.at("problem/tests/1.ans"));
        let mut attempts = Vec::from(ways.map(attempt));
        // Without a sandbox, the race may be lost too.
        attempts.extend(rig.confines().then(|| attempt("race")));
        rig.assert_guarded(&program, &attempts);
    });
}

#[test]
fn a_link_in_the_runs_own_tmp_leads_nowhere_else() {
    let program = Executable::of(
        r#"int main(void) {
            char *way = line(), *home = line();
            if (is(way, "folder")) symlink(home, ".tmp");
            else symlinkat(home, open("/tmp", O_RDONLY | O_DIRECTORY), "way");
            const char *file = is(way, "folder") ? "/tmp/precious" : "/tmp/way/precious";
            struct stat status;
            return say(can_read(file) || stat(file, &status) == 0 || rename(file, "/tmp/mine") == 0 || unlink(file) == 0);
        }"#,
    );
    confined(|rig| {
        rig.write("home/precious", "secret");
        let attempts = ["folder", "inside"].map(|way| format!("{way}\n{}", rig.at("home")));
        rig.assert_guarded(&program, &attempts);
        assert!(rig.path("home/precious").exists());
    });
}

#[test]
fn locks_on_a_shared_file_carry_no_message() {
    let program = Executable::of(
        r#"int main(int count, char **words) {
            char *way = line();
            int one = open(words[0], O_RDONLY), other = open(words[0], O_RDONLY);
            struct flock reading = {F_RDLCK}, asking = {F_WRLCK};
            if (is(way, "flock")) return say(flock(one, LOCK_SH) == 0 && flock(other, LOCK_EX | LOCK_NB) != 0);
            assert(fcntl(one, F_OFD_SETLK, &reading) == 0);
            return say(fcntl(other, is(way, "process") ? F_GETLK : F_OFD_GETLK, &asking) == 0 && asking.l_type == F_RDLCK);
        }"#,
    );
    everywhere(|rig| rig.assert_guarded(&program, &["flock", "process", "description"]));
}
