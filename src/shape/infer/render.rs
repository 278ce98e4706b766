//! Writes a draft in the input language.

use std::ops::Range;

use super::draft::{Claim, Draft};
use super::layout::Rounds;
use super::names::Names;
use super::plan::{Kind, Part};
use super::size::{Form, Size, Var, spell_integer};
use super::spell::{Renderer, clause};
use super::words::quoted;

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
}
