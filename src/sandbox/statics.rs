//! How much memory an executable's global arrays ask for.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The bytes that a 64-bit ELF file has the kernel map beyond its own content.
pub(crate) fn static_size(executable: &Path) -> Option<u64> {
    const LOADED: [u8; 4] = 1u32.to_ne_bytes();
    let mut start = Vec::new();
    let file = File::open(executable).ok()?;
    file.take(4096).read_to_end(&mut start).ok()?;
    let word = |bytes: &[u8], at: usize| Some(u64::from_ne_bytes(*bytes.get(at..)?.first_chunk()?));
    let table = start
        .get(word(&start, 32)? as usize..)
        .filter(|_| start.starts_with(b"\x7fELF\x02"))?;
    let segments = table.chunks_exact(56).take((*start.get(56)?).into());
    segments
        .filter(|segment| segment.starts_with(&LOADED))
        .filter_map(|segment| word(segment, 40)?.checked_sub(word(segment, 32)?))
        .max()
}
