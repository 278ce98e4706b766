//! A task's tests: those in `input/` and `output/`, or else those that its generators make.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cases_file::CasesFile;
use super::plan::{Input, Plan, Subtask};
use super::{gen_file, programs};
use crate::package::cases::{Case, Cases, Content, MOST_TESTS};
use crate::package::reading::{Reading, WAY_OUT};
use crate::problem::{Generated, Generator, LoadError, Stream};

/// A test that is copied from one of these is an example, which contestants are given.
const PUBLISHED: [&str; 3] = ["statement", "testo", "att"];

/// `stated` is `n_input`. Returns the subtasks that the list of tests has.
pub(super) fn add(
    reading: &mut Reading<'_>,
    top: &Path,
    stated: Option<usize>,
) -> Result<Vec<Subtask>, LoadError> {
    let (list, plan) = read_plan(reading, top)?.unzip();
    let stored = numbered(reading, top, "input")?;
    let listed = plan.as_ref().map(|plan| plan.inputs.len());
    if let (Some(list), Some(0)) = (&list, listed) {
        return Err(reading.error(list, "it lists no tests; write a line for each"));
    }
    let count = listed.or(stated).unwrap_or(stored.len());
    if let Some(stated) = stated.filter(|stated| *stated != count) {
        let reason = format_args!("it lists {count} tests, and `n_input` says {stated}");
        return Err(reading.error(&list.unwrap_or_default(), reason));
    }
    let plan = plan.unwrap_or_default();
    let is_stored = count > 0 && stored.len() >= count;
    if !is_stored && plan.inputs.is_empty() {
        let reason = format_args!(
            "input/input{}.txt is missing, and no gen/GEN makes it. If these are not settings for \
             CMS, {WAY_OUT}",
            stored.len()
        );
        return Err(reading.error(&reading.mark, reason));
    }

    let mut cases = Cases::default();
    let (inputs, answers) = if is_stored {
        report_spare_inputs(reading, top, &stored[..count])?;
        let inputs = stored.into_iter().take(count).map(Content::File);
        (inputs.collect(), numbered(reading, top, "output")?)
    } else {
        if !stored.is_empty() {
            let reason = "it holds fewer tests than are listed, so all are made anew";
            reading.skip(&top.join("input"), reason);
        }
        let list = list.unwrap_or_default();
        (unmade_inputs(reading, top, &list, &plan)?, Vec::new())
    };
    for (index, input) in inputs.into_iter().enumerate() {
        let answer = answers.get(index).cloned();
        let answer = answer.map_or(Content::OfReference, Content::File);
        cases.list.push(Case {
            name: format!("{index:03}"),
            is_public: matches!(plan.inputs.get(index), Some(Input::Copy(path))
                if PUBLISHED.iter().any(|it| Path::new(path.trim_start_matches("./")).starts_with(it))),
            ..Case::new(None, index, input, answer)
        });
    }
    reading.problem.tests_folder = top.join("input");
    cases.add_to(reading)?;
    Ok(plan.subtasks)
}

fn read_plan(reading: &mut Reading<'_>, top: &Path) -> Result<Option<(PathBuf, Plan)>, LoadError> {
    if let Some(file) = reading.find(top, "gen/cases.gen")? {
        let mut declared = CasesFile::default();
        let plan = Plan::read(reading, &file, |plan, line| declared.take_line(plan, line))?;
        if declared.has_constraints {
            reading.skip(":CONSTRAINT".as_ref(), "no verdict depends on it");
        }
        return Ok(Some((file, plan)));
    }
    let read = |file: PathBuf| Plan::read(reading, &file, gen_file::take_line).map(|it| (file, it));
    reading.find(top, "gen/GEN")?.map(read).transpose()
}

/// Such as `input/input0.txt`, from 0 up to the first that is missing.
fn numbered(reading: &Reading<'_>, top: &Path, kind: &str) -> Result<Vec<PathBuf>, LoadError> {
    let files = (0..=MOST_TESTS).map(|at| reading.find(top, &format!("{kind}/{kind}{at}.txt")));
    files.map_while(Result::transpose).collect()
}

fn report_spare_inputs(
    reading: &mut Reading<'_>,
    top: &Path,
    used: &[PathBuf],
) -> Result<(), LoadError> {
    let mut spare = reading.children(used[0].parent().unwrap_or(top))?;
    let used = std::collections::BTreeSet::from_iter(used);
    spare.retain(|file| !used.contains(file));
    reading.warn_of_unused(&spare);
    Ok(())
}

fn unmade_inputs(
    reading: &Reading<'_>,
    top: &Path,
    list: &Path,
    plan: &Plan,
) -> Result<Vec<Content>, LoadError> {
    let missing = |name: &str| reading.error(list, format_args!("{name:.200} is not in the task"));
    let mut sources = BTreeMap::new();
    let content = |input: &Input| match input {
        Input::Copy(path) => Ok(Content::File(
            (reading.find(top, path)?.filter(|it| it.is_file())).ok_or_else(|| missing(path))?,
        )),
        Input::Run(call) => {
            if !sources.contains_key(&call.program) {
                let source = programs::of_call(reading, top, call, &programs::GENERATORS)?;
                let name = call.program.as_deref().unwrap_or("gen/generator.*");
                sources.insert(call.program.clone(), source.ok_or_else(|| missing(name))?);
            }
            let source = &sources[&call.program];
            Ok(Content::Generated(Box::new(Generated {
                generator: Generator {
                    name: reading.name_of(&source.path),
                    source: source.clone(),
                    args: call.args.clone(),
                },
                stdin: None,
                stream: Stream::Stdout,
            })))
        }
    };
    plan.inputs.iter().map(content).collect()
}
