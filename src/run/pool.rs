//! The one pool of threads, fed by a channel.
//!
//! A thread takes the next job that nobody has started. When there is none, it joins a started job
//! that has invited help. So many jobs run one to a thread, and a single job gets them all.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

struct Queue<Job> {
    waiting: VecDeque<Arc<Job>>,
    /// Jobs that have invited help, each from a time on.
    inviting: Vec<(Arc<Job>, Instant)>,
    /// How many threads are in a job, and so may still invite help.
    busy: usize,
    is_closed: bool,
}

struct Channel<Job> {
    queue: Mutex<Queue<Job>>,
    changed: Condvar,
}

/// Dropping it closes the channel. The pool ends once the jobs that were sent are done.
pub(crate) struct Sender<Job>(Arc<Channel<Job>>);

pub(crate) struct Receiver<Job>(Arc<Channel<Job>>);

/// Asks idle threads to join the job after this delay.
pub(crate) type Invite<'a> = dyn Fn(Duration) + 'a;

pub(crate) fn channel<Job>() -> (Sender<Job>, Receiver<Job>) {
    let queue = Queue {
        waiting: VecDeque::new(),
        inviting: Vec::new(),
        busy: 0,
        is_closed: false,
    };
    let channel = Arc::new(Channel {
        queue: Mutex::new(queue),
        changed: Condvar::new(),
    });
    (Sender(Arc::clone(&channel)), Receiver(channel))
}

impl<Job> Channel<Job> {
    fn lock(&self) -> MutexGuard<'_, Queue<Job>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Queue<Job>)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    fn next(&self) -> Option<Arc<Job>> {
        let mut queue = self.lock();
        loop {
            let invited = queue.inviting.first().cloned();
            let delay = (invited.as_ref()).map(|(_, from)| from.duration_since(Instant::now()));
            let due = invited.filter(|_| delay == Some(Duration::ZERO));
            if let Some(job) = queue.waiting.pop_front().or(due.map(|(job, _)| job)) {
                queue.busy += 1;
                return Some(job);
            }
            if queue.is_closed && queue.busy == 0 {
                return None;
            }
            let waited = self
                .changed
                .wait_timeout(queue, delay.unwrap_or(Duration::MAX));
            queue = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl<Job> Sender<Job> {
    pub fn send(&self, job: impl Into<Arc<Job>>) {
        self.0.change(|queue| queue.waiting.push_back(job.into()));
    }
}

impl<Job> Drop for Sender<Job> {
    fn drop(&mut self) {
        self.0.change(|queue| queue.is_closed = true);
    }
}

/// A thread's stay in a job. It ends on a panic too, so that the other threads do not wait for ever.
struct Stay<'a, Job>(&'a Channel<Job>, Arc<Job>);

impl<Job> Drop for Stay<'_, Job> {
    fn drop(&mut self) {
        self.0.change(|queue| {
            queue.busy -= 1;
            queue.inviting.retain(|(job, _)| !Arc::ptr_eq(job, &self.1));
        });
    }
}

impl<Job> Receiver<Job> {
    /// Serves as one thread of the pool until the channel is closed and all its jobs are done.
    /// `work` returns when the job has no step left to take, and then nobody else joins it.
    pub fn serve(&self, work: impl Fn(&Job, &Invite<'_>)) {
        while let Some(job) = self.0.next() {
            let stay = Stay(&self.0, job);
            let invite = |delay: Duration| {
                let invitation = (Arc::clone(&stay.1), Instant::now() + delay);
                self.0.change(|queue| queue.inviting.push(invitation));
            };
            work(&stay.1, &invite);
        }
    }

    /// Drops the jobs that nobody has started, and takes no more.
    pub fn close(&self) {
        self.0.change(|queue| {
            queue.waiting.clear();
            queue.is_closed = true;
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_job_that_is_sent_later_is_done_before_the_channel_closes() {
        let (sender, receiver) = channel::<u32>();
        let (done, results) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(|| receiver.serve(|job, _| done.send(job * 2).unwrap()));
            for job in 1..4 {
                sender.send(job);
                assert_eq!(results.recv().unwrap(), job * 2);
            }
            drop(sender);
        });
    }

    #[test]
    fn idle_threads_join_a_job_that_invites_them() {
        let (sender, receiver) = channel();
        sender.send((AtomicBool::new(false), Barrier::new(3)));
        drop(sender);
        let met = Mutex::new(0);
        let work = |(is_started, all): &(AtomicBool, Barrier), invite: &Invite<'_>| {
            if !is_started.swap(true, Relaxed) {
                invite(Duration::ZERO);
            }
            all.wait();
            *met.lock().unwrap() += 1;
        };
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| receiver.serve(work));
            }
        });
        assert_eq!(met.into_inner().unwrap(), 3);
    }
}
