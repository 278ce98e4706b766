//! Does numbered steps on the pool, with the outcome of doing them in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::error::Error;
use crate::run::pool::{self, Invite};
use crate::sandbox::interrupt;

/// Does the steps `0..count`, and ends with the error of the earliest one that has any.
///
/// Each thread gets a state of its own from `init`.
pub(crate) fn for_each<State, Stop: From<Error> + Send>(
    count: u64,
    jobs: usize,
    init: impl Fn() -> Result<State, Error> + Sync,
    step: impl Fn(&mut State, u64) -> Result<(), Stop> + Sync,
) -> Result<(), Stop> {
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(count));
    let take_steps = || -> Result<(), (u64, Stop)> {
        let mut state = init().map_err(|error| (u64::MAX, error.into()))?;
        loop {
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) {
                return Ok(());
            }
            if interrupt::requested() {
                return Err((u64::MAX, Error::interrupted().into()));
            }
            step(&mut state, index).map_err(|stop| {
                end.fetch_min(index, Relaxed);
                (index, stop)
            })?;
        }
    };
    let stops = Mutex::new(BTreeMap::new());
    let work = |is_started: &AtomicBool, invite: &Invite<'_>| {
        if !is_started.swap(true, Relaxed) {
            invite(Duration::ZERO);
        }
        let stop = take_steps().err();
        (stops.lock().unwrap_or_else(PoisonError::into_inner)).extend(stop);
    };
    let (sender, receiver) = pool::channel();
    sender.send(AtomicBool::new(false));
    drop(sender);
    std::thread::scope(|scope| {
        for _ in 0..count.min(jobs.max(1) as u64) {
            scope.spawn(|| receiver.serve(work));
        }
    });
    let stops = stops.into_inner().unwrap_or_else(PoisonError::into_inner);
    stops.into_values().next().map_or(Ok(()), Err)
}

/// As [`for_each`], with a result for each item, in order.
pub(crate) fn map<Item: Sync, State, Done: Send, Stop: From<Error> + Send>(
    items: &[Item],
    jobs: usize,
    init: impl Fn() -> Result<State, Error> + Sync,
    step: impl Fn(&mut State, &Item) -> Result<Done, Stop> + Sync,
) -> Result<Vec<Done>, Stop> {
    let results = Mutex::new(BTreeMap::new());
    for_each::<State, Stop>(items.len() as u64, jobs, init, |state, index| {
        let done = step(state, &items[index as usize])?;
        (results.lock().unwrap_or_else(PoisonError::into_inner)).insert(index, done);
        Ok(())
    })?;
    let results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(results.into_values().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Fault;

    #[test]
    fn the_outcome_is_that_of_working_in_order() {
        let items: Vec<u64> = (0..500).collect();
        for jobs in [1, 2, 7] {
            let doubled = map(&items, jobs, || Ok(()), |(), n| Ok::<_, Error>(n * 2)).unwrap();
            assert!(doubled.iter().copied().eq((0..1000).step_by(2)));
            let refuse_late = |(): &mut (), index: u64| match index {
                ..123 => Ok(()),
                _ => Err(Error::new(Fault::Input, index)),
            };
            let stop = for_each(u64::MAX, jobs, || Ok(()), refuse_late).unwrap_err();
            assert_eq!(stop.to_string(), "123");
        }
    }
}
