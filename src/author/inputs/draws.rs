//! Draws inputs from a description, and infers a wider one as a search learns what is valid.

use std::sync::{Arc, OnceLock};

use super::{Made, large_step};
use crate::author::corpus::{CorpusView, Parent};
use crate::author::{Description, Origin};
use crate::shape::{Example, Overrides, Settings, Shape, Size, infer};

/// Sizes grow to this, then start again from tiny: most bugs show on many small inputs.
const LARGEST_USUAL: u64 = 2000;
/// An inferred description is a guess at what matters, so its draws stay smaller.
const LARGEST_USUAL_INFERRED: u64 = 200;
/// The first large draws have these sizes, on the scale of `Size::Round`.
const LARGE_SIZES: [u64; 3] = [2500, 10_000, 40_000];
/// The rounds at which a description is inferred again, from inputs of this many bytes in all.
const STAGES: [u64; 5] = [80, 250, 700, 2000, 6000];
const EXAMPLE_BYTES: usize = 200_000;

pub(super) struct Draws {
    pub shape: Shape,
    is_inferred: bool,
    pub overrides: Overrides,
    /// What large draws go through after `LARGE_SIZES`.
    pub extremes: Vec<Overrides>,
}

impl Draws {
    pub fn of(description: &Description) -> Self {
        Self {
            extremes: description.format.input.extremes(),
            shape: description.format.input.clone(),
            is_inferred: description.is_inferred(),
            overrides: Overrides::default(),
        }
    }

    /// Small for early turns, and now and then large, but never above `ceiling`.
    pub fn draw(&self, turn: u64, seed: u64, ceiling: u64) -> Result<Made, String> {
        let (origin, largest) = if self.is_inferred {
            (Origin::Inferred, LARGEST_USUAL_INFERRED)
        } else {
            (Origin::Format, LARGEST_USUAL)
        };
        let large = large_step(turn).map(|step| {
            let step = step % (LARGE_SIZES.len() + self.extremes.len());
            match step.checked_sub(LARGE_SIZES.len()) {
                None => (LARGE_SIZES[step], &self.overrides),
                Some(extreme) => (LARGE_SIZES[LARGE_SIZES.len() - 1], &self.extremes[extreme]),
            }
        });
        let usual = (turn % (ceiling.min(largest) + 1), &self.overrides);
        let (size, overrides) = large.filter(|it| it.0 <= ceiling).unwrap_or(usual);
        let input = self.shape.generate(&Settings {
            seed,
            size: Size::Round(size),
            overrides: overrides.clone(),
        });
        Ok(Made {
            size: Some(size),
            ..Made::of(input.map_err(|error| error.to_string())?, origin)
        })
    }
}

/// What one search has inferred at each stage. A few samples show narrow bounds and properties that
/// hold by chance, and the edits that validators have accepted since then correct both.
#[derive(Default)]
pub(in crate::author) struct Relearned([OnceLock<Option<Draws>>; STAGES.len()]);

impl Relearned {
    pub(super) fn latest(
        &self,
        round: u64,
        stored: &[Arc<Parent>],
        corpus: &CorpusView<'_>,
    ) -> Option<&Draws> {
        let stage = STAGES.iter().rposition(|&start| start <= round)?;
        let mut parents = match self.0[stage].get() {
            Some(known) => return known.as_ref(),
            None => [stored, &corpus.seen_by(STAGES[stage])].concat(),
        };
        let relearn = || {
            parents.sort_by_key(|parent| parent.input.len());
            let mut bytes = 0;
            let examples = parents.iter().map_while(|parent| {
                bytes += parent.input.len();
                (bytes <= EXAMPLE_BYTES).then_some(Example {
                    input: &parent.input,
                    is_whole: true,
                    answer: None,
                })
            });
            let examples = Some(Vec::from_iter(examples)).filter(|it| !it.is_empty())?;
            let description = Description::from(infer(&examples, &mut |_| None, None).ok()?);
            tracing::debug!("inferred again:\n{}", description.format.input.source());
            Some(Draws::of(&description))
        };
        self.0[stage].get_or_init(relearn).as_ref()
    }
}
