//! Works out how much of a dialogue's time on the clock is the solution's.

use std::time::{Duration, Instant};

use super::dialogue::Stream;

/// A shorter wait for the solution is the cost of carrying its words.
const SHORTEST_TURN: Duration = Duration::from_millis(1);

/// The state of the two streams before a step of the dialogue.
pub(super) struct Moment {
    time: Instant,
    last_spoken: Instant,
    /// Whether the solution is so far ahead of the interactor that it has to wait.
    is_blocked: bool,
    /// How many bytes of the replies it has read, if it is blocked and more are waiting.
    replies_read: Option<u64>,
}

impl Moment {
    pub fn of(questions: &Stream, replies: &Stream) -> Self {
        let is_blocked = questions.is_full();
        Self {
            time: Instant::now(),
            last_spoken: questions.spoke_at.max(replies.spoke_at),
            is_blocked,
            replies_read: (is_blocked && replies.is_unread()).then(|| replies.bytes_read()),
        }
    }
}

pub(super) struct TurnClock {
    limit: Duration,
    /// The silences that the solution ended.
    turns: Duration,
    /// The time in which it only wanted to write more, and left replies unread.
    not_reading: Duration,
    delay_at_start: Duration,
}

impl TurnClock {
    pub fn start(limit: Duration) -> Self {
        Self {
            limit,
            turns: Duration::ZERO,
            not_reading: Duration::ZERO,
            delay_at_start: scheduling_delay().unwrap_or_default(),
        }
    }

    /// Charges the solution for its part of the time since `before`.
    pub fn charge(&mut self, before: &Moment, questions: &Stream, replies: &Stream) {
        let turn = (questions.spoke_at).saturating_duration_since(before.last_spoken);
        if turn >= SHORTEST_TURN && !before.is_blocked {
            self.turns += turn;
        }
        if (before.replies_read).is_some_and(|count| count == replies.bytes_read()) {
            self.not_reading += before.time.elapsed();
        }
    }

    /// Whether its turns, with `more`, are over the limit.
    pub fn is_late(&self, more: Duration) -> bool {
        // On a busy machine, this thread hears the solution late through no fault of its own.
        let delay = || (scheduling_delay().unwrap_or_default()).saturating_sub(self.delay_at_start);
        self.turns + more > self.limit && self.turns.saturating_sub(delay()) + more > self.limit
    }

    pub fn never_reads(&self) -> bool {
        self.not_reading > self.limit
    }
}

/// Returns how long this thread has waited for a core in all, where the kernel keeps count.
fn scheduling_delay() -> Option<Duration> {
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(Duration::from_nanos(
        figures.split(' ').nth(1)?.parse().ok()?,
    ))
}
