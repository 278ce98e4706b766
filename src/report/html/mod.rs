//! Results as one web page that needs nothing else.
//!
//! The scoreboard is in the markup, so it shows where scripts are barred. The script draws the
//! rest from embedded JSON, a page of rows at a time, and puts text in only as text.

mod cell;
mod contest;
mod data;
mod markup;
mod page;
mod sites;
mod texts;
mod times;

pub(crate) use page::render;
