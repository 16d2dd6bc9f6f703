//! Shots that each roll to hit, weighed one after another.

use rankfile_dice::Distribution;
use rankfile_warhammer::{
    shooting::{Batch, ShotTarget, Volley},
    unit::{Member, WoundsLeft},
};
use rustc_hash::FxHashMap;

use super::{Impact, Outcomes};

/// The chance below which a state is not followed. It is far beneath the rounding of any sum.
const FLOOR: f64 = 1e-40;

/// By what the target has left, and whose turn it is to take a hit.
type States = FxHashMap<(WoundsLeft, usize), f64>;

/// The outcomes, and the chance of a misfire.
pub fn weigh(volley: &Volley, shot_target: &ShotTarget) -> (Outcomes, f64) {
    let seats = shot_target.seats();
    let mut misfire = 0.0;
    let mut states: States = [((shot_target.combined.wounds_left, 0), 1.0)].into_iter().collect();
    for batch in &volley.batches {
        let mut impacts = FxHashMap::default();
        let mut fire = |states: States, shots: u32| {
            (0..shots).fold(states, |states, _| after_a_shot(&states, batch, shot_target, &seats, &mut impacts))
        };
        // The chance of each number of shots.
        let counts = match (batch.rolled, batch.shots) {
            (Some(number), _) => number.weigh(),
            (None, Some(shots)) => Distribution::certain(shots as usize),
            (None, None) => {
                let missile = &batch.missile_attack.armed.missile;
                let dice = u32::from(missile.grape_dice());
                let ways = 6u32.pow(dice);
                let faces = |way: u32| (0..dice).map(|die| (way / 6u32.pow(die) % 6) as u8 + 1).collect::<Vec<_>>();
                let fires: Vec<u8> = (0..ways).filter_map(|way| missile.grapes(&faces(way))).collect();
                let each = 1.0 / f64::from(ways);
                let works = fires.len() as f64 * each;
                let throws;
                (throws, misfire) = batch.missile_attack.throws(1.0 - works);
                let shots = fires.into_iter().map(|shots| (shots.into(), each * throws));
                shots.chain([(0, 1.0 - works * throws)]).collect()
            }
        };
        let mut mixed = States::default();
        let mut fired = 0;
        for (shots, share) in counts.iter() {
            states = fire(states, (shots - fired) as u32);
            fired = shots;
            states.iter().for_each(|(&state, chance)| *mixed.entry(state).or_default() += share * chance);
        }
        states = mixed;
    }
    let mut outcomes = Outcomes::default();
    states.into_iter().for_each(|((wounds_left, _), chance)| *outcomes.entry(wounds_left).or_default() += chance);
    (outcomes, misfire)
}

/// `impacts` remembers each kind of hit, by whom it is meant for and whether it is poisoned.
fn after_a_shot(
    states: &States,
    batch: &Batch,
    shot_target: &ShotTarget,
    seats: &[Member],
    impacts: &mut FxHashMap<(Member, bool), Impact>,
) -> States {
    let [plain, poisoned] = batch.to_hit.map_or([0.0; 2], |blow| blow.hits());
    let mut next = States::default();
    let mut add = |state, chance: f64| {
        if chance > FLOOR {
            *next.entry(state).or_default() += chance;
        }
    };
    for (&(wounds_left, seat), &chance) in states {
        add((wounds_left, seat), chance * (1.0 - plain - poisoned));
        for (is_poisoned, hits) in [(false, plain), (true, poisoned)].into_iter().filter(|hit| hit.1 > 1e-12) {
            let impact = impacts.entry((seats[seat], is_poisoned)).or_insert_with(|| {
                let mut fates = shot_target.fates(batch.missile_attack, seats[seat], false);
                fates
                    .iter_mut()
                    .filter_map(|fate| fate.1.as_mut())
                    .filter(|_| is_poisoned)
                    .for_each(|(blow, _)| *blow = blow.poisoned());
                Impact::new(fates)
            });
            impact
                .on(wounds_left)
                .iter()
                .for_each(|&(after, share)| add((after, (seat + 1) % seats.len()), chance * hits * share));
        }
    }
    next
}
