//! Where between its bounds a value is drawn. Unlike an override, this never makes a draw fail.

use super::generator::Generator;
use crate::shape::number::simplest;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spread {
    /// Within `reach` of the point at so many thousandths of the range.
    Around {
        thousandths: i128,
        reach: i128,
    },
    NearZero(i128),
    /// Within this of either bound.
    Ends(i128),
    /// Each number of digits is as likely as any other.
    Magnitudes,
    /// From the lower bound to the upper one over the rounds of a block.
    Rising,
    Falling,
}

impl Spread {
    pub const fn bottom(reach: i128) -> Self {
        Self::Around {
            thousandths: 0,
            reach,
        }
    }

    pub const fn top(reach: i128) -> Self {
        Self::Around {
            thousandths: 1000,
            reach,
        }
    }
}

impl Generator<'_> {
    pub fn spread(&mut self, spread: Spread, low: i128, high: i128) -> i128 {
        let high = high.max(low);
        // The width is divided first, because its product with a count could overflow.
        let at = |part: i128, whole: i128| {
            let (width, whole) = (high - low, whole.clamp(1, u32::MAX.into()));
            let part = part.clamp(0, whole);
            low + width / whole * part + width % whole * part / whole
        };
        let (centre, reach) = match spread {
            Spread::Around { thousandths, reach } => (at(thousandths, 1000), reach),
            Spread::NearZero(reach) => (simplest(low, high), reach),
            Spread::Ends(reach) => (self.random.pick(&[low, high]), reach),
            Spread::Magnitudes => {
                let digits = (high - low + 1).ilog2();
                (
                    simplest(low, high),
                    2 << self.random.between(0, digits.into()),
                )
            }
            Spread::Rising => (at(self.runs - self.runs_left, self.runs - 1), 0),
            Spread::Falling => (at(self.runs_left - 1, self.runs - 1), 0),
        };
        (self.random).between(low.max(centre - reach), high.min(centre + reach))
    }
}
