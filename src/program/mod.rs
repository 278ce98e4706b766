//! From source files to a program that can be run: languages as data, compiling, the build cache.

mod builder;
mod bundle;
mod cache;
mod command;
mod compile;
mod config;
mod constants;
mod diagnostics;
mod error;
mod flags;
mod gather;
mod identity;
mod language;
mod pitfalls;
mod precompiled;
mod probe;
mod pypy;
#[expect(dead_code)]
mod session;
mod shebang;
mod source;
mod syntax;
mod template;
mod toolchain;
mod unpacked;
mod variant;
mod warnings;
mod wrapped;

pub(crate) use builder::Builder;
pub(crate) use bundle::{Bundle, create_inside};
pub(crate) use cache::{Cache, CacheEntry};
pub(crate) use config::Config;
pub(crate) use constants::fill_constants;
pub(crate) use diagnostics::{encoding_note, public_part};
pub(crate) use error::BuildError;
pub(crate) use gather::{Candidate, Gathered, is_set_aside, is_tooling};
pub(crate) use language::{Language, Languages};
pub(crate) use pitfalls::missing_header;
pub(crate) use session::{Program, Session, input_file};
pub(crate) use source::{Applies, ExtraFile, ProblemContext, Reach, Secrets, Source, SourcePath};
pub(crate) use syntax::{Mutation, Mutations, Operator, Tokens, mutations_of};
pub(crate) use toolchain::stamp;
pub(crate) use unpacked::{ARCHIVE_LIMITS, MOST_NESTED};
pub(crate) use variant::Variant;
pub(crate) use warnings::Warning;
pub(crate) use wrapped::Wrapping;
