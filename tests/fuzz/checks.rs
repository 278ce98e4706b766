//! What must hold for any bytes. The modules are private to the grader, so they are built again here.

#![allow(
    dead_code,
    unused_imports,
    reason = "the commands that use the rest are left out"
)]

#[path = "../../src/compare/mod.rs"]
mod compare;
#[path = "../../src/report"]
mod report {
    pub mod excerpt;
    pub mod mismatch;
    pub mod style;
    pub mod text;
}
#[path = "../../src/shape/mod.rs"]
mod shape;

use std::io::Cursor;
use std::sync::LazyLock;

use compare::{Comparison, Mode, compare};
use report::mismatch::{Context, render};
use shape::{Example, Oracle, Probe, Settings, Shape, Size, infer};

const MOST_PROBES: u32 = 20;

static FIXTURES: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/shapes");
    let entries = std::fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let parse = |path| Shape::parse(&std::fs::read_to_string(path).unwrap()).unwrap();
    paths.iter().map(parse).collect()
});

/// A description is pointed at, or whatever it generates and shrinks to is valid.
pub fn description(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let other: &Shape = &FIXTURES[bytes.len() % FIXTURES.len()];
    let parsed = Shape::parse(&text);
    let errors = [
        parsed.clone().err(),
        Shape::parse_output(&text, Some(other)).err(),
        other.overrides(&text).err(),
    ];
    for error in errors.into_iter().flatten() {
        assert!(text.get(error.span).is_some());
    }
    let Ok(shape) = parsed else { return };
    let _ = shape.validate(b"2 1\n1 2\n\n3\n");
    // A description can ask for a large input in few digits, which is slow and finds nothing.
    if text.contains(['^', '*'])
        || bytes
            .windows(3)
            .any(|run| run.iter().all(u8::is_ascii_digit))
    {
        return;
    }
    let settings = Settings {
        seed: bytes.len() as u64,
        size: Size::Round(5),
        ..Settings::default()
    };
    if let Ok(input) = shape.generate(&settings) {
        assert!(shape.validate(&input).is_ok());
        let mut probes: u32 = 0;
        shape.shrink(&input, &mut |candidate| {
            assert!(shape.validate(candidate).is_ok());
            probes += 1;
            match probes {
                MOST_PROBES.. => Probe::Stop,
                _ if probes.is_multiple_of(2) => Probe::Fails,
                _ => Probe::Passes,
            }
        });
    }
}

/// The first byte chooses a description, and the rest is an input.
pub fn validator(bytes: &[u8]) {
    let [choice, input @ ..] = bytes else { return };
    let shape: &Shape = &FIXTURES[usize::from(*choice) % FIXTURES.len()];
    match shape.validate(input) {
        Ok(_) => assert!(shape.validate(&shape.canonical(input).unwrap()).is_ok()),
        Err(invalid) => assert!(invalid.line >= 1 && invalid.message.is_ascii()),
    }
    if let Some(case) = shape.locate(input, None, b"1\n2\n", 2) {
        assert!(input.get(case.input).is_some());
    }
}

/// The first byte chooses what is cut and how a validator answers. A `|` parts the tests, and a
/// `=` an input from its answer. Inference gives up at a line, or every whole test fits.
pub fn inference(bytes: &[u8]) {
    let [settings, tests @ ..] = bytes else {
        return;
    };
    let mut examples = Vec::new();
    for test in tests.split(|&byte| byte == b'|') {
        let mut parts = test.splitn(2, |&byte| byte == b'=');
        examples.push(Example {
            input: parts.next().unwrap_or_default(),
            is_whole: settings & 1 == 0 || examples.len() != 1,
            answer: parts.next(),
        });
    }
    let mut ask = |input: &[u8]| (input.len() < 200).then_some(!input.len().is_multiple_of(3));
    let oracle = (settings & 2 != 0).then_some(&mut ask as Oracle);
    match infer(&examples, &mut |_| None, oracle) {
        Ok(found) => {
            for example in examples.iter().filter(|example| example.is_whole) {
                assert!(found.input.validate(example.input).is_ok());
            }
        }
        Err(stop) => assert!(stop.example < examples.len() && stop.line >= 1),
    }
}

/// Two bytes choose the settings and the width, and a `|` parts the answer from the output.
pub fn comparison(bytes: &[u8]) {
    let [settings, width, files @ ..] = bytes else {
        return;
    };
    let comparison = Comparison {
        mode: [Mode::Tokens, Mode::Lines, Mode::Exact][usize::from(settings % 3)],
        ignore_case: settings & 4 != 0,
        absolute_tolerance: (settings & 8 != 0).then_some(1e-3),
        relative_tolerance: (settings & 16 != 0).then_some(1e-6),
    };
    let mut parts = files.splitn(2, |byte| *byte == b'|');
    let [expected, actual] = [(); 2].map(|()| parts.next().unwrap_or_default());
    let found = compare(
        &mut Cursor::new(expected),
        &mut Cursor::new(actual),
        &comparison,
    )
    .unwrap();
    let has_mark: bool = matches!(expected, [0xef | 0xfe | 0xff, ..]);
    if comparison == Comparison::default() && !has_mark {
        assert_eq!(found.is_none(), tokens(expected).eq(tokens(actual)));
    }
    let Some(mismatch) = found else { return };
    assert!(expected != actual || has_mark);
    let context = Context {
        width: usize::from(*width).max(20),
        input: None,
        source_uses_i64d: false,
    };
    let painted: String = render(&mismatch, &context);
    for line in anstream::adapter::strip_str(&painted).to_string().lines() {
        assert!(report::text::width(line) <= context.width, "{line}");
        assert!(!line.contains(char::is_control), "{line:?}");
    }
}

fn tokens(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = bytes.split(|byte| matches!(byte, b' ' | b'\t'..=b'\r'));
    pieces.filter(|piece| !piece.is_empty())
}
