//! Turns a source into a program, through the cache.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use super::compile::compile;
use super::gather::gather;
use super::language::EXECUTABLE;
use super::session::Invocation;
use super::toolchain::{Tool, Toolchains, stamp};
use super::{
    BuildError, Bundle, Cache, CacheEntry, Config, Language, Languages, Program, Secrets, Source,
    SourcePath, java,
};
use crate::sandbox::Launcher;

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
        let is_confined: bool = self.launcher.level().confines() || self.gathers_for_others;
        gather(source, self.languages(), is_confined)
    }

    /// With `debug`, a language that has sanitizers or overflow checks is built with them.
    pub fn build(
        &self,
        source: &Source,
        secrets: &Secrets,
        debug: bool,
    ) -> Result<Program, BuildError> {
        let bundle: Bundle = match source {
            Source::Path(path) => self.gather(path)?,
            Source::Bundle(bundle) => bundle.clone(),
            Source::Command { line, readable } => return self.command(line, readable, secrets),
        };
        let language: &Arc<Language> = self
            .languages()
            .named(&bundle.language)
            .map_err(BuildError::Unusable)?;
        let debug: bool = debug && !language.debug_flags.is_empty();
        let built: Result<CacheEntry, BuildError> = self.built(language, &bundle, secrets, debug);
        if let Err(BuildError::Refused(_)) = built {
            self.probe(language, debug)?;
        }
        let built: CacheEntry = built?;

        let mut invocation: Invocation =
            self.invocation(&language.run, language, &bundle, debug)?;
        if let Some(name) = interpreter(&bundle).filter(|_| language.id == EXECUTABLE) {
            invocation.use_tools([self.tool(&name, None, language)?]);
        }
        invocation.values.set("folder", [built.path().display()]);
        invocation.values.set("main", [&bundle.main]);
        invocation.view.shown.push(built.path().to_owned());
        invocation.view.hidden = self.hidden(secrets);
        Ok(Program {
            language: Some(Arc::clone(language)),
            bundle,
            is_debug: debug,
            uses_shell: false,
            launcher: Arc::clone(&self.launcher),
            invocation,
            built: Some(built),
        })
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
        );
        let key: blake3::Hash = blake3::hash(format!("{recipe:?}").as_bytes());
        self.cache.entry("builds", key, |folder| {
            self.make(language, bundle, secrets, debug, folder)
        })
    }

    fn make(
        &self,
        language: &Language,
        bundle: &Bundle,
        secrets: &Secrets,
        debug: bool,
        folder: &Path,
    ) -> Result<(), BuildError> {
        let Some(command) = &language.compile else {
            return Ok(bundle.write_into(folder)?);
        };
        let mut invocation: Invocation = self.invocation(command, language, bundle, debug)?;
        invocation.view.hidden = self.hidden(secrets);
        let header: Option<CacheEntry> = (!debug)
            .then(|| self.precompiled_for(language, bundle))
            .flatten();
        if let Some(header) = &header {
            invocation
                .values
                .set("precompiled", [header.path().display()]);
            invocation.view.shown.push(header.path().to_owned());
        }
        let wants_cache = |text: &String| text.contains("{compiler_cache}");
        let own_cache: Option<CacheEntry> =
            (language.env.values().chain([command]).any(wants_cache))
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
        compile(&invocation, &self.launcher, language, bundle, folder)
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
        let mut names: Vec<String> = Vec::new();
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
        let mut flags: Vec<String> = words(&language.flags, language)?;
        flags.extend(bundle.standard_flag());
        if debug {
            flags.extend(words(&language.debug_flags, language)?);
            invocation.env.extend(language.debug_env.clone());
        }
        // A name that starts with a dash or an at sign must not be read as an option.
        let argument = |name: &String| match name.starts_with(['-', '@']) {
            true => format!("./{name}"),
            false => name.clone(),
        };
        let libraries: Vec<_> = language
            .libraries
            .iter()
            .map(|path| path.to_string_lossy())
            .collect();
        let values = &mut invocation.values;
        values.set("flags", flags);
        values.set("main", [argument(&bundle.main)]);
        values.set("sources", bundle.units.iter().map(argument));
        values.set("library", &libraries);
        values.set("libraries", [libraries.join(":")]);
        values.set("precompiled", [""; 0]);
        values.set("compiler_cache", [""; 0]);
        if command.contains("{main_class}") {
            values.set("main_class", [java::classes(bundle.main_text()).main]);
        }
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
    pub(super) fn use_tools(&mut self, tools: impl IntoIterator<Item = Tool>) {
        for tool in tools {
            let folder: PathBuf = tool.path.parent().unwrap_or(&tool.path).to_owned();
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

/// The program that a `#!/usr/bin/env` line names. Left to `env`, its absence would be a crash.
fn interpreter(bundle: &Bundle) -> Option<String> {
    let first: &[u8] = bundle.main_text().split(|byte| *byte == b'\n').next()?;
    let line = String::from_utf8_lossy(first.strip_prefix(b"#!")?);
    let mut words = line.split_whitespace();
    words.next().filter(|word| word.ends_with("/env"))?;
    let name: &str = words.find(|word| !word.starts_with('-') && !word.contains('='))?;
    (!name.contains('/')).then(|| name.to_owned())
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
