//! What 100 C++ mutants cost against compiling each: `cargo bench --bench mutate -- [small]`.

mod support;

use std::fs;
use std::time::Duration;

use support::{Options, Series, Target, Workspace, time};

/// The baseline is this many compilations, scaled to the number of mutants.
const COMPILATIONS: u32 = 10;

const SPEC: &str = "[input]
format = '''
t = int(1, 50)
cases t {
    n = int(1, 200), k = int(1, n)
    a = int(-1e9, 1e9)[n]
}
'''
[generate]
small = { overrides = 't = max, n = 1..6, a = -3..3' }
medium = { overrides = 't = max, n = 1..40, a = -50..50' }
large = { overrides = 't = 5, n = max' }
";

/// Prints twelve classic quantities of an array.
const SOLUTION: &str = r#"#include <bits/stdc++.h>
using namespace std;
typedef long long ll;
const ll MOD = 1000000007, INF = 1e18;
ll a[205], tree[205];

ll best_window(int n, int k) {
    ll best = -INF, sum = 0;
    for (int i = 0; i < n; i++) {
        sum += a[i];
        if (i >= k) sum -= a[i - k];
        if (i >= k - 1) best = max(best, sum);
    }
    return best;
}
ll best_stretch(int n) {
    ll best = -INF, here = 0;
    for (int i = 0; i < n; i++) {
        here = max(a[i], here + a[i]);
        best = max(best, here);
    }
    return best;
}
int longest_rise(int n) {
    vector<ll> ends;
    for (int i = 0; i < n; i++) {
        int low = 0, high = ends.size();
        while (low < high) {
            int middle = (low + high) / 2;
            if (ends[middle] < a[i]) low = middle + 1; else high = middle;
        }
        if (low == (int)ends.size()) ends.push_back(a[i]); else ends[low] = a[i];
    }
    return ends.size();
}
ll inversions(int n) {
    vector<ll> order(a, a + n);
    sort(order.begin(), order.end());
    memset(tree, 0, sizeof tree);
    ll count = 0;
    for (int i = n - 1; i >= 0; i--) {
        int rank = lower_bound(order.begin(), order.end(), a[i]) - order.begin();
        for (int at = rank; at > 0; at -= at & -at) count += tree[at];
        for (int at = rank + 1; at <= n; at += at & -at) tree[at]++;
    }
    return count;
}
ll closest_pair(int n) {
    if (n == 1) return 0;
    ll best = INF;
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++) best = min(best, abs(a[i] - a[j]));
    return best;
}
int peaks(int n) {
    int count = 0;
    for (int i = 1; i < n - 1; i++)
        if (a[i] > a[i - 1] && a[i] > a[i + 1]) count++;
    return count;
}
ll product(int n) {
    ll result = 1;
    for (int i = 0; i < n; i++)
        if (a[i] != 0) result = result * (abs(a[i]) % MOD) % MOD;
    return result;
}
int longest_run(int n) {
    int best = 0, length = 0;
    for (int i = 0; i < n; i++) {
        if (i > 0 && a[i] != a[i - 1]) length = 0;
        best = max(best, ++length);
    }
    return best;
}
int zero_sums(int n) {
    map<ll, int> seen{{0, 1}};
    ll sum = 0;
    int count = 0;
    for (int i = 0; i < n; i++) count += seen[sum += a[i]]++;
    return count;
}
ll trapped_water(int n) {
    ll total = 0, left = -INF, right = -INF;
    for (int low = 0, high = n - 1; low < high;) {
        left = max(left, a[low]), right = max(right, a[high]);
        if (left < right) total += left - a[low++]; else total += right - a[high--];
    }
    return total;
}
ll roughness(int n, int k) {
    ll total = 0;
    for (int i = 0; i < n - 1; i++)
        if (i % k != 0 && a[i] < a[i + 1]) total = (total + abs(a[i] + a[i + 1])) % MOD;
    return total;
}
int main() {
    int t, n, k;
    cin >> t;
    while (t--) {
        cin >> n >> k;
        for (int i = 0; i < n; i++) cin >> a[i];
        cout << best_window(n, k) << ' ' << best_stretch(n) << ' ' << longest_rise(n) << ' '
             << inversions(n) << ' ' << closest_pair(n) << ' ' << peaks(n) << ' ' << product(n)
             << ' ' << longest_run(n) << ' ' << zero_sums(n) << ' '
             << trapped_water(n) << ' ' << roughness(n, k) << ' ';
        sort(a, a + n);
        cout << a[k - 1] << '\n';
    }
}
"#;

fn main() {
    let Some(options) = Options::from_args() else {
        return;
    };
    let mutants = options.size(100, 10);
    let [each, first, second] = round(mutants).map(|time| Series(vec![time.as_secs_f64()]));
    println!(
        "{mutants} C++ mutants on one core: built, run on the tests, and the survivors searched"
    );
    each.show("g++ -O2 for each, and no run");
    first.show_cost("grader mutate", &each, Target::AtMost(0.2));
    second.show_cost("grader mutate again", &each, Target::None);
}

/// The cache starts without even the precompiled header.
fn round(mutants: u32) -> [Duration; 3] {
    let space = Workspace::new();
    let source = "solutions/accepted/array.cpp";
    space.write("problem.toml", SPEC).write(source, SOLUTION);
    time(&mut space.grader(&["gen"]));
    let compilations = COMPILATIONS.min(mutants);
    let compile = |_| time(&mut space.command("g++", &["-O2", "-o", "one", source]));
    let each = (0..compilations).map(compile).sum::<Duration>() * mutants / compilations;
    let most = mutants.to_string();
    let mutate = || {
        let mut command = space.grader(&["mutate", "-j1", "--json", "--max-mutants", &most]);
        // The default search, with no budget to cut it short on a slow machine.
        command.args(["--time", "1h", "--patience", "12"]);
        let report = fs::File::create(space.path("report.json")).unwrap();
        let taken = time(
            command
                .env("XDG_CACHE_HOME", space.path(".cold"))
                .stdout(report),
        );
        let report = fs::read(space.path("report.json")).unwrap();
        let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
        assert_eq!(
            report["mutants"].as_array().unwrap().len(),
            mutants as usize
        );
        assert_eq!(report["not_tried"], 0);
        taken
    };
    [each, mutate(), mutate()]
}
