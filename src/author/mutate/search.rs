//! Looks for valid inputs that kill the survivors, and for the largest, slowest and rarest ones.
//!
//! A round answers many small inputs, which is cheap, and keeps the few whose answers are the least
//! common. Only those go to the validators and the survivors. Each round also makes some extremes.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use super::candidate::{Candidate, NOTABLE_TIME, Standing, biggest_number, has_non_number};
use super::clock::Clock;
use super::drafts::{Drafts, Extreme, Method};
use super::spares::{Lease, Spares};
use super::subject::{Accepted, start_cost};
use super::survivor::Survivor;
use super::trial::BYTES_PER_START;
use crate::author::corpus::{features_of, scramble};
use crate::author::{NewTest, Origin, TestVetter, Unusable, VetterSession, parallel, read_input};
use crate::judge::{Error, Tester};
use crate::program::Program;
use crate::run::Reuse;
use crate::shape::Profile;

/// The small inputs of a round, where the answering solution starts quickly and where it does not.
const DRAFTS: u64 = 72;
const SLOW_DRAFTS: u64 = 16;
/// A round validates its small inputs in up to `WAVES` of this size, until half a wave is valid.
const WAVE: usize = 10;
const WAVES: usize = 3;
/// How many tries a small extreme gets. A large one gets one for each size.
const SMALL_TRIES: usize = 3;
/// For writing, a survivor goes on after its first kill, which shows the inputs that kill many.
const KILLS_FOR_WRITING: usize = 3;
/// This many large inputs of no name are kept for their variety. Later ones must set a record.
const RANDOM_LARGE: usize = 4;
/// The part of the time that growing an input may take.
const GROWTH_SHARE: f64 = 0.25;
/// The part in which the named extremes come before all else, since survivors can use up the rest.
const EXTREMES_SHARE: f64 = 0.35;
const MOST_DISPUTES_TOLD: usize = 3;

pub(super) struct Search<'a> {
    pub vetter: &'a TestVetter<'a>,
    pub candidates: Vec<Candidate>,
    pub survivors: Vec<Survivor>,
    pub warnings: Vec<String>,
    pub drafts: Drafts<'a>,
    /// The accepted solution that starts soonest.
    quickest: &'a Program,
    /// Its least and its greatest time on the stored tests.
    stored_times: [Duration; 2],
    /// Whether a stored answer shows that `inf` or `nan` can be right.
    expects_non_numbers: bool,
    pub is_writing: bool,
    seen: HashSet<u64>,
    /// How often an input with each feature has gone to the validators.
    asked: HashMap<u64, u32>,
    /// For each way to make small inputs, how many were valid and how many were asked about.
    yields: Vec<(Method, u64, u64)>,
    drafted: u64,
    disputes: usize,
    spares: Spares<Tools<'a>>,
}

/// One thread's sandboxes: for vetting, and for timing the quickest accepted solution.
type Tools<'a> = (VetterSession<'a>, Tester<'a>);

/// An input that is valid, or why it is of no use.
type Found = Result<Candidate, Option<String>>;

impl<'a> Search<'a> {
    pub fn new(
        vetter: &'a TestVetter<'a>,
        drafts: Drafts<'a>,
        quickest: &'a Accepted<'a>,
        survivors: Vec<Survivor>,
        is_writing: bool,
    ) -> Result<Self, Error> {
        let times = vetter.tools.times_of(quickest)?;
        let problem = vetter.tools.problem;
        let mut answers = problem
            .tests
            .iter()
            .filter_map(|test| read_input(problem, test.answer.as_ref()?).ok());
        Ok(Self {
            expects_non_numbers: answers.any(|answer| has_non_number(&answer)),
            stored_times: [times.iter().min(), times.iter().max()]
                .map(|it| it.copied().unwrap_or_default()),
            quickest: &quickest.program,
            yields: drafts.methods().into_iter().map(|it| (it, 1, 1)).collect(),
            candidates: Vec::new(),
            warnings: Vec::new(),
            seen: HashSet::new(),
            asked: HashMap::new(),
            drafted: 0,
            disputes: 0,
            spares: Spares::new(),
            vetter,
            drafts,
            survivors,
            is_writing,
        })
    }

    /// What is left of a time without the start of the program, which varies by half of itself.
    fn work_in(&self, time: Duration) -> Duration {
        time.saturating_sub(self.stored_times[0].mul_f64(1.5))
    }

    /// The most work that a stored test makes.
    pub fn slowest_stored(&self) -> Duration {
        self.work_in(self.stored_times[1])
    }

    /// Returns whether it ended by itself, after `patience` rounds that killed nothing new.
    pub fn run(&mut self, patience: u64, clock: Clock<'_>) -> Result<bool, Error> {
        let mut extremes = VecDeque::from(self.drafts.extremes(self.vetter.tools));
        let (mut round, mut last_gain, mut alive) = (0, 0, self.survivors.len());
        let for_extremes = clock.part(EXTREMES_SHARE);
        while (alive > 0 || self.is_writing)
            && (round < last_gain + patience || !extremes.is_empty())
        {
            if clock.is_over() {
                return Ok(false);
            }
            // Extremes go first, so that even a search of one round has the largest input.
            self.add_extremes(&self.next_extremes(&mut extremes, round), round, clock)?;
            while self.is_writing && !extremes.is_empty() && !for_extremes.is_over() {
                self.add_extremes(&self.next_extremes(&mut extremes, round), round, clock)?;
            }
            self.add_small(clock)?;
            if round == 0 && self.is_writing && self.is_guessing() {
                self.grow(clock.part(GROWTH_SHARE))?;
            }
            let enough = if self.is_writing {
                KILLS_FOR_WRITING
            } else {
                1
            };
            self.sweep(|it| it.progress.kills.len() < enough, (1, enough), clock)?;
            round += 1;
            let left = self
                .survivors
                .iter()
                .filter(|it| it.progress.kills.is_empty())
                .count();
            if std::mem::replace(&mut alive, left) > left {
                last_gain = round;
            }
            tracing::info!(
                "round {round}: {} inputs, {left} survivors",
                self.candidates.len()
            );
        }
        Ok(true)
    }

    /// The named ones up to one that is large, or two for writing; once they are used up, a random one.
    fn next_extremes(&self, named: &mut VecDeque<Extreme<'a>>, round: u64) -> Vec<Extreme<'a>> {
        let (mut due, mut large) = (Vec::new(), 0);
        while large <= usize::from(self.is_writing) {
            let Some(extreme) = named.pop_front() else {
                due.push(self.drafts.random_extreme(round));
                break;
            };
            large += usize::from(extreme.is_large());
            due.push(extreme);
        }
        due
    }

    /// Tries the killed survivors on the other killers, so that few tests can kill them all.
    pub fn compare_killers(&mut self, clock: Clock<'_>) -> Result<(), Error> {
        const ROUNDS: i64 = 3;
        self.sweep(
            |it| !it.progress.kills.is_empty(),
            (ROUNDS, usize::MAX),
            clock,
        )
    }

    /// Whether no written description says how large an input may be.
    fn is_guessing(&self) -> bool {
        self.drafts.source.edits_tests() && !self.vetter.is_described()
    }

    pub fn jobs(&self) -> usize {
        self.vetter.tools.jobs
    }

    /// The methods whose inputs are valid more often get more turns.
    fn method(&self, number: u64) -> Option<Method> {
        let weight = |&(method, valid, asked): &(Method, u64, u64)| {
            (1 + 8 * valid / asked) * if method == Method::Draw { 1 } else { 2 }
        };
        let mut ticket = scramble(number).checked_rem(self.yields.iter().map(weight).sum())?;
        let wins = |own: &&_| {
            ticket
                .checked_sub(weight(own))
                .map(|rest| ticket = rest)
                .is_none()
        };
        self.yields.iter().find(wins).map(|it| it.0)
    }

    fn add_small(&mut self, clock: Clock<'_>) -> Result<(), Error> {
        let count = if start_cost(self.quickest) == 1 {
            DRAFTS
        } else {
            SLOW_DRAFTS
        };
        let numbers = self.drafted..self.drafted + count;
        let orders = Vec::from_iter(numbers.filter_map(|it| Some((self.method(it)?, it))));
        self.drafted += count;
        let equip = || {
            Ok((
                self.drafts.source.programs.runner(Reuse::Allowed),
                self.tools()?,
            ))
        };
        let answered = parallel::map(&orders, self.jobs(), equip, |(runner, tools), &order| {
            let made =
                (!clock.is_over()).then(|| self.drafts.small(order, runner, &self.candidates));
            let made = made.transpose()?.flatten();
            let Some((input, origin)) = made.filter(|it| !self.seen.contains(&scramble(&it.0)))
            else {
                return Ok(None);
            };
            let mut test = NewTest::unanswered(input, origin);
            let is_answered = tools.0.solve(&mut test)?.is_ok();
            Ok::<_, Error>(Some((order.0, test, is_answered)))
        })?;
        let mut waiting = Vec::from_iter(answered.into_iter().flatten());
        waiting.retain(|(_, test, _)| self.seen.insert(scramble(&test.input)));
        let inputs = Vec::from_iter(waiting.iter().filter(|it| it.2).map(|it| &it.1.input[..]));
        let packed = self.drafts.shape.and_then(|shape| shape.packed(&inputs));
        // An input that the solution failed on is most often invalid, so a round asks about one.
        let failed = waiting
            .iter()
            .position(|it| !it.2)
            .map(|at| waiting.remove(at));
        waiting.retain(|it| it.2);

        let first = self.candidates.len();
        let mut wave = Vec::from_iter(failed.map(|it| (it.0, it.1, false)));
        for _ in 0..WAVES {
            wave.extend(std::iter::from_fn(|| self.take_rarest(&mut waiting)).take(WAVE));
            let found = parallel::map(
                &wave,
                self.jobs(),
                || self.tools(),
                |tools, (_, test, is_answered)| {
                    if clock.is_over() {
                        return Ok(Err(None));
                    }
                    self.examine(tools, test.clone(), *is_answered)
                },
            )?;
            for ((method, ..), found) in wave.drain(..).zip(found) {
                for (_, valid, asked) in self.yields.iter_mut().filter(|it| it.0 == method) {
                    (*valid, *asked) = (*valid + u64::from(found.is_ok()), *asked + 1);
                }
                self.admit(found);
            }
            if self.candidates.len() >= first + WAVE / 2 {
                break;
            }
        }
        self.add_packed(packed, first)
    }

    /// If the validators refuse the round's cases together, those that they took singly are packed.
    fn add_packed(&mut self, all: Option<Vec<u8>>, first_valid: usize) -> Result<(), Error> {
        let valid = Vec::from_iter(
            self.candidates[first_valid..]
                .iter()
                .map(|it| &it.test.input[..]),
        );
        let of_valid = self.drafts.shape.and_then(|shape| shape.packed(&valid));
        for input in all.into_iter().chain(of_valid) {
            let test = NewTest::unanswered(input, Origin::Other("a made-up input".into()));
            let found = self.examine(&mut *self.tools()?, test, false)?;
            if let Ok(candidate) = found {
                let label = "many-small-cases".into();
                self.candidates.push(Candidate { label, ..candidate });
                break;
            }
        }
        Ok(())
    }

    /// A record answer comes before any other.
    fn take_rarest(
        &mut self,
        waiting: &mut Vec<(Method, NewTest, bool)>,
    ) -> Option<(Method, NewTest, bool)> {
        let record = self
            .candidates
            .iter()
            .map(|it| it.biggest_number)
            .fold(0.0, f64::max);
        let commonness = |test: &NewTest| {
            let [answer, others @ ..] =
                features_of(test).map(|it| self.asked.get(&it).copied().unwrap_or(0));
            let is_record = biggest_number(&test.answer) > record && answer < WAVE as u32 * 3;
            (
                !is_record,
                answer * 4 + others.into_iter().min().unwrap_or(0),
            )
        };
        let at = (0..waiting.len()).min_by_key(|at| commonness(&waiting[*at].1))?;
        for feature in features_of(&waiting[at].1) {
            *self.asked.entry(feature).or_default() += 1;
        }
        Some(waiting.remove(at))
    }

    fn add_extremes(
        &mut self,
        due: &[Extreme<'_>],
        round: u64,
        clock: Clock<'_>,
    ) -> Result<(), Error> {
        let found = parallel::map(
            due,
            self.jobs(),
            || self.tools(),
            |tools, extreme| {
                let (mut found, is_large) = (Err(None), extreme.is_large());
                // A named one is the same input in whichever round its turn comes.
                let round = if extreme.name().is_empty() { round } else { 0 };
                for attempt in 0..if is_large {
                    Profile::STEPS
                } else {
                    SMALL_TRIES
                } {
                    let turn = if is_large {
                        (round, attempt)
                    } else {
                        (round + attempt as u64, 0)
                    };
                    if found.is_ok() || clock.is_over() {
                        break;
                    }
                    match self.drafts.extreme(extreme, turn, &self.candidates) {
                        Some(input) if self.seen.contains(&scramble(&input)) => break,
                        Some(input) => {
                            let origin = Origin::Other("a made-up input".into());
                            let next =
                                self.examine(tools, NewTest::unanswered(input, origin), false)?;
                            found = next.map_err(|mishap| found.err().flatten().or(mishap));
                        }
                        None => {}
                    }
                }
                let label = extreme.name().to_owned();
                Ok::<_, Error>(found.map(|it| Candidate {
                    label,
                    is_large,
                    ..it
                }))
            },
        )?;
        for found in found {
            let is_wanted = |new: &Candidate| {
                let known = || self.candidates.iter();
                !new.label.is_empty()
                    || known()
                        .filter(|it| it.is_large && it.label.is_empty())
                        .count()
                        < RANDOM_LARGE
                    || known().all(|it| new.biggest_number > it.biggest_number)
                    || new.time > NOTABLE_TIME && known().all(|it| new.time > it.time.mul_f64(1.2))
            };
            if (found.as_ref().ok())
                .is_none_or(|it| is_wanted(it) && self.seen.insert(scramble(&it.test.input)))
            {
                self.admit(found);
            }
        }
        Ok(())
    }

    pub fn tools(&self) -> Result<Lease<'_, Tools<'a>>, Error> {
        self.spares.take_or(|| {
            let tester = self.vetter.tester(self.quickest)?;
            let mut limits = tester.limits();
            (limits.time, limits.wall) = (limits.time.max(Duration::from_secs(3)), None);
            Ok((self.vetter.session()?, tester.bounded_by(limits)))
        })
    }

    /// Validates an input, and answers and times it.
    pub fn examine(
        &self,
        (session, timer): &mut Tools<'_>,
        mut test: NewTest,
        is_answered: bool,
    ) -> Result<Found, Error> {
        if session.validate(&mut test)?.is_err() {
            return Ok(Err(None));
        }
        if !is_answered && let Err(unusable) = session.solve(&mut test)? {
            return Ok(Err(Some(self.dispute(&test, &unusable))));
        }
        if !self.expects_non_numbers && has_non_number(&test.answer) {
            let unusable = Unusable::Unanswered("an accepted solution prints inf or nan".into());
            return Ok(Err(Some(self.dispute(&test, &unusable))));
        }
        let time = self.work_in(timer.judge(&self.vetter.case(&test))?.usage.cpu);
        let by_time = if time > NOTABLE_TIME {
            time.as_millis() as u64
        } else {
            0
        };
        let by_size = test.input.len() as u64 / BYTES_PER_START;
        Ok(Ok(Candidate {
            time,
            cost: 1 + by_size.max(by_time / u64::from(start_cost(self.quickest))) as i64,
            biggest_number: biggest_number(&test.answer),
            label: String::new(),
            is_large: false,
            kills: 0,
            standing: Standing::Unasked,
            test,
        }))
    }

    pub fn dispute(&self, test: &NewTest, unusable: &Unusable) -> String {
        let kind = if self.vetter.is_vouched() {
            "valid"
        } else {
            "made-up"
        };
        format!(
            "{unusable} on this {kind} input, which is left out:\n{}",
            NewTest::start_of(&test.input)
        )
    }

    fn admit(&mut self, found: Found) {
        match found {
            Ok(candidate) => self.candidates.push(candidate),
            Err(dispute) => dispute.into_iter().for_each(|it| self.tell(it)),
        }
    }

    pub fn tell(&mut self, dispute: String) {
        self.disputes += 1;
        self.warnings
            .extend((self.disputes <= MOST_DISPUTES_TOLD).then_some(dispute));
    }
}
