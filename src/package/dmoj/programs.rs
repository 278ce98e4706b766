//! The sources of generators, checkers and interactors.

use serde_json::Value;

use super::data::Data;
use crate::package::reading::{Reading, file_name};
use crate::package::yaml::Table;
use crate::problem::{Generator, JudgeProgram, LoadError, Protocol};
use crate::program::{Applies, ExtraFile, SourcePath};

/// How the names of DMOJ's executors start, and our language. The first that fits counts.
const LANGUAGES: [(&str, &str); 19] = [
    ("CPP", "cpp"),
    ("CLPP", "cpp"),
    ("CLANGX", "cpp"),
    ("CLANG", "c"),
    ("C1", "c"),
    ("C2", "c"),
    ("PYPY3", "pypy"),
    ("PYPY", "python2"),
    ("PY2", "python2"),
    ("PY3", "python"),
    ("JAVA", "java"),
    ("KOTLIN", "kotlin"),
    ("RUST", "rust"),
    ("RUBY", "ruby"),
    ("MONOCS", "csharp"),
    ("HASK", "haskell"),
    ("PAS", "pascal"),
    ("NODEJS", "javascript"),
    ("BASH", "shell"),
];

const TYPES: [(&str, Protocol); 4] = [
    ("default", Protocol::Dmoj),
    ("testlib", Protocol::Testlib),
    ("coci", Protocol::Coci),
    ("peg", Protocol::Peg),
];

/// The program that has `files`, of which any may be the main one.
fn source_of(
    reading: &Reading<'_>,
    data: &Data,
    files: &[String],
) -> Result<SourcePath, LoadError> {
    let paths = files.iter().map(|name| data.file(reading, name));
    let mut paths = paths.collect::<Result<Vec<_>, _>>()?;
    let is_source = |path: &_| reading.builder.languages().by_ending(path).is_some();
    let has_main = |path: &_| reading.text(path).is_ok_and(|it| it.contains(" main("));
    paths.sort_by_cached_key(|path| {
        (
            !is_source(path.as_path()),
            files.len() > 1 && !has_main(path.as_path()),
        )
    });
    let mut paths = paths.into_iter();
    let main = (paths.next())
        .ok_or_else(|| reading.error(&reading.mark, "a program names no source file"))?;
    let beside = |path: std::path::PathBuf| ExtraFile {
        name: file_name(&path),
        applies: Applies::Always,
        path,
    };
    Ok(SourcePath {
        extra: paths.map(beside).collect(),
        ..SourcePath::within(main, reading.root())
    })
}

/// `keys` are those of its files and of its language.
fn described(
    reading: &Reading<'_>,
    table: &mut Table,
    data: &Data,
    [files, language]: [&'static str; 2],
) -> Result<SourcePath, LoadError> {
    let mut source = source_of(reading, data, &table.texts(files)?.unwrap_or_default())?;
    let mut flags = Vec::new();
    if let Some(code) = table.text(language)?.map(|it| it.to_uppercase()) {
        let known = LANGUAGES.iter().find(|(start, _)| code.starts_with(start));
        let own = reading
            .builder
            .languages()
            .named(known.map_or(&code, |it| it.1));
        let what = format_args!("programs in {code:.50}");
        source.language = Some(
            own.map_err(|_| table.unsupported(language, what))?
                .id
                .clone(),
        );
        // testlib needs C++11.
        let year = code
            .strip_prefix("CPP")
            .and_then(|it| it.parse::<u8>().ok());
        flags.extend(year.map(|year| SourcePath::standard_flag(year.max(11))));
    }
    flags.extend(table.words("flags")?.unwrap_or_default());
    source.flags = flags.into();
    // These bound the wait for a program that works, and ours are wider.
    table.ignore(&["compiler_time_limit", "memory_limit"]);
    Ok(source)
}

pub(super) fn generator(
    reading: &Reading<'_>,
    table: &mut Table,
    data: &Data,
) -> Result<Option<Generator>, LoadError> {
    let (source, args) = if table.peek("generator").is_some_and(Value::is_object) {
        let mut own = table.table("generator")?;
        let source = described(reading, &mut own, data, ["source", "language"])?;
        let args = own.texts("args")?.unwrap_or_default();
        own.ignore(&["time_limit"]);
        own.finish()?;
        (source, args)
    } else if let Some(files) = table.texts("generator")? {
        (source_of(reading, data, &files)?, Vec::new())
    } else {
        return Ok(None);
    };
    Ok(Some(Generator {
        name: reading.name_of(&source.path),
        source,
        args,
    }))
}

/// A bridged checker or an interactor. The caller finishes the table.
pub(super) fn judge_program(
    reading: &Reading<'_>,
    table: &mut Table,
    data: &Data,
) -> Result<JudgeProgram, LoadError> {
    table.refuse("args_format_string", "calls with other arguments")?;
    table.ignore(&["feedback", "cached"]);
    let protocol = table.choice("type", &TYPES)?.unwrap_or(Protocol::Dmoj);
    let source = described(reading, table, data, ["files", "lang"])?;
    Ok(reading.judge_program(source, protocol))
}
