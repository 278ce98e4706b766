//! How the results of tests add up to a score.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Group {
    /// Empty for the root, and for a group that reports need not show.
    pub name: String,
    pub members: Vec<Member>,
    pub combine: Combine,
    pub accepts: Accepts,
    /// Present in a legacy Kattis package, whose grader gives each group a verdict.
    pub reports: Option<Reports>,
    /// Names of groups. Unless all of them are accepted, this one scores nothing.
    pub requires: Vec<String>,
    /// Whether the members after the first that fails count for nothing, and so need not run.
    pub stops_at_failure: bool,
    pub max_score: MaxScore,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Member {
    Test {
        /// In the problem's tests. A test may be in several groups, or in none.
        index: usize,
        points: f64,
        points_if_failed: f64,
        /// Whether a checker may give it more than `points`.
        is_open_ended: bool,
    },
    Group(#[serde(deserialize_with = "subgroup")] Group),
}

/// Bytes from another machine must not nest groups until the stack overflows.
fn subgroup<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Group, D::Error> {
    const DEEPEST: u32 = 100;
    thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
    if DEPTH.get() == DEEPEST {
        return Err(serde::de::Error::custom("groups nest too deeply"));
    }
    DEPTH.set(DEPTH.get() + 1);
    let group = Group::deserialize(deserializer);
    DEPTH.set(DEPTH.get() - 1);
    group
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Combine {
    #[default]
    Sum,
    Min,
    Max,
    Mean,
    /// These points if every member is accepted in full.
    AllOrNothing(f64),
}

/// Which members must be accepted for the group to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Accepts {
    #[default]
    All,
    Any,
    Always,
    /// As `All`, but a group that requires this one needs its full score too.
    AllInFull,
}

/// Which of its members' failures is the verdict of a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Reports {
    First,
    #[default]
    Worst,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum MaxScore {
    /// What a submission gets when every test is accepted.
    #[default]
    Derived,
    Stated(f64),
    Unbounded,
}

impl Member {
    pub fn test(index: usize, points: f64) -> Self {
        Self::Test {
            index,
            points,
            points_if_failed: 0.0,
            is_open_ended: false,
        }
    }
}

impl Group {
    pub const USUAL_POINTS: f64 = 100.0;

    /// The scoring of a problem that names no groups: 100 points, shared equally.
    pub fn of_equal_tests(count: usize) -> Self {
        let share: f64 = Self::USUAL_POINTS / count as f64;
        Self {
            members: (0..count).map(|index| Member::test(index, share)).collect(),
            ..Self::default()
        }
    }

    /// The scoring of a problem that is either solved or not.
    pub fn pass_or_fail(count: usize, stops_at_failure: bool) -> Self {
        Self {
            members: (0..count).map(|index| Member::test(index, 0.0)).collect(),
            combine: Combine::AllOrNothing(Self::USUAL_POINTS),
            stops_at_failure,
            ..Self::default()
        }
    }

    /// Makes a scoring that is worth `from` points worth `to`, with all parts in proportion.
    pub fn rescale(&mut self, from: f64, to: f64) {
        self.multiply(to / from);
        self.max_score = MaxScore::Stated(to);
    }

    fn multiply(&mut self, factor: f64) {
        if let Combine::AllOrNothing(points) = &mut self.combine {
            *points *= factor;
        }
        if let MaxScore::Stated(points) = &mut self.max_score {
            *points *= factor;
        }
        for member in &mut self.members {
            match member {
                Member::Group(group) => group.multiply(factor),
                Member::Test {
                    points,
                    points_if_failed,
                    ..
                } => {
                    *points *= factor;
                    *points_if_failed *= factor;
                }
            }
        }
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Test { .. } => None,
        })
    }
}
