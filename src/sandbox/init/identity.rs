//! Keeps runs from being root, whom the kernel's limit on processes does not bind.

use std::io;
use std::path::Path;

use rustix::process::{Gid, Uid};
use rustix::thread::{CapabilitiesSecureBits, CapabilitySet};

use super::step::Step;
use crate::sandbox::wire::USER;

/// The start of a range that distributions and container managers leave unassigned.
const SPARE_IDS: u32 = 0x7000_0000;

/// A user and group id that no other process has. Take it outside the new pid namespace.
pub(super) fn spare_id() -> u32 {
    // Containers repeat each other's pids, and the kernel counts a uid's processes across them.
    let container: u64 = rustix::fs::stat("/proc/self/ns/pid").map_or(0, |status| status.st_ino);
    SPARE_IDS + (((container % 32) as u32) << 22) + std::process::id()
}

/// The run's own `/etc/passwd` and `/etc/group`, which name it whether it has moved to `id` or not.
pub(super) fn account_files(id: u32, home: &Path) -> [(&'static str, String); 2] {
    let (user, group) = (rustix::process::geteuid(), rustix::process::getegid());
    let ids = [(id, id), (user.as_raw(), group.as_raw())];
    let users =
        ids.map(|(user, group)| format!("{USER}:x:{user}:{group}::{}:/bin/sh\n", home.display()));
    let groups = ids.map(|(_, group)| format!("{USER}:x:{group}:\n"));
    [
        ("/etc/passwd", users.concat() + "root:x:0:0::/:/bin/sh\n"),
        ("/etc/group", groups.concat() + "root:x:0:\n"),
    ]
}

/// Leaves the init no more power than its runs have, since it opens files for them.
pub(super) fn drop_unshared_capabilities() -> io::Result<()> {
    let mut sets = rustix::thread::capabilities(None)?;
    sets.effective &= CapabilitySet::DAC_OVERRIDE;
    rustix::thread::set_capabilities(None, sets).step("dropping capabilities")
}

/// Moves a root process to `id`, and says whether it did.
///
/// The init keeps its capabilities. Runs keep one, which passes file modes: toolchains and the
/// build cache often lie in root's private home, and mounts or Landlock decide what is reachable.
pub(super) fn leave_root(id: u32) -> io::Result<bool> {
    let mut sets = rustix::thread::capabilities(None)?;
    if !rustix::process::geteuid().is_root()
        || !sets.permitted.contains(CapabilitySet::DAC_OVERRIDE)
    {
        return Ok(false);
    }
    let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
    let may_switch =
        rustix::thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)
            .and_then(|()| rustix::thread::set_thread_groups(&[]))
            .and_then(|()| rustix::thread::set_thread_res_gid(group, group, group))
            .and_then(|()| rustix::thread::set_thread_res_uid(user, user, user));
    if may_switch.is_err() {
        // Root of a small user namespace, or without capabilities: there is no id to move to.
        return Ok(false);
    }
    sets.inheritable = CapabilitySet::DAC_OVERRIDE;
    rustix::thread::set_capabilities(None, sets)
        .and_then(|()| {
            rustix::thread::configure_capability_in_ambient_set(CapabilitySet::DAC_OVERRIDE, true)
        })
        .step("keeping access to the toolchains")?;
    Ok(true)
}
