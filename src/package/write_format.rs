//! Puts a description into `problem.toml`, and leaves the rest of that file as it is.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use toml_edit::{DocumentMut, Item, TomlError, Value};

use super::formats::format_of;
use super::spec::SPEC_FILE;
use crate::files::write_atomically;
use crate::problem::{Format, LoadError, Problem};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The file that would hold the problem's description. It need not exist yet.
pub(crate) fn format_file(problem: &Problem) -> Result<PathBuf, LoadError> {
    let refuse = |reason: &str| {
        let advice = "leave out --write, since the other commands infer the description too";
        Err(LoadError::at(&problem.path, format!("{reason}; {advice}")))
    };
    if !problem.path.is_dir() {
        return refuse("nothing can be written into an archive");
    }
    let Some((_, mark)) = format_of(&problem.root) else {
        return Ok(problem.root.join(SPEC_FILE));
    };
    if (mark.file_name()).is_some_and(|name| name.eq_ignore_ascii_case(SPEC_FILE)) {
        return Ok(mark);
    }
    refuse("a problem.toml would take the place of this package's own limits, groups and checker")
}

/// Never replaces another description: recipes and bounds may rest on its names.
pub(crate) fn write_format(problem: &Problem, format: &Format) -> Result<(), LoadError> {
    let file = format_file(problem)?;
    let failed = |reason: String| LoadError::at(&problem.shown(&file), reason);
    match problem.shape() {
        Some(written) if written.source() == format.input.source() => return Ok(()),
        Some(_) => {
            let reason =
                "it has a `format` under [input] already; to replace that, delete it first";
            return Err(failed(reason.to_owned()));
        }
        None => {}
    }
    let saved = match fs::read_to_string(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| failed(format!("cannot read it as UTF-8: {error}")))?,
    };
    let edited = edited(&saved, format).map_err(|error| failed(error.to_string()))?;
    // A link stays a link.
    let target = file.canonicalize().unwrap_or_else(|_| file.clone());
    write_atomically(&target, edited.as_bytes())
        .map_err(|error| failed(format!("cannot write it: {error}")))
}

fn edited(saved: &str, format: &Format) -> Result<String, TomlError> {
    let body = saved.strip_prefix(BYTE_ORDER_MARK).unwrap_or(saved);
    let mut text = with_format(&body.replace("\r\n", "\n"), "input", format.input.source())?;
    if let Some(output) = &format.output {
        text = with_format(&text, "output", output.source())?;
    }
    if body.contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    Ok(saved[..saved.len() - body.len()].to_owned() + &text)
}

fn with_format(text: &str, table: &str, source: &str) -> Result<String, TomlError> {
    let value = format!("'''\n{source}'''").parse::<Value>();
    let value = value.unwrap_or_else(|_| source.into());
    let mut document: DocumentMut = text.parse()?;
    if let Some(table) = document.get_mut(table).and_then(Item::as_table_like_mut) {
        table.insert("format", value.into());
        return Ok(document.to_string());
    }
    // The library would put a new table before the comments that end the file.
    let gap = match text {
        _ if text.is_empty() || text.ends_with("\n\n") => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    Ok(format!("{text}{gap}[{table}]\nformat = {value}\n"))
}
