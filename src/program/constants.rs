//! Fills a package's constants into its files.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::files::{MIB, Size};

const MOST_GROWTH: u64 = 16 * MIB;

static SEQUENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\{\{([\w.-]+)\}\}").expect("the pattern is valid"));

/// Each `{{name}}` becomes its value, which is not searched in turn. Other names stay.
pub(crate) fn fill_constants(
    text: &[u8],
    constants: &BTreeMap<String, String>,
) -> io::Result<Vec<u8>> {
    let mut filled = Vec::with_capacity(text.len());
    let mut copied = 0;
    for found in SEQUENCE.captures_iter(text) {
        let Some(value) = constants.get(&*String::from_utf8_lossy(&found[1])) else {
            continue;
        };
        let sequence = found.get_match();
        filled.extend_from_slice(&text[copied..sequence.start()]);
        filled.extend_from_slice(value.as_bytes());
        copied = sequence.end();
        if filled.len().saturating_sub(copied) as u64 > MOST_GROWTH {
            let limit = Size(MOST_GROWTH);
            let reason = format!("its constants add more than the limit of {limit}");
            return Err(io::Error::other(reason));
        }
    }
    filled.extend_from_slice(&text[copied..]);
    Ok(filled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_filled_in_once_and_within_a_limit() {
        let constants = [("a", "{{"), ("b", "c}}"), ("c", &"x".repeat(1 << 20))];
        let constants = constants.map(|(name, value)| (name.into(), value.into()));
        let fill = |text: &str| fill_constants(text.as_bytes(), &constants.clone().into());
        assert_eq!(fill("{{{a}}{{b}} {{d}}").unwrap(), b"{{{c}} {{d}}");
        assert!(fill(&"{{c}}".repeat(17)).is_err());
    }
}
