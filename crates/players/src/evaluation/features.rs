//! The numbers that the model is given. None of them says what is good: that is learned.
//!
//! A model fits only the features that it was trained with, so a change here calls for new training.

use rankfile_kernel::board::{Status, UnitArc};
use rankfile_table::{Point, Rect};

use super::{
    clock::Phase,
    intent::intents,
    model::Family,
    piece::Piece,
    scene::{Link, Scene},
    threat::adjusted,
};

pub const OF_A_PIECE: usize = 90;
const OF_A_THREAT: usize = 36;
const OF_A_MEETING: usize = 16;
pub const OF_A_LINK: usize = 2 * OF_A_THREAT + OF_A_MEETING;

/// In inches: how far a unit runs from a charge, and how far before its front an enemy who has charged it stands.
const USUAL_FLIGHT: f64 = 7.0;
const A_CHARGERS_MIDDLE: f64 = 2.0;

#[derive(Clone, Debug)]
pub struct Inputs {
    pub pieces: Vec<[f32; OF_A_PIECE]>,
    /// Two enemies by their places, and the link as each of them sees it.
    pub links: Vec<([usize; 2], [[f32; OF_A_LINK]; 2])>,
}

fn one(is: bool) -> f64 {
    f64::from(u8::from(is))
}

/// 1 at no distance, falling to 0 at `far`.
fn nearness(distance: f64, far: f64) -> f64 {
    (1.0 - distance / far).max(0.0)
}

fn of_a_threat(scene: &Scene, link: &Link, side: usize) -> [f64; OF_A_THREAT] {
    let [own, target] = [side, 1 - side].map(|side| &scene.pieces[link.pieces[side]]);
    let (threat, aim) = (&link.threats[side], &link.aims[side]);
    let clock = &scene.clock;
    let [head_on, fight] = [threat.head_on, threat.fight].map(|fight| adjusted(fight, own, target));
    let balks = if link.threats[1 - side].pairing.frightens { own.profile.fails[0][0] } else { 0.0 };
    let (reach, next) = (threat.reach(own) * (1.0 - balks), clock.next[own.side]);
    let (engaged, flank) = (one(link.contact.is_some()), one(threat.arc != UnitArc::Front));
    let close = reach.max(engaged).max(threat.soon / 2.0);
    let [shot, hidden_shot] = threat.shots(own);
    let later = clock.volleys[own.side].min(1.0);
    let terrifies = threat.pairing.terrifies && !target.has_faced_terror && link.distance < 8.0;
    [
        reach,
        reach * next,
        reach * fight.wins,
        reach * next * fight.wins,
        reach * next * fight.first_round[1].breaks,
        reach * fight.first_round[0].breaks,
        reach * flank,
        threat.walk(own) * next * (0.3 + fight.wins),
        threat.soon,
        threat.soon * head_on.wins,
        threat.soon * flank * fight.wins,
        threat.in_time,
        threat.in_time * head_on.wins,
        head_on.wins,
        close * fight.first_round[1].losses.sqrt(),
        engaged * flank,
        engaged * fight.wins,
        one(threat.is_declared) * (0.3 + fight.wins),
        (close * one(threat.pairing.frightens) + one(terrifies)) * target.profile.fails[0][0],
        shot * own.fire,
        shot * later,
        hidden_shot * (own.fire + later) / 2.0,
        threat.shot_in_time,
        threat.spells * (one(clock.is_to_shoot[own.side]) + later) / 2.0,
        threat.facing * nearness(link.distance, 48.0),
        reach * next * one(target.status == Status::Fleeing),
        close.max(threat.walk(own)) * one(!own.is_led()[0] && own.shape.models > 1),
        close * fight.first_round[1].loses * target.fails(),
        aim.reach * next * aim.strength / 2.0,
        (aim.reach * (1.0 - next) + engaged) * aim.strength / 2.0,
        threat.soon * aim.strength_head_on / 2.0,
        threat.in_time * aim.strength_head_on / 2.0,
        aim.reach * aim.gain.clamp(0.0, 2.0),
        aim.reach * next * aim.gain.clamp(0.0, 1.0).sqrt(),
        threat.soon * aim.gain_head_on.clamp(0.0, 2.0),
        if aim.reach > 0.0 && target.profile.can_flee {
            (aim.reach - own.profile.traits.reaches(link.distance + USUAL_FLIGHT, 0.0)).max(0.0) * next * aim.wins
        } else {
            0.0
        },
    ]
}

/// As each of its two units sees it.
pub fn of_a_link(scene: &Scene, link: &Link) -> [[f32; OF_A_LINK]; 2] {
    let threats = [0, 1].map(|side| of_a_threat(scene, link, side));
    [0, 1].map(|side| {
        let [own, other] = [side, 1 - side].map(|side| &scene.pieces[link.pieces[side]]);
        let meeting: [f64; OF_A_MEETING] = [
            nearness(link.distance, 10.0),
            nearness(link.distance, 24.0),
            nearness(link.distance, 60.0),
            one(link.contact.is_some()),
            (other.stake() / scene.evaluator.usual_stake).sqrt() / 2.0,
            (own.stake() / scene.evaluator.usual_stake).sqrt() / 2.0,
            other.profile.traits.stride / 16.0,
            own.profile.traits.stride / 16.0,
            one(other.status == Status::Fleeing),
            one(other.status == Status::Engaged && link.contact.is_none()),
            one(own.status == Status::Fleeing),
            one(own.status == Status::Engaged && link.contact.is_none()),
            one(scene.clock.is_to_move[own.side]),
            scene.clock.charges[other.side].min(4.0) / 4.0,
            one(scene.evaluator.family == Family::FixedCharges),
            one(scene.evaluator.family == Family::SharedTurns),
        ];
        let mut all = [0.0; OF_A_LINK];
        let parts = threats[1 - side].iter().chain(&threats[side]).chain(&meeting);
        all.iter_mut().zip(parts).for_each(|(input, &value)| *input = value as f32);
        all
    })
}

/// The chance that a friend could charge an enemy who had charged a unit's front, and the same of that enemy's flank.
fn cover(own: &Piece, friend: &Piece) -> [f64; 2] {
    let step = own.shape.pose.at + own.outline.ahead * A_CHARGERS_MIDDLE - friend.shape.pose.at;
    let (ahead, aside) = (step.dot(friend.outline.ahead), step.perp_dot(friend.outline.ahead).abs());
    let size = own.outline.half.x;
    if friend.status != Status::Ready || ahead <= 0.0 || ahead + size < aside - friend.outline.half.x {
        return [0.0; 2];
    }
    let reach = friend.profile.traits.reaches((step.length() - size).max(0.0), 0.0);
    let is_beside = step.perp_dot(own.outline.ahead).abs() - size > step.dot(own.outline.ahead) - A_CHARGERS_MIDDLE;
    [reach, reach * one(is_beside)]
}

pub fn of_the_pieces(scene: &Scene) -> Vec<[f32; OF_A_PIECE]> {
    let Scene { evaluator, clock, pieces, .. } = scene;
    let (usual, army) = (evaluator.usual_stake, evaluator.army_stake);
    let mut material = [0.0; 2];
    pieces.iter().for_each(|piece| material[piece.side] += piece.stakes[0] * piece.health() + piece.stakes[1]);
    let to_the_objective = |piece: &Piece| {
        let is_there = piece.is_on_table && piece.status != Status::Fleeing;
        evaluator.ground.objective.filter(|_| is_there).map_or(f64::MAX, |ground| ground.distance_to(&piece.outline).0)
    };
    let nearest_of_all = pieces.iter().map(to_the_objective).fold(f64::MAX, f64::min);
    let intents = intents(scene);
    let mut nearest = vec![f64::MAX; pieces.len()];
    for link in &scene.links {
        link.pieces.into_iter().for_each(|own| nearest[own] = nearest[own].min(link.distance));
    }
    let of = |(index, own): (usize, &Piece)| {
        let intent = &intents[index];
        let (side, enemy, traits) = (own.side, own.side.other(), &own.profile.traits);
        let [general, banner] = own.leaders;
        let [mut support, mut covered] = [[0.0; 2]; 2];
        let blocks = |other: &Rect| {
            let step = other.centre - own.shape.pose.at;
            let (ahead, aside) = (step.dot(own.outline.ahead), step.perp_dot(own.outline.ahead).abs());
            let size = other.half.max_element();
            one(ahead > 0.0)
                * nearness((ahead - size).max(0.0), 10.0)
                * (own.outline.half.x + size - aside).clamp(0.0, 1.0)
        };
        let barriers = evaluator.ground.screens.iter().filter(|screen| screen.1);
        let mut blocked = [barriers.map(|screen| blocks(&screen.0)).fold(0.0, f64::max), 0.0];
        for friend in pieces.iter().filter(|other| other.side == side && other.unit != own.unit && other.is_on_table) {
            let (apart, weight) = (friend.outline.centre.distance(own.outline.centre), friend.stake() / usual);
            support = [support[0] + weight * nearness(apart, 12.0), support[1] + weight * nearness(apart, 28.0)];
            let (cover, weight) = (cover(own, friend), weight.min(2.0) / 2.0);
            covered = [covered[0] + weight * cover[0], covered[1] + weight * cover[1]];
            blocked[1] = blocks(&friend.outline).max(blocked[1]);
        }
        let table = &evaluator.ground.table;
        let room = |way: Point| {
            let left =
                (table.half - (own.outline.centre - table.centre) * way.signum()) / way.abs().max(Point::splat(1e-6));
            left.min_element()
        };
        let is_fleeing = own.status == Status::Fleeing;
        let (round, foes_break) = own.round.unwrap_or_default();
        let all: [f64; OF_A_PIECE] = [
            (own.stakes[0] / usual).sqrt() / 2.0,
            (own.stakes[1] / usual).sqrt() / 2.0,
            own.health(),
            one(own.health() <= 0.25),
            own.wounds.sqrt() / 6.0,
            own.wounds.recip(),
            own.health_of_guests,
            (traits.points / traits.wounds / 40.0).min(4.0).sqrt(),
            one(own.is_a_character),
            one(traits.is_a_machine),
            one(traits.flies),
            one(own.profile.is_skirmishing),
            one(own.profile.can_flee),
            one(traits.is_stupid),
            traits.stride / 16.0,
            traits.range.min(48.0) / 48.0,
            own.caster.map_or(0.0, |caster| f64::from(caster.1) / 4.0),
            one(is_fleeing),
            one(is_fleeing) * clock.volleys[side].min(1.0),
            one(own.is_shaken),
            one(own.status == Status::Engaged),
            one(!own.is_on_table),
            one(own.is_indoors),
            one(own.has_charged && own.status == Status::Ready),
            own.fails(),
            general,
            banner,
            support[0] / 2.0,
            support[1] / 4.0,
            blocked[0],
            blocked[1],
            nearness(room(own.outline.ahead * if is_fleeing { 1.0 } else { -1.0 }), 14.0),
            one(own.footing.is_high),
            one(own.footing.is_covered),
            one(own.footing.is_rough),
            f64::from(own.spells[0].min(2)) - f64::from(own.spells[1].min(2)),
            round.losses,
            round.loses,
            round.breaks,
            foes_break,
            clock.rounds.min(16.0) / 8.0,
            clock.rounds.recip(),
            clock.charges[side].min(2.0) / 2.0,
            clock.charges[enemy].min(2.0) / 2.0,
            clock.volleys[enemy].min(1.0),
            one(clock.acting == side),
            one(clock.phase == Phase::BeforeCharges),
            one(clock.is_to_move[side]),
            one(clock.is_to_move[enemy]),
            (2.0 * [scene.lead, -scene.lead][side] / army).clamp(-1.0, 1.0),
            (2.0 * (material[side] - material[enemy]) / army).clamp(-1.5, 1.5),
            (4.0 * scene.firepower[side] / army).sqrt(),
            (4.0 * scene.firepower[enemy] / army).sqrt(),
            one(evaluator.ground.objective.is_some()),
            nearness(to_the_objective(own), 30.0),
            one(evaluator.ground.objective.is_some()) * nearness(to_the_objective(own) - nearest_of_all, 3.0),
            one(evaluator.ground.objective.is_some() && own.is_indoors) * nearness(to_the_objective(own), 0.5),
            evaluator.skill[side],
            one(evaluator.family == Family::FixedCharges),
            one(evaluator.family == Family::SharedTurns),
            one(own.health() <= 0.5),
            one(own.profile.leads[0].is_some()),
            nearness(nearest[index], 36.0),
            nearness((table.half - (own.outline.centre - table.centre).abs()).min_element(), 12.0),
            covered[0],
            covered[1],
            (covered[0] + covered[1]).min(1.0) * (intent.is_charged + intent.is_hunted[0]).min(1.0),
            intent.appeals[0].min(2.0) * clock.next[side],
            intent.appeals[0].min(2.0) * (1.0 - clock.next[side]) * (1.0 - intent.is_charged),
            (2.0 * intent.appeals[1]).min(2.0),
            intent.appeals[2].min(1.0).sqrt(),
            intent.charges,
            intent.overreaches,
            intent.is_charged * clock.next[enemy],
            intent.is_charged * (1.0 - clock.next[enemy]),
            intent.is_flanked,
            intent.is_beaten * clock.next[enemy],
            intent.is_beaten * (1.0 - clock.next[enemy]),
            intent.pressure / (1.0 + intent.pressure) * (1.0 + clock.next[enemy]) / 2.0,
            intent.pressure.powi(4) / (1.0 + intent.pressure.powi(4)) * clock.next[enemy],
            intent.is_hunted[0],
            intent.is_hunted[1],
            intent.harm[0].min(1.5),
            (intent.harm[0] + intent.harm[1] * clock.volleys[enemy]).min(1.5),
            (intent.harm[1] * clock.volleys[enemy].min(1.0)).min(1.0).sqrt(),
            intent.worst_harm[0].min(1.5),
            (intent.worst_harm[0] + intent.worst_harm[1] * clock.volleys[enemy].min(1.0)).min(1.5),
            (intent.worst_harm[0] + intent.worst_harm[2] * clock.volleys[enemy]).min(3.0) / 2.0,
            (intent.harm[3] * (one(clock.is_to_shoot[enemy]) + clock.volleys[enemy].min(2.0))).min(1.5),
            intent.is_beaten * own.fails(),
        ];
        std::array::from_fn(|place| all[place] as f32)
    };
    pieces.iter().enumerate().map(of).collect()
}
