//! Takes problems from the Competitive Companion extension, and writes each as a folder.

mod listen;
mod request;
mod save;

pub(crate) use listen::{Listener, Received};
pub(crate) use save::Saved;
