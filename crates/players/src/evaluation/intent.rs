//! What each unit is likely to go for, and so what each has coming to it.
//!
//! A unit threatens many enemies, and can charge or shoot only one. It is taken to choose among them by what each would
//! gain it, with the best much the likeliest.

use rankfile_kernel::board::{Status, UnitArc};

use super::{
    scene::{Link, Scene},
    threat::adjusted,
};

/// In units of the usual worth: the gain that is as likely to be passed up as taken.
const SLIGHT_GAIN: f64 = 0.04;
/// What a shot counts for if something may hide or cover its target.
const HIDDEN: f64 = 0.4;

/// One unit's chances against one enemy. Gains are in units of the usual worth, and harm is a share of the enemy's wounds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aim {
    /// The chances that it makes contact from where it stands, and that it then wins.
    pub reach: f64,
    pub wins: f64,
    pub is_in_a_flank: bool,
    /// Its strength beside the enemy's, in the arc that it is in and head on. Unlike chances, those of two units add up.
    pub strength: f64,
    pub strength_head_on: f64,
    /// What a fight would gain it, in that arc and head on.
    pub gain: f64,
    pub gain_head_on: f64,
    /// What draws it to charge, to come nearer, and to shoot.
    appeals: [f64; 3],
    /// The chances that it could beat the enemy after one more move, and before the battle ends.
    later: [f64; 2],
    /// By this turn's shots, by a later turn's from here and from a move away, and by spells.
    harm: [f64; 4],
}

impl Aim {
    pub fn of(scene: &Scene, link: &Link, side: usize) -> Self {
        let [own, target] = [side, 1 - side].map(|side| &scene.pieces[link.pieces[side]]);
        let threat = &link.threats[side];
        let [head_on, wins] = [threat.head_on, threat.fight].map(|fight| adjusted(fight, own, target).wins);
        let balks = if link.threats[1 - side].pairing.frightens { own.profile.fails[0][0] } else { 0.0 };
        let reach = (threat.reach(own) * (1.0 - balks)).max(threat.walk(own));
        let [risk, prize] = [own, target].map(|piece| piece.stake() / scene.evaluator.usual_stake);
        let gain = |wins: f64| match target.status {
            Status::Fleeing => 0.6 * prize,
            Status::Engaged => (1.0 + wins) / 2.0 * prize - 0.3 * (1.0 - wins) * risk,
            _ => wins * prize - 0.7 * (1.0 - wins) * risk,
        };
        // The odds of a fight go by about the fourth power of the strengths.
        let strength = |wins: f64| (wins / (1.0 - wins).max(1e-3)).sqrt().sqrt().min(4.0);
        let [clear, hidden] = threat.shots(own);
        let shot = clear * clear + HIDDEN * hidden * hidden;
        let moves_away = link.distance / (own.profile.traits.stride + own.profile.traits.longest_charge + 1.0);
        Self {
            reach,
            wins,
            is_in_a_flank: threat.arc != UnitArc::Front,
            strength: strength(wins),
            strength_head_on: strength(head_on),
            gain: gain(wins),
            gain_head_on: gain(head_on),
            appeals: [
                reach * gain(wins).max(0.0),
                threat.in_time * (1.0 + threat.soon) * gain(head_on).max(0.0) / (2.0 + 2.0 * moves_away),
                shot * prize,
            ],
            later: [threat.soon * head_on, threat.in_time * head_on],
            harm: [shot * own.fire, shot, threat.shot_in_time.powi(2), threat.spells.powi(2)],
        }
    }
}

/// One unit's part in all that is likely to happen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// The best that it has to charge, to come nearer to, and to shoot.
    pub appeals: [f64; 3],
    /// The chances that it charges, and that it charges and loses.
    pub charges: f64,
    pub overreaches: f64,
    /// The chances that it is charged, that it is charged in a flank, and that it is charged and beaten.
    pub is_charged: f64,
    pub is_flanked: f64,
    pub is_beaten: f64,
    /// The strength of all that could charge it, beside its own.
    pub pressure: f64,
    /// The chances that it is chosen and beaten after one more move, and before the battle ends.
    pub is_hunted: [f64; 2],
    /// As [`Aim::harm`]: what it is likely to suffer, and what it would if every enemy chose it.
    pub harm: [f64; 4],
    pub worst_harm: [f64; 4],
}

fn either(one: &mut f64, other: f64) {
    *one += (1.0 - *one) * other;
}

/// By the scene's pieces.
pub fn intents(scene: &Scene) -> Vec<Intent> {
    let mut all = vec![Intent::default(); scene.pieces.len()];
    let mut totals = vec![[SLIGHT_GAIN.powi(2), SLIGHT_GAIN.powi(2), 1e-6]; all.len()];
    for (aim, own) in scene.links.iter().flat_map(|link| link.aims.iter().zip(link.pieces)) {
        for (kind, appeal) in aim.appeals.into_iter().enumerate() {
            totals[own][kind] += appeal * appeal;
            all[own].appeals[kind] = all[own].appeals[kind].max(appeal);
        }
    }
    // The side that strikes first can stop the other's charges.
    let first = usize::from(scene.clock.next[1] > scene.clock.next[0]);
    for side in [first, 1 - first] {
        let is_later = scene.clock.next[side] < scene.clock.next[1 - side];
        for link in &scene.links {
            let (own, aim) = (link.pieces[side], &link.aims[side]);
            let [charge, approach, shot] = [0, 1, 2].map(|kind| aim.appeals[kind].powi(2) / totals[own][kind]);
            let is_free = if is_later { 1.0 - all[own].is_charged } else { 1.0 };
            let charges = charge * aim.reach * is_free;
            all[own].charges += charges;
            all[own].overreaches += charges * (1.0 - aim.wins);
            let target = &mut all[link.pieces[1 - side]];
            either(&mut target.is_charged, charges);
            either(&mut target.is_flanked, if aim.is_in_a_flank { charges } else { 0.0 });
            either(&mut target.is_beaten, charges * aim.wins);
            target.pressure += aim.reach * aim.strength * is_free;
            (0..2).for_each(|when| either(&mut target.is_hunted[when], approach * aim.later[when] * is_free));
            for (kind, share) in [shot, shot, shot, 0.5].into_iter().enumerate() {
                target.harm[kind] += share * aim.harm[kind];
                target.worst_harm[kind] += aim.harm[kind];
            }
        }
    }
    all
}
