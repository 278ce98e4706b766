//! A precompiled `bits/stdc++.h`, which is most of the time that a contest program takes to build.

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
    /// The folder to search for the precompiled header, if this source can use one that exists.
    pub(super) fn precompiled_for(
        &self,
        language: &Language,
        bundle: &Bundle,
    ) -> Option<CacheEntry> {
        let is_wanted: bool = self.config.precompile_headers
            && language.precompile.is_some()
            && (bundle.standard_flag()).is_none_or(|flag| language.flags.contains(&flag))
            && !bundle.files.contains_key(HEADER)
            && STARTS_WITH_HEADER.is_match(bundle.main_text());
        let (_, key) = is_wanted.then(|| self.precompiling(language))?.ok()?;
        if let Some(entry) = self.cache.find(KIND, key) {
            return Some(entry);
        }
        if self.header_misses.fetch_add(1, Ordering::Relaxed) + 1 == WORTH_WAITING_FROM {
            self.precompile().ok()?;
        }
        self.cache.find(KIND, key)
    }

    /// Whether a build of this process would have been faster after [`Self::precompile`].
    pub fn missed_precompiled_header(&self) -> bool {
        (1..WORTH_WAITING_FROM).contains(&self.header_misses.load(Ordering::Relaxed))
    }

    /// Does nothing where the header exists, or another process is making it.
    pub fn precompile(&self) -> Result<(), BuildError> {
        fs::create_dir_all(self.cache.root())?;
        let turn = File::create(self.cache.root().join("headers.lock"))?;
        if turn.try_lock().is_err() {
            return Ok(());
        }
        for language in self
            .config
            .languages
            .iter()
            .filter(|language| language.precompile.is_some())
        {
            let (invocation, key) = self.precompiling(language)?;
            self.cache
                .entry(KIND, key, |folder: &Path| -> Result<(), BuildError> {
                    compile(
                        &invocation,
                        &self.launcher,
                        language,
                        &header_source(),
                        folder,
                    )?;
                    fs::create_dir(folder.join("bits"))?;
                    Ok(fs::rename(
                        folder.join("header.gch"),
                        folder.join(format!("{HEADER}.gch")),
                    )?)
                })?;
        }
        Ok(())
    }

    fn precompiling(&self, language: &Language) -> Result<(Invocation, blake3::Hash), BuildError> {
        let command: &str = language.precompile.as_deref().unwrap_or_default();
        let invocation: Invocation = self.invocation(command, language, &header_source(), false)?;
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

fn header_source() -> Bundle {
    Bundle {
        main: "header.h".into(),
        units: vec!["header.h".into()],
        files: [("header.h".into(), format!("#include <{HEADER}>\n").into())].into(),
        ..Bundle::default()
    }
}
