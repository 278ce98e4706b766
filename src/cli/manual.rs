//! `grader completions` and `grader man`, made from the definitions of the commands.

use std::io;

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use super::console;
use super::exit::{Exit, Failure, Outcome};

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  grader completions bash > ~/.local/share/bash-completion/completions/grader
  grader completions zsh > ~/.zfunc/_grader
  grader completions fish > ~/.config/fish/completions/grader.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  grader man | man -l -
  grader man > ~/.local/share/man/man1/grader.1";

#[derive(Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub(super) struct CompletionsArgs {
    /// The shell that will read them
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = MAN_EXAMPLES)]
pub(super) struct ManArgs {}

pub(super) fn completions(args: &CompletionsArgs, mut app: Command) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut app, "grader", &mut script);
    console::print(&String::from_utf8_lossy(&script));
    Ok(Exit::Passed)
}

pub(super) fn man(app: Command) -> Outcome {
    console::print(&page(app).map_err(Failure::judge)?);
    Ok(Exit::Passed)
}

/// One page for all commands, so that there is one file to install.
fn page(app: Command) -> io::Result<String> {
    let mut app = app.disable_help_subcommand(true);
    app.build();
    let mut roff = Vec::new();
    let whole = Man::new(app.clone());
    whole.render_title(&mut roff)?;
    whole.render_name_section(&mut roff)?;
    whole.render_synopsis_section(&mut roff)?;
    let mut page = String::from_utf8_lossy(&roff).into_owned() + &examples(&app);
    for command in app.get_subcommands() {
        let mut roff = Vec::new();
        let part = Man::new(command.clone());
        part.render_synopsis_section(&mut roff)?;
        part.render_description_section(&mut roff)?;
        part.render_options_section(&mut roff)?;
        page += &format!(".SH \"GRADER {}\"\n", command.get_name().to_uppercase());
        page += &String::from_utf8_lossy(&roff).replace("\n.SH ", "\n.SS ");
        page += &examples(command);
    }
    Ok(page)
}

/// The end of a command's help, with its lines and columns kept.
fn examples(command: &Command) -> String {
    let text = (command.get_after_help()).map_or(String::new(), ToString::to_string);
    let mut roff = clap_mangen::roff::Roff::new();
    roff.control("PP", [])
        .control("nf", [])
        .text([clap_mangen::roff::roman(text)])
        .control("fi", []);
    roff.to_roff()
}
