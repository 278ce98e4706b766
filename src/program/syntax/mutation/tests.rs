//! Which mistakes each language gets. tests/cli/mutate.rs builds and runs them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::mutations_of;

const CPP: &str = r"#include <bits/stdc++.h>
#define rep(i, a, b) for (int i = a; i < (b); ++i)
#define INF 1e18
typedef long long ll;
const int MOD = 1e9 + 7, FAR = 1 << 30;
int a[200005], steps[4];
int unused(int x) { return x < 3; }
int main() {
    int t, n;
    for (int k = 0; k < t; k++) {
        assert(n <= 5);
        memset(a, 0, sizeof a);
        if (n == 1 || t == 0) continue;
        std::sort(a, a + n);
        ll best = INF;
        rep(i, 0, n) best = std::min(best, 1LL * abs(a[i] - 1) * FAR % MOD);
    }
}";

const RUST: &str = r"fn total(a: &mut Vec<i64>, n: usize) -> i64 {
    let mut seen = vec![0; 100000];
    let mut best = i64::MAX;
    a.sort_unstable();
    for i in 1..=n {
        seen.clear();
        if a[i] > 0 { best = best.min((a[i] - 1).abs() % 1000); }
    }
    best * n as i64
}
fn main() { total(&mut vec![], 0); }";

const JAVA: &str = r"class Main {
    static int[] a = new int[100000];
    public static void main(String[] args) {
        long sum = 0;
        java.util.Arrays.sort(a);
        for (int i = 0; i <= 9; i++) {
            sum += (long) Math.max(a[i], Integer.MAX_VALUE) * 2L;
            sum %= 1000000007;
        }
    }
}";

const PYTHON: &str = r"seen = [0] * 100000
for _ in range(int(input())):
    total = 0
    a = sorted(map(int, input().split()), key=abs)
    if not a or 0 < a[0] <= 5:
        continue
    print('%d' % min(float('inf'), a[len(a) - 1] % 7))
";

#[test]
fn each_language_gets_the_mistakes_of_contestants() {
    let mut listing = String::new();
    for (ending, source) in [("cpp", CPP), ("rs", RUST), ("java", JAVA), ("py", PYTHON)] {
        for mutation in mutations_of(ending, source.as_bytes()).unwrap().all {
            let site = mutation.site.as_ref().map(|site| site.kind);
            let (line, name) = (mutation.place(source).0, mutation.operator.name());
            let after = mutation.change(source).1.replace('\n', " / ");
            listing += &format!("{ending}:{line} {name} {site:?}: {after}\n");
        }
    }
    for wanted in [
        "cpp:3 small_infinity None: #define INF 1000000000",
        "cpp:4 narrow_type None: typedef int ll;",
        "cpp:6 small_array None: int a[100002], steps[4];",
        "cpp:10 comparison Some(Condition): for (int k = 0; k <= t; k++) {",
        "cpp:12 no_reset Some(Statement): {}",
        "cpp:13 no_special_case Some(Condition): if (false) continue;",
        "cpp:14 no_sort Some(Statement): {}",
        "cpp:16 off_by_one Some(Statement): rep(i, 0, n - 1)",
        "cpp:16 no_modulus",
        "rs:4 no_sort",
        "rs:7 min_max",
        "java:4 narrow_type",
        "java:8 no_modulus",
        "py:2 no_reset None: total = 0 / for _ in",
        "py:4 no_sort None: a = list(map(int, input().split()))",
    ] {
        assert!(listing.contains(wanted), "no {wanted:?} in\n{listing}");
    }
    // Neither a function that nothing calls nor an assertion is mutated.
    assert!(
        !listing.contains("cpp:7 ") && !listing.contains("cpp:11 "),
        "{listing}"
    );
}

#[test]
fn an_error_is_blamed_on_the_copy_that_holds_it() {
    let mutations = mutations_of("cpp", CPP.as_bytes()).unwrap();
    let chosen = Vec::from_iter(0..mutations.all.len());
    let combined = mutations.combined(&chosen);
    assert!(combined.text.starts_with("#include <bits/stdc++.h>\n"));
    let line = 1 + combined
        .text
        .lines()
        .position(|it| it.contains("std::max("))
        .unwrap();
    let place = mutations
        .all
        .iter()
        .position(|it| it.replacement == "max")
        .unwrap();
    for message in [
        format!("a.cpp:{line}:7: error: no\na.cpp:1:1: note: here"),
        format!("Main.java:{line}: error: no"),
        format!("error[E0308]: no\n  --> a.rs:{line}:7\n"),
    ] {
        assert_eq!(combined.blamed_by(&message), [place].into());
    }
    assert!(
        combined
            .blamed_by(&format!("a.cpp:{line}:7: warning: hm"))
            .is_empty()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_source_never_panics(
        which in 0..4_usize,
        edits in prop::collection::vec((0..700_usize, 0..9_usize, "[{}(),;<é\r\n#]{0,2}"), 0..5),
    ) {
        let (ending, source) = [("cpp", CPP), ("rs", RUST), ("java", JAVA), ("py", PYTHON)][which];
        let mut bytes = source.as_bytes().to_vec();
        for (at, length, text) in edits {
            let at = at % bytes.len();
            bytes.splice(at..bytes.len().min(at + length), text.bytes());
        }
        let mutations = mutations_of(ending, &bytes).unwrap();
        for mutation in &mutations.all {
            let whole = mutation.applied(&mutations.text, 0..mutations.text.len());
            prop_assert_ne!(&whole, &mutations.text);
            mutation.change(&mutations.text);
        }
        let combined = mutations.combined(&Vec::from_iter(0..mutations.all.len()));
        prop_assert!(combined.text.len() > mutations.text.len());
    }
}
