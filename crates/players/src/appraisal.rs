//! What each unit of an army is worth, by how much less often the army wins without it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use rankfile_dice::{Cup, Generator};
use rankfile_kernel::{
    Problem, Side,
    board::{Mission, Scenario},
};
use rankfile_odds::{Interval, Z_95};
use rankfile_rules::{Army, Game, Ruleset, Setup};
use rayon::prelude::*;
use serde::Serialize;

use crate::{PlayerKind, battle::play_out, odds_cache::OddsCache};

/// The tables that are played between looks at whether to stop.
const TABLES_AT_ONCE: u64 = 8;
/// Every unit's effect is measured from the whole army's score, so the whole army plays each table so many times.
const REPEATS: u64 = 3;

/// The table of a seed.
pub type Tables<'a> = &'a (dyn Fn(u64) -> Result<(Scenario, Mission), Problem> + Sync);

/// An army against a field of others, whole and then without each of its units in turn. Each of those plays the same
/// tables and seeds, once from each edge.
pub struct Appraisal<'a> {
    pub rules: Arc<Ruleset>,
    pub army: Army,
    pub field: Vec<Army>,
    /// That of the army, and that of the field.
    pub players: [PlayerKind; 2],
    pub tables: Tables<'a>,
    /// For the army without each unit.
    pub games: u64,
    pub seed: u64,
}

/// A mean, and its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub interval: Interval,
}

impl Estimate {
    fn of(samples: impl Iterator<Item = f64> + Clone) -> Self {
        let count = samples.clone().count() as f64;
        let mean = samples.clone().sum::<f64>() / count;
        let spread =
            Z_95 * (samples.map(|own| (own - mean).powi(2)).sum::<f64>() / count / (count - 1.0).max(1.0)).sqrt();
        Self { mean, interval: [mean - spread, mean + spread] }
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
    /// What it adds to the army's score.
    pub effect: Estimate,
    /// That effect in points, at what a point of this army does on average. `None` if points had no clear effect.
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

impl Appraised {
    /// Each row of `scores` is one table: the whole army's score, and then its score without each unit.
    pub fn of(units: Vec<(String, f64)>, scores: &[Vec<f64>]) -> Self {
        let points: f64 = units.iter().map(|unit| unit.1).sum();
        let effect_of_a_point = |row: &Vec<f64>| row[1..].iter().map(|without| row[0] - without).sum::<f64>() / points;
        let rate = Some(Estimate::of(scores.iter().map(effect_of_a_point)))
            .filter(|rate| points > 0.0 && rate.interval[0] > 0.0);
        let of = |(place, (name, points)): (usize, (String, f64))| {
            let effect_in = |row: &Vec<f64>| row[0] - row[1 + place];
            let effect = Estimate::of(scores.iter().map(effect_in));
            // The rate is from the same games, so the error of the ratio is taken table by table.
            let worth = rate.map(|Estimate { mean: rate, .. }| {
                let worth = effect.mean / rate;
                Estimate::of(scores.iter().map(|row| worth + (effect_in(row) - worth * effect_of_a_point(row)) / rate))
            });
            let verdict = match worth.map(|worth| worth.interval) {
                Some([low, _]) if low > points => Verdict::Bargain,
                Some([_, high]) if high < points => Verdict::Overpriced,
                _ => Verdict::Unclear,
            };
            UnitWorth { name, points, effect, worth, verdict }
        };
        let score = Estimate::of(scores.iter().map(|row| row[0]));
        Self {
            games: 2 * scores.len() as u64,
            score: Estimate { interval: score.interval.map(|end| end.clamp(0.0, 1.0)), ..score },
            units: units.into_iter().enumerate().map(of).collect(),
        }
    }
}

impl Appraisal<'_> {
    fn tables(&self) -> u64 {
        self.games.div_ceil(2)
    }

    /// The times that `progress` is called.
    pub fn steps(&self) -> u64 {
        self.tables() * (self.army.units.len() as u64 + 1)
    }

    /// The mean score of one version of the army, over the two edges of a table.
    fn play(
        &self,
        armies: [&Army; 2],
        odds_caches: &[Arc<OddsCache>; 2],
        table: u64,
        repeats: u64,
    ) -> Result<f64, Problem> {
        let table = Generator::seed_of_part(self.seed, table);
        let score = |game: u64| {
            let (own, seed) = (Side::BOTH[game as usize % 2], Generator::seed_of_part(table, game / 2));
            let place = |side: Side| usize::from(side != own);
            let setup = Setup::pitched(
                self.rules.clone(),
                Side::BOTH.map(|side| armies[place(side)].clone()),
                (self.tables)(table)?,
            )?;
            let mut game = Game::start_untold(setup, Cup::new(seed));
            let players = Side::BOTH.map(|side| self.players[place(side)]);
            play_out(&mut game, players, seed, &odds_caches[own], |game, order| {
                game.apply_untold(order).map(|()| true)
            })?;
            Ok::<_, Problem>(game.score().winner.map_or(0.5, |side| f64::from(u8::from(side == own))))
        };
        Ok((0..2 * repeats).map(score).sum::<Result<f64, _>>()? / (2 * repeats) as f64)
    }

    /// Once `stop` is set, it reports on the tables that are done.
    pub fn run(&self, stop: &AtomicBool, progress: impl Fn() + Sync) -> Result<Appraised, Problem> {
        let names = crate::compare::names_in(&self.army);
        if names.len() < 2 {
            return Err(Problem::new(format!(
                "{} needs two units or more, to play without each in turn",
                self.army.name
            )));
        }
        let without = |place: usize| {
            let mut army = self.army.clone();
            army.units.remove(place);
            army
        };
        let versions: Vec<Army> = [self.army.clone()].into_iter().chain((0..names.len()).map(without)).collect();
        let odds_caches: Vec<[Arc<OddsCache>; 2]> =
            (0..versions.len() * self.field.len()).map(|_| Default::default()).collect();
        let play = |(table, version): (u64, usize)| {
            let enemy = table as usize % self.field.len();
            let score = self.play(
                [&versions[version], &self.field[enemy]],
                &odds_caches[version * self.field.len() + enemy],
                table,
                if version == 0 { REPEATS } else { 1 },
            );
            progress();
            score.map_err(|problem| match version.checked_sub(1) {
                Some(place) => problem.with_help(format!("this is so once {} is left out", names[place])),
                None => problem,
            })
        };
        let mut scores: Vec<Vec<f64>> = vec![];
        while (scores.len() as u64) < self.tables() && (scores.is_empty() || !stop.load(Ordering::Relaxed)) {
            let tables = scores.len() as u64..self.tables().min(scores.len() as u64 + TABLES_AT_ONCE);
            let jobs: Vec<(u64, usize)> =
                tables.flat_map(|table| (0..versions.len()).map(move |version| (table, version))).collect();
            let played: Vec<Result<f64, Problem>> = jobs.into_par_iter().map(play).collect();
            scores
                .extend(played.into_iter().collect::<Result<Vec<_>, _>>()?.chunks(versions.len()).map(<[f64]>::to_vec));
        }
        Ok(Appraised::of(
            names.iter().cloned().zip(self.army.units.iter().map(|unit| unit.points())).collect(),
            &scores,
        ))
    }
}
