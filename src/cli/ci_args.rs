//! The options that `test` and `verify` have for a CI job.

use std::path::{Path, PathBuf};

use clap::Args;

use super::actions;
use super::exit::Failure;
use crate::files::write_atomically;
use crate::report::signature::is_replaceable;
use crate::report::{gradescope, html, junit};
use crate::results::{Document, SubmissionRecord};

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "For CI")]
pub(super) struct CiArgs {
    /// Write the results as JUnit XML, to a new file or over an earlier report
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    junit: Option<PathBuf>,

    /// Write the results as a web page, to a new file or over an earlier report
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    html: Option<PathBuf>,

    /// Leave out the data of secret tests, and what programs printed on them
    #[arg(long)]
    pub hide_secrets: bool,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "For CI")]
pub(super) struct GradescopeArgs {
    /// Write the results.json of a Gradescope autograder, with secret tests hidden
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    gradescope: Option<PathBuf>,
}

fn report_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if text.is_empty() || text.ends_with('/') || path.exists() && !path.is_file() {
        return Err("name a plain file, such as reports/junit.xml or report.html");
    }
    Ok(path)
}

/// The file that a report for `path` goes to, which is a link's target and never the link.
fn destination(path: &Path) -> Result<PathBuf, Failure> {
    if !is_replaceable(path).map_err(|error| cannot_write(path, error))? {
        return Err(Failure::usage(format!(
            "{} would be overwritten, and it is not a report that grader wrote; name another file, or remove it",
            path.display()
        )));
    }
    let real = path.canonicalize().or_else(|_| std::path::absolute(path));
    real.map_err(|error| cannot_write(path, error))
}

fn cannot_write(path: &Path, error: std::io::Error) -> Failure {
    Failure::usage(format!("cannot write {}: {error}", path.display()))
}

fn write(path: &Path, content: &[u8]) -> Result<(), Failure> {
    write_atomically(&destination(path)?, content).map_err(|error| cannot_write(path, error))
}

impl GradescopeArgs {
    /// Removes an earlier result, which Gradescope would take for this one's if judging failed.
    pub fn prepare(&self, others: &CiArgs) -> Result<(), Failure> {
        let Some(path) = &self.gradescope else {
            return Ok(());
        };
        let real = destination(path)?;
        for other in others.junit.iter().chain(&others.html) {
            if destination(other)? == real {
                return Err(Failure::usage(
                    "--gradescope names the file of another report",
                ));
            }
        }
        if real.exists() {
            std::fs::remove_file(real).map_err(|error| cannot_write(path, error))?;
        }
        Ok(())
    }

    pub fn publish(&self, record: &SubmissionRecord) -> Result<(), Failure> {
        let results = |path| Some((path, gradescope::render(record)?));
        match self.gradescope.as_deref().and_then(results) {
            Some((path, results)) => write(path, results.as_bytes()),
            None => Ok(()),
        }
    }
}

impl CiArgs {
    pub fn shows_sources(&self) -> bool {
        self.html.is_some() && !self.hide_secrets
    }

    /// Fails if a report would destroy a file. Commands ask before they judge.
    pub fn check(&self) -> Result<(), Failure> {
        let junit = self.junit.as_deref().map(destination).transpose()?;
        let html = self.html.as_deref().map(destination).transpose()?;
        if junit.is_some() && junit == html {
            return Err(Failure::usage("--junit and --html name the same file"));
        }
        Ok(())
    }

    /// Writes the files that were asked for, and tells the CI system.
    pub fn publish(&self, document: &Document, prints_json: bool) -> Result<(), Failure> {
        actions::tell(document, prints_json);
        if let Some(path) = &self.junit {
            write(path, &junit::render(document))?;
        }
        if let Some(path) = &self.html {
            write(path, html::render(document).as_bytes())?;
        }
        Ok(())
    }
}
