//! Arithmetic and conditions over the values read so far.

use std::cmp::Ordering;

use super::number::LARGEST;

/// The index of a variable in `Shape::variables`.
pub(super) type Slot = usize;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Constant(i128),
    Variable(Slot),
    /// The length of a word.
    Length(Slot),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

/// Why an expression has no value.
pub(super) const UNDEFINED: &str = "divides by zero, has a negative power or passes 10^36";

/// The latest value of each variable.
#[derive(Clone, Debug)]
pub(super) struct Values {
    /// For a word, its length.
    pub numbers: Vec<i128>,
    pub words: Vec<Vec<u8>>,
}

impl Values {
    pub fn new(variables: usize) -> Self {
        Self {
            numbers: vec![0; variables],
            words: vec![Vec::new(); variables],
        }
    }

    pub fn set_word(&mut self, slot: Slot, word: &[u8]) {
        self.numbers[slot] = word.len() as i128;
        word.clone_into(&mut self.words[slot]);
    }
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        if let (Self::Constant(left), Self::Constant(right)) = (&left, &right)
            && let Some(value) = operator.apply(*left, *right)
        {
            return Self::Constant(value);
        }
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// `None` is explained by `UNDEFINED`.
    pub fn value(&self, values: &Values) -> Option<i128> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Variable(slot) | Self::Length(slot) => Some(values.numbers[*slot]),
            Self::Binary(operator, left, right) => {
                operator.apply(left.value(values)?, right.value(values)?)
            }
        }
    }

    pub fn last_slot(&self) -> Option<Slot> {
        match self {
            Self::Constant(_) => None,
            Self::Variable(slot) | Self::Length(slot) => Some(*slot),
            Self::Binary(_, left, right) => left.last_slot().max(right.last_slot()),
        }
    }

    /// The variables used, in order of declaration.
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Variable(slot) | Self::Length(slot) => vec![*slot],
            Self::Binary(_, left, right) => {
                let mut slots: Vec<Slot> = [left.slots(), right.slots()].concat();
                slots.sort_unstable();
                slots.dedup();
                slots
            }
        }
    }
}

impl Operator {
    fn apply(self, left: i128, right: i128) -> Option<i128> {
        // Division rounds down, whatever the signs.
        let quotient = || (left * right.signum()).checked_div_euclid(right.abs());
        let value: i128 = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left.checked_mul(right)?,
            Self::Divide => quotient()?,
            Self::Remainder => left - quotient()? * right,
            Self::Power => left.checked_pow(u32::try_from(right).ok()?)?,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        };
        (-LARGEST..=LARGEST).contains(&value).then_some(value)
    }
}

/// Holds when all the comparisons of any one alternative do.
#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub alternatives: Vec<Vec<Comparison>>,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(super) enum Comparison {
    Numbers(Expr, Relation, Expr),
    Words(Slot, Relation, Word),
}

#[derive(Clone, Debug)]
pub(super) enum Word {
    Fixed(String),
    Variable(Slot),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Relation {
    pub symbol: &'static str,
    pub accepts: fn(Ordering) -> bool,
}

impl Relation {
    pub fn all() -> [Self; 6] {
        let relation = |symbol, accepts| Self { symbol, accepts };
        [
            relation("==", Ordering::is_eq),
            relation("!=", Ordering::is_ne),
            relation("<=", Ordering::is_le),
            relation(">=", Ordering::is_ge),
            relation("<", Ordering::is_lt),
            relation(">", Ordering::is_gt),
        ]
    }
}

impl Condition {
    /// Stops at the first comparison that decides, so `n == 0 or k / n > 1` is always defined.
    pub fn holds(&self, values: &Values) -> Option<bool> {
        self.holds_for(values, |_| true)
    }

    /// Whether it can still hold, when only the variables up to `last` have their values.
    pub fn may_hold(&self, values: &Values, last: Slot) -> bool {
        self.holds_for(values, |comparison| comparison.last_slot() <= Some(last)) == Some(true)
    }

    fn holds_for(&self, values: &Values, counts: impl Fn(&Comparison) -> bool) -> Option<bool> {
        'alternatives: for comparisons in &self.alternatives {
            for comparison in comparisons.iter().filter(|comparison| counts(comparison)) {
                if !comparison.holds(values)? {
                    continue 'alternatives;
                }
            }
            return Some(true);
        }
        Some(false)
    }
}

impl Comparison {
    fn last_slot(&self) -> Option<Slot> {
        match self {
            Self::Numbers(left, _, right) => left.last_slot().max(right.last_slot()),
            Self::Words(left, _, Word::Variable(right)) => Some(*left.max(right)),
            Self::Words(left, _, Word::Fixed(_)) => Some(*left),
        }
    }

    fn holds(&self, values: &Values) -> Option<bool> {
        let (relation, ordering) = match self {
            Self::Numbers(left, relation, right) => {
                (relation, left.value(values)?.cmp(&right.value(values)?))
            }
            Self::Words(left, relation, right) => {
                let right: &[u8] = match right {
                    Word::Fixed(word) => word.as_bytes(),
                    Word::Variable(slot) => &values.words[*slot],
                };
                (relation, values.words[*left].as_slice().cmp(right))
            }
        };
        Some((relation.accepts)(ordering))
    }
}
