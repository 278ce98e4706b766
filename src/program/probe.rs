//! Tells a toolchain that builds nothing from a source that does not build.

use super::{BuildError, Builder, Bundle, Language, Secrets};

const MOST_LINES_SAID: usize = 3;

impl Builder {
    /// Builds the language's smallest program. The cache remembers a success.
    pub fn probe(&self, language: &Language, debug: bool) -> Result<(), BuildError> {
        let Some((text, ending)) = language.probe.as_ref().zip(language.endings.first()) else {
            return Ok(());
        };
        let main: String = format!("main.{ending}");
        let bundle = Bundle {
            language: language.id.clone(),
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
