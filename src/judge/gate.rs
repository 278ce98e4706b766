//! Decides which tests are skipped. It learns results in test order, so `-j` changes nothing.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::problem::{Accepts, Group, Member, Problem, Verdict};

/// How far to go after a failure. A group whose requirement has failed is always skipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Extent {
    #[default]
    AllTests,
    /// Skip the rest of a group that can earn nothing more.
    UntilScored,
    /// The same, and skip all that follows a run that is too slow.
    UntilScoredOrSlow,
    FirstFailure,
}

struct Node {
    parent: Option<usize>,
    requires: Vec<usize>,
    stops: bool,
    needs_all: bool,
    /// The subgroup in which it first failed, or itself where that was one of its own tests.
    failed_in: Option<usize>,
}

pub(super) struct Gate {
    extent: Extent,
    nodes: Vec<Node>,
    /// The groups that hold each test. Empty where no group can cause a skip.
    homes: Vec<Vec<usize>>,
    is_over: bool,
}

impl Gate {
    pub fn new(problem: &Problem, extent: Extent) -> Self {
        let mut groups: Vec<(&Group, Option<usize>)> = vec![(&problem.scoring, None)];
        let mut next: usize = 0;
        while let Some((group, _)) = groups.get(next) {
            groups.extend(group.subgroups().map(|inner| (inner, Some(next))));
            next += 1;
        }
        let places = groups.iter().enumerate().rev();
        let places: HashMap<_, _> = places.map(|(at, (group, _))| (&group.name, at)).collect();
        let named = |name: &String| places.get(name).copied();
        let node = |(group, parent): &(&Group, Option<usize>)| Node {
            parent: *parent,
            requires: group.requires.iter().filter_map(named).collect(),
            stops: group.stops_at_failure
                && matches!(extent, Extent::UntilScored | Extent::UntilScoredOrSlow),
            needs_all: matches!(group.accepts, Accepts::All | Accepts::AllInFull),
            failed_in: None,
        };
        let nodes: Vec<Node> = groups.iter().map(node).collect();
        let mut homes: Vec<Vec<usize>> = Vec::new();
        if nodes
            .iter()
            .any(|node| node.stops || !node.requires.is_empty())
        {
            homes.resize(problem.tests.len(), Vec::new());
            for (home, (group, _)) in groups.iter().enumerate() {
                for member in &group.members {
                    if let Member::Test { index, .. } = member {
                        homes[*index].push(home);
                    }
                }
            }
        }
        Self {
            extent,
            nodes,
            homes,
            is_over: false,
        }
    }

    pub fn skips(&self, test: usize) -> bool {
        let homes: &[usize] = self.homes.get(test).map_or(&[], Vec::as_slice);
        self.is_over || !homes.is_empty() && homes.iter().all(|home| self.is_closed(*home, None))
    }

    /// A group that has stopped still lets the subgroup in which it failed finish.
    fn is_closed(&self, group: usize, through: Option<usize>) -> bool {
        let node: &Node = &self.nodes[group];
        node.stops && node.failed_in.is_some_and(|place| Some(place) != through)
            || node
                .requires
                .iter()
                .any(|required| self.has_lost(*required))
            || node
                .parent
                .is_some_and(|parent| self.is_closed(parent, Some(group)))
    }

    fn has_lost(&self, group: usize) -> bool {
        self.nodes[group].needs_all && self.nodes[group].failed_in.is_some()
    }

    pub fn learn(&mut self, test: usize, verdict: Verdict) {
        if verdict == Verdict::Accepted {
            return;
        }
        self.is_over |= match self.extent {
            Extent::FirstFailure => true,
            Extent::UntilScoredOrSlow => verdict == Verdict::TimeLimitExceeded,
            Extent::AllTests | Extent::UntilScored => false,
        };
        for home in self.homes.get(test).into_iter().flatten() {
            let (mut group, mut place): (usize, usize) = (*home, *home);
            loop {
                let node: &mut Node = &mut self.nodes[group];
                node.failed_in.get_or_insert(place);
                match node.parent.filter(|_| node.needs_all) {
                    Some(parent) => (group, place) = (parent, group),
                    None => break,
                }
            }
        }
    }
}
