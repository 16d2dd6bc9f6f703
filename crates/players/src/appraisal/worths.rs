//! From the results of an appraisal's trials to each unit's worth.

use rankfile_odds::{Interval, Z_95};
use serde::Serialize;

/// Each `score` is the army's, with a win as 1 and a draw as a half.
#[derive(Clone, Debug)]
pub enum Trial {
    Whole {
        score: f64,
    },
    Part {
        /// By the army's units.
        present: Vec<bool>,
        /// The handicap was the enemy's.
        is_favoured: bool,
        /// How many more points the enemy left out than the army did.
        advantage: f64,
        score: f64,
    },
}

/// A mean, and its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub interval: Interval,
}

impl Estimate {
    fn new(mean: f64, variance: f64) -> Self {
        Self { mean, interval: [-Z_95, Z_95].map(|errors| mean + errors * variance.sqrt()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The whole interval of its worth is above its cost, or below it.
    Bargain,
    Overpriced,
    Unclear,
}

#[derive(Clone, Debug, Serialize)]
pub struct UnitWorth {
    pub name: String,
    pub points: f64,
    /// What it adds to the army's score, and the points of the field's troops that would take that away again. `None` if
    /// points had no clear effect.
    pub effect: Option<Estimate>,
    pub worth: Option<Estimate>,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Serialize)]
pub struct Appraised {
    pub games: u64,
    /// The share of its games that the whole army wins, with a draw as a half.
    pub score: Estimate,
    pub units: Vec<UnitWorth>,
}

/// The mean of some samples and the variance of that mean, if there are two or more.
fn mean(samples: impl Iterator<Item = f64> + Clone) -> Option<[f64; 2]> {
    let count = samples.clone().count() as f64;
    let mean = samples.clone().sum::<f64>() / count;
    (count > 1.0).then(|| [mean, samples.map(|own| (own - mean).powi(2)).sum::<f64>() / count / (count - 1.0)])
}

/// By how much the samples that are marked beat the others, and the variance of that.
fn difference(samples: impl Iterator<Item = (bool, f64)> + Clone) -> Option<[f64; 2]> {
    let of = |is_marked| mean(samples.clone().filter(move |own| own.0 == is_marked).map(|own| own.1));
    let (marked, others) = (of(true)?, of(false)?);
    Some([marked[0] - others[0], marked[1] + others[1]])
}

/// Of two means with their variances, by Fieller's method. The second must be clearly above zero.
fn ratio([top, of_the_top]: [f64; 2], [bottom, of_the_bottom]: [f64; 2]) -> Estimate {
    let sure = bottom * bottom - Z_95 * Z_95 * of_the_bottom;
    let spread = Z_95 * (of_the_top * sure + top * top * of_the_bottom).sqrt();
    Estimate { mean: top / bottom, interval: [-spread, spread].map(|spread| (top * bottom + spread) / sure) }
}

impl Appraised {
    /// `units` are their names and their costs.
    pub fn of(units: Vec<(String, f64)>, trials: &[Trial]) -> Self {
        let parts = trials.iter().filter_map(|trial| match trial {
            Trial::Part { present, is_favoured, advantage, score } => Some((present, *is_favoured, *advantage, *score)),
            Trial::Whole { .. } => None,
        });
        // What one point adds to the score. Only the handicap is sure to have nothing to do with which units were there.
        let rate = || {
            let [points, _] = difference(parts.clone().map(|(_, is_favoured, advantage, _)| (is_favoured, advantage)))?;
            let rate = difference(parts.clone().map(|(_, is_favoured, _, score)| (is_favoured, score)))?[0] / points;
            let rest = parts.clone().map(|(_, is_favoured, advantage, score)| (is_favoured, score - rate * advantage));
            let variance = difference(rest)?[1] / (points * points);
            (points > 0.0 && rate > Z_95 * variance.sqrt()).then_some([rate, variance])
        };
        let rate = rate();
        let of = |(place, (name, points)): (usize, (String, f64))| {
            let estimates = rate.and_then(|[rate, of_the_rate]| {
                // What it adds when the enemy is given its cost in points too.
                let scores =
                    parts.clone().map(|(present, _, advantage, score)| (present[place], score - rate * advantage));
                let [surplus, variance] = difference(scores)?;
                let extra = ratio([surplus, variance], [rate, of_the_rate]);
                Some((
                    Estimate::new(surplus + rate * points, variance + of_the_rate * points * points),
                    Estimate { mean: points + extra.mean, interval: extra.interval.map(|end| points + end) },
                ))
            });
            let (effect, worth) = estimates.unzip();
            let verdict = match worth.map(|worth| worth.interval) {
                Some([low, _]) if low > points => Verdict::Bargain,
                Some([_, high]) if high < points => Verdict::Overpriced,
                _ => Verdict::Unclear,
            };
            UnitWorth { name, points, effect, worth, verdict }
        };
        let wholes =
            trials.iter().filter_map(|trial| if let Trial::Whole { score } = trial { Some(*score) } else { None });
        let count = wholes.clone().count() as f64;
        let [score, variance] = mean(wholes).unwrap_or([0.5, 1.0]);
        // An army that has won every game so far may still lose one.
        let score = Estimate::new(score, variance.max((count + 1.0).powi(-2)));
        Self {
            games: 2 * trials.len() as u64,
            score: Estimate { interval: score.interval.map(|end| end.clamp(0.0, 1.0)), ..score },
            units: units.into_iter().enumerate().map(of).collect(),
        }
    }
}
