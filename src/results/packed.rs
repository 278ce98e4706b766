//! A judgement without loss, as text that can stand in JSON.

use serde::{Deserialize, Serialize};

use crate::judge::Judgement;

/// Its postcard encoding, in hexadecimal digits. Only the release that packed it reads it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PackedJudgement(String);

const RELEASE: &str = env!("CARGO_PKG_VERSION");

impl PackedJudgement {
    pub fn of(judgement: &Judgement) -> Self {
        let bytes = postcard::to_stdvec(&(RELEASE, judgement)).expect("plain data can be encoded");
        let halves = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        Self(
            halves
                .filter_map(|half| char::from_digit(half.into(), 16))
                .collect(),
        )
    }

    /// `None` if it is damaged, or another release's.
    pub fn unpack(&self) -> Option<Judgement> {
        let byte = |pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
        let bytes = self
            .0
            .as_bytes()
            .chunks(2)
            .map(byte)
            .collect::<Option<Vec<_>>>()?;
        match postcard::take_from_bytes::<(&str, Judgement)>(&bytes) {
            Ok(((RELEASE, judgement), [])) => Some(judgement),
            _ => None,
        }
    }
}
