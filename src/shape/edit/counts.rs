//! Guesses what a number counts, and changes the number together with it.

use super::document::{Document, List};
use super::rows::{Context, RowSampler, integer_range, make_tree};
use super::words::{Number, spell};
use crate::shape::generate::Random;

/// A list of `factor * count + offset` rows, and how usual that is.
const LENGTHS: [(Length, usize); 6] = [
    (Length::new(1, 0), 12),
    (Length::new(1, -1), 5),
    (Length::new(2, 0), 3),
    (Length::new(1, 1), 1),
    (Length::new(2, -2), 1),
    (Length::new(3, 0), 1),
];
/// A counted run of lines is looked for in this many blocks below its count.
const MOST_BLOCKS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
struct Length {
    factor: i128,
    offset: i128,
}

impl Length {
    const fn new(factor: i128, offset: i128) -> Self {
        Self { factor, offset }
    }

    fn of(self, count: i128) -> usize {
        (self.factor * count + self.offset).max(0) as usize
    }
}

/// One reading of a number as the count of some lists.
pub(super) struct Count {
    line: usize,
    word: usize,
    pub value: i128,
    /// Words and letters come first, then runs of lines from the last up, so that a change of one
    /// moves none of the later.
    lists: Vec<(List, Length)>,
}

impl Count {
    /// A small file has several readings, and this chooses one at random. `None` if there is none.
    pub fn guess(
        document: &Document,
        (line, word): (usize, usize),
        random: &mut Random,
    ) -> Option<Self> {
        let value = (document.integer(line, word)).filter(|it| (1..1 << 24).contains(it))?;
        let mut lists = Vec::new();
        let rest = document.lines[line].len() - word - 1;
        if let Some(length) = length_for(rest, value).filter(|it| it.offset == 0)
            && (rest > 2 || random.below(3) == 0)
        {
            let first = word + 1;
            lists.push((List::Words { line, first }, length));
        } else {
            let mut across = lists_across(document, line, value);
            let runs = runs_of_lines(document, line, value, random);
            match random.below(8) {
                0 | 1 if !runs.is_empty() => across.clear(),
                // Later lines of that length may belong to another count or case.
                2 => across.truncate(1),
                3 => across.retain(|_| random.below(2) == 0),
                _ => {}
            }
            let is_both = across.is_empty() || random.below(2) == 0;
            lists.extend(across);
            lists.extend(runs.into_iter().filter(|_| is_both));
        }
        (!lists.is_empty()).then_some(Self {
            line,
            word,
            value,
            lists,
        })
    }

    /// The largest value at which its lists have about `cells` words and letters.
    pub fn most_within(&self, document: &Document, cells: usize) -> i128 {
        let width = |list: &List| match list {
            List::Lines(range) => Some(document.lines[range.start].join(&b' ').len() / 4 + 1),
            _ => None,
        };
        let each = |(list, length): &(List, Length)| width(list).unwrap_or(1) * length.of(2);
        let most = cells / self.lists.iter().map(each).sum::<usize>().max(1) * 2;
        let runs = self.lists.iter().filter(|it| width(&it.0).is_some());
        let is_square = (1..self.lists.len()).contains(&runs.count());
        (if is_square {
            most.min(cells.isqrt())
        } else {
            most
        }) as i128
    }

    pub fn resize(&self, document: &mut Document, new: i128, random: &mut Random) {
        let bounds = Vec::from_iter(document.header(0).chain(document.header(self.line)));
        document.lines[self.line][self.word] = spell(new);
        // Parallel lists lose the same rows.
        let cut_at = random.pick(&[0, self.value, self.value, self.value / 2]) as usize;
        let redraws_all = random.below(3) == 0;
        for (list, length) in &self.lists {
            let model = document.rows(list);
            let context = Context {
                bounds: &bounds,
                count: Some((self.value, new)),
                is_text: matches!(list, List::Letters { .. }),
            };
            let (old_length, new_length) = (model.len(), length.of(new));
            let mut rows = model.clone();
            let lost = old_length.saturating_sub(new_length);
            let start = (cut_at * length.factor as usize).min(old_length - lost);
            rows.drain(start..start + lost);
            // Lines that come in pairs or threes keep their turns.
            rows.extend((old_length..new_length).map(|at| model[at % old_length].clone()));
            let first_new = if redraws_all { 0 } else { old_length };
            if random.below(8) > 0 {
                let places = Vec::from_iter(first_new..new_length);
                let mut sampler = RowSampler::new(&model, &context, random);
                sampler.redraw(&mut rows, &places, 0..usize::MAX, random);
            }
            if *length == Length::new(1, -1) && !context.is_text && random.below(4) > 0 {
                make_tree(&mut rows, new as usize, random);
            }
            document.replace(list, rows);
        }
        if new < self.value && random.below(4) > 0 {
            self.mend_indexes(document, new, random);
        }
    }

    /// Brings the columns below whose values were all within the count back within it.
    fn mend_indexes(&self, document: &mut Document, new: i128, random: &mut Random) {
        for block in document.blocks() {
            let width = document.lines[block.start].len();
            // A number alone on its line is more often another count.
            if block.start <= self.line || block.len() * width < 2 {
                continue;
            }
            let rows = &mut document.lines[block];
            for column in 0..width {
                let Some((least @ 0.., most)) = integer_range(rows, column) else {
                    continue;
                };
                let last = new - i128::from(least == 0 && most < self.value);
                for row in rows.iter_mut().filter(|_| most <= self.value) {
                    if Number::integer(&row[column]).is_some_and(|value| value > last) {
                        row[column] = spell(random.between(least.min(1), last));
                    }
                }
            }
        }
    }
}

fn length_for(rows: usize, count: i128) -> Option<Length> {
    let mut lengths = LENGTHS.iter().map(|&(length, _)| length);
    lengths.find(|length| rows > 0 && length.of(count) == rows)
}

/// The lines below `line` that have as many words, or one word of as many letters, as a count says.
fn lists_across(document: &Document, line: usize, count: i128) -> Vec<(List, Length)> {
    let below = document.lines.iter().enumerate().skip(line + 1);
    let lists = below.filter_map(|(line, words)| match &words[..] {
        [word] if word.len() > 1 => {
            let length = length_for(word.len(), count).filter(|it| it.offset == 0)?;
            Some((List::Letters { line, word: 0 }, length))
        }
        _ => Some((
            List::Words { line, first: 0 },
            length_for(words.len(), count)?,
        )),
    });
    let mut lists = Vec::from_iter(lists);
    // Beside lists of just that length, others are likelier to fit by chance.
    let is_plain = |(_, length): &(List, Length)| *length == LENGTHS[0].0;
    if count < 5 && lists.iter().any(is_plain) {
        lists.retain(is_plain);
    }
    lists
}

/// One or two runs of lines below `line` whose length follows from a count, the last one first.
fn runs_of_lines(
    document: &Document,
    line: usize,
    count: i128,
    random: &mut Random,
) -> Vec<(List, Length)> {
    let (total, blocks) = (document.lines.len(), document.blocks());
    let is_edge =
        |at: usize| at == total || blocks.binary_search_by_key(&at, |it| it.start).is_ok();
    // A run starts with a block, or where the run of another count on the same line ends.
    let others = Vec::from_iter(
        document
            .header(line)
            .filter_map(|it| usize::try_from(it).ok()),
    );
    let later = blocks.iter().map(|it| it.start).filter(|&it| it > line);
    let mut starts = Vec::from_iter(later.take(MOST_BLOCKS));
    starts.push(line + 1);
    let after_others = others
        .iter()
        .flat_map(|&other| [other, other.saturating_add(1)]);
    starts.extend(after_others.map(|lines| line.saturating_add(lines).max(line + 1)));
    starts.sort_unstable();
    starts.dedup();

    let mut choices = Vec::new();
    for start in starts.into_iter().filter(|&start| start < total) {
        for (length, weight) in LENGTHS {
            let end = start + length.of(count);
            if end == start || end > total {
                continue;
            }
            let step = length.factor as usize;
            let is_even = (start + step..end).all(|at| document.are_alike(at - step, at));
            let is_followed = |other: &usize| is_edge(end.saturating_add(*other));
            let fit = match (is_edge(end), others.iter().any(is_followed)) {
                (true, _) if is_even => 8,
                (false, true) if is_even => 3,
                _ if end == total => 2,
                _ => usize::from(is_even && start == line + 1),
            };
            let place = if is_edge(start) || start == line + 1 {
                3
            } else {
                1
            };
            choices.extend(std::iter::repeat_n(
                (start, end, length),
                weight * fit * place,
            ));
        }
    }
    let mut runs = Vec::new();
    while !choices.is_empty() && (runs.is_empty() || runs.len() < 2 && random.below(3) == 0) {
        let run @ (start, end, _) = random.pick(&choices);
        choices.retain(|other| other.1 <= start || other.0 >= end);
        runs.push(run);
    }
    runs.sort_by_key(|&(start, ..)| std::cmp::Reverse(start));
    let list = |(start, end, length)| (List::Lines(start..end), length);
    runs.into_iter().map(list).collect()
}
