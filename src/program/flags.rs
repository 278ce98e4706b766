//! Adds a problem's flags to a language's own.

use super::Language;

impl Language {
    pub fn takes_flags(&self) -> bool {
        self.has_placeholder("{flags}")
    }
}

/// Most tools let a later flag win, but `rustc` refuses a second `--edition`. So a long option
/// among `added` takes the place of the same one in `own`.
pub(super) fn with_added(own: Vec<String>, added: &[String]) -> Vec<String> {
    let name = |word: &str| word.split('=').next().unwrap_or_default().to_owned();
    let is_replaced =
        |word: &str| word.starts_with("--") && added.iter().any(|it| name(it) == name(word));
    let (mut own, mut flags) = (own.into_iter().peekable(), Vec::new());
    while let Some(word) = own.next() {
        if !is_replaced(&word) {
            flags.push(word);
        } else if !word.contains('=') {
            own.next_if(|value| !value.starts_with('-'));
        }
    }
    flags.extend_from_slice(added);
    flags
}
