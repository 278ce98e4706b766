//! Pairs inputs with answers by their names, and says what the files left over look like.

use std::collections::{HashMap, HashSet};

use super::listing::File;
use super::naming::{self, Label, Role, by_answer, by_ending, by_folder, by_word, split_folder};
use crate::problem::LoadError;

#[derive(Debug)]
pub(super) struct Pair {
    pub name: String,
    pub input: File,
    pub answers: Vec<File>,
}

#[derive(Debug, Default)]
pub(super) struct Paired {
    pub pairs: Vec<Pair>,
    pub rest: Vec<File>,
}

/// What a file that is in no pair looks like.
#[derive(Debug, PartialEq)]
pub(super) enum Leftover {
    /// With its test's name.
    Input(String),
    Answer,
    /// It goes with one test, as `1.args` does.
    Companion,
    /// What a run leaves behind.
    Scratch,
    Unknown,
}

impl Paired {
    /// Tries every naming, the surest first, so that a folder may mix them.
    pub fn of(files: Vec<File>) -> Result<Self, LoadError> {
        let mut paired = Self {
            pairs: Vec::new(),
            rest: files,
        };
        (paired.rest).retain(|file| naming::ending(&file.name) != "out" || !file.is_executable());
        paired.take(by_ending)?;
        paired.rest.retain(File::is_data);
        for naming in [by_folder, by_word, by_answer] {
            paired.take(naming)?;
        }
        paired.take_further_answers();
        Ok(paired)
    }

    /// Makes pairs of those of the remaining files that `naming` gives the same key.
    pub fn take(&mut self, naming: impl Fn(&str) -> Option<Label>) -> Result<(), LoadError> {
        let files = std::mem::take(&mut self.rest);
        let labels = Vec::from_iter(files.iter().map(|file| naming(&file.name)));
        let (inputs, answers): (Vec<_>, Vec<_>) = (labels.iter().enumerate())
            .filter_map(|(index, label)| Some((index, label.as_ref()?)))
            .partition(|(_, label)| label.role == Role::Input);
        let mut exact: HashMap<&str, Vec<usize>> = HashMap::new();
        let mut folded = HashMap::new();
        for (index, label) in &inputs {
            exact.entry(&label.key).or_default().push(*index);
            folded.insert(label.key.to_lowercase(), label.key.as_str());
        }
        let mut answers_of = vec![Vec::new(); files.len()];
        for (index, label) in answers {
            let in_other_case = || exact.get(folded.get(&label.key.to_lowercase())?);
            match exact.get(label.key.as_str()).or_else(in_other_case) {
                Some(own) if own.len() == 1 => answers_of[own[0]].push(index),
                Some(own) => {
                    let (other, answer) = (&files[own[0]].name, &files[index].name);
                    let reason =
                        format_args!("{other} is the input for {answer} too; remove or rename one");
                    return Err(LoadError::at(&files[own[1]].path, reason));
                }
                None => {}
            }
        }
        let mut files = Vec::from_iter(files.into_iter().map(Some));
        for (index, label) in inputs {
            let answers =
                Vec::from_iter(answers_of[index].iter().filter_map(|at| files[*at].take()));
            if let Some(input) = files[index].take_if(|_| !answers.is_empty()) {
                let name = label.name.clone();
                self.pairs.push(Pair {
                    name,
                    input,
                    answers,
                });
            }
        }
        self.rest = files.into_iter().flatten().collect();
        Ok(())
    }

    /// With `1.in` and `1.out`, `1_expected.txt` is an answer to the same input.
    fn take_further_answers(&mut self) {
        let answer_key = |file: &File| {
            let label = by_word(&file.name).filter(|label| label.role != Role::Input)?;
            Some(label.key)
        };
        if !self.rest.iter().any(|file| answer_key(file).is_some()) {
            return;
        }
        let owners: HashMap<String, usize> = (self.pairs.iter().enumerate())
            .filter_map(|(index, pair)| Some((by_answer(&pair.input.name)?.key, index)))
            .collect();
        for file in std::mem::take(&mut self.rest) {
            match answer_key(&file).and_then(|key| owners.get(&key)) {
                Some(owner) => self.pairs[*owner].answers.push(file),
                None => self.rest.push(file),
            }
        }
    }

    /// One for each of `rest`. Where a test `is_expected`, a lone `big.in` is surely one.
    pub fn leftovers(&self, is_expected: bool, is_test_folder: bool) -> Vec<Leftover> {
        if self.rest.is_empty() {
            return Vec::new();
        }
        let inputs = || self.pairs.iter().map(|pair| pair.input.name.as_str());
        let answers = || (self.pairs.iter().flat_map(|pair| &pair.answers)).map(|it| &it.name);
        let input_forms: HashSet<_> = inputs().map(naming::form).collect();
        let answer_forms: HashSet<_> = answers().map(|name| naming::form(name)).collect();
        let stems: HashSet<_> = inputs().map(without_ending).collect();
        let mut tests_in: HashMap<&str, usize> = HashMap::new();
        inputs().for_each(|name| *tests_in.entry(split_folder(name).0).or_default() += 1);
        let uses_words = inputs().any(|name| by_ending(name).is_none());
        let is_alone = self.pairs.is_empty();

        let leftover = |path: &str| {
            let (folder, form) = (split_folder(path).0, naming::form(path));
            let label = by_ending(path).or_else(|| by_word(path));
            let role = label.as_ref().map(|label| label.role);
            let input = || {
                let name = label.as_ref().map(|label| label.name.clone());
                Leftover::Input(name.unwrap_or_else(|| without_ending(path).to_owned()))
            };
            let is_marked = by_ending(path).is_some()
                || by_folder(path).is_some()
                || naming::is_numbered(path)
                || uses_words;
            let extends_a_test =
                (path.match_indices('.')).any(|(at, _)| stems.contains(&path[..at]));
            let is_number = split_folder(path).1.bytes().all(|it| it.is_ascii_digit());
            let is_output = role == Some(Role::Output);
            match role {
                _ if input_forms.contains(&form) => input(),
                _ if answer_forms.contains(&form) => Leftover::Answer,
                Some(Role::Input) if naming::is_bare(path) && is_alone && is_expected => input(),
                _ if naming::is_bare(path) || is_output && extends_a_test => Leftover::Scratch,
                Some(Role::Input) if is_expected && is_marked => input(),
                None if is_expected && is_alone && is_number => input(),
                Some(Role::Answer) if is_expected && is_marked && !is_alone => Leftover::Answer,
                Some(Role::Output) if !is_alone && tests_in.contains_key(folder) => {
                    if is_expected
                        && (naming::is_numbered(path) || is_test_folder || !folder.is_empty())
                    {
                        Leftover::Answer
                    } else {
                        Leftover::Unknown
                    }
                }
                _ if extends_a_test || !folder.is_empty() && tests_in.get(folder) == Some(&1) => {
                    Leftover::Companion
                }
                _ => Leftover::Unknown,
            }
        };
        self.rest.iter().map(|file| leftover(&file.name)).collect()
    }

    /// Whether there are inputs, with answers or without.
    pub fn has_inputs(&self) -> bool {
        !self.pairs.is_empty()
            || (self.leftovers(true, false).iter()).any(|it| matches!(it, Leftover::Input(_)))
    }
}

pub(super) fn without_ending(path: &str) -> &str {
    match naming::ending(path) {
        "" => path,
        ending => &path[..path.len() - ending.len() - 1],
    }
}
