//! The problems of the olympiad judges, and the settings of judges that are refused.

mod cms;
mod dmoj;
mod hydro;
mod languages;
mod refused;

use crate::support::{Ran, Workspace};

/// Right where the input is two numbers to add, unless the first is `bad`.
fn sum_but_for(bad: &str) -> String {
    format!("read a b; [ $a = {bad} ] && echo 0 || echo $((a + b))\n")
}

impl Workspace {
    /// Judges a shell script on the problem in `p`.
    fn judge_on_p(&self, script: &str) -> Ran {
        self.judge_script(script, &["-p", "p"])
    }
}

impl Ran {
    /// Such as `AC WA SKIP: 30`.
    fn outcome(&self) -> String {
        format!(
            "{}: {}",
            self.verdict_row(),
            self.first_submission()["score"]
        )
    }
}
