//! Finds more tests where there are few: edits of them that the validator accepts.
//!
//! Much holds by chance in three samples, and a wrong layout fits them as well as the right one.
//! Edits know of neither, so they reach inputs that no question about a draft would.

use std::collections::{BTreeMap, HashSet};

use super::examiner::Oracle;
use super::sample::Example;
use crate::shape::generate::Random;
use crate::shape::{Edit, edit};

/// With this many tests, little holds by chance.
const ENOUGH_TESTS: usize = 8;
const EDITS: u64 = 600;
/// About how many values the edits may have, in turn.
const SIZES: [usize; 4] = [24, 40, 60, 150];
const LARGEST_PARENT: usize = 10_000;

/// The inputs that the validator accepted, and how many it was asked about.
pub(super) fn explore(examples: &[Example], oracle: Oracle<'_>) -> (Vec<Vec<u8>>, u32) {
    let is_parent = |it: &&Example| it.is_whole && it.input.len() <= LARGEST_PARENT;
    let parents = Vec::from_iter(examples.iter().filter(is_parent).map(|it| it.input));
    let Some(first) = parents.first().filter(|_| examples.len() < ENOUGH_TESTS) else {
        return (Vec::new(), 0);
    };
    // What a validator accepts says nothing of the format unless it reads to the end.
    if oracle(&[first, b"? 7 ?\n".as_slice()].concat()) != Some(false) {
        return (Vec::new(), 1);
    }
    let (mut accepted, mut questions) = (Vec::new(), 1);
    let mut seen: HashSet<_> = parents.iter().map(|it| it.to_vec()).collect();
    // Each kind is edited as often as any other, so that the few of another size are not drowned.
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for parent in parents {
        kinds
            .entry(kind_of(parent))
            .or_default()
            .push(parent.to_vec());
    }
    let mut random = Random::new(1);
    for seed in 0..EDITS {
        let [input, donor] = [(); 2].map(|()| {
            let kind = kinds.values().nth(random.below(kinds.len()));
            let kind = kind.expect("the place is below the length");
            // The later of two has been through more edits.
            &kind[random.below(kind.len()).max(random.below(kind.len()))]
        });
        let edited = edit(Edit {
            most_values: SIZES[seed as usize % SIZES.len()],
            grows: false,
            input,
            donor,
            seed,
        });
        if edited.len() > LARGEST_PARENT || !seen.insert(edited.clone()) {
            continue;
        }
        questions += 1;
        match oracle(&edited) {
            Some(true) => {
                (kinds.entry(kind_of(&edited)).or_default()).push(edited.clone());
                accepted.push(edited);
            }
            Some(false) => {}
            None => break,
        }
    }
    (accepted, questions)
}

/// Its lines and its words, roughly.
fn kind_of(input: &[u8]) -> [u32; 2] {
    let count = |end: u8| input.iter().filter(|&&byte| byte == end).count();
    [count(b'\n'), count(b' ')].map(|it| (it * it + 1).ilog2())
}
