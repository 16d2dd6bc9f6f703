//! The types of an effect's fields.

use rankfile_dice::Dice;
use rankfile_kernel::ruleset::Options;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Effect, Stat, Trait};

/// What stands in place of the roll of Strength against Toughness: a score, `armour` for the target's own armour save,
/// or a characteristic whose test the target must fail.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a score from 1 to 6, \"armour\", or a characteristic such as \"I\"")]
pub enum WoundRoll {
    Score(u8),
    Armour(ArmourWord),
    Test(Stat),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ArmourWord {
    Armour,
}

/// Inches, or the option that holds them.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "LeaderRange")]
pub enum Range {
    GeneralRange,
    LargeTargetRange,
    GeneralHillRange,
    #[serde(untagged)]
    Inches(u8),
}

impl Range {
    pub(crate) fn inches(self, options: &Options) -> u8 {
        match self {
            Self::GeneralRange => options.general_range,
            Self::LargeTargetRange => options.large_target_range,
            Self::GeneralHillRange => options.general_hill_range,
            Self::Inches(inches) => inches,
        }
    }
}

/// What the numbers of an effect are multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Per {
    /// Each rank that would add to its combat result.
    Rank,
    /// Each that touches its unit as the round begins.
    EnemyCharacter,
}

/// Where a model has an effect from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    #[default]
    Rule,
    Gear,
    MagicItem,
    /// A spell, or another model's ability.
    Given,
}

/// How the Unit Strength of all on its side who have an effect stands to that of the enemy.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Numbers {
    Double,
    Half,
}

/// Attacks that have nothing from the model's weapon.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExtraAttack {
    /// With none, it is one.
    pub number: Option<Dice>,
    /// With none, it is the model's own.
    pub strength: Option<u8>,
    /// With none, they come with its other attacks.
    pub initiative: Option<u8>,
    #[serde(default)]
    pub effects: Vec<Effect>,
}

/// Those through whom a wizard may cast a missile or direct damage.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vassals {
    pub is: Vec<Trait>,
    pub inches: u8,
}

/// Where an ambusher comes on, as its own player sees the table.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AmbushEdge {
    Own,
    Left,
    Far,
    Right,
    Any,
    Late,
}

/// A saving throw that nothing modifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "u8")]
pub struct Save(pub(crate) u8);

/// The roll that a ward needs with a bonus, which cannot make it better than `best`.
pub(crate) fn improved_ward(own: Option<Save>, bonus: i32, best: Option<Save>) -> i32 {
    let own = own.map_or(7, |own| i32::from(own.0));
    (own - bonus).max(best.map_or(0, |best| own.min(best.0.into())))
}

impl TryFrom<u8> for Save {
    type Error = &'static str;

    fn try_from(score: u8) -> Result<Self, Self::Error> {
        if (2..=6).contains(&score) { Ok(Self(score)) } else { Err("this save runs from 2+ to 6+") }
    }
}
