//! Reads `problem.xml` into a problem.

use std::path::Path;

use roxmltree::Document;

use super::programs::Programs;
use super::xml::Element;
use super::{scoring, solutions, tests_list};
use crate::files::{Size, Time};
use crate::package::reading::Reading;
use crate::problem::LoadError;

/// An import into PCMS moves Polygon's file to the first name, and puts its own at the second.
pub(in crate::package) const SPEC_FILES: [&str; 2] = ["problem.xml.polygon", "problem.xml"];

const MOST_NAMESPACES: usize = 100;

const JUDGING_ATTRIBUTES: [&str; 6] = [
    "input-file",
    "output-file",
    "run-count",
    "treat-points-from-checker-as-percent",
    "cpu-name",
    "cpu-speed",
];
const ASSETS: [&str; 6] = [
    "checker",
    "interactor",
    "validator",
    "validators",
    "solutions",
    "programs",
];

pub(in crate::package) fn read(reading: &mut Reading<'_>) -> Result<(), LoadError> {
    let file = reading.top(&SPEC_FILES)?.unwrap_or_default();
    let text = reading.text(&file)?;
    // The parser copies every namespace for each element that adds one.
    if text.matches("xmlns").count() > MOST_NAMESPACES {
        let reason = format!("it may declare {MOST_NAMESPACES} namespaces");
        return Err(reading.error(&file, reason));
    }
    let document = Document::parse(text.trim_start())
        .map_err(|error| reading.error(&file, format_args!("this is not XML: {error}")))?;
    let top = Element {
        node: document.root_element(),
        file: &reading.problem.shown(&file),
    };
    let names = top.all("names/name");
    let english = (names.iter()).find(|name| name.get("language") == Some("english"));
    let title = english.or(names.first()).and_then(|name| name.get("value"));
    reading.problem.title = title.map(Into::into);

    let judging = top.needed("judging")?;
    let testset = main_testset(reading, judging)?;
    refuse_unsupported(top, judging, testset)?;
    add_rules(reading, judging, testset)?;
    let programs = Programs::new(reading, top)?;
    programs.add_judges(reading, judging)?;
    programs.add_graders(reading)?;
    let tests = tests_list::add(reading, testset, &programs)?;
    let is_scored = scoring::add(&mut reading.problem, testset, &tests)?;
    solutions::add(reading, top, &tests, is_scored)?;
    for name in ["statements", "statement-sections"] {
        if reading.root().join(name).is_dir() {
            reading.skip(name.as_ref(), "no verdict depends on it");
        }
    }
    Ok(())
}

fn main_testset<'a>(
    reading: &mut Reading<'_>,
    judging: Element<'a>,
) -> Result<Element<'a>, LoadError> {
    let mut testsets = judging.all("testset");
    let main = testsets
        .iter()
        .position(|it| it.get("name") == Some("tests"));
    judging.needed("testset")?;
    let main = testsets.remove(main.unwrap_or(0));
    for other in testsets {
        let name = other.get("name").unwrap_or_default();
        let note = format!("the testset `{name}` is skipped: only the main one is judged");
        reading.diagnostics.notes.push(note);
    }
    Ok(main)
}

fn refuse_unsupported(
    top: Element<'_>,
    judging: Element<'_>,
    testset: Element<'_>,
) -> Result<(), LoadError> {
    const ADVICE: &str = "is not supported; remove it if it changes no verdict and no score";
    let is_twice = |tag: &Element<'_>| tag.get("value") == Some("run-twice");
    if judging.get("run-count").is_some_and(|count| count != "1")
        || top.all("tags/tag").iter().any(is_twice)
    {
        return Err(judging.error("run-twice problems are not supported"));
    }
    let mut attributes = judging.node.attributes().map(|it| it.name());
    if let Some(name) = attributes.find(|name| !JUDGING_ATTRIBUTES.contains(name)) {
        return Err(judging.error(format_args!("`{name}` {ADVICE}")));
    }
    let assets = top.all("assets/*").into_iter();
    let limits = testset
        .all("*")
        .into_iter()
        .filter(|it| it.name().contains("limit"));
    let mut unknown = (assets.filter(|it| !ASSETS.contains(&it.name())))
        .chain(limits.filter(|it| !["time-limit", "memory-limit"].contains(&it.name())))
        .chain(top.all("scorer"))
        .chain(judging.all("scorer"))
        .chain(testset.all("scorer"));
    unknown.next().map_or(Ok(()), |it| {
        Err(it.error(format_args!("a {} {ADVICE}", it.name())))
    })
}

fn add_rules(
    reading: &mut Reading<'_>,
    judging: Element<'_>,
    testset: Element<'_>,
) -> Result<(), LoadError> {
    let file = |attribute: &str, stream: &str| {
        let name = judging.get(attribute).filter(|name| *name != stream);
        match name {
            Some(name) if Path::new(name).file_name() != Some(name.as_ref()) => {
                Err(judging.error(format_args!("`{attribute}` must be a file's name alone")))
            }
            name => Ok(name.map(String::from)),
        }
    };
    let rules = &mut reading.problem.rules;
    rules.input_file = file("input-file", "stdin")?;
    rules.output_file = file("output-file", "stdout")?;
    rules.limits.time = testset.needed("time-limit")?.measure::<Time>("ms")?.0;
    rules.limits.memory = testset.needed("memory-limit")?.measure::<Size>("b")?.0;
    Ok(())
}
