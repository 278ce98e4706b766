//! Numbers as files spell them. A decimal is held as a whole number of its last place.

/// No value is larger than this, so that sums and differences of values fit an `i128`.
pub(super) const LARGEST: i128 = 10_i128.pow(36);

pub(super) const MAX_PLACES: u32 = 18;

/// How many digits may follow the decimal point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Places {
    pub fewest: u32,
    pub most: u32,
    /// A range of places is for numbers as programs print them, which includes `-0.00`.
    pub is_range: bool,
}

impl Places {
    pub const fn exactly(places: u32) -> Self {
        Self {
            fewest: places,
            most: places,
            is_range: false,
        }
    }
}

/// Reads a number, or says what is wrong with its spelling.
pub(super) fn parse(
    token: &[u8],
    Places {
        fewest,
        most: places,
        is_range,
    }: Places,
) -> Result<i128, &'static str> {
    if places == 0
        && let Some(value) = short_natural(token)
    {
        return Ok(value.into());
    }
    let (negative, digits) = match token {
        [b'-', rest @ ..] => (true, rest),
        [b'+', b'0'..=b'9', ..] => return Err("has a plus sign"),
        _ => (false, token),
    };
    let (whole, fraction) = match digits.iter().position(|&byte| byte == b'.') {
        Some(point) if places > 0 => (&digits[..point], &digits[point + 1..]),
        _ => (digits, &[][..]),
    };
    let mut value: i128 = 0;
    for &digit in whole.iter().chain(fraction) {
        if !digit.is_ascii_digit() {
            return Err(if places == 0 {
                "is not an integer"
            } else {
                "is not a decimal"
            });
        }
        value = value * 10 + i128::from(digit - b'0');
        if value > LARGEST {
            return Err("has too many digits");
        }
    }
    match whole {
        [] => Err("does not start with a digit"),
        [b'0', _, ..] => Err("has a leading zero"),
        _ if !(fewest as usize..=places as usize).contains(&fraction.len()) => {
            Err("has the wrong number of decimal places")
        }
        _ if digits.ends_with(b".") => Err("ends in a point"),
        _ if negative && value == 0 && !is_range => Err("is a zero with a minus sign"),
        _ if fraction.len() == places as usize => Ok(if negative { -value } else { value }),
        _ => {
            let unit = 10_i128.pow(places - fraction.len() as u32);
            let value = value.checked_mul(unit).filter(|&value| value <= LARGEST);
            Ok(value.ok_or("has too many digits")? * if negative { -1 } else { 1 })
        }
    }
}

/// Most words of a test are these, and 64 bits are much faster than 128.
fn short_natural(token: &[u8]) -> Option<u64> {
    let is_plain = matches!(token, [_] | [b'1'..=b'9', ..]) && token.len() < 20;
    let add = |value: u64, digit: &u8| {
        digit
            .is_ascii_digit()
            .then(|| value * 10 + u64::from(digit - b'0'))
    };
    is_plain.then(|| token.iter().try_fold(0, add))?
}

/// Spells a number as `parse` wants it, with as few places as it may have.
pub(super) fn spell(
    mut value: i128,
    Places {
        fewest,
        most: mut places,
        ..
    }: Places,
) -> String {
    while places > fewest && value % 10 == 0 {
        (value, places) = (value / 10, places - 1);
    }
    if places == 0 {
        return value.to_string();
    }
    let unit: u128 = 10_u128.pow(places);
    let sign: &str = if value < 0 { "-" } else { "" };
    let (whole, fraction) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
    format!("{sign}{whole}.{fraction:0width$}", width = places as usize)
}

/// The value between the bounds that is nearest to zero.
pub(super) fn simplest(low: i128, high: i128) -> i128 {
    0.min(high).max(low)
}
