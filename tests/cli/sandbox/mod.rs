//! The sandbox, at each level and for each kind of user.
//!
//! The programs here aim only at files, listeners and processes that their test has set up, and
//! their own code bounds whatever they hog.

mod compilers;
mod debug;
mod exhaustion;
mod files;
mod interrupt;
mod levels;
mod library;
mod measuring;
mod neighbours;
mod ordinary;
pub mod rig;
mod watch;
