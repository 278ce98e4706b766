//! The re-executed process. Everything here runs before `main`.

mod bpf;
mod caller;
mod entry;
mod footprint;
mod identity;
mod landlock;
mod namespaces;
mod path_calls;
mod paths;
mod policy;
mod scratch;
mod seccomp;
mod serve;
mod spawn;
mod spawner;
mod step;
mod supervisor;
mod tree;
mod watch;

pub(super) use entry::check_hook;
pub(crate) use scratch::plain_paths;
