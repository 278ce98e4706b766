//! The checker, the interactor and the validator.

use serde_json::Value;

use super::data::Data;
use super::languages::keys_of;
use crate::compare::{Comparison, Mode, Rewrite};
use crate::package::reading::{Reading, file_name, unsupported};
use crate::package::yaml::Table;
use crate::problem::{Check, JudgeProgram, LoadError, Protocol, Validator};
use crate::program::{Applies, ExtraFile, SourcePath};

#[derive(Clone, Copy)]
enum Kind {
    Compare(Mode),
    Program(Protocol),
}

const KINDS: [(&str, Kind); 8] = [
    ("default", Kind::Compare(Mode::Lines)),
    (
        "strict",
        Kind::Compare(Mode::Rewritten(Rewrite::WholeLines)),
    ),
    ("testlib", Kind::Program(Protocol::Hydro)),
    ("lemon", Kind::Program(Protocol::Lemon)),
    ("hustoj", Kind::Program(Protocol::Hustoj)),
    ("syzoj", Kind::Program(Protocol::Syzoj)),
    ("qduoj", Kind::Program(Protocol::Qduoj)),
    ("kattis", Kind::Program(Protocol::Kattis)),
];

/// Text in a program's source that shows it to need what only Hydro gives.
const EXTENSIONS: [(&str, &str); 5] = [
    ("\"HYDRO_", "the variables that Hydro sets"),
    ("\"score(", "messages that set the score"),
    ("\"status(", "messages that set the verdict"),
    ("state.txt", "files that last from pass to pass"),
    ("score.txt", "scores for a rejected output"),
];

pub(super) fn add(
    reading: &mut Reading<'_>,
    table: &mut Table,
    data: &Data,
    is_interactive: bool,
) -> Result<(), LoadError> {
    let mut extra = Vec::new();
    for name in table.texts("judge_extra_files")?.unwrap_or_default() {
        let path = data.file(reading, &name)?;
        extra.push(ExtraFile {
            name: file_name(&path),
            applies: Applies::Always,
            path,
        });
    }
    let sources = Sources { data, extra };
    let kind = table.choice("checker_type", &KINDS)?.unwrap_or(KINDS[0].1);
    let (checker, interactor) = (
        Named::read(table, "checker")?,
        Named::read(table, "interactor")?,
    );
    let needed = |named: &Option<Named>, key| {
        named
            .clone()
            .ok_or_else(|| table.error(key, "name its source here"))
    };
    let mut passed_over = |named: &Option<Named>, reason| {
        let warning = named
            .as_ref()
            .map(|it| format!("{:.200} is not used, as in Hydro: {reason}", it.file));
        reading.diagnostics.warnings.extend(warning);
    };
    match kind {
        _ if is_interactive => passed_over(&checker, "the interactor alone judges"),
        Kind::Compare(_) => passed_over(&checker, "`checker_type` does not say how to call it"),
        Kind::Program(_) => {}
    }
    if !is_interactive {
        passed_over(&interactor, "`type` is not `interactive`");
    }
    reading.problem.rules.check = match kind {
        _ if is_interactive => {
            let named = needed(&interactor, "interactor")?;
            reading.problem.rules.interactor =
                Some(sources.program(reading, &named, Protocol::Hydro)?);
            Check::Programs(Vec::new())
        }
        Kind::Compare(mode) => Check::Compare(Comparison {
            mode,
            ..Comparison::default()
        }),
        Kind::Program(protocol) => match needed(&checker, "checker")? {
            Named { file, .. } if !file.contains('.') => {
                Check::Compare(stock(&file).ok_or_else(|| {
                    table.unsupported("checker", format_args!("stock checkers such as {file:.50}"))
                })?)
            }
            named => Check::Programs(vec![sources.program(reading, &named, protocol)?]),
        },
    };

    let passes = table.number("multi_pass", 0.0)?.unwrap_or(0.0);
    if passes > 1.0 && (is_interactive || !matches!(kind, Kind::Program(Protocol::Kattis))) {
        return Err(table.unsupported("multi_pass", "passes without a `kattis` checker"));
    }
    reading.problem.rules.further_passes = (passes as u32).saturating_sub(1);
    if let Some(named) = Named::read(table, "validator")? {
        let source = sources.source(reading, &named)?;
        reading.add_validator(Validator {
            name: file_name(&source.path),
            source,
            args: Vec::new(),
            protocol: Some(Protocol::Testlib),
        });
    }
    Ok(())
}

/// A program as the settings name it.
#[derive(Clone)]
struct Named {
    file: String,
    language: Option<String>,
}

impl Named {
    fn read(table: &mut Table, key: &'static str) -> Result<Option<Self>, LoadError> {
        let (file, language) = if table.peek(key).is_some_and(Value::is_object) {
            let mut own = table.table(key)?;
            let named = (own.text("file")?, own.text("lang")?);
            own.finish()?;
            named
        } else {
            (table.text(key)?, None)
        };
        let language = language.filter(|code| code != "auto");
        Ok((file.filter(|it| !it.is_empty())).map(|file| Self { file, language }))
    }
}

struct Sources<'a> {
    data: &'a Data,
    extra: Vec<ExtraFile>,
}

impl Sources<'_> {
    fn source(&self, reading: &Reading<'_>, named: &Named) -> Result<SourcePath, LoadError> {
        let languages = reading.builder.languages();
        let path = self.data.file(reading, &named.file)?;
        let language = named.language.as_ref().map(|it| keys_of(it, languages));
        let others = self.extra.iter().filter(|it| it.path != path);
        Ok(SourcePath {
            language: language.and_then(|keys| keys.into_iter().next()),
            extra: others.cloned().collect(),
            ..SourcePath::within(path, reading.root())
        })
    }

    fn program(
        &self,
        reading: &Reading<'_>,
        named: &Named,
        protocol: Protocol,
    ) -> Result<JudgeProgram, LoadError> {
        let source = self.source(reading, named)?;
        match EXTENSIONS.iter().find(|it| reading.mentions(&source, it.0)) {
            Some((_, what)) => Err(reading.error(&source.path, unsupported(what))),
            None => Ok(reading.judge_program(source, protocol)),
        }
    }
}

/// The comparison that one of testlib's own checkers makes.
fn stock(name: &str) -> Option<Comparison> {
    let (mode, absolute, is_relative_too) = match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" | "yesno" | "nyesno" => (Mode::Tokens, None, false),
        "lcmp" => (Mode::Rewritten(Rewrite::TokensByLine), None, false),
        "fcmp" => (Mode::Rewritten(Rewrite::WholeLines), None, false),
        "uncmp" => (Mode::Rewritten(Rewrite::SortedTokens), None, false),
        "acmp" | "rcmp" => (Mode::Tokens, Some(1.5e-6), false),
        "rncmp" => (Mode::Tokens, Some(1.5e-5), false),
        "rcmp4" => (Mode::Tokens, Some(1e-4), true),
        "rcmp6" | "dcmp" => (Mode::Tokens, Some(1e-6), true),
        "rcmp9" => (Mode::Tokens, Some(1e-9), true),
        _ => return None,
    };
    Some(Comparison {
        mode,
        ignore_case: name.ends_with("yesno"),
        absolute_tolerance: absolute,
        relative_tolerance: absolute.filter(|_| is_relative_too),
    })
}
