//! Tells a toolchain that builds nothing from a source that does not build.

use super::{BuildError, Builder, Bundle, Language, Secrets};

const MOST_LINES_SAID: usize = 3;

impl Builder {
    /// Builds the language's smallest program. The cache remembers a success.
    pub fn probe(&self, language: &Language, debug: bool) -> Result<(), BuildError> {
        self.build_smallest(language, &[], debug)
    }

    /// Fails if the toolchain refuses these flags, which is no fault of a submission.
    pub fn probe_flags(&self, language: &Language, flags: &[String]) -> Result<(), BuildError> {
        if flags.is_empty() {
            return Ok(());
        }
        let mut trying = language.clone();
        // An interpreter first sees its flags in a run.
        if language.is_interpreted() && language.run.contains("{flags}") {
            trying.compile = Some(language.run.replace("{folder}", "."));
            trying.probe.get_or_insert_default();
        }
        self.build_smallest(&trying, flags, false)
            .map_err(|error| match error {
                BuildError::BrokenTool { language, said } => BuildError::BrokenFlags {
                    language,
                    flags: flags.join(" "),
                    said,
                },
                other => other,
            })
    }

    fn build_smallest(
        &self,
        language: &Language,
        flags: &[String],
        debug: bool,
    ) -> Result<(), BuildError> {
        let Some((text, ending)) = language.probe.as_ref().zip(language.endings.first()) else {
            return Ok(());
        };
        let main: String = format!("main.{ending}");
        let bundle = Bundle {
            language: language.id.clone(),
            flags: flags.to_vec(),
            units: vec![main.clone()],
            files: [(main.clone(), format!("{text}\n").into_bytes())].into(),
            main,
            ..Bundle::default()
        };
        match self.built(language, &bundle, &Secrets::default(), debug) {
            Err(BuildError::Refused(said)) => Err(BuildError::BrokenTool {
                language: language.name.clone(),
                said: Vec::from_iter(said.lines().take(MOST_LINES_SAID)).join("\n"),
            }),
            other => other.map(drop),
        }
    }
}
