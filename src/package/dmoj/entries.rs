//! The entries of `test_cases`. A case has each key of its batch and of the problem that it lacks.

use std::rc::Rc;

use super::checker::Checker;
use super::data::Data;
use super::programs;
use crate::package::cases::{Case, Content};
use crate::package::reading::{Reading, is_file_name};
use crate::package::yaml::{Table, scalar, words};
use crate::problem::{Check, Generated, Generator, LoadError, Stream};
use crate::program::{Applies, ExtraFile};

/// These are honoured for the whole problem alone.
const OF_PROBLEM: [&str; 3] = ["binary_data", "output_limit_length", "wall_time_factor"];

#[derive(Clone, Default)]
pub(super) struct Inherited {
    pub input: Option<String>,
    pub answer: Option<String>,
    pub points: Option<f64>,
    pub checker: Rc<Checker>,
    generator: Option<Rc<Generator>>,
    generator_args: Rc<Vec<String>>,
    generator_input: Option<String>,
    /// Names under which the solution may open its input too.
    input_links: Rc<Vec<String>>,
}

/// A case, or a batch of them.
pub(super) struct Entry {
    pub cases: Vec<Inherited>,
    pub is_batch: bool,
    /// The numbers of earlier batches, from 1.
    pub dependencies: Vec<usize>,
}

impl Entry {
    pub fn make_pretest(&mut self) {
        self.cases.iter_mut().for_each(|it| it.points = Some(0.0));
    }
}

pub(super) fn listed(
    reading: &Reading<'_>,
    table: &mut Table,
    key: &'static str,
    top: &Inherited,
    data: &Data,
) -> Result<Vec<Entry>, LoadError> {
    let case = |above: &Inherited, mut table: Table| {
        let own = above.with(reading, &mut table, data)?;
        for key in OF_PROBLEM {
            table.refuse(key, "values of it for a single case or batch")?;
        }
        table.finish().map(|()| own)
    };
    let entry = |mut table: Table| {
        let is_batch = table.peek("batched").is_some();
        let inner = table.tables("batched")?;
        if is_batch && inner.is_empty() {
            return Err(table.error("batched", "it has no cases"));
        }
        let numbers = |value: &_| words(value)?.iter().map(|it| it.parse().ok()).collect();
        let dependencies = table.take("dependencies", "a list of batches' numbers", numbers)?;
        let own = case(top, table)?;
        let inner = inner.into_iter().map(|table| case(&own, table));
        Ok(Entry {
            cases: if is_batch {
                inner.collect::<Result<_, _>>()?
            } else {
                vec![own]
            },
            dependencies: dependencies.filter(|_| is_batch).unwrap_or_default(),
            is_batch,
        })
    };
    table.tables(key)?.into_iter().map(entry).collect()
}

impl Inherited {
    /// These settings, with those that the table has in their place.
    pub fn with(
        &self,
        reading: &Reading<'_>,
        table: &mut Table,
        data: &Data,
    ) -> Result<Self, LoadError> {
        // The first is for the site's page, and the judge never reads the second.
        table.ignore(&["output_prefix_length", "short_circuit"]);
        let above = self.clone();
        let checker = Checker::read(reading, table, data)?;
        let generator = programs::generator(reading, table, data)?;
        Ok(Self {
            input: table.text("in")?.or(above.input),
            answer: table.text("out")?.or(above.answer),
            points: table.number("points", 0.0)?.or(above.points),
            checker: checker.map_or(above.checker, Rc::new),
            generator: generator.map(Rc::new).or(above.generator),
            generator_args: (table.texts("generator_args")?).map_or(above.generator_args, Rc::new),
            generator_input: table.text("generator_in")?.or(above.generator_input),
            input_links: input_links(table)?.map_or(above.input_links, Rc::new),
        })
    }

    pub fn points(&self) -> f64 {
        self.points.unwrap_or(1.0)
    }

    /// `number` counts the problem's cases from 1.
    pub fn case(
        &self,
        reading: &Reading<'_>,
        data: &Data,
        number: usize,
    ) -> Result<Case, LoadError> {
        let error = |reason| reading.error(&reading.mark, format_args!("case {number} {reason}"));
        let file = |name: &Option<String>| {
            let name = name.as_ref().filter(|name| !name.is_empty());
            name.map(|name| data.file(reading, name)).transpose()
        };
        let (input, stdin) = (file(&self.input)?, file(&self.generator_input)?);
        let has_call = !self.generator_args.is_empty() || stdin.is_some();
        if has_call && (input.is_some() || self.generator.is_none()) {
            return Err(error(
                "has `generator_args` or `generator_in`, which need a `generator` and no `in`",
            ));
        }
        let generated = |stream: Stream| {
            self.generator.as_deref().map_or(Content::Empty, |usual| {
                let mut generator = usual.clone();
                if !self.generator_args.is_empty() {
                    generator.args.clone_from(&self.generator_args);
                }
                Content::Generated(Box::new(Generated {
                    generator,
                    stdin: stdin.clone(),
                    stream,
                }))
            })
        };
        let mut case = Case::new(
            self.input.as_deref().filter(|_| input.is_some()),
            number,
            (input.clone()).map_or_else(|| generated(Stream::Stdout), Content::File),
            file(&self.answer)?.map_or_else(|| generated(Stream::Stderr), Content::File),
        );
        for name in self.input_links.iter() {
            case.settings.files.push(ExtraFile {
                name: name.clone(),
                path: (input.clone()).ok_or_else(|| error("has `symlinks`, which need an `in`"))?,
                applies: Applies::Always,
            });
        }
        if let (Checker::Compare(own), Check::Compare(usual)) =
            (&*self.checker, &reading.problem.rules.check)
        {
            case.settings.comparison = (own != usual).then(|| own.clone());
        }
        Ok(case)
    }
}

fn input_links(table: &mut Table) -> Result<Option<Vec<String>>, LoadError> {
    let is_stated = table.peek("symlinks").is_some();
    let links = table.table("symlinks")?;
    let name = |(name, target): (&String, _)| match scalar(target).as_deref() {
        Some("/dev/stdin") if is_file_name(name) => Ok(name.clone()),
        _ => Err(links.unsupported(name, "links to anything but /dev/stdin")),
    };
    let names = links.rest().map(name).collect::<Result<_, _>>()?;
    Ok(is_stated.then_some(names))
}
