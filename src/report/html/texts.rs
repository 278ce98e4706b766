//! A class fails in few ways and often hands in the same file, so the page stores each text once.

use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Texts(HashMap<String, usize>);

impl Texts {
    pub fn index(&mut self, text: &str) -> usize {
        let next = self.0.len();
        (self.0.get(text).copied())
            .unwrap_or_else(|| *self.0.entry(text.to_owned()).or_insert(next))
    }

    pub fn into_list(self) -> Vec<String> {
        let mut texts = Vec::from_iter(self.0);
        texts.sort_unstable_by_key(|(_, index)| *index);
        texts.into_iter().map(|(text, _)| text).collect()
    }
}
