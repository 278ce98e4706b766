//! Runs a submission in Python on PyPy, as Kattis does, unless it needs what this PyPy lacks.

use super::{BuildError, Bundle, Language, Languages, SourcePath};

const CPYTHON: &str = "python";
const PYPY: &str = "pypy";
const CHECK: &str = include_str!("pypy_check.py");

/// Moves the bundle to PyPy where the problem prefers that, and nobody has named a language.
pub(super) fn prefer(
    bundle: &mut Bundle,
    source: &SourcePath,
    languages: &Languages,
    is_installed: impl Fn(&Language) -> bool,
) {
    let is_preferred = (source.problem.as_ref()).is_some_and(|problem| problem.prefers_pypy);
    if is_preferred
        && source.language.is_none()
        && bundle.language == CPYTHON
        && languages.named(PYPY).is_ok_and(|pypy| is_installed(pypy))
    {
        bundle.language = PYPY.into();
        bundle.may_need_cpython = true;
    }
}

/// Moves it back if PyPy cannot run it. `compile` builds it as the given language.
pub(super) fn fall_back(
    bundle: &mut Bundle,
    languages: &Languages,
    compile: impl Fn(&Language, &Bundle) -> Result<(), BuildError>,
) -> Result<(), BuildError> {
    if !bundle.may_need_cpython {
        return Ok(());
    }
    let pypy = languages.named(PYPY).map_err(BuildError::Unusable)?;
    let interpreter = shlex::split(&pypy.run).and_then(|words| words.into_iter().next());
    let words = [&interpreter.unwrap_or_default(), "-I", "-c", CHECK];
    let checking = Language {
        compile: shlex::try_join(words).ok(),
        ..Language::clone(pypy)
    };
    match compile(&checking, bundle) {
        Err(BuildError::Refused(reason)) => {
            tracing::info!("{} runs on CPython: {}", bundle.main, reason.trim());
            bundle.language = CPYTHON.into();
            Ok(())
        }
        other => other,
    }
}
