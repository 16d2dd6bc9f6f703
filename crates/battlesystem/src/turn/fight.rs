//! The melee step, and the hits that any attack leaves.

use rankfile_kernel::{
    Side,
    board::{Board, Change, Engagement, Mark, Status, Strain, UnitArc, UnitId},
    combat::roll_round,
    fact::{self, Act, Destruction, Fact},
    field::Edition,
    ruleset::{Refusal, Rule},
};
use rankfile_table::{Inches, Rect};

use super::{contact, morale, units};
use crate::{
    attack_roll::AttackRoll,
    fighter::{AttackOnUnit, FighterState},
    melee::{Posture, first_to_strike},
    round::{Blows, Fighter, Melee, turn_to_strike},
    setup::{Referee, Setup, View},
};

/// A figure that touches two enemies fights the one that its unit met first.
fn figures_against(view: View, unit: UnitId, enemy: UnitId) -> u16 {
    let foe_of = |base: Rect| {
        view.board.foes_of(unit).find(|&foe| view.formation(foe).distance_to_rect(&base).is_within(Inches::ZERO))
    };
    let touching = view.formation(unit).bases().filter(|&base| foe_of(base) == Some(enemy)).count() as u16;
    // A corner can come between two skirmishers and touch neither.
    touching.max(u16::from(units::is_loose(view, unit)))
}

fn postures<'a>(view: View<'a>, engagement: &Engagement) -> [Posture<'a>; 2] {
    Side::BOTH.map(|side| {
        let unit = engagement.units[side];
        Posture {
            profile: units::get(view, unit),
            arc: contact::arc_of_face(view, unit, engagement.faces[side]),
            in_contact: figures_against(view, unit, engagement.units[side.other()]),
            wide: view.formation(unit).files,
            is_charging: engagement.charger == Some(side),
            is_uphill: view.is_on_high_ground(unit),
        }
    })
}

/// Those of both sides, with the figures that have wrapped around and those that they touch. `places` are those of the
/// two units in their sides.
fn blows<'a>(view: View<'a>, engagement: &Engagement, places: [usize; 2], first: Option<Side>) -> Vec<Blows<'a>> {
    let postures = self::postures(view, engagement);
    let mut all = vec![];
    let wraps = Side::BOTH.map(|side| view.lapping_bases(engagement, side).map(|bases| bases.len() as u16));
    for side in Side::BOTH {
        let [unit, enemy] = [side, side.other()].map(|side| engagement.units[side]);
        let turn = turn_to_strike(side, first);
        let blows = |posture, arc| Blows { side, by: places[side], at: places[side.other()], posture, arc, turn };
        all.push(blows(postures[side], postures[side.other()].arc));
        let free = view.setup.models_to_spare(view.board, unit) - wraps[side].iter().sum::<u16>();
        let wrapping = engagement
            .faces_to_lap(side)
            .map(|face| contact::arc_of_face(view, enemy, face))
            .into_iter()
            .zip(wraps[side]);
        let wrapped = (UnitArc::Front, wraps[side.other()].iter().sum::<u16>().min(free));
        for (arc, in_contact) in wrapping.chain([wrapped]).filter(|&(_, in_contact)| in_contact > 0) {
            all.push(blows(Posture { in_contact, arc: UnitArc::Flank, is_charging: false, ..postures[side] }, arc));
        }
    }
    all
}

#[doc(hidden)]
impl Setup {
    /// For each unit in melee: the hits that the next round deals it on average, if nobody falls before he strikes, and
    /// the chance that it fails any morale check that so many call for.
    pub fn estimate_the_melees(&self, board: &Board) -> Vec<(UnitId, f64, f64)> {
        let view = View { setup: self, board };
        let mut hits = vec![0.0; board.pieces.len()];
        for engagement in &board.engagements {
            for Blows { side, posture, arc, .. } in blows(view, engagement, [0; 2], None) {
                let [unit, enemy] = [side, side.other()].map(|side| engagement.units[side]);
                let volley = posture.volley(&self.rules, board[unit].models(), units::get(view, enemy), arc);
                hits[usize::from(enemy.0)] += volley.weigh(&self.rules, board[enemy].wounds).mean();
            }
        }
        let of = |unit: UnitId| {
            let (piece, hits) = (&board[unit], hits[usize::from(unit.0)].min(board[unit].wounds.into()));
            let strain = Strain { hits: hits.round() as u16, ..Strain::default() };
            let (left, charisma) = (piece.wounds - strain.hits, morale::charisma_near(view, unit));
            let check =
                units::get(view, unit).check_after(&self.rules, strain, left, piece.has(Mark::Shaken), charisma);
            (unit, hits, check.map_or(0.0, |check| 1.0 - check.chance_to_pass()))
        };
        self.ids().filter(|&unit| board.status(unit) == Status::Engaged).map(of).collect()
    }
}

/// Rolls a volley, and keeps what it did for the morale check at the end of the step.
pub(crate) fn strike(
    referee: &mut Referee,
    unit: UnitId,
    target: UnitId,
    volley: &AttackRoll,
    attack: fact::Attack,
    arc: UnitArc,
) {
    let setup = referee.setup;
    let before = FighterState::on(referee.board, target);
    let attack = AttackOnUnit { roll: volley, kind: attack, by: unit, at: target, target: setup.unit(target), arc };
    referee.log.roller = Some(setup.side(unit));
    referee.absorb(|log| attack.roll(log, &setup.rules, before));
}

/// Takes off the table those who have no figure left.
pub(crate) fn bury(referee: &mut Referee) {
    for unit in referee.setup.ids() {
        if referee.board[unit].is_on_table() && referee.board[unit].wounds == 0 {
            lose(referee, unit, Rule::Hits, Destruction::Casualties);
        }
    }
    contact::part_the_unjoined(referee);
}

pub(crate) fn lose(referee: &mut Referee, unit: UnitId, rule: Rule, cause: Destruction) {
    let changes = [
        Change::Wounded { unit, wounds: 0, models: 0, champion_hurt: 0 },
        Change::Became { unit, status: Status::Destroyed },
    ];
    let fact = Fact::Destroyed { unit, cause };
    referee.note(rule, fact, changes);
}

/// They are all fought as one round.
pub(crate) fn fight_every_melee(referee: &mut Referee) {
    let before = referee.board.clone();
    let setup = referee.setup;
    let then = View { setup, board: &before };
    let engaged = Side::BOTH
        .map(|side| setup.ids_of(side).filter(|&unit| before.status(unit) == Status::Engaged).collect::<Vec<_>>());
    let mut all_blows = vec![];
    for engagement in &before.engagements {
        let first = first_to_strike(&self::postures(then, engagement));
        let places = Side::BOTH.map(|side| engaged[side].partition_point(|&unit| unit < engagement.units[side]));
        all_blows.extend(blows(then, engagement, places, first.as_ref().map(|first| first.0)));
        let [a, b] = engagement.units;
        let stale = Engagement { charger: None, fresh: false, ..*engagement };
        let fact = match first {
            Some((side, advantages)) => Act::StrikeFirst { advantages }.by(engagement.units[side]),
            None => Act::StrikeTogether { enemy: b }.by(a),
        };
        referee.note(Rule::Advantage, fact, [Change::Engaged(stale)]);
        let hill = engagement
            .units
            .iter()
            .any(|&unit| then.is_on_high_ground(unit))
            .then(|| then.terrain(|rules| rules.high_ground).next());
        referee.cite(hill.flatten().map(|ground| ground.2.id.clone()));
    }
    let fighter = |&id: &UnitId| Fighter { id, unit: units::get(then, id), charisma: 0 };
    let fighters = engaged.each_ref().map(|units| units.iter().map(fighter).collect());
    let sides = engaged.each_ref().map(|units| units.iter().map(|&unit| FighterState::on(&before, unit)).collect());
    let mut melee = Melee { rules: &setup.rules, fighters, blows: all_blows, checks_morale: false, advantages: vec![] };
    referee.absorb(|log| roll_round(&mut melee, sides, log));
    bury(referee);
}

/// Every enemy in contact strikes at its back, and then it routs.
pub(crate) fn break_off(referee: &mut Referee, unit: UnitId) -> Result<(), Refusal> {
    let view = referee.view();
    let side = referee.setup.side(unit);
    contact::check_it_may_break_off(view, unit)?;
    let parting = |engagement: &Engagement| {
        let enemy = engagement.units[side.other()];
        let posture = self::postures(view, engagement)[side.other()];
        (
            enemy,
            posture.volley(&referee.setup.rules, referee.board[enemy].models(), units::get(view, unit), UnitArc::Rear),
        )
    };
    let (volleys, facing): (Vec<_>, _) =
        (referee.board.engagements_of(unit).map(parting).collect(), view.way_out_of_combat(unit));
    let fact = Act::TurnAndFlee.by(unit);
    referee.note(Rule::Flight, fact, []);
    volleys
        .iter()
        .for_each(|(enemy, volley)| strike(referee, *enemy, unit, volley, fact::Attack::Melee, UnitArc::Rear));
    bury(referee);
    if referee.board[unit].is_on_table() {
        morale::put_to_rout(referee, unit, facing);
    }
    Ok(())
}
