//! Recognises the usual ways in which a number goes wrong.

use crate::compare::number::{EXACT_INTEGERS, Numbers, integer, real};
use crate::compare::{Comparison, NumberFault};

const COMMON_MODULI: [u32; 3] = [1_000_000_007, 998_244_353, 1_000_000_009];

const PLACEHOLDERS: [i128; 8] = [
    i32::MAX as i128,
    i32::MIN as i128,
    i64::MAX as i128,
    i64::MIN as i128,
    0x3f3f_3f3f,
    0x3f3f_3f3f_3f3f_3f3f,
    1_000_000_000,
    1_000_000_000_000_000_000,
];

pub(super) fn fault(
    expected: &[u8],
    actual: &[u8],
    comparison: &Comparison,
) -> Option<NumberFault> {
    if let (Some(expected), Some(actual)) = (integer(expected), integer(actual))
        && let Some(fault) = integer_fault(expected, actual)
        && (fault != NumberFault::OffByOne || !comparison.has_tolerance())
    {
        return Some(fault);
    }
    let Some(numbers) = Numbers::parse(expected, actual) else {
        return not_a_number(real(expected)?, actual, comparison);
    };
    let error = numbers.error();
    let is_rounded =
        error <= last_place(actual) * 0.500_001 && last_place(actual) > last_place(expected);
    if comparison.has_tolerance() {
        let relative_error = error / numbers.expected.abs();
        return Some(NumberFault::OutsideTolerance {
            error,
            relative_error: relative_error.is_finite().then_some(relative_error),
            absolute_tolerance: comparison.absolute_tolerance,
            relative_tolerance: comparison.relative_tolerance,
            too_few_digits: is_rounded,
        });
    }
    let is_fraction = |token: &[u8]| token.iter().any(|byte| b".eE".contains(byte));
    let has_exponent = |token: &[u8]| token.iter().any(|byte| b"eE".contains(byte));
    let agrees_in_six_digits = error <= 5e-6 * numbers.expected.abs();
    if has_exponent(actual) && !has_exponent(expected) && agrees_in_six_digits {
        Some(NumberFault::Exponent)
    } else if error == 0.0 {
        Some(NumberFault::SameValue)
    } else {
        let is_close = error <= 1e-3 * numbers.expected.abs().max(1.0)
            || error <= last_place(actual).max(last_place(expected)) * 1.000_001;
        (is_close && (is_fraction(expected) || is_fraction(actual))).then_some(
            NumberFault::Inexact {
                error,
                too_few_digits: is_rounded,
            },
        )
    }
}

fn integer_fault(expected: i128, actual: i128) -> Option<NumberFault> {
    let distance = expected.abs_diff(actual);
    let fits = |value: i128, bits: u32| (-(1 << (bits - 1))..1 << bits).contains(&value);
    let is_small = |value: i128| value.unsigned_abs() < 100_000_000;
    if distance == 0 {
        return Some(NumberFault::SameValue);
    }
    for bits in [32, 64] {
        if fits(actual, bits) && distance.is_multiple_of(1 << bits) {
            return Some(NumberFault::Wrapped { bits });
        }
    }
    for modulus in COMMON_MODULI {
        if (0..modulus.into()).contains(&expected) && distance.is_multiple_of(modulus.into()) {
            return Some(NumberFault::Unreduced { modulus });
        }
    }
    let magnitude = expected.unsigned_abs() as f64;
    if magnitude >= EXACT_INTEGERS && distance as f64 <= magnitude * 4.0 * f64::EPSILON {
        Some(NumberFault::DoublePrecision)
    } else if distance == 1 {
        // Between 0 and 1, or 2 and 3, being off by one says nothing.
        (magnitude >= 10.0).then_some(NumberFault::OffByOne)
    } else if i32::try_from(expected).is_err() && i32::try_from(actual).is_ok() && !is_small(actual)
    {
        Some(NumberFault::TooBigFor32Bits)
    } else if PLACEHOLDERS.contains(&actual) && is_small(expected) {
        Some(NumberFault::Placeholder)
    } else if expected >= 0
        && actual < 0
        && !is_small(actual)
        && distance != 2 * actual.unsigned_abs()
    {
        Some(NumberFault::HugeNegative)
    } else {
        None
    }
}

fn not_a_number(expected: f64, actual: &[u8], comparison: &Comparison) -> Option<NumberFault> {
    let text = str::from_utf8(actual).ok()?;
    let with_point = real(text.replacen(',', ".", 1).as_bytes());
    if text.parse::<f64>().is_ok() && !actual.iter().all(u8::is_ascii_digit) {
        Some(NumberFault::NotFinite)
    } else if !text.ends_with(',')
        && with_point.is_some_and(|value| (value - expected).abs() <= 1e-3 * expected.abs())
    {
        Some(NumberFault::DecimalComma)
    } else {
        comparison
            .has_tolerance()
            .then_some(NumberFault::NotANumber)
    }
}

/// What a change of one in the last written digit is worth.
fn last_place(token: &[u8]) -> f64 {
    let text = String::from_utf8_lossy(token);
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let decimals = digits
        .split_once('.')
        .map_or(0, |(_, decimals)| decimals.len());
    10f64.powf(exponent.parse::<f64>().unwrap_or(0.0) - decimals as f64)
}
