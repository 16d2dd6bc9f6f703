use std::collections::BTreeMap;

use rankfile_kernel::Side;
use serde::Serialize;

/// The normal quantile for an interval that holds the truth 95 times in 100.
pub const Z_95: f64 = 1.959_963_984_540_054;

pub type Interval = [f64; 2];

#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Odds {
    #[serde(flatten)]
    pub method: Method,
    pub first_round: FirstRound,
    pub end: End,
}

#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(tag = "method", rename_all = "lowercase")]
pub enum Method {
    Exact {
        /// The total chance of the outcomes that were too unlikely to follow. It is always under 1e-12.
        dropped: f64,
    },
    Simulated {
        trials: u64,
        seed: u64,
        intervals: Box<Intervals>,
    },
}

/// 95% intervals, in the shape of the figures that they belong to.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Intervals {
    pub first_round: FirstRound<Interval>,
    pub end: End<Interval>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
#[schemars(rename = "FirstRoundOf{T}")]
pub struct FirstRound<T = f64> {
    /// The chance of losing exactly so many wounds to attacks.
    pub a_losses: Vec<T>,
    pub b_losses: Vec<T>,
    pub a_wins: T,
    pub draw: T,
    pub b_wins: T,
    pub a_breaks: T,
    pub b_breaks: T,
    /// In Battlesystem, the chance of ending the round shaken, and neither routed nor destroyed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub a_shaken: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub b_shaken: Option<T>,
    /// By name, the chance that each character, and each champion who is singled out, is slain.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub slain: BTreeMap<String, T>,
    /// Each unit, as the round leaves it.
    pub units: Vec<UnitOdds<T>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[schemars(rename = "UnitOddsOf{T}")]
#[non_exhaustive]
pub struct UnitOdds<T = f64> {
    pub name: String,
    pub side: Side,
    pub breaks: T,
    /// In the fighting, and not in any flight after it.
    pub destroyed: T,
    /// The chance that it breaks and does not get away.
    pub caught: T,
    /// With its characters, and after any pursuit.
    pub mean_models: T,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
#[schemars(rename = "EndOf{T}")]
pub struct End<T = f64> {
    pub a_wins: T,
    pub b_wins: T,
    pub both_destroyed: T,
    pub undecided: T,
    /// `None` if the fight may never end.
    pub mean_rounds: Option<T>,
    /// In the fighting, and not in any flight after it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub slain: BTreeMap<String, T>,
    /// The same, or lost with his unit as it flees.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub slain_or_caught: BTreeMap<String, T>,
    /// The mean number of models left, after any pursuit.
    pub a_survivors: T,
    pub b_survivors: T,
    /// The mean victory points given up, if the game were to end there.
    pub a_points_lost: T,
    pub b_points_lost: T,
    /// The chance that it is not yet beaten after one round, after two, and so on.
    pub a_holds: Vec<T>,
    pub b_holds: Vec<T>,
    pub units: Vec<UnitOdds<T>>,
}

/// Wilson's 95% interval for a share, which stays honest near 0 and 1.
pub fn wilson(count: u64, trials: u64) -> Interval {
    interval_of_a_mean(count as f64, count as f64, trials as f64, 1.0)
}

/// The same for the mean of values from 0 to `max`, given their sum and the sum of their squares.
pub fn interval_of_a_mean(sum: f64, squares: f64, trials: f64, max: f64) -> Interval {
    let z2 = Z_95 * Z_95;
    let spread = Z_95 * ((squares - sum * sum / trials.max(1.0)).max(0.0) + z2 * max * max / 4.0).sqrt();
    let [low, high] = [-spread, spread].map(|spread| (sum + z2 * max / 2.0 + spread) / (trials + z2));
    [if sum == 0.0 { 0.0 } else { low.max(0.0) }, if sum >= trials * max { max } else { high.min(max) }]
}

#[cfg(test)]
mod tests {
    /// The worked example in Newcombe (1998), "Two-sided confidence intervals for the single proportion".
    #[test]
    fn wilson_matches_the_published_example() {
        let [low, high] = super::wilson(81, 263);
        assert!((low - 0.2553).abs() < 5e-5 && (high - 0.3662).abs() < 5e-5);
    }
}
