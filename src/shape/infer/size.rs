//! The few kinds of expression that count or bound things in real inputs.

/// Names an earlier single value.
pub(super) type Var = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Zero,
    Of(Var),
    Times(i128, Var),
    PowerOfTwo(Var),
    Pairs(Var),
    Sum(Var, Var),
    Difference(Var, Var),
    Product(Var, Var),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Size {
    pub form: Form,
    pub offset: i128,
}

impl Form {
    /// Every form over these variables, the plain ones first.
    pub fn all(vars: &[Var]) -> Vec<Self> {
        let mut forms: Vec<_> = vars.iter().map(|&var| Self::Of(var)).collect();
        for (position, &var) in vars.iter().enumerate() {
            forms.extend([
                Self::Times(2, var),
                Self::Times(3, var),
                Self::PowerOfTwo(var),
                Self::Pairs(var),
                Self::Product(var, var),
            ]);
            for &later in &vars[position + 1..] {
                forms.extend([
                    Self::Product(var, later),
                    Self::Sum(var, later),
                    Self::Difference(var, later),
                ]);
            }
        }
        forms
    }

    pub fn plus(self, offset: i128) -> Size {
        Size { form: self, offset }
    }

    /// `None` where the language would find it undefined.
    pub fn value(self, get: impl Fn(Var) -> Option<i128>) -> Option<i128> {
        // Two of these multiply within the language's largest number.
        let factor = |var| get(var).filter(|value| value.abs() < 10_i128.pow(17));
        Some(match self {
            Self::Zero => 0,
            Self::Of(var) => get(var)?,
            Self::Times(times, var) => times * factor(var)?,
            Self::PowerOfTwo(var) => 1 << get(var).filter(|power| (0..64).contains(power))?,
            Self::Pairs(var) => factor(var)? * (factor(var)? - 1) / 2,
            Self::Sum(left, right) => factor(left)? + factor(right)?,
            Self::Difference(left, right) => factor(left)? - factor(right)?,
            Self::Product(left, right) => factor(left)? * factor(right)?,
        })
    }

    pub fn vars(self) -> impl Iterator<Item = Var> {
        let vars = match self {
            Self::Zero => [None, None],
            Self::Of(var) | Self::Times(_, var) | Self::PowerOfTwo(var) | Self::Pairs(var) => {
                [Some(var), None]
            }
            Self::Sum(left, right) | Self::Difference(left, right) | Self::Product(left, right) => {
                [Some(left), Some(right)]
            }
        };
        vars.into_iter().flatten()
    }

    fn renamed(self, new: impl Fn(Var) -> Var) -> Self {
        match self {
            Self::Zero => Self::Zero,
            Self::Of(var) => Self::Of(new(var)),
            Self::Times(times, var) => Self::Times(times, new(var)),
            Self::PowerOfTwo(var) => Self::PowerOfTwo(new(var)),
            Self::Pairs(var) => Self::Pairs(new(var)),
            Self::Sum(left, right) => Self::Sum(new(left), new(right)),
            Self::Difference(left, right) => Self::Difference(new(left), new(right)),
            Self::Product(left, right) => Self::Product(new(left), new(right)),
        }
    }
}

impl Size {
    pub fn constant(value: i128) -> Self {
        Form::Zero.plus(value)
    }

    pub fn value(self, get: impl Fn(Var) -> Option<i128>) -> Option<i128> {
        Some(self.form.value(get)? + self.offset)
    }

    pub fn renamed(self, new: impl Fn(Var) -> Var) -> Self {
        self.form.renamed(new).plus(self.offset)
    }

    /// About how many bits it takes to pick this among the sizes that problems use.
    pub fn cost(self) -> u32 {
        let form = match self.form {
            Form::Zero => return 20,
            Form::Of(_) => 0,
            Form::Times(2, _) => 5,
            Form::Product(..) => 7,
            Form::Times(..) | Form::PowerOfTwo(_) | Form::Difference(..) => 9,
            Form::Pairs(_) => 10,
            // Two blocks of n and m lines are likelier than one of n + m.
            Form::Sum(..) => 13,
        };
        form + match self.offset {
            0 => 0,
            -1 => 2,
            1 => 6,
            _ => 9,
        }
    }

    /// The least and the most that this can be while each variable keeps to its range.
    pub fn range(self, range: impl Fn(Var) -> (i128, i128)) -> Option<(i128, i128)> {
        let first = self.form.vars().next();
        let mut extremes = (i128::MAX, i128::MIN);
        for corner in 0..4 {
            let end = |var| {
                let bit = if Some(var) == first { 1 } else { 2 };
                Some(if corner & bit == 0 {
                    range(var).0
                } else {
                    range(var).1
                })
            };
            let value = self.value(end)?;
            extremes = (extremes.0.min(value), extremes.1.max(value));
        }
        Some(extremes)
    }

    pub fn spell(self, name: impl Fn(Var) -> String) -> String {
        let form = match self.form {
            Form::Zero => return spell_integer(self.offset),
            Form::Of(var) => name(var),
            Form::Times(times, var) => format!("{times} * {}", name(var)),
            Form::PowerOfTwo(var) => format!("2^{}", name(var)),
            Form::Pairs(var) => format!("{0} * ({0} - 1) / 2", name(var)),
            Form::Sum(left, right) => format!("{} + {}", name(left), name(right)),
            Form::Difference(left, right) => format!("{} - {}", name(left), name(right)),
            Form::Product(left, right) => format!("{} * {}", name(left), name(right)),
        };
        match self.offset {
            0 => form,
            ..0 => format!("{form} - {}", -self.offset),
            _ => format!("{form} + {}", self.offset),
        }
    }
}

/// Writes 200000 as `2e5`.
pub(super) fn spell_integer(value: i128) -> String {
    let plain = value.to_string();
    let digits = plain.trim_end_matches('0');
    match plain.len() - digits.len() {
        zeros @ 4.. if digits.trim_start_matches('-').len() == 1 => format!("{digits}e{zeros}"),
        _ => plain,
    }
}
