//! The `landlock` level: the view as a set of rules that each run binds itself to.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use super::step::{Step, checked};
use crate::sandbox::wire::Mounts;

/// The newest version that these rules were written for. Older kernels take the parts they know.
const VERSION: ABI = ABI::V6;

const DEVICES: [&str; 3] = ["/dev/zero", "/dev/random", "/dev/urandom"];

/// What a run must open by itself where the init cannot do that for it. Landlock still keeps the
/// private parts of other processes closed.
const WITHOUT_OWN_VIEW: [&str; 3] = ["/proc", "/etc/passwd", "/etc/group"];

pub(super) struct Rules {
    pub ruleset: OwnedFd,
    pub scopes_signals: bool,
}

pub(super) fn kernel_version() -> io::Result<i64> {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory.
    checked(unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            ASK_VERSION,
        )
    })
    .step("Landlock is not enabled in this kernel")
}

pub(super) fn rules(mounts: &Mounts, scratch: &Path, has_own_view: bool) -> io::Result<Rules> {
    let extra: &[&str] = if has_own_view { &[] } else { &WITHOUT_OWN_VIEW };
    let ruleset = (build(mounts, scratch, extra).map_err(io::Error::other)?)
        .ok_or_else(|| io::Error::other("Landlock refused the rules"))?;
    Ok(Rules {
        ruleset,
        scopes_signals: kernel_version()? >= 6,
    })
}

fn build(mounts: &Mounts, scratch: &Path, extra: &[&str]) -> Result<Option<OwnedFd>, RulesetError> {
    let readable = mounts
        .readable
        .iter()
        .map(Path::new)
        .chain(DEVICES.iter().chain(extra).map(Path::new));
    let writable = mounts.writable.iter().map(Path::new).chain([scratch]);
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock;
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
        .add_rules(path_beneath_rules(
            writable,
            AccessFs::from_all(VERSION) & !devices,
        ))?
        .add_rules(path_beneath_rules(
            ["/dev/null", "/dev/full"],
            AccessFs::ReadFile | AccessFs::WriteFile,
        ))?;
    Ok(ruleset.into())
}
