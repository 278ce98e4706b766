//! The ways in which a loop could end, and what each costs.

use super::instance::value_of;
use super::layout::Rounds;
use super::matcher::Place;
use super::sample::{Line, Sample};
use super::size::{Form, Size, Var};

/// Whether a line looks as closing lines do: `0 0`, `-1` or `END`.
fn is_closing(line: &Line) -> bool {
    let is_nought = |word: &[u8]| matches!(word, b"0" | b"-1" | b"0.0");
    line.width > 0
        && line.text.len() <= 20
        && !line.is_free
        && (line.text.split(|&byte| byte == b' ').all(is_nought)
            || line.width == 1 && line.is_word(0))
}

fn is_usual_closing(line: &str) -> bool {
    line.starts_with(['0', '-'])
        || line.len() == 1 && !line.starts_with(char::is_alphanumeric)
        || line.to_ascii_lowercase().starts_with("end")
}

/// How far each sample is read, where a loop could start.
pub(super) struct Start<'a> {
    pub samples: &'a [Sample<'a>],
    pub places: &'a [Place],
    /// The lines read in looking ahead.
    pub work: usize,
}

impl Start<'_> {
    pub fn sizes(&mut self, scope: &[Var], height: usize) -> Vec<Size> {
        let tests = || {
            self.samples
                .iter()
                .zip(self.places)
                .filter(|(_, place)| place.line != usize::MAX)
        };
        let mut sizes: Vec<_> = Form::all(scope)
            .into_iter()
            .flat_map(|form| [0, -1, 1, -2].map(|offset| form.plus(offset)))
            .collect();
        let run = |(sample, place): (&Sample, &Place)| {
            let rest = sample
                .lines
                .get(place.line..sample.filled)
                .unwrap_or_default();
            rest.iter()
                .take(1000)
                .take_while(|line| {
                    (line.width, line.ends_in_word) == (rest[0].width, rest[0].ends_in_word)
                })
                .count()
        };
        sizes.extend(
            tests()
                .map(run)
                .min()
                .filter(|run| (4..1000).contains(run))
                .map(|run| Size::constant(run as i128)),
        );
        sizes.retain(|size| size.cost() <= 20);
        sizes.sort_by_key(|size| size.cost());
        self.work += sizes.len();
        let mut seen = Vec::new();
        sizes.retain(|size| {
            let rounds = |(sample, place): (&Sample, &Place)| {
                let rounds = size.value(|var| value_of(sample, &place.latest, var))?;
                let room = (sample.lines.len() + 2).saturating_sub(place.line) / height;
                (rounds >= 0 && (!sample.is_whole || rounds <= room as i128)).then_some(rounds)
            };
            // A dearer way to say the same numbers is of no use, unless it is a plain variable.
            let Some(all) = tests().map(rounds).collect::<Option<Vec<_>>>() else {
                return false;
            };
            let is_new = all
                .iter()
                .any(|&rounds| rounds > i128::from(size.cost() > 0))
                && (size.cost() <= 2 || !seen.contains(&all));
            seen.push(all);
            is_new
        });
        sizes
    }

    /// The lines that every test has further on, and that could close a loop.
    pub fn closing_lines(&mut self) -> Vec<String> {
        const REACH: usize = 200;
        let whole = self
            .samples
            .iter()
            .zip(self.places)
            .filter(|(sample, _)| sample.is_whole);
        let rests: Vec<_> = whole
            .map(|(sample, place)| {
                sample
                    .lines
                    .get(place.line..sample.filled)
                    .unwrap_or_default()
            })
            .collect();
        let Some(shortest) = rests.iter().min_by_key(|rest| rest.len()) else {
            return Vec::new();
        };
        let mut texts = Vec::new();
        let near = shortest
            .iter()
            .take(REACH)
            .filter(|line| is_closing(line))
            .take(4);
        for line in shortest.last().into_iter().chain(near) {
            let is_everywhere = rests.iter().all(|rest| {
                rest.last()
                    .into_iter()
                    .chain(rest.iter().take(50 * REACH))
                    .any(|own| own.text == line.text)
            });
            let is_spelt = line.width > 0
                && line.text.len() <= 40
                && !line.is_free
                && !line.text.iter().any(u8::is_ascii_control);
            let text = String::from_utf8_lossy(line.text).into_owned();
            if is_everywhere
                && is_spelt
                && (is_closing(line) || rests.len() >= 4)
                && !texts.contains(&text)
            {
                texts.push(text);
            }
        }
        self.work += rests
            .iter()
            .map(|rest| rest.len().min(50 * REACH))
            .sum::<usize>()
            / 8;
        texts
    }
}

/// Counts are mostly used once each, in the order that they are given.
pub(super) fn rounds_cost(rounds: &Rounds, used: &[Var], samples: usize) -> u32 {
    match rounds {
        Rounds::Counted(size) => {
            2 + size.cost()
                + u32::from(
                    size.form
                        .vars()
                        .any(|var| used.iter().any(|&later| later >= var)),
                )
        }
        Rounds::Until(line) if is_usual_closing(line) || samples > 1 => 9,
        Rounds::Until(_) => 14,
        // Each test's length goes unexplained.
        Rounds::UntilEnd => 16 + 4 * samples.min(10) as u32,
    }
}
