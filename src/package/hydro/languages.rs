//! The languages that a problem takes, and their own limits.

use std::collections::BTreeMap;

use crate::package::reading::Reading;
use crate::package::yaml::{Table, scalar};
use crate::problem::LoadError;
use crate::program::Languages;

const MOST_RATE: f64 = 100.0;

/// The keys of our languages for a code such as `cc`, `cc.cc14o2` or `py.pypy3`, the usual one first.
pub(super) fn keys_of(code: &str, languages: &Languages) -> Vec<String> {
    let family = code.split('.').next().unwrap_or(code);
    let names: &[&str] = match code.rsplit('.').next().unwrap_or(code) {
        "py" => &["python", "pypy"],
        "py2" | "pypy" => &["python2"],
        "pypy3" => &["pypy"],
        _ => &[family],
    };
    let key = |name: &&str| languages.named(name).map_or(code, |language| &language.id);
    names.iter().map(key).map(str::to_owned).collect()
}

/// The problem's own limits must be known by now.
pub(super) fn add(reading: &mut Reading<'_>, table: &mut Table) -> Result<(), LoadError> {
    let languages = reading.builder.languages();
    let codes = table.words("langs")?.filter(|codes| !codes.is_empty());
    reading.problem.rules.languages = codes.map(|codes| {
        let mut keys = Vec::from_iter(codes.iter().flat_map(|code| keys_of(code, languages)));
        keys.sort();
        keys.dedup();
        keys
    });
    let limits = reading.problem.rules.limits;
    for (key, rate) in rates(reading, table.table("time_limit_rate")?)? {
        let own = reading.problem.rules.language_limits.entry(key);
        own.or_default().time = Some(limits.time.mul_f64(rate));
    }
    for (key, rate) in rates(reading, table.table("memory_limit_rate")?)? {
        let own = reading.problem.rules.language_limits.entry(key);
        own.or_default().memory = Some((limits.memory as f64 * rate) as u64);
    }
    Ok(())
}

/// By our language's key.
fn rates(reading: &mut Reading<'_>, table: Table) -> Result<BTreeMap<String, f64>, LoadError> {
    let mut rates = BTreeMap::new();
    for (code, value) in table.rest() {
        let rate = scalar(value).and_then(|it| it.parse::<f64>().ok());
        let rate = (rate.filter(|it| (1.0 / MOST_RATE..=MOST_RATE).contains(it)))
            .ok_or_else(|| table.error(code, format_args!("write a factor up to {MOST_RATE}")))?;
        for key in keys_of(code, reading.builder.languages()) {
            let known = rates.entry(key.clone()).or_insert(rate);
            if *known != rate {
                *known = rate.max(*known);
                let reason = format_args!("{key} has several rates, and gets the largest");
                (reading.diagnostics.warnings).push(table.error(code, reason).0);
            }
        }
    }
    Ok(rates)
}
