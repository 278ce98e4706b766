//! Tokens as numbers.

use bigdecimal::{BigDecimal, Zero};

use super::Comparison;

/// From here up, an `f64` cannot tell neighbouring integers apart.
pub(super) const EXACT_INTEGERS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A finite decimal number. `nan`, `inf`, `1e999` and `0x10` are words.
pub(super) fn real(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}

pub(super) fn integer(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// The exact value of a token for which [`real`] holds.
fn decimal(token: &[u8]) -> Option<BigDecimal> {
    /// No `f64` is this many places from 1. An exponent past it would cost time for nothing.
    const FARTHEST_PLACE: u64 = 400;
    let value: BigDecimal = str::from_utf8(token).ok()?.parse().ok()?;
    let places = value.fractional_digit_count().unsigned_abs();
    (places <= FARTHEST_PLACE + token.len() as u64).then_some(value)
}

/// Two tokens that are both numbers.
#[derive(Clone, Copy)]
pub(super) struct Numbers<'a> {
    pub expected: f64,
    actual: f64,
    tokens: [&'a [u8]; 2],
}

impl<'a> Numbers<'a> {
    pub fn parse(expected: &'a [u8], actual: &'a [u8]) -> Option<Self> {
        Some(Self {
            expected: real(expected)?,
            actual: real(actual)?,
            tokens: [expected, actual],
        })
    }

    /// The distance between the two, which is 0 only if they have the same value.
    pub fn error(self) -> f64 {
        let rough = (self.expected - self.actual).abs();
        let error = match self.exact() {
            Some((_, error)) if error.is_zero() => return 0.0,
            Some((_, error)) => error.to_scientific_notation().parse().unwrap_or(rough),
            None => rough,
        };
        error.clamp(f64::MIN_POSITIVE, f64::MAX)
    }

    /// Doubles decide where their rounding cannot matter, and exact decimals elsewhere.
    pub fn are_within(self, comparison: &Comparison) -> bool {
        let error = (self.expected - self.actual).abs();
        let allowed = comparison.allowed_error(self.expected);
        let largest = self.expected.abs().max(self.actual.abs()).max(allowed);
        let rounding = 8.0 * f64::EPSILON * largest + f64::MIN_POSITIVE;
        if (error - allowed).abs() > rounding {
            return error <= allowed;
        }
        (self.are_exactly_within(comparison)).unwrap_or(error <= allowed)
    }

    #[cold]
    fn are_exactly_within(self, comparison: &Comparison) -> Option<bool> {
        // The shortest decimal that gives a double is the one that the user wrote.
        let written =
            |tolerance: Option<f64>| decimal(format!("{:e}", tolerance.unwrap_or(0.0)).as_bytes());
        let (expected, error) = self.exact()?;
        Some(
            error <= written(comparison.absolute_tolerance)?
                || error <= written(comparison.relative_tolerance)? * expected.abs(),
        )
    }

    /// The answer and the error.
    fn exact(self) -> Option<(BigDecimal, BigDecimal)> {
        let [expected, actual] = self.tokens.map(decimal);
        let (expected, actual) = (expected?, actual?);
        let error = (&expected - actual).abs();
        Some((expected, error))
    }
}
