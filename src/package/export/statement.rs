//! Divides `statement.md` into what contestants read and what they must not.

use super::draft::Draft;
use crate::files::{MIB, child_named, read_clean};
use crate::problem::{LoadError, Problem};

const LARGEST: u64 = 4 * MIB;
const SAMPLE_HEADINGS: [&str; 2] = ["sample", "example"];
const SOLUTION_HEADINGS: [&str; 4] = ["method", "solution", "editorial", "analysis"];

pub(super) fn write(draft: &mut Draft<'_>, problem: &Problem) -> Result<(), LoadError> {
    const STATEMENT: &str = "statement/problem.en.md";
    let file = child_named(&problem.root, "statement.md").filter(|file| !file.is_symlink());
    let Some(file) = file else {
        let notice = format!("there is no statement.md, so {STATEMENT} is left for you to write");
        draft.notices.push(notice);
        return draft.write(STATEMENT, "This problem has no statement yet.\n");
    };
    let bytes =
        read_clean(&file, LARGEST).map_err(|error| LoadError::at(&problem.shown(&file), error))?;
    let (statement, solution) = divide(&String::from_utf8_lossy(&bytes));
    if statement.contains("![") {
        let notice = "the statement's images are left out; copy them into statement/";
        draft.notices.push(notice.into());
    }
    if !solution.is_empty() {
        draft.write("solution/solution.en.md", solution)?;
    }
    draft.write(STATEMENT, statement)
}

/// A judge adds the title and the samples itself.
fn divide(text: &str) -> (String, String) {
    let (mut statement, mut solution) = (String::new(), String::new());
    // The level of the heading that opened such a section.
    let (mut sample, mut method) = (None, None);
    let mut is_fenced = false;
    for (index, line) in text.trim_start().lines().enumerate() {
        let is_fence = line.starts_with("```");
        is_fenced ^= is_fence;
        let words = line.trim_start_matches('#');
        let level = line.len() - words.len();
        let is_heading = level > 0 && words.starts_with(' ') && !is_fenced;
        let is_title = is_heading && level == 1 && index == 0;
        if is_heading && !is_title {
            let words = words.trim().to_lowercase();
            for (open, starts) in [
                (&mut sample, &SAMPLE_HEADINGS[..]),
                (&mut method, &SOLUTION_HEADINGS),
            ] {
                let opens = starts.iter().any(|start| words.starts_with(start));
                *open = open
                    .filter(|above| *above < level)
                    .or(opens.then_some(level));
            }
        }
        let (is_sample, is_solution) = (sample.is_some() && method.is_none(), method.is_some());
        let part = if is_solution {
            &mut solution
        } else {
            &mut statement
        };
        let is_gap = part.is_empty() || part.ends_with("\n\n") && !is_fenced;
        let is_sample_data = is_sample && (is_fence || is_fenced || is_heading);
        if !(is_title || is_sample_data || is_gap && line.is_empty()) {
            *part += line;
            part.push('\n');
        }
    }
    (format!("{}\n", statement.trim_end()), solution)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contestants_get_neither_the_method_nor_the_samples_twice() {
        let text = "# Sum\n\nAdd.\n\n## Input\n\n```\n## a b\n```\n\n## Sample\n\n```\n1 2\n```\n\n\
                    One and two.\n\n## Method\n\nUse +.\n";
        let (statement, solution) = divide(text);
        assert_eq!(
            statement,
            "Add.\n\n## Input\n\n```\n## a b\n```\n\nOne and two.\n"
        );
        assert_eq!(solution, "## Method\n\nUse +.\n");
    }

    #[test]
    fn a_method_under_a_heading_of_any_level_is_kept_from_contestants() {
        for marks in ["#", "##", "###"] {
            let method = format!("{marks} Solution\n#### Proof\nUse +.\n");
            let parts = divide(&format!("# Method of Sums\nAdd.\n{method}# Notes\n"));
            assert_eq!(parts, ("Add.\n# Notes\n".into(), method));
        }
    }
}
