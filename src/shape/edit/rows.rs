//! Draws rows like those of a list, and keeps most of what all of them have in common.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::document::{HEADER_WORDS, Row};
use super::words::{Number, Sampler, Word, spell};
use crate::shape::generate::Random;

/// How often a row is drawn again to keep a property.
const TRIES: usize = 12;

/// What the new rows of a list should look like.
#[derive(Default)]
pub(super) struct Context<'a> {
    /// Numbers elsewhere in the file that may limit the values.
    pub bounds: &'a [i128],
    /// A count before and after a change. Values up to it may be indexes.
    pub count: Option<(i128, i128)>,
    /// Whether each row is a letter, which is no number even if it is a digit.
    pub is_text: bool,
}

/// Draws rows like those of a model.
pub(super) struct RowSampler<'a> {
    model: &'a [Row],
    context: &'a Context<'a>,
    /// By the length of a row and the column.
    samplers: HashMap<(usize, usize), Sampler>,
    /// Whether the first word tells the kind or the length of its row.
    is_ragged: bool,
    /// Columns that are never above the next, and whether they are always below it.
    ordered: Vec<(usize, bool)>,
    has_unequal_ends: bool,
    /// So many words at the start of a row tell it from all others. 0 if rows may repeat.
    key_length: usize,
    is_sorted: bool,
}

/// Numbers by their value, and other words by their letters.
fn compare(one: &Word, other: &Word) -> Ordering {
    let key = |word| Number::parse(word).map(|it| it.value as f64 / 10_f64.powi(it.places as i32));
    match (key(one), key(other)) {
        (Some(left), Some(right)) => left.total_cmp(&right),
        (None, None) => one.cmp(other),
        (left, right) => left.is_some().cmp(&right.is_some()),
    }
}

pub(super) fn sort(rows: &mut [Row]) {
    rows.sort_by(|one, other| match (one.first(), other.first()) {
        (Some(one), Some(other)) => compare(one, other),
        (one, other) => one.cmp(&other),
    });
}

/// A pair is the same edge in either order.
fn key(row: &Row, length: usize) -> Row {
    let mut key = row[..length.min(row.len())].to_vec();
    key.sort();
    key
}

/// The least and the greatest value of a column, if it holds only integers.
pub(super) fn integer_range(rows: &[Row], column: usize) -> Option<(i128, i128)> {
    let mut values = rows.iter().map(|row| Number::integer(row.get(column)?));
    let first = values.next()??;
    values.try_fold((first, first), |(least, most), value| {
        value.map(|value| (least.min(value), most.max(value)))
    })
}

impl<'a> RowSampler<'a> {
    /// `model` is not empty. In a few rows a property often holds by chance, so each may be dropped.
    pub fn new(model: &'a [Row], context: &'a Context<'a>, random: &mut Random) -> Self {
        let width = model[0].len();
        let is_ragged = model.iter().any(|row| row.len() != width);
        let mut keeps = |holds: bool| holds && random.below(model.len().min(8) + 2) > 1;
        let all = |column: usize, holds: fn(Ordering) -> bool| {
            !is_ragged && (model.iter()).all(|row| holds(compare(&row[column], &row[column + 1])))
        };
        let ordered = (0..width.min(HEADER_WORDS).saturating_sub(1))
            .filter(|&column| keeps(all(column, Ordering::is_le)))
            .map(|column| (column, all(column, Ordering::is_lt)))
            .collect();
        let is_key = |length: usize| {
            let mut seen = HashSet::new();
            model.iter().all(|row| seen.insert(key(row, length)))
        };
        let rises = |pair: &[Row]| compare(&pair[0][0], &pair[1][0]).is_le();
        Self {
            has_unequal_ends: width > 1 && keeps(all(0, Ordering::is_ne)),
            key_length: ((1..=width.min(2)).find(|&length| keeps(is_key(length)))).unwrap_or(0),
            is_sorted: keeps(!is_ragged && width > 0 && model.windows(2).all(rises)),
            samplers: HashMap::new(),
            model,
            context,
            is_ragged,
            ordered,
        }
    }

    /// Draws these columns of the rows at `places` anew.
    pub fn redraw(
        &mut self,
        rows: &mut [Row],
        places: &[usize],
        columns: Range<usize>,
        random: &mut Random,
    ) {
        let redrawn = HashSet::<&usize>::from_iter(places);
        let mut taken = HashSet::new();
        if self.key_length > 0 {
            let kept = (0..rows.len()).filter(|place| !redrawn.contains(place));
            taken.extend(kept.map(|place| key(&rows[place], self.key_length)));
        }
        for &place in places {
            for _ in 0..TRIES {
                self.draw(&mut rows[place], columns.clone(), random);
                let row = &rows[place];
                let is_tie = |column: usize| row[column] == row[column + 1];
                let has_tie = (self.has_unequal_ends && is_tie(0))
                    || (self.ordered.iter())
                        .any(|&(column, is_strict)| is_strict && is_tie(column));
                if !has_tie && (self.key_length == 0 || taken.insert(key(row, self.key_length))) {
                    break;
                }
            }
        }
        if self.is_sorted {
            sort(rows);
        }
    }

    fn draw(&mut self, row: &mut Row, columns: Range<usize>, random: &mut Random) {
        let width = row.len();
        let words = row.iter_mut().enumerate().skip(self.is_ragged.into());
        for (column, word) in words.filter(|(column, _)| columns.contains(column)) {
            // A long row is an array, whose words are all of one kind.
            let kind = if width > HEADER_WORDS { 1 } else { column };
            let sampler = (self.samplers.entry((width, kind)))
                .or_insert_with(|| sampler_for(self.model, self.context, (width, kind), random));
            *word = sampler.draw(word, random);
        }
        for &(column, _) in &self.ordered {
            if compare(&row[column], &row[column + 1]).is_gt() {
                row.swap(column, column + 1);
            }
        }
    }
}

fn sampler_for(
    model: &[Row],
    context: &Context<'_>,
    (width, column): (usize, usize),
    random: &mut Random,
) -> Sampler {
    let columns = if width > HEADER_WORDS {
        1..width
    } else {
        column..column + 1
    };
    let rows = model.iter().filter(|row| row.len() == width);
    let words = Vec::from_iter(rows.flat_map(|row| &row[columns.clone()]).take(4096));
    if context.is_text {
        return Sampler::of_choices(&words, random);
    }
    if let (Some((old, new)), Some((least, most))) = (context.count, integer_range(model, column))
        && least >= 0
        && most <= old
        && random.below(4) > 0
    {
        let first = least.min(1);
        return Sampler::integers(first, new - i128::from(first == 0 && most < old));
    }
    Sampler::like(&words, context.bounds, random)
}

/// Makes the first rows the edges of a tree, or its parents where a row is one number.
pub(super) fn make_tree(rows: &mut [Row], vertices: usize, random: &mut Random) {
    let Some((least, _)) = integer_range(rows, 0) else {
        return;
    };
    let other = integer_range(rows, 1);
    let first = other.map_or(least, |(low, _)| low.min(least)).clamp(0, 1);
    let mut names = Vec::from_iter((first..).take(vertices));
    if other.is_some() && random.below(2) == 0 {
        random.shuffle(&mut names);
    }
    // A parent among the last few vertices gives a path, and one among the first few a star.
    let (span, is_deep) = (
        random.pick(&[1, 2, vertices, vertices]),
        random.below(3) > 0,
    );
    for (row, child) in rows.iter_mut().zip(1..vertices) {
        let step = random.below(span.min(child));
        row[0] = spell(names[if is_deep { child - 1 - step } else { step }]);
        if other.is_some() {
            row[1] = spell(names[child]);
        }
    }
}
