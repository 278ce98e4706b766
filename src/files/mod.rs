//! Reads files as people save them, and writes files so that nothing is lost.

mod archive;
mod atomic;
mod names;
mod naming;
mod settings;
mod text;
mod units;
mod unpack;
mod unzip;
mod zip_encoding;

pub(crate) use archive::{Archive, archive_stem, is_archive};
pub(crate) use atomic::{write_atomically, write_derived, write_new};
pub(crate) use names::{alphabetical, child_named, ending, is_clutter, nearest, without_accents};
pub(crate) use naming::{Likeness, Naming};
pub(crate) use settings::{SettingsError, SettingsFile};
pub(crate) use text::{copy_clean, read_clean, read_limited};
pub(crate) use units::{KIB, MIB, Size, Time};
pub(crate) use unpack::{Room, Unzipped, ZipLimits, fitting_name};
pub(crate) use unzip::Zip;
pub(crate) use zip_encoding::ZipEncoding;
