//! Chooses the changes that make up one edit.

use super::counts::Count;
use super::document::{Document, HEADER_WORDS, List, Row};
use super::rows::{Context, RowSampler, make_tree, sort};
use super::words::{Number, of_any_magnitude, of_same_class, of_same_kind, spell, usual_bound};
use crate::shape::generate::Random;

/// How many changes are tried for each that is wanted, since not all apply to every file.
const TRIES: usize = 8;
/// Files of about this many values are small: any count up to it is as likely as another.
const FEW: i128 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Edit<'a> {
    pub input: &'a [u8],
    /// Another input of the same problem, to take lines and words from.
    pub donor: &'a [u8],
    pub seed: u64,
    /// No list grows to more than about this many values.
    pub most_values: usize,
    /// Whether to make a list about that long, whatever else changes.
    pub grows: bool,
}

struct Editor<'a> {
    edit: Edit<'a>,
    document: Document,
    random: Random,
}

/// The input after a few changes. The same edit always gives the same bytes.
pub(crate) fn edit(edit: Edit<'_>) -> Vec<u8> {
    let mut editor = Editor {
        document: Document::parse(edit.input),
        random: Random::new(edit.seed),
        edit,
    };
    for step in 0..editor.random.pick(&[1, 1, 1, 2, 2, 3, 4]) {
        let grows = edit.grows && step == 0;
        let changed = (0..TRIES).find_map(|_| editor.change(grows));
        if changed.is_none() && grows && !editor.document.lines.is_empty() {
            editor.resize_uncounted(true);
        }
    }
    editor.document.text()
}

impl Editor<'_> {
    /// `None` if the chosen change does not apply.
    fn change(&mut self, grows: bool) -> Option<()> {
        self.document.lines.first()?;
        match self.random.below(20) {
            0 if grows => self.resize_uncounted(true),
            _ if grows => self.resize(true),
            0..5 => self.resize(false),
            5..10 => self.redraw(),
            10..14 => self.change_word(),
            14 | 15 => self.rearrange(),
            16 => self.recompute(),
            17 => self.resize_uncounted(false),
            18 => self.borrow(),
            _ => self.join_cases().or_else(|| self.redraw()),
        }
    }

    /// Short blocks are as likely as long ones, since each stands for something else.
    fn any_line(&mut self) -> usize {
        let blocks = self.document.blocks();
        let block = &blocks[self.random.below(blocks.len())];
        block.start + self.random.below(block.len())
    }

    fn any_word(&mut self) -> Option<(usize, usize)> {
        let line = self.any_line();
        let words = self.document.lines[line].len();
        (words > 0).then(|| (line, self.random.below(words)))
    }

    fn any_list(&mut self) -> Option<List> {
        let (mut line, mut word) = self.any_word()?;
        // The first line of several mostly holds counts.
        if line == 0 && self.document.lines.len() > 1 {
            (line, word) = self.any_word()?;
        }
        let words = &self.document.lines[line];
        let blocks = self.document.blocks();
        let block = blocks.into_iter().find(|block| block.contains(&line))?;
        let is_text = words[word].len() > 1 && Number::parse(&words[word]).is_none();
        let is_self_counted = self.document.integer(line, 0) == Some(words.len() as i128 - 1);
        Some(match self.random.below(8) {
            0 if line > 0 => List::Lines(1..self.document.lines.len()),
            1..6 if block.len() > 1 => List::Lines(block),
            _ if is_text && self.random.below(3) > 0 => List::Letters { line, word },
            _ => List::Words {
                line,
                first: usize::from(is_self_counted && words.len() > 1),
            },
        })
    }

    fn new_count(&mut self, old: i128, most: i128, grows: bool) -> i128 {
        let random = &mut self.random;
        let new = match random.below(10) {
            roll if grows && roll < 5 => usual_bound(random),
            _ if grows => random.between(most / 4, most),
            0 | 1 => old + 1,
            2 => old - 1,
            3 => old * 2,
            4..8 => random.between(1, FEW),
            8 => of_any_magnitude(random, most),
            _ => random.between(0, 2),
        };
        new.min(most.max(old))
    }

    fn resize(&mut self, grows: bool) -> Option<()> {
        let line = if self.random.below(2) == 0 {
            0
        } else {
            self.any_line()
        };
        let words = self.document.lines[line].len().min(HEADER_WORDS);
        let word = self.random.below(words);
        self.resize_at((line, word), grows)
    }

    fn resize_at(&mut self, place: (usize, usize), grows: bool) -> Option<()> {
        let count = Count::guess(&self.document, place, &mut self.random)?;
        let most = count.most_within(&self.document, self.edit.most_values);
        let new = self.new_count(count.value, most, grows);
        (new != count.value).then(|| count.resize(&mut self.document, new, &mut self.random))
    }

    /// Changes the length of a list that nothing counts, such as a word or cases up to the end.
    fn resize_uncounted(&mut self, grows: bool) -> Option<()> {
        let list = match self.any_list()? {
            List::Lines(range) if range.start == 1 && self.document.are_alike(0, 1) => {
                List::Lines(0..range.end)
            }
            list => list,
        };
        let mut rows = self.document.rows(&list);
        let size = rows.iter().flatten().map(|word| word.len() / 4 + 1);
        let each = size.sum::<usize>().div_ceil(rows.len().max(1)).max(1);
        let most = (self.edit.most_values / each) as i128;
        let new = self.new_count(rows.len() as i128, most, grows).max(1) as usize;
        let old = rows.clone();
        let lost = old.len().saturating_sub(new);
        // A list that repeats itself keeps the rules between neighbours.
        let repeats = grows && self.random.below(2) == 0;
        let mut place = |own: usize, count: usize| {
            if repeats {
                own % count.max(1)
            } else {
                self.random.below(count)
            }
        };
        let at = place(old.len() - lost, old.len() - lost + 1);
        let copy = |own| old.get(place(own, old.len())).cloned();
        let added = Vec::from_iter((old.len()..new).filter_map(copy));
        rows.splice(at..at + lost, added);
        self.store(&list, &old, rows)
    }

    /// Draws some or all values of a list anew.
    fn redraw(&mut self) -> Option<()> {
        let list = self.any_list()?;
        let model = self.document.rows(&list);
        let width = model.first()?.len();
        let bounds = Vec::from_iter(self.document.header(0));
        let random = &mut self.random;
        let vertices = (bounds.first()).and_then(|&count| usize::try_from(count).ok());
        let mut rows = model.clone();
        let context = Context {
            bounds: &bounds,
            count: (bounds.first().map(|&count| (count, count))).filter(|_| random.below(2) == 0),
            is_text: matches!(list, List::Letters { .. }),
        };
        let mut places = Vec::from_iter(0..rows.len());
        random.shuffle(&mut places);
        places.truncate(random.pick(&[1, 2, rows.len().div_ceil(2), rows.len(), rows.len()]));
        let column = random.below(width);
        let columns = match random.below(2) {
            0 => column..column + 1,
            _ => 0..usize::MAX,
        };
        RowSampler::new(&model, &context, random).redraw(&mut rows, &places, columns, random);
        if let Some(vertices) = vertices.filter(|&count| count <= rows.len() + 1)
            && !context.is_text
            && random.below(4) == 0
        {
            make_tree(&mut rows, vertices, random);
        }
        self.store(&list, &model, rows)
    }

    fn store(&mut self, list: &List, old: &[Row], new: Vec<Row>) -> Option<()> {
        (old != new).then(|| self.document.replace(list, new))
    }

    fn rearrange(&mut self) -> Option<()> {
        let list = self.any_list()?;
        let old = self.document.rows(&list);
        let (mut rows, random) = (old.clone(), &mut self.random);
        let (one, other) = (random.below(old.len()), random.below(old.len()));
        let span = one.min(other)..one.max(other) + 1;
        let copy = old.get(one)?.clone();
        match random.below(10) {
            0 => sort(&mut rows),
            1 => rows.reverse(),
            2 => rows[span].reverse(),
            3 => rows.rotate_left(one),
            4 => rows.swap(one, other),
            5 => rows[other] = copy,
            6 => rows[span].fill(copy),
            7 if copy.len() > 1 => rows[one].swap(0, 1),
            _ => random.shuffle(&mut rows),
        }
        self.store(&list, &old, rows)
    }

    /// Scales, shifts or mirrors numbers together, which keeps how they relate.
    fn recompute(&mut self) -> Option<()> {
        let list = self.any_list()?;
        let old = self.document.rows(&list);
        let (mut rows, random) = (old.clone(), &mut self.random);
        let column = (random.below(2) == 0).then(|| random.below(old.first().map_or(0, Vec::len)));
        let (factor, divisor, shift) = match random.below(8) {
            0 => (-1, 1, 0),
            1 => (1, random.pick(&[2, 10, 1000]), 0),
            2 | 3 => (1, 1, random.between(-3, 3)),
            4 => (1, 1, usual_bound(random) / 2),
            5 => (usual_bound(random) / 10, 1, 0),
            _ => (random.between(2, 10), 1, 0),
        };
        for (at, word) in rows.iter_mut().flat_map(|row| row.iter_mut().enumerate()) {
            if let Some(mut number) = Number::parse(word)
                && column.is_none_or(|column| column == at)
            {
                number.value =
                    (number.value.saturating_mul(factor) / divisor).saturating_add(shift);
                *word = number.spell();
            }
        }
        self.store(&list, &old, rows)
    }

    fn change_word(&mut self) -> Option<()> {
        let (line, word) = self.any_word()?;
        let is_header = line == 0 || self.document.lines[line].len() == 1;
        if is_header && self.random.below(4) > 0 && self.resize_at((line, word), false).is_some() {
            return Some(());
        }
        let (other_line, other_word) = self.any_word()?;
        let other = self.document.lines[other_line][other_word].clone();
        let (own, random) = (&mut self.document.lines[line][word], &mut self.random);
        let Some(number) = Number::parse(own) else {
            let at = random.below(own.len());
            let letter = own.get_mut(at)?;
            *letter = match other.get(random.below(other.len())) {
                Some(&theirs) if Number::parse(&other).is_none() && random.below(3) > 0 => theirs,
                _ => of_same_class(*letter, random),
            };
            return Some(());
        };
        let (old, unit) = (number.value, 10_i128.pow(number.places));
        let other = Number::parse(&other).filter(|it| it.places <= number.places);
        let other = other.map_or(old, |it| it.scaled_to(number.places));
        let bound = usual_bound(random).saturating_mul(unit).min(1 << 100);
        let value = match random.below(16) {
            0..3 => old + random.pick(&[-1, 1, -unit, unit]),
            3 => old + random.between(-10, 10),
            4 => random.between(0, 2) * unit,
            5 | 6 => random.between(0, 12 * unit),
            7 => other,
            8 => other + random.pick(&[-1, 1, old, -old]),
            9 => random.pick(&[-old, old * 2, old / 2]),
            10 => random.between(0, old.abs()),
            11 => bound,
            12 => bound - random.between(1, 20),
            13 => random.between(bound / 2, bound),
            _ => of_any_magnitude(random, bound),
        };
        let sign = if old < 0 && random.below(2) == 0 {
            -1
        } else {
            1
        };
        let keeps_kind = old != 0 && random.below(3) == 0;
        *own = Number {
            value: if keeps_kind {
                of_same_kind(value, old)
            } else {
                value * sign
            },
            ..number
        }
        .spell();
        Some(())
    }

    /// Takes a line or a word from the same place in the donor.
    fn borrow(&mut self) -> Option<()> {
        let donor = Document::parse(self.edit.donor);
        let (line, word) = self.any_word()?;
        let own = &mut self.document.lines[line];
        let near = line.min(1)
            + self
                .random
                .below(donor.lines.len().saturating_sub(1) * line.min(1));
        let theirs = [line, near]
            .into_iter()
            .filter_map(|at| donor.lines.get(at));
        let theirs = Vec::from_iter(theirs.filter(|it| it.len() == own.len() && *it != own));
        let theirs = theirs.get(self.random.below(theirs.len()))?;
        match self.random.below(2) {
            0 => own.clone_from(theirs),
            _ => own[word].clone_from(&theirs[word]),
        }
        Some(())
    }

    /// Appends the donor's cases, and adds up the two counts if both files start with one.
    fn join_cases(&mut self) -> Option<()> {
        let mut donor = Document::parse(self.edit.donor);
        let words = donor.lines.iter().chain(&self.document.lines).flatten();
        (words.count() <= self.edit.most_values).then_some(())?;
        let count = |it: &Document| it.integer(0, 0).filter(|_| it.lines[0].len() == 1);
        match count(&self.document).zip(count(&donor)) {
            Some((own, theirs)) => {
                self.document.lines[0][0] = spell(own + theirs);
                donor.lines.remove(0);
            }
            None if self.random.below(4) > 0 => return None,
            None => {}
        }
        self.document.lines.extend(donor.lines);
        Some(())
    }
}
