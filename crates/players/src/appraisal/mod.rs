//! What each unit of an army is worth, by how often the army wins with it and without it.
//!
//! In each trial a random part of the army stays at home, and so every game tells of every unit. The enemy leaves out as
//! many points, give or take a handicap, and the handicap shows what a point is worth.

mod worths;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use rankfile_dice::{Cup, Generator};
use rankfile_kernel::{
    Problem, Side,
    board::{Mission, Scenario},
};
use rankfile_rules::{Army, Game, Ruleset, Setup};
use rayon::prelude::*;

pub use self::worths::{Appraised, Estimate, Trial, UnitWorth, Verdict};
use crate::{PlayerKind, battle::play_out};

/// The trials that are played between looks at whether to stop.
const TRIALS_AT_ONCE: u64 = 64;
/// One trial in so many is of the whole armies, for the army's score.
const WHOLE: u64 = 10;
/// The chance that a unit takes part in a trial.
const PRESENT: f64 = 0.7;
/// As a share of the enemy's points.
const HANDICAP: f64 = 0.12;
/// The random parts of the enemy's army that are looked at, for the one of the right cost.
const PARTS: usize = 24;

/// The table of a seed.
pub type Tables<'a> = &'a (dyn Fn(u64) -> Result<(Scenario, Mission), Problem> + Sync);

/// An army against a field of others. A trial is two games on one table, one from each edge.
pub struct Appraisal<'a> {
    pub rules: Arc<Ruleset>,
    pub army: Army,
    pub field: Vec<Army>,
    /// That of the army, and that of the field.
    pub players: [PlayerKind; 2],
    pub tables: Tables<'a>,
    pub games: u64,
    pub seed: u64,
}

fn draw(army: &Army, chance: f64, dice: &mut Generator) -> Vec<bool> {
    army.units.iter().map(|_| dice.fraction() < chance).collect()
}

fn part(army: &Army, present: &[bool]) -> Army {
    let units = army.units.iter().zip(present).filter(|own| *own.1).map(|own| own.0.clone());
    Army::new(&army.name, units.collect())
}

fn part_of_about(army: &Army, points: f64, dice: &mut Generator) -> Army {
    let parts = (0..PARTS).map(|_| part(army, &draw(army, points / army.points(), dice)));
    let miss = |part: &Army| (part.points() - points).abs();
    parts.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or_else(|| army.clone())
}

impl Appraisal<'_> {
    /// The times that `progress` is called.
    pub fn trials(&self) -> u64 {
        self.games.div_ceil(2)
    }

    /// The first army's mean score over the two edges of a table.
    fn play(&self, armies: [&Army; 2], seed: u64) -> Result<f64, Problem> {
        if let empty @ ([true, _] | [_, true]) = armies.map(|army| army.units.is_empty()) {
            return Ok((1.0 - f64::from(empty[0]) + f64::from(empty[1])) / 2.0);
        }
        let score = |own: Side| {
            let place = |side: Side| usize::from(side != own);
            let armies = Side::BOTH.map(|side| armies[place(side)].clone());
            let setup = Setup::pitched(self.rules.clone(), armies, (self.tables)(seed)?)?;
            let mut game = Game::start_untold(setup, Cup::new(seed));
            let players = Side::BOTH.map(|side| self.players[place(side)]);
            play_out(&mut game, players, seed, &Arc::default(), |game, order| game.apply_untold(order).map(|()| true))?;
            Ok::<_, Problem>(game.score().winner.map_or(0.5, |side| f64::from(u8::from(side == own))))
        };
        Ok(f64::midpoint(score(Side::A)?, score(Side::B)?))
    }

    fn trial(&self, number: u64) -> Result<Trial, Problem> {
        let dice = &mut Generator::new(Generator::seed_of_part(self.seed, number));
        let enemy = &self.field[(number / WHOLE) as usize % self.field.len()];
        if number.is_multiple_of(WHOLE) {
            return Ok(Trial::Whole { score: self.play([&self.army, enemy], dice.bits())? });
        }
        let (present, is_favoured) = (draw(&self.army, PRESENT, dice), dice.below(2) == 0);
        let own = part(&self.army, &present);
        let even = enemy.points() - (self.army.points() - own.points());
        let handicap = HANDICAP * enemy.points() * if is_favoured { -1.0 } else { 1.0 };
        let theirs = part_of_about(enemy, even + handicap, dice);
        let score = self.play([&own, &theirs], dice.bits());
        let score = score.map_err(|problem| problem.with_help("this is so once some of the units are left out"))?;
        Ok(Trial::Part { present, is_favoured, advantage: even - theirs.points(), score })
    }

    /// Once `stop` is set, it reports on the trials that are done.
    pub fn run(&self, stop: &AtomicBool, progress: impl Fn() + Sync) -> Result<Appraised, Problem> {
        let names = crate::compare::names_in(&self.army);
        if names.len() < 2 {
            return Err(Problem::new(format!("{} needs two units or more, to play without each", self.army.name)));
        }
        if let Some(free) = self.field.iter().find(|enemy| enemy.points() <= 0.0) {
            let problem = Problem::new(format!("{} has no points, and a unit's worth is in the field's", free.name));
            return Err(problem.with_help("give each of its units a cost, such as `200 points`"));
        }
        let mut trials: Vec<Trial> = vec![];
        while (trials.len() as u64) < self.trials() && (trials.is_empty() || !stop.load(Ordering::Relaxed)) {
            let next = trials.len() as u64..self.trials().min(trials.len() as u64 + TRIALS_AT_ONCE);
            let played: Vec<_> =
                next.into_par_iter().map(|number| self.trial(number)).inspect(|_| progress()).collect();
            trials.extend(played.into_iter().collect::<Result<Vec<_>, _>>()?);
        }
        Ok(Appraised::of(names.into_iter().zip(self.army.units.iter().map(|unit| unit.points())).collect(), &trials))
    }
}
