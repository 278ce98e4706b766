//! Names the values of a description as problem statements would.

use super::draft::{Claim, Draft};
use super::size::{Form, Var};

pub(super) struct Names {
    pub of: Vec<String>,
    /// Those of the edges of each graph, by its index, and of the positions of each array.
    pub extra: Vec<String>,
}

impl Names {
    pub fn new(draft: &Draft) -> Self {
        let mut taken = Vec::new();
        let mut pick = |wishes: &[&str]| {
            let numbered =
                (2..).flat_map(|number| wishes.iter().map(move |wish| format!("{wish}{number}")));
            let name = wishes
                .iter()
                .map(|&wish| wish.to_owned())
                .chain(numbered)
                .find(|name| !taken.contains(name));
            taken.extend(name.clone());
            name.unwrap_or_default()
        };
        let fields = &draft.facts.plan.fields;
        let mut names = Self {
            of: Vec::new(),
            extra: Vec::new(),
        };
        for (var, field) in fields.iter().enumerate() {
            let depth = field
                .scope
                .iter()
                .filter(|&&other| draft.is_index(other) && draft.is_used(other))
                .count();
            let index = ["i", "j", "h"]
                .get(depth)
                .map_or(format!("i{depth}"), |&name| name.to_owned());
            let (name, extra) = match field.width {
                None if draft.rules[var].is_graph() => (index, pick(&["edges"])),
                None => (index, String::new()),
                Some(_) => (pick(draft.wishes(var)), index),
            };
            names.of.push(name);
            names.extra.push(extra);
        }
        names
    }
}

impl Draft<'_> {
    fn wishes(&self, var: Var) -> &'static [&'static str] {
        let (fields, rules) = (&self.facts.plan.fields, &self.rules[var]);
        let field = &fields[var];
        let starts_range = |first: Var| {
            let is_after =
                |next: &super::draft::Rules| next.lowers().any(|size| size.form == Form::Of(first));
            fields
                .get(first + 1)
                .is_some_and(|next| next.line == fields[first].line && next.is_single())
                && is_after(&self.rules[first + 1])
                && !self.rules[first].is_count
                && !self.is_header(first)
        };
        let bounds_positions = (0..fields.len()).any(|other| {
            !self.is_header(other)
                && self.rules[other]
                    .uppers()
                    .any(|size| size.form == Form::Of(var))
        });
        match () {
            () if self.facts.types[var].is_word() && self.is_choice(var) => &["c", "kind"],
            () if self.facts.types[var].is_word()
                && field.is_column()
                && rules.equals().is_some()
                && !self.is_header(var) =>
            {
                &["row"]
            }
            () if self.facts.types[var].is_word() => &["s", "word"],
            () if rules.is_count && var == 0 && self.cases.is_some() => &["t"],
            () if rules.is_count && self.is_header(var) => &["n", "m", "q", "k"],
            () if rules.is_count => &["k", "count"],
            () if self.is_header(var) && field.line == var && bounds_positions => &["n", "x", "y"],
            () if self.is_header(var)
                && rules
                    .uppers()
                    .flat_map(|size| size.form.vars())
                    .any(|other| self.rules[other].is_count) =>
            {
                &["k", "x", "y", "z", "w"]
            }
            () if self.graph_of(var).is_some() => &["u", "v"],
            () if field.is_array()
                && rules.uppers().next().is_some()
                && (rules.has(&Claim::Distinct) || self.uses_position(var)) =>
            {
                &["p"]
            }
            () if field.is_array() => &["a", "b", "d", "e"],
            () if starts_range(var) => &["l"],
            () if var > 0 && starts_range(var - 1) => &["r"],
            () => &["x", "y", "z", "w"],
        }
    }

    /// The expressions that the claims about a field use.
    fn forms(&self, var: Var) -> impl Iterator<Item = Form> {
        self.rules[var]
            .claims
            .iter()
            .filter_map(|claim| match claim {
                Claim::AtMost(size) | Claim::AtLeast(size) | Claim::Differs(size) => {
                    Some(size.form)
                }
                _ => None,
            })
    }

    pub(super) fn uses_position(&self, var: Var) -> bool {
        self.forms(var)
            .any(|form| form == Form::Of(super::plan::POSITION))
    }

    /// Whether any size or claim mentions this index.
    pub(super) fn is_used(&self, index: Var) -> bool {
        self.facts.plan.fields[index].is_count
            || (0..self.rules.len())
                .flat_map(|var| self.forms(var))
                .flat_map(Form::vars)
                .any(|var| var == index)
    }
}
