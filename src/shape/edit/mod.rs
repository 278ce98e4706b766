//! Makes a new input by changing an old one, with no description to go by.
//!
//! `document` cuts a file into lines and words, and shows any list in it as rows. `counts` guesses
//! which number counts which lists, `rows` draws rows like the ones that are there, and `editor`
//! chooses the changes. Many results are invalid, so a description or a validator must vouch for each.

mod counts;
mod document;
mod editor;
mod rows;
mod words;

pub(crate) use editor::{Edit, edit};
