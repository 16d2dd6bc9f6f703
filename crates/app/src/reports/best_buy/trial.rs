//! One build against a field of enemies.

use std::sync::Arc;

use rankfile_kernel::{
    Side,
    board::{Figure, UnitId},
    order::Order,
};
use rankfile_odds::{Budget, Method, Question};
use rankfile_table::Inches;
use rankfile_warhammer::{combat::Matchup, ruleset::Ruleset, unit::Unit};
use schemars::JsonSchema;
use serde::Serialize;

use super::Ranking;

/// The trials of a first look at a large fight.
const QUICK_TRIALS: u64 = 400;

pub struct Field<'a> {
    pub rules: &'a Ruleset,
    pub enemies: Vec<Arc<Unit>>,
    pub charger: Option<Side>,
    /// The build is the first guest of the unit that fights.
    pub is_a_guest: bool,
    /// It issues a challenge wherever it can.
    pub challenges: bool,
    pub seed: u64,
}

/// How a build does against one enemy, or on average.
#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
pub struct Figures {
    pub wins: f64,
    /// It is neither wiped out nor caught. For a character in a unit: he is neither slain nor caught with it.
    pub survives: f64,
    /// Victory points.
    pub points_won: f64,
    pub points_lost: f64,
    /// The most by which a chance may be out: what was not followed or, if it was sampled, half of its 95% interval.
    pub error: f64,
    #[serde(skip)]
    pub is_sampled: bool,
}

#[derive(Clone)]
pub struct Score {
    pub mean: Figures,
    /// By enemy.
    pub each: Vec<Figures>,
    /// The one enemy that was fought, if the rest is only a forecast.
    pub only_fought: Option<usize>,
}

impl Score {
    pub fn of(each: Vec<Figures>) -> Self {
        let mean = |figure: fn(&Figures) -> f64| each.iter().map(figure).sum::<f64>() / each.len() as f64;
        let mean = Figures {
            wins: mean(|own| own.wins),
            survives: mean(|own| own.survives),
            points_won: mean(|own| own.points_won),
            points_lost: mean(|own| own.points_lost),
            error: mean(|own| own.error),
            is_sampled: each.iter().any(|own| own.is_sampled),
        };
        Self { mean, each, only_fought: None }
    }

    /// As a whole number, so that builds which differ only by rounding are equal.
    pub fn merit(&self, ranking: Ranking) -> i64 {
        let Figures { wins, survives, points_won, points_lost, .. } = self.mean;
        let merit = match ranking {
            Ranking::Wins => 1e8 * wins,
            Ranking::Survival => 1e8 * survives,
            Ranking::Points => 1e5 * (points_won - points_lost),
        };
        merit.round() as i64
    }

    /// Whether every fight goes the same way, whatever the two cost.
    pub fn fights_as(&self, other: &Self) -> bool {
        let figures = |own: &Figures| [own.wins, own.survives, own.points_won];
        let mut pairs = self.each.iter().flat_map(figures).zip(other.each.iter().flat_map(figures));
        pairs.all(|(one, other)| (one - other).abs() < 1e-9)
    }
}

impl Field<'_> {
    pub fn matchup<'a>(&'a self, unit: &'a Unit, enemy: &'a Unit) -> Matchup<'a> {
        let mut matchup = Matchup::new(self.rules, [unit, enemy]);
        matchup.charger = self.charger.filter(|&side| matchup.units[side].roll_to_reach(Inches::ZERO).is_some());
        if self.challenges {
            _ = matchup.choose(&[Order::Challenge(Figure::whole(UnitId(self.is_a_guest.into())))]);
        }
        matchup
    }

    /// `simulate` is the trials of a fight that is known to be too large to weigh.
    pub fn fight(&self, unit: &Unit, enemy: &Unit, budget: Budget, simulate: Option<u64>) -> Figures {
        let odds = rankfile_odds::answer(
            &self.matchup(unit, enemy),
            &Question { seed: self.seed, simulate, ..Question::new(None, budget) },
            &(),
        );
        let (end, own) = (&odds.end, &odds.end.units[0]);
        let guest =
            unit.guests().first().filter(|_| self.is_a_guest).and_then(|guest| end.slain_or_caught.get(guest.1.name()));
        Figures {
            wins: end.a_wins,
            survives: (1.0 - guest.copied().unwrap_or(own.destroyed + own.caught)).max(0.0),
            points_won: end.b_points_lost,
            points_lost: end.a_points_lost,
            is_sampled: matches!(odds.method, Method::Simulated { .. }),
            error: match odds.method {
                Method::Exact { dropped } => dropped,
                Method::Simulated { trials, .. } => rankfile_odds::Z_95 / 2.0 / (trials as f64).sqrt(),
            },
        }
    }

    /// A fight that had to be sampled for a `similar` build is sampled at once. `fought` is one that need not be
    /// fought again.
    pub fn score(
        &self,
        unit: &Unit,
        budget: Budget,
        similar: Option<&Score>,
        fought: Option<(usize, Figures)>,
    ) -> Score {
        let fight = |(place, enemy): (usize, &Arc<Unit>)| {
            let is_large = similar.is_some_and(|similar| similar.each[place].is_sampled);
            match fought {
                Some((known, figures)) if known == place => figures,
                _ => self.fight(unit, enemy, budget, is_large.then_some(QUICK_TRIALS)),
            }
        };
        Score::of(self.enemies.iter().enumerate().map(fight).collect())
    }
}
