//! The steps before a fight of Warhammer.

use rankfile_kernel::{Side, ruleset::Refusal};
use rankfile_table::Inches;
use rankfile_warhammer::{
    combat::{Matchup, SideState},
    shooting::ShootingMatchup,
    unit::{CombinedUnit, WoundsLeft},
};
use rustc_hash::FxHashMap;

use super::{Step, Stop, Way};
use crate::shot::{self, Aftermath};

/// The ways that follow from what is left of a side's first unit, and its chance to flee.
pub fn ways(matchup: &Matchup, sides: &[SideState; 2], target: Side, after: Aftermath) -> [Way<SideState>; 2] {
    let mut sides = sides.clone();
    sides[target].fighters[0].wounds_left = after.wounds_left.rested();
    let is_left = CombinedUnit { wounds_left: after.wounds_left, ..matchup.units[target].clone() }.is_left();
    let ways =
        [(1.0 - after.panics, (!is_left).then_some(Stop::Destroyed(target))), (after.panics, Some(Stop::Fled(target)))];
    ways.map(|(share, stop)| Way { chance: after.chance * share, sides: sides.clone(), stop })
}

/// One shot or volley at a side's first unit. If the shooters are the other side's first, they fire with what they
/// then have left.
///
/// # Errors
///
/// If the shot could not be made by fresh units.
pub fn shot<'a>(
    matchup: &'a Matchup,
    text: String,
    mut shooting: ShootingMatchup,
    target: Side,
    is_by_the_enemy: bool,
) -> Result<Step<'a, SideState>, Refusal> {
    let aim = shot::shoot(&shooting, None)?.aim;
    let fresh = shooting.unit(Side::A).wounds_left;
    let mut known: FxHashMap<[WoundsLeft; 2], Vec<Aftermath>> = FxHashMap::default();
    let weigh = move |sides: &[SideState; 2], _: &mut _| {
        let [own, theirs] = [target.other(), target].map(|side| sides[side].fighters[0].wounds_left);
        let left = [if is_by_the_enemy { own } else { fresh }, theirs];
        let outcomes = known.entry(left).or_insert_with(|| {
            shooting.set_wounds(left);
            // The best aim is slow to find and changes little, so it is kept for as long as it is allowed.
            let fired = shot::aftermaths(&shooting, aim).or_else(|_| shot::aftermaths(&shooting, None));
            fired.unwrap_or_else(|_| vec![Aftermath { wounds_left: theirs, chance: 1.0, panics: 0.0 }])
        });
        outcomes.iter().flat_map(|&after| ways(matchup, sides, target, after)).collect()
    };
    Ok(Step { text, is_sampled: false, ways: Box::new(weigh) })
}

pub fn charge<'a>(matchup: &'a Matchup, text: String, charger: Side, distance: Inches) -> Step<'a, SideState> {
    super::charge(text, move |sides: &[SideState; 2]| {
        let wounds_left = sides[charger].fighters[0].wounds_left;
        CombinedUnit { wounds_left, ..matchup.units[charger].clone() }.chance_to_reach(distance)
    })
}
