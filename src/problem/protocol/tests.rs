use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Decision::{Accepted, Fraction, Points, PresentationError, WrongAnswer};
use super::*;

fn reply<'a>(code: i32, stdout: &'a str, stderr: &'a str) -> Reply<'a> {
    Reply {
        code,
        args: &[],
        stdout,
        stderr,
        feedback: &|_| None,
        source_mentions: &|_| true,
        output_mentions: &|_| false,
        full_points: None,
    }
}

#[test]
fn the_last_testlib_verdict_that_fits_the_exit_code_counts() {
    for (code, stderr, decision) in [
        (0, "ok fine", Accepted),
        (0, "partially correct (0) \nok fine", Accepted),
        (0, "ok read partially correct (5)", Accepted),
        (0, "ok so far\npartially correct (0) no", WrongAnswer),
        (0, "n=3 partially correct (0) no", WrongAnswer),
        (0, "partially correct (12.5)", Fraction(0.125)),
        (40, "debug\npartially correct (40) x", Fraction(0.4)),
        (90, "partially correct (40) x", Fraction(0.4)),
        (1, "partially correct (1) x", Fraction(0.01)),
        (7, "partially correct (7) x", Fraction(0.07)),
        (1, "partially correct (100) is not 3", WrongAnswer),
        (1, "partially correct (257) is not 3", WrongAnswer),
        (1, "wrong answer read:\npartially correct (1)", WrongAnswer),
        (2, "partially correct (100)", PresentationError),
        (7, "debug\npoints 30 fine", Points(30.0)),
        (7, "points 100 at most\npoints 30", Points(30.0)),
        (7, "n=3 points 30", Points(30.0)),
        (7, "points 30 of the points 100", Points(30.0)),
        (7, "points 0 read:\npartially correct (100)", WrongAnswer),
        (7, "points points_info=30 fine", Points(30.0)),
        (7, "30", Points(30.0)),
    ] {
        let read = (TESTLIB.read)(&reply(code, "", stderr));
        assert_eq!(read, Ok(decision), "{code} {stderr}");
    }
}

#[test]
fn a_quoted_verdict_raises_no_score() {
    for (code, said, output, decision) in [
        (7, "points 3 read:\n", "points 100", Points(3.0)),
        (0, "partially correct (0) read:\n", "ok then", WrongAnswer),
        (
            0,
            "partially correct (0) read:\n",
            "partially correct (100)",
            WrongAnswer,
        ),
        (1, "", "partially correct (1)", WrongAnswer),
        (0, "ok read ", "ok points", Accepted),
    ] {
        let stderr = format!("{said}{output}");
        let reply = Reply {
            output_mentions: &|text| output.contains(text),
            ..reply(code, "", &stderr)
        };
        assert_eq!((TESTLIB.read)(&reply), Ok(decision), "{stderr}");
    }
}

#[test]
fn a_verdict_after_much_debug_text_starts_the_message() {
    let stderr = format!("{}wrong answer 2 is not 3", "debug\n".repeat(900));
    let message = (TESTLIB.message)(&reply(1, "", &stderr));
    assert_eq!(message, "wrong answer 2 is not 3");
}

#[test]
fn a_cms_score_is_never_taken_for_a_testlib_acceptance() {
    for (stdout, decision) in [
        ("0.0\n", WrongAnswer),
        ("-0\r\n", WrongAnswer),
        ("0.25", Fraction(0.25)),
        ("1.000000\nmore\n", Accepted),
    ] {
        let reply = reply(0, stdout, "translate:partial");
        assert_eq!((CMS.read)(&reply), Ok(decision));
        assert!((TESTLIB.read)(&reply).unwrap_err().contains("\"cms\""));
    }
    assert_eq!((TESTLIB.read)(&reply(0, "0\n", "ok debug")), Ok(Accepted));
    for (code, stdout) in [(1, "1"), (0, ""), (0, "nan"), (0, "1.5"), (0, "-1")] {
        assert!((CMS.read)(&reply(code, stdout, "")).is_err(), "{stdout}");
    }
}

#[test]
fn a_rejection_in_words_is_never_taken_for_an_acceptance() {
    for said in ["WA\n", "debug\nWrong Answer: 2 is not 3"] {
        let reply = reply(0, said, "");
        assert!((TESTLIB.read)(&reply).unwrap_err().contains("exit with 1"));
        let quoting = Reply {
            output_mentions: &|text| said.contains(text),
            ..reply
        };
        assert_eq!((TESTLIB.read)(&quoting), Ok(Accepted));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_quoted_text_turns_a_rejection_into_a_score(
        code in prop::sample::select(vec![1, 2, 3, 4, 5, 8, 43, 255]),
        quoted in r"((ok |points |partially correct \()(1|2|3|4|8|43|100|255)\)?[ \n]é?){0,3}",
    ) {
        let by_hand = Reply { source_mentions: &|_| false, ..reply(code, &quoted, &quoted) };
        let with_testlib = format!("wrong answer read {quoted}");
        for reply in [by_hand, reply(code, "", &with_testlib)] {
            let read = (TESTLIB.read)(&reply);
            prop_assert!(matches!(read, Ok(WrongAnswer | PresentationError) | Err(_)));
        }
    }
}
