//! `checker`: one that is built into DMOJ, or a program that is bridged to it.

use serde_json::Value;

use super::data::Data;
use super::programs;
use crate::compare::{Comparison, Mode, Rewrite};
use crate::files::Time;
use crate::package::reading::{Reading, unsupported};
use crate::package::yaml::Table;
use crate::problem::{Check, JudgeProgram, Limits, LoadError, Protocol};
use crate::program::{Bundle, Source};

const LINECOUNT: &str = include_str!("linecount.sh");

#[derive(Debug)]
pub(super) enum Checker {
    Compare(Comparison),
    Program(Box<JudgeProgram>),
}

impl Default for Checker {
    fn default() -> Self {
        Self::Compare(rewritten(Rewrite::TokensByFilledLine))
    }
}

fn rewritten(rewrite: Rewrite) -> Comparison {
    Comparison {
        mode: Mode::Rewritten(rewrite),
        ..Comparison::default()
    }
}

impl Checker {
    pub fn read(
        reading: &Reading<'_>,
        table: &mut Table,
        data: &Data,
    ) -> Result<Option<Self>, LoadError> {
        let (name, mut args) = if table.peek("checker").is_some_and(Value::is_object) {
            let mut own = table.table("checker")?;
            let (name, args) = (own.text("name")?, own.table("args")?);
            own.finish()?;
            (
                name.ok_or_else(|| table.error("checker", "it needs a `name`"))?,
                args,
            )
        } else if let Some(name) = table.text("checker")? {
            (name, Table::default())
        } else {
            return Ok(None);
        };
        args.ignore(&["feedback", "pe_allowed"]);
        let checker = match name.as_str() {
            "bridged" => {
                let mut program = programs::judge_program(reading, &mut args, data)?;
                let time = args.parsed::<Time>("time_limit")?.map(|it| it.0);
                program.limits.time = program.limits.time.max(time.unwrap_or_default());
                Self::Program(program.into())
            }
            "linecount" => Self::Program(linecount().into()),
            _ if name.contains('.') => {
                let what =
                    format_args!("checkers in Python that run inside DMOJ, as {name:.50} does,");
                return Err(table.unsupported("checker", what));
            }
            _ => Self::Compare(
                comparison(&name, &mut args, reading.problem.rules.has_binary_tests)?.ok_or_else(
                    || table.unsupported("checker", format_args!("checkers such as {name:.50}")),
                )?,
            ),
        };
        args.finish()?;
        Ok(Some(checker))
    }

    pub fn needs_answer(&self, reading: &Reading<'_>) -> bool {
        matches!(self, Self::Compare(_)) && reading.problem.rules.interactor.is_none()
    }
}

fn comparison(
    name: &str,
    args: &mut Table,
    is_binary: bool,
) -> Result<Option<Comparison>, LoadError> {
    let rewrite = match name {
        "standard" | "" => Rewrite::TokensByFilledLine,
        "identical" if is_binary => {
            return Ok(Some(Comparison {
                mode: Mode::Exact,
                ..Comparison::default()
            }));
        }
        "identical" => Rewrite::AnswerAlone,
        "rstripped" if args.flag("filter_new_line")? == Some(true) => Rewrite::TrimmedFilledLines,
        "rstripped" => Rewrite::TrimmedLines,
        "easy" => Rewrite::Letters,
        "unordered" => Rewrite::SortedTokens,
        "sorted" => {
            let choices = [
                ("lines", Rewrite::SortedLines),
                ("whitespace", Rewrite::SortedTokens),
            ];
            (args.choice("split_on", &choices)?).unwrap_or(Rewrite::SortedLines)
        }
        "floats" | "floatsabs" | "floatsrel" => {
            let choices = [
                ("default", "floats"),
                ("absolute", "floatsabs"),
                ("relative", "floatsrel"),
            ];
            let name = args.choice("error_mode", &choices)?.unwrap_or(name);
            let digits = args.number("precision", 0.0)?.unwrap_or(6.0);
            // Parsed, it is the same number as a tolerance that a user writes.
            let tolerance = format!("1e-{}", digits as u16).parse().ok();
            return Ok(Some(Comparison {
                absolute_tolerance: tolerance.filter(|_| name != "floatsrel"),
                relative_tolerance: tolerance.filter(|_| name != "floatsabs"),
                ..rewritten(Rewrite::TokensByFilledLine)
            }));
        }
        _ => return Ok(None),
    };
    Ok(Some(rewritten(rewrite)))
}

/// It gives partial scores, which no comparison does.
fn linecount() -> JudgeProgram {
    let main = "linecount.sh".to_owned();
    JudgeProgram {
        name: "linecount".into(),
        source: Source::Bundle(Bundle {
            language: "shell".into(),
            units: vec![main.clone()],
            files: [(main.clone(), LINECOUNT.into())].into(),
            main,
            ..Bundle::default()
        }),
        protocol: Protocol::Cms,
        args: Vec::new(),
        limits: Limits::OF_JUDGE_PROGRAMS,
        full_points: None,
    }
}

/// Sets the problem's check from those of its cases, which may differ only in how they compare.
pub(super) fn add<'a>(
    reading: &mut Reading<'_>,
    mut of_cases: impl Iterator<Item = &'a Checker>,
) -> Result<(), LoadError> {
    let Some(first) = of_cases.next() else {
        return Ok(());
    };
    let goes_with_first = |other: &Checker| match (first, other) {
        (Checker::Compare(_), Checker::Compare(_)) => true,
        _ => std::ptr::eq(first, other) || format!("{first:?}") == format!("{other:?}"),
    };
    if !of_cases.all(goes_with_first) {
        let reason = unsupported("cases with a `checker` program of their own");
        return Err(reading.error(&reading.mark, reason));
    }
    reading.problem.rules.check = match first {
        // DMOJ asks no checker after an interactor.
        _ if reading.problem.rules.interactor.is_some() => Check::Programs(Vec::new()),
        Checker::Compare(comparison) => Check::Compare(comparison.clone()),
        Checker::Program(program) => Check::Programs(vec![(**program).clone()]),
    };
    Ok(())
}
