//! Hands a worker's jobs to its one pool of threads, and awaits their judgements.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::oneshot;

use crate::judge::{Event, Judge, Judgement, Judging, Submission};
use crate::run::pool;

pub(super) struct Pool {
    sender: pool::Sender<Judging<'static>>,
    next_id: AtomicUsize,
    waiting: Arc<Mutex<HashMap<usize, oneshot::Sender<Judgement>>>>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    /// The threads end when `work` has dropped the pool.
    pub fn serving<T>(judge: &Judge, threads: usize, work: impl FnOnce(Self) -> T) -> T {
        let (sender, receiver) = pool::channel();
        let pool = Self {
            sender,
            next_id: AtomicUsize::new(0),
            waiting: Arc::default(),
        };
        let waiting = Arc::clone(&pool.waiting);
        let on_event = |event| {
            if let Event::Finished { id, judgement } = event
                && let Some(job) = lock(&waiting).remove(&id)
            {
                let _ = job.send(*judgement);
            }
            ControlFlow::Continue(())
        };
        std::thread::scope(|scope| {
            scope.spawn(|| judge.serve(&receiver, threads, on_event));
            work(pool)
        })
    }

    /// Never ends after an interrupt, which the caller must watch for.
    pub async fn judge(&self, submission: Submission<'static>) -> Judgement {
        let (sender, judgement) = oneshot::channel();
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        lock(&self.waiting).insert(id, sender);
        self.sender
            .send(Judging::from(Submission { id, ..submission }));
        judgement
            .await
            .expect("the pool keeps the sender until it sends")
    }
}
