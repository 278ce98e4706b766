//! What a problem adds to a submission, and keeps from it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Problem;
use crate::program::{ProblemContext, Source, SourcePath};

impl Problem {
    /// A submission, together with the files that the problem builds into each one.
    pub(crate) fn as_submission(&self, source: &SourcePath) -> Source {
        let mut source = source.clone();
        let real = source.path.canonicalize().unwrap_or_default();
        let mut solutions = self.solution_sources.iter();
        let own = solutions.find(|own| own.path == real);
        // One of the package's own solutions is built as the package says, whoever names it.
        if let Some(own) = own.filter(|_| source.language.is_none()) {
            source.language = own.language.clone();
            source.flags.clone_from(&own.flags);
            source.entry = source.entry.or(own.entry.clone());
            source.constants = own.constants.clone();
        }
        let solutions = self.solution_paths();
        let is_own = own.is_some() || solutions.iter().any(|path| real.starts_with(path));
        let mut off_limits = self.test_paths();
        if !is_own {
            off_limits.extend(solutions);
        }
        let rules = &self.rules;
        source.extra.extend_from_slice(&rules.extra);
        source.problem = Some(Box::new(ProblemContext {
            id: self.id.clone(),
            title: self.title.clone(),
            save_as: rules.submission_name.clone(),
            prefers_pypy: rules.prefers_pypy,
            flags: rules.flags.clone(),
            public_files: rules.public_files.clone(),
            stream_files: (rules.input_file.iter().chain(&rules.output_file).cloned()).collect(),
            shared: is_own.then(|| self.root.clone()),
            off_limits,
        }));
        Source::Path(source)
    }

    /// The real paths of the solutions, and of the folders at the problem's top that hold them.
    fn solution_paths(&self) -> BTreeSet<PathBuf> {
        let paths = self.solution_sources.iter().map(|source| &source.path);
        let with_top = paths.flat_map(|path| [path, self.top_of(path)]);
        real_paths(with_top.collect())
    }

    /// The real folders of the tests. Those that lie loose at the problem's top are listed singly.
    fn test_paths(&self) -> BTreeSet<PathBuf> {
        let files = (self.tests.iter()).flat_map(|test| test.answer.iter().chain([&test.input]));
        let (mut folders, mut loose) = (BTreeSet::new(), Vec::new());
        let mut previous = None;
        for file in files {
            match file.parent() {
                Some(folder) if folder.as_os_str() == self.root => loose.push(file.clone()),
                folder if folder.map(Path::as_os_str) == previous => {}
                folder => {
                    previous = folder.map(Path::as_os_str);
                    folders.extend(folder);
                }
            }
        }
        folders.extend((self.tests_folder != self.root).then_some(self.tests_folder.as_path()));
        real_paths(folders).into_iter().chain(loose).collect()
    }

    fn top_of<'p>(&self, path: &'p Path) -> &'p Path {
        let mut above = path.ancestors();
        (above.find(|above| above.parent() == Some(&self.root))).unwrap_or(path)
    }
}

fn real_paths(paths: BTreeSet<&Path>) -> BTreeSet<PathBuf> {
    (paths.iter().filter_map(|path| path.canonicalize().ok())).collect()
}
