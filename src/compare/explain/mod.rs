//! Works out where and how two files differ, in streaming passes after the verdict is known.

mod align;
mod assemble;
mod census;
mod diagnose;
mod digest;
mod focus;
mod layout;
mod missing;
mod numeric;
mod rows;
mod tally;

pub(super) use assemble::explain;
pub(super) use missing::explain_miss;
