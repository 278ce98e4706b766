//! Puts the cases of many inputs into one.

use std::collections::HashSet;

use super::model::{Rounds, Shape, Statement};

impl Shape {
    /// One input with as many of these inputs' cases as the description allows, from the first on
    /// and each once. `None` where it has no cases, or no two of them fit together.
    pub(crate) fn packed(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        let block = self.cases()?;
        let ends_with_blank = matches!(block.body.last(), Some(Statement::Blank { .. }));
        let (mut cases, mut seen, mut frame) = (Vec::new(), HashSet::new(), None);
        for input in inputs {
            let mut spans = Vec::new();
            let read =
                self.for_each_case(input, |start, end, _| spans.push(start.offset..end.offset));
            let (Some(()), Some(first), Some(last)) = (read, spans.first(), spans.last()) else {
                continue;
            };
            frame.get_or_insert((&input[..first.start], spans.len(), &input[last.end..]));
            for span in spans {
                let mut case = input[span].to_vec();
                // The last case of a file may lack the line breaks that another needs.
                let ending: &[u8] = if ends_with_blank { b"\n\n" } else { b"\n" };
                while !case.ends_with(ending) {
                    case.push(b'\n');
                }
                if seen.insert(case.clone()) {
                    cases.push(case);
                }
            }
        }
        let (head, old_count, tail) = frame?;
        let with = |count: usize| {
            let heads = match block.rounds {
                Rounds::Exactly(_) => with_count(head, old_count, count),
                Rounds::Until { .. } => vec![head.to_vec()],
            };
            let body = cases[..count].concat();
            let mut files = heads.iter().map(|head| [head, &body, tail].concat());
            files.find(|file| self.validate(file).is_ok())
        };
        let counts = Vec::from_iter(2..=cases.len());
        let fitting = counts.partition_point(|count| with(*count).is_some());
        self.canonical(&with(*counts.get(fitting.checked_sub(1)?)?)?)
    }
}

/// The head once for each of its words that may be the number of cases, with that word changed.
fn with_count(head: &[u8], old: usize, new: usize) -> Vec<Vec<u8>> {
    let words = Vec::from_iter(head.split_inclusive(u8::is_ascii_whitespace));
    let (old, new) = (old.to_string(), new.to_string());
    let places = (0..words.len()).filter(|at| words[*at].trim_ascii_end() == old.as_bytes());
    let changed = |at: usize| {
        let (before, after) = (words[..at].concat(), words[at..].concat());
        [&before, new.as_bytes(), &after[old.len()..]].concat()
    };
    places.map(changed).collect()
}

#[cfg(test)]
mod tests {
    use crate::shape::Shape;

    fn packed(description: &str, inputs: &[&str]) -> Option<String> {
        let inputs = Vec::from_iter(inputs.iter().map(|it| it.as_bytes()));
        let packed = Shape::parse(description).unwrap().packed(&inputs)?;
        String::from_utf8(packed).ok()
    }

    #[test]
    fn cases_are_packed_up_to_the_bounds() {
        let counted = "k = int(1, 1), t = int(1, 3)\ncases t { n = int(1, 9) }";
        let inputs = ["1 1\n5\n", "no input", "1 2\n5\n6", "1 2\n7\n8\n"];
        assert_eq!(packed(counted, &inputs).unwrap(), "1 3\n5\n6\n7\n");
        let summed = "cases until \"0\" {\nn = int(1, 9)\nsum(n) <= 12\n}";
        assert_eq!(
            packed(summed, &["5\n0\n", "6\n0\n", "7\n0\n"]).unwrap(),
            "5\n6\n0\n"
        );
        assert_eq!(packed("n = int(1, 9)", &["1\n", "2\n"]), None);
    }
}
