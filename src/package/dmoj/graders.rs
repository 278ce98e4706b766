//! `interactive` and `signature_grader`, which change how a submission is built and run.

use std::fs;
use std::path::Path;

use super::data::Data;
use super::programs;
use crate::files::Time;
use crate::package::reading::{Reading, file_name};
use crate::package::yaml::Table;
use crate::problem::LoadError;
use crate::program::{Applies, ExtraFile, Source};

/// The keys and the endings of the languages that take a header.
const C_FAMILY: [&str; 2] = ["c", "cpp"];
const PYTHONS: [&str; 3] = ["python", "pypy", "python2"];
const SUBMISSION: &str = "submission";

/// Built with a program, it makes each `printf` reach the other side at once.
const UNBUFFERING: &str = "#include <stdio.h>\n\
    __attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }\n";

pub(super) fn add(
    reading: &mut Reading<'_>,
    table: &mut Table,
    data: &Data,
) -> Result<(), LoadError> {
    let is_unbuffered = table.flag("unbuffered")? == Some(true);
    let has = |key| table.peek(key).is_some();
    let (is_interactive, has_signature) = (has("interactive"), has("signature_grader"));
    let (interactive, signature) = (
        table.table("interactive")?,
        table.table("signature_grader")?,
    );
    let rules = &reading.problem.rules;
    let has_files = rules.input_file.is_some() || rules.output_file.is_some();
    if is_interactive && (has_signature || has_files) {
        let what = "interactors beside a `signature_grader` or `file_io`";
        Err(table.unsupported("interactive", what))
    } else if is_interactive {
        add_interactor(reading, interactive, data, is_unbuffered)
    } else if has_signature {
        add_signature(reading, signature, data)
    } else {
        Ok(())
    }
}

fn add_interactor(
    reading: &mut Reading<'_>,
    mut table: Table,
    data: &Data,
    is_solution_unbuffered: bool,
) -> Result<(), LoadError> {
    let mut interactor = programs::judge_program(reading, &mut table, data)?;
    if interactor
        .protocol
        .convention()
        .interactor_arguments
        .is_none()
    {
        return Err(table.unsupported("type", "interactors of this type"));
    }
    let start = table.parsed::<Time>("preprocessing_time")?;
    interactor.limits.time += start.map(|it| it.0).unwrap_or_default();
    let unbuffering = written(reading, "unbuffered", |_| UNBUFFERING.into())?;
    if let (Source::Path(source), None | Some(true)) =
        (&mut interactor.source, table.flag("unbuffered")?)
    {
        source.extra.extend_from_slice(&unbuffering);
        let language = reading.builder.gather(source).map(|it| it.language);
        if language.is_ok_and(|id| PYTHONS.contains(&id.as_str())) {
            source.flags = [&source.flags[..], &["-u".into()]].concat().into();
        }
    }
    let rules = &mut reading.problem.rules;
    if is_solution_unbuffered {
        (rules.public_files).extend(unbuffering.iter().map(|it| it.name.clone()));
        rules.extra.extend(unbuffering);
        (rules.flags).extend(PYTHONS.map(|id| (id.into(), vec!["-u".into()])));
    }
    rules.interactor = Some(interactor);
    table.finish()
}

fn add_signature(
    reading: &mut Reading<'_>,
    mut table: Table,
    data: &Data,
) -> Result<(), LoadError> {
    let mut file = |key| {
        let name = table.text(key)?;
        data.file(
            reading,
            &name.ok_or_else(|| table.error(key, "name a file here"))?,
        )
    };
    let (entry, header) = (file("entry")?, file("header")?);
    let header_name = file_name(&header);
    let renaming = match table.flag("allow_main")? {
        Some(true) => "",
        _ => "#define main main_of_the_submission\n",
    };
    // A file that includes the submission leaves its lines their numbers.
    let mut extra = written(reading, "with_header", |ending| {
        format!("#include \"{header_name}\"\n{renaming}#include \"{SUBMISSION}.{ending}\"\n")
    })?;
    let rules = &mut reading.problem.rules;
    rules.public_files = extra.iter().map(|it| it.name.clone()).collect();
    rules.public_files.push(header_name.clone());
    for id in C_FAMILY {
        // The entry is compiled in the language of the submission.
        let files = [
            (format!("entry.{id}"), &entry),
            (header_name.clone(), &header),
        ];
        extra.extend(files.map(|(name, path)| ExtraFile {
            name,
            path: path.clone(),
            applies: Applies::Language(id.into()),
        }));
        (rules.flags).insert(id.into(), vec!["-DSIGNATURE_GRADER".into()]);
    }
    rules.extra = extra;
    rules.submission_name = Some(SUBMISSION.into());
    rules.languages = Some(C_FAMILY.map(Into::into).into());
    table.finish()
}

/// A source of ours for C and one for C++. `text` is given the ending.
fn written(
    reading: &mut Reading<'_>,
    stem: &str,
    text: impl Fn(&str) -> String,
) -> Result<Vec<ExtraFile>, LoadError> {
    let files = C_FAMILY.map(|id| (id, format!("{stem}.{id}"), text(id)));
    let fill = |folder: &Path| {
        (files.iter()).try_for_each(|(_, name, text)| fs::write(folder.join(name), text))
    };
    let folder = reading.derived(&format!("{files:?}"), fill)?;
    let extra = |(id, name, _): (&str, String, String)| ExtraFile {
        path: folder.join(&name),
        applies: Applies::Language(id.into()),
        name,
    };
    Ok(files.map(extra).into())
}
