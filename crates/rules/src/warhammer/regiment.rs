use std::sync::Arc;

use rankfile_dice::{Dice, Pool};
use rankfile_table::{Formation, Inches};

use super::{
    Command, Condition, Conditions, Effect, LeadershipTest, Profile, Quality, Stat, TroopRules, TroopType, Unit,
};
use crate::ruleset::RuleId;

const LOOSE_GAP: Inches = Inches(0.5);

/// The parts of one model that strike apart. A model on foot is all rider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Rider,
    Mount,
}

/// An effect, and where the unit got it.
#[derive(Clone, Debug)]
pub struct Granted {
    pub rule: RuleId,
    pub name: Arc<str>,
    /// `None` if the whole model has it.
    pub part: Option<Part>,
    pub effect: Effect,
}

#[derive(Clone, Debug)]
pub(super) struct Weapon {
    pub name: Arc<str>,
    pub used: Conditions,
    pub two_handed: bool,
}

/// A unit that is fit to fight under one ruleset.
#[derive(Clone, Debug)]
pub struct Regiment {
    pub(super) unit: Unit,
    pub(super) troop: TroopRules,
    pub(super) effects: Vec<Granted>,
    pub(super) weapon: Option<Weapon>,
    pub(super) flying_movement: u8,
    pub(super) ignored: Vec<String>,
}

impl Regiment {
    pub fn unit(&self) -> &Unit {
        &self.unit
    }

    /// The same troops as they now stand on the table, for asking the odds of.
    pub fn as_it_stands(&self, formation: &Formation, command: Command) -> Self {
        let unit = Unit { models: formation.models, wide: formation.front_rank(), command, ..self.unit.clone() };
        Self { unit, ..self.clone() }
    }

    pub fn renamed(&self, name: String) -> Self {
        Self { unit: Unit { name, ..self.unit.clone() }, ..self.clone() }
    }

    pub fn name(&self) -> &str {
        &self.unit.name
    }

    pub fn troop(&self) -> &TroopRules {
        &self.troop
    }

    /// What it has that the engine does not apply.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    pub(crate) fn profile(&self, part: Part) -> Option<&Profile> {
        match part {
            Part::Rider => Some(&self.unit.profile),
            Part::Mount => self.unit.mount.as_ref().map(|mount| &mount.profile),
        }
    }

    /// How many of a part one model has.
    pub(crate) fn copies(&self, part: Part) -> u16 {
        match part {
            Part::Rider => self.unit.crew,
            Part::Mount => self.unit.mount.as_ref().map_or(0, |mount| mount.count),
        }
    }

    fn of_machine(&self, stat: Stat) -> Option<Dice> {
        self.unit.machine.and_then(|machine| machine.profile[stat])
    }

    /// The Movement or Strength of whatever carries the model, and so sets its pace and tramples.
    fn carrier(&self, stat: Stat) -> Option<Dice> {
        self.of_machine(stat).or(self.profile(Part::Mount).unwrap_or(&self.unit.profile)[stat])
    }

    /// The Strength of its impact hits and stomps.
    pub(crate) fn bulk(&self) -> u8 {
        self.carrier(Stat::S).and_then(Dice::as_fixed).unwrap_or(0)
    }

    /// The Toughness or Wounds of the whole model.
    pub(crate) fn body(&self, stat: Stat) -> u8 {
        let mount =
            self.profile(Part::Mount).filter(|_| self.troop.best_of_mount).map_or(0, |mount| mount.number(stat));
        self.of_machine(stat).and_then(Dice::as_fixed).unwrap_or(self.unit.profile.number(stat).max(mount))
    }

    pub fn wounds_each(&self) -> u16 {
        self.body(Stat::W).into()
    }

    pub fn wounds(&self) -> u16 {
        self.unit.models * self.wounds_each()
    }

    /// The models left when the unit has so many wounds left.
    pub fn models_with(&self, wounds: u16) -> u16 {
        wounds.div_ceil(self.wounds_each())
    }

    /// The wounds left on the next model to fall, when the unit has so many in all.
    pub fn wounds_on_last_model(&self, wounds: u16) -> u16 {
        wounds.checked_sub(1).map_or(0, |rest| rest % self.wounds_each() + 1)
    }

    /// Nothing, if it moves at random.
    pub fn movement(&self) -> Inches {
        let is_pulled = self.unit.mount.is_some() && self.of_machine(Stat::M).is_none();
        let on_foot = self.carrier(Stat::M).and_then(Dice::as_fixed).unwrap_or(0);
        let pace = if self.kit().has(Quality::Flies) { self.flying_movement } else { on_foot };
        let pace = self.kit().modified(Stat::M, pace.saturating_sub(if is_pulled { self.troop.burden } else { 0 }));
        if self.moves_at_random() { Inches::ZERO } else { Inches(pace.into()) }
    }

    /// The dice that it has for a Movement, if it has.
    pub(super) fn rolled_movement(&self) -> Option<Dice> {
        self.carrier(Stat::M).filter(|movement| movement.as_fixed().is_none())
    }

    pub(crate) fn random_movement(&self) -> Option<(Dice, &Granted)> {
        self.kit().largest(|effect| effect.random_movement)
    }

    pub fn moves_at_random(&self) -> bool {
        self.random_movement().is_some()
    }

    /// The dice that it charges, flees and pursues with.
    pub fn pace(&self) -> Pool {
        let usual = if self.kit().has(Quality::Swiftstride) { Pool::highest(2, 3) } else { Pool::TWO_DICE };
        self.random_movement().and_then(|(dice, _)| dice.as_pool()).unwrap_or(usual)
    }

    /// The space between its bases when it is not fighting.
    pub fn gap(&self) -> Inches {
        if self.kit().has(Quality::Loose) { LOOSE_GAP } else { Inches::ZERO }
    }

    /// The longest charge that the dice allow.
    pub fn longest_charge(&self) -> Inches {
        self.movement() + Inches(self.pace().largest().into())
    }

    pub fn charge_reaches(&self, roll: u32, distance: Inches) -> bool {
        (self.movement() > Inches::ZERO || self.moves_at_random())
            && distance.is_within(self.movement() + Inches(roll.into()))
    }

    /// Its effects away from any fight, with its frenzy if it has any.
    pub(crate) fn kit(&self) -> Kit<'_> {
        self.kit_when(Conditions::of_unit(self.starts_frenzied(), self.unit.command), None)
    }

    pub fn starts_frenzied(&self) -> bool {
        self.effects.iter().any(|granted| granted.effect.grants.contains(&Quality::Frenzy))
    }

    pub(crate) fn kit_when(&self, facts: Conditions, enemy: Option<TroopType>) -> Kit<'_> {
        let facts = facts.and(Condition::Mounted, self.troop.mounted).and(Condition::OnFoot, !self.troop.mounted);
        let weapon = self.weapon.as_ref().filter(|weapon| facts.has_all(weapon.used));
        let facts = facts.and(Condition::HandWeapon, weapon.is_none());
        let facts = facts.and(Condition::TwoHands, weapon.is_some_and(|weapon| weapon.two_handed));
        Kit { regiment: self, facts, enemy, part: None }
    }
}

/// The effects that hold for a regiment at one moment.
#[derive(Clone, Copy)]
pub struct Kit<'a> {
    pub regiment: &'a Regiment,
    pub facts: Conditions,
    enemy: Option<TroopType>,
    part: Option<Part>,
}

impl<'a> Kit<'a> {
    /// Only what the rider has, or only what the mount has.
    pub fn of(self, part: Part) -> Self {
        Self { part: Some(part), ..self }
    }

    pub fn effects(self) -> impl Iterator<Item = &'a Granted> {
        self.regiment.effects.iter().filter(move |granted| {
            self.part.zip(granted.part).is_none_or(|(asked, owner)| asked == owner)
                && granted.effect.holds(self.facts, self.enemy)
        })
    }

    /// What gives it a quality.
    pub fn source_of(self, quality: Quality) -> Option<&'a Granted> {
        self.effects().find(|granted| granted.effect.grants.contains(&quality))
    }

    pub fn rule_of(self, quality: Quality) -> Option<RuleId> {
        self.source_of(quality).map(|source| source.rule.clone())
    }

    pub fn has(self, quality: Quality) -> bool {
        self.source_of(quality).is_some()
    }

    pub fn sum(self, amount: impl Fn(&Effect) -> i8) -> i32 {
        self.effects().map(|granted| i32::from(amount(&granted.effect))).sum()
    }

    pub fn modified(self, stat: Stat, base: u8) -> u8 {
        (i32::from(base) + self.sum(|effect| effect.modifier(stat))).clamp(0, Stat::HIGHEST.into()) as u8
    }

    /// The largest dice that any effect gives.
    pub fn largest(self, dice: impl Fn(&Effect) -> Option<Dice>) -> Option<(Dice, &'a Granted)> {
        self.effects()
            .filter_map(|granted| Some((dice(&granted.effect)?, granted)))
            .max_by_key(|(dice, _)| dice.largest())
    }

    pub fn leadership_test(self) -> LeadershipTest {
        let leadership = self.modified(Stat::Ld, self.regiment.unit.profile.number(Stat::Ld));
        LeadershipTest::on(leadership, self.sum(|effect| effect.leadership_dice))
            .rerolled(self.has(Quality::RerollsLeadership))
    }

    /// What this unit finds frightening in an enemy. Those who cause Fear dread only Terror, and Terror dreads nothing.
    pub fn dread_of<'b>(self, enemy: Kit<'b>) -> Option<&'b Granted> {
        if self.has(Quality::ImmuneToPsychology) || self.has(Quality::Terror) {
            return None;
        }
        enemy.source_of(Quality::Terror).or_else(|| enemy.source_of(Quality::Fear).filter(|_| !self.has(Quality::Fear)))
    }
}
