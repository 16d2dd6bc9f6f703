//! A quick estimate of who wins a fight, for a player that must weigh hundreds of them in a game.
//!
//! It follows the average course of the fight, and takes each round's lead in wounds to be spread about its mean as a
//! logistic curve. The rules are the same ones that the exact odds ask.

use rankfile_kernel::{Side, board::UnitId};
use rankfile_warhammer::{
    combat::{Matchup, Melee, Strike},
    unit::WoundsLeft,
};
use rustc_hash::FxHashMap;

use crate::{dense::verdict::Verdict, totals::NEITHER};

const ROUNDS: u32 = 4;
/// The leads that are looked at run so many standard deviations to each side of the mean.
const SPREAD: f64 = 2.5;
/// The scale of a logistic curve, for each standard deviation.
const LOGISTIC: f64 = 0.5513;

/// How one round goes for one unit.
#[derive(Clone, Copy, Debug, Default)]
pub struct RoundEstimate {
    /// The share of its wounds that it loses to blows.
    pub losses: f64,
    /// The chances that its side loses the round, and that it breaks or is destroyed.
    pub loses: f64,
    pub breaks: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FightEstimate {
    /// The chance that side a wins. What is still undecided after a few rounds goes by the share that each has left.
    pub wins: f64,
    pub first_round: [RoundEstimate; 2],
}

/// A strike with the mean of the wounds that one of its attacks causes.
type Rated = (Strike, f64);

fn rated(mut melee: Melee) -> Vec<Vec<Rated>> {
    melee.is_narrated = false;
    for index in 0..melee.fighters.len() {
        melee.fighters[index].afraid = melee.fear_test(index).is_some_and(|(test, _)| test.chance_to_pass() < 0.5);
    }
    let rate = |strike: Strike| {
        let target = melee.fighter(strike.clash, strike.side.other()).body(strike.victim.member).regiment;
        let mean = strike.blow.weigh(target.wounds_each()).mean();
        (strike, mean)
    };
    melee.steps().into_iter().map(|step| step.into_iter().map(rate).collect()).collect()
}

/// Lands a round's blows, each for its mean. `start` and `lost` are by fighter.
fn strike_blows(melee: &mut Melee, steps: &[Vec<Rated>], start: &[WoundsLeft], lost: &mut [f64]) {
    for step in steps {
        for (strike, each) in step {
            let tally = melee.tally(strike).0;
            let target = melee.clashes[strike.clash].fighters[strike.side.other()];
            let attacks = f64::from(tally.fixed) + f64::from(tally.largest() - tally.fixed) * 0.6;
            lost[target] = (lost[target] + attacks * each).min(start[target].total().into());
        }
        for (clash, side) in (0..melee.clashes.len()).flat_map(|clash| Side::BOTH.map(|side| (clash, side))) {
            let fighter = melee.clashes[clash].fighters[side];
            melee.wound(clash, side, start[fighter].crumbled(lost[fighter].round() as u16));
        }
    }
}

/// Side a's likely leads in wounds with their chances, given the mean that each side deals.
fn leads(dealt: [f64; 2]) -> impl Iterator<Item = (i32, f64)> {
    let mean = dealt[0] - dealt[1];
    let deviation = (0.8 * (dealt[0] + dealt[1])).sqrt().max(0.1);
    let at_most = move |lead: f64| 1.0 / (1.0 + libm::exp((mean - lead) / (LOGISTIC * deviation)));
    let [min, max] = [-SPREAD, SPREAD].map(|way| (mean + way * deviation).round() as i32);
    let mut below = 0.0;
    (min..=max).map(move |lead| {
        let upto = if lead == max { 1.0 } else { at_most(f64::from(lead) + 0.5) };
        (lead, upto - std::mem::replace(&mut below, upto))
    })
}

/// The chance that side a wins.
pub fn estimate(matchup: &Matchup) -> f64 {
    estimate_a_fight(matchup).wins
}

pub fn estimate_a_fight(matchup: &Matchup) -> FightEstimate {
    let start = matchup.wounds_left();
    let mut passes = FxHashMap::default();
    let mut steps = vec![];
    let mut round_state = matchup.opening();
    let mut lost = [0.0f64; 2];
    let mut going = 1.0;
    let mut fight = FightEstimate::default();
    for round in 0..matchup.max_rounds(None).unwrap_or(ROUNDS) {
        let mut melee =
            matchup.melee(round_state, Side::BOTH.map(|side| start[side].crumbled(lost[side].round() as u16)));
        if round < 2 {
            steps = rated(melee.clone());
        }
        let before = lost;
        strike_blows(&mut melee, &steps, &start, &mut lost);
        let static_result = melee.static_result();
        let morale = [0, 1].map(|index| melee.break_test(index));
        let [mut loses, mut ends, mut crumbles] = [[0.0; 3]; 3];
        for (lead, chance) in leads([lost[1] - before[1], lost[0] - before[0]]) {
            let verdict = Verdict::on(static_result.defeat(lead), &static_result, &morale, &mut passes);
            loses[usize::from(verdict.loser)] += chance;
            ends[usize::from(verdict.loser)] += chance * (1.0 - verdict.holds);
            crumbles[usize::from(verdict.loser)] += chance * f64::from(verdict.crumbles);
        }
        if round == 0 {
            let share = |side: usize| lost[side] / f64::from(start[side].total().max(1));
            fight.first_round =
                [0, 1].map(|side| RoundEstimate { losses: share(side), loses: loses[side], breaks: ends[side] });
        }
        fight.wins += going * ends[1];
        going *= 1.0 - ends[0] - ends[1] - ends[NEITHER];
        lost = [0, 1].map(|side| (lost[side] + crumbles[side]).min(start[side].total().into()));
        round_state = round_state.after(None);
        if going < 0.02 || matchup.is_assault() {
            return fight;
        }
    }
    let [own, theirs] = [0, 1].map(|side| (lost[side] / f64::from(start[side].total()) + 0.01).powi(3));
    FightEstimate { wins: fight.wins + going * theirs / (own + theirs), ..fight }
}

/// The next round of a combat of any number of units, for each of them. What crumbles away counts among its losses.
pub fn estimate_a_round(mut melee: Melee) -> Vec<(UnitId, RoundEstimate)> {
    let start: Vec<WoundsLeft> = melee.fighters.iter().map(|fighter| fighter.wounds_left).collect();
    let mut lost = vec![0.0; start.len()];
    let steps = rated(melee.clone());
    strike_blows(&mut melee, &steps, &start, &mut lost);
    let dealt_by =
        |side: Side| melee.fighters.iter().zip(&lost).filter(|own| own.0.side != side).map(|own| own.1).sum();
    let static_result = melee.static_result();
    let defeats =
        leads(Side::BOTH.map(dealt_by)).filter_map(|(lead, chance)| Some((static_result.defeat(lead)?, chance)));
    let defeats: Vec<_> = defeats.collect();
    let mut passes = FxHashMap::default();
    let of = |index: usize| {
        let (fighter, morale) = (&melee.fighters[index], Side::BOTH.map(|_| melee.break_test(index)));
        let wounds = f64::from(start[index].total().max(1));
        let mut round = RoundEstimate { losses: lost[index] / wounds, ..Default::default() };
        for &(defeat, chance) in defeats.iter().filter(|own| own.0.loser == fighter.side) {
            let verdict = Verdict::on(Some(defeat), &static_result, &morale, &mut passes);
            round.loses += chance;
            round.breaks += chance * (1.0 - verdict.holds);
            round.losses += chance * f64::from(verdict.crumbles) / wounds;
        }
        let breaks = if fighter.is_left() { round.breaks } else { 1.0 };
        (fighter.troops.id, RoundEstimate { losses: round.losses.min(1.0), breaks, ..round })
    };
    (0..start.len()).map(of).collect()
}
