//! The steps of `mutate`, and how they share the time.

use std::path::Path;
use std::time::Duration;

use super::clock::{Clock, OnProgress};
use super::drafts::Drafts;
use super::outcome::{Fate, Mutant, MutationReport, WrittenTest};
use super::search::Search;
use super::subject::{Accepted, Subject, share_out, start_cost};
use super::survivor::{Progress, Survivor};
use super::write::Placed;
use crate::author::{InputSource, ProblemTools, VetOptions, parallel};
use crate::judge::{Error, Extent, Fault, unmet};
use crate::package::Options;
use crate::program::Variant;
use crate::run::Reuse;
use crate::sandbox::interrupt;

/// Each step's share of the time that is left when it starts: for a report, and for writing.
const FOR_TESTS: [f64; 2] = [0.65, 0.4];
const FOR_SEARCH: f64 = 0.7;
const FOR_COMPARING: f64 = 0.4;

/// The search ends after one round without a new kill for each so many seconds of the budget.
const SECONDS_PER_IDLE_ROUND: [u64; 2] = [5, 2];
const LEAST_IDLE_ROUNDS: u64 = 4;

pub(crate) struct MutationPlan {
    pub seed: u64,
    pub time: Duration,
    /// The search ends after this many rounds without a new kill. `None` follows the time.
    pub idle_rounds: Option<u64>,
    pub most_mutants: usize,
    /// `None` where no test is to be written.
    pub most_tests: Option<usize>,
    /// What the problem was opened with, to open it again with its new tests.
    pub options: Options,
}

impl MutationPlan {
    fn mode(&self) -> usize {
        self.most_tests.is_some().into()
    }
}

/// Ctrl-C ends a step, and the later ones make what they can of its results.
fn unless_interrupted<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.fault == Fault::Interrupted => Ok(None),
        other => other.map(Some),
    }
}

fn stem_of(name: &str) -> String {
    Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

impl ProblemTools<'_> {
    /// `on_progress` is called often.
    pub fn mutate(
        &self,
        plan: &MutationPlan,
        on_progress: OnProgress<'_>,
    ) -> Result<MutationReport, Error> {
        let (mut clock, mut report) = (
            Clock::start(plan.time, on_progress),
            MutationReport::default(),
        );
        if self.problem.tests.is_empty() {
            let message = format!(
                "{} has no tests; add a sample with `grader add`",
                self.problem.id
            );
            return Err(Error::new(Fault::Input, message));
        }
        if plan.most_tests.is_some() {
            self.check_may_write()?;
        }
        let accepted = clock.outside("building", || self.accepted(&mut report.warnings))?;
        let mut survivors = Vec::new();
        let for_tests = clock.share("testing mutants", FOR_TESTS[plan.mode()]);
        unless_interrupted(self.test_mutants(
            plan,
            &accepted,
            for_tests,
            &mut report,
            &mut survivors,
        ))?;
        report.ran_out_of_time = report.tally().not_tried > 0 && for_tests.is_over();
        clock.excuse_overrun(for_tests);
        let judge_wrong = || self.find_wrong_survivors(&mut report, &mut survivors);
        unless_interrupted(clock.outside("judging wrong solutions", judge_wrong))?;
        if !interrupt::requested() && (plan.most_tests.is_some() || !survivors.is_empty()) {
            unless_interrupted(self.search(plan, &accepted, survivors, clock, &mut report))?;
        }
        report.was_interrupted = interrupt::requested();
        Ok(report)
    }

    fn test_mutants(
        &self,
        plan: &MutationPlan,
        accepted: &[Accepted<'_>],
        clock: Clock<'_>,
        report: &mut MutationReport,
        survivors: &mut Vec<Survivor>,
    ) -> Result<(), Error> {
        let mut subjects = Vec::new();
        for one in accepted {
            match Subject::new(one, plan.seed) {
                Some(subject) => subjects.push(subject),
                None => report.warnings.push(format!(
                    "{} is not mutated: only C, C++, Rust, Java and Python are, up to 1 MiB",
                    one.solution.name
                )),
            }
        }
        if subjects.is_empty() && plan.most_tests.is_none() {
            return Err(Error::new(Fault::Input, report.warnings.join("\n")));
        }
        share_out(&mut subjects, plan.most_mutants);
        subjects.retain(|subject| !subject.chosen.is_empty());
        let mut places = Vec::new();
        for subject in &subjects {
            let mut listed = subject.chosen.clone();
            listed.sort_unstable();
            let first = report.mutants.len();
            report
                .mutants
                .extend(listed.iter().map(|index| untried(subject, *index)));
            places.push(move |index: usize| first + listed.partition_point(|it| *it < index));
        }
        for (group, places) in subjects.chunks(self.jobs).zip(places.chunks(self.jobs)) {
            let batches = parallel::map(
                group,
                self.jobs,
                || Ok(()),
                |(), it| self.batches(it, clock),
            )?;
            for ((subject, batches), place) in group.iter().zip(batches).zip(places) {
                if clock.is_over() {
                    return Ok(());
                }
                let mut tried = Vec::new();
                let ended =
                    self.try_mutants(subject, &batches, clock, &mut tried, &mut report.warnings);
                for one in tried {
                    let (index, program) = (place(one.index), &subject.accepted.program);
                    let mutant = &mut report.mutants[index];
                    mutant.fate = one.fate;
                    let (stem, operator) = (stem_of(&mutant.solution), mutant.operator);
                    survivors.extend(matches!(mutant.fate, Fate::NoDifference).then(|| Survivor {
                        index,
                        is_mutant: true,
                        label: format!("{}-in-{stem}-line-{}", operator.name(), mutant.line),
                        variant: one.variant,
                        start_cost: start_cost(program),
                        needs_size: operator.needs_size(),
                        progress: Progress::default(),
                    }));
                }
                ended?;
            }
        }
        Ok(())
    }

    /// The problem's own solutions that are meant to fail, and pass every test.
    fn find_wrong_survivors(
        &self,
        report: &mut MutationReport,
        survivors: &mut Vec<Survivor>,
    ) -> Result<(), Error> {
        let wrong = Vec::from_iter(
            self.authoring
                .solutions
                .iter()
                .filter(|it| !it.is_accepted()),
        );
        let judgements =
            self.judge
                .judge_own(self.problem, &wrong, |_| Extent::FirstFailure, |_| {})?;
        for (solution, judgement) in wrong.into_iter().zip(judgements) {
            let passes = judgement.not_run.is_none() && judgement.failures().next().is_none();
            if !passes || unmet(solution, &judgement).is_empty() {
                continue;
            }
            let program = self.build(
                &solution.name,
                &self.problem.as_submission(&solution.source),
            )?;
            survivors.insert(
                report.wrong_solutions.len(),
                Survivor {
                    index: report.wrong_solutions.len(),
                    is_mutant: false,
                    label: format!("kills-{}", stem_of(&solution.name)),
                    start_cost: start_cost(&program),
                    variant: Variant {
                        bundle: program.bundle,
                        number: None,
                    },
                    needs_size: true,
                    progress: Progress::default(),
                },
            );
            report.wrong_solutions.push((solution.name.clone(), None));
        }
        Ok(())
    }

    fn search(
        &self,
        plan: &MutationPlan,
        accepted: &[Accepted<'_>],
        survivors: Vec<Survivor>,
        mut clock: Clock<'_>,
        report: &mut MutationReport,
    ) -> Result<(), Error> {
        let quickest = &accepted[0];
        let is_reference =
            (self.authoring.reference.as_ref()).is_some_and(|it| it.name == quickest.solution.name);
        let answers = !is_reference && self.problem.rules.interactor.is_none();
        let options = VetOptions {
            against: answers.then_some(&quickest.solution.source.path),
            reuse: Reuse::Allowed,
            settles_description: true,
            ..VetOptions::default()
        };
        let vetter = clock.outside("building", || self.vetter(options))?;
        let source = clock.outside("describing the input", || {
            InputSource::new(&vetter, &[], None)
        });
        let source = match source {
            Ok(source) => source,
            Err(_) if interrupt::requested() => return Ok(()),
            Err(error) if error.fault == Fault::Input && plan.most_tests.is_none() => {
                let reason = error.to_string();
                let reason = reason.split(';').next().unwrap_or_default();
                report.warnings.push(format!(
                    "the survivors were tried on no other input: {reason}"
                ));
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let inferred = source.description.filter(|it| it.is_inferred());
        report.inferred = inferred.map(|it| it.format.input.source().to_owned());
        report.is_vouched = vetter.is_vouched();

        let (drafts, is_writing) = (
            Drafts::new(self, &source, plan.seed),
            plan.most_tests.is_some(),
        );
        let mut search = Search::new(&vetter, drafts, quickest, survivors, is_writing)?;
        let by_time =
            LEAST_IDLE_ROUNDS.max(plan.time.as_secs() / SECONDS_PER_IDLE_ROUND[plan.mode()]);
        let patience = plan.idle_rounds.unwrap_or(by_time);
        let for_search = clock.share("searching", FOR_SEARCH);
        let has_ended = unless_interrupted(search.run(patience, for_search))?;
        clock.excuse_overrun(for_search);
        report.ran_out_of_time |= has_ended == Some(false);
        if is_writing {
            let for_comparing = clock.share("comparing inputs", FOR_COMPARING);
            unless_interrupted(search.compare_killers(for_comparing))?;
            clock.excuse_overrun(for_comparing);
        }
        let mut proofs = search.proofs(clock.share("shrinking", 1.0));
        if let Some(most) = plan.most_tests {
            clock.share("writing tests", 1.0);
            let placed = self.write(&mut search, most, &plan.options, &mut report.warnings)?;
            for (survivor, proof) in search.survivors.iter().zip(&mut proofs) {
                let killer = placed
                    .iter()
                    .find(|it| survivor.is_killed_by(it.choice.candidate));
                if let Some((proof, killer)) = proof.as_mut().zip(killer) {
                    proof.new_test = killer.slots.last().map(|slot| slot.name.clone());
                }
            }
            report
                .written
                .extend(placed.into_iter().map(|Placed { choice, slots }| {
                    WrittenTest {
                        files: slots
                            .iter()
                            .flat_map(|it| it.files())
                            .map(|it| self.problem.shown(it))
                            .collect(),
                        names: slots.into_iter().map(|slot| slot.name).collect(),
                        bytes: search.candidates[choice.candidate].test.input.len(),
                        purposes: choice.purposes,
                    }
                }));
        }
        for (survivor, proof) in search.survivors.iter().zip(proofs) {
            match proof {
                Some(proof) if survivor.is_mutant => {
                    report.mutants[survivor.index].fate = Fate::Missed(proof)
                }
                Some(proof) => report.wrong_solutions[survivor.index].1 = Some(proof),
                None => {}
            }
        }
        report.inputs = search
            .candidates
            .iter()
            .filter(|it| !it.is_disputed())
            .count();
        report
            .warnings
            .extend(vetter.warnings().into_iter().chain(search.warnings));
        Ok(())
    }

    fn write(
        &self,
        search: &mut Search<'_>,
        most: usize,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Placed>, Error> {
        let (choices, mut placed) = (search.choose(most)?, Vec::new());
        self.store_choices(choices, &search.candidates, &mut placed, warnings)?;
        if unless_interrupted(self.settle(&mut placed, options, warnings))?.is_none() {
            warnings
                .push("the new tests were not tried on all solutions; run `grader verify`".into());
        }
        Ok(placed)
    }
}

fn untried(subject: &Subject<'_>, index: usize) -> Mutant {
    let (mutation, text) = (&subject.mutations.all[index], &subject.mutations.text);
    let ((line, column), (before, after)) = (mutation.place(text), mutation.change(text));
    Mutant {
        solution: subject.accepted.solution.name.clone(),
        operator: mutation.operator,
        fate: Fate::NotTried,
        line,
        column,
        before,
        after,
    }
}
