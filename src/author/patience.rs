//! How long the reference or a validator may take on a small input that no person's program made.
//!
//! Such an input may break a promise that nothing checks, and then a right program may never
//! end. So each timeout shortens the next wait, but never below what answers have needed.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::vetter::UNVALIDATED_TIME;
use super::{NewTest, Origin};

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

    /// `has_answered` is false for a crash too, which says nothing of the time that is needed.
    pub fn note(&self, time: Duration, limit: Duration, has_answered: bool) {
        if has_answered {
            (self.slowest_answer_ms).fetch_max(time.as_millis() as u64, Relaxed);
        } else if time >= limit {
            self.timeouts.fetch_add(1, Relaxed);
        }
    }
}

/// Whether the test is one that [`Patience`] is for.
pub(super) fn is_small_guess(test: &NewTest) -> bool {
    test.input.len() <= SMALL_INPUT
        && !test.origin.is_authored()
        && !matches!(test.origin, Origin::Test(_))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timeouts_shorten_the_wait_down_to_what_answers_need() {
        let (patience, most) = (Patience::default(), Duration::from_secs(4));
        assert_eq!(patience.within(most), most);
        patience.note(most, most, false);
        assert_eq!(patience.within(most), Duration::from_secs(1));
        (0..100).for_each(|_| patience.note(most, most, false));
        assert_eq!(patience.within(most), UNVALIDATED_TIME);
        patience.note(Duration::from_millis(700), most, true);
        assert_eq!(patience.within(most), Duration::from_millis(1400));
        patience.note(Duration::from_secs(9), most, true);
        assert_eq!(patience.within(most), most);
    }
}
