//! The checker, interactor, validators, generators and graders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::xml::Element;
use crate::package::reading::{Reading, file_name, is_header};
use crate::problem::{Check, Generator, JudgeProgram, Limits, LoadError, Protocol, Validator};
use crate::program::{Applies, ExtraFile, SourcePath};

/// How a source's `type` starts, where the file's ending would mislead, and our language.
const LANGUAGES: [(&str, &str); 9] = [
    ("pas.dpr", "delphi"),
    ("pas.", "pascal"),
    ("csharp", "csharp"),
    ("haskell", "haskell"),
    ("ruby", "ruby"),
    ("python.2", "python2"),
    ("python.pypy2", "python2"),
    ("python.pypy3", "pypy"),
    ("cpp.", "cpp"),
];

/// For `cpp.g++` and `cpp.ms`, which are older. testlib needs C++11, and C++17 takes more names.
const UNNAMED_STANDARD: u8 = 14;

const MOST_RESOURCES: usize = 1000;

pub(super) struct Programs<'a> {
    top: Element<'a>,
    /// Such as `testlib.h`, which every program of the problem may include.
    headers: Vec<ExtraFile>,
}

/// A `<source>`, in the language and standard that its `type` names.
pub(super) fn source_of(
    reading: &Reading<'_>,
    source: Element<'_>,
) -> Result<SourcePath, LoadError> {
    let kind = source.get("type").unwrap_or_default();
    let language = LANGUAGES.iter().find(|(start, _)| kind.starts_with(start));
    // As in `cpp.g++11`, `cpp.msys2-mingw64-9-g++17` and `cpp.ms2017`.
    let is_named = |year: &u8| {
        ["++", "ms20"]
            .iter()
            .any(|it| kind.contains(&format!("{it}{year}")))
    };
    let named = [11, 14, 17, 20, 23, 26].into_iter().find(is_named);
    let is_old = ["cpp.g++", "cpp.g++0x", "cpp.ms"].contains(&kind);
    let year = named.or(is_old.then_some(UNNAMED_STANDARD));
    Ok(SourcePath {
        language: language.map(|(_, language)| (*language).into()),
        flags: year.into_iter().map(SourcePath::standard_flag).collect(),
        ..SourcePath::within(file_of(reading, source)?, reading.root())
    })
}

fn file_of(reading: &Reading<'_>, element: Element<'_>) -> Result<PathBuf, LoadError> {
    let name = (element.get("path")).ok_or_else(|| element.error("it needs a `path`"))?;
    (reading.top(&[name])?)
        .ok_or_else(|| element.error(format_args!("{name} is not in the package")))
}

impl<'a> Programs<'a> {
    pub fn new(reading: &Reading<'_>, top: Element<'a>) -> Result<Self, LoadError> {
        let mut headers = Vec::new();
        let resources = top.all("files/resources/file");
        if let Some(surplus) = resources.get(MOST_RESOURCES) {
            return Err(surplus.error(format_args!("there may be {MOST_RESOURCES} resources")));
        }
        for name in resources.iter().filter_map(|file| file.get("path")) {
            let Some(path) = reading.top(&[name])? else {
                continue;
            };
            let languages: &[&str] = match file_name(&path).as_str() {
                "testlib.pas" => &["pascal", "delphi"],
                _ if is_header(&path) => &["cpp"],
                _ => &[],
            };
            headers.extend(languages.iter().map(|id| ExtraFile {
                name: file_name(&path),
                applies: Applies::Language((*id).into()),
                path: path.clone(),
            }));
        }
        Ok(Self { top, headers })
    }

    /// `owner` holds a `<source>`.
    fn source(&self, reading: &Reading<'_>, owner: Element<'_>) -> Result<SourcePath, LoadError> {
        Ok(SourcePath {
            extra: self.headers.clone(),
            ..source_of(reading, owner.needed("source")?)?
        })
    }

    pub fn add_judges(
        &self,
        reading: &mut Reading<'_>,
        judging: Element<'_>,
    ) -> Result<(), LoadError> {
        let in_percent = judging.get("treat-points-from-checker-as-percent") == Some("true");
        let program = |owner: Element<'_>| {
            if let Some(kind) = owner.get("type").filter(|kind| *kind != "testlib") {
                return Err(owner.error(format_args!("the type `{kind}` is not supported")));
            }
            let source = self.source(reading, owner)?;
            Ok(JudgeProgram {
                name: reading.name_of(&source.path),
                source: source.into(),
                protocol: Protocol::Testlib,
                args: Vec::new(),
                limits: Limits::OF_JUDGE_PROGRAMS,
                full_points: in_percent.then_some(100.0),
            })
        };
        let checker = self.top.first("assets/checker").map(program).transpose()?;
        let interactor = self
            .top
            .first("assets/interactor")
            .map(program)
            .transpose()?;
        let rules = &mut reading.problem.rules;
        if checker.is_some() || interactor.is_some() {
            rules.check = Check::Programs(checker.into_iter().collect());
        }
        if interactor.is_some() && (rules.input_file.is_some() || rules.output_file.is_some()) {
            return Err(judging.error("named files are not supported in an interactive problem"));
        }
        rules.interactor = interactor;

        let validators = ["assets/validators/validator", "assets/validator"];
        for owner in validators.iter().flat_map(|path| self.top.all(path)) {
            let source = self.source(reading, owner)?;
            reading.add_validator(Validator {
                name: file_name(&source.path),
                source,
                args: Vec::new(),
                protocol: Some(Protocol::Testlib),
            });
        }
        Ok(())
    }

    /// Whether the checker asks for a test's group. An older testlib would misread that option.
    pub fn checker_takes_group(&self, reading: &Reading<'_>) -> Result<bool, LoadError> {
        let Some(source) = self.top.first("assets/checker/source") else {
            return Ok(false);
        };
        let text = reading.text(&file_of(reading, source)?)?;
        let calls = ["checker.group", "checker.testset", "getGroup", "getTestset"];
        Ok(calls.iter().any(|call| text.contains(call)))
    }

    /// Resources that are built with each solution.
    pub fn add_graders(&self, reading: &mut Reading<'_>) -> Result<(), LoadError> {
        for file in self.top.all("files/resources/file") {
            let assets = file.all("assets/asset");
            if !assets
                .iter()
                .any(|asset| asset.get("name") == Some("solution"))
            {
                continue;
            }
            let path = file_of(reading, file)?;
            let own = reading.builder.languages().by_ending(&path);
            let types = (file.get("for-types"))
                .or(own.map(|language| language.id.as_str()))
                .unwrap_or_default();
            let families: BTreeSet<&str> = (types.split([';', ':']))
                .filter_map(|one| one.trim().split(|sign: char| !sign.is_alphabetic()).next())
                .collect();
            // Polygon's Python graders import the submission by this name.
            if file_name(&path) == "main.py" {
                reading.problem.rules.submission_name = Some("solution".into());
            }
            let for_language = |id: &str| Applies::Language(id.into());
            let targets = families.into_iter().flat_map(|family| match family {
                "" => vec![Applies::Always],
                "python" => ["python", "pypy"].map(for_language).into(),
                "pas" | "pascal" => ["pascal", "delphi"].map(for_language).into(),
                other => vec![for_language(other)],
            });
            let extra = targets.map(|applies| ExtraFile {
                name: file_name(&path),
                path: path.clone(),
                applies,
            });
            reading.problem.rules.extra.extend(extra);
        }
        Ok(())
    }

    /// `test` has the `cmd` that makes it.
    pub fn generator(
        &self,
        reading: &Reading<'_>,
        test: Element<'_>,
        command: &str,
    ) -> Result<Generator, LoadError> {
        // Polygon's scripts are written for Windows, where a backslash escapes nothing.
        let words = shlex::split(&command.replace('\\', "\\\\")).unwrap_or_default();
        let (name, args) = (words.split_first())
            .ok_or_else(|| test.error("a quote is not closed in its `cmd`"))?;
        if args.iter().any(|word| word == "|") {
            return Err(test.error("a pipeline in `cmd` is not supported; use the full package"));
        }
        let stem = |path: &str| Path::new(path).file_stem().map(ToOwned::to_owned);
        let is_it = |owner: &Element<'_>| {
            let path = owner.first("source").and_then(|source| source.get("path"));
            path.and_then(stem)
                .is_some_and(|own| own == **name || Some(own) == stem(name))
        };
        let mut executables = self.top.all("files/executables/executable").into_iter();
        let owner = executables.find(is_it).ok_or_else(|| {
            test.error(format_args!(
                "its generator `{name}` is not among the <executables>"
            ))
        })?;
        Ok(Generator {
            name: name.clone(),
            source: self.source(reading, owner)?,
            args: args.to_vec(),
        })
    }
}
