//! `-v`: a log of what is chosen, built, run and reused.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::debug_fn;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::prelude::*;

use crate::report::github::without_commands;
use crate::report::text::escape;

pub(super) fn start(verbosity: u8) {
    let level = match verbosity {
        0 => return,
        1 => Level::INFO,
        _ => Level::DEBUG,
    };
    // Names come from submissions, so they must not be able to steer the terminal or forge a line.
    let as_text = debug_fn(|line, _, value| {
        line.write_str(&without_commands(&escape(format!("{value:?}").as_bytes())))
    });
    let log = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_timer(uptime())
        .with_level(false)
        .with_target(false)
        .log_internal_errors(false)
        .fmt_fields(as_text);
    // The queue's client logs too, and its lines may hold a login.
    let own = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    tracing_subscriber::registry()
        .with(log.with_filter(own))
        .init();
}
