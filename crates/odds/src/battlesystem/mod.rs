//! The odds of Battlesystem: a melee, weighed or sampled, and a volley. A melee of two units has a fast path of its
//! own, which the tests hold to the general solver.

mod answers;
mod exact;
mod sample;

pub use rankfile_battlesystem::Matchup;
use rankfile_battlesystem::Ruleset;
use rankfile_battlesystem::{AttackRoll, SideState, Unit};
use rankfile_kernel::board::Strain;

use crate::{Budget, Odds, Question, ShotMethod, ShotOdds, Watcher, general};

/// The work of each multiplication that the fast path is estimated to take.
const MULTIPLICATION: f64 = 3.0;

/// Each number of hits that a volley can leave, with its chance and the chance that the target then fails a check.
pub(crate) fn aftermaths(
    rules: &Ruleset,
    volley: &AttackRoll,
    target: &Unit,
    before: SideState,
    charisma: i32,
) -> Vec<(u16, f64, f64)> {
    let fails = |hits: u16| {
        let strain = volley.strain(Strain::default(), target, before.left, hits);
        let check = target.check_after(rules, strain, before.left - hits, before.is_shaken, charisma);
        check.map_or(0.0, |check| 1.0 - check.chance_to_pass())
    };
    volley.weigh(rules, before.left).iter().map(|(hits, chance)| (hits as u16, chance, fails(hits as u16))).collect()
}

/// What one volley does to a unit that is whole. `charisma` is the modifier of any commander near it.
pub fn shoot(rules: &Ruleset, volley: &AttackRoll, target: &Unit, is_shaken: bool, charisma: i32) -> ShotOdds {
    let whole = SideState { left: target.figures().wounds, is_shaken, is_routed: false };
    let losses = volley.weigh(rules, whole.left);
    ShotOdds {
        method: ShotMethod::Exact,
        losses: losses.chances().iter().map(|chance| chance.min(1.0)).collect(),
        mean: losses.mean(),
        panic: aftermaths(rules, volley, target, whole, charisma)
            .iter()
            .fold(0.0, |sum, (_, chance, fails)| sum + chance * fails),
        misfire: 0.0,
        slain: Default::default(),
        aim: None,
        heat: None,
    }
}

fn weigh(matchup: &Matchup, question: &Question) -> Option<Odds> {
    let cost = MULTIPLICATION * general::rough_multiplications(matchup, question.rounds);
    (cost <= question.budget.work).then(|| exact::weigh(matchup, question, cost))?
}

/// The exact odds after so many rounds, or to the end. `None` if the melee is too large to weigh at once.
pub fn exact(matchup: &Matchup, rounds: Option<u32>) -> Option<Odds> {
    let question = Question::new(rounds, Budget::QUICK);
    match matchup.allies.is_empty() {
        true => weigh(matchup, &question),
        false => general::weigh(matchup, &general::Opening::of(matchup), &question),
    }
}

/// One seed gives one answer on any number of threads.
pub fn simulate(matchup: &Matchup, rounds: Option<u32>, trials: u64, seed: u64) -> Odds {
    answer(matchup, &Question { simulate: Some(trials), seed, ..Question::new(rounds, Budget::QUICK) }, &())
}

/// The exact odds if they are estimated to fit the question's budget, and otherwise as many samples as do.
pub fn answer(matchup: &Matchup, question: &Question, watcher: &dyn Watcher) -> Odds {
    if !matchup.allies.is_empty() {
        return general::answer(matchup, &general::Opening::of(matchup), question, watcher);
    }
    let exact = question.simulate.is_none().then(|| weigh(matchup, question));
    exact.flatten().unwrap_or_else(|| sample::sample(matchup, question, watcher))
}
