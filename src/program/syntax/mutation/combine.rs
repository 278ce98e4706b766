//! Writes many mutants of a source as one, which an environment variable chooses among.
//!
//! Each site becomes a chain of branches: a copy for each mutation in it, then the original with
//! the sites inside it. So the text grows by one copy of a site for each mutant.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::{Range, RangeInclusive};

use regex::Regex;

use super::find::Mutations;
use super::model::{Site, SiteKind};
use crate::program::syntax::Grammar;

/// Holds the number of the mutant, from 1. With 0, the program is the original.
pub(crate) const SELECTOR: &str = "GRADER_MUTANT";

/// It needs no header, and its type is one that no array of the program is likely to alias.
const C_SELECTOR: &str = r#"
extern char *grader_getenv(const char *) __asm__("getenv");
static unsigned short grader_mutant;
__attribute__((constructor(101))) static void grader_select(void) {
    for (const char *grader_digit = grader_getenv("GRADER_MUTANT"); *grader_digit; grader_digit++)
        grader_mutant = grader_mutant * 10 + (*grader_digit - '0');
}
"#;

const JAVA_SELECTOR: &str = r#"
final class GraderMutant {
    static final int NUMBER = java.lang.Integer.parseInt(java.lang.System.getenv("GRADER_MUTANT"));
}
"#;

const RUST_SELECTOR: &str = r#"
#[inline]
fn grader_mutant() -> u32 {
    static NUMBER: ::std::sync::OnceLock<u32> = ::std::sync::OnceLock::new();
    *NUMBER.get_or_init(|| ::std::env::var("GRADER_MUTANT").unwrap().parse().unwrap())
}
"#;

pub(crate) struct Combined {
    pub text: String,
    /// For each mutation, by its place in the list that was given, the lines of its copy.
    copies: Vec<(usize, RangeInclusive<usize>)>,
}

struct Writer<'a> {
    mutations: &'a Mutations,
    chosen: &'a [usize],
    /// Each site with its place in `chosen`, outer sites first and otherwise in the order of the text.
    sites: &'a [(&'a Site, usize)],
    combined: Combined,
    line: usize,
}

impl Mutations {
    /// The mutation at each index in `chosen` gets its place there, from 1, as its number. Those
    /// without a site are left out.
    pub fn combined(&self, chosen: &[usize]) -> Combined {
        let sites = chosen.iter().map(|index| self.all[*index].site.as_ref());
        let mut sites = Vec::from_iter(sites.zip(0..).filter_map(|(site, at)| Some((site?, at))));
        sites.sort_by_key(|(site, _)| (site.range.start, Reverse(site.range.end), site.kind as u8));
        let mut writer = Writer {
            mutations: self,
            chosen,
            sites: &sites,
            combined: Combined {
                text: String::new(),
                copies: Vec::new(),
            },
            line: 1,
        };
        let (at, selector) = match self.grammar {
            Grammar::Java => (self.text.len(), JAVA_SELECTOR),
            Grammar::Rust => (self.text.len(), RUST_SELECTOR),
            _ => (after_precompiled_header(&self.text), C_SELECTOR),
        };
        writer.copy(0..at);
        writer.push(selector);
        writer.copy(at..self.text.len());
        writer.combined
    }
}

/// The header can be precompiled only if no code stands before it.
fn after_precompiled_header(text: &str) -> usize {
    let header =
        r#"(?s)\A\u{feff}?(?:(?:\s|//[^\n]*|/\*.*?\*/)*#\s*include\s*[<"]bits/stdc\+\+\.h[>"])?"#;
    let header = Regex::new(header).expect("the pattern is valid");
    header.find(text).map_or(0, |found| found.end())
}

impl Writer<'_> {
    fn push(&mut self, code: &str) {
        self.line += code.matches('\n').count();
        self.combined.text.push_str(code);
    }

    /// Copies a part of the original, and puts a switch in the place of each site in it.
    fn copy(&mut self, part: Range<usize>) {
        let text = &self.mutations.text;
        let mut done = part.start;
        while let Some((site, _)) = self.sites.first().filter(|it| it.0.range.end <= part.end) {
            self.push(&text[done..site.range.start]);
            self.switch(site);
            done = site.range.end;
        }
        self.push(&text[done..part.end]);
    }

    fn switch(&mut self, site: &Site) {
        let Mutations { grammar, text, all } = self.mutations;
        let number = match grammar {
            Grammar::Java => "GraderMutant.NUMBER",
            Grammar::Rust => "crate::grader_mutant()",
            _ => "grader_mutant",
        };
        let is_branching = site.kind == SiteKind::Statement || *grammar == Grammar::Rust;
        let (open, close) = match site.kind {
            _ if is_branching => ("{", "}"),
            SiteKind::Condition if *grammar != Grammar::Java => ("!!(", ")"),
            _ => ("(", ")"),
        };
        self.push(if site.kind == SiteKind::Statement {
            "{"
        } else {
            "("
        });
        let count = self
            .sites
            .iter()
            .take_while(|(own, _)| *own == site)
            .count();
        let (own, rest) = self.sites.split_at(count);
        self.sites = rest;
        for (_, place) in own {
            let mut branch = String::new();
            let _ = if is_branching {
                write!(branch, "\nif ({number} == {}) {open}", place + 1)
            } else {
                write!(branch, "\n{number} == {} ? {open}", place + 1)
            };
            branch += &all[self.chosen[*place]].applied(text, site.range.clone());
            let first = self.line + 1;
            self.push(&branch);
            self.combined.copies.push((*place, first..=self.line));
            self.push(&format!(
                "\n{close} {}",
                if is_branching { "else" } else { ":" }
            ));
        }
        self.push(&format!(" {open}"));
        self.copy(site.range.clone());
        self.push(close);
        self.push(if site.kind == SiteKind::Statement {
            "}"
        } else {
            ")"
        });
    }
}

impl Combined {
    /// The places of the mutations in whose copies a compiler's message finds an error.
    pub fn blamed_by(&self, message: &str) -> BTreeSet<usize> {
        // GCC and javac put the place before the word, and rustc on the line after it.
        let place =
            r"(?m):(\d+):(?:\d+:)? +(?:error|required from here)|^error.*\n *--> .*:(\d+):\d+$";
        let place = Regex::new(place).expect("the pattern is valid");
        let lines = place
            .captures_iter(message)
            .map(|it| it.extract::<1>().1[0]);
        let lines = BTreeSet::from_iter(lines.filter_map(|line| line.parse::<usize>().ok()));
        let is_blamed = |(_, copy): &&(usize, RangeInclusive<usize>)| {
            lines.range(copy.clone()).next().is_some()
        };
        (self
            .copies
            .iter()
            .filter(is_blamed)
            .map(|(place, _)| *place))
        .collect()
    }
}
