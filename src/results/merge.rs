//! Joins the results of several runs, and refuses those that do not belong together.

use std::collections::{BTreeSet, HashMap};

use super::contest::ContestRecord;
use super::document::{Document, GradedProblem, Grading, ShardRecord, SubmissionRecord};
use crate::files::alphabetical;

const MOST_NAMED_SHARDS: usize = 10;

/// Each part comes with the name by which messages know it.
pub(crate) fn merge(parts: Vec<(String, Document)>) -> Result<Document, String> {
    let mut merged = Document::new(Vec::new());
    merged.contest = common_contest(&parts)?;
    check_shards(&parts)?;
    check_marking(&parts)?;
    merged.grading = common_grading(&parts)?;
    let (sources, documents): (Vec<String>, Vec<Document>) = parts.into_iter().unzip();
    let (mut seen, mut attempts) = (HashMap::new(), BTreeSet::new());
    let owned = |(owner, problem, id): (&str, &str, Option<&str>)| {
        (owner.to_owned(), problem.to_owned(), id.map(str::to_owned))
    };
    for (source, document) in sources.iter().zip(documents) {
        merged.problems.extend(document.problems);
        merged.judgements.extend(document.judgements);
        for record in document.attempts {
            if attempts.insert((owned(record.key()), record.origin.attempt)) {
                merged.attempts.push(record);
            }
        }
        for record in document.submissions {
            let key = owned(record.key());
            match seen.get(&key) {
                None => {
                    seen.insert(key, (merged.submissions.len(), source));
                    merged.submissions.push(record);
                }
                Some((index, _)) if agree(&merged.submissions[*index], &record) => {}
                Some((_, first)) => {
                    let (owner, problem, _) = key;
                    return Err(format!(
                        "{first} and {source} hold different results for {owner} on {problem}; leave out the older one"
                    ));
                }
            }
        }
    }
    if merged.grading.is_some() {
        (merged.submissions).sort_by_cached_key(|record| alphabetical(record.owner()));
    }
    Ok(merged)
}

fn agree(left: &SubmissionRecord, right: &SubmissionRecord) -> bool {
    (left.verdict, left.score, left.mark(), &left.fingerprint)
        == (right.verdict, right.score, right.mark(), &right.fingerprint)
}

fn common_contest(parts: &[(String, Document)]) -> Result<Option<ContestRecord>, String> {
    let Some(((first, document), others)) = parts.split_first() else {
        return Ok(None);
    };
    let mut common = document.contest.clone();
    for (source, other) in others {
        match (&mut common, &other.contest) {
            (None, None) => {}
            (Some(common), Some(own)) if common.is_same_as(own) => common.add_stress(own),
            _ => {
                return Err(format!(
                    "{first} and {source} are of different contests, or were judged with different options; judge every part from the same package"
                ));
            }
        }
    }
    Ok(common)
}

fn common_grading(parts: &[(String, Document)]) -> Result<Option<Grading>, String> {
    let mut problems = Vec::<(_, &GradedProblem)>::new();
    for (source, document) in parts {
        for own in document
            .grading
            .iter()
            .flat_map(|grading| &grading.problems)
        {
            match problems
                .iter()
                .find(|(_, known)| known.problem == own.problem)
            {
                None => problems.push((source, own)),
                Some((_, known)) if known.fingerprint == own.fingerprint => {}
                Some((first, _)) => {
                    return Err(format!(
                        "{first} and {source} were graded on different tests or limits of {}; grade the older one again",
                        own.problem
                    ));
                }
            }
        }
    }
    let mut narrowings = (parts.iter())
        .filter_map(|(source, document)| Some((source, &document.grading.as_ref()?.narrowing)));
    let Some((first, narrowing)) = narrowings.next() else {
        return Ok(None);
    };
    if let Some((source, _)) = narrowings.find(|(_, other)| *other != narrowing) {
        return Err(format!(
            "{first} and {source} were graded with different --only or --fail-fast; grade them alike"
        ));
    }
    let mut courses = parts.iter().filter_map(|(_, document)| document.course());
    let mut course = courses.next().cloned().unwrap_or_default();
    courses.for_each(|other| course.join(other));
    Ok((!problems.is_empty()).then(|| Grading {
        problems: problems.into_iter().map(|(_, one)| one.clone()).collect(),
        shard: None,
        narrowing: narrowing.clone(),
        course,
    }))
}

/// The parts of one class must get their marks by the same rules.
fn check_marking(parts: &[(String, Document)]) -> Result<(), String> {
    let mut firsts = HashMap::new();
    for (source, document) in parts {
        let Some((grading, shard)) =
            (document.grading.as_ref()).and_then(|it| Some((it, it.shard.as_ref()?)))
        else {
            continue;
        };
        let problems = Vec::from_iter(grading.problems.iter().map(|one| &one.problem));
        let (first, course) = *firsts
            .entry((&shard.class, problems))
            .or_insert((source, &grading.course));
        if !course.marks_as(&grading.course) {
            return Err(format!(
                "{first} and {source} were graded with different rosters, starter code, deadlines, attempts or adjustments; grade them alike"
            ));
        }
    }
    Ok(())
}

/// A part that is lost must not look like a smaller class.
fn check_shards(parts: &[(String, Document)]) -> Result<(), String> {
    let shards: Vec<(&str, &ShardRecord, &[GradedProblem])> = (parts.iter())
        .filter_map(|(source, document)| {
            let grading = document.grading.as_ref()?;
            Some((
                source.as_str(),
                grading.shard.as_ref()?,
                &grading.problems[..],
            ))
        })
        .collect();
    for (source, shard, problems) in &shards {
        let is_alike = |other: &ShardRecord, theirs: &[GradedProblem]| {
            (other.count, &other.class, theirs) == (shard.count, &shard.class, *problems)
        };
        let present: BTreeSet<u32> = (shards.iter())
            .filter(|(_, other, theirs)| is_alike(other, theirs))
            .map(|(_, other, _)| other.index)
            .collect();
        let absent: Vec<String> = (1..=shard.count)
            .filter(|index| !present.contains(index))
            .take(MOST_NAMED_SHARDS)
            .map(|index| format!("{index}/{}", shard.count))
            .collect();
        if absent.is_empty() {
            continue;
        }
        return Err(
            match shards
                .iter()
                .find(|(_, other, theirs)| !is_alike(other, theirs))
            {
                Some((stranger, ..)) => format!(
                    "{source} and {stranger} are parts of different runs: the authors, the problems or the number of parts differ; grade every part from the same files"
                ),
                None => format!(
                    "{source} is part {}/{}, and there are no results of {}; name the folder of every part",
                    shard.index,
                    shard.count,
                    absent.join(", ")
                ),
            },
        );
    }
    Ok(())
}
