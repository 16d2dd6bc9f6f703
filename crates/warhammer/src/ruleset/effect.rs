//! The vocabulary that weapons, armour and special rules are written in.

use std::sync::Arc;

use rankfile_dice::{Dice, Reroll};
use rankfile_kernel::ruleset::RuleId;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    AmbushEdge, Comparison, Condition, Conditions, ExtraAttack, Foe, Keyword, Kindred, Known, Numbers, Origin, Per,
    Profile, Range, Save, Selector, Stat, TestKind, Trait, Vassals, WoundRoll,
};

/// Some changes to a model, and when they hold.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    /// All of these must hold.
    pub when: Conditions,
    /// None of these may hold.
    pub unless: Vec<Condition>,
    /// The enemy must be one of these. Empty means anyone.
    pub against: Vec<Trait>,
    /// One of these must hold of the enemy's profile.
    pub enemy_has: Vec<Comparison>,
    /// It holds only for a model that has its rule from two sources.
    pub twice: bool,
    /// Of `combat_result`: it counts only at these numbers.
    pub numbers: Option<Numbers>,
    /// Given to others, it is not for their mounts.
    pub not_mounts: bool,
    /// The most Strength of a hit that it helps against.
    pub most_strength: Option<u8>,
    /// Who has it. Its conditions are always those of the model that has it.
    pub on: Selector,
    /// The model itself must be one of these.
    pub only: Vec<Trait>,
    /// The least Strength of a hit that it helps against.
    pub least_strength: u8,
    /// The Leadership tests that it holds for. Empty means all.
    pub tests: Vec<TestKind>,
    pub per: Option<Per>,
    /// It is used up by the first roll that it is made for.
    pub once: bool,
    #[serde(skip)]
    pub origin: Origin,
    /// The rule that it is given as a part of, which does not count again for a model that has it.
    #[serde(skip)]
    pub given_as: Option<RuleId>,
    /// And of this kindred, which a name in brackets sets.
    #[serde(skip)]
    pub kindred: Option<Kindred>,
    /// The model must have all of this gear, and none of that.
    pub with: Vec<String>,
    pub without: Vec<String>,
    #[serde(rename = "M")]
    pub(super) movement: i8,
    #[serde(rename = "WS")]
    pub(super) weapon_skill: i8,
    #[serde(rename = "BS")]
    pub(super) ballistic_skill: i8,
    #[serde(rename = "S")]
    pub(super) strength: i8,
    #[serde(rename = "T")]
    pub(super) toughness: i8,
    #[serde(rename = "I")]
    pub(super) initiative: i8,
    #[serde(rename = "A")]
    pub(super) attacks: i8,
    #[serde(rename = "Ld")]
    pub(super) leadership: i8,
    /// Spare dice for Leadership tests.
    pub leadership_dice: i8,
    /// Multiplies the Attacks on its profile, before anything is added.
    pub attacks_times: Option<u8>,
    /// The Leadership that it takes break tests on, whatever the margin.
    pub breaks_on: Option<u8>,
    /// Added to its rolls to flee and to pursue.
    pub flight: i8,
    pub pursuit: i8,
    /// These two are short for triggers. It must pass a test or advance on an enemy that it sees within so many inches.
    pub tempted_within: Option<u8>,
    /// It moves at random in a random direction, with so many hits on each unit that it goes through.
    pub ploughs: Option<Dice>,
    pub to_hit: i8,
    pub to_wound: i8,
    /// Added to the rolls to hit of those who shoot at it.
    pub to_be_shot: i8,
    pub shots: Option<u8>,
    pub reroll_hits: Reroll,
    pub reroll_wounds: Reroll,
    pub armour: i8,
    pub armour_piercing: i8,
    pub ward: Option<Save>,
    pub parry: Option<Save>,
    pub regeneration: Option<Save>,
    pub extra_ranks: i8,
    pub combat_result: i8,
    pub random_movement: Option<Dice>,
    pub random_attacks: Option<Dice>,
    pub multiple_wounds: Option<Dice>,
    pub impact_hits: Option<Dice>,
    pub stomps: Option<Dice>,
    /// The Strength of a breath weapon.
    pub breath: Option<u8>,
    /// Added to its ward save against spells.
    pub magic_resistance: i8,
    pub grants: Vec<Keyword>,
    /// These three come before anything is added: new values, doubled ones, and floors.
    pub set: Option<Box<Profile>>,
    pub doubles: Vec<Stat>,
    pub at_least: Option<Box<Profile>>,
    /// It strikes with this in place of its Strength, and with no bonus to that.
    pub strength_from: Option<Stat>,
    /// The roll that it hits on, whatever else. 1 hits automatically.
    pub hits_on: Option<u8>,
    /// Of hits that need no roll: only a model that fails a test of this is hit.
    pub hits_by_test: Option<Stat>,
    /// 1 wounds automatically. The last that holds counts.
    pub wounds_on: Option<WoundRoll>,
    pub wounds_at_worst: Option<u8>,
    /// Added to the rolls to hit of those who strike at it.
    pub to_be_hit: i8,
    pub enemy_rerolls_hits: Reroll,
    pub enemy_rerolls_wounds: Reroll,
    pub enemy_rerolls_wards: Reroll,
    pub reroll_armour: Reroll,
    pub reroll_wards: Reroll,
    /// Its armour save, which nothing else improves.
    pub save: Option<u8>,
    /// Added to its ward save, which it gives to a model that has none.
    pub ward_bonus: i8,
    /// The roll that discounts a hit. It needs `once`.
    pub deflect: Option<Save>,
    pub shooting_ranks: i8,
    /// A shot at it that makes no roll to hit is lost, unless a D6 reaches this. When `shooting`, its own are.
    pub shots_fire_on: Option<u8>,
    /// Even open ground is dangerous to it, and its tests fail on this or less.
    pub ground_fails_on: Option<u8>,
    /// Friendly units within so many inches may use its Leadership. Several add up.
    pub lends_leadership: Option<Range>,
    pub to_cast: i8,
    /// Rolled, and added to its roll to cast.
    pub to_cast_dice: Option<Dice>,
    pub casting_value: i8,
    /// Casting dice that do not come from the pool.
    pub casting_dice: i8,
    pub to_dispel: i8,
    pub to_channel: i8,
    /// The roll that spares it a miscast.
    pub miscast_save: Option<Save>,
    /// Added to the wounds that it loses for being unstable.
    pub crumbling: i8,
    /// Of `crumbles-by-test`: the total of the dice that gives back all that it lost in the round, and the one that
    /// destroys it.
    pub restored_on: Option<u8>,
    pub destroyed_on: Option<u8>,
    /// Added to the Strength of its impact hits.
    pub impact_strength: i8,
    /// It may use the Leadership of a friendly unit within so many inches, which must be one of `against`.
    pub borrows_leadership: Option<u8>,
    /// As an ambusher it comes up anywhere, and strays. After a misfire it is lost on this or less, and otherwise late.
    pub tunnels: Option<u8>,
    /// After that misfire it comes on from a random edge, on this or more.
    pub tunnel_edge_on: Option<Save>,
    /// The least roll to hit that its poison works on, and the least roll to wound that slays.
    pub poison_on: Option<Save>,
    pub slays_on: Option<Save>,
    /// No bonus makes its ward save better than this.
    pub best_ward: Option<Save>,
    /// Added to its regeneration, which it gives to a model that has none.
    pub regeneration_bonus: i8,
    /// It rolls to wound against this in place of Toughness.
    pub wounds_against: Option<Stat>,
    /// The effects of the hits of its `breath`.
    pub of_breath: Vec<Effect>,
    /// The keywords that it does not have, whatever else grants them.
    pub loses: Vec<Keyword>,
    /// The effects of its impact hits, and what is added to the Strength of its stomps.
    pub of_impact: Vec<Effect>,
    pub stomp_strength: i8,
    pub extra_attack: Option<Box<ExtraAttack>>,
    pub reroll_regeneration: Reroll,
    /// Added to what it has lost by, for a break test.
    pub break_margin: i8,
    /// Added to `crumbling` while it is steadfast.
    pub crumbling_if_steadfast: i8,
    /// Added to the rolls of enemies who cast a spell on its unit.
    pub to_be_cast_at: i8,
    pub casts_through: Option<Box<Vassals>>,
    /// Added to the roll that its tests of dangerous terrain fail on.
    pub ground_penalty: i8,
    /// A character may join only one of these. Only one of those may join a unit.
    pub joins: Vec<Trait>,
    pub joined_by: Vec<Trait>,
    /// With `ambushers`: what each face of a D6 gives, from the first turn on.
    pub ambush_edges: Option<[AmbushEdge; 6]>,
    /// With `ambushers`: the roll that it needs in each turn from the second. The last holds from then on.
    pub arrives_on: Vec<u8>,
    /// Rolled, and added to its charge if all in its unit have this.
    pub to_charge: Option<Dice>,
    /// Of its tests for dangerous terrain.
    pub reroll_ground: Reroll,
    /// Added to its ranks, to tell who is steadfast.
    pub steadfast_ranks: i8,
    pub unit_strength: Option<u8>,
    /// Added to the Leadership of the panic test that its shots or its spell cause.
    pub enemy_panic: i8,
    /// Added to its rolls on a table that is `modified`.
    pub to_table: i8,
    /// The least roll to hit that sets off its `six-to-hit` triggers.
    pub six_on: Option<Save>,
    /// In an item that takes `copies`: the least that it needs.
    pub copies: u8,
    /// These three are Battlesystem's, and only its spells have them.
    #[serde(rename = "AR")]
    pub(crate) armour_rating: i8,
    #[serde(rename = "ML")]
    pub(crate) morale: i8,
    #[serde(rename = "MV")]
    pub(crate) movement_rate: i8,
}

impl Effect {
    pub(crate) fn hits_automatically(&self) -> bool {
        self.impact_hits.is_some() || self.stomps.is_some() || self.breath.is_some()
    }

    /// Whether it has any of the modifiers that few models do, and that are looked for only on those.
    pub(crate) fn is_uncommon(&self) -> bool {
        let numbers = [
            self.to_be_hit,
            self.ward_bonus,
            self.shooting_ranks,
            self.to_cast,
            self.casting_value,
            self.casting_dice,
            self.to_dispel,
            self.to_channel,
            self.regeneration_bonus,
            self.break_margin,
            self.to_be_cast_at,
            self.ground_penalty,
            self.steadfast_ranks,
            self.enemy_panic,
        ];
        let scores = [self.hits_on, self.wounds_at_worst, self.save, self.shots_fire_on, self.ground_fails_on];
        let rerolls = [
            self.enemy_rerolls_hits,
            self.enemy_rerolls_wounds,
            self.enemy_rerolls_wards,
            self.reroll_armour,
            self.reroll_wards,
            self.reroll_regeneration,
        ];
        numbers != [0; 14]
            || scores != [None; 5]
            || rerolls != [Reroll::Nothing; 6]
            || self.set.is_some()
            || self.at_least.is_some()
            || !self.doubles.is_empty()
            || self.strength_from.or(self.hits_by_test).or(self.wounds_against).is_some()
            || self.wounds_on.is_some()
            || self.to_cast_dice.is_some()
            || self.miscast_save.or(self.poison_on).or(self.slays_on).or(self.best_ward).or(self.six_on).is_some()
            || self.per.is_some()
            || self.least_strength > 0
            || self.most_strength.is_some()
            || self.numbers.is_some()
            || self.extra_attack.is_some()
            || !self.of_impact.is_empty()
            || self.once
            || self.origin == Origin::Given && self.armour != 0
            || self.grants.iter().any(|&keyword| keyword >= Keyword::IgnoresArmour || keyword == Keyword::CannotShoot)
            || self.asks_about(&[
                Condition::ByFire,
                Condition::ByMagic,
                Condition::InChallenge,
                Condition::Overpowered,
                Condition::Outpaced,
            ])
    }

    pub(crate) fn asks_about(&self, conditions: &[Condition]) -> bool {
        self.when.union(Conditions::of(&self.unless)).has_any(Conditions::of(conditions))
    }

    pub(crate) fn asks_about_kindred(&self) -> bool {
        self.kindred.is_some() || self.against.iter().any(|wanted| matches!(wanted, Trait::Kindred(_)))
    }

    pub(crate) fn changes(&self, stat: Stat) -> bool {
        let is_in = |profile: &Option<Box<Profile>>| profile.as_ref().is_some_and(|profile| profile[stat].is_some());
        self.modifier(stat) != 0 || is_in(&self.set) || is_in(&self.at_least) || self.doubles.contains(&stat)
    }

    /// Whether it holds whatever happens.
    pub(crate) fn is_steady(&self) -> bool {
        self.when == Conditions::default()
            && self.unless.is_empty()
            && self.against.is_empty()
            && self.kindred.is_none()
            && self.tests.is_empty()
            && self.least_strength == 0
            && self.most_strength.is_none()
            && self.enemy_has.is_empty()
            && self.per.is_none()
            && !self.once
    }

    /// How many times over its numbers count.
    #[inline]
    pub(crate) fn times(&self, facts: Conditions) -> i32 {
        match self.per {
            None => 1,
            Some(Per::Rank) => facts.count(Known::Ranks).into(),
            Some(Per::EnemyCharacter) => facts.count(Known::Characters).into(),
        }
    }

    /// With its numbers counted so many times over.
    pub(crate) fn scaled(mut self, times: u8) -> Self {
        let Self {
            movement,
            weapon_skill,
            ballistic_skill,
            strength,
            toughness,
            initiative,
            attacks,
            leadership,
            to_hit,
            to_wound,
            to_be_hit,
            to_be_shot,
            armour,
            armour_piercing,
            ward_bonus,
            extra_ranks,
            shooting_ranks,
            combat_result,
            magic_resistance,
            flight,
            pursuit,
            leadership_dice,
            to_cast,
            casting_value,
            casting_dice,
            to_dispel,
            to_channel,
            crumbling,
            impact_strength,
            regeneration_bonus,
            break_margin,
            to_table,
            ..
        } = &mut self;
        for number in [
            movement,
            weapon_skill,
            ballistic_skill,
            strength,
            toughness,
            initiative,
            attacks,
            leadership,
            to_hit,
            to_wound,
            to_be_hit,
            to_be_shot,
            armour,
            armour_piercing,
            ward_bonus,
            extra_ranks,
            shooting_ranks,
            combat_result,
            magic_resistance,
            flight,
            pursuit,
            leadership_dice,
            to_cast,
            casting_value,
            casting_dice,
            to_dispel,
            to_channel,
            crumbling,
            impact_strength,
            regeneration_bonus,
            break_margin,
            to_table,
        ] {
            *number = number.saturating_mul(times.min(Stat::HIGHEST) as i8);
        }
        self
    }

    pub fn modifier(&self, stat: Stat) -> i8 {
        match stat {
            Stat::M => self.movement,
            Stat::WS => self.weapon_skill,
            Stat::S => self.strength,
            Stat::T => self.toughness,
            Stat::I => self.initiative,
            Stat::A => self.attacks,
            Stat::Ld => self.leadership,
            Stat::BS => self.ballistic_skill,
            Stat::W => 0,
        }
    }

    #[inline]
    pub fn holds(&self, facts: Conditions, own: &Foe, enemy: Option<&Foe>) -> bool {
        facts.has_all(self.when)
            && facts.is_of_one_kind_with(self.when)
            && !self.unless.iter().any(|&condition| facts.has(condition))
            && (self.against.is_empty() || enemy.is_some_and(|enemy| enemy.is_any(&self.against)))
            && self.kindred.is_none_or(|kindred| enemy.is_some_and(|enemy| enemy.kindreds.contains(&kindred)))
            && own.is_any(&self.only)
            && self.least_strength <= facts.count(Known::Strength)
            && self.most_strength.is_none_or(|most| facts.count(Known::Strength) <= most)
            && (self.enemy_has.is_empty()
                || enemy.is_some_and(|enemy| self.enemy_has.iter().any(|wanted| wanted.holds(own, enemy))))
            && (self.tests.is_empty() || self.tests.iter().any(|&test| test as u8 == facts.count(Known::Test)))
    }
}

/// The parts of one model that strike apart. A model on foot is all rider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Rider,
    Mount,
}

/// An effect, and where the unit got it.
#[derive(Clone, Debug)]
pub struct SourcedEffect {
    pub rule: RuleId,
    pub name: Arc<str>,
    /// `None` if the whole model has it.
    pub part: Option<Part>,
    pub effect: Effect,
}
