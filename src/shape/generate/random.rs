//! Random numbers that depend on nothing but the words of ChaCha8.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub(in crate::shape) struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        let mut key = [0_u8; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Uniform from `low` to `high`, both included.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        if low >= high {
            return low;
        }
        let width: u128 = high.abs_diff(low);
        let mask: u128 = u128::MAX >> width.leading_zeros();
        loop {
            let mut word = u128::from(self.0.next_u64());
            if mask > u128::from(u64::MAX) {
                word = word << 64 | u128::from(self.0.next_u64());
            }
            if word & mask <= width {
                return low + (word & mask) as i128;
            }
        }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0, count as i128 - 1) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
