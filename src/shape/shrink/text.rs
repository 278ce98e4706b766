//! Shrinks an input that has no description, by guessing which numbers count what.
//!
//! Most guesses give invalid files. The caller's probe must answer `Passes` for those.

use std::ops::Range;
use std::rc::Rc;

use super::prober::{Probe, Prober, Progress, cut_pieces, descend, until_stuck};
use crate::shape::number::{self, Places};

/// Counts are looked for among this many words at the start of a line.
const HEADER_WORDS: usize = 4;
/// The most lines that a case is guessed to have, unless a count suggests more.
const USUAL_HEIGHT: usize = 4;
/// Up to this many lines, every run of lines is tried as a case.
const FEW_LINES: usize = 40;

type Lines = Vec<Vec<Rc<[u8]>>>;

/// The line and the index of a word.
type Position = (usize, usize);

struct Search<'a> {
    prober: Prober<'a>,
    lines: Lines,
}

/// The smallest input found that still fails. No candidate is probed twice.
pub(crate) fn shrink_text(input: &[u8], still_fails: &mut dyn FnMut(&[u8]) -> Probe) -> Vec<u8> {
    let words = |line: &[u8]| {
        let words = line
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty());
        words.map(Rc::from).collect()
    };
    let mut search = Search {
        prober: Prober::new(input, still_fails),
        lines: input
            .split_inclusive(|&byte| byte == b'\n')
            .map(words)
            .collect(),
    };
    until_stuck(|effort| search.pass(effort));
    search.prober.best
}

fn indexes(piece: &Range<i128>, first: usize, step: usize) -> Range<usize> {
    first + piece.start as usize * step..first + piece.end as usize * step
}

fn remove<T>(items: &mut Vec<T>, range: Range<usize>) {
    items.drain(range.start.min(items.len())..range.end.min(items.len()));
}

fn integer(lines: &Lines, (line, word): Position) -> Option<i128> {
    number::parse(lines.get(line)?.get(word)?, Places::exactly(0)).ok()
}

/// Adds to the number at `position`, if there is one.
fn add(lines: &mut Lines, position: Position, amount: i128) {
    if let Some(value) = integer(lines, position) {
        lines[position.0][position.1] = (value + amount).to_string().as_bytes().into();
    }
}

impl Search<'_> {
    fn pass(&mut self, effort: i128) -> Progress {
        if self.cut_counted_lines((0, 0), effort)?
            || self.cut_lines(effort)?
            || self.for_each_word(effort, |this, at| this.cut_counted(at, effort))?
            || self.cut_uneven_case()?
        {
            return Ok(true);
        }
        let length = self.prober.best.len();
        let words: usize = self.lines.iter().map(Vec::len).sum();
        if words as i128 <= 4 * effort {
            self.for_each_word(effort, |this, at| this.simplify(at, effort))?;
        }
        // Numbers that only creep down do not earn another pass.
        Ok(self.prober.best.len() < length)
    }

    fn attempt(&mut self, base: Option<&Lines>, edit: impl FnOnce(&mut Lines)) -> Progress {
        let mut lines = base.unwrap_or(&self.lines).clone();
        edit(&mut lines);
        let text = lines
            .iter()
            .flat_map(|words| words.join(&b' ').into_iter().chain([b'\n']));
        let text: Vec<u8> = text.collect();
        if (text.len(), &text) >= (self.prober.best.len(), &self.prober.best) {
            return self.prober.skip();
        }
        let fails = self.prober.probe(text)?;
        if fails {
            self.lines = lines;
        }
        Ok(fails)
    }

    fn for_each_word(
        &mut self,
        effort: i128,
        visit: impl Fn(&mut Self, Position) -> Progress,
    ) -> Progress {
        let mut progress = false;
        for line in 0..4 * effort as usize {
            let mut word: usize = 0;
            while word < self.lines.get(line).map_or(0, Vec::len) {
                progress |= visit(self, (line, word))?;
                word += 1;
            }
        }
        Ok(progress)
    }

    /// Drops lines that nothing counts, as where cases run to the end of the file.
    fn cut_lines(&mut self, effort: i128) -> Progress {
        for height in (1..=USUAL_HEIGHT).rev() {
            let rounds = (self.lines.len() / height) as i128;
            let cut = |piece| self.attempt(None, |lines| remove(lines, indexes(&piece, 0, height)));
            if cut_pieces(rounds, effort, cut)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn cut_counted(&mut self, at: Position, effort: i128) -> Progress {
        Ok(at.1 < HEADER_WORDS
            && (self.cut_counted_words(at, effort)? || self.cut_counted_lines(at, effort)?))
    }

    /// Takes the number at `at` for a count of groups of lines, which start at most one line on.
    fn cut_counted_lines(&mut self, at: Position, effort: i128) -> Progress {
        let below = self.lines.len().saturating_sub(at.0 + 1);
        let Some(count) =
            integer(&self.lines, at).filter(|count| (1..=below as i128).contains(count))
        else {
            return Ok(false);
        };
        // The last group may lack its blank line.
        let filling = (below + 1) / count as usize;
        for (skipped, height) in [
            (0, below / count as usize),
            (0, filling),
            (0, 1),
            (1, 1),
            (0, 2),
        ] {
            let cut = |piece: Range<i128>| {
                self.attempt(None, |lines| {
                    add(lines, at, piece.start - piece.end);
                    remove(lines, indexes(&piece, at.0 + 1 + skipped, height));
                })
            };
            if height <= filling && cut_pieces(count, effort, cut)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes the number at `at` for the length of arrays or words: on its line, or just below.
    fn cut_counted_words(&mut self, at: Position, effort: i128) -> Progress {
        let Some(count) = integer(&self.lines, at).filter(|&count| count > 0) else {
            return Ok(false);
        };
        let is_long = |length: usize| length as i128 == count;
        let is_counted = |&line: &usize| match self.lines[line].as_slice() {
            [word] if count > 1 => is_long(word.len()),
            words => is_long(words.len()),
        };
        let below =
            (at.0 + 1..self.lines.len()).skip_while(|line| !is_counted(line) && *line == at.0 + 1);
        let mut counted: Vec<(usize, usize)> =
            below.take_while(is_counted).map(|line| (line, 0)).collect();
        if is_long(self.lines[at.0].len() - at.1 - 1) {
            counted = vec![(at.0, at.1 + 1)];
        }
        // Lines of the same length may be parallel arrays, or belong to something else.
        for group in [&counted[..], &counted[..counted.len().min(1)]] {
            let cut = |piece: Range<i128>| {
                self.attempt(None, |lines| {
                    let is_text = |words: &[Rc<[u8]>]| count > 1 && words.len() == 1;
                    add(lines, at, piece.start - piece.end);
                    for &(line, first) in group {
                        if is_text(&lines[line])
                            && lines[line][0].len() as i128 > piece.end - piece.start
                        {
                            cut_letters(&mut lines[line][0], &piece);
                        } else {
                            remove(&mut lines[line], indexes(&piece, first, 1));
                        }
                    }
                })
            };
            if !group.is_empty() && cut_pieces(count, effort, cut)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Drops the first or the last case where cases differ in height, by trying every height.
    fn cut_uneven_case(&mut self) -> Progress {
        let length = self.lines.len();
        let cases = integer(&self.lines, (0, 0)).unwrap_or(1);
        for height in 1..length.min(FEW_LINES) {
            let cuts: [(Range<usize>, i128); 5] = [
                (1 + height..length, 1 - cases),
                (1..length - height, 1 - cases),
                (1..1 + height, -1),
                (length - height..length, -1),
                (0..height, 0),
            ];
            for (range, change) in cuts {
                let cut = |lines: &mut Lines| {
                    add(lines, (0, 0), change);
                    remove(lines, range);
                };
                if (cases > 1 || change == 0) && self.attempt(None, cut)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Drops a word, or else lowers or shortens it.
    fn simplify(&mut self, at: Position, effort: i128) -> Progress {
        let (line, word) = at;
        if self.attempt(None, |lines| remove(&mut lines[line], word..word + 1))? {
            return Ok(true);
        }
        let base = self.lines.clone();
        if let Some(value) = integer(&base, at) {
            let lower = |gone: i128| {
                self.attempt(Some(&base), |lines| add(lines, at, -gone * value.signum()))
            };
            return descend(value.abs(), lower);
        }
        // The last letter stays, so that the word does.
        cut_pieces(base[line][word].len() as i128 - 1, effort, |piece| {
            self.attempt(None, |lines| cut_letters(&mut lines[line][word], &piece))
        })
    }
}

fn cut_letters(word: &mut Rc<[u8]>, piece: &Range<i128>) {
    let mut letters = word.to_vec();
    remove(&mut letters, indexes(piece, 0, 1));
    *word = letters.into();
}
