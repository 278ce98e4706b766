//! Lets a run whose time is in doubt have the machine to itself.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock};

#[derive(Default)]
pub(crate) struct Quiet {
    turn: RwLock<()>,
    started: AtomicU64,
    ended: AtomicU64,
}

impl Quiet {
    /// Also says whether other work overlapped this.
    pub fn among_others<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let _turn = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        let ended_before = self.ended.load(Ordering::SeqCst);
        self.started.fetch_add(1, Ordering::SeqCst);
        let result = work();
        let had_company = self.started.load(Ordering::SeqCst) > ended_before + 1;
        self.ended.fetch_add(1, Ordering::SeqCst);
        (result, had_company)
    }

    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}
