//! Writes a draft in the input language.

use std::cmp::Ordering;
use std::ops::Range;

use super::claims::{Claim, Draft};
use super::names::Names;
use super::plan::{Kind, POSITION, Part};
use super::row::Width;
use super::search::Rounds;
use super::size::{Form, Size, Var, spell_integer};
use super::types::Type;
use super::words::{LetterSet, quoted};
use crate::shape::number::{self, Places};

struct Renderer<'a> {
    draft: &'a Draft<'a>,
    names: Names,
}

impl Draft<'_> {
    pub fn render(&self) -> String {
        let lines = Renderer {
            draft: self,
            names: Names::new(self),
        }
        .parts(&self.facts.plan.body);
        lines.iter().flat_map(|line| [line, "\n"]).collect()
    }
}

fn block(head: &str, lines: Vec<String>, tail: &str) -> Vec<String> {
    if let [line] = &lines[..]
        && head.len() + line.len() + tail.len() < 90
    {
        return vec![format!("{head} {{ {line} }}{tail}")];
    }
    let inner = lines.into_iter().map(|line| format!("    {line}"));
    [format!("{head} {{")]
        .into_iter()
        .chain(inner)
        .chain([format!("}}{tail}")])
        .collect()
}

/// `keyword a and b`, after a space, or nothing. Conditions take no brackets, so an `or` is multiplied out.
fn clause(keyword: &str, conditions: &[String]) -> String {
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
    fn parts(&self, parts: &[Part]) -> Vec<String> {
        let lines = |part: &Part| match part {
            Part::Blank { is_optional } => {
                vec![if *is_optional { "blank?" } else { "blank" }.to_owned()]
            }
            Part::Line(kinds) if kinds[0].tag.is_some() => block(
                "either",
                kinds.iter().map(|kind| self.kind(kind)).collect(),
                "",
            ),
            Part::Line(kinds) => {
                let totals = kinds[0].fields.clone().flat_map(|var| self.file_total(var));
                [self.kind(&kinds[0])].into_iter().chain(totals).collect()
            }
            Part::Loop(position) => self.repeat(*position),
        };
        parts.iter().flat_map(lines).collect()
    }

    fn file_total(&self, var: Var) -> Option<String> {
        self.draft.rules[var]
            .claims
            .iter()
            .find_map(|claim| match claim {
                Claim::FileTotal(most) => Some(format!(
                    "sum({}) <= {}",
                    self.operand(var),
                    spell_integer(*most)
                )),
                _ => None,
            })
    }

    fn repeat(&self, position: usize) -> Vec<String> {
        let plan = self.draft.facts.plan;
        let own = &plan.loops[position];
        let rules = &self.draft.rules[own.index];
        let range = || {
            format!(
                "{}..{}",
                spell_integer(rules.range.0),
                spell_integer(rules.range.1)
            )
        };
        let rounds = match (&own.rounds, plan.only_line(position)) {
            (Rounds::Counted(size), Some(line)) if rules.is_graph() => {
                return vec![self.graph(own.index, *size, line)];
            }
            (Rounds::Counted(size), _) if self.draft.is_used(own.index) => {
                self.indexed(&self.names.of[own.index], own.index, *size)
            }
            (Rounds::Counted(size), _) => self.size(own.index, *size),
            (Rounds::UntilEnd, _) => format!("{} until eof", range()),
            (Rounds::Until(line), _) => format!("{} until {}", range(), quoted(line)),
        };
        let keyword = if self.draft.cases == Some(position) {
            "cases"
        } else {
            "repeat"
        };
        let distinct = if rules.has(&Claim::DistinctLines) {
            " distinct"
        } else {
            ""
        };
        let members =
            (own.index..plan.fields.len()).filter(|&var| plan.fields[var].within == Some(position));
        let totals: Vec<_> = members.flat_map(|var| self.totals(var, true)).collect();
        block(
            &format!("{keyword} {rounds}{distinct}"),
            self.parts(&own.body),
            &clause("where", &totals),
        )
    }

    fn graph(&self, index: Var, edges: Size, line: Range<Var>) -> String {
        let rules = &self.draft.rules[index];
        let (count, first) = rules
            .vertices
            .map_or((index, 1), |vertices| (vertices.count, vertices.first));
        let is_tree = rules.has(&Claim::Connected) && edges == Form::Of(count).plus(-1);
        let vertices = self.operand(count);
        let mut text = if is_tree {
            format!("tree({vertices})")
        } else {
            format!("graph({vertices}, {})", self.size(index, edges))
        };
        let is_simple = rules.has(&Claim::Simple) && !is_tree && !rules.has(&Claim::Forest);
        let words = [
            (is_simple, " simple"),
            (!is_tree && rules.has(&Claim::Connected), " connected"),
            (
                is_simple && !rules.has(&Claim::OneWay) && !rules.has(&Claim::Acyclic),
                " directed",
            ),
            (rules.has(&Claim::Acyclic), " acyclic"),
            (rules.has(&Claim::Forest), " forest"),
            (is_tree && rules.has(&Claim::Downward), " downward"),
            (is_tree && rules.has(&Claim::Upward), " upward"),
            (first == 0, " from 0"),
        ];
        text.extend(words.iter().filter(|word| word.0).map(|word| word.1));
        let (from, to) = (line.start, line.start + 1);
        let has_no_loops = is_tree
            || [Claim::Simple, Claim::Forest, Claim::Acyclic]
                .iter()
                .any(|claim| rules.has(claim));
        let is_stated = |claim: &&Claim| match claim {
            Claim::AtMost(size) | Claim::AtLeast(size) => size.form == Form::Of(from),
            _ => !has_no_loops,
        };
        let mut conditions: Vec<_> = self.draft.rules[to]
            .claims
            .iter()
            .filter(is_stated)
            .filter_map(|claim| self.condition(to, claim))
            .collect();
        if !conditions.is_empty() {
            text += &format!(" ends({}, {})", self.names.of[from], self.names.of[to]);
        }
        for var in line.skip(2) {
            text += &format!(", {}", self.field(var, &mut conditions));
        }
        format!(
            "{} = {text}{}",
            self.names.extra[index],
            clause("where", &conditions)
        )
    }

    fn kind(&self, kind: &Kind) -> String {
        let mut conditions = Vec::new();
        let fields = kind
            .fields
            .clone()
            .map(|var| self.field(var, &mut conditions));
        let items: Vec<_> = kind
            .tag
            .as_deref()
            .map(quoted)
            .into_iter()
            .chain(fields)
            .collect();
        items.join(", ") + &clause("where", &conditions)
    }

    /// A value's part of its line. What its type cannot say goes to `conditions`.
    fn field(&self, var: Var, conditions: &mut Vec<String>) -> String {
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
    fn bound(&self, var: Var, function: &str, sizes: Vec<Size>) -> String {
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

    fn condition(&self, var: Var, claim: &Claim) -> Option<String> {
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

    fn totals(&self, var: Var, wanted: bool) -> Vec<String> {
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

    fn operand(&self, var: Var) -> String {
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

    fn indexed(&self, name: &str, owner: Var, size: Size) -> String {
        let lead = self.lead(owner);
        format!(
            "{name} = {}..{}",
            1 + lead,
            self.size(owner, size.form.plus(size.offset + lead))
        )
    }

    /// Spells a size that belongs to `var`.
    fn size(&self, var: Var, size: Size) -> String {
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
