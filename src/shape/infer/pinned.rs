//! Makes drafts whose inputs put the end of a range at a goal.

use super::draft::{Claim, Draft};
use super::examiner::{Exhausted, Inquiry, Reply, Scale};
use super::instance::Width;
use super::layout::Rounds;
use super::size::{Form, Var};
use crate::shape::{Shape, number};

pub(super) const SMALL_COUNT: i128 = 60;

/// One end of a range: of the values of a field, or of the lengths of its array.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct End {
    pub var: Var,
    pub is_length: bool,
    /// 1 for the upper end, and -1 for the lower. A goal for the end is a value times this.
    pub sign: i128,
    /// The input grows with it.
    pub is_count: bool,
}

impl End {
    pub fn scale(self, goal: i128) -> Scale {
        if self.is_count && goal > SMALL_COUNT {
            Scale::Large
        } else {
            Scale::Small
        }
    }
}

impl Inquiry<'_, '_, '_> {
    /// The ends that can move.
    pub fn ends(&self, sign: i128) -> Vec<End> {
        let (draft, plan) = (self.draft(), self.facts.plan);
        let mut ends = Vec::new();
        for (var, field) in plan.fields.iter().enumerate() {
            let rules = &draft.rules[var];
            let is_free = match field.width {
                None => plan
                    .loops
                    .iter()
                    .any(|own| own.index == var && !matches!(own.rounds, Rounds::Counted(_))),
                Some(_) => {
                    rules.equals().is_none()
                        && !draft.is_choice(var)
                        && draft.graph_of(var).is_none()
                        && rules.alphabets.len() <= 2
                }
            };
            let is_count =
                rules.is_count || field.width.is_none() || self.facts.types[var].is_word();
            let end = End {
                var,
                is_length: false,
                sign,
                is_count,
            };
            ends.extend(is_free.then_some(end));
            if field.width == Some(Width::Rest) {
                ends.push(End {
                    is_length: true,
                    is_count: true,
                    ..end
                });
            }
        }
        ends
    }

    /// Asks about an input that has each of these ends at its goal.
    pub fn try_at(&mut self, goals: &[(End, i128)]) -> Result<Reply, Exhausted> {
        let values = goals.iter().filter(|(end, _)| !end.is_count);
        let words: Vec<_> = values
            .map(|(end, goal)| number::spell(end.sign * goal, self.facts.types[end.var].places()))
            .collect();
        // The words may be there by chance, while the kind of line that holds the value is not.
        let strict = Shape::parse(&self.draft().render()).or(Err(Exhausted))?;
        let has_goals = |input: &[u8]| {
            (goals.len() > 1 || strict.validate(input).is_err())
                && words.iter().all(|word| {
                    input
                        .split(u8::is_ascii_whitespace)
                        .any(|own| own == word.as_bytes())
                })
        };
        let ends = self.ends(1);
        let render = |is_least: bool| {
            let draft = self.pinned(goals, is_least)?;
            let sizes =
                ends.iter()
                    .filter(|end| end.is_count)
                    .map(|end| match &draft.rules[end.var] {
                        rules if end.is_length => rules.lengths.0,
                        rules => rules.range.0,
                    });
            let scale = match sizes.max() {
                Some(..=SMALL_COUNT) | None => Scale::Small,
                _ if is_least => Scale::Uniform,
                _ => Scale::Large,
            };
            Some((draft.render(), scale))
        };
        let drafts: Vec<_> = [true, false].into_iter().filter_map(render).collect();
        self.ask(&drafts, has_goals)
    }

    /// A draft whose inputs reach the goals, with all other counts least or else free.
    pub fn pinned(&self, goals: &[(End, i128)], is_least: bool) -> Option<Draft<'_>> {
        let mut draft = self.draft();
        let is_large = goals
            .iter()
            .any(|&(end, goal)| end.scale(goal) == Scale::Large);
        for (var, rules) in draft.rules.iter_mut().enumerate() {
            rules
                .claims
                .retain(|claim| !matches!(claim, Claim::FileTotal(_) | Claim::Product(_)));
            let (field, (low, high)) = (&self.facts.plan.fields[var], rules.range);
            if !is_least
                || goals
                    .iter()
                    .any(|(end, _)| end.var == var && !end.is_length)
            {
                continue;
            }
            let least = low.max(1).min(high);
            if rules.is_count || field.width.is_none() {
                rules.range = (least, least);
            } else if self.facts.types[var].is_word() && rules.equals().is_none()
                || is_large && field.is_array() && rules.claims.is_empty()
            {
                // Short words and elements keep a large input within the budget.
                rules.range = (least, high.min(least + 8));
            }
        }
        for &(end, goal) in goals {
            let (rules, value) = (&mut draft.rules[end.var], end.sign * goal);
            // Distinct values need others beside the one at the end.
            let is_alone = end.is_count || is_least && !rules.has(&Claim::Distinct);
            let inner = if is_alone {
                value
            } else {
                value - end.sign * 8
            };
            let range = if end.is_length {
                &mut rules.lengths
            } else {
                &mut rules.range
            };
            *range = (value.min(inner), value.max(inner));
        }
        for (end, _) in goals {
            self.make_room(&mut draft, end.var)?;
        }
        self.make_room_in_graphs(&mut draft, |var| {
            goals.iter().any(|(end, _)| end.var == var)
        });
        Some(draft)
    }

    /// Moves the ranges of other values so that their claims can hold beside the pinned one.
    fn make_room(&self, draft: &mut Draft, pinned: Var) -> Option<()> {
        let fields = &self.facts.plan.fields;
        for var in (0..=pinned)
            .rev()
            .filter(|&var| fields[var].width.is_some())
        {
            let rules = draft.rules[var].clone();
            let bounds = rules
                .uppers()
                .map(|size| (size, true))
                .chain(rules.lowers().map(|size| (size, false)));
            for (size, is_upper) in bounds {
                let Form::Of(other) = size.form else { continue };
                let Some(shown) = self
                    .facts
                    .fields
                    .get(other)
                    .filter(|_| !draft.is_index(other) && self.facts.scale(var, other) == 1)
                    .map(|own| own.span)
                else {
                    continue;
                };
                let range = &mut draft.rules[other].range;
                if is_upper {
                    let needed =
                        Some(rules.range.0 - size.offset).filter(|&needed| needed <= shown.most)?;
                    *range = (
                        range.0.max(needed),
                        range.1.max(
                            (rules.range.1 - size.offset)
                                .min(needed + 8)
                                .min(shown.most),
                        ),
                    );
                } else {
                    let needed = Some(rules.range.1 - size.offset)
                        .filter(|&needed| needed >= shown.least)?;
                    *range = (range.0.min(needed), range.1.min(needed));
                }
            }
        }
        for var in pinned + 1..draft.rules.len() {
            let rules = draft.rules[var].clone();
            let (mut low, mut high) = rules.range;
            for (_, most) in rules.lowers().filter_map(|size| draft.reach(var, size)) {
                high = high.max(most);
            }
            for (least, most) in rules.uppers().filter_map(|size| draft.reach(var, size)) {
                let is_sized = rules.is_count || self.facts.types[var].is_word();
                low = if is_sized { low.min(least.max(1)) } else { low };
                high = if rules.has(&Claim::Distinct) {
                    high.max(most)
                } else {
                    high
                };
            }
            draft.rules[var].range = (low, high);
        }
        Some(())
    }

    /// Gives a pinned number of vertices enough edges, and a pinned number of edges enough vertices.
    fn make_room_in_graphs(&self, draft: &mut Draft, is_pinned: impl Fn(Var) -> bool) {
        for (index, size) in self.facts.plan.sizes() {
            let rules = draft.rules[index].clone();
            let (Some(vertices), Form::Of(edges)) = (rules.vertices, size.form) else {
                continue;
            };
            let (count, lines) = (vertices.count, draft.rules[edges].range.0 + size.offset);
            let is_simple = rules.has(&Claim::Simple);
            if is_pinned(count) && !is_pinned(edges) && is_simple {
                let vertices = draft.rules[count].range.0.min(u32::MAX.into());
                let pairs = vertices * (vertices - 1) / 2 - size.offset;
                draft.rules[edges].range.0 = draft.rules[edges].range.0.min(pairs);
            }
            let (var, needed) = match (is_pinned(count), is_pinned(edges)) {
                (true, false) if rules.has(&Claim::Connected) => {
                    (edges, draft.rules[count].range.0 - 1 - size.offset)
                }
                (false, true) if rules.has(&Claim::Forest) => (count, lines + 1),
                (false, true) if is_simple => (count, (4 * lines.max(0)).isqrt().min(lines) + 1),
                _ => continue,
            };
            let needed = if var == count {
                needed.min(self.facts.fields[count].span.most)
            } else {
                needed
            };
            let range = &mut draft.rules[var].range;
            *range = (range.0.max(needed), range.1.max(needed));
        }
    }
}
