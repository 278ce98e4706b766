//! Builds a program with one of its files rewritten, as a mutant is.

use super::syntax::SELECTOR;
use super::{BuildError, Builder, Bundle, Program, Secrets, Source};

const REFUSALS: &str = "refusals";

/// A program that is built when it is needed, so that hundreds of them hold no files open.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub bundle: Bundle,
    /// Which of the mutants in it runs, where it holds several.
    pub number: Option<usize>,
}

impl Variant {
    pub fn new(original: &Bundle, file: &str, text: String) -> Self {
        let mut bundle = original.clone();
        bundle.files.insert(file.to_owned(), text.into_bytes());
        // The original's build has settled which interpreter runs it.
        bundle.may_need_cpython = false;
        Self {
            bundle,
            number: None,
        }
    }
}

impl Builder {
    /// Unlike other builds, one that the compiler refuses is remembered too, since many are.
    pub fn build_variant(
        &self,
        variant: &Variant,
        secrets: &Secrets,
    ) -> Result<Program, BuildError> {
        let Variant { bundle, number } = variant;
        let language = (self.languages().named(&bundle.language)).map_err(BuildError::Unusable)?;
        let recipe = (self.toolchain_stamp(language)?, bundle.digest());
        let key = blake3::hash(format!("{recipe:?}").as_bytes());
        if let Some(said) = self.cache.read(REFUSALS, key) {
            return Err(BuildError::Refused(String::from_utf8_lossy(&said).into()));
        }
        let mut built = self.build(&Source::Bundle(bundle.clone()), secrets, false);
        match (&mut built, number) {
            (Ok(program), Some(number)) => {
                (program.invocation.env).insert(SELECTOR.into(), number.to_string());
            }
            // A compiler that was stopped or killed may finish another time.
            (Err(BuildError::Refused(said)), _)
                if !said.starts_with("the compiler ") && !said.contains("Killed") =>
            {
                self.cache.write(REFUSALS, key, said.as_bytes());
            }
            _ => {}
        }
        built
    }
}
