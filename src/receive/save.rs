//! Gives a received problem a folder of its own, and changes none that is there.

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::files::{MIB, read_clean, read_limited};
use crate::package::{CompanionProblem, LARGEST_MESSAGE, SPEC_FILE, is_test_folder};

/// In characters, so that the name fits in 255 bytes in any script.
const LONGEST_NAME: usize = 50;
const MOST_NAMESAKES: usize = 1000;

pub(crate) struct Saved {
    pub problem: CompanionProblem,
    pub folder: PathBuf,
    /// Whether it had been received before, so that nothing was written.
    pub was_there: bool,
}

pub(super) fn save(problem: CompanionProblem, parent: &Path) -> io::Result<Saved> {
    let name = folder_name(&problem.name);
    let draft = (tempfile::Builder::new().prefix(".grader-"))
        .permissions(fs::Permissions::from_mode(0o777))
        .tempdir_in(parent)?;
    problem.write_into(draft.path())?;
    let numbered = (2..=MOST_NAMESAKES).map(|number| format!("{name}-{number}"));
    for name in [name.clone()].into_iter().chain(numbered) {
        let folder = parent.join(name);
        // Making the folder claims the name, and a rename replaces only an empty folder.
        let was_there = match fs::create_dir(&folder) {
            Ok(()) => fs::rename(draft.path(), &folder).map(|()| false)?,
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) if holds(&folder, &problem) => true,
            Err(_) => continue,
        };
        return Ok(Saved {
            problem,
            folder,
            was_there,
        });
    }
    Err(io::Error::other(format!(
        "too many folders are named {name}"
    )))
}

/// The user may have added tests and settings since.
fn holds(folder: &Path, problem: &CompanionProblem) -> bool {
    let spec = read_clean(&folder.join(SPEC_FILE), MIB);
    spec.is_ok_and(|spec| spec.starts_with(problem.heading().as_bytes()))
        && problem.sample_files().all(|(name, text)| {
            read_limited(&folder.join(name), LARGEST_MESSAGE)
                .is_ok_and(|saved| saved == text.as_bytes())
        })
}

/// `G. Castle Defense` becomes `g-castle-defense`.
fn folder_name(title: &str) -> String {
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let words = title.split(|sign: char| !sign.is_alphanumeric());
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    let name = String::from_iter(name.chars().take(LONGEST_NAME));
    match name.trim_end_matches('-') {
        "" => "problem".into(),
        // A folder with such a name would make the one around it look like a problem.
        name if is_test_folder(name) => format!("problem-{name}"),
        name => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_title_gives_one_plain_name(title in r"(\PC|[./\\\x00\n~-]){0,300}") {
            let name = folder_name(&title);
            prop_assert!(name.starts_with(char::is_alphanumeric) && name.len() < 250);
            prop_assert!(name.chars().all(|sign| sign.is_alphanumeric() || sign == '-'));
        }
    }
}
