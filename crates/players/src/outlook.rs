//! How a position may turn out: many games played on from it with fresh dice, and what became of each unit.

use std::collections::BTreeMap;

use rankfile_dice::Generator;
use rankfile_kernel::{
    Side,
    board::{Status, UnitId},
    combat::Ending,
    order::{Order, Pending},
};
use rankfile_odds::{Interval, Watcher, interval_of_a_mean, wilson};
use rankfile_rules::{Game, Setup};
use rayon::prelude::*;
use serde::Serialize;

/// Those that a unit can be shown to have.
const STATUSES: [(Status, &str); 6] = [
    (Status::Waiting, "waiting"),
    (Status::Ready, "ready"),
    (Status::Engaged, "engaged"),
    (Status::Shaken, "shaken"),
    (Status::Fleeing, "fleeing"),
    (Status::Destroyed, "destroyed"),
];
/// Victory points are counted in hundredths, so that the order in which threads add them up cannot matter.
const CENTS: f64 = 100.0;
/// The trials that one thread takes at a time.
const BATCH: u64 = 32;

#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct UnitOutlook {
    pub name: String,
    pub side: Side,
    /// By status.
    pub chances: BTreeMap<&'static str, f64>,
    pub mean_models: f64,
    /// The victory points that it has given up, on average.
    pub mean_points_lost: f64,
    /// The 95% interval of each chance, and of `mean_models`.
    pub intervals: BTreeMap<&'static str, Interval>,
}

/// Counts, which add up over trials.
#[derive(Clone)]
pub struct Outlook {
    pub trials: u64,
    /// By unit: the trials that left it in each of [`STATUSES`], the sum of its models, the sum of their squares, and
    /// that of the points that it has lost.
    units: Vec<[u64; 9]>,
    /// By side.
    points: [u64; 2],
    /// By its number: the trials in which something that the caller counts has happened.
    pub marks: Vec<u64>,
}

impl Outlook {
    /// `trial` plays one game with the dice of a seed. It returns that game, and the numbers of the `marks` to count.
    /// One seed gives one answer on any number of threads.
    pub fn of(
        setup: &Setup,
        marks: usize,
        (trials, seed): (u64, u64),
        watcher: &dyn Watcher,
        trial: impl Fn(u64) -> (Game, Vec<usize>) + Sync,
    ) -> Self {
        let empty =
            || Self { trials: 0, units: vec![[0; 9]; setup.ids().count()], points: [0; 2], marks: vec![0; marks] };
        let batch = |mut outlook: Self, batch: u64| {
            let numbers = batch * BATCH..trials.min((batch + 1) * BATCH);
            numbers.clone().for_each(|number| outlook.add(trial(Generator::seed_of_part(seed, number))));
            watcher.advance(numbers.end - numbers.start);
            outlook
        };
        watcher.expect(trials);
        (0..trials.div_ceil(BATCH)).into_par_iter().fold(empty, batch).reduce(empty, Self::merge)
    }

    fn add(&mut self, (game, marks): (Game, Vec<usize>)) {
        for (unit, counts) in game.setup().ids().zip(&mut self.units) {
            let (status, models) = (game.board().shown_status(unit), u64::from(game.board()[unit].models()));
            STATUSES.iter().zip(&mut *counts).for_each(|(own, count)| *count += u64::from(own.0 == status));
            counts[STATUSES.len()] += models;
            counts[STATUSES.len() + 1] += models * models;
            counts[STATUSES.len() + 2] += (game.points_lost(unit) * CENTS).round() as u64;
        }
        self.points
            .iter_mut()
            .zip(game.score().points)
            .for_each(|(sum, points)| *sum += (points * CENTS).round() as u64);
        marks.into_iter().for_each(|mark| self.marks[mark] += 1);
        self.trials += 1;
    }

    fn merge(mut self, other: Self) -> Self {
        let sums = self.units.iter_mut().flatten().chain(&mut self.points).chain(&mut self.marks);
        sums.zip(other.units.iter().flatten().chain(&other.points).chain(&other.marks))
            .for_each(|(sum, more)| *sum += more);
        Self { trials: self.trials + other.trials, ..self }
    }

    pub fn share(&self, count: u64) -> f64 {
        count as f64 / self.trials as f64
    }

    /// The victory points that a side has won, on average.
    pub fn mean_points(&self, side: Side) -> f64 {
        self.share(self.points[side]) / CENTS
    }

    pub fn of_unit(&self, setup: &Setup, unit: UnitId) -> UnitOutlook {
        let counts = &self.units[usize::from(unit.0)];
        let [.., models, squares, points] = *counts;
        let statuses = || STATUSES.iter().map(|status| status.1).zip(counts);
        let most = self.share(models).max(setup.figures(unit).models.into());
        let of_models = interval_of_a_mean(models as f64, squares as f64, self.trials as f64, most);
        UnitOutlook {
            name: setup.name(unit).into(),
            side: setup.side(unit),
            chances: statuses().map(|(status, &count)| (status, self.share(count))).collect(),
            mean_models: self.share(models),
            mean_points_lost: self.share(points) / CENTS,
            intervals: statuses()
                .map(|(status, &count)| (status, wilson(count, self.trials)))
                .chain([("mean_models", of_models)])
                .collect(),
        }
    }
}

/// Plays on until some units fight each other no more, or the game ends. Nobody gives an order but to end the turn.
pub fn fight_out(game: &mut Game, units: &[UnitId]) -> Ending {
    let goes_on = |game: &Game| {
        let board = game.board();
        let is_one = |host: &UnitId| units.iter().any(|&unit| board.host_of(unit) == *host);
        board.engagements.iter().any(|engagement| engagement.units.iter().all(is_one))
    };
    // A unit that has fled is beaten, even if it rallies while its friends fight on.
    let mut standing = units.to_vec();
    loop {
        standing.retain(|&unit| !matches!(game.board().shown_status(unit), Status::Fleeing | Status::Destroyed));
        if !goes_on(game) || game.pending() == Pending::Over || !game.follow_what_can_be(&[Order::EndTurn]).is_empty() {
            break;
        }
    }
    let stands = |side: Side| standing.iter().any(|&unit| game.setup().side(unit) == side);
    match Side::BOTH.map(stands) {
        [true, true] => Ending::Undecided,
        [true, false] => Ending::AWins,
        [false, true] => Ending::BWins,
        [false, false] => Ending::BothDestroyed,
    }
}
