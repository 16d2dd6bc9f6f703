//! AD&D Battlesystem: its units, its dice and morale, and its turn. The rules are descriptions here too, which the
//! referee rolls and the odds weigh.

mod attack_roll;
mod dice;
mod fighter;
mod gear;
mod matchup;
mod melee;
mod missile;
mod morale;
mod round;
mod ruleset;
mod setup;
mod turn;
mod unit;

pub use self::{
    attack_roll::AttackRoll,
    dice::AttackDice,
    fighter::{Fighters, SideState},
    gear::Gear,
    matchup::{Ally, Matchup},
    ruleset::Ruleset,
    setup::Setup,
    unit::{Profile, Unit, UnitSpec},
};
