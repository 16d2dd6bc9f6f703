//! A unit as it is written, as it is once it has been checked, and as it stands with those who have joined it.

mod active_effects;
mod combined_unit;
mod dread;
mod equip;
mod fork;
mod given;
mod joining;
mod leadership;
mod losses;
mod parts;
mod resolve;
mod riders;
mod spec;
mod tokens;
mod triggers;
mod wounds_left;

use crate::ruleset::{Grant, KeywordRules, SourcedTrigger, improved_ward};
use rankfile_kernel::Memo;

use std::sync::Arc;

use enumset::EnumSet;
use rankfile_dice::Dice;
use rankfile_kernel::{
    board::Post,
    order::Load,
    ruleset::{Caster, RuleId, Spell},
    setup::{Figures, GameUnit, Outline},
    words::printable,
};
use rankfile_table::Inches;

pub use self::{
    active_effects::ActiveEffects,
    combined_unit::{Backing, Body, CombinedUnit, Context, Member},
    fork::{Fork, Same, Subject, Whom},
    given::Holder,
    leadership::LeadershipTest,
    resolve::MAX_CREW,
    spec::{Champion, Command, Machine, Mount, Role, UnitSpec},
    tokens::{Token, Tokens},
    wounds_left::{MAX_GUESTS, Victim, WoundsLeft},
};
use crate::ruleset::{
    Armed, Condition, Conditions, Effect, Foe, Keyword, Part, Profile, SourcedEffect, Stat, TroopRules,
};

pub use crate::blow::Burn;

const LOOSE_GAP: Inches = Inches(0.5);

#[derive(Clone, Debug)]
pub(super) struct Weapon {
    pub name: Arc<str>,
    pub used: Conditions,
    pub two_handed: bool,
    pub is_magic: bool,
}

/// The options of its ruleset that set a unit's pace and its ranks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gait {
    pub flying_movement: u8,
    /// These two are 0 where charges are rolled for.
    pub charge_multiple: u8,
    pub swift_movement: u8,
    /// The models that make a rank whatever their kind, or 0, and the most ranks that add to a combat result.
    pub least_rank: u8,
    pub max_rank_bonus: u8,
}

/// A unit that is fit to fight under one ruleset.
#[derive(Clone, Debug)]
pub struct Unit {
    pub(super) unit: UnitSpec,
    pub(super) troop: TroopRules,
    /// As its enemies' effects see it.
    pub(super) foe: Foe,
    /// The same while he rides a monster, whose flight and size are then his.
    pub(super) riding: Option<Foe>,
    pub(super) triggers: Vec<SourcedTrigger>,
    /// What it passes on to others, and what it has been given.
    pub(super) reaching: Vec<Arc<Grant>>,
    pub(super) held: Vec<Arc<Grant>>,
    /// The rules that it has which other rules may ask about.
    pub(super) kinds: Vec<RuleId>,
    /// What its items add to its Wounds.
    pub(super) extra_wounds: u8,
    pub(super) variants: Memo<(usize, u8, Holder), Arc<Self>>,
    pub(super) keyword_rules: KeywordRules,
    pub(super) summary: given::Summary,
    pub(super) effects: Vec<SourcedEffect>,
    /// The effects of its banner as they reach the others in its unit.
    pub(super) banner: Vec<SourcedEffect>,
    /// Every keyword that any effect grants.
    pub(super) keywords: EnumSet<Keyword>,
    pub(super) champion: Option<Arc<Self>>,
    pub(super) guests: Vec<(Post, Arc<Self>)>,
    pub(super) weapon: Option<Weapon>,
    pub(super) missile: Option<Armed>,
    pub(super) grapeshot: Option<Armed>,
    pub(super) breath: Option<Armed>,
    /// The effects of its impact hits and of its extra attack, if it has any.
    pub(crate) impact: Option<Armed>,
    pub(crate) extra_attack: Option<Armed>,
    /// Effects that wait for a second source of their rule.
    seconds: Vec<Effect>,
    /// The keywords that nothing can grant it.
    lost: EnumSet<Keyword>,
    /// Its Movement, if no condition can change that.
    pub(super) steady_movement: Option<Inches>,
    pub(super) wounds_each: u16,
    pub(super) has_automatic_hits: bool,
    pub(super) is_frenzied: bool,

    /// A character's psychology is his own, and not his unit's.
    pub(super) reacts_alone: bool,
    pub(super) random_movement: Option<usize>,
    pub(super) gait: Gait,
    pub(super) caster: Caster,
    /// The spells whose effects are among its own.
    pub(super) active_spells: Vec<RuleId>,

    pub(super) ignored: Vec<String>,
}

impl Unit {
    pub fn unit(&self) -> &UnitSpec {
        &self.unit
    }

    /// With its own name and its guests' changed.
    pub fn renamed(&self, name: &dyn Fn(&str) -> String) -> Self {
        let guests = self.guests.iter().map(|(post, guest)| (*post, Arc::new(guest.renamed(name)))).collect();
        Self { unit: UnitSpec { name: name(self.name()), ..self.unit.clone() }, guests, ..self.clone() }
    }

    pub fn name(&self) -> &str {
        &self.unit.name
    }

    pub fn as_a_foe(&self) -> &Foe {
        &self.foe
    }

    pub fn caster(&self) -> &Caster {
        &self.caster
    }

    /// The ids of the spells that it is under.
    pub fn active_spells(&self) -> &[RuleId] {
        &self.active_spells
    }

    pub fn troop(&self) -> &TroopRules {
        &self.troop
    }

    /// What it has that the engine does not apply.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    /// What was taken for granted in reading it, as sentences that call it by this name.
    pub fn assumed(&self, name: &str) -> impl Iterator<Item = String> {
        self.unit.assumed.iter().map(move |note| printable(&format!("{name}: {note}.")))
    }

    /// Its armour save in close combat to the front, against Strength 3.
    pub fn final_save(&self) -> Option<u8> {
        let facts = Conditions::of_unit(self.starts_frenzied(), self.unit.command.standard)
            .and(Condition::Front, true)
            .and(Condition::Mounted, self.riding.is_some())
            .and(Condition::Body, self.has_parts() && !self.troop.crewed);
        u8::try_from(self.active_effects_when(facts, None).armour_save()).ok().filter(|&save| save <= 6)
    }

    /// The best ward save that holds whatever happens.
    pub fn steady_ward(&self) -> Option<u8> {
        let is_steady = |effect: &&Effect| effect.is_steady();
        let effects = self.active_effects().effects().map(|sourced| &sourced.effect);
        let steady: Vec<&Effect> = effects.filter(is_steady).collect();
        let own = steady.iter().filter_map(|effect| effect.ward).min();
        let limit = steady.iter().filter_map(|effect| effect.best_ward).max();
        let bonus: i32 = steady.iter().map(|effect| i32::from(effect.ward_bonus)).sum();
        Some(improved_ward(own, bonus, limit).clamp(2, 7) as u8).filter(|&ward| ward <= 6)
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
            Part::Rider if self.troop.crewed => 1,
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

    /// The best of a model's values, for a test. A war machine fails all but those of its body.
    pub(crate) fn best(&self, stat: Stat) -> u8 {
        match stat {
            Stat::T => self.toughness(Conditions::of(&[Condition::Shot])),
            Stat::W => self.body(stat),
            _ if self.troop.crewed && stat != Stat::Ld => 0,
            _ => {
                let parts =
                    [Part::Rider, Part::Mount].into_iter().filter_map(|part| Some(self.profile(part)?.number(stat)));
                parts.chain(self.of_machine(stat).and_then(Dice::as_fixed)).max().unwrap_or(0)
            }
        }
    }

    /// The Strength of its impact hits and stomps.
    pub(crate) fn bulk(&self) -> u8 {
        self.carrier(Stat::S).and_then(Dice::as_fixed).unwrap_or(0)
    }

    /// The Toughness or Wounds of the whole model.
    pub(crate) fn body(&self, stat: Stat) -> u8 {
        if self.troop.crewed {
            return if stat == Stat::W { self.unit.crew as u8 } else { self.unit.profile.number(stat) };
        }
        let mount =
            self.profile(Part::Mount).filter(|_| self.troop.best_of_mount).map_or(0, |mount| mount.number(stat));
        self.of_machine(stat).and_then(Dice::as_fixed).unwrap_or(self.unit.profile.number(stat).max(mount))
    }

    /// A war machine is tougher against missiles than its crew are against blows.
    pub(crate) fn toughness(&self, facts: Conditions) -> u8 {
        let machine = self.of_machine(Stat::T).and_then(Dice::as_fixed).filter(|_| facts.has(Condition::Shot));
        self.toughness_of_a_part(facts).or(machine).unwrap_or(self.body(Stat::T))
    }

    /// The missile weapon that it also uses in close combat, if it has one.
    pub(crate) fn sidearm(&self) -> Option<&Armed> {
        self.missile.as_ref().filter(|armed| armed.missile.in_combat)
    }

    pub fn armed(&self, load: Load, can_breathe: bool) -> Option<&Armed> {
        let breath = self.breath.as_ref().filter(|_| can_breathe);
        match load {
            Load::Usual => self.missile.as_ref().or(breath),
            Load::SingleShots => self.missile.as_ref(),
            Load::Grapeshot => self.grapeshot.as_ref(),
            Load::Breath => breath,
        }
    }

    pub fn can_shoot(&self, can_breathe: bool) -> bool {
        self.armed(Load::Usual, can_breathe).is_some()
            || self.champion.as_ref().is_some_and(|champion| champion.can_shoot(can_breathe))
    }

    /// Whether a load is something other than the usual one to it.
    pub fn has_as_a_choice(&self, load: Load) -> bool {
        match load {
            Load::Usual => true,
            Load::SingleShots => self.missile_effects().any(|sourced| sourced.effect.shots.is_some()),
            Load::Grapeshot => self.grapeshot.is_some(),
            Load::Breath => self.missile.is_some() && self.breath.is_some(),
        }
    }

    fn missile_effects(&self) -> impl Iterator<Item = &SourcedEffect> {
        self.missile.iter().flat_map(|armed| armed.effects().iter().chain(&self.effects))
    }

    pub fn moves_or_fires(&self) -> bool {
        self.missile_effects().any(|sourced| sourced.effect.grants.contains(&Keyword::MoveOrFire))
    }

    pub fn snipes(&self) -> bool {
        self.missile_effects().any(|sourced| sourced.effect.grants.contains(&Keyword::Sniper))
            || self.champion.as_ref().is_some_and(|champion| champion.snipes())
    }

    pub(crate) fn breathes_with(&self, armed: &Armed) -> bool {
        self.breath.as_ref().is_some_and(|breath| std::ptr::eq(breath, armed))
    }

    /// The champion of missile troops is a better shot, and has no extra Attack.
    pub fn is_missile_troops(&self) -> bool {
        self.missile.is_some()
    }

    pub fn wounds_each(&self) -> u16 {
        self.wounds_each
    }

    pub fn wounds(&self) -> u16 {
        self.unit.models * self.wounds_each()
    }

    /// The models left when the unit has so many wounds left.
    pub fn models_with(&self, wounds: u16) -> u16 {
        wounds.div_ceil(self.wounds_each())
    }

    /// The Unit Strength of one model, counting any rider.
    pub fn unit_strength(&self) -> u16 {
        let is_ridden = self.guests.iter().any(|(post, _)| *post == Post::Rider);
        let stated = self.effects.iter().find_map(|source| source.effect.unit_strength);
        stated.map_or(self.troop.strength.map_or(self.wounds_each(), u16::from) + u16::from(is_ridden), u16::from)
    }

    /// Those who start the game with it, and where they stand.
    pub fn guests(&self) -> &[(Post, Arc<Self>)] {
        &self.guests
    }

    pub fn has_own_champion(&self) -> bool {
        self.champion.is_some()
    }

    /// Its points, and those of all who start with it.
    pub fn points(&self) -> f64 {
        self.guests.iter().fold(self.unit.points.unwrap_or(0.0), |sum, (_, guest)| sum + guest.points())
    }

    /// Whether anything could give it a keyword. That settles those with no conditions, such as being a character.
    pub fn is(&self, keyword: Keyword) -> bool {
        self.keywords.contains(keyword)
    }

    /// Whether any of its effects is of some kind, whatever its conditions.
    pub(crate) fn has_an_effect(&self, is_such: impl Fn(&Effect) -> bool) -> bool {
        self.effects.iter().any(|source| is_such(&source.effect))
    }

    /// Whether it or its champion could.
    pub(crate) fn could_have(&self, keyword: Keyword) -> bool {
        self.is(keyword) || self.champion.as_ref().is_some_and(|champion| champion.is(keyword))
    }

    /// The dice that it has for a Movement, if it has.
    pub(super) fn rolled_movement(&self) -> Option<Dice> {
        self.carrier(Stat::M).filter(|movement| movement.as_fixed().is_none())
    }

    pub(crate) fn random_movement(&self) -> Option<(Dice, &SourcedEffect)> {
        let sourced = &self.effects[self.random_movement?];
        Some((sourced.effect.random_movement?, sourced))
    }

    pub fn moves_at_random(&self) -> bool {
        self.random_movement().is_some()
    }

    /// The space between its bases when it is not fighting.
    pub fn gap(&self) -> Inches {
        if self.active_effects().has(Keyword::Loose) { LOOSE_GAP } else { Inches::ZERO }
    }

    /// Its effects away from any fight, with its frenzy if it has any.
    pub(crate) fn active_effects(&self) -> ActiveEffects<'_> {
        self.active_effects_when(Conditions::of_unit(self.starts_frenzied(), self.unit.command.standard), None)
    }

    pub fn starts_frenzied(&self) -> bool {
        self.is_frenzied
    }

    pub(crate) fn active_effects_when<'a>(&'a self, facts: Conditions, enemy: Option<&'a Foe>) -> ActiveEffects<'a> {
        let foe = self.riding.as_ref().filter(|_| facts.has(Condition::Mounted)).unwrap_or(&self.foe);
        let facts = facts.and(Condition::Mounted, self.troop.mounted);
        let facts = facts.and(Condition::OnFoot, !facts.has(Condition::Mounted));
        let weapon = self.weapon.as_ref().filter(|weapon| facts.has_all(weapon.used) && !facts.has(Condition::Shot));
        let facts = facts.and(Condition::HandWeapon, weapon.is_none());
        let facts = facts.and(Condition::TwoHands, weapon.is_some_and(|weapon| weapon.two_handed));
        let facts = facts.and(Condition::MagicWeapon, weapon.is_some_and(|weapon| weapon.is_magic));
        ActiveEffects {
            regiment: self,
            foe,
            is_uncommon: self.summary.is_uncommon,
            facts,
            enemy,
            part: None,
            lent: [&[]; 3],
        }
    }
}

impl GameUnit for Unit {
    fn name(&self) -> &str {
        self.name()
    }

    fn outline(&self) -> Outline {
        let UnitSpec { models, wide, base, points, troop, .. } = self.unit;
        let figures = Figures { models, wide, base, gap: self.gap(), wounds: self.wounds(), points };
        Outline { figures, troop: Some(troop), is_a_character: self.is(Keyword::Character) }
    }

    fn caster(&self) -> &Caster {
        self.caster()
    }

    fn guests(&self) -> &[(Post, Arc<Self>)] {
        self.guests()
    }

    fn under(&self, spells: &[&Spell]) -> Self {
        self.with_spells(spells, false)
    }

    fn uses(&self) -> Vec<Arc<Spell>> {
        self.uses()
    }
}
