//! The user's `config.toml`, laid over the built-in languages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::{Language, Languages};
use crate::files::{MIB, SettingsError, SettingsFile, Size, nearest};

const BUILT_IN: &str = include_str!("languages.toml");
const DEFAULT_CACHE_LIMIT: u64 = 2048 * MIB;

#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub languages: Languages,
    pub cache_limit: u64,
    pub precompile_headers: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    cache_limit: Option<Size>,
    precompile_headers: Option<bool>,
    languages: BTreeMap<Spanned<String>, Language>,
}

/// The folder that an XDG variable names, or its default below the home folder.
pub(super) fn user_folder(variable: &str, below_home: &str) -> Option<PathBuf> {
    (std::env::var_os(variable).map(PathBuf::from))
        .filter(|path| path.is_absolute())
        .or_else(|| Some(std::env::home_dir()?.join(below_home)))
        .map(|folder| folder.join("grader"))
}

impl Config {
    pub fn path() -> Option<PathBuf> {
        user_folder("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("config.toml"))
    }

    pub fn load() -> Result<Self, SettingsError> {
        let mut tables: Table = BUILT_IN.parse().expect("the built-in languages are TOML");
        let mut written = Written::default();
        let mut languages = Vec::new();
        if let Some(path) = Self::path().filter(|path| path.exists()) {
            let file = SettingsFile::read(&path, &path)?;
            written = file.parse(&[("", "a table such as [languages.cpp]")])?;
            let changes: Table = file.parse(&[])?;
            for id in written.languages.keys() {
                let mut table = match tables.remove(id.get_ref()) {
                    Some(Value::Table(table)) => table,
                    _ => Table::new(),
                };
                let own = &changes["languages"][id.get_ref()];
                // The user's command may check more than syntax.
                if own.get("compile").is_some() {
                    table.remove("run_checks_syntax");
                }
                lay_over(&mut table, own);
                let mut language = language(id.get_ref(), table.into());
                if language.run.is_empty() {
                    let meant = nearest(id.get_ref(), tables.keys().map(String::as_str));
                    let advice = meant.map(|meant| format!("; or did you mean `{meant}`?"));
                    let message = "a new language needs `run` and `endings`".to_owned();
                    return Err(file.error_at(id.span(), message + &advice.unwrap_or_default()));
                }
                for folder in language.libraries.iter_mut().chain(&mut language.reads) {
                    *folder = anchored(folder, &path);
                }
                if let Some(lost) = language.libraries.iter().find(|folder| !folder.exists()) {
                    let message = format!("the library {} does not exist", lost.display());
                    return Err(file.error_at(id.span(), message));
                }
                languages.push(language);
            }
        }
        languages.extend(tables.into_iter().map(|(id, table)| language(&id, table)));
        Ok(Self {
            languages: Languages(languages.into_iter().map(Arc::new).collect()),
            cache_limit: written
                .cache_limit
                .map_or(DEFAULT_CACHE_LIMIT, |size| size.0),
            precompile_headers: written.precompile_headers.unwrap_or(true),
        })
    }
}

fn lay_over(table: &mut Table, changes: &Value) {
    // A fork must not run the program in another way than `run` does.
    if changes.get("run").is_some() {
        table.remove("fork");
    }
    for (key, value) in changes.as_table().into_iter().flatten() {
        match table.get_mut(key) {
            Some(Value::Table(inner)) => lay_over(inner, value),
            _ => drop(table.insert(key.clone(), value.clone())),
        }
    }
}

fn language(id: &str, table: Value) -> Language {
    let mut language: Language = table
        .try_into()
        .expect("each key has been read once already");
    language.id = id.to_owned();
    if language.name.is_empty() {
        language.name = id.to_owned();
    }
    for ending in &mut language.endings {
        *ending = ending.trim_start_matches(['*', '.']).to_owned();
    }
    language.compile.take_if(|command| command.is_empty());
    language
}

/// `~` is the home folder, and a relative path starts beside the config file.
fn anchored(path: &Path, config: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(below), Some(home)) => home.join(below),
        _ => config.with_file_name("").join(path),
    }
}
