//! Results as they are printed, stored and sent: the versioned JSON document of docs/json.md.
//!
//! These are wire types, apart from the judge's model, so that the model can change while stored
//! results keep opening. A field may be added if it has a default; none may be renamed or removed.

mod contest;
mod course;
mod document;
mod marking;
mod merge;
mod origin;
mod packed;
mod read;
mod same_sources;
mod secrets;
mod table;
mod test_record;

pub(crate) use contest::{
    AttemptRecord, ContestProblem, ContestRecord, CounterexampleRecord, JudgementType,
    OfficialResult, StressRecord, Team,
};
pub(crate) use course::{
    Counted, Course, CourseOptions, GradeColumn, Gradebook, GradebookRow, Unmatched,
};
pub(crate) use document::{
    Document, FORMAT, GradedProblem, Grading, GroupRecord, LimitsRecord, Narrowing, Obstacle,
    ProblemRecord, ShardRecord, SubmissionRecord, optional_points, points,
};
pub(crate) use marking::{Adjustment, Lateness, Marking};
pub(crate) use merge::merge;
pub(crate) use origin::{Origin, SourceRecord};
pub(crate) use packed::PackedJudgement;
pub(crate) use read::ReadError;
pub(crate) use same_sources::SameSources;
pub(crate) use table::{Move, Row, Table, dropped, moves};
pub(crate) use test_record::{CaseRecord, CreditRecord, MismatchRecord, TestRecord};
