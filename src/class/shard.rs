//! One of several equal parts of a class.

use std::str::FromStr;

const MOST_PARTS: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Authors are dealt out like cards, by their place in the alphabet.
    pub fn holds(self, place: usize) -> bool {
        place % self.count as usize + 1 == self.index as usize
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse::<u32>().ok();
        text.split_once('/')
            .and_then(|(index, count)| number(index).zip(number(count)))
            .filter(|(index, count)| (1..=*count).contains(index) && *count <= MOST_PARTS)
            .map(|(index, count)| Self { index, count })
            .ok_or_else(|| {
                format!("write a part and the number of parts, from 1/4 to 4/4 for four; there can be {MOST_PARTS}")
            })
    }
}
