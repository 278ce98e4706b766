//! Turns `public` and `[[groups]]` into a problem's scoring.

use std::collections::{BTreeSet, HashSet};

use toml::Spanned;

use super::keys::{GroupSpec, SPEC_FILE, Scoring, Spec};
use super::reader::Reader;
use crate::files::nearest;
use crate::package::plain::is_sample;
use crate::package::reading::Reading;
use crate::problem::{Combine, Group, LoadError, Member, NameIndex, Pattern, Test};

/// A group that `requires` may name without its being declared.
const SAMPLES: &str = "sample";
const MOST_GROUPS: usize = 10_000;

impl Reader<'_> {
    pub(super) fn add_scoring(
        &self,
        spec: &Spec,
        reading: &mut Reading<'_>,
    ) -> Result<(), LoadError> {
        self.add_groups(spec, reading)?;
        let Some(points) = &spec.points else {
            return Ok(());
        };
        if !(0.0..=1e9).contains(points.get_ref()) {
            return Err(self.error(points, "write points from 0 to 1e9"));
        }
        let sum = match &spec.groups[..] {
            [] => Group::USUAL_POINTS,
            groups => groups.iter().map(|group| group.points.get_ref()).sum(),
        };
        if sum == 0.0 {
            return Err(self.error(points, "no group has points, so none can earn these"));
        }
        reading.problem.scoring.rescale(sum, *points.get_ref());
        Ok(())
    }

    fn add_groups(&self, spec: &Spec, reading: &mut Reading<'_>) -> Result<(), LoadError> {
        if let Some(excess) = spec.groups.get(MOST_GROUPS) {
            let reason = format_args!("a problem may have {MOST_GROUPS} groups at most");
            return Err(self.error(&excess.name, reason));
        }
        let mut members = self.choose_tests(spec, reading)?;
        if spec.groups.is_empty() {
            reading.problem.scoring = Group::of_equal_tests(reading.problem.tests.len());
            return Ok(());
        }
        order_by_group(&mut members, &mut reading.problem.tests);
        let counted: HashSet<_> = members.iter().flatten().copied().collect();
        let mut groups = Vec::new();
        let mut names = BTreeSet::new();
        for (spec, chosen) in spec.groups.iter().zip(members) {
            for required in &spec.requires {
                if required.get_ref() == SAMPLES && names.insert(SAMPLES) {
                    groups.insert(0, samples(&reading.problem.tests));
                }
                self.check_declared(required, &names)?;
            }
            if spec.name.get_ref().is_empty() || !names.insert(spec.name.get_ref()) {
                return Err(self.error(&spec.name, "give each group a name of its own"));
            }
            if chosen.is_empty() {
                // Its tests may be about to be generated, so this must not stop the loading.
                reading
                    .diagnostics
                    .empty_groups
                    .push(spec.name.get_ref().clone());
            }
            groups.push(self.group(spec, chosen)?);
        }
        let mut loose = (reading.problem.tests.iter().enumerate())
            .filter(|(index, test)| !test.is_public && !counted.contains(index));
        if let Some((_, first)) = loose.next() {
            let more = match loose.count() {
                0 => "is".into(),
                count => format!("and {count} more are"),
            };
            reading.diagnostics.warnings.push(format!(
                "the test {} {more} in no group, and worth no points",
                first.name
            ));
        }
        reading.problem.scoring = Group {
            members: groups.into_iter().map(Member::Group).collect(),
            ..Group::default()
        };
        Ok(())
    }

    /// Marks the public tests, and returns each group's tests.
    fn choose_tests(
        &self,
        spec: &Spec,
        reading: &mut Reading<'_>,
    ) -> Result<Vec<Vec<usize>>, LoadError> {
        let mut index = NameIndex::new(reading.problem.tests.iter().map(|test| test.name.as_str()));
        let mut choose = |texts: &[Spanned<String>], folder: Option<&Spanned<String>>| {
            let mut chosen = Vec::new();
            for text in texts.iter().chain(folder.filter(|_| texts.is_empty())) {
                let pattern = match texts {
                    [] => Pattern::Folder(text.get_ref().clone()),
                    _ => self.pattern(text)?,
                };
                let found = (index.matching(&pattern)).map_err(|why| self.error(text, why))?;
                // No error, since its tests may be about to be generated.
                if found.is_empty() && !texts.is_empty() {
                    let notice = format!("`{}` in {SPEC_FILE} matches no test", text.get_ref());
                    reading.diagnostics.warnings.push(notice);
                }
                chosen.extend(found);
            }
            chosen.sort_unstable();
            chosen.dedup();
            Ok::<_, LoadError>(chosen)
        };
        let public = choose(&spec.public, None)?;
        let members = (spec.groups.iter())
            .map(|group| choose(&group.tests, Some(&group.name)))
            .collect::<Result<_, _>>()?;
        (public.into_iter()).for_each(|index| reading.problem.tests[index].is_public = true);
        Ok(members)
    }

    fn group(&self, spec: &GroupSpec, chosen: Vec<usize>) -> Result<Group, LoadError> {
        let points = *spec.points.get_ref();
        if !(0.0..=1e9).contains(&points) {
            return Err(self.error(&spec.points, "write points from 0 to 1e9"));
        }
        let (combine, each) = match spec.scoring {
            Scoring::AllOrNothing => (Combine::AllOrNothing(points), points),
            Scoring::Sum => (Combine::Sum, points / chosen.len() as f64),
            Scoring::Min => (Combine::Min, points),
        };
        let requires = spec.requires.iter().map(|name| name.get_ref().clone());
        Ok(Group {
            name: spec.name.get_ref().clone(),
            members: (chosen.into_iter().map(|index| Member::test(index, each))).collect(),
            stops_at_failure: combine != Combine::Sum,
            requires: requires.collect(),
            combine,
            ..Group::default()
        })
    }

    fn check_declared(
        &self,
        name: &Spanned<String>,
        earlier: &BTreeSet<&str>,
    ) -> Result<(), LoadError> {
        if earlier.contains(name.get_ref().as_str()) {
            return Ok(());
        }
        let advice = match nearest(name.get_ref(), earlier.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "declare it above this one".into(),
        };
        let reason = format_args!("no earlier group has this name; {advice}");
        Err(self.error(name, reason))
    }
}

fn samples(tests: &[Test]) -> Group {
    let samples = (0..tests.len()).filter(|index| is_sample(&tests[*index].name));
    Group {
        name: SAMPLES.into(),
        members: samples.map(|index| Member::test(index, 0.0)).collect(),
        ..Group::default()
    }
}

/// A group can be skipped only if it runs after those that it requires.
fn order_by_group(members: &mut [Vec<usize>], tests: &mut Vec<Test>) {
    let rank = |test: &Test| if is_sample(&test.name) { 0 } else { usize::MAX };
    let mut ranks = Vec::from_iter(tests.iter().map(rank));
    for (number, chosen) in (1..).zip(&*members) {
        (chosen.iter()).for_each(|index| ranks[*index] = ranks[*index].min(number));
    }
    let mut ranked = Vec::from_iter(tests.drain(..).enumerate());
    ranked.sort_by_key(|(old, _)| ranks[*old]);
    let mut places = vec![0; ranked.len()];
    for (old, test) in ranked {
        places[old] = tests.len();
        tests.push(test);
    }
    for chosen in members {
        chosen.iter_mut().for_each(|index| *index = places[*index]);
        chosen.sort_unstable();
    }
}
