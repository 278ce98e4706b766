//! What a run depends on beyond its spec: the kind of machine, the sandbox and the grader itself.

use std::fs::File;
use std::io::{self, BufRead, BufReader};

use super::digest::Digest;
use crate::sandbox::Sandbox;

/// The lines of `/proc/cpuinfo` that tell one processor from another, on x86-64 and on Arm.
const PROCESSOR_FIELDS: [&str; 7] = [
    "vendor_id",
    "cpu family",
    "model",
    "stepping",
    "cache size",
    "CPU implementer",
    "CPU part",
];

/// `grader` is the digest of the running executable, since another build may judge otherwise.
pub(super) fn machine_key(grader: Digest, sandbox: Sandbox) -> io::Result<Digest> {
    let processor = processor(BufReader::new(File::open("/proc/cpuinfo")?));
    let kernel = rustix::system::uname();
    Digest::of(&(grader, sandbox, processor, kernel.release().to_bytes()))
}

/// Describes the first core, without its clock, which changes from moment to moment.
fn processor(cpuinfo: impl BufRead) -> Vec<String> {
    (cpuinfo.lines().map_while(Result::ok))
        .take_while(|line| !line.is_empty())
        .filter(|line| PROCESSOR_FIELDS.iter().any(|name| line.starts_with(name)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_processor_is_known_by_its_model_and_not_by_its_clock() {
        let of = |model: &str, clock: &str| {
            processor(format!("model name\t: {model}\ncpu MHz\t\t: {clock}\n\n").as_bytes())
        };
        assert_eq!(of("A", "2000"), of("A", "3100"));
        assert_ne!(of("A", "2000"), of("B", "2000"));
    }
}
