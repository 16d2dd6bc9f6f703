//! The fields of the larger actions: what is tested or counted, a table's rows, hits, lasting effects and moves.

use std::sync::Arc;

use rankfile_dice::Dice;
use rankfile_kernel::board::Until;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Action, Grant, Selector, Trigger, action::one};
use crate::ruleset::{Armed, Carried, Effect, Stat, Trait};

/// A characteristic, or a wizard's level.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tested {
    Level,
    #[serde(untagged)]
    Stat(Stat),
}

impl Default for Tested {
    fn default() -> Self {
        Self::Stat(Stat::Ld)
    }
}

impl Tested {
    pub(crate) fn name(self) -> &'static str {
        if let Self::Stat(stat) = self { stat.long_name() } else { "level" }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "TableRow")]
pub struct Row {
    /// The highest roll that gives it.
    pub up_to: u8,
    pub name: Option<String>,
    #[serde(default)]
    pub run: Vec<Action>,
}

impl Row {
    /// One past the last, if the roll is above them all.
    pub(crate) fn place(rows: &[Self], roll: u32) -> usize {
        rows.iter().take_while(|row| roll > row.up_to.into()).count()
    }

    pub(crate) fn at(rows: &[Self], roll: u32) -> Option<&Self> {
        rows.iter().find(|row| roll <= row.up_to.into())
    }
}

/// Something that is counted as an action runs.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Count {
    /// Each model of the target, or each of its ranks of five or more.
    Model,
    Rank,
    /// Each wound that the spell has caused.
    Wound,
    /// Each die that the spell was cast with.
    CastingDie,
    /// Each counter on the spell's marker.
    Counter,
    /// Each level of the bearer, each Wound that he has left or has lost, and each turn of the battle so far.
    Level,
    WoundLeft,
    WoundLost,
    Turn,
    /// Each model of the bearer's own troops, or each five of them.
    OwnModel,
    OwnFive,
    /// Each other wizard of the caster's side within so many inches who knows a spell of the same lore.
    LoreWizards(u8),
}

impl Count {
    /// Whether it is of the bearer, and known wherever he is.
    pub(crate) fn is_of_the_bearer(self) -> bool {
        matches!(self, Self::Level | Self::WoundLeft | Self::WoundLost | Self::OwnModel | Self::OwnFive)
    }

    pub(super) fn fits_a_round(self) -> bool {
        self.is_of_the_bearer() || matches!(self, Self::Model | Self::Rank)
    }
}

/// Hits that need no roll to hit.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hits {
    pub on: Option<Selector>,
    #[serde(default = "one")]
    pub number: Dice,
    /// The number is rolled for each of these.
    pub per: Option<Count>,
    /// One more hit, or one more Strength, for each of these.
    pub more_hits: Option<Count>,
    pub more_strength: Option<Count>,
    /// This characteristic of the target is taken off the number.
    pub less: Option<Stat>,
    /// Each adds this to a D6, and the number is what the bearer wins by.
    pub contest: Option<Stat>,
    /// With none, its effects must say how it wounds.
    pub strength: Option<u8>,
    /// They have the bearer's own Strength and rules.
    #[serde(default)]
    pub own: bool,
    /// They are like the last hits of the spell that has just worked, if it had any.
    #[serde(default)]
    pub again: bool,
    /// One hit, which goes through the ranks as a bolt does.
    #[serde(default)]
    pub pierces: bool,
    /// A character who is picked out may still be looked out for.
    #[serde(default)]
    pub look_out: bool,
    #[serde(default)]
    pub effects: Vec<Effect>,
    #[serde(default)]
    pub rules: Vec<Carried>,
    #[serde(skip)]
    pub(crate) armed: Option<Arc<Armed>>,
}

/// Brings on a unit that its list has as `summoned`. Its player says where.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Summon {
    /// It must be one of these.
    #[serde(default)]
    pub is: Vec<Trait>,
    /// How near the bearer it must stand.
    pub inches: u8,
    /// With none, it has all those of its line.
    pub models: Option<Dice>,
}

/// Effects and triggers that last for a time.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Apply {
    pub on: Option<Selector>,
    /// In an augment or a hex it may be left out, and is then as long as the spell lasts.
    pub until: Option<Until>,
    /// Its numbers count so many times over.
    #[serde(default = "one")]
    pub times: Dice,
    /// And so many times again, for each of these.
    pub per: Option<Count>,
    /// It applies nothing but its name, for other rules to ask about with `under`.
    #[serde(default)]
    pub marks: bool,
    /// Each time that it is applied counts.
    #[serde(default)]
    pub stacks: bool,
    #[serde(default)]
    pub effects: Vec<Effect>,
    #[serde(default)]
    pub rules: Vec<Carried>,
    #[serde(default)]
    pub triggers: Vec<Trigger>,
    #[serde(skip)]
    pub(crate) grant: Option<Arc<Grant>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "MoveWay")]
pub enum Way {
    #[default]
    Forward,
    Random,
    /// Towards the target if there is one, and otherwise the nearest enemy.
    Enemy,
    /// To the nearest edge of the table, and off it.
    Edge,
    /// Straight away from the bearer, with its facing kept.
    Away,
    /// Its player says where it lands.
    Fly,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MoveAction")]
pub struct Move {
    pub on: Option<Selector>,
    pub way: Way,
    /// With none, it is the unit's own Movement, or with `half` a half of that. A flight with none goes anywhere.
    pub inches: Option<Dice>,
    pub half: bool,
    /// Meeting an enemy counts as a charge.
    pub charges: bool,
    /// It goes through other units, and is lost at impassable ground or the edge of the table.
    pub through: bool,
    /// What is run if anything cuts the move short, with the mover as the target.
    pub stopped: Vec<Action>,
    /// What is run for each unit that it meets, with that as the target.
    pub met: Vec<Action>,
}
