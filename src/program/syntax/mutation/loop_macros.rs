//! Lets the grammar read the loop macros of contest C++, such as `rep(i, 0, n) sum += a[i];`.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

/// Longer arguments are left as they are.
const LONGEST_CALL: usize = 400;

static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u)^[ \t]*#[ \t]*define[ \t]+(\w{3,})\([\w \t,.]*\)[ \t]*for\b((?u:.*))")
        .expect("the pattern is valid")
});

static CALL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\b(\w{3,})[ \t]*\(").expect("the pattern is valid"));

/// A text of the same length, in which `rep(i,0,n)` is `for(;;0,n)`. Also returns where the loops
/// start that count between their arguments.
pub(super) fn as_loops(text: &str) -> (String, Vec<usize>) {
    let counts: HashMap<_, _> = (DEFINITION.captures_iter(text))
        .map(|found| {
            let (_, [name, head]) = found.extract();
            (name, head.contains(';') && !head.contains("begin"))
        })
        .collect();
    let (mut bytes, mut counting) = (text.as_bytes().to_vec(), Vec::new());
    for call in CALL.captures_iter(text) {
        let (Some(whole), Some(name)) = (call.get(0), call.get(1)) else {
            continue;
        };
        let Some(&is_counting) = counts.get(name.as_str()) else {
            continue;
        };
        let line_start = text[..whole.start()].rfind('\n').map_or(0, |at| at + 1);
        let is_directive = text[line_start..].trim_start().starts_with('#');
        let arguments = text[whole.end()..].bytes().take(LONGEST_CALL);
        let first = arguments
            .take_while(|byte| *byte != b')')
            .position(|byte| byte == b',');
        if let Some(length @ 1..) = first.filter(|_| !is_directive) {
            bytes[name.range()].fill(b' ');
            bytes[name.start()..][..3].copy_from_slice(b"for");
            bytes[whole.end()..][..length].fill(b' ');
            (bytes[whole.end()], bytes[whole.end() + length]) = (b';', b';');
            counting.extend(is_counting.then_some(name.start()));
        }
    }
    (String::from_utf8_lossy(&bytes).into_owned(), counting)
}
