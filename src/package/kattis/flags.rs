//! The default output validator, as one of our comparisons.

use crate::compare::{Comparison, Mode, check_tolerance};
use crate::files::nearest;

const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// Before 2025-09, a later tolerance replaces an earlier one. Since then it is an error.
pub(super) fn comparison(flags: &[String], may_repeat: bool) -> Result<Comparison, String> {
    let mut comparison = Comparison {
        ignore_case: true,
        ..Comparison::default()
    };
    let mut words = flags.iter().map(String::as_str);
    while let Some(flag) = words.next() {
        let (absolute, relative) = (
            &mut comparison.absolute_tolerance,
            &mut comparison.relative_tolerance,
        );
        let tolerances = match flag {
            "float_tolerance" => vec![absolute, relative],
            "float_absolute_tolerance" => vec![absolute],
            "float_relative_tolerance" => vec![relative],
            "case_sensitive" => {
                comparison.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.mode = Mode::Exact;
                continue;
            }
            _ => {
                let advice = match nearest(flag, FLAGS) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!("it has {}", FLAGS.join(", ")),
                };
                return Err(format!(
                    "the default validator has no flag `{flag}`; {advice}"
                ));
            }
        };
        let value: f64 = (words.next().and_then(|word| word.parse().ok()))
            .ok_or_else(|| format!("`{flag}` needs a number after it, such as 1e-6"))?;
        for tolerance in tolerances {
            if tolerance.replace(check_tolerance(value)?).is_some() && !may_repeat {
                return Err(format!("`{flag}` sets a tolerance that is set already"));
            }
        }
    }
    Ok(comparison)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(flags: &str, may_repeat: bool) -> Result<Comparison, String> {
        let flags: Vec<String> = flags.split_whitespace().map(Into::into).collect();
        comparison(&flags, may_repeat)
    }

    #[test]
    fn flags_decide_as_the_format_says() {
        let cases = [
            ("", "Yes 1\n", "yES\x0b\x0c1", true),
            ("", "1\n", "1.0\n", false),
            ("", "É\n", "é\n", false),
            ("case_sensitive", "Yes\n", "yes\n", false),
            ("space_change_sensitive", "a b\n", "A B\n", true),
            ("space_change_sensitive", "a b\n", "a b", false),
            ("space_change_sensitive", "a b\n", "a\tb\n", false),
            (
                "space_change_sensitive float_tolerance .5",
                "1 x\n",
                "1.25 X\n",
                true,
            ),
            ("float_absolute_tolerance 0.5", "100\n", "101\n", false),
            ("float_relative_tolerance 0.5", "100\n", "1.5e2\n", true),
            ("float_relative_tolerance 0.5", "0\n", "0.001\n", false),
            ("float_tolerance 0.5", "0 100\n", "+.5 140.\n", true),
            ("float_tolerance 0.5", "1\n", "one\n", false),
            ("float_tolerance 0.5", "inf\n", "INF\n", true),
        ];
        for (flags, answer, output, is_accepted) in cases {
            let (mut answer, mut output) =
                (std::io::Cursor::new(answer), std::io::Cursor::new(output));
            let comparison = read(flags, false).unwrap();
            let mismatch = crate::compare::compare(&mut answer, &mut output, &comparison).unwrap();
            assert_eq!(
                mismatch.is_none(),
                is_accepted,
                "{flags} {answer:?} {output:?}"
            );
        }
    }

    #[test]
    fn faulty_flags_are_named() {
        let twice = "float_tolerance 1 float_absolute_tolerance 2";
        assert_eq!(read(twice, true).unwrap().absolute_tolerance, Some(2.0));
        for (flags, part) in [
            (twice, "set already"),
            ("float_tolerance", "needs a number"),
            ("float_tolerance -1", "0 or more"),
            ("case_sensitiv", "did you mean `case_sensitive`"),
        ] {
            assert!(read(flags, false).unwrap_err().contains(part), "{flags}");
        }
    }
}
