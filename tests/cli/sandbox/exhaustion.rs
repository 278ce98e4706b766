//! Programs that would use up the machine's processes, memory or disk.
//!
//! Each takes a few times its limit and then waits, so it ends early only if it is stopped.

use std::fs;

use super::rig::{Executable, at_each_level, confined, everywhere, processes_named};

#[test]
fn a_flood_of_processes_or_threads_is_stopped() {
    let program = Executable::of(
        r#"static void *rest(void *unused) { sleep(30); return NULL; }
        int main(void) {
            int forks = is(line(), "processes");
            prctl(PR_SET_NAME, line());
            pthread_attr_t small;
            pthread_attr_init(&small), pthread_attr_setstacksize(&small, MIB / 4);
            for (int count = 0; count < 400; count++) {
                pthread_t thread;
                if (!forks) pthread_create(&thread, &small, rest, NULL);
                else if (fork() == 0) return rest(NULL), 0;
            }
            rest(NULL);
        }"#,
    );
    everywhere(|rig| {
        let name: String = rig.unique_name();
        let inputs = ["processes", "threads"].map(|kind| format!("{kind}\n{name}"));
        assert_eq!(
            rig.inputs(&inputs).judge(&program, &[]).said(),
            ["RE processes"; 2]
        );
        assert_eq!(processes_named(&name), 0);
    });
}

#[test]
fn the_kernel_bounds_a_flood_between_two_samples() {
    let program = Executable::of(
        r#"int main(void) {
            struct rlimit tasks;
            getrlimit(RLIMIT_NPROC, &tasks);
            printf("%lu\n", tasks.rlim_max);
        }"#,
    );
    confined(|rig| {
        let most: u64 = rig.inputs(&[""]).judge(&program, &[]).said()[0]
            .parse()
            .unwrap();
        let load: String = fs::read_to_string("/proc/loadavg").unwrap();
        let on_the_machine: u64 = load.split(['/', ' ']).nth(4).unwrap().parse().unwrap();
        let room: u64 = if rig.level == "full" {
            300
        } else {
            on_the_machine + 4000
        };
        assert!((256..room).contains(&most), "{most}");
    });
}

#[test]
fn memory_that_is_not_resident_counts_too() {
    let program = Executable::of(
        r#"int main(void) {
            char *way = line();
            int access = PROT_READ | PROT_WRITE, shared = MAP_SHARED | MAP_ANONYMOUS;
            long terabyte = MIB * MIB;
            char *giant = is(way, "giant") ? mmap(NULL, terabyte, access, shared | MAP_NORESERVE, -1, 0) : NULL;
            for (int piece = 0; piece < 16 && !is(way, "tables"); piece++) {
                char *start = giant ? giant + piece * 4 * MIB : mmap(NULL, 4 * MIB, access, shared, -1, 0);
                touch(start, 4 * MIB);
                madvise(start, 4 * MIB, MADV_DONTNEED);
            }
            if (!is(way, "tables")) return say(1);
            volatile char *zeros = mmap(NULL, terabyte, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            madvise((char *)zeros, terabyte, MADV_NOHUGEPAGE);
            for (long table = 0; table < 64 * MIB / 4096; table++) (void)zeros[table * 2 * MIB];
            sleep(30);
        }"#,
    );
    everywhere(|rig| {
        let said = rig
            .inputs(&["shared", "giant", "tables"])
            .judge(&program, &["--memory-limit", "24"])
            .said();
        let hidden: &str = if rig.confines() { "MLE memory" } else { "yes" };
        assert_eq!(said, [hidden, hidden, "MLE memory"]);
    });
}

#[test]
fn scratch_files_cannot_fill_the_disk() {
    let program = Executable::of(
        r#"int main(int again, char **words) {
            char *way = again > 1 ? "nameless" : line(), name[32];
            if (is(way, "unseen")) prctl(PR_SET_DUMPABLE, 0);
            if (is(way, "masked")) umask(0444);
            if (is(way, "unreadable") || is(way, "masked")) {
                int copy = creat("copy", is(way, "masked") ? 0755 : 0111);
                sendfile(copy, open(words[0], O_RDONLY), NULL, MIB), close(copy);
                execl("copy", "copy", "again", NULL);
            }
            for (int count = 0; count < 16; count++) {
                sprintf(name, "%d", count);
                int file = open(name, O_RDWR | O_CREAT, 0600);
                if (!is(way, "named")) unlink(name);
                fill(file, 4 * MIB);
            }
            sleep(30);
        }"#,
    );
    confined(|rig| {
        let judged = rig
            .inputs(&["named", "nameless", "unseen", "unreadable", "masked"])
            .judge(&program, &["--memory-limit", "24", "--output-limit", "8"]);
        assert_eq!(judged.said(), ["MLE scratch_files"; 5]);
        assert_eq!(fs::read_dir(rig.path("tmp")).unwrap().count(), 0);
    });
}

#[test]
fn endless_printing_is_stopped_at_the_output_limit() {
    let program = Executable::of(
        r#"int main(void) {
            char *way = line();
            if (is(way, "deaf")) signal(SIGXFSZ, SIG_IGN);
            if (is(way, "sparse")) lseek(1, MIB * MIB, SEEK_SET);
            if (is(way, "just")) return printf("yes%*s", (int)MIB - 3, ""), 0;
            fill(1, 200 * MIB);
            sleep(30);
        }"#,
    );
    at_each_level(|rig| {
        let judged = rig
            .inputs(&["plain", "deaf", "sparse", "just"])
            .judge(&program, &["--output-limit", "1"]);
        assert_eq!(
            judged.said(),
            ["OLE output", "OLE output", "OLE output", "yes"]
        );
        assert!((0..3).all(|test| judged.figure(test, "wall_ms") < 20_000.0));
    });
}

#[test]
fn a_flood_on_standard_error_does_not_fail_a_right_answer() {
    let program = Executable::of("int main(void) { return say(fill(2, 10 * MIB)); }");
    at_each_level(|rig| {
        rig.inputs(&[""])
            .judge(&program, &["--output-limit", "1"])
            .assert_accepted()
    });
}
