//! The encoding of the names in a zip that does not mark them as UTF-8.

use std::fmt;
use std::str::FromStr;

use encoding_rs::Encoding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ZipEncoding {
    /// What Windows uses in America. `encoding_rs` lacks it, and the zip library has it.
    Cp437,
    Other(&'static Encoding),
}

impl Default for ZipEncoding {
    fn default() -> Self {
        Self::Other(encoding_rs::UTF_8)
    }
}

impl FromStr for ZipEncoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        if label.eq_ignore_ascii_case("cp437") {
            return Ok(Self::Cp437);
        }
        Encoding::for_label(label.as_bytes())
            .filter(|encoding| encoding.is_ascii_compatible())
            .map(Self::Other)
            .ok_or("write one such as gbk, big5, shift_jis, euc-kr, cp866, cp437 or windows-1252")
    }
}

impl fmt::Display for ZipEncoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Cp437 => "cp437",
            Self::Other(encoding) => encoding.name(),
        })
    }
}
