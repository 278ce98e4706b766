//! Finds people by a name, an id or an email, however it was spelt.

use std::collections::{BTreeSet, HashMap};

use crate::files::without_accents;

#[derive(Clone, Debug, Default)]
pub(super) struct Person {
    pub name: String,
    /// Numbers and logins. The first is the one that results show.
    pub ids: Vec<String>,
    pub email: Option<String>,
}

#[derive(Default)]
pub(super) struct Directory {
    /// By an id or an email, in lower case.
    ids: HashMap<String, BTreeSet<usize>>,
    /// By a name as it stands, in lower case.
    names: HashMap<String, BTreeSet<usize>>,
    /// By each way to join a name's words.
    spellings: HashMap<String, BTreeSet<usize>>,
    by_word: HashMap<String, BTreeSet<usize>>,
    /// The words of each name.
    words: Vec<BTreeSet<String>>,
}

/// In lower case and without accents. An apostrophe divides nothing.
fn words(name: &str) -> Vec<String> {
    let plain = without_accents(name)
        .to_lowercase()
        .replace(['\'', '’'], "");
    let words = plain.split(|sign: char| !sign.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn sorted(mut words: Vec<String>) -> String {
    words.sort();
    words.join(" ")
}

/// A spreadsheet drops the zeros before a number, and may add decimals.
fn id_key(id: &str) -> String {
    let id = id.trim().to_lowercase();
    let whole = id.strip_suffix(".0").unwrap_or(&id).parse::<u64>();
    whole.map_or(id.clone(), |number| number.to_string())
}

impl Directory {
    /// People are known by their places among these.
    pub fn new<'a>(people: impl IntoIterator<Item = &'a Person>) -> Self {
        const MOST_WORDS: usize = 12;
        let mut all = Self::default();
        for (place, person) in people.into_iter().enumerate() {
            let add = |index: &mut HashMap<String, BTreeSet<usize>>, key: String| {
                if !key.is_empty() {
                    index.entry(key).or_default().insert(place);
                }
            };
            for id in person.ids.iter().chain(&person.email) {
                add(&mut all.ids, id_key(id));
            }
            add(&mut all.names, person.name.to_lowercase());
            let mut own = words(&person.name);
            // Canvas joins `Lee, Ann Marie` into `leeannmarie`.
            for _ in 0..own.len().min(MOST_WORDS) {
                own.rotate_left(1);
                add(&mut all.spellings, own.concat());
            }
            add(&mut all.spellings, sorted(own.clone()));
            for email in person
                .ids
                .iter()
                .chain(&person.email)
                .filter(|it| it.contains('@'))
            {
                let local = email.split('@').next().unwrap_or_default();
                add(&mut all.spellings, words(local).concat());
            }
            own.iter()
                .for_each(|word| add(&mut all.by_word, word.clone()));
            all.words.push(own.into_iter().collect());
        }
        all
    }

    pub fn with_id(&self, id: &str) -> BTreeSet<usize> {
        self.ids.get(&id_key(id)).cloned().unwrap_or_default()
    }

    pub fn with_name(&self, name: &str) -> BTreeSet<usize> {
        (self.names.get(&name.trim().to_lowercase()).cloned()).unwrap_or_default()
    }

    /// Those whose id, email or whole name this is. The closest spelling counts.
    pub fn find(&self, text: &str) -> BTreeSet<usize> {
        let spelt = || {
            let keys = [words(text).concat(), sorted(words(text))];
            BTreeSet::from_iter(
                keys.iter()
                    .filter_map(|key| self.spellings.get(key))
                    .flatten()
                    .copied(),
            )
        };
        let mut found = self.with_id(text);
        if found.is_empty() {
            found = self.with_name(text);
        }
        if found.is_empty() { spelt() } else { found }
    }

    /// Those whose id stands in a longer name, such as `s1234_ann` or `hw1-octocat`.
    pub fn with_id_within(&self, text: &str) -> BTreeSet<usize> {
        const SHORTEST: usize = 3;
        let tails = text.match_indices('-').map(|(at, _)| &text[at + 1..]);
        let parts = tails.chain(text.split(|sign: char| !sign.is_alphanumeric()));
        let parts = parts.filter(|part| part.len() >= SHORTEST);
        parts.flat_map(|part| self.with_id(part)).collect()
    }

    /// Those whose name has all these words and more, or is two or more of these words.
    pub fn partly_named(&self, text: &str) -> BTreeSet<usize> {
        let given = BTreeSet::from_iter(words(text));
        let having = Vec::from_iter(given.iter().filter_map(|word| self.by_word.get(word)));
        // Whoever fits by two words or more has one that is not the commonest.
        let commonest = having.iter().max_by_key(|places| places.len());
        let rarer = having.iter().filter(|places| {
            given.len() == 1 || commonest.is_some_and(|it| !std::ptr::eq(*it, **places))
        });
        let fits = |place: &usize| {
            let own = &self.words[*place];
            given.is_subset(own) || own.len() > 1 && own.is_subset(&given)
        };
        rarer.copied().flatten().copied().filter(fits).collect()
    }

    /// Whether the text has a part of this person's name in it.
    pub fn resembles(&self, place: usize, text: &str) -> bool {
        let joined = words(text).concat();
        (self.words[place].iter()).any(|word| joined.contains(word.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_person_is_found_by_any_spelling_and_namesakes_together() {
        let person = |name: &str, id: &str, email: &str| Person {
            name: name.into(),
            ids: vec![id.into()],
            email: Some(email.into()),
        };
        let people = Directory::new(&[
            person("O'Neil, Zoë Marie", "00417", "zmo@example.org"),
            person("Ann Lee", "s101", "al@example.org"),
            person("Lee Ann", "s102", "la@example.org"),
        ]);
        for text in [
            "Zoe Marie ONeil",
            "oneilzoëmarie",
            "marie_zoe_o'neil",
            "417",
            "ZMO",
            "zmo@Example.org",
        ] {
            assert_eq!(people.find(text), [0].into(), "{text}");
        }
        assert_eq!(people.find("ann lee"), [1].into());
        assert_eq!(people.find("annlee"), [1, 2].into());
        assert_eq!(people.find("zoe"), [].into());
        assert_eq!(people.partly_named("zoe"), [0].into());
        assert_eq!(people.partly_named("Zoe O'Neil"), [0].into());
        assert_eq!(people.partly_named("Ann Lee final"), [1, 2].into());
        assert_eq!(people.partly_named("Bob Lee"), [].into());
        assert_eq!(people.with_id_within("hw1_S102"), [2].into());
    }
}
