//! A quick estimate of who wins a fight, for a player that must weigh hundreds of them in a game.
//!
//! It follows the average course of the fight, and takes each round's lead in wounds to be spread about its mean as a
//! logistic curve. The rules are the same ones that the exact odds ask.

use rankfile_kernel::Side;
use rankfile_warhammer::combat::{Matchup, Melee, Strike};
use rustc_hash::FxHashMap;

use crate::{dense::verdict::Verdict, totals::NEITHER};

const ROUNDS: u32 = 4;
/// The leads that are looked at run so many standard deviations to each side of the mean.
const SPREAD: f64 = 2.5;
/// The scale of a logistic curve, for each standard deviation.
const LOGISTIC: f64 = 0.5513;

/// A strike with the mean of the wounds that one of its attacks causes.
type Rated = (Strike, f64);

fn rated(mut melee: Melee) -> Vec<Vec<Rated>> {
    melee.is_narrated = false;
    for index in 0..2 {
        melee.fighters[index].afraid = melee.fear_test(index).is_some_and(|(test, _)| test.chance_to_pass() < 0.5);
    }
    let rate = |strike: Strike| {
        let target = melee.fighter(0, strike.side.other()).body(strike.victim.member).regiment;
        let mean = strike.blow.weigh(target.wounds_each()).mean();
        (strike, mean)
    };
    melee.steps().into_iter().map(|step| step.into_iter().map(rate).collect()).collect()
}

/// The chance that side a wins. What is still undecided after a few rounds goes by the share that each has left.
pub fn estimate(matchup: &Matchup) -> f64 {
    let start = matchup.wounds_left();
    let mut passes = FxHashMap::default();
    let mut steps = vec![];
    let mut round_state = matchup.opening();
    let mut lost = [0.0; 2];
    let mut going = 1.0;
    let mut wins = 0.0;
    let after = |side: Side, lost: f64| start[side].crumbled(lost.round() as u16);
    for round in 0..matchup.max_rounds(None).unwrap_or(ROUNDS) {
        let mut melee = matchup.melee(round_state, Side::BOTH.map(|side| after(side, lost[side])));
        if round < 2 {
            steps = rated(melee.clone());
        }
        let before = lost;
        for step in &steps {
            for (strike, each) in step {
                let tally = melee.tally(strike).0;
                let target = strike.side.other();
                let attacks = f64::from(tally.fixed) + f64::from(tally.largest() - tally.fixed) * 0.6;
                lost[target] = (lost[target] + attacks * each).min(start[target].total().into());
            }
            Side::BOTH.into_iter().for_each(|side| melee.wound(0, side, after(side, lost[side])));
        }
        let dealt = [lost[1] - before[1], lost[0] - before[0]];
        let mean = dealt[0] - dealt[1];
        let deviation = (0.8 * (dealt[0] + dealt[1])).sqrt().max(0.1);
        let at_most = |lead: f64| 1.0 / (1.0 + libm::exp((mean - lead) / (LOGISTIC * deviation)));
        let static_result = melee.static_result();
        let morale = [0, 1].map(|index| melee.break_test(index));
        let [min, max] = [-SPREAD, SPREAD].map(|way| (mean + way * deviation).round() as i32);
        let mut ends = [0.0; 3];
        let mut crumbles = [0.0; 3];
        let mut below = 0.0;
        for lead in min..=max {
            let upto = if lead == max { 1.0 } else { at_most(f64::from(lead) + 0.5) };
            let verdict = Verdict::on(static_result.defeat(lead), &static_result, &morale, &mut passes);
            ends[usize::from(verdict.loser)] += (upto - below) * (1.0 - verdict.holds);
            crumbles[usize::from(verdict.loser)] += (upto - below) * f64::from(verdict.crumbles);
            below = upto;
        }
        wins += going * ends[1];
        going *= 1.0 - ends[0] - ends[1] - ends[NEITHER];
        lost = [0, 1].map(|side| (lost[side] + crumbles[side]).min(start[side].total().into()));
        round_state = round_state.after(None);
        if going < 0.02 || matchup.is_assault() {
            return wins;
        }
    }
    let [own, theirs] = [0, 1].map(|side| (lost[side] / f64::from(start[side].total()) + 0.01).powi(3));
    wins + going * theirs / (own + theirs)
}
