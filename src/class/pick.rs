//! Chooses, among one author's files, the program for a problem. Where it would have to guess, it
//! says so instead.

use std::cell::OnceCell;
use std::path::PathBuf;

use super::author_files::{
    AuthorFile, AuthorFiles, Context, MOST_SOURCE_BYTES, ProblemMatch, too_large,
};
use super::grading::own_sources;
use super::notices::listed;
use crate::files::{Likeness, Naming, ending, is_archive, read_clean};
use crate::program::{
    BuildError, Builder, Bundle, Candidate, Gathered, Language, Reach, Source, SourcePath,
    Wrapping, is_tooling,
};
use crate::results::{Obstacle, SourceRecord};

/// More sources than this for one problem are a copied library or a build folder.
const MOST_SOURCES: usize = 500;

/// What an author handed in for one problem.
pub(super) struct Choice {
    /// The main file's path from the top of the class. Empty where there is none.
    pub name: String,
    pub program: Result<Bundle, (Obstacle, String)>,
    /// Other files that might have been meant as the program.
    pub passed_over: Vec<String>,
    /// The files of the class that could be part of it.
    pub handed_in: Vec<PathBuf>,
}

pub(super) struct Picker<'a> {
    naming: &'a Naming,
    builder: &'a Builder,
    held: &'a [AuthorFile],
    own: &'a AuthorFiles<'a>,
    sources: Vec<Submitted<'a>>,
}

struct Submitted<'a> {
    held: &'a AuthorFile,
    language: &'a Language,
    named: Option<ProblemMatch>,
    text: OnceCell<Vec<u8>>,
}

impl<'a> Picker<'a> {
    pub fn new(own: &'a AuthorFiles<'a>) -> Self {
        let Context {
            naming, builder, ..
        } = own.context;
        let source = |held: &'a AuthorFile| {
            Some(Submitted {
                language: builder.languages().by_ending(&held.path)?,
                named: held.problem_match(naming),
                text: OnceCell::new(),
                held,
            })
        };
        Self {
            sources: own.files.iter().filter_map(source).collect(),
            held: &own.files,
            own,
            naming,
            builder,
        }
    }

    /// Starter code counts only as a part of a program that has something of the author's too.
    pub fn pick(&self, index: usize) -> Choice {
        let first = self.pick_among_all(index);
        let starter = self.own.context.starter;
        let is_own =
            |source: &SourceRecord| !starter.holds(source.name.as_ref(), source.text.as_bytes());
        let has_own = |bundle| {
            own_sources(bundle, self.builder.languages())
                .iter()
                .any(is_own)
        };
        if !starter.is_given() || first.program.as_ref().is_ok_and(has_own) {
            return first;
        }
        let mut rest = Self::new(self.own);
        rest.sources.retain(|one| !self.is_starter(one));
        let mut second = rest.pick_among_all(index);
        let untouched = self
            .scope(index)
            .into_iter()
            .filter(|one| self.is_starter(one));
        let untouched = Vec::from_iter(untouched.map(|one| &one.held.shown));
        if let Err((Obstacle::Missing, reason)) = &mut second.program
            && !untouched.is_empty()
        {
            let strays = rest.sources.iter().any(|one| one.named.is_none());
            let more = if strays {
                format!("; beyond that, {reason}")
            } else {
                String::new()
            };
            *reason = format!(
                "the starter code is unchanged in {}{more}",
                listed(&untouched)
            );
        }
        second
    }

    /// The program that starts in this file. `None` if it is no source.
    pub fn pick_file(&self, index: usize, file: &AuthorFile) -> Option<Choice> {
        let main = self
            .sources
            .iter()
            .find(|one| std::ptr::eq(one.held, file))?;
        Some(Choice {
            name: file.shown.clone(),
            program: self
                .gather(main.held, &self.rules(index))
                .map(|it| it.bundle),
            passed_over: Vec::new(),
            handed_in: vec![file.origin.clone()],
        })
    }

    fn is_starter(&self, one: &Submitted<'_>) -> bool {
        let starter = self.own.context.starter;
        starter.is_given() && one.held.flaw.is_none() && starter.holds(&one.held.path, one.text())
    }

    fn rules(&self, index: usize) -> SourcePath {
        match self.own.context.problems[index].as_submission(&SourcePath::default()) {
            Source::Path(rules) => rules,
            _ => unreachable!("a path stays a path"),
        }
    }

    fn pick_among_all(&self, index: usize) -> Choice {
        let rules = self.rules(index);
        let mut scope = self.scope(index);
        let allowed = &self.own.context.problems[index].rules.languages;
        let is_allowed = |one: &&Submitted<'_>| {
            allowed
                .as_ref()
                .is_some_and(|all| all.contains(&one.language.id))
        };
        if scope.iter().any(is_allowed) {
            scope.retain(is_allowed);
        }
        let chosen = match scope.len() {
            0 => Err(self.absence(index)),
            1..=MOST_SOURCES => self.main_among(&scope, index, &rules),
            count => Err((
                Obstacle::Unusable,
                format!("there are {count} source files, and the limit is {MOST_SOURCES}"),
            )),
        };
        let mut handed_in = Vec::from_iter(scope.iter().map(|one| one.held.origin.clone()));
        if scope.is_empty() {
            handed_in.extend(self.held.iter().map(|held| held.origin.clone()));
        }
        let main = match chosen {
            Ok(main) => main,
            Err(obstacle) => {
                return Choice {
                    name: String::new(),
                    program: Err(obstacle),
                    passed_over: Vec::new(),
                    handed_in,
                };
            }
        };
        let gathered = if main.text().starts_with(b"\x7fELF") {
            let reason = format!(
                "{} is a compiled program; hand in its source",
                main.held.shown
            );
            Err((Obstacle::Unusable, reason))
        } else {
            self.gather(main.held, &rules)
        };
        Choice {
            name: main.held.shown.clone(),
            passed_over: self.passed_over(main, gathered.as_ref().ok(), index),
            program: gathered.map(|gathered| gathered.bundle),
            handed_in,
        }
    }

    /// A name is only a hint: `sum_final.py` may be the work, and `sum.py` the template.
    fn passed_over(
        &self,
        main: &Submitted<'a>,
        gathered: Option<&Gathered>,
        problem: usize,
    ) -> Vec<String> {
        let is_open = |named: Option<ProblemMatch>| named.is_none_or(|it| it.problem == problem);
        let is_used = |one: &Submitted<'_>| {
            gathered.is_some_and(|Gathered { bundle, used, .. }| {
                // A copy of a file that is in use is no other program.
                let mut files = bundle.files.iter();
                (one.held.path.canonicalize()).is_ok_and(|real| used.contains(&real))
                    || files.any(|(name, text)| {
                        text == one.text() && !bundle.spare_units.contains(name)
                    })
            })
        };
        let is_unused = |one: &&Submitted<'a>| {
            !std::ptr::eq(*one, main)
                && is_open(one.named)
                && !is_tooling(&one.held.path)
                && (ending(&one.held.path) != "sh" || one.language.id == main.language.id)
                && one.is_written()
                && !is_used(one)
                && !self.is_starter(one)
        };
        let sources = self.sources.iter().take(MOST_SOURCES).filter(is_unused);
        let is_unopened = |held: &AuthorFile| {
            Wrapping::of(&held.path, self.builder.languages())
                .is_some_and(|it| it != Wrapping::Text)
        };
        let zips = (self.held.iter())
            .filter(|held| is_unopened(held) && is_open(held.problem_match(self.naming)));
        let is_withheld =
            |held: &&AuthorFile| gathered.is_some_and(|it| it.withheld.contains(&held.path));
        let data = self.held.iter().filter(is_withheld);
        (sources.map(|one| one.held).chain(zips).chain(data))
            .map(|held| held.shown.clone())
            .collect()
    }

    /// The sources that are named after the problem, or lie in a folder that is.
    fn scope(&self, problem: usize) -> Vec<&Submitted<'a>> {
        let named = |likeness| {
            let fits = |it: ProblemMatch| (it.problem, it.likeness) == (problem, likeness);
            Vec::from_iter(
                self.sources
                    .iter()
                    .filter(|one| one.named.is_some_and(fits)),
            )
        };
        let exact = named(Likeness::Same);
        if exact.iter().take(MOST_SOURCES).any(|one| one.is_written()) {
            return exact;
        }
        // Any that bear the name are templates, and the work may be under another.
        let mut wider = match self.naming.ids().len() {
            1 => self.sources.iter().collect(),
            _ => named(Likeness::Within),
        };
        if !exact.is_empty() {
            wider.retain(|one| !one.is_named_in_full() && !is_tooling(&one.held.path));
        }
        if wider.is_empty() { exact } else { wider }
    }

    fn absence(&self, problem: usize) -> (Obstacle, String) {
        let is_open = |held: &&AuthorFile| {
            held.problem_match(self.naming)
                .is_none_or(|named| named.problem == problem)
        };
        let others: Vec<&AuthorFile> = self.held.iter().filter(is_open).collect();
        if let Some((held, flaw)) = others
            .iter()
            .find_map(|held| Some((held, held.flaw.as_ref()?)))
        {
            return (Obstacle::Unusable, format!("{} {flaw}", held.shown));
        }
        let id = &self.naming.ids()[problem];
        let strays: Vec<&str> = (self.sources.iter().filter(|one| one.named.is_none()))
            .map(|one| one.held.shown.as_str())
            .collect();
        let others: Vec<&str> = others.iter().map(|held| held.shown.as_str()).collect();
        let reason = if !strays.is_empty() {
            format!(
                "no source file or folder is named {id}; not named after any problem: {}",
                listed(&strays)
            )
        } else if let Some(zip) = others.iter().find(|name| is_archive(name.as_ref())) {
            format!("no source file is for {id}, and {zip} was not opened; unpack it")
        } else if !others.is_empty() {
            format!(
                "no source file for {id} in a known language, only {}",
                listed(&others)
            )
        } else if self.held.is_empty() && self.own.ignored.is_empty() {
            "nothing was handed in".into()
        } else {
            format!("no file is for {id}")
        };
        match &self.own.ignored[..] {
            [] => (Obstacle::Missing, reason),
            ignored => (
                Obstacle::Missing,
                format!("{reason}; ignored folders: {}", listed(ignored)),
            ),
        }
    }

    fn main_among<'s>(
        &'s self,
        scope: &[&'s Submitted<'a>],
        index: usize,
        rules: &SourcePath,
    ) -> Result<&'s Submitted<'a>, (Obstacle, String)> {
        let is_in_scope = |one: &Submitted<'_>| scope.iter().any(|it| std::ptr::eq(*it, one));
        let unnamed = (self
            .sources
            .iter()
            .filter(|one| one.named.is_none() && !is_in_scope(one)))
        .filter(|one| one.held.flaw.is_none());
        let all = Vec::from_iter(scope.iter().copied().chain(unnamed.take(MOST_SOURCES)));
        // With one problem, only a name in full sets a file or folder apart from the rest.
        let is_apart =
            self.naming.ids().len() > 1 || scope.iter().any(|one| one.is_named_in_full());
        let candidates = all.iter().enumerate().map(|(at, one)| Candidate {
            path: &one.held.path,
            language: one.language,
            scope: (at < scope.len()).then(|| one.place().iter().filter(|_| is_apart).collect()),
            likeness: (self.naming.problem_of(one.held.stem()))
                .and_then(|(problem, likeness)| (problem == index).then_some(likeness)),
        });
        let has_other_problems =
            (self.sources.iter()).any(|one| one.named.is_some_and(|it| it.problem != index));
        let left = (self.builder)
            .main_files(rules, &Vec::from_iter(candidates), has_other_problems)
            .map_err(|error| (Obstacle::Unusable, error.to_string()))?;
        if let [only] = left[..] {
            return Ok(all[only]);
        }
        let names = Vec::from_iter(left.iter().map(|at| all[*at].held.shown.as_str()));
        let (id, names) = (&self.naming.ids()[index], listed(&names));
        let reason = format!("any of these could be the program for {id}: {names}; keep one");
        Err((Obstacle::Ambiguous, reason))
    }

    fn gather(
        &self,
        main: &AuthorFile,
        rules: &SourcePath,
    ) -> Result<Gathered, (Obstacle, String)> {
        let unusable = |reason: &str| (Obstacle::Unusable, format!("{} {reason}", main.shown));
        if let Some(flaw) = &main.flaw {
            return Err(unusable(flaw));
        }
        let source = SourcePath {
            path: main.path.clone(),
            reach: Reach::Folder(main.home.clone()),
            ..rules.clone()
        };
        let gathered = self.builder.gather_listed(&source).map_err(|error| {
            let reason = error.to_string();
            match (
                error,
                reason.strip_prefix(&format!("{} ", main.path.display())),
            ) {
                (BuildError::Refused(said), _) => (Obstacle::CompileError, said),
                (_, Some("is empty")) => (Obstacle::Empty, format!("{} is empty", main.shown)),
                (_, Some(reason)) => unusable(reason),
                (_, None) => unusable(&format!("cannot be used: {reason}")),
            }
        })?;
        if gathered.bundle.own_size() > MOST_SOURCE_BYTES {
            return Err(unusable(&format!("with what it includes {}", too_large())));
        }
        Ok(gathered)
    }
}

impl Submitted<'_> {
    /// Empty if it cannot be read, which gathering it will report.
    fn text(&self) -> &[u8] {
        self.text.get_or_init(|| match self.held.flaw {
            None => read_clean(&self.held.path, MOST_SOURCE_BYTES).unwrap_or_default(),
            Some(_) => Vec::new(),
        })
    }

    fn is_written(&self) -> bool {
        self.held.flaw.is_some() || !self.text().trim_ascii().is_empty()
    }

    fn is_named_in_full(&self) -> bool {
        self.named
            .is_some_and(|named| named.likeness == Likeness::Same)
    }

    /// The file or folder that is named after the problem.
    fn place(&self) -> &[String] {
        &self.held.names[..self.named.map_or(0, |named| named.depth)]
    }
}
