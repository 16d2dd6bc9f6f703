//! The value in brackets after a rule's name.

use rankfile_dice::Dice;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Effect, Save, Stat};

/// The part of an item's first effect that its value sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Parameter {
    Ward,
    Parry,
    /// Written as a save, as armour is.
    WardBonus,
    Regeneration,
    /// Written as a save, so 5+ is two points of armour.
    Armour,
    ArmourPiercing,
    ExtraRanks,
    #[serde(rename = "A")]
    Attacks,
    RandomMovement,
    RandomAttacks,
    MultipleWounds,
    ImpactHits,
    Stomps,
    Breath,
    Shots,
    MagicResistance,
    UnitStrength,
    /// A kindred or a troop type, against whom alone its effects then hold. It may be left out.
    Foes,
    /// How many of it the model has, for its effects' `copies` to ask about. It may be left out.
    Copies,
}

impl Parameter {
    /// A value as a player would write it.
    pub fn written(self, value: Dice) -> String {
        match self {
            Self::Ward | Self::WardBonus | Self::Parry | Self::Regeneration | Self::Armour => format!("{value}+"),
            Self::Breath => format!("S{value}"),
            Self::Foes => "Dwarfs".into(),
            _ => value.to_string(),
        }
    }

    /// With no value given, the effect must already have one.
    pub fn set(self, effect: &mut Effect, value: Option<Dice>) -> Result<(), &'static str> {
        let Some(dice) = value else {
            return if self.is_set(effect) { Ok(()) } else { Err("it needs a value") };
        };
        let number = dice.as_fixed().filter(|n| (1..=Stat::HIGHEST).contains(n)).ok_or("its value runs from 1 to 10");
        let save = Save::try_from(number.unwrap_or(0));
        let dice = if dice.largest() > 0 { Ok(dice) } else { Err("its value cannot be 0") };
        match self {
            Self::Foes => return Err("it takes the name of a kindred or a troop type, such as Dwarfs"),
            Self::Copies => _ = number?,
            Self::Ward => effect.ward = Some(save?),
            Self::WardBonus => effect.ward_bonus = 7 - save?.0 as i8,
            Self::Parry => effect.parry = Some(save?),
            Self::Regeneration => effect.regeneration = Some(save?),
            Self::Armour => {
                effect.armour = 7 - number.ok().filter(|&n| n <= 6).ok_or("a save runs from 1+ to 6+")? as i8
            }
            Self::ArmourPiercing => effect.armour_piercing = number? as i8,
            Self::ExtraRanks => effect.extra_ranks = number? as i8,
            Self::Attacks => effect.attacks = number? as i8,
            Self::Breath => effect.breath = Some(number?),
            Self::Shots => effect.shots = Some(number?),
            Self::UnitStrength => effect.unit_strength = Some(number?),
            Self::MagicResistance => effect.magic_resistance = number? as i8,
            Self::RandomMovement => effect.random_movement = Some(dice?),
            Self::RandomAttacks => effect.random_attacks = Some(dice?),
            Self::MultipleWounds => effect.multiple_wounds = Some(dice?),
            Self::ImpactHits => effect.impact_hits = Some(dice?),
            Self::Stomps => effect.stomps = Some(dice?),
        }
        Ok(())
    }

    pub(super) fn is_set(self, effect: &Effect) -> bool {
        match self {
            Self::Foes | Self::Copies => true,
            Self::Ward => effect.ward.is_some(),
            Self::WardBonus => effect.ward_bonus != 0,
            Self::Parry => effect.parry.is_some(),
            Self::Regeneration => effect.regeneration.is_some(),
            Self::Armour => effect.armour != 0,
            Self::ArmourPiercing => effect.armour_piercing != 0,
            Self::ExtraRanks => effect.extra_ranks != 0,
            Self::Attacks => effect.attacks != 0,
            Self::Breath => effect.breath.is_some(),
            Self::Shots => effect.shots.is_some(),
            Self::UnitStrength => effect.unit_strength.is_some(),
            Self::MagicResistance => effect.magic_resistance != 0,
            Self::RandomMovement => effect.random_movement.is_some(),
            Self::RandomAttacks => effect.random_attacks.is_some(),
            Self::MultipleWounds => effect.multiple_wounds.is_some(),
            Self::ImpactHits => effect.impact_hits.is_some(),
            Self::Stomps => effect.stomps.is_some(),
        }
    }
}
