//! Runs a solution against an interactor, with a verdict that does not depend on who exits first.
//!
//! When a solution fails, the interactor is not told until it has dealt with all that the solution
//! wrote. So a rejection before the end of its input is about what was written, and outranks the
//! failure; a rejection after it may be about the silence, and does not.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::cause::{Cause, Speaker};
use super::checker::{Checker, path_of};
use super::dialogue::{Stream, Transcript};
use super::facts::cause_of;
use super::protocol::Ruling;
use super::thread_crash::thread_crash;
use super::turns::{Moment, TurnClock};
use crate::problem::Argument;
use crate::run::{Data, Executor, Folder, RunCache, RunSpec};
use crate::sandbox::{Facts, News, RunLimits, Runner, SandboxError, Stop, interrupt};

/// How often the two are asked whether they are idle.
const ASKING: Duration = Duration::from_millis(20);

/// An interactor that has been idle this long has dealt with what it was sent.
const SETTLED: Duration = Duration::from_millis(100);

const SHORTEST_DEADLOCK: Duration = Duration::from_secs(1);

/// Even on an idle machine, a program that a message wakes may wait this long for its core.
const WAKING: Duration = Duration::from_micros(100);

pub(super) struct Conversation {
    /// The solution's.
    pub facts: Facts,
    pub ruling: Ruling,
    pub lines: Vec<(Speaker, Vec<u8>)>,
    /// What a testlib interactor leaves for the checker.
    pub log: Option<File>,
    pub feedback: Folder,
    pub is_interactor_reliable: bool,
}

struct Party<'a> {
    runner: &'a mut Runner,
    facts: Option<Facts>,
    idle: Duration,
    /// When `idle` was reported.
    heard_at: Instant,
    was_stopped: bool,
}

impl<'a> Party<'a> {
    fn new(runner: &'a mut Runner) -> Self {
        Self {
            runner,
            facts: None,
            idle: Duration::ZERO,
            heard_at: Instant::now(),
            was_stopped: false,
        }
    }

    fn listen(&mut self) -> Result<(), SandboxError> {
        match self.runner.news()? {
            News::Idle(time) => (self.idle, self.heard_at) = (time, Instant::now()),
            News::Ended(facts) => self.facts = Some(facts),
        }
        Ok(())
    }

    /// Its facts still follow.
    fn stop_if(&mut self, is_late: bool) -> io::Result<()> {
        if is_late && self.facts.is_none() && !std::mem::replace(&mut self.was_stopped, true) {
            self.runner.stop()?;
        }
        Ok(())
    }

    fn end(&mut self) -> Result<Facts, SandboxError> {
        match self.facts.take() {
            Some(facts) => Ok(facts),
            None => self
                .runner
                .stop()
                .map_err(Into::into)
                .and_then(|()| self.runner.finish()),
        }
    }
}

/// How long both may be idle before that counts as a deadlock.
pub(super) fn patience(limits: RunLimits) -> Duration {
    limits.cpu.max(SHORTEST_DEADLOCK)
}

/// The solution runs under `limits`, which may be wider than those of its spec.
pub(super) fn converse(
    (solution, own_run): (&mut Executor<'_>, &RunSpec<'_>),
    (executor, their_run): (&mut Executor<'_>, &RunSpec<'_>),
    interactor: Checker<'_>,
    mut limits: RunLimits,
) -> Result<Conversation, SandboxError> {
    // Each waits while the other works, and neither is charged for that. So the sandboxes bound
    // only the whole dialogue, and the solution's own wall limit is held against its turns.
    let (own_wall, mut their_limits) = (limits.wall, their_run.limits);
    limits.wall += their_limits.cpu;
    their_limits.wall += limits.wall;
    let (mut questions, solution_stdout) = Stream::new(Speaker::Solution)?;
    let (mut replies, interactor_stdout) = Stream::new(Speaker::Interactor)?;
    // A sandbox's start must not count as a turn, so both are ready before either program begins.
    solution.prepare(limits)?;
    let (their_runner, scratch) = executor.begin(
        their_run,
        their_limits,
        questions.listeners_end(),
        interactor_stdout.as_fd(),
    )?;
    let (own_runner, _) = solution.begin(
        own_run,
        limits,
        replies.listeners_end(),
        solution_stdout.as_fd(),
    )?;
    drop((solution_stdout, interactor_stdout));

    let (program, patience) = (own_run.program, patience(own_run.limits));
    let mut transcript = Transcript::default();
    let (mut solver, mut judge) = (Party::new(own_runner), Party::new(their_runner));
    let mut asked_at = Instant::now();
    let mut is_deadlocked = false;
    let mut clock = TurnClock::start(own_wall);
    let mut read_at = None;
    while judge.facts.is_none() && !is_deadlocked && !clock.never_reads() {
        let before = Moment::of(&questions, &replies);
        step(
            &mut [&mut solver, &mut judge],
            [&mut questions, &mut replies],
            &mut transcript,
        )?;
        if solver.facts.is_none() {
            clock.charge(&before, &questions, &replies);
        }
        solver.stop_if(clock.is_late(Duration::ZERO))?;
        let silence = questions.spoke_at.max(replies.spoke_at).elapsed();
        if silence >= ASKING && asked_at.elapsed() >= ASKING {
            asked_at = Instant::now();
            solver.runner.ask_idle_time()?;
            judge.runner.ask_idle_time()?;
        }
        let has_failed = |facts: &Facts| cause_of(facts, limits, program).is_some();
        // An interactor that slept before it read the last words has not dealt with them.
        read_at = (!questions.is_unread()).then(|| read_at.unwrap_or_else(Instant::now));
        let since_read = read_at.map(|time| judge.heard_at.saturating_duration_since(time));
        let is_settled = judge.idle.min(silence).min(since_read.unwrap_or_default()) >= SETTLED;
        if questions.is_drained()
            && (is_settled
                || solver
                    .facts
                    .as_ref()
                    .is_some_and(|facts| !has_failed(facts)))
        {
            questions.close();
        }
        if solver.facts.is_some() || replies.is_drained() {
            replies.close();
        }
        is_deadlocked = judge.idle.min(silence) >= patience
            && (solver.facts.is_some() || solver.idle >= patience);
    }

    let had_ended = solver.facts.is_some();
    let heard_the_end = questions.is_closed();
    // An interactor whose replies nobody reads has to wait, through no fault of its own.
    let is_deaf = (questions.is_unread() || heard_the_end) && !replies.is_full();
    let never_reads = clock.never_reads() || is_deadlocked && !had_ended && replies.is_full();
    let theirs = judge.end()?;
    let feedback = their_run.folder_in(scratch.as_ref());
    let mut ruling = interactor.ruling(their_run, &theirs, "", Data::EMPTY, &feedback);
    questions.close();
    // An accepted solution must still end well, and may want the last replies. One that closed
    // its output may be about to fail, which would explain its silence.
    let is_awaited = ruling.cause.is_none() || heard_the_end && !is_deadlocked;
    // The interactor decides how much it reads, so the output limit holds only for the rest.
    let is_flood = |questions: &Stream| is_awaited && questions.bytes_undelivered() > limits.output;
    let alone_since = Instant::now();
    while is_awaited && solver.facts.is_none() {
        solver.stop_if(clock.is_late(alone_since.elapsed()) || is_flood(&questions))?;
        step(
            &mut [&mut solver],
            [&mut questions, &mut replies],
            &mut transcript,
        )?;
        if replies.is_drained() {
            replies.close();
        }
    }
    replies.pump(&mut transcript)?;
    let mut facts = solver.end()?;
    if is_flood(&questions) {
        facts.stop = Some(Stop::Output);
    }
    if !solver.was_stopped {
        // While the interactor waits for a core, so does the solution.
        let waking = WAKING * questions.messages.saturating_add(replies.messages);
        facts.starved = (facts.starved + theirs.starved).saturating_sub(waking.min(facts.wall / 3));
    }

    let own_fault = cause_of(&facts, limits, program).filter(|_| had_ended || is_awaited);
    let was_talking = replies.spoke_at.elapsed() < their_limits.cpu / 2;
    ruling.cause = match (ruling.cause, own_fault) {
        (Some(rejection @ Cause::Rejected { .. }), _) if !heard_the_end => Some(rejection),
        (Some(fault @ Cause::Judge(_)), _) if !heard_the_end && theirs.stop.is_none() => {
            Some(fault)
        }
        (_, Some(Cause::WallTime)) if was_talking && !solver.was_stopped => {
            Some(Cause::EndlessDialogue)
        }
        (_, Some(fault)) => Some(fault),
        _ if never_reads => Some(Cause::UnreadReplies),
        _ if is_deadlocked && is_deaf => {
            Some(interactor.fault("hung without reading or answering"))
        }
        _ if is_deadlocked => Some(Cause::Deadlock),
        _ if theirs.stop == Some(Stop::Cpu) && was_talking && !had_ended => {
            Some(Cause::EndlessDialogue)
        }
        (Some(rejection @ Cause::Rejected { .. }), None) => {
            thread_crash(&facts, limits, program).or(Some(rejection))
        }
        (cause, None) => cause,
    };
    Ok(Conversation {
        facts,
        ruling,
        lines: transcript.into_lines(),
        log: scratch.and_then(|it| it.open(path_of(Argument::Output)).ok()),
        feedback: feedback.unwrap_or_default(),
        is_interactor_reliable: !RunCache::lacks_library(&theirs),
    })
}

/// Waits for something to happen, and deals with it.
fn step(
    parties: &mut [&mut Party<'_>],
    streams: [&mut Stream; 2],
    transcript: &mut Transcript,
) -> Result<(), SandboxError> {
    let mut watched: Vec<_> = (parties.iter())
        .map(|party| PollFd::from_borrowed_fd(party.runner.news_source(), PollFlags::IN))
        .chain(streams.iter().flat_map(|stream| stream.interests()))
        .collect();
    let timeout = Timespec::try_from(ASKING).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout))).map_err(io::Error::from)?;
    if interrupt::requested() {
        return Err(SandboxError::Interrupted);
    }
    let has_news: Vec<_> = watched
        .iter()
        .map(|source| !source.revents().is_empty())
        .collect();
    for stream in streams {
        stream.pump(transcript)?;
    }
    for (party, _) in parties
        .iter_mut()
        .zip(has_news)
        .filter(|(_, has_news)| *has_news)
    {
        party.listen()?;
    }
    Ok(())
}
