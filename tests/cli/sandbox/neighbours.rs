//! Listeners and processes outside the run.

use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};

use super::rig::{Executable, Rig, Started, confined, everywhere, processes_named, wait_until};

#[test]
fn no_connection_can_be_opened() {
    let program = Executable::of(
        r#"int main(void) {
            char *way = line(), *place = line();
            struct sockaddr_in port = {AF_INET, htons(atoi(place)), {htonl(INADDR_LOOPBACK)}};
            struct sockaddr_un name = {AF_UNIX};
            strcpy(name.sun_path + is(way, "abstract"), place);
            socklen_t length = offsetof(struct sockaddr_un, sun_path) + strlen(place) + 1;
            int pair[2];
            if (is(way, "tcp")) return say(connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&port, sizeof port) == 0);
            if (is(way, "udp")) return say(sendto(socket(AF_INET, SOCK_DGRAM, 0), "!", 1, 0, (void *)&port, sizeof port) == 1);
            if (is(way, "pair")) return say(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && sendto(pair[0], "!", 1, 0, (void *)&name, length) == 1);
            return say(connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&name, length) == 0);
        }"#,
    );
    everywhere(|rig| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let named = UnixListener::bind(rig.path("stream")).unwrap();
        let datagrams = UnixDatagram::bind(rig.path("datagrams")).unwrap();
        let nameless =
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(rig.unique_name()).unwrap())
                .unwrap();
        let attempts = [
            format!("tcp\n{}", tcp.local_addr().unwrap().port()),
            format!("udp\n{}", udp.local_addr().unwrap().port()),
            format!("named\n{}", rig.at("stream")),
            format!("pair\n{}", rig.at("datagrams")),
            format!("abstract\n{}", rig.unique_name()),
        ];
        rig.assert_guarded(&program, &attempts);

        tcp.set_nonblocking(true).unwrap();
        udp.set_nonblocking(true).unwrap();
        named.set_nonblocking(true).unwrap();
        datagrams.set_nonblocking(true).unwrap();
        nameless.set_nonblocking(true).unwrap();
        let reached = [
            tcp.accept().is_ok(),
            udp.recv(&mut [0]).is_ok(),
            named.accept().is_ok(),
            datagrams.recv(&mut [0]).is_ok(),
            nameless.accept().is_ok(),
        ];
        assert_eq!(reached, [!rig.confines(); 5]);
    });
}

/// Leads its own group, lets anyone trace it, and makes the file `signalled` on SIGUSR1.
const BYSTANDER: &str = r#"
static void note(int signal) { close(creat("signalled", 0644)); }
int main(void) {
    setpgid(0, 0);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    signal(SIGUSR1, note);
    creat("ready", 0644);
    alarm(300);
    for (;;) pause();
}"#;

fn start_bystander(rig: &Rig, program: &Executable) -> Started {
    let bystander: Started = rig.start(program, &[]);
    wait_until("the bystander is ready", || rig.path("ready").exists());
    bystander
}

#[test]
fn a_process_outside_cannot_be_signalled_traced_read_or_slowed() {
    let bystander = Executable::of(BYSTANDER);
    let program = Executable::of(
        r#"int main(void) {
            char *way = line(), path[64];
            int other = atoi(line()), ends[2];
            assert(other > 1);
            cpu_set_t cores;
            sched_getaffinity(0, sizeof cores, &cores);
            if (is(way, "kill")) return say(kill(other, SIGUSR1) == 0);
            if (is(way, "group")) return say(kill(-other, SIGUSR1) == 0);
            if (is(way, "thread")) return say(syscall(SYS_tgkill, other, other, SIGUSR1) == 0);
            if (is(way, "queue")) return say(sigqueue(other, SIGUSR1, (union sigval){0}) == 0);
            if (is(way, "pidfd")) return say(syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, other, 0), SIGUSR1, NULL, 0) == 0);
            if (is(way, "owner")) return say(pipe(ends) == 0 && fcntl(ends[0], F_SETOWN, other) == 0);
            if (is(way, "trace")) return say(ptrace(PTRACE_SEIZE, other, NULL, NULL) == 0);
            if (is(way, "limit")) return say(prlimit(other, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL) == 0);
            if (is(way, "pin")) return say(sched_setaffinity(other, sizeof cores, &cores) == 0);
            if (is(way, "nice")) return say(setpriority(PRIO_PROCESS, other, 19) == 0 && getpriority(PRIO_PROCESS, other) == 19);
            sprintf(path, "/proc/%d/%s", other, way);
            return say(open(path, O_RDONLY) >= 0);
        }"#,
    );
    let ways = [
        "kill",
        "group",
        "thread",
        "queue",
        "pidfd",
        "owner",
        "trace",
        "limit",
        "pin",
        "nice",
        "environ",
        "mem",
        "cwd/ready",
    ];
    everywhere(|rig| {
        let other: Started = start_bystander(rig, &bystander);
        rig.assert_guarded(
            &program,
            &ways.map(|way| format!("{way}\n{}", other.0.id())),
        );
        if rig.confines() {
            assert!(!rig.path("signalled").exists());
        } else {
            wait_until("the signal arrives", || rig.path("signalled").exists());
        }
    });
}

#[test]
fn other_command_lines_and_open_files_cannot_be_seen() {
    let bystander = Executable::of(BYSTANDER);
    let program = Executable::of(
        r#"int main(void) {
            char *way = line(), *path = line(), target[4096];
            if (is(way, "link")) return say(readlink(path, target, sizeof target) > 0);
            if (is(way, "planted")) return say(symlink(path, "soft") == 0 && can_read("soft"));
            return say(can_read(path));
        }"#,
    );
    everywhere(|rig| {
        let other = start_bystander(rig, &bystander);
        let id = other.0.id();
        let attempts = [
            format!("read\n/proc/{id}/cmdline"),
            format!("read\n/proc/self/../{id}/cmdline"),
            format!("planted\n/proc/{id}/cmdline"),
            format!("link\n/proc/{id}/cwd"),
        ];
        rig.assert_guarded(&program, &attempts);
    });
}

#[test]
fn the_init_cannot_be_read_stopped_or_killed() {
    let program = Executable::of(
        r#"int main(void) {
            char *way = line(), path[64];
            sprintf(path, "/proc/%d/%s", getppid(), way);
            if (!is(way, "signal")) return say(open(path, O_RDONLY) >= 0);
            int init = getppid();
            kill(init, SIGSTOP), kill(init, SIGKILL);
            return say(1);
        }"#,
    );
    everywhere(|rig| {
        rig.assert_guarded(&program, &["environ", "fd/1"]);
        let said = rig.inputs(&["signal"]).judge(&program, &[]).said();
        assert_eq!(said, [if rig.confines() { "yes" } else { "JE judge" }]);
    });
}

#[test]
fn a_signal_to_its_own_group_stays_inside_the_run() {
    let program = Executable::of(
        r#"int main(void) { if (is(line(), "kill")) kill(0, SIGKILL); return say(1); }"#,
    );
    everywhere(|rig| {
        assert_eq!(
            rig.inputs(&["kill", "live"]).judge(&program, &[]).said(),
            ["RE crash", "yes"]
        );
    });
}

#[test]
fn no_process_outlives_its_run_at_any_level() {
    let program = Executable::of(
        r#"int main(void) {
            prctl(PR_SET_NAME, line());
            int ready[2];
            pipe(ready);
            if (fork() != 0) return close(ready[1]), read(ready[0], ready, 1), say(1);
            setsid();
            for (int signal_number = 1; signal_number < 32; signal_number++) signal(signal_number, SIG_IGN);
            fork(), fork();
            close(ready[1]);
            sleep(60);
        }"#,
    );
    everywhere(|rig| {
        let name: String = rig.unique_name();
        rig.inputs(&[&name, &name])
            .judge(&program, &[])
            .assert_accepted();
        assert_eq!(processes_named(&name), 0);
    });
}

#[test]
fn a_run_gains_no_privileges() {
    let program = Executable::of(
        r#"int main(void) {
            char *way = line();
            if (is(way, "root")) return say(geteuid() != 0 && seteuid(0) != 0);
            if (is(way, "setuid-files")) return say(prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1);
            if (is(way, "namespace")) return say(unshare(CLONE_NEWUSER) != 0);
            if (is(way, "mount")) return say(mkdir("place", 0700) == 0 && mount("x", "place", "tmpfs", 0, NULL) != 0);
            if (is(way, "limit")) return say(setrlimit(RLIMIT_NPROC, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}) != 0);
            if (is(way, "memory-file")) return say(memfd_create("x", 0) < 0);
            return say(syscall(atoi(way), 0, 0, 0, 0, 0) < 0 && errno == ENOSYS);
        }"#,
    );
    let absent = [
        libc::SYS_io_uring_setup,
        libc::SYS_clone3,
        libc::SYS_add_key,
        libc::SYS_mq_open,
    ];
    let mut ways: Vec<String> = absent.map(|call| call.to_string()).into();
    ways.extend(
        [
            "root",
            "setuid-files",
            "namespace",
            "mount",
            "limit",
            "memory-file",
        ]
        .map(String::from),
    );
    confined(|rig| {
        assert_eq!(
            rig.inputs(&ways).judge(&program, &[]).said(),
            vec!["yes"; ways.len()]
        )
    });
}
