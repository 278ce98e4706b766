//! Runs the survivors on the inputs of the search, and has each first kill confirmed.

use super::candidate::Standing;
use super::clock::Clock;
use super::search::Search;
use super::survivor::Survivor;
use crate::author::parallel;
use crate::judge::Error;
use crate::run::Reuse;

impl Search<'_> {
    /// Runs the survivors that `takes_part` picks. A first kill counts once its input is confirmed.
    pub fn sweep(
        &mut self,
        takes_part: impl Fn(&Survivor) -> bool + Sync,
        effort: (i64, usize),
        clock: Clock<'_>,
    ) -> Result<(), Error> {
        let advanced = parallel::map(
            &self.survivors,
            self.jobs(),
            || Ok(()),
            |(), survivor| {
                let runs = takes_part(survivor) && !survivor.has_timed_out();
                (runs.then(|| survivor.advance(self.vetter, &self.candidates, effort, clock)))
                    .transpose()
            },
        )?;
        for (survivor, progress) in self.survivors.iter_mut().zip(advanced) {
            let Some(progress) = progress else { continue };
            for (at, _) in &progress.kills[survivor.progress.kills.len()..] {
                self.candidates[*at].kills += 1;
            }
            survivor.progress = progress;
        }
        loop {
            let is_confirmed =
                |at: usize| matches!(self.candidates[at].standing, Standing::Confirmed(_));
            let unproved = self.survivors.iter().map(|it| &it.progress.kills);
            let unproved = unproved.filter(|kills| !kills.iter().any(|(at, _)| is_confirmed(*at)));
            let mut due = Vec::from_iter(unproved.filter_map(|kills| {
                let killers = kills.iter().map(|(at, _)| *at);
                killers.min_by_key(|at| {
                    (
                        self.candidates[*at].cost,
                        usize::MAX - self.candidates[*at].kills,
                    )
                })
            }));
            due.sort_unstable();
            due.dedup();
            if due.is_empty() {
                return Ok(());
            }
            self.confirm(&due)?;
        }
    }

    /// Asks the other accepted solutions about these candidates, and finds their groups.
    pub fn confirm(&mut self, due: &[usize]) -> Result<(), Error> {
        let equip = || {
            Ok((
                self.tools()?,
                self.vetter.validators.inspector(Reuse::Allowed).forking(),
            ))
        };
        let verdicts = parallel::map(due, self.jobs(), equip, |(tools, inspector), at| {
            let mut test = self.candidates[*at].test.clone();
            if let Err(unusable) = tools.0.confirm(&mut test)? {
                return Ok(Err(self.dispute(&test, &unusable)));
            }
            let has_groups = self.is_writing && !self.vetter.tools.authoring.groups.is_empty();
            let groups = has_groups
                .then(|| inspector.fitting_groups(&test.input))
                .transpose()?;
            Ok::<_, Error>(Ok(groups
                .iter()
                .flatten()
                .map(|it| it.name.clone())
                .collect()))
        })?;
        for (&at, verdict) in due.iter().zip(verdicts) {
            self.candidates[at].standing = match verdict {
                Ok(groups) => Standing::Confirmed(groups),
                Err(dispute) => {
                    self.tell(dispute);
                    (self.survivors.iter_mut())
                        .for_each(|it| it.progress.kills.retain(|kill| kill.0 != at));
                    Standing::Disputed
                }
            };
        }
        Ok(())
    }
}
