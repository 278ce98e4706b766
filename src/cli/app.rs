//! Parses the arguments and hands them to a command.

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::{
    add, batch, cache, console, contest, describe, diff, doctor, export, generate, grade, help,
    log, manual, mutate, new, receive, report, run, schema, stress, test, validate, verify, worker,
};

const EXAMPLES: &str = "\
Examples:
  grader test main.cpp                          judge a solution on the tests in this folder
  grader new demo && grader verify demo         start a problem, and check it
  grader grade -p week1 class.zip --out marks   grade a class

Exits with 0 on a pass, 1 on a rejection or a fault, 2 on wrong usage, and 3 if the judge fails.";

#[derive(Parser)]
#[command(name = "grader", version, about, after_help = EXAMPLES)]
struct App {
    #[command(subcommand)]
    command: Command,

    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        ignore_case = true,
        display_order = 100
    )]
    color: clap::ColorChoice,

    /// Log what is chosen, built, run and reused to standard error; twice for every single run
    #[arg(short, long, global = true, action = clap::ArgAction::Count, display_order = 101)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    /// Judge one solution on a problem's tests
    Test(test::TestArgs),
    /// Run one program confined and limited, on your own input and output
    Run(run::RunArgs),
    /// Check problems: sound data, and each solution gets the verdict that its folder names
    Verify(verify::VerifyArgs),
    /// Find an input that a solution fails on, and shrink it
    Stress(stress::StressArgs),
    /// Measure the tests with small mistakes in the accepted solutions, and add the missing ones
    Mutate(mutate::MutateArgs),
    /// Start a problem that verifies at once
    New(new::NewArgs),
    /// Infer the description of a problem's input from its tests
    Describe(describe::DescribeArgs),
    /// Check inputs against the problem's format and validators
    Validate(validate::ValidateArgs),
    /// Add a test: validate the input, and get or check its answer
    Add(add::AddArgs),
    /// Write the generated tests and their answers
    Gen(generate::GenArgs),
    /// Write a problem as a package that other judges take
    Export(export::ExportArgs),
    /// Print the JSON Schema of problem.toml, for editors
    Schema(schema::SchemaArgs),
    /// Grade a class, and write a spreadsheet, a web page and feedback
    Grade(grade::GradeArgs),
    /// Judge a finished contest again, and show the verdicts and ranks that would change
    Contest(contest::ContestArgs),
    /// Write the reports of stored results again, or merge the parts of a class or a contest
    Report(report::ReportArgs),
    /// Judge the jobs that `grade` and `contest` send through a NATS server
    Worker(worker::WorkerArgs),
    /// Take problems and contests from the Competitive Companion browser extension
    Receive(receive::ReceiveArgs),
    /// Judge jobs that come as JSON Lines on standard input
    Batch(batch::BatchArgs),
    /// Compare two files as the judge would, and explain the difference
    Diff(diff::DiffArgs),
    /// Show the languages and protections that work here, and how to get the others
    Doctor(doctor::DoctorArgs),
    /// Show or clear the cache of builds and runs
    Cache(cache::CacheArgs),
    /// Print the completions for a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page
    Man(manual::ManArgs),
}

/// A usage error repeats the argument, which may be a queue's URL in the wrong place.
fn without_login(mut error: clap::Error) -> clap::Error {
    for kind in [
        ContextKind::InvalidArg,
        ContextKind::InvalidValue,
        ContextKind::InvalidSubcommand,
    ] {
        if let Some(ContextValue::String(typed)) = error.get(kind)
            && let Some((scheme, rest)) = typed.split_once("://")
            && let Some((_, place)) = rest.rsplit_once('@')
        {
            error.insert(kind, ContextValue::String(format!("{scheme}://{place}")));
        }
    }
    error
}

/// Runs the `grader` command on this process's arguments.
pub fn main() -> ExitCode {
    let matches = help::with_grouped_commands(App::command()).try_get_matches();
    let app = matches.and_then(|matches| App::from_arg_matches(&matches));
    let app = app.unwrap_or_else(|error| without_login(error).exit());
    match app.color {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    log::start(app.verbose);
    let outcome = match app.command {
        Command::Test(args) => test::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::Mutate(args) => mutate::run(&args),
        Command::New(args) => new::run(&args),
        Command::Describe(args) => describe::run(&args),
        Command::Validate(args) => validate::run(&args),
        Command::Add(args) => add::run(&args),
        Command::Gen(args) => generate::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Schema(args) => schema::run(&args),
        Command::Worker(args) => worker::run(&args),
        Command::Grade(args) => grade::run(&args),
        Command::Contest(args) => contest::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Receive(args) => receive::run(&args),
        Command::Batch(args) => batch::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Cache(args) => cache::run(&args),
        Command::Completions(args) => manual::completions(&args, App::command()),
        Command::Man(_) => manual::man(App::command()),
    };
    let outcome = outcome.and_then(|exit| console::check_output().map(|()| exit));
    let exit = outcome.unwrap_or_else(|failure| {
        console::error(&failure.message);
        failure.exit
    });
    ExitCode::from(exit as u8)
}
