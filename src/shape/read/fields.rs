//! Reads and checks values and arrays.

use std::fmt::{self, Display};

use super::cursor::{Invalid, shown};
use super::reader::{Checked, Reader};
use super::record::Role;
use crate::shape::model::{Kind, Letters, Slot, Variable};
use crate::shape::number::{self, Places};

/// How a message names a value: `n`, `a[3]`. It is spelt out only when there is a message.
#[derive(Clone, Copy)]
struct Label<'a> {
    variable: &'a Variable,
    /// From 1.
    index: Option<i128>,
}

impl Display for Label<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name: &str = &self.variable.name;
        match (&self.variable.kind, self.index) {
            (Kind::Vertex, _) => write!(out, "a vertex of {name}"),
            (_, Some(index)) => write!(out, "{name}[{index}]"),
            (Kind::Choice(_), _) if name == "either" => write!(out, "the first word"),
            (Kind::Choice(words), _) if name.is_empty() => write!(out, "`{}`", words[0]),
            _ => write!(out, "{name}"),
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn field(&mut self, slot: Slot) -> Checked {
        let variable: &Variable = &self.shape.variables[slot];
        let role: Role = match variable.kind {
            _ if variable.is_count => Role::Count,
            Kind::Number { .. } => Role::Number,
            _ => Role::Label,
        };
        self.values.reset(self.shape.totals_within(slot));
        if let Some(free) = variable.free_length {
            let (length, bounds) = (self.cursor.words_left() as i128, self.bounds(free)?);
            self.values.numbers[free] = length;
            self.record.push(Role::Count, length, bounds.0);
            self.check(free, &self.shape.variables[free].name, length, bounds)?;
        }
        match &variable.length {
            Some(length) => self.array(slot, self.count(length)?, role),
            None => self.single(slot, role).map(|_| ()),
        }
    }

    pub(super) fn single(&mut self, slot: Slot, role: Role) -> Checked<i128> {
        let (value, word) = self.item(slot, None, self.bounds(slot)?, role)?;
        self.set(slot, value, word);
        self.extend(slot, None, value, word)?;
        Ok(value)
    }

    fn set(&mut self, slot: Slot, value: i128, word: &[u8]) {
        if self.shape.variables[slot].is_word() {
            self.values.set_word(slot, word);
        }
        self.values.numbers[slot] = value;
    }

    fn array(&mut self, slot: Slot, length: i128, role: Role) -> Checked {
        let variable = &self.shape.variables[slot];
        let first = self.first_index(variable.index.as_ref())?;
        let mut bounds = if variable.index.is_some() {
            (0, 0)
        } else {
            self.bounds(slot)?
        };
        self.record.structure(length);
        for position in 1..=length {
            if let Some(index) = &variable.index {
                self.values.numbers[index.slot] = first + position - 1;
                bounds = self.bounds(slot)?;
            }
            let (value, word) = self.item(slot, Some(position), bounds, role)?;
            if position == 1 {
                self.array_start = self.cursor.word_start();
            }
            self.extend(slot, Some(position), value, word)?;
            if let Some(each) = variable.each.as_ref().filter(|_| !self.is_answer) {
                self.set(slot, value, word);
                if !self.holds(each)? {
                    let message = format!(
                        "{}[{position}] is {}, which breaks `{}`",
                        variable.name,
                        shown(word),
                        each.text
                    );
                    return Err(self.fault(slot, message));
                }
            }
        }
        self.end_sequence(slot)
    }

    /// Reads one word, and returns it with the number that the variable's bounds apply to.
    pub(super) fn item(
        &mut self,
        slot: Slot,
        index: Option<i128>,
        bounds: (i128, i128),
        role: Role,
    ) -> Checked<(i128, &'a [u8])> {
        let variable: &Variable = &self.shape.variables[slot];
        let label = Label { variable, index };
        let word = match &variable.kind {
            Kind::Word(letters) if letters.is_text => self.cursor.text(),
            _ => self.cursor.word(),
        };
        let word: &[u8] = word.map_err(|fault| self.fault(slot, format!("{fault} {label}")))?;
        let value: i128 = match &variable.kind {
            Kind::Word { .. } => word.len() as i128,
            Kind::Choice(words) => self.choice(slot, words, word)?,
            _ => match number::parse(word, variable.precision()) {
                Ok(value) => value,
                Err(_) if self.is_answer && !variable.is_count => 0,
                Err(fault) => {
                    let rule: String = match variable.precision() {
                        Places { most: 0, .. } => String::new(),
                        Places { fewest, most, .. } if fewest < most => {
                            format!(" (write {fewest} to {most} places)")
                        }
                        Places { most, .. } => format!(" (write exactly {most} places)"),
                    };
                    let message = format!("{label} is {}, which {fault}{rule}", shown(word));
                    return Err(self.fault(slot, message));
                }
            },
        };
        self.record
            .push(role, value, number::simplest(bounds.0, bounds.1));
        match &variable.kind {
            Kind::Word(letters) if !self.is_answer => {
                self.letters(label, letters, word)?;
                self.check(slot, &format_args!("the length of {label}"), value, bounds)?;
            }
            _ => self.check(slot, &label, value, bounds)?,
        }
        self.values.add_to_totals(self.shape, slot, value, word);
        Ok((value, word))
    }

    fn choice(&self, slot: Slot, words: &[String], word: &[u8]) -> Checked<i128> {
        let index: Option<usize> = words.iter().position(|other| other.as_bytes() == word);
        index.map(|index| index as i128).ok_or_else(|| {
            let words: String = words.join("` or `");
            self.fault(slot, format!("expected `{words}`, found {}", shown(word)))
        })
    }

    fn letters(&mut self, label: Label, letters: &Letters, word: &[u8]) -> Checked {
        for (offset, letter) in word.iter().enumerate() {
            let alphabet = letters.at(offset);
            let Ok(index) = alphabet.binary_search(letter) else {
                let (letter, alphabet) = (shown(&[*letter]), alphabet.escape_ascii());
                let message = format!("{label} holds {letter}, which is not in `{alphabet}`");
                let mut invalid: Invalid = self.cursor.invalid(&label.variable.name, message);
                invalid.column += offset as u64;
                return Err(invalid);
            };
            self.record.push(Role::Label, index as i128, 0);
        }
        Ok(())
    }

    pub(super) fn check(
        &mut self,
        slot: Slot,
        label: &dyn Display,
        value: i128,
        (low, high): (i128, i128),
    ) -> Checked {
        self.coverage.note(slot, value == low, value == high);
        if self.is_answer || (low..=high).contains(&value) {
            return Ok(());
        }
        let variable: &Variable = &self.shape.variables[slot];
        if let Kind::Choice(words) = &variable.kind {
            let message = format!(
                "{label} is `{}`, which is not allowed",
                words[value as usize]
            );
            return Err(self.fault(slot, message));
        }
        let (side, text, limit): (&str, &str, i128) = if value < low {
            ("below its lower", &variable.low.text, low)
        } else {
            ("above its upper", &variable.high.text, high)
        };
        let [value, limit] = [value, limit].map(|value| number::spell(value, variable.precision()));
        let bound: String = if text == limit {
            limit
        } else {
            format!("{text} = {limit}")
        };
        Err(self.fault(slot, format!("{label} is {value}, {side} bound {bound}")))
    }

    pub(super) fn fault(&self, slot: Slot, message: String) -> Invalid {
        self.cursor
            .invalid(&self.shape.variables[slot].name, message)
    }
}
