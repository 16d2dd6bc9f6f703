//! Two units fighting with no table. The conventions here stand in for the geometry.

use rankfile_dice::Cup;
use serde::Serialize;
use smallvec::smallvec;

use super::{Arc, Clash, Contact, Fighter, Footing, Melee};
use crate::{
    Side,
    game::{Event, Log, UnitId},
    ruleset::{Rule, Ruleset},
    warhammer::{Condition, Quality, Regiment, turn::chase},
};

/// A rolled fight that is still going after this many rounds is left undecided.
const MOST_ROUNDS: u32 = 10_000;

#[derive(Clone, Copy, Debug)]
pub struct Duel<'a> {
    pub rules: &'a Ruleset,
    pub units: [&'a Regiment; 2],
    pub charger: Option<Side>,
    /// The side of the charged unit that is hit, or of unit b if nobody charged.
    pub arc: Arc,
}

/// What can differ between two rounds of a duel, apart from wounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stance {
    pub first_round: bool,
    pub frenzied: [bool; 2],
}

impl Stance {
    pub fn after(self, loser: Option<Side>) -> Self {
        Self { first_round: false, frenzied: Side::BOTH.map(|side| self.frenzied[side] && loser != Some(side)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    AWins,
    BWins,
    BothDestroyed,
    Undecided,
}

/// One fight as it was rolled.
#[derive(Clone, Debug)]
pub struct Fought {
    pub ending: Ending,
    /// What happened in each round.
    pub rounds: Vec<Vec<Event>>,
    pub first_losses: [u16; 2],
    /// The models left, after any pursuit.
    pub models: [u16; 2],
    pub dice_thrown: usize,
}

impl<'a> Duel<'a> {
    pub fn opening(&self) -> Stance {
        Stance { first_round: true, frenzied: self.units.map(Regiment::starts_frenzied) }
    }

    fn arc_of(&self, side: Side) -> Arc {
        if side == self.charger.unwrap_or(Side::A).other() { self.arc } else { Arc::Front }
    }

    /// The models that a unit has along the face that it fights with.
    pub fn face(&self, side: Side, wounds: u16) -> u16 {
        let (models, wide) = (self.units[side].models_with(wounds), self.units[side].unit().wide);
        if self.arc_of(side) == Arc::Flank { models.div_ceil(wide) } else { models.min(wide) }
    }

    /// As many touch as can, corners included, given how many each has along its face.
    pub fn in_contact(&self, side: Side, faces: [u16; 2]) -> u16 {
        let pitch = |side: Side| {
            let base = self.units[side].unit().base;
            u32::from(if self.arc_of(side) == Arc::Flank { base.depth } else { base.width })
        };
        let frontage = u32::from(faces[side.other()]) * pitch(side.other());
        (frontage / pitch(side) + 2).min(faces[side].into()) as u16
    }

    /// The start of a round with so many wounds left.
    pub fn melee(&self, stance: Stance, wounds: [u16; 2]) -> Melee<'a> {
        let faces = Side::BOTH.map(|side| self.face(side, wounds[side]));
        let fighter = |side: Side| {
            let regiment = self.units[side];
            Fighter {
                id: UnitId(side as u16),
                name: regiment.name(),
                side,
                regiment,
                wide: regiment.unit().wide,
                wounds: wounds[side],
                command: regiment.unit().command,
                first_round: stance.first_round,
                frenzied: stance.frenzied[side],
                can_breathe: stance.first_round,
                afraid: false,
                footing: Footing::default(),
            }
        };
        let contacts = Side::BOTH.map(|side| Contact {
            arc: self.arc_of(side),
            models: self.in_contact(side, faces),
            first_rank: 0,
        });
        let clash = Clash { fighters: [0, 1], contacts, charger: self.charger.filter(|_| stance.first_round) };
        Melee { rules: self.rules, fighters: Side::BOTH.map(fighter).into(), clashes: smallvec![clash] }
    }

    /// What the units have that the engine does not apply.
    pub fn ignored(&self) -> Vec<String> {
        self.units
            .iter()
            .flat_map(|unit| unit.ignored().iter().map(|note| format!("{}: {note}", unit.name())))
            .collect()
    }

    /// The choices made on the players' behalf.
    pub fn assumed(&self) -> Vec<String> {
        let mut assumed = vec![];
        if self.charger.is_none() && self.arc != Arc::Front {
            assumed.push(format!(
                "Nobody charged, so it is {} that are fought in the {}.",
                self.units[Side::B].name(),
                self.arc
            ));
        }
        for side in Side::BOTH {
            let (unit, enemy) = (self.units[side], self.units[side.other()]);
            if unit.unit().command.champion {
                assumed.push(format!("No attacks are aimed at the champion of {}.", unit.name()));
            }
            if unit.unit().command.champion
                && unit.kit().effects().any(|source| source.effect.when.has(Condition::Standard))
            {
                assumed.push(format!(
                    "A champion of {} who is left alone keeps all of the banner but its bonus to the result.",
                    unit.name()
                ));
            }
            if unit.kit().effects().any(|source| source.effect.breath.is_some()) {
                assumed.push(format!("{} use their breath in the first round.", unit.name()));
            }
            if self.charger == Some(side)
                && unit.kit().has(Quality::Terror)
                && enemy.kit().dread_of(unit.kit()).is_some()
            {
                assumed.push(format!("{} do not flee from the charge in terror.", enemy.name()));
            }
        }
        assumed
    }

    /// Fights it out with dice. The winners pursue.
    pub fn roll(&self, cup: Cup, most_rounds: Option<u32>) -> Fought {
        let mut log = Log::new(cup);
        let (mut stance, mut wounds) = (self.opening(), self.units.map(Regiment::wounds));
        let mut fought =
            Fought { ending: Ending::Undecided, rounds: vec![], first_losses: [0; 2], models: [0; 2], dice_thrown: 0 };
        for _ in 0..most_rounds.unwrap_or(MOST_ROUNDS).min(MOST_ROUNDS) {
            let (mut melee, thrown) = (self.melee(stance, wounds), log.cup.thrown());
            let round = melee.roll(&mut log);
            let is_unchanged = Side::BOTH.iter().all(|&side| melee.fighters[side as usize].wounds == wounds[side]);
            wounds = [0, 1].map(|index| melee.fighters[index].wounds);
            fought.models = Side::BOTH.map(|side| self.units[side].models_with(wounds[side]));
            let is_out = |side: Side| wounds[side] == 0 || round.broken.contains(&(side as usize));
            fought.ending = match Side::BOTH.map(is_out) {
                [true, true] => Ending::BothDestroyed,
                [true, false] => Ending::BWins,
                [false, true] => Ending::AWins,
                [false, false] => Ending::Undecided,
            };
            if let Some(&index) = round.broken.first() {
                let loser = &melee.fighters[index];
                fought.models[loser.side] = self.flight(&mut log, loser);
            }
            if stance.first_round {
                fought.first_losses = round.losses;
            }
            fought.rounds.push(std::mem::take(&mut log.events));
            let next = stance.after(round.defeat.map(|defeat| defeat.loser));
            let is_deadlock = is_unchanged && next == stance && log.cup.thrown() == thrown;
            if fought.ending != Ending::Undecided || is_deadlock {
                break;
            }
            stance = next;
        }
        Fought { dice_thrown: log.cup.thrown(), ..fought }
    }

    /// Returns the models that get away.
    fn flight(&self, log: &mut Log, loser: &Fighter) -> u16 {
        let mut models = loser.models();
        if self.rules.options.last_stand && loser.command.among(models).standard {
            models -= 1;
            log.note(
                self.rules.id(Rule::LastStand),
                format!("The standard bearer of {} stays behind and is slain.", loser.name),
            );
        }
        if models == 0 {
            return 0;
        }
        let winner = self.units[loser.side.other()];
        let fled = chase::roll_to_flee(log, self.rules, loser.name, loser.regiment);
        let is_caught = chase::catches(chase::roll_to_pursue(log, self.rules, winner.name(), winner), fled);
        let fate = if is_caught { "are caught and destroyed" } else { "get away" };
        log.note(self.rules.id(Rule::Pursuit), format!("{} {fate}.", loser.name));
        if is_caught { 0 } else { models }
    }

    /// The chance that a side runs the other down, if that one breaks and it pursues.
    pub fn chance_to_catch(&self, pursuer: Side) -> f64 {
        let [pursuit, flight] = [pursuer, pursuer.other()].map(|side| self.units[side].pace().weigh());
        let catches = |(pursued, chance): (usize, f64)| {
            chance
                * flight
                    .iter()
                    .filter(|&(fled, _)| chase::catches(pursued as u32, fled as u32))
                    .map(|roll| roll.1)
                    .sum::<f64>()
        };
        pursuit.iter().map(catches).sum()
    }
}
