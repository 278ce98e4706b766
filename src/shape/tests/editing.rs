use std::collections::BTreeSet;

use crate::shape::generate::Random;
use crate::shape::{Edit, Shape, edit};

fn edits(input: &[u8], most_values: usize, grows: bool) -> impl Iterator<Item = Vec<u8>> {
    (0..300).map(move |seed| {
        edit(Edit {
            input,
            donor: input,
            seed,
            most_values,
            grows,
        })
    })
}

/// Descriptions that the editor never sees, each with one sample.
const LAYOUTS: [(&str, &str); 6] = [
    ("n = int(1, 1e5)\na = int(-1e9, 1e9)[n]", "3\n5 -2 7\n"),
    ("n = int(1, 1e5)\ns = word(\"ab\", n, n)", "4\nabba\n"),
    ("n = int(2, 1e5)\nedges = tree(n)", "4\n1 2\n1 3\n3 4\n"),
    (
        "h = int(1, 1e3), w = int(1, 1e3)\nrepeat h {\ns = word(\".#\", w, w)\n}",
        "2 5\n..#..\n#...#\n",
    ),
    (
        "n = int(1, 1e5), q = int(1, 1e5)\na = int(0, 1e9)[n]\nrepeat q {\nl = int(1, n), r = int(l, n)\n}",
        "5 3\n8 1 9 4 4\n1 3\n2 5\n4 4\n",
    ),
    (
        "n = int(1, 1e5), m = int(1, 1e5)\nrepeat n {\nx = int(0, 1e9), y = int(0, 1e9)\n}\nrepeat m {\nx2 = int(0, 1e9), y2 = int(0, 1e9)\n}",
        "3 4\n10 20\n30 5\n7 7\n0 90\n15 2\n60 8\n9 1\n",
    ),
];

#[test]
fn many_edits_are_valid_and_counts_go_both_ways() {
    for (description, sample) in LAYOUTS {
        let shape = Shape::parse(description).unwrap();
        let valid = edits(sample.as_bytes(), 40, false).filter(|it| shape.validate(it).is_ok());
        let valid = BTreeSet::from_iter(valid);
        assert!(valid.len() >= 40, "{} of {description}", valid.len());
        let first_lines = valid
            .iter()
            .filter_map(|it| it.split(|&byte| byte == b'\n').next());
        assert!(BTreeSet::from_iter(first_lines).len() >= 5, "{description}");
    }
}

#[test]
fn a_sample_grows_into_a_large_valid_input() {
    for (description, sample) in LAYOUTS {
        let shape = Shape::parse(description).unwrap();
        let mut grown = edits(sample.as_bytes(), 1000, true);
        assert!(
            grown.any(|it| it.len() > 500 && shape.validate(&it).is_ok()),
            "{description}"
        );
    }
}

#[test]
fn no_bytes_make_an_edit_panic_or_swell() {
    let mut random = Random::new(1);
    let pieces: [&[u8]; 14] = [
        b"0",
        b"1",
        b"2",
        b"3",
        b"-",
        b".",
        b" ",
        b" ",
        b"\n",
        b"\n",
        b"a",
        b"\xff",
        b"\r",
        b"999999999999999999",
    ];
    for seed in 0..6000 {
        let [input, donor] = [(); 2].map(|()| {
            let length = random.below(30);
            Vec::from_iter((0..length).flat_map(|_| random.pick(&pieces)).copied())
        });
        let wish = Edit {
            input: &input,
            donor: &donor,
            seed,
            most_values: 50,
            grows: seed % 4 == 0,
        };
        let edited = edit(wish);
        assert!(edited.len() < 100_000, "{input:?}");
        assert_eq!(edited, edit(wish));
    }
}
