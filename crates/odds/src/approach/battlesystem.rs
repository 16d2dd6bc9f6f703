//! The steps before a melee of Battlesystem.

use rankfile_battlesystem::{AttackRoll, Fighters, Matchup, SideState};
use rankfile_kernel::Side;
use rankfile_table::Inches;

use super::{Step, Stop, Way};
use crate::battlesystem::aftermaths;

/// One volley at a side's first unit. `volley` is given the hits that the other side's first unit can still take.
pub fn shot<'a>(
    matchup: &'a Matchup,
    text: String,
    volley: impl Fn(u16) -> AttackRoll + 'a,
    target: Side,
) -> Step<'a, Fighters> {
    let unit = matchup.units[target];
    let weigh = move |sides: &[Fighters; 2], _: &mut _| {
        let before = sides[target][0].state;
        let charisma = unit.charisma_with(matchup.rules, matchup.charisma[target]);
        let way = |(after, chance): (SideState, f64)| {
            let mut sides = sides.clone();
            sides[target][0].state = after;
            let stop = if after.left == 0 { Stop::Destroyed(target) } else { Stop::Fled(target) };
            Way { chance, sides, stop: after.is_out().then_some(stop) }
        };
        let outcomes = aftermaths(matchup.rules, &volley(sides[target.other()][0].state.left), unit, before, charisma);
        let fates = outcomes.into_iter().flat_map(|(hits, chance, fails)| {
            let after = SideState { left: before.left - hits, ..before };
            [(after, chance * (1.0 - fails)), (after.after_failing(), chance * fails)]
        });
        fates.map(way).collect()
    };
    Step { text, is_sampled: false, ways: Box::new(weigh) }
}

/// A shaken unit cannot charge, and any other must pass a check to start.
pub fn charge<'a>(matchup: &'a Matchup, text: String, charger: Side, distance: Inches) -> Step<'a, Fighters> {
    let (unit, rules) = (matchup.units[charger], matchup.rules);
    super::charge(text, move |sides: &[Fighters; 2]| {
        let SideState { left, is_shaken, .. } = sides[charger][0].state;
        let starts = unit.chance_to_start_a_charge(rules, left, matchup.charisma[charger]);
        if is_shaken || !distance.is_within(unit.charge(rules)) { 0.0 } else { starts }
    })
}
