//! Finds the cheapest layouts that fit a sample: which lines repeat, and what counts them.
//!
//! A layout grows by one line, by one repeated line, or by wrapping its last parts in a loop. All
//! tests are read in step, so most wrong steps fail at once. Costs are in bits, roughly: the less
//! usual a thing is in real problems, the more it costs.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::rc::Rc;

use super::instance::{MOST_ROWS, Setting};
use super::layout::{Layout, Node, Rounds};
use super::matcher::{Halt, MOST_WORK, Place, Reading};
use super::rounds::{Start, rounds_cost};
use super::row::Row;
use super::sample::Sample;
use super::size::{Size, Var};

/// Layouts that cost this much more than the best are still of interest.
const MARGIN: u32 = 12;
const MOST_LAYOUTS: usize = 8;
/// The steps tried. With the lines read in trying them, they bound the time.
const MOST_STEPS: u32 = 30_000;
/// How many layouts that have read the same lines are taken further.
const MOST_ALIKE: u32 = 4;
const MOST_VARS: usize = 10;
const MOST_DEPTH: usize = 4;
/// What the lines still unread are expected to cost.
const UNREAD_COST: f64 = 10.0;

/// A layout of the start of each test.
#[derive(Default)]
struct State {
    /// The layout without its last part, and that part.
    last: Option<(Rc<State>, Node)>,
    /// The rows of the last part, and the number of all.
    rows: Vec<Row>,
    height: usize,
    scope: Vec<Var>,
    /// The variables that count something already.
    used: Vec<Var>,
    /// The variables that are the lengths of words.
    lengths: Vec<Var>,
    places: Vec<Place>,
    cost: u32,
}

enum Step {
    Try(Rc<State>, Node),
    Extend(Rc<State>),
}

struct Search<'a> {
    samples: &'a [Sample<'a>],
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    steps: Vec<Option<Step>>,
    work: usize,
}

/// The layouts that fit, the cheapest first, or else the example and the line that the best start reached.
pub(super) fn layouts(samples: &[Sample]) -> Result<Vec<Layout>, (usize, u64)> {
    let mut search = Search {
        samples,
        queue: BinaryHeap::new(),
        steps: Vec::new(),
        work: 0,
    };
    let mut furthest = Rc::new(State {
        places: vec![Place::default(); samples.len()],
        ..State::default()
    });
    search.push(0, Step::Extend(furthest.clone()));
    let mut found = Vec::<Layout>::new();
    let mut alike = HashMap::new();
    let mut tried = 0;
    while let Some(Reverse((priority, step))) = search.queue.pop() {
        let is_enough =
            found.len() == MOST_LAYOUTS || found.iter().any(|best| priority > best.cost + MARGIN);
        if is_enough || tried > MOST_STEPS || search.work > MOST_WORK {
            break;
        }
        match search.steps[step].take() {
            Some(Step::Try(before, node)) => {
                tried += 1;
                if let Some(state) = search.apply(&before, node) {
                    search.push(
                        state.cost + (UNREAD_COST * search.unread(&state)) as u32,
                        Step::Extend(state.into()),
                    );
                }
            }
            Some(Step::Extend(state)) => {
                let score = |state: &State| f64::from(state.cost) + 50.0 * search.unread(state);
                if score(&state) < score(&furthest) {
                    furthest = state.clone();
                }
                if state.height > 0 && search.unread(&state) == 0.0 {
                    found.push(state.layout());
                }
                let times = alike
                    .entry(
                        state
                            .places
                            .iter()
                            .map(|place| place.line)
                            .collect::<Vec<_>>(),
                    )
                    .or_insert(0);
                *times += 1;
                if *times <= MOST_ALIKE {
                    search.extend(&state);
                }
            }
            None => {}
        }
    }
    // A search that ran out of time may have queued a layout that fits.
    let queued = search.steps.iter().filter_map(|step| match step {
        Some(Step::Extend(state)) if state.height > 0 && search.unread(state) == 0.0 => Some(state),
        _ => None,
    });
    if found.is_empty() {
        found.extend(
            queued
                .min_by_key(|state| state.cost)
                .map(|state| state.layout()),
        );
    }
    found.sort_by_key(|layout| layout.cost);
    let mut stops = samples
        .iter()
        .zip(&furthest.places)
        .filter(|(sample, place)| place.line < sample.filled);
    if found.is_empty() {
        return Err(stops.next().map_or((0, 1), |(sample, place)| {
            (sample.example, place.line as u64 + 1)
        }));
    }
    Ok(found)
}

impl State {
    fn layout(&self) -> Layout {
        let empty = || Layout {
            nodes: Vec::new(),
            rows: Vec::new(),
            cost: 0,
        };
        let Some((before, node)) = &self.last else {
            return empty();
        };
        let mut layout = before.layout();
        layout.nodes.push(node.clone());
        layout.rows.extend(self.rows.iter().cloned());
        for &used in &self.used {
            layout.rows.iter_mut().for_each(|row| row.expose(used));
        }
        Layout {
            cost: self.cost,
            ..layout
        }
    }
}

impl<'a> Search<'a> {
    pub fn push(&mut self, priority: u32, step: Step) {
        self.queue.push(Reverse((priority, self.steps.len())));
        self.steps.push(Some(step));
    }

    /// From 0 to 1.
    fn unread(&self, state: &State) -> f64 {
        let share =
            |(sample, place): (&Sample, &Place)| match sample.filled.saturating_sub(place.line) {
                0 => 0.0,
                left => 0.3 + 0.7 * left as f64 / sample.filled as f64,
            };
        self.samples
            .iter()
            .zip(&state.places)
            .map(share)
            .sum::<f64>()
            / self.samples.len() as f64
    }

    pub fn extend(&mut self, state: &Rc<State>) {
        if let Some((_, Node::Repeat(Rounds::UntilEnd, _))) = state.last {
            return;
        }
        let is_done = self.unread(state) == 0.0;
        if !is_done && state.height < MOST_ROWS {
            let row = Node::Row(state.height);
            self.push(state.cost + 3, Step::Try(state.clone(), row.clone()));
            self.repeat(state, &[row], state.cost + 3);
            let mut next = self
                .samples
                .iter()
                .zip(&state.places)
                .filter_map(|(sample, place)| sample.lines.get(place.line));
            if next.any(|line| line.width == 0) {
                self.push(
                    state.cost + 8,
                    Step::Try(state.clone(), Node::OptionalBlank),
                );
            }
        }
        let (mut body, mut start) = (Vec::new(), state);
        while let Some((before, node)) = &start.last {
            body.insert(0, node.clone());
            start = before;
            if !matches!(body[..], [Node::Row(_) | Node::OptionalBlank])
                && node.depth() < MOST_DEPTH
            {
                self.repeat(start, &body, state.cost);
            }
        }
    }

    /// Queues `body` after `state`, under each number of rounds that could be right.
    pub fn repeat(&mut self, state: &Rc<State>, body: &[Node], cost: u32) {
        let shared = Rc::<[Node]>::from(body);
        let least_height = body
            .iter()
            .filter(|node| matches!(node, Node::Row(_)))
            .count()
            .max(1);
        let mut start = Start {
            samples: self.samples,
            places: &state.places,
            work: 0,
        };
        let counted = start
            .sizes(&state.scope, least_height)
            .into_iter()
            .map(Rounds::Counted);
        let closing = start.closing_lines().into_iter().map(Rounds::Until);
        self.work += start.work;
        for rounds in counted.chain(closing).chain([Rounds::UntilEnd]) {
            let priority = cost + rounds_cost(&rounds, &state.used, self.samples.len());
            self.push(
                priority,
                Step::Try(state.clone(), Node::Repeat(rounds, shared.clone())),
            );
        }
    }

    /// Reads on with one more part, and finds how its lines divide.
    fn apply(&mut self, before: &Rc<State>, node: Node) -> Option<State> {
        let height = before.height + node.height();
        let mut places = before.places.clone();
        let mut reading = Reading {
            first_row: before.height,
            instances: vec![Vec::new(); node.height()],
            taken: Vec::new(),
            work: 0,
        };
        let fits = self
            .samples
            .iter()
            .zip(&mut places)
            .filter(|(_, place)| place.line != usize::MAX)
            .all(|(sample, place)| {
                reading.taken = vec![0; node.height()];
                match reading.read(sample, &node, place, 1) {
                    Err(Halt::Cut) => place.line = usize::MAX,
                    Err(Halt::Misfit) => return false,
                    Ok(()) => {}
                }
                true
            });
        self.work += reading.work + 4 * reading.instances.iter().map(Vec::len).sum::<usize>();
        if !fits {
            return None;
        }
        let mut state = State {
            height,
            places,
            scope: before.scope.clone(),
            used: before.used.clone(),
            lengths: before.lengths.clone(),
            cost: before.cost,
            ..State::default()
        };
        self.price(&mut state, &node, &reading, (None, 0))?;
        // The length of a word seldom counts anything.
        let uses = state.used[before.used.len()..].iter();
        state.cost += 8 * uses.filter(|var| state.lengths.contains(var)).count() as u32;
        state.last = Some((before.clone(), node));
        Some(state)
    }

    fn price(
        &self,
        state: &mut State,
        node: &Node,
        reading: &Reading,
        (rounds, loop_start): (Option<Option<Size>>, usize),
    ) -> Option<()> {
        match node {
            Node::OptionalBlank => state.cost += 8,
            Node::Row(row) => {
                let setting = Setting {
                    row: *row,
                    scope: &state.scope,
                    rounds,
                    loop_start,
                    is_alone: state.height == 1,
                };
                let instances = &reading.instances[row - reading.first_row];
                let row = Row::of(instances, &setting)?;
                if instances[0].line.is_word(0) {
                    state
                        .lengths
                        .extend(row.vars.first().filter(|_| instances[0].line.width == 1));
                }
                state.cost += row.cost;
                state.used.extend(row.uses());
                state.scope.extend(&row.vars);
                // The first values of a file and the latest are those that count things.
                let excess = state.scope.len().saturating_sub(MOST_VARS);
                if excess > 0 {
                    state.scope.drain(3..3 + excess);
                }
                state.rows.push(row);
            }
            Node::Repeat(own, body) => {
                state.cost += rounds_cost(own, &state.used, self.samples.len());
                let size = if let Rounds::Counted(size) = own {
                    Some(*size)
                } else {
                    None
                };
                // Rows may have changed since the loop was first tried, when they stood for fewer lines.
                if size.is_some_and(|size| size.form.vars().any(|var| !state.scope.contains(&var)))
                {
                    return None;
                }
                state
                    .used
                    .extend(size.iter().flat_map(|size| size.form.vars()));
                let (outer, start) = (state.scope.clone(), reading.first_row + state.rows.len());
                // Rounds of several lines are mostly cases, whose count stands alone at the top.
                let is_cases = start <= 1 && outer.len() <= 1;
                state.cost += match body[..] {
                    [Node::Repeat(..)] => 5,
                    [_, _, ..] if !is_cases => 3,
                    _ => 0,
                };
                let known = state.used.len();
                body.iter()
                    .try_for_each(|node| self.price(state, node, reading, (Some(size), start)))?;
                // The number of cases counts nothing within them.
                let is_reused = state.used[known..].iter().any(|var| outer.contains(var));
                state.cost += 8 * u32::from(is_cases && body.len() > 1 && is_reused);
                state.scope = outer;
            }
        }
        Some(())
    }
}
