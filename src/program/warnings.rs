//! Asks the compiler for the few warnings that usually mean a bug.
//!
//! It is a build of its own, so that these flags never meet a problem's `-Werror` and change a verdict.

use std::fs;
use std::path::Path;

use serde::Serialize;

use super::compile::compile;
use super::{BuildError, Builder, Program, Secrets};

const FILE: &str = "warnings.txt";
const MOST_WARNINGS: usize = 5;
const LONGEST_TEXT: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Warning {
    pub file: String,
    pub line: usize,
    pub message: String,
    /// That line of the source.
    pub text: String,
}

impl Builder {
    /// Those about the program's own files. Empty where the language has none, or anything fails.
    pub fn warnings(&self, program: &Program, secrets: &Secrets) -> Vec<Warning> {
        let said = self
            .said_with_warnings(program, secrets)
            .unwrap_or_default();
        let bundle = &program.bundle;
        let parse = |line: &str| {
            let (place, message) = line.split_once(": warning: ")?;
            let mut place = place.trim_start_matches("./").split(':');
            let (file, line) = (place.next()?, place.next()?.parse::<usize>().ok()?);
            let source = (bundle.files.get(file)).filter(|_| !bundle.extra.contains(file))?;
            let text = source
                .split(|&byte| byte == b'\n')
                .nth(line.checked_sub(1)?)?;
            let text = String::from_utf8_lossy(text.trim_ascii());
            let (message, flag) = message.rsplit_once(" [")?;
            // The compiler's own choice of warnings is mostly about style.
            let mut asked = program.language.as_ref()?.warning_flags.split(' ');
            asked
                .any(|it| it == flag.trim_end_matches([']', '=']))
                .then(|| Warning {
                    file: file.to_owned(),
                    line,
                    message: message.chars().take(LONGEST_TEXT).collect(),
                    text: text.chars().take(LONGEST_TEXT).collect(),
                })
        };
        // A warning may quote a private file through a macro or a type.
        let lines = said.lines().filter(|_| bundle.private.is_empty());
        let mut warnings = Vec::from_iter(lines.filter_map(parse));
        warnings.dedup_by(|one, other| (&one.file, one.line) == (&other.file, other.line));
        warnings.truncate(MOST_WARNINGS);
        warnings
    }

    fn said_with_warnings(&self, program: &Program, secrets: &Secrets) -> Option<String> {
        let language = (program.language.as_ref()).filter(|it| !it.warning_flags.is_empty())?;
        let mut bundle = program.bundle.clone();
        bundle.flags.extend(shlex::split(&language.warning_flags)?);
        let recipe = (self.toolchain_stamp(language).ok()?, bundle.digest());
        let make = |folder: &Path| {
            let command = language.compile.as_deref().unwrap_or_default();
            let mut invocation = self.invocation(command, language, &bundle, false)?;
            invocation.view.hidden = self.hidden(secrets);
            let header = self.precompiled_for(language, &program.bundle);
            if let Some(header) = &header {
                (invocation.values).set("precompiled", [header.path().display()]);
                invocation.view.shown.push(header.path().to_owned());
            }
            let said = match compile(&invocation, &self.launcher, language, &bundle, None) {
                Err(BuildError::Refused(said)) => said,
                other => other?,
            };
            Ok::<_, BuildError>(fs::write(folder.join(FILE), said)?)
        };
        let key = blake3::hash(format!("{recipe:?}").as_bytes());
        let entry = self.cache.entry("warnings", key, make).ok()?;
        fs::read_to_string(entry.path().join(FILE)).ok()
    }
}
