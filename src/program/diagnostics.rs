//! What an author is told beside a compiler's message, or in place of it.

use std::collections::HashSet;

use super::Bundle;

/// Stored results hold it, so it must not change.
const PRIVATE_HEADING: &str = "The whole message, which may quote the problem's private files:\n";

const MISMATCH: &str = "It does not compile together with the problem's files. \
                        Check the names and types that the statement asks for.\n";

/// `whole` can spell out a private file in any disguise. `alone` comes from a build without those
/// files, so it cannot, and as much of its start as `whole` confirms is for the author.
pub(super) fn with_private_part(alone: &str, whole: &str, bundle: &Bundle) -> String {
    let confirmed = HashSet::<&str>::from_iter(whole.split_inclusive('\n'));
    let lines = alone.split_inclusive('\n');
    let start = String::from_iter(lines.take_while(|line| confirmed.contains(line)));
    if start == whole {
        return start;
    }
    let points_at = |name: &String| {
        let mut after = start.split(name.as_str()).skip(1);
        after.any(|rest| {
            let rest = rest.trim_start_matches([':', '"', ',', ' ']);
            rest.starts_with("line ") || rest.starts_with(|sign: char| sign.is_ascii_digit())
        })
    };
    let is_useful = bundle.files.keys().any(points_at);
    let public = if is_useful { &start } else { MISMATCH };
    format!("{public}\n{PRIVATE_HEADING}{whole}")
}

/// The part of a build's message that the submission's author may see.
pub(crate) fn public_part(message: &str) -> &str {
    (message.split_once(PRIVATE_HEADING)).map_or(message, |(public, _)| public.trim_end())
}

/// For a program that failed, about those of its sources that are not UTF-8.
pub(crate) fn encoding_note(names: &[String]) -> Option<String> {
    let first = names.first()?;
    let subject = match names.len() - 1 {
        0 => format!("{first} is"),
        more => format!("{first} and {more} more are"),
    };
    Some(format!(
        "{subject} not UTF-8, so letters beyond ASCII may come out wrong; save as UTF-8."
    ))
}
