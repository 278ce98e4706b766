//! Divides a line of a layout into values, given all the lines that it stands for.

use std::collections::{BTreeMap, HashMap};

use super::sample::{HEAD, Line, Sample};
use super::size::{Form, Size, Var};

/// The most lines that a layout may have.
pub(super) const MOST_ROWS: usize = 32;
const MOST_KINDS: usize = 16;
const TEXT_COST: u32 = 16;

/// The variables of a row are its first words, then the number of its round.
const STRIDE: usize = HEAD + 1;

pub(super) fn var(row: usize, position: usize) -> Var {
    row * STRIDE + position
}

pub(super) fn round_var(row: usize) -> Var {
    var(row, HEAD)
}

/// For each row of a layout, the line that it last stood for.
pub(super) type Latest = [u32; MOST_ROWS];

/// One line of one test, and what came before it.
#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub sample: &'a Sample<'a>,
    pub line: &'a Line<'a>,
    pub latest: Latest,
    /// From 1.
    pub round: i128,
    pub is_past_end: bool,
}

pub(super) fn value_of(sample: &Sample, latest: &Latest, var: Var) -> Option<i128> {
    let line = sample.lines.get(latest[var / STRIDE] as usize)?;
    (var % STRIDE < line.width).then(|| line.head[var % STRIDE].into())
}

impl Instance<'_> {
    fn value(&self, var: Var) -> Option<i128> {
        if var % STRIDE == HEAD {
            Some(self.round)
        } else {
            value_of(self.sample, &self.latest, var)
        }
    }
}

/// How many words a value takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Width {
    One,
    Array(Size),
    /// An array of all the words that are left.
    Rest,
    Text,
}

/// One kind of line. The values come after the tag.
#[derive(Clone, Debug)]
pub(super) struct Variant {
    pub tag: Option<String>,
    pub widths: Vec<Width>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// None for a blank line.
    pub variants: Vec<Variant>,
    /// A blank line that the last round may lack.
    pub is_optional: bool,
    /// The width, if it is small and the same in all lines. Any of the words may then count.
    pub fixed_width: Option<usize>,
    /// The words that later lines may use as counts.
    pub vars: Vec<Var>,
    pub cost: u32,
}

/// Where a row stands in its layout.
pub(super) struct Setting<'a> {
    pub row: usize,
    pub scope: &'a [Var],
    /// The count of the loop around it, which is `Some(None)` for a loop that has none.
    pub rounds: Option<Option<Size>>,
    /// The first row of that loop.
    pub loop_start: usize,
    /// It is the whole layout, but for a loop around it.
    pub is_alone: bool,
}

type Priced = (u32, Vec<Width>);

impl Row {
    pub fn of(instances: &[Instance], setting: &Setting) -> Option<Self> {
        if instances.iter().all(|instance| instance.is_past_end) {
            return None;
        }
        let mut row = Self {
            variants: Vec::new(),
            is_optional: false,
            fixed_width: None,
            vars: Vec::new(),
            cost: 2,
        };
        if instances.iter().all(|instance| instance.line.width == 0) {
            row.is_optional = instances.iter().any(|instance| instance.is_past_end);
            return Some(row);
        }
        let all: Vec<_> = instances.iter().collect();
        let plain = counted(&all, 0, setting);
        let kinds = kinds(&all, setting, plain.is_some());
        let free = plain
            .as_ref()
            .is_none_or(|plain| plain.0 > TEXT_COST)
            .then(|| uncounted(&all, setting));
        let plain = plain
            .into_iter()
            .chain(free.flatten())
            .min_by_key(|priced| priced.0);
        match (plain, kinds) {
            (Some((cost, _)), Some((own, variants, is_telling))) if own < cost || is_telling => {
                (row.cost, row.variants) = (row.cost + own.min(cost), variants);
            }
            (None, Some((cost, variants, _))) => {
                (row.cost, row.variants) = (row.cost + cost, variants)
            }
            (plain, _) => {
                let (cost, widths) = plain?;
                let has_one_width = all
                    .iter()
                    .all(|own| own.line.width == all[0].line.width && !own.line.is_free);
                row.fixed_width =
                    Some(all[0].line.width).filter(|&width| has_one_width && width <= HEAD);
                let singles = widths
                    .iter()
                    .take_while(|&&width| width == Width::One)
                    .count();
                row.vars = counts_among(&all, 0..row.fixed_width.unwrap_or(singles), setting.row);
                row.cost += cost;
                row.variants = vec![Variant { tag: None, widths }];
            }
        }
        Some(row)
    }

    pub fn uses(&self) -> impl Iterator<Item = Var> {
        let widths = self.variants.iter().flat_map(|variant| &variant.widths);
        widths
            .filter_map(|width| {
                if let Width::Array(size) = width {
                    Some(size.form.vars())
                } else {
                    None
                }
            })
            .flatten()
    }

    /// An array of one length turns out to be single values if a later line is counted by one of them.
    pub fn expose(&mut self, used: Var) {
        if let (Some(width), true) = (self.fixed_width, self.vars.contains(&used)) {
            let singles = self.variants[0]
                .widths
                .iter()
                .take_while(|&&width| width == Width::One)
                .count();
            if singles <= used % STRIDE {
                self.variants[0].widths = vec![Width::One; width];
            }
        }
    }
}

/// The positions that hold a natural number in all lines, or the one word of all lines.
fn counts_among(all: &[&Instance], positions: std::ops::Range<usize>, row: usize) -> Vec<Var> {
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
fn counted(all: &[&Instance], skip: usize, setting: &Setting) -> Option<Priced> {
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
fn uncounted(all: &[&Instance], setting: &Setting) -> Option<Priced> {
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

/// Lines of several kinds, told apart by their first word, and whether the kinds differ in more.
fn kinds(
    all: &[&Instance],
    setting: &Setting,
    is_optional: bool,
) -> Option<(u32, Vec<Variant>, bool)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &own in all {
        let tag = own.line.first_word();
        let is_small =
            own.line.integers & 1 == 1 && (0..=MOST_KINDS as i64).contains(&own.line.head[0]);
        if !(is_small || own.line.is_word(0))
            || !tag.iter().all(u8::is_ascii_graphic)
            || groups.len() > MOST_KINDS
        {
            return None;
        }
        groups.entry(tag).or_default().push(own);
    }
    let are_words = all.iter().all(|own| own.line.is_word(0));
    let is_repeated = all.len() >= 2 * groups.len();
    let is_prose =
        all.iter().any(|own| own.line.words >> 1 != 0) && 2 * all.len() < 3 * groups.len();
    // Numbered kinds count up from 0 or 1.
    let is_numbered = all
        .iter()
        .all(|own| own.line.integers & 1 == 1 && own.line.head[0] <= groups.len() as i64 + 1);
    if groups.len() < 2
        || is_prose
        || !(are_words || is_numbered)
        || setting.rounds.is_none() && !is_repeated
    {
        return None;
    }
    let is_telling = is_optional
        && is_repeated
        && groups.len() <= 6
        && contrast(&groups, setting) >= if are_words { 2.0 } else { 8.0 };
    let mut cost = if are_words { 2 } else { 4 } + if setting.rounds.is_some() { 0 } else { 8 };
    let mut variants = Vec::new();
    for (tag, group) in &groups {
        let (own, widths) = counted(group, 1, setting)?;
        cost += own + 1;
        variants.push(Variant {
            tag: Some(String::from_utf8_lossy(tag).into_owned()),
            widths,
        });
    }
    Some((
        cost,
        variants,
        is_telling
            && all
                .iter()
                .all(|own| own.line.width <= HEAD && own.line.width == all[0].line.width),
    ))
}

/// The most bits of evidence that one kind of line keeps a rule that the others break.
fn contrast(groups: &BTreeMap<&[u8], Vec<&Instance>>, setting: &Setting) -> f64 {
    let rules = |own: &Instance, at: usize| {
        let (line, value) = (own.line, i128::from(own.line.head[at]));
        let within = |nth: usize| {
            setting
                .scope
                .get(nth)
                .is_some_and(|&var| Some(value) <= own.value(var))
        };
        [
            line.is_word(at),
            at > 1 && line.head[at - 1] <= line.head[at],
            within(0),
            within(1),
            value > 0,
        ]
    };
    let mut most = 0.0_f64;
    for (at, rule) in (1..5).flat_map(|at| (0..5).map(move |rule| (at, rule))) {
        let broken = |group: &Vec<&Instance>| {
            group
                .iter()
                .filter(|own| at < own.line.width && !rules(own, at)[rule])
                .count()
        };
        let (breaks, lines) = groups.values().fold((0, 0), |sum, group| {
            (sum.0 + broken(group), sum.1 + group.len())
        });
        for group in groups.values().filter(|group| broken(group) == 0) {
            let chance = 1.0 - breaks as f64 / (lines - group.len() + 1) as f64;
            most = most.max(-chance.log2() * group.len() as f64);
        }
    }
    most
}
