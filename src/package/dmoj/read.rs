//! Reads `init.yml` into a problem.

use super::data::Data;
use super::entries::{self, Entry, Inherited};
use super::{checker, graders, matching, scoring};
use crate::files::{KIB, MIB, Time};
use crate::package::cases::Cases;
use crate::package::reading::Reading;
use crate::package::yaml::{Table, scalar};
use crate::problem::{Limits, LoadError};

pub(in crate::package) const SPEC_FILES: [&str; 2] = ["init.yml", "init.yaml"];

const USUAL_OUTPUT_LIMIT: u64 = 24 * MIB;
/// A smaller `memory_limit` was not meant in KiB.
const LEAST_MEMORY_KIB: f64 = 4096.0;
const MOST_WALL_FACTOR: f64 = 1000.0;

pub(in crate::package) fn read(reading: &mut Reading<'_>) -> Result<(), LoadError> {
    let file = reading.mark.clone();
    let mut table = Table::plain(reading, &file)?;
    table.refuse("custom_judge", "graders in Python, which run inside DMOJ,")?;
    let data = Data::open(reading, &mut table)?;
    add_rules(reading, &mut table)?;
    graders::add(reading, &mut table, &data)?;

    let top = Inherited::default().with(reading, &mut table, &data)?;
    let mut all = entries::listed(reading, &mut table, "pretest_test_cases", &top, &data)?;
    all.iter_mut().for_each(Entry::make_pretest);
    let main = match table.peek("test_cases") {
        Some(list) if list.is_array() => {
            entries::listed(reading, &mut table, "test_cases", &top, &data)?
        }
        _ => matching::entries(reading, table.table("test_cases")?, &top, &data)?,
    };
    if main.is_empty() {
        return Err(table.error("test_cases", "there are none"));
    }
    all.extend(main);
    table.finish()?;

    let settings = all.iter().flat_map(|entry| &entry.cases);
    checker::add(reading, settings.map(|case| &*case.checker))?;
    let mut cases = Cases::default();
    scoring::add(reading, &all, &data, &mut cases)?;
    data.finish(reading, &mut cases)?;
    cases.add_to(reading)
}

fn add_rules(reading: &mut Reading<'_>, table: &mut Table) -> Result<(), LoadError> {
    // The site sends the judge these two, but repositories of problems often keep them here.
    let time = table.parsed::<Time>("time_limit")?;
    let memory = table.take("memory_limit", "a size in KiB, such as 262144", |value| {
        let kib: f64 = scalar(value)?.parse().ok()?;
        (LEAST_MEMORY_KIB..=MIB as f64 * 1024.0)
            .contains(&kib)
            .then_some(kib as u64 * KIB)
    })?;
    reading.set_limits(time.map(|it| it.0), memory);

    let rules = &mut reading.problem.rules;
    let output = table.number("output_limit_length", 1.0)?;
    rules.limits.output = (output.map_or(USUAL_OUTPUT_LIMIT, |bytes| bytes as u64))
        .min(Limits::OF_JUDGE_PROGRAMS.output);
    let factor = table.number("wall_time_factor", 1.0)?;
    rules.limits.wall = factor.map(|it| rules.limits.time.mul_f64(it.min(MOST_WALL_FACTOR)));
    rules.has_binary_tests = table.flag("binary_data")? == Some(true);

    let mut files = table.table("file_io")?;
    rules.input_file = files.file_name("input")?.filter(|it| !it.is_empty());
    rules.output_file = files.file_name("output")?.filter(|it| !it.is_empty());
    files.finish()?;

    // `unicode` only has Java read and write UTF-8, as it always does here.
    let hints = table.words("hints")?.unwrap_or_default();
    match hints.iter().find(|hint| *hint != "unicode") {
        Some(hint) => Err(table.unsupported("hints", format_args!("hints such as {hint:.50}"))),
        None => Ok(()),
    }
}
