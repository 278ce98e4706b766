//! The inputs that edits start from: stored tests, and new inputs that showed something new.
//!
//! An input is kept for a feature, such as a kind of answer at a size, that few others have. Edits
//! choose among features and not among inputs, so a rare answer gets as much effort as a common one.
//!
//! A round sees only what rounds well before it have kept, and waits for those. So a seed gives
//! the same inputs on any number of threads.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{NewTest, Origin, read_input};
use crate::files::{KIB, MIB};
use crate::problem::{Problem, Test};
use crate::sandbox::interrupt;

/// The smallest tests are read, up to this many and this much in all.
const MOST_STORED: usize = 200;
const STORED_BYTES: u64 = 2 * MIB;
const LARGEST_KEPT: u64 = 32 * KIB;
/// A feature is common once it has this many inputs.
const COMMON: usize = 2;
const MOST_FEATURES: usize = 512;
/// Whatever its features, one input in this many is kept.
const KEPT_ANYWAY: u64 = 40;
/// Keeping costs a validation, so one more round is passed over after each this many.
const ROUNDS_PER_GAP: u64 = 100;

pub(super) struct Parent {
    pub input: Vec<u8>,
    pub origin: Origin,
}

/// The smallest of a problem's tests, the very smallest first, with their inputs.
pub(super) fn small_tests(problem: &Problem) -> Vec<(&Test, Vec<u8>)> {
    let sized = (problem.tests.iter()).filter_map(|it| Some((it.input.metadata().ok()?.len(), it)));
    let mut tests = Vec::from_iter(sized);
    tests.sort_by_key(|&(size, _)| size);
    let mut total = 0;
    tests.retain(|&(size, _)| {
        total += size;
        total <= STORED_BYTES
    });
    let read = |(_, test): (u64, &'_ Test)| read_input(problem, &test.input).ok();
    let tests = tests.into_iter().take(MOST_STORED);
    let mut tests = Vec::from_iter(tests.filter_map(|it| Some((it.1, read(it)?))));
    tests.dedup_by(|one, other| one.1 == other.1);
    tests
}

type Features = [u64; 3];

#[derive(Default)]
pub(super) struct Corpus {
    state: Mutex<State>,
    has_advanced: Condvar,
}

#[derive(Default)]
struct State {
    /// All rounds before this one have ended.
    settled: u64,
    /// Later rounds that have ended, with what they keep.
    ended: BTreeMap<u64, Option<(Features, Arc<Parent>)>>,
    /// The earliest round that ended the search.
    last: Option<u64>,
    /// For each feature in the order of discovery, its inputs with their rounds.
    buckets: Vec<Vec<(u64, Arc<Parent>)>>,
    bucket_of: HashMap<u64, usize>,
}

/// One round's use of the corpus. Later rounds wait until it is dropped.
pub(super) struct CorpusView<'a> {
    corpus: &'a Corpus,
    round: u64,
    kept: Option<(Features, Arc<Parent>)>,
}

impl Corpus {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn view(&self, round: u64) -> CorpusView<'_> {
        CorpusView {
            corpus: self,
            round,
            kept: None,
        }
    }

    /// Rounds after this one may never end, so none waits for them.
    pub fn close_at(&self, round: u64) {
        let mut state = self.lock();
        state.last = Some(state.last.map_or(round, |last| last.min(round)));
    }
}

impl CorpusView<'_> {
    /// The state, and the first round that this one does not see.
    fn settled(&self) -> (MutexGuard<'_, State>, u64) {
        let horizon = horizon_of(self.round);
        let mut state = self.corpus.lock();
        while state.settled < horizon
            && state.last.is_none_or(|last| self.round < last)
            && !interrupt::requested()
        {
            let waited = (self.corpus.has_advanced).wait_timeout(state, Duration::from_millis(20));
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        (state, horizon)
    }

    /// One of the kept inputs. `choices` are random numbers.
    pub fn parent(&self, choices: [usize; 2]) -> Option<Arc<Parent>> {
        let (state, horizon) = self.settled();
        let features = state.buckets.partition_point(|it| it[0].0 < horizon);
        let bucket = &state.buckets[choices[0].checked_rem(features)?];
        let inputs = bucket.partition_point(|it| it.0 < horizon);
        Some(bucket[choices[1] % inputs].1.clone())
    }

    /// All that this round or an earlier one sees, each once.
    pub fn seen_by(&self, round: u64) -> Vec<Arc<Parent>> {
        let (state, _) = self.settled();
        let kept = state.buckets.iter().flatten().cloned();
        let seen = BTreeMap::from_iter(kept.filter(|it| it.0 < horizon_of(round)));
        seen.into_values().collect()
    }

    /// Whether the test is worth a validation, in order to be kept.
    pub fn wants(&self, test: &NewTest) -> bool {
        let is_its_turn = scramble(self.round).is_multiple_of(1 + self.round / ROUNDS_PER_GAP);
        if !is_its_turn || test.input.len() as u64 > LARGEST_KEPT {
            return false;
        }
        let (state, horizon) = self.settled();
        let features = state.buckets.partition_point(|it| it[0].0 < horizon);
        let count = |feature| {
            let bucket = &state.buckets[*state.bucket_of.get(feature)?];
            Some(bucket.partition_point(|it| it.0 < horizon))
        };
        let is_rare = |feature| count(feature).unwrap_or(0) < COMMON;
        self.round.is_multiple_of(KEPT_ANYWAY)
            || features < MOST_FEATURES && features_of(test).iter().any(is_rare)
    }

    pub fn keep(&mut self, test: &NewTest) {
        let parent = Parent {
            input: test.input.clone(),
            origin: test.origin.clone(),
        };
        self.kept = Some((features_of(test), Arc::new(parent)));
    }
}

impl Drop for CorpusView<'_> {
    fn drop(&mut self) {
        let state = &mut *self.corpus.lock();
        state.ended.insert(self.round, self.kept.take());
        while let Some(kept) = state.ended.remove(&state.settled) {
            if let Some((features, parent)) = kept {
                for feature in features {
                    let bucket = *(state.bucket_of.entry(feature)).or_insert(state.buckets.len());
                    if bucket == state.buckets.len() {
                        state.buckets.push(Vec::new());
                    }
                    state.buckets[bucket].push((state.settled, parent.clone()));
                }
            }
            state.settled += 1;
        }
        self.corpus.has_advanced.notify_all();
    }
}

/// The first round that this one does not see. The gap lets threads work side by side.
fn horizon_of(round: u64) -> u64 {
    round.saturating_sub(12 + round / 8)
}

/// The same value always gives the same number.
pub(super) fn scramble(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(super) fn words_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|it| !it.is_empty())
}

/// How many digits a number has before its point. `None` for any other word.
pub(super) fn digits_of(word: &[u8]) -> Option<usize> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let whole = digits.iter().take_while(|it| it.is_ascii_digit()).count();
    (whole > 0 && matches!(digits.get(whole), None | Some(b'.'))).then_some(whole)
}

/// Special answers such as 0, -1 and NO are classes of their own, and others go by their size.
fn class_of(word: &[u8]) -> u64 {
    let is_whole = || (word.iter().skip_while(|&&it| it != b'.').skip(1)).all(|&it| it == b'0');
    match digits_of(word) {
        Some(_) if matches!(word, b"0" | b"1" | b"-1") => scramble(word),
        Some(digits) => scramble((digits.ilog2(), word[0] == b'-', is_whole())),
        None if word.len() > 12 => 0,
        None => scramble(word[0]),
    }
}

/// The kind of answer at the input's size, the input's largest number, and its first line.
pub(super) fn features_of(test: &NewTest) -> Features {
    let size = words_of(&test.input).map(|word| word.len() / 20 + 1);
    let size = (size.sum::<usize>() + 1).ilog2();
    let size = if size < 6 { size } else { size / 2 + 3 };
    let answer = || words_of(&test.answer).map(class_of);
    let largest = words_of(&test.input).filter_map(digits_of).max();
    let first_line = test.input.split(|&byte| byte == b'\n').next();
    let header = words_of(first_line.unwrap_or_default()).take(3);
    let header = Vec::from_iter(header.map(|word| digits_of(word).map(usize::ilog2)));
    [
        scramble((0, answer().next(), answer().nth(1).is_some(), size)),
        scramble((1, largest.map(|it| it.min(20)), test.input.contains(&b'-'))),
        scramble((2, header, answer().last())),
    ]
}
