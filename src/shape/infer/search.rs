//! Finds the cheapest layouts that fit a sample: which lines repeat, and what counts them.
//!
//! A layout grows by one line, by one repeated line, or by wrapping its last parts in a loop. All
//! tests are read in step, so most wrong steps fail at once. Costs are in bits, roughly: the less
//! usual a thing is in real problems, the more it costs.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::rc::Rc;

use super::row::{Instance, Latest, MOST_ROWS, Row, Setting, value_of};
use super::sample::{Line, Sample};
use super::size::{Form, Size, Var};

/// Layouts that cost this much more than the best are still of interest.
const MARGIN: u32 = 12;
const MOST_LAYOUTS: usize = 8;
/// Steps tried, and lines read in trying them. They bound the time.
const MOST_STEPS: u32 = 30_000;
const MOST_WORK: usize = 6_000_000;
/// How many layouts that have read the same lines are taken further.
const MOST_ALIKE: u32 = 4;
const MOST_VARS: usize = 10;
const MOST_DEPTH: usize = 4;
/// What the lines still unread are expected to cost.
const UNREAD_COST: f64 = 10.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Rounds {
    Counted(Size),
    UntilEnd,
    Until(String),
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    /// A position in `Layout::rows`.
    Row(usize),
    OptionalBlank,
    Repeat(Rounds, Rc<[Node]>),
}

pub(super) struct Layout {
    pub nodes: Vec<Node>,
    pub rows: Vec<Row>,
    pub cost: u32,
}

/// How far one test is read.
#[derive(Clone, Copy, Default)]
struct Place {
    line: usize,
    latest: Latest,
}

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
    places: Vec<Place>,
    cost: u32,
}

enum Step {
    Try(Rc<State>, Node),
    Extend(Rc<State>),
}

enum Halt {
    /// The sample stops here, though its test goes on.
    Cut,
    Misfit,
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

impl Node {
    fn depth(&self) -> usize {
        match self {
            Self::Repeat(_, body) => 1 + body.iter().map(Self::depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    fn height(&self) -> usize {
        match self {
            Self::Row(_) => 1,
            Self::OptionalBlank => 0,
            Self::Repeat(_, body) => body.iter().map(Self::height).sum(),
        }
    }
}

/// Whether a line looks as closing lines do: `0 0`, `-1` or `END`.
fn is_closing(line: &Line) -> bool {
    let is_nought = |word: &[u8]| matches!(word, b"0" | b"-1" | b"0.0");
    line.width > 0
        && line.text.len() <= 20
        && !line.is_free
        && (line.text.split(|&byte| byte == b' ').all(is_nought)
            || line.width == 1 && line.is_word(0))
}

impl<'a> Search<'a> {
    fn push(&mut self, priority: u32, step: Step) {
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

    fn extend(&mut self, state: &Rc<State>) {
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
    fn repeat(&mut self, state: &Rc<State>, body: &[Node], cost: u32) {
        let shared = Rc::<[Node]>::from(body);
        let least_height = body
            .iter()
            .filter(|node| matches!(node, Node::Row(_)))
            .count()
            .max(1);
        let counted = self
            .sizes(state, least_height)
            .into_iter()
            .map(Rounds::Counted);
        let closing = self.closing_lines(state).into_iter().map(Rounds::Until);
        for rounds in counted.chain(closing).chain([Rounds::UntilEnd]) {
            let priority = cost + self.rounds_cost(&rounds, &state.used);
            self.push(
                priority,
                Step::Try(state.clone(), Node::Repeat(rounds, shared.clone())),
            );
        }
    }

    fn sizes(&mut self, state: &State, height: usize) -> Vec<Size> {
        let tests = || {
            self.samples
                .iter()
                .zip(&state.places)
                .filter(|(_, place)| place.line != usize::MAX)
        };
        let mut sizes: Vec<_> = Form::all(&state.scope)
            .into_iter()
            .flat_map(|form| [0, -1, 1, -2].map(|offset| form.plus(offset)))
            .collect();
        let run = |(sample, place): (&Sample, &Place)| {
            let rest = sample
                .lines
                .get(place.line..sample.filled)
                .unwrap_or_default();
            rest.iter()
                .take(1000)
                .take_while(|line| {
                    (line.width, line.ends_in_word) == (rest[0].width, rest[0].ends_in_word)
                })
                .count()
        };
        sizes.extend(
            tests()
                .map(run)
                .min()
                .filter(|run| (4..1000).contains(run))
                .map(|run| Size::constant(run as i128)),
        );
        sizes.retain(|size| size.cost() <= 20);
        sizes.sort_by_key(|size| size.cost());
        self.work += sizes.len();
        let mut seen = Vec::new();
        sizes.retain(|size| {
            let rounds = |(sample, place): (&Sample, &Place)| {
                let rounds = size.value(|var| value_of(sample, &place.latest, var))?;
                let room = (sample.lines.len() + 2).saturating_sub(place.line) / height;
                (rounds >= 0 && (!sample.is_whole || rounds <= room as i128)).then_some(rounds)
            };
            // A dearer way to say the same numbers is of no use, unless it is a plain variable.
            let Some(all) = tests().map(rounds).collect::<Option<Vec<_>>>() else {
                return false;
            };
            let is_new = all
                .iter()
                .any(|&rounds| rounds > i128::from(size.cost() > 0))
                && (size.cost() <= 2 || !seen.contains(&all));
            seen.push(all);
            is_new
        });
        sizes
    }

    /// The lines that every test has further on, and that could close a loop.
    fn closing_lines(&mut self, state: &State) -> Vec<String> {
        const REACH: usize = 200;
        let whole = self
            .samples
            .iter()
            .zip(&state.places)
            .filter(|(sample, _)| sample.is_whole);
        let rests: Vec<_> = whole
            .map(|(sample, place)| {
                sample
                    .lines
                    .get(place.line..sample.filled)
                    .unwrap_or_default()
            })
            .collect();
        let Some(shortest) = rests.iter().min_by_key(|rest| rest.len()) else {
            return Vec::new();
        };
        let mut texts = Vec::new();
        let near = shortest
            .iter()
            .take(REACH)
            .filter(|line| is_closing(line))
            .take(4);
        for line in shortest.last().into_iter().chain(near) {
            let is_everywhere = rests.iter().all(|rest| {
                rest.last()
                    .into_iter()
                    .chain(rest.iter().take(50 * REACH))
                    .any(|own| own.text == line.text)
            });
            let is_spelt = line.width > 0
                && line.text.len() <= 40
                && !line.is_free
                && !line.text.iter().any(u8::is_ascii_control);
            let text = String::from_utf8_lossy(line.text).into_owned();
            if is_everywhere
                && is_spelt
                && (is_closing(line) || rests.len() >= 4)
                && !texts.contains(&text)
            {
                texts.push(text);
            }
        }
        self.work += rests
            .iter()
            .map(|rest| rest.len().min(50 * REACH))
            .sum::<usize>()
            / 8;
        texts
    }

    /// Counts are mostly used once each, in the order that they are given.
    fn rounds_cost(&self, rounds: &Rounds, used: &[Var]) -> u32 {
        match rounds {
            Rounds::Counted(size) => {
                2 + size.cost()
                    + u32::from(
                        size.form
                            .vars()
                            .any(|var| used.iter().any(|&later| later >= var)),
                    )
            }
            Rounds::Until(line) if line.starts_with(['0', '-']) || self.samples.len() > 1 => 9,
            Rounds::Until(_) => 14,
            // Each test's length goes unexplained.
            Rounds::UntilEnd => 16 + 4 * self.samples.len().min(10) as u32,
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
            cost: before.cost,
            ..State::default()
        };
        self.price(&mut state, &node, &reading, (None, 0))?;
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
                let row = Row::of(&reading.instances[row - reading.first_row], &setting)?;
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
                state.cost += self.rounds_cost(own, &state.used);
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
                state.cost += if body.len() > 1 && !is_cases { 3 } else { 0 };
                body.iter()
                    .try_for_each(|node| self.price(state, node, reading, (Some(size), start)))?;
                state.scope = outer;
            }
        }
        Some(())
    }
}

/// The lines that each row of a part stands for. Of many, it keeps the first, the notable and a few more.
struct Reading<'a> {
    first_row: usize,
    instances: Vec<Vec<Instance<'a>>>,
    /// For each row, how many lines it has had in this test.
    taken: Vec<usize>,
    work: usize,
}

impl<'a> Reading<'a> {
    fn read(
        &mut self,
        sample: &'a Sample<'a>,
        node: &Node,
        place: &mut Place,
        round: i128,
    ) -> Result<(), Halt> {
        self.work += 1;
        let next = sample.lines.get(place.line);
        if next.is_none() && !sample.is_whole {
            return Err(Halt::Cut);
        }
        // An empty array on the last line may be left out, but not many of them.
        if place.line > sample.lines.len() + 2 || self.work > MOST_WORK {
            return Err(Halt::Misfit);
        }
        match node {
            Node::OptionalBlank => {
                place.line += usize::from(next.is_some_and(|line| line.width == 0))
            }
            Node::Row(row) => {
                place.latest[*row] = place.line as u32;
                let line = next.unwrap_or(&Line::BLANK);
                let taken = &mut self.taken[row - self.first_row];
                *taken += 1;
                if *taken <= 16
                    || line.is_notable
                    || taken.trailing_zeros() + 2 >= taken.ilog2()
                    || place.line + 2 >= sample.filled
                {
                    let is_past_end = place.line >= sample.filled;
                    self.instances[row - self.first_row].push(Instance {
                        sample,
                        line,
                        latest: place.latest,
                        round,
                        is_past_end,
                    });
                }
                place.line += 1;
            }
            Node::Repeat(rounds, body) => self.repeat(sample, rounds, body, place)?,
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        sample: &'a Sample<'a>,
        rounds: &Rounds,
        body: &[Node],
        place: &mut Place,
    ) -> Result<(), Halt> {
        let count = match rounds {
            Rounds::Counted(size) => size
                .value(|var| value_of(sample, &place.latest, var))
                .filter(|&count| count >= 0)
                .ok_or(Halt::Misfit)?,
            _ => i128::MAX,
        };
        for round in 1..=count {
            let start = place.line;
            match rounds {
                Rounds::UntilEnd if sample.is_whole && start >= sample.filled => break,
                Rounds::Until(text)
                    if sample
                        .lines
                        .get(start)
                        .is_some_and(|line| line.text == text.as_bytes()) =>
                {
                    place.line += 1;
                    break;
                }
                _ => body
                    .iter()
                    .try_for_each(|node| self.read(sample, node, place, round))?,
            }
            if place.line == start && round > 1000 {
                return Err(Halt::Misfit);
            }
        }
        Ok(())
    }
}
