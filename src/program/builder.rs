//! Turns a source into a program, through the cache.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use super::bundle::create_inside;
use super::compile::{argument, check_each, compile_units};
use super::diagnostics::{encoding_note, with_private_part};
use super::flags::with_added;
use super::gather::{Candidate, Gathered, Gatherer};
use super::language::EXECUTABLE;
use super::session::Invocation;
use super::shebang::Shebang;
use super::toolchain::{Tool, Toolchains, stamp};
use super::{
    BuildError, Bundle, Cache, CacheEntry, Config, Language, Languages, Program, Secrets, Source,
    SourcePath, pypy,
};
use crate::sandbox::Launcher;

const FORK_SERVER: &str = include_str!("fork_server.py");
/// The folder of a build that holds its language's `library_files`.
const OWN_LIBRARY: &str = ".library";

pub(crate) struct Builder {
    pub launcher: Arc<Launcher>,
    pub cache: Cache,
    /// Whether sources are built on other machines, and so are not trusted whatever the level.
    pub gathers_for_others: bool,
    /// Of the names in the zips that problems and submissions come in.
    pub zip_encoding: crate::files::ZipEncoding,
    pub(super) config: Config,
    pub(super) toolchains: Toolchains,
    pub(super) header_misses: AtomicU32,
}

impl Builder {
    pub fn new(config: Config, launcher: Launcher) -> Result<Self, BuildError> {
        Ok(Self {
            launcher: Arc::new(launcher),
            cache: Cache::new(config.cache_limit)?,
            gathers_for_others: false,
            zip_encoding: Default::default(),
            config,
            toolchains: Toolchains::default(),
            header_misses: AtomicU32::new(0),
        })
    }

    pub fn languages(&self) -> &Languages {
        &self.config.languages
    }

    pub fn gather(&self, source: &SourcePath) -> Result<Bundle, BuildError> {
        Ok(self.gather_listed(source)?.bundle)
    }

    /// As [`Self::gather`], with the files that were used and left out.
    pub fn gather_listed(&self, source: &SourcePath) -> Result<Gathered, BuildError> {
        let gather = |source: &SourcePath| self.gatherer(source).gather();
        let mut gathered =
            super::unpacked::gather(source, self.languages(), self.zip_encoding, gather)?;
        let is_installed = |language: &Language| self.tools(language).is_ok();
        pypy::prefer(&mut gathered.bundle, source, self.languages(), is_installed);
        Ok(gathered)
    }

    /// The places of those candidates that could be the main file of the submission `source`.
    /// `has_other_problems` says that the author's files solve other problems too.
    pub fn main_files(
        &self,
        source: &SourcePath,
        candidates: &[Candidate<'_>],
        has_other_problems: bool,
    ) -> Result<Vec<usize>, BuildError> {
        (self.gatherer(source)).main_files(candidates, has_other_problems)
    }

    fn gatherer<'a>(&'a self, source: &'a SourcePath) -> Gatherer<'a> {
        let is_confined = self.launcher.level().confines() || self.gathers_for_others;
        Gatherer::new(source, self.languages(), &self.cache, is_confined)
    }

    /// With `debug`, a language that has sanitizers or overflow checks is built with them.
    pub fn build(
        &self,
        source: &Source,
        secrets: &Secrets,
        debug: bool,
    ) -> Result<Program, BuildError> {
        let mut bundle = match source {
            Source::Path(path) => self.gather(path)?,
            Source::Bundle(bundle) => bundle.clone(),
            Source::Command { line, readable } => return self.command(line, readable, secrets),
        };
        pypy::fall_back(&mut bundle, self.languages(), |language, bundle| {
            self.built(language, bundle, secrets, false).map(drop)
        })?;
        let language = self
            .languages()
            .named(&bundle.language)
            .map_err(BuildError::Unusable)?;
        let debug = debug && !language.debug_flags.is_empty();
        let built = match self.built(language, &bundle, secrets, debug) {
            Err(BuildError::Refused(said)) => {
                self.probe(language, debug)?;
                self.probe_flags(language, &bundle.flags)?;
                let said = self.explain(said, language, &bundle, secrets, debug)?;
                return Err(BuildError::Refused(said));
            }
            built => built?,
        };
        if language.run.contains("{flags}") {
            self.probe_flags(language, &bundle.flags)?;
        }

        let mut invocation = self.invocation(&language.run, language, &bundle, debug)?;
        // Left to `env`, a missing interpreter would be the program's crash.
        let shebang = Shebang::of(bundle.main_text()).filter(|_| language.id == EXECUTABLE);
        if let Some(name) = shebang.as_ref().and_then(Shebang::program_on_path) {
            invocation.use_tools([self.tool(name, None, language)?]);
        }
        invocation.values.set("folder", [built.path().display()]);
        if !language.library_files.is_empty() {
            let own = built.path().join(OWN_LIBRARY);
            invocation.use_libraries(language.libraries.iter().chain([&own]));
        }
        invocation.values.set("main", [&bundle.main]);
        let stem = Path::new(&bundle.main).with_extension("");
        invocation.values.set("main_stem", [stem.display()]);
        invocation.view.shown.push(built.path().to_owned());
        invocation.view.hidden = self.hidden(secrets);
        let fork_server = language.fork.as_ref().map(|command| {
            let mut server = invocation.clone();
            server.words = self.invocation(command, language, &bundle, debug)?.words;
            server.values.set("fork_server", [FORK_SERVER]);
            Ok::<_, BuildError>(server)
        });
        Ok(Program {
            fork_server: fork_server.and_then(Result::ok),
            language: Some(Arc::clone(language)),
            bundle,
            is_debug: debug,
            uses_shell: false,
            ignores_exit_code: false,
            launcher: Arc::clone(&self.launcher),
            invocation,
            built: Some(Arc::new(built)),
        })
    }

    /// Adds what the author needs to a compiler's message, and marks what they may not see.
    fn explain(
        &self,
        said: String,
        language: &Language,
        bundle: &Bundle,
        secrets: &Secrets,
        debug: bool,
    ) -> Result<String, BuildError> {
        let note = encoding_note(&bundle.not_utf8).map_or(String::new(), |note| note + "\n");
        if bundle.private.is_empty() {
            return Ok(note + &said);
        }
        let public = bundle.without_private_files();
        let said_alone = match self.built(language, &public, secrets, debug) {
            Err(BuildError::Refused(said_alone)) => said_alone,
            other => other.map(|_| String::new())?,
        };
        Ok(note + &with_private_part(&said_alone, &said, &public))
    }

    pub(super) fn built(
        &self,
        language: &Language,
        bundle: &Bundle,
        secrets: &Secrets,
        debug: bool,
    ) -> Result<CacheEntry, BuildError> {
        let recipe = (
            self.toolchain_stamp(language)?,
            debug,
            self.launcher.level().confines(),
            bundle.digest(),
            bundle.defers_check,
        );
        let key = blake3::hash(format!("{recipe:?}").as_bytes());
        let mut deed = "reused the build of";
        let built = self.cache.entry("builds", key, |folder| {
            deed = "built";
            for (name, text) in &language.library_files {
                let name = Path::new(OWN_LIBRARY).join(name);
                create_inside(folder, &name)?.write_all(text.as_bytes())?;
            }
            self.make(language, bundle, secrets, debug, folder)
        })?;
        tracing::info!("{deed} {} as {}", bundle.main, language.name);
        Ok(built)
    }

    fn make(
        &self,
        language: &Language,
        bundle: &Bundle,
        secrets: &Secrets,
        debug: bool,
        folder: &Path,
    ) -> Result<(), BuildError> {
        let Some(command) = language.compile.as_ref().filter(|_| !bundle.defers_check) else {
            return Ok(bundle.write_into(folder)?);
        };
        let mut invocation = self.invocation(command, language, bundle, debug)?;
        invocation.view.hidden = self.hidden(secrets);
        let header = (!debug)
            .then(|| self.precompiled_for(language, bundle))
            .flatten();
        if let Some(header) = &header {
            invocation
                .values
                .set("precompiled", [header.path().display()]);
            invocation.view.shown.push(header.path().to_owned());
        }
        let wants_cache = |text: &String| text.contains("{compiler_cache}");
        let own_cache = (language.env.values().chain([command]).any(wants_cache))
            .then(|| {
                self.cache
                    .entry("compilers", blake3::hash(language.id.as_bytes()), |_| {
                        Ok::<(), BuildError>(())
                    })
            })
            .transpose()?;
        if let Some(own_cache) = &own_cache {
            invocation
                .values
                .set("compiler_cache", [own_cache.path().display()]);
            invocation.view.writable.push(own_cache.path().to_owned());
        }
        if language.is_interpreted() && command.contains("{main}") {
            check_each(invocation, &self.launcher, language, bundle, folder)
        } else {
            compile_units(invocation, &self.launcher, language, bundle, folder)
        }
    }

    /// The programs that a language needs, the compiler first. Fails if one is not installed.
    pub fn tool_paths(&self, language: &Language) -> Result<Vec<PathBuf>, BuildError> {
        Ok(self
            .tools(language)?
            .into_iter()
            .map(|tool| tool.path)
            .collect())
    }

    fn tools(&self, language: &Language) -> Result<Vec<Tool>, BuildError> {
        let mut names = Vec::new();
        for command in language.compile.iter().chain([&language.run]) {
            names.extend(
                words(command, language)?
                    .into_iter()
                    .take(1)
                    .filter(|word| is_tool(word)),
            );
        }
        names.extend(language.needs.iter().cloned());
        names.dedup();
        let locate = |index: usize| language.locate.as_deref().filter(|_| index == 0);
        (names.iter().enumerate())
            .map(|(index, name)| self.tool(name, locate(index), language))
            .collect()
    }

    fn tool(
        &self,
        name: &str,
        locate: Option<&str>,
        language: &Language,
    ) -> Result<Tool, BuildError> {
        (self.toolchains.find(name, locate, &self.cache)).ok_or_else(|| BuildError::MissingTool {
            language: language.name.clone(),
            tool: name.to_owned(),
            advice: (language.install.clone())
                .unwrap_or_else(|| "install it, or put it on PATH".into()),
        })
    }

    /// Changes with the language's settings, its tools and the files of its libraries.
    pub fn toolchain_stamp(&self, language: &Language) -> Result<String, BuildError> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{language:?}").as_bytes());
        for tool in self.tools(language)? {
            hasher.update(tool.stamp.as_bytes());
        }
        for library in &language.libraries {
            let walk = walkdir::WalkDir::new(library)
                .follow_links(true)
                .sort_by_file_name();
            for entry in walk
                .into_iter()
                .filter_entry(|entry| entry.file_name() != ".git")
                .flatten()
            {
                hasher.update(stamp(entry.path()).as_bytes());
            }
        }
        Ok(hasher.finalize().to_string())
    }

    pub(super) fn invocation(
        &self,
        command: &str,
        language: &Language,
        bundle: &Bundle,
        debug: bool,
    ) -> Result<Invocation, BuildError> {
        let mut invocation = Invocation {
            words: words(command, language)?,
            env: language.env.clone(),
            ..Invocation::default()
        };
        invocation.use_tools(self.tools(language)?);
        if let Some(first) = invocation.words.first_mut().filter(|word| is_tool(word)) {
            *first = self
                .tool(first, None, language)?
                .path
                .to_string_lossy()
                .into_owned();
        }
        let mut flags = with_added(words(&language.flags, language)?, &bundle.flags);
        if debug {
            flags.extend(words(&language.debug_flags, language)?);
            invocation.env.extend(language.debug_env.clone());
        }
        invocation.use_libraries(&language.libraries);
        let values = &mut invocation.values;
        values.set("flags", flags);
        values.set("main", [argument(&bundle.main)]);
        values.set("sources", bundle.units.iter().map(|unit| argument(unit)));
        values.set("home", [std::env::home_dir().unwrap_or_default().display()]);
        values.set("precompiled", [""; 0]);
        values.set("compiler_cache", [""; 0]);
        values.set("main_class", [&bundle.main_class]);
        invocation.view.shown.extend(files_read_by(language));
        Ok(invocation)
    }

    pub(super) fn hidden(&self, secrets: &Secrets) -> BTreeSet<PathBuf> {
        let private = std::env::home_dir()
            .into_iter()
            .chain([self.cache.root().to_owned()]);
        (private.filter_map(|path| path.canonicalize().ok()))
            .chain(secrets.folders.iter().cloned())
            .collect()
    }
}

impl Invocation {
    fn use_libraries<'a>(&mut self, folders: impl IntoIterator<Item = &'a PathBuf>) {
        let folders = Vec::from_iter(folders.into_iter().map(|path| path.to_string_lossy()));
        self.values.set("library", &folders);
        self.values.set("libraries", [folders.join(":")]);
    }

    pub(super) fn use_tools(&mut self, tools: impl IntoIterator<Item = Tool>) {
        for tool in tools {
            let folder = tool.path.parent().unwrap_or(&tool.path).to_owned();
            // The system's folders come last in any case, so that they cover no other tool.
            if !self.search.contains(&folder)
                && !["/usr/bin", "/bin"].map(PathBuf::from).contains(&folder)
            {
                self.search.push(folder);
            }
            self.view.shown.extend(tool.shown);
        }
    }
}

fn words(command: &str, language: &Language) -> Result<Vec<String>, BuildError> {
    shlex::split(command)
        .ok_or_else(|| language.misconfigured(format_args!("a quote is not closed in `{command}`")))
}

fn is_tool(word: &str) -> bool {
    !word.contains('{') && !word.starts_with("./")
}

/// A path that ends in `*` stands for every name that starts so.
pub(super) fn files_read_by(language: &Language) -> Vec<PathBuf> {
    let expand = |path: &PathBuf| -> Vec<PathBuf> {
        let Some(start) = path.to_str().and_then(|text| text.strip_suffix('*')) else {
            return vec![path.clone()];
        };
        let neighbours = fs::read_dir(path.with_file_name(""))
            .into_iter()
            .flatten()
            .flatten();
        neighbours
            .map(|entry| entry.path())
            .filter(|path| path.to_string_lossy().starts_with(start))
            .collect()
    };
    language
        .libraries
        .iter()
        .chain(&language.reads)
        .flat_map(expand)
        .collect()
}
