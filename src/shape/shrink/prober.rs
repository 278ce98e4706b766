//! Asks the caller about candidates, sparingly, and the searches that both shrinkers share.

use std::collections::HashSet;
use std::ops::Range;

/// Bytes of candidates that may be built in vain in a row. The caller's budget cannot see those.
const MAX_IDLE_BYTES: usize = 256 << 20;

/// Into how many pieces a sequence is cut at most. Finer cuts wait until coarser ones do no more.
pub(super) const EFFORTS: [i128; 3] = [4, 32, 512];

/// What became of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Probe {
    /// It fails as the original does.
    Fails,
    Passes,
    /// Give up, and return the best so far.
    Stop,
}

pub(super) struct Stopped;

/// Whether something smaller was found.
pub(super) type Progress = Result<bool, Stopped>;

pub(super) struct Prober<'a> {
    still_fails: &'a mut dyn FnMut(&[u8]) -> Probe,
    seen: HashSet<blake3::Hash>,
    idle_bytes: usize,
    pub best: Vec<u8>,
}

impl<'a> Prober<'a> {
    pub fn new(input: &[u8], still_fails: &'a mut dyn FnMut(&[u8]) -> Probe) -> Self {
        Self {
            still_fails,
            seen: HashSet::from([blake3::hash(input)]),
            idle_bytes: 0,
            best: input.to_vec(),
        }
    }

    /// Notes a candidate that is not worth a probe.
    pub fn skip(&mut self) -> Progress {
        self.idle_bytes += self.best.len() + 1000;
        if self.idle_bytes > MAX_IDLE_BYTES {
            return Err(Stopped);
        }
        Ok(false)
    }

    pub fn is_new(&self, candidate: &[u8]) -> bool {
        !self.seen.contains(&blake3::hash(candidate))
    }

    /// Makes the candidate the best if it is new and fails.
    pub fn probe(&mut self, candidate: Vec<u8>) -> Progress {
        if !self.seen.insert(blake3::hash(&candidate)) {
            return self.skip();
        }
        self.idle_bytes = 0;
        match (self.still_fails)(&candidate) {
            Probe::Fails => self.best = candidate,
            Probe::Passes => return Ok(false),
            Probe::Stop => return Err(Stopped),
        }
        Ok(true)
    }
}

/// Repeats a pass at each effort until it finds nothing.
pub(super) fn until_stuck(mut pass: impl FnMut(i128) -> Progress) {
    for effort in EFFORTS {
        loop {
            match pass(effort) {
                Ok(true) => {}
                Ok(false) => break,
                Err(Stopped) => return,
            }
        }
    }
}

/// Cuts pieces out of a sequence: halves first, then quarters, down to `length / effort`.
pub(super) fn cut_pieces(
    mut length: i128,
    effort: i128,
    mut cut: impl FnMut(Range<i128>) -> Progress,
) -> Progress {
    let before = length;
    let mut size = length;
    while length > 0 {
        size = (size.min(length) + 1) / 2;
        if length / size > effort {
            break;
        }
        // From the back: a prefix is the likeliest to be valid, and the rest keep their places.
        let mut end = length;
        while end > 0 {
            let start = (end - size).max(0);
            if cut(start..end)? {
                length -= end - start;
            }
            end = start;
        }
        if size == 1 {
            break;
        }
    }
    Ok(length < before)
}

/// Moves as far as it can of `distance`. `step` takes the whole way gone, not an increment.
pub(super) fn descend(distance: i128, mut step: impl FnMut(i128) -> Progress) -> Progress {
    for gone in (distance - 2..=distance).rev().filter(|&gone| gone > 0) {
        if step(gone)? {
            return Ok(true);
        }
    }
    // A value that cannot move at all is found out in three probes, not thirty.
    let mut good: i128 = 0;
    let mut bad = distance - 2;
    for gone in [distance / 2, 1, 2] {
        if good == 0 && 0 < gone && gone < bad && step(gone)? {
            good = gone;
        }
    }
    while good > 0 && bad - good > 1 {
        // Halves the digits of what is left first, as most failures need only small values.
        let (most, least) = (distance - good, distance - bad);
        let left: i128 = if most / 4 > least {
            most.isqrt() * least.isqrt()
        } else {
            (most + least) / 2
        };
        let gone = (distance - left).clamp(good + 1, bad - 1);
        if step(gone)? {
            good = gone;
        } else {
            bad = gone;
        }
    }
    Ok(good > 0)
}
