//! The tests of a testset, whether stored or still to be generated.

use super::programs::Programs;
use super::xml::Element;
use crate::package::cases::MOST_TESTS;
use crate::package::reading::{Reading, file_name};
use crate::problem::{Generated, LoadError, Stream, Test, TestSettings, UnmadeAnswer, UnmadeTest};

/// Returns each test's `<test>`, which the oldest packages lack.
pub(super) fn add<'a>(
    reading: &mut Reading<'_>,
    testset: Element<'a>,
    programs: &Programs<'_>,
) -> Result<Vec<Option<Element<'a>>>, LoadError> {
    let mut elements: Vec<Option<Element<'_>>> =
        testset.all("tests/test").into_iter().map(Some).collect();
    if let Some(stated) = testset.first("test-count") {
        let count: Option<usize> = stated.text().parse().ok().filter(|it| *it <= MOST_TESTS);
        let count =
            count.ok_or_else(|| stated.error(format!("write a number up to {MOST_TESTS}")))?;
        if !elements.is_empty() && elements.len() != count {
            return Err(stated.error(format_args!("{} tests are listed", elements.len())));
        }
        elements.resize(count, None);
    }
    let inputs = testset.needed("input-path-pattern")?;
    let answers = testset.needed("answer-path-pattern")?;
    let checker_takes_group = programs.checker_takes_group(reading)?;
    for (index, element) in elements.iter().enumerate() {
        let path_by = |pattern: Element<'_>| {
            numbered(pattern.text(), index + 1)
                .ok_or_else(|| pattern.error("write a pattern such as tests/%02d"))
        };
        let name = path_by(inputs)?;
        let input = reading.top(&[&name])?;
        let answer = reading.top(&[&path_by(answers)?])?;
        let get = |attribute: &str| element.and_then(|element| element.get(attribute));

        let source = match (&input, element.zip(get("cmd"))) {
            (Some(_), _) => None,
            (None, Some((element, command))) => Some(Generated {
                generator: programs.generator(reading, element, command)?,
                stdin: None,
                stream: get("from-file").map_or(Stream::Stdout, |it| Stream::File(it.into())),
            }),
            (None, None) => {
                let reason = format!("{name} is not in the package, and no `cmd` makes it");
                return Err(element.unwrap_or(testset).error(reason));
            }
        };
        if source.is_some() || answer.is_none() {
            reading.pending.unmade.push(UnmadeTest {
                index,
                input: source,
                answer: answer.is_none().then_some(UnmadeAnswer::OfReference),
            });
        }

        let options = [
            ("--testset", testset.get("name")),
            ("--group", get("group")),
        ];
        let options = options
            .into_iter()
            .filter_map(|(name, value)| Some([name, value?]));
        let options: Vec<String> = options.flatten().map(Into::into).collect();
        let mut settings = TestSettings::default();
        if checker_takes_group {
            settings.checker_args.clone_from(&options);
        }
        settings.validator_args = vec![(None, options)];
        reading.problem.tests.push(Test {
            name: file_name(name.strip_suffix(".in").unwrap_or(&name).as_ref()),
            input: input.unwrap_or_else(|| reading.root().join(&name)),
            answer,
            is_public: get("sample") == Some("true"),
            settings: Some(settings.into()),
        });
    }
    Ok(elements)
}

/// Fills in a `%d` or `%02d`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let pattern = pattern.replace('\\', "/");
    let (before, rest) = pattern.split_once('%')?;
    let (digits, after) = rest.split_once('d')?;
    let width: u8 = if digits.is_empty() {
        0
    } else {
        digits.parse().ok()?
    };
    Some(format!(
        "{before}{number:0width$}{after}",
        width = width.into()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_are_filled_in_as_printf_would() {
        assert_eq!(numbered("tests/%02d.a", 7).unwrap(), "tests/07.a");
        assert_eq!(numbered("data\\%02d", 123).unwrap(), "data/123");
        assert_eq!(numbered("%d.dat", 7).unwrap(), "7.dat");
        assert_eq!(numbered("tests/%s", 7), None);
    }
}
