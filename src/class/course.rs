//! Plans the grading of a class.

use super::author_files::AuthorFiles;
use super::grading::{Entry, GradingRun, Options};
use super::open::Class;
use super::pick::Picker;
use super::store::Store;
use crate::judge::{Error, Fault, Judge};
use crate::problem::Problem;
use crate::results::Origin;
use crate::sandbox::interrupt;

/// Waits for any other run that uses the same folder of results.
pub(crate) fn plan<'a>(
    judge: &'a Judge,
    problems: &'a [Problem],
    options: &Options<'_>,
    warn: impl Fn(&str),
) -> Result<GradingRun<'a>, Error> {
    let class = Class::open(options.submissions, problems, &judge.builder, options.out)?;
    class.notices.iter().for_each(|notice| warn(notice));
    let store = Store::open(options.out, &warn)?;
    let names = Vec::from_iter(class.authors.iter().map(|author| author.name.as_str()));
    let mut run = GradingRun::new(judge, problems, options, &names, store)?;
    let is_ours = |(place, _): &(usize, _)| options.shard.is_none_or(|it| it.holds(*place));
    for (_, author) in class.authors.iter().enumerate().filter(is_ours) {
        if interrupt::requested() {
            return Err(Error::interrupted());
        }
        let files = AuthorFiles::of(author, &class.naming, problems, &judge.builder).map_err(|error| {
            let message = format!("cannot copy the files of {} to the temporary folder: {error}; free some space, or set TMPDIR", author.name);
            Error::new(Fault::Judge, message)
        })?;
        files.notices.iter().for_each(|notice| warn(notice));
        let picker = Picker::new(&files, &class.naming, &judge.builder);
        for (index, problem) in problems.iter().enumerate() {
            let choice = picker.pick(index, problem);
            run.add(Entry {
                problem: index,
                author: author.name.clone(),
                name: choice.name,
                program: choice.program,
                passed_over: choice.passed_over,
                origin: Origin::default(),
            });
        }
    }
    Ok(run)
}
