//! `problem.yaml`.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::Value;

use super::names::languages_of;
use crate::files::{KIB, MIB, Size, Time};
use crate::package::reading::Reading;
use crate::package::yaml::{Table, scalar};
use crate::problem::{LimitChanges, Limits, LoadError};

pub(in crate::package) const SPEC_FILE: &str = "problem.yaml";

const USUAL_LIMITS: LimitChanges = LimitChanges {
    time: None,
    wall: None,
    memory: Some(2048 * MIB),
    output: Some(8 * MIB),
};
const USUAL_VALIDATION_TIME: Duration = Duration::from_secs(60);
/// Shorter, since a solution that asks for ever takes this long on every test.
const USUAL_INTERACTION_TIME: Duration = Duration::from_secs(15);

const LONGEST_NAME: usize = 200;

const DESCRIPTIVE_KEYS: [&str; 13] = [
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
    "verified",
    "comment",
    // A run may always write in its own scratch folder, which no other run sees.
    "allow_file_writing",
];

/// An unknown key with one of these in it was probably meant to change verdicts.
const TELLING_PARTS: [&str; 17] = [
    "limit", "time", "mem", "val", "typ", "grad", "scor", "lang", "const", "check", "compar",
    "interact", "toler", "flag", "subtask", "case", "librar",
];

pub(super) fn is_telling(key: &str) -> bool {
    let key = key.to_lowercase();
    TELLING_PARTS.iter().any(|part| key.contains(part))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Version {
    #[default]
    Legacy,
    Draft,
    Final,
}

#[derive(Debug, Default)]
pub(super) struct Config {
    pub version: Version,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// `None` leaves it to whether the package holds an output validator.
    pub has_own_validator: Option<bool>,
    pub validator_gives_scores: bool,
    pub lower_is_better: bool,
    pub validator_flags: Vec<String>,
    pub validator_limits: Limits,
    /// By `name`, and by `name.variant`.
    pub constants: BTreeMap<String, String>,
    pub time_limit: Option<Duration>,
    pub time_factor: f64,
    pub time_step: Duration,
    /// Scoring keys that the oldest packages have here, and later ones in `testdata.yaml`.
    pub grading: Table,
}

impl Config {
    pub fn read(reading: &mut Reading<'_>) -> Result<Self, LoadError> {
        let file = reading.top(&[SPEC_FILE])?;
        let table = (file.as_ref()).map(|file| Table::read(reading, file, &BTreeMap::new()));
        let mut table = table.transpose()?.unwrap_or_default();
        let mut config = Self {
            version: version(&mut table)?,
            constants: constants(&mut table)?,
            ..Self::default()
        };
        for key in [
            "validator_flags",
            "output_validator_flags",
            "output_validator_args",
        ] {
            (config.validator_flags).extend(table.words(key)?.unwrap_or_default());
        }
        let is_multi_pass = config.read_kind(&mut table)?;
        config.read_limits(table.table("limits")?, is_multi_pass, reading)?;
        config.read_grading(&mut table)?;
        reading.problem.title = table.take("name", "a text, or one for each language", title)?;
        let codes = table.words("languages")?.filter(|codes| codes != &["all"]);
        let ours = |code: &String| languages_of(code, reading.builder.languages());
        reading.problem.rules.languages = codes.map(|codes| codes.iter().flat_map(ours).collect());

        table.ignore(&DESCRIPTIVE_KEYS);
        for (key, _) in table.rest() {
            let is_slip = (table.meant_by(key)).is_some_and(|key| !DESCRIPTIVE_KEYS.contains(&key));
            if is_slip || is_telling(key) {
                return Err(table.unknown(key));
            }
            let note = format!("the key `{key}` in {SPEC_FILE} is not known, and is skipped");
            reading.diagnostics.notes.push(note);
        }
        Ok(config)
    }

    /// Returns whether it is multi-pass.
    fn read_kind(&mut self, table: &mut Table) -> Result<bool, LoadError> {
        let mut is_multi_pass = false;
        for key in ["type", "validation"] {
            for word in table.words(key)?.unwrap_or_default() {
                match (key, word.to_lowercase().as_str()) {
                    ("type", "pass-fail") => {}
                    ("type", "scoring") => self.is_scoring = true,
                    ("type", "submit-answer") => {
                        let reason = "submit-answer problems are not supported: \
                                      only programs can be judged";
                        return Err(table.error(key, reason));
                    }
                    (_, "interactive") => self.is_interactive = true,
                    (_, "multi-pass") => is_multi_pass = true,
                    ("validation", "default") => self.has_own_validator = Some(false),
                    ("validation", "custom") => self.has_own_validator = Some(true),
                    ("validation", "score") => self.validator_gives_scores = true,
                    _ => {
                        let known = match key {
                            "type" => "pass-fail, scoring, interactive and multi-pass",
                            _ => "default, custom, interactive and score",
                        };
                        let reason = format!("`{word}` is not known; there are {known}");
                        return Err(table.error(key, reason));
                    }
                }
            }
        }
        if self.is_interactive || is_multi_pass {
            self.has_own_validator = Some(true);
        }
        Ok(is_multi_pass)
    }

    fn read_limits(
        &mut self,
        mut limits: Table,
        is_multi_pass: bool,
        reading: &mut Reading<'_>,
    ) -> Result<(), LoadError> {
        let time = |table: &mut Table, key| table.parsed(key).map(|time| time.map(|Time(it)| it));
        let size = |table: &mut Table, key| table.parsed(key).map(|size| size.map(|Size(it)| it));
        let rules = &mut reading.problem.rules;
        rules.limits = rules.limits.with(USUAL_LIMITS).with(LimitChanges {
            memory: size(&mut limits, "memory")?,
            output: size(&mut limits, "output")?,
            ..LimitChanges::default()
        });
        rules.source_limit = (limits.number("code", 1.0)?).map(|kib| (kib * KIB as f64) as u64);
        let passes = limits.number("validation_passes", 1.0)?.unwrap_or(2.0);
        if is_multi_pass {
            rules.further_passes = passes as u32 - 1;
        }
        let usual_time = if self.is_interactive {
            USUAL_INTERACTION_TIME
        } else {
            USUAL_VALIDATION_TIME
        };
        self.validator_limits = Limits::OF_JUDGE_PROGRAMS.with(LimitChanges {
            time: time(&mut limits, "validation_time")?.or(Some(usual_time)),
            memory: size(&mut limits, "validation_memory")?,
            ..LimitChanges::default()
        });

        self.time_limit = time(&mut limits, "time_limit")?;
        self.time_step = time(&mut limits, "time_resolution")?.unwrap_or(Duration::from_secs(1));
        let mut multipliers = limits.table("time_multipliers")?;
        let usual = match self.version {
            Version::Legacy => 5.0,
            _ => 2.0,
        };
        self.time_factor = (multipliers.number("ac_to_time_limit", 1.0)?)
            .or(limits.number("time_multiplier", 1.0)?)
            .unwrap_or(usual);
        multipliers.ignore(&["time_limit_to_tle"]);
        multipliers.finish()?;

        for key in ["compilation_time", "compilation_memory"] {
            if limits.number(key, 0.0)?.is_some() {
                let note = format!("`limits.{key}` is not used: each language has its own");
                reading.diagnostics.notes.push(note);
            }
        }
        // Margins, promises that we exceed, and limits on tools that we do not run.
        limits.ignore(&[
            "time_safety_margin",
            "validation_output",
            "generator_time",
            "visualizer_time",
        ]);
        limits.finish()
    }

    fn read_grading(&mut self, table: &mut Table) -> Result<(), LoadError> {
        let objectives = [("max", false), ("min", true)];
        let mut scoring = table.table("scoring")?;
        self.grading = table.table("grading")?;
        for table in [&mut scoring, &mut self.grading] {
            self.lower_is_better |= table.choice("objective", &objectives)?.unwrap_or(false);
            table.ignore(&["show_test_data_groups"]);
        }
        scoring.finish()
    }
}

fn version(table: &mut Table) -> Result<Version, LoadError> {
    const KEY: &str = "problem_format_version";
    Ok(match table.text(KEY)?.as_deref() {
        None | Some("legacy" | "legacy-icpc") => Version::Legacy,
        Some("2023-07" | "2023-07-draft") => Version::Draft,
        Some("2025-09" | "2025-09-draft" | "draft") => Version::Final,
        Some(other) => {
            let reason = format!("{other} is not supported; legacy, 2023-07 and 2025-09 are");
            return Err(table.error(KEY, reason));
        }
    })
}

fn title(value: &Value) -> Option<String> {
    match value {
        Value::Object(names) => scalar(names.get("en").or(names.values().next())?),
        other => scalar(other),
    }
}

fn constants(table: &mut Table) -> Result<BTreeMap<String, String>, LoadError> {
    let table = table.table("constants")?;
    let mut constants = BTreeMap::new();
    for (name, value) in table.rest() {
        if name.len() > LONGEST_NAME {
            return Err(table.error(name, format_args!("a name may have {LONGEST_NAME} bytes")));
        }
        let wrong = || table.error(name, "write one value, or a map that has a `value`");
        let plain = scalar(value.get("value").unwrap_or(value)).ok_or_else(wrong)?;
        constants.insert(format!("{name}.value"), plain.clone());
        constants.insert(name.clone(), plain);
        for (variant, value) in value.as_object().into_iter().flatten() {
            constants.insert(
                format!("{name}.{variant}"),
                scalar(value).ok_or_else(wrong)?,
            );
        }
    }
    let is_named =
        |part: &str| (part.split_once("}}")).is_some_and(|it| constants.contains_key(it.0));
    let is_nested = |value: &String| value.split("{{").skip(1).any(is_named);
    if let Some((name, _)) = constants.iter().find(|(_, value)| is_nested(value)) {
        let reason = "constants are not filled into each other; write out the value";
        return Err(table.error(name, reason));
    }
    Ok(constants)
}
