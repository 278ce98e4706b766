//! Compiles rules into a seccomp filter. The filter crates give a filter one action and cannot ask
//! a supervisor, and the policy needs both.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long,
    sock_filter,
};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xC000_00B7;

#[derive(Clone, Copy)]
pub(super) enum Action {
    Allow,
    /// Fail with this error number.
    Refuse(i32),
    /// Succeed without doing anything.
    Pretend,
    /// Wait for the init's decision.
    Ask,
}

/// A test on an argument, given by its index.
#[derive(Clone, Copy)]
pub(super) enum Test {
    /// The low 32 bits, under a mask, have this value.
    Masked(u32, u32, u32),
    /// The high 32 bits are above this value.
    HighAbove(u32, u32),
    /// Bits 32 and up have this value.
    High(u32, u32),
}

pub(super) fn equals(argument: u32, value: u32) -> Test {
    Test::Masked(argument, u32::MAX, value)
}

pub(super) struct Rule {
    pub call: c_long,
    pub tests: Vec<Test>,
    pub action: Action,
}

pub(super) struct Policy {
    /// Checked first and without arguments, which lets the kernel skip the filter for them.
    pub allowed: Vec<c_long>,
    /// The first that matches decides. A call that matches none does not exist.
    pub rules: Vec<Rule>,
}

/// `asking` is the filter's return value for [`Action::Ask`].
pub(super) fn compile(policy: &Policy, asking: u32) -> Vec<sock_filter> {
    let mut code: Vec<sock_filter> = vec![
        load(4),
        jump(BPF_JEQ, ARCHITECTURE, 1, 0),
        give(libc::SECCOMP_RET_KILL_PROCESS),
        load(0),
    ];
    for group in policy.allowed.chunks(usize::from(u8::MAX)) {
        for (index, call) in group.iter().enumerate() {
            let to_allow = (group.len() - 1 - index) as u8;
            code.push(jump(
                BPF_JEQ,
                *call as u32,
                to_allow,
                u8::from(to_allow == 0),
            ));
        }
        code.push(give(libc::SECCOMP_RET_ALLOW));
    }
    for rule in &policy.rules {
        let value: u32 = match rule.action {
            Action::Allow => libc::SECCOMP_RET_ALLOW,
            Action::Refuse(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
            Action::Pretend => libc::SECCOMP_RET_ERRNO,
            Action::Ask => asking,
        };
        let mut body: Vec<sock_filter> = guarded(&rule.tests, value);
        if !rule.tests.is_empty() {
            body.push(load(0));
        }
        code.push(jump(BPF_JEQ, rule.call as u32, 0, body.len() as u8));
        code.extend(body);
    }
    code.push(give(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32));
    code
}

/// Returns `value` if all tests hold, and falls through otherwise.
fn guarded(tests: &[Test], value: u32) -> Vec<sock_filter> {
    let low = |argument: u32| load(16 + 8 * argument);
    let high = |argument: u32| load(20 + 8 * argument);
    let mut code: Vec<sock_filter> = vec![give(value)];
    for test in tests.iter().rev() {
        let past = code.len() as u8;
        let check: Vec<sock_filter> = match *test {
            Test::Masked(argument, mask, value) => {
                vec![
                    low(argument),
                    plain(BPF_ALU | BPF_AND | BPF_K, mask),
                    jump(BPF_JEQ, value, 0, past),
                ]
            }
            Test::HighAbove(argument, value) => vec![high(argument), jump(BPF_JGT, value, 0, past)],
            Test::High(argument, value) => vec![high(argument), jump(BPF_JEQ, value, 0, past)],
        };
        code.splice(..0, check);
    }
    code
}

fn plain(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}

fn load(offset: u32) -> sock_filter {
    plain(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn give(value: u32) -> sock_filter {
    plain(BPF_RET | BPF_K, value)
}

fn jump(comparison: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter {
        jt,
        jf,
        ..plain(BPF_JMP | comparison | BPF_K, k)
    }
}
