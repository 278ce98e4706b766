//! Feeds jobs to the pool as it has room for them, and hands the results on.

use std::collections::HashMap;
use std::io::Read;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;

use super::job::Job;
use super::lines::{Line, read_lines};
use super::problems::Problems;
use crate::judge::{
    Error, Event, Extent, Fault, Judge, Judgement, Judging, SourceFolder, Submission,
};
use crate::package::Options;
use crate::run::pool::{self, Sender};
use crate::sandbox::interrupt;

/// How many jobs are held for each thread: the one that it judges, and the next.
const JOBS_PER_THREAD: usize = 2;

/// How soon a wait for input or for room notices a request to stop.
const STOP_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Settings<'a> {
    /// For every job, unless it says otherwise.
    pub options: Options,
    pub extent: Extent,
    pub warn: &'a (dyn Fn(&str) + Sync),
    /// Called from several threads. It breaks off when nobody reads the replies any more.
    pub reply: &'a (dyn Fn(Reply) -> ControlFlow<()> + Sync),
}

pub(crate) enum Reply {
    Judged {
        id: Value,
        judgement: Box<Judgement>,
    },
    /// The line is no job, or what it names cannot be opened.
    Refused { id: Value, line: u64, error: Error },
}

/// A job's id, and the folder of its source.
type Held = (Value, SourceFolder);

struct Stream<'a> {
    judge: &'a Judge,
    settings: &'a Settings<'a>,
    /// The jobs in the pool, by their lines.
    held: Mutex<HashMap<usize, Held>>,
    job_ended: Condvar,
    is_stopped: AtomicBool,
}

/// Returns when the input has ended and every job is answered. Fails only when interrupted.
pub(crate) fn judge_stream(
    judge: &Judge,
    input: impl Read + Send + 'static,
    settings: &Settings<'_>,
) -> Result<(), Error> {
    let stream = &Stream {
        judge,
        settings,
        held: Mutex::default(),
        job_ended: Condvar::new(),
        is_stopped: AtomicBool::new(false),
    };
    let (sender, submissions) = pool::channel();
    let lines = read_lines(input);
    std::thread::scope(|scope| {
        scope.spawn(move || stream.feed(&lines, &sender));
        judge.serve(&submissions, judge.jobs, |event| {
            let Event::Finished { id, mut judgement } = event else {
                return ControlFlow::Continue(());
            };
            let (id, folder) = stream.held().remove(&id).expect("each job ends once");
            folder.release(&mut judgement);
            stream.job_ended.notify_one();
            stream.reply(Reply::Judged { id, judgement })
        })
    })
}

impl Stream<'_> {
    fn held(&self) -> MutexGuard<'_, HashMap<usize, Held>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reply(&self, reply: Reply) -> ControlFlow<()> {
        let flow = (self.settings.reply)(reply);
        self.is_stopped.fetch_or(flow.is_break(), Ordering::Relaxed);
        flow
    }

    fn feed(&self, lines: &Receiver<Line>, pool: &Sender<Judging<'static>>) {
        let mut problems = Problems::new(self.judge, &self.settings.options, self.settings.warn);
        while !interrupt::requested() && !self.is_stopped.load(Ordering::Relaxed) {
            let held = self.held();
            if held.len() >= self.judge.jobs * JOBS_PER_THREAD {
                drop(self.job_ended.wait_timeout(held, STOP_INTERVAL));
                continue;
            }
            drop(held);
            let (line, text) = match lines.recv_timeout(STOP_INTERVAL) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let text = text.map_err(|reason| (Value::Null, reason));
            let job = text.and_then(|text| Job::parse(&text));
            let job = job.map_err(|(id, reason)| (id, Error::new(Fault::Input, reason)));
            let submission = job.and_then(|mut job| {
                (self.hold(line as usize, &mut job, &mut problems)).map_err(|it| (job.id, it))
            });
            match submission {
                Ok(submission) => pool.send(Judging::from(submission)),
                Err((_, error)) if error.fault == Fault::Interrupted => return,
                Err((id, error)) => {
                    let _ = self.reply(Reply::Refused { id, line, error });
                }
            }
        }
    }

    fn hold(
        &self,
        line: usize,
        job: &mut Job,
        problems: &mut Problems<'_>,
    ) -> Result<Submission<'static>, Error> {
        let task = problems.of(job)?;
        let inline =
            (self.judge).inline_source(&task.problem, &job.language, job.source.as_bytes())?;
        self.held().insert(line, (job.id.take(), inline.folder));
        Ok(Submission {
            extent: self.settings.extent,
            ..Submission::new(line, &task, inline.name, inline.source)
        })
    }
}
