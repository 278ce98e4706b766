//! `-c COMMAND`: a command line as a program. Confined, it sees the files that it names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::session::Invocation;
use super::toolchain::Tool;
use super::{BuildError, Builder, Bundle, Program, Secrets};

const SHELL_SIGNS: [char; 12] = ['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '~', '\n'];
const SHELL_WORDS: [&str; 6] = ["exit", "exec", "cd", "ulimit", "read", ":"];

impl Builder {
    pub(super) fn command(
        &self,
        line: &str,
        readable: &[PathBuf],
        secrets: &Secrets,
    ) -> Result<Program, BuildError> {
        let mut words = shlex::split(line)
            .filter(|words| !words.is_empty())
            .ok_or_else(|| {
                BuildError::Unusable("the command is empty, or a quote in it is not closed".into())
            })?;
        let uses_shell = line.contains(SHELL_SIGNS)
            || words[0].contains('=')
            || SHELL_WORDS.contains(&words[0].as_str());
        let here = std::env::current_dir()?;
        let home = std::env::home_dir().unwrap_or_default();
        let data: BTreeSet<PathBuf> = secrets
            .files
            .iter()
            .filter_map(|file| file.canonicalize().ok())
            .collect();

        let mut invocation = Invocation::default();
        invocation.view.shown = readable.iter().map(|path| here.join(path)).collect();
        let pieces = words.iter().flat_map(|word| {
            let parts =
                word.split(|sign: char| SHELL_SIGNS.contains(&sign) || " =:".contains(sign));
            parts.chain([word.as_str()]).filter(|part| !part.is_empty())
        });
        for piece in pieces {
            let path = here.join(piece);
            match path.canonicalize() {
                Ok(real) if data.contains(&real) || home.starts_with(&real) => {}
                // The sandbox has its own devices, processes and temporary folder.
                Ok(real)
                    if ["/dev", "/proc", "/sys"]
                        .iter()
                        .any(|own| path.starts_with(own))
                        || real == Path::new("/tmp") => {}
                Ok(_) => invocation.view.shown.push(plain(&path)),
                Err(_) => invocation.use_tools(self.tool_named(piece)),
            }
        }
        if uses_shell {
            words = vec!["/bin/sh".into(), "-c".into(), line.into()];
        } else {
            let program = if words[0].contains('/') {
                Some(plain(&here.join(&words[0]))).filter(|path| path.is_file())
            } else {
                self.tool_named(&words[0]).map(|tool| tool.path)
            };
            let program = program.ok_or_else(|| BuildError::MissingCommand(words[0].clone()))?;
            words[0] = program.to_string_lossy().into_owned();
        }
        invocation.words = words;
        invocation.view.shown.extend(self.system_files());
        invocation.view.start = Some(here);
        invocation.view.hidden = self.hidden(secrets).into_iter().chain(data).collect();
        Ok(Program {
            language: None,
            bundle: Bundle::default(),
            is_debug: false,
            uses_shell,
            ignores_exit_code: false,
            launcher: Arc::clone(&self.launcher),
            invocation,
            fork_server: None,
            built: None,
        })
    }

    /// A program on `PATH`, found as the language that uses it would find it.
    fn tool_named(&self, name: &str) -> Option<Tool> {
        if name.contains('/') {
            return None;
        }
        let user = self.config.languages.iter().find(|language| {
            let first = |command: &String| command.split(' ').next() == Some(name);
            language.compile.iter().any(first)
                || language.interpreters.iter().any(|known| known == name)
        });
        let locate = user.and_then(|language| language.locate.as_deref());
        self.toolchains.find(name, locate, &self.cache)
    }

    fn system_files(&self) -> Vec<PathBuf> {
        self.config
            .languages
            .iter()
            .flat_map(|language| super::builder::files_read_by(language))
            .collect()
    }
}

/// The path with no `.` or `..` in its folders. A link at its end keeps its name.
fn plain(path: &Path) -> PathBuf {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    in_real_folder()
        .or_else(|| path.canonicalize().ok())
        .unwrap_or_else(|| path.to_owned())
}
