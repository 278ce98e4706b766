//! Where between its bounds a value is drawn. Unlike an override, this never makes a draw fail.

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
