//! Divides the lines of one kind into single values, arrays and text.

use std::collections::HashMap;

use super::instance::{Instance, STRIDE, Setting, Width, round_var, var};
use super::sample::HEAD;
use super::size::{Form, Size, Var};

pub(super) const TEXT_COST: u32 = 16;

type Priced = (u32, Vec<Width>);

/// The positions that hold a natural number in all lines, or the one word of all lines.
pub(super) fn counts_among(
    all: &[&Instance],
    positions: std::ops::Range<usize>,
    row: usize,
) -> Vec<Var> {
    let is_count = |position: &usize| {
        all.iter()
            .all(|own| own.line.integers >> position & 1 == 1 && own.line.head[*position] >= 0)
            || all
                .iter()
                .all(|own| own.line.width == 1 && own.line.is_word(0))
    };
    positions
        .take_while(|&position| position < HEAD)
        .filter(is_count)
        .map(|position| var(row, position))
        .collect()
}

/// Numbers and words seldom take turns in one place.
fn mixing_cost(mut are_words: impl Iterator<Item = bool>) -> u32 {
    let first = are_words.next();
    if are_words.any(|is_word| Some(is_word) != first) {
        9
    } else {
        0
    }
}

fn singles_cost(all: &[&Instance], positions: std::ops::Range<usize>) -> u32 {
    positions
        .map(|position| 1 + mixing_cost(all.iter().map(|own| own.line.is_word(position))))
        .sum()
}

/// Single values, or one array among them whose length something gives. `skip` words are a tag.
pub(super) fn counted(all: &[&Instance], skip: usize, setting: &Setting) -> Option<Priced> {
    if all.iter().any(|own| own.line.is_free) {
        return None;
    }
    let narrowest = all.iter().map(|own| own.line.width).min()?;
    let is_fixed = all.iter().all(|own| own.line.width == narrowest);
    let mut best = is_fixed.then(|| match narrowest {
        ..=HEAD => (
            singles_cost(all, skip..narrowest),
            vec![Width::One; narrowest - skip],
        ),
        _ => (
            12,
            vec![Width::Array(Size::constant((narrowest - skip) as i128))],
        ),
    });
    if is_fixed && narrowest <= skip + 1 {
        return best;
    }
    let mut vars = setting.scope.to_vec();
    vars.extend(counts_among(
        all,
        skip..narrowest.min(skip + 4),
        setting.row,
    ));
    if matches!(setting.rounds, Some(Some(_))) {
        vars.push(round_var(setting.row));
    }
    let forms = if is_fixed {
        vars.iter().map(|&var| Form::Of(var)).collect()
    } else {
        Form::all(&vars)
    };
    for form in forms {
        let spare = |own: &&Instance| {
            Some((own.line.width - skip) as i128 - form.value(|var| own.value(var))?)
        };
        let Some(others @ -2..=7) = spare(&all[0]) else {
            continue;
        };
        if !all.iter().all(|own| spare(own) == Some(others)) {
            continue;
        }
        for priced in arrays(all, skip, setting, form, others, is_fixed) {
            if best.as_ref().is_none_or(|best| priced.0 < best.0) {
                best = Some(priced);
            }
        }
    }
    best
}

/// The ways to share out the `others` words that each line has beyond `form`.
fn arrays(
    all: &[&Instance],
    skip: usize,
    setting: &Setting,
    form: Form,
    others: i128,
    is_fixed: bool,
) -> Vec<Priced> {
    let own_vars = form
        .vars()
        .filter(|&own| own / STRIDE == setting.row && own % STRIDE < HEAD);
    let needed = own_vars
        .map(|own| own % STRIDE + 1 - skip)
        .max()
        .unwrap_or(0);
    let narrowest = all
        .iter()
        .map(|own| own.line.width - skip)
        .min()
        .unwrap_or(0);
    let reuses = matches!(setting.rounds, Some(Some(rounds)) if rounds.form == form);
    let is_local = form
        .vars()
        .all(|own| own / STRIDE >= setting.loop_start && own / STRIDE < setting.row);
    let is_matrix = matches!((setting.rounds, form), (Some(Some(Size { form: Form::Of(height), offset: 0 })), Form::Of(width)) if width == height + 1);
    let doubt = match narrowest {
        _ if form.vars().any(|own| own % STRIDE == HEAD) => 5,
        _ if !is_fixed => u32::from(reuses),
        // A short line that repeats is a tuple, even where some count happens to equal its width.
        ..=3 if is_matrix && narrowest == 3 => 1,
        ..=3 if !is_local => 3,
        _ if needed > 0 => 3,
        _ => u32::from(reuses || !is_local && !is_matrix),
    };
    let mut ways = Vec::new();
    for (before, after) in (needed..=narrowest.min(HEAD - 1 - skip))
        .flat_map(|before| (0..3).map(move |after| (before, after)))
    {
        let size = form.plus(others - (before + after) as i128);
        if before + after > narrowest
            || size.offset.abs() > 2
            || is_fixed && narrowest < before + after + 2
            || size.offset == -2 && narrowest < 2
        {
            continue;
        }
        let filled = all
            .iter()
            .map(|own| own.line)
            .filter(|line| line.width > skip + before + after);
        let ends = filled.flat_map(|line| {
            [skip + before, line.width - 1 - after].map(|at| {
                line.is_word(if at >= HEAD && after > 0 {
                    HEAD - 1
                } else {
                    at
                })
            })
        });
        // Values that are no count and stand beside an array are likelier to be part of it.
        let extras = 6 * (before - needed + after) as u32;
        let cost = 1
            + size.cost()
            + doubt
            + extras
            + singles_cost(all, skip..skip + before)
            + after as u32
            + mixing_cost(ends);
        let widths = [
            vec![Width::One; before],
            vec![Width::Array(size)],
            vec![Width::One; after],
        ]
        .concat();
        ways.push((cost, widths));
    }
    ways
}

/// Lines whose length nothing gives. These fit almost anything, so they are offered with care.
pub(super) fn uncounted(all: &[&Instance], setting: &Setting) -> Option<Priced> {
    if setting.rounds == Some(None) && !setting.is_alone {
        return None;
    }
    let is_count = |position: usize| {
        all.iter()
            .all(|own| own.line.width > position && !own.line.is_word(position))
    };
    let numbers = (0..HEAD - 1)
        .take_while(|&position| is_count(position))
        .count();
    let is_spaced = |own: &&Instance| {
        own.line
            .text
            .split(|&byte| byte == b' ')
            .take(numbers + 1)
            .skip(usize::from(own.line.width == 0))
            .all(|word| !word.is_empty())
    };
    let tails = all.iter().filter(|own| own.line.width > numbers);
    let has_words =
        |own: &&&Instance| own.line.words >> numbers.max(1) != 0 || own.line.ends_in_word;
    let is_prose = |own: &&Instance| own.line.words != 0 || own.line.width == 0;
    if 4 * tails.clone().filter(has_words).count() > 3 * tails.count()
        && (numbers == 0 || all.iter().all(is_spaced))
        && (setting.rounds != Some(None) || all.iter().all(is_prose))
    {
        let missing = all.iter().filter(|own| own.is_past_end).count().min(3) as u32;
        return Some((
            TEXT_COST + 4 * missing,
            [vec![Width::One; numbers], vec![Width::Text]].concat(),
        ));
    }
    // Where some value decides the length, by a rule not known here, a free length would break it.
    let decides = |&var: &Var| {
        let mut widths = HashMap::new();
        all.iter()
            .all(|own| *widths.entry(own.value(var)).or_insert(own.line.width) == own.line.width)
    };
    let has_label = all.iter().all(|own| own.line.is_word(0));
    let is_list =
        |own: &&Instance| !own.line.is_free && own.line.words >> usize::from(has_label) == 0;
    let is_uniform = setting.rounds != Some(None)
        && all.iter().all(is_list)
        && !setting.scope.iter().any(decides);
    let widths = [vec![Width::One; has_label.into()], vec![Width::Rest]].concat();
    is_uniform.then_some((30, widths))
}
