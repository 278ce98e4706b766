//! Pieces of HTML.

use crate::report::outcome::line;

pub(super) fn escaped(text: &str) -> String {
    quick_xml::escape::escape(line(text)).into_owned()
}

/// The headings are text, and the cells markup. Each row's first cell is its heading.
pub(super) fn plain_table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let head = String::from_iter(
        headings
            .iter()
            .map(|it| format!("<th>{}</th>", escaped(it))),
    );
    let row = |cells: Vec<String>| {
        let rest = String::from_iter(cells[1..].iter().map(|it| format!("<td>{it}</td>")));
        format!("<tr><th scope=\"row\">{}</th>{rest}</tr>\n", cells[0])
    };
    let body = String::from_iter(rows.map(row));
    format!(
        "<div class=\"scroll\"><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table></div>\n"
    )
}
