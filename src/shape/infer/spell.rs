//! Writes the values of a draft, with their bounds and conditions.

use std::cmp::Ordering;

use super::draft::{Claim, Draft};
use super::instance::Width;
use super::names::Names;
use super::plan::POSITION;
use super::size::{Form, Size, Var, spell_integer};
use super::types::Type;
use super::words::{LetterSet, quoted};
use crate::shape::number::{self, Places};

pub(super) struct Renderer<'a> {
    pub draft: &'a Draft<'a>,
    pub names: Names,
}

/// `keyword a and b`, after a space, or nothing. Conditions take no brackets, so an `or` is multiplied out.
pub(super) fn clause(keyword: &str, conditions: &[String]) -> String {
    let mut alternatives = vec![Vec::new()];
    for condition in conditions {
        let with = |own| {
            alternatives
                .iter()
                .map(move |others| [&others[..], &[own]].concat())
        };
        alternatives = condition.split(" or ").flat_map(with).collect();
    }
    let alternatives: Vec<_> = alternatives.iter().map(|all| all.join(" and ")).collect();
    if conditions.is_empty() {
        String::new()
    } else {
        format!(" {keyword} {}", alternatives.join(" or "))
    }
}

impl Renderer<'_> {
    /// A value's part of its line. What its type cannot say goes to `conditions`.
    pub fn field(&self, var: Var, conditions: &mut Vec<String>) -> String {
        let (field, rules, name) = (
            &self.draft.facts.plan.fields[var],
            &self.draft.rules[var],
            &self.names.of[var],
        );
        let choices = rules.claims.iter().find_map(|claim| {
            if let Claim::OneOf(choices) = claim {
                Some(choices)
            } else {
                None
            }
        });
        let choices = choices.map(|choices| {
            choices
                .iter()
                .map(|choice| quoted(choice))
                .collect::<Vec<_>>()
        });
        let mut modifiers = [
            (Claim::Sorted, " sorted"),
            (Claim::Descending, " descending"),
            (Claim::Distinct, " distinct"),
        ]
        .map(|(claim, word)| if rules.has(&claim) { word } else { "" })
        .concat();
        // A column's bounds may not change from round to round, and a decimal has one on each side.
        let start = field
            .within
            .map_or(0, |position| self.draft.facts.plan.loops[position].index);
        let is_bound = |size: &Size| {
            let is_steady = field.is_array()
                || modifiers.is_empty()
                || size.form.vars().all(|other| other < start);
            is_steady && self.draft.facts.types[var].places().most == 0
        };
        let is_condition = |claim: &&Claim| !matches!(claim, Claim::AtMost(size) | Claim::AtLeast(size) if is_bound(size));
        let own: Vec<_> = rules
            .claims
            .iter()
            .filter(is_condition)
            .filter_map(|claim| self.condition(var, claim))
            .collect();
        let low = self.bound(var, "max", rules.lowers().filter(is_bound).collect());
        let high = self.bound(var, "min", rules.uppers().filter(is_bound).collect());
        let mut text = match (&choices, self.draft.facts.types[var]) {
            (Some(choices), _)
                if choices.len() == 1 && field.is_single() && modifiers.is_empty() =>
            {
                return choices[0].clone();
            }
            (Some(choices), _) => format!("one_of({})", choices.join(", ")),
            (_, Type::INTEGER) => format!("int({low}, {high})"),
            (
                _,
                Type::Number(Places {
                    most,
                    is_range: false,
                    ..
                }),
            ) => {
                format!("decimal({low}, {high}, {most})")
            }
            (_, Type::Number(Places { fewest, most, .. })) => {
                format!("decimal({low}, {high}, {fewest}..{most})")
            }
            (_, Type::Word(_)) => self.word(var, low.clone(), high.clone()),
        };
        match field.width {
            Some(Width::Array(size)) => {
                let length = if self.draft.uses_position(var) {
                    self.indexed(&self.names.extra[var], var, size)
                } else {
                    self.size(var, size)
                };
                let covers = |first: i128| {
                    low == first.to_string()
                        && high == self.size(var, size.form.plus(size.offset + first - 1))
                };
                let is_permutation = modifiers == " distinct"
                    && choices.is_none()
                    && self.draft.facts.types[var] == Type::INTEGER
                    && size.offset >= 0;
                match (0..=1).find(|&first| is_permutation && covers(first)) {
                    Some(first) => {
                        (text, modifiers) = (
                            format!("permutation({length})"),
                            if first == 0 { " from 0" } else { "" }.to_owned(),
                        )
                    }
                    None => text += &format!("[{length}]"),
                }
            }
            Some(Width::Rest) => {
                text += &format!("[{}..{}]", rules.lengths.0, spell_integer(rules.lengths.1))
            }
            _ => {}
        }
        let each = if field.is_array() {
            clause("each", &own)
        } else {
            String::new()
        };
        conditions.extend(
            own.into_iter()
                .filter(|_| field.is_single())
                .chain(self.totals(var, false)),
        );
        format!("{name} = {text}{modifiers}{each}")
    }

    fn word(&self, var: Var, low: String, high: String) -> String {
        let alphabets = &self.draft.rules[var].alphabets;
        let is_text = self.draft.facts.plan.fields[var].width == Some(Width::Text);
        let is_spelt = |set: &&LetterSet| {
            set.letters().all(|letter| letter.is_ascii()) && **set != LetterSet::default()
        };
        let lengths = if low == high {
            vec![low]
        } else {
            vec![low, high]
        };
        let arguments: Vec<_> = alphabets
            .iter()
            .filter(is_spelt)
            .map(|set| set.spell())
            .chain(lengths)
            .collect();
        format!(
            "{}({})",
            if is_text { "text" } else { "word" },
            arguments.join(", ")
        )
    }

    /// The `min` or `max` of these bounds and, unless they imply it, of the end of the range.
    fn bound(&self, var: Var, function: &str, mut sizes: Vec<Size>) -> String {
        let rules = &self.draft.rules[var];
        let limit = if function == "max" {
            rules.range.0
        } else {
            rules.range.1
        };
        if let Some(size) = rules.equals().filter(|size| sizes.contains(size)) {
            return self.size(var, size);
        }
        let implies = |&size: &Size| {
            self.draft.reach(var, size).is_some_and(|reach| {
                if function == "max" {
                    reach.0 >= limit
                } else {
                    reach.1 <= limit
                }
            })
        };
        // The end of the range may in turn imply a bound.
        sizes.retain(|&size| {
            let reach = self.draft.reach(var, size);
            !reach.is_some_and(|reach| {
                if function == "max" {
                    reach.1 <= limit
                } else {
                    reach.0 >= limit
                }
            })
        });
        let mut terms: Vec<_> = sizes.iter().map(|&size| self.size(var, size)).collect();
        if !sizes.iter().any(implies) {
            let most = self.draft.facts.types[var].places().most;
            let plain = number::spell(
                limit,
                Places {
                    fewest: 0,
                    most,
                    is_range: true,
                },
            );
            terms.push(plain.parse().map_or(plain, spell_integer));
        }
        if terms.len() == 1 {
            terms.concat()
        } else {
            format!("{function}({})", terms.join(", "))
        }
    }

    pub fn condition(&self, var: Var, claim: &Claim) -> Option<String> {
        let (name, value) = (&self.names.of[var], self.operand(var));
        let is_plain =
            |size: &Size| matches!(size.form, Form::Of(other) if !self.draft.is_index(other));
        let bare = |size: &Size| self.size(var, size.form.plus(0));
        Some(match claim {
            Claim::AtMost(size) if size.offset == -1 && is_plain(size) => {
                format!("{value} < {}", bare(size))
            }
            Claim::AtLeast(size) if size.offset == 1 && is_plain(size) => {
                format!("{} < {value}", bare(size))
            }
            Claim::AtMost(size) => format!("{value} <= {}", self.size(var, *size)),
            Claim::AtLeast(size) => format!("{} <= {value}", self.size(var, *size)),
            Claim::Differs(size) => format!("{value} != {}", self.size(var, *size)),
            Claim::Parity(parity) => format!("{value} % 2 == {parity}"),
            Claim::NoLeadingZero => format!("{name} >= \"1\" or {name} == \"0\""),
            Claim::UpTo(word) => format!("{name} <= {}", quoted(word)),
            Claim::Product(most) => format!(
                "{} * {value} <= {}",
                self.operand(var - 1),
                spell_integer(*most)
            ),
            _ => return None,
        })
    }

    pub fn totals(&self, var: Var, wanted: bool) -> Vec<String> {
        let name = &self.names.of[var];
        let text = |claim: &Claim| {
            let &Claim::Total {
                over_loop,
                symbol,
                side,
                limit,
            } = claim
            else {
                return None;
            };
            let total = match symbol {
                None => format!("sum({name})"),
                Some(letter) if self.draft.facts.types[var].is_word() => format!(
                    "count({name}, {})",
                    LetterSet::from_iter([letter as u8]).spell()
                ),
                Some(value) => format!("count({name}, {value})"),
            };
            let relation = match side {
                Ordering::Less => "<=",
                Ordering::Equal => "==",
                Ordering::Greater => ">=",
            };
            (over_loop == wanted).then(|| format!("{total} {relation} {}", self.size(var, limit)))
        };
        self.draft.rules[var]
            .claims
            .iter()
            .filter_map(text)
            .collect()
    }

    pub fn operand(&self, var: Var) -> String {
        let name = &self.names.of[var];
        if self.draft.facts.types[var].is_word() {
            format!("len({name})")
        } else {
            name.clone()
        }
    }

    /// How far an index is ahead of the position that it numbers: `n - 1` steps run from 2 to n.
    fn lead(&self, owner: Var) -> i128 {
        let size = self.draft.facts.plan.sizes().find(|own| own.0 == owner);
        size.is_some_and(|(_, size)| {
            size.offset == -1 && matches!(size.form, Form::Of(count) if !self.draft.is_index(count))
        })
        .into()
    }

    pub fn indexed(&self, name: &str, owner: Var, size: Size) -> String {
        let lead = self.lead(owner);
        format!(
            "{name} = {}..{}",
            1 + lead,
            self.size(owner, size.form.plus(size.offset + lead))
        )
    }

    /// Spells a size that belongs to `var`.
    pub fn size(&self, var: Var, size: Size) -> String {
        let lead = |other| match other {
            POSITION => self.lead(var),
            _ if self.draft.is_index(other) => self.lead(other),
            _ => 0,
        };
        let name = |other| {
            if other == POSITION {
                self.names.extra[var].clone()
            } else {
                self.operand(other)
            }
        };
        match size.form {
            Form::Of(other) => size.form.plus(size.offset - lead(other)).spell(name),
            Form::Difference(left, right) => size
                .form
                .plus(size.offset - lead(left) + lead(right))
                .spell(name),
            _ => size.spell(|other| {
                if lead(other) == 0 {
                    name(other)
                } else {
                    format!("({} - 1)", name(other))
                }
            }),
        }
    }
}
