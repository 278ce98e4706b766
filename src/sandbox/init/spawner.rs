//! The thread that holds the seccomp filter and starts the runs.
//!
//! At `full` that is the init's only thread. At `landlock` the filter hands every call on a path to
//! the init, which would then wait for itself, so a second thread holds it and does nothing else.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::bpf::Policy;
use super::seccomp;
use super::spawn::{Child, Preparation, spawn};

pub(super) enum Spawner {
    ThisThread,
    Thread {
        orders: SyncSender<Order>,
        children: Receiver<io::Result<Child>>,
    },
}

pub(super) struct Order(*const Preparation<'static>);

// SAFETY: the sender waits for the reply, so the preparation lives on and has one user at a time.
unsafe impl Send for Order {}

impl Spawner {
    /// Also returns what [`seccomp::install`] does.
    pub fn on_new_thread(policy: Policy) -> io::Result<(Self, Option<OwnedFd>)> {
        let (orders, received) = sync_channel::<Order>(1);
        let (started, children) = sync_channel(1);
        let (installed, listener) = sync_channel(1);
        std::thread::Builder::new().spawn(move || {
            let _ = installed.send(seccomp::install(&policy));
            for order in received {
                // SAFETY: see `Order`.
                let _ = started.send(spawn(unsafe { &*order.0 }));
            }
        })?;
        let listener = listener.recv().map_err(io::Error::other)??;
        Ok((Self::Thread { orders, children }, listener))
    }

    pub fn spawn(&self, preparation: &Preparation<'_>) -> io::Result<Child> {
        let Self::Thread { orders, children } = self else {
            return spawn(preparation);
        };
        let _ = orders.send(Order(std::ptr::from_ref(preparation).cast()));
        children.recv().map_err(io::Error::other)?
    }
}
