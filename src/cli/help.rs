//! Lists the commands by who uses them, which clap does not do by itself.

use std::fmt::Write;

use clap::Command;

/// The commands that no group names come last.
const GROUPS: [(&str, &[&str]); 4] = [
    (
        "For contestants",
        &["test", "run", "stress", "diff", "receive"],
    ),
    (
        "For setters",
        &[
            "new", "verify", "describe", "mutate", "validate", "add", "gen", "export", "schema",
        ],
    ),
    (
        "For teachers and juries",
        &["grade", "contest", "report", "worker"],
    ),
    ("For other programs", &["batch"]),
];

pub(super) fn with_grouped_commands(app: Command) -> Command {
    let names = Vec::from_iter(app.get_subcommands().map(Command::get_name));
    let is_grouped = |name: &&str| GROUPS.iter().any(|(_, own)| own.contains(name));
    let others = Vec::from_iter(names.iter().copied().filter(|name| !is_grouped(name)));
    let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
    let (bold, literal) = (
        app.get_styles().get_header(),
        app.get_styles().get_literal(),
    );
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS.into_iter().chain([("Set-up", &others[..])]) {
        let _ = writeln!(template, "\n{bold}{heading}:{bold:#}");
        for command in names.iter().filter_map(|name| app.find_subcommand(name)) {
            let name = command.get_name();
            let about = command.get_about().cloned().unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:width$}{literal:#}  {about}");
        }
    }
    let _ = write!(
        template,
        "\n{bold}Options:{bold:#}\n{{options}}{{after-help}}"
    );
    app.help_template(template)
}
