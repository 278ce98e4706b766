//! Fills the placeholders of a language's commands. A value is never split or read as a template.

use std::collections::BTreeMap;

use crate::files::{KIB, MIB};

#[derive(Clone, Debug, Default)]
pub(super) struct Values(BTreeMap<&'static str, Vec<String>>);

impl Values {
    /// A word that holds the placeholder is repeated for each value, and so dropped for none.
    pub fn set(&mut self, name: &'static str, values: impl IntoIterator<Item = impl ToString>) {
        self.0.insert(
            name,
            values.into_iter().map(|value| value.to_string()).collect(),
        );
    }

    /// Sizes a runtime so that three quarters of `bytes` can be live data, from 128 MiB up.
    /// `statics` is the size of the program's global arrays, which its collector does not count.
    pub fn set_memory(&mut self, bytes: u64, statics: u64) {
        let mib = bytes / MIB;
        let without = |reserve: u64| mib.saturating_sub(reserve).max(mib / 2).max(8);
        let heap = without((mib / 8).clamp(20, 64));
        // Java's old generation must hold the three quarters as one array.
        let young = (heap.saturating_sub(mib * 3 / 4 + 4)).clamp(6.min(heap / 2), heap / 2);
        // A collector that only aims at a size passes it by a tenth or so.
        let soft_heap = without((mib * 3 / 16).clamp(29, 128));
        // Arrays that could never fit are mostly left untouched.
        let statics = Some(statics / MIB).filter(|size| *size < soft_heap);
        self.set("memory_mib", [mib]);
        self.set("heap_mib", [heap]);
        self.set("young_mib", [young]);
        // V8 keeps three of these, and rounds up to a power of two. Its own default is 16.
        let power_of_two = |size: u64| [1 << size.clamp(2, 16).ilog2()];
        self.set("nursery_mib", power_of_two(young / 3));
        // With less, V8 promotes garbage and then collects a full heap again and again.
        self.set("semi_space_mib", power_of_two((young / 3).max(mib / 32)));
        self.set(
            "soft_heap_mib",
            [(soft_heap - statics.unwrap_or(0)).max(mib / 16)],
        );
        // Java takes no more than 1 GiB, and Node must stay below the real limit.
        self.set("stack_kib", [bytes.clamp(MIB, 1024 * MIB) / KIB * 15 / 16]);
    }

    pub fn fill(&self, word: &str) -> Vec<String> {
        let first = (self.0.iter())
            .filter_map(|(name, values)| Some((word.find(&format!("{{{name}}}"))?, name, values)))
            .min();
        let Some((at, name, values)) = first else {
            return vec![word.to_owned()];
        };
        let rests = self.fill(&word[at + name.len() + 2..]);
        let join = |value: &String| -> Vec<String> {
            rests
                .iter()
                .map(|rest| format!("{}{value}{rest}", &word[..at]))
                .collect()
        };
        values.iter().flat_map(join).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_heap_fits_its_limit_and_holds_three_quarters_of_it() {
        for mib in 16..5000 {
            let mut values = Values::default();
            values.set_memory(mib * MIB, 0);
            let [heap, young, soft] = ["{heap_mib}", "{young_mib}", "{soft_heap_mib}"]
                .map(|name| values.fill(name)[0].parse::<u64>().unwrap());
            assert!(
                0 < young && young < heap && soft <= heap && heap < mib,
                "{mib}"
            );
            assert!(mib < 128 || (heap - young).min(soft) > mib * 3 / 4, "{mib}");
        }
    }

    #[test]
    fn a_value_stays_one_word_of_plain_text() {
        let mut values = Values::default();
        values.set("main", ["a b {folder}.py"]);
        values.set("folder", ["/f"]);
        values.set("library", ["x", "y"]);
        values.set("none", [""; 0]);
        assert_eq!(values.fill("{folder}/{main}"), ["/f/a b {folder}.py"]);
        assert_eq!(values.fill("-I{library}"), ["-Ix", "-Iy"]);
        assert_eq!(values.fill("-I{none}"), [""; 0]);
        assert_eq!(values.fill("{print}"), ["{print}"]);
    }
}
