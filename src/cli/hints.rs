//! What `test` and `run` tell a contestant to try next, once for the whole run.

use std::path::PathBuf;

use crate::compare::{Diagnosis, NumberFault};
use crate::judge::{Cause, Detail, Judge, Judgement, NotRun, TestResult};
use crate::problem::{Problem, Verdict};
use crate::program::{Language, Source, Warning, missing_header};
use crate::sandbox::Ending;

const WINDOWS_HEADERS: [&str; 5] = ["conio.h", "windows.h", "io.h", "intrin.h", "stdafx.h"];

/// A run that has ended, and what it was made from.
pub(super) struct Attempt<'a> {
    pub judge: &'a Judge,
    pub problem: &'a Problem,
    pub source: &'a Source,
    pub judgement: &'a Judgement,
    pub is_debug: bool,
    /// Whether an inferred description has named a case.
    pub has_inferred_cases: bool,
}

impl Attempt<'_> {
    /// At most one cause, since the first explains what the others would see. What is odd about
    /// the program's files follows it.
    pub fn hint(&self) -> Option<String> {
        let cause = (self.header())
            .or_else(|| self.redirection())
            .or_else(|| self.module())
            .or_else(|| self.debugging())
            .or_else(|| self.tolerance());
        let inferred =
            "Where a case starts and ends is inferred from the tests; `grader describe` shows how.";
        let inferred = self.has_inferred_cases.then(|| inferred.into());
        let sentences = [cause, self.left_out(), self.encoding(), inferred];
        let hint = Vec::from_iter(sentences.into_iter().flatten()).join(" ");
        (!hint.is_empty()).then_some(hint)
    }

    /// What the compiler has against a solution that ran and failed.
    pub fn warnings(&self) -> Vec<Warning> {
        let is_rejected = |test: &TestResult| Verdict::REJECTIONS.contains(&test.verdict);
        if !self.judgement.tests.iter().any(is_rejected) {
            return Vec::new();
        }
        let (builder, secrets) = (&self.judge.builder, self.problem.secrets());
        let program = builder.build(self.source, &secrets, self.is_debug);
        program.map_or(Vec::new(), |it| builder.warnings(&it, &secrets))
    }

    /// A compiler's message has this note already.
    fn encoding(&self) -> Option<String> {
        (self.judgement.message()).filter(|_| self.judgement.not_run.is_none())
    }

    fn left_out(&self) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let Source::Path(source) = self.source else {
            return None;
        };
        if self.judgement.verdict() == Verdict::Accepted {
            return None;
        }
        let gathered = self.judge.builder.gather_listed(source).ok()?;
        if let Some(name) = gathered.withheld.first().and_then(|path| path.file_name()) {
            let reason = if source.path.is_dir() {
                "which is left out as a test's file. Read standard input, or rename it"
            } else {
                "but a single source runs without the files beside it. Give its folder instead"
            };
            return Some(format!("It names {}, {reason}.", name.display()));
        }
        let names = gathered.unused.iter().take(MOST_NAMED);
        let mut names = Vec::from_iter(names.map(|path| path.to_string_lossy())).join(", ");
        if gathered.unused.len() > MOST_NAMED {
            names += &format!(" and {} more", gathered.unused.len() - MOST_NAMED);
        }
        let main = gathered.bundle.main;
        (!names.is_empty())
            .then(|| format!("The program starts in {main}, and does not use {names}."))
    }

    fn details(&self) -> impl Iterator<Item = &Detail> {
        (self.judgement.failures()).filter_map(|test| test.detail.as_deref())
    }

    fn header(&self) -> Option<String> {
        let (Some(NotRun::Refused(words)), Source::Path(source)) =
            (&self.judgement.not_run, self.source)
        else {
            return None;
        };
        let header = missing_header(words)?;
        let folder = if source.path.is_dir() {
            &source.path
        } else {
            source.path.parent()?
        };
        let language = self.judgement.language.as_deref().unwrap_or("cpp");
        let remedy = format!(
            "add its folder to `libraries` under [languages.{language}] in the config file, which \
             `grader doctor` names"
        );
        let real = folder.join(header).canonicalize().unwrap_or_default();
        let own = source.path.canonicalize().ok()?;
        let is_off_limits =
            (source.problem.as_ref()).is_some_and(|it| it.is_off_limits(&own, &real));
        Some(if is_off_limits {
            format!(
                "{header} is among a problem's tests or solutions, which a submission cannot use."
            )
        } else if real.is_file() {
            format!(
                "{header} exists, but the compiler sees only the headers in the source's folder \
                 and below. To use it, {remedy}."
            )
        } else if WINDOWS_HEADERS.contains(&header.to_ascii_lowercase().as_str()) {
            format!("{header} exists only on Windows. Remove that line, and what uses it.")
        } else {
            format!(
                "If {header} is only for debugging, include it under #ifndef ONLINE_JUDGE. If it \
                 is a library, {remedy}."
            )
        })
    }

    fn redirection(&self) -> Option<String> {
        let (rules, tests) = (&self.problem.rules, &self.judgement.tests);
        let Source::Path(source) = self.source else {
            return None;
        };
        // An answer such as 0 or NO can be hit without reading anything.
        let passed = tests
            .iter()
            .filter(|test| test.verdict == Verdict::Accepted);
        let fails_mostly = self.judgement.failures().count() >= passed.count().max(1);
        if !fails_mostly || rules.input_file.is_some() || rules.output_file.is_some() {
            return None;
        }
        let bundle = self.judge.builder.gather(source).ok()?;
        let line = bundle.redirecting_line()?;
        let remedy = match bundle.language.as_str() {
            "c" | "cpp" => "Remove it, or put it under #ifndef ONLINE_JUDGE.",
            _ => "Remove it.",
        };
        Some(format!(
            "{} line {line} opens a file in place of standard input or output, which this problem \
             uses. {remedy}",
            bundle.main
        ))
    }

    /// The sandbox hides the home folder, and with it what `pip install --user` put there.
    fn module(&self) -> Option<String> {
        let language = self.judgement.language.as_deref()?;
        let module = self.details().find_map(|detail| {
            let stderr = String::from_utf8_lossy(&detail.stderr);
            let (_, rest) = stderr.rsplit_once("ModuleNotFoundError: No module named '")?;
            let name = rest.split(['\'', '.']).next()?;
            let is_name = name
                .chars()
                .all(|sign| sign.is_alphanumeric() || sign == '_');
            is_name.then(|| name.to_owned())
        })?;
        let allow =
            format!("under [languages.{language}] in the config file, which `grader doctor` names");
        Some(match user_packages_with(&module, language) {
            Some(folder) => format!(
                "{module} is installed in your home folder, which programs cannot read. To allow \
                 it, put libraries = [{folder:?}] {allow}."
            ),
            None => format!(
                "If {module} is installed with pip install --user or on PYTHONPATH, add its folder \
                 to `libraries` {allow}. Most judges offer only the standard library."
            ),
        })
    }

    fn debugging(&self) -> Option<String> {
        let languages = self.judge.builder.languages();
        let language = languages.named(self.judgement.language.as_deref()?).ok()?;
        debugging(language, self.is_debug, self.details())
    }

    fn tolerance(&self) -> Option<String> {
        let is_close = |detail: &Detail| {
            matches!(&detail.cause, Cause::Mismatch(mismatch)
                if matches!(mismatch.diagnosis, Diagnosis::Number(NumberFault::Inexact { .. })))
        };
        (self.details().any(is_close))
            .then(|| "If the statement allows an error, give it, as in --tolerance 1e-6.".into())
    }
}

/// Points to `--debug` where a signal has left no line, and that option could show one.
pub(super) fn debugging<'a>(
    language: &Language,
    is_debug: bool,
    mut failures: impl Iterator<Item = &'a Detail>,
) -> Option<String> {
    let is_blind = |detail: &Detail| {
        matches!(detail.cause, Cause::Crash(Ending::Signalled(_))) && detail.crash_site.is_none()
    };
    (!is_debug && !language.debug_flags.is_empty() && failures.any(is_blind))
        .then(|| "Add --debug to see the line that crashes.".into())
}

/// The folder in which `pip install --user` has put a module for this interpreter.
fn user_packages_with(module: &str, interpreter: &str) -> Option<PathBuf> {
    let base = std::env::var_os("PYTHONUSERBASE").map(PathBuf::from);
    let base = base.or_else(|| Some(std::env::home_dir()?.join(".local")))?;
    (std::fs::read_dir(base.join("lib")).ok()?.flatten())
        .filter(|version| {
            version
                .file_name()
                .to_string_lossy()
                .starts_with(interpreter)
        })
        .map(|version| version.path().join("site-packages"))
        .filter(|folder| {
            folder.join(module).is_dir() || folder.join(format!("{module}.py")).is_file()
        })
        .max()
}
