//! What a compiler can prepare once for all builds: `bits/stdc++.h` precompiled, and an archive of
//! the classes of `javac`. Either is most of the time that a contest program takes to build.

use std::fs::{self, File};
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::Ordering;

use regex::bytes::Regex;

use super::compile::compile;
use super::session::Invocation;
use super::{BuildError, Builder, Bundle, CacheEntry, Language};

const HEADER: &str = "bits/stdc++.h";
const KIND: &str = "headers";

/// With this many sources in one command, making the header first is the faster way.
const WORTH_WAITING_FROM: u32 = 6;

/// Anything but comments before the header could change what it means.
static STARTS_WITH_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s-u)\A(?:\s|//[^\n]*|/\*(?:[^*]|\*+[^*/])*\*+/)*#\s*include\s*[<"]bits/stdc\+\+\.h[>"]"#)
        .expect("the pattern is valid")
});

impl Builder {
    /// The folder of what was prepared, if this source can use it and it exists.
    pub(super) fn precompiled_for(
        &self,
        language: &Language,
        bundle: &Bundle,
    ) -> Option<CacheEntry> {
        let fits = !is_for_header(language)
            || !bundle.files.contains_key(HEADER)
                && STARTS_WITH_HEADER.is_match(bundle.main_text());
        let is_wanted = self.config.precompile_headers && language.precompile.is_some() && fits;
        let (_, key) = is_wanted.then(|| self.precompiling(language))?.ok()?;
        if let Some(entry) = self.cache.find(KIND, key) {
            return Some(entry);
        }
        if self.header_misses.fetch_add(1, Ordering::Relaxed) + 1 == WORTH_WAITING_FROM {
            self.precompile_for(language).ok()?;
        }
        self.cache.find(KIND, key)
    }

    /// Whether a build of this process would have been faster after [`Self::precompile`].
    pub fn missed_precompiled_header(&self) -> bool {
        (1..WORTH_WAITING_FROM).contains(&self.header_misses.load(Ordering::Relaxed))
    }

    /// Prepares what it can for each language that is installed.
    pub fn precompile(&self) -> Result<(), BuildError> {
        let languages = self.config.languages.iter();
        let outcomes = Vec::from_iter(
            (languages.filter(|language| language.precompile.is_some()))
                .map(|language| self.precompile_for(language)),
        );
        (outcomes.into_iter())
            .filter(|outcome| !matches!(outcome, Err(BuildError::MissingTool { .. })))
            .collect()
    }

    /// Does nothing where the result exists, or another process is making it.
    fn precompile_for(&self, language: &Language) -> Result<(), BuildError> {
        let (invocation, key) = self.precompiling(language)?;
        fs::create_dir_all(self.cache.root())?;
        let turn = File::create(
            self.cache
                .root()
                .join(format!("{}.lock", &key.to_hex()[..16])),
        )?;
        if turn.try_lock().is_err() {
            return Ok(());
        }
        let prepare = |folder: &Path| {
            compile(
                &invocation,
                &self.launcher,
                language,
                &sample(language),
                Some(folder),
            )?;
            if is_for_header(language) {
                fs::create_dir(folder.join("bits"))?;
                fs::rename(
                    folder.join("header.gch"),
                    folder.join(format!("{HEADER}.gch")),
                )?;
            }
            Ok(())
        };
        self.cache.entry(KIND, key, prepare).map(drop)
    }

    fn precompiling(&self, language: &Language) -> Result<(Invocation, blake3::Hash), BuildError> {
        let command = language.precompile.as_deref().unwrap_or_default();
        let invocation = self.invocation(command, language, &sample(language), false)?;
        let key = blake3::hash(
            format!(
                "{:?}",
                (command, &language.flags, self.toolchain_stamp(language)?)
            )
            .as_bytes(),
        );
        Ok((invocation, key))
    }
}

/// A language that gives no sample of its own precompiles the header.
fn is_for_header(language: &Language) -> bool {
    language.precompile_sample.is_none()
}

fn sample(language: &Language) -> Bundle {
    let (main, text) = match language
        .precompile_sample
        .as_ref()
        .zip(language.endings.first())
    {
        Some((text, ending)) => (format!("Sample.{ending}"), text.clone()),
        None => ("header.h".into(), format!("#include <{HEADER}>\n")),
    };
    Bundle {
        units: vec![main.clone()],
        files: [(main.clone(), text.into_bytes())].into(),
        main,
        ..Bundle::default()
    }
}
