//! Turns the tables about inputs into a problem's format, validators and recipes.

use std::collections::BTreeSet;
use std::fmt;

use toml::Spanned;

use super::input_keys::{RecipeSpec, RecipeSpecs};
use super::keys::Spec;
use super::reader::Reader;
use crate::package::reading::Reading;
use crate::problem::{
    Authoring, Format, Generator, LoadError, Method, Recipe, SEED, Validator, test_name,
};
use crate::program::SourcePath;
use crate::shape::{Overrides, Shape, ShapeError};

const MOST_GENERATED_TESTS: usize = 10_000;

impl Reader<'_> {
    pub(super) fn add_inputs(
        &self,
        spec: &Spec,
        reading: &mut Reading<'_>,
    ) -> Result<(), LoadError> {
        reading.problem.rules.format = self.format(spec)?;
        reading.authoring.validators = self.validators(&spec.input.validators)?;
        let shape = reading.problem.shape();
        let groups = spec.groups.iter().map(|it| self.group_rules(it, shape));
        reading.authoring.groups = groups.collect::<Result<_, _>>()?;
        reading.authoring.recipes = self.recipes(&spec.generate, shape, &reading.authoring)?;
        reading.authoring.generators = match &spec.stress.generators {
            Some(lines) => (lines.iter())
                .map(|line| self.call(line).map(Generator::seeded))
                .collect::<Result<_, _>>()?,
            None => seeded_generators(&reading.authoring.recipes),
        };
        Ok(())
    }

    pub(super) fn validators(
        &self,
        lines: &[Spanned<String>],
    ) -> Result<Vec<Validator>, LoadError> {
        let validator = |line| {
            let Generator { name, source, args } = self.call(line)?;
            Ok(Validator {
                name,
                source,
                args,
                protocol: None,
            })
        };
        lines.iter().map(validator).collect()
    }

    fn format(&self, spec: &Spec) -> Result<Option<Format>, LoadError> {
        let Some(text) = &spec.input.format else {
            return match &spec.output.format {
                Some(text) => Err(self.error(text, "this needs a `format` under [input] too")),
                None => Ok(None),
            };
        };
        let input: Shape = self.parsed(text, Shape::parse)?;
        let output: Option<Shape> = (spec.output.format.as_ref())
            .map(|text| self.parsed(text, |text| Shape::parse_output(text, Some(&input))))
            .transpose()?;
        Ok(Some(Format { input, output }))
    }

    pub(super) fn parsed<T>(
        &self,
        text: &Spanned<String>,
        parse: impl FnOnce(&str) -> Result<T, ShapeError>,
    ) -> Result<T, LoadError> {
        parse(text.get_ref()).map_err(|error| self.error_within(text, error.span, error.message))
    }

    /// A program of the problem, followed by its arguments.
    fn call(&self, line: &Spanned<String>) -> Result<Generator, LoadError> {
        let call = |name: &str, args: &[String]| {
            let path = self.existing(&Spanned::new(line.span(), name.to_owned()))?;
            Ok(Generator {
                name: name.replace('\\', "/"),
                source: SourcePath::within(path, self.root),
                args: args.to_vec(),
            })
        };
        let words = |text: &str| {
            shlex::split(text).ok_or_else(|| self.error(line, "a quote is not closed"))
        };
        // A shell would drop the backslashes of a Windows path.
        let text: &str = line.get_ref().trim();
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        call(text, &[])
            .or_else(|_: LoadError| call(first, &words(rest)?))
            .or_else(|error| match words(text)?.split_first() {
                Some((name, args)) => call(name, args),
                None => Err(error),
            })
    }

    fn recipes(
        &self,
        specs: &RecipeSpecs,
        usual: Option<&Shape>,
        authoring: &Authoring,
    ) -> Result<Vec<Recipe>, LoadError> {
        let mut specs: Vec<(&Spanned<String>, &RecipeSpec)> = specs.iter().collect();
        specs.sort_by_key(|(key, _)| key.span().start);
        let mut recipes: Vec<Recipe> = Vec::new();
        let mut taken: BTreeSet<String> = BTreeSet::new();
        for (key, spec) in specs {
            let refuse = |reason: fmt::Arguments<'_>| self.error(key, reason);
            let name: String = test_name(key.get_ref()).map_err(|why| self.error(key, why))?;
            let first_seed = u64::from(spec.seed.unwrap_or_else(|| seed_of(&name)));
            let count: u32 = match &spec.count {
                Some(count) if *count.get_ref() == 0 => {
                    return Err(self.error(count, "write 1 or more"));
                }
                count => count.as_ref().map_or(1, |count| *count.get_ref()),
            };
            if recipes.len() + count as usize > MOST_GENERATED_TESTS {
                return Err(refuse(format_args!(
                    "a problem may generate {MOST_GENERATED_TESTS} tests at most"
                )));
            }
            for index in 0..u64::from(count) {
                let name: String = match spec.count {
                    Some(_) => format!("{name}-{}", index + 1),
                    None => name.clone(),
                };
                if !taken.insert(name.to_lowercase()) {
                    return Err(refuse(format_args!(
                        "an earlier line makes the test `{name}` too; rename one"
                    )));
                }
                let method = self.method(key, spec, authoring.format_of(usual, &name))?;
                recipes.push(Recipe {
                    name,
                    method,
                    seed: first_seed + index,
                });
            }
        }
        Ok(recipes)
    }

    fn method(
        &self,
        key: &Spanned<String>,
        spec: &RecipeSpec,
        shape: Option<&Shape>,
    ) -> Result<Method, LoadError> {
        match (&spec.generator, &spec.overrides, shape) {
            (Some(_), Some(overrides), _) => Err(self.error(
                overrides,
                "overrides apply to the format, not to a generator; remove one or the other",
            )),
            (Some(line), None, _) => {
                let generator: Generator = self.call(line)?;
                if !generator.takes_seed() && (spec.seed.is_some() || spec.count.is_some()) {
                    let advice = format!("`seed` and `count` need {SEED} among these arguments");
                    return Err(self.error(line, advice));
                }
                Ok(Method::Program(generator))
            }
            (None, Some(text), Some(shape)) => {
                (self.parsed(text, |text| shape.overrides(text))).map(Method::Described)
            }
            (None, None, Some(_)) => Ok(Method::Described(Overrides::default())),
            (None, _, None) => Err(self.error(
                key,
                "this test needs a `generator`, or a `format` under [input]",
            )),
        }
    }
}

/// Stored tests depend on this, so it never changes. With any `count` added, it fits a C `int`.
fn seed_of(name: &str) -> u32 {
    let [a, b, c, d, ..] = *blake3::hash(name.as_bytes()).as_bytes();
    u32::from_le_bytes([a, b, c, d]) % 1_000_000_000
}

fn seeded_generators(recipes: &[Recipe]) -> Vec<Generator> {
    let mut seen: BTreeSet<(&str, &[String])> = BTreeSet::new();
    (recipes.iter())
        .filter_map(Recipe::generator)
        .filter(|generator| generator.takes_seed())
        .filter(|generator| seen.insert((&generator.name, &generator.args)))
        .cloned()
        .collect()
}
