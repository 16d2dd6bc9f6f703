//! The odds of a fight, a shot or a charge: weighed exactly where that can be done, and sampled where it cannot.
//!
//! [`general`] reads any game's steps, which are the ones that the referee rolls. A plain fight of Warhammer, which is
//! one pool of wounds against another, takes a faster path.

pub mod approach;
pub mod battlesystem;
mod breakdown;
mod dense;
mod estimate;
pub mod general;
mod limits;
pub mod magic;
mod question;
mod report;
mod shot;
mod totals;
mod trials;

use rankfile_warhammer::combat::Matchup;

use self::dense::plan::Plan;
pub use self::{
    breakdown::{FearTest, RollsNeeded, RoundBreakdown, StartingBonus},
    estimate::{FightEstimate, RoundEstimate, estimate, estimate_a_fight, estimate_a_round},
    limits::Budget,
    question::Question,
    report::{End, FirstRound, Interval, Intervals, Method, Odds, UnitOdds, Z_95, interval_of_a_mean, wilson},
    shot::{Aftermath, ShotMethod, ShotOdds, rough_wounds, shoot},
    trials::Watcher,
};

/// The most rounds that can be asked for, and the most that one simulated fight is followed through.
pub const MAX_ROUNDS: u32 = 10_000;
pub const MAX_TRIALS: u64 = 10_000_000_000;

/// The exact odds after so many rounds, or to the end. `None` if the fight is too large to weigh.
pub fn exact(matchup: &Matchup, rounds: Option<u32>) -> Option<Odds> {
    exact_within(matchup, rounds, Budget::THOROUGH)
}

/// The same, if it fits a budget.
pub fn exact_within(matchup: &Matchup, rounds: Option<u32>, budget: Budget) -> Option<Odds> {
    let question = Question::new(matchup.max_rounds(rounds), budget);
    match matchup.is_plain() {
        true => dense::exact::weigh(&Plan::new(matchup), &question),
        false => general::weigh(matchup, &general::Opening::of(matchup), &question),
    }
}

/// The odds as sampled. One seed gives one answer on any number of threads.
pub fn simulate(matchup: &Matchup, rounds: Option<u32>, trials: u64, seed: u64) -> Odds {
    let question = Question::new(rounds, Budget::QUICK);
    answer(matchup, &Question { simulate: Some(trials), seed, listed: [Question::WHOLE_GAME; 2], ..question }, &())
}

/// The exact odds if they are estimated to fit the question's budget, and otherwise as many samples as do.
pub fn answer(matchup: &Matchup, question: &Question, watcher: &dyn Watcher) -> Odds {
    let question = &Question { rounds: matchup.max_rounds(question.rounds), ..*question };
    if !matchup.is_plain() {
        return general::answer(matchup, &general::Opening::of(matchup), question, watcher);
    }
    let plan = Plan::new(matchup);
    let exact = question.simulate.is_none().then(|| dense::exact::weigh(&plan, question));
    exact.flatten().unwrap_or_else(|| dense::simulate::sample(&plan, question, watcher))
}
