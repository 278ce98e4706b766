//! The command that runs one test again.

use std::path::Path;

/// `words` name the solution and repeat the options that can change a verdict.
pub(super) fn command(problem: &Path, words: &[String], test: &str) -> String {
    line("test", problem, &[words, &option("--only", test)].concat())
}

/// Any command on a problem, quoted for a shell.
pub(super) fn line(command: &str, problem: &Path, words: &[String]) -> String {
    let mut line = vec!["grader".to_owned(), command.into()];
    if problem != Path::new(".") {
        line.extend(option("-p", &problem.to_string_lossy()));
    }
    line.extend_from_slice(words);
    let quoted = |word: &String| shlex::try_quote(word).unwrap_or_default().into_owned();
    line.iter().map(quoted).collect::<Vec<String>>().join(" ")
}

pub(super) fn option(name: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') {
        vec![format!("{name}={value}")]
    } else {
        vec![name.to_owned(), value.to_owned()]
    }
}
