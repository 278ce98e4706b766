//! A quick hash, for where a collision costs only time.

use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

#[derive(Default)]
pub(super) struct Mixer(u64);

impl Mixer {
    pub fn hash_of(value: impl Hash) -> u64 {
        BuildHasherDefault::<Self>::default().hash_one(value)
    }
}

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn write_u128(&mut self, word: u128) {
        self.write_u64(word as u64);
        self.write_u64((word >> 64) as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
