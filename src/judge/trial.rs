//! One input and its answer, whether stored or just made.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::LazyLock;

use crate::files::copy_clean;
use crate::problem::{Test, TestSettings};

static USUAL_SETTINGS: LazyLock<TestSettings> = LazyLock::new(TestSettings::default);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Data<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Trial<'a> {
    pub name: &'a str,
    pub is_public: bool,
    pub input: Data<'a>,
    pub answer: Data<'a>,
    pub settings: &'a TestSettings,
}

impl<'a> Trial<'a> {
    pub fn of_bytes(name: &'a str, input: &'a [u8], answer: &'a [u8]) -> Self {
        Self {
            name,
            is_public: true,
            input: Data::Bytes(input),
            answer: Data::Bytes(answer),
            settings: &USUAL_SETTINGS,
        }
    }
}

impl<'a> From<&'a Test> for Trial<'a> {
    fn from(test: &'a Test) -> Self {
        Self {
            name: &test.name,
            is_public: test.is_public,
            input: Data::File(&test.input),
            answer: test.answer.as_deref().map_or(Data::Bytes(&[]), Data::File),
            settings: test.settings.as_deref().unwrap_or(&USUAL_SETTINGS),
        }
    }
}

impl Data<'_> {
    /// Unless `as_saved`, a file loses its byte-order mark, and its lines end in LF.
    pub fn copy_to(self, to: &mut impl Write, as_saved: bool) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => to.write_all(bytes),
            Self::File(path) if as_saved => io::copy(&mut open(path)?, to).map(drop),
            Self::File(path) => copy_clean(open(path)?, to),
        }
    }
}

pub(super) fn open(path: &Path) -> io::Result<File> {
    File::open(path).map_err(|error| {
        io::Error::new(
            error.kind(),
            format!("cannot read {}: {error}", path.display()),
        )
    })
}

/// The first `most` bytes of a file, wherever its offset is.
pub(super) fn start_of(mut file: &File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    io::Seek::rewind(&mut file)?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
