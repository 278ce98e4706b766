//! `grader schema`: prints the JSON Schema of `problem.toml`.

use clap::Args;

use super::console;
use super::exit::{Exit, Outcome};
use crate::package::schema;

const EXAMPLES: &str = "\
Example:
  grader schema > problem.schema.json

Editors that use Taplo or Tombi then check and complete a problem.toml whose first line is
  #:schema ./problem.schema.json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct SchemaArgs {}

pub(super) fn run(_: &SchemaArgs) -> Outcome {
    console::print(&format!("{:#}\n", schema()));
    Ok(Exit::Passed)
}
