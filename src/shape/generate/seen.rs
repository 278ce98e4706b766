//! A set for values that were drawn at random, and so need no strong hash.
//!
//! A hash table of a million values misses the processor's cache at every step. Here a Bloom filter
//! of one byte a value, which fits there, knows most values to be new. They are then only appended
//! to a bucket, and a bucket is searched for the few others.

use std::collections::HashSet;
use std::hash::BuildHasherDefault;

use crate::shape::mixer::Mixer;

const VALUES_PER_WORD: usize = 8;
const WORDS_PER_BUCKET: usize = 16;

pub(super) struct Seen {
    filter: Vec<u64>,
    buckets: Vec<Vec<u64>>,
    /// The pairs that do not fit 64 bits.
    wide: HashSet<(i128, i128), BuildHasherDefault<Mixer>>,
}

impl Seen {
    /// It slows down if it gets many times more values than this.
    pub fn with_capacity(capacity: usize) -> Self {
        let words = capacity / VALUES_PER_WORD + 1;
        let room = capacity.min(VALUES_PER_WORD * WORDS_PER_BUCKET * 5 / 4);
        let buckets = (0..words.div_ceil(WORDS_PER_BUCKET)).map(|_| Vec::with_capacity(room));
        Self {
            filter: vec![0; words],
            buckets: buckets.collect(),
            wide: HashSet::default(),
        }
    }

    /// Returns whether the pair is new.
    pub fn insert(&mut self, pair: (i128, i128)) -> bool {
        let (Ok(high), Ok(low)) = (u32::try_from(pair.0), u32::try_from(pair.1)) else {
            return self.wide.insert(pair);
        };
        let key = u64::from(high) << 32 | u64::from(low);
        let hash = Mixer::hash_of(Mixer::hash_of(key));
        let position = (((hash >> 32) * self.filter.len() as u64) >> 32) as usize;
        let bits = (0..4).fold(0_u64, |bits, nth| bits | 1 << (hash >> (6 * nth) & 63));
        let bucket = &mut self.buckets[position / WORDS_PER_BUCKET];
        if self.filter[position] & bits == bits && bucket.contains(&key) {
            return false;
        }
        self.filter[position] |= bits;
        bucket.push(key);
        true
    }

    /// The same for one number from 0.
    pub fn insert_number(&mut self, number: i128) -> bool {
        self.insert((number >> 32, number & 0xffff_ffff))
    }
}
