//! Text without the marks of the editor that saved it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use super::Size;
use crate::compare::decoded;

/// Copies text with no byte-order mark, as UTF-8, and with LF for CRLF and for CR.
pub(crate) fn copy_clean(from: impl Read, to: &mut impl Write) -> io::Result<()> {
    let mut from = decoded(from);
    let mut buffer = [0; 32 * 1024];
    let mut clean = Vec::new();
    loop {
        let chunk = match from.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            other => &buffer[..other?],
        };
        let mut start = 0;
        clean.clear();
        // Each CR that is left comes before an LF.
        for at in memchr::memchr_iter(b'\r', chunk) {
            clean.extend_from_slice(&chunk[start..at]);
            start = at + 1;
        }
        to.write_all(&clean)?;
        to.write_all(&chunk[start..])?;
    }
}

/// Reads a file of at most `most` bytes, as it is.
pub(crate) fn read_limited(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {}", Size(most)));
    let file = File::open(path)?;
    let size: u64 = file.metadata()?.len();
    if size > most {
        return Err(too_large());
    }
    let mut bytes: Vec<u8> = Vec::with_capacity(size as usize + 1);
    if file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(too_large());
    }
    Ok(bytes)
}

/// Reads a text file of at most `most` bytes, cleaned as by [`copy_clean`].
pub(crate) fn read_clean(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let saved: Vec<u8> = read_limited(path, most)?;
    let mut clean: Vec<u8> = Vec::with_capacity(saved.len());
    copy_clean(saved.as_slice(), &mut clean)?;
    Ok(clean)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_line_ending_becomes_a_line_feed(text in "(a|\r|\n|\r\n){0,40}", cut in 0usize..40) {
            let (first, second) = text.as_bytes().split_at(cut.min(text.len()));
            let mut clean = Vec::new();
            copy_clean(first.chain(second), &mut clean).unwrap();
            let ending = regex::Regex::new("\r*\n|\r").unwrap();
            prop_assert_eq!(clean, ending.replace_all(&text, "\n").into_owned().into_bytes());
        }
    }
}
