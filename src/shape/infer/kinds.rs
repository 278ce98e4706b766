//! Finds lines of several kinds, such as queries.

use std::collections::BTreeMap;

use super::instance::{Instance, Setting, Variant};
use super::sample::HEAD;
use super::widths::counted;

const MOST_KINDS: usize = 16;

/// Lines of several kinds, told apart by their first word, and whether the kinds differ in more.
pub(super) fn kinds(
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
        && setting.rounds.is_some()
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
