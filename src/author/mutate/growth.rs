//! Grows the longest valid input step by step.
//!
//! A large draw is refused wherever the validators have a rule that the description lacks. An edit
//! that only doubles a valid input keeps most of it, and so often keeps the rule too.

use super::candidate::Candidate;
use super::clock::Clock;
use super::search::Search;
use crate::author::corpus::scramble;
use crate::author::{NewTest, Origin};
use crate::judge::Error;
use crate::shape::Edit;

pub(super) const GROWN: &str = "largest-grown";
/// An input of this many bytes is not grown further.
const LARGE_ENOUGH: usize = 500_000;
const MOST_FAILURES_IN_A_ROW: u32 = 60;

impl Search<'_> {
    pub fn grow(&mut self, clock: Clock<'_>) -> Result<(), Error> {
        let known = self.candidates.iter().filter(|it| !it.is_disputed());
        let Some(longest) = known.map(|it| &it.test.input).max_by_key(|it| it.len()) else {
            return Ok(());
        };
        let (mut tools, mut grown, mut failures) = (self.tools()?, None::<Candidate>, 0);
        loop {
            let input = grown.as_ref().map_or(longest, |it| &it.test.input);
            if input.len() >= LARGE_ENOUGH || failures == MOST_FAILURES_IN_A_ROW || clock.is_over()
            {
                break;
            }
            let edited = self.drafts.source.edit(Edit {
                seed: scramble((input, failures)),
                most_values: input.len() << (failures % 3),
                donor: input,
                grows: true,
                input,
            });
            failures += 1;
            let Some(edited) = edited.filter(|it| it.len() > input.len() + input.len() / 8) else {
                continue;
            };
            let test = NewTest::unanswered(edited, Origin::Other("a made-up input".into()));
            if let Ok(candidate) = self.examine(&mut tools, test, false)? {
                (grown, failures) = (Some(candidate), 0);
            }
        }
        drop(tools);
        self.candidates.extend(grown.map(|it| Candidate {
            label: GROWN.into(),
            is_large: true,
            ..it
        }));
        Ok(())
    }
}
