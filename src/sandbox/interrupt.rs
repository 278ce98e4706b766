//! Ctrl-C as a request to stop, so that runs end and files are removed before the process does.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};

struct Handler {
    requested: Arc<AtomicBool>,
    /// Never read, so it stays readable for every thread that polls it.
    bell: UnixStream,
}

static HANDLER: OnceLock<Handler> = OnceLock::new();

/// Takes over SIGINT and SIGTERM. A second signal ends the process at once.
pub(crate) fn install() -> io::Result<()> {
    install_for(&[SIGINT, SIGTERM])
}

/// As [`install`], but SIGTERM lets runs go on, and only sets the flag that this returns.
#[cfg(feature = "queue")]
pub(crate) fn install_with_drain() -> io::Result<Arc<AtomicBool>> {
    let is_draining = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register_conditional_default(SIGTERM, Arc::clone(&is_draining))?;
    signal_hook::flag::register(SIGTERM, Arc::clone(&is_draining))?;
    install_for(&[SIGINT]).map(|()| is_draining)
}

fn install_for(signals: &[i32]) -> io::Result<()> {
    if HANDLER.get().is_some() {
        return Ok(());
    }
    let requested = Arc::new(AtomicBool::new(false));
    let (bell, ringer) = UnixStream::pair()?;
    for &signal in signals {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&requested))?;
        signal_hook::flag::register(signal, Arc::clone(&requested))?;
        signal_hook::low_level::pipe::register(signal, ringer.try_clone()?)?;
    }
    HANDLER.get_or_init(|| Handler { requested, bell });
    Ok(())
}

pub(crate) fn requested() -> bool {
    HANDLER
        .get()
        .is_some_and(|handler| handler.requested.load(Ordering::Relaxed))
}

/// Becomes readable when a stop is requested.
pub(crate) fn bell() -> Option<BorrowedFd<'static>> {
    HANDLER.get().map(|handler| handler.bell.as_fd())
}
