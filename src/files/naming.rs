//! Tells which problem a file or folder is named after, however the name was spelt.

use super::names::without_accents;

/// A shorter name, or part of one, turns up in other names by chance.
const DISTINCTIVE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    /// `hdu1195`, `HDU-1195`, `1195` or `Open the Lock`.
    Same,
    /// `hdu1195_final`.
    Within,
}

pub(crate) struct Naming {
    ids: Vec<String>,
    /// For each problem: its id, its title and its number, as joined words.
    spellings: Vec<[String; 3]>,
}

impl Naming {
    /// Takes each problem's id and title.
    pub fn new<'a>(problems: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Self {
        let spell = |(id, title): (&str, Option<&str>)| {
            let own = words(id);
            let is_number =
                |word: &&String| word.len() >= DISTINCTIVE && word.parse::<u64>().is_ok();
            let number = own.last().filter(is_number).cloned().unwrap_or_default();
            let title = words(title.unwrap_or_default()).concat();
            (id.to_owned(), [own.concat(), title, number])
        };
        let (ids, spellings) = problems.map(spell).unzip();
        Self { ids, spellings }
    }

    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// The problem whose id this is, but for letter case, accents and signs.
    pub fn with_id(&self, name: &str) -> Option<usize> {
        only(self.ids.iter().map(|id| id == name))
            .or_else(|| only(self.ids.iter().map(|id| id.eq_ignore_ascii_case(name))))
            .or_else(|| self.spelt(&words(name).concat(), 0))
    }

    fn spelt(&self, joined: &str, way: usize) -> Option<usize> {
        only((self.spellings.iter()).map(|ways| !joined.is_empty() && ways[way] == joined))
    }

    /// `name` has no ending.
    pub fn problem_of(&self, name: &str) -> Option<(usize, Likeness)> {
        let is_id = self.ids.iter().any(|id| id == name);
        let name = if is_id {
            name
        } else {
            without_copy_number(name)
        };
        let words = words(name);
        let joined = words.concat();
        let same = (self.with_id(name)).or_else(|| (0..3).find_map(|way| self.spelt(&joined, way)));
        if let Some(problem) = same {
            return Some((problem, Likeness::Same));
        }
        let within = |way: usize| {
            let is_held = |spelling: &str| {
                (way == 0 || spelling.len() >= DISTINCTIVE) && holds(&words, spelling)
            };
            let held: Vec<&str> = (self.spellings.iter())
                .map(|ways| {
                    if is_held(&ways[way]) {
                        ways[way].as_str()
                    } else {
                        ""
                    }
                })
                .collect();
            // `sum2_final` is about sum2 rather than sum, and `a_and_b` is about neither a nor b.
            let covers_all =
                |id: &&str| !id.is_empty() && held.iter().all(|other| id.contains(other));
            only(held.iter().map(covers_all))
        };
        (0..3)
            .find_map(within)
            .map(|problem| (problem, Likeness::Within))
    }

    /// Whether a problem's id stands in the name, and not by chance.
    pub fn is_mentioned_in(&self, name: &str) -> bool {
        let words = words(name);
        (self.spellings.iter()).any(|[id, ..]| id.len() >= DISTINCTIVE && holds(&words, id))
    }

    /// Takes `alice_hdu1195` or `hdu1195-alice` apart, into the author and the problem.
    pub fn split<'a>(&self, name: &'a str) -> Option<(&'a str, usize)> {
        if self.with_id(name).is_some() {
            return None;
        }
        let is_safe =
            |problem: &usize| self.ids.len() > 1 || self.ids[*problem].len() >= DISTINCTIVE;
        let problem_in = |part: &str, sign: &str| {
            let (problem, likeness) = self.problem_of(part)?;
            // Ada Sum may be a person, and `ada hw1` is not.
            let is_clear = sign != " " || part.contains(char::is_numeric);
            Some(problem)
                .filter(|problem| likeness == Likeness::Same && is_clear && is_safe(problem))
        };
        name.match_indices(['_', '-', '.', ' '])
            .map(|(at, sign)| (name[..at].trim(), sign, name[at + 1..].trim()))
            .flat_map(|(left, sign, right)| [(right, sign, left), (left, sign, right)])
            .map(|(author, sign, part)| (author.trim_matches(['_', '-', ' ']), sign, part))
            .filter(|(author, ..)| author.contains(char::is_alphanumeric))
            .filter_map(|(author, sign, part)| Some((author, problem_in(part, sign)?, part.len())))
            .max_by_key(|(_, problem, length)| (self.ids[*problem].len(), *length))
            .map(|(author, problem, _)| (author, problem))
    }
}

/// The place of the one that is true.
fn only(tests: impl Iterator<Item = bool>) -> Option<usize> {
    let mut places = tests.enumerate().filter(|(_, holds)| *holds);
    let (first, _) = places.next()?;
    places.next().is_none().then_some(first)
}

/// Whether some words in a row spell `joined`.
fn holds(words: &[String], joined: &str) -> bool {
    let spells = |start: usize| {
        let mut rest = joined;
        let fitting = words[start..].iter().map_while(|word| {
            rest = rest.strip_prefix(word.as_str())?;
            Some(rest)
        });
        fitting.last() == Some("")
    };
    (0..words.len()).any(spells)
}

/// A browser saves a second download as `name (1)`.
fn without_copy_number(name: &str) -> &str {
    let parts = name
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('));
    match parts {
        Some((name, number)) if number.parse::<u8>().is_ok() => name,
        _ => name,
    }
}

/// `ProblemÉ_07b` is problem, e, 7 and b.
fn words(name: &str) -> Vec<String> {
    let signs: Vec<char> = without_accents(name).chars().collect();
    let joins = |left: &char, right: &char| {
        left.is_numeric() && right.is_numeric()
            || left.is_alphabetic()
                && right.is_alphabetic()
                && !(left.is_lowercase() && right.is_uppercase())
    };
    let word = |run: &[char]| {
        let zeros = run[..run.len() - 1]
            .iter()
            .take_while(|sign| **sign == '0')
            .count();
        String::from_iter(&run[zeros..]).to_lowercase()
    };
    (signs
        .chunk_by(joins)
        .filter(|run| run[0].is_alphanumeric())
        .map(word))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn naming(ids: &[&'static str]) -> Naming {
        let title = |id: &str| (id == "hdu1195").then_some("Open the Lock");
        Naming::new(ids.iter().map(|id| (*id, title(id))))
    }

    #[test]
    fn a_problem_is_known_by_any_spelling() {
        let naming = naming(&["hdu1195", "sum", "sum-2", "b", "p1", "déjà"]);
        for (name, problem) in [
            ("HDU-1195", 0),
            ("hdu 1195 (1)", 0),
            ("1195", 0),
            ("OpenTheLock", 0),
            ("sum (2)", 1),
            ("Sum2", 2),
            ("B", 3),
            ("P01", 4),
            ("DEJA", 5),
            ("de\u{301}ja\u{300}", 5),
        ] {
            assert_eq!(
                naming.problem_of(name),
                Some((problem, Likeness::Same)),
                "{name}"
            );
        }
        for (name, problem) in [
            ("my_hdu1195_final", 0),
            ("sum2 new", 2),
            ("ProblemB", 3),
            ("Smith_1195", 0),
            ("open_the_lock_v2", 0),
        ] {
            assert_eq!(
                naming.problem_of(name),
                Some((problem, Likeness::Within)),
                "{name}"
            );
        }
        for name in [
            "hdu11950", "summary", "bob", "p10", "b_and_p1", "main", "", "--",
        ] {
            assert_eq!(naming.problem_of(name), None, "{name}");
        }
    }

    #[test]
    fn an_author_is_split_from_a_problem() {
        let several = naming(&["hdu1195", "a", "sum", "two-sum"]);
        assert_eq!(several.split("ann_lee_HDU1195"), Some(("ann_lee", 0)));
        assert_eq!(several.split("hdu1195-ann"), Some(("ann", 0)));
        assert_eq!(several.split("ann-two-sum"), Some(("ann", 3)));
        assert_eq!(several.split("a_smith_sum"), Some(("a_smith", 2)));
        for name in [
            "ann_1195",
            "ann hdu1195",
            "ann - hdu 1195",
            "ann_hdu_1195 (1)",
            "HDU-1195-ann",
        ] {
            assert_eq!(several.split(name), Some(("ann", 0)), "{name}");
        }
        assert_eq!(several.split("hdu_1195"), None);
        assert_eq!(several.split("Ada Sum"), None);
        assert_eq!(naming(&["a"]).split("maria_a"), None);
    }
}
