//! Refusing the terms of a matchup that the rules forbid, or that would change nothing.

use rankfile_kernel::{
    Side,
    board::UnitArc,
    ruleset::{Refusal, Rule},
};

use super::{Matchup, arrangement::face_of};
use crate::ruleset::Keyword;

impl Matchup<'_> {
    /// Refuses a unit that could not be where it is said to be, or could not have charged.
    pub fn check_the_ground(&self) -> Result<(), Refusal> {
        for side in Side::BOTH {
            let unit = &self.units[side];
            let enemy = &self.units[side.other()];
            if self.footing(side).garrison {
                if self.footing(side.other()).garrison || self.charger == Some(side) {
                    return Err(self
                        .rules
                        .refusal(Rule::Garrison, format!("{} cannot charge out of a building.", unit.name())));
                }
                if self.arc != UnitArc::Front {
                    return Err(self.rules.refusal(Rule::Assault, "A garrison has no flank or rear.".into()));
                }
                unit.check_starting_indoors()?;
                enemy.check_assaulting()?;
            } else if let Some((kind, terrain)) =
                self.ground[side].and_then(|kind| Some((kind, self.rules.terrain(kind)?)))
                && terrain.bars(unit.regiment().unit().troop)
                && (terrain.impassable || !unit.regiment().troop().crewed)
            {
                return Err(Refusal {
                    rule: terrain.id.clone(),
                    why: format!("{} cannot stand in the {kind}.", unit.name()),
                });
            }
            if let Some(kind) = self.ground[side].filter(|&kind| self.rules.terrain(kind).is_none()) {
                return Err(self.rules.refusal(Rule::Move, format!("These rules have no {kind}.")));
            }
            self.check_the_ground_counts(side)?;
            self.check_the_lapping(side)?;
        }
        for (_, unit) in self.all().filter(|&(side, _)| self.charger == Some(side)) {
            if let Some(rule) = unit.rule_of(Keyword::HoldsGround) {
                return Err(Refusal { rule, why: format!("{} cannot charge.", unit.name()) });
            }
        }
        if !self.allies.is_empty() && self.is_assault() {
            return Err(self.rules.refusal(Rule::Assault, "A building is assaulted by one unit at a time.".into()));
        }
        Ok(())
    }

    fn check_the_lapping(&self, side: Side) -> Result<(), Refusal> {
        let unit = &self.units[side];
        let enemy = &self.units[side.other()];
        let max = self.room_to_lap(side, enemy).iter().sum::<u16>().min(unit.places().saturating_sub(unit.wide));
        let why = match self.lapping[side] {
            0 => return Ok(()),
            _ if !self.rules.mechanics().combat.lapping => {
                return Err(self.rules.refusal(Rule::Contact, "These rules have no lapping round.".into()));
            }
            _ if !self.allies.is_empty() => "Lapping round is worked out only for one unit against one.".into(),
            _ if self.charger.is_some() || self.arc != UnitArc::Front || self.lapping[side.other()] > 0 => {
                "Only one unit laps round, front to front, and not in a round in which either charged.".into()
            }
            _ if face_of(unit, self.arc).length < face_of(enemy, self.arc).length
                || enemy.regiment().troop().crewed =>
            {
                format!("{} do not reach the flanks of {}.", unit.name(), enemy.name())
            }
            models if models > max => format!("{} have the models and the room for {max} to lap round.", unit.name()),
            _ => return Ok(()),
        };
        Err(self.rules.refusal(Rule::Lapping, why))
    }

    /// Ground that is given and has no part in the fight would be taken for having had one.
    fn check_the_ground_counts(&self, side: Side) -> Result<(), Refusal> {
        let Some((kind, terrain)) = self.ground[side].and_then(|kind| Some((kind, self.rules.terrain(kind)?))) else {
            return Ok(());
        };
        let name = self.units[side].name();
        let is_charged_from = self.charger.is_some_and(|charger| self.ground[charger] == Some(kind));
        let why = match terrain.defended {
            _ if terrain.shelters || self.defence(side).is_some() && self.defence(side.other()).is_none() => {
                return Ok(());
            }
            Some(_) if self.defence(side).is_some() => format!("Only one side can defend the {kind}."),
            Some(_) => format!("The {kind} helps {name} only if they are charged across it."),
            None if terrain.high_ground && !self.rules.options.high_ground_in_every_round && !is_charged_from => {
                format!("The {kind} counts only for a charge that starts on it.")
            }
            None if terrain.high_ground || terrain.no_ranks || terrain.no_steadfast || terrain.steadies_skirmishers => {
                return Ok(());
            }
            None => format!("Under {} rules the {kind} changes nothing in close combat.", self.rules.name()),
        };
        Err(Refusal { rule: terrain.id.clone(), why })
    }
}
