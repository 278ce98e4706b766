//! What has held in all tests: everything that a claim could rest on.

use super::instance::Width;
use super::layout::Rounds;
use super::plan::{POSITION, Plan};
use super::size::{Form, Var};
use super::tally::{Gap, GraphFacts, Order, Span, Totals};
use super::types::Type;
use super::words::WordFacts;

/// A value is compared with this many of the values before it.
const MOST_COMPARED: usize = 10;
/// Letters are counted in alphabets up to this size.
const MOST_COUNTED: usize = 10;
const MOST_VALUES: usize = 6;

#[derive(Clone, Default)]
pub(super) struct FieldFacts {
    /// Of the values, of the lengths of words, or of the numbers of rounds for an index.
    pub span: Span,
    /// The lengths of an array.
    pub lengths: Span,
    /// The different values, up to one more than `MOST_VALUES`.
    pub values: Vec<i128>,
    /// How many values have each number of bits, up to 31, and how many of them are odd.
    pub magnitudes: [u64; 32],
    pub odd: u64,
    /// How many, up to 100, are no multiple of five, and so were not chosen for being round.
    pub unround: u64,
    pub has_zero: bool,
    pub gaps: Vec<Gap>,
    pub order: Order,
    pub words: WordFacts,
    /// Over one array or word, and over the rounds of the loop around it.
    pub totals: [Totals; 2],
    /// For a count, its most in one file all told, and its most times the count before it.
    pub most_in_file: i128,
    pub most_product: i128,
}

impl FieldFacts {
    pub fn gap(&self, var: Var) -> Option<&Gap> {
        self.gaps.iter().find(|gap| gap.form == Form::Of(var))
    }

    /// All the different values, if they are few.
    pub fn few_values(&self) -> Option<Vec<i128>> {
        let mut values = self.values.clone();
        values.sort_unstable();
        Some(values).filter(|values| values.len() <= MOST_VALUES)
    }
}

#[derive(Clone, Default)]
pub(super) struct LoopFacts {
    pub has_repeated_line: bool,
    /// Present while the lines could be edges.
    pub graph: Option<GraphFacts>,
}

#[derive(Clone)]
pub(super) struct Facts<'a> {
    pub plan: &'a Plan,
    pub types: Vec<Type>,
    pub fields: Vec<FieldFacts>,
    pub loops: Vec<LoopFacts>,
    pub tests: usize,
}

impl<'a> Facts<'a> {
    pub fn new(plan: &'a Plan, types: Vec<Type>) -> Self {
        let mut facts = Self {
            plan,
            types,
            fields: Vec::new(),
            loops: Vec::new(),
            tests: 0,
        };
        facts.fields = (0..plan.fields.len())
            .map(|var| facts.start_field(var))
            .collect();
        facts.loops = (0..plan.loops.len())
            .map(|position| LoopFacts {
                has_repeated_line: false,
                graph: facts.start_graph(position),
            })
            .collect();
        facts
    }

    /// The earlier values that can be put in the units of `var`.
    fn comparable(&self, var: Var) -> Vec<Var> {
        let places = |var: Var| self.types[var].places().most;
        let mut vars = self.plan.fields[var].scope.clone();
        let is_number =
            |other: Var| self.plan.fields[other].width.is_some() && !self.types[other].is_word();
        vars.retain(|&other| {
            places(other) <= places(var) && (places(var) == 0 || is_number(other))
        });
        let excess = vars.len().saturating_sub(MOST_COMPARED);
        vars.drain(excess.min(3)..excess.min(3) + excess);
        vars
    }

    /// What puts `other` in the units of `var`.
    pub fn scale(&self, var: Var, other: Var) -> i128 {
        scale(&self.types, var, other)
    }

    fn start_field(&self, var: Var) -> FieldFacts {
        let (field, fields) = (&self.plan.fields[var], &self.plan.fields);
        let vars = self.comparable(var);
        let is_plain =
            |&other: &Var| fields[other].width.is_some() && self.types[other] == Type::INTEGER;
        let plain: Vec<_> = vars.iter().copied().filter(is_plain).collect();
        let is_worth = |form: &Form| match *form {
            Form::Times(2, other) => fields[other].line != field.line || field.within.is_none(),
            Form::Product(left, right) => {
                fields[left].is_count
                    && fields[left].line == fields[right].line
                    && right <= left + 1
            }
            Form::Difference(left, right) => {
                fields[left].is_count && fields[right].line == field.line
            }
            Form::PowerOfTwo(_) => self.types[var].is_word(),
            _ => false,
        };
        let mut forms: Vec<_> = vars.iter().map(|&other| Form::Of(other)).collect();
        if self.types[var].places().most == 0 {
            forms.extend(Form::all(&plain).into_iter().filter(is_worth));
        }
        if matches!(field.width, Some(Width::Array(_))) && self.types[var] == Type::INTEGER {
            forms.push(Form::Of(POSITION));
        }
        let symbols: Vec<_> = match self.types[var] {
            Type::Word(set)
                if set.letters().count() <= MOST_COUNTED
                    && set.letters().all(|letter| letter.is_ascii()) =>
            {
                set.letters().map(i128::from).collect()
            }
            Type::INTEGER => vec![-1, 0, 1],
            _ => Vec::new(),
        };
        let start = field
            .within
            .map_or(0, |position| self.plan.loops[position].index);
        let totals = [var, start].map(|start| {
            let before = plain
                .iter()
                .filter(|&&other| other < start && self.types[var] == Type::INTEGER);
            Totals::new(
                &symbols,
                before.map(|&other| Gap::new(Form::Of(other))).collect(),
            )
        });
        FieldFacts {
            gaps: forms.into_iter().map(Gap::new).collect(),
            totals,
            ..FieldFacts::default()
        }
    }

    fn start_graph(&self, position: usize) -> Option<GraphFacts> {
        let line = self
            .plan
            .only_line(position)
            .filter(|line| line.len() >= 2)?;
        let is_vertex = |var: Var| {
            self.plan.fields[var].is_single()
                && !self.plan.fields[var].is_count
                && self.types[var] == Type::INTEGER
        };
        let own = &self.plan.loops[position];
        let uses_index = self.plan.fields[own.index].is_count;
        (matches!(own.rounds, Rounds::Counted(_))
            && !uses_index
            && is_vertex(line.start)
            && is_vertex(line.start + 1))
        .then(|| GraphFacts {
            spanned: self.plan.fields[own.index].scope.clone(),
            ..GraphFacts::default()
        })
    }
}

pub(super) fn scale(types: &[Type], var: Var, other: Var) -> i128 {
    match types[var].places().most {
        0 => 1,
        places => 10_i128.pow(places - types[other].places().most),
    }
}

impl FieldFacts {
    pub fn observe(&mut self, values: &[i128]) {
        for &value in values {
            self.span.add(value);
            self.magnitudes[(128 - value.unsigned_abs().leading_zeros()).min(31) as usize] += 1;
            self.odd += (value & 1) as u64;
            self.unround += u64::from(self.unround < 100 && value % 5 != 0);
            self.has_zero |= value == 0;
            if self.values.len() <= MOST_VALUES && !self.values.contains(&value) {
                self.values.push(value);
            }
        }
    }

    /// Updates the gaps whose last variable is `wanted`.
    pub fn compare(
        &mut self,
        values: &[i128],
        wanted: impl Fn(Var) -> bool,
        get: impl Fn(Var) -> Option<i128>,
    ) {
        let mut span = Span::default();
        values.iter().for_each(|&value| span.add(value));
        self.gaps.retain_mut(|gap| {
            if !wanted(gap.last) {
                return true;
            }
            if gap.form == Form::Of(POSITION) {
                return values
                    .iter()
                    .zip(1..)
                    .all(|(&value, position)| gap.observe(value, position));
            }
            let Some(other) = gap.form.value(&get) else {
                return false;
            };
            match values {
                [] => true,
                &[value] => gap.observe(value, other),
                _ => {
                    gap.was_zero = gap.was_zero
                        || (span.least..=span.most).contains(&other) && values.contains(&other);
                    gap.observe(span.least, other) && gap.observe(span.most, other)
                }
            }
        });
    }
}
