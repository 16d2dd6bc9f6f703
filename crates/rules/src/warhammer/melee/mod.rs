//! Close combat. A [`Melee`] describes one round: the referee rolls that description, and the odds weigh or sample it.

mod attacks;
mod blow;
mod duel;
mod result;
mod round;
mod strike;
mod volley;

use smallvec::SmallVec;

use self::strike::Combatant;
pub use self::{
    attacks::{Arc, Attacks, Contact, Fighting, Tally},
    blow::{Blow, Stage},
    duel::{Duel, Ending, Fought, Stance},
    result::{Bonus, Defeat, Nerve, Reckoning, Standing},
    strike::{Reason, Strike, Striker, Timing, Topic},
};
use super::{Command, Condition, Conditions, Granted, Kit, LeadershipTest, Regiment};
use crate::{
    Side,
    game::UnitId,
    ruleset::{RuleId, Ruleset},
};

/// One unit in a combat.
#[derive(Clone, Debug)]
pub struct Fighter<'a> {
    pub id: UnitId,
    pub name: &'a str,
    pub side: Side,
    pub regiment: &'a Regiment,
    pub wide: u16,
    pub wounds: u16,
    /// Its command before any losses in this round.
    pub command: Command,
    pub first_round: bool,
    pub frenzied: bool,
    pub can_breathe: bool,
    /// It failed its Fear test this round.
    pub afraid: bool,
    pub footing: Footing,
}

/// What the ground under a unit does to its combat result. The default is open ground.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    pub no_ranks: bool,
    pub no_steadfast: bool,
    /// It charged from high ground at an enemy that was not on any.
    pub downhill: bool,
}

impl Fighter<'_> {
    pub fn models(&self) -> u16 {
        self.regiment.models_with(self.wounds)
    }
}

/// Two units face to face, or face to flank. Each array holds side a's end and then side b's.
#[derive(Clone, Debug)]
pub struct Clash {
    /// Places in [`Melee::fighters`].
    pub fighters: [usize; 2],
    pub contacts: [Contact; 2],
    /// The side that charged into this clash since the last round.
    pub charger: Option<Side>,
}

/// Every unit in one combat, at one moment of one round.
#[derive(Clone, Debug)]
pub struct Melee<'a> {
    pub rules: &'a Ruleset,
    pub fighters: SmallVec<[Fighter<'a>; 2]>,
    pub clashes: SmallVec<[Clash; 1]>,
}

impl<'a> Melee<'a> {
    fn fighter(&self, clash: usize, side: Side) -> &Fighter<'a> {
        &self.fighters[self.clashes[clash].fighters[side]]
    }

    fn clashes_of(&self, fighter: usize) -> impl Iterator<Item = usize> {
        let side = self.fighters[fighter].side;
        (0..self.clashes.len()).filter(move |&clash| self.clashes[clash].fighters[side] == fighter)
    }

    /// A unit's effects against the enemy at the other end of a clash.
    fn kit(&self, clash: usize, side: Side) -> Kit<'a> {
        let (fighter, Clash { contacts, charger, .. }) = (self.fighter(clash, side), &self.clashes[clash]);
        let facts = Conditions::of_unit(fighter.frenzied, fighter.command)
            .and(Condition::FirstRound, fighter.first_round)
            .and(Condition::Charging, *charger == Some(side))
            .and(Condition::Charged, *charger == Some(side.other()))
            .and([Condition::Front, Condition::Flank, Condition::Rear][contacts[side].arc as usize], true);
        fighter.regiment.kit_when(facts, Some(self.fighter(clash, side.other()).regiment.unit().troop))
    }

    /// A unit's effects where no one enemy matters. They are those of its first clash.
    fn own_kit(&self, fighter: usize) -> Kit<'a> {
        let Fighter { side, regiment, .. } = self.fighters[fighter];
        self.clashes_of(fighter).next().map_or(regiment.kit(), |clash| self.kit(clash, side))
    }

    fn dread(&self, fighter: usize) -> Option<&'a Granted> {
        let side = self.fighters[fighter].side;
        self.clashes_of(fighter).find_map(|clash| self.kit(clash, side).dread_of(self.kit(clash, side.other())))
    }

    /// The test that a unit takes before any blows, with the rule that calls for it.
    pub fn fear_test(&self, fighter: usize) -> Option<(LeadershipTest, RuleId)> {
        self.dread(fighter).map(|source| (self.own_kit(fighter).leadership_test(), source.rule.clone()))
    }

    fn combatant(&self, clash: usize, side: Side) -> Combatant<'a> {
        let index = self.clashes[clash].fighters[side];
        let fighter = &self.fighters[index];
        let afraid_of = if fighter.afraid { self.dread(index) } else { None };
        Combatant { kit: self.kit(clash, side), afraid_of, can_breathe: fighter.can_breathe, wide: fighter.wide }
    }

    /// What one side's end of a clash throws at the other this round.
    pub fn strikes(&self, clash: usize, side: Side) -> Vec<Strike> {
        strike::strikes(self.rules, self.combatant(clash, side), self.combatant(clash, side.other()))
    }

    /// The models that one end of a clash has left to strike with.
    pub fn fighting(&self, clash: usize, side: Side) -> Fighting {
        let index = self.clashes[clash].fighters[side];
        let own = |clash: usize| (self.clashes[clash].contacts[side], self.combatant(clash, side).supporting_ranks());
        let contacts: SmallVec<[_; 2]> = self.clashes_of(index).map(own).collect();
        let place = self.clashes_of(index).take_while(|&other| other != clash).count();
        attacks::share_out(self.fighters[index].models(), self.fighters[index].wide, &contacts)[place]
    }

    pub fn tally(&self, clash: usize, side: Side, attacks: &Attacks) -> Tally {
        attacks.tally(self.fighting(clash, side), self.fighter(clash, side).command.champion)
    }
}
