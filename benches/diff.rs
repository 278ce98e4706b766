//! Times `grader diff` on large files against `cmp`: `cargo bench --bench diff`.

mod support;

use std::fmt::Write;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use support::{Options, Target, Workspace, peak_memory, take_turns, time};

const ROUNDS: usize = 9;
const MOST_MEGABYTES: f64 = 32.0;

/// Lines of one to three numbers of any length, so that no branch is easy to predict.
fn numbers(bytes: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut text = String::with_capacity(bytes + 64);
    while text.len() < bytes {
        for _ in 0..random.next_u32() % 3 {
            write!(text, "{} ", random.next_u32() >> (random.next_u32() % 32)).unwrap();
        }
        writeln!(text, "{}", random.next_u32() >> (random.next_u32() % 32)).unwrap();
    }
    text
}

fn main() {
    let Some(options) = Options::from_args() else {
        return;
    };
    let megabytes: usize = options.size(100, 1);
    let work = Workspace::new();
    let text: String = numbers(megabytes * 1_000_000);
    work.write("answer", &text)
        .write("equal", &text)
        .write("crlf", text.replace('\n', "\r\n"))
        .write("spaces", text.replace('\n', " \n"))
        .write("words", text.replace('\n', " apples.\n") + "Done.\n")
        .write("pattern", "^Done\\.$\n");

    let diff = |other: &str, mode: &str| work.grader(&["diff", "answer", other, "--compare", mode]);
    let [cmp, equal, crlf, crlf_lines, spaces] = take_turns(
        ROUNDS,
        [
            &mut || time(&mut work.command("cmp", &["answer", "equal"])),
            &mut || time(&mut diff("equal", "tokens")),
            &mut || time(&mut diff("crlf", "tokens")),
            &mut || time(&mut diff("crlf", "lines")),
            &mut || time(&mut diff("spaces", "tokens")),
        ],
    );
    println!("Files of {megabytes} MB, medians of {ROUNDS} rounds");
    cmp.show("cmp, equal files");
    equal.show_cost("equal files", &cmp, Target::AtMost(1.5));
    crlf.show_cost("one has CRLF", &cmp, Target::AtMost(5.0));
    crlf_lines.show_cost("one has CRLF, by lines", &cmp, Target::AtMost(5.0));
    spaces.show_cost("one has trailing spaces", &cmp, Target::None);

    let regex = || work.grader(&["diff", "pattern", "words", "--compare", "regex"]);
    let [by_numbers, by_contains, by_regex] = take_turns(
        3,
        [
            &mut || time(&mut diff("words", "numbers")),
            &mut || time(&mut diff("words", "contains")),
            &mut || time(&mut regex()),
        ],
    );
    by_numbers.show_cost("a word on each line, numbers", &cmp, Target::None);
    by_contains.show_cost("a word on each line, contains", &cmp, Target::None);
    by_regex.show_cost("the last line, regex", &cmp, Target::None);

    let plain = ["equal", "crlf", "spaces"].map(|other| diff(other, "tokens"));
    let searches = [diff("words", "numbers"), diff("words", "contains"), regex()];
    let peaks = (plain.into_iter().chain(searches)).map(|mut it| peak_memory(&mut it));
    let peak = peaks.max().unwrap_or(0) as f64 / 1e6;
    let outcome = Target::AtMost(MOST_MEGABYTES).outcome(peak);
    println!("  {:<34}{peak:>10.2} MB{outcome}", "peak memory");
}
