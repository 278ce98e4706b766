//! Builds a solution's mutants into as few programs as will compile.

use super::clock::Clock;
use super::subject::Subject;
use crate::author::ProblemTools;
use crate::judge::Error;
use crate::program::{BuildError, Program, Variant};

const MOST_TOGETHER: usize = 200;
/// The JVM only interprets a method that is very long, and refuses one past 64 KiB.
const MOST_TOGETHER_IN_JAVA: usize = 40;
/// Fewer are not worth the search for the one that spoils the build.
const LEAST_TOGETHER: usize = 3;

/// A program that holds several mutants.
pub(super) struct Batch {
    variant: Variant,
    /// Indices of mutations. The first has the number 1.
    pub members: Vec<usize>,
}

impl Batch {
    /// With 0, the original.
    pub fn numbered(&self, number: usize) -> Variant {
        Variant {
            number: Some(number),
            ..self.variant.clone()
        }
    }
}

impl ProblemTools<'_> {
    /// The inner error is the compiler's message.
    pub(super) fn build_variant(
        &self,
        variant: &Variant,
    ) -> Result<Result<Program, String>, Error> {
        match self
            .judge
            .builder
            .build_variant(variant, &self.task.secrets)
        {
            Ok(program) => Ok(Ok(program)),
            Err(BuildError::Refused(said)) => Ok(Err(said)),
            Err(error) => Err(error.into()),
        }
    }

    /// A mutant that is in none of these gets a build of its own, which alone can show that it
    /// does not compile.
    pub(super) fn batches(
        &self,
        subject: &Subject<'_>,
        clock: Clock<'_>,
    ) -> Result<Vec<Batch>, Error> {
        let mutations = &subject.mutations;
        let has_site = |index: &usize| mutations.all[*index].site.is_some();
        let switchable = Vec::from_iter(subject.chosen.iter().copied().filter(has_site));
        let is_java = subject.accepted.program.bundle.language == "java";
        let most = if is_java {
            MOST_TOGETHER_IN_JAVA
        } else {
            MOST_TOGETHER
        };
        let mut waiting = Vec::from_iter(switchable.chunks(most).rev().map(<[usize]>::to_vec));
        let mut batches = Vec::new();
        while let Some(mut members) = waiting.pop().filter(|_| !clock.is_over()) {
            if members.len() < LEAST_TOGETHER {
                continue;
            }
            let combined = mutations.combined(&members);
            let variant = subject.variant(combined.text.clone());
            let Err(said) = self.build_variant(&variant)? else {
                batches.push(Batch { variant, members });
                continue;
            };
            tracing::debug!("{} mutants do not compile together: {said}", members.len());
            let blamed = combined.blamed_by(&said);
            if blamed.is_empty() {
                waiting.push(members.split_off(members.len() / 2));
            }
            for place in blamed.into_iter().rev() {
                members.remove(place);
            }
            waiting.push(members);
        }
        Ok(batches)
    }
}
