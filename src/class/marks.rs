//! Turns judged scores into marks: lateness first, then the attempt that counts, then adjustments.

use std::collections::HashMap;
use std::str::FromStr;

use jiff::Timestamp;

use super::sheet::decimal;
use crate::results::{Adjustment, Counted, Lateness, Marking, Obstacle, SubmissionRecord};

/// What lateness costs, such as `10%/day`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LatePenalty {
    amount: f64,
    /// Whether it is a share of the problem's best score, and not points.
    is_percent: bool,
    /// It is taken again for each period of this many seconds that has begun.
    period: Option<u64>,
}

pub(super) struct Rules<'a> {
    pub deadline: Option<Timestamp>,
    pub penalty: Option<LatePenalty>,
    pub counted: Counted,
    pub adjustments: &'a [Adjustment],
}

impl FromStr for LatePenalty {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const ADVICE: &str =
            "write a share or points, once or for each day or hour: 20%, 10%/day or 5/hour";
        let text = text.to_lowercase().replace(" per ", "/");
        let (amount, period) = text.split_once('/').unwrap_or((&text, ""));
        let percent = amount.trim().strip_suffix('%');
        let is_sound = |amount: &f64| *amount >= 0.0 && (percent.is_none() || *amount <= 100.0);
        Ok(Self {
            amount: decimal(percent.unwrap_or(amount))
                .filter(is_sound)
                .ok_or(ADVICE)?,
            is_percent: percent.is_some(),
            period: match period.trim() {
                "" => None,
                "day" | "d" => Some(24 * 3600),
                "hour" | "h" => Some(3600),
                _ => return Err(ADVICE),
            },
        })
    }
}

impl LatePenalty {
    /// Lateness of unknown length is one period. No more is taken than was earned.
    fn points(self, seconds: Option<u64>, record: &SubmissionRecord) -> f64 {
        let periods = seconds
            .zip(self.period)
            .map_or(1, |(late, period)| late.div_ceil(period));
        let best = record.max_score.unwrap_or(record.score);
        let unit = if self.is_percent { best / 100.0 } else { 1.0 };
        rounded(
            (self.amount * unit * periods as f64)
                .min(record.score)
                .max(0.0),
        )
    }
}

fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

impl Rules<'_> {
    /// Takes all attempts, each author's at a problem together and in order. Returns those that
    /// count, and the others.
    pub fn apply(
        &self,
        records: Vec<SubmissionRecord>,
    ) -> (Vec<SubmissionRecord>, Vec<SubmissionRecord>) {
        let adjustments: HashMap<_, _> = (self.adjustments.iter())
            .map(|one| ((one.author.as_str(), one.problem.as_str(), None), one))
            .collect();
        let (mut counting, mut others) = (Vec::new(), Vec::new());
        let mut records = records.into_iter().peekable();
        while let Some(first) = records.next() {
            let mut attempts = vec![first];
            while let Some(next) = records.next_if(|next| next.key() == attempts[0].key()) {
                attempts.push(next);
            }
            let adjustment = adjustments.get(&attempts[0].key()).map(|it| (*it).clone());
            for record in &mut attempts {
                record.marking = self.after_lateness(record, adjustment.as_ref());
            }
            let mut record = attempts.remove(self.place_of_counted(&attempts));
            if let Some(adjustment) = adjustment {
                adjust(&mut record, adjustment);
            }
            counting.push(record);
            others.append(&mut attempts);
        }
        (counting, others)
    }

    fn after_lateness(
        &self,
        record: &SubmissionRecord,
        adjustment: Option<&Adjustment>,
    ) -> Marking {
        let time = |text: &Option<String>| text.as_ref()?.parse::<Timestamp>().ok();
        let extension = adjustment.and_then(|adjustment| time(&adjustment.deadline));
        let seconds = match time(&record.origin.time).zip(extension.or(self.deadline)) {
            _ if record.not_run == Some(Obstacle::Missing) => return Marking::default(),
            Some((time, deadline)) if time.as_second() > deadline.as_second() => {
                Some(time.as_second().abs_diff(deadline.as_second()))
            }
            None if record.origin.marked_late => None,
            _ => return Marking::default(),
        };
        // Work with no time may well have met an extended deadline.
        let is_excused = seconds.is_none() && extension.is_some();
        let penalty = self
            .penalty
            .filter(|_| !is_excused && !record.has_judge_error());
        let penalty = penalty.map_or(0.0, |penalty| penalty.points(seconds, record));
        Marking {
            mark: (penalty > 0.0).then(|| rounded(record.score - penalty)),
            late: Some(Lateness { seconds, penalty }),
            adjustment: None,
        }
    }

    /// While the judge owes an attempt its score, the best is not known either.
    fn place_of_counted(&self, attempts: &[SubmissionRecord]) -> usize {
        let worth = |place: &usize| match self.counted {
            Counted::Last => 0.0,
            Counted::Best => attempts[*place].known_mark().unwrap_or(f64::INFINITY),
        };
        let best = (0..attempts.len()).max_by(|left, right| worth(left).total_cmp(&worth(right)));
        best.unwrap_or_default()
    }
}

fn adjust(record: &mut SubmissionRecord, adjustment: Adjustment) {
    if let Some(score) = adjustment.score {
        record.marking.mark = Some(score);
        record
            .marking
            .late
            .iter_mut()
            .for_each(|late| late.penalty = 0.0);
    } else if let Some((mark, change)) = record.known_mark().zip(adjustment.change) {
        record.marking.mark = Some(rounded((mark + change).max(mark.min(0.0))));
    }
    record.marking.adjustment = Some(adjustment);
}
