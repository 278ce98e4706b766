//! Shows a validator inputs drawn from a draft, within a budget. One that it accepts is another test.

use super::draft::Draft;
use super::facts::Facts;
use super::sample::Example;
use crate::shape::{Settings, Shape, Size};

const MOST_QUESTIONS: u32 = 800;
/// A validator reads all of an input that it accepts, and mostly the start of one that it refuses.
const MOST_ACCEPTED_BYTES: usize = 12 << 20;
const MOST_DRAWN_BYTES: usize = 64 << 20;
const LARGE_BYTES: usize = 6 << 20;
const SMALL_BYTES: usize = 100_000;

/// Says whether an input is valid. `None` ends the questions.
pub(crate) type Oracle<'a> = &'a mut dyn FnMut(&[u8]) -> Option<bool>;

/// The budget is spent, or the validator no longer answers.
pub(super) struct Exhausted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reply {
    Accepted,
    Refused,
    /// No such input could be drawn.
    Unasked,
}

/// How large an input a question needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Small,
    Large,
    /// Large, with values spread evenly. All counts must be pinned.
    Uniform,
}

/// The budget counts questions and bytes, not time, so that the outcome is the same everywhere.
pub(super) struct Examiner<'a> {
    oracle: Oracle<'a>,
    pub questions: u32,
    /// Questions and failed draws, which both take time.
    spent: u32,
    accepted_bytes: usize,
    drawn_bytes: usize,
    /// Room for a small input, even where no test is small.
    small_bytes: usize,
    seed: u64,
}

/// The questions about one layout, and the facts that their answers add to.
pub(super) struct Inquiry<'e, 'o, 'p> {
    pub examiner: &'e mut Examiner<'o>,
    pub facts: Facts<'p>,
    pub cases: Option<usize>,
    /// How many refusals make a no. One does where the validator likes all that the draft allows.
    pub patience: u32,
}

impl<'o> Examiner<'o> {
    pub fn new(oracle: Oracle<'o>, examples: &[Example]) -> Self {
        let whole = examples.iter().filter(|example| example.is_whole);
        let smallest = whole.map(|example| example.input.len()).min().unwrap_or(0);
        Self {
            oracle,
            questions: 0,
            spent: 0,
            accepted_bytes: 0,
            drawn_bytes: 0,
            small_bytes: (SMALL_BYTES + 2 * smallest).min(LARGE_BYTES),
            seed: 0,
        }
    }

    fn ask(&mut self, input: &[u8]) -> Result<bool, Exhausted> {
        self.spend()?;
        self.questions += 1;
        let Some(is_valid) = (self.oracle)(input) else {
            self.spent = MOST_QUESTIONS;
            return Err(Exhausted);
        };
        self.accepted_bytes += if is_valid { input.len() } else { 0 };
        Ok(is_valid)
    }

    fn spend(&mut self) -> Result<(), Exhausted> {
        self.spent += 1;
        (self.spent <= MOST_QUESTIONS)
            .then_some(())
            .ok_or(Exhausted)
    }

    /// The first input that is `wanted`, from ever larger ones.
    fn draw(
        &mut self,
        shape: &Shape,
        scale: Scale,
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<Vec<u8>>, Exhausted> {
        let has_room =
            self.accepted_bytes < MOST_ACCEPTED_BYTES && self.drawn_bytes < MOST_DRAWN_BYTES;
        let most_bytes = match scale {
            Scale::Large | Scale::Uniform if has_room => LARGE_BYTES,
            _ if has_room => self.small_bytes,
            _ => SMALL_BYTES,
        };
        let mut failures = 0;
        for round in 0..40 {
            self.seed += 1;
            let settings = Settings {
                seed: self.seed,
                size: match scale {
                    Scale::Uniform => Size::Full,
                    _ => Size::Round(10 + 3 * round),
                },
                ..Settings::default()
            };
            let drawn = shape.generate_within(&settings, most_bytes);
            self.drawn_bytes += drawn.as_ref().map_or(most_bytes / 2, Vec::len);
            match drawn {
                Ok(input) if wanted(&input) => return Ok(Some(input)),
                Ok(input) if input.len() < 10_000 => continue,
                _ => failures += 1,
            }
            if failures == 2 {
                self.spend()?;
                break;
            }
        }
        Ok(None)
    }
}

impl Inquiry<'_, '_, '_> {
    pub fn draft(&self) -> Draft<'_> {
        Draft::new(&self.facts, self.cases, true)
    }

    /// Asks about `wanted` inputs of the first of these descriptions that gives any.
    pub fn ask(
        &mut self,
        drafts: &[(String, Scale)],
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Reply, Exhausted> {
        let mut reply = Reply::Unasked;
        for &(ref text, scale) in drafts {
            let Ok(shape) = Shape::parse(text) else {
                continue;
            };
            for _ in 0..self.patience {
                let Some(input) = self.examiner.draw(&shape, scale, &wanted)? else {
                    break;
                };
                if self.ask_about(&input)? {
                    return Ok(Reply::Accepted);
                }
                reply = Reply::Refused;
            }
            if reply == Reply::Refused {
                break;
            }
        }
        Ok(reply)
    }

    /// How many of `count` inputs of the draft the validator accepts.
    pub fn accepted(&mut self, count: u32) -> Result<u32, Exhausted> {
        let Ok(shape) = Shape::parse(&self.draft().render()) else {
            return Ok(0);
        };
        let mut accepted = 0;
        for _ in 0..count {
            match self.examiner.draw(&shape, Scale::Small, |_| true)? {
                Some(input) => accepted += u32::from(self.ask_about(&input)?),
                None => break,
            }
        }
        Ok(accepted)
    }

    fn ask_about(&mut self, input: &[u8]) -> Result<bool, Exhausted> {
        if !self.examiner.ask(input)? {
            return Ok(false);
        }
        let mut facts = self.facts.clone();
        let fits = facts.observe(&Example::whole(input)).is_ok();
        if fits {
            self.facts = facts;
        }
        Ok(fits)
    }
}
