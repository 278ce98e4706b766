//! Says in words what kind of mistake it is, and how much of the output has it.

use crate::compare::{Count, Diagnosis, Layout, Mismatch, Mode, NumberFault, Side, Totals};
use crate::report::text::{count, number};

pub(super) const I64D: &str = "The source uses %I64d, which reads and prints 64 bits only on \
                               Windows. Use %lld.";

pub(in crate::report) fn explanation(mismatch: &Mismatch) -> Option<String> {
    if let Mode::Rewritten(rewrite) = mismatch.mode {
        let shown = rewrite.name();
        return Some(format!(
            "Order does not count, so both are shown as {shown}."
        ));
    }
    let Some(mode) = mismatch.accepted_by else {
        return diagnosis(mismatch);
    };
    let prompts = format!(
        "Only prompts or extra words are wrong. Leave them out, or accept them with \
         mode = \"{mode}\" under [checker] or --compare {mode}."
    );
    Some(match mismatch.diagnosis {
        Diagnosis::Lines { .. } => format!("{} {prompts}", diagnosis(mismatch)?),
        _ => prompts,
    })
}

/// What [`Mismatch::tokens`] counts.
fn item(mismatch: &Mismatch) -> &'static str {
    match mismatch.mode {
        Mode::Numbers => "number",
        Mode::Regex => "pattern",
        _ => "token",
    }
}

fn not_found(mismatch: &Mismatch, but_for_case: bool) -> String {
    let (Totals { expected, actual }, item) = (mismatch.tokens, item(mismatch));
    if but_for_case {
        "Only upper and lower case differ.".into()
    } else if actual == 0 {
        format!("This {item} is found nowhere in the output.")
    } else {
        format!(
            "The output has {} of the answer's {} in order, but this one does not follow.",
            number(actual),
            count(expected, item)
        )
    }
}

fn diagnosis(mismatch: &Mismatch) -> Option<String> {
    let file = |side: Side| side.pick("answer", "output");
    Some(match mismatch.diagnosis {
        Diagnosis::Different => return None,
        Diagnosis::NotFound { but_for_case } => not_found(mismatch, but_for_case),
        Diagnosis::EndsEarly if mismatch.mode == Mode::Numbers => {
            format!("The output lacks {}.", surplus(mismatch))
        }
        Diagnosis::Empty(Side::Actual) => {
            "The output is empty. Results go to standard output, and must be flushed.".into()
        }
        Diagnosis::Empty(Side::Expected) => "The answer is empty, but the output is not.".into(),
        Diagnosis::EndsEarly => {
            format!(
                "The output is right until it ends, {} early.",
                surplus(mismatch)
            )
        }
        Diagnosis::RunsOn => {
            format!(
                "The output has the whole answer, then runs on for {}.",
                surplus(mismatch)
            )
        }
        Diagnosis::Lines {
            only_in,
            count: lines,
            rest_matches,
        } => format!(
            "The output {} here{}.{}",
            match only_in {
                Side::Expected => format!("lacks {}", count(lines, "line")),
                Side::Actual => format!("has {}", count(lines, "extra line")),
            },
            if rest_matches {
                ", and the rest is right"
            } else {
                ""
            },
            only_in.pick("", " Debug messages belong on standard error."),
        ),
        Diagnosis::Tokens {
            only_in,
            count: tokens,
        } => {
            let rest = match mismatch.differing_lines {
                Some(_) => "the rest of the line",
                None => "the rest",
            };
            match only_in {
                Side::Expected => {
                    format!(
                        "The output lacks {} here, and {rest} is right.",
                        count(tokens, "token")
                    )
                }
                Side::Actual => {
                    format!(
                        "The output has {} here, and {rest} is right.",
                        count(tokens, "extra token")
                    )
                }
            }
        }
        Diagnosis::Case { everywhere: true } => "Only upper and lower case differ.".into(),
        Diagnosis::Case { everywhere: false } => "Here only upper and lower case differ.".into(),
        Diagnosis::Spacing { everywhere } => format!(
            "{} spacing differs, but it joins or splits tokens: check the spaces and newlines \
             between values.",
            if everywhere { "Only" } else { "Here only" }
        ),
        Diagnosis::Punctuation => "Here only punctuation differs.".into(),
        Diagnosis::LinesReordered => "The output has the right lines in another order.".into(),
        Diagnosis::TokensReordered => "The output has the right tokens in another order.".into(),
        Diagnosis::ConstantOffset(offset) => format!(
            "Every wrong number is too {} by {}.",
            if offset > 0 { "large" } else { "small" },
            number(offset.unsigned_abs())
        ),
        Diagnosis::Number(fault) => number_fault(fault),
        Diagnosis::ByteOrderMark(side) => format!(
            "The {} starts with a byte-order mark. Write it as UTF-8 without one.",
            file(side)
        ),
        Diagnosis::Utf16(side) => format!("The {} is UTF-16. Write it as UTF-8.", file(side)),
        Diagnosis::StrayByte { only_in, byte } => stray_byte(only_in, byte),
        Diagnosis::Character { only_in, character } => format!(
            "The {} has U+{:04X} here, which is not an ASCII character.",
            file(only_in),
            u32::from(character)
        ),
        Diagnosis::Layout(layout) => format!(
            "Every token is right; only {}, which the `{}` comparison does not allow.",
            match layout {
                Layout::CrLf(_) | Layout::LoneReturn(_) =>
                    "whitespace such as line endings differs",
                _ => "the layout differs",
            },
            mismatch.mode
        ),
    })
}

/// How much longer one file is, in lines unless the difference starts within one.
fn surplus(mismatch: &Mismatch) -> String {
    let row = mismatch.rows.iter().find(|row| row.differs);
    let is_whole_lines = mismatch.differing_lines.is_some()
        && row.is_some_and(|row| row.expected.is_none() || row.actual.is_none());
    let (totals, noun) = if is_whole_lines {
        (mismatch.lines, "line")
    } else {
        (mismatch.tokens, item(mismatch))
    };
    count(totals.expected.abs_diff(totals.actual), noun)
}

fn stray_byte(side: Side, byte: u8) -> String {
    let what = match byte {
        0 => r"a NUL byte (\0)".into(),
        0x1B => r"an escape code (\x1B), as used for colours".into(),
        _ if byte.is_ascii() => format!(r"a control character (\x{byte:02X})"),
        _ => format!(r"a byte that is not UTF-8 (\x{byte:02X})"),
    };
    let advice = match (side, byte) {
        (Side::Expected, _) => " Save it as UTF-8 text.",
        (_, 0) => " Was a buffer printed past the end of its text?",
        (_, 0x1B) => "",
        _ if byte.is_ascii() => " Was a number printed as a character?",
        _ => " Is it uninitialised memory, or text in another encoding?",
    };
    format!("The {} has {what}.{advice}", side.pick("answer", "output"))
}

fn number_fault(fault: NumberFault) -> String {
    match fault {
        NumberFault::OutsideTolerance {
            error,
            relative_error,
            absolute_tolerance,
            relative_tolerance,
            too_few_digits,
        } => {
            // Enough digits that an error just past the tolerance does not look equal to it.
            let measure = |error: f64, tolerance: Option<f64>| {
                let is_told_apart = |text: &String| text.parse().ok() != tolerance;
                let texts = (2..=17).map(|digits| rounded(error, digits));
                texts
                    .clone()
                    .find(is_told_apart)
                    .unwrap_or_else(|| rounded(error, 2))
            };
            let relative = relative_error
                .filter(|_| relative_tolerance.is_some())
                .map(|error| format!(" (relative error {})", measure(error, relative_tolerance)));
            let allowed = match (absolute_tolerance, relative_tolerance) {
                (Some(one), Some(other)) if one == other => short(one),
                (Some(one), Some(other)) => {
                    format!("{} absolute or {} relative", short(one), short(other))
                }
                (Some(absolute), None) => format!("{} absolute", short(absolute)),
                (None, relative) => format!("{} relative", short(relative.unwrap_or(0.0))),
            };
            format!(
                "The number is off by {}{}, and the tolerance is {allowed}.{}",
                measure(error, absolute_tolerance),
                relative.unwrap_or_default(),
                if too_few_digits {
                    " It is right as far as it goes: print more digits."
                } else {
                    ""
                }
            )
        }
        NumberFault::Exponent => "The number is written with an exponent, as floating-point types \
                                  are by default. Use an integer type, or fixed notation such as \
                                  %.6f or std::fixed."
            .into(),
        NumberFault::Inexact {
            too_few_digits: true,
            ..
        } => "It is the answer with fewer digits. \
            With no tolerance set, print as many as the answer has."
            .into(),
        NumberFault::Inexact { error, .. } => format!(
            "The number is off by {}. With no tolerance set, it must have the answer's digits.",
            rounded(error, 2)
        ),
        NumberFault::SameValue => "The value is right but written differently. With no tolerance \
                                   set, numbers are compared as text."
            .into(),
        NumberFault::Wrapped { bits: 32 } => "Likely a 32-bit overflow: the output is the answer \
                                              cut to 32 bits. Use 64-bit integers."
            .into(),
        NumberFault::Wrapped { bits } => {
            format!("Likely a {bits}-bit overflow: the output is the answer cut to {bits} bits.")
        }
        NumberFault::TooBigFor32Bits => "Likely a 32-bit overflow: the answer does not fit in 32 \
                                         bits, and the output does. Use 64-bit integers."
            .into(),
        NumberFault::HugeNegative => {
            "A large negative number often comes from an overflow or an uninitialised variable."
                .into()
        }
        NumberFault::Unreduced { modulus } => format!(
            "The number is right modulo {modulus}, but was not reduced to the range 0 to {}.",
            modulus - 1
        ),
        NumberFault::DoublePrecision => "Only the last digits are wrong, as when a large integer \
                                         passes through a double (pow, sqrt or / in Python)."
            .into(),
        NumberFault::Placeholder => {
            "That looks like a stand-in for infinity that was never replaced.".into()
        }
        NumberFault::OffByOne => "The number is off by one.".into(),
        NumberFault::NotFinite => "That is not a finite number. Look for a division by zero, an \
                                   overflow, or sqrt, log or acos out of range."
            .into(),
        NumberFault::DecimalComma => {
            "The number has a decimal comma. Print it in a locale that uses a point.".into()
        }
        NumberFault::NotANumber => {
            "The answer is a number, and that is not a decimal number.".into()
        }
    }
}

fn rounded(value: f64, digits: usize) -> String {
    let text = format!("{value:.*e}", digits - 1);
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .map_or(text, short)
}

fn short(value: f64) -> String {
    if value == 0.0 || (1e-3..1e6).contains(&value) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// "12 of 100 lines differ", or `None` where the table shows it all.
pub(super) fn extent(mismatch: &Mismatch) -> Option<String> {
    let Mismatch { lines, tokens, .. } = *mismatch;
    if matches!(mismatch.mode, Mode::Contains | Mode::Regex) {
        return None;
    }
    let verb = |n| if n == 1 { "differs" } else { "differ" };
    let share = |n, total, noun| format!("{} of {} {}", number(n), count(total, noun), verb(n));
    let sizes = |totals: Totals, noun| {
        format!(
            "the answer has {}, the output {}",
            count(totals.expected, noun),
            number(totals.actual)
        )
    };
    let in_tokens = || match mismatch.differing_tokens {
        Some(differing) => {
            (tokens.expected > 1).then(|| share(differing, tokens.expected, "token"))
        }
        None => tokens.surplus().map(|_| sizes(tokens, item(mismatch))),
    };
    let says_how_many = matches!(
        mismatch.diagnosis,
        Diagnosis::Empty(_)
            | Diagnosis::EndsEarly
            | Diagnosis::RunsOn
            | Diagnosis::Lines {
                rest_matches: true,
                ..
            }
            | Diagnosis::Spacing { everywhere: true }
    );
    let (prefix, differing) = match mismatch.differing_lines {
        None => return in_tokens(),
        Some(Count::Exactly(differing)) => ("", differing),
        Some(Count::AtLeast(differing)) => ("at least ", differing),
    };
    match lines.surplus() {
        None if lines.expected == 1 => in_tokens(),
        None => Some(share(differing, lines.expected, "line")),
        Some(_) if says_how_many => Some(sizes(lines, "line")),
        Some(_) => Some(format!(
            "{prefix}{} {}; {}",
            count(differing, "line"),
            verb(differing),
            sizes(lines, "line")
        )),
    }
}
