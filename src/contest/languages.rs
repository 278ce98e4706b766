//! Finds the language here that a contest's language stands for.

use super::object::Object;
use crate::program::{Language, Languages};

const CPP_STANDARDS: [u8; 5] = [11, 14, 17, 20, 23];

/// How to build a submission.
pub(super) struct Dialect<'a> {
    pub language: &'a Language,
    /// The year of the C++ standard.
    pub standard: Option<u8>,
    /// Whether the contest ran Python on PyPy, where it says.
    pub uses_pypy: Option<bool>,
}

/// The id may be standard (`cpp`), versioned (`cpp17`) or the system's own, with only the name to
/// tell (`C++--6725059771451001366`). `listed` is the contest's object for it.
pub(super) fn dialect<'a>(
    id: &str,
    listed: Option<&Object>,
    languages: &'a Languages,
) -> Option<Dialect<'a>> {
    let name = listed.and_then(|it| it.text("name")).unwrap_or_default();
    let spellings = [id, &name].map(spelling);
    let named = |name: &str| {
        let found = languages.named(name).ok()?;
        languages.iter().find(|it| it.id == found.id)
    };
    let unversioned = |whole: &String| {
        let shortest = whole.trim_end_matches(|it: char| it.is_ascii_digit() || ".-_".contains(it));
        let ends = shortest.len()..whole.len().min(shortest.len() + 8);
        ends.rev().find_map(|end| named(&whole[..end]))
    };
    // The name goes first here, since the digits that end an id may be no version.
    let language = (spellings.iter().find_map(|it| named(it)))
        .or_else(|| spellings.iter().rev().find_map(unversioned))?;
    let commands = ["compiler", "runner"]
        .into_iter()
        .flat_map(|key| listed?.get(key));
    let commands = String::from_iter(commands.map(|it| it.to_string().to_lowercase()));
    let has_year = |year: &u8| {
        let is_it = |it: &String| {
            ["c++", "cpp"]
                .iter()
                .any(|stem| *it == format!("{stem}{year}"))
        };
        commands.contains(&format!("++{year}")) || spellings.iter().any(is_it)
    };
    let is_pypy = commands.contains("pypy") || name.to_lowercase().contains("pypy");
    Some(Dialect {
        standard: CPP_STANDARDS
            .into_iter()
            .rfind(has_year)
            .filter(|_| language.id == "cpp"),
        uses_pypy: (is_pypy || commands.contains("python")).then_some(is_pypy),
        language,
    })
}

/// `GNU C++ 17 (64 bit)` is `c++17`.
fn spelling(name: &str) -> String {
    let name = name.split('(').next().unwrap_or_default().to_lowercase();
    let is_makers = |word: &&str| ["gnu", "free", "mono", "ansi"].contains(word);
    name.split_whitespace().skip_while(is_makers).collect()
}
