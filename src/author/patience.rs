//! How long the reference may take on a small input that no person's program made.
//!
//! Such an input may break a promise that no validator checks, and then the reference may never
//! end. So each timeout shortens the next wait, but never below what answers have needed.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::vetter::UNVALIDATED_TIME;

/// The bytes of the largest input that counts as small.
pub(super) const SMALL_INPUT: usize = 1000;

#[derive(Default)]
pub(super) struct Patience {
    timeouts: AtomicU32,
    slowest_answer_ms: AtomicU64,
}

impl Patience {
    pub fn within(&self, most: Duration) -> Duration {
        let needed = Duration::from_millis(self.slowest_answer_ms.load(Relaxed) * 2);
        let shortened = most / 4u32.saturating_pow(self.timeouts.load(Relaxed));
        shortened.max(needed).max(UNVALIDATED_TIME).min(most)
    }

    pub fn note_answer(&self, time: Duration) {
        (self.slowest_answer_ms).fetch_max(time.as_millis() as u64, Relaxed);
    }

    pub fn note_timeout(&self) {
        self.timeouts.fetch_add(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timeouts_shorten_the_wait_down_to_what_answers_need() {
        let (patience, most) = (Patience::default(), Duration::from_secs(4));
        assert_eq!(patience.within(most), most);
        patience.note_timeout();
        assert_eq!(patience.within(most), Duration::from_secs(1));
        (0..100).for_each(|_| patience.note_timeout());
        assert_eq!(patience.within(most), UNVALIDATED_TIME);
        patience.note_answer(Duration::from_millis(700));
        assert_eq!(patience.within(most), Duration::from_millis(1400));
        patience.note_answer(Duration::from_secs(9));
        assert_eq!(patience.within(most), most);
    }
}
