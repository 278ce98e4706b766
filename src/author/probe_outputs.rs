//! Wrong outputs made from a right one, to try on a checker.

/// No real answer is likely to hold these.
const ODD_NUMBER: &str = "-987654321";
const ODD_WORD: &str = "zqxj";

/// A way to change a right output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Probe {
    Empty,
    WithoutLastLine,
    WithoutLastToken,
    Padded,
    Text,
    /// The same layout, with every token replaced.
    OtherValues,
    OtherTest,
    /// The only one that a checker should accept.
    WithoutLastNewline,
}

impl Probe {
    pub(super) const ALL: [Self; 8] = [
        Self::Empty,
        Self::WithoutLastLine,
        Self::WithoutLastToken,
        Self::Padded,
        Self::Text,
        Self::OtherValues,
        Self::OtherTest,
        Self::WithoutLastNewline,
    ];

    /// Returns `None` where it does not apply. `other` is a right output of another test.
    pub(super) fn output(self, right: &[u8], other: &[u8]) -> Option<Vec<u8>> {
        let body = right.trim_ascii_end();
        let last_line = body.iter().rposition(|byte| *byte == b'\n');
        let last_token = body.iter().rposition(u8::is_ascii_whitespace);
        let until = |end: usize| [body[..end].trim_ascii_end(), b"\n"].concat();
        let output = match self {
            Self::Empty => Vec::new(),
            Self::WithoutLastLine => until(last_line?),
            Self::WithoutLastToken => until(last_token.filter(|_| last_token != last_line)?),
            Self::Padded => [body, format!("\n{ODD_NUMBER} {ODD_WORD}\n").as_bytes()].concat(),
            Self::Text => b"this is no answer to anything\n".into(),
            Self::OtherValues => with_other_values(body),
            Self::OtherTest => other.into(),
            Self::WithoutLastNewline => {
                let cut = right
                    .strip_suffix(b"\n")
                    .filter(|cut| !cut.ends_with(b"\n"));
                return cut.filter(|_| !body.is_empty()).map(Into::into);
            }
        };
        (!tokens(&output).eq(tokens(right))).then_some(output)
    }
}

pub(super) fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    (text.split(u8::is_ascii_whitespace)).filter(|token| !token.is_empty())
}

fn with_other_values(text: &[u8]) -> Vec<u8> {
    let replaced = |token: &[u8]| match String::from_utf8_lossy(token).parse::<f64>() {
        Ok(_) => ODD_NUMBER,
        Err(_) => ODD_WORD,
    };
    let line = |line| Vec::from_iter(tokens(line).map(replaced)).join(" ") + "\n";
    String::from_iter(text.split(|byte| *byte == b'\n').map(line)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outputs(right: &str) -> Vec<String> {
        let outputs = Probe::ALL.map(|probe| probe.output(right.as_bytes(), b"3\n"));
        let text = |bytes| String::from_utf8(bytes).unwrap();
        outputs.into_iter().flatten().map(text).collect()
    }

    #[test]
    fn each_probe_changes_what_it_can() {
        let text = "this is no answer to anything\n";
        assert_eq!(
            outputs("YES\n1 2.5\n"),
            [
                "",
                "YES\n",
                "YES\n1\n",
                "YES\n1 2.5\n-987654321 zqxj\n",
                text,
                "zqxj\n-987654321 -987654321\n",
                "3\n",
                "YES\n1 2.5"
            ]
        );
        assert_eq!(
            outputs("3"),
            ["", "3\n-987654321 zqxj\n", text, "-987654321\n"]
        );
        assert_eq!(outputs("\n"), ["\n-987654321 zqxj\n", text, "3\n"]);
    }
}
