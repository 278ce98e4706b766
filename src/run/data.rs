//! The content that a run is given, wherever it lies.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use crate::files::copy_clean;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Data<'a> {
    /// A file, byte for byte.
    File(&'a Path),
    /// A file without the marks of the editor that saved it.
    Text(&'a Path),
    Bytes(&'a [u8]),
    /// What an earlier run wrote.
    Output(&'a File),
}

impl Data<'_> {
    pub const EMPTY: Self = Self::Bytes(&[]);

    /// The same data, but a text file is taken byte for byte.
    pub fn as_saved(self) -> Self {
        match self {
            Self::Text(path) => Self::File(path),
            other => other,
        }
    }

    pub fn copy_to(self, to: &mut impl Write) -> io::Result<()> {
        match self {
            Self::File(path) => io::copy(&mut Self::open(path)?, to).map(drop),
            Self::Text(path) => copy_clean(Self::open(path)?, to),
            Self::Bytes(bytes) => to.write_all(bytes),
            Self::Output(mut file) => {
                file.rewind()?;
                io::copy(&mut file, to).map(drop)
            }
        }
    }

    /// The size as it is stored.
    pub fn size(self) -> io::Result<u64> {
        Ok(match self {
            Self::File(path) | Self::Text(path) => path.metadata()?.len(),
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Output(file) => file.metadata()?.len(),
        })
    }

    pub fn to_vec(self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes)?;
        Ok(bytes)
    }

    /// Opens a file, with its name in the error.
    pub fn open(path: &Path) -> io::Result<File> {
        File::open(path).map_err(|error| {
            let message = format!("cannot read {}: {error}", path.display());
            io::Error::new(error.kind(), message)
        })
    }
}

/// All of a file, wherever its offset is.
pub(crate) fn contents(file: &File) -> io::Result<Vec<u8>> {
    Data::Output(file).to_vec()
}

/// The first `most` bytes of a file, wherever its offset is.
pub(crate) fn start_of(mut file: &File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
